//! Short ways to write a request and to read its events.

use futures::StreamExt;
use serde_json::{Value, json};
use vitrine_models::{Event, Message, Model, ModelError, Part, Request, Tool, ToolCall};

pub fn user(text: &str) -> Message {
    Message::User(vec![Part::Text(text.to_owned())])
}

pub fn image(mime_type: &str, base64: &str) -> Part {
    Part::Image { mime_type: mime_type.to_owned(), base64: base64.to_owned() }
}

pub fn call(id: &str, name: &str, arguments: Value) -> ToolCall {
    ToolCall { id: id.to_owned(), name: name.to_owned(), arguments: Ok(arguments) }
}

pub fn calling(calls: &[ToolCall]) -> Message {
    Message::Assistant { text: String::new(), calls: calls.to_vec() }
}

pub fn result(call_id: &str, text: &str) -> Message {
    let parts = vec![Part::Text(text.to_owned())];
    Message::ToolResult { call_id: call_id.to_owned(), parts, is_error: false }
}

pub fn tool(name: &str, schema: Value) -> Tool {
    Tool { name: name.to_owned(), description: format!("Does {name}"), schema }
}

pub fn weather() -> Tool {
    tool("weather", json!({ "type": "object", "properties": { "city": { "type": "string" } } }))
}

/// A chat in which the model may ask for the weather.
pub fn chat(messages: Vec<Message>) -> Request {
    Request { messages, tools: vec![weather()], ..Request::default() }
}

pub fn hello() -> Request {
    chat(vec![user("Hello")])
}

#[derive(Debug)]
pub struct Heard {
    pub events: Vec<Event>,
    pub error: Option<ModelError>,
}

/// Also checks what every stream promises: it ends once, with `End` or an error.
pub async fn hear(model: &Model, request: Request) -> Heard {
    let mut items: Vec<_> = model.stream(request).collect().await;
    let error = items.pop_if(|last| last.is_err()).and_then(Result::err);
    let events: Vec<_> = items.into_iter().collect::<Result<_, _>>().expect("an error is last");
    let end = events.iter().position(|event| matches!(event, Event::End { .. }));
    assert_eq!(end, error.is_none().then(|| events.len() - 1), "{events:?} {error:?}");
    Heard { events, error }
}

impl Heard {
    pub fn text(&self) -> String {
        let texts = self.events.iter().filter_map(|event| match event {
            Event::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    #[track_caller]
    pub fn calls(&self) -> &[ToolCall] {
        match self.events.last() {
            Some(Event::End { calls, .. }) => calls,
            _ => panic!("the reply did not end: {:?}", self.error),
        }
    }

    /// The arguments of each call, or `None` where it must not run.
    #[track_caller]
    pub fn arguments(&self) -> Vec<Option<Value>> {
        self.calls().iter().map(|call| call.arguments.clone().ok()).collect()
    }

    pub fn is_truncated(&self) -> bool {
        matches!(self.events.last(), Some(Event::End { truncated: true, .. }))
    }

    pub fn left_out(&self) -> Vec<&str> {
        let names = self.events.iter().filter_map(|event| match event {
            Event::ToolLeftOut { name, reason } if !reason.is_empty() => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    #[track_caller]
    pub fn failure(&self) -> &ModelError {
        self.error.as_ref().unwrap_or_else(|| panic!("no error: {:?}", self.events))
    }
}
