//! The changes that the app makes to the file.

use std::collections::HashSet;

use jsonc_parser::cst::CstObject;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;
use url::Url;

use crate::{
    ImportSource, ProviderKind, SettingsError, command_line, conceal,
    draft::{Draft, set, setting, unset},
    import,
    node::Node,
    provider::ProviderEntry,
    spelling::same_word,
};

/// Has no `Debug`, as it carries secrets as they were typed.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    AddServer {
        name: String,
        /// A URL, or a command line, which is split as a shell would.
        command_or_url: String,
        /// A command's variables, or a URL's headers.
        values: Vec<NamedValue>,
    },
    ImportServers {
        source: ImportSource,
        names: Vec<String>,
    },
    RemoveServer {
        name: String,
    },
    SetServerDisabled {
        name: String,
        disabled: bool,
    },
    SetServerViews {
        name: String,
        views: bool,
    },
    SetToolDisabled {
        server: String,
        tool: String,
        disabled: bool,
    },
    SetProvider {
        name: String,
        kind: ProviderKind,
        /// Absent removes the address. Empty keeps it as it is written, with any references and secrets.
        base_url: Option<String>,
        /// Empty removes the key. Absent keeps it, unless the kind or the host changes.
        api_key: Option<String>,
    },
    RemoveProvider {
        name: String,
    },
    SetModel {
        model: String,
    },
    SetPolicy {
        policy: String,
    },
}

#[derive(Clone, Deserialize, TS)]
pub struct NamedValue {
    pub name: String,
    pub value: String,
    /// Goes to the keychain, unless it is a `${...}` reference.
    pub secret: bool,
}

impl Edit {
    pub(crate) fn apply(self, draft: &mut Draft) -> Result<(), SettingsError> {
        match self {
            Self::AddServer { name, command_or_url, values } => {
                add_server(draft, name.trim(), command_or_url.trim(), &values)?;
            }
            Self::ImportServers { source, names } => import_servers(draft, &source, &names)?,
            Self::RemoveServer { name } => draft.remove(draft.server(&name)?),
            Self::SetServerDisabled { name, disabled } => {
                let server = draft.object(&draft.server(&name)?.keys);
                if setting(&server, "enabled").is_some() {
                    set(&server, "enabled", !disabled);
                    unset(&server, "disabled");
                } else {
                    set_flag(&server, "disabled", disabled, false);
                }
            }
            Self::SetServerViews { name, views } => {
                set_flag(&draft.object(&draft.server(&name)?.keys), "views", views, true);
            }
            Self::SetToolDisabled { server, tool, disabled } => {
                set_tool_disabled(&draft.object(&draft.server(&server)?.keys), &tool, disabled);
            }
            Self::SetProvider { name, kind, base_url, api_key } => {
                let base_url = base_url.as_deref().map(str::trim);
                set_provider(draft, name.trim(), kind, base_url, api_key.as_deref().map(str::trim));
            }
            Self::RemoveProvider { name } => remove_provider(draft, &name)?,
            Self::SetModel { model } => set(&draft.object(&[]), "model", model),
            Self::SetPolicy { policy } => set(&draft.object(&[]), "policy", policy),
        }
        Ok(())
    }
}

fn refused(reason: impl Into<String>) -> SettingsError {
    SettingsError::Refused(reason.into())
}

fn add_server(
    draft: &mut Draft,
    name: &str,
    target: &str,
    values: &[NamedValue],
) -> Result<(), SettingsError> {
    let is_url = target
        .split_whitespace()
        .next()
        .is_some_and(|word| word.contains("://") && !has_assignment(word));
    let (mut entry, values_key) = if is_url {
        (json!({ "url": target }), "headers")
    } else {
        let words = command_line::split(target)
            .ok_or_else(|| refused("the command has a quote that is not closed"))?;
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| has_assignment(word)).count());
        let assignments = assignments.iter().filter_map(|word| word.split_once('='));
        let env: Map<_, _> = assignments.map(|(name, value)| (name.into(), value.into())).collect();
        if let Some(operator) =
            words.iter().find(|word| ["&&", "||", "|", ";", ">", "<"].contains(&word.as_str()))
        {
            return Err(refused(format!(
                "no shell runs the command, so {operator} would not work; wrap it in sh -c '...'"
            )));
        }
        let (command, args) =
            words.split_first().ok_or_else(|| refused("enter a command or a URL"))?;
        (json!({ "command": command, "args": args, "env": env }), "env")
    };
    conceal::entry(draft, name, &mut entry);
    let fields = entry.as_object_mut().expect("an entry is an object");
    let mut named = match fields.remove(values_key) {
        Some(Value::Object(assigned)) => assigned,
        _ => Map::new(),
    };
    for value in values.iter().filter(|value| !(value.name.is_empty() && value.value.is_empty())) {
        let key = value.name.trim();
        let text = match value.secret {
            true => draft.conceal(&["server", name, key], &value.value),
            false => value.value.clone(),
        };
        if named.insert(key.to_owned(), text.into()).is_some() {
            return Err(refused(format!("{key} is given twice")));
        }
    }
    if !named.is_empty() {
        entry[values_key] = named.into();
    }
    draft.add_server(name, &entry)
}

/// A shell takes `NAME=value` before the program as a variable.
fn has_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty()
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    })
}

fn import_servers(
    draft: &mut Draft,
    source: &ImportSource,
    names: &[String],
) -> Result<(), SettingsError> {
    let mut offered = import::servers(source)?;
    let mut seen = HashSet::new();
    for name in names.iter().filter(|name| seen.insert(*name)) {
        let entry = offered
            .get_mut(name)
            .ok_or_else(|| refused(format!("there is no server named {name:?} to import")))?;
        // What another host's file holds is on the disk as plain text already.
        if matches!(source, ImportSource::Text { .. }) {
            conceal::entry(draft, name, entry);
        }
        draft.add_server(name, entry)?;
    }
    Ok(())
}

/// A default is written only over an existing key, whose comments would be lost with it.
fn set_flag(object: &CstObject, key: &str, value: bool, default: bool) {
    if value != default || setting(object, key).is_some() {
        set(object, key, value);
    }
}

fn set_tool_disabled(server: &CstObject, tool: &str, disabled: bool) {
    let property = setting(server, "disabledTools")
        .unwrap_or_else(|| server.append("disabledTools", Vec::<String>::new().into()));
    if let Some(only) =
        property.value().and_then(|value| value.as_string_lit()?.decoded_value().ok())
    {
        property.set_value(vec![only].into());
    }
    let list = property.array_value_or_set();
    let mut listed = list.elements();
    listed.retain(|item| {
        item.as_string_lit().is_some_and(|text| text.decoded_value().is_ok_and(|name| name == tool))
    });
    if !disabled {
        listed.into_iter().for_each(|item| item.remove());
    } else if listed.is_empty() {
        list.append(tool.into());
    }
}

fn top_level<'a>(draft: &Draft<'a>, key: &str) -> Option<Node<'a>> {
    draft.original.entries().ok()?.into_iter().find(|node| same_word(node.key(), key))
}

fn provider<'a>(draft: &Draft<'a>, name: &str) -> Option<Node<'a>> {
    top_level(draft, "providers")?.entries().ok()?.into_iter().find(|node| node.key() == name)
}

fn set_provider(
    draft: &mut Draft,
    name: &str,
    kind: ProviderKind,
    base_url: Option<&str>,
    api_key: Option<&str>,
) {
    let host = |url: Option<&str>| {
        url.map(|text| {
            Url::parse(text)
                .ok()
                .and_then(|url| url.host_str().map(str::to_owned))
                .unwrap_or(text.to_owned())
        })
    };
    let earlier =
        provider(draft, name).and_then(|node| ProviderEntry::read(&node, &mut Vec::new()).ok());
    let base_url = match base_url {
        Some("") => earlier.as_ref().and_then(|earlier| earlier.base_url.as_deref()),
        given => given,
    };
    let moved = earlier.as_ref().is_some_and(|earlier| {
        earlier.kind != kind || host(earlier.base_url.as_deref()) != host(base_url)
    });

    let section =
        top_level(draft, "providers").map_or("providers".to_owned(), |node| node.key().to_owned());
    let object = draft.object(&[section, name.to_owned()]);
    set(&object, "kind", json!(kind));
    match base_url {
        Some(url) => set(&object, "baseUrl", url),
        None => unset(&object, "baseUrl"),
    }
    match api_key {
        // A key must not follow its provider to an address that it was not typed for.
        None if moved => unset(&object, "apiKey"),
        None => {}
        Some("") => unset(&object, "apiKey"),
        Some(key) => set(&object, "apiKey", draft.conceal(&["provider", name], key)),
    }
}

fn remove_provider(draft: &Draft, name: &str) -> Result<(), SettingsError> {
    let node = provider(draft, name)
        .ok_or_else(|| refused(format!("there is no provider named {name:?}")))?;
    draft.remove(&node);
    let is_its_model = |model: &Value| {
        model
            .as_str()
            .and_then(|text| text.split_once('/'))
            .is_some_and(|(provider, _)| provider == name)
    };
    if let Some(model) = top_level(draft, "model").filter(|model| is_its_model(model.value)) {
        draft.remove(&model);
    }
    Ok(())
}
