//! AWS credentials: from the environment, a profile's keys, or the AWS command line.

use std::{process::Stdio, time::Duration};

use jiff::Timestamp;
use serde_json::Value;
use tokio::{process::Command, sync::Mutex, time::timeout};

use super::profile::{Profile, variable};

/// A profile with one of these gets its keys by signing in, which the AWS command line does.
const SIGN_IN_KEYS: [&str; 5] =
    ["role_arn", "sso_session", "sso_start_url", "login_session", "credential_process"];
const EXPORT_TIMEOUT: Duration = Duration::from_secs(60);
const EXPIRY_MARGIN: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Credentials {
    pub key_id: String,
    pub secret: String,
    pub session_token: Option<String>,
}

impl Credentials {
    fn named(names: [&str; 3], look_up: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let [key_id, secret, session_token] = names.map(look_up);
        Some(Self { key_id: key_id?, secret: secret?, session_token })
    }
}

pub async fn find() -> Result<Credentials, String> {
    let names = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"];
    if let Some(credentials) = Credentials::named(names, variable) {
        return Ok(credentials);
    }
    let profile = Profile::chosen()?;
    if SIGN_IN_KEYS.iter().any(|key| profile.get(key).is_some()) {
        return signed_in(&profile.name).await;
    }
    Credentials::named(names, |name| profile.get(&name.to_lowercase())).ok_or_else(|| {
        format!(
            "it has no API key, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY are not both set, \
             and the AWS profile \"{}\" has no credentials.",
            profile.name
        )
    })
}

/// Kept until they are about to expire: the command takes a second or so.
async fn signed_in(profile: &str) -> Result<Credentials, String> {
    static LAST: Mutex<Option<(Credentials, Timestamp)>> = Mutex::const_new(None);
    let mut last = LAST.lock().await;
    if let Some((credentials, expiry)) = &*last
        && Timestamp::now() + EXPIRY_MARGIN < *expiry
    {
        return Ok(credentials.clone());
    }
    let failed = |cause: String| {
        format!("the AWS profile \"{profile}\" signs in through the aws command, which {cause}")
    };
    let exported = export(profile).await.map_err(failed)?;
    let text = |name: &str| exported[name].as_str().map(str::to_owned);
    let credentials = Credentials::named(["AccessKeyId", "SecretAccessKey", "SessionToken"], text)
        .ok_or_else(|| failed("gave no credentials.".to_owned()))?;
    *last = text("Expiration").and_then(|expiry| Some((credentials.clone(), expiry.parse().ok()?)));
    Ok(credentials)
}

async fn export(profile: &str) -> Result<Value, String> {
    let mut command = Command::new("aws");
    // CREATE_NO_WINDOW, or a console would flash up.
    #[cfg(windows)]
    command.creation_flags(0x0800_0000);
    let output = command
        .args(["configure", "export-credentials", "--format=process"])
        .arg(format!("--profile={profile}"))
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output();
    let output = timeout(EXPORT_TIMEOUT, output)
        .await
        .map_err(|_| "did not answer within a minute.".to_owned())?
        .map_err(|error| format!("could not be started: {error}"))?;
    if !output.status.success() {
        return Err(format!("failed: {}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    serde_json::from_slice(&output.stdout).map_err(|_| "did not answer in JSON.".to_owned())
}
