//! An edit that a tool could have made, while the host ran, still waits after a restart.

use serde_json::json;
use vitrine_host::{Error, api::HeldKind};
use vitrine_servers::ServerStatus;

use crate::rig::{Rig, tool};

#[tokio::test]
async fn a_new_command_a_new_address_and_a_looser_policy_wait_for_their_click() {
    let mut rig = Rig::new(&[tool("buy")]).await;
    let settings = &mut rig.folder.settings;
    settings["mcpServers"]["extra"] = settings["mcpServers"]["shop"].clone();
    settings["providers"]["test"]["baseUrl"] = json!("http://127.0.0.1:1/v1");
    settings["policy"] = json!("permissive");
    rig.folder.save_settings();
    let rig = rig.stop().await.start().await.stop().await.start().await;

    let setup = rig.host.setup();
    let kinds: Vec<_> = setup.held.iter().map(|edit| edit.kind).collect();
    assert_eq!(kinds, [HeldKind::Server, HeldKind::Provider, HeldKind::Policy]);
    assert_eq!(setup.policy, "default");
    let extra = async || rig.host.settled_servers(std::time::Duration::MAX).await[1].status.clone();
    assert_eq!(extra().await, ServerStatus::Disabled);
    let sent = rig.host.send(None, "Hello".into()).await;
    assert!(matches!(sent, Err(Error::ProviderHeld(_))));

    rig.host.accept_edit(setup.held[0].key.clone()).await.unwrap();
    assert_eq!(extra().await, ServerStatus::Ok);
    assert_eq!(rig.host.setup().held, setup.held[1..]);
}

#[tokio::test]
async fn a_click_does_not_accept_what_has_replaced_the_edit_that_it_was_for() {
    let mut rig = Rig::new(&[]).await;
    rig.folder.settings["mcpServers"]["shop"]["env"] = json!({ "MODE": "shown" });
    rig.folder.save_settings();
    let mut rig = rig.stop().await.start().await;
    let shown = rig.host.setup().held.remove(0);
    rig.folder.settings["mcpServers"]["shop"]["env"] = json!({ "MODE": "swapped" });
    rig.folder.save_settings();
    rig.host.accept_edit(shown.key).await.unwrap();
    assert!(rig.host.is_server_held("shop"));
}

#[tokio::test]
async fn a_stricter_policy_and_edits_made_while_shut_need_no_click() {
    let mut rig = Rig::new(&[]).await;
    rig.folder.settings["policy"] = json!("strict");
    rig.folder.save_settings();
    let mut folder = rig.stop().await;
    folder.settings["mcpServers"]["extra"] = folder.settings["mcpServers"]["shop"].clone();
    let setup = folder.start().await.host.setup();
    assert_eq!((setup.held.len(), setup.policy.as_str()), (0, "strict"));
}

#[tokio::test]
async fn a_policy_that_does_not_parse_stops_with_its_line() {
    let mut folder = Rig::new(&[]).await.stop().await;
    folder.use_policy("fallback = 'ask'\n[[rule]]\naction = 'call'\ndecision = 'maybe'");
    let error = folder.try_start(true).err().unwrap().to_string();
    assert!(error.contains("policy.toml:4"), "{error}");
}
