//! Finds out which era and transport a server speaks, and opens the connection.

use std::{sync::Arc, time::Duration};

use rmcp::{
    model::ProtocolVersion,
    service::{ClientInitializeError, ClientLifecycleMode, serve_client_with_lifecycle_and_ct},
};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use vitrine_settings::{RemoteProtocol, RemoteSettings, StdioSettings, Transport as Settings};

use crate::{
    connection::Connection,
    failure::{Cause, Failure},
    questions::Responder,
    remote::Endpoint,
    slot::Slot,
    stdio::{self, Search},
    transport::Transport,
    wire::Wire,
};

/// Long enough for a launcher to download the server first.
const STDIO_DEADLINE: Duration = Duration::from_secs(300);
const REMOTE_DEADLINE: Duration = Duration::from_secs(60);
/// How long an attempt that is only a guess may hold up the next.
const PROBE_DEADLINE: Duration = Duration::from_secs(3);
const COMMAND_NOT_FOUND: Cause = Cause::Exited(Some(127));

type Opened = Result<Arc<Connection>, Failure>;

#[derive(Clone, Copy)]
enum Era {
    Legacy,
    Modern,
}

struct Opener<'a> {
    slot: &'a Arc<Slot>,
    run: &'a CancellationToken,
}

pub async fn connect(slot: &Arc<Slot>, run: &CancellationToken) -> Opened {
    let opener = Opener { slot, run };
    let silent = |cause: Cause, deadline: Duration| {
        let seconds = deadline.as_secs();
        Err(cause.because(format!("The server did not answer within {seconds} s.")))
    };
    match &slot.server().settings.transport {
        Ok(Settings::Stdio(settings)) => timeout(STDIO_DEADLINE, opener.stdio(settings))
            .await
            .unwrap_or_else(|_| silent(Cause::Unusable, STDIO_DEADLINE)),
        Ok(Settings::Remote(settings)) => timeout(REMOTE_DEADLINE, opener.remote(settings))
            .await
            .unwrap_or_else(|_| silent(Cause::Unreachable, REMOTE_DEADLINE)),
        Err(reason) => Err(Cause::Unusable.because(reason)),
    }
}

impl Opener<'_> {
    /// `initialize` goes first. Legacy programs ignore a probe or die of it, and silence cannot be
    /// told from a slow start, while a modern program refuses `initialize` in so many words.
    async fn stdio(&self, settings: &StdioSettings) -> Opened {
        let attempt = async |search, era| {
            let transport = async |wire| stdio::launch(settings, search, wire).await;
            self.open(era, transport).await
        };
        let mut search = Search::Quick;
        let mut opened = attempt(search, Era::Legacy).await;
        // The command was found, but it is a script whose own commands were not.
        if failed_with(&opened, &[COMMAND_NOT_FOUND]) {
            search = Search::LoginShell;
            opened = attempt(search, Era::Legacy).await;
        }
        if failed_with(&opened, &[Cause::Rejected]) {
            return attempt(search, Era::Modern).await.or(opened);
        }
        opened
    }

    async fn remote(&self, settings: &RemoteSettings) -> Opened {
        let streamable = |era| {
            let transport = async |wire| Ok(Endpoint::new(settings, wire).await?.streamable());
            self.open(era, transport)
        };
        let sse = || {
            let transport = async |wire| Endpoint::new(settings, wire).await?.sse().await;
            self.open(Era::Legacy, transport)
        };
        if settings.protocol == RemoteProtocol::Sse {
            let opened = sse().await;
            // Many settings say `sse` of a server that has since moved on.
            if !failed_with(&opened, &[Cause::Rejected]) {
                return opened;
            }
        }
        let misunderstood =
            |opened: &Opened| failed_with(opened, &[Cause::Rejected, Cause::Broken]);
        let probe_was_slow = match timeout(PROBE_DEADLINE, streamable(Era::Modern)).await {
            Ok(opened) if !misunderstood(&opened) => return opened,
            probe => probe.is_err(),
        };
        let legacy = streamable(Era::Legacy).await;
        if !misunderstood(&legacy) {
            return legacy;
        }
        if probe_was_slow && let Ok(connection) = streamable(Era::Modern).await {
            return Ok(connection);
        }
        let oldest = sse().await;
        if misunderstood(&oldest) { legacy } else { oldest }
    }

    async fn open<F>(&self, era: Era, transport: impl FnOnce(Arc<Wire>) -> F) -> Opened
    where
        F: Future<Output = Result<Transport, Failure>>,
    {
        let wire = Wire::new(self.slot, self.run);
        let close = wire.end.clone().drop_guard();
        let transport = transport(wire.clone()).await?;
        let lifecycle = match era {
            Era::Legacy => ClientLifecycleMode::Initialize,
            Era::Modern => ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            },
        };
        let responder = Responder::new(wire.clone(), matches!(era, Era::Legacy));
        // A token of rmcp's own, so that it reads a refusal that the server's exit follows closely.
        let end = CancellationToken::new();
        let serving = serve_client_with_lifecycle_and_ct(responder, transport, lifecycle, end);
        match Box::pin(serving).await {
            Ok(service) => Ok(Connection::new(wire, service, close)),
            Err(error) => Err(explain(error, &wire)),
        }
    }
}

fn failed_with(opened: &Opened, causes: &[Cause]) -> bool {
    let failure = opened.as_ref().err();
    failure.is_some_and(|failure| causes.contains(&failure.cause))
}

fn explain(error: ClientInitializeError, wire: &Wire) -> Failure {
    use ClientInitializeError::*;
    match error {
        TransportError { error, .. } => wire.failure().unwrap_or_else(|| error.into()),
        ConnectionClosed(_) => wire.failure().unwrap_or_else(Failure::closed),
        JsonRpcError(error) => {
            let details = error.data.map(|data| format!(" {data}"));
            let (message, details) = (error.message, details.unwrap_or_default());
            Cause::Rejected.because(format!("The server refused to connect: {message}{details}"))
        }
        error => Cause::Rejected.because(format!("The handshake failed: {error}")),
    }
}
