//! Everything that passes between the host and the shell. The TypeScript is generated from it.
//!
//! Times are milliseconds since 1970.

mod commands;
mod daily;
mod events;
mod inspector;
mod questions;
mod setup;
mod transcript;
mod trust;
mod views;
mod window;

pub use commands::*;
pub use daily::*;
pub use events::*;
pub use inspector::*;
pub use questions::*;
pub use setup::*;
pub use transcript::*;
pub use trust::*;
pub use views::*;
pub use window::*;

pub type ChatId = i64;
pub type EntryId = i64;
/// A view has the id of the call that it belongs to.
pub type ViewId = EntryId;
pub type SurfaceId = u32;
pub type QuestionId = u32;
pub type Time = i64;
