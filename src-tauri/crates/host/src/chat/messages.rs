//! Messages under the user's role, each of which begins a turn.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use serde_json::{Value, json};
use vitrine_apps::limits::shorten;
use vitrine_models::Model;

use super::{files, jobs::Job};
use crate::{
    Error, Host, Result,
    api::{
        Body, ChatId, ChatOptions, EntryId, MAX_ATTACHMENTS, Message, MessageSource, Outgoing,
        ResourceReference,
    },
    content,
    store::Tx,
};

pub(super) const TITLE_CHARACTERS: usize = 60;
pub(super) const MAX_MESSAGE_BYTES: usize = 4 << 20;

impl Host {
    pub async fn send(&self, chat: Option<ChatId>, message: Outgoing) -> Result<ChatId> {
        let Outgoing { text, resources, files, replaces, options } = message;
        Error::unless_within("A message", &text, MAX_MESSAGE_BYTES)?;
        self.check_model(chat, options.as_ref())?;
        let mut attached = match replaces {
            Some(earlier) => self.content(earlier).await?,
            None => Vec::new(),
        };
        if attached.len() + resources.len() + files.len() > MAX_ATTACHMENTS {
            return Err(Error::Unusable(format!(
                "A message can have {MAX_ATTACHMENTS} attachments."
            )));
        }
        attached.extend(files.into_iter().map(files::block_of).collect::<Result<Vec<_>>>()?);
        attached.extend(self.read_resources(&resources).await?);
        if text.trim().is_empty() && attached.is_empty() {
            return Err(Error::Unusable("The message is empty.".into()));
        }
        let attachments = attached.iter().map(content::name_of).collect();
        let message = Message { text, source: MessageSource::User, attachments };

        let job = chat.map(|chat| self.begin_turn(chat)).transpose()?;
        let after = match chat.zip(replaces) {
            Some((chat, earlier)) => Some(self.store.read(|tx| tx.entry_before(chat, earlier))?),
            None => None,
        };
        if let Some((job, after)) = job.as_ref().zip(after) {
            job.clear_the_way(after).await?;
        }
        let id = self.store.write_durably(|tx| {
            match chat.zip(after) {
                Some((chat, after)) => tx.shelve(chat, after, None)?,
                None if tx.draft(chat)?.trim() == message.text => tx.set_draft(chat, "")?,
                // It came from the command line, and what the user was typing stays.
                None => {}
            }
            add_message(tx, chat, message, &attached, options)
        })?;
        after.map(|_| self.announce_views(id)).transpose()?;
        self.answer_in(id, job)
    }

    pub async fn send_prompt(
        &self,
        chat: Option<ChatId>,
        server: String,
        name: String,
        arguments: BTreeMap<String, String>,
        options: Option<ChatOptions>,
    ) -> Result<ChatId> {
        self.check_model(chat, options.as_ref())?;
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
        let job = chat.map(|chat| self.begin_turn(chat)).transpose()?;
        self.answer_in(
            self.store.write_durably(|tx| add_message(tx, chat, message, &attached, options))?,
            job,
        )
    }

    /// Waits for the turn that is running, and then begins one.
    pub(crate) async fn send_for_view(
        &self,
        chat: ChatId,
        source: MessageSource,
        blocks: Vec<Value>,
    ) -> Result<()> {
        let job = self.begin_turn_when_free(chat).await?;
        let (message, attached) = message_of(blocks, source);
        self.store.write_durably(|tx| add_message(tx, Some(chat), message, &attached, None))?;
        self.answer_in(chat, Some(job)).map(drop)
    }

    pub async fn retry(&self, chat: ChatId) -> Result<()> {
        self.model_of(Some(chat))?;
        self.answer_in(chat, None).map(drop)
    }

    pub async fn regenerate(&self, chat: ChatId, entry: EntryId) -> Result<()> {
        self.model_of(Some(chat))?;
        let job = self.begin_turn(chat)?;
        let entries = self.store.read(|tx| tx.entries(chat))?;
        let message =
            entries.iter().rfind(|it| it.id <= entry && matches!(it.body, Body::Message(_)));
        job.take_branch(message.ok_or(Error::Gone("message"))?.id, None).await?;
        self.answer_in(chat, Some(job)).map(drop)
    }

    pub async fn switch_branch(&self, chat: ChatId, first: EntryId) -> Result<()> {
        let job = self.begin_turn(chat)?;
        job.take_branch(self.store.read(|tx| tx.branch_point(chat, first))?, Some(first)).await
    }

    /// The model that answers in this chat, or in a new one.
    pub(crate) fn model_of(&self, chat: Option<ChatId>) -> Result<Model> {
        let chat = chat.map(|chat| self.store.read(|tx| tx.chat(chat))).transpose()?;
        self.config.now().model(chat.and_then(|chat| chat.options.model).as_deref())
    }

    fn check_model(&self, chat: Option<ChatId>, options: Option<&ChatOptions>) -> Result<()> {
        match options {
            Some(options) => self.config.now().model(options.model.as_deref()).map(drop),
            None => self.model_of(chat).map(drop),
        }
    }

    fn answer_in(&self, chat: ChatId, job: Option<Job>) -> Result<ChatId> {
        self.runtime.spawn(job.map_or_else(|| self.begin_turn(chat), Ok)?.take_turn());
        Ok(chat)
    }

    async fn read_resources(&self, resources: &[ResourceReference]) -> Result<Vec<Value>> {
        let reads = resources.iter().map(|resource| {
            self.ask_server(&resource.server, "resources/read", json!({ "uri": resource.uri }))
        });
        let reads = try_join_all(reads).await?;
        let items = reads.iter().flat_map(|read| read["contents"].as_array()).flatten();
        Ok(items.map(|item| json!({ "type": "resource", "resource": item })).collect())
    }
}

impl Job {
    /// Nothing may be running in what is about to leave the transcript.
    async fn clear_the_way(&self, after: EntryId) -> Result<()> {
        if !self.is_alone() {
            return Err(Error::Busy);
        }
        self.host.discard_views(self.chat, after).await;
        Ok(())
    }

    async fn take_branch(&self, after: EntryId, first: Option<EntryId>) -> Result<()> {
        self.clear_the_way(after).await?;
        self.host.store.write(|tx| tx.shelve(self.chat, after, first))?;
        self.host.announce_views(self.chat)
    }
}

fn add_message(
    tx: &Tx,
    chat: Option<ChatId>,
    message: Message,
    attached: &[Value],
    options: Option<ChatOptions>,
) -> Result<ChatId> {
    let subject = message.attachments.first().filter(|_| message.text.trim().is_empty());
    let chat =
        tx.use_chat(chat, &title_from(subject.unwrap_or(&message.text), TITLE_CHARACTERS))?;
    if let Some(options) = options {
        tx.change_chat(chat, |chat| chat.options = options)?;
    }
    let entry = tx.add_entry(chat, Body::Message(message))?;
    if !attached.is_empty() {
        let for_model = content::for_model(attached, content::ATTACHMENT_BUDGET);
        tx.set_content(entry, &for_model, &json!({ "content": attached }).to_string())?;
    }
    Ok(chat)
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

pub(super) fn title_from(text: &str, characters: usize) -> String {
    let line = shorten(text.trim_start().lines().next().unwrap_or_default(), characters);
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
