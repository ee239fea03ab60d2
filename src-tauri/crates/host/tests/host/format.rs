//! A store of each released format opens whole.

use std::{fs, path::Path, sync::Arc};

use rusqlite::Connection;
use serde_json::{Value, json};
use vitrine_host::{
    api::{Body, CallState, Entry, ReplyState},
    store::Store,
};

use crate::rig::{DONE, Folder, Rig, tool};

pub fn store_of_version_1(path: &Path) {
    let sql = concat!("BEGIN;", include_str!("store-1.sql"), "COMMIT;");
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

pub async fn rig_of_version_1() -> Rig {
    folder_of_version_1().await.start().await
}

/// Its server has the command that the grants are bound to.
pub async fn folder_of_version_1() -> Folder {
    let mut folder = Folder::new(&[tool("buy")]).await;
    let server = &mut folder.settings["mcpServers"]["shop"];
    server["env"] = json!({ "SERVER": server["args"][0], "FOLDER": server["args"][1] });
    server["args"] = json!(["-e", "process.argv[2]=process.env.FOLDER;import(process.env.SERVER)"]);
    fs::create_dir(folder.path("data")).unwrap();
    store_of_version_1(&folder.path("data/vitrine.db"));
    folder
}

/// A later release may add fields, and must lose none.
fn covers(read: &Value, stored: &Value) -> bool {
    match stored {
        Value::Object(fields) => fields.iter().all(|(key, field)| covers(&read[key], field)),
        _ => read == stored,
    }
}

fn texts(sql: &Connection, query: &str) -> Vec<String> {
    let mut statement = sql.prepare(query).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn stored(query: &str) -> Vec<Value> {
    let sql = Connection::open_in_memory().unwrap();
    sql.execute_batch(include_str!("store-1.sql")).unwrap();
    texts(&sql, query).iter().map(|text| serde_json::from_str(text).unwrap()).collect()
}

#[track_caller]
fn assert_covers(read: impl IntoIterator<Item = impl serde::Serialize>, query: &str) {
    let (read, stored): (Vec<_>, _) =
        (read.into_iter().map(|it| json!(it)).collect(), stored(query));
    assert_eq!(read.len(), stored.len());
    for (read, stored) in read.iter().zip(&stored) {
        assert!(covers(read, stored), "{read} is not {stored}");
    }
}

pub async fn assert_chats_are_whole(rig: &Rig) {
    let bodies = |entries: Vec<Entry>| entries.into_iter().map(|entry| entry.body);
    let (entries, branches) = rig.open(1).await;
    assert_covers(bodies(entries), "SELECT body FROM entries WHERE chat = 1 AND shelved IS NULL");
    rig.host.switch_branch(1, branches[0].first).await.unwrap();
    assert_covers(bodies(rig.open(1).await.0), "SELECT body FROM entries WHERE id <= 25");
    assert_eq!(rig.host.content(1).await.unwrap()[0]["resource"]["text"], "quinces");
    assert_eq!(rig.host.draft(Some(1)).await.unwrap(), "And plums?");
    assert_eq!(rig.host.draft(None).await.unwrap(), "A new chat");
    let found = rig.host.search("pear 北京".into()).await.unwrap();
    assert_covers(
        found.into_iter().map(|hit| hit.chat),
        "SELECT json_object('title', title, 'updatedAt', updated_at, 'pinned', json('true'),
             'options', json(options)) FROM chats WHERE id = 1",
    );

    let cut_off: Vec<_> = bodies(rig.open(2).await.0).collect();
    let [_, Body::Reply(reply), Body::Call(waiting), Body::Call(sent), Body::Call(views)] =
        &cut_off[..]
    else {
        panic!("{cut_off:?}")
    };
    assert_eq!((&*reply.reasoning, &*reply.text), ("Thinking", "So far"));
    assert_eq!((&reply.state, &waiting.state), (&ReplyState::Interrupted, &CallState::Cancelled));
    assert!([sent, views].iter().all(|it| matches!(it.state, CallState::OutcomeUnknown { .. })));
    rig.host.open_chat(3).await.unwrap_err();

    let store = Store::open(&rig.folder.path("data"), Arc::new(drop)).unwrap();
    let document = store.read(|tx| tx.view_document(3)).unwrap().unwrap();
    assert_eq!(&*document.html, "<p>Basket</p>");
    assert_covers([document.meta], "SELECT meta FROM views");
    let (definition, state) = store.read(|tx| tx.view_definition_and_state(3)).unwrap();
    assert_eq!((definition, state), (json!({ "name": "buy" }), json!({ "count": 2 })));
    assert_eq!(store.read(|tx| tx.storage("shop", &document.uri)).unwrap()["theme"], "dark");
    assert_eq!(rig.host.snapshot(3).await.unwrap().unwrap(), "data:image/png;base64,iVBORw==");

    rig.say(Some(1), "Go on").await;
    let told = rig.last_request().to_string();
    for words in ["Welsh", "wants fruit", "quinces", "Bought.", "id-1", "Two in the basket"] {
        assert!(told.contains(words), "{words}");
    }
}

#[tokio::test]
async fn a_store_of_version_1_opens_whole_and_its_grants_still_hold() {
    let rig = rig_of_version_1().await;
    assert_covers(
        rig.host.grants().await.unwrap(),
        "SELECT json_object('kind', json(kind), 'name', name, 'view', view,
             'allowed', json(iif(allowed, 'true', 'false'))) FROM grants",
    );
    assert_covers(
        rig.host.audit(String::new(), Some(9)).await.unwrap(),
        "SELECT json_object('time', time, 'chat', chat, 'kind', json(kind), 'subject', subject,
             'outcome', outcome, 'detail', json(detail)) FROM audit ORDER BY id DESC",
    );
    assert_chats_are_whole(&rig).await;
    assert_eq!(rig.turn(None, "buy", json!({}), None).await.1, DONE);
}

#[tokio::test]
async fn a_backup_of_version_1_restores_whole() {
    let rig = Rig::new(&[tool("buy")]).await;
    let backup = rig.folder.path("backup");
    store_of_version_1(&backup);
    assert_eq!(rig.host.restore_backup(backup.display().to_string()).await.unwrap(), 2);
    assert_chats_are_whole(&rig).await;
}

/// Fails if `schema.sql` is edited: a change needs a migration of its own.
#[test]
fn an_old_store_ends_with_the_schema_of_a_new_one() {
    let [old, new] = [true, false].map(|is_old| {
        let folder = tempfile::TempDir::new().unwrap();
        let file = folder.path().join("vitrine.db");
        is_old.then(|| store_of_version_1(&file));
        Store::open(folder.path(), Arc::new(drop)).unwrap();
        let query = "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name";
        let schema = texts(&Connection::open(&file).unwrap(), query).join("\n");
        let lines = schema.lines().map(str::trim).filter(|line| !line.starts_with("--"));
        lines.map(String::from).collect::<Vec<_>>()
    });
    assert_eq!(old, new);
}
