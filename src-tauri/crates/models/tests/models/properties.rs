//! Seeded property tests.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};
use vitrine_models::{Message, Part, Request, ToolCall, is_legal_tool_name, tool_alias};

use crate::{
    endpoint::{answers::Stop, *},
    support::*,
};

fn pick<Item: Clone>(random: &mut Rng, items: &[Item]) -> Item {
    items[random.usize(..items.len())].clone()
}

fn several<Item>(random: &mut Rng, most: usize, make: impl Fn(&mut Rng) -> Item) -> Vec<Item> {
    (0..random.usize(..=most)).map(|_| make(random)).collect()
}

fn message(random: &mut Rng) -> Message {
    let id =
        |random: &mut Rng| pick(random, &["a", "b", "", "call00001", "functions.it:0"]).to_owned();
    let text = |random: &mut Rng| pick(random, &["", " \n", "Words"]).to_owned();
    let part = |random: &mut Rng| match random.u8(..4) {
        0 => image(
            pick(random, &["image/png", "image/gif", "image/bmp"]),
            pick(random, &["AAAA", ""]),
        ),
        _ => Part::Text(text(random)),
    };
    let call = |random: &mut Rng| ToolCall {
        id: id(random),
        name: pick(random, &["weather", "", "made up!"]).to_owned(),
        arguments: pick(random, &[Ok(json!({ "a": 1 })), Ok(json!([])), Err("cut off".to_owned())]),
    };
    match random.u8(..3) {
        0 => Message::User(several(random, 2, part)),
        1 => Message::Assistant { text: text(random), calls: several(random, 3, call) },
        _ => Message::ToolResult {
            call_id: id(random),
            parts: several(random, 2, part),
            is_error: random.bool(),
        },
    }
}

fn schema(random: &mut Rng, depth: u8) -> Value {
    let inner = |random: &mut Rng| schema(random, depth - 1);
    let keywords = several(random, 3, |random| match random.u8(..if depth == 0 { 3 } else { 6 }) {
        0 => ("type", pick(random, &[json!("object"), json!("array"), json!(["object", "null"])])),
        1 => ("required", pick(random, &[json!(["a"]), json!(["b c"]), json!(true)])),
        2 => ("$ref", json!(pick(random, &["#", "#/properties/a", "#/none"]))),
        3 => ("properties", json!({ pick(random, &["a", "b c"]): inner(random) })),
        4 => ("items", if random.bool() { inner(random) } else { json!([inner(random)]) }),
        _ => (pick(random, &["anyOf", "oneOf", "allOf"]), several(random, 2, inner).into()),
    });
    keywords.into_iter().collect()
}

#[tokio::test]
async fn any_history_and_any_schemas_make_a_legal_request() {
    for format in FORMATS {
        let endpoint = Endpoint::start(format, []).await;
        for seed in 0..120 {
            let random = &mut Rng::with_seed(seed);
            let mut messages = several(random, 9, message);
            messages.insert(random.usize(..=messages.len()), user("The question"));
            let schemas = several(random, 4, |random| schema(random, 3)).into_iter().enumerate();
            let tools =
                Vec::from_iter(schemas.map(|(number, schema)| tool(&format!("t{number}"), schema)));
            let count = tools.len();
            endpoint.script([format.says("Fine.")]);
            let heard = endpoint.ask(Request { messages, tools, ..Request::default() }).await;
            let seen = endpoint.seen();
            assert_eq!(seen.tools.len() + heard.left_out().len(), count, "seed {seed}");
            assert!(format!("{:?}", seen.items).contains("The question"), "seed {seed}");
        }
    }
}

fn sample(format: Format) -> Answer {
    let calls = [("a", "pay", r#"{"sum": 1250, "to": "Zoë 世界"}"#), ("b", "clock", "")];
    format.replies("Grüße 🙂", &calls, Stop::Finished)
}

#[tokio::test]
async fn where_the_network_splits_a_stream_makes_no_difference() {
    for format in FORMATS {
        let whole = hello_with(format, sample(format)).await;
        let bytes = sample(format).chunks.concat();
        for size in [1, 2, 3, 7, 64, 4096] {
            let chunks = bytes.chunks(size).map(<[u8]>::to_vec).collect();
            let split = hello_with(format, Answer { chunks, ..sample(format) }).await;
            assert_eq!(split.events, whole.events, "{format:?} in pieces of {size}");
        }
    }
}

#[tokio::test]
async fn a_stream_cut_anywhere_gives_the_whole_calls_or_none() {
    for format in FORMATS {
        let whole = hello_with(format, sample(format)).await;
        let bytes = sample(format).chunks.concat();
        let endpoint = Endpoint::start(format, []).await;
        let mut random = Rng::with_seed(1);
        for _ in 0..100 {
            let length = random.usize(..bytes.len());
            endpoint.script([Answer { chunks: vec![bytes[..length].to_vec()], ..sample(format) }]);
            let cut = endpoint.ask(hello()).await;
            assert!(whole.events.starts_with(&cut.events), "{format:?} cut at {length}: {cut:?}");
        }
    }
}

#[test]
fn aliases_are_legal_and_tell_all_tools_apart() {
    let long = "long".repeat(12);
    let name = |random: &mut Rng| {
        several(random, 3, |random| pick(random, &["a", "_", "__", "-", ".", "7", "é", &long]))
            .concat()
    };
    let (mut random, mut owners) = (Rng::with_seed(2), HashMap::new());
    for _ in 0..20_000 {
        let pair = (name(&mut random), name(&mut random));
        let alias = tool_alias(&pair.0, &pair.1);
        assert!(is_legal_tool_name(&alias), "{pair:?} gave {alias}");
        assert_eq!(owners.entry(alias).or_insert(pair.clone()), &pair);
    }
}
