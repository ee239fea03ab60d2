//! Everything that outlasts a restart, in one SQLite file.
//!
//! A transaction sends its events once it has committed, and before the next one begins. So the
//! shell never shows what was not stored, and hears of changes in the order they were made.

mod audit;
mod backup;
mod branches;
mod calls;
mod chats;
mod claims;
mod damage;
mod entries;
mod file;
mod grants;
mod opening;
mod recovery;
mod restore;
mod run;
mod salvage;
mod scratch;
mod search;
mod storage;
mod views;

use std::{cell::RefCell, path::PathBuf, sync::Arc, time::Duration};

use parking_lot::{Mutex, RwLock};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

pub use self::file::MIGRATIONS;
pub(crate) use self::{
    audit::Deed,
    calls::Receipt,
    claims::Claim,
    grants::{GrantKey, Pins, Place},
    run::lock_window,
    views::ViewRecord,
};
use self::{
    file::{BUSY_TIMEOUT, FILE_NAME},
    run::Run,
};
use crate::{
    EventSink, Result,
    api::{Event, Time},
    redaction::Redactor,
};

pub struct Store {
    connection: Mutex<Connection>,
    data_dir: PathBuf,
    events: EventSink,
    run: Arc<Run>,
    redactor: RwLock<Redactor>,
    /// Its chats are not the user's, so the audit log must not point at them.
    is_scratch: bool,
}

pub struct Tx<'a> {
    sql: &'a Connection,
    store: &'a Store,
    events: RefCell<Vec<Event>>,
}

pub fn now() -> Time {
    jiff::Timestamp::now().as_millisecond()
}

impl Store {
    pub fn read<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.using(|connection| self.transact(connection, TransactionBehavior::Deferred, work))
    }

    /// For a long read, which would otherwise hold up every chat.
    pub(crate) fn read_aside<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        let path = self.path();
        let read = || {
            self.transact(&mut file::open_read_only(&path)?, TransactionBehavior::Deferred, work)
        };
        read().map_err(|error| damage::diagnose(error, &self.data_dir))
    }

    /// What it wrote outlasts a crash of the app, though perhaps not one of the machine.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.using(|connection| self.transact(connection, TransactionBehavior::Immediate, work))
    }

    /// Waits for the disk, so that what it wrote also outlasts a power cut.
    pub fn write_durably<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.using(|connection| self.transact_durably(connection, work))
    }

    /// Empties the write-ahead log, which still holds the pages of what was deleted.
    /// `false` if another reader, such as a backup, needs it for now.
    pub(crate) fn scrub(&self) -> Result<bool> {
        self.using(|connection| {
            // Waiting here would hold up every chat.
            connection.busy_timeout(Duration::ZERO)?;
            let is_busy = connection
                .query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            connection.busy_timeout(BUSY_TIMEOUT)?;
            Ok(!is_busy?)
        })
    }

    pub(crate) fn set_secrets(&self, secrets: Vec<String>) {
        *self.redactor.write() = Redactor::new(secrets);
    }

    fn path(&self) -> PathBuf {
        self.data_dir.join(FILE_NAME)
    }

    fn using<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        work(&mut self.connection.lock()).map_err(|error| damage::diagnose(error, &self.data_dir))
    }

    fn transact_durably<T>(
        &self,
        connection: &mut Connection,
        work: impl FnOnce(&Tx) -> Result<T>,
    ) -> Result<T> {
        connection.pragma_update(None, "synchronous", "FULL")?;
        let outcome = self.transact(connection, TransactionBehavior::Immediate, work);
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        outcome
    }

    fn transact<T>(
        &self,
        connection: &mut Connection,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Tx) -> Result<T>,
    ) -> Result<T> {
        let transaction = connection.transaction_with_behavior(behavior)?;
        let tx = Tx { sql: &transaction, store: self, events: RefCell::default() };
        let value = work(&tx)?;
        let events = tx.events.into_inner();
        transaction.commit()?;
        events.into_iter().for_each(&*self.events);
        Ok(value)
    }
}

impl Tx<'_> {
    pub(crate) fn emit(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }

    /// A small fact that needs no table of its own.
    pub(crate) fn note<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.one("SELECT value FROM notes WHERE key = ?", [key], |row| json(row, 0))
    }

    pub(crate) fn set_note(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, Json(value))).map(drop)
    }

    pub(crate) fn remove_note(&self, key: &str) -> Result<()> {
        self.run("DELETE FROM notes WHERE key = ?", [key]).map(drop)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.sql.prepare_cached(sql)?.execute(params)?)
    }

    fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.sql.prepare_cached(sql)?.insert(params)?)
    }

    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.sql.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.sql.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

/// A column of JSON text. SQL's NULL reads as JSON's.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let text = value.as_str_or_null()?.unwrap_or("null");
        serde_json::from_str(text).map(Self).map_err(FromSqlError::other)
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}
