//! How a tool answers: text for the model, and structured content for the view.

use std::fmt::Display;

use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::json;

pub type Reply = Result<CallToolResult, Failure>;

pub fn reply(text: &str, structured: &impl Serialize) -> Reply {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(serde_json::to_value(structured)?);
    Ok(result)
}

/// Becomes an `isError` result, which the model and the view can both read and act on.
#[derive(Debug)]
pub struct Failure {
    code: &'static str,
    message: String,
}

impl Failure {
    pub fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new("internal_error", error)
    }
}

impl IntoCallToolResult for Failure {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        let Self { code, message } = self;
        let mut result =
            CallToolResult::error(vec![ContentBlock::text(format!("{message} ({code})"))]);
        result.structured_content = Some(json!({ "code": code, "message": message }));
        Ok(result.into())
    }
}

pub fn with_commas(number: i64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
