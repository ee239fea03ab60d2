//! All that MCP Apps adds to a server: `ui://` resources, and `_meta.ui` on tools.

use rmcp::model::{MetaObject, Resource, ResourceContents, Tool, object};
use rmcp::{RoleServer, service::RequestContext};
use serde_json::{Value, json};

const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MIME_TYPE: &str = "text/html;profile=mcp-app";

#[derive(Clone, Copy)]
pub struct View {
    uri: &'static str,
    title: &'static str,
    html: &'static str,
}

pub const SALES: View = View {
    uri: "ui://demo/sales.html",
    title: "Sales dashboard",
    html: vitrine_frontend::demo::SALES,
};
pub const ORDERS: View = View {
    uri: "ui://demo/orders.html",
    title: "Order review",
    html: vitrine_frontend::demo::ORDERS,
};
pub const MEETING: View = View {
    uri: "ui://demo/meeting.html",
    title: "Meeting scheduler",
    html: vitrine_frontend::demo::MEETING,
};
pub const VIEWS: [View; 3] = [SALES, ORDERS, MEETING];

impl View {
    pub fn at(uri: &str) -> Option<Self> {
        VIEWS.into_iter().find(|view| view.uri == uri)
    }

    pub fn listing(self) -> Resource {
        Resource::new(self.uri, self.title).with_mime_type(MIME_TYPE)
    }

    /// Declares no `csp`: these views need no network, so they get none.
    pub fn contents(self) -> ResourceContents {
        ResourceContents::text(self.html, self.uri)
            .with_mime_type(MIME_TYPE)
            .with_meta(ui_meta(json!({ "prefersBorder": true })))
    }

    /// For the tool that opens this view. As an entrypoint, that tool must work with `{}`.
    pub fn tool_meta(self) -> MetaObject {
        ui_meta(json!({ "resourceUri": self.uri, "entrypoints": [{ "type": "global" }] }))
    }
}

/// For a tool that views may call and the model never sees.
pub fn app_only() -> MetaObject {
    ui_meta(json!({ "visibility": ["app"] }))
}

pub fn is_app_only(tool: &Tool) -> bool {
    tool.meta == Some(app_only())
}

pub fn shows_views(context: &RequestContext<RoleServer>) -> bool {
    context
        .client_capabilities()
        .and_then(|capabilities| capabilities.extensions)
        .is_some_and(|extensions| extensions.contains_key(EXTENSION))
}

fn ui_meta(ui: Value) -> MetaObject {
    MetaObject(object(json!({ "ui": ui })))
}
