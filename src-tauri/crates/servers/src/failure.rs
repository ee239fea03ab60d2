//! Why a server could not be reached, or stopped answering.

use std::error::Error;

use rmcp::transport::DynamicTransportError;

use crate::{MAX_MESSAGE_BYTES, RequestError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// Trying again cannot help until the user changes something.
    Unusable,
    /// Nothing reached the server.
    Unreachable,
    SignIn,
    /// The server turned the message away without acting on it.
    Rejected,
    /// The process ended, with this exit code.
    Exited(Option<i32>),
    /// The message may have arrived.
    Broken,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Failure {
    pub cause: Cause,
    pub reason: String,
}

impl Cause {
    pub fn because(self, reason: impl Into<String>) -> Failure {
        Failure { cause: self, reason: reason.into() }
    }
}

impl Failure {
    pub fn closed() -> Self {
        Cause::Broken.because("The connection to the server closed.")
    }

    pub fn oversized() -> Self {
        let limit = MAX_MESSAGE_BYTES / (1024 * 1024);
        Cause::Broken.because(format!("The server sent a message over {limit} MiB."))
    }
}

/// rmcp hands our own transport's failures back in a box.
impl From<DynamicTransportError> for Failure {
    fn from(boxed: DynamicTransportError) -> Self {
        match boxed.error.downcast::<Self>() {
            Ok(failure) => *failure,
            Err(error) => Cause::Broken.because(error.to_string()),
        }
    }
}

impl From<Failure> for RequestError {
    fn from(Failure { cause, reason }: Failure) -> Self {
        match cause {
            Cause::Exited(_) | Cause::Broken => Self::Unanswered(reason),
            _ => Self::NotSent(reason),
        }
    }
}

/// The innermost error is the one that names the cause: a refused port, a bad certificate.
pub fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
