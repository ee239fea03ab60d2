//! Cuts a response's body into frames of JSON.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bytes::{Bytes, BytesMut};
use futures::{
    StreamExt, TryStreamExt,
    future::ready,
    stream::{self, BoxStream},
};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use sse_stream::SseStream;

use crate::{aws::event_stream, error::Failure, http, wire::Wire};

pub enum Frame {
    Json(Value),
    /// OpenAI's `[DONE]`.
    Done,
}

pub type Frames = BoxStream<'static, Result<Frame, Failure>>;
type Chunks = BoxStream<'static, Result<Bytes, Failure>>;

pub fn of(response: Response, wire: Wire) -> Result<Frames, Failure> {
    let media_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    match media_type.unwrap_or_default().split(';').next() {
        Some("text/html") => return Err(Failure::NotAnApi),
        // Some endpoints answer in one piece, whatever was asked.
        Some("application/json") => {
            return Ok(stream::once(async { parse(&http::text(response).await?) }).boxed());
        }
        _ => {}
    }
    // The decoders would gather one endless frame for ever.
    let pending = Arc::new(AtomicUsize::new(0));
    let counter = pending.clone();
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|_| Failure::CutShort)?;
        let is_short = counter.fetch_add(chunk.len(), Relaxed) <= http::MAX_REPLY_BYTES;
        if is_short { Ok(chunk) } else { Err(Failure::TOO_LONG) }
    });
    let frames = match wire {
        Wire::Bedrock => binary_events(chunks.boxed()),
        Wire::Ollama => lines(chunks.boxed()),
        _ => server_sent_events(chunks.boxed()),
    };
    Ok(frames.inspect(move |_| pending.store(0, Relaxed)).boxed())
}

fn server_sent_events(chunks: Chunks) -> Frames {
    // Some endpoints leave out the blank line after their last event.
    let closed = chunks.chain(stream::iter([Ok(Bytes::from_static(b"\n\n"))]));
    // At a bad line the decoder drops the good events that came before it in the same chunk.
    let lines = closed.map_ok(|chunk| {
        let lines = chunk.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        stream::iter(Vec::from_iter(lines.map(|line| Ok::<_, Failure>(chunk.slice_ref(line)))))
    });
    SseStream::from_bytes_stream(lines.try_flatten())
        .map_err(|error| match error {
            sse_stream::Error::Body(cause) => {
                cause.downcast().map_or(Failure::CutShort, |own| *own)
            }
            _ => Failure::Unreadable("it is not a stream of events"),
        })
        .try_filter_map(|event| {
            let data = event.data.filter(|data| !data.trim().is_empty());
            ready(data.as_deref().map(parse).transpose())
        })
        .boxed()
}

fn lines(chunks: Chunks) -> Frames {
    let mut line = Vec::new();
    let closed = chunks.chain(stream::iter([Ok(Bytes::from_static(b"\n"))]));
    let frames = closed.map_ok(move |chunk| {
        let mut frames = Vec::new();
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(piece);
            if line.ends_with(b"\n") {
                let text = String::from_utf8_lossy(line.trim_ascii());
                frames.extend((!text.is_empty()).then(|| parse(&text)));
                line.clear();
            }
        }
        stream::iter(frames)
    });
    frames.try_flatten().boxed()
}

fn binary_events(chunks: Chunks) -> Frames {
    stream::try_unfold((chunks, BytesMut::new()), |(mut chunks, mut buffer)| async move {
        loop {
            if let Some(event) = event_stream::take(&mut buffer)? {
                return Ok(Some((Frame::Json(event), (chunks, buffer))));
            }
            match chunks.try_next().await? {
                Some(chunk) => buffer.extend_from_slice(&chunk),
                None if buffer.is_empty() => return Ok(None),
                None => return Err(Failure::CutShort),
            }
        }
    })
    .boxed()
}

/// Passing over a damaged frame could drop a piece from the middle of a call's arguments.
fn parse(data: &str) -> Result<Frame, Failure> {
    if data.trim() == "[DONE]" {
        return Ok(Frame::Done);
    }
    serde_json::from_str(data).map(Frame::Json).map_err(|error| {
        if error.is_eof() {
            Failure::CutShort
        } else {
            Failure::Unreadable("a part of it is not JSON")
        }
    })
}
