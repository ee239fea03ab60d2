//! The tools that the model is offered, and the names that it knows them by.

use std::{collections::HashMap, sync::Arc};

use vitrine_models::{Tool, is_legal_tool_name, tool_alias};

use crate::{Host, api::ChatId, servers::KnownTool, views::Bridge};

pub struct Offer {
    pub tools: Vec<Tool>,
    targets: HashMap<String, Offered>,
}

pub struct Offered {
    pub server: String,
    pub tool: String,
    /// The view that provides it, if its server does not.
    pub provider: Option<Arc<Bridge>>,
}

impl Offer {
    /// A tool keeps its own name where that is legal and no other has it: descriptions refer to it.
    pub fn new(host: &Host, chat: ChatId) -> Self {
        let mut visible: Vec<(String, Arc<KnownTool>)> = Vec::new();
        for server in host.servers.all() {
            let settings = &server.settings;
            let tools = host.catalogue.tools(&server);
            let tools = tools.all().iter().filter(|tool| {
                tool.meta.visibility.model && !settings.disabled_tools.contains(&tool.name)
            });
            visible.extend(tools.map(|tool| (settings.name.clone(), tool.clone())));
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (server, tool) in &visible {
            // Aliases count too, so that no server can take the name of another's tool.
            for name in [tool.name.clone(), tool_alias(server, &tool.name)] {
                *uses.entry(name).or_default() += 1;
            }
        }
        let mut offer = Self { tools: Vec::new(), targets: HashMap::new() };
        for (server, tool) in visible {
            let keeps_name = is_legal_tool_name(&tool.name) && uses[&tool.name] == 1;
            let alias =
                if keeps_name { tool.name.clone() } else { tool_alias(&server, &tool.name) };
            offer.add(alias, tool.description().into(), &tool, server, None);
        }
        for bridge in host.views.bridges(|view| view.chat == chat) {
            for tool in bridge.provided_tools().all() {
                let server = &bridge.party.server;
                let alias = tool_alias(&format!("view{}", bridge.id), &tool.name);
                let description = format!(
                    "Acts on the open view of {} (server {server}). {}",
                    bridge.tool,
                    tool.description()
                );
                offer.add(alias, description, tool, server.clone(), Some(bridge.clone()));
            }
        }
        offer
    }

    pub fn find(&self, alias: &str) -> Option<&Offered> {
        self.targets.get(alias)
    }

    fn add(
        &mut self,
        alias: String,
        description: String,
        tool: &KnownTool,
        server: String,
        provider: Option<Arc<Bridge>>,
    ) {
        if !self.targets.contains_key(&alias) {
            let schema = tool.definition["inputSchema"].clone();
            self.tools.push(Tool { name: alias.clone(), description, schema });
            self.targets.insert(alias, Offered { server, tool: tool.name.clone(), provider });
        }
    }
}
