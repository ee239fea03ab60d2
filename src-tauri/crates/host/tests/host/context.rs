//! Requests stay within what a model can take.

use serde_json::{Value, json};
use vitrine_host::api::{Body, ChatOptions, File, Outgoing, ReplyState, Scope, Switch, Tokens};

use crate::rig::{DONE, Rig, allow, tool, with};

fn offered(rig: &Rig) -> Vec<String> {
    let name = |tool: &Value| tool["function"]["name"].as_str().unwrap().to_owned();
    rig.last_request()["tools"].as_array().into_iter().flatten().map(name).collect()
}

#[tokio::test]
async fn of_a_thousand_tools_the_model_gets_those_that_it_finds() {
    let mut tools: Vec<_> = (0..999).map(|number| tool(&format!("get_record_{number}"))).collect();
    tools.push(with(tool("refund"), "description", json!("Pays an invoice back.")));
    let rig = Rig::new(&tools).await;
    let chat = rig.say(None, "Hello").await;
    assert_eq!(offered(&rig), ["search_tools"]);
    rig.turn(Some(chat), "search_tools", json!({ "query": "get invoices back" }), None).await;
    assert!(rig.last_result().contains("call: refund, "), "{}", rig.last_result());
    assert!(
        offered(&rig).contains(&"refund".into()) && rig.last_request().to_string().len() < 5000
    );
    assert_eq!(rig.turn(Some(chat), "refund", json!({}), Some(allow(Scope::Once))).await.1, DONE);
}

#[tokio::test]
async fn a_chat_has_its_own_model_and_switches_and_the_users_instructions() {
    let rig = Rig::new(&[tool("buy"), tool("sell")]).await;
    rig.host.set_instructions("Answer in Welsh.".into()).await.unwrap();
    let off =
        |tool: Option<&str>| vec![Switch { server: "shop".into(), tool: tool.map(Into::into) }];
    let options = ChatOptions { model: Some("test/other".into()), off: off(Some("sell")) };
    let chat = rig.say(None, Outgoing { options: Some(options), ..Outgoing::from("Hello") }).await;
    assert_eq!(
        (offered(&rig), &rig.last_request()["model"]),
        (vec!["buy".into()], &json!("other"))
    );
    assert!(rig.last_request()["messages"][0].to_string().contains("Answer in Welsh."));
    let Body::Reply(reply) = rig.open(chat).await.0.pop().unwrap().body else { panic!("no reply") };
    assert_eq!((&*reply.model, &*reply.reasoning), ("test/other", "Hm."));
    assert_eq!(reply.tokens, Some(Tokens { input: 12, output: 3 }));

    rig.host.set_chat_options(chat, ChatOptions { model: None, off: off(None) }).await.unwrap();
    rig.say(Some(chat), "Again").await;
    assert_eq!((offered(&rig).len(), &rig.last_request()["model"]), (0, &json!("model")));
    assert!(!rig.last_request().to_string().contains("Mind the"));
}

#[tokio::test]
async fn a_chat_that_outgrows_the_context_is_summarised_and_stays_whole() {
    let rig = Rig::new(&[]).await;
    let texts: Vec<_> =
        (0..20).map(|turn| format!("turn-{turn}. {}", "word ".repeat(200))).collect();
    let mut chat = None;
    for (turn, text) in texts.iter().enumerate() {
        rig.folder.script.lock().context_bytes = (turn >= 15).then_some(6000);
        chat = Some(rig.say(chat, &**text).await);
    }
    let (entries, _) = rig.open(chat.unwrap()).await;
    let has_failed = |body: &Body| matches!(body, Body::Reply(it) if it.state != ReplyState::Done);
    assert!(!entries.iter().any(|entry| has_failed(&entry.body)));
    assert!(entries.iter().any(|entry| matches!(entry.body, Body::Summary(_))));
    assert_eq!(rig.said(chat.unwrap()).await, texts);
    let told = rig.last_request().to_string();
    assert!(
        told.contains("summary of the earlier chat")
            && told.contains("turn-19.")
            && !told.contains("turn-3.")
    );
    let requests = rig.folder.script.lock().requests.clone();
    let summarised: String =
        requests.iter().map(Value::to_string).filter(|it| it.contains("notes so far")).collect();
    assert!(summarised.contains("turn-0.") && summarised.contains("turn-14."));

    // What a summary stands for costs a turn nothing: it is not even read.
    rig.folder.sql().execute("UPDATE entries SET body = '{' WHERE id = 1", []).unwrap();
    rig.say(chat, "The last word").await;
    assert!(rig.last_request().to_string().contains("The last word"));
}

#[tokio::test]
async fn a_first_message_that_is_too_long_says_so() {
    let rig = Rig::new(&[]).await;
    rig.folder.script.lock().context_bytes = Some(10);
    let Body::Reply(reply) = rig.open(rig.say(None, "Hello").await).await.0.pop().unwrap().body
    else {
        panic!("no reply")
    };
    assert!(
        matches!(reply.state, ReplyState::Failed { reason, .. } if reason.contains("can hold"))
    );
}

#[tokio::test]
async fn a_file_that_the_model_cannot_read_is_refused_by_name() {
    let rig = Rig::new(&[]).await;
    let file = File { name: "a.zip".into(), mime_type: String::new(), base64: "UEsA/w==".into() };
    let sent = rig.host.send(None, Outgoing { files: vec![file], ..Outgoing::from("Look") }).await;
    assert!(sent.unwrap_err().to_string().starts_with("a.zip cannot be attached"));
}
