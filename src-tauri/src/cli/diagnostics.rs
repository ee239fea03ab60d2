//! `vitrine diagnostics`: what a bug report needs, also when nothing else will start.

use std::{
    io::{Write, stdout},
    sync::Arc,
    time::Duration,
};

use vitrine_host::{
    Host, Mode, Options,
    diagnostics::{Engine, report},
};
use vitrine_settings::Paths;

use super::Status;
use crate::surface::{engine_version, platform};

const PATIENCE: Duration = Duration::from_secs(15);

pub async fn run(paths: Paths) -> anyhow::Result<Status> {
    let engine =
        Engine { version: engine_version(), sandbox_problem: platform::probe_sandbox().err() };
    let host =
        Host::start(Options { paths: paths.clone(), mode: Mode::Check, events: Arc::new(drop) });
    if let Ok(host) = &host {
        host.settled_servers(PATIENCE).await;
    }
    let printed = stdout().write_all(report(&paths, &engine, host.as_ref()).as_bytes());
    if let Ok(host) = &host {
        host.shutdown().await;
    }
    Ok(printed.map(|()| Status::Well)?)
}
