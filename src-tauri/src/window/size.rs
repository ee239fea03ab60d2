//! The window's size, kept from one run to the next.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "window.json";

/// The width and height are those of the window when it is not maximised.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Size {
    pub width: i32,
    pub height: i32,
    pub maximized: bool,
}

impl Size {
    pub fn load(data_dir: &Path) -> Self {
        let saved = fs::read(data_dir.join(FILE_NAME)).ok();
        let saved = saved.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let saved = saved.filter(|size: &Self| size.width > 0 && size.height > 0);
        saved.unwrap_or(Self { width: 1100, height: 780, maximized: false })
    }

    pub fn save(self, data_dir: &Path) {
        if let Err(error) = fs::write(data_dir.join(FILE_NAME), serde_json::json!(self).to_string())
        {
            tracing::warn!("The window's size was not saved: {error}");
        }
    }
}
