//! Chats: what the user says, the model's turns, and the calls that either makes.

mod call;
mod commands;
mod history;
mod jobs;
mod offer;
mod reply;
mod turn;

pub use jobs::Chats;
