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
mod floods;
mod format;
mod held_edits;
mod keeping_aside;
mod library;
mod log;
mod migration;
mod model;
mod outcomes;
mod pins;
mod rig;
mod side_by_side;
mod told;
