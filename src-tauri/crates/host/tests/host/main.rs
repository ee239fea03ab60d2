//! The host with no window, against a real server process, real SQLite and a scripted model.

mod approvals;
mod audit;
mod bindings;
mod consent;
mod held_edits;
mod model;
mod outcomes;
mod pins;
mod rig;
mod told;
