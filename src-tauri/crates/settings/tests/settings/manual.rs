//! The manual and the schema say what the code does.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::*;

const MANUAL: &str = include_str!("../../../../../docs/settings.md");

fn schema() -> Value {
    serde_json::from_str(include_str!("../../../../../docs/settings.schema.json")).unwrap()
}

#[test]
fn every_example_loads_without_a_warning_and_fits_the_schema() {
    let first_run = Scratch::empty();
    first_run.file.create_if_missing().unwrap();
    let uncommented = first_run.text().replace("// \"", "\"");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([root.join("README.md")]).filter(|it| it.extension().unwrap() == "md");
    let manual: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
    let blocks = manual.split("```json").skip(1).map(|block| block.split("```").next().unwrap());
    let examples: Vec<&str> = blocks
        .map(|block| block.trim_start_matches('c'))
        .filter(|block| block.contains("\"mcpServers\":") || block.contains("\"providers\":"))
        .chain([uncommented.as_str()])
        .collect();
    assert!(examples.len() > 6);
    let validator = jsonschema::validator_for(&schema()).unwrap();
    for example in examples {
        let settings = load(example);
        assert!(settings.servers.len() + settings.providers.len() > 0, "{example}");
        assert!(settings.warnings.is_empty(), "{:?}", settings.warnings);
        let value: Value =
            jsonc_parser::parse_to_serde_value(example, &Default::default()).unwrap();
        validator.validate(&value).unwrap();
    }
}

/// The other direction, that each key read is in the schema, is asserted wherever one is read.
#[test]
fn every_key_in_the_schema_is_read_and_documented() {
    let schema = schema();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let (program, remote) =
        (json!({ "command": "x" }), json!({ "url": "https://a.test", "oauth": {} }));
    let file = json!({ "mcpServers": { "program": program, "remote": remote }, "providers": { "openai": {} } });
    for (definition, places) in [
        ("", &[""][..]),
        ("/definitions/server", &["/mcpServers/program", "/mcpServers/remote"]),
        ("/definitions/oauth", &["/mcpServers/remote/oauth"]),
        ("/definitions/provider", &["/providers/openai"]),
    ] {
        for key in schema.pointer(definition).unwrap()["properties"].as_object().unwrap().keys() {
            let is_refused_at = |place: &&str| {
                let mut file = file.clone();
                file.pointer_mut(place).unwrap()[key] = json!([[]]);
                !validator.is_valid(&file) && Scratch::with(file).file.load().is_err()
            };
            assert!(places.iter().any(is_refused_at), "{key}");
            assert_contains(MANUAL, key);
        }
    }
}
