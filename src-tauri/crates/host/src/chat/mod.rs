//! Chats: what the user says, the model's turns, and the calls that either makes.

mod call;
mod export;
mod files;
mod history;
mod jobs;
mod library;
mod messages;
mod offer;
mod reply;
mod summary;
mod tool_search;
mod turn;
mod unfinished;
mod user_calls;

pub use jobs::Chats;
