//! The whole file: its shape is checked first, with no look-ups, and then it is resolved.

use std::collections::HashSet;

use serde_json::Value;

use crate::{
    ModelChoice, PolicyChoice, Settings, SettingsError,
    document::Document,
    error::Fault,
    expand::Scope,
    node::Node,
    provider::ProviderEntry,
    server_entry::{ServerEntry, looks_like_server},
    spelling::suggestion,
};

const MAX_WARNINGS: usize = 50;

pub struct Written {
    pub servers: Vec<ServerEntry>,
    pub providers: Vec<ProviderEntry>,
    pub model: Option<ModelChoice>,
    policy: PolicyChoice,
    warnings: Vec<Fault>,
}

/// Each object that holds servers, in the order of the file.
pub fn server_sections<'a>(root: &Node<'a>) -> Result<Vec<Node<'a>>, Fault> {
    let mut sections = Vec::new();
    for section in root.fields("")?.all(&["mcpServers", "servers", "mcp"]) {
        if section.key().eq_ignore_ascii_case("mcp") {
            sections.extend(section.fields("/properties/mcp")?.all(&["servers"]).cloned());
        } else {
            sections.push(section.clone());
        }
    }
    Ok(sections)
}

pub fn server_nodes<'a>(root: &Node<'a>) -> Result<Vec<Node<'a>>, Fault> {
    let mut nodes = Vec::new();
    for section in server_sections(root)? {
        nodes.extend(section.entries()?);
    }
    Ok(nodes)
}

impl Written {
    pub fn read(value: &Value, scope: &Scope) -> Result<Self, Fault> {
        let root = Node::root(value);
        let fields = root.fields("")?;
        let mut warnings: Vec<Fault> = fields.typos().collect();
        warnings.extend(misplaced_servers(&root)?);

        let mut names = HashSet::new();
        let mut servers = Vec::new();
        for node in server_nodes(&root)? {
            if !names.insert(node.key().to_owned()) {
                return Err(node.fault("has the name of an earlier server; rename one"));
            }
            servers.push(ServerEntry::read(&node, &mut warnings)?);
        }

        let providers = fields.read(&["providers"], Node::entries)?.unwrap_or_default();
        let providers = providers.iter().map(|node| ProviderEntry::read(node, &mut warnings));
        let providers = providers.collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            servers,
            model: fields
                .read(&["model"], |node| model(node, &providers, &mut warnings))?
                .flatten(),
            providers,
            policy: fields.read(&["policy"], |node| policy(node, scope))?.unwrap_or_default(),
            warnings,
        })
    }
}

pub fn settings(document: &Document, scope: &Scope) -> Result<Settings, SettingsError> {
    let written = Written::read(&document.value, scope).map_err(|fault| document.locate(fault))?;
    let blank = document.is_blank().then(|| Node::root(&document.value).fault("is empty"));
    let warnings = written.warnings.into_iter().chain(blank).take(MAX_WARNINGS);
    Ok(Settings {
        servers: written.servers.into_iter().map(|entry| entry.resolve(scope.clone())).collect(),
        providers: written.providers.into_iter().map(|entry| entry.resolve(scope)).collect(),
        model: written.model,
        policy: written.policy,
        warnings: warnings.map(|fault| document.locate(fault).to_string()).collect(),
    })
}

fn misplaced_servers(root: &Node) -> Result<Vec<Fault>, Fault> {
    let fields = root.fields("")?;
    let strays = fields.unknown().filter(|node| looks_like_server(node));
    let strays = strays.chain(looks_like_server(root).then_some(root));
    Ok(strays
        .map(|node| node.fault("looks like a server; servers go inside \"mcpServers\", by name"))
        .collect())
}

fn model(
    node: &Node,
    providers: &[ProviderEntry],
    warnings: &mut Vec<Fault>,
) -> Result<Option<ModelChoice>, Fault> {
    let text = node.text()?;
    let names = providers.iter().map(|provider| provider.name.as_str());
    let (provider, model) = match text.trim().split_once('/') {
        Some((provider, model)) if !provider.is_empty() && !model.is_empty() => (provider, model),
        None if text.trim().is_empty() => return Ok(None),
        _ => {
            let example = names.clone().next().unwrap_or("local");
            return Err(
                node.fault(format!("must be provider/model, such as \"{example}/some-model\""))
            );
        }
    };
    if !names.clone().any(|name| name == provider) {
        let hint = suggestion(provider, names).map(|name| format!("; did you mean {name:?}?"));
        let hint = hint.unwrap_or_default();
        warnings.push(node.fault(format!(
            "names the provider {provider:?}, which is not in \"providers\"{hint}"
        )));
    }
    Ok(Some(ModelChoice { provider: provider.to_owned(), model: model.to_owned() }))
}

fn policy(node: &Node, scope: &Scope) -> Result<PolicyChoice, Fault> {
    let text = node.text()?;
    if text.contains(['/', '\\', '.', '$']) {
        let path = scope
            .path(text.trim())
            .map_err(|reason| node.fault(format!("cannot be used: {reason}")))?;
        return Ok(PolicyChoice::File(path));
    }
    let shipped = [
        ("default", &PolicyChoice::Default),
        ("strict", &PolicyChoice::Strict),
        ("permissive", &PolicyChoice::Permissive),
    ];
    let expected = "\"default\", \"strict\", \"permissive\" or a path, such as \"./policy.toml\"";
    node.choice(&shipped, expected).cloned()
}
