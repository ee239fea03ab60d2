//! With very many tools connected, the model gets one that finds and loads the others.

use serde_json::{Value, json};
use vitrine_apps::limits::shorten;
use vitrine_models::Tool;

use super::jobs::Job;
use crate::{
    Result,
    api::{CallState, EntryId},
    content,
};

pub const NAME: &str = "search_tools";
const MAX_FOUND: usize = 10;
/// The ones that were found longest ago are unloaded.
const MAX_LOADED: usize = 50;
const MAX_WORDS: usize = 32;

/// `servers` has each server's name and number of tools.
pub fn definition(servers: &[(String, usize)]) -> Tool {
    let servers: Vec<_> = servers.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    let description = format!(
        "Finds tools by keywords and loads them, so that you can call them next. Use it whenever a task \
         needs a tool that you do not have yet. The servers, with their numbers of tools: {}.",
        shorten(&servers.join(", "), 4000)
    );
    let query = json!({ "type": "string", "description": "Words that the tool's name or description would hold." });
    let schema =
        json!({ "type": "object", "properties": { "query": query }, "required": ["query"] });
    Tool { name: NAME.into(), description, schema }
}

/// `tools` has each tool with its server's name. A rare word counts for more, and a word in the name threefold.
pub fn best<'a>(query: &str, tools: &'a [(String, Tool)]) -> Vec<&'a Tool> {
    let query = query.to_lowercase();
    let words = query.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let lower = |(server, tool): &(String, Tool)| {
        (tool.name.to_lowercase(), format!("{server} {}", tool.description).to_lowercase())
    };
    let texts: Vec<_> = tools.iter().map(lower).collect();
    let mut scores: Vec<f64> =
        texts.iter().map(|(name, _)| f64::from(*name == query.trim()) * 1e3).collect();
    for word in words.take(MAX_WORDS) {
        // So that "issues" finds "issue".
        let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
        let weigh = |(name, rest): &(String, String)| {
            3.0 * f64::from(name.contains(stem)) + f64::from(rest.contains(stem))
        };
        let weights: Vec<_> = texts.iter().map(weigh).collect();
        let holders = weights.iter().filter(|weight| **weight > 0.0).count().max(1);
        let rarity = (1.0 + tools.len() as f64 / holders as f64).ln();
        scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * rarity);
    }
    let mut found: Vec<_> =
        scores.into_iter().zip(tools).filter(|(score, _)| *score > 0.0).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(MAX_FOUND).map(|(_, (_, tool))| tool).collect()
}

impl Job {
    /// It reaches no server and changes nothing but the next request, so there is nothing for the gate to ask.
    pub(super) fn load_tools(
        &self,
        entry: EntryId,
        arguments: &Value,
        tools: &[(String, Tool)],
    ) -> Result<()> {
        let found = best(arguments["query"].as_str().unwrap_or_default(), tools);
        let names: Vec<_> = found.iter().map(|tool| tool.name.clone()).collect();
        let text = match names.is_empty() {
            true => "No tool matches. Try other words.".into(),
            false => format!("Loaded, and ready to call: {}", names.join(", ")),
        };
        let blocks = [content::text_block(&text)];
        self.host.store.write(|tx| {
            let mut loaded = tx.loaded_tools(self.chat)?;
            loaded.retain(|name| !names.contains(name));
            loaded.extend(names);
            tx.set_loaded_tools(self.chat, &loaded[loaded.len().saturating_sub(MAX_LOADED)..])?;
            tx.set_content(entry, &blocks, &json!({ "content": blocks }).to_string())?;
            tx.change_call(entry, |call| {
                (call.state, call.text) = (CallState::Done { is_error: false }, text)
            })
        })
    }
}
