//! No tool costs a turn.

use serde_json::{Value, json};
use vitrine_models::{Request, Tool, tool_alias};

use crate::{
    endpoint::{Format::*, *},
    support::*,
};

fn offering(tools: Vec<Tool>) -> Request {
    Request { tools, ..hello() }
}

fn offered(endpoint: &Endpoint) -> Vec<String> {
    endpoint.seen().tools.into_iter().map(|(name, _)| name).collect()
}

async fn adapted(format: Format, schema: Value) -> Value {
    let endpoint = Endpoint::agreeable(format).await;
    let described = Tool { description: String::new(), ..tool("it", schema) };
    assert!(endpoint.ask(offering(vec![described])).await.left_out().is_empty());
    endpoint.seen().tools.remove(0).1
}

#[tokio::test]
async fn alternatives_at_the_root_become_one_object() {
    let schema = json!({ "anyOf": [
        { "properties": { "by": { "const": "id" }, "id": { "type": "integer" } }, "required": ["by", "id"] },
        { "$ref": "#/$defs/named" },
        { "type": "null" },
    ], "$defs": { "named": { "properties": { "by": { "const": "name" } }, "required": ["by"] } } });
    for format in FORMATS {
        let adapted = adapted(format, schema.clone()).await;
        let by = json!({ "anyOf": [{ "const": "id" }, { "const": "name" }] });
        assert_eq!(adapted["properties"], json!({ "by": by, "id": { "type": "integer" } }));
        assert_eq!(adapted["required"], json!(["by"]));
    }
}

#[tokio::test]
async fn lax_and_old_schemas_are_mended() {
    let old = json!({
        "$schema": "http://json-schema.org/draft-04/schema#",
        "title": "Old",
        "additionalProperties": false,
        "properties": {
            "tags": { "type": "array", "required": true },
            "pair": { "type": "array", "items": [{ "type": "number" }] },
            "required": { "type": "boolean" },
        },
    });
    let mended = json!({
        "tags": { "type": "array", "items": {} },
        "pair": { "type": "array", "items": {}, "prefixItems": [{ "type": "number" }] },
        "required": { "type": "boolean" },
    });
    for format in FORMATS {
        assert_eq!(adapted(format, old.clone()).await["properties"], mended);
        for empty in [json!({}), json!(null), json!({ "type": "object", "required": [] })] {
            assert_eq!(adapted(format, empty).await, json!({ "type": "object", "properties": {} }));
        }
    }
}

#[tokio::test]
async fn a_tool_that_cannot_be_offered_is_left_out_alone() {
    let tools = vec![
        tool("has space", json!({})),
        weather(),
        tool("text", json!({ "type": "string" })),
        tool("circle", json!({ "$ref": "#" })),
        tool("remote", json!({ "$ref": "https://schemas.invalid/a.json" })),
        weather(),
        tool("clock", json!({})),
    ];
    for format in FORMATS {
        let endpoint = Endpoint::agreeable(format).await;
        let heard = endpoint.ask(offering(tools.clone())).await;
        assert_eq!(heard.left_out(), ["has space", "text", "circle", "remote", "weather"]);
        assert_eq!(offered(&endpoint), ["weather", "clock"]);
        assert_eq!(heard.text(), "Fine.");
    }
}

#[tokio::test]
async fn a_parameter_that_claude_refuses_costs_its_tool_only_if_it_is_required() {
    let properties = json!({ "$filter": {}, "top": {} });
    let required = tool("required", json!({ "properties": properties, "required": ["$filter"] }));
    let tools = vec![required, tool("optional", json!({ "properties": properties }))];
    for (format, expected) in
        [(Anthropic, &["required"][..]), (Bedrock, &["required"]), (Chat, &[])]
    {
        let heard = Endpoint::agreeable(format).await.ask(offering(tools.clone())).await;
        assert_eq!(heard.left_out(), expected);
    }
}

#[tokio::test]
async fn tools_past_openais_limit_are_left_out() {
    let tools = (0..130).map(|number| tool(&format!("t{number}"), json!({}))).collect();
    let heard = Endpoint::agreeable(Responses).await.ask(offering(tools)).await;
    assert_eq!(heard.left_out(), ["t128", "t129"]);
}

#[tokio::test]
async fn a_tool_that_the_provider_refuses_is_left_out_alone() {
    let tools = vec![weather(), tool("get_temperature", json!({})), tool("clock", json!({}))];
    for (format, refusal) in [
        (Chat, "Invalid schema for function 'get_temperature': 'x' is not a 'regex'."),
        (Responses, "Invalid 'tools[1].description': string too long."),
        (Anthropic, "tools.1.custom.input_schema: JSON schema is invalid."),
        (Gemini, "* GenerateContentRequest.tools[0].function_declarations[1].parameters: bad"),
        (
            Bedrock,
            "The json schema definition at toolConfig.tools.1.toolSpec.inputSchema is invalid.",
        ),
    ] {
        let endpoint =
            Endpoint::start(format, [Answer::refusal(refusal), format.says("Fine.")]).await;
        let heard =
            endpoint.ask(Request { temperature: Some(0.5), ..offering(tools.clone()) }).await;
        assert_eq!((heard.left_out(), heard.text().as_str()), (vec!["get_temperature"], "Fine."));
        assert_eq!(offered(&endpoint), ["weather", "clock"]);
        assert_eq!(endpoint.seen().temperature, Some(0.5));
    }
}

#[tokio::test]
async fn a_model_that_calls_no_tools_still_answers() {
    let refusal = Answer::refusal("library/gemma3:latest does not support tools");
    let endpoint = Endpoint::start(Chat, [refusal, Chat.says("Fine.")]).await;
    let heard = endpoint.ask(offering(vec![weather(), tool("clock", json!({}))])).await;
    assert_eq!((heard.left_out(), heard.text().as_str()), (vec!["weather", "clock"], "Fine."));
    assert!(offered(&endpoint).is_empty());
}

#[test]
fn an_alias_is_plain_where_it_can_be_and_still_tells_the_tool_where_not() {
    assert_eq!(tool_alias("demo", "analyze_sales"), "demo__analyze_sales");
    assert!(tool_alias("demo", "orders.review").starts_with("demo_orders_review_"));
    let long = tool_alias(&"s".repeat(30), &"t".repeat(40));
    assert!(long.len() <= 64 && long.contains(&"t".repeat(40)), "{long}");
}
