//! The connected servers, as the rest of the host and the shell see them.

mod client;
mod commands;
mod reload;
mod tools;

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use vitrine_servers::{LogLine, RequestOptions, Server, ServerStatus};

pub use self::reload::Watches;
pub use self::tools::{KnownTool, Tools, check, check_depth};
use crate::{
    Error, Host, Result,
    api::{self, AuditKind, Event},
    store::Deed,
};

const VIEW_LOG_LINES: usize = 200;
/// How many servers start while the window opens. More would take the processors from it.
const EARLY_STARTS: usize = 3;
const WINDOW_PATIENCE: Duration = Duration::from_secs(3);
/// The shell asks for the servers before it has drawn.
const FIRST_PAINT: Duration = Duration::from_millis(300);

type Definitions = Arc<Vec<Value>>;

#[derive(Default)]
pub struct Catalogue {
    /// Each with the list that it was made from.
    tools: Mutex<HashMap<String, (Definitions, Arc<Tools>)>>,
    view_logs: Mutex<HashMap<String, VecDeque<LogLine>>>,
    /// Held while a server is described, so that an older description never follows a newer.
    announcing: Mutex<()>,
}

impl Catalogue {
    pub fn tools(&self, server: &Server) -> Arc<Tools> {
        let mut known = self.tools.lock();
        match known.get(&server.settings.name) {
            Some((list, tools)) if Arc::ptr_eq(list, &server.tools) => tools.clone(),
            _ => {
                let tools = Arc::new(Tools::new(&server.tools));
                known.insert(server.settings.name.clone(), (server.tools.clone(), tools.clone()));
                tools
            }
        }
    }

    pub fn log_for_view(&self, server: &str, line: LogLine) {
        let mut logs = self.view_logs.lock();
        let log = logs.entry(server.into()).or_default();
        if log.len() == VIEW_LOG_LINES {
            log.pop_front();
        }
        log.push_back(line);
    }
}

/// What a server reported as its version, and what the user last knew it to be.
#[derive(Default, serde::Serialize, Deserialize)]
struct Versions {
    latest: String,
    acknowledged: String,
}

fn versions_key(server: &str) -> String {
    format!("version:{server}")
}

impl Host {
    /// Every server, once none is starting any more or `patience` has run out.
    pub async fn settled_servers(&self, patience: Duration) -> Vec<Arc<Server>> {
        tokio::time::timeout(patience, self.servers.settled()).await.ok();
        self.servers.all()
    }

    /// The server, or why it cannot be used now.
    pub(crate) fn ready_server(&self, name: &str) -> Result<Arc<Server>, String> {
        let missing = || format!("There is no server called {name} in the settings.");
        let server = self.servers.get(name).ok_or_else(missing)?;
        Err(match &server.status {
            ServerStatus::Ok => return Ok(server),
            ServerStatus::Starting => format!("The server {name} is still starting."),
            ServerStatus::Failed { reason, .. } => format!("The server {name} failed. {reason}"),
            ServerStatus::NeedsSignIn { .. } => format!("The server {name} needs a sign-in."),
            ServerStatus::Disabled => format!("The server {name} is turned off."),
        })
    }

    pub(crate) fn put_window_before_servers(&self) {
        self.servers.ration_starts(EARLY_STARTS);
        self.start_the_rest_after(WINDOW_PATIENCE);
    }

    fn start_the_rest_after(&self, delay: Duration) {
        let servers = self.servers.clone();
        self.runtime.spawn(async move {
            tokio::time::sleep(delay).await;
            servers.end_rationing();
        });
    }

    pub(crate) fn announce_servers(&self) {
        self.start_the_rest_after(FIRST_PAINT);
        let names: Vec<_> = self.servers.all().iter().map(|it| it.settings.name.clone()).collect();
        self.emit(Event::ServerNames { names: names.clone() });
        names.iter().for_each(|name| self.announce_server(name));
    }

    pub(crate) fn announce_server(&self, name: &str) {
        let _turn = self.catalogue.announcing.lock();
        let Some(server) = self.servers.get(name) else {
            self.catalogue.tools.lock().remove(name);
            return;
        };
        if let Some(server) = self.report(self.describe(&server)) {
            self.emit(Event::Server { server });
        }
    }

    pub(crate) async fn ask_server(
        &self,
        server: &str,
        method: &str,
        params: Value,
    ) -> Result<Value> {
        let answer = self.servers.request(server, method, params, RequestOptions::default()).await;
        answer.map_err(|cause| Error::Server { server: server.into(), cause: Box::new(cause) })
    }

    fn describe(&self, server: &Server) -> Result<api::Server> {
        let settings = &server.settings;
        let tool = |tool: &Arc<KnownTool>| api::Tool {
            name: tool.name.clone(),
            title: tool.title(),
            description: tool.description().into(),
            input_schema: tool.definition["inputSchema"].clone(),
            app_only: !tool.meta.visibility.model,
            disabled: settings.disabled_tools.contains(&tool.name),
            has_view: tool.meta.view.is_some() && settings.views,
            global_entrypoint: tool.meta.global_entrypoint && settings.views,
            thread_entrypoint: tool.meta.thread_entrypoint && settings.views,
        };
        let resources = server.resources.iter().chain(server.resource_templates.iter());
        Ok(api::Server {
            name: settings.name.clone(),
            summary: settings.summary.clone(),
            status: server.status.clone(),
            blocked: !self.store.read(|tx| tx.blocks(&settings.name, ""))?.is_empty(),
            signed_in: server.signed_in,
            views: settings.views,
            version: server.version.clone(),
            previous_version: self.previous_version(server)?,
            instructions: server.instructions.clone(),
            tools: self.catalogue.tools(server).all().iter().map(tool).collect(),
            prompts: server.prompts.iter().flat_map(api::Prompt::deserialize).collect(),
            resources: resources.filter_map(resource).collect(),
        })
    }

    fn previous_version(&self, server: &Server) -> Result<Option<String>> {
        let Some(version) = &server.version else { return Ok(None) };
        let name = &server.settings.name;
        self.store.write(|tx| {
            let known: Option<Versions> = tx.note(&versions_key(name))?;
            let acknowledged = known.as_ref().map_or(version, |known| &known.acknowledged).clone();
            if known.as_ref().is_none_or(|known| known.latest != *version) {
                let versions =
                    Versions { latest: version.clone(), acknowledged: acknowledged.clone() };
                tx.set_note(&versions_key(name), &versions)?;
                if let Some(known) = known {
                    let detail = [("before", &json!(known.latest)), ("after", &json!(version))];
                    tx.audit(Deed::new(AuditKind::Settings, name, "version"), "changed", &detail)?;
                }
            }
            Ok((acknowledged != *version).then_some(acknowledged))
        })
    }
}

/// Views are for drawing, not for attaching.
fn resource(listed: &Value) -> Option<api::Resource> {
    let template = listed["uriTemplate"].as_str();
    let uri = template.or(listed["uri"].as_str()).filter(|uri| !uri.starts_with("ui://"))?;
    Some(api::Resource {
        uri: uri.into(),
        is_template: template.is_some(),
        name: listed["title"].as_str().or(listed["name"].as_str()).unwrap_or(uri).into(),
        description: listed["description"].as_str().map(String::from),
    })
}
