//! What a frame says beside the reply: the model's reasoning in words, and the tokens used.

use serde_json::Value;

use super::{Wire, items, text};
use crate::Usage;

impl Wire {
    pub fn thought(self, frame: &Value) -> Option<String> {
        match self {
            Self::Chat => {
                let choice = &frame["choices"][0];
                let delta = choice.get("delta").unwrap_or(&choice["message"]);
                text(&delta["reasoning_content"]).or_else(|| text(&delta["reasoning"]))
            }
            Self::Responses => match frame["type"].as_str()? {
                "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                    text(&frame["delta"])
                }
                "response.reasoning_summary_part.done" => Some("\n\n".into()),
                _ => None,
            },
            Self::Anthropic => text(&frame["delta"]["thinking"]),
            Self::Gemini => {
                let parts = items(&frame["candidates"][0]["content"]["parts"]);
                let thoughts = parts.filter(|part| part["thought"] == true);
                thoughts.filter_map(|part| text(&part["text"])).reduce(|all, more| all + &more)
            }
            Self::Bedrock => text(&frame["contentBlockDelta"]["delta"]["reasoningContent"]["text"]),
            Self::Ollama => text(&frame["message"]["thinking"]),
        }
    }

    /// Counts are totals so far, and a frame may give only one of the two.
    pub fn usage(self, frame: &Value) -> Usage {
        let (counts, input, output): (_, &[&str], &[&str]) = match self {
            Self::Chat => (&frame["usage"], &["prompt_tokens"], &["completion_tokens"]),
            Self::Responses => (&frame["response"]["usage"], &["input_tokens"], &["output_tokens"]),
            Self::Anthropic => (
                frame.get("usage").unwrap_or(&frame["message"]["usage"]),
                &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"],
                &["output_tokens"],
            ),
            Self::Gemini => (
                &frame["usageMetadata"],
                &["promptTokenCount"],
                &["candidatesTokenCount", "thoughtsTokenCount"],
            ),
            Self::Bedrock => (
                &frame["metadata"]["usage"],
                &["inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"],
                &["outputTokens"],
            ),
            Self::Ollama => (frame, &["prompt_eval_count"], &["eval_count"]),
        };
        let sum = |names: &[&str]| {
            names.iter().filter_map(|name| counts[name].as_u64()).fold(0, u64::saturating_add)
        };
        Usage { input: sum(input), output: sum(output) }
    }
}
