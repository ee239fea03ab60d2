use serde_json::{Value, json};

use crate::client::{Client, items, text};

fn revenue(sales: &Value) -> i64 {
    sales["current"]["revenue"].as_i64().unwrap()
}

#[tokio::test]
async fn regions_quarters_and_products_add_up() {
    let client = Client::in_memory().await;
    let year = &client.data("analyze_sales", json!({})).await["reports"];
    assert!(revenue(&year[0]) > 0);
    assert_eq!(items(year).skip(1).map(revenue).sum::<i64>(), revenue(&year[0]));

    let mut quarters = 0;
    for period in ["Q1", "Q2", "Q3", "Q4"] {
        quarters +=
            revenue(&client.data("analyze_sales", json!({ "period": period })).await["reports"][0]);
    }
    assert_eq!(quarters, revenue(&year[0]));

    for report in items(year) {
        let march = &report["intervals"][2];
        let range = json!({ "region": report["region"], "from": march["from"], "to": march["to"] });
        let breakdown = client.data("sales.breakdown", range).await;
        assert_eq!(items(&breakdown["products"]).map(revenue).sum::<i64>(), revenue(march));
    }
}

#[tokio::test]
async fn free_spellings_are_understood() {
    let client = Client::in_memory().await;
    for (region, period, understood) in [
        (json!("EMEA"), "2026-q3", "Europe, Q3 2026"),
        (json!(" asia_pacific "), "First quarter", "Asia Pacific, Q1 2026"),
        (json!("U.S."), "FY 2026", "North America, 2026"),
        (json!(null), "Q2 2026", "All regions, Q2 2026"),
    ] {
        let result =
            client.call("analyze_sales", json!({ "region": region, "period": period })).await;
        assert!(
            text(&result).starts_with(&format!("Sales for {understood}:")),
            "{}",
            text(&result)
        );
    }
}

#[tokio::test]
async fn bad_arguments_are_told_what_would_do() {
    let client = Client::in_memory().await;
    for (tool, arguments, hint) in [
        (
            "analyze_sales",
            json!({ "region": "Mars" }),
            "All, North America, Europe, Asia Pacific, Latin America",
        ),
        ("analyze_sales", json!({ "period": "Q3 2019" }), "Year, Q1, Q2, Q3, Q4"),
        ("analyze_sales", json!({ "quarter": "Q3" }), "`region` or `period`"),
        (
            "sales.breakdown",
            json!({ "from": "2026-01-01", "to": "9999-01-01" }),
            "not a day of 2026",
        ),
        ("sales.breakdown", json!({ "from": "2026-02-01", "to": "2026-01-01" }), "is after"),
    ] {
        let error = client.error(tool, arguments).await;
        assert!(error.contains(hint), "{error}");
    }
}
