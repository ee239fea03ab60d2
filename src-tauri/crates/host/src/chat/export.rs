//! A chat as a file. Nothing in it can run, load or pass for the export's own words when it is opened.

use std::fmt::Write;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};
use vitrine_apps::Request;

use crate::{
    Error, Host, Result,
    api::{Body, CallState, ChatId, Entry, ExportFormat, MessageSource, ReplyState},
    content,
};

/// Escaping one thing can make Markdown of what it held, so the text is read again.
const MAX_PASSES: usize = 4;

impl Host {
    pub async fn export_chat(&self, chat: ChatId, format: ExportFormat) -> Result<Option<String>> {
        let title = self.store.read(|tx| tx.chat(chat))?.title;
        let words: Vec<_> =
            title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let stem = words.join(" ");
        let stem = if stem.is_empty() { "chat" } else { &stem[..stem.floor_char_boundary(120)] };
        let ending = if format == ExportFormat::Json { "json" } else { "md" };
        let Some(path) = self.choose_save_path(format!("{stem}.{ending}")).await else {
            return Ok(None);
        };
        tokio::fs::write(&path, self.chat_as(chat, format)?).await.map_err(Error::file(&path))?;
        Ok(Some(path.display().to_string()))
    }

    /// The transcript, without its other branches.
    pub fn chat_as(&self, chat: ChatId, format: ExportFormat) -> Result<String> {
        let (chat, entries) = self.store.read(|tx| {
            let with_content = |entry: Entry| Ok((tx.content::<Value>(entry.id)?, entry));
            Ok((
                tx.chat(chat)?,
                tx.entries(chat)?.into_iter().map(with_content).collect::<Result<Vec<_>>>()?,
            ))
        })?;
        if format == ExportFormat::Json {
            let entry = |(content, entry): &(Option<Value>, Entry)| {
                let mut fields = json!(entry.body);
                let time = jiff::Timestamp::from_millisecond(entry.created_at).ok();
                (fields["time"], fields["content"]) =
                    (json!(time.map(|it| it.to_string())), json!(content));
                fields
            };
            let entries: Vec<_> = entries.iter().map(entry).collect();
            return Ok(format!(
                "{:#}\n",
                json!({ "version": 1, "title": chat.title, "entries": entries })
            ));
        }
        let mut markdown = format!("# {}\n", plain(&chat.title));
        for (content, entry) in &entries {
            if let Some((heading, body)) = section(&entry.body, content.as_ref()) {
                write!(markdown, "\n## {}\n\n{body}\n", plain(&heading.replace(['\r', '\n'], " ")))
                    .expect("strings grow");
            }
        }
        Ok(markdown)
    }
}

fn section(body: &Body, whole: Option<&Value>) -> Option<(String, String)> {
    Some(match body {
        Body::Message(message) => {
            let heading = match &message.source {
                MessageSource::User => "You".into(),
                MessageSource::View { server, tool } => {
                    format!("From the view of {tool} ({server})")
                }
                MessageSource::Prompt { server, name } => format!("Prompt {name} ({server})"),
            };
            let attached = message.attachments.iter().map(|name| format!("\n\nAttached: {name}"));
            let text = plain(&(message.text.clone() + &attached.collect::<String>()));
            (heading, quote(&text.replace('\n', "  \n")))
        }
        Body::Reply(reply) => {
            let ending = match &reply.state {
                ReplyState::Done if reply.text.is_empty() => return None,
                ReplyState::Done => String::new(),
                ReplyState::Failed { reason, .. } => format!("\n\nFailed:\n\n{}", code("", reason)),
                _ => "\n\nThis reply is not complete.".into(),
            };
            (format!("Assistant ({})", reply.model), defused(&reply.text) + &ending)
        }
        Body::Call(call) => {
            let blocks = whole.map(content::blocks_of).unwrap_or_default();
            let outcome = match &call.state {
                CallState::Done { .. } => {
                    content::as_text(&content::for_model(&blocks, usize::MAX))
                }
                state => super::history::unanswered(state).unwrap_or_default(),
            };
            let arguments = code("json", &format!("{:#}", call.arguments));
            (
                format!("Tool {} ({})", call.tool, call.server),
                format!("{arguments}\n\n{}", code("", &outcome)),
            )
        }
        Body::Summary(summary) => {
            ("Summary of the above, for the model".into(), defused(&summary.text))
        }
    })
}

fn plain(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        escaped.extend(r"\`*_[]<>#|~&$=+-".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// A quotation ends with its last line, even inside an open code block.
fn quote(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

fn code(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// The model's Markdown, quoted, with its HTML, images and odd links turned into text.
fn defused(markdown: &str) -> String {
    let mut text = quote(markdown);
    for _ in 0..MAX_PASSES {
        let mut places = Vec::new();
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Html(_) | Event::InlineHtml(_) => {
                    places.extend(
                        text[range.clone()].match_indices('<').map(|(at, _)| range.start + at),
                    );
                }
                Event::Start(Tag::Image { .. }) => places.push(range.start),
                Event::Start(Tag::Link { dest_url, .. }) if Request::link(&dest_url).is_err() => {
                    places.push(range.start);
                }
                _ => {}
            }
        }
        if places.is_empty() {
            return text;
        }
        places.sort_unstable();
        places.dedup();
        let bounds: Vec<_> = [0].into_iter().chain(places).chain([text.len()]).collect();
        text = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect::<Vec<_>>().join("\\");
    }
    code("markdown", markdown)
}
