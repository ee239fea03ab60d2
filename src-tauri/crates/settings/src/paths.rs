//! Where the settings and the data live.

use std::path::{self, Path, PathBuf};

use crate::SettingsError;

const FOLDER_NAME: &str = "vitrine";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths {
    pub config_file: PathBuf,
    pub data_dir: PathBuf,
}

impl Paths {
    /// Makes the given paths absolute and fills in the platform's folders. Creates nothing.
    pub fn resolve(
        config: Option<PathBuf>,
        data_dir: Option<PathBuf>,
    ) -> Result<Self, SettingsError> {
        let config = config.or_else(|| Some(config_folder()?.join("settings.json")));
        let data_dir = data_dir.or_else(|| Some(dirs::data_local_dir()?.join(FOLDER_NAME)));
        Ok(Self {
            config_file: absolute(&config.ok_or(SettingsError::NoHome)?)?,
            data_dir: absolute(&data_dir.ok_or(SettingsError::NoHome)?)?,
        })
    }
}

pub(crate) fn config_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join(FOLDER_NAME))
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf, SettingsError> {
    path::absolute(path).map_err(SettingsError::io("find", path))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The project that a file belongs to, if it is where other hosts keep a project's servers.
pub(crate) fn project_of(file: &Path) -> Option<&Path> {
    let folder = folder_of(file);
    let project = if folder.ends_with(".vscode") || folder.ends_with(".cursor") {
        folder.parent()
    } else {
        file.ends_with(".mcp.json").then_some(folder)
    };
    project.filter(|project| Some(*project) != dirs::home_dir().as_deref())
}
