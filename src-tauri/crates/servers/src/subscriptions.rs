//! Hearing of changes. A legacy server just sends them; a modern one only to a listener.

use std::{sync::Arc, time::Duration};

use rmcp::{Peer, RoleClient, ServiceError, model::SubscriptionFilter, service::Subscription};
use serde_json::{Map, Value, json};
use tokio::{
    sync::{Notify, oneshot},
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::DropGuard;

use crate::{RequestError, connection::Connection, lists::Topic, supervisor::Backoff, wire::Wire};

/// How long the first lists wait for a listener, so that no change falls between the two.
const PATIENCE: Duration = Duration::from_secs(1);

type Acknowledged = Result<(), ServiceError>;

/// Listens for list changes until the guard is dropped.
pub async fn follow_lists(connection: &Connection) -> Option<DropGuard> {
    let filter: Map<_, _> = Topic::ALL
        .into_iter()
        .map(Topic::capability)
        .filter(|name| connection.capabilities[name]["listChanged"] == true)
        .map(|name| (format!("{name}ListChanged"), true.into()))
        .collect();
    if !connection.modern || filter.is_empty() {
        return None;
    }
    let (listening, acknowledged) = listen(connection, filter.into());
    let _ = timeout(PATIENCE, acknowledged).await;
    Some(listening)
}

pub async fn subscribe(connection: &Connection, uri: &str) -> Result<Value, RequestError> {
    if !connection.modern {
        let params = json!({ "uri": uri });
        connection.request("resources/subscribe", params, None).await?;
    } else if !connection.listening.lock().contains_key(uri) {
        let (listening, acknowledged) =
            listen(connection, json!({ "resourceSubscriptions": [uri] }));
        let no_progress = Notify::new();
        let acknowledged = tokio::select! {
            acknowledged = acknowledged => acknowledged.unwrap_or(Err(ServiceError::TransportClosed)),
            error = connection.silence(&no_progress) => return Err(error),
        };
        acknowledged.map_err(|error| connection.explain(error))?;
        connection.listening.lock().insert(uri.into(), listening);
    }
    connection.wire.slot.subscribed.lock().insert(uri.into());
    Ok(json!({}))
}

pub async fn unsubscribe(connection: &Connection, uri: &str) -> Result<Value, RequestError> {
    connection.wire.slot.subscribed.lock().remove(uri);
    if connection.modern {
        connection.listening.lock().remove(uri);
        return Ok(json!({}));
    }
    let params = json!({ "uri": uri });
    connection.request("resources/unsubscribe", params, None).await
}

/// Gives a new connection or session the subscriptions of the last.
pub async fn restore(connection: &Connection) {
    let slot = &connection.wire.slot;
    let subscribed = slot.subscribed.lock().clone();
    for uri in subscribed {
        if let Err(error) = subscribe(connection, &uri).await {
            let text = format!("The subscription to {uri} was not renewed: {error}");
            slot.log.message("warning", &text);
        }
    }
}

fn listen(connection: &Connection, filter: Value) -> (DropGuard, oneshot::Receiver<Acknowledged>) {
    let filter = serde_json::from_value(filter).expect("a valid filter");
    let stop = connection.wire.end.child_token();
    let (acknowledge, acknowledged) = oneshot::channel();
    let (peer, wire) = (connection.peer.clone(), connection.wire.clone());
    let listener = keep_listening(peer, wire, filter, acknowledge);
    tokio::spawn(stop.clone().run_until_cancelled_owned(listener));
    (stop.drop_guard(), acknowledged)
}

async fn keep_listening(
    peer: Peer<RoleClient>,
    wire: Arc<Wire>,
    filter: SubscriptionFilter,
    acknowledge: oneshot::Sender<Acknowledged>,
) {
    let mut acknowledge = Some(acknowledge);
    let mut backoff = Backoff::new();
    loop {
        let since = Instant::now();
        let (subscription, outcome) = match peer.listen(filter.clone()).await {
            Ok(subscription) => (Some(subscription), Ok(())),
            Err(error) => (None, Err(error)),
        };
        let refused = matches!(outcome, Err(ServiceError::McpError(_)));
        let awaited = acknowledge.take().is_some_and(|first| first.send(outcome).is_ok());
        if !awaited && subscription.is_some() {
            // Anything may have changed while nobody listened.
            wire.list_changed.iter().for_each(Notify::notify_one);
        }
        match subscription {
            Some(subscription) => ended(subscription).await,
            None if refused => return,
            None => {}
        }
        sleep(backoff.after(since.elapsed())).await;
    }
}

/// The notifications themselves are handled on the wire.
async fn ended(mut subscription: Subscription) {
    while let Ok(Some(_)) = subscription.next().await {}
}
