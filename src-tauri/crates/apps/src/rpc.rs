//! JSON-RPC 2.0 as views speak it. SDK views drop a message that has any key too many.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, value::RawValue};

use crate::limits::{JSON_DEPTH, MESSAGE_BYTES, is_too_deep};

pub const INVALID_REQUEST: i64 = -32600;
pub const METHOD_NOT_FOUND: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL_ERROR: i64 = -32603;
pub const REFUSED: i64 = -32000;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Id {
    Number(serde_json::Number),
    Text(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: i64,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

impl Error {
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    pub fn invalid_params(message: impl Into<String>) -> Self {
        Self::new(INVALID_PARAMS, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(REFUSED, message)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Message {
    Request {
        id: Id,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    Response {
        id: Id,
        outcome: Result<Value, Error>,
    },
    /// Meant as JSON-RPC, but not valid. It is answered if it has an id.
    Invalid {
        id: Option<Id>,
        error: Error,
    },
    /// Something else that a script posted to its parent.
    Foreign {
        has_type: bool,
    },
}

/// Every field stays unread, so that a bad one cannot cost the id that the error needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    #[serde(borrow)]
    jsonrpc: Option<&'a RawValue>,
    #[serde(deserialize_with = "even_if_null")]
    id: Option<&'a RawValue>,
    method: Option<&'a RawValue>,
    params: Option<&'a RawValue>,
    result: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    r#type: Option<&'a RawValue>,
}

fn even_if_null<'de, D: Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

fn read<'a, T: Deserialize<'a>>(field: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(field?.get()).ok()
}

pub(crate) fn parse(text: &str) -> Message {
    // serde would also fill the envelope from an array.
    let envelope =
        text.trim_start().starts_with('{').then(|| serde_json::from_str::<Envelope>(text).ok());
    let Some(envelope) = envelope.flatten() else {
        return Message::Foreign { has_type: false };
    };
    if envelope.jsonrpc.is_none() && envelope.method.is_none() {
        return Message::Foreign { has_type: envelope.r#type.is_some() };
    }
    let id: Option<Id> = read(envelope.id);
    let too_large = text.len() > MESSAGE_BYTES;
    classify(&envelope, id.clone(), too_large)
        .unwrap_or_else(|error| Message::Invalid { id, error })
}

fn classify(envelope: &Envelope, id: Option<Id>, too_large: bool) -> Result<Message, Error> {
    let invalid = |message: &str| Error::new(INVALID_REQUEST, message);
    if too_large {
        return Err(invalid(&format!("The message is over the limit of {MESSAGE_BYTES} bytes.")));
    }
    if read::<&str>(envelope.jsonrpc) != Some("2.0") {
        return Err(invalid(r#"`jsonrpc` must be "2.0"."#));
    }
    if envelope.id.is_some() && id.is_none() {
        return Err(invalid("`id` must be a string or a number."));
    }
    if envelope.method.is_none() {
        let outcome = match (envelope.result, read(envelope.error)) {
            (_, Some(error)) => Err(error),
            (Some(result), None) => object(result),
            (None, None) => return Err(invalid("The message has no method, result or error.")),
        };
        return Ok(Message::Response {
            id: id.ok_or_else(|| invalid("A response needs an id."))?,
            outcome,
        });
    }
    let method = read(envelope.method).ok_or_else(|| invalid("`method` must be a string."))?;
    let params = envelope.params.map_or(Ok(serde_json::Map::new().into()), object)?;
    Ok(match id {
        Some(id) => Message::Request { id, method, params },
        None => Message::Notification { method, params },
    })
}

fn object(field: &RawValue) -> Result<Value, Error> {
    match serde_json::from_str::<Value>(field.get()) {
        Ok(value) if is_too_deep(&value) => {
            Err(format!("The message is nested deeper than {JSON_DEPTH} levels."))
        }
        Ok(value) if value.is_object() => Ok(value),
        Ok(_) => Err("`params` and `result` must be objects.".into()),
        Err(error) => Err(format!("The message cannot be read: {error}.")),
    }
    .map_err(Error::invalid_params)
}

#[derive(Serialize)]
struct Outgoing<'a, T: ?Sized> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    #[serde(flatten)]
    body: Body<'a, T>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Body<'a, T: ?Sized> {
    Params(&'a T),
    Result(&'a T),
    Error(&'a T),
}

fn write<T: Serialize + ?Sized>(id: Option<&Id>, method: Option<&str>, body: Body<T>) -> String {
    serde_json::to_string(&Outgoing { jsonrpc: "2.0", id, method, body })
        .expect("JSON values serialise")
}

pub fn response(id: &Id, outcome: &Result<Value, Error>) -> String {
    match outcome {
        Ok(result) => write(Some(id), None, Body::Result(result)),
        Err(error) => write(Some(id), None, Body::Error(error)),
    }
}

pub fn notification<T: Serialize + ?Sized>(method: &str, params: &T) -> String {
    write(None, Some(method), Body::Params(params))
}

pub(crate) fn request(id: &Id, method: &str, params: &Value) -> String {
    write(Some(id), Some(method), Body::Params(params))
}
