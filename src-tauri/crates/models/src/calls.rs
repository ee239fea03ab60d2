//! Puts tool calls together from their fragments.
//!
//! Endpoints differ in how they mark which call a fragment belongs to: by index, by id, by both or
//! by neither. Some give every call the same index, and some repeat the name in every fragment.

use std::collections::{HashMap, HashSet, VecDeque};

use jiter::{JsonValue, PartialMode};
use serde_json::{Value, json};

use crate::{Event, ToolCall, error::Failure, names};

/// Arguments are parsed again once they have grown by this fraction, so the total cost is linear.
const GROWTH_DIVISOR: usize = 16;
const MAX_CALLS: usize = 1024;

pub struct Fragment {
    pub index: Option<u64>,
    pub id: Option<String>,
    pub name: Option<String>,
    pub arguments: String,
    /// `arguments` takes the place of what has come so far.
    pub is_whole: bool,
}

impl Fragment {
    pub fn more(index: Option<u64>, arguments: String) -> Self {
        Self { index, id: None, name: None, arguments, is_whole: false }
    }

    pub fn bytes(&self) -> usize {
        self.arguments.len() + self.id.iter().chain(&self.name).map(String::len).sum::<usize>()
    }
}

#[derive(Default)]
pub struct Calls {
    drafts: Vec<Draft>,
    by_index: HashMap<u64, usize>,
    by_id: HashMap<String, usize>,
    /// How many drafts have been announced. That needs a name, and happens in order.
    started: usize,
}

#[derive(Default)]
struct Draft {
    id: Option<String>,
    name: String,
    arguments: String,
    parsed_length: usize,
    partial: Option<Value>,
}

impl Calls {
    pub fn add(&mut self, fragment: Fragment, events: &mut VecDeque<Event>) -> Result<(), Failure> {
        let position = self.position_of(&fragment).unwrap_or(self.drafts.len());
        if position == MAX_CALLS {
            return Err(Failure::Unreadable("it holds more than 1,024 tool calls"));
        }
        if position == self.drafts.len() {
            self.drafts.push(Draft::default());
        }
        self.by_index.extend(fragment.index.map(|index| (index, position)));
        self.by_id.extend(fragment.id.clone().map(|id| (id, position)));
        self.drafts[position].extend(fragment);

        while let Some(draft) = self.drafts.get(self.started).filter(|draft| !draft.name.is_empty())
        {
            events.push_back(Event::ToolStarted { index: self.started, name: draft.name.clone() });
            self.started += 1;
        }
        if position < self.started
            && let Some(partial) = self.drafts[position].fresh_partial()
        {
            events.push_back(Event::ToolInput { index: position, partial });
        }
        Ok(())
    }

    /// `truncated` is `None` if the provider never said why the model stopped.
    pub fn finish(self, truncated: Option<bool>) -> Result<Vec<ToolCall>, Failure> {
        if self.started < self.drafts.len() {
            return Err(Failure::Unreadable("it holds a tool call with no name"));
        }
        let mut ids = HashSet::new();
        let calls = self.drafts.into_iter().enumerate().map(|(position, draft)| ToolCall {
            id: names::unused_call_id(draft.id, &mut ids),
            name: draft.name,
            arguments: match truncated {
                // Even if they parse: some endpoints close what the model left open.
                Some(true) if position + 1 == self.started => {
                    Err("the arguments were cut off at the token limit".to_owned())
                }
                _ => parse_arguments(&draft.arguments, truncated == Some(false)),
            },
        });
        Ok(calls.collect())
    }

    /// The draft that `fragment` continues, if it does not begin another.
    fn position_of(&self, fragment: &Fragment) -> Option<usize> {
        let position = match fragment.index {
            Some(index) => *self.by_index.get(&index)?,
            None => {
                let known = fragment.id.as_ref().and_then(|id| self.by_id.get(id).copied());
                known.or(self.drafts.len().checked_sub(1))?
            }
        };
        (!self.drafts[position].is_followed_by(fragment)).then_some(position)
    }
}

impl Draft {
    fn is_followed_by(&self, fragment: &Fragment) -> bool {
        let Some(name) = fragment.name.as_ref().filter(|_| !self.name.is_empty()) else {
            return false;
        };
        match (&self.id, &fragment.id) {
            _ if *name != self.name => true,
            (Some(id), Some(other)) => id != other,
            _ => {
                fragment.arguments.starts_with('{')
                    && self.arguments.ends_with('}')
                    && JsonValue::parse(self.arguments.as_bytes(), false).is_ok()
            }
        }
    }

    fn extend(&mut self, fragment: Fragment) {
        self.id = self.id.take().or(fragment.id);
        if let Some(name) = fragment.name {
            self.name = name;
        }
        // Some gateways open with a placeholder.
        if fragment.is_whole || (self.arguments == "{}" && fragment.arguments.starts_with('{')) {
            self.arguments.clear();
        }
        self.arguments.push_str(&fragment.arguments);
    }

    fn fresh_partial(&mut self) -> Option<Value> {
        if self.arguments.len() <= self.parsed_length + self.parsed_length / GROWTH_DIVISOR {
            return None;
        }
        self.parsed_length = self.arguments.len();
        let bytes = self.arguments.as_bytes();
        let closed =
            JsonValue::parse_with_config(bytes, false, PartialMode::TrailingStrings).ok()?;
        let partial: Value = serde_json::from_slice(&closed.to_json()).ok()?;
        let has_content = partial.as_object().is_some_and(|object| !object.is_empty());
        (has_content && self.partial.as_ref() != Some(&partial))
            .then(|| self.partial.insert(partial).clone())
    }
}

/// No text stands for no arguments only in a reply that `ended_well`.
fn parse_arguments(text: &str, ended_well: bool) -> Result<Value, String> {
    let parsed = match serde_json::from_str(text) {
        // Some models encode the object twice.
        Ok(Value::String(inner)) => serde_json::from_str(&inner),
        parsed => parsed,
    };
    match parsed {
        Ok(object @ Value::Object(_)) => Ok(object),
        _ if !ended_well => Err("the arguments were cut off".to_owned()),
        _ if matches!(text.trim(), "" | "null") => Ok(json!({})),
        Ok(_) => Err("the arguments are not a JSON object".to_owned()),
        Err(error) => Err(format!("the arguments are not valid JSON: {error}")),
    }
}
