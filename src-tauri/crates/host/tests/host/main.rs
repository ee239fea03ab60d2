//! The host with no window, against a real server process, real SQLite and a scripted model.

mod approvals;
mod audit;
mod bindings;
mod branches;
mod consent;
mod context;
mod export;
mod held_edits;
mod library;
mod model;
mod outcomes;
mod pins;
mod rig;
mod told;
