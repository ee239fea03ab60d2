//! The host's side of the conversation with one view: what may be said, and in which order.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json, value::RawValue};

use crate::{
    Capability, Container, Dialect, DisplayMode, Environment, Finding, HandshakeStep, Notification,
    OutdatedForm, Request, Sandbox,
    context::changing_fields,
    limits::{VIEW_STATE_BYTES, quote},
    rpc::{self, Error, Id, Message},
};

const PROTOCOL_VERSION: &str = "2026-01-26";

/// What one view is offered in its handshake.
#[derive(Debug, Clone)]
pub struct Offer {
    pub dialect: Dialect,
    /// The definition of the tool that opened the view.
    pub tool: Value,
    pub sandbox: Sandbox,
    /// The resource's list, which overrides the view's own.
    pub modes: Option<Vec<DisplayMode>>,
    pub view_state: Value,
    pub sampling: bool,
}

/// How far the view's tool call has come.
#[derive(Debug, Clone, Default)]
pub struct CallFeed {
    pub partial_input: Option<Arc<Value>>,
    pub input: Option<Arc<Value>>,
    /// The whole result, or why there is none.
    pub end: Option<Result<Arc<RawValue>, String>>,
}

/// What the host has to act on.
#[derive(Debug, PartialEq)]
pub enum Incoming {
    /// The view has said which modes it has, and can now be placed in one.
    Introduced,
    Initialized,
    Request(Id, Request),
    Notification(Notification),
    /// Answers [`Session::request`].
    Response(Id, Result<Value, Error>),
    Finding(Finding),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    Silent,
    Introduced,
    AwaitingInput,
    AwaitingEnd,
    Delivered,
}

pub struct Session {
    offer: Offer,
    stage: Stage,
    feed: CallFeed,
    environment: Arc<Environment>,
    container: Container,
    /// The changing context as the view last heard it.
    told: Map<String, Value>,
    app_capabilities: Value,
    requests_sent: u64,
    outbox: Vec<String>,
    withheld: Vec<Capability>,
}

impl Session {
    pub fn new(offer: Offer, environment: Arc<Environment>, container: Container) -> Self {
        Self {
            offer,
            stage: Stage::Silent,
            feed: CallFeed::default(),
            environment,
            container,
            told: Map::new(),
            app_capabilities: Value::Null,
            requests_sent: 0,
            outbox: Vec::new(),
            withheld: Vec::new(),
        }
    }

    /// Acts from now on as a host that lacks these. Call it before the handshake.
    pub fn withhold(&mut self, capabilities: Vec<Capability>) {
        self.withheld = capabilities;
        if self.withheld.contains(&Capability::DisplayModes) {
            self.offer.modes = Some(vec![DisplayMode::Inline]);
        }
        if self.withheld.contains(&Capability::ViewState) {
            self.offer.view_state = Value::Null;
        }
        self.set_environment(self.environment.clone());
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.offer.sandbox
    }

    /// The messages to post to the view, in order.
    pub fn take_outbox(&mut self) -> Vec<String> {
        std::mem::take(&mut self.outbox)
    }

    /// The step of the handshake that the view still owes.
    pub fn missing_step(&self) -> Option<HandshakeStep> {
        match self.stage {
            Stage::Silent => Some(HandshakeStep::Initialize),
            Stage::Introduced => Some(HandshakeStep::Initialized),
            _ => None,
        }
    }

    pub fn provides_tools(&self) -> bool {
        self.app_capabilities["tools"].is_object()
    }

    pub fn modes(&self) -> Vec<DisplayMode> {
        let listed = self
            .offer
            .modes
            .clone()
            .or_else(|| DisplayMode::list(&self.app_capabilities["availableDisplayModes"]));
        let is_listed =
            |mode: &DisplayMode| listed.as_ref().is_none_or(|listed| listed.contains(mode));
        let modes: Vec<_> = DisplayMode::ALL.into_iter().filter(is_listed).collect();
        if modes.is_empty() { vec![DisplayMode::Inline] } else { modes }
    }

    pub fn receive(&mut self, text: &str) -> Option<Incoming> {
        match rpc::parse(text) {
            Message::Request { id, method, params } => self.receive_request(id, &method, params),
            Message::Notification { method, params } => self.receive_notification(&method, params),
            Message::Response { id, outcome } => Some(Incoming::Response(id, outcome)),
            Message::Invalid { id, error } => self.refuse(id.as_ref(), error),
            Message::Foreign { has_type: false } => None,
            Message::Foreign { .. } if self.offer.dialect == Dialect::McpUi => {
                // The adapter runs in the view's frame, and cannot see what is posted to the parent.
                #[derive(Serialize)]
                struct Echo<'a> {
                    message: &'a RawValue,
                }
                let message = serde_json::from_str(text).ok()?;
                self.outbox.push(rpc::notification("vitrine/echo", &Echo { message }));
                None
            }
            Message::Foreign { .. } => {
                Some(Incoming::Finding(Finding::Outdated { form: OutdatedForm::TypedMessage }))
            }
        }
    }

    pub fn respond(&mut self, id: &Id, outcome: &Result<Value, Error>) {
        self.outbox.push(rpc::response(id, outcome));
    }

    /// Dropped before the handshake has ended.
    pub fn notify(&mut self, method: &str, params: &(impl Serialize + ?Sized)) {
        if self.missing_step().is_none() {
            self.outbox.push(rpc::notification(method, params));
        }
    }

    /// `None` before the handshake has ended.
    pub fn request(&mut self, method: &str, params: &Value) -> Option<Id> {
        if self.missing_step().is_some() {
            return None;
        }
        self.requests_sent += 1;
        let id = Id::Number(self.requests_sent.into());
        self.outbox.push(rpc::request(&id, method, params));
        Some(id)
    }

    pub fn feed(&mut self, feed: CallFeed) {
        self.feed = feed;
        self.deliver();
    }

    pub fn set_environment(&mut self, environment: Arc<Environment>) {
        self.environment = environment;
        if self.withheld.contains(&Capability::Styles) {
            Arc::make_mut(&mut self.environment).variables.clear();
        }
        self.tell_changes();
    }

    pub fn set_container(&mut self, container: Container) {
        // A view is laid out inline while it loads, and is still to start in the mode it prefers.
        let mode = if self.stage == Stage::Silent { self.container.mode } else { container.mode };
        self.container = Container { mode, ..container };
        self.tell_changes();
    }

    /// So that a view which reloads itself gets what it last saved.
    pub fn set_view_state(&mut self, state: Value) {
        self.offer.view_state = state;
    }

    pub fn host_context(&self) -> Value {
        let mut context = Value::Object(changing_fields(&self.environment, self.container));
        // The SDK fails the handshake on any other schema.
        if self.offer.tool["inputSchema"]["type"] == "object" {
            context["toolInfo"] = json!({ "tool": self.offer.tool });
        }
        context["availableDisplayModes"] = json!(self.modes());
        context["userAgent"] = json!(concat!("Vitrine/", env!("CARGO_PKG_VERSION")));
        context["platform"] = json!("desktop");
        // Views made from the SDK's examples take these as their only padding.
        context["safeAreaInsets"] = json!({ "top": 4, "right": 8, "bottom": 4, "left": 8 });
        context["viewState"] = self.offer.view_state.clone();
        context
    }

    fn receive_request(&mut self, id: Id, method: &str, params: Value) -> Option<Incoming> {
        match method {
            "ping" => {
                self.respond(&id, &Ok(json!({})));
                None
            }
            // One sample in the spec opens with plain `initialize`.
            "ui/initialize" | "initialize" => {
                self.introduce(&id, &params);
                Some(Incoming::Introduced)
            }
            _ => match Request::parse(method, params) {
                Err(error) => self.refuse(Some(&id), error),
                Ok(_) if self.stage == Stage::Silent => self.refuse(
                    Some(&id),
                    Error::new(rpc::INVALID_REQUEST, "Send ui/initialize first."),
                ),
                Ok(request)
                    if Capability::needed_by(&request)
                        .is_some_and(|needed| self.withheld.contains(&needed)) =>
                {
                    let message = format!("This host does not offer {method}.");
                    self.respond(&id, &Err(Error::new(rpc::METHOD_NOT_FOUND, message)));
                    None
                }
                Ok(request) => Some(Incoming::Request(id, request)),
            },
        }
    }

    fn receive_notification(&mut self, method: &str, params: Value) -> Option<Incoming> {
        if matches!(method, "ui/notifications/initialized" | "notifications/initialized") {
            if self.stage != Stage::Introduced {
                return None;
            }
            self.stage = Stage::AwaitingInput;
            self.tell_changes();
            self.deliver();
            return Some(Incoming::Initialized);
        }
        match Notification::parse(method, params) {
            Ok(notification) => notification.map(Incoming::Notification),
            Err(error) => self.refuse(None, error),
        }
    }

    fn refuse(&mut self, id: Option<&Id>, error: Error) -> Option<Incoming> {
        let detail = quote(&error.message);
        if let Some(id) = id {
            self.respond(id, &Err(error));
        }
        Some(Incoming::Finding(Finding::InvalidMessage { detail }))
    }

    /// A repeated handshake starts over: it comes from a new client in the same page.
    fn introduce(&mut self, id: &Id, params: &Value) {
        self.stage = Stage::Introduced;
        self.app_capabilities =
            params.get("appCapabilities").unwrap_or(&params["capabilities"]).clone();
        let modes = self.modes();
        if !modes.contains(&self.container.mode) {
            self.container.mode = modes[0];
        }
        self.told = changing_fields(&self.environment, self.container);
        let content = json!({ "text": {}, "image": {}, "resource": {}, "resourceLink": {} });
        let mut capabilities = json!({
            "openLinks": {},
            "downloadFile": {},
            "logging": {},
            "serverTools": { "listChanged": true },
            "serverResources": { "listChanged": true },
            "sandbox": self.offer.sandbox.capability(),
            "viewState": { "maxBytes": VIEW_STATE_BYTES },
            "message": content,
            "updateModelContext": content,
        });
        capabilities["updateModelContext"]["structuredContent"] = json!({});
        if self.offer.sampling {
            capabilities["sampling"] = json!({});
        }
        if let Some(offered) = capabilities.as_object_mut() {
            offered.retain(|name, _| !self.withheld.iter().any(|it| json!(it) == **name));
        }
        let result = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "hostInfo": { "name": "Vitrine", "version": env!("CARGO_PKG_VERSION") },
            "hostCapabilities": capabilities,
            "hostContext": self.host_context(),
        });
        self.respond(id, &Ok(result));
    }

    fn tell_changes(&mut self) {
        if self.missing_step().is_some() {
            return;
        }
        let now = changing_fields(&self.environment, self.container);
        let mut changed = now.clone();
        changed.retain(|name, value| self.told.get(name) != Some(value));
        self.told = now;
        if !changed.is_empty() {
            self.notify("ui/notifications/host-context-changed", &changed);
        }
    }

    fn deliver(&mut self) {
        if self.stage == Stage::AwaitingInput {
            if let Some(input) = self.feed.input.clone() {
                self.notify("ui/notifications/tool-input", &json!({ "arguments": input }));
                self.stage = Stage::AwaitingEnd;
            } else if self.feed.end.is_some() {
                self.stage = Stage::AwaitingEnd;
            } else if let Some(partial) = self.feed.partial_input.take() {
                self.notify(
                    "ui/notifications/tool-input-partial",
                    &json!({ "arguments": partial }),
                );
            }
        }
        if self.stage == Stage::AwaitingEnd
            && let Some(end) = self.feed.end.clone()
        {
            match end {
                Ok(result) => self.notify("ui/notifications/tool-result", &*result),
                Err(reason) => {
                    self.notify("ui/notifications/tool-cancelled", &json!({ "reason": reason }))
                }
            }
            self.stage = Stage::Delivered;
        }
    }
}
