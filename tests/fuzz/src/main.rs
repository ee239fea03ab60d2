//! Hands libFuzzer's inputs to the target that `VITRINE_FUZZ` names.

#![no_main]

use std::{env, sync::LazyLock};

use vitrine_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = env::var("VITRINE_FUZZ").unwrap_or_default();
    TARGETS.into_iter().find(|(name, _)| *name == wanted).expect("VITRINE_FUZZ names a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
