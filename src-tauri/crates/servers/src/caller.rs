//! Whoever waits for a request, and whether anything sent on their behalf may have had an effect.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::{
    Progress, RequestError,
    failure::{Cause, Failure},
};

pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

#[derive(Default)]
pub struct Caller {
    pub on_progress: Option<OnProgress>,
    delivery: Mutex<Delivery>,
}

#[derive(Default)]
struct Delivery {
    /// Messages that have left and were not turned away.
    out: u32,
    withdrawn: bool,
}

impl Caller {
    pub fn new(on_progress: Option<OnProgress>) -> Arc<Self> {
        Arc::new(Self { on_progress, delivery: Mutex::default() })
    }

    /// A transport asks this just before a message's first byte leaves.
    pub fn dispatch(&self) -> Result<(), Failure> {
        let mut delivery = self.delivery.lock();
        if delivery.withdrawn {
            return Err(Cause::Rejected.because(RequestError::Cancelled.to_string()));
        }
        delivery.out += 1;
        Ok(())
    }

    /// The dispatched message certainly did not run.
    pub fn turned_away(&self) {
        self.delivery.lock().out -= 1;
    }

    /// Keeps back whatever has not left yet, and says whether anything has.
    pub fn withdraw(&self) -> bool {
        let mut delivery = self.delivery.lock();
        delivery.withdrawn = true;
        delivery.out > 0
    }

    /// What went wrong last does not tell whether the request ran; only the count does.
    pub fn conclude(&self, error: RequestError) -> RequestError {
        match (error, self.withdraw()) {
            (RequestError::NotSent(reason), true) => RequestError::Unanswered(reason),
            (error @ (RequestError::Cancelled | RequestError::Unanswered(_)), false) => {
                RequestError::NotSent(error.to_string())
            }
            (error, _) => error,
        }
    }
}

/// Withdraws when the request's future is dropped.
pub struct Waiting(pub Arc<Caller>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.withdraw();
    }
}
