//! The server's half of a confirmed action. Each function here runs inside one transaction.
//!
//! A host's confirmation shows that the user agreed to a call. Only the server can tell that the
//! call is this user's to make, still means what it did, and happens once.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::records::{self, Order, Status, dollars};
use crate::Session;
use crate::reply::Failure;

pub const LIFETIME_SECONDS: i64 = 300;
const LONGEST_KEY: usize = 200;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Action {
    Approve,
    Reject,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Reject => "reject",
        }
    }
}

/// Spells the proposal out, so that the host's confirmation shows the user more than an id.
/// Each part is compared with the server's records; none is acted on.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Commit {
    /// The decision that was prepared.
    action: Action,
    /// The order that it was prepared for.
    pub order_id: String,
    /// The total that the user saw, as orders.prepare gave it.
    expected_total: String,
    /// From orders.prepare.
    pub confirmation_id: String,
    /// Chosen by the caller. A repeat with the same key returns the stored result.
    #[schemars(length(min = 1, max = LONGEST_KEY))]
    idempotency_key: String,
}

pub enum Spent {
    /// A rejection, or a repeat: nothing is left to do.
    Finished(Order),
    NeedsCharge {
        cents: i64,
    },
}

struct Confirmation {
    tenant: String,
    subject: String,
    action: String,
    order_id: String,
    order_status: Status,
    cents: i64,
    expires_at: i64,
}

/// Binds a new confirmation to the session, the action, the order and its recorded price.
pub fn issue(
    database: &Connection,
    session: &Session,
    order: &Order,
    action: Action,
) -> Result<String, Failure> {
    if !matches!(order.status, Status::Pending | Status::Flagged) {
        let message = format!("{} awaits no decision: it is {}.", order.id, order.status.name());
        return Err(Failure::new("order_not_open", message));
    }
    let id = Uuid::new_v4().to_string();
    let expires_at = Timestamp::now().as_second() + LIFETIME_SECONDS;
    database.execute(
        "INSERT INTO confirmations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            session.tenant,
            session.subject,
            action.name(),
            order.id,
            order.status,
            order.cents,
            expires_at
        ],
    )?;
    Ok(id)
}

/// Checks the confirmation, then spends it and stores the idempotency key in one write.
pub fn spend(database: &Connection, session: &Session, commit: &Commit) -> Result<Spent, Failure> {
    if !(1..=LONGEST_KEY).contains(&commit.idempotency_key.chars().count()) {
        return Err(Failure::new(
            "invalid_argument",
            format!("An idempotency key has 1 to {LONGEST_KEY} characters."),
        ));
    }
    let confirmation = find(database, &commit.confirmation_id)?;
    if confirmation.subject != session.subject || confirmation.tenant != session.tenant {
        return Err(Failure::new(
            "identity_scope_mismatch",
            "This confirmation was issued to someone else.",
        ));
    }
    if confirmation.action != commit.action.name()
        || confirmation.order_id != commit.order_id
        || dollars(confirmation.cents) != commit.expected_total
    {
        return Err(Failure::new(
            "proposal_changed",
            "This is not the action, order and total that were prepared.",
        ));
    }
    let mut order = records::find(database, session, &confirmation.order_id)?;
    // Ahead of the expiry, so that a late repeat still learns what happened.
    if let Some(outcome) = stored_outcome(database, session, commit)? {
        order.status = outcome;
        return Ok(Spent::Finished(order));
    }
    if confirmation.expires_at <= Timestamp::now().as_second() {
        return Err(Failure::new(
            "confirmation_expired",
            "This confirmation has expired. Try again.",
        ));
    }
    if order.cents != confirmation.cents || order.status != confirmation.order_status {
        return Err(Failure::new(
            "proposal_changed",
            format!("The order has changed: {}.", order.describe()),
        ));
    }

    // An approval is recorded as unknown before the charge is sent, so a crash leaves the truth.
    order.status = match commit.action {
        Action::Approve => Status::OutcomeUnknown,
        Action::Reject => Status::Rejected,
    };
    database.execute(
        "INSERT INTO operations VALUES (?, ?, ?, ?, ?)",
        params![
            session.tenant,
            session.subject,
            commit.idempotency_key,
            commit.confirmation_id,
            order.status
        ],
    )?;
    records::set_status(database, session, &order.id, order.status)?;
    Ok(match commit.action {
        Action::Approve => Spent::NeedsCharge { cents: order.cents },
        Action::Reject => Spent::Finished(order),
    })
}

/// What came of this very commit before. Refuses a key or a confirmation that another one used.
fn stored_outcome(
    database: &Connection,
    session: &Session,
    commit: &Commit,
) -> Result<Option<Status>, Failure> {
    let earlier: Option<(String, String, Status)> = database
        .query_row(
            "SELECT confirmation_id, idempotency_key, outcome FROM operations
             WHERE confirmation_id = ? OR (tenant = ? AND subject = ? AND idempotency_key = ?)",
            params![
                commit.confirmation_id,
                session.tenant,
                session.subject,
                commit.idempotency_key
            ],
            |row| row.try_into(),
        )
        .optional()?;
    match earlier {
        None => Ok(None),
        Some((confirmation_id, ..)) if confirmation_id != commit.confirmation_id => {
            Err(Failure::new("idempotency_key_reused", "This key was used for another decision."))
        }
        Some((_, key, _)) if key != commit.idempotency_key => {
            Err(Failure::new("confirmation_already_consumed", "This confirmation has been used."))
        }
        Some((.., outcome)) => Ok(Some(outcome)),
    }
}

/// The confirmation of the order's approval whose outcome is not known yet.
pub fn unsettled(
    database: &Connection,
    session: &Session,
    order_id: &str,
) -> Result<Option<String>, Failure> {
    let id = database.query_one(
        "SELECT id FROM confirmations JOIN operations ON confirmation_id = id
         WHERE confirmations.tenant = ? AND order_id = ? AND outcome = ?",
        params![session.tenant, order_id, Status::OutcomeUnknown],
        |row| row.get(0),
    );
    Ok(id.optional()?)
}

/// Records the payment service's word. An order that was not charged goes back into the queue.
pub fn settle(
    database: &Connection,
    session: &Session,
    confirmation_id: &str,
    charged: bool,
) -> Result<(), Failure> {
    let confirmation = find(database, confirmation_id)?;
    let outcome = if charged { Status::Approved } else { confirmation.order_status };
    let was_unsettled = database.execute(
        "UPDATE operations SET outcome = ? WHERE confirmation_id = ? AND outcome = ?",
        params![outcome, confirmation_id, Status::OutcomeUnknown],
    )? > 0;
    if was_unsettled {
        records::set_status(database, session, &confirmation.order_id, outcome)?;
    }
    Ok(())
}

fn find(database: &Connection, id: &str) -> Result<Confirmation, Failure> {
    let confirmation =
        database.query_one("SELECT * FROM confirmations WHERE id = ?", [id], |row| {
            Ok(Confirmation {
                tenant: row.get("tenant")?,
                subject: row.get("subject")?,
                action: row.get("action")?,
                order_id: row.get("order_id")?,
                order_status: row.get("order_status")?,
                cents: row.get("cents")?,
                expires_at: row.get("expires_at")?,
            })
        });
    confirmation
        .optional()?
        .ok_or_else(|| Failure::new("confirmation_not_found", "There is no such confirmation."))
}
