//! Follows a view's height, and stops where the view only echoes the height that it was given.

use std::time::{Duration, Instant};

use crate::MAX_INLINE_HEIGHT;

const MIN_HEIGHT: u32 = 24;
/// A shrink this small is rounding, and leaves nothing cut off.
const TINY_SHRINK: u32 = 2;
/// Reports further apart than this did not cause each other.
const ECHO_GAP: Duration = Duration::from_secs(1);
/// An animation does not keep one exact rule for this many heights.
const LOOP_LENGTH: usize = 7;

pub struct Sizer {
    /// The latest heights that were applied in quick succession. Never empty.
    run: Vec<u32>,
    last_change: Option<Instant>,
    /// What a looping view answers to the present height.
    echo: Option<u32>,
}

impl Sizer {
    pub fn new(height: u32) -> Self {
        Self { run: vec![height], last_change: None, echo: None }
    }

    pub fn height(&self) -> u32 {
        self.run[self.run.len() - 1]
    }

    pub fn is_damping(&self) -> bool {
        self.echo.is_some()
    }

    /// What follows a click or a key is the user's doing, however regular.
    pub fn user_acted(&mut self) {
        self.last_change = None;
    }

    pub fn report(&mut self, height: f64, now: Instant) {
        // A view that has not drawn yet says 0.
        if height < 1.0 {
            return;
        }
        let wanted = (height.ceil() as u32).clamp(MIN_HEIGHT, MAX_INLINE_HEIGHT);
        let current = self.height();
        if self.echo == Some(wanted) || (wanted <= current && current - wanted <= TINY_SHRINK) {
            return;
        }
        self.echo = None;
        if self.last_change.is_none_or(|last| now.duration_since(last) > ECHO_GAP) {
            self.run = vec![current];
        } else if self.run.len() == LOOP_LENGTH {
            self.run.remove(0);
        }
        self.last_change = Some(now);
        self.run.push(wanted);
        if self.run.len() == LOOP_LENGTH && follows_one_rule(&self.run) {
            // Settle on the tallest height whose echo is known, so that nothing is cut off.
            let tallest = self.run.windows(2).max_by_key(|pair| pair[0]).expect("the run is long");
            self.echo = Some(tallest[1]);
            self.run = vec![tallest[0]];
        }
    }
}

/// Whether each height comes from the one before by the same step or ratio, or they alternate.
fn follows_one_rule(run: &[u32]) -> bool {
    let holds = |rule: fn(f64, f64, f64) -> bool| {
        run.windows(3).all(|three| rule(three[0].into(), three[1].into(), three[2].into()))
    };
    holds(|first, second, third| third - second == second - first)
        || holds(|first, second, third| (third - second * second / first).abs() <= 1.5)
        || holds(|first, _, third| third == first)
}
