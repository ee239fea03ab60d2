//! What the user does in a chat.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use serde_json::{Value, json};
use vitrine_apps::limits::shorten;

use super::{call::Calling, jobs::Job};
use crate::{
    Error, Host, Result,
    api::{
        AuditKind, Body, Call, CallState, Caller, ChatId, EntryId, Event, Message, MessageSource,
        Resolution, ResourceReference,
    },
    content,
    store::Deed,
};

const TITLE_CHARACTERS: usize = 60;
const MAX_MESSAGE_BYTES: usize = 4 << 20;

impl Host {
    pub async fn open_chat(&self, chat: ChatId) -> Result<()> {
        self.store.read(|tx| {
            tx.chat(chat)?;
            tx.entries(chat).map(|entries| tx.emit(Event::Transcript { chat, entries }))
        })?;
        self.announce_views(chat)
    }

    pub async fn rename_chat(&self, chat: ChatId, title: String) -> Result<()> {
        match title_from(&title, 4 * TITLE_CHARACTERS) {
            title if title.is_empty() => Err(Error::Unusable("A chat needs a title.".into())),
            title => self.store.write(|tx| tx.rename_chat(chat, &title)),
        }
    }

    pub async fn delete_chat(&self, chat: ChatId) -> Result<()> {
        self.stop(chat).await?;
        self.discard_views_of(chat).await;
        // A view may have begun a turn as it went.
        self.stop(chat).await?;
        self.store.write(|tx| tx.delete_chat(chat))?;
        self.store.scrub()
    }

    pub async fn send(
        &self,
        chat: Option<ChatId>,
        text: String,
        resources: Vec<ResourceReference>,
    ) -> Result<ChatId> {
        if text.trim().is_empty() && resources.is_empty() {
            return Err(Error::Unusable("The message is empty.".into()));
        }
        if text.len() > MAX_MESSAGE_BYTES {
            let limit = MAX_MESSAGE_BYTES >> 20;
            return Err(Error::Unusable(format!("A message can hold at most {limit} MB.")));
        }
        self.config.now().model()?;
        let reads = resources.iter().map(|resource| {
            self.ask_server(&resource.server, "resources/read", json!({ "uri": resource.uri }))
        });
        let mut blocks = Vec::new();
        for read in try_join_all(reads).await? {
            let items = read["contents"].as_array().into_iter().flatten();
            blocks.extend(items.map(|item| json!({ "type": "resource", "resource": item })));
        }
        let attachments = resources.into_iter().map(|resource| resource.uri).collect();
        let message = Message { text, source: MessageSource::User, attachments };
        self.say(chat, message, &blocks)
    }

    pub async fn send_prompt(
        &self,
        chat: Option<ChatId>,
        server: String,
        name: String,
        arguments: BTreeMap<String, String>,
    ) -> Result<ChatId> {
        self.config.now().model()?;
        let params = json!({ "name": name, "arguments": arguments });
        let prompt = self.ask_server(&server, "prompts/get", params).await?;
        let mut blocks = Vec::new();
        for message in prompt["messages"].as_array().into_iter().flatten() {
            blocks.push(match (message["role"].as_str(), message["content"]["text"].as_str()) {
                (Some("assistant"), Some(text)) => {
                    content::text_block(format!("Assistant: {text}"))
                }
                _ => message["content"].clone(),
            });
        }
        if blocks.is_empty() {
            return Err(Error::Unusable(format!("The prompt {name} has no messages.")));
        }
        let (message, attached) = message_of(blocks, MessageSource::Prompt { server, name });
        self.say(chat, message, &attached)
    }

    pub async fn retry(&self, chat: ChatId) -> Result<()> {
        self.config.now().model()?;
        self.store.read(|tx| tx.chat(chat))?;
        self.runtime.spawn(self.begin_turn(chat)?.take_turn());
        Ok(())
    }

    pub async fn run_tool(
        &self,
        chat: Option<ChatId>,
        server: String,
        tool: String,
        arguments: Value,
    ) -> Result<ChatId> {
        self.start_call(chat, Call::new(&server, &tool, Caller::User, arguments), false)
    }

    pub(crate) fn run_approved_tool(
        &self,
        server: String,
        tool: String,
        arguments: Value,
    ) -> Result<ChatId> {
        self.start_call(None, Call::new(&server, &tool, Caller::User, arguments), true)
    }

    pub async fn content(&self, entry: EntryId) -> Result<Vec<Value>> {
        let whole: Option<Value> = self.store.read(|tx| tx.content(entry))?;
        Ok(content::blocks_of(&whole.unwrap_or_default()).into_owned())
    }

    pub async fn resolve_outcome(&self, entry: EntryId, resolution: Resolution) -> Result<()> {
        self.store.write_durably(|tx| {
            let found = tx.entry(entry)?;
            let Body::Call(Call {
                server,
                tool,
                state: CallState::OutcomeUnknown { reason, .. },
                ..
            }) = found.body
            else {
                return Err(Error::Unusable("The outcome of that call is known.".into()));
            };
            let state = CallState::OutcomeUnknown { reason, resolution: Some(resolution) };
            tx.change_call(entry, |call| call.state = state)?;
            let deed = Deed::new(AuditKind::Outcome, &server, &tool).in_chat(Some(found.chat));
            tx.audit(deed, "resolved", &[("resolution", &json!(resolution))])
        })
    }

    /// Waits for the turn that is running, and then begins one.
    pub(crate) async fn send_for_view(
        &self,
        chat: ChatId,
        source: MessageSource,
        blocks: Vec<Value>,
    ) -> Result<()> {
        let job = self.begin_turn_when_free(chat).await;
        let (message, attached) = message_of(blocks, source);
        self.add_message(Some(chat), message, &attached)?;
        self.runtime.spawn(job.take_turn());
        Ok(())
    }

    fn say(&self, chat: Option<ChatId>, message: Message, attached: &[Value]) -> Result<ChatId> {
        let job: Option<Job> = chat.map(|chat| self.begin_turn(chat)).transpose()?;
        let chat = self.add_message(chat, message, attached)?;
        self.runtime.spawn(job.map_or_else(|| self.begin_turn(chat), Ok)?.take_turn());
        Ok(chat)
    }

    fn add_message(
        &self,
        chat: Option<ChatId>,
        message: Message,
        attached: &[Value],
    ) -> Result<ChatId> {
        let subject = message.attachments.first().filter(|_| message.text.trim().is_empty());
        let title = title_from(subject.unwrap_or(&message.text), TITLE_CHARACTERS);
        self.store.write_durably(|tx| {
            let chat = tx.use_chat(chat, &title)?;
            let entry = tx.add_entry(chat, Body::Message(message))?;
            if !attached.is_empty() {
                let for_model = content::for_model(attached, content::ATTACHMENT_BUDGET);
                tx.set_content(entry, &for_model, &json!({ "content": attached }).to_string())?;
            }
            Ok(chat)
        })
    }

    fn start_call(&self, chat: Option<ChatId>, call: Call, approved: bool) -> Result<ChatId> {
        let server = self.servers.get(&call.server);
        let tool = server.and_then(|server| self.catalogue.tools(&server).get(&call.tool));
        let title = tool.and_then(|tool| tool.title()).unwrap_or_else(|| call.tool.clone());
        let (chat, entry) = self.store.write(|tx| {
            let chat = tx.use_chat(chat, &title_from(&title, TITLE_CHARACTERS))?;
            Ok((chat, tx.add_entry(chat, Body::Call(call.clone()))?))
        })?;
        let job = self.begin_call(chat);
        self.runtime.spawn(async move {
            let Call { server, tool, arguments, .. } = call;
            let mut calling = Calling::new(&job, entry, Caller::User, server, tool);
            calling.approved = approved;
            calling.run(Ok(arguments)).await;
        });
        Ok(chat)
    }
}

/// The text becomes the message, and the other blocks its attachments.
fn message_of(blocks: Vec<Value>, source: MessageSource) -> (Message, Vec<Value>) {
    let (texts, attached): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|it| it["type"] == "text");
    let texts: Vec<_> = texts.iter().filter_map(|block| block["text"].as_str()).collect();
    let text = shorten(&texts.join("\n\n"), content::ATTACHMENT_BUDGET);
    let attachments = attached.iter().map(content::name_of).collect();
    (Message { text, source, attachments }, attached)
}

fn title_from(text: &str, characters: usize) -> String {
    let line = shorten(text.trim_start().lines().next().unwrap_or_default(), characters);
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
