//! A stand-in for a payment service. It commits on its own, as a remote one would.

use std::time::Duration;

use rusqlite::params;

use crate::reply::Failure;
use crate::store::Store;

const TIME_LIMIT: Duration = Duration::from_millis(1500);
/// This order is charged, but the answer never arrives.
const ORDER_WITH_LOST_ANSWER: &str = "ORD-1044";

/// Says whether the money was taken, or gives `None` if the service did not answer.
pub async fn charge(store: &Store, reference: &str, order_id: &str, cents: i64) -> Option<bool> {
    let charged = record_once(store, reference, Some(cents)).await.ok()?;
    let answer = async {
        if order_id == ORDER_WITH_LOST_ANSWER {
            std::future::pending::<()>().await;
        }
        charged
    };
    tokio::time::timeout(TIME_LIMIT, answer).await.ok()
}

/// Says whether the money was taken. If not, the reference is voided, so that a charge that is
/// still on its way cannot land afterwards.
pub async fn confirm_or_void(store: &Store, reference: &str) -> Result<bool, Failure> {
    record_once(store, reference, None).await
}

async fn record_once(store: &Store, reference: &str, cents: Option<i64>) -> Result<bool, Failure> {
    let reference = reference.to_owned();
    store
        .transact(move |books| {
            books.execute(
                "INSERT OR IGNORE INTO payments VALUES (?, ?)",
                params![reference, cents],
            )?;
            let was_charged = "SELECT charged_cents IS NOT NULL FROM payments WHERE reference = ?";
            Ok(books.query_one(was_charged, [&reference], |row| row.get(0))?)
        })
        .await
}
