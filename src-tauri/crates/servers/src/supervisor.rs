//! Keeps one server connected, and its status true.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use vitrine_settings::Transport;

use crate::{
    ServerStatus,
    connection::Connection,
    failure::{Cause, Failure},
    handshake,
    lists::Lists,
    slot::{Link, Slot},
    subscriptions,
};

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY: Duration = Duration::from_secs(60);
/// A program that fails to start this many times in a row is left alone.
const MAX_FAILED_STARTS: u32 = 5;

/// Delays that double, until something has lasted for a while.
pub struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(FIRST_DELAY)
    }

    pub fn after(&mut self, lasted: Duration) -> Duration {
        let delay = if lasted > LONGEST_DELAY { FIRST_DELAY } else { self.0 };
        self.0 = LONGEST_DELAY.min(delay * 2);
        delay
    }
}

pub async fn supervise(slot: Arc<Slot>, run: CancellationToken) {
    run.run_until_cancelled(keep_connected(&slot, &run)).await;
}

async fn keep_connected(slot: &Arc<Slot>, run: &CancellationToken) {
    let remote = matches!(slot.server().settings.transport, Ok(Transport::Remote(_)));
    let mut backoff = Backoff::new();
    let mut failed_starts = 0;
    let (name, mut logged) = (&slot.name, None);
    tracing::info!("The server {name} is starting");
    loop {
        let mut lasted = Duration::ZERO;
        let failure = match handshake::connect(slot, run).await {
            Ok(connection) => {
                tracing::info!("The server {name} is connected");
                logged = None;
                let since = Instant::now();
                let failure = serve(&connection, run, &mut failed_starts).await;
                lasted = since.elapsed();
                failure
            }
            Err(failure) => failure,
        };
        let reason = slot.log.redact(&failure.reason);
        // One that stays out of reach is tried again for ever.
        if logged.replace(reason.clone()).as_ref() != Some(&reason) {
            tracing::info!("The server {name} failed. {reason}");
        }
        if failure.cause == Cause::SignIn {
            let status = ServerStatus::NeedsSignIn { reason };
            return slot.publish_disconnected(run, status, Link::Down);
        }
        failed_starts += 1;
        let retrying = slot.shared.options.restart
            && failure.cause != Cause::Unusable
            && (remote || failed_starts < MAX_FAILED_STARTS);
        slot.log.message("error", &reason);
        let status = ServerStatus::Failed { reason, stderr: slot.log.last_words(), retrying };
        if !retrying {
            return slot.publish_disconnected(run, status, Link::Down);
        }
        // The status stays `Failed` during a retry, so that no turn waits for a server in a crash loop.
        slot.publish_disconnected(run, status, Link::Resting);
        let _ = timeout(backoff.after(lasted), slot.woken()).await;
        slot.wake();
    }
}

/// Runs until the connection is lost.
async fn serve(
    connection: &Arc<Connection>,
    run: &CancellationToken,
    failed_starts: &mut u32,
) -> Failure {
    let upkeep = async {
        let _listening = subscriptions::follow_lists(connection).await;
        let lists = Lists::new(connection, run);
        let first = async {
            lists.publish_first().await?;
            *failed_starts = 0;
            std::future::pending().await
        };
        tokio::select! {
            Err::<(), _>(failure) = first => failure,
            never = lists.keep_fresh() => match never {},
        }
    };
    tokio::select! {
        biased;
        failure = connection.wire.lost() => failure,
        failure = upkeep => connection.wire.failure().unwrap_or(failure),
        never = connection.keep_session() => match never {},
    }
}
