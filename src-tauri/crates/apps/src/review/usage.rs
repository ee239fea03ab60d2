//! What a view did in one run, set against what it declares.

use url::Url;

use super::Issue;
use crate::{CspField, Origin, Permission, ViewMeta};

/// Five times what an inline view is given.
const RUNAWAY_HEIGHT: f64 = 10_000.0;

pub struct Usage<'a> {
    pub meta: &'a ViewMeta,
    pub html: &'a str,
    /// The call's result as JSON, or `None` if the tool was not called.
    pub result: Option<&'a str>,
    /// What it tried to reach, allowed or not: origins, or a host and a port.
    pub targets: Vec<&'a str>,
    /// The greatest height that it asked for.
    pub tallest: f64,
    pub unnamed_controls: &'a [String],
    pub ignored_teardown: bool,
}

pub fn of_usage(usage: &Usage) -> Vec<Issue> {
    let mut issues = Vec::new();
    // What only a click would reach is still named in the page or its data.
    let is_used = |origin: &Origin| {
        let mut texts = [usage.html, usage.result.unwrap_or_default()].into_iter();
        usage
            .targets
            .iter()
            .filter_map(|it| address(it))
            .any(|(host, port)| origin.covers(&host, port))
            || texts.any(|text| text.contains(origin.host()))
    };
    let domains = usage.meta.domains.as_ref();
    // Code from elsewhere can use anything without the page showing it.
    let has_other_code = domains.is_some_and(|domains| {
        let sources = domains.list(CspField::Resource).chain(domains.list(CspField::Frame));
        sources.into_iter().any(is_used) && loads_code(usage.html)
    });
    for origin in domains.iter().flat_map(|domains| domains.origins()).filter(|it| !is_used(it)) {
        let unseen = usage.result.map_or(" (a tool's result might)", |_| "");
        issues.push(Issue::warning(
            "unused-origin",
            format!("The view declares {origin}, but neither reached nor names it{unseen}. Remove it from _meta.ui.csp if it is not needed: users are asked about each origin."),
        ));
    }
    let is_unused = |permission: &&Permission| {
        !has_other_code && !signs_of(**permission).iter().any(|sign| usage.html.contains(sign))
    };
    for permission in usage.meta.permissions.iter().filter(is_unused) {
        issues.push(Issue::warning(
            "unused-permission",
            format!("The view declares {}, but has no code that uses it. Remove it from _meta.ui.permissions.", permission.key()),
        ));
    }
    if usage.tallest > RUNAWAY_HEIGHT {
        issues.push(Issue::warning(
            "runaway-size",
            format!("The view asked for a height of {} px. Keep within containerDimensions.maxHeight, and page or scroll the rest.", usage.tallest.ceil()),
        ));
    }
    if !usage.unnamed_controls.is_empty() {
        issues.push(Issue::warning(
            "unnamed-control",
            format!(
                "A screen reader has no name for {}. Give each a label, text or an aria-label.",
                usage.unnamed_controls.join(", ")
            ),
        ));
    }
    if usage.ignored_teardown {
        issues.push(Issue::warning(
            "unanswered-teardown",
            "The view did not answer ui/resource-teardown, so hosts wait before they close it. Answer with an empty result.",
        ));
    }
    issues
}

fn address(target: &str) -> Option<(String, u16)> {
    if target.contains("://") {
        let url = Url::parse(target).ok()?;
        return Some((url.host_str()?.into(), url.port_or_known_default()?));
    }
    let (host, port) = target.rsplit_once(':')?;
    Some((host.into(), port.parse().ok()?))
}

fn loads_code(html: &str) -> bool {
    let mut scripts = html.split("<script").skip(1).filter_map(|rest| rest.split('>').next());
    scripts.any(|tag| tag.contains("src=")) || html.contains("<iframe") || html.contains("import(")
}

fn signs_of(permission: Permission) -> &'static [&'static str] {
    match permission {
        Permission::Camera => &["getUserMedia"],
        Permission::Microphone => &["getUserMedia", "SpeechRecognition"],
        Permission::Geolocation => &["getCurrentPosition", "watchPosition"],
        Permission::ClipboardWrite => &["clipboard", "execCommand"],
    }
}
