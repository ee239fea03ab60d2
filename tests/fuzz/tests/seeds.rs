//! The seeds, among them each input that once found a fault, pass in every run of the tests.

use std::{fs, panic::catch_unwind, path::Path};

#[test]
fn every_seed_passes_its_target() {
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds");
    assert_eq!(fs::read_dir(&seeds).unwrap().count(), vitrine_fuzz::TARGETS.len());
    for (name, target) in vitrine_fuzz::TARGETS {
        for file in fs::read_dir(seeds.join(name)).unwrap() {
            let path = file.unwrap().path();
            let input = fs::read(&path).unwrap();
            assert!(catch_unwind(|| target(&input)).is_ok(), "{}", path.display());
        }
    }
}
