//! Process trees and the login shell, on Unix.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    os::unix::{ffi::OsStringExt, process::CommandExt},
    process::Stdio,
    time::Duration,
};

use libc::{SIGKILL, SIGTERM, c_int, pid_t};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    time::{sleep, timeout},
};

use super::{GRACE, command::basic_environment};

const LOGIN_SHELL_DEADLINE: Duration = Duration::from_secs(5);

/// In the environment of a server and all that it starts. It is all that links a daemon to them.
const MARK_VARIABLE: &str = "VITRINE_LAUNCH";

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { shell: None, owned: BTreeSet::new() });

struct Watchdog {
    shell: Option<std::process::Child>,
    /// Marks, and process groups as `kill` names them.
    owned: BTreeSet<String>,
}

impl Watchdog {
    fn own(name: String) {
        let mut watchdog = WATCHDOG.lock();
        watchdog.owned.insert(name);
        watchdog.order("");
    }

    fn disown(name: &str) {
        let mut watchdog = WATCHDOG.lock();
        watchdog.owned.remove(name);
        watchdog.order("");
    }

    fn end_daemons(mark: &str) {
        let mut watchdog = WATCHDOG.lock();
        watchdog.owned.remove(mark);
        watchdog.order(&format!("end {mark}\n"));
    }

    fn order(&mut self, first: &str) {
        let owned: String = self.owned.iter().map(|name| format!(" {name}")).collect();
        let lines = format!("{first}own{owned}\n");
        // The second try replaces a watchdog that has been killed.
        if let Err(error) = self.tell(&lines).or_else(|_| self.tell(&lines)) {
            tracing::warn!("servers may outlive a crash, as the watchdog cannot run: {error}");
        }
    }

    fn tell(&mut self, lines: &str) -> io::Result<()> {
        let mut shell = match self.shell.take() {
            Some(shell) => shell,
            None => std::process::Command::new("/bin/sh")
                .args(["-c", include_str!("watchdog.sh"), "vitrine-watchdog"])
                .env_clear()
                .envs(env::var_os("PATH").map(|path| ("PATH", path)))
                .current_dir("/")
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?,
        };
        let input = shell.stdin.as_mut().expect("stdin is piped");
        if let Err(error) = input.write_all(lines.as_bytes()) {
            let _ = shell.try_wait();
            return Err(error);
        }
        self.shell = Some(shell);
        Ok(())
    }
}

/// A child with all that it starts, as process groups. Dropping it kills them.
pub struct Tree {
    root: pid_t,
    groups: Mutex<BTreeSet<pid_t>>,
    mark: Option<String>,
}

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let id = uuid::Uuid::new_v4().to_string();
        let mark = format!("{MARK_VARIABLE}={id}");
        // Before it starts, as we may be killed at any moment.
        Watchdog::own(mark.clone());
        let child = command.env(MARK_VARIABLE, id).process_group(0).spawn();
        let child = child.inspect_err(|_| Watchdog::disown(&mark))?;
        Ok(Self::led_by(child, Some(mark)))
    }

    fn led_by(child: Child, mark: Option<String>) -> (Child, Self) {
        let root = child.id().expect("not yet waited for") as pid_t;
        Watchdog::own(name_of(root));
        let groups = Mutex::new([root].into());
        (child, Self { root, groups, mark })
    }

    /// Takes in the descendants that lead groups of their own. Only Linux lists them.
    pub fn adopt_descendants(&self) {
        let mut groups = self.groups.lock();
        // SAFETY: `getpgid` only reads.
        let leads_group = |id: pid_t| unsafe { libc::getpgid(id) } == id;
        let mut parents = Vec::from_iter(Some(self.root).filter(|&root| leads_group(root)));
        while let Some(parent) = parents.pop() {
            for child in children(parent) {
                if leads_group(child) && groups.insert(child) {
                    Watchdog::own(name_of(child));
                }
                parents.push(child);
            }
        }
    }

    /// Never ends. New groups appear, and the id of one that has ended may go to a stranger.
    pub async fn keep_track(&self) {
        loop {
            sleep(Duration::from_secs(5)).await;
            self.signal(0);
            self.adopt_descendants();
        }
    }

    /// Asks what is left to end, and then insists.
    pub async fn end(self, child: &mut Child) {
        for signal in [SIGTERM, SIGKILL] {
            self.signal(signal);
            let gone = async {
                let _ = child.wait().await;
                while self.signal(0) {
                    sleep(Duration::from_millis(10)).await;
                }
            };
            let patience = if signal == SIGTERM { GRACE } else { GRACE / 10 };
            let _ = timeout(patience, gone).await;
        }
    }

    /// Forgets the groups that have ended, and says whether any is left.
    fn signal(&self, signal: c_int) -> bool {
        let mut groups = self.groups.lock();
        groups.retain(|&group| {
            // SAFETY: no memory is involved, and the group is one that our child started.
            let alive = unsafe { libc::killpg(group, signal) } == 0;
            if !alive {
                Watchdog::disown(&name_of(group));
            }
            alive
        });
        !groups.is_empty()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.signal(SIGKILL);
        self.groups.get_mut().iter().for_each(|group| Watchdog::disown(&name_of(*group)));
        self.mark.iter().for_each(|mark| Watchdog::end_daemons(mark));
    }
}

fn name_of(group: pid_t) -> String {
    format!("-{group}")
}

fn children(parent: pid_t) -> Vec<pid_t> {
    let threads = fs::read_dir(format!("/proc/{parent}/task"));
    let lists = threads.into_iter().flatten().flatten();
    let lists = lists.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let ids: String = lists.collect();
    ids.split_whitespace().flat_map(str::parse).collect()
}

/// The PATH of a terminal. Version managers set it up only in interactive shells.
pub async fn login_path() -> Result<OsString, String> {
    const MARK: &str = "vitrine-path=";
    let shell = env::var("SHELL").unwrap_or_else(|_| "/bin/sh".into());
    // `sh` prints it, since not every shell keeps PATH as one string.
    let script = format!(r#"/bin/sh -c 'echo; echo "{MARK}$PATH"'"#);
    let mut command = Command::new(&shell);
    command
        .args(["-i", "-l", "-c", &script])
        .env_clear()
        .envs(basic_environment())
        .envs(env::var_os("PATH").map(|path| ("PATH", path)))
        .envs(env::var_os("ZDOTDIR").map(|path| ("ZDOTDIR", path)))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // SAFETY: `setsid` is async-signal-safe. Without it the shell would take over our terminal.
    unsafe {
        command.pre_exec(|| match libc::setsid() {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        })
    };
    let child = command.spawn().map_err(|error| format!("{shell}: {error}"))?;
    // With no mark: an agent that the profile starts is the user's.
    let (mut child, _tree) = Tree::led_by(child, None);
    let output = child.stdout.take().expect("stdout is piped");
    let mut lines = BufReader::new(output.take(1024 * 1024)).split(b'\n');
    let path = async {
        while let Ok(Some(line)) = lines.next_segment().await {
            if let Some(path) = line.strip_prefix(MARK.as_bytes()) {
                return Ok(OsString::from_vec(path.into()));
            }
        }
        Err(format!("{shell} did not print it"))
    };
    let seconds = LOGIN_SHELL_DEADLINE.as_secs();
    let late = |_| format!("{shell} did not start within {seconds} s");
    timeout(LOGIN_SHELL_DEADLINE, path).await.map_err(late)?
}
