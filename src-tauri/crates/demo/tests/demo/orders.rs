use std::sync::Arc;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinSet;
use vitrine_demo::Session;

use crate::client::{Client, items, session, text};

const ORDER: &str = "ORD-1041";
const ORDER_WITH_LOST_ANSWER: &str = "ORD-1044";

struct Shop {
    folder: TempDir,
    client: Client,
}

impl Shop {
    async fn open() -> Self {
        let folder = TempDir::new().unwrap();
        let client = Client::in_folder(folder.path(), Session::sample()).await;
        Self { folder, client }
    }

    async fn another_process(&self, session: Session) -> Client {
        Client::in_folder(self.folder.path(), session).await
    }

    fn database(&self) -> Connection {
        Connection::open(self.folder.path().join("demo.sqlite")).unwrap()
    }

    fn edit_records(&self, sql: &str) {
        assert!(self.database().execute(sql, []).unwrap() > 0);
    }

    fn charges(&self) -> Vec<i64> {
        let database = self.database();
        let mut query =
            database.prepare("SELECT charged_cents FROM payments WHERE charged_cents").unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    /// The arguments that would commit the decision.
    async fn prepare(&self, order: &str, action: &str) -> Value {
        let proposal = self
            .client
            .data("orders.prepare", json!({ "order_id": order, "action": action }))
            .await;
        with(&proposal, "idempotency_key", proposal["confirmation_id"].as_str().unwrap())
    }

    async fn commit(&self, commit: &Value) -> Value {
        self.client.data("orders.commit", commit.clone()).await
    }

    async fn refuse(&self, commit: &Value) -> Value {
        self.client.refusal("orders.commit", commit.clone()).await
    }

    async fn reconcile(&self, order: &str) -> Value {
        self.client.data("orders.reconcile", json!({ "order_id": order })).await
    }

    /// Sends each commit through a server of its own, all at once, and sorts the codes and statuses.
    async fn race(&self, commits: Vec<Value>) -> Vec<String> {
        let start = Arc::new(tokio::sync::Barrier::new(commits.len()));
        let mut racers = JoinSet::new();
        for commit in commits {
            let (client, start) = (self.another_process(Session::sample()).await, start.clone());
            racers.spawn(async move {
                start.wait().await;
                let answer = &client.call("orders.commit", commit).await["structuredContent"];
                answer["code"].as_str().or(answer["status"].as_str()).unwrap().to_owned()
            });
        }
        let mut answers = racers.join_all().await;
        answers.sort();
        answers
    }
}

fn with(commit: &Value, field: &str, value: &str) -> Value {
    let mut changed = commit.clone();
    changed[field] = value.into();
    changed
}

async fn status(client: &Client, order: &str) -> Value {
    let queue = client.data("orders.review", json!({})).await;
    items(&queue["orders"]).find(|each| each["id"] == order).unwrap()["status"].clone()
}

#[tokio::test]
async fn the_text_lists_the_orders_of_the_status_asked_for() {
    let client = Client::in_memory().await;
    let flagged = client.call("orders.review", json!({ "status": "On hold" })).await;
    assert!(text(&flagged).contains("flagged: 2, worth $17,040.00"), "{flagged}");
    assert!(text(&flagged).contains("countries differ") && !text(&flagged).contains(ORDER));
    assert!(
        client
            .error("orders.review", json!({ "status": "lost" }))
            .await
            .contains("open, pending, flagged, decided")
    );
}

#[tokio::test]
async fn an_approval_charges_the_recorded_price_and_lasts() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    assert_eq!(commit["expected_total"], "$2,560.00");
    assert_eq!(status(&shop.client, ORDER).await, "pending");
    assert_eq!(shop.commit(&commit).await["status"], "approved");
    assert_eq!(shop.charges(), [256_000]);

    let later = shop.another_process(Session::sample()).await;
    assert_eq!(status(&later, ORDER).await, "approved");
    assert_eq!(
        later.refusal("orders.prepare", json!({ "order_id": ORDER, "action": "reject" })).await,
        "order_not_open"
    );
}

#[tokio::test]
async fn a_rejection_charges_nothing() {
    let shop = Shop::open().await;
    shop.commit(&shop.prepare(ORDER, "reject").await).await;
    assert_eq!(status(&shop.client, ORDER).await, "rejected");
    assert!(shop.charges().is_empty());
}

#[tokio::test]
async fn a_repeat_returns_the_stored_result_even_after_expiry() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    let first = shop.commit(&commit).await;
    shop.edit_records("UPDATE confirmations SET expires_at = 0");
    assert_eq!(shop.commit(&commit).await, first);
    assert_eq!(shop.charges().len(), 1);
}

#[tokio::test]
async fn a_confirmation_and_a_key_each_serve_once() {
    let shop = Shop::open().await;
    let commit = with(&shop.prepare(ORDER, "approve").await, "idempotency_key", "first");
    shop.commit(&commit).await;
    assert_eq!(
        shop.refuse(&with(&commit, "idempotency_key", "second")).await,
        "confirmation_already_consumed"
    );

    let other = shop.prepare("ORD-1043", "approve").await;
    assert_eq!(
        shop.refuse(&with(&other, "idempotency_key", "first")).await,
        "idempotency_key_reused"
    );
    assert_eq!(shop.refuse(&with(&other, "idempotency_key", "")).await, "invalid_argument");
    assert_eq!(
        shop.refuse(&with(&other, "confirmation_id", "invented")).await,
        "confirmation_not_found"
    );
    assert_eq!(shop.charges().len(), 1);
}

#[tokio::test]
async fn a_confirmation_expires() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    shop.edit_records("UPDATE confirmations SET expires_at = expires_at - 300");
    assert_eq!(shop.refuse(&commit).await, "confirmation_expired");
    assert_eq!(status(&shop.client, ORDER).await, "pending");
}

#[tokio::test]
async fn only_the_session_that_prepared_may_commit() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    for stranger in [session("Kim Park", "Harbor Supply"), session("Sam Rivera", "Other Company")] {
        let client = shop.another_process(stranger).await;
        assert_eq!(
            client.refusal("orders.commit", commit.clone()).await,
            "identity_scope_mismatch"
        );
    }
    assert_eq!(shop.commit(&commit).await["status"], "approved");
}

#[tokio::test]
async fn no_argument_reaches_another_tenant() {
    let client = Client::in_memory().await;
    assert!(!client.call("orders.review", json!({})).await.to_string().contains("ORD-7001"));
    let prepare = json!({ "order_id": "ORD-7001", "action": "approve" });
    assert_eq!(client.refusal("orders.prepare", prepare.clone()).await, "order_not_found");
    assert_eq!(
        client.refusal("orders.reconcile", json!({ "order_id": "ORD-7001" })).await,
        "order_not_found"
    );
    assert!(
        client
            .error("orders.prepare", with(&prepare, "tenant", "Other Company"))
            .await
            .contains("unknown field `tenant`")
    );
}

#[tokio::test]
async fn a_commit_must_say_what_was_prepared() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    for (field, value) in
        [("action", "reject"), ("order_id", "ORD-1043"), ("expected_total", "$1.00")]
    {
        assert_eq!(shop.refuse(&with(&commit, field, value)).await, "proposal_changed", "{field}");
    }
    assert_eq!(shop.commit(&commit).await["status"], "approved");
}

#[tokio::test]
async fn an_order_that_changed_after_it_was_prepared_is_refused() {
    for change in ["UPDATE orders SET cents = cents + 1", "UPDATE orders SET status = 'flagged'"] {
        let shop = Shop::open().await;
        let commit = shop.prepare(ORDER, "approve").await;
        shop.edit_records(change);
        assert_eq!(shop.refuse(&commit).await, "proposal_changed");
        assert!(shop.charges().is_empty());
    }
}

#[tokio::test]
async fn a_failure_while_spending_leaves_confirmation_and_key_unused() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    let fault =
        "CREATE TRIGGER fault BEFORE UPDATE ON orders BEGIN SELECT raise(FAIL, 'disk full'); END";
    shop.database().execute_batch(fault).unwrap();
    assert_eq!(shop.refuse(&commit).await, "internal_error");
    shop.database().execute_batch("DROP TRIGGER fault").unwrap();
    assert_eq!(shop.commit(&commit).await["status"], "approved");
}

#[tokio::test]
async fn racing_uses_of_one_confirmation_charge_once() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    let answers = shop
        .race(["a", "b", "c", "d"].map(|key| with(&commit, "idempotency_key", key)).into())
        .await;
    assert_eq!(answers[0], "approved");
    assert_eq!(answers[1..], ["confirmation_already_consumed"; 3]);
    assert_eq!(shop.charges().len(), 1);
}

#[tokio::test]
async fn racing_confirmations_of_one_order_charge_once() {
    let shop = Shop::open().await;
    let commits = vec![shop.prepare(ORDER, "approve").await, shop.prepare(ORDER, "approve").await];
    assert_eq!(shop.race(commits).await, ["approved", "proposal_changed"]);
    assert_eq!(shop.charges().len(), 1);
}

#[tokio::test]
async fn a_time_out_is_unknown_until_reconciled() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER_WITH_LOST_ANSWER, "approve").await;
    assert_eq!(shop.commit(&commit).await["status"], "outcome_unknown");
    assert_eq!(shop.commit(&commit).await["status"], "outcome_unknown");
    let again = json!({ "order_id": ORDER_WITH_LOST_ANSWER, "action": "approve" });
    assert_eq!(shop.client.refusal("orders.prepare", again).await, "order_not_open");

    for _ in 0..2 {
        assert_eq!(shop.reconcile(ORDER_WITH_LOST_ANSWER).await["status"], "approved");
    }
    assert_eq!(shop.commit(&commit).await["status"], "approved");
    assert_eq!(shop.charges(), [186_000]);
}

#[tokio::test]
async fn reconciling_a_charge_that_never_arrived_reopens_the_order() {
    let shop = Shop::open().await;
    let commit = shop.prepare(ORDER, "approve").await;
    let outage =
        "CREATE TRIGGER outage BEFORE INSERT ON payments BEGIN SELECT raise(FAIL, 'down'); END";
    shop.database().execute_batch(outage).unwrap();
    assert_eq!(shop.commit(&commit).await["status"], "outcome_unknown");
    shop.database().execute_batch("DROP TRIGGER outage").unwrap();

    assert_eq!(shop.reconcile(ORDER).await["status"], "pending");
    assert_eq!(shop.commit(&commit).await["status"], "pending");
    assert!(shop.charges().is_empty());
    assert_eq!(shop.commit(&shop.prepare(ORDER, "approve").await).await["status"], "approved");
}
