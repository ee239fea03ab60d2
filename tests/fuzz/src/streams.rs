//! The body of a provider's answer, from its bytes to its events.

use std::convert::Infallible;

use futures::{StreamExt, executor::block_on, stream};
use vitrine_models::{Event, Model, ModelError};
use vitrine_settings::{ProviderKind, ProviderSettings, Secret};

type Items = Vec<Result<Event, ModelError>>;

/// The first byte picks the format: `a`nthropic, `g`emini, `o`llama's lines, `r`esponses, or else
/// chat completions.
pub fn sse(input: &[u8]) {
    let Some((format, body)) = input.split_first() else { return };
    let model = match format {
        b'a' => model(ProviderKind::Anthropic, "http://localhost"),
        b'g' => model(ProviderKind::Gemini, "http://localhost"),
        b'o' => model(ProviderKind::Ollama, "http://localhost"),
        b'r' => model(ProviderKind::Openai, "http://localhost/v1/responses"),
        _ => model(ProviderKind::OpenaiCompatible, "http://localhost"),
    };
    check(&model, body);
}

/// Each line is an event's type, a space and its payload, and is framed with the right checksums.
/// After `!` the first word is the headers' own bytes. After `#` the line is sent as it is.
pub fn bedrock(input: &[u8]) {
    let model = model(ProviderKind::Bedrock, "http://localhost");
    let lines = input.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    let mut body: Vec<u8> = lines.flat_map(frame).collect();
    let intact = check(&model, &body);
    if !body.is_empty() {
        let place = crc32fast::hash(input) as usize % body.len();
        body[place] ^= 1;
        let damaged = read(&model, &body, usize::MAX);
        assert!(text_of(&intact).starts_with(&text_of(&damaged)), "damage changed the reply");
    }
}

fn frame(line: &[u8]) -> Vec<u8> {
    let word = line.split(|byte| *byte == b' ').next().unwrap_or_default();
    let payload = &line[word.len()..];
    let headers = match word {
        [b'#', ..] => return line[1..].into(),
        [b'!', headers @ ..] => headers.to_vec(),
        kind => [b"\x0b:event-type\x07", &(kind.len() as u16).to_be_bytes()[..], kind].concat(),
    };
    let lengths = [16 + headers.len() + payload.len(), headers.len()];
    let mut message = lengths.map(|length| (length as u32).to_be_bytes()).concat();
    message.extend(crc32fast::hash(&message).to_be_bytes());
    message.extend([&headers, payload].concat());
    message.extend(crc32fast::hash(&message).to_be_bytes());
    message
}

fn model(kind: ProviderKind, address: &str) -> Model {
    let provider = ProviderSettings {
        name: "provider".into(),
        kind,
        base_url: address.parse().ok(),
        api_key: Ok(Some(Secret::new("key"))),
        max_tokens: None,
    };
    Model::new(&provider, "model").unwrap()
}

fn check(model: &Model, body: &[u8]) -> Items {
    let whole = read(model, body, usize::MAX);
    let chunk_bytes = 1 + crc32fast::hash(body) as usize % 16;
    assert_eq!(whole, read(model, body, chunk_bytes), "packets of {chunk_bytes} bytes differ");
    whole
}

fn read(model: &Model, body: &[u8], chunk_bytes: usize) -> Items {
    let chunks: Vec<_> = body.chunks(chunk_bytes).map(<[u8]>::to_vec).collect();
    let body = reqwest::Body::wrap_stream(stream::iter(chunks).map(Ok::<_, Infallible>));
    let mut items = block_on(model.read_answer(http::Response::new(body).into()));
    check_calls(&items);
    if let Some(Ok(Event::End { calls, .. })) = items.last_mut() {
        // Some are made up at random.
        calls.iter_mut().for_each(|call| call.id.clear());
    }
    items
}

/// The calls that will run are those that were shown, and none of them was cut off.
fn check_calls(items: &Items) {
    let mut started = Vec::new();
    for event in items.iter().flatten() {
        match event {
            Event::ToolStarted { index, name } => {
                assert!(*index == started.len() && !name.is_empty());
                started.push(name);
            }
            Event::ToolInput { index, partial } => {
                assert!(*index < started.len() && partial.is_object());
            }
            Event::End { calls, truncated } => {
                assert_eq!(started, Vec::from_iter(calls.iter().map(|call| &call.name)));
                for (index, call) in calls.iter().enumerate() {
                    assert!(
                        !call.id.is_empty() && calls[..index].iter().all(|it| it.id != call.id)
                    );
                    assert!(call.arguments.iter().all(|arguments| arguments.is_object()));
                }
                assert!(!truncated || calls.last().is_none_or(|call| call.arguments.is_err()));
            }
            _ => {}
        }
    }
}

fn text_of(items: &Items) -> String {
    let texts = items.iter().flatten().filter_map(|event| match event {
        Event::Text(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}
