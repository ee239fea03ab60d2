//! Surfaces with no window to be seen in, for `vitrine test`.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, bail};
use gtk::{glib, prelude::*};
use tempfile::NamedTempFile;
use vitrine_apps::{Environment, MAX_INLINE_HEIGHT};
use webkit2gtk::{WebContext, WebView};

use super::{engine, stage};
use crate::surface::Requests;

const FIRST_DISPLAY: u32 = 1000;
const DISPLAY_TRIES: u32 = 5;

pub struct Offscreen {
    /// The key to the display, if it is our own.
    _authority: Option<NamedTempFile>,
}

impl Offscreen {
    /// Uses the display that there is, or else starts one.
    ///
    /// # Safety
    ///
    /// It sets environment variables, so no other thread may exist.
    pub unsafe fn open() -> anyhow::Result<Self> {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let mut authority = None;
        // SAFETY: this is the only thread.
        unsafe {
            if !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
                let (display, key) = start_display()?;
                env::set_var("DISPLAY", display);
                env::set_var("XAUTHORITY", key.path());
                env::set_var("GDK_BACKEND", "x11");
                authority = Some(key);
            }
            // No screen reader should come upon a view that nobody sees.
            env::set_var("NO_AT_BRIDGE", "1");
            let sandbox_problem = engine::prepare().ok().context(
                "The display cannot be opened. Unset DISPLAY and WAYLAND_DISPLAY, and the test starts its own.",
            )?;
            if let Some(problem) = sandbox_problem {
                eprintln!("warning: views run outside the system's sandbox, as {problem}.");
            }
        }
        Ok(Self { _authority: authority })
    }

    /// Serves `requests` on this thread until `work` is done.
    pub fn serve_until<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        requests: Requests,
        environment: &Environment,
    ) -> anyhow::Result<T> {
        #[cfg(debug_assertions)]
        if super::child::is_chosen() {
            return crate::surface::portable::offscreen::serve_until(work, requests, environment);
        }
        // It stands in for the shell. As it loads nothing, it has no process.
        let backdrop = WebView::with_context(&WebContext::new_ephemeral());
        let content = gtk::Box::new(gtk::Orientation::Vertical, 0);
        content.pack_start(&backdrop, true, true, 0);
        content.set_size_request(environment.inline_width as i32, MAX_INLINE_HEIGHT as i32);
        let window = gtk::OffscreenWindow::new();
        window.add(&content);
        window.show_all();
        stage::lay_over(backdrop, requests, drop)?;
        Ok(glib::MainContext::default().block_on(work))
    }
}

/// Starts an X server that ends with this process. Gives its name, and the file that lets a client in.
fn start_display() -> anyhow::Result<(String, NamedTempFile)> {
    let program = which::which("Xvfb").ok().context(
        "There is no display, and no Xvfb to make one. Install it: apt install xvfb, \
         dnf install xorg-x11-server-Xvfb or pacman -S xorg-server-xvfb.",
    )?;
    let mut cookie = [0; 16];
    std::fs::File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let mut authority = NamedTempFile::new()?;
    // Any address and any display, and then the scheme and the cookie, each behind its length.
    authority
        .write_all(&[b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10", &cookie[..]].concat())?;

    // Left to itself Xvfb takes the lowest free number, and a server that is just leaving that one
    // then deletes the new socket, which sandboxed processes need.
    for step in 0..DISPLAY_TRIES {
        let display = format!(":{}", FIRST_DISPLAY + (std::process::id() + step * 997) % 20_000);
        if start_xvfb(&program, &display, authority.path()).context("Xvfb cannot start")? {
            return Ok((display, authority));
        }
    }
    bail!("Xvfb ended as it started. Run `Xvfb :99` to see why.")
}

/// Whether it has come up.
fn start_xvfb(program: &Path, display: &str, authority: &Path) -> io::Result<bool> {
    let mut command = Command::new(program);
    command.args([
        display,
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x1024x24",
        "-auth",
    ]);
    command.arg(authority).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Ctrl+C must not take the display from under the views' teardown.
    command.process_group(0);
    // SAFETY: `prctl` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| match libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        })
    };
    let output = command.spawn()?.stdout.expect("its output is piped");
    Ok(BufReader::new(output).read_line(&mut String::new())? > 0)
}
