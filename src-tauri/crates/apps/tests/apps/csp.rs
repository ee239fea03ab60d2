use std::collections::BTreeSet;

use serde_json::{Value, json};
use vitrine_apps::{
    CspField, Domains, Finding, Origin, Sandbox, explain_violation, is_local_address,
};

fn declare(csp: Value) -> (Sandbox, Vec<Finding>) {
    let mut findings = Vec::new();
    let domains = Some(Domains::parse(csp.as_object().unwrap(), &mut findings));
    (Sandbox { domains, ..Sandbox::default() }, findings)
}

#[test]
fn a_view_that_declares_nothing_gets_the_default_of_the_spec() {
    assert_eq!(
        Sandbox::default().csp(),
        "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; \
         img-src 'self' data:; media-src 'self' data:; font-src 'none'; connect-src 'none'; \
         frame-src 'none'; object-src 'none'; form-action 'none'; base-uri 'self'"
    );
}

#[test]
fn each_list_opens_only_its_own_directives() {
    let (sandbox, findings) = declare(json!({
        "connectDomains": ["wss://live.test:8443"],
        "resourceDomains": ["https://*.cdn.test/"],
        "frameDomains": ["HTTPS://Frame.test:443"],
        "baseUriDomains": ["https://base.test"],
    }));
    assert_eq!(findings, []);
    assert_eq!(
        sandbox.csp(),
        "default-src 'none'; script-src 'self' 'unsafe-inline' https://*.cdn.test; \
         style-src 'self' 'unsafe-inline' https://*.cdn.test; img-src 'self' data: https://*.cdn.test; \
         media-src 'self' data: https://*.cdn.test; font-src 'self' https://*.cdn.test; \
         connect-src 'self' wss://live.test:8443; frame-src https://frame.test; object-src 'none'; \
         form-action 'none'; base-uri https://base.test"
    );
    assert!(!sandbox.allow_list().iter().any(|origin| origin.covers("base.test", 443)));
}

#[test]
fn entries_that_are_not_origins_are_dropped_and_reported() {
    let entries = json!([
        "*",
        "https:",
        "blob:",
        "https://*",
        "https://*.com",
        "https://a.*.test",
        "example.com",
        "'unsafe-eval'",
        "https://a.test; script-src *",
        "https://a.test,b",
        "https://a.test/path",
        "https://user@a.test",
        "https://a.test:*",
        "https://a\t.test",
        "http://[::1]",
        "ftp://a.test",
        "https://*.1.2.3.4",
        7
    ]);
    let (sandbox, findings) = declare(json!({ "connectDomains": entries }));
    assert_eq!(sandbox.allow_list(), []);
    assert_eq!(findings.len(), entries.as_array().unwrap().len());
}

#[test]
fn a_wildcard_covers_subdomains_on_its_port_alone() {
    let origin: Origin = "https://*.example.com".parse().unwrap();
    assert!(origin.covers("a.b.Example.com", 443));
    for (host, port) in [
        ("example.com", 443),
        ("badexample.com", 443),
        (".example.com", 443),
        ("a.example.com", 80),
    ] {
        assert!(!origin.covers(host, port), "{host}:{port}");
    }
}

#[test]
fn local_addresses_are_known_in_every_spelling() {
    for entry in [
        "http://localhost:1",
        "http://0x7f.1",
        "http://2130706433",
        "http://printer",
        "http://a.local",
    ] {
        assert!(entry.parse::<Origin>().unwrap().is_local(), "{entry}");
    }
    for address in [
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a00:1",
    ] {
        assert!(is_local_address(address.parse().unwrap()), "{address}");
    }
    for address in ["203.0.113.7", "2001:db8::1"] {
        assert!(!is_local_address(address.parse().unwrap()), "{address}");
    }
}

#[test]
fn a_violation_names_the_list_that_would_allow_it() {
    let (sandbox, _) = declare(json!({ "connectDomains": ["https://api.test"] }));
    let declared = sandbox.domains.as_ref();
    let explain = |directive, url| explain_violation(directive, url, declared, None);
    assert_eq!(
        explain_violation("connect-src", "https://api.test/a", declared, declared),
        Finding::RedirectBlocked { origin: "https://api.test".into() }
    );
    assert_eq!(
        explain("connect-src", "wss://api.test"),
        Finding::OriginBlocked { origin: "wss://api.test".into(), field: Some(CspField::Connect) }
    );
    assert_eq!(
        explain("script-src-elem", "https://api.test/a.js?secret"),
        Finding::OriginBlocked {
            origin: "https://api.test".into(),
            field: Some(CspField::Resource)
        }
    );
    assert_eq!(
        explain("connect-src", "https://api.test/a"),
        Finding::AccessRefused { name: "https://api.test".into() }
    );
    assert_eq!(explain("script-src", "eval"), Finding::NeedsLocalCode);
    assert_eq!(
        explain("frame-src", "data"),
        Finding::OriginBlocked { origin: "data:".into(), field: None }
    );
}

#[test]
fn no_declaration_yields_a_csp_or_allow_list_wider_than_its_parsed_origins() {
    const STARTS: [&str; 6] = ["https://", "wss://", "http://*.", "https://a", "", "data:"];
    const PIECES: [&str; 24] = [
        "a",
        "b.test",
        ".test",
        ".",
        "*",
        ":8080",
        ":",
        "/",
        " ",
        ";",
        ",",
        "'",
        "\"",
        "\n",
        "%2a",
        "%3b",
        "@",
        "é",
        "＊",
        "；",
        "[::1]",
        "127.0.0.1",
        "'unsafe-eval'",
        "-",
    ];
    const FIXED: [&str; 4] = ["'none'", "'self'", "'unsafe-inline'", "data:"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..5000 {
        let entries: Vec<String> = (0..3)
            .map(|_| {
                let start = STARTS[random.usize(..STARTS.len())];
                (0..random.usize(1..4))
                    .fold(start.to_owned(), |entry, _| entry + PIECES[random.usize(..PIECES.len())])
            })
            .collect();
        let field = CspField::ALL[random.usize(..4)];
        let (sandbox, _) = declare(json!({ field.key(): entries }));
        let parsed: BTreeSet<Origin> =
            entries.iter().filter_map(|entry| entry.parse().ok()).collect();
        accepted += parsed.len();

        let csp = sandbox.csp();
        assert_eq!(csp.split(';').count(), Sandbox::default().csp().split(';').count(), "{csp}");
        assert!(csp.is_ascii() && !csp.contains([',', '\n', '"']), "{csp}");
        for source in csp.split("; ").flat_map(|directive| directive.split(' ').skip(1)) {
            assert!(
                FIXED.contains(&source) || parsed.contains(&source.parse().unwrap()),
                "{source} from {entries:?}"
            );
        }
        assert!(sandbox.allow_list().iter().all(|origin| parsed.contains(origin)));
        assert!(!parsed.iter().any(|origin| origin.covers("other.example", 443)));

        let with_local_code = Sandbox { local_code: true, ..sandbox.clone() };
        assert_eq!(with_local_code.allow_list(), sandbox.allow_list());
        assert!(sandbox.is_within(&with_local_code) && !with_local_code.is_within(&sandbox));
    }
    assert!(accepted > 500, "only {accepted} entries were origins");
}
