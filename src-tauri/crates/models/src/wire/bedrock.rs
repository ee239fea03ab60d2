//! Bedrock's ConverseStream.

use serde_json::{Value, json};

use super::{Piece, Prompt, filled, marked_result, stopped, text, turns};
use crate::{Part, calls::Fragment, conversation::Round, error::Failure, remedy::Extra};

const MAX_STOP_SEQUENCES: usize = 4;

pub fn body(prompt: &Prompt) -> Value {
    let is_claude = prompt.model.contains("claude");
    let is_claude_or_nova = is_claude || prompt.model.contains("nova");
    let mut tools = Vec::from_iter(prompt.tools.iter().map(|tool| {
        json!({ "toolSpec": filled(json!({
            "name": tool.name,
            "description": tool.description,
            "inputSchema": { "json": tool.schema },
        })) })
    }));
    let mut system = Vec::from_iter(prompt.system.map(|system| json!({ "text": system })));
    let messages = prompt.rounds.iter().flat_map(|round| messages(round, is_claude_or_nova));
    let mut messages = Vec::from_iter(messages);
    if is_claude_or_nova && prompt.extras.has(Extra::Caching) {
        // Nova takes a cache point only after text.
        let last_turn = messages.last_mut().and_then(|message| message["content"].as_array_mut());
        for blocks in [&mut tools, &mut system].into_iter().chain(last_turn) {
            if blocks.last().is_some_and(|block| is_claude || block["text"].is_string()) {
                blocks.push(json!({ "cachePoint": { "type": "default" } }));
            }
        }
    }
    filled(json!({
        "system": system,
        "messages": messages,
        "toolConfig": filled(json!({ "tools": tools })),
        "inferenceConfig": filled(json!({
            "maxTokens": prompt.max_tokens,
            "temperature": prompt.temperature_up_to(1.0),
            "stopSequences": prompt.stop_up_to(MAX_STOP_SEQUENCES),
        })),
    }))
}

fn messages(round: &Round, takes_status: bool) -> Vec<Value> {
    let mut said = Vec::from_iter(round.reasoning.iter().map(reasoning_block));
    said.extend((!round.text.is_empty()).then(|| json!({ "text": round.text })));
    said.extend(round.calls.iter().map(
        |call| json!({ "toolUse": { "toolUseId": call.id, "name": call.name, "input": call.arguments } }),
    ));
    let results = round.calls.iter().map(|call| {
        json!({ "toolResult": filled(json!({
            "toolUseId": call.id,
            "content": [{ "text": marked_result(call) }],
            "status": (takes_status && call.is_error).then_some("error"),
        })) })
    });
    turns("content", "assistant", said, results.chain(round.user.iter().map(block)).collect())
}

fn reasoning_block(fields: &Value) -> Value {
    if let Some(redacted) = fields.get("redactedContent") {
        return json!({ "reasoningContent": { "redactedContent": redacted } });
    }
    let mut signed = filled(json!({ "signature": fields["signature"] }));
    signed["text"] = fields["text"].as_str().unwrap_or_default().into();
    json!({ "reasoningContent": { "reasoningText": signed } })
}

fn block(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "text": text }),
        Part::Image { mime_type, base64 } => json!({
            "image": { "format": mime_type.trim_start_matches("image/"), "source": { "bytes": base64 } },
        }),
    }
}

pub fn read(frame: &Value) -> Result<Option<Piece>, Failure> {
    if let Some(event) = frame.get("contentBlockStart") {
        return Ok(event["start"].get("toolUse").map(|call| {
            let empty = Fragment::more(event["contentBlockIndex"].as_u64(), String::new());
            Piece::Call(Fragment {
                id: text(&call["toolUseId"]),
                name: text(&call["name"]),
                ..empty
            })
        }));
    }
    let Some(event) = frame.get("contentBlockDelta") else {
        return stopped(&frame["messageStop"]["stopReason"]);
    };
    let (delta, index) = (&event["delta"], event["contentBlockIndex"].as_u64());
    Ok(if let Some(arguments) = text(&delta["toolUse"]["input"]) {
        Some(Piece::Call(Fragment::more(index, arguments)))
    } else if let Some(fields) = delta.get("reasoningContent") {
        Some(Piece::Reasoning(index.unwrap_or_default(), fields.clone()))
    } else {
        text(&delta["text"]).map(Piece::Text)
    })
}
