//! Gemini's `streamGenerateContent`.

use serde_json::{Value, json};

use super::{Piece, Prompt, filled, items, stopped, stopped_early, text, turns};
use crate::{Part, calls::Fragment, conversation::Round, error::Failure, remedy::Extra};

const MAX_STOP_SEQUENCES: usize = 5;
/// Google's stand-in for the signature of a call that has none, such as another model's.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";
const MODELS_WITHOUT_SIGNATURES: [&str; 3] = ["gemini-1.", "gemini-2.", "gemma"];

pub fn body(prompt: &Prompt) -> Value {
    // `parameters` would take only a small part of JSON Schema.
    let declarations = Vec::from_iter(prompt.tools.iter().map(|tool| {
        json!({ "name": tool.name, "description": tool.description, "parametersJsonSchema": tool.schema })
    }));
    let needs_signatures = !MODELS_WITHOUT_SIGNATURES.iter().any(|old| prompt.model.contains(old));
    let stand_in = needs_signatures.then_some(NO_SIGNATURE);
    filled(json!({
        "systemInstruction": prompt.system.map(|system| json!({ "parts": [{ "text": system }] })),
        "contents": Vec::from_iter(prompt.rounds.iter().flat_map(|round| contents(round, stand_in))),
        "tools": (!declarations.is_empty()).then(|| json!([{ "functionDeclarations": declarations }])),
        "generationConfig": filled(json!({
            "thinkingConfig": prompt.extras.has(Extra::Thoughts).then(|| json!({ "includeThoughts": true })),
            "maxOutputTokens": prompt.max_tokens,
            "temperature": prompt.temperature_up_to(2.0),
            "stopSequences": prompt.stop_up_to(MAX_STOP_SEQUENCES),
        })),
    }))
}

fn contents(round: &Round, stand_in: Option<&str>) -> Vec<Value> {
    let own = round.reasoning.first().and_then(|block| block["signatures"][0].as_str());
    let mut signature = own.or(stand_in);
    let mut said = Vec::from_iter((!round.text.is_empty()).then(|| json!({ "text": round.text })));
    said.extend(round.calls.iter().map(|call| {
        filled(json!({
            "functionCall": { "id": call.id, "name": call.name, "args": call.arguments },
            // Of parallel calls, only the first is signed.
            "thoughtSignature": signature.take(),
        }))
    }));
    let results = round.calls.iter().map(|call| {
        let field = if call.is_error { "error" } else { "output" };
        json!({ "functionResponse": { "id": call.id, "name": call.name, "response": { field: call.result } } })
    });
    turns("parts", "model", said, results.chain(round.user.iter().map(block)).collect())
}

fn block(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "text": text }),
        Part::Image { mime_type, base64 } => {
            json!({ "inlineData": { "mimeType": mime_type, "data": base64 } })
        }
    }
}

pub fn read(frame: &Value) -> Result<Vec<Piece>, Failure> {
    let candidate = &frame["candidates"][0];
    let mut pieces = Vec::new();
    for part in items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true) {
        pieces.extend(text(&part["text"]).map(Piece::Text));
        let Some(call) = part.get("functionCall") else { continue };
        let arguments = call.get("args").map_or_else(|| "{}".to_owned(), Value::to_string);
        let (id, name) = (text(&call["id"]), text(&call["name"]));
        pieces.push(Piece::Call(Fragment { index: None, id, name, arguments, is_whole: true }));
        let signature = text(&part["thoughtSignature"]);
        pieces.extend(signature.map(|own| Piece::Reasoning(0, json!({ "signatures": [own] }))));
    }
    // Gemini has one word for a good ending, and keeps adding words for bad ones.
    let reason = candidate.get("finishReason").unwrap_or(&frame["promptFeedback"]["blockReason"]);
    match stopped(reason)? {
        Some(Piece::Stopped { truncated: false }) if reason != "STOP" => {
            return Err(stopped_early(reason.as_str().unwrap_or_default()));
        }
        ending => pieces.extend(ending),
    }
    Ok(pieces)
}
