//! Servers that run as child processes.

mod command;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{process::ExitStatus, sync::Arc, time::Duration};

use futures::{FutureExt, future::ready};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStderr, ChildStdin, ChildStdout},
    sync::mpsc,
    time::{sleep, timeout},
};
use vitrine_settings::StdioSettings;

pub use self::command::{LoginPath, Search};
use self::system::Tree;
use crate::{
    MAX_MESSAGE_BYTES,
    failure::{Cause, Failure},
    log::Log,
    transport::{Outgoing, Transport},
    wire::Wire,
};

const PIPE_BYTES: usize = 64 * 1024;
const MAX_UNWRITTEN_MESSAGES: usize = 4096;
/// How long an exit, the end of stdout and the end of stderr may lag behind one another.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// How long a server has to exit by itself once its input has ended.
const GRACE: Duration = Duration::from_secs(1);
/// A server that floods its output waits for us, rather than taking a whole core.
const BREATH: Duration = Duration::from_millis(1);

/// Starts the server. It is stopped when the wire ends.
pub async fn launch(
    settings: &StdioSettings,
    search: Search,
    wire: Arc<Wire>,
) -> Result<Transport, Failure> {
    let slot = &wire.slot;
    let only_process = slot.process.clone().lock_owned().await;
    let unfinished = slot.shared.unfinished.subscribe();
    slot.log.begin_launch();
    let mut command = command::prepare(settings, search, &slot.shared.login_path).await?;
    let (child, tree) = Tree::spawn(&mut command).map_err(|error| {
        Cause::Unusable.because(format!("{} could not be started: {error}", settings.command))
    })?;
    let (queue, unwritten) = mpsc::channel(MAX_UNWRITTEN_MESSAGES);
    let tapped = wire.clone();
    let (transport, envelopes) = Transport::duplex(move |message| {
        tapped.tap(true, &message.bytes);
        let deaf = |_| Cause::Unreachable.because("The server is not reading its input.");
        ready(queue.try_send(message).map_err(deaf)).boxed()
    });
    tokio::spawn(async move {
        attend(child, tree, &wire, unwritten, envelopes).await;
        drop((only_process, unfinished));
    });
    Ok(transport)
}

async fn attend(
    mut child: Child,
    tree: Tree,
    wire: &Wire,
    mut unwritten: mpsc::Receiver<Outgoing>,
    envelopes: mpsc::Sender<Value>,
) {
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
        unreachable!("all three are piped");
    };
    let mut logging = tokio::spawn(read_stderr(stderr, wire.slot.log.clone()));
    let mut stdout = BufReader::with_capacity(PIPE_BYTES, stdout);
    let death = async {
        let mut reading = std::pin::pin!(read_stdout(&mut stdout, wire, &envelopes, &tree));
        let status = tokio::select! {
            read = &mut reading => match read {
                Ok(()) => timeout(LAST_WORDS, child.wait()).await.ok(),
                Err(failure) => return failure,
            },
            status = child.wait() => {
                let _ = timeout(LAST_WORDS, reading).await;
                Some(status)
            }
        };
        let _ = timeout(LAST_WORDS, &mut logging).await;
        match status {
            Some(Ok(status)) => exited(status),
            _ => Cause::Broken.because("The server closed its output."),
        }
    };
    {
        let mut writing = std::pin::pin!(write_stdin(stdin, &mut unwritten));
        tokio::select! {
            failure = death => wire.close(failure),
            () = wire.end.cancelled() => {}
            () = &mut writing => {}
            () = tree.keep_track() => {}
        }
        // While stdin is still open, so that no launcher has left its children behind yet.
        tree.adopt_descendants();
    }
    drop(envelopes);
    let _ = timeout(GRACE, child.wait()).await;
    tree.end(&mut child).await;
    logging.abort();
}

fn exited(status: ExitStatus) -> Failure {
    let reason = match status.code() {
        Some(code) => format!("The server exited with code {code}."),
        None => format!("The server was ended by {status}."),
    };
    Cause::Exited(status.code()).because(reason)
}

/// Ends with the transport. A failed write means an exit, which is reported in its own right.
async fn write_stdin(mut stdin: ChildStdin, unwritten: &mut mpsc::Receiver<Outgoing>) {
    while let Some(Outgoing { mut bytes, caller }) = unwritten.recv().await {
        if caller.dispatch().is_err() {
            continue;
        }
        bytes.push(b'\n');
        match stdin.write(&bytes).await {
            Ok(written) => drop(stdin.write_all(&bytes[written..]).await),
            Err(_) => caller.turned_away(),
        }
    }
}

async fn read_stdout(
    stdout: &mut BufReader<ChildStdout>,
    wire: &Wire,
    envelopes: &mpsc::Sender<Value>,
    tree: &Tree,
) -> Result<(), Failure> {
    let mut started = false;
    let mut unasked = 0_u32;
    loop {
        let mut line = Vec::new();
        let mut limited = (&mut *stdout).take(MAX_MESSAGE_BYTES as u64 + 1);
        match limited.read_until(b'\n', &mut line).await {
            Ok(0) | Err(_) => return Ok(()),
            Ok(length) if length > MAX_MESSAGE_BYTES => return Err(Failure::oversized()),
            Ok(_) => {}
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let is_json = matches!(text.trim_ascii_start().first(), Some(b'{' | b'['));
        let read = is_json.then(|| wire.read(text)).flatten();
        let read = read.unwrap_or_else(|| {
            // A banner or a stray `print`: worth showing, and no reason to hang up.
            wire.slot.log.stderr(&line);
            Vec::new()
        });
        if read.is_empty() {
            unasked = unasked.wrapping_add(1);
            if unasked.is_multiple_of(64) {
                sleep(BREATH).await;
            }
        } else if !std::mem::replace(&mut started, true) {
            tree.adopt_descendants();
        }
        for envelope in read {
            let _ = envelopes.send(envelope).await;
        }
    }
}

async fn read_stderr(mut stderr: ChildStderr, log: Arc<Log>) {
    let mut chunk = Vec::with_capacity(PIPE_BYTES);
    while let Ok(1..) = stderr.read_buf(&mut chunk).await {
        log.stderr(&chunk);
        chunk.clear();
        sleep(BREATH).await;
    }
}
