//! Why a model did not answer.

use std::{error::Error, time::Duration};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::{provider::Provider, wire::Wire};

const MAX_DETAIL_CHARACTERS: usize = 500;

/// Each reads as a sentence for the user. `detail` is the provider's own text, without the key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("The provider \"{provider}\" cannot be used: {reason}")]
    Settings { provider: String, reason: String },
    #[error("There is no message to send to the model.")]
    NothingToSend,
    #[error("The provider \"{provider}\" could not be reached at {address}: {cause}")]
    Unreachable { provider: String, address: String, cause: String },
    #[error("The provider \"{provider}\" did not accept the API key: {detail}")]
    BadKey { provider: String, detail: String },
    #[error("The provider \"{provider}\" does not know the model \"{model}\": {detail}")]
    UnknownModel { provider: String, model: String, detail: String },
    #[error("The provider \"{provider}\" has no model API at {address}. Check its baseUrl.")]
    WrongAddress { provider: String, address: String },
    #[error("The provider \"{provider}\" is at its rate limit: {detail}")]
    RateLimited { provider: String, detail: String },
    #[error("The provider \"{provider}\" is overloaded: {detail}")]
    Overloaded { provider: String, detail: String },
    #[error("The request is more than the model of \"{provider}\" can hold: {detail}")]
    ContextFull { provider: String, detail: String },
    #[error("The provider \"{provider}\" refused the request: {detail}")]
    Refused { provider: String, detail: String },
    #[error("The provider \"{provider}\" failed: {detail}")]
    Failed { provider: String, detail: String },
    #[error("The reply from \"{provider}\" was cut short before it was complete.")]
    CutShort { provider: String },
    #[error("The reply from \"{provider}\" cannot be read: {reason}.")]
    Unreadable { provider: String, reason: &'static str },
}

impl ModelError {
    /// For the log. A provider's own text can quote the request.
    pub fn without_detail(&self) -> Self {
        use ModelError::*;
        let mut error = self.clone();
        match &mut error {
            BadKey { detail, .. }
            | UnknownModel { detail, .. }
            | RateLimited { detail, .. }
            | Overloaded { detail, .. }
            | ContextFull { detail, .. }
            | Refused { detail, .. }
            | Failed { detail, .. } => *detail = "(its own words are left out)".into(),
            Settings { .. }
            | NothingToSend
            | Unreachable { .. }
            | WrongAddress { .. }
            | CutShort { .. }
            | Unreadable { .. } => {}
        }
        error
    }
}

/// What went wrong in one attempt, before it is put into words.
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
pub enum Failure {
    /// The settings or credentials cannot be used, and why.
    Unusable(String),
    Unreachable(String),
    Reported(Report),
    NotAnApi,
    CutShort,
    Unreadable(&'static str),
}

/// An error that the provider sent, as an HTTP status or inside the stream.
#[derive(Debug)]
pub struct Report {
    status: u16,
    /// The provider's codes in lower case, such as `overloaded_error`.
    labels: String,
    pub message: String,
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub const TOO_LONG: Self = Self::Unreadable("it is longer than 16 MiB");

    /// Names the innermost cause only: the outer ones repeat the URL, whose query may be secret.
    pub fn unreachable(error: &(dyn Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(error), |&error| error.source()).last();
        Self::Unreachable(innermost.unwrap_or(error).to_string())
    }

    /// `model` is the model that was asked for, if one was.
    pub fn explain(self, source: &Provider, model: Option<&str>) -> ModelError {
        let provider = source.name.clone();
        let address = source.printable_address();
        let report = match self {
            Self::Unreachable(cause) => {
                return ModelError::Unreachable { provider, address, cause: source.redact(&cause) };
            }
            Self::Unusable(reason) => return ModelError::Settings { provider, reason },
            Self::NotAnApi => return ModelError::WrongAddress { provider, address },
            Self::CutShort => return ModelError::CutShort { provider },
            Self::Unreadable(reason) => return ModelError::Unreadable { provider, reason },
            Self::Reported(report) => report,
        };
        let detail = report.detail(source);
        match (report.status, model) {
            (_, Some(model)) if report.is_unknown_model() => {
                ModelError::UnknownModel { provider, model: model.to_owned(), detail }
            }
            _ if report.is_bad_key() => ModelError::BadKey { provider, detail },
            (300..400 | 405, _) => ModelError::WrongAddress { provider, address },
            // OpenRouter also answers 404 when no host of a model meets the request.
            (404, _) if !report.says(&["no endpoints found"]) => {
                ModelError::WrongAddress { provider, address }
            }
            _ if report.is_context_full() && source.wire == Wire::Ollama => {
                let detail = format!("{detail}. Raise the context length in Ollama's settings.");
                ModelError::ContextFull { provider, detail }
            }
            _ if report.is_context_full() => ModelError::ContextFull { provider, detail },
            _ if report.is_rate_limit() => ModelError::RateLimited { provider, detail },
            _ if report.is_overload() => ModelError::Overloaded { provider, detail },
            (400..500, _) => ModelError::Refused { provider, detail },
            _ => ModelError::Failed { provider, detail },
        }
    }
}

impl Report {
    pub fn from_response(status: reqwest::StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let mut report = match serde_json::from_str(body) {
            Ok(body) => Self::from_json(&body),
            // A gateway's error page is of no use in a sentence.
            Err(_) if body.trim_start().starts_with('<') => Self::from_json(&"".into()),
            Err(_) => Self::from_json(&body.into()),
        };
        if report.message.is_empty() {
            report.message = format!("HTTP {status}");
        }
        let header = |name| headers.get(name)?.to_str().ok();
        let milliseconds = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
        let wait = milliseconds.or_else(|| seconds(header("retry-after")?));
        report.retry_after = wait.or(report.retry_after);
        report.labels += &header("x-amzn-errortype").unwrap_or_default().to_lowercase();
        report.status = status.as_u16();
        report
    }

    /// Reads the error shapes of OpenAI, Anthropic, Gemini, Bedrock, Ollama and vLLM.
    pub fn from_json(body: &Value) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let message = [&error["message"], &error["Message"], error, &body["detail"]]
            .into_iter()
            .find_map(Value::as_str)
            .map_or_else(|| error.to_string(), str::to_owned);
        let status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let details = || error["details"].as_array().into_iter().flatten();
        let reasons = details().map(|detail| &detail["reason"]);
        let labels = [&error["type"], &error["code"]].into_iter().chain(reasons);
        let delay = details().find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
        Self {
            status: status.unwrap_or(500),
            labels: labels
                .filter_map(Value::as_str)
                .map(|label| label.to_lowercase() + " ")
                .collect(),
            message: message.split_whitespace().collect::<Vec<_>>().join(" "),
            retry_after: delay.and_then(seconds),
        }
    }

    /// The message, fit to be shown.
    pub fn detail(&self, source: &Provider) -> String {
        source.redact(&self.message).chars().take(MAX_DETAIL_CHARACTERS).collect()
    }

    /// Whether waiting may help.
    pub fn is_passing(&self) -> bool {
        self.is_rate_limit() || self.is_overload()
    }

    pub fn is_bad_key(&self) -> bool {
        let aws = ["unrecognizedclient", "invalidsignature", "expiredtoken"];
        self.status == 401
            || self.is_labelled(&["api_key_invalid"])
            || (self.status == 403
                && (self.is_labelled(&aws) || self.says(&["api key", "token has expired"])))
    }

    /// OpenAI also answers 429 when the account has run out of credit.
    fn is_rate_limit(&self) -> bool {
        (self.status == 429 || self.is_labelled(&["rate_limit", "throttling"]))
            && !self.is_labelled(&["insufficient_quota"])
    }

    pub fn is_context_full(&self) -> bool {
        let phrases = [
            "context length",
            "context window",
            "context size",
            "prompt is too long",
            "input is too long",
            "input token count",
        ];
        self.status == 413
            || self.is_labelled(&["context_length_exceeded", "exceed_context_size"])
            || self.says(&phrases)
    }

    fn is_overload(&self) -> bool {
        matches!(self.status, 502..=504 | 529)
            || self.is_labelled(&["overloaded", "serviceunavailable"])
    }

    fn is_unknown_model(&self) -> bool {
        let invalid = ["invalid model", "not a valid model", "unknown model", "model identifier"];
        self.is_labelled(&["model_not_found"])
            || (self.status == 404 && self.says(&["model"]) && !self.says(&["/models"]))
            || (self.status == 400 && self.says(&invalid))
    }

    fn is_labelled(&self, labels: &[&str]) -> bool {
        labels.iter().any(|label| self.labels.contains(label))
    }

    fn says(&self, phrases: &[&str]) -> bool {
        let message = self.message.to_lowercase();
        phrases.iter().any(|phrase| message.contains(phrase))
    }
}

fn seconds(number: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse().ok()?).ok()
}
