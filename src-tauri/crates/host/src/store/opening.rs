//! Opening the store of a data folder, in whatever state the last process left it.

use std::{path::Path, sync::Arc};

use parking_lot::{Mutex, RwLock};

use super::{
    Store, backup, damage,
    file::{self, FILE_NAME, MIGRATIONS},
    run::{self, Run},
};
use crate::{Error, EventSink, Result};

impl Store {
    /// Also settles whatever a process that has died left unfinished.
    pub fn open(data_dir: &Path, events: EventSink) -> Result<Self> {
        Self::open_with(data_dir, events, MIGRATIONS)
    }

    /// Opens it as a release with these migrations would.
    pub fn open_with(data_dir: &Path, events: EventSink, migrations: &[&str]) -> Result<Self> {
        // A run begins in its turn, so every other one that lives has the file open.
        let _turn = run::wait_for_turn(data_dir)?;
        let run = Arc::new(Run::begin(data_dir)?);
        let is_alone = run.others()?.is_empty();
        let opening = Opening { data_dir, events, migrations, run, is_alone };
        damage::finish_replacing(data_dir)?;
        backup::remove_expired(data_dir, migrations.len());
        match opening.attempt() {
            Err(Error::Damaged { cause, .. }) if is_alone => {
                damage::replace(data_dir, &opening.run, cause)?;
                opening.attempt()
            }
            outcome => outcome,
        }
    }
}

struct Opening<'a> {
    data_dir: &'a Path,
    events: EventSink,
    migrations: &'a [&'a str],
    run: Arc<Run>,
    is_alone: bool,
}

impl Opening<'_> {
    fn attempt(&self) -> Result<Store> {
        let path = self.data_dir.join(FILE_NAME);
        self.open_file(&path).map_err(|error| match error {
            // It would stop every start.
            Error::Sql(cause @ rusqlite::Error::FromSqlConversionFailure(..)) => {
                Error::Damaged { path, cause: cause.to_string() }
            }
            error => damage::diagnose(error, self.data_dir),
        })
    }

    fn open_file(&self, path: &Path) -> Result<Store> {
        damage::check_log_has_its_file(self.data_dir)?;
        file::create_private_file(path)?;
        let (mut connection, format) = file::examine(path, path, self.migrations)?;
        if self.is_alone {
            damage::check_if_suspected(&connection, self.data_dir)?;
        }
        if (1..self.migrations.len()).contains(&format) {
            if !self.is_alone {
                let cause = "an older Vitrine is using it; close that one first";
                return Err(Error::unopenable(path, cause));
            }
            backup::keep_before_migration(&connection, format, self.data_dir, &self.run)?;
        }
        file::bring_up_to_date(&mut connection, format, self.migrations)?;
        let store = Store {
            connection: Mutex::new(connection),
            data_dir: self.data_dir.into(),
            events: self.events.clone(),
            run: self.run.clone(),
            redactor: RwLock::default(),
            is_scratch: false,
        };
        store.tidy()?;
        Ok(store)
    }
}

impl Store {
    fn tidy(&self) -> Result<()> {
        let mut connection = self.connection.lock();
        let tidied =
            self.transact(&mut connection, rusqlite::TransactionBehavior::Immediate, |tx| {
                // A window is of no use without its list of chats, so damage there has to show now.
                tx.one("SELECT max(updated_at) FROM chats", [], |_| Ok(()))?;
                tx.recover().and_then(|()| tx.prune_audit())
            });
        match tidied {
            // Chats can be read meanwhile, and each is recovered before it is used.
            Err(error) if error.is_disk_full() => {}
            other => other?,
        }
        file::accept(&connection)
    }
}
