//! Reading typed values out of JSON, with faults that know their place.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::{
    error::Fault,
    spelling::{look_up, same_word, suggestion},
};

/// The published schema is also the list of known keys, so the two cannot drift apart.
static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../docs/settings.schema.json"))
        .expect("the schema is JSON")
});

#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    pub keys: Vec<String>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, keys: Vec::new() }
    }

    pub fn key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    /// `complaint` continues a sentence that begins with this value's name.
    pub fn fault(&self, complaint: impl AsRef<str>) -> Fault {
        let name = match self.keys.as_slice() {
            [] => "the file".to_owned(),
            keys => format!("{:?}", keys.join(".")),
        };
        Fault { keys: self.keys.clone(), message: format!("{name} {}", complaint.as_ref()) }
    }

    fn mismatch(&self, expected: &str) -> Fault {
        let found = match self.value {
            Value::Null => "null",
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::String(_) => "text",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
        };
        self.fault(format!("must be {expected}, not {found}"))
    }

    fn typo<'k>(&self, known: impl Iterator<Item = &'k str>) -> Option<Fault> {
        let meant = suggestion(self.key(), known)?;
        Some(self.fault(format!("is not a setting; did you mean {meant:?}?")))
    }

    /// The value that this text names in `table`.
    pub fn choice<T: Copy>(&self, table: &[(&str, T)], expected: &str) -> Result<T, Fault> {
        let text = self.text()?;
        look_up(&text, table).ok_or_else(|| {
            self.fault(match suggestion(&text, table.iter().map(|(name, _)| *name)) {
                Some(meant) => format!("cannot be {text:?}; did you mean {meant:?}?"),
                None => format!("must be {expected}"),
            })
        })
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        let keys = self.keys.iter().cloned().chain([key.to_owned()]).collect();
        Self { value, keys }
    }

    pub fn text(&self) -> Result<String, Fault> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.mismatch("text in quotes"))
    }

    /// For arguments and variables, where people leave the quotes off a port or a `true`.
    pub fn scalar(&self) -> Result<String, Fault> {
        match self.value {
            Value::Bool(_) | Value::Number(_) => Ok(self.value.to_string()),
            _ => self.text(),
        }
    }

    pub fn flag(&self) -> Result<bool, Fault> {
        let flag = self.scalar().ok().and_then(|text| text.to_lowercase().parse().ok());
        flag.ok_or_else(|| self.mismatch("true or false"))
    }

    pub fn positive_number(&self) -> Result<f64, Fault> {
        let number = self.scalar().ok().and_then(|text| text.parse::<f64>().ok());
        match number {
            Some(number) if number > 0.0 && number.is_finite() => Ok(number),
            Some(_) => Err(self.fault("must be more than 0")),
            None => Err(self.mismatch("a number")),
        }
    }

    pub fn count<T: TryFrom<u64>>(&self) -> Result<T, Fault> {
        let number = self.positive_number()?;
        if number.fract() != 0.0 {
            return Err(self.fault("must be a whole number"));
        }
        T::try_from(number as u64).map_err(|_| self.fault("is too large"))
    }

    pub fn list(&self) -> Result<Vec<String>, Fault> {
        let items =
            self.value.as_array().ok_or_else(|| self.mismatch("a list, such as [\"a\", \"b\"]"))?;
        let items = items.iter().enumerate();
        items.map(|(index, item)| self.child(&index.to_string(), item).scalar()).collect()
    }

    pub fn one_or_list(&self) -> Result<Vec<String>, Fault> {
        match self.value {
            Value::String(only) => Ok(vec![only.clone()]),
            _ => self.list(),
        }
    }

    fn object(&self) -> Result<&'a Map<String, Value>, Fault> {
        self.value.as_object().ok_or_else(|| self.mismatch("an object in { }"))
    }

    /// A key whose value is null counts as absent.
    pub fn entries(&self) -> Result<Vec<Self>, Fault> {
        let present = self.object()?.iter().filter(|(_, value)| !value.is_null());
        Ok(present.map(|(key, value)| self.child(key, value)).collect())
    }

    /// `definition` points at this object's description in the schema.
    pub fn fields(&self, definition: &str) -> Result<Fields<'a>, Fault> {
        let known = SCHEMA.pointer(definition).and_then(|schema| schema["properties"].as_object());
        Ok(Fields {
            entries: self.entries()?,
            known: known.expect("the schema has this definition"),
        })
    }
}

pub struct Fields<'a> {
    entries: Vec<Node<'a>>,
    known: &'static Map<String, Value>,
}

impl<'a> Fields<'a> {
    pub fn merged(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self
    }

    pub fn all(&self, spellings: &[&str]) -> impl Iterator<Item = &Node<'a>> {
        debug_assert!(
            spellings.iter().all(|key| self.known.contains_key(*key)),
            "{spellings:?} not in the schema"
        );
        self.entries.iter().filter(|entry| spellings.iter().any(|key| same_word(key, entry.key())))
    }

    /// Reads the one value that is given under any of `spellings`.
    pub fn read<T>(
        &self,
        spellings: &[&str],
        convert: impl FnOnce(&Node<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut found = self.all(spellings);
        let Some(first) = found.next() else {
            return Ok(None);
        };
        match found.find(|other| other.value != first.value) {
            Some(other) => {
                Err(other.fault(format!("means the same as {:?}; keep one of them", first.key())))
            }
            None => convert(first).map(Some),
        }
    }

    pub fn unknown(&self) -> impl Iterator<Item = &Node<'a>> {
        self.entries
            .iter()
            .filter(|entry| !self.known.keys().any(|key| same_word(key, entry.key())))
    }

    /// Other unknown keys are taken to be another host's, and pass in silence.
    pub fn typos(&self) -> impl Iterator<Item = Fault> {
        self.unknown().filter_map(|entry| entry.typo(self.known.keys().map(String::as_str)))
    }

    /// Explains a missing key by its misspelling, if there is one.
    pub fn typo_of(&self, wanted: &[&str]) -> Option<Fault> {
        self.unknown().find_map(|entry| entry.typo(wanted.iter().copied()))
    }
}
