//! The request and reply formats. Each module writes one kind of body and reads its frames.

mod anthropic;
mod asides;
mod bedrock;
mod chat;
mod gemini;
mod ollama;
mod responses;

use serde_json::{Value, json};

use crate::{
    Tool,
    calls::Fragment,
    conversation::{Call, Round},
    error::{Failure, Report},
    remedy::Extras,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    /// OpenAI's Chat Completions, which compatible endpoints copy.
    Chat,
    /// OpenAI's Responses.
    Responses,
    Anthropic,
    Gemini,
    /// Bedrock's ConverseStream.
    Bedrock,
    Ollama,
}

/// A request that is legal in all but its format.
pub struct Prompt<'request> {
    pub model: &'request str,
    pub system: Option<&'request str>,
    pub rounds: Vec<Round>,
    pub tools: &'request [Tool],
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    pub stop: Vec<&'request str>,
    pub extras: Extras,
}

pub enum Piece {
    Text(String),
    Thought(String),
    Call(Fragment),
    /// Fields to add to the reasoning block with this number.
    Reasoning(u64, Value),
    /// The model has stopped. The stream may go on with figures, or end here.
    Stopped {
        truncated: bool,
    },
    Done,
}

impl Wire {
    pub fn body(self, prompt: &Prompt) -> Value {
        match self {
            Self::Chat => chat::body(prompt),
            Self::Responses => responses::body(prompt),
            Self::Anthropic => anthropic::body(prompt),
            Self::Gemini => gemini::body(prompt),
            Self::Bedrock => bedrock::body(prompt),
            Self::Ollama => ollama::body(prompt),
        }
    }

    /// Unknown frames and fields are passed over.
    pub fn read(self, frame: &Value) -> Result<Vec<Piece>, Failure> {
        if !frame["error"].is_null() || frame["object"] == "error" || frame["type"] == "error" {
            return Err(Failure::Reported(Report::from_json(frame)));
        }
        match self {
            Self::Chat => chat::read(frame),
            Self::Responses => responses::read(frame),
            Self::Anthropic => anthropic::read(frame).map(Vec::from_iter),
            Self::Gemini => gemini::read(frame),
            Self::Bedrock => bedrock::read(frame).map(Vec::from_iter),
            Self::Ollama => ollama::read(frame),
        }
    }
}

impl Prompt<'_> {
    fn temperature_up_to(&self, highest: f64) -> Option<f64> {
        self.temperature.map(|temperature| temperature.clamp(0.0, highest))
    }

    fn stop_up_to(&self, most: usize) -> &[&str] {
        &self.stop[..self.stop.len().min(most)]
    }
}

/// Reads the stop reasons of every format: none uses another's word in another sense.
fn stopped(reason: &Value) -> Result<Option<Piece>, Failure> {
    let reason = reason.as_str().unwrap_or_default().to_lowercase();
    let failed = |why: &str| Err(Failure::Reported(Report::from_json(&why.into())));
    match reason.as_str() {
        "" | "finish_reason_unspecified" => Ok(None),
        "length" | "max_tokens" | "max_output_tokens" | "continuation" => {
            Ok(Some(Piece::Stopped { truncated: true }))
        }
        "model_length" | "model_context_window_exceeded" => {
            Ok(Some(Piece::Stopped { truncated: true }))
        }
        "content_filter"
        | "content_filtered"
        | "guardrail_intervened"
        | "refusal"
        | "safety"
        | "recitation"
        | "blocklist"
        | "prohibited_content"
        | "spii" => failed("its content filter stopped the reply."),
        "error" | "abort" | "insufficient_system_resource" | "schema_enforcement_failed" => {
            Err(stopped_early(&reason))
        }
        _ if reason.starts_with("malformed_") => failed("the model's reply was malformed."),
        _ => Ok(Some(Piece::Stopped { truncated: false })),
    }
}

fn stopped_early(reason: &str) -> Failure {
    Failure::Reported(Report::from_json(&json!(format!("it stopped the reply early ({reason})."))))
}

/// Drops the null and empty fields of an object. Providers refuse `"tools": []` and the like.
fn filled(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| match value {
            Value::Null => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
            _ => true,
        });
    }
    object
}

/// The two turns of a round, where `field` holds a turn's blocks. The first round has one.
fn turns(field: &str, model_role: &str, said: Vec<Value>, heard: Vec<Value>) -> Vec<Value> {
    let sides = [(model_role, said), ("user", heard)].into_iter();
    let sides = sides.filter(|(_, blocks)| !blocks.is_empty());
    sides.map(|(role, blocks)| json!({ "role": role, field: blocks })).collect()
}

/// For formats with no flag for a failed call.
fn marked_result(call: &Call) -> String {
    if call.is_error { format!("Error: {}", call.result) } else { call.result.clone() }
}

fn data_url(mime_type: &str, base64: &str) -> String {
    format!("data:{mime_type};base64,{base64}")
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Arguments come as a piece of JSON text, or whole as a value.
fn arguments(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(fragment) => fragment.clone(),
        whole => whole.to_string(),
    }
}
