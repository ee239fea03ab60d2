//! Order review: how a view changes something that matters, in two steps.

mod confirmations;
mod payments;
mod queue;
mod records;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Reply, reply};
use crate::spelling::lenient;
use crate::{DemoServer, apps};
use confirmations::{Action, Commit, LIFETIME_SECONDS, Spent};
use queue::Filter;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReviewInput {
    /// Which orders to show. Open ones are all those that are not yet decided.
    #[serde(default, deserialize_with = "lenient")]
    status: Filter,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PrepareInput {
    /// The order to decide, such as ORD-1041.
    order_id: String,
    /// The decision.
    action: Action,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReconcileInput {
    /// The order whose outcome is unknown.
    order_id: String,
}

#[tool_router(router = order_tools, vis = "pub(crate)")]
impl DemoServer {
    #[tool(
        name = "orders.review",
        title = "Review orders",
        description = "Show a queue of pending and flagged sample orders to approve or reject.",
        annotations(read_only_hint = true, open_world_hint = false),
        meta = apps::ORDERS.tool_meta()
    )]
    async fn review_orders(&self, Parameters(input): Parameters<ReviewInput>) -> Reply {
        let orders = self.transact(records::list).await?;
        queue::present(&self.session, &orders, input.status)
    }

    // Read-only: it stores a quote, which has no effect unless orders.commit spends it.
    #[tool(
        name = "orders.prepare",
        title = "Prepare a decision",
        description = "Quote an order and get a short-lived confirmation for one decision. Changes no order.",
        annotations(read_only_hint = true, open_world_hint = false),
        meta = apps::app_only()
    )]
    async fn prepare_decision(
        &self,
        Parameters(PrepareInput { order_id, action }): Parameters<PrepareInput>,
    ) -> Reply {
        self.transact(move |database, session| {
            let order = records::find(database, session, &order_id)?;
            let confirmation_id = confirmations::issue(database, session, &order, action)?;
            let text = format!(
                "Confirmation {confirmation_id} can {} {order_id} at {} within {LIFETIME_SECONDS} seconds.",
                action.name(),
                order.total
            );
            let proposal = json!({
                "action": action,
                "order_id": order_id,
                "expected_total": order.total,
                "confirmation_id": confirmation_id,
            });
            reply(&text, &proposal)
        })
        .await
    }

    #[tool(
        name = "orders.commit",
        title = "Decide an order",
        description = "Carry out a prepared decision. Approving charges the customer through a sample payment service.",
        annotations(read_only_hint = false, destructive_hint = true, idempotent_hint = true, open_world_hint = false),
        meta = apps::app_only()
    )]
    async fn commit_decision(&self, Parameters(commit): Parameters<Commit>) -> Reply {
        let (reference, order_id) = (commit.confirmation_id.clone(), commit.order_id.clone());
        match self
            .transact(move |database, session| confirmations::spend(database, session, &commit))
            .await?
        {
            Spent::Finished(order) => reply(&order.describe(), &order),
            Spent::NeedsCharge { cents } => {
                let charged = payments::charge(&self.store, &reference, &order_id, cents).await;
                self.conclude(order_id, charged.map(|charged| (reference, charged))).await
            }
        }
    }

    #[tool(
        name = "orders.reconcile",
        title = "Reconcile an order",
        description = "Ask the payment service what became of an approval whose outcome is unknown, and record it. Never charges.",
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true, open_world_hint = false),
        meta = apps::app_only()
    )]
    async fn reconcile_order(
        &self,
        Parameters(ReconcileInput { order_id }): Parameters<ReconcileInput>,
    ) -> Reply {
        let id = order_id.clone();
        let answer = match self
            .transact(move |database, session| confirmations::unsettled(database, session, &id))
            .await?
        {
            Some(reference) => {
                let charged = payments::confirm_or_void(&self.store, &reference).await?;
                Some((reference, charged))
            }
            None => None,
        };
        self.conclude(order_id, answer).await
    }

    /// Records whether a confirmation's charge was made, if that is known, and reports the order.
    async fn conclude(&self, order_id: String, answer: Option<(String, bool)>) -> Reply {
        self.transact(move |database, session| {
            if let Some((confirmation_id, charged)) = answer {
                confirmations::settle(database, session, &confirmation_id, charged)?;
            }
            let order = records::find(database, session, &order_id)?;
            reply(&order.describe(), &order)
        })
        .await
    }
}
