//! The user's own files, as attachments.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use crate::{
    Error, Result,
    api::File,
    content::{IMAGE_TYPES, MAX_IMAGE_BYTES},
};

/// In base64.
const MAX_TEXT_BYTES: usize = 14_000_000;

pub fn block_of(File { name, mime_type, base64 }: File) -> Result<Value> {
    let refuse = |reason: &str| Error::Unusable(format!("{name} cannot be attached: {reason}."));
    let is_image = IMAGE_TYPES.contains(&mime_type.as_str());
    let limit = if is_image { MAX_IMAGE_BYTES } else { MAX_TEXT_BYTES };
    if base64.len() > limit {
        return Err(refuse(&format!("it is larger than {:.1} MB", limit as f64 * 0.75e-6)));
    }
    let bytes = STANDARD.decode(&base64).map_err(|_| refuse("it did not arrive whole"))?;
    if is_image {
        return Ok(json!({ "type": "image", "name": name, "mimeType": mime_type, "data": base64 }));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.ok_or_else(|| refuse("it is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image"))?;
    let text = text.trim_start_matches('\u{FEFF}');
    Ok(
        json!({ "type": "resource", "name": name, "resource": { "uri": format!("file:{name}"), "text": text } }),
    )
}
