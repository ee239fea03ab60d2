//! One reply, streamed as each provider would.

use serde_json::{Value, json};

use super::{Answer, Format};

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Finished,
    TokenLimit,
    Filtered,
    /// The stream just ends.
    Never,
}

/// A call's id, name and arguments.
pub type Call<'text> = (&'text str, &'text str, &'text str);

impl Format {
    pub fn says(self, text: &str) -> Answer {
        self.replies(text, &[], Stop::Finished)
    }

    pub fn replies(self, text: &str, calls: &[Call], stop: Stop) -> Answer {
        self.stream(self.frames(text, calls, stop))
    }

    pub fn frames(self, text: &str, calls: &[Call], stop: Stop) -> Vec<Value> {
        let texts = pieces(text).into_iter().map(|piece| self.text(&piece));
        let calls = calls.iter().zip(1..).flat_map(|(&call, index)| self.call(index, call));
        texts.chain(calls).chain(self.ending(stop)).collect()
    }

    pub fn stream(self, frames: Vec<Value>) -> Answer {
        let media_type = match self {
            Self::Bedrock => "application/vnd.amazon.eventstream",
            Self::Ollama => "application/x-ndjson",
            _ => "text/event-stream",
        };
        Answer::new(200, media_type, frames.iter().map(|frame| self.encode(frame)).collect())
    }

    fn encode(self, frame: &Value) -> Vec<u8> {
        match (self, frame["type"].as_str()) {
            (Self::Bedrock, _) => binary_event(frame),
            (Self::Ollama, _) => format!("{frame}\n").into(),
            _ if frame == "[DONE]" => b"data: [DONE]\n\n".to_vec(),
            (_, Some(kind)) => format!("event: {kind}\ndata: {frame}\n\n").into(),
            (Self::Gemini, _) => format!("data: {frame}\r\n\r\n").into(),
            _ => format!("data: {frame}\n\n").into(),
        }
    }

    fn text(self, text: &str) -> Value {
        match self {
            Self::Chat => chat_delta(json!({ "content": text })),
            Self::Responses => json!({ "type": "response.output_text.delta", "delta": text }),
            Self::Anthropic => anthropic_delta(0, json!({ "type": "text_delta", "text": text })),
            Self::Gemini => gemini_part(json!({ "text": text })),
            Self::Bedrock => bedrock_delta(0, json!({ "text": text })),
            Self::Ollama => ollama_message(json!({ "content": text })),
        }
    }

    fn call(self, index: u64, (id, name, arguments): Call) -> Vec<Value> {
        let item = |kind: &str, arguments: &str| {
            let item = json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments });
            json!({ "type": kind, "output_index": index, "item": item })
        };
        let start = match self {
            Self::Chat => {
                chat_call(json!({ "index": index - 1, "id": id, "function": { "name": name } }))
            }
            Self::Responses => item("response.output_item.added", ""),
            Self::Anthropic => anthropic_start(
                index,
                json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            ),
            Self::Gemini => {
                let mut call = json!({ "id": id, "name": name });
                if !arguments.is_empty() {
                    call["args"] = serde_json::from_str(arguments).unwrap_or(arguments.into());
                }
                return vec![gemini_part(json!({ "functionCall": call }))];
            }
            Self::Ollama => {
                let arguments = serde_json::from_str(arguments).unwrap_or(json!(arguments));
                let function = json!({ "index": index - 1, "name": name, "arguments": arguments });
                let calls = json!([{ "id": id, "function": function }]);
                return vec![ollama_message(json!({ "content": "", "tool_calls": calls }))];
            }
            Self::Bedrock => {
                let start = json!({ "toolUse": { "toolUseId": id, "name": name } });
                json!({ "contentBlockStart": { "contentBlockIndex": index, "start": start } })
            }
        };
        let more = pieces(arguments).into_iter().map(|piece| match self {
            Self::Chat => chat_call(json!({ "index": index - 1, "function": { "arguments": piece } })),
            Self::Responses => {
                json!({ "type": "response.function_call_arguments.delta", "output_index": index, "delta": piece })
            }
            Self::Bedrock => bedrock_delta(index, json!({ "toolUse": { "input": piece } })),
            _ => anthropic_delta(index, json!({ "type": "input_json_delta", "partial_json": piece })),
        });
        let done = (self == Self::Responses).then(|| item("response.output_item.done", arguments));
        [start].into_iter().chain(more).chain(done).collect()
    }

    fn ending(self, stop: Stop) -> Vec<Value> {
        let reasons = match self {
            Self::Chat | Self::Ollama => ["stop", "length", "content_filter"],
            Self::Responses => ["", "max_output_tokens", "content_filter"],
            Self::Anthropic => ["end_turn", "max_tokens", "refusal"],
            Self::Gemini => ["STOP", "MAX_TOKENS", "SAFETY"],
            Self::Bedrock => ["end_turn", "max_tokens", "content_filtered"],
        };
        let Some(reason) = reasons.get(stop as usize) else { return Vec::new() };
        match self {
            Self::Chat => vec![
                json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }),
                json!({ "choices": [], "usage": { "total_tokens": 9 } }),
                json!("[DONE]"),
            ],
            Self::Responses if stop == Stop::Finished => {
                vec![json!({ "type": "response.completed", "response": { "error": null } })]
            }
            Self::Responses => {
                let response = json!({ "incomplete_details": { "reason": reason } });
                vec![json!({ "type": "response.incomplete", "response": response })]
            }
            Self::Anthropic => vec![
                json!({ "type": "ping" }),
                json!({ "type": "message_delta", "delta": { "stop_reason": reason } }),
                json!({ "type": "message_stop" }),
            ],
            Self::Ollama => vec![json!({ "done": true, "done_reason": reason })],
            Self::Gemini => vec![json!({ "candidates": [{ "finishReason": reason }] })],
            Self::Bedrock => vec![
                json!({ "messageStop": { "stopReason": reason } }),
                json!({ "metadata": { "usage": { "totalTokens": 9 } } }),
            ],
        }
    }
}

pub fn chat_delta(delta: Value) -> Value {
    json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] })
}

pub fn chat_call(call: Value) -> Value {
    chat_delta(json!({ "tool_calls": [call] }))
}

pub fn anthropic_start(index: u64, block: Value) -> Value {
    json!({ "type": "content_block_start", "index": index, "content_block": block })
}

pub fn anthropic_delta(index: u64, delta: Value) -> Value {
    json!({ "type": "content_block_delta", "index": index, "delta": delta })
}

pub fn gemini_part(part: Value) -> Value {
    json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] })
}

pub fn bedrock_delta(index: u64, delta: Value) -> Value {
    json!({ "contentBlockDelta": { "contentBlockIndex": index, "delta": delta } })
}

pub fn ollama_message(message: Value) -> Value {
    json!({ "message": message, "done": false })
}

/// About the size of tokens.
fn pieces(text: &str) -> Vec<String> {
    Vec::from_iter(text.chars()).chunks(4).map(String::from_iter).collect()
}

/// `frame` is `{"TYPE": payload}`.
fn binary_event(frame: &Value) -> Vec<u8> {
    let (kind, payload) = frame.as_object().unwrap().iter().next().unwrap();
    let class = if kind.ends_with("Exception") { "exception" } else { "event" };
    // A timestamp, to have one header that is not text.
    let mut headers = [b"\x05:date\x08".as_slice(), &[0; 8]].concat();
    for (name, value) in [(":message-type", class), (&format!(":{class}-type"), kind)] {
        let length = (value.len() as u16).to_be_bytes();
        headers.extend(
            [&[name.len() as u8], name.as_bytes(), &[7], &length, value.as_bytes()].concat(),
        );
    }
    let payload = payload.to_string();
    let lengths = [16 + headers.len() + payload.len(), headers.len()];
    let mut message = lengths.map(|length| (length as u32).to_be_bytes()).concat();
    message.extend(crc32fast::hash(&message).to_be_bytes());
    message.extend([headers, payload.into()].concat());
    message.extend(crc32fast::hash(&message).to_be_bytes());
    message
}
