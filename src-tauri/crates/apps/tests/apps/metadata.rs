use serde_json::{Value, json};
use vitrine_apps::{
    Dialect, Document, Finding, MIME_TYPE, OutdatedForm, Permission, ToolMeta, ViewMeta, limits,
};

const URI: &str = "ui://test/view";

fn read(item: Value, listed: Option<Value>) -> Result<Document, Finding> {
    Document::from_read(URI, &json!({ "contents": [item] }), listed.as_ref())
}

fn origins(document: &Document) -> Vec<String> {
    let domains = ViewMeta::of(document).domains.unwrap_or_default();
    domains.origins().iter().map(ToString::to_string).collect()
}

#[test]
fn visibility_defaults_to_both_and_never_widens_when_malformed() {
    let names = |meta: Value| ToolMeta::of(&json!({ "_meta": meta })).visibility.names();
    assert_eq!(names(Value::Null), ["model", "app"]);
    assert_eq!(names(json!({ "ui": { "visibility": ["model"] } })), ["model"]);
    assert_eq!(names(json!({ "ui": { "visibility": "app" } })), ["app"]);
    assert_eq!(names(json!({ "ui": { "visibility": { "app": true } } })), [""; 0]);
    assert_eq!(names(json!({ "openai/visibility": "private" })), ["app"]);
    assert_eq!(names(json!({ "openai/widgetAccessible": false })), ["model"]);
}

#[test]
fn the_flat_key_works_and_is_noted_but_another_scheme_does_not() {
    let flat = ToolMeta::of(&json!({ "_meta": { "ui/resourceUri": URI } }));
    assert_eq!(flat.view.unwrap().checked(), Ok(URI));
    assert_eq!(flat.findings, [Finding::Outdated { form: OutdatedForm::FlatResourceUri }]);
    let outdated = ToolMeta::of(&json!({ "_meta": { "ui": { "resourceUri": "mcp-app://a" } } }));
    assert_eq!(
        outdated.view.unwrap().checked(),
        Err(Finding::Outdated { form: OutdatedForm::UriScheme })
    );
}

#[test]
fn html_comes_from_text_or_blob_under_the_right_type_and_size() {
    let html = |item| read(item, None).map(|document| document.html.to_string());
    assert_eq!(
        html(json!({ "mimeType": "text/html; profile=mcp-app; charset=UTF-8", "text": "é" })),
        Ok("é".into())
    );
    assert_eq!(html(json!({ "mimeType": MIME_TYPE, "blob": "w6k=" })), Ok("é".into()));
    assert_eq!(
        html(json!({ "mimeType": "text/html", "text": "" })),
        Err(Finding::WrongMimeType { found: Some("text/html".into()) })
    );
    assert!(matches!(
        html(json!({ "mimeType": MIME_TYPE, "blob": "!" })),
        Err(Finding::UnreadableHtml { .. })
    ));
    let large = "x".repeat(limits::HTML_BYTES + 1);
    assert!(matches!(
        html(json!({ "mimeType": MIME_TYPE, "text": large })),
        Err(Finding::TooLarge { .. })
    ));
}

#[test]
fn the_read_result_overrides_the_listing_whole() {
    let listed =
        json!({ "_meta": { "ui": { "csp": { "connectDomains": ["https://listed.test"] } } } });
    let item = |meta: Value| json!({ "mimeType": MIME_TYPE, "text": "", "_meta": meta });
    let origins_with = |meta| origins(&read(item(meta), Some(listed.clone())).unwrap());
    assert_eq!(origins_with(json!({ "other": 1 })), ["https://listed.test"]);
    assert_eq!(origins_with(json!({ "ui": { "prefersBorder": true } })), [""; 0]);
}

#[test]
fn permissions_as_a_list_grant_nothing() {
    let meta_of = |permissions: Value| {
        let item = json!({ "mimeType": MIME_TYPE, "text": "", "_meta": { "ui": { "permissions": permissions } } });
        ViewMeta::of(&read(item, None).unwrap())
    };
    assert_eq!(
        meta_of(json!({ "camera": {}, "microphone": false })).permissions,
        [Permission::Camera]
    );
    let listed = meta_of(json!(["camera"]));
    assert_eq!(listed.permissions, []);
    assert_eq!(listed.findings, [Finding::Outdated { form: OutdatedForm::PermissionsList }]);
}

#[test]
fn the_chatgpt_dialect_declares_origins_under_its_own_keys() {
    let meta = json!({ "openai/widgetCSP": { "connect_domains": ["https://api.test"], "redirect_domains": ["https://b.test"] } });
    let document =
        read(json!({ "mimeType": "text/html+skybridge", "text": "", "_meta": meta }), None)
            .unwrap();
    assert_eq!(document.dialect, Dialect::Openai);
    assert_eq!(origins(&document), ["https://api.test"]);
}

#[test]
fn a_result_can_embed_a_view_but_cannot_grant_it_anything() {
    let meta = json!({ "ui": { "csp": { "connectDomains": ["https://api.test"] } } });
    let resource = json!({ "uri": URI, "mimeType": "text/html", "text": "<p>", "_meta": meta });
    let (_, document) = Document::from_result(
        &json!({ "content": [{ "type": "resource", "resource": resource }] }),
    )
    .unwrap();
    assert_eq!(origins(&document.unwrap()), [""; 0]);

    let (_, named) =
        Document::from_result(&json!({ "_meta": { "ui": { "resourceUri": URI } } })).unwrap();
    assert_eq!(named, Err(Finding::Outdated { form: OutdatedForm::ViewInResult }));
    assert_eq!(
        Document::from_result(&json!({ "content": [{ "type": "text", "text": URI }] })),
        None
    );
}
