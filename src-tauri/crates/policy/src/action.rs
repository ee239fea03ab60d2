//! What a policy is asked, and what it answers.

use serde::Deserialize;

/// Ordered from the loosest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Caller {
    Model,
    View,
    User,
    Server,
}

/// What a server claims about a tool.
#[derive(Clone, Copy, Default, Debug)]
pub struct Hints {
    /// True only once the user or the policy has accepted the claim.
    pub read_only: bool,
    pub destructive: bool,
    pub open_world: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Call {
        tool: &'a str,
        caller: Caller,
        hints: Hints,
    },
    /// An origin as a view declares it, so its host may begin with `*.`.
    Origin {
        origin: &'a str,
        local: bool,
    },
    /// `camera`, `microphone`, `geolocation` or `clipboardWrite`.
    Permission {
        name: &'a str,
    },
    LocalCode,
    Link {
        url: &'a str,
    },
    Message,
    Download,
    Sampling {
        caller: Caller,
    },
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub decision: Decision,
    /// The policy's name, then the rule's name, its line, or `fallback`.
    pub rule: String,
}
