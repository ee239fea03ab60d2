//! What the audit log and the log keep of a value: no secrets, and a bounded size.

use serde_json::{Map, Value};
use vitrine_settings::{masked, names_credential};

const REDACTED: &str = "[redacted]";
const TEXT_BYTES: usize = 4 * 1024;
const VALUE_BYTES: usize = 8 * 1024;
/// Stands for the quotes and commas of each item, so that many small ones count too.
const ITEM_BYTES: usize = 8;

#[derive(Default)]
pub struct Redactor {
    /// The longest first.
    secrets: Vec<String>,
}

impl Redactor {
    pub fn new(secrets: Vec<String>) -> Self {
        Self { secrets }
    }

    pub fn secrets(&self) -> &[String] {
        &self.secrets
    }

    pub fn text(&self, text: &str) -> String {
        // A cut must not leave the first half of a secret behind.
        let mut end = text.floor_char_boundary(TEXT_BYTES);
        for secret in &self.secrets {
            let start = text.floor_char_boundary(end.saturating_sub(secret.len()));
            let around = &text[start..text.floor_char_boundary(end + secret.len() - 1)];
            if let Some(found) = around.rfind(secret) {
                end = end.max(start + found + secret.len());
            }
        }
        let hide = |text: String, secret: &String| text.replace(secret, REDACTED);
        let kept = masked(&self.secrets.iter().fold(text[..end].to_owned(), hide));
        if end < text.len() { format!("{kept}… ({} bytes)", text.len()) } else { kept }
    }

    pub fn value(&self, value: &Value) -> Value {
        self.within(value, &mut { VALUE_BYTES })
    }

    fn within(&self, value: &Value, room: &mut usize) -> Value {
        *room = room.saturating_sub(ITEM_BYTES);
        match value {
            Value::String(text) => self.spend(text, room).into(),
            Value::Array(items) => {
                let mut kept = Vec::new();
                for item in items {
                    if *room == 0 {
                        kept.push("…".into());
                        break;
                    }
                    kept.push(self.within(item, room));
                }
                kept.into()
            }
            Value::Object(fields) => {
                let mut kept = Map::new();
                for (key, field) in fields {
                    if *room == 0 {
                        kept.insert("…".into(), Value::Null);
                        break;
                    }
                    let hidden = names_credential(key) && !field.is_boolean();
                    let field = if hidden { REDACTED.into() } else { self.within(field, room) };
                    kept.insert(self.spend(key, room), field);
                }
                kept.into()
            }
            other => other.clone(),
        }
    }

    fn spend(&self, text: &str, room: &mut usize) -> String {
        let kept = self.text(text);
        *room = room.saturating_sub(kept.len());
        kept
    }
}
