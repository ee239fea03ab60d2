//! Signed reasoning goes back to its own model with its own calls, and nowhere else.

use serde_json::{Value, json};
use vitrine_models::{Model, Request};

use crate::{
    endpoint::{Format::*, answers::*, *},
    support::*,
};

/// Reasoning under `signature`, then a call with an id that every chat uses.
fn thinks_and_calls(format: Format, signature: &str) -> Answer {
    let thought = match format {
        Chat => vec![
            chat_delta(json!({ "reasoning_content": "Let me " })),
            chat_delta(json!({ "reasoning_content": "think" })),
            chat_delta(
                json!({ "reasoning_details": [{ "type": "reasoning.encrypted", "data": signature }] }),
            ),
        ],
        Responses => {
            let item = json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": signature });
            vec![json!({ "type": "response.output_item.done", "output_index": 0, "item": item })]
        }
        Anthropic => vec![
            anthropic_start(0, json!({ "type": "thinking", "thinking": "", "signature": "" })),
            anthropic_delta(0, json!({ "type": "thinking_delta", "thinking": "Let me " })),
            anthropic_delta(0, json!({ "type": "thinking_delta", "thinking": "think" })),
            anthropic_delta(0, json!({ "type": "signature_delta", "signature": signature })),
        ],
        Gemini => vec![gemini_part(json!({ "text": "Let me think", "thought": true }))],
        Ollama => {
            ["Unsigned, but ", signature].map(|it| ollama_message(json!({ "thinking": it }))).into()
        }
        Bedrock => vec![
            bedrock_delta(0, json!({ "reasoningContent": { "text": "Let me think" } })),
            bedrock_delta(0, json!({ "reasoningContent": { "signature": signature } })),
        ],
    };
    let mut call = format.frames("", &[("call_0", "weather", "{}")], Stop::Finished);
    if let Some(part) = call[0].pointer_mut("/candidates/0/content/parts/0") {
        part["thoughtSignature"] = signature.into();
    }
    format.stream([thought, call].concat())
}

fn follow_up(heard: &Heard) -> Request {
    chat(vec![user("Hello"), calling(heard.calls()), result(&heard.calls()[0].id, "Sunny")])
}

fn expected(format: Format) -> (&'static str, Value) {
    let (thought, signature) = ("Let me think", "MINE");
    match format {
        Chat => ("/messages/1/reasoning_content", json!(thought)),
        Responses => (
            "/input/1",
            json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": signature }),
        ),
        Anthropic => (
            "/messages/1/content/0",
            json!({ "type": "thinking", "thinking": thought, "signature": signature }),
        ),
        Gemini => ("/contents/1/parts/0/thoughtSignature", json!(signature)),
        Ollama => ("/messages/1/thinking", json!("Unsigned, but MINE")),
        Bedrock => (
            "/messages/1/content/0/reasoningContent/reasoningText",
            json!({ "text": thought, "signature": signature }),
        ),
    }
}

#[tokio::test]
async fn each_chat_sends_back_its_own_reasoning() {
    for format in FORMATS {
        let script = [
            thinks_and_calls(format, "THEIRS"),
            thinks_and_calls(format, "MINE"),
            format.says("Fine."),
        ];
        let endpoint = Endpoint::start(format, script).await;
        endpoint.ask(hello()).await;
        let heard = endpoint.ask(hello()).await;
        assert_eq!(heard.text(), "");
        endpoint.ask(follow_up(&heard)).await;
        let (body, (place, value)) = (endpoint.last().body, expected(format));
        assert_eq!(body.pointer(place), Some(&value), "{body:#}");
        assert!(body.to_string().contains("MINE") && !body.to_string().contains("THEIRS"));
    }
}

#[tokio::test]
async fn another_model_is_not_sent_it() {
    for format in FORMATS {
        let endpoint =
            Endpoint::start(format, [thinks_and_calls(format, "MINE"), format.says("Fine.")]).await;
        let heard = endpoint.ask(hello()).await;
        let other = Model::new(&endpoint.settings(), "gemini-3-flash").unwrap();
        assert_eq!(endpoint.ask_with(&other, follow_up(&heard)).await.text(), "Fine.");
        assert!(!endpoint.last().body.to_string().contains("MINE"));
    }
}

#[tokio::test]
async fn reasoning_that_is_refused_is_dropped() {
    let refusal = Answer::refusal("messages.1.content.0: Invalid `signature` in `thinking` block");
    let script = [thinks_and_calls(Anthropic, "MINE"), refusal, Anthropic.says("Fine.")];
    let endpoint = Endpoint::start(Anthropic, script).await;
    let heard = endpoint.ask(hello()).await;
    assert_eq!(endpoint.ask(follow_up(&heard)).await.text(), "Fine.");
    assert!(!endpoint.last().body.to_string().contains("MINE"));
}
