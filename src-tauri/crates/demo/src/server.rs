//! The server's identity, and what it lists for whom.

use std::path::Path;

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{
    Implementation, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool_handler};
use rusqlite::Connection;

use crate::apps::{self, View};
use crate::reply::Failure;
use crate::store::Store;

/// Who is at the other end. No tool takes either field as an argument.
///
/// A remote server would read both from the verified access token.
#[derive(Clone, Debug)]
pub struct Session {
    pub subject: String,
    pub tenant: String,
}

impl Session {
    /// Whoever starts the demo on stdio is this person.
    pub fn sample() -> Self {
        Self { subject: "Sam Rivera".into(), tenant: "Harbor Supply".into() }
    }
}

pub struct DemoServer {
    pub(crate) session: Session,
    pub(crate) store: Store,
    tools: ToolRouter<Self>,
}

impl DemoServer {
    pub fn new(state_dir: Option<&Path>, session: Session) -> Self {
        Self {
            session,
            store: Store::new(state_dir),
            tools: Self::sales_tools() + Self::order_tools() + Self::meeting_tools(),
        }
    }

    /// Runs `work` in one transaction, on behalf of the session.
    pub(crate) async fn transact<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection, &Session) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let session = self.session.clone();
        self.store.transact(move |database| work(database, &session)).await
    }
}

#[tool_handler(router = self.tools)]
impl ServerHandler for DemoServer {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources().build();
        let identity = Implementation::new("vitrine-demo", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(capabilities).with_server_info(identity.with_title("Vitrine demo"))
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = self.tools.list_all();
        // A host without views knows nothing of visibility and would hand every tool to its model.
        if !apps::shows_views(&context) {
            tools.retain(|tool| !apps::is_app_only(tool));
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn list_resources(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = apps::VIEWS.map(View::listing).to_vec();
        Ok(ListResourcesResult::with_all_items(resources))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let view = View::at(&request.uri).ok_or_else(|| {
            ErrorData::resource_not_found(format!("there is no resource {}", request.uri), None)
        })?;
        Ok(ReadResourceResult::new(vec![view.contents()]).into())
    }
}
