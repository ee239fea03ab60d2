//! The variation in the sample figures and calendars.

/// A number in `0.0..1.0` that depends on `key` alone, so that sample data is the same everywhere.
pub fn noise(key: &str) -> f64 {
    // Written out because the standard library's hasher may change between releases.
    let hash = key.bytes().fold(0_u64, |hash, byte| {
        let mixed = (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    });
    (hash >> 11) as f64 / (1_u64 << 53) as f64
}
