//! Giving references and `~` their values.

use std::{
    collections::BTreeMap,
    env,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
};

use crate::{
    Keychain, Secret,
    disk::{read_text, without_bom},
    env_file::{self, Assignment},
    paths::{config_folder, folder_of, project_of},
    reference::{Reference, pieces},
};

const MAX_NESTED_DEFAULTS: usize = 8;
/// Variables that refer to each other could otherwise double at every step.
const MAX_VALUE_BYTES: usize = 1 << 20;

/// What references are looked up in. Errors are sentences for the user.
#[derive(Clone)]
pub struct Scope<'a> {
    file: &'a Path,
    keychain: &'a Keychain,
    /// A server's own variables, which come before the process's.
    pub variables: BTreeMap<String, Secret>,
}

impl<'a> Scope<'a> {
    pub fn new(file: &'a Path, keychain: &'a Keychain) -> Self {
        Self { file, keychain, variables: BTreeMap::new() }
    }

    pub fn secret(&self, text: &str) -> Result<Secret, String> {
        self.expand(text, 0)
    }

    /// As `secret`, and a leading `~` is the home folder, as in a shell.
    pub fn word(&self, text: &str) -> Result<Secret, String> {
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(std::path::is_separator) => {
                self.secret(&format!("${{userHome}}{rest}"))
            }
            _ => self.secret(text),
        }
    }

    /// A relative path starts at the settings file.
    pub fn path(&self, text: &str) -> Result<PathBuf, String> {
        Ok(folder_of(self.file).join(self.word(text)?.expose()).components().collect())
    }

    pub fn add_env_file(&mut self, path: &str) -> Result<(), String> {
        let path = self.path(path)?;
        let text = read_text(&path).map_err(|error| format!("envFile {error}"))?;
        let text = without_bom(&text).replace("\r\n", "\n").replace('\r', "\n");
        let assignments = env_file::parse(&text)
            .map_err(|(line, cause)| format!("envFile {}:{line}: {cause}", path.display()))?;
        for Assignment { name, value, is_literal } in assignments {
            let value = if is_literal { Secret::new(value) } else { self.secret(&value)? };
            self.variables.insert(name.to_owned(), value);
        }
        Ok(())
    }

    fn expand(&self, text: &str, depth: usize) -> Result<Secret, String> {
        if depth > MAX_NESTED_DEFAULTS {
            return Err("the defaults of a reference are nested too deeply".into());
        }
        let (mut expanded, mut from_keychain) = (String::new(), false);
        for piece in pieces(text) {
            let value = match piece.reference {
                Some(reference) => self.value_of(reference, piece.text, depth)?,
                None => Secret::new(piece.text),
            };
            expanded.push_str(value.expose());
            from_keychain |= value.from_keychain;
            if expanded.len() > MAX_VALUE_BYTES {
                return Err(format!("a value is longer than {} MB", MAX_VALUE_BYTES >> 20));
            }
        }
        let mut secret = Secret::new(expanded);
        secret.from_keychain = from_keychain;
        Ok(secret)
    }

    fn value_of(
        &self,
        reference: Reference,
        written: &str,
        depth: usize,
    ) -> Result<Secret, String> {
        let of_path = |path: &Path| Secret::new(path.to_string_lossy());
        match reference {
            Reference::Variable { name, default } => {
                let own = self.variables.get(name).cloned();
                match (own.or_else(|| env::var(name).ok().map(Secret::new)), default) {
                    (Some(value), None) => Ok(value),
                    (Some(value), Some(_)) if !value.expose().is_empty() => Ok(value),
                    (_, Some(default)) => self.expand(default, depth + 1),
                    (None, None) => Err(format!("the environment variable {name} is not set")),
                }
            }
            Reference::Keychain(name) => {
                let found =
                    self.keychain.get(name).map_err(|error| format!("{written}: {error}"))?;
                let mut secret = found.ok_or_else(|| {
                    format!("the keychain has no entry {name:?}; enter the secret again")
                })?;
                secret.from_keychain = true;
                Ok(secret)
            }
            Reference::Home => {
                Ok(of_path(&dirs::home_dir().ok_or("this account has no home folder")?))
            }
            Reference::Workspace => Ok(of_path(self.workspace()?)),
            Reference::WorkspaceName => {
                Ok(of_path(self.workspace()?.file_name().unwrap_or_default().as_ref()))
            }
            Reference::Separator => Ok(Secret::new(MAIN_SEPARATOR_STR)),
            Reference::Editor => Err(format!(
                "only VS Code can fill in {written}; write the value or ${{env:NAME}} in its place"
            )),
        }
    }

    fn workspace(&self) -> Result<&Path, String> {
        let folder = project_of(self.file).unwrap_or(folder_of(self.file));
        // A server handed this folder could rewrite the settings.
        if Some(folder) == config_folder().as_deref() {
            return Err(
                "there is no workspace here; write a folder's path in place of ${workspaceFolder}"
                    .into(),
            );
        }
        Ok(folder)
    }
}
