//! The settings file of each release loads whole.

use std::{path::Path, time::Duration};

use vitrine_settings::*;

use crate::support::*;

fn of_release_1() -> (Scratch, Settings) {
    let scratch = Scratch::with(include_str!("settings-1.jsonc"));
    scratch.write("files.env", "FROM_FILE=yes");
    let settings = scratch.load();
    assert_eq!(settings.warnings, [""; 0]);
    (scratch, settings)
}

fn program(server: &ServerSettings) -> String {
    let StdioSettings { command, args, env, .. } = stdio(server);
    let env = env.iter().map(|(name, value)| format!("{name}={}", value.expose()));
    env.chain([command.clone()]).chain(args.clone()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_programs_of_release_1_load_whole() {
    let (_, settings) = of_release_1();
    let [files, _, goose, listed, ..] = &settings.servers[..] else { panic!("{settings:?}") };
    assert_eq!(program(files), "FROM_FILE=yes MODE=safe PRICE=${5} /opt/files --depth 2");
    assert_eq!(stdio(files).cwd.as_deref(), Some(Path::new("/srv")));
    assert_eq!(files.roots, [Path::new("/srv/documents")]);
    assert_eq!(files.watch, [Path::new("/srv/src/*.js")]);
    assert_eq!(files.disabled_tools, ["move_file"]);
    assert_eq!((files.views, files.timeout), (false, Duration::from_secs(60)));
    assert_eq!([program(goose), program(listed)], ["A=1 /opt/goose", "B=true /opt/listed --stdio"]);
    assert_eq!([files, goose, listed].map(|it| it.disabled), [true, true, false]);
}

#[test]
fn the_remote_servers_of_release_1_load_whole() {
    let (_, settings) = of_release_1();
    let orders = RemoteSettings {
        url: "https://orders.test/mcp".parse().unwrap(),
        protocol: RemoteProtocol::Detect,
        headers: [("X-Key".into(), Secret::new("key"))].into(),
        oauth: OAuthSettings {
            client_id: Some("vitrine".into()),
            client_secret: Some(Secret::new("secret")),
            client_metadata_url: "https://orders.test/client.json".parse().ok(),
            scopes: vec!["read".into(), "write".into()],
            callback_port: Some(8765),
        },
    };
    assert_eq!(remote(&settings.servers[1]), &orders);
    let others: Vec<_> = settings.servers[4..].iter().map(remote).collect();
    let hosts: Vec<_> = others.iter().flat_map(|it| it.url.host_str()).collect();
    assert_eq!(hosts, ["a.test", "b.test", "c.test", "d.test"]);
    assert_eq!(
        [others[0].protocol, others[1].protocol],
        [RemoteProtocol::Sse, RemoteProtocol::Detect]
    );
    assert_eq!(others[0].oauth.scopes, ["one", "two"]);
}

#[test]
fn the_providers_model_and_policy_of_release_1_load_whole() {
    use ProviderKind::*;
    let (scratch, settings) = of_release_1();
    let local = ProviderSettings {
        name: "local".into(),
        kind: OpenaiCompatible,
        base_url: "http://127.0.0.1:8080/v1".parse().ok(),
        api_key: Ok(Some(Secret::new("key"))),
        max_tokens: Some(512),
    };
    assert_eq!(settings.providers[0], local);
    let kinds: Vec<_> = settings.providers[1..].iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [Anthropic, Openai, Gemini, Bedrock, Ollama]);
    let model = ModelChoice { provider: "local".into(), model: "family/model".into() };
    assert_eq!(settings.model, Some(model));
    assert_eq!(settings.policy, PolicyChoice::File(scratch.path("policy-1.toml")));
}

/// A key of a later release goes into a fixture of that release.
#[test]
fn every_key_is_in_a_fixture() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../../../docs/settings.schema.json")).unwrap();
    let definitions = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for (key, _) in definitions.flat_map(|it| it["properties"].as_object()).flatten() {
        assert_contains(include_str!("settings-1.jsonc"), &format!("\"{key}\":"));
    }
}
