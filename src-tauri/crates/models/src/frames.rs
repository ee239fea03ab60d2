//! Reads one frame of either wire format. Unknown frames and fields are passed over.

use serde_json::Value;

use crate::{
    calls::Fragment,
    error::{Failure, Report},
    provider::Wire,
};

pub enum Piece {
    Text(String),
    Call(Fragment),
    /// The model has stopped. The stream may go on with figures, or end here.
    Stopped {
        truncated: bool,
    },
    Done,
}

pub fn read(data: &str, wire: Wire) -> Result<Vec<Piece>, Failure> {
    if data == "[DONE]" {
        return Ok(vec![Piece::Done]);
    }
    // Passing over a damaged frame could drop a piece from the middle of a call's arguments.
    let frame: Value = serde_json::from_str(data).map_err(|error| {
        if error.is_eof() {
            Failure::CutShort
        } else {
            Failure::Unreadable("a part of it is not JSON")
        }
    })?;
    if !frame["error"].is_null() || frame["object"] == "error" {
        return Err(Failure::Reported(Report::from_json(&frame)));
    }
    match wire {
        Wire::OpenAi => read_openai(&frame["choices"][0]),
        Wire::Anthropic => Ok(Vec::from_iter(read_anthropic(&frame)?)),
    }
}

fn read_openai(choice: &Value) -> Result<Vec<Piece>, Failure> {
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    // Mistral's reasoning models send a list of typed blocks.
    let blocks = delta["content"].as_array().into_iter().flatten().map(|block| &block["text"]);
    let texts = [&delta["content"], &delta["refusal"]].into_iter().chain(blocks);
    let calls = delta["tool_calls"].as_array().into_iter().flatten().map(|call| Fragment {
        index: call["index"].as_u64(),
        id: text(&call["id"]),
        name: text(&call["function"]["name"]),
        arguments: arguments(&call["function"]["arguments"]),
    });
    let texts = texts.filter_map(text).map(Piece::Text);
    Ok(texts.chain(calls.map(Piece::Call)).chain(stopped(&choice["finish_reason"])?).collect())
}

fn read_anthropic(frame: &Value) -> Result<Option<Piece>, Failure> {
    let (block, delta, index) = (&frame["content_block"], &frame["delta"], frame["index"].as_u64());
    Ok(match frame["type"].as_str().unwrap_or_default() {
        "content_block_start" if block["type"] == "tool_use" => {
            // `input` is an empty placeholder, unless a gateway sends the arguments whole.
            let whole = block["input"].as_object().is_some_and(|input| !input.is_empty());
            let arguments = if whole { block["input"].to_string() } else { String::new() };
            let (id, name) = (text(&block["id"]), text(&block["name"]));
            Some(Piece::Call(Fragment { index, id, name, arguments }))
        }
        "content_block_start" => text(&block["text"]).map(Piece::Text),
        "content_block_delta" => match text(&delta["partial_json"]) {
            Some(arguments) => {
                Some(Piece::Call(Fragment { index, id: None, name: None, arguments }))
            }
            None => text(&delta["text"]).map(Piece::Text),
        },
        "message_delta" => stopped(&delta["stop_reason"])?,
        "message_stop" => Some(Piece::Done),
        _ => None,
    })
}

fn stopped(reason: &Value) -> Result<Option<Piece>, Failure> {
    let reported = |message: &str| Err(Failure::Reported(Report::from_json(&message.into())));
    match reason.as_str() {
        None | Some("") => Ok(None),
        Some("error") => reported("it stopped the reply with an error."),
        Some("content_filter" | "refusal") => reported("its content filter stopped the reply."),
        Some("length" | "max_tokens" | "model_length" | "model_context_window_exceeded") => {
            Ok(Some(Piece::Stopped { truncated: true }))
        }
        Some(_) => Ok(Some(Piece::Stopped { truncated: false })),
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn arguments(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(fragment) => fragment.clone(),
        whole => whole.to_string(),
    }
}
