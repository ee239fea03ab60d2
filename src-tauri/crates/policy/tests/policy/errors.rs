use std::fs;

use vitrine_policy::{Policy, STRICT};

fn assert_error(text: &str, place: &str, cause: &str) {
    let error = Policy::parse("mine", text).unwrap_err().to_string();
    assert!(
        error.starts_with(&format!("mine:{place}")) && error.contains(cause),
        "{error}\n{text}"
    );
}

#[test]
fn a_fault_in_the_file_gives_its_place_and_cause() {
    assert_error("\nfallback = allow", "2:12:", "quoted");
    assert_error("\u{feff}fallback = 'alow'", "1:12:", "`alow`");
    assert_error("pin_htm = true", "1:1:", "unknown key `pin_htm`");
    assert_error("\n[[rules]]", "2:3:", "unknown key `rules`");
    assert_error("\n\n[[rule]]\naction = 'call'", "3:1:", "missing key `decision`");
    assert_error("[[rule]]\ndecision = 'allow'", "1:1:", "missing key `action`");
    assert_error("[rule]\naction = 'call'\ndecision = 'deny'", "1:1:", "[[rule]]");
    assert_error("```toml\nfallback = 'ask'\n```", "1:", "Markdown fence");
    assert_error("\nfallback =\u{a0}'ask'", "2:", "non-breaking space");
    assert_error("fallback = “ask”", "1:", "curly quotes");
    assert_error("trust_read_only = true", "1:19:", "a string or a list");
}

#[test]
fn a_condition_that_could_not_work_is_refused() {
    for (action, condition, cause) in [
        ("'call'", "tools = 'x'", "unknown key `tools`"),
        ("'call'", "fallback = 'deny'", "unknown key `fallback`"),
        ("'call'", "tool = []", "empty"),
        ("'call'", "tool = '[a'", "unclosed"),
        ("'call'", "tool = 'x '", "space"),
        ("'call'", "caller = 'modle'", "`modle`"),
        ("'call'", "caller = 'server'", "`caller` of a call"),
        ("'call'", "read_only = 'yes'", "boolean"),
        ("'call'", "origin = 'a.test'", "action = \"origin\""),
        ("['call', 'link']", "tool = 'x'", "action = \"call\""),
        ("'any'", "local = true", "action = \"origin\""),
        ("'link'", "caller = 'view'", "`caller` applies only"),
        ("'permission'", "permission = ['camera', 'mic']", "unknown permission `mic`"),
        ("'origin'", "origin = 'https://*example.com'", "a host is"),
        ("'origin'", "origin = 'https://example.*'", "a host is"),
        ("'origin'", "origin = 'https://a.test/path'", "no path"),
        ("'origin'", "origin = 'htps://a.test'", "scheme"),
        ("'link'", "url = 'https://a.test/?q=*'", "query"),
    ] {
        assert_error(
            &format!("[[rule]]\naction = {action}\ndecision = 'deny'\n{condition}"),
            "4:",
            cause,
        );
    }
}

#[test]
fn a_file_is_read_as_utf8_or_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("policy.toml");
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Policy::read(&path).map_err(|error| error.to_string())
    };
    assert!(Policy::read(&path).unwrap_err().to_string().contains("policy.toml: cannot read"));
    assert!(
        read(format!("\u{feff}{}", STRICT.replace('\n', "\r\n")).as_bytes()).unwrap().pins_html()
    );
    assert!(read(b"\n").unwrap_err().contains("the file is empty"));
    let utf16: Vec<u8> = STRICT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read(&utf16).unwrap_err().contains("UTF-8"));
    assert!(read(b"# caf\xe9").unwrap_err().contains("UTF-8"));
    assert!(read(&vec![b' '; (1 << 20) + 1]).unwrap_err().contains("larger than 1 MB"));
}
