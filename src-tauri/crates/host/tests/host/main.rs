//! The host with no window, against a real server process, real SQLite and a scripted model.

mod approvals;
mod audit;
mod backups;
mod bindings;
mod branches;
mod consent;
mod context;
mod damage;
mod export;
mod format;
mod held_edits;
mod library;
mod model;
mod outcomes;
mod pins;
mod rig;
mod told;
