//! How often something may happen.

use std::time::Duration;

use tokio::time::Instant;

/// Allows `count` at once, and `count` in each `period` after that.
#[derive(Debug)]
pub struct Rate {
    period: Duration,
    step: Duration,
    /// When everything taken so far will have been earned.
    earned_at: Instant,
}

impl Rate {
    pub fn new(count: u32, period: Duration) -> Self {
        Self { period, step: period / count, earned_at: Instant::now() }
    }

    /// Takes one, or says how long until there is one.
    pub fn take(&mut self) -> Result<(), Duration> {
        let now = Instant::now();
        let earned_at = self.earned_at.max(now) + self.step;
        match (earned_at - now).checked_sub(self.period) {
            Some(wait) if !wait.is_zero() => Err(wait),
            _ => {
                self.earned_at = earned_at;
                Ok(())
            }
        }
    }
}
