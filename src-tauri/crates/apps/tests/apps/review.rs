use serde_json::{Value, json};
use vitrine_apps::{
    Dialect, Document, ViewMeta,
    review::{self, Issue, Usage},
};

fn codes(issues: Vec<Issue>) -> Vec<&'static str> {
    issues.into_iter().map(|issue| issue.code).collect()
}

fn of_result(text: &str, data: &Value) -> Vec<&'static str> {
    let content = json!([{ "type": "text", "text": text }]);
    codes(review::of_result(&json!({ "content": content, "structuredContent": data })))
}

#[test]
fn a_fallback_must_say_something_however_short() {
    for useless in ["", " \n", "OK", "{}", "Here is your chart!", "[object Object]"] {
        assert_eq!(of_result(useless, &Value::Null), ["no-text-fallback"], "{useless}");
    }
    for useful in ["42", "Rolled 3, 5.", "晴れ", "The chart shows that sales fell."] {
        assert_eq!(of_result(useful, &Value::Null), [""; 0], "{useful}");
    }
}

#[test]
fn long_text_is_bulky_only_if_it_repeats_the_data() {
    let rows: Vec<_> =
        (0..400).map(|id| json!({ "id": id, "name": format!("pear{id}") })).collect();
    let table: String = (0..400).map(|id| format!("| {id} | pear{id} |\n")).collect();
    let data = json!({ "rows": rows });
    assert_eq!(of_result(&table, &data), ["bulky-result"]);
    assert_eq!(of_result(&"A long essay on fruit. ".repeat(400), &data), [""; 0]);
    assert_eq!(of_result("400 pears", &data), [""; 0]);
    let alone = review::of_result(&json!({ "content": [], "structuredContent": data }));
    assert_eq!(codes(alone), ["no-text-fallback", "bulky-result"]);
}

#[test]
fn a_views_settings_on_its_tool_are_sent_to_the_resource() {
    let ui = json!({ "resourceUri": "ui://a/b", "csp": {}, "visibility": ["agent"] });
    let issues = review::of_tool(&json!({ "_meta": { "ui": ui } }));
    assert!(issues[0].message.contains("belong in its resource's _meta.ui"), "{issues:?}");
    assert_eq!(codes(issues), ["unknown-metadata"; 2]);
    // The SDK writes both keys.
    let both = json!({ "ui": { "resourceUri": "ui://a/b" }, "ui/resourceUri": "ui://a/b" });
    assert_eq!(review::of_tool(&json!({ "_meta": both })), []);
}

#[test]
fn what_is_reached_or_named_counts_as_used() {
    let csp = json!({ "resourceDomains": ["https://*.tiles.example"] });
    let meta = json!({ "ui": { "csp": csp, "permissions": { "geolocation": {} } } });
    let unused = |html: &str, result, targets| {
        let (uri, dialect) = ("ui://a/b".into(), Dialect::McpApps);
        let document = Document { uri, dialect, html: html.into(), meta: meta.clone() };
        codes(review::of_usage(&Usage {
            meta: &ViewMeta::of(&document),
            html,
            result,
            targets,
            tallest: 2500.0,
            unnamed_controls: &[],
            ignored_teardown: false,
        }))
    };
    let both = ["unused-origin", "unused-permission"];
    assert_eq!(unused("", None, vec!["tiles.example:443", "a.tiles.example:80"]), both);
    assert_eq!(unused("", None, vec!["a.tiles.example:443"]), both[1..]);
    assert_eq!(unused("", None, vec!["https://a.tiles.example"]), both[1..]);
    assert_eq!(
        unused("getCurrentPosition", Some("https://b.tiles.example/1.png"), vec![]),
        both[2..]
    );
    assert_eq!(unused(r#"<script src="https://a.tiles.example/map.js">"#, None, vec![]), both[2..]);
}
