//! A server or a view borrowing the user's model.

use std::{collections::HashMap, time::Duration};

use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use vitrine_apps::rpc;
use vitrine_models::{Event, Message, Part, Request};

use crate::{
    Host,
    api::{GrantKind, Subject},
    content,
    gate::{Declaration, Need, Party},
    rate::Rate,
    text::reveal_hidden,
};

const MAX_OUTPUT_TOKENS: u32 = 8192;
const MAX_INPUT_BYTES: usize = 200_000;
const MAX_MESSAGES: usize = 200;
const REQUESTS_PER_TEN_MINUTES: u32 = 60;

/// What each server, with its views, has used.
#[derive(Default)]
pub struct Sampling(Mutex<HashMap<String, Rate>>);

impl Host {
    pub(crate) async fn sample(
        &self,
        party: &Party,
        view: Option<&std::sync::Arc<Declaration>>,
        params: &Value,
    ) -> Result<Value, rpc::Error> {
        let (request, text) = read_request(params).map_err(rpc::Error::invalid_params)?;
        let model = self
            .model_of(party.place.chat)
            .map_err(|error| rpc::Error::refused(error.to_string()))?;
        let rate = || Rate::new(REQUESTS_PER_TEN_MINUTES, Duration::from_secs(600));
        if self.sampling.0.lock().entry(party.server.clone()).or_insert_with(rate).take().is_err() {
            return Err(rpc::Error::refused(format!(
                "Sampling is limited to {REQUESTS_PER_TEN_MINUTES} requests in ten minutes."
            )));
        }
        let max_tokens = request.max_tokens.unwrap_or(MAX_OUTPUT_TOKENS);
        let subject = Subject::Sampling { text: reveal_hidden(&text), max_tokens };
        let detail = json!({ "text": text, "outputLimit": max_tokens });
        self.permit(party, &Need::new(GrantKind::Sampling, "", view), subject, &detail).await?;

        let mut events = self.ask_model(&model, request);
        let (mut answer, mut stop_reason) = (String::new(), "endTurn");
        while let Some(event) = events.next().await {
            // The provider's own words may name its address or account.
            let failed = |error| {
                self.report::<()>(Err(crate::Error::Model(error)));
                rpc::Error::new(rpc::INTERNAL_ERROR, "The model did not answer.")
            };
            match event.map_err(failed)? {
                Event::Text(text) => answer.push_str(&text),
                Event::End { truncated: true, .. } => stop_reason = "maxTokens",
                _ => {}
            }
        }
        Ok(json!({
            "role": "assistant",
            "content": content::text_block(answer),
            "model": model.label().split_once('/').map(|(_, name)| name),
            "stopReason": stop_reason,
        }))
    }
}

/// The request, and all of it as text for the user to read. It holds nothing of the chat.
fn read_request(params: &Value) -> Result<(Request, String), String> {
    if params["tools"].as_array().is_some_and(|tools| !tools.is_empty()) {
        return Err("Sampling with tools is not offered.".into());
    }
    let messages =
        params["messages"].as_array().filter(|it| (1..=MAX_MESSAGES).contains(&it.len()));
    let messages = messages.ok_or(format!("`messages` must be a list of 1 to {MAX_MESSAGES}."))?;
    let wanted_tokens = params["maxTokens"].as_u64().filter(|tokens| *tokens > 0);
    let wanted_tokens = wanted_tokens.ok_or("`maxTokens` must be a positive whole number.")?;
    let stops = params["stopSequences"].as_array().into_iter().flatten();
    let mut request = Request {
        system: params["systemPrompt"].as_str().map(String::from),
        max_tokens: Some(wanted_tokens.min(MAX_OUTPUT_TOKENS.into()) as u32),
        temperature: params["temperature"].as_f64(),
        stop: stops.filter_map(|stop| stop.as_str().map(String::from)).take(4).collect(),
        ..Request::default()
    };
    let mut lines = Vec::from_iter(request.system.iter().map(|text| format!("system: {text}")));
    for message in messages {
        let blocks = &message["content"];
        let blocks = blocks.as_array().map_or(std::slice::from_ref(blocks), Vec::as_slice);
        let parts = content::parts(&content::for_model(blocks, MAX_INPUT_BYTES));
        let words = parts.iter().map(|part| match part {
            Part::Text(text) => text.as_str(),
            Part::Image { .. } => "[image]",
        });
        let text = words.collect::<Vec<_>>().join("\n");
        let role = message["role"].as_str().unwrap_or_default();
        lines.push(format!("{role}: {text}"));
        request.messages.push(match role {
            "user" => Message::User(parts),
            "assistant" => Message::Assistant { text, calls: Vec::new() },
            _ => return Err("A message's `role` must be user or assistant.".into()),
        });
    }
    match lines.join("\n\n") {
        text if text.len() > MAX_INPUT_BYTES => {
            Err(format!("Sampling is limited to {MAX_INPUT_BYTES} bytes of text."))
        }
        text => Ok((request, text)),
    }
}
