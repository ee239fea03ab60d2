//! The tools that the model is offered, and the names that it knows them by.

use std::{collections::HashMap, sync::Arc};

use vitrine_apps::limits::shorten;
use vitrine_models::{Tool, is_legal_tool_name, tool_alias};

use super::tool_search;
use crate::{
    Host, Result,
    api::{Chat, ToolLeftOut},
    servers::KnownTool,
    views::Bridge,
};

/// With more than either, the model has to search for tools.
const MAX_TOOLS: usize = 120;
const MAX_TOOL_BYTES: usize = 250_000;
const DESCRIPTION_CHARACTERS: usize = 12_000;
const MAX_SCHEMA_BYTES: usize = 100_000;

#[derive(Default)]
pub struct Offer {
    pub tools: Vec<Tool>,
    pub left_out: Vec<ToolLeftOut>,
    /// What the search tool can find, each with its server's name. Empty if there is no search tool.
    pub findable: Vec<(String, Tool)>,
    targets: HashMap<String, Offered>,
    bytes: usize,
}

pub struct Offered {
    pub server: String,
    pub tool: String,
    /// The view that provides it, if its server does not.
    pub provider: Option<Arc<Bridge>>,
}

impl Offer {
    pub fn new(host: &Host, chat: &Chat) -> Result<Self> {
        let mut offer = Self::default();
        let mut tools = Vec::new();
        for (alias, server, tool) in named_tools(host, chat) {
            let described = offer.add(alias, "", &tool, &server, None);
            tools.extend(described.map(|tool| (server, tool)));
        }
        if tools.len() > MAX_TOOLS || offer.bytes > MAX_TOOL_BYTES {
            let loaded = host.store.read(|tx| tx.loaded_tools(chat.id))?;
            let servers =
                tools.chunk_by(|a, b| a.0 == b.0).map(|all| (all[0].0.clone(), all.len()));
            offer.tools.push(tool_search::definition(&servers.collect::<Vec<_>>()));
            let loaded =
                tools.iter().map(|(_, tool)| tool).filter(|tool| loaded.contains(&tool.name));
            offer.tools.extend(loaded.cloned());
            offer.findable = tools;
        } else {
            offer.tools.extend(tools.into_iter().map(|(_, tool)| tool));
        }
        let is_on = |server: &str| !chat.options.is_off(server, None);
        for bridge in host.views.bridges(|view| view.chat == chat.id && is_on(&view.server)) {
            let server = &bridge.party.server;
            let source = format!("Acts on the open view of {} (server {server}). ", bridge.tool);
            for tool in bridge.provided_tools().all() {
                let alias = tool_alias(&format!("view{}", bridge.id), &tool.name);
                let described = offer.add(alias, &source, tool, server, Some(bridge.clone()));
                offer.tools.extend(described);
            }
        }
        Ok(offer)
    }

    pub fn find(&self, alias: &str) -> Option<&Offered> {
        self.targets.get(alias)
    }

    pub fn is_search(&self, alias: &str) -> bool {
        alias == tool_search::NAME && !self.findable.is_empty()
    }

    fn add(
        &mut self,
        alias: String,
        preface: &str,
        tool: &KnownTool,
        server: &str,
        provider: Option<Arc<Bridge>>,
    ) -> Option<Tool> {
        let schema = &tool.definition["inputSchema"];
        let schema_bytes = schema.to_string().len();
        let reason = match schema_bytes {
            _ if self.targets.contains_key(&alias) => "another tool has its name".into(),
            ..=MAX_SCHEMA_BYTES => {
                let description =
                    format!("{preface}{}", shorten(tool.description(), DESCRIPTION_CHARACTERS));
                self.bytes += schema_bytes + description.len();
                let offered = Offered { server: server.into(), tool: tool.name.clone(), provider };
                self.targets.insert(alias.clone(), offered);
                return Some(Tool { name: alias, description, schema: schema.clone() });
            }
            _ => format!("its schema is larger than {MAX_SCHEMA_BYTES} bytes"),
        };
        self.left_out.push(ToolLeftOut { name: alias, reason });
        None
    }
}

/// A tool keeps its own name where that is legal and no other has it: descriptions refer to it.
fn named_tools(host: &Host, chat: &Chat) -> Vec<(String, String, Arc<KnownTool>)> {
    let mut visible = Vec::new();
    for server in host.servers.all() {
        let (name, disabled) = (&server.settings.name, &server.settings.disabled_tools);
        for tool in host.catalogue.tools(&server).all() {
            let is_off =
                disabled.contains(&tool.name) || chat.options.is_off(name, Some(&tool.name));
            if tool.meta.visibility.model && !is_off {
                visible.push((tool_alias(name, &tool.name), name.clone(), tool.clone()));
            }
        }
    }
    let mut uses = HashMap::from([(tool_search::NAME.to_owned(), 1)]);
    // Aliases count too, so that no server can take the name of another's tool.
    for name in visible.iter().flat_map(|(alias, _, tool)| [alias, &tool.name]) {
        *uses.entry(name.clone()).or_default() += 1;
    }
    for (alias, _, tool) in &mut visible {
        if is_legal_tool_name(&tool.name) && uses[&tool.name] == 1 {
            alias.clone_from(&tool.name);
        }
    }
    visible
}
