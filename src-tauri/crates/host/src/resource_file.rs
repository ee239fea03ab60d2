//! A server's resource as a file on the user's disk.

use std::path::Path;

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use serde_json::{Value, json};

use crate::{Error, Result};

const MAX_NAME_BYTES: usize = 200;

/// The resource that a content block embeds. An image or a sound becomes one, named after its type.
pub fn in_block(block: &Value) -> Value {
    if block["type"] == "resource" {
        return block["resource"].clone();
    }
    let essence = block["mimeType"].as_str().and_then(|it| it.split(['+', ';']).next());
    let by_type = essence.map(|essence| essence.replace('/', "."));
    json!({ "name": block["name"].as_str().or(by_type.as_deref()), "blob": block["data"] })
}

pub fn bytes(resource: &Value) -> Result<Option<Vec<u8>>, String> {
    match (resource["text"].as_str(), resource["blob"].as_str()) {
        (Some(text), _) => Ok(Some(text.into())),
        (None, blob) => {
            let bytes = blob.map(|blob| STANDARD_PAD_INDIFFERENT.decode(blob)).transpose();
            bytes.map_err(|error| format!("`blob` is not base64: {error}"))
        }
    }
}

pub async fn write(path: &Path, bytes: Vec<u8>) -> Result<()> {
    tokio::fs::write(path, bytes).await.map_err(Error::file(path))
}

/// A plain name: no folder, nothing hidden in it, and not a hidden file.
pub fn name(resource: &Value) -> String {
    let from_uri = resource["uri"].as_str().map(|uri| {
        let path = uri.split(['?', '#']).next().unwrap_or_default();
        percent_encoding::percent_decode_str(path).decode_utf8_lossy()
    });
    let given = from_uri.or(resource["name"].as_str().map(Into::into)).unwrap_or_default();
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain =
        |it: char| !crate::text::is_hidden(it) && !it.is_control() && !r#"<>:"|?*"#.contains(it);
    let plain: String = last.chars().map(|it| if is_plain(it) { it } else { '_' }).collect();
    // The end is kept, as it says what kind of file this is.
    match plain[plain.ceil_char_boundary(plain.len().saturating_sub(MAX_NAME_BYTES))..]
        .trim_matches(['.', ' '])
    {
        "" => "download".into(),
        name => name.into(),
    }
}
