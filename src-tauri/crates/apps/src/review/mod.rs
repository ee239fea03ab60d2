//! The checks that the inspector and `vitrine test` share. `docs/testing-apps.md` lists the codes.

mod findings;
mod metadata;
mod result;
mod usage;

use serde::Serialize;
use ts_rs::TS;

pub use self::{
    findings::{allowing_entry, of_finding},
    metadata::{of_document, of_read, of_tool},
    result::of_result,
    usage::{Usage, of_usage},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
}

/// A fault of an app, for its author.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Issue {
    pub level: Level,
    /// Stable: scripts rely on it.
    pub code: &'static str,
    /// What is wrong, and then how to mend it.
    pub message: String,
}

impl Issue {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self { level: Level::Error, code, message: message.into() }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, code, message: message.into() }
    }
}

/// Each issue once, the errors first.
pub fn in_order(issues: impl IntoIterator<Item = Issue>) -> Vec<Issue> {
    let mut seen = std::collections::HashSet::new();
    let is_new = |issue: &Issue| seen.insert((issue.code, issue.message.clone()));
    let mut issues: Vec<_> = issues.into_iter().filter(is_new).collect();
    issues.sort_by_key(|issue| issue.level);
    issues
}
