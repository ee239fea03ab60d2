//! A second launch on the same data folder hands its request to the window that is open.

use std::{fs, io, path::Path, time::Duration};

use anyhow::bail;
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    time::{Instant, sleep, timeout},
};
use vitrine_host::{Error, Host, Opening};
use vitrine_settings::Paths;

use super::mailbox::{self, Mailbox};

/// The other window may be starting, or ending its servers.
const PATIENCE: Duration = Duration::from_secs(20);
const RETRY_AFTER: Duration = Duration::from_millis(50);
/// More than a command line can hold.
const MAX_REQUEST_BYTES: u64 = 16 << 20;

const TAKEN: u8 = 0;
const OTHER_SETTINGS: u8 = 1;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    settings: String,
    pub opening: Opening,
    /// The desktop's proof that the user asked for a window.
    pub activation_token: Option<String>,
}

impl Launch {
    /// The toolkit takes the token out of the environment as it starts, so this comes first.
    pub fn new(paths: &Paths, opening: Opening) -> Self {
        let settings = fs::canonicalize(&paths.config_file).unwrap_or(paths.config_file.clone());
        let activation_token = ["XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok());
        Self { settings: settings.display().to_string(), opening, activation_token }
    }

    /// Gives the host, or nothing if another window has taken this launch.
    pub async fn start_or_hand_over(
        &self,
        data_dir: &Path,
        start: impl Fn() -> vitrine_host::Result<Host>,
    ) -> anyhow::Result<Option<Host>> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let taken = match start() {
                Err(error @ Error::AlreadyOpen(_)) if Instant::now() < deadline => error,
                started => return Ok(Some(started?)),
            };
            let Ok(stream) = mailbox::connect(data_dir).await else {
                sleep(RETRY_AFTER).await;
                continue;
            };
            // It is sent once: the other window may have acted on it even if no answer comes.
            match timeout(PATIENCE, self.send(stream)).await {
                Ok(Ok(TAKEN)) => return Ok(None),
                Ok(Ok(_)) => bail!("{taken} That window uses another settings file."),
                _ => bail!("{taken} That window does not answer."),
            }
        }
    }

    async fn send(&self, mut stream: impl AsyncRead + AsyncWrite + Unpin) -> io::Result<u8> {
        stream.write_all(&serde_json::to_vec(self)?).await?;
        stream.write_u8(b'\n').await?;
        stream.read_u8().await
    }

    /// Takes later launches for as long as the future runs. Only the holder of the window's lock may call it.
    pub fn listen<Take: Fn(Launch)>(
        &self,
        data_dir: &Path,
        take: Take,
    ) -> anyhow::Result<impl Future<Output = ()> + use<Take>> {
        let mut mailbox = Mailbox::open(data_dir)?;
        let settings = self.settings.clone();
        Ok(async move {
            while let Ok(mut stream) = mailbox.accept().await {
                let Ok(Ok(launch)) = timeout(PATIENCE, receive(&mut stream)).await else {
                    continue;
                };
                // Under other settings, the same names could mean another server or model.
                let is_ours = launch.settings == settings;
                if is_ours {
                    take(launch);
                }
                stream.write_u8(if is_ours { TAKEN } else { OTHER_SETTINGS }).await.ok();
            }
        })
    }
}

async fn receive(stream: impl AsyncRead + Unpin) -> anyhow::Result<Launch> {
    let mut request = Vec::new();
    BufReader::new(stream.take(MAX_REQUEST_BYTES)).read_until(b'\n', &mut request).await?;
    Ok(serde_json::from_slice(&request)?)
}
