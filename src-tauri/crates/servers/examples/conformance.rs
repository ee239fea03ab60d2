//! The headless client that `tests/mcp-conformance/run` hands to the conformance suite.
//!
//! It plays a user who agrees to everything and tries whatever the server offers.

use std::{env, error::Error, sync::Arc};

use async_trait::async_trait;
use serde_json::{Map, Value, json};
use url::Url;
use vitrine_servers::{Client, Options, RequestOptions, ServerStatus, Servers};
use vitrine_settings::{Keychain, SettingsFile};

const SERVER: &str = "suite";
const CLIENT_METADATA_URL: &str = "https://conformance-test.local/client-metadata.json";
/// More than the suite allows, so that it is the crate that has to stop asking.
const MAX_SIGN_INS: usize = 6;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct User;

#[async_trait]
impl Client for User {
    fn changed(&self, _: &str) {}

    fn notified(&self, _: &str, _: &str, _: Value) {}

    async fn elicit(&self, _: &str, _: Value) -> Value {
        json!({ "action": "accept", "content": {} })
    }

    async fn sample(&self, _: &str, _: Value) -> Result<Value, String> {
        Err("There is no model.".into())
    }

    /// The suite's sign-in page redirects at once.
    fn open_browser(&self, url: &Url) {
        let browser = reqwest::Client::builder().tls_certs_only([]).build().expect("a client");
        tokio::spawn(browser.get(url.clone()).send());
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    let url = env::args().next_back().ok_or("The last argument is the server's address.")?;
    let context = env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or_else(|_| "{}".into());
    let context: Value = serde_json::from_str(&context)?;
    let oauth = match context.get("client_id") {
        Some(id) => json!({ "clientId": id, "clientSecret": context["client_secret"] }),
        None => json!({ "clientMetadataUrl": CLIENT_METADATA_URL }),
    };
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("settings.json");
    let entry = json!({ "url": url, "oauth": oauth });
    std::fs::write(&file, json!({ "mcpServers": { SERVER: entry } }).to_string())?;
    let keychain = Keychain::new(folder.path());
    let settings = SettingsFile::new(file, keychain.clone()).load()?;
    let options = Options { views: true, interactive: true, restart: false, keychain };
    let servers = Servers::new(options, Arc::new(User));
    servers.apply(&settings.servers);

    let mut outcome = try_everything(&servers, &context).await;
    for _ in 0..MAX_SIGN_INS {
        if !matches!(status(&servers), Some(ServerStatus::NeedsSignIn { .. })) {
            break;
        }
        servers.sign_in(SERVER).await?;
        outcome = try_everything(&servers, &context).await;
    }
    servers.shutdown().await;
    outcome
}

fn status(servers: &Servers) -> Option<ServerStatus> {
    Some(servers.get(SERVER)?.status.clone())
}

async fn try_everything(servers: &Servers, context: &Value) -> Outcome {
    servers.settled().await;
    let server = servers.get(SERVER).ok_or("The server is gone.")?;
    if server.status != ServerStatus::Ok {
        return Err(format!("{:?}", server.status).into());
    }
    let calls = context["toolCalls"].as_array().cloned().unwrap_or_else(|| {
        let call = |tool: &Value| json!({ "name": tool["name"], "arguments": arguments(tool, &server.tools) });
        server.tools.iter().map(call).collect()
    });
    let calls = calls.into_iter().map(|call| ("tools/call", call));
    let reads = server.resources.iter().map(|it| ("resources/read", json!({ "uri": it["uri"] })));
    let prompts = server.prompts.iter().map(|it| ("prompts/get", json!({ "name": it["name"] })));
    for (method, params) in calls.chain(reads).chain(prompts) {
        servers.request(SERVER, method, params, RequestOptions::default()).await?;
    }
    Ok(())
}

fn arguments(tool: &Value, tools: &[Value]) -> Map<String, Value> {
    let fields = tool["inputSchema"]["properties"].as_object().into_iter().flatten();
    let example = |(name, field): (&String, &Value)| {
        let value = match field["type"].as_str()? {
            "number" | "integer" => json!(2),
            "string" => json!("text"),
            // One scenario wants its first tool's schema back, as we hold it.
            "object" if name == "schema" => tools[0]["inputSchema"].clone(),
            _ => return None,
        };
        Some((name.clone(), value))
    };
    fields.filter_map(example).collect()
}
