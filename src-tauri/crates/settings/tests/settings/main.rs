//! The settings file, through its public interface and a real disk.

mod editing;
mod errors;
mod format;
mod importing;
#[cfg(target_os = "linux")]
mod keychain;
mod manual;
mod properties;
mod providers;
mod references;
mod secrets;
mod servers;
mod sources;
mod support;
mod watching;
