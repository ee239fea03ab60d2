//! Reads response bodies within the size limit.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use reqwest::Response;
use sse_stream::{Sse, SseStream};
use tokio::time::timeout;

use crate::{
    MAX_MESSAGE_BYTES,
    failure::{Cause, Failure, root_cause},
    wire::Wire,
};

pub type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

pub async fn whole(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if body.len() + chunk.len() > MAX_MESSAGE_BYTES {
            return Err(Failure::oversized());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// As much of an error page as comes promptly.
pub async fn beginning(mut response: Response) -> Vec<u8> {
    let mut body = Vec::new();
    let read = async {
        while body.len() < 64 * 1024
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend_from_slice(&chunk);
        }
    };
    let _ = timeout(Duration::from_secs(2), read).await;
    body
}

/// An oversized event closes the wire: resuming the stream would only bring it again.
pub fn events(response: Response, wire: Arc<Wire>) -> Events {
    let unparsed = Arc::new(AtomicUsize::new(0));
    let counted = unparsed.clone();
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(broken)?;
        if counted.fetch_add(chunk.len(), Relaxed) > MAX_MESSAGE_BYTES {
            wire.close(Failure::oversized());
            return Err(Failure::oversized());
        }
        // At a bad line the decoder drops the good events that came before it in the same chunk.
        let lines = chunk.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        Ok(stream::iter(Vec::from_iter(lines.map(|line| Ok::<_, Failure>(chunk.slice_ref(line))))))
    });
    let events = SseStream::from_bytes_stream(chunks.try_flatten());
    events.inspect(move |_| unparsed.store(0, Relaxed)).boxed()
}

pub fn is_message(event: &Sse) -> bool {
    matches!(event.event.as_deref(), None | Some("" | "message"))
}

fn broken(error: reqwest::Error) -> Failure {
    let cause = root_cause(&error.without_url());
    Cause::Broken.because(format!("The server's answer broke off: {cause}"))
}
