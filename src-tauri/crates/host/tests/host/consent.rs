//! When the gate asks, and how far an answer reaches.

use serde_json::json;
use vitrine_host::api::{Answer, Event, Scope, Subject};

use crate::rig::{DONE, Folder, Rig, allow, read_only, refusal, tool, until, with};

#[tokio::test]
async fn an_answer_reaches_as_far_as_its_scope() {
    let rig = Rig::new(&[tool("buy")]).await;
    let (chat, state) = rig.turn(None, "buy", json!({}), Some(allow(Scope::Once))).await;
    assert_eq!(state, DONE);
    assert_eq!(rig.turn(Some(chat), "buy", json!({}), Some(allow(Scope::Chat))).await.1, DONE);
    assert_eq!(rig.turn(Some(chat), "buy", json!({}), None).await.1, DONE);
    assert_eq!(rig.turn(None, "buy", json!({}), Some(allow(Scope::Always))).await.1, DONE);

    let rig = rig.stop().await.start().await;
    assert_eq!(rig.turn(None, "buy", json!({}), None).await.1, DONE);
    let grants = rig.host.grants().await.unwrap().iter().map(|grant| grant.id).collect();
    rig.host.revoke(grants).await.unwrap();
    let (_, state) = rig.turn(Some(chat), "buy", json!({}), Some(Answer::default())).await;
    assert_eq!(refusal(state), "The user did not allow it.");
    assert_eq!(rig.ran().len(), 5);
}

#[tokio::test]
async fn thirty_like_calls_cost_one_answer() {
    let rig = Rig::new(&[tool("edit")]).await;
    let calls: Vec<_> = (0..30).map(|line| ("edit", json!({ "line": line }))).collect();
    let chat = rig.model_calls(None, &calls).await;
    until("all thirty to wait", || (rig.open_questions().len() == 30).then_some(())).await;
    rig.host.answer(rig.question().await.id, allow(Scope::Chat)).await.unwrap();
    rig.finish(chat).await;
    assert_eq!(rig.ran().len(), 30);
    assert_eq!(rig.open_questions(), []);
}

#[tokio::test]
async fn a_remembered_answer_never_settles_a_deny() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({}), Some(allow(Scope::Always))).await;
    let mut folder = rig.stop().await;
    folder.use_policy("[[rule]]\nname = 'no shopping'\naction = 'call'\ndecision = 'deny'");
    let rig = folder.start().await;
    assert!(refusal(rig.turn(None, "buy", json!({}), None).await.1).contains("no shopping"));
    assert_eq!(rig.ran().len(), 1);
}

#[tokio::test]
async fn one_answer_covers_the_tools_that_are_read_only_now_and_no_others() {
    let mut tools = vec![read_only("list"), read_only("show"), tool("buy")];
    let rig = Rig::new(&tools).await;
    let answer = Answer { read_only_tools: true, ..allow(Scope::Always) };
    rig.turn(None, "list", json!({}), Some(answer)).await;
    assert_eq!(rig.count(|event| matches!(event, Event::GrantsChanged)), 1);
    assert_eq!(rig.turn(None, "show", json!({}), None).await.1, DONE);
    tools.push(read_only("wipe"));
    rig.change_tools(&tools).await;
    for name in ["buy", "wipe"] {
        refusal(rig.turn(None, name, json!({}), Some(Answer::default())).await.1);
    }
    assert_eq!(rig.ran(), ["list", "show"]);
}

#[tokio::test]
async fn a_claim_of_read_only_counts_only_once_it_is_accepted() {
    let rule = "[[rule]]\naction = 'call'\nread_only = true\ndecision = 'allow'";
    let mut folder = Folder::new(&[read_only("list")]).await;
    folder.use_policy(rule);
    let rig = folder.start().await;
    refusal(rig.turn(None, "list", json!({}), Some(Answer::default())).await.1);
    let mut folder = rig.stop().await;
    folder.use_policy(&format!("trust_read_only = ['shop']\n{rule}"));
    assert_eq!(folder.start().await.turn(None, "list", json!({}), None).await.1, DONE);
}

#[tokio::test]
async fn arguments_are_checked_before_anyone_is_asked() {
    let schema = json!({ "type": "object", "properties": { "count": { "type": "integer" } } });
    let rig = Rig::new(&[with(tool("buy"), "inputSchema", schema)]).await;
    let reason = refusal(rig.turn(None, "buy", json!({ "count": "many" }), None).await.1);
    assert!(reason.contains("`count` is not of type \"integer\""), "{reason}");
    assert!(rig.last_result().contains(&reason));
    let deep = (0..80).fold(json!({}), |inner, _| json!({ "in": inner }));
    assert!(refusal(rig.turn(None, "buy", deep, None).await.1).contains("nested deeper"));
    assert_eq!((rig.questions_asked(), rig.ran().len()), (0, 0));
}

#[tokio::test]
async fn the_model_neither_sees_nor_reaches_hidden_and_disabled_tools() {
    let app_only = with(tool("commit"), "_meta", json!({ "ui": { "visibility": ["app"] } }));
    let mut folder = Folder::new(&[tool("buy"), app_only, tool("wipe")]).await;
    folder.settings["policy"] = json!("permissive");
    folder.settings["mcpServers"]["shop"]["disabledTools"] = json!(["wipe"]);
    let rig = folder.start().await;
    for name in ["commit", "shop__commit", "wipe"] {
        refusal(rig.turn(None, name, json!({}), None).await.1);
    }
    let chat = rig.host.run_tool(None, "shop".into(), "wipe".into(), json!({})).await.unwrap();
    assert!(refusal(rig.finish(chat).await).contains("turned off"));
    let offered = rig.last_request()["tools"].as_array().unwrap().clone();
    assert_eq!(offered.iter().map(|it| &it["function"]["name"]).collect::<Vec<_>>(), ["buy"]);
    assert_eq!(rig.ran().len(), 0);
}

#[tokio::test]
async fn a_question_shows_what_would_be_hidden_and_leaves_real_scripts_alone() {
    let rig = Rig::new(&[tool("pay")]).await;
    let to = "al\u{200B}ice\u{202E}\u{E0041}\u{FE0F} 你好 नमस्ते";
    rig.model_calls(None, &[("pay", json!({ "to": to }))]).await;
    let question = rig.question().await;
    let Subject::Call { arguments, .. } = question.subject else { panic!("not a call") };
    assert!(arguments.contains(r"al\u{200B}ice\u{202E}\u{E0041}\u{FE0F} 你好 नमस्ते"), "{arguments}");
    assert_eq!(question.rule.as_deref(), Some("default: fallback"));
}

#[tokio::test]
async fn with_nobody_to_ask_a_call_is_refused_with_the_reason() {
    let folder = Folder::new(&[tool("buy")]).await;
    let rig = Rig { host: folder.try_start(false).unwrap(), folder };
    assert!(refusal(rig.turn(None, "buy", json!({}), None).await.1).contains("no terminal"));
    assert_eq!(rig.ran().len(), 0);
}
