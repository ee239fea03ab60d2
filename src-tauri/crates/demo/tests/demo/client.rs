//! An rmcp client joined to the real server by a pipe.

use std::path::Path;

use rmcp::model::{CallToolRequestParams, ClientConfig, ProtocolVersion, object};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use vitrine_demo::{DemoServer, Session};

pub struct Client(pub RunningService<RoleClient, ClientConfig>);

pub fn modern() -> ClientLifecycleMode {
    ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
}

impl Client {
    pub async fn connect(
        server: DemoServer,
        lifecycle: ClientLifecycleMode,
        shows_views: bool,
    ) -> Self {
        let (near, far) = tokio::io::duplex(1 << 16);
        tokio::spawn(async move { server.serve(far).await.unwrap().waiting().await });
        let mut config = ClientConfig::default();
        config.protocol_version = ProtocolVersion::V_2025_11_25;
        if shows_views {
            let settings = object(json!({ "mimeTypes": ["text/html;profile=mcp-app"] }));
            config.capabilities.extensions =
                Some([("io.modelcontextprotocol/ui".into(), settings)].into());
        }
        Self(config.serve_with_lifecycle(near, lifecycle).await.unwrap())
    }

    pub async fn in_memory() -> Self {
        Self::connect(DemoServer::new(None, Session::sample()), modern(), true).await
    }

    /// Each client has a server and a database connection of its own, as a process would.
    pub async fn in_folder(folder: &Path, session: Session) -> Self {
        Self::connect(DemoServer::new(Some(folder), session), modern(), true).await
    }

    /// The whole result, as JSON.
    pub async fn call(&self, tool: &'static str, arguments: Value) -> Value {
        let request = CallToolRequestParams::new(tool).with_arguments(object(arguments));
        json!(self.0.call_tool(request).await.unwrap())
    }

    /// The structured content of a call that must succeed.
    pub async fn data(&self, tool: &'static str, arguments: Value) -> Value {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].clone()
    }

    /// The text of a call that must fail.
    pub async fn error(&self, tool: &'static str, arguments: Value) -> String {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["isError"], true, "{result}");
        text(&result).into()
    }

    /// The code of a call that must be refused.
    pub async fn refusal(&self, tool: &'static str, arguments: Value) -> Value {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["isError"], true, "{result}");
        result["structuredContent"]["code"].clone()
    }
}

pub fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

pub fn session(subject: &str, tenant: &str) -> Session {
    Session { subject: subject.into(), tenant: tenant.into() }
}
