//! Turns the frames of one answer into events.

use std::collections::VecDeque;

use futures::StreamExt;

use crate::{
    Event, Model, Usage,
    calls::Calls,
    error::Failure,
    frames::{Frame, Frames},
    http::MAX_REPLY_BYTES,
    reasoning::Reasoning,
    wire::Piece,
};

pub struct Reply {
    frames: Frames,
    model: Model,
    events: VecDeque<Event>,
    calls: Calls,
    reasoning: Reasoning,
    usage: Usage,
    bytes: usize,
    /// Known once the model has stopped.
    truncated: Option<bool>,
}

impl Reply {
    pub fn new(frames: Frames, model: Model) -> Self {
        let (events, calls, reasoning, usage) = Default::default();
        Self { frames, model, events, calls, reasoning, usage, bytes: 0, truncated: None }
    }

    /// Not to be called after [`Event::End`] or a failure.
    pub async fn next(&mut self) -> Result<Event, Failure> {
        loop {
            if let Some(event) = self.events.pop_front() {
                return Ok(event);
            }
            match self.frames.next().await {
                Some(Ok(Frame::Json(frame))) => {
                    self.note_asides(&frame)?;
                    for piece in self.model.provider.wire.read(&frame)? {
                        self.add(piece)?;
                    }
                }
                Some(Ok(Frame::Done)) => self.end()?,
                None | Some(Err(Failure::CutShort)) if self.truncated.is_some() => self.end()?,
                None => return Err(Failure::CutShort),
                Some(Err(failure)) => return Err(failure),
            }
        }
    }

    fn note_asides(&mut self, frame: &serde_json::Value) -> Result<(), Failure> {
        let wire = self.model.provider.wire;
        let (Usage { input, output }, so_far) = (wire.usage(frame), self.usage);
        self.usage = Usage { input: input.max(so_far.input), output: output.max(so_far.output) };
        wire.thought(frame).map_or(Ok(()), |thought| self.add(Piece::Thought(thought)))
    }

    fn add(&mut self, piece: Piece) -> Result<(), Failure> {
        match piece {
            Piece::Text(text) => {
                self.bytes += text.len();
                self.events.push_back(Event::Text(text));
            }
            Piece::Thought(text) => {
                self.bytes += text.len();
                self.events.push_back(Event::Thought(text));
            }
            Piece::Call(fragment) => {
                self.bytes += fragment.bytes();
                self.calls.add(fragment, &mut self.events)?;
            }
            Piece::Reasoning(number, fields) => self.reasoning.add(number, fields),
            Piece::Stopped { truncated } => *self.truncated.get_or_insert_default() |= truncated,
            Piece::Done => self.end()?,
        }
        if self.bytes + self.reasoning.bytes > MAX_REPLY_BYTES {
            Err(Failure::TOO_LONG)
        } else {
            Ok(())
        }
    }

    fn end(&mut self) -> Result<(), Failure> {
        let mut calls = std::mem::take(&mut self.calls).finish(self.truncated)?;
        if let Some(first) = calls.first_mut() {
            std::mem::take(&mut self.reasoning).keep(&self.model, first);
        }
        self.events.extend((self.usage != Usage::default()).then_some(Event::Usage(self.usage)));
        self.events.push_back(Event::End { calls, truncated: self.truncated == Some(true) });
        Ok(())
    }
}
