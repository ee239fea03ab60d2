//! The `localStorage` of views, one for each resource of each server.

use std::collections::BTreeMap;

use vitrine_apps::{StorageChange, limits::LOCAL_STORAGE_BYTES};

use super::Tx;
use crate::{Error, Result};

impl Tx<'_> {
    pub fn storage(&self, server: &str, uri: &str) -> Result<BTreeMap<String, String>> {
        let sql = "SELECT key, value FROM storage_items JOIN storages ON id = storage
                   WHERE server = ? AND uri = ?";
        let items = self.all(sql, (server, uri), |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(items.into_iter().collect())
    }

    /// Fails with [`Error::Unusable`] if the change would pass the limit.
    pub(crate) fn change_storage(
        &self,
        server: &str,
        uri: &str,
        change: &StorageChange,
    ) -> Result<()> {
        if change.clear {
            self.clear_storage(server, Some(uri))?;
        }
        let sql = "INSERT INTO storages (server, uri) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET bytes = bytes RETURNING id, bytes";
        let found = self.one(sql, (server, uri), |row| Ok((row.get(0)?, row.get(1)?)))?;
        let (id, mut bytes): (i64, i64) = found.ok_or(Error::Gone("storage"))?;
        let size = |key: &str, value: &str| (key.len() + value.len()) as i64;
        let added = change.changes.iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        for key in change.changes.keys() {
            let sql = "DELETE FROM storage_items WHERE storage = ? AND key = ?
                       RETURNING octet_length(key) + octet_length(value)";
            bytes -= self.one(sql, (id, key), |row| row.get(0))?.unwrap_or(0);
        }
        for (key, value) in added {
            bytes += size(key, value);
            if bytes > LOCAL_STORAGE_BYTES as i64 {
                return Err(Error::Unusable("The view's storage is full.".into()));
            }
            self.run("INSERT INTO storage_items VALUES (?, ?, ?)", (id, key, value))?;
        }
        self.run("UPDATE storages SET bytes = ? WHERE id = ?", (bytes, id)).map(drop)
    }

    /// With no `uri`, that of all the server's views.
    pub(crate) fn clear_storage(&self, server: &str, uri: Option<&str>) -> Result<()> {
        let sql = "DELETE FROM storages WHERE server = ?1 AND (?2 IS NULL OR uri = ?2)";
        self.run(sql, (server, uri)).map(drop)
    }
}
