//! Finding the servers in another host's file, or in a block pasted from a README.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    SettingsError, disk,
    document::Document,
    error::Fault,
    hosts,
    node::Node,
    paths::{absolute, folder_of, project_of},
    read::server_nodes,
    server_entry::{ServerEntry, looks_like_server},
    yaml,
};

const PASTED: &str = "pasted text";

#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ImportSource {
    File { path: PathBuf },
    Text { text: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ImportedServer {
    pub name: String,
    /// The command line or URL. Holds no secret.
    pub summary: String,
    /// The name is taken, and is never overwritten.
    pub exists: bool,
    /// Why this server cannot be imported.
    pub problem: Option<String>,
}

pub(crate) fn preview(
    source: &ImportSource,
    ours: &Document,
) -> Result<Vec<ImportedServer>, SettingsError> {
    let taken = server_nodes(&Node::root(&ours.value)).map_err(|fault| ours.locate(fault))?;
    let taken: HashSet<&str> = taken.iter().map(Node::key).collect();
    let describe = |(name, value): (String, Value)| {
        let entry =
            ServerEntry::read(&Node { value: &value, keys: vec![name.clone()] }, &mut Vec::new());
        ImportedServer {
            exists: taken.contains(name.as_str()),
            summary: entry.as_ref().map(ServerEntry::summary).unwrap_or_default(),
            problem: entry.err().map(|fault| fault.message),
            name,
        }
    };
    Ok(servers(source)?.into_iter().map(describe).collect())
}

/// The entries by name, as they would be written to our file.
pub(crate) fn servers(source: &ImportSource) -> Result<Map<String, Value>, SettingsError> {
    let (name, found) = match source {
        ImportSource::Text { text } => {
            (PASTED.to_owned(), in_text(PASTED, &pasted_document(text))?)
        }
        ImportSource::File { path } => {
            // No shell has seen a path that was typed in the app.
            let in_home = path.strip_prefix("~").ok().zip(dirs::home_dir());
            let path = in_home.map_or(path.clone(), |(rest, home)| home.join(rest));
            let name = path.display().to_string();
            let mut found = in_text(&name, &disk::read_text(&path)?)?;
            let path = absolute(&path)?;
            for entry in found.values_mut() {
                hosts::anchor(entry, folder_of(&path), project_of(&path));
            }
            (name, found)
        }
    };
    if found.is_empty() {
        let expected = "expected \"mcpServers\", \"servers\" or Goose's \"extensions\"";
        return Err(SettingsError::Refused(format!("{name}: no servers found; {expected}")));
    }
    Ok(found)
}

fn in_text(name: &str, text: &str) -> Result<Map<String, Value>, SettingsError> {
    let json_error = match Document::parse(name, text) {
        Ok(document) => return in_value(&document.value).map_err(|fault| document.locate(fault)),
        Err(error) => error,
    };
    let text = disk::without_bom(text);
    let is_yaml = Path::new(name)
        .extension()
        .is_some_and(|extension| extension == "yaml" || extension == "yml")
        || text.lines().any(|line| line.starts_with("extensions:"));
    if !is_yaml {
        return Err(json_error);
    }
    let value = yaml::parse(name, text)?;
    in_value(&value).map_err(|fault| SettingsError::Refused(format!("{name}: {}", fault.message)))
}

fn in_value(value: &Value) -> Result<Map<String, Value>, Fault> {
    let root = Node::root(value);
    let named = |node: Node| (node.key().to_owned(), node.value.clone());
    let mut found: Map<String, Value> = server_nodes(&root)?.into_iter().map(named).collect();
    hosts::add_claude_code_projects(value, &mut found);
    hosts::add_goose_extensions(value, &mut found);
    if found.is_empty() {
        if looks_like_server(&root) {
            return Err(root.fault("holds a server with no name; write it as \"name\": { ... }"));
        }
        found.extend(root.entries()?.into_iter().filter(looks_like_server).map(named));
    }
    Ok(found)
}

/// People copy the Markdown fence too, or only the inside of the braces. Lines keep their numbers.
fn pasted_document(text: &str) -> String {
    let lines =
        text.lines().map(|line| if line.trim_start().starts_with("```") { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    match text.trim_start().starts_with('"') {
        true => format!("{{{text}\n}}"),
        false => text,
    }
}
