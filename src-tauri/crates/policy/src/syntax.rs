//! The shape of a policy file.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{self, IntoDeserializer, value::SeqAccessDeserializer},
};
use toml::Spanned;

use crate::{Action, Caller, Decision};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyText {
    pub fallback: Option<Decision>,
    pub trust_read_only: Option<Choices<String>>,
    #[serde(default)]
    pub pin_html: bool,
    #[serde(default)]
    pub rule: Vec<Spanned<RuleText>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[rule]] table")]
pub struct RuleText {
    pub name: Option<String>,
    pub action: Choices<ActionKind>,
    pub decision: Decision,
    pub server: Option<Choices<String>>,
    pub tool: Option<Choices<String>>,
    pub caller: Option<Choices<Caller>>,
    pub read_only: Option<Spanned<bool>>,
    pub destructive: Option<Spanned<bool>>,
    pub open_world: Option<Spanned<bool>>,
    pub origin: Option<Choices<String>>,
    pub local: Option<Spanned<bool>>,
    pub permission: Option<Choices<String>>,
    pub url: Option<Choices<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Call,
    Origin,
    Permission,
    LocalCode,
    Link,
    Message,
    Download,
    Sampling,
    Any,
}

impl ActionKind {
    pub fn includes(self, action: Action) -> bool {
        let kind = match action {
            Action::Call { .. } => Self::Call,
            Action::Origin { .. } => Self::Origin,
            Action::Permission { .. } => Self::Permission,
            Action::LocalCode => Self::LocalCode,
            Action::Link { .. } => Self::Link,
            Action::Message => Self::Message,
            Action::Download => Self::Download,
            Action::Sampling { .. } => Self::Sampling,
        };
        self == kind || self == Self::Any
    }
}

pub type Choices<T> = Spanned<OneOrMany<T>>;

/// Not an untagged enum, whose errors would not name the value at fault.
pub struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrManyVisitor(PhantomData)).map(Self)
    }
}

struct OneOrManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for OneOrManyVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        T::deserialize(text.into_deserializer()).map(|only| vec![only])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }
}
