use fastrand::Rng;
use vitrine_policy::{Caller, Decision, Policy, PolicyError, STRICT};

use crate::{addresses::origin_matches, call, policy};

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn word(random: &mut Rng, letters: &[char]) -> String {
    (0..random.usize(1..5)).map(|_| pick(random, letters)).collect()
}

fn star_matches(glob: &str, name: &str) -> bool {
    match glob.split_once('*') {
        None => glob == name,
        Some((head, tail)) => name
            .strip_prefix(head)
            .is_some_and(|rest| (0..=rest.len()).any(|skip| star_matches(tail, &rest[skip..]))),
    }
}

#[test]
fn the_strictest_matching_rule_wins_in_any_order() {
    let decisions = [("allow", Decision::Allow), ("ask", Decision::Ask), ("deny", Decision::Deny)];
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let rules: Vec<_> = (0..random.usize(..6))
            .map(|_| (word(&mut random, &['a', '.', '/', '*', '*']), pick(&mut random, &decisions)))
            .collect();
        let fallback = pick(&mut random, &decisions);
        let mut text = format!("fallback = '{}'\n", fallback.0);
        for (glob, (decision, _)) in &rules {
            text +=
                &format!("[[rule]]\naction = 'call'\ntool = '{glob}'\ndecision = '{decision}'\n");
        }
        let policy = policy(&text);
        for _ in 0..20 {
            let tool = word(&mut random, &['a', 'b', '.', '/']);
            let matching = rules.iter().filter(|(glob, _)| star_matches(glob, &tool));
            let expected = matching.map(|(_, (_, decision))| *decision).max().unwrap_or(fallback.1);
            assert_eq!(
                policy.decide("s", call(&tool, Caller::Model)).decision,
                expected,
                "{tool}\n{text}"
            );
        }
    }
}

#[test]
fn a_verdict_on_a_wildcard_agrees_with_the_verdicts_on_its_hosts() {
    let hosts = ["a.test", "b.a.test", "c.b.a.test", "d.c.b.a.test", "ba.test", "x.ba.test"];
    let wildcards = ["*.a.test", "*.b.a.test", "*.ba.test"];
    let mut random = Rng::with_seed(2);
    let address = |random: &mut Rng, hosts: &[&str], ports: &[&str]| {
        format!(
            "{}://{}{}",
            pick(random, &["https", "wss", "http"]),
            pick(random, hosts),
            pick(random, ports)
        )
    };
    let either = [&hosts[..], &wildcards].concat();
    let mut compared = 0;
    for _ in 0..20_000 {
        let pattern = address(&mut random, &either, &["", ":443", ":81", ":*"]);
        let declared = address(&mut random, &wildcards, &["", ":81", ":*"]);
        let site = address(&mut random, &hosts, &["", ":443", ":81"]);
        if origin_matches("allow", &declared, &site) {
            compared += 1;
            let case = format!("{pattern} {declared} {site}");
            assert!(
                origin_matches("allow", &pattern, &declared)
                    <= origin_matches("allow", &pattern, &site),
                "{case}"
            );
            assert!(
                origin_matches("deny", &pattern, &site)
                    <= origin_matches("deny", &pattern, &declared),
                "{case}"
            );
        }
    }
    assert!(compared > 500);
}

#[test]
fn a_damaged_policy_parses_or_names_a_line_that_exists() {
    let mut random = Rng::with_seed(3);
    for _ in 0..1000 {
        let mut letters: Vec<char> = STRICT.chars().collect();
        for _ in 0..3 {
            let place = random.usize(..letters.len());
            letters[place] = pick(&mut random, &['"', '[', ']', '\n', '=', 'é', '*', '{', '\\']);
        }
        let text: String = letters.into_iter().collect();
        match Policy::parse("mine", &text) {
            Ok(policy) => assert_eq!(policy.text(), text),
            Err(PolicyError::Invalid { line, .. }) => assert!(line <= text.split('\n').count()),
            Err(other) => panic!("{other}"),
        }
    }
}
