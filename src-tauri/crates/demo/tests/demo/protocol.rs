use rmcp::model::ReadResourceRequestParams;
use rmcp::service::ClientLifecycleMode;
use serde_json::{Value, json};
use vitrine_demo::{DemoServer, Session};

use crate::client::{Client, items, modern, text};

const MAIN_TOOLS: [&str; 3] = ["analyze_sales", "orders.review", "schedule_meeting"];

async fn in_both_eras(shows_views: bool) -> [Client; 2] {
    let connect = |era| Client::connect(DemoServer::new(None, Session::sample()), era, shows_views);
    [connect(ClientLifecycleMode::Initialize).await, connect(modern()).await]
}

async fn tools(client: &Client) -> Value {
    json!(client.0.list_all_tools().await.unwrap())
}

#[tokio::test]
async fn each_main_tool_is_an_entrypoint_with_a_view() {
    for client in in_both_eras(true).await {
        let tools = tools(&client).await;
        let listed = client.0.list_all_resources().await.unwrap();
        for name in MAIN_TOOLS {
            let ui = &items(&tools).find(|tool| tool["name"] == name).unwrap()["_meta"]["ui"];
            assert_eq!(ui["entrypoints"], json!([{ "type": "global" }]));
            assert!(client.data(name, json!({})).await.is_object());

            let uri = ui["resourceUri"].as_str().unwrap();
            assert!(listed.iter().any(|resource| resource.uri == uri));
            let read =
                json!(client.0.read_resource(ReadResourceRequestParams::new(uri)).await.unwrap());
            let view = &read["contents"][0];
            assert_eq!(view["mimeType"], "text/html;profile=mcp-app");
            assert!(view["text"].as_str().unwrap().contains("ui/initialize"));
            assert!(view["_meta"]["ui"]["csp"].is_null());
        }
        assert!(
            client.0.read_resource(ReadResourceRequestParams::new("ui://demo/none")).await.is_err()
        );
    }
}

#[tokio::test]
async fn a_client_without_views_gets_the_main_tools_and_useful_text() {
    for client in in_both_eras(false).await {
        let tools = tools(&client).await;
        assert_eq!(items(&tools).map(|tool| &tool["name"]).collect::<Vec<_>>(), MAIN_TOOLS);
        for (name, expected) in
            MAIN_TOOLS.into_iter().zip(["Europe $", "ORD-1041, Juniper Studio", ":30, "])
        {
            let result = client.call(name, json!({})).await;
            assert!(text(&result).contains(expected), "{result}");
        }
    }
}

#[tokio::test]
async fn tools_that_write_say_so_and_are_hidden_from_the_model() {
    for client in in_both_eras(true).await {
        let tools = tools(&client).await;
        let mut writers = Vec::new();
        for tool in items(&tools) {
            let name = tool["name"].as_str().unwrap();
            assert!(tool["title"].is_string() && tool["description"].is_string(), "{name}");
            assert_eq!(
                tool["_meta"]["ui"]["visibility"] == json!(["app"]),
                !MAIN_TOOLS.contains(&name),
                "{name}"
            );
            if !tool["annotations"]["readOnlyHint"].as_bool().unwrap() {
                writers.push(name);
            }
        }
        assert_eq!(writers, ["meetings.book", "orders.commit", "orders.reconcile"]);
    }
}

#[tokio::test]
async fn schemas_are_enough_to_make_a_form() {
    let client = Client::in_memory().await;
    let tools = tools(&client).await;
    for name in MAIN_TOOLS {
        let schema = &items(&tools).find(|tool| tool["name"] == name).unwrap()["inputSchema"];
        for (field, property) in schema["properties"].as_object().unwrap() {
            assert!(
                property["type"].is_string() && property["description"].is_string(),
                "{property}"
            );
            assert!(!property["default"].is_null(), "{property}");
            assert_eq!(property["enum"].is_array(), name != "schedule_meeting", "{property}");
            for value in
                property["enum"].as_array().into_iter().flatten().chain([&property["default"]])
            {
                assert_eq!(&client.data(name, json!({ field: value })).await[field], value);
            }
        }
    }
}

#[tokio::test]
async fn an_unusable_state_folder_is_named_and_leaves_sales_working() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let client = Client::in_folder(file.path(), Session::sample()).await;
    assert!(client.error("orders.review", json!({})).await.contains(file.path().to_str().unwrap()));
    client.data("analyze_sales", json!({})).await;
}
