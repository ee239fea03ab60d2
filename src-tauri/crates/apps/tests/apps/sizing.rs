use std::time::{Duration, Instant};

use vitrine_apps::{MAX_INLINE_HEIGHT, Sizer};

/// Lets a view answer each new height with `echo`, and returns where it comes to rest.
fn settle(echo: impl Fn(f64) -> f64) -> Sizer {
    let mut sizer = Sizer::new(400);
    let start = Instant::now();
    for frame in 0..200 {
        sizer.report(echo(sizer.height().into()), start + Duration::from_millis(16) * frame);
    }
    sizer
}

#[test]
fn a_view_that_creeps_smaller_keeps_its_height() {
    assert_eq!(settle(|height| height - 1.0).height(), 400);
    assert_eq!(settle(|height| height - 8.0).height(), 400);
    assert_eq!(settle(|height| height * 0.9).height(), 400);
}

#[test]
fn a_view_that_grows_by_its_margin_is_stopped_early() {
    let sizer = settle(|height| height + 16.0);
    assert!(sizer.is_damping());
    assert_eq!(sizer.height(), 480);
}

#[test]
fn a_view_that_flips_between_two_heights_gets_the_taller() {
    assert_eq!(settle(|height| if height == 400.0 { 415.0 } else { 400.0 }).height(), 415);
}

#[test]
fn rows_that_stream_in_are_followed_to_the_end() {
    let mut sizer = Sizer::new(100);
    let now = Instant::now();
    for rows in 1..=10 {
        sizer.report(f64::from(100 + 30 * rows), now);
    }
    assert_eq!(sizer.height(), 400);
    assert!(!sizer.is_damping());
}

#[test]
fn heights_stay_in_bounds() {
    let mut sizer = Sizer::new(100);
    sizer.report(-5.0, Instant::now());
    assert_eq!(sizer.height(), 100);
    sizer.report(1e300, Instant::now());
    assert_eq!(sizer.height(), MAX_INLINE_HEIGHT);
}
