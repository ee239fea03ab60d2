//! Prompts are marked for caching where the provider needs that.

use serde_json::{Value, json};
use vitrine_models::{Model, Request};

use crate::{endpoint::*, support::*};

async fn body(format: Format, model: &str) -> Value {
    let round = |id| [calling(&[call(id, "weather", json!({}))]), result(id, "Sunny")];
    let messages = [user("Hello")].into_iter().chain(round("a")).chain(round("b")).collect();
    let endpoint = Endpoint::agreeable(format).await;
    let model = Model::new(&endpoint.settings(), model).unwrap();
    endpoint.ask_with(&model, Request { system: Some("Be brief.".into()), ..chat(messages) }).await;
    endpoint.last().body
}

fn marked(body: &Value, field: &str, places: &[&str]) -> bool {
    body.to_string().matches(field).count() == places.len()
        && places.iter().all(|place| body.pointer(&format!("{place}/{field}")).is_some())
}

#[tokio::test]
async fn anthropic_caches_the_tools_the_system_prompt_and_the_last_two_turns() {
    let body = body(Format::Anthropic, "claude-sonnet-4-5").await;
    let places = ["/tools/0", "/system/0", "/messages/2/content/0", "/messages/4/content/0"];
    assert!(marked(&body, "cache_control", &places), "{body:#}");
}

#[tokio::test]
async fn bedrock_gets_cache_points_where_the_model_takes_them() {
    let claude = ["/toolConfig/tools/1", "/system/1", "/messages/4/content/1"];
    for (model, places) in [
        ("us.anthropic.claude-sonnet-4-5-v1:0", &claude[..]),
        ("us.amazon.nova-pro-v1:0", &["/system/1"]),
        ("meta.llama3-1-8b-instruct-v1:0", &[]),
    ] {
        let body = body(Format::Bedrock, model).await;
        assert!(marked(&body, "cachePoint", places), "{body:#}");
    }
}
