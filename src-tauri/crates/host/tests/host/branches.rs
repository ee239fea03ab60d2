//! Editing and regenerating keep the other branch.

use vitrine_host::api::{Body, File, Outgoing};

use crate::rig::Rig;

fn edit(text: &str, replaces: i64) -> Outgoing {
    Outgoing { replaces: Some(replaces), ..text.into() }
}

#[tokio::test]
async fn an_edit_keeps_its_attachments_and_the_model_hears_one_branch() {
    let rig = Rig::new(&[]).await;
    let file = File { name: "a.txt".into(), mime_type: String::new(), base64: "cXVpbmNl".into() };
    let chat = rig.say(None, Outgoing { files: vec![file], ..Outgoing::from("first") }).await;
    rig.say(Some(chat), "second").await;
    let first = rig.open(chat).await.0[0].id;
    rig.say(Some(chat), edit("other", first)).await;
    let told = rig.last_request()["messages"].to_string();
    assert!(
        told.contains("other") && told.contains("quince") && !told.contains("second"),
        "{told}"
    );

    rig.host.switch_branch(chat, first).await.unwrap();
    assert_eq!(rig.said(chat).await, ["first", "second"]);
    let (entries, _) = rig.open(chat).await;
    rig.host.regenerate(chat, entries[3].id).await.unwrap();
    rig.host.until_idle(chat).await;
    let (again, branches) = rig.open(chat).await;
    assert!(again[..3] == entries[..3] && again[3].id > entries[3].id && again.len() == 4);
    assert_eq!(branches.iter().map(|it| it.after).collect::<Vec<_>>(), [entries[2].id, 0]);
}

/// Every transcript that ever was can be reached again, and no other.
#[tokio::test]
async fn no_order_of_edits_and_switches_loses_a_message() {
    let rig = Rig::new(&[]).await;
    let mut random = fastrand::Rng::with_seed(6);
    let chat = rig.say(None, "0").await;
    let mut paths = vec![rig.said(chat).await];
    for step in 1..60 {
        let (entries, branches) = rig.open(chat).await;
        let messages = entries.iter().filter(|entry| matches!(entry.body, Body::Message(_)));
        let message = random.choice(messages.collect::<Vec<_>>()).unwrap().id;
        match (random.u8(..3), random.choice(branches)) {
            (0, Some(branch)) => {
                rig.host.switch_branch(chat, branch.first).await.unwrap();
                assert!(paths.contains(&rig.said(chat).await));
                continue;
            }
            (1, _) => rig.say(Some(chat), edit(&step.to_string(), message)).await,
            _ => rig.say(Some(chat), &*step.to_string()).await,
        };
        paths.push(rig.said(chat).await);
    }
    let mut unseen: Vec<_> = paths.iter().map(|path| path.last().unwrap().clone()).collect();
    for _ in 0..5000 {
        let said = rig.said(chat).await;
        unseen.retain(|text| !said.contains(text));
        if unseen.is_empty() {
            return;
        }
        let branch = random.choice(rig.open(chat).await.1).unwrap();
        rig.host.switch_branch(chat, branch.first).await.unwrap();
    }
    panic!("never reached again: {unseen:?}");
}
