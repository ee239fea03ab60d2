//! Enum arguments that forgive a model's spelling, for hosts that do not enforce the schema.

use serde::{Deserialize, Deserializer, Serialize, de};

pub trait Choice: Copy + Default + Serialize + 'static {
    const NOUN: &str;
    const ALL: &[Self];

    /// Other accepted spellings, in lower case and without spaces or punctuation.
    fn synonyms(self) -> &'static [&'static str];

    /// Drops the parts of a spelling that say nothing.
    fn simplify(spelling: String) -> String {
        spelling
    }

    /// The spelling in the schema.
    fn name(self) -> String {
        let name = serde_json::to_value(self).unwrap_or_default();
        name.as_str().unwrap_or_default().to_owned()
    }
}

fn bare(spelling: &str) -> String {
    spelling.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}

/// For `#[serde(deserialize_with)]`. Null or blank gives the default.
pub fn lenient<'de, D: Deserializer<'de>, C: Choice>(deserializer: D) -> Result<C, D::Error> {
    let given = Option::<String>::deserialize(deserializer)?.unwrap_or_default();
    let spelling = C::simplify(bare(&given));
    if spelling.is_empty() {
        return Ok(C::default());
    }
    let matches =
        |choice: &C| bare(&choice.name()) == spelling || choice.synonyms().contains(&&*spelling);
    C::ALL.iter().copied().find(matches).ok_or_else(|| {
        let names: Vec<_> = C::ALL.iter().map(|choice| choice.name()).collect();
        let (noun, names) = (C::NOUN, names.join(", "));
        de::Error::custom(format!("there is no {noun} {given:?}; use one of: {names}"))
    })
}
