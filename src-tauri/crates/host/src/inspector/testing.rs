//! `vitrine test`: runs one tool's view, or looks over a whole server without calling any tool.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use vitrine_apps::{
    Capability, Dialect, Finding, ViewUri,
    review::{self, Issue},
};
use vitrine_policy::Decision;
use vitrine_servers::{Server, ServerStatus};

use super::review::failures;
use crate::{
    Error, Host, Mode, Result,
    api::{Body, Call, CallState, Caller, Phase, ViewId},
    desktop::Desktop,
    servers::KnownTool,
    views::Source,
};

const SERVER_PATIENCE: Duration = Duration::from_secs(120);
const TICK: Duration = Duration::from_millis(40);
/// A view has settled once it has said and changed nothing for this long.
const QUIET: Duration = Duration::from_millis(200);
/// One that animates or polls never does.
const RESTLESS_PATIENCE: Duration = Duration::from_secs(3);
/// For an answer to the view, or a sign of life from it.
const ANSWER_PATIENCE: Duration = Duration::from_secs(12);

/// What is tested, and how.
pub struct Testing {
    pub server: String,
    /// With its arguments. Naming it approves this one call; with none, no tool is called.
    pub tool: Option<(String, Value)>,
    /// Or why there is none.
    pub desktop: Result<Arc<dyn Desktop>, String>,
    /// There is a terminal to ask in.
    pub interactive: bool,
    pub local_code: bool,
    pub withheld: Vec<Capability>,
    pub wants_picture: bool,
}

impl Testing {
    /// The spec's CSP holds whatever was granted, unless the command asks for local code.
    pub(crate) fn rule_on_local_code(&self, decision: Decision) -> Decision {
        if self.local_code && decision != Decision::Deny { Decision::Allow } else { Decision::Deny }
    }
}

#[derive(Default)]
pub struct Tested {
    pub tool: Option<String>,
    pub view: Option<String>,
    pub issues: Vec<Issue>,
    /// A PNG.
    pub picture: Option<Vec<u8>>,
}

impl Host {
    pub(crate) fn testing(&self) -> Option<&Testing> {
        match &self.mode {
            Mode::Test(testing) => Some(testing),
            _ => None,
        }
    }

    /// An error means that the command cannot be used; a fault of the app's is an issue.
    pub async fn run_test(&self) -> Result<Vec<Tested>> {
        let testing = self.testing().ok_or(Error::Gone("test"))?;
        self.inspect(true).await?;
        self.want_spare();
        let name = &testing.server;
        timeout(SERVER_PATIENCE, self.servers.settled_one(name)).await.ok();
        let mut tested = match (self.ready_server(name), &testing.tool) {
            (Ok(server), _) if !server.settings.views => {
                return Err(Error::Unusable(format!("Views are turned off for {name}.")));
            }
            (Ok(server), Some((tool, arguments))) => {
                vec![self.test_tool(testing, &server, tool, arguments).await?]
            }
            (Ok(server), None) => self.test_server(testing, &server).await?,
            (Err(reason), _) => vec![self.explain_absence(name, reason)?],
        };
        let secrets = self.secrets();
        tested.iter_mut().for_each(|it| it.issues = secrets.fit_to_show(it.issues.drain(..)));
        Ok(tested)
    }

    fn explain_absence(&self, name: &str, reason: String) -> Result<Tested> {
        let message = match self.servers.get(name).map(|server| server.status.clone()) {
            Some(ServerStatus::Failed { stderr, .. }) => format!("{reason}\n{stderr}"),
            Some(ServerStatus::Starting) => reason,
            _ if self.is_server_held(name) => {
                let reason = format!(
                    "The entry of {name} changed while Vitrine ran, and waits for your approval in the window."
                );
                return Err(Error::Unusable(reason));
            }
            _ => return Err(Error::Unusable(reason)),
        };
        let issues = vec![Issue::error("server-failed", message.trim_end())];
        Ok(Tested { issues, ..Tested::default() })
    }

    async fn test_tool(
        &self,
        testing: &Testing,
        server: &Server,
        name: &str,
        arguments: &Value,
    ) -> Result<Tested> {
        let tools = self.catalogue.tools(server);
        let tool = tools.get(name).ok_or_else(|| {
            let names: Vec<_> = tools.all().iter().map(|tool| tool.name.as_str()).collect();
            let server = &testing.server;
            Error::Unusable(format!(
                "{server} has no tool called {name}. It has: {}",
                names.join(", ")
            ))
        })?;
        tool.check_arguments(arguments).map_err(Error::Unusable)?;
        testing.desktop.clone().map_err(Error::Unusable)?;
        let chat =
            self.run_approved_tool(testing.server.clone(), name.into(), arguments.clone())?;
        self.until_idle(chat).await;

        let entry = self.store.read(|tx| tx.entries(chat))?.into_iter().next();
        let Some((id, Body::Call(call))) = entry.map(|entry| (entry.id, entry.body)) else {
            return Err(Error::Gone("call"));
        };
        let failure = match call.state {
            CallState::Refused { reason } => {
                let message = format!("The call was refused ({reason}). Allow it in the policy.");
                Some(Issue::error("call-refused", message))
            }
            CallState::Failed { reason } | CallState::OutcomeUnknown { reason, .. } => {
                let message =
                    format!("The call failed ({reason}). Mend the tool, or its arguments.");
                Some(Issue::error("tool-failed", message))
            }
            _ => None,
        };
        let mut tested = Tested { tool: Some(name.into()), ..Tested::default() };
        if self.view_now(id).is_ok() {
            tested = self.test_view(testing, id).await?;
        } else if failure.is_none() {
            let message = "The tool has no view. Name one in its _meta.ui.resourceUri.";
            tested.issues = review::of_tool(&tool.definition);
            tested.issues.push(Issue::error("no-view", message));
            let result = self.store.read(|tx| tx.content::<Value>(id))?.unwrap_or_default();
            tested.issues.extend(self.secrets().issues_of_result(&result));
        }
        tested.issues.extend(failure);
        Ok(tested)
    }

    async fn test_server(&self, testing: &Testing, server: &Server) -> Result<Vec<Tested>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for tool in self.catalogue.tools(server).all() {
            let view = tool.meta.view.as_ref().map(|uri| uri.0.clone());
            let mut issues = review::of_tool(&tool.definition);
            if let Some(uri) = view.as_ref().filter(|uri| seen.insert((*uri).clone())) {
                issues.extend(self.review_view(testing, uri, Some(tool)).await?);
            }
            all.push(Tested { tool: Some(tool.name.clone()), view, issues, picture: None });
        }
        for uri in server.resources.iter().filter_map(|resource| resource["uri"].as_str()) {
            if uri.starts_with("ui://") && seen.insert(uri.into()) {
                let issues = self.review_view(testing, uri, None).await?;
                all.push(Tested { view: Some(uri.into()), issues, ..Tested::default() });
            }
        }
        Ok(all)
    }

    /// Runs the view as it is while the model still writes the arguments: with no input or result.
    async fn review_view(
        &self,
        testing: &Testing,
        uri: &str,
        tool: Option<&KnownTool>,
    ) -> Result<Vec<Issue>> {
        let server = &testing.server;
        let source = Source::new(server, ViewUri(uri.into()));
        let fetched = match source.fetch(self).await {
            Ok(fetched) => fetched,
            Err(finding) => return Ok(vec![review::of_finding(&finding)]),
        };
        // Pages of the other dialects cannot start without a result.
        let Some(tool) = tool.filter(|_| fetched.document.dialect == Dialect::McpApps) else {
            let issues = review::of_document(&fetched.document).into_iter();
            return Ok(issues.chain(self.issue_of_read(server, uri)).collect());
        };
        testing.desktop.clone().map_err(Error::Unusable)?;
        let call = Body::Call(Call::new(server, &tool.name, Caller::User, json!({})));
        let id = self.store.write(|tx| tx.add_entry(tx.use_chat(None, &tool.name)?, call))?;
        let _silent_call = self.open_view(id, tool, source);
        Ok(self.test_view(testing, id).await?.issues)
    }

    async fn test_view(&self, testing: &Testing, id: ViewId) -> Result<Tested> {
        self.let_settle(testing, id).await?;
        if self.has_engine_failed(id)? {
            self.close_and_wait(id).await;
            self.reload_view(id)?;
            self.let_settle(testing, id).await?;
        }
        if self.has_engine_failed(id)? {
            return Err(Error::Unusable("The web engine's process did not start.".into()));
        }
        let (view, bridge) = self.view_now(id)?;
        let failures = failures(&view, bridge.as_deref());
        self.inspector.note(id, |notes| failures.iter().for_each(|finding| notes.add(finding)));
        let mut picture = None;
        if let Some((surface, desktop)) = view.surface.zip(self.desktop()) {
            // A busy machine can miss the time that a snapshot is given.
            for _ in 0..3 {
                if testing.wants_picture && picture.is_none() {
                    picture = desktop.snapshot(surface).await;
                }
            }
        }
        self.close_and_wait(id).await;
        let issues = self.evidence(id)?.issues();
        Ok(Tested { tool: Some(view.tool), view: Some(view.uri), issues, picture })
    }

    /// The prelude speaks before any of the view's code runs, so silence from it is not the view's fault.
    fn has_engine_failed(&self, id: ViewId) -> Result<bool> {
        let is_silent = matches!(
            self.view_now(id)?.0.phase,
            Phase::Failed { finding: Finding::NoHandshake { .. } }
        );
        Ok(is_silent && self.inspector.notes(id).last_message.is_none())
    }

    async fn let_settle(&self, testing: &Testing, id: ViewId) -> Result<()> {
        let start = Instant::now();
        let (mut waiting_since, mut heard_at, mut stirred_at, mut changes) =
            (start, start, start, 0);
        loop {
            sleep(TICK).await;
            let (view, bridge) = self.view_now(id)?;
            if self.has_open_question() {
                waiting_since = Instant::now();
            }
            match (&view.phase, bridge) {
                (Phase::Live, Some(bridge)) => {
                    if let Some(probe) = self.probe(&bridge).await {
                        heard_at = Instant::now();
                        // Where no tool is called, the view's own calls are never answered.
                        let is_waiting = testing.tool.is_some() && bridge.awaits_answer();
                        let has_changed = std::mem::replace(&mut changes, probe.changes) != changes;
                        if probe.busy || is_waiting || has_changed {
                            stirred_at = heard_at;
                        }
                        let spoke_at = self.inspector.notes(id).last_message.unwrap_or(start);
                        let patience = if is_waiting { ANSWER_PATIENCE } else { RESTLESS_PATIENCE };
                        if stirred_at.max(spoke_at).elapsed() > QUIET
                            || waiting_since.elapsed() > patience
                        {
                            return Ok(());
                        }
                    }
                }
                // It was given up early for another fault, and may yet come through.
                (Phase::Failed { finding }, Some(_))
                    if !matches!(finding, Finding::NoHandshake { .. })
                        && waiting_since.elapsed() < RESTLESS_PATIENCE => {}
                (Phase::Failed { .. } | Phase::Closed, _) => return Ok(()),
                _ if view.unresponsive => {}
                _ => [waiting_since, heard_at, stirred_at] = [Instant::now(); 3],
            }
            if heard_at.elapsed() > ANSWER_PATIENCE {
                self.inspector.note(id, |notes| notes.add(&Finding::Hung));
                return Ok(());
            }
        }
    }
}
