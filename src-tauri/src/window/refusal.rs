//! Why the window will not open, for a user who has no terminal to read it in.

use std::{
    env,
    io::{IsTerminal, stderr},
    time::Duration,
};

use crate::surface::platform;

/// Outside a desktop session, the launch may be a script's, with nobody to close the box.
const UNATTENDED: Duration = Duration::from_secs(8);

pub fn explain(error: &anyhow::Error) {
    let Some(error) = error.downcast_ref::<vitrine_host::Error>() else { return };
    if !stderr().is_terminal() {
        let is_attended =
            !cfg!(target_os = "linux") || env::var_os("XDG_CURRENT_DESKTOP").is_some();
        let patience = (!is_attended).then_some(UNATTENDED);
        platform::alert("Vitrine cannot start", &error.to_string(), patience);
    }
}
