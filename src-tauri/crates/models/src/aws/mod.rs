//! What Bedrock needs beyond a wire format: AWS's profiles, signatures and binary frames.
//!
//! AWS's own crates would bring a second HTTP stack for these three small parts.

mod credentials;
pub mod event_stream;
mod profile;
mod signature;

use reqwest::Request;
use url::Url;

use crate::error::Failure;

/// The region in an address such as `bedrock-runtime.eu-west-1.amazonaws.com`, or else the user's.
pub fn region(address: Option<&Url>) -> Option<String> {
    let mut labels = address.and_then(Url::domain).unwrap_or_default().split('.');
    labels.find(|label| matches!(*label, "bedrock-runtime" | "bedrock-runtime-fips"));
    let named = labels.next().map(str::to_owned);
    let region = named.filter(|label| is_region(label)).or_else(|| {
        profile::variable("AWS_REGION")
            .or_else(|| profile::variable("AWS_DEFAULT_REGION"))
            .or_else(|| profile::Profile::chosen().ok()?.get("region"))
    });
    region.filter(|region| is_region(region))
}

/// A region becomes part of a host name.
fn is_region(text: &str) -> bool {
    text.contains('-') && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// Signs `request` with the user's credentials. Nothing in it may change afterwards.
pub async fn sign(request: &mut Request, region: &str) -> Result<(), Failure> {
    let credentials = credentials::find().await.map_err(Failure::Unusable)?;
    signature::sign(request, &credentials, region, jiff::Timestamp::now())
        .map_err(|_| Failure::Unusable("its AWS credentials hold a line break.".to_owned()))
}
