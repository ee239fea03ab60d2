//! Hands a URL or a file to the program that the user has for it.

use std::ffi::OsStr;

use crate::{Error, Result};

pub fn launch(target: impl AsRef<OsStr>) -> Result<()> {
    let what = target.as_ref().to_string_lossy().into_owned();
    start(target.as_ref()).map_err(|cause| Error::Launch { what, cause })
}

#[cfg(not(target_os = "linux"))]
fn start(target: &OsStr) -> std::io::Result<()> {
    open::that_detached(target)
}

/// Without the variables that set up our own WebKit, which a browser or an editor may be built on too.
#[cfg(target_os = "linux")]
fn start(target: &OsStr) -> std::io::Result<()> {
    use std::{
        env, io, os::unix::process::CommandExt, process::Stdio, sync::mpsc::channel, thread,
        time::Duration,
    };

    /// A launcher that is still running by then is taken to have become the program.
    const PATIENCE: Duration = Duration::from_millis(250);

    let mut failure = None;
    for mut launcher in open::commands(target) {
        for (name, _) in env::vars_os() {
            if matches!(name.to_string_lossy().split_once('_'), Some(("WEBKIT" | "JSC", _))) {
                launcher.env_remove(name);
            }
        }
        launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let program = launcher.get_program().display().to_string();
        let started = launcher.spawn().and_then(|mut child| {
            let (tell, ended) = channel();
            thread::spawn(move || tell.send(child.wait()));
            match ended.recv_timeout(PATIENCE) {
                Ok(Ok(status)) if !status.success() => {
                    Err(io::Error::other(format!("{program} ended with {status}")))
                }
                _ => Ok(()),
            }
        });
        match started {
            Ok(()) => return Ok(()),
            Err(error) => _ = failure.get_or_insert(error),
        }
    }
    Err(failure.unwrap_or_else(|| io::ErrorKind::NotFound.into()))
}
