//! Opening a store's file, and leaving alone one that is not fit to be opened.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::ErrorKind,
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, TransactionBehavior, config::DbConfig, ffi};

use crate::{Error, Result};

pub const FILE_NAME: &str = "vitrine.db";
pub const LOG_NAME: &str = "vitrine.db-wal";
/// The files that SQLite makes of a store.
pub const PARTS: [&str; 4] = [FILE_NAME, LOG_NAME, "vitrine.db-shm", "vitrine.db-journal"];
/// "Vitr", as the schema sets it.
const APPLICATION_ID: i32 = 0x5669_7472;
/// A store's format is the number of these that it has been through.
pub const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
/// The command line may be writing to the same file as the window.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// Brings a file that is nobody's only copy to the latest format. Errors call it `name`.
pub fn connect(path: &Path, name: &Path) -> Result<Connection> {
    let open = || {
        let (mut connection, format) = examine(path, name, MIGRATIONS)?;
        bring_up_to_date(&mut connection, format, MIGRATIONS)?;
        accept(&connection).map(|()| connection)
    };
    open().map_err(|error| error.in_store(name))
}

/// Gives the file's format, which is 0 if it is new. Nothing is written, even when the connection closes.
pub fn examine(path: &Path, name: &Path, migrations: &[&str]) -> Result<(Connection, usize)> {
    let connection = Connection::open(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    let is_empty = || connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([]).map(|it| !it);
    // The format comes first: a later schema may be one that this SQLite cannot read.
    match (is_ours(&connection)?, format_of(&connection)?) {
        (false, _) if !is_empty()? => {
            Err(Error::unopenable(name, "it is another program's database"))
        }
        (_, format) if format > migrations.len() => Err(Error::NewerStore(name.into())),
        (true, 0) => Err(corruption("it has lost its format number")),
        (_, format) => Ok((connection, format)),
    }
}

/// Runs all the migrations that are due, or none.
pub fn bring_up_to_date(
    connection: &mut Connection,
    format: usize,
    migrations: &[&str],
) -> Result<()> {
    if format < migrations.len() {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for migration in &migrations[format..] {
            transaction.execute_batch(migration).map_err(without_its_sql)?;
        }
        transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
        transaction.commit()?;
    }
    Ok(connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608;",
    )?)
}

/// From now on, closing the connection moves its write-ahead log into the file.
pub fn accept(connection: &Connection) -> Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(())
}

/// Its own words would quote the whole schema.
fn without_its_sql(error: rusqlite::Error) -> rusqlite::Error {
    match error {
        rusqlite::Error::SqlInputError { error, msg, .. } => {
            rusqlite::Error::SqliteFailure(error, Some(msg))
        }
        other => other,
    }
}

/// Damage that SQLite has not reported as an error itself.
pub fn corruption(cause: &str) -> Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(cause.into())).into()
}

pub fn format_of(connection: &Connection) -> rusqlite::Result<usize> {
    let format: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(format.try_into().unwrap_or(0))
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
