//! The SQLite database behind orders and bookings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::Mutex;

use crate::reply::Failure;

const SCHEMA: [&str; 2] = [include_str!("orders/schema.sql"), include_str!("meetings/schema.sql")];

pub struct Store {
    folder: Option<PathBuf>,
    /// Opened on first use, so that starting the server costs no disk work.
    connection: Arc<Mutex<Option<Connection>>>,
}

impl Store {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), connection: Arc::default() }
    }

    /// Runs `work` in one transaction, which a failure rolls back.
    pub async fn transact<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let mut slot = self.connection.clone().lock_owned().await;
        let folder = self.folder.clone();
        tokio::task::spawn_blocking(move || {
            let connection = match &mut *slot {
                Some(connection) => connection,
                empty => empty.insert(open(folder.as_deref()).map_err(|error| {
                    let place = folder.unwrap_or_default();
                    Failure::new(
                        "storage_failed",
                        format!("Cannot open the demo's records in {}: {error}", place.display()),
                    )
                })?),
            };
            let transaction = connection.transaction()?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
        .await?
    }
}

fn open(folder: Option<&Path>) -> anyhow::Result<Connection> {
    let mut connection = match folder {
        Some(folder) => {
            std::fs::create_dir_all(folder)?;
            Connection::open(folder.join("demo.sqlite"))?
        }
        None => Connection::open_in_memory()?,
    };
    // Taking the write lock first means no other process can act between a check and its write.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    let transaction = connection.transaction()?;
    transaction.execute_batch(&SCHEMA.concat())?;
    transaction.commit()?;
    Ok(connection)
}
