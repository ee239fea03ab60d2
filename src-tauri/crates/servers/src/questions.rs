//! What a server may ask of us: in a request of its own, or inside a result.

use std::sync::Arc;

use rmcp::{
    ErrorData, RoleClient, Service,
    model::{
        ClientConfig, ClientResult, CustomResult, ErrorCode, ServerNotification, ServerRequest,
    },
    service::{NotificationContext, RequestContext},
};
use serde_json::{Map, Value, json};
use url::Url;

use crate::{
    RequestError,
    hosted::HostedTasks,
    slot::Slot,
    wire::{VERBATIM, Wire},
};

const MAX_OPEN_QUESTIONS: usize = 16;
const USER_REFUSED: ErrorCode = ErrorCode(-1);

pub struct Responder {
    wire: Arc<Wire>,
    /// Only a legacy server asks its questions as tasks.
    tasks: Option<HostedTasks>,
}

impl Responder {
    pub fn new(wire: Arc<Wire>, legacy: bool) -> Self {
        let hosts_tasks = legacy && wire.slot.shared.options.interactive;
        Self { wire, tasks: hosts_tasks.then(HostedTasks::default) }
    }

    async fn respond(&self, method: String, params: Value) -> Result<Value, ErrorData> {
        let Some(tasks) = &self.tasks else {
            return answer(&self.wire, &method, params).await;
        };
        match &*method {
            "tasks/list" => Ok(tasks.list()),
            "tasks/get" => tasks.get(&params),
            "tasks/result" => tasks.result(&params).await,
            "tasks/cancel" => tasks.cancel(&params).await,
            "elicitation/create" | "sampling/createMessage" if params["task"].is_object() => {
                let wire = self.wire.clone();
                tasks
                    .start(async move { while_wanted(&wire, answer(&wire, &method, params)).await })
            }
            _ => answer(&self.wire, &method, params).await,
        }
    }
}

async fn while_wanted<T>(wire: &Wire, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = wire.abandoned.notified() => None,
        () = wire.end.cancelled() => None,
    }
}

impl Service<RoleClient> for Responder {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        let method = request.method().to_owned();
        let params = match request {
            ServerRequest::CustomRequest(request) => request.params,
            _ => None,
        };
        let params = params.and_then(|mut params| params.get_mut(VERBATIM).map(Value::take));
        let unwanted = || ErrorData::new(USER_REFUSED, "The request was cancelled.", None);
        let work = while_wanted(&self.wire, self.respond(method, params.unwrap_or_default()));
        let result =
            context.ct.run_until_cancelled(work).await.flatten().ok_or_else(unwanted)??;
        Ok(ClientResult::CustomResult(CustomResult(result)))
    }

    async fn handle_notification(
        &self,
        _: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let mut about = json!({
            "protocolVersion": "2025-11-25",
            "clientInfo": { "name": "vitrine", "title": "Vitrine", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": capabilities(&self.wire.slot),
        });
        if self.tasks.is_some() {
            let requests =
                json!({ "sampling": { "createMessage": {} }, "elicitation": { "create": {} } });
            about["capabilities"]["tasks"] =
                json!({ "list": {}, "cancel": {}, "requests": requests });
        }
        serde_json::from_value(about).expect("a valid description of a client")
    }
}

fn capabilities(slot: &Slot) -> Value {
    let options = &slot.shared.options;
    let mut capabilities = json!({
        "roots": { "listChanged": true },
        "extensions": { "io.modelcontextprotocol/tasks": {} },
    });
    if options.views && slot.server().settings.views {
        capabilities["extensions"]["io.modelcontextprotocol/ui"] =
            json!({ "mimeTypes": ["text/html;profile=mcp-app"] });
    }
    if options.interactive {
        capabilities["elicitation"] = json!({ "form": {}, "url": {} });
        capabilities["sampling"] = json!({});
    }
    capabilities
}

/// Turns `inputRequests` into `inputResponses`.
pub async fn answer_all(wire: &Wire, requests: Map<String, Value>) -> Result<Value, RequestError> {
    let mut responses = Map::new();
    for (key, request) in requests {
        let method = request["method"].as_str().unwrap_or_default();
        let response = answer(wire, method, request["params"].clone()).await;
        let response = response.map_err(|error| {
            RequestError::Unanswered(format!("The server needed {method}. {}", error.message))
        })?;
        responses.insert(key, response);
    }
    Ok(responses.into())
}

/// Offers the pages that a server wants visited before it will serve a request, and says
/// whether the user opened them all.
pub async fn offer_pages(wire: &Wire, elicitations: &Value) -> bool {
    let pages = elicitations.as_array().map_or(&[][..], Vec::as_slice);
    for page in pages {
        let response = answer(wire, "elicitation/create", page.clone()).await;
        if !response.is_ok_and(|response| response["action"] == "accept") {
            return false;
        }
    }
    !pages.is_empty()
}

async fn answer(wire: &Wire, method: &str, params: Value) -> Result<Value, ErrorData> {
    let slot = &wire.slot;
    let client = &slot.shared.client;
    let interactive = slot.shared.options.interactive;
    match method {
        "ping" => Ok(json!({})),
        "roots/list" => Ok(roots(slot)),
        "elicitation/create" if interactive => {
            let _open = OpenQuestion::new(wire)?;
            let fields = params["requestedSchema"]["properties"].clone();
            let response = client.elicit(&slot.name, params).await;
            Ok(with_defaults(response, &fields))
        }
        "sampling/createMessage" if interactive => {
            let _open = OpenQuestion::new(wire)?;
            let response = client.sample(&slot.name, params).await;
            response.map_err(|reason| ErrorData::new(USER_REFUSED, reason, None))
        }
        _ => {
            let message = format!("{method} is not available here.");
            Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None))
        }
    }
}

fn roots(slot: &Slot) -> Value {
    let server = slot.server();
    let roots = server.settings.roots.iter().filter_map(|path| {
        let uri = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
        let name = path.file_name().unwrap_or(path.as_os_str());
        Some(json!({ "uri": uri, "name": name.to_string_lossy() }))
    });
    json!({ "roots": roots.collect::<Vec<_>>() })
}

/// A field that an accepted form leaves out takes its default.
fn with_defaults(mut response: Value, fields: &Value) -> Value {
    if response["action"] == "accept"
        && let Some(fields) = fields.as_object()
    {
        let mut content = response["content"].as_object().cloned().unwrap_or_default();
        for (name, field) in fields {
            if !field["default"].is_null() {
                content.entry(name).or_insert(field["default"].clone());
            }
        }
        response["content"] = content.into();
    }
    response
}

/// While one exists, the connection's time limits do not run.
struct OpenQuestion<'a>(&'a Wire);

impl<'a> OpenQuestion<'a> {
    fn new(wire: &'a Wire) -> Result<Self, ErrorData> {
        let admitted = wire.open_questions.send_if_modified(|open| {
            let admitted = *open < MAX_OPEN_QUESTIONS;
            *open += usize::from(admitted);
            admitted
        });
        let crowded = || ErrorData::new(USER_REFUSED, "Too many questions are open.", None);
        admitted.then(|| Self(wire)).ok_or_else(crowded)
    }
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        self.0.open_questions.send_modify(|open| *open -= 1);
    }
}
