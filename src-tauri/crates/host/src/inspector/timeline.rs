//! The latest messages as they were on the wire, with each answer timed against its request.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Instant,
};

use crate::api::{Channel, Traffic, TrafficId, ViewId};

const MAX_MESSAGES: usize = 5000;
const MAX_BYTES: usize = 64 << 20;
/// Of a larger message only the size is kept.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// A request that awaits its answer: where it went, whether the host sent it, and its id.
pub type Question = (Channel, String, Option<ViewId>, bool, String);

#[derive(Clone)]
pub struct Message {
    /// Without its preview and console line, which are made when it is read.
    pub row: Traffic,
    pub text: Option<Arc<str>>,
}

#[derive(Default)]
pub struct Timeline {
    messages: VecDeque<Message>,
    bytes: usize,
    last_id: TrafficId,
    pub unanswered: HashMap<Question, (String, Instant)>,
}

impl Timeline {
    pub fn add(&mut self, row: Traffic, text: &str) {
        self.last_id += 1;
        let text: Option<Arc<str>> = (text.len() <= MAX_MESSAGE_BYTES).then(|| text.into());
        self.bytes += text.as_deref().map_or(0, str::len);
        self.messages.push_back(Message { row: Traffic { id: self.last_id, ..row }, text });
        while self.messages.len() > MAX_MESSAGES || self.bytes > MAX_BYTES {
            let oldest = self.messages.pop_front().and_then(|message| message.text);
            self.bytes -= oldest.as_deref().map_or(0, str::len);
        }
    }

    pub fn ask(&mut self, question: Question, method: String) {
        // Requests that are never answered must not pile up.
        if self.unanswered.len() == MAX_MESSAGES {
            self.unanswered.clear();
        }
        self.unanswered.insert(question, (method, Instant::now()));
    }

    pub fn after(&self, id: TrafficId) -> impl Iterator<Item = &Message> {
        self.messages.range(self.messages.partition_point(|message| message.row.id <= id)..)
    }

    pub fn get(&self, id: TrafficId) -> Option<&Message> {
        self.after(id.checked_sub(1)?).next().filter(|message| message.row.id == id)
    }
}
