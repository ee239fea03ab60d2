//! An export holds the whole chat, and what was said stays text in it.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};
use vitrine_host::api::{ExportFormat, Scope};

use crate::rig::{Rig, allow, tool};

#[tokio::test]
async fn both_formats_hold_messages_calls_and_results() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.folder.script.lock().text = Some("**Bought** `<a>`".into());
    let (chat, _) =
        rig.turn(None, "buy", json!({ "item": "pear" }), Some(allow(Scope::Once))).await;
    let markdown = rig.host.chat_as(chat, ExportFormat::Markdown).unwrap();
    for piece in ["# Go\n", "> Go\n", "\"item\": \"pear\"", "buy ran", "> **Bought** `<a>`\n"] {
        assert!(markdown.contains(piece), "{piece} is not in {markdown}");
    }
    let json: Value =
        serde_json::from_str(&rig.host.chat_as(chat, ExportFormat::Json).unwrap()).unwrap();
    assert_eq!(json["entries"][2]["content"]["content"][0]["text"], "buy ran");

    let manual = include_str!("../../../../../docs/chats.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("jsonc")).unwrap();
    let example: Value = serde_json::from_str(example).unwrap();
    for part in ["", "/entries/0"] {
        let keys = |export: &Value| -> BTreeSet<String> {
            export.pointer(part).unwrap().as_object().unwrap().keys().cloned().collect()
        };
        assert_eq!(keys(&json), keys(&example));
    }
    assert_eq!(json["version"], example["version"]);
}

#[tokio::test]
async fn no_text_becomes_html_an_image_a_script_link_or_a_heading_of_the_export() {
    let pieces = [
        "<img src=x>",
        "<div>",
        "</div>",
        "![a](http://h/i)",
        "![a][r]",
        "\n[r]: http://h/i\n",
        "[a](javascript:x)",
        "<javascript:x>",
        "```",
        "~~~",
        "`",
        "\n",
        "\n\n",
        "\r",
        "\t",
        "    ",
        "\\",
        "## You",
        "> ",
        "- ",
        "<!--",
        "!",
        "word",
    ];
    let rig = Rig::new(&[]).await;
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let text: String = (0..12).map(|_| random.choice(pieces).unwrap()).chain(["."]).collect();
        rig.folder.script.lock().text = Some(text.clone());
        let markdown =
            rig.host.chat_as(rig.say(None, &*text).await, ExportFormat::Markdown).unwrap();
        let mut own_headings = 0;
        for (event, range) in Parser::new(&markdown).into_offset_iter() {
            match event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => {
                    panic!("{markdown}")
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    assert!(dest_url.starts_with("http"), "{markdown}")
                }
                Event::Start(Tag::Heading { .. }) => {
                    own_headings +=
                        usize::from(range.start == 0 || markdown[..range.start].ends_with('\n'));
                }
                _ => {}
            }
        }
        assert_eq!(own_headings, 3, "{markdown}");
    }
}
