//! Sends one request with genai and yields the `data` of each server-sent event.
//!
//! genai's own events are not used, because they lose what compatible endpoints send: calls with
//! no index or a shared one, arguments given whole, and a reply that ends without `[DONE]`.

use std::task::Poll;

use futures::{StreamExt, channel::mpsc, stream::BoxStream};
use genai::{
    Client, ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{
        self, CacheControl, ChatMessage, ChatOptions, ChatRequest, ContentPart, MessageContent,
        ReasoningEffort, ToolResponse,
    },
    resolver::{AuthData, Endpoint},
};
use serde_json::{Value, json};

use crate::{
    Model, Part, Request, Tool,
    conversation::{Call, Round, is_blank},
    error::{Failure, Report},
    http,
    provider::Wire,
};

const MAX_OPENAI_STOP_SEQUENCES: usize = 4;

pub type Frames = BoxStream<'static, Result<String, Failure>>;

/// `rounds` take the place of the request's messages.
pub async fn send(model: &Model, request: &Request, rounds: Vec<Round>) -> Result<Frames, Failure> {
    let wire = model.provider.wire;
    let mut chat =
        ChatRequest::new(rounds.into_iter().flat_map(|round| messages(round, wire)).collect());
    chat.system = request.system.clone().filter(|system| !is_blank(system));

    let (sender, mut frames) = mpsc::unbounded();
    let options = options(model, request).with_raw_frame_fn(move |_, frame| {
        if !frame.data.is_empty() {
            // The receiver outlives the stream that calls this.
            let _ = sender.unbounded_send(frame.data.to_owned());
        }
    });
    let http_client = http::client_for(&model.provider.chat_url())?;
    let client = Client::builder().with_reqwest(http_client).build().map_err(failure)?;
    let response = client.exec_chat_stream(target(model), chat, Some(&options)).await;
    let mut events = response.map_err(failure)?.stream;

    // Polling genai's events is what fills `frames`. Their ending is passed on after the last frame.
    let mut ending = None;
    let stream = futures::stream::poll_fn(move |context| {
        loop {
            if let Poll::Ready(Some(frame)) = frames.poll_next_unpin(context) {
                return Poll::Ready(Some(Ok(frame)));
            }
            if let Some(ending) = &mut ending {
                return Poll::Ready(Option::take(ending));
            }
            match std::task::ready!(events.poll_next_unpin(context)) {
                None => ending = Some(None),
                Some(Err(error @ genai::Error::WebStream { .. })) => {
                    ending = Some(Some(Err(failure(error))));
                }
                Some(_) => {}
            }
        }
    });
    Ok(stream.boxed())
}

fn target(model: &Model) -> ServiceTarget {
    let provider = &model.provider;
    let adapter = match provider.wire {
        Wire::OpenAi => AdapterKind::OpenAI,
        Wire::Anthropic => AdapterKind::Anthropic,
    };
    // genai reads an ending such as "-max" as a reasoning effort. The true name is in `options`.
    let name = match ReasoningEffort::from_model_name(&model.name) {
        (Some(_), _) => format!("{}-", model.name),
        (None, _) => model.name.clone(),
    };
    let url = provider.chat_url().to_string();
    ServiceTarget {
        endpoint: Endpoint::from_owned(url.clone()),
        auth: AuthData::RequestOverride { url, headers: provider.headers().into() },
        model: ModelIden::new(adapter, name),
    }
}

fn options(model: &Model, request: &Request) -> ChatOptions {
    let wire = model.provider.wire;
    let mut body = json!({ "model": model.name });
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(|tool| definition(tool, wire)).collect();
    }
    let options = ChatOptions {
        max_tokens: request.max_tokens.into_iter().chain(model.provider.max_tokens).min(),
        extra_body: Some(body),
        ..ChatOptions::default()
    };
    let stop = request.stop.iter().cloned();
    match wire {
        Wire::OpenAi => ChatOptions {
            temperature: request.temperature.map(|temperature| temperature.clamp(0.0, 2.0)),
            stop_sequences: stop
                .filter(|text| !text.is_empty())
                .take(MAX_OPENAI_STOP_SEQUENCES)
                .collect(),
            // Sends nothing, and keeps genai from switching off OpenAI's automatic caching.
            cache_control: Some(CacheControl::Ephemeral5m),
            ..options
        },
        Wire::Anthropic => ChatOptions {
            temperature: request.temperature.map(|temperature| temperature.clamp(0.0, 1.0)),
            stop_sequences: stop.filter(|text| !is_blank(text)).collect(),
            ..options
        },
    }
}

/// Written here because genai swaps any tool named `web_search` for Anthropic's hosted search,
/// which would run without passing the gate.
fn definition(Tool { name, description, schema }: &Tool, wire: Wire) -> Value {
    match wire {
        Wire::OpenAi => json!({
            "type": "function",
            "function": { "name": name, "description": description, "parameters": schema },
        }),
        Wire::Anthropic => json!({
            "name": name,
            "description": description,
            "input_schema": schema,
            "eager_input_streaming": true,
        }),
    }
}

fn messages(round: Round, wire: Wire) -> Vec<ChatMessage> {
    let text = Some(round.text).filter(|text| !text.is_empty()).map(ContentPart::Text);
    let said = text.into_iter().chain(round.calls.iter().map(call_part)).collect();
    let results = round.calls.into_iter().map(|call| result_part(call, wire));
    let user = round.user.into_iter().map(|part| match part {
        Part::Text(text) => ContentPart::Text(text),
        Part::Image { mime_type, base64 } => {
            ContentPart::from_binary_base64(mime_type, base64, None)
        }
    });
    let (results, user) = match wire {
        Wire::OpenAi => (results.collect(), user.collect()),
        Wire::Anthropic => (Vec::new(), results.chain(user).collect()),
    };
    [
        (chat::ChatRole::Assistant, said),
        (chat::ChatRole::Tool, results),
        (chat::ChatRole::User, user),
    ]
    .into_iter()
    .filter(|(_, parts): &(_, Vec<ContentPart>)| !parts.is_empty())
    .map(|(role, parts)| ChatMessage::new(role, MessageContent::from_parts(parts)))
    .collect()
}

fn call_part(call: &Call) -> ContentPart {
    ContentPart::ToolCall(chat::ToolCall {
        call_id: call.id.clone(),
        fn_name: call.name.clone(),
        fn_arguments: call.arguments.clone(),
        thought_signatures: None,
    })
}

fn result_part(Call { id, result, is_error, .. }: Call, wire: Wire) -> ContentPart {
    match wire {
        _ if !is_error => ContentPart::ToolResponse(ToolResponse::new(id, result)),
        Wire::OpenAi => {
            ContentPart::ToolResponse(ToolResponse::new(id, format!("Error: {result}")))
        }
        Wire::Anthropic => ContentPart::from_custom(
            json!({ "type": "tool_result", "tool_use_id": id, "content": result, "is_error": true }),
            None,
        ),
    }
}

fn failure(error: genai::Error) -> Failure {
    match error {
        genai::Error::HttpError { status, headers, body, .. } => {
            Failure::Reported(Report::from_response(status, &headers, &body))
        }
        genai::Error::WebStream { error, .. } => match error.downcast::<genai::Error>() {
            Ok(inner) => failure(*inner),
            Err(error) => match error.downcast_ref::<reqwest::Error>() {
                Some(error) if !error.is_body() && !error.is_decode() => {
                    Failure::unreachable(error)
                }
                _ => Failure::CutShort,
            },
        },
        other => Failure::unreachable(&other),
    }
}
