//! Globs over names and paths.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{error::Fault, syntax::Choices};

/// Ends every glob and name. The glob library takes names for paths, and misses some that end in `.`.
const END: &str = "$";

#[derive(Debug, Clone)]
pub struct Names(GlobSet);

impl Names {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            // Such a glob would silently match nothing, which disarms a rule that denies.
            if pattern.is_empty() || pattern.trim() != pattern {
                return Err(format!("the glob {pattern:?} is empty or has a space at one end"));
            }
            let glob = GlobBuilder::new(&(with_single_stars(pattern) + END))
                .backslash_escape(true)
                .build();
            set.add(glob.map_err(|error| format!("bad glob {pattern:?}: {}", error.kind()))?);
        }
        set.build().map(Self).map_err(|error| error.to_string())
    }

    pub fn compile(patterns: &Choices<String>) -> Result<Self, Fault> {
        Self::new(patterns.get_ref().0.iter().map(String::as_str))
            .map_err(|message| Fault::at(patterns, message))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.is_match([name, END].concat())
    }
}

/// To the glob library `**` means folders, and `**/` would match every name.
fn with_single_stars(pattern: &str) -> String {
    let (mut escaped, mut after_star) = (false, false);
    let kept = pattern.chars().filter(|letter| {
        let is_star = *letter == '*' && !escaped;
        escaped = *letter == '\\' && !escaped;
        !(std::mem::replace(&mut after_star, is_star) && is_star)
    });
    kept.collect()
}
