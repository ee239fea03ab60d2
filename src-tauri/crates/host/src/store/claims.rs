//! One process at a time writes in a chat. `vitrine ask` may be running beside the window.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use super::{Store, file::create_private_folder};
use crate::{Error, Result, api::ChatId};

/// A file in the run's own folder, so that it also lapses if the process dies.
pub struct Claim(PathBuf);

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}

fn name_of(chat: ChatId) -> String {
    format!("chat-{chat}")
}

impl Store {
    /// A process may hold one claim to a chat at a time.
    pub(crate) fn claim(&self, chat: ChatId) -> Result<Option<Claim>> {
        if self.is_scratch {
            return Ok(None);
        }
        let folder = self.run.work_folder(&self.run.id);
        let path = folder.join(name_of(chat));
        create_private_folder(&folder)?;
        File::create(&path).map_err(Error::file(&path))?;
        let claim = Claim(path);
        // Only now, so that of two processes that claim at once, not both go ahead.
        self.check_unclaimed(chat)?;
        self.recover()?;
        Ok(Some(claim))
    }

    /// Fails if another process has the chat.
    pub(crate) fn check_unclaimed(&self, chat: ChatId) -> Result<()> {
        let has_claim = |run: &String| self.run.work_folder(run).join(name_of(chat)).exists();
        match !self.is_scratch && self.run.others()?.iter().any(has_claim) {
            true => Err(Error::BusyElsewhere),
            false => Ok(()),
        }
    }
}
