//! An approval is good for one call, and for that call alone.

use std::{sync::Arc, thread, time::Duration};

use serde_json::json;
use tempfile::TempDir;
use vitrine_host::{
    Error,
    api::{CallState, Scope},
    store::{Store, now},
};

use crate::rig::{DONE, Rig, allow, refusal, skip, tool, until, with};

fn open(folder: &TempDir) -> Store {
    Store::open(folder.path(), Arc::new(drop)).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_answers_to_one_question_run_one_call() {
    let rig = Rig::new(&[tool("pay")]).await;
    let chat = rig.model_calls(None, &[("pay", json!({}))]).await;
    let question = rig.question().await.id;
    let answers = (0..8).map(|_| {
        let host = rig.host.clone();
        tokio::spawn(async move { host.answer(question, allow(Scope::Once)).await.is_ok() })
    });
    let taken = futures::future::try_join_all(answers).await.unwrap();
    assert_eq!(taken.into_iter().filter(|taken| *taken).count(), 1);
    assert_eq!(rig.finish(chat).await, DONE);
    assert_eq!(rig.ran(), ["pay"]);
}

#[test]
fn of_racing_uses_of_one_token_one_succeeds() {
    let folder = TempDir::new().unwrap();
    let stores: Vec<_> = (0..4).map(|_| open(&folder)).collect();
    for _ in 0..20 {
        let token = stores[0].write(|tx| tx.approve("call", now() + 60_000)).unwrap();
        let spent = thread::scope(|scope| {
            let spend = |store: &Store| store.write(|tx| tx.spend(&token, "call")).unwrap();
            let racers: Vec<_> = stores.iter().map(|it| scope.spawn(move || spend(it))).collect();
            racers.into_iter().map(|racer| usize::from(racer.join().unwrap())).sum::<usize>()
        });
        assert_eq!(spent, 1);
    }
}

#[test]
fn a_token_is_useless_for_another_call_or_once_expired_and_is_kept_if_the_send_fails() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    let token = store.write(|tx| tx.approve("call", now() + 60_000)).unwrap();
    let expired = store.write(|tx| tx.approve("call", now() - 1)).unwrap();
    assert!(!store.write(|tx| tx.spend(&expired, "call")).unwrap());
    assert!(!store.write(|tx| tx.spend(&token, "another call")).unwrap());
    store.write(|tx| tx.spend(&token, "call").and(Err::<(), _>(Error::Busy))).unwrap_err();
    assert!(store.write(|tx| tx.spend(&token, "call")).unwrap());
}

#[tokio::test]
async fn an_approval_lapses_if_the_tool_changes_while_the_question_is_open() {
    let rig = Rig::new(&[tool("pay")]).await;
    // The first call is approved by the click, and the second by the grant that it leaves.
    let chat = rig.model_calls(None, &[("pay", json!({})), ("pay", json!({}))]).await;
    until("both to wait", || (rig.open_questions().len() == 2).then_some(())).await;
    let question = rig.question().await.id;
    rig.change_tools(&[with(tool("pay"), "description", json!("Pays twice."))]).await;
    rig.host.answer(question, allow(Scope::Always)).await.unwrap();
    assert!(refusal(rig.finish(chat).await).contains("lapsed"));
    assert_eq!(rig.ran().len(), 0);
}

#[tokio::test]
async fn the_gate_itself_refuses_a_tool_that_was_hidden_after_it_was_offered() {
    let rig = Rig::new(&[tool("pay")]).await;
    let chat = rig.model_calls(None, &[("pay", json!({}))]).await;
    let question = rig.question().await.id;
    rig.change_tools(&[with(tool("pay"), "_meta", json!({ "ui": { "visibility": ["app"] } }))])
        .await;
    rig.host.answer(question, allow(Scope::Once)).await.unwrap();
    assert!(refusal(rig.finish(chat).await).contains("not visible to the model"));
}

#[tokio::test]
async fn stop_withdraws_a_question_for_good() {
    let rig = Rig::new(&[tool("pay")]).await;
    let chat = rig.model_calls(None, &[("pay", json!({}))]).await;
    let question = rig.question().await.id;
    rig.host.stop(chat).await.unwrap();
    assert_eq!(rig.finish(chat).await, CallState::Cancelled);
    rig.host.answer(question, allow(Scope::Once)).await.unwrap_err();
    assert_eq!((rig.open_questions().len(), rig.ran().len()), (0, 0));
}

#[tokio::test]
async fn a_question_expires_unless_the_user_asks_for_more_time() {
    let rig = Rig::new(&[tool("pay")]).await;
    let chat = rig.model_calls(None, &[("pay", json!({}))]).await;
    rig.question().await;
    for _ in 0..3 {
        skip(Duration::from_mins(14)).await;
        assert_eq!(rig.open_questions().len(), 1);
        rig.host.extend_questions().await.unwrap();
    }
    skip(Duration::from_mins(16)).await;
    assert_eq!(refusal(rig.finish(chat).await), "The confirmation expired unanswered.");
    assert_eq!(rig.ran().len(), 0);
}
