//! MCP content blocks, as the user and the model get them.

use serde_json::{Value, json};
use vitrine_apps::{Document, limits::shorten};
use vitrine_models::Part;

/// The most text of one result or view context that the model gets.
pub const RESULT_BUDGET: usize = 50_000;
/// The same for what the user attaches to a message.
pub const ATTACHMENT_BUDGET: usize = 400_000;
const MAX_IMAGES: usize = 20;
/// In base64. Providers refuse larger ones.
pub const MAX_IMAGE_BYTES: usize = 5_000_000;
pub const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const FENCE: &str = "untrusted-data";

pub fn text_block(text: impl Into<String>) -> Value {
    json!({ "type": "text", "text": text.into() })
}

/// A result's `content`, or its `structuredContent` where that is all it has.
pub fn blocks_of(result: &Value) -> std::borrow::Cow<'_, [Value]> {
    match (result["content"].as_array(), &result["structuredContent"]) {
        (Some(blocks), _) if !blocks.is_empty() => blocks.into(),
        (_, Value::Null) => Vec::new().into(),
        (_, structured) => vec![text_block(structured.to_string())].into(),
    }
}

/// The first `bytes` of the blocks' text, and whether they hold anything more.
pub fn preview(blocks: &[Value], bytes: usize) -> (String, bool) {
    let mut preview = String::new();
    let mut has_more = false;
    for block in blocks.iter().filter(|block| Document::embedded_in(block).is_none()) {
        let Some(text) = block["text"].as_str() else {
            has_more = true;
            continue;
        };
        if !preview.is_empty() && preview.len() < bytes {
            preview.push('\n');
        }
        let end = text.floor_char_boundary(bytes.saturating_sub(preview.len()));
        preview.push_str(&text[..end]);
        has_more |= end < text.len();
    }
    (preview, has_more)
}

/// Plain text and image blocks within `budget` bytes of text, with every cut marked.
pub fn for_model(blocks: &[Value], budget: usize) -> Vec<Value> {
    let mut text = String::new();
    let mut left_out = 0;
    let mut images = Vec::new();
    for block in blocks {
        if let Some(image) = image_in(block).filter(|_| images.len() < MAX_IMAGES) {
            images.push(image);
            continue;
        }
        let (heading, body) = describe(block);
        let separator = if text.is_empty() { "" } else { "\n" };
        for piece in [separator, &heading, body] {
            let end = piece.floor_char_boundary(budget - text.len());
            let end = if left_out == 0 { end } else { 0 };
            text.push_str(&piece[..end]);
            left_out += piece.len() - end;
        }
    }
    if left_out > 0 {
        text.push_str(&format!("\n[Cut: {left_out} more bytes were left out.]"));
    }
    (!text.is_empty()).then(|| text_block(text)).into_iter().chain(images).collect()
}

fn image_in(block: &Value) -> Option<Value> {
    let (holder, key) = match block["type"].as_str()? {
        "image" => (block, "data"),
        "resource" => (&block["resource"], "blob"),
        _ => return None,
    };
    let mime_type = holder["mimeType"].as_str().filter(|found| IMAGE_TYPES.contains(found))?;
    let data = holder[key].as_str().filter(|data| data.len() <= MAX_IMAGE_BYTES)?;
    Some(json!({ "type": "image", "mimeType": mime_type, "data": data }))
}

fn describe(block: &Value) -> (String, &str) {
    let resource = &block["resource"];
    match (block["type"].as_str(), resource["text"].as_str()) {
        _ if Document::embedded_in(block).is_some() => ("[An interactive view.]".into(), ""),
        (Some("text"), _) => (String::new(), block["text"].as_str().unwrap_or_default()),
        (Some("resource"), Some(text)) => (format!("[Resource {}]\n", resource["uri"]), text),
        (Some("resource"), None) => {
            (format!("[Binary resource {}, left out.]", resource["uri"]), "")
        }
        (Some("resource_link"), _) => (
            format!("[Link to the resource {}] ", block["uri"]),
            block["description"].as_str().or(block["name"].as_str()).unwrap_or_default(),
        ),
        _ => (format!("[Content of type {}, left out.]", block["type"]), ""),
    }
}

/// From blocks that [`for_model`] made.
pub fn parts(blocks: &[Value]) -> Vec<Part> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let part = |block: &Value| match block["type"].as_str() {
        Some("image") => {
            Part::Image { mime_type: text(&block["mimeType"]), base64: text(&block["data"]) }
        }
        _ => Part::Text(text(&block["text"])),
    };
    blocks.iter().map(part).collect()
}

/// Marks text as data from `source`, in a frame that neither of them can close.
pub fn fence(source: &str, text: &str) -> String {
    let source = json!(source).to_string().replace('<', "\\u003c");
    let mut quoted = String::with_capacity(text.len());
    let mut copied = 0;
    for (start, _) in text.to_ascii_lowercase().match_indices(FENCE) {
        quoted.push_str(&text[copied..start]);
        quoted.push_str("untrusted data");
        copied = start + FENCE.len();
    }
    format!("<{FENCE} source={source}>\n{quoted}{}\n</{FENCE}>", &text[copied..])
}

pub fn fenced_parts(source: &str, blocks: &[Value]) -> Vec<Part> {
    let mut parts = parts(blocks);
    if !matches!(parts.first(), Some(Part::Text(_))) {
        parts.insert(0, Part::Text(String::new()));
    }
    for part in &mut parts {
        if let Part::Text(text) = part {
            *text = fence(source, text);
        }
    }
    parts
}

/// What to call a block that is not text.
pub fn name_of(block: &Value) -> String {
    let names = [
        &block["name"],
        &block["resource"]["uri"],
        &block["uri"],
        &block["mimeType"],
        &block["type"],
    ];
    shorten(names.into_iter().find_map(Value::as_str).unwrap_or_default(), 200)
}

/// Blocks that [`for_model`] made, for the user to read.
pub fn as_text(blocks: &[Value]) -> String {
    let lines: Vec<_> = blocks.iter().map(|it| it["text"].as_str().unwrap_or("[image]")).collect();
    lines.join("\n")
}
