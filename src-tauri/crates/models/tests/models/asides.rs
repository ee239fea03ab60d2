//! Reasoning in words, tokens used, and a request that is more than the model holds.

use serde_json::{Value, json};
use vitrine_models::{Event, ModelError, Usage};

use crate::endpoint::{Format::*, answers::*, *};

/// A frame that thinks "Hm", and one that counts 30 tokens in and 7 out.
fn asides(format: Format) -> [Value; 2] {
    match format {
        Chat => [
            chat_delta(json!({ "reasoning": "Hm" })),
            json!({ "choices": [], "usage": { "prompt_tokens": 30, "completion_tokens": 7 } }),
        ],
        Responses => [
            json!({ "type": "response.reasoning_summary_text.delta", "delta": "Hm" }),
            json!({ "response": { "usage": { "input_tokens": 30, "output_tokens": 7 } } }),
        ],
        Anthropic => [
            anthropic_delta(9, json!({ "type": "thinking_delta", "thinking": "Hm" })),
            json!({ "usage": { "input_tokens": 5, "cache_read_input_tokens": 25, "output_tokens": 7 } }),
        ],
        Gemini => [
            gemini_part(json!({ "text": "Hm", "thought": true })),
            json!({ "usageMetadata": { "promptTokenCount": 30, "candidatesTokenCount": 3, "thoughtsTokenCount": 4 } }),
        ],
        Ollama => [
            ollama_message(json!({ "thinking": "Hm" })),
            json!({ "prompt_eval_count": 30, "eval_count": 7 }),
        ],
        Bedrock => [
            bedrock_delta(9, json!({ "reasoningContent": { "text": "Hm" } })),
            json!({ "metadata": { "usage": { "inputTokens": 30, "outputTokens": 7 } } }),
        ],
    }
}

#[tokio::test]
async fn reasoning_and_tokens_come_apart_from_the_text() {
    for format in FORMATS {
        let frames = [asides(format).to_vec(), format.frames("Yes.", &[], Stop::Finished)];
        let heard = hello_with(format, format.stream(frames.concat())).await;
        assert_eq!(heard.text(), "Yes.");
        for event in [Event::Thought("Hm".into()), Event::Usage(Usage { input: 30, output: 7 })] {
            assert!(heard.events.contains(&event), "{format:?}: {:?}", heard.events);
        }
    }
}

#[tokio::test]
async fn tokens_are_read_from_what_llama_server_sent() {
    for (format, recorded) in [
        (Responses, include_str!("recorded/responses.sse")),
        (Anthropic, include_str!("recorded/messages.sse")),
    ] {
        let heard = hello_with(format, Answer::events(recorded)).await;
        assert!(heard.events.contains(&Event::Usage(Usage { input: 385, output: 31 })));
    }
}

#[tokio::test]
async fn a_full_context_is_told_from_other_refusals() {
    for (message, is_full) in [
        ("prompt is too long: 250000 tokens > 200000 maximum", true),
        ("This model's maximum context length is 8192 tokens.", true),
        ("the request exceeds the available context size, try increasing it", true),
        ("The input token count (1200000) exceeds the maximum allowed.", true),
        ("The request is not valid.", false),
    ] {
        let refusal = Answer::json(400, json!({ "error": { "message": message } }));
        let heard = hello_with(Chat, refusal).await;
        assert_eq!(matches!(heard.failure(), ModelError::ContextFull { .. }), is_full, "{message}");
    }
}
