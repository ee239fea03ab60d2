//! YAML as a JSON value, in which an argument written 3.10 does not become 3.1.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{SettingsError, document::number_as_written};

pub fn parse(name: &str, text: &str) -> Result<Value, SettingsError> {
    let value = yaml_serde::from_str(text)
        .and_then(|shape| Shaped(&shape).deserialize(yaml_serde::Deserializer::from_str(text)));
    value.map_err(|error| {
        let (line, column) =
            error.location().map_or((1, 1), |place| (place.line(), place.column()));
        // The parser takes the text to end with a line break, whether or not it does.
        let last_line = text.rsplit('\n').next().unwrap_or_default();
        let end = (text.split(['\n', '\r']).count(), last_line.chars().count() + 1);
        let (line, column) = (line, column).min(end);
        SettingsError::Invalid { file: name.to_owned(), line, column, message: error.to_string() }
    })
}

/// The parser gives a number's text only when asked for text, so a first reading shows where to ask.
struct Shaped<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for Shaped<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Number(_) => Ok(number_as_written(&String::deserialize(deserializer)?)),
            Value::Array(_) | Value::Object(_) => deserializer.deserialize_any(self),
            _ => Value::deserialize(deserializer),
        }
    }
}

impl<'de> Visitor<'de> for Shaped<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key that appears only once")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(Shaped(&self.0[list.len()]))? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            let value = entries.next_value_seed(Shaped(&self.0[&key]))?;
            map.insert(key, value);
        }
        Ok(map.into())
    }
}
