//! What the log may say of a failure whose own words could quote a chat.

use std::{panic::PanicHookInfo, thread};

use serde_json::json;
use vitrine_apps::Finding;
use vitrine_servers::RequestError;

use crate::{Error, api::View};

pub fn of_error(error: &Error) -> String {
    match error {
        Error::Model(error) => error.without_detail().to_string(),
        Error::Server { server, cause } => match **cause {
            RequestError::Refused { code, .. } => {
                format!("{server} refused a request with the code {code}")
            }
            _ => format!("{server} did not answer a request"),
        },
        // A link comes from a chat, and an export is named after one.
        Error::Launch { cause, .. } => format!("A link or a file could not be opened: {cause}"),
        Error::File { cause, .. } => format!("A file could not be used: {cause}"),
        Error::Unusable(_) => "Some input could not be used".into(),
        other => other.to_string(),
    }
}

/// A script's error can quote the tool's result, so most findings are only named.
pub fn view_failed(View { server, tool, .. }: &View, finding: &Finding) {
    let cause = match finding {
        Finding::CouldNotStart { detail } => detail.clone(),
        _ => json!(finding)["code"].as_str().unwrap_or_default().into(),
    };
    tracing::info!("The view of {server}/{tool} failed: {cause}");
}

pub fn of_panic(panic: &PanicHookInfo) -> String {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    let message = panic.payload_as_str().unwrap_or_default();
    // What `unwrap`, an assertion or a bad slice quotes is the data at hand.
    let quote = message.find(['"', '\'']).into_iter().chain(message.find(" of `")).min();
    let message = quote.map_or(message.into(), |start| format!("{}…", &message[..start]));
    format!("Thread {} panicked at {place}: {message}", thread::current().name().unwrap_or("?"))
}
