//! Rewrites any list of messages into one that every provider accepts.
//!
//! The sides alternate, the user's first and last. No turn and no text is empty. Every call has a
//! legal, unique id and exactly one result, at the start of the next turn.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Value, json};

use crate::{Message, Part, ToolCall, images, names};

/// What the request can carry. The rest is told in words.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// Providers refuse past calls in a request that offers no tools.
    pub tools: bool,
    pub images: bool,
    /// Images from before the last turn that has any.
    pub older_images: bool,
    pub gifs: bool,
    /// If not, calls are numbered afresh.
    pub call_ids: bool,
}

/// What the model said, and the answer of the user's side. In the first round it has said nothing.
#[derive(Default)]
pub struct Round {
    /// Blocks in the wire format, to go before the text.
    pub reasoning: Vec<Value>,
    pub text: String,
    pub calls: Vec<Call>,
    pub user: Vec<Part>,
}

pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: Value,
    pub result: String,
    pub is_error: bool,
}

/// Empty if the messages say nothing.
pub fn rounds(messages: &[Message], abilities: Abilities) -> Vec<Round> {
    let mut builder = Builder {
        abilities,
        finished: Vec::new(),
        current: Round::default(),
        ids: HashSet::new(),
        unanswered: HashMap::new(),
    };
    for message in messages {
        match message {
            Message::User(parts) => builder.user(parts),
            Message::Assistant { text, calls } => builder.assistant(text, calls),
            Message::ToolResult { call_id, parts, is_error } => {
                builder.result(call_id, parts, *is_error);
            }
        }
    }
    builder.finish()
}

struct Builder<'messages> {
    abilities: Abilities,
    finished: Vec<Round>,
    current: Round,
    ids: HashSet<String>,
    /// Positions in `current.calls`, by the id that the messages use.
    unanswered: HashMap<&'messages str, VecDeque<usize>>,
}

impl<'messages> Builder<'messages> {
    fn user(&mut self, parts: &[Part]) {
        let parts = parts.iter().filter_map(|part| sendable(part, self.abilities));
        self.current.user.extend(parts);
    }

    fn assistant(&mut self, text: &str, calls: &'messages [ToolCall]) {
        if is_blank(text) && calls.is_empty() {
            return;
        }
        if self.finished.is_empty() && self.current.user.is_empty() {
            self.note("[The conversation starts here.]".to_owned());
        }
        let is_waiting = self.current.user.is_empty()
            && self.unanswered.values().map(VecDeque::len).sum::<usize>()
                == self.current.calls.len();
        if !is_waiting {
            self.finished.push(std::mem::take(&mut self.current));
            self.unanswered.clear();
        }
        append(&mut self.current.text, text);
        for call in calls {
            self.call(call);
        }
    }

    fn call(&mut self, call: &'messages ToolCall) {
        let arguments = call.arguments.as_ref().ok().filter(|arguments| arguments.is_object());
        let arguments = arguments.cloned().unwrap_or_else(|| json!({}));
        if !self.abilities.tools {
            let told = format!("[Called the tool {} with {arguments}]", call.name);
            return append(&mut self.current.text, &told);
        }
        let wanted =
            (self.abilities.call_ids && names::is_legal_call_id(&call.id)).then(|| call.id.clone());
        let id = names::unused_call_id(wanted, &mut self.ids);
        self.unanswered.entry(&call.id).or_default().push_back(self.current.calls.len());
        self.current.calls.push(Call {
            id,
            name: names::legal_tool_name(&call.name),
            arguments,
            result: "[No result was recorded for this call.]".to_owned(),
            is_error: true,
        });
    }

    fn result(&mut self, call_id: &str, parts: &[Part], is_error: bool) {
        let mut text = String::new();
        let mut images = Vec::new();
        for part in parts.iter().filter_map(|part| sendable(part, self.abilities)) {
            match part {
                Part::Text(piece) => append(&mut text, &piece),
                image => images.push(image),
            }
        }
        if !images.is_empty() {
            append(&mut text, "[The images of this result follow.]");
        } else if text.is_empty() {
            text.push_str("[The result is empty.]");
        }
        match self.unanswered.get_mut(call_id).and_then(VecDeque::pop_front) {
            Some(position) => {
                let call = &mut self.current.calls[position];
                (call.result, call.is_error) = (text, is_error);
                if !images.is_empty() {
                    let label = format!("[Images from the tool {}, call {}:]", call.name, call.id);
                    self.note(label);
                }
            }
            None if is_error => self.note(format!("[A tool failed:]\n{text}")),
            None => self.note(format!("[A tool returned:]\n{text}")),
        }
        self.current.user.extend(images);
    }

    fn note(&mut self, text: String) {
        self.current.user.push(Part::Text(text));
    }

    fn finish(mut self) -> Vec<Round> {
        if self.current.user.is_empty() && self.current.calls.is_empty() {
            if self.finished.is_empty() {
                return Vec::new();
            }
            self.note("[Continue.]".to_owned());
        }
        self.finished.push(self.current);
        images::keep_newest(&mut self.finished, self.abilities);
        self.finished
    }
}

fn sendable(part: &Part, abilities: Abilities) -> Option<Part> {
    match part {
        Part::Text(text) => (!is_blank(text)).then(|| part.clone()),
        Part::Image { mime_type, base64 } => Some(images::sendable(mime_type, base64, abilities)),
    }
}

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

fn append(text: &mut String, paragraph: &str) {
    if is_blank(paragraph) {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(paragraph);
}
