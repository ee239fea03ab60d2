//! Opening a store's file, and leaving alone one that is not fit to be opened.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::ErrorKind,
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::{Error, Result};

pub const FILE_NAME: &str = "vitrine.db";
/// "Vitr", as the schema sets it.
const APPLICATION_ID: i32 = 0x5669_7472;
/// A store's `user_version` is the number of these that it has been through.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
/// The command line may be writing to the same file as the window.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// Brings the file to the latest format. Errors call it `name`.
pub fn connect(path: &Path, name: &Path) -> Result<Connection> {
    let open = || {
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        if !is_ours(&connection)? && connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?
        {
            return Err(Error::unopenable(name, "it is another program's database"));
        }
        migrate(&mut connection, name)?;
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
             PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608;",
        )?;
        Ok(connection)
    };
    open().map_err(|error| error.in_store(name))
}

fn migrate(connection: &mut Connection, name: &Path) -> Result<()> {
    let due = |connection: &Connection| -> Result<_> {
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        MIGRATIONS.get(version as usize..).ok_or_else(|| Error::NewerStore(name.into()))
    };
    if due(connection)?.is_empty() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in due(&transaction)? {
        transaction.execute_batch(migration).map_err(|error| match error {
            // Its own words would quote the whole schema.
            rusqlite::Error::SqlInputError { msg, .. } => Error::unopenable(name, msg),
            other => Error::unopenable(name, other),
        })?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

pub fn open_read_only(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT).map(|()| connection)
}

pub fn is_ours(connection: &Connection) -> rusqlite::Result<bool> {
    let id: i32 = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    Ok(id == APPLICATION_ID)
}

/// For a `CAST(? AS TEXT)`, as a path need not be UTF-8.
pub fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Chats hold private things, so only their owner may enter the folder.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(Error::file(path))
}

/// The folder may have been there before, open to all. SQLite gives its log the file's mode.
pub fn create_private_file(path: &Path) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never one that exists: closing it would drop the locks that SQLite holds on it.
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(Error::file(path)(cause)),
        _ => Ok(()),
    }
}
