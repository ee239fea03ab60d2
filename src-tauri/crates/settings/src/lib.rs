//! The settings file: reading, editing, watching and importing.

mod model;

pub use model::*;
