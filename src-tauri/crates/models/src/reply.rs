//! Turns the frames of one answer into events.

use std::collections::VecDeque;

use futures::StreamExt;

use crate::{
    Event,
    calls::Calls,
    error::Failure,
    frames::{self, Piece},
    provider::Wire,
    transport::Frames,
};

const MAX_REPLY_BYTES: usize = 16 * 1024 * 1024;

pub struct Reply {
    frames: Frames,
    wire: Wire,
    events: VecDeque<Event>,
    calls: Calls,
    has_frames: bool,
    bytes: usize,
    /// Known once the model has stopped.
    truncated: Option<bool>,
}

impl Reply {
    pub fn new(frames: Frames, wire: Wire) -> Self {
        let (events, calls) = Default::default();
        Self { frames, wire, events, calls, has_frames: false, bytes: 0, truncated: None }
    }

    /// Not to be called after [`Event::End`] or a failure.
    pub async fn next(&mut self) -> Result<Event, Failure> {
        loop {
            if let Some(event) = self.events.pop_front() {
                return Ok(event);
            }
            match self.frames.next().await {
                Some(Ok(frame)) => self.read(&frame)?,
                _ if self.truncated.is_some() => self.end()?,
                Some(Err(failure)) => return Err(failure),
                None if self.has_frames => return Err(Failure::CutShort),
                None => return Err(Failure::Unreadable("it is not a stream; check the baseUrl")),
            }
        }
    }

    fn read(&mut self, frame: &str) -> Result<(), Failure> {
        self.has_frames = true;
        for piece in frames::read(frame, self.wire)? {
            match piece {
                Piece::Text(text) => {
                    self.bytes += text.len();
                    self.events.push_back(Event::Text(text));
                }
                Piece::Call(fragment) => {
                    self.bytes += fragment.arguments.len();
                    self.calls.add(fragment, &mut self.events);
                }
                Piece::Stopped { truncated } => {
                    *self.truncated.get_or_insert_default() |= truncated
                }
                Piece::Done => self.end()?,
            }
        }
        if self.bytes > MAX_REPLY_BYTES {
            return Err(Failure::Unreadable("it is longer than 16 MiB"));
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), Failure> {
        let truncated = self.truncated.unwrap_or_default();
        let calls = std::mem::take(&mut self.calls).finish(truncated)?;
        self.events.push_back(Event::End { calls, truncated });
        Ok(())
    }
}
