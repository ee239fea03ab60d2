use serde_json::{Value, json};
use tempfile::TempDir;
use vitrine_demo::Session;

use crate::client::{Client, items, session};

async fn slots(client: &Client, participants: &[&str]) -> Vec<Value> {
    let availability =
        client.data("schedule_meeting", json!({ "participants": participants })).await;
    items(&availability["days"]).flat_map(|day| items(&day["slots"])).cloned().collect()
}

/// The last one, which stays on offer if midnight passes during the test.
async fn free_slot(client: &Client, participants: &[&str]) -> Value {
    slots(client, participants).await.into_iter().rfind(|slot| slot["busy"] == json!([])).unwrap()
}

fn booking(slot: &Value, participant: &str) -> Value {
    json!({ "topic": "Budget", "start": slot["start"], "participants": [participant] })
}

#[tokio::test]
async fn a_booking_lasts_and_blocks_everyone_in_it() {
    let folder = TempDir::new().unwrap();
    let client = Client::in_folder(folder.path(), Session::sample()).await;
    let slot = free_slot(&client, &["Ada", "Ben", "Kim"]).await;
    let booked = client.data("meetings.book", booking(&slot, "Ada")).await;
    assert!(booked["when"].as_str().unwrap().contains(slot["time"].as_str().unwrap()));

    let later = Client::in_folder(folder.path(), Session::sample()).await;
    let now = slots(&later, &["Ben"])
        .await
        .into_iter()
        .find(|each| each["start"] == slot["start"])
        .unwrap();
    assert_eq!((&now["booked"], &now["busy"]), (&json!("Budget"), &json!(["Sam Rivera"])));
    assert_eq!(later.refusal("meetings.book", booking(&slot, "Ben")).await, "slot_taken");

    let colleague = Client::in_folder(folder.path(), session("Kim", "Harbor Supply")).await;
    assert_eq!(colleague.refusal("meetings.book", booking(&slot, "ADA")).await, "slot_taken");
    colleague.data("meetings.book", booking(&slot, "Ben")).await;
}

#[tokio::test]
async fn of_two_racing_bookings_one_wins() {
    let folder = TempDir::new().unwrap();
    let first = Client::in_folder(folder.path(), Session::sample()).await;
    let second = Client::in_folder(folder.path(), Session::sample()).await;
    let slot = free_slot(&Client::in_memory().await, &["Ada", "Ben"]).await;
    let (one, other) = tokio::join!(
        first.call("meetings.book", booking(&slot, "Ada")),
        second.call("meetings.book", booking(&slot, "Ben"))
    );
    let codes = [&one, &other].map(|result| result["structuredContent"]["code"].as_str());
    assert!(codes.contains(&None) && codes.contains(&Some("slot_taken")), "{one} {other}");
}

#[tokio::test]
async fn only_a_free_offered_slot_can_be_booked() {
    let client = Client::in_memory().await;
    let busy =
        slots(&client, &["Ada"]).await.into_iter().rfind(|slot| slot["busy"] != json!([])).unwrap();
    assert_eq!(client.refusal("meetings.book", booking(&busy, "Ada")).await, "slot_taken");
    for start in ["2020-01-06T10:00:00Z", "tomorrow"] {
        assert_eq!(
            client.refusal("meetings.book", booking(&json!({ "start": start }), "Ada")).await,
            "slot_not_offered"
        );
    }
    let free = free_slot(&client, &["sam rivera"]).await;
    client.data("meetings.book", booking(&free, "sam rivera")).await;
}

#[tokio::test]
async fn participants_are_tidied_and_limited() {
    let client = Client::in_memory().await;
    let found =
        client.data("schedule_meeting", json!({ "participants": "Ada, ben; ADA and Cy" })).await;
    assert_eq!(found["participants"], json!(["Ada", "ben", "Cy"]));

    let crowd: Vec<_> = (0..13).map(|number| format!("Person {number}")).collect();
    for (arguments, hint) in [
        (json!({ "participants": crowd }), "at most 12"),
        (json!({ "participants": [" "] }), "at least one"),
        (json!({ "participants": ["x".repeat(81)] }), "at most 80"),
        (json!({ "participants": 3 }), "list of names"),
        (json!({ "topic": "x".repeat(201) }), "at most 200"),
    ] {
        let error = client.error("schedule_meeting", arguments).await;
        assert!(error.contains(hint), "{error}");
    }
}
