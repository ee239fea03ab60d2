use std::{env, fs, path::PathBuf, process::Command, thread};

use serde_json::{Value, json};
use tempfile::TempDir;
use vitrine_settings::*;

pub struct Scratch {
    pub folder: TempDir,
    pub file: SettingsFile,
}

impl Scratch {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file =
            SettingsFile::new(folder.path().join("settings.json"), Keychain::new(folder.path()));
        Self { folder, file }
    }

    pub fn with(text: impl ToString) -> Self {
        let scratch = Self::empty();
        scratch.write("settings.json", text.to_string());
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn text(&self) -> String {
        fs::read_to_string(self.file.path()).unwrap()
    }

    pub fn load(&self) -> Settings {
        self.file.load().unwrap_or_else(|error| panic!("{error}\n{}", self.text()))
    }

    pub fn edit(&self, edit: Value) {
        self.try_edit(edit).unwrap_or_else(|error| panic!("{error}\n{}", self.text()));
    }

    /// Takes an edit as the frontend sends it.
    pub fn try_edit(&self, edit: Value) -> Result<(), String> {
        self.file.edit(serde_json::from_value(edit).unwrap()).map_err(|error| error.to_string())
    }
}

pub fn load(text: impl ToString) -> Settings {
    Scratch::with(text).load()
}

pub fn one_server(entry: Value) -> Value {
    json!({ "mcpServers": { "one": entry } })
}

pub fn server(entry: Value) -> ServerSettings {
    load(one_server(entry)).servers.remove(0)
}

pub fn stdio(server: &ServerSettings) -> &StdioSettings {
    match &server.transport {
        Ok(Transport::Stdio(stdio)) => stdio,
        other => panic!("{other:?}"),
    }
}

pub fn remote(server: &ServerSettings) -> &RemoteSettings {
    match &server.transport {
        Ok(Transport::Remote(remote)) => remote,
        other => panic!("{other:?}"),
    }
}

pub fn names(settings: &Settings) -> Vec<&str> {
    settings.servers.iter().map(|server| server.name.as_str()).collect()
}

#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in: {}", text.as_ref());
}

/// Runs the calling test again in a process with these variables, and is true only in there.
/// Setting them in this process would race with the other tests.
pub fn in_environment(variables: &[(&str, &str)]) -> bool {
    under(&[], variables)
}

/// As `in_environment`, with `launcher` put before the command.
pub fn under(launcher: &[&str], variables: &[(&str, &str)]) -> bool {
    const MARK: &str = "VITRINE_TEST_CHILD";
    if env::var_os(MARK).is_some() {
        return true;
    }
    let executable = env::current_exe().unwrap();
    let words = [launcher, &[executable.to_str().unwrap()]].concat();
    let output = Command::new(words[0])
        .args(&words[1..])
        .args([thread::current().name().unwrap(), "--exact", "--include-ignored"])
        .env(MARK, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert_contains(
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
        "ok. 1 passed",
    );
    false
}
