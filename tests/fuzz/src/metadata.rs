//! The input is JSON, read as a tool, as a tool's result and as the result of `resources/read`.

use std::collections::BTreeSet;

use serde_json::Value;
use vitrine_apps::{Dialect, Document, Sandbox, ToolMeta, ViewMeta, explain_violation};

use crate::origin::assert_is_a_plain_source;

const DIRECTIVES: &str = "default-src script-src style-src img-src media-src font-src connect-src \
    frame-src object-src form-action base-uri";

pub fn check(input: &[u8]) {
    let Ok(value) = serde_json::from_slice::<Value>(input) else { return };
    check_visibility(&value);
    if let Some((_, Ok(document))) = Document::from_result(&value) {
        assert_eq!(document.dialect, Dialect::McpUi);
        assert_eq!(ViewMeta::of(&document), ViewMeta::default(), "a result grants itself nothing");
    }
    if let Ok(document) = Document::from_read("ui://view", &value, Some(&value)) {
        let meta = ViewMeta::of(&document);
        check_csp(&meta);
        let [directive, blocked] =
            ["directive", "blocked"].map(|key| value[key].as_str().unwrap_or_default());
        explain_violation(directive, blocked, meta.domains.as_ref(), None);
    }
}

fn check_visibility(tool: &Value) {
    let given = &tool["_meta"]["ui"]["visibility"];
    for name in ToolMeta::of(tool).visibility.names() {
        let is_listed = given.as_array().is_some_and(|names| names.iter().any(|it| it == name));
        assert!(given.is_null() || given == name || is_listed, "{given} lets in {name}");
    }
}

/// The CSP, the guard's list and what the user agrees to must name the same origins.
fn check_csp(meta: &ViewMeta) {
    let sandbox = Sandbox { domains: meta.domains.clone(), ..Sandbox::default() };
    let csp = sandbox.csp();
    assert!(http::HeaderValue::from_str(&csp).is_ok() && !csp.contains(','), "{csp}");
    let directives = csp.split("; ").map(|it| it.split_once(' ').expect("a name and sources"));
    assert!(directives.clone().map(|(name, _)| name).eq(DIRECTIVES.split(' ')), "{csp}");

    let reach = meta.reach();
    let mut connecting = BTreeSet::new();
    for (name, sources) in directives {
        let list = match name {
            "default-src" | "object-src" | "form-action" => "none",
            "connect-src" => "connectDomains",
            "frame-src" => "frameDomains",
            "base-uri" => "baseUriDomains",
            _ => "resourceDomains",
        };
        let is_fixed = |it: &&str| matches!(*it, "'none'" | "'self'" | "'unsafe-inline'" | "data:");
        let origins: Vec<_> = sources.split(' ').filter(|it| !is_fixed(it)).collect();
        origins.iter().copied().for_each(assert_is_a_plain_source);
        assert_eq!(reach[list].as_array().cloned().unwrap_or_default(), origins, "{name}");
        if name != "base-uri" {
            connecting.extend(origins.into_iter().map(String::from));
        }
    }
    assert_eq!(connecting, sandbox.allow_list().into_iter().map(String::from).collect());
}
