//! What a bug report needs to know, as text that is safe to paste. The window and
//! `vitrine diagnostics` give the same. Like the log, it quotes no chat and no server's stderr.

use std::{env, path::Path};

use serde_json::json;
use vitrine_servers::{Server, ServerStatus};
use vitrine_settings::{Paths, ProviderSettings, Transport};

use crate::{
    Error, Host, Result,
    api::About,
    blocking,
    log::{LogFile, safe_line},
};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
const LOG_LINES: usize = 100;

/// What draws the window and the views.
pub struct Engine {
    pub version: String,
    pub sandbox_problem: Option<String>,
}

/// `host` is the running host, or why there is none. It blocks.
pub fn report(paths: &Paths, engine: &Engine, host: Result<&Host, &Error>) -> String {
    let log = LogFile::in_folder(&paths.data_dir);
    let sandbox = engine.sandbox_problem.as_ref().map(|problem| format!("off, as {problem}"));
    let variables = ["XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"].map(env::var);
    let system = [os_info::get().to_string(), env::consts::ARCH.into()];
    let system = Vec::from_iter(system.into_iter().chain(variables.into_iter().flatten()));
    let mut lines = vec![
        format!("Vitrine {VERSION}"),
        format!("System: {}", system.join(", ")),
        format!("Engine: {}", engine.version),
        format!("Sandbox: {}", sandbox.as_deref().unwrap_or("on")),
        format!("Settings: {}", paths.config_file.display()),
        format!("Data: {}", paths.data_dir.display()),
    ];
    match host {
        Ok(host) => lines.extend(host.state()),
        Err(error) => lines.push(format!("Cannot start: {error}")),
    }
    lines.extend(list(&format!("End of {}", log.path().display()), log.tail(LOG_LINES)));
    lines.iter().map(|line| without_home(&safe_line(line)) + "\n").collect()
}

impl Host {
    pub async fn about(&self) -> Result<About> {
        let shown = |path: &Path| path.display().to_string();
        Ok(About {
            version: VERSION.into(),
            engine: self.engine()?.version,
            settings_file: shown(&self.paths.config_file),
            data_folder: shown(&self.paths.data_dir),
            log_file: shown(LogFile::in_folder(&self.paths.data_dir).path()),
        })
    }

    pub async fn diagnostics(&self) -> Result<String> {
        let (host, engine) = (self.clone(), self.engine()?);
        Ok(blocking(move || report(&host.paths, &engine, Ok(&host))).await)
    }

    fn engine(&self) -> Result<Engine> {
        let desktop = self.desktop().ok_or(Error::Gone("window"))?;
        Ok(Engine { version: desktop.engine_version(), sandbox_problem: desktop.sandbox_problem() })
    }

    fn state(&self) -> Vec<String> {
        let setup = self.setup();
        let mut lines = Vec::from_iter(setup.error.map(|it| format!("Settings error: {it}")));
        lines.extend(setup.warnings.iter().map(|it| format!("Settings warning: {it}")));
        lines.extend(setup.held.iter().map(|edit| format!("Waits for approval: {}", edit.name)));
        lines.push(format!("Policy: {}", setup.policy));
        lines.push(format!("Model: {}", setup.model.as_deref().unwrap_or("none")));
        let providers = self.config.now().settings.providers.iter().map(provider).collect();
        lines.extend(list("Providers", providers));
        lines.extend(list("Servers", self.servers.all().iter().map(|it| server(it)).collect()));
        lines
    }
}

fn list(title: &str, mut items: Vec<String>) -> impl Iterator<Item = String> {
    if items.is_empty() {
        items.push("none".into());
    }
    let items = items.into_iter().map(|item| format!("  {item}"));
    [String::new(), format!("{title}:")].into_iter().chain(items)
}

fn provider(provider: &ProviderSettings) -> String {
    let kind = json!(provider.kind);
    let address = provider.base_url.as_ref().map(|url| url.origin().ascii_serialization());
    let access = match &provider.api_key {
        Ok(Some(_)) => "with a key",
        Ok(None) => "with no key",
        Err(reason) => reason,
    };
    let facts = [kind.as_str(), address.as_deref(), Some(access)].into_iter().flatten();
    format!("- {} ({})", provider.name, Vec::from_iter(facts).join(", "))
}

fn server(server: &Server) -> String {
    // Arguments and a URL's path can hold secrets that nothing marks as such.
    let target = match &server.settings.transport {
        Ok(Transport::Stdio(stdio)) => stdio.command.clone(),
        Ok(Transport::Remote(remote)) => remote.url.origin().ascii_serialization(),
        Err(_) => "unusable".into(),
    };
    let known = |value: &Option<String>| value.clone().unwrap_or_else(|| "unknown".into());
    let status = match &server.status {
        ServerStatus::Ok => {
            let (version, protocol) = (known(&server.version), known(&server.protocol_version));
            format!("ok, version {version}, MCP {protocol}, tools: {}", server.tools.len())
        }
        ServerStatus::Starting => "starting".into(),
        ServerStatus::Failed { reason, .. } => format!("failed. {reason}"),
        ServerStatus::NeedsSignIn { .. } => "needs a sign-in".into(),
        ServerStatus::Disabled => "off".into(),
    };
    format!("- {} ({target}): {status}", server.settings.name)
}

/// The home folder names the user.
fn without_home(line: &str) -> String {
    match env::home_dir().filter(|home| home.parent().is_some()) {
        Some(home) => {
            let short = format!("~{}", std::path::MAIN_SEPARATOR);
            line.replace(&*home.join("").to_string_lossy(), &short)
        }
        None => line.into(),
    }
}
