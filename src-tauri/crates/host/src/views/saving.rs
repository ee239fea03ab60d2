//! What a view saves, what the user typed that it has yet to save, and clearing both.

use std::{
    collections::HashMap,
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use vitrine_apps::{Finding, StorageChange, limits::LOCAL_STORAGE_BYTES};

use super::{Bridge, registry::Wish, requests::Answer};
use crate::{
    Error, Host, Result,
    api::{View, ViewId},
};

/// Input with no text to look for, such as a tick, is taken to be in what the view saves this soon.
const SAVE_DELAY: Duration = Duration::from_secs(3);
const MAX_FIELDS: usize = 1000;

/// The last edit of each field whose content has not been seen in anything that the view saved.
#[derive(Default)]
pub struct Edits(HashMap<u64, (String, Instant)>);

impl Edits {
    fn note(&mut self, field: u64, text: String) {
        if self.0.len() < MAX_FIELDS || self.0.contains_key(&field) {
            self.0.insert(field, (text, Instant::now()));
        }
    }

    /// Word by word, since a view may have escaped what lies between them.
    fn drop_those_in(&mut self, saved: &[&str]) {
        self.0.retain(|_, (text, time)| {
            let words = text.split(|it: char| !it.is_alphanumeric());
            let mut words = words.filter(|word| !word.is_empty()).peekable();
            match words.peek() {
                Some(_) => !words.all(|word| saved.iter().any(|it| it.contains(word))),
                None => time.elapsed() > SAVE_DELAY,
            }
        });
    }
}

impl Bridge {
    /// Only the toolkit's word counts for a touch, or a view could keep itself awake.
    pub(super) fn note_edit(&self, field: u64, text: String) {
        if self.manners.is_touched() {
            self.edits.lock().note(field, text);
            self.change(|view| view.unsaved = true);
        }
    }

    pub(super) fn set_view_state(&self, state: Value) -> Answer {
        // Checked inside the transaction, so that this cannot slip in after the clearing.
        self.host.store.write(|tx| match self.is_forgotten.load(Relaxed) {
            true => Ok(()),
            false => tx.set_view_state(self.id, &state),
        })?;
        self.note_saved(&[&state.to_string()]);
        self.speak(|session| session.set_view_state(state));
        Ok(json!({}))
    }

    pub(super) fn change_storage(&self, change: &StorageChange) {
        let Self { host, party, declaration, .. } = self;
        let stored = host.store.write(|tx| match self.is_forgotten.load(Relaxed) {
            true => Ok(false),
            false => tx.change_storage(&party.server, &declaration.uri, change).map(|()| true),
        });
        match stored {
            Ok(true) => {
                let values = change.changes.values().flatten().map(String::as_str);
                self.note_saved(&values.collect::<Vec<_>>());
                host.share_storage(&party.server, &declaration.uri, self.id, change);
            }
            Err(Error::Unusable(_)) => {
                self.notice(Finding::StorageFull { limit: LOCAL_STORAGE_BYTES })
            }
            other => drop(host.report(other)),
        }
    }

    fn note_saved(&self, saved: &[&str]) {
        let is_all_saved = {
            let mut edits = self.edits.lock();
            edits.drop_those_in(saved);
            edits.0.is_empty()
        };
        if is_all_saved {
            self.change(|view| view.unsaved = false);
        }
    }
}

impl Host {
    /// Views of one resource have one `localStorage`, as tabs of one site do.
    fn share_storage(&self, server: &str, uri: &str, from: ViewId, change: &StorageChange) {
        for other in self.views.bridges(|it| it.server == server && it.uri == uri && it.id != from)
        {
            other.tell_prelude("vitrine/storage", change);
        }
    }

    /// Forgets the view's state and its resource's `localStorage`.
    pub(super) fn clear_view(&self, View { id, server, uri, .. }: &View) -> Result<()> {
        self.start_afresh(
            |view| view.id == *id,
            || {
                self.store.write(|tx| {
                    tx.clear_view_states(server, Some(*id)).and(tx.clear_storage(server, Some(uri)))
                })
            },
        )?;
        let everything = StorageChange { clear: true, changes: Default::default() };
        self.share_storage(server, uri, *id, &everything);
        Ok(())
    }

    /// Forgets the state and the `localStorage` of all the server's views.
    pub(crate) fn clear_views_of(&self, server: &str) -> Result<()> {
        self.start_afresh(
            |view| view.server == server,
            || {
                self.store.write(|tx| {
                    tx.clear_view_states(server, None).and(tx.clear_storage(server, None))
                })
            },
        )
    }

    /// For a server that was removed. The states stay, as part of their chats.
    pub(crate) fn clear_storage_of(&self, server: &str) -> Result<()> {
        self.start_afresh(
            |view| view.server == server,
            || self.store.write(|tx| tx.clear_storage(server, None)),
        )
    }

    fn start_afresh(
        &self,
        is_meant: impl Fn(&View) -> bool,
        clear: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let bridges = self.views.bridges(is_meant);
        bridges.iter().for_each(|bridge| bridge.is_forgotten.store(true, Relaxed));
        let cleared = clear();
        bridges.iter().for_each(|it| self.wish_if_running(it.id, Wish::Reload { by_user: false }));
        cleared
    }
}
