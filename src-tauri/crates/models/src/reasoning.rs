//! Reasoning that a provider wants back, unchanged, with the calls that it led to.
//!
//! It is signed or encrypted for one model and matters only while a tool loop runs, so it is kept
//! in memory, under the id of the reply's first call, and is not part of a chat.

use std::collections::{BTreeMap, VecDeque};

use parking_lot::Mutex;
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::{Model, ToolCall, names};

const MAX_KEPT_BYTES: usize = 4 * 1024 * 1024;
/// A shorter id is a counter such as `call_0`, which another chat will use too.
const MIN_UNIQUE_ID_LENGTH: usize = 20;

static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());

struct Kept {
    model: Model,
    call_id: String,
    blocks: Vec<Value>,
    bytes: usize,
}

/// The reasoning blocks of one reply, in its wire format.
#[derive(Default)]
pub struct Reasoning {
    blocks: BTreeMap<u64, Map<String, Value>>,
    pub bytes: usize,
}

impl Reasoning {
    pub fn add(&mut self, number: u64, fields: Value) {
        self.bytes += fields.to_string().len();
        let Value::Object(fields) = fields else { return };
        let block = self.blocks.entry(number).or_default();
        for (name, more) in fields {
            match (block.entry(name).or_insert(Value::Null), more) {
                (Value::String(text), Value::String(more)) => text.push_str(&more),
                (Value::Array(items), Value::Array(more)) => items.extend(more),
                (field, more) => *field = more,
            }
        }
    }

    /// Gives `call` an id of our own if the provider's would not tell it from all others.
    pub fn keep(self, model: &Model, call: &mut ToolCall) {
        if self.blocks.is_empty() {
            return;
        }
        let mut kept = KEPT.lock();
        let is_unique = call.id.len() >= MIN_UNIQUE_ID_LENGTH
            && !kept.iter().any(|earlier| earlier.call_id == call.id);
        if !is_unique || !names::is_legal_call_id(&call.id) {
            call.id = format!("call_{}", Uuid::new_v4().simple());
        }
        let mut total = self.bytes + kept.iter().map(|earlier| earlier.bytes).sum::<usize>();
        while total > MAX_KEPT_BYTES
            && let Some(oldest) = kept.pop_front()
        {
            total -= oldest.bytes;
        }
        let blocks = self.blocks.into_values().map(Value::Object).collect();
        let (model, call_id) = (model.clone(), call.id.clone());
        kept.push_back(Kept { model, call_id, blocks, bytes: self.bytes });
    }
}

/// The blocks that `model` sent with this call. Empty for any other model.
pub fn recall(model: &Model, call_id: &str) -> Vec<Value> {
    let kept = KEPT.lock();
    let found = kept.iter().find(|kept| kept.call_id == call_id && kept.model == *model);
    found.map(|kept| kept.blocks.clone()).unwrap_or_default()
}
