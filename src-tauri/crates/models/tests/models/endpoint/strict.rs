//! Small checks from which the rules are made.

use serde_json::Value;

pub type Checked<T = ()> = Result<T, String>;

pub fn need(holds: bool, rule: &str) -> Checked {
    if holds { Ok(()) } else { Err(format!("broken rule: {rule}")) }
}

/// `known` is a list of field names with spaces between them.
pub fn only(object: &Value, known: &str) -> Checked {
    let mut names = object.as_object().into_iter().flatten().map(|(name, _)| name);
    let unknown = names.find(|name| !known.split(' ').any(|known| known == *name));
    need(unknown.is_none(), &format!("no field is unknown, as {unknown:?} is"))
}

/// A list may be absent, but not empty.
pub fn list(value: &Value) -> Checked<&[Value]> {
    match value {
        Value::Null => Ok(&[]),
        Value::Array(items) if !items.is_empty() => Ok(items),
        _ => Err(format!("broken rule: {value} should be a list with something in it")),
    }
}

pub fn text(value: &Value) -> Checked<String> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    text.map(str::to_owned).ok_or(format!("broken rule: {value} should be text that is not blank"))
}

pub fn word(value: &Value, longest: usize, punctuation: &str) -> Checked<String> {
    let word = text(value)?;
    let is_legal = |letter: char| letter.is_ascii_alphanumeric() || punctuation.contains(letter);
    need(
        word.len() <= longest && word.chars().all(is_legal),
        &format!("{word} matches its pattern"),
    )?;
    Ok(word)
}

pub fn at_most(value: &Value, highest: f64) -> Checked {
    let is_in_range = value.as_f64().is_some_and(|number| (0.0..=highest).contains(&number));
    need(value.is_null() || is_in_range, "a number is in its range")
}

/// Every object at any depth that `is_wanted`.
pub fn count(value: &Value, is_wanted: &dyn Fn(&Value) -> bool) -> usize {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.values().collect(),
        Value::Array(items) => items.iter().collect(),
        _ => return 0,
    };
    usize::from(is_wanted(value))
        + children.iter().map(|child| count(child, is_wanted)).sum::<usize>()
}
