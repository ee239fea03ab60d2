//! Which tools a provider is offered. One tool that it would refuse must not cost the whole turn.

use std::{collections::HashSet, ops::Range};

use vitrine_settings::ProviderKind;

use crate::{Event, Tool, names::is_legal_tool_name, provider::Provider, schema};

/// How Ollama, OpenRouter and Bedrock, and Gemini say that a model calls no tools at all.
const NO_TOOLS: [&str; 3] =
    ["does not support tools", "support tool use", "Function calling is not enabled"];

/// The adapted tools, and an event for each one that is left out.
pub fn offer(tools: Vec<Tool>, provider: &Provider) -> (Vec<Tool>, Vec<Event>) {
    let (mut offered, mut left_out) = (Vec::new(), Vec::new());
    let mut names = HashSet::new();
    let most = match provider.kind {
        ProviderKind::Openai => 128,
        ProviderKind::Gemini => 512,
        _ => usize::MAX,
    };
    for tool in tools {
        let schema = if !is_legal_tool_name(&tool.name) {
            Err("providers do not accept its name".to_owned())
        } else if !names.insert(tool.name.clone()) {
            Err("another tool has the same name".to_owned())
        } else if offered.len() == most {
            Err(format!("the provider takes at most {most} tools"))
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

/// The positions of the tools that a provider's refusal points at: none, one or all.
pub fn blamed(message: &str, tools: &[Tool]) -> Range<usize> {
    if NO_TOOLS.iter().any(|words| message.contains(words)) {
        return 0..tools.len();
    }
    // "tools.3.custom.input_schema: ..." or "Invalid 'tools[3].function.description': ..."
    // Gemini lists every function under its first tool.
    let prefixes = ["function_declarations[", "tools.", "tools["];
    let by_position = prefixes.into_iter().find_map(|prefix| {
        let (_, rest) = message.split_once(prefix)?;
        rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    });
    let by_name = || {
        let (_, rest) = message.split_once("schema for function '")?;
        let (name, _) = rest.split_once('\'')?;
        tools.iter().position(|tool| tool.name == name)
    };
    let position = by_position.filter(|&position| position < tools.len()).or_else(by_name);
    position.map_or(0..0, |position| position..position + 1)
}
