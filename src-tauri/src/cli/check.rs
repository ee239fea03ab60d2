//! `vitrine check`: whether each server connects, and what it offers.

use std::{
    io::{Write, stdout},
    sync::Arc,
    time::Duration,
};

use serde::Serialize;
use serde_json::json;
use vitrine_apps::ToolMeta;
use vitrine_host::{Host, Mode, Options};
use vitrine_servers::{Server, ServerStatus};
use vitrine_settings::Paths;

use super::{Status, one_line, printable};

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize)]
struct Report {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    tools: Vec<Tool>,
}

#[derive(Serialize)]
struct Tool {
    name: String,
    visibility: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<String>,
}

pub async fn run(paths: Paths, as_json: bool) -> anyhow::Result<Status> {
    let host = Host::start(Options { paths, mode: Mode::Check, events: Arc::new(drop) })?;
    let setup = host.setup();
    for warning in &setup.warnings {
        eprintln!("warning: {}", one_line(warning));
    }
    let servers = host.settled_servers(PATIENCE).await;
    let reports: Vec<_> = servers.iter().map(|server| report(&host, server)).collect();
    let printed = if as_json {
        writeln!(stdout(), "{}", json!({ "servers": reports }))
    } else if reports.is_empty() {
        writeln!(stdout(), "{} lists no servers.", setup.settings_file)
    } else {
        reports.iter().try_for_each(print)
    };
    host.shutdown().await;
    printed?;
    Ok(Status::well_if(reports.iter().all(|report| matches!(report.status, "ok" | "disabled"))))
}

fn report(host: &Host, server: &Server) -> Report {
    let name = server.settings.name.clone();
    let (status, error) = match &server.status {
        ServerStatus::Ok => ("ok", None),
        ServerStatus::Starting => {
            let seconds = PATIENCE.as_secs();
            let reason = format!(
                "It has not answered in {seconds} seconds. If it is still downloading, check again."
            );
            ("failed", Some(reason))
        }
        ServerStatus::Failed { reason, stderr, .. } => {
            ("failed", Some(format!("{reason}\n{stderr}").trim_end().to_owned()))
        }
        ServerStatus::NeedsSignIn { reason } => ("needs-sign-in", Some(reason.clone())),
        ServerStatus::Disabled => {
            let held =
                "Its entry changed while Vitrine ran, and waits for your approval in the window.";
            ("disabled", host.is_server_held(&name).then(|| held.into()))
        }
    };
    let tools = server.tools.iter().filter_map(|tool| {
        let meta = ToolMeta::of(tool);
        Some(Tool {
            name: tool["name"].as_str()?.into(),
            visibility: meta.visibility.names(),
            view: meta.view.and_then(|uri| uri.checked().ok().map(String::from)),
        })
    });
    Report { name, status, error, tools: tools.collect() }
}

fn print(report: &Report) -> std::io::Result<()> {
    let mut out = stdout().lock();
    writeln!(out, "{}: {}", one_line(&report.name), report.status)?;
    for line in report.error.iter().flat_map(|error| error.lines()) {
        writeln!(out, "  {}", printable(line))?;
    }
    let names: Vec<_> = report.tools.iter().map(|tool| one_line(&tool.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(48);
    for (name, tool) in names.iter().zip(&report.tools) {
        let (visibility, view) =
            (tool.visibility.join(", "), tool.view.as_deref().unwrap_or_default());
        writeln!(
            out,
            "{}",
            format!("  {name:width$}  {visibility:10}  {}", one_line(view)).trim_end()
        )?;
    }
    Ok(())
}
