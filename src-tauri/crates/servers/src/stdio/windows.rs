//! Process trees on Windows.

use std::{env, ffi::OsString, io};

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A job object. Windows kills its processes when the handle closes, however we end.
pub struct Tree(Job);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NO_WINDOW).kill_on_drop(true).spawn()?;
        job.assign_process(child.raw_handle().expect("not yet waited for") as isize)?;
        Ok((child, Self(job)))
    }

    pub fn adopt_descendants(&self) {}

    pub async fn keep_track(&self) {
        std::future::pending().await
    }

    pub async fn end(self, child: &mut Child) {
        drop(self.0);
        let _ = child.wait().await;
    }
}

/// A desktop launch has the same PATH as a terminal.
pub async fn login_path() -> Result<OsString, String> {
    Ok(env::var_os("PATH").unwrap_or_default())
}
