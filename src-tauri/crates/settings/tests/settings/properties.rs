use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;
use vitrine_settings::*;

use crate::{editing::add, support::*};

fn jumble(random: &mut Rng, parts: &[&str], most: usize) -> String {
    (0..random.usize(1..most)).map(|_| parts[random.usize(..parts.len())]).collect()
}

#[test]
fn any_run_of_edits_gives_the_settings_that_it_describes() {
    type Server = (String, bool, bool, BTreeSet<String>);
    let mut random = Rng::with_seed(1);
    for start in [
        "",
        "// kept",
        "{/* kept */}",
        "{\"servers\":null, // kept\n}",
        "{\"mcp\":{\"servers\":{ // kept\r\n}}}",
    ] {
        let scratch = Scratch::with(start);
        let mut expected: Vec<Server> = Vec::new();
        for _ in 0..50 {
            let name = ["a", "A", "b/c", "é\"\\", "#d"][random.usize(..5)];
            let (flag, tool) = (random.bool(), random.u8(..3).to_string());
            match (expected.iter().position(|server| server.0 == name), random.u8(..5)) {
                (None, _) => {
                    scratch.edit(add(name, "x"));
                    expected.push((name.into(), false, true, BTreeSet::new()));
                }
                (Some(index), 0) => {
                    scratch.edit(json!({ "type": "removeServer", "name": name }));
                    expected.remove(index);
                }
                (Some(index), 1) => {
                    scratch.edit(
                        json!({ "type": "setServerDisabled", "name": name, "disabled": flag }),
                    );
                    expected[index].1 = flag;
                }
                (Some(index), 2) => {
                    scratch.edit(json!({ "type": "setServerViews", "name": name, "views": flag }));
                    expected[index].2 = flag;
                }
                (Some(index), _) => {
                    scratch.edit(json!({ "type": "setToolDisabled", "server": name, "tool": tool, "disabled": flag }));
                    expected[index].3.remove(&tool);
                    expected[index].3.extend(flag.then_some(tool));
                }
            }
            let servers = scratch.load().servers.into_iter();
            let found = servers.map(|server| {
                (
                    server.name,
                    server.disabled,
                    server.views,
                    server.disabled_tools.into_iter().collect(),
                )
            });
            assert_eq!(found.collect::<Vec<Server>>(), expected);
            assert_eq!(
                scratch.text().contains("kept"),
                start.contains("kept"),
                "{}",
                scratch.text()
            );
        }
    }
}

#[test]
fn a_damaged_file_loads_or_names_a_line_that_exists() {
    let scratch = Scratch::empty();
    scratch.file.create_if_missing().unwrap();
    let original = scratch.text().replace("// \"", "\"");
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        let mut text = original.clone();
        let place = random.usize(..text.len());
        text.replace_range(
            place..=place,
            &jumble(&mut random, &["\"", "{", "}", "[", ",", ":", "é", "\n", "\\", "${", ""], 3),
        );
        scratch.write("settings.json", &text);
        match scratch.file.load() {
            Ok(_) => {}
            Err(SettingsError::Invalid { line, .. }) => assert!(line <= text.split('\n').count()),
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn any_argument_can_be_escaped_and_no_neighbour_exposes_a_token() {
    let parts =
        ["${", "}", "{", ":-", "A", "é", " ", "\"", "\\", "key=", "x://", "@", ":", "'", "/"];
    let mut random = Rng::with_seed(3);
    for _ in 0..1000 {
        let argument = jumble(&mut random, &parts, 9);
        let args = [&argument.replace("${", "$${"), "--token", "hunter22"];
        let settings = load(one_server(json!({ "command": "x", "args": args })));
        assert_eq!(stdio(&settings.servers[0]).args[0], argument);
        assert!(
            !settings.servers[0].summary.contains("hunter22"),
            "{}",
            settings.servers[0].summary
        );
        assert!(settings.secrets().contains(&Secret::new("hunter22")), "{argument}");
    }
}
