//! The Content Security Policy of a view, built from parsed origins alone.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;
use url::Url;

use crate::{
    Finding, Origin, Permission,
    limits::{ORIGINS_PER_LIST, quote},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub enum CspField {
    #[serde(rename = "connectDomains")]
    Connect,
    #[serde(rename = "resourceDomains")]
    Resource,
    #[serde(rename = "frameDomains")]
    Frame,
    #[serde(rename = "baseUriDomains")]
    BaseUri,
}

impl CspField {
    pub const ALL: [Self; 4] = [Self::Connect, Self::Resource, Self::Frame, Self::BaseUri];

    pub fn key(self) -> &'static str {
        match self {
            Self::Connect => "connectDomains",
            Self::Resource => "resourceDomains",
            Self::Frame => "frameDomains",
            Self::BaseUri => "baseUriDomains",
        }
    }
}

/// The four origin lists of `_meta.ui.csp`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Domains(BTreeSet<(CspField, Origin)>);

impl Domains {
    /// Entries that are not origins are dropped, and reported in `findings`.
    pub fn parse(csp: &Map<String, Value>, findings: &mut Vec<Finding>) -> Self {
        let mut domains = BTreeSet::new();
        for field in CspField::ALL {
            let mut drop_entry = |entry: &Value, reason: String| {
                let entry = entry.as_str().map_or_else(|| quote(&entry.to_string()), quote);
                findings.push(Finding::EntryDropped { field, entry, reason });
            };
            let entries = match csp.get(field.key()) {
                None | Some(Value::Null) => continue,
                Some(Value::Array(entries)) => entries,
                Some(other) => {
                    drop_entry(other, "it is not a list".into());
                    continue;
                }
            };
            for entry in entries.iter().take(ORIGINS_PER_LIST) {
                match entry.as_str().map(str::parse::<Origin>) {
                    Some(Ok(origin)) => _ = domains.insert((field, origin)),
                    Some(Err(error)) => drop_entry(entry, error.to_string()),
                    None => drop_entry(entry, "it is not text".into()),
                }
            }
            if let Some(first_extra) = entries.get(ORIGINS_PER_LIST) {
                drop_entry(first_extra, format!("a list ends after {ORIGINS_PER_LIST} entries"));
            }
        }
        Self(domains)
    }

    pub fn list(&self, field: CspField) -> impl Iterator<Item = &Origin> {
        self.0.iter().filter(move |(of, _)| *of == field).map(|(_, origin)| origin)
    }

    pub fn origins(&self) -> BTreeSet<&Origin> {
        self.0.iter().map(|(_, origin)| origin).collect()
    }

    pub fn keeping(&self, keep: impl Fn(&Origin) -> bool) -> Self {
        Self(self.0.iter().filter(|(_, origin)| keep(origin)).cloned().collect())
    }

    /// Whether `field` lists an origin that `url` falls under.
    pub fn declares(&self, field: CspField, url: &Url) -> bool {
        let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) else {
            return false;
        };
        let scheme = format!("{}:", url.scheme());
        self.list(field).any(|it| it.covers(host, port) && it.to_string().starts_with(&scheme))
    }
}

/// What one view has been granted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sandbox {
    /// `None` when the view has no `csp` at all, which gets the spec's stricter default.
    pub domains: Option<Domains>,
    pub permissions: Vec<Permission>,
    /// Eval, WebAssembly and `blob:` or `data:` code. They add no network reach.
    pub local_code: bool,
}

impl Sandbox {
    pub fn csp(&self) -> String {
        use CspField::{BaseUri, Connect, Frame, Resource};

        let declared_self = if self.domains.is_some() { "'self'" } else { "" };
        let directives = [
            ("default-src", "", None, ""),
            (
                "script-src",
                "'self' 'unsafe-inline'",
                Some(Resource),
                "'unsafe-eval' 'wasm-unsafe-eval' blob: data:",
            ),
            ("style-src", "'self' 'unsafe-inline'", Some(Resource), "blob: data:"),
            ("img-src", "'self' data:", Some(Resource), "blob:"),
            ("media-src", "'self' data:", Some(Resource), "blob:"),
            ("font-src", declared_self, Some(Resource), "blob: data:"),
            ("connect-src", declared_self, Some(Connect), "blob: data:"),
            ("frame-src", "", Some(Frame), ""),
            ("object-src", "", None, ""),
            // The spec leaves form posts open. A view's own submit handlers still run.
            ("form-action", "", None, ""),
        ];
        let mut policy: Vec<String> = directives
            .into_iter()
            .map(|(name, fixed, field, local)| {
                let mut sources = vec![fixed.to_owned()];
                sources.extend(field.into_iter().flat_map(|field| self.sources(field)));
                sources.extend(self.local_code.then(|| local.to_owned()));
                directive(name, sources, "'none'")
            })
            .collect();
        policy.push(directive("base-uri", self.sources(BaseUri), "'self'"));
        if self.local_code {
            // Without this, workers would fall back to `script-src` on some engines only.
            let mut sources = vec!["'self' blob: data:".to_owned()];
            sources.extend(self.sources(Resource));
            policy.push(directive("worker-src", sources, "'none'"));
        }
        policy.join("; ")
    }

    /// Where the egress guard lets the view connect.
    pub fn allow_list(&self) -> Vec<Origin> {
        let connecting = self.domains.iter().flat_map(|domains| &domains.0);
        let origins: BTreeSet<_> = connecting
            .filter(|(field, _)| *field != CspField::BaseUri)
            .map(|(_, origin)| origin.clone())
            .collect();
        origins.into_iter().collect()
    }

    /// Whether this grants nothing that `other` does not.
    pub fn is_within(&self, other: &Self) -> bool {
        let none = Domains::default();
        let others = other.domains.as_ref().unwrap_or(&none);
        self.domains.as_ref().is_none_or(|domains| domains.0.is_subset(&others.0))
            && self.permissions.iter().all(|permission| other.permissions.contains(permission))
            && (other.local_code || !self.local_code)
    }

    /// `hostCapabilities.sandbox`.
    pub(crate) fn capability(&self) -> Value {
        let permissions: Map<_, _> = self
            .permissions
            .iter()
            .map(|permission| (permission.key().into(), json!({})))
            .collect();
        let csp: Map<_, _> = CspField::ALL
            .into_iter()
            .map(|field| (field.key().into(), json!(self.sources(field))))
            .collect();
        json!({ "permissions": permissions, "csp": csp })
    }

    fn sources(&self, field: CspField) -> Vec<String> {
        self.domains.iter().flat_map(|domains| domains.list(field)).map(Origin::to_string).collect()
    }
}

fn directive(name: &str, mut sources: Vec<String>, when_empty: &str) -> String {
    sources.retain(|source| !source.is_empty());
    if sources.is_empty() {
        format!("{name} {when_empty}")
    } else {
        format!("{name} {}", sources.join(" "))
    }
}

/// What a CSP violation means to the user. `declared` tells a refused origin from an undeclared one.
pub fn explain_violation(
    directive: &str,
    blocked: &str,
    declared: Option<&Domains>,
    granted: Option<&Domains>,
) -> Finding {
    let family = directive.split('-').next().unwrap_or_default();
    let field = match family {
        "script" | "style" | "img" | "media" | "font" | "worker" => Some(CspField::Resource),
        "connect" => Some(CspField::Connect),
        "frame" | "child" => Some(CspField::Frame),
        "base" => Some(CspField::BaseUri),
        _ => None,
    };
    let scheme = blocked.split(':').next().unwrap_or_default();
    if matches!(scheme, "eval" | "wasm-eval" | "blob" | "data") {
        return match field {
            Some(CspField::Resource | CspField::Connect) => Finding::NeedsLocalCode,
            _ => Finding::OriginBlocked { origin: format!("{scheme}:"), field: None },
        };
    }
    let url = Url::parse(blocked).ok();
    let Some((origin, url)) = url.as_ref().and_then(|url| Some((Origin::of(url)?, url))) else {
        return Finding::OriginBlocked { origin: quote(blocked), field: None };
    };
    let is_in = |domains: Option<&Domains>| {
        domains.zip(field).is_some_and(|(domains, field)| domains.declares(field, url))
    };
    match origin.to_string() {
        origin if is_in(granted) => Finding::RedirectBlocked { origin },
        name if is_in(declared) => Finding::AccessRefused { name },
        origin => Finding::OriginBlocked { origin, field },
    }
}
