//! Which tools a provider is offered. One tool that it would refuse must not cost the whole turn.

use std::collections::HashSet;

use vitrine_settings::ProviderKind;

use crate::{Event, Tool, names::is_legal_tool_name, provider::Provider, schema};

const MAX_OPENAI_TOOLS: usize = 128;

/// The adapted tools, and an event for each one that is left out.
pub fn offer(tools: Vec<Tool>, provider: &Provider) -> (Vec<Tool>, Vec<Event>) {
    let (mut offered, mut left_out) = (Vec::new(), Vec::new());
    let mut names = HashSet::new();
    for tool in tools {
        let schema = if !is_legal_tool_name(&tool.name) {
            Err("providers do not accept its name".to_owned())
        } else if !names.insert(tool.name.clone()) {
            Err("another tool has the same name".to_owned())
        } else if provider.kind == ProviderKind::Openai && offered.len() == MAX_OPENAI_TOOLS {
            Err(format!("OpenAI takes at most {MAX_OPENAI_TOOLS} tools"))
        } else {
            schema::adapt(&tool.schema, provider.wire)
        };
        match schema {
            Ok(schema) => offered.push(Tool { schema, ..tool }),
            Err(reason) => left_out.push(Event::ToolLeftOut { name: tool.name, reason }),
        }
    }
    (offered, left_out)
}

/// The position of the tool that a provider's refusal points at.
pub fn blamed(message: &str, tools: &[Tool]) -> Option<usize> {
    // "tools.3.custom.input_schema: ..." or "Invalid 'tools[3].function.description': ..."
    let by_position = ["tools.", "tools["].into_iter().find_map(|prefix| {
        let (_, rest) = message.split_once(prefix)?;
        rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    });
    let by_name = || {
        let (_, rest) = message.split_once("schema for function '")?;
        let (name, _) = rest.split_once('\'')?;
        tools.iter().position(|tool| tool.name == name)
    };
    by_position.filter(|&position| position < tools.len()).or_else(by_name)
}
