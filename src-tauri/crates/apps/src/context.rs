//! What a view is told about its surroundings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

/// An inline view picks its height, up to this.
pub const MAX_INLINE_HEIGHT: u32 = 2000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DisplayMode {
    #[default]
    Inline,
    Fullscreen,
    Pip,
}

impl DisplayMode {
    pub const ALL: [Self; 3] = [Self::Inline, Self::Fullscreen, Self::Pip];

    /// The known modes of a JSON list.
    pub(crate) fn list(value: &Value) -> Option<Vec<Self>> {
        let modes = value.as_array()?.iter();
        Some(modes.filter_map(|mode| Self::deserialize(mode).ok()).collect())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// The part of the host context that is the same for every view. The shell reports it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub theme: Theme,
    /// The spec's style variables and no others: an unknown name fails the SDK's handshake.
    pub variables: BTreeMap<String, String>,
    pub locale: String,
    pub time_zone: String,
    pub touch: bool,
    pub hover: bool,
    /// The width that an inline view has before its own slot is laid out.
    pub inline_width: u32,
}

/// The room that one view has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Container {
    pub mode: DisplayMode,
    pub width: u32,
    /// `None` while the view picks its own height.
    pub height: Option<u32>,
}

/// The fields of the host context that can change while a view lives.
pub(crate) fn changing_fields(
    environment: &Environment,
    container: Container,
) -> Map<String, Value> {
    let dimensions = match container.height {
        Some(height) => json!({ "width": container.width, "height": height }),
        None => json!({ "width": container.width, "maxHeight": MAX_INLINE_HEIGHT }),
    };
    let capabilities = json!({ "touch": environment.touch, "hover": environment.hover });
    [
        ("theme", json!(environment.theme)),
        ("styles", json!({ "variables": environment.variables })),
        ("displayMode", json!(container.mode)),
        ("containerDimensions", dimensions),
        ("locale", json!(environment.locale)),
        ("timeZone", json!(environment.time_zone)),
        ("deviceCapabilities", capabilities),
    ]
    .into_iter()
    .map(|(name, value)| (name.to_owned(), value))
    .collect()
}
