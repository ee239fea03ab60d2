//! Finds a server's program and builds its environment.

use std::{
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tokio::{process::Command, sync::Mutex, time::Instant};
use vitrine_settings::StdioSettings;

use super::system;
use crate::failure::{Cause, Failure};

/// What any program may need. API keys and our webviews' settings are not among them.
#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LANGUAGE",
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
    "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK",
    "APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH", "TEMP", "TMP",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA",
    "PROCESSOR_ARCHITECTURE",
];
const INHERITED_PREFIXES: [&str; 2] = ["LC_", "XDG_"];
const OURSELVES: &str = "vitrine";

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// The login shell is not asked about a command with a path, or one that a terminal's PATH has.
    Quick,
    LoginShell,
}

/// The login shell's PATH. Servers that start together share one answer; a later restart gets a
/// new one, since the user may just have installed what was missing.
#[derive(Default)]
pub struct LoginPath(Mutex<Option<(Instant, Result<OsString, String>)>>);

impl LoginPath {
    async fn get(&self) -> Result<OsString, String> {
        let mut known = self.0.lock().await;
        match &*known {
            Some((asked, path)) if asked.elapsed() < Duration::from_secs(5) => path.clone(),
            _ => {
                let path = system::login_path().await;
                *known = Some((Instant::now(), path.clone()));
                path
            }
        }
    }
}

pub async fn prepare(
    settings: &StdioSettings,
    search: Search,
    login_path: &LoginPath,
) -> Result<Command, Failure> {
    let folder = settings.cwd.as_deref().unwrap_or(Path::new("."));
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    if !folder.is_dir() {
        let reason = format!("The working folder {} does not exist.", folder.display());
        return Err(Cause::Unusable.because(reason));
    }
    let given = settings.env.get("PATH").map(|path| path.expose());
    let given = folders(given.unwrap_or_default().as_ref());
    let ours = folders(&env::var_os("PATH").unwrap_or_default());
    let mut path = [given.clone(), ours.clone()].concat();
    let mut shell_trouble = None;
    let is_bare = Path::new(&settings.command).components().count() == 1;
    let mut program = find(&settings.command, &path, &folder);
    let in_doubt = program.is_none() || !started_from_terminal() && settings.command != OURSELVES;
    if search == Search::LoginShell || is_bare && in_doubt {
        match login_path.get().await {
            Ok(login) => {
                // What the shell adds goes first: a version manager's `node` hides the system's.
                let mut added = folders(&login);
                added.retain(|folder| !ours.contains(folder));
                path = [given, added, ours].concat();
            }
            Err(trouble) => shell_trouble = Some(trouble),
        }
        program = find(&settings.command, &path, &folder);
    }
    let Some(program) = program else {
        let reason = if is_bare {
            not_found(&settings.command, path, shell_trouble)
        } else {
            not_runnable(&folder.join(&settings.command))
        };
        return Err(Cause::Unusable.because(reason));
    };
    // An `npx` that is named in full needs the `node` beside it.
    if let Some(beside) = program.parent().map(PathBuf::from)
        && !path.contains(&beside)
    {
        path.insert(0, beside);
    }
    let own = settings.env.iter().map(|(name, value)| (name, value.expose()));
    let mut command = Command::new(program);
    command
        .args(&settings.args)
        .current_dir(folder)
        .env_clear()
        .envs(basic_environment())
        .env("PATH", env::join_paths(path).unwrap_or_default())
        .envs(own)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(command)
}

/// A desktop session has no `TERM`, or that of the console that it was started from.
fn started_from_terminal() -> bool {
    env::var_os("TERM").is_some_and(|term| term != "dumb" && term != "linux")
}

fn find(command: &str, path: &[PathBuf], folder: &Path) -> Option<PathBuf> {
    let ourselves = (command == OURSELVES).then(env::current_exe);
    let ourselves = ourselves.and_then(Result::ok).filter(|file| file.exists());
    ourselves.or_else(|| which::which_in(command, env::join_paths(path).ok(), folder).ok())
}

fn not_found(command: &str, path: Vec<PathBuf>, shell_trouble: Option<String>) -> String {
    let mut looked: Vec<String> = Vec::new();
    for folder in path.iter().map(|folder| folder.display().to_string()) {
        if !looked.contains(&folder) {
            looked.push(folder);
        }
    }
    let mut reason =
        format!("The command \"{command}\" was not found. Looked in: {}.", looked.join(", "));
    if let Some(trouble) = shell_trouble {
        reason += &format!(" The login shell's PATH is unknown: {trouble}.");
    }
    if command.contains(' ') {
        reason += " Arguments belong in \"args\".";
    }
    reason
}

fn not_runnable(file: &Path) -> String {
    let trouble = if file.exists() { "is not an executable file" } else { "was not found" };
    format!("{} {trouble}.", file.display())
}

pub fn basic_environment() -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter_map(|(name, value)| {
        let upper = name.to_str()?.to_uppercase();
        let has_prefix = |prefix: &&str| upper.starts_with(prefix);
        if !INHERITED.contains(&&*upper) && !INHERITED_PREFIXES.iter().any(has_prefix) {
            return None;
        }
        if !env::split_paths(&value).any(|path| is_bundled(&path)) {
            return Some((name, value));
        }
        let rest = env::join_paths(folders(&value)).ok()?;
        (!rest.is_empty()).then_some((name, rest))
    })
}

fn folders(list: &OsStr) -> Vec<PathBuf> {
    let usable = |path: &PathBuf| !path.as_os_str().is_empty() && !is_bundled(path);
    env::split_paths(list).filter(usable).collect()
}

/// An AppImage's own libraries and data break other programs.
fn is_bundled(path: &Path) -> bool {
    env::var_os("APPDIR").is_some_and(|bundle| !bundle.is_empty() && path.starts_with(bundle))
}
