//! Everything that outlasts a restart, in one SQLite file.
//!
//! A transaction sends its events once it has committed, and before the next one begins. So the
//! shell never shows what was not stored, and hears of changes in the order they were made.

mod audit;
mod backup;
mod branches;
mod calls;
mod chats;
mod entries;
mod grants;
mod recovery;
mod redaction;
mod run;
mod scratch;
mod search;
mod storage;
mod views;

use std::{
    cell::RefCell,
    fs::DirBuilder,
    path::{Path, PathBuf},
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use rusqlite_migration::{M, Migrations};
use serde::{Serialize, de::DeserializeOwned};

pub(crate) use self::{
    audit::Deed,
    calls::Receipt,
    grants::{GrantKey, Pins, Place},
    run::lock_window,
    views::ViewRecord,
};
use self::{redaction::Redactor, run::Run};
use crate::{
    Error, EventSink, Result,
    api::{Event, Time},
};

const FILE_NAME: &str = "vitrine.db";
/// "Vitr", as the schema sets it.
const APPLICATION_ID: i32 = 0x5669_7472;
const MIGRATIONS: &[M] = &[M::up(include_str!("schema.sql"))];
/// The command line may be writing to the same file as the window.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Store {
    connection: Mutex<Connection>,
    data_dir: PathBuf,
    events: EventSink,
    run: Run,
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
    /// Also settles whatever a process that has died left unfinished.
    pub fn open(data_dir: &Path, events: EventSink) -> Result<Self> {
        let run = Run::begin(data_dir)?;
        let path = data_dir.join(FILE_NAME);
        let opening = run::wait_for_turn(data_dir)?;
        let connection = connect(&path).map_err(|cause| Error::opening(&path, cause))?;
        drop(opening);
        let store = Self {
            connection: Mutex::new(connection),
            data_dir: data_dir.into(),
            events,
            run,
            redactor: RwLock::default(),
            is_scratch: false,
        };
        store.write(|tx| tx.recover().and(tx.prune_audit()))?;
        Ok(store)
    }

    pub fn read<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.transact(&mut self.connection.lock(), TransactionBehavior::Deferred, work)
    }

    /// What it wrote outlasts a crash of the app, though perhaps not one of the machine.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        self.transact(&mut self.connection.lock(), TransactionBehavior::Immediate, work)
    }

    /// Waits for the disk, so that what it wrote also outlasts a power cut.
    pub fn write_durably<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        let mut connection = self.connection.lock();
        connection.pragma_update(None, "synchronous", "FULL")?;
        let outcome = self.transact(&mut connection, TransactionBehavior::Immediate, work);
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        outcome
    }

    /// Empties the write-ahead log, which still holds the pages of what was deleted.
    pub(crate) fn scrub(&self) -> Result<()> {
        Ok(self.connection.lock().pragma_update(None, "wal_checkpoint", "TRUNCATE")?)
    }

    pub(crate) fn set_secrets(&self, secrets: Vec<String>) {
        *self.redactor.write() = Redactor::new(secrets);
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

fn connect(path: &Path) -> rusqlite_migration::Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608;",
    )?;
    Ok(connection)
}

/// Chats hold private things, so only their owner may enter the folder.
fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(Error::file(path))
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
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        Ok(text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.into())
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
