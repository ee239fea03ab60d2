//! The arguments that say who meets and about what, checked as they are read.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const MOST_PEOPLE: usize = 12;
const LONGEST_NAME: usize = 80;
const LONGEST_TOPIC: usize = 200;

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Names")]
pub struct Participants(pub Vec<String>);

/// Models often send one string where the schema asks for a list.
#[derive(Deserialize)]
#[serde(untagged, expecting = "participants must be a list of names")]
enum Names {
    List(Vec<String>),
    Sentence(String),
}

impl TryFrom<Names> for Participants {
    type Error = String;

    fn try_from(names: Names) -> Result<Self, String> {
        let given = match names {
            Names::List(names) => names,
            Names::Sentence(names) => {
                names.replace(" and ", ",").split([',', ';']).map(Into::into).collect()
            }
        };
        let mut people: Vec<String> = Vec::new();
        for name in given.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            if name.chars().count() > LONGEST_NAME {
                return Err(format!("a name has at most {LONGEST_NAME} characters"));
            }
            if !people.iter().any(|known| known.to_lowercase() == name.to_lowercase()) {
                people.push(name.into());
            }
            if people.len() > MOST_PEOPLE {
                return Err(format!("a meeting has at most {MOST_PEOPLE} participants"));
            }
        }
        if people.is_empty() {
            return Err("name at least one participant".into());
        }
        Ok(Self(people))
    }
}

impl Default for Participants {
    fn default() -> Self {
        Self(vec!["Ada Okafor".into(), "Ben Ito".into()])
    }
}

impl JsonSchema for Participants {
    fn schema_name() -> Cow<'static, str> {
        "Participants".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "array",
            "items": { "type": "string", "maxLength": LONGEST_NAME },
            "minItems": 1,
            "maxItems": MOST_PEOPLE,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Topic(pub String);

impl TryFrom<String> for Topic {
    type Error = String;

    fn try_from(topic: String) -> Result<Self, String> {
        match topic.trim().chars().count() {
            0 => Ok(Self::default()),
            1..=LONGEST_TOPIC => Ok(Self(topic.trim().into())),
            _ => Err(format!("a topic has at most {LONGEST_TOPIC} characters")),
        }
    }
}

impl Default for Topic {
    fn default() -> Self {
        Self("Catch-up".into())
    }
}

impl JsonSchema for Topic {
    fn schema_name() -> Cow<'static, str> {
        "Topic".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "maxLength": LONGEST_TOPIC })
    }
}
