//! Orders. Every query is limited to the session's tenant.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ToSql, params};
use serde::{Serialize, Serializer};

use crate::Session;
use crate::reply::{Failure, with_commas};

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Pending,
    Flagged,
    OutcomeUnknown,
    Approved,
    Rejected,
}

impl Status {
    const ALL: [Self; 5] =
        [Self::Pending, Self::Flagged, Self::OutcomeUnknown, Self::Approved, Self::Rejected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Flagged => "flagged",
            Self::OutcomeUnknown => "outcome_unknown",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl ToSql for Status {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.name().to_sql(slot)
    }
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        Self::ALL.into_iter().find(|status| status.name() == name).ok_or(FromSqlError::InvalidType)
    }
}

#[derive(Serialize)]
pub struct Order {
    pub id: String,
    customer: String,
    items: String,
    #[serde(skip)]
    pub cents: i64,
    pub total: String,
    pub status: Status,
    flag: Option<String>,
}

impl Order {
    pub fn describe(&self) -> String {
        let Self { id, customer, items, total, .. } = self;
        let note = match (self.status, &self.flag) {
            (Status::Flagged, Some(flag)) => format!(" ({flag})"),
            (Status::OutcomeUnknown, _) => {
                " (the payment service did not answer; reconcile, do not retry)".into()
            }
            _ => String::new(),
        };
        format!("{id}, {customer}, {items}, {total}: {}{note}", self.status.name())
    }
}

pub fn dollars(cents: i64) -> String {
    format!("${}.{:02}", with_commas(cents / 100), cents % 100)
}

pub fn list(database: &Connection, session: &Session) -> Result<Vec<Order>, Failure> {
    select(database, session, None)
}

/// Another tenant's order is as unknown as one that does not exist.
pub fn find(database: &Connection, session: &Session, id: &str) -> Result<Order, Failure> {
    let order = select(database, session, Some(id))?.pop();
    order.ok_or_else(|| Failure::new("order_not_found", format!("There is no order {id:?}.")))
}

fn select(
    database: &Connection,
    session: &Session,
    id: Option<&str>,
) -> Result<Vec<Order>, Failure> {
    let mut query = database
        .prepare("SELECT * FROM orders WHERE tenant = ? AND id = coalesce(?, id) ORDER BY id")?;
    let orders = query.query_map(params![session.tenant, id], |row| {
        let cents = row.get("cents")?;
        Ok(Order {
            id: row.get("id")?,
            customer: row.get("customer")?,
            items: row.get("items")?,
            cents,
            total: dollars(cents),
            status: row.get("status")?,
            flag: row.get("flag")?,
        })
    })?;
    Ok(orders.collect::<Result<_, _>>()?)
}

pub fn set_status(
    database: &Connection,
    session: &Session,
    id: &str,
    status: Status,
) -> Result<(), Failure> {
    database.execute(
        "UPDATE orders SET status = ? WHERE tenant = ? AND id = ?",
        params![status, session.tenant, id],
    )?;
    Ok(())
}
