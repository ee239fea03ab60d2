//! Policies, from their text to their verdicts.

mod addresses;
mod errors;
mod format;
mod properties;
mod rules;
mod shipped;

use vitrine_policy::{Action, Caller, Hints, Policy};

fn policy(text: &str) -> Policy {
    Policy::parse("mine", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn call(tool: &str, caller: Caller) -> Action<'_> {
    Action::Call { tool, caller, hints: Hints::default() }
}

/// One of each kind that the user does not start.
fn unprompted_actions() -> [Action<'static>; 9] {
    [
        call("search", Caller::Model),
        call("search", Caller::View),
        Action::Origin { origin: "https://example.com", local: false },
        Action::Permission { name: "camera" },
        Action::LocalCode,
        Action::Link { url: "https://example.com/" },
        Action::Message,
        Action::Download,
        Action::Sampling { caller: Caller::Server },
    ]
}
