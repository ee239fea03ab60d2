//! No entry is left running once its work is over, even if the store failed meanwhile.

use std::time::Duration;

use crate::{Host, Result, api::EntryId};

const RETRY: Duration = Duration::from_secs(1);

/// Held for as long as something works on the entry.
pub struct Unfinished<'a>(pub &'a Host, pub EntryId);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        let Self(host, entry) = *self;
        if end(host, entry).is_ok() {
            return;
        }
        // The disk may be full for a while. The first failure has been reported.
        let weak = host.downgrade();
        host.runtime.spawn(async move {
            while weak.upgrade().is_some_and(|host| end(&host, entry).is_err()) {
                tokio::time::sleep(RETRY).await;
            }
        });
    }
}

fn end(host: &Host, entry: EntryId) -> Result<()> {
    match host.store.read(|tx| tx.is_unfinished(entry))? {
        true => host.store.write(|tx| tx.give_up(entry)),
        false => Ok(()),
    }
}
