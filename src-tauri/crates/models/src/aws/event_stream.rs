//! Decodes `application/vnd.amazon.eventstream`.
//!
//! A message is its length, the length of its headers, a checksum of those two, the headers, the
//! payload, and a checksum of it all.

use std::collections::HashMap;

use bytes::BytesMut;
use serde_json::{Value, json};

use crate::error::Failure;

const PRELUDE_BYTES: usize = 12;
const DAMAGED: Failure = Failure::Unreadable("a part of it is damaged");

/// Takes one whole message off `buffer`, as `{"EVENT_TYPE": payload}` or `{"error": ...}`.
pub fn take(buffer: &mut BytesMut) -> Result<Option<Value>, Failure> {
    let Some(prelude) = buffer.get(..PRELUDE_BYTES) else { return Ok(None) };
    let (lengths, _) = checked(prelude).ok_or(DAMAGED)?.as_chunks::<4>();
    let [total, header_bytes] = [lengths[0], lengths[1]].map(|n| u32::from_be_bytes(n) as usize);
    if buffer.len() < total {
        return Ok(None);
    }
    let message = buffer.split_to(total);
    let parts = checked(&message)
        .and_then(|message| message.get(PRELUDE_BYTES..)?.split_at_checked(header_bytes));
    let (headers, payload) = parts.ok_or(DAMAGED)?;
    let headers = text_headers(headers).ok_or(DAMAGED)?;
    let header = |name: &str| headers.get(name).copied();
    let payload = serde_json::from_slice::<Value>(payload);
    if let Some(kind) = header(":exception-type").or(header(":error-code")) {
        let payload = payload.unwrap_or_default();
        let message = payload["message"].as_str().or(header(":error-message")).unwrap_or(kind);
        return Ok(Some(json!({ "error": { "type": kind, "message": message } })));
    }
    let kind = header(":event-type").unwrap_or_default();
    Ok(Some(json!({ kind: payload.map_err(|_| DAMAGED)? })))
}

/// What comes before the checksum that ends `bytes`, if that is right.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (content, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(content) == u32::from_be_bytes(*checksum)).then_some(content)
}

fn text_headers(mut bytes: &[u8]) -> Option<HashMap<&str, &str>> {
    const TEXT: u8 = 7;
    let mut headers = HashMap::new();
    while let Some(&name_length) = bytes.split_off_first() {
        let name = bytes.split_off(..usize::from(name_length))?;
        let kind = *bytes.split_off_first()?;
        let length = match kind {
            0 | 1 => 0,
            2 => 1,
            3 => 2,
            4 => 4,
            5 | 8 => 8,
            6 | TEXT => u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?).into(),
            9 => 16,
            _ => return None,
        };
        let value = bytes.split_off(..length)?;
        if kind == TEXT {
            headers.insert(str::from_utf8(name).ok()?, str::from_utf8(value).ok()?);
        }
    }
    Some(headers)
}
