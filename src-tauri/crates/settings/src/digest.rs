//! Stable hashes, fit to be stored.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// Hashes JSON so that the borders between parts count.
pub fn digest(parts: &Value) -> String {
    hex::encode(Sha256::digest(parts.to_string()))
}
