//! What is particular to other hosts' files: where they are, and how their entries differ from ours.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::spelling::same_word;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct HostFile {
    pub host: String,
    pub path: PathBuf,
}

/// The other hosts' settings files that exist for this user.
pub fn known_host_files() -> Vec<HostFile> {
    let (home, config) = (dirs::home_dir(), dirs::config_dir());
    let goose = match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => ("Goose", &config, "Block/goose/config/config.yaml"),
        (_, true) => ("Goose", &home, ".config/goose/config.yaml"),
        _ => ("Goose", &config, "goose/config.yaml"),
    };
    let candidates = [
        ("Claude Desktop", &config, "Claude/claude_desktop_config.json"),
        ("Claude Code", &home, ".claude.json"),
        ("Cursor", &home, ".cursor/mcp.json"),
        ("VS Code", &config, "Code/User/mcp.json"),
        ("VS Code Insiders", &config, "Code - Insiders/User/mcp.json"),
        goose,
    ];
    let existing = candidates.into_iter().filter_map(|(host, folder, file)| {
        let path = folder.as_ref()?.join(file);
        path.is_file().then(|| HostFile { host: host.to_owned(), path })
    });
    existing.collect()
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Claude Code keeps each project's servers under that project's path.
pub(crate) fn add_claude_code_projects(file: &Value, found: &mut Map<String, Value>) {
    for (folder, project) in members(&file["projects"]) {
        let folder = Path::new(folder);
        for (name, entry) in members(&project["mcpServers"]) {
            let mut entry = entry.clone();
            if entry.is_object()
                && strings(&project["disabledMcpServers"]).any(|disabled| disabled == name)
            {
                entry["disabled"] = true.into();
            }
            anchor(&mut entry, folder, Some(folder));
            let short = folder.file_name().unwrap_or_default();
            let names = [
                name.clone(),
                format!("{name} ({})", short.display()),
                format!("{name} ({})", folder.display()),
            ];
            if let Some(free) =
                names.into_iter().find(|name| found.get(name).is_none_or(|taken| *taken == entry))
            {
                found.insert(free, entry);
            }
        }
    }
}

pub(crate) fn add_goose_extensions(file: &Value, found: &mut Map<String, Value>) {
    const KEYS: [(&str, &str); 7] = [
        ("type", "type"),
        ("cmd", "command"),
        ("args", "args"),
        ("envs", "env"),
        ("uri", "url"),
        ("headers", "headers"),
        ("timeout", "timeout"),
    ];
    // The others are built into Goose.
    let is_server =
        |extension: &Value| extension["cmd"].is_string() || extension["uri"].is_string();
    for (name, extension) in
        members(&file["extensions"]).filter(|(_, extension)| is_server(extension))
    {
        let present = KEYS.iter().filter(|(theirs, _)| !extension[theirs].is_null());
        let mut entry: Map<String, Value> =
            present.map(|(theirs, ours)| ((*ours).to_owned(), extension[theirs].clone())).collect();
        // Goose keeps these values in its own keychain entry, which is not ours to read.
        for variable in strings(&extension["env_keys"]) {
            if let Value::Object(env) = entry.entry("env").or_insert_with(|| Map::new().into()) {
                env.entry(variable).or_insert_with(|| format!("${{env:{variable}}}").into());
            }
        }
        if extension["enabled"] == false {
            entry.insert("disabled".into(), true.into());
        }
        found.insert(name.clone(), entry.into());
    }
}

/// Writes out the paths that would mean something else once the entry is in our file.
pub(crate) fn anchor(entry: &mut Value, folder: &Path, project: Option<&Path>) {
    if let Some(project) = project {
        fill_in_workspace(entry, project);
    }
    let Value::Object(entry) = entry else { return };
    for (key, value) in entry.iter_mut() {
        if let Value::String(path) = value
            && ["cwd", "envFile"].iter().any(|known| same_word(known, key))
            && !path.is_empty()
            && !path.starts_with(['~', '$'])
        {
            *path = project.unwrap_or(folder).join(&*path).to_string_lossy().into_owned();
        }
    }
    if let Some(project) = project
        && entry.contains_key("command")
    {
        entry.entry("cwd").or_insert_with(|| project.to_string_lossy().into());
    }
}

fn fill_in_workspace(value: &mut Value, project: &Path) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in_workspace(item, project)),
        Value::Object(map) => map.values_mut().for_each(|item| fill_in_workspace(item, project)),
        Value::String(text) => {
            let (path, name) = (
                project.to_string_lossy(),
                project.file_name().unwrap_or_default().to_string_lossy(),
            );
            *text = text
                .replace("${workspaceFolder}", &path)
                .replace("${workspaceRoot}", &path)
                .replace("${workspaceFolderBasename}", &name);
        }
        _ => {}
    }
}
