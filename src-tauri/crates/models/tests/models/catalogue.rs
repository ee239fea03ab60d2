//! Lists of models.

use serde_json::json;
use vitrine_models::{ModelError, list_models};

use crate::endpoint::{Format::*, *};

#[tokio::test]
async fn each_provider_lists_its_models() {
    let data = json!({ "data": [{ "id": "b" }, { "id": "a" }] });
    let gemini = json!({ "models": [
        { "name": "models/b", "supportedGenerationMethods": ["generateContent"] },
        { "name": "models/embedding", "supportedGenerationMethods": ["embedContent"] },
        { "name": "models/a", "supportedGenerationMethods": ["countTokens", "generateContent"] },
    ] });
    for (format, body, route, key_header) in [
        (Chat, data.clone(), "/v1/models", "authorization"),
        (Responses, data["data"].clone(), "/v1/models", "authorization"),
        (Anthropic, data, "/v1/models?limit=1000", "x-api-key"),
        (Gemini, gemini, "/v1beta/models?pageSize=1000", "x-goog-api-key"),
    ] {
        let endpoint = Endpoint::start(format, [Answer::json(200, body)]).await;
        assert_eq!(list_models(&endpoint.settings()).await.unwrap(), ["b", "a"]);
        assert_eq!(endpoint.last().target, route);
        assert!(endpoint.last().header(key_header).ends_with(KEY));
    }
}

#[tokio::test]
async fn bedrock_lists_what_can_be_called() {
    let model = |id, kind, streams| json!({ "modelId": id, "inferenceTypesSupported": [kind], "responseStreamingSupported": streams });
    let profile = |id| json!({ "inferenceProfileId": format!("us.{id}"), "models": [{ "modelArn": format!("arn:model/{id}") }] });
    // The two requests race, so each gets both lists.
    let both = json!({
        "modelSummaries": [
            model("claude", "INFERENCE_PROFILE", true),
            model("nova", "ON_DEMAND", true),
            model("rerank", "ON_DEMAND", false),
        ],
        "inferenceProfileSummaries": [profile("claude"), profile("painter")],
    });
    let endpoint =
        Endpoint::start(Bedrock, [Answer::json(200, both.clone()), Answer::json(200, both)]).await;
    assert_eq!(list_models(&endpoint.settings()).await.unwrap(), ["us.claude", "nova"]);
    let mut routes = Vec::from_iter(endpoint.received().into_iter().map(|request| request.target));
    routes.sort();
    assert_eq!(
        routes,
        ["/foundation-models?byOutputModality=TEXT", "/inference-profiles?maxResults=1000"]
    );
}

#[tokio::test]
async fn an_empty_list_a_bad_key_and_a_wrong_address_are_told_apart() {
    let script = [
        Answer::json(200, json!({ "object": "list", "data": null })),
        Answer::json(401, json!({ "error": "No" })),
        Answer::new(200, "text/html", vec!["<h1>Welcome</h1>".into()]),
    ];
    let settings = Endpoint::start(Chat, script).await.settings();
    assert_eq!(list_models(&settings).await, Ok(Vec::new()));
    assert!(matches!(list_models(&settings).await, Err(ModelError::BadKey { .. })));
    assert!(matches!(list_models(&settings).await, Err(ModelError::WrongAddress { .. })));
}
