//! Keeping chats: opening, naming, finding, deleting and backing up.

use std::time::Duration;

use serde_json::Value;

use super::messages::{MAX_MESSAGE_BYTES, title_from};
use crate::{
    Error, Host, Result,
    api::{ChatId, ChatOptions, DraftAttachments, EntryId, Hit, Time},
    blocking, content, resource_file,
    store::now,
};

const TITLE_CHARACTERS: usize = 200;
const UNDO_TIME: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(500);
const MAX_INSTRUCTION_BYTES: usize = 20_000;
pub(super) const INSTRUCTIONS: &str = "instructions";

impl Host {
    pub async fn open_chat(&self, chat: ChatId) -> Result<()> {
        if self.is_busy_elsewhere(chat) {
            self.show_again_when_free(chat);
        }
        self.show_chat(chat)
    }

    fn is_busy_elsewhere(&self, chat: ChatId) -> bool {
        matches!(self.store.check_unclaimed(chat), Err(Error::BusyElsewhere))
    }

    /// What another process writes sends no events here.
    fn show_again_when_free(&self, chat: ChatId) {
        let host = self.downgrade();
        self.runtime.spawn(async move {
            while host.upgrade().is_some_and(|host| host.is_busy_elsewhere(chat)) {
                tokio::time::sleep(RETRY).await;
            }
            host.upgrade().inspect(|host| _ = host.report(host.show_chat(chat)));
        });
    }

    fn show_chat(&self, chat: ChatId) -> Result<()> {
        self.report(self.store.recover());
        self.store.read(|tx| tx.chat(chat).and_then(|_| tx.emit_transcript(chat)))?;
        self.announce_views(chat)
    }

    pub async fn content(&self, entry: EntryId) -> Result<Vec<Value>> {
        let whole: Option<Value> = self.store.read(|tx| tx.content(entry))?;
        Ok(content::blocks_of(&whole.unwrap_or_default()).into_owned())
    }

    pub async fn save_content(&self, entry: EntryId, index: usize) -> Result<Option<String>> {
        let blocks = self.content(entry).await?;
        let resource = resource_file::in_block(blocks.get(index).ok_or(Error::Gone("result"))?);
        let bytes = resource_file::bytes(&resource).map_err(Error::Unusable)?;
        let bytes =
            bytes.ok_or_else(|| Error::Unusable("There is nothing in it to save.".into()))?;
        let Some(path) = self.choose_save_path(resource_file::name(&resource)).await else {
            return Ok(None);
        };
        resource_file::write(&path, bytes).await.map(|()| Some(path.display().to_string()))
    }

    pub async fn rename_chat(&self, chat: ChatId, title: String) -> Result<()> {
        match title_from(&title, TITLE_CHARACTERS) {
            title if title.is_empty() => Err(Error::Unusable("A chat needs a title.".into())),
            title => self.store.write(|tx| tx.change_chat(chat, |chat| chat.title = title)),
        }
    }

    pub async fn pin_chat(&self, chat: ChatId, pinned: bool) -> Result<()> {
        self.store.write(|tx| tx.change_chat(chat, |chat| chat.pinned = pinned))
    }

    pub async fn set_chat_options(&self, chat: ChatId, options: ChatOptions) -> Result<()> {
        self.store.write(|tx| tx.change_chat(chat, |chat| chat.options = options))
    }

    pub async fn delete_chat(&self, chat: ChatId) -> Result<()> {
        self.store.check_unclaimed(chat)?;
        self.stop(chat).await?;
        self.discard_views(chat, 0).await;
        // A view may have begun a turn as it went.
        self.stop(chat).await?;
        self.store.write(|tx| tx.set_deleted(chat, true))?;
        self.purge_later();
        Ok(())
    }

    pub async fn undelete_chat(&self, chat: ChatId) -> Result<()> {
        self.store.write(|tx| tx.set_deleted(chat, false))
    }

    pub async fn extend_undo(&self, chat: ChatId) -> Result<()> {
        self.store.write(|tx| tx.renew_deletion(chat))?;
        self.purge_later();
        Ok(())
    }

    /// Purges the chats that are deleted now, once that can no longer be undone.
    pub(crate) fn purge_later(&self) {
        self.chats.purge_due.store(true, std::sync::atomic::Ordering::Relaxed);
        let (host, deleted_by) = (self.downgrade(), now());
        self.runtime.spawn(async move {
            tokio::time::sleep(UNDO_TIME).await;
            host.upgrade().inspect(|host| host.purge_chats(deleted_by));
        });
    }

    pub(crate) fn purge_chats(&self, deleted_by: Time) {
        self.report(self.store.write(|tx| tx.purge_chats(deleted_by)));
        // Even if none went now: the app may have died between a purge and its scrub.
        let is_held_up = |host: &Host| host.report(host.store.scrub()) == Some(false);
        if is_held_up(self) {
            let host = self.downgrade();
            self.runtime.spawn(async move {
                while host.upgrade().is_some_and(|host| is_held_up(&host)) {
                    tokio::time::sleep(RETRY).await;
                }
            });
        }
    }

    pub async fn search(&self, query: String) -> Result<Vec<Hit>> {
        let host = self.clone();
        blocking(move || host.store.read(|tx| tx.search(&query))).await
    }

    pub async fn draft(&self, chat: Option<ChatId>) -> Result<String> {
        self.store.read(|tx| tx.draft(chat))
    }

    pub async fn set_draft(&self, chat: Option<ChatId>, text: String) -> Result<()> {
        Error::unless_within("A message", &text, MAX_MESSAGE_BYTES)?;
        self.store.write(|tx| tx.set_draft(chat, &text))
    }

    pub async fn draft_attachments(&self, chat: Option<ChatId>) -> Result<DraftAttachments> {
        let host = self.clone();
        blocking(move || host.store.read(|tx| tx.draft_attachments(chat))).await
    }

    pub async fn set_draft_attachments(
        &self,
        chat: Option<ChatId>,
        attachments: DraftAttachments,
    ) -> Result<()> {
        let host = self.clone();
        blocking(move || host.store.write(|tx| tx.set_draft_attachments(chat, &attachments))).await
    }

    pub async fn instructions(&self) -> Result<String> {
        Ok(self.store.read(|tx| tx.note(INSTRUCTIONS))?.unwrap_or_default())
    }

    pub async fn set_instructions(&self, text: String) -> Result<()> {
        Error::unless_within("The instructions", &text, MAX_INSTRUCTION_BYTES)?;
        self.store.write_durably(|tx| tx.set_note(INSTRUCTIONS, &text))
    }

    pub async fn back_up(&self) -> Result<Option<String>> {
        let name = format!("vitrine-{}.backup", jiff::ZonedDateTime::now().date());
        let Some(path) = self.choose_save_path(name).await else { return Ok(None) };
        let host = self.clone();
        blocking(move || host.store.back_up(&path).map(|()| Some(path.display().to_string()))).await
    }

    pub async fn dismiss_damage(&self) -> Result<()> {
        self.store.write(|tx| tx.dismiss_damage())?;
        self.announce_setup();
        Ok(())
    }

    pub async fn choose_backup(&self) -> Result<Option<String>> {
        let Some(desktop) = self.desktop() else { return Ok(None) };
        Ok(desktop.choose_open_path().await.map(|path| path.display().to_string()))
    }

    pub async fn restore_backup(&self, path: String) -> Result<usize> {
        let host = self.clone();
        let added = blocking(move || host.store.restore(path.as_ref())).await?;
        self.rules_changed();
        Ok(added)
    }

    pub(super) async fn choose_save_path(&self, name: String) -> Option<std::path::PathBuf> {
        self.desktop()?.choose_save_path(name).await
    }
}
