//! OpenAI's Responses. Its newer models call tools only here.

use serde_json::{Value, json};

use super::{
    Piece, Prompt, arguments, data_url, filled, marked_result, stopped, stopped_early, text,
};
use crate::{
    Part, Tool,
    calls::Fragment,
    conversation::Round,
    error::{Failure, Report},
    remedy::Extra,
};

const MIN_OUTPUT_TOKENS: u32 = 16;

pub fn body(prompt: &Prompt) -> Value {
    filled(json!({
        "model": prompt.model,
        "stream": true,
        // Otherwise OpenAI keeps a copy of the chat.
        "store": false,
        "include": prompt.extras.has(Extra::Reasoning).then_some(["reasoning.encrypted_content"]),
        "reasoning": prompt.extras.has(Extra::Thoughts).then(|| json!({ "summary": "auto" })),
        "instructions": prompt.system,
        "input": Vec::from_iter(prompt.rounds.iter().flat_map(input)),
        "tools": Vec::from_iter(prompt.tools.iter().map(definition)),
        "max_output_tokens": prompt.max_tokens.map(|limit| limit.max(MIN_OUTPUT_TOKENS)),
        "temperature": prompt.temperature_up_to(2.0),
    }))
}

/// Strict mode would make every optional parameter a required one.
fn definition(Tool { name, description, schema }: &Tool) -> Value {
    json!({
        "type": "function",
        "name": name,
        "description": description,
        "parameters": schema,
        "strict": false,
    })
}

fn input(round: &Round) -> Vec<Value> {
    let mut input = round.reasoning.clone();
    if !round.text.is_empty() {
        input.push(json!({ "type": "message", "role": "assistant", "content": round.text }));
    }
    input.extend(round.calls.iter().map(|call| {
        json!({
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": call.arguments.to_string(),
        })
    }));
    input.extend(round.calls.iter().map(|call| {
        json!({ "type": "function_call_output", "call_id": call.id, "output": marked_result(call) })
    }));
    if !round.user.is_empty() {
        let content = Vec::from_iter(round.user.iter().map(block));
        input.push(json!({ "type": "message", "role": "user", "content": content }));
    }
    input
}

fn block(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "type": "input_text", "text": text }),
        Part::Image { mime_type, base64 } => {
            json!({ "type": "input_image", "image_url": data_url(mime_type, base64), "detail": "auto" })
        }
    }
}

pub fn read(frame: &Value) -> Result<Vec<Piece>, Failure> {
    let (item, index) = (&frame["item"], frame["output_index"].as_u64());
    let kind = frame["type"].as_str().unwrap_or_default().trim_start_matches("response.");
    Ok(match kind {
        "output_text.delta" | "refusal.delta" => {
            Vec::from_iter(text(&frame["delta"]).map(Piece::Text))
        }
        "output_item.added" | "output_item.done" if item["type"] == "function_call" => {
            vec![Piece::Call(Fragment {
                index,
                id: text(&item["call_id"]),
                name: text(&item["name"]),
                arguments: arguments(&item["arguments"]),
                is_whole: kind == "output_item.done" && !item["arguments"].is_null(),
            })]
        }
        "function_call_arguments.delta" => {
            vec![Piece::Call(Fragment::more(index, arguments(&frame["delta"])))]
        }
        "output_item.done" if text(&item["encrypted_content"]).is_some() => {
            let kept = ["type", "id", "summary", "encrypted_content"];
            let kept = kept.into_iter().map(|field| (field, item[field].clone()));
            vec![Piece::Reasoning(index.unwrap_or_default(), kept.collect())]
        }
        "completed" => vec![Piece::Stopped { truncated: false }, Piece::Done],
        "incomplete" => {
            let reason = &frame["response"]["incomplete_details"]["reason"];
            match stopped(reason)? {
                Some(limit @ Piece::Stopped { truncated: true }) => vec![limit, Piece::Done],
                _ => return Err(stopped_early(reason.as_str().unwrap_or(kind))),
            }
        }
        "failed" => return Err(Failure::Reported(Report::from_json(&frame["response"]))),
        _ => Vec::new(),
    })
}
