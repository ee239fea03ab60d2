//! AWS Signature Version 4, for Bedrock.

use jiff::Timestamp;
use reqwest::{Body, Request, header::InvalidHeaderValue};
use ring::hmac;
use sha2::{Digest, Sha256};
use url::Position;

use super::credentials::Credentials;
use crate::http::{escape, secret_header};

const ALGORITHM: &str = "AWS4-HMAC-SHA256";

pub fn sign(
    request: &mut Request,
    credentials: &Credentials,
    region: &str,
    now: Timestamp,
) -> Result<(), InvalidHeaderValue> {
    let time = now.strftime("%Y%m%dT%H%M%SZ").to_string();
    let scope = [&time[..8], region, "bedrock", "aws4_request"];
    let url = request.url();

    // In the order of their names.
    let mut headers = vec![
        ("host", url[Position::BeforeHost..Position::AfterPort].to_owned()),
        ("x-amz-date", time.clone()),
    ];
    headers.extend(credentials.session_token.clone().map(|token| ("x-amz-security-token", token)));
    let names = Vec::from_iter(headers.iter().map(|(name, _)| *name)).join(";");
    let mut query =
        Vec::from_iter(url.query_pairs().map(|(name, value)| (escape(&name), escape(&value))));
    query.sort();
    let canonical = [
        request.method().to_string(),
        // The path is escaped already, and AWS wants it escaped once more.
        Vec::from_iter(url.path().split('/').map(escape)).join("/"),
        Vec::from_iter(query.iter().map(|(name, value)| format!("{name}={value}"))).join("&"),
        headers.iter().map(|(name, value)| format!("{name}:{value}\n")).collect(),
        names.clone(),
        hex::encode(Sha256::digest(request.body().and_then(Body::as_bytes).unwrap_or_default())),
    ];
    let digest = hex::encode(Sha256::digest(canonical.join("\n")));
    let path = scope.join("/");
    let statement = format!("{ALGORITHM}\n{time}\n{path}\n{digest}");

    let root_key = format!("AWS4{}", credentials.secret).into_bytes();
    let signature = scope.into_iter().chain([statement.as_str()]).fold(root_key, |key, text| {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), text.as_bytes()).as_ref().to_vec()
    });
    let authorization = format!(
        "{ALGORITHM} Credential={}/{path}, SignedHeaders={names}, Signature={}",
        credentials.key_id,
        hex::encode(signature)
    );
    // The client writes the host itself.
    for (name, value) in headers.into_iter().skip(1).chain([("authorization", authorization)]) {
        request.headers_mut().insert(name, secret_header(&value)?);
    }
    Ok(())
}
