//! Process trees on Windows.

use std::{env, ffi::OsString, io};

use tokio::process::{Child, Command};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Windows finds a process's descendants itself, for as long as the process lives.
pub struct Tree;

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let command = command.creation_flags(CREATE_NO_WINDOW).kill_on_drop(true);
        Ok((command.spawn()?, Self))
    }

    pub fn adopt_descendants(&self) {}

    pub async fn forget_ended(&self) {
        std::future::pending().await
    }

    pub async fn end(self, child: &mut Child) {
        if let Some(id) = child.id() {
            let mut taskkill = Command::new("taskkill");
            taskkill.args(["/T", "/F", "/PID", &id.to_string()]);
            let _ = taskkill.creation_flags(CREATE_NO_WINDOW).output().await;
        }
        let _ = child.kill().await;
    }
}

/// A desktop launch has the same PATH as a terminal.
pub async fn login_path() -> Result<OsString, String> {
    Ok(env::var_os("PATH").unwrap_or_default())
}
