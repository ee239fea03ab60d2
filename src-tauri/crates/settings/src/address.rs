//! Web addresses in the settings.

use url::Url;

use crate::{error::Fault, expand::Scope, node::Node, reference::has_reference};

fn parse(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "ws" | "wss") => Ok(url),
        Err(error) if error != url::ParseError::RelativeUrlWithoutBase => {
            Err(format!("is not a valid address: {error}"))
        }
        _ => Err("must begin with https:// or http://".into()),
    }
}

/// An address with a reference in it can be checked only once that has a value.
pub fn written(node: &Node) -> Result<String, Fault> {
    let text = node.text()?.trim().to_owned();
    if !has_reference(&text) {
        parse(&text).map_err(|complaint| node.fault(complaint))?;
    }
    Ok(text)
}

pub fn resolve(key: &str, text: &str, scope: &Scope) -> Result<Url, String> {
    let url =
        parse(scope.secret(text)?.expose()).map_err(|complaint| format!("{key:?} {complaint}"))?;
    if url.scheme().starts_with("ws") {
        return Err(format!(
            "{key:?} is a WebSocket address, which is not supported; use the https:// one"
        ));
    }
    Ok(url)
}
