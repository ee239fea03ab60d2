//! The review queue, as the model and the view get it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::records::{Order, Status, dollars};
use crate::Session;
use crate::reply::{Reply, reply};
use crate::spelling::Choice;

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Filter {
    #[default]
    Open,
    Pending,
    Flagged,
    Decided,
}

impl Choice for Filter {
    const NOUN: &str = "status";
    const ALL: &[Self] = &[Self::Open, Self::Pending, Self::Flagged, Self::Decided];

    fn synonyms(self) -> &'static [&'static str] {
        match self {
            Self::Open => &["all", "any", "outstanding", "undecided"],
            Self::Pending => &["new", "waiting", "pendingapproval", "pendingreview"],
            Self::Flagged => &["held", "onhold", "suspicious"],
            Self::Decided => &["approved", "rejected", "closed", "done"],
        }
    }
}

impl Filter {
    fn statuses(self) -> &'static [Status] {
        match self {
            Self::Open => &[Status::Pending, Status::Flagged, Status::OutcomeUnknown],
            Self::Pending => &[Status::Pending],
            Self::Flagged => &[Status::Flagged],
            Self::Decided => &[Status::Approved, Status::Rejected],
        }
    }

    fn select(self, orders: &[Order]) -> impl Iterator<Item = &Order> {
        orders.iter().filter(move |order| self.statuses().contains(&order.status))
    }
}

pub fn present(session: &Session, orders: &[Order], filter: Filter) -> Reply {
    let text = format!(
        "Sample orders with status {}: {}, worth {}. Only the user can decide them, in this tool's view.{}",
        filter.name(),
        filter.select(orders).count(),
        dollars(filter.select(orders).map(|order| order.cents).sum()),
        bullets(filter.select(orders)),
    );
    // The view gets every order, so that its filter needs no call.
    let filters: Vec<_> = Filter::ALL
        .iter()
        .map(|filter| json!({ "name": filter, "statuses": filter.statuses() }))
        .collect();
    let queue = json!({
        "asOf": format!("{:.3}", Timestamp::now()),
        "reviewer": session.subject,
        "tenant": session.tenant,
        "status": filter,
        "filters": filters,
        "orders": orders,
    });
    reply(&text, &queue)
}

fn bullets<'a>(orders: impl Iterator<Item = &'a Order>) -> String {
    orders.map(|order| format!("\n- {}", order.describe())).collect()
}
