//! What a request can do without, and the words in which providers refuse each such thing.
//!
//! Endpoints do not say beforehand what a model takes, and a table of models would go stale.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Caching,
    EarlyArguments,
    /// Asking for the tokens used, where they are not sent anyway.
    Usage,
    /// Asking for the model's reasoning in words.
    Thoughts,
    /// `max_tokens`, which OpenAI's reasoning models know as `max_completion_tokens`.
    OldLimitName,
    /// The ids that the calls came with. Mistral takes only nine letters and digits.
    CallIds,
    Reasoning,
    Temperature,
    StopSequences,
    /// Given up first, so that one damaged image does not cost every later one.
    OlderImages,
    /// Without this remedy, one image in a result would end a chat with a model that only reads.
    Images,
}

/// Names of our own fields. A refusal that holds one is not the fault of the tool it points at.
pub const FIELDS: &[(Extra, &[&str])] = &[
    (Extra::Caching, &["cache_control", "cachepoint", "prompt caching"]),
    (Extra::EarlyArguments, &["eager_input_streaming"]),
    (Extra::Usage, &["stream_options", "include_usage"]),
    (Extra::OldLimitName, &["max_completion_tokens"]),
];

/// Ordinary words, which a tool's name or schema may hold too.
pub const TOPICS: &[(Extra, &[&str])] = &[
    (Extra::CallIds, &["tool call id"]),
    (Extra::Temperature, &["temperature"]),
    (Extra::StopSequences, &["'stop'", "stop_sequences", "stopsequences", "stop sequence"]),
    (Extra::Thoughts, &["thinking", "thoughts", "reasoning"]),
    (Extra::Reasoning, &["thinking", "reasoning", "signature", "encrypted"]),
    (Extra::OlderImages, &["image"]),
    (Extra::Images, &["image", "multimodal", "multi-modal", "vision"]),
];

const LIMIT_WORDS: [&str; 5] =
    ["max_tokens", "maxtokens", "max_completion_tokens", "max_output_tokens", "maximum tokens"];
/// The longest replies of older models.
const LOWER_LIMITS: [u32; 2] = [8192, 4096];

/// The extras that have not been refused.
#[derive(Clone, Copy)]
pub struct Extras(u16);

impl Extras {
    pub const ALL: Self = Self(u16::MAX);

    pub fn has(self, extra: Extra) -> bool {
        self.0 & (1 << extra as u8) != 0
    }

    pub fn without(self, extra: Extra) -> Self {
        Self(self.0 & !(1 << extra as u8))
    }
}

/// The extras of `table` that a refusal, in lower case, speaks of.
pub fn named_in(refusal: &str, table: &[(Extra, &[&str])]) -> Vec<Extra> {
    let named = table.iter().filter(|(_, words)| words.iter().any(|word| refusal.contains(word)));
    named.map(|(extra, _)| *extra).collect()
}

/// The limit to try next, if a refusal, in lower case, speaks of the reply's length.
pub fn lower_limit(refusal: &str, limit: u32) -> Option<u32> {
    let is_about_limit = LIMIT_WORDS.iter().any(|word| refusal.contains(word));
    LOWER_LIMITS.into_iter().find(|&lower| is_about_limit && lower < limit)
}
