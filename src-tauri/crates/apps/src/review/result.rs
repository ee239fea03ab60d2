//! Whether the result of a tool with a view also serves the model, and hosts that show no views.

use std::collections::HashSet;

use serde_json::Value;

use super::Issue;
use crate::limits::quote;

/// About a thousand tokens.
const BULKY_BYTES: usize = 4000;
/// Enough to tell whether a text repeats the data.
const SAMPLED_VALUES: usize = 200;
/// Words that say that there is a view, and nothing of what it shows.
const FILLER: &str = "a above an app been below chart complete completed data displayed displaying \
    done has here in interactive is loaded null object ok okay opened please ready rendered \
    rendering result results s see showing shown success successful successfully the this true ui \
    undefined view widget your";

pub fn of_result(result: &Value) -> Vec<Issue> {
    let blocks = result["content"].as_array().into_iter().flatten();
    let text = blocks.filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
    if result["isError"] == true {
        let message = format!(
            "The tool answered with an error ({}). Mend the tool, or its arguments.",
            quote(&text)
        );
        return vec![Issue::error("tool-failed", message)];
    }
    let mut issues = Vec::new();
    if says_nothing(&text) {
        let found = match text.trim() {
            "" => "has no text".into(),
            text => format!("says only \"{}\"", quote(text)),
        };
        issues.push(Issue::warning(
            "no-text-fallback",
            format!("The result {found}. Say in content what the view shows: the model, and hosts without views, get nothing else."),
        ));
    }
    if let Some(bytes) = bytes_sent_twice(result, &text) {
        issues.push(Issue::warning(
            "bulky-result",
            format!("The model gets {bytes} bytes of the data that the view gets too. Put a short summary in content, and the data in structuredContent or _meta."),
        ));
    }
    issues
}

fn says_nothing(text: &str) -> bool {
    words(text).all(|word| FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn bytes_sent_twice(result: &Value, text: &str) -> Option<usize> {
    let data = &result["structuredContent"];
    // With no content, the model is given the structured data in its place.
    if result["content"].as_array().is_none_or(Vec::is_empty) {
        return Some(data.to_string().len()).filter(|bytes| *bytes > BULKY_BYTES);
    }
    let is_data = || text.trim_start().starts_with(['{', '[']) || repeats(text, data);
    (text.len() > BULKY_BYTES && is_data()).then_some(text.len())
}

/// Whether most of the first values of `data` stand in `text`, in whatever layout.
fn repeats(text: &str, data: &Value) -> bool {
    let (mut sample, mut pending) = (Vec::new(), vec![data]);
    while let Some(value) = pending.pop().filter(|_| sample.len() < SAMPLED_VALUES) {
        match value {
            Value::Array(items) => pending.extend(items.iter().take(SAMPLED_VALUES)),
            Value::Object(fields) => pending.extend(fields.values()),
            Value::String(value) => sample.push(value.clone()),
            Value::Number(value) => sample.push(value.to_string()),
            _ => {}
        }
    }
    let known: HashSet<_> = words(text).collect();
    let found = sample.iter().filter(|value| words(value).all(|word| known.contains(word)));
    found.count() * 2 > sample.len() && data.to_string().len() > BULKY_BYTES / 2
}
