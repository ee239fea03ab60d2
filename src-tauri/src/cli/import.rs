//! `vitrine import`: adds another host's servers to the settings. It shows their commands and runs none.

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use vitrine_settings::{Edit, ImportSource, SettingsFile};

use super::{Status, one_line};

pub fn run(settings: &SettingsFile, path: PathBuf) -> anyhow::Result<Status> {
    let source = ImportSource::File { path };
    let servers = settings.preview_import(&source)?;
    let new = servers.iter().filter(|server| !server.exists && server.problem.is_none());
    let names: Vec<_> = new.map(|server| server.name.clone()).collect();
    if !names.is_empty() {
        settings.create_if_missing()?;
        settings.edit(Edit::ImportServers { source, names: names.clone() })?;
    }
    let mut out = stdout().lock();
    for server in &servers {
        let line = match &server.problem {
            Some(problem) => format!("left out {}: {problem}", server.name),
            None if server.exists => {
                format!("skipped {}: the settings have a server of that name", server.name)
            }
            None => format!("added {}: {}", server.name, server.summary),
        };
        writeln!(out, "{}", one_line(&line))?;
    }
    if !names.is_empty() {
        writeln!(
            out,
            "Nothing has run yet. The added servers start with Vitrine, from {}.",
            settings.path().display()
        )?;
    }
    Ok(Status::well_if(servers.iter().all(|server| server.problem.is_none())))
}
