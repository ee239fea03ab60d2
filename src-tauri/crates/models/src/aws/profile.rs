//! The profile that `AWS_PROFILE` names, from AWS's two shared files.

use std::{collections::HashMap, env, fs, io::ErrorKind, path::PathBuf};

use configparser::ini::Ini;

pub struct Profile {
    pub name: String,
    values: HashMap<String, Option<String>>,
}

impl Profile {
    /// Empty if neither file has it.
    pub fn chosen() -> Result<Self, String> {
        let name = variable("AWS_PROFILE").unwrap_or_else(|| "default".to_owned());
        let heading = if name == "default" { name.clone() } else { format!("profile {name}") };
        let mut values = section("AWS_CONFIG_FILE", "config", &heading)?;
        values.extend(section("AWS_SHARED_CREDENTIALS_FILE", "credentials", &name)?);
        Ok(Self { name, values })
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.values.get(key)?.clone().filter(|value| !value.is_empty())
    }
}

pub fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

fn section(
    path_variable: &str,
    usual_name: &str,
    heading: &str,
) -> Result<HashMap<String, Option<String>>, String> {
    let usual = || Some(dirs::home_dir()?.join(".aws").join(usual_name));
    let Some(path) = variable(path_variable).map(PathBuf::from).or_else(usual) else {
        return Ok(HashMap::new());
    };
    let unreadable = |cause: String| format!("{} cannot be read: {cause}", path.display());
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text.map_err(|error| unreadable(error.to_string()))?,
    };
    let text = text.trim_start_matches('\u{feff}').to_owned();
    // Profile names are case-sensitive, and keys are not.
    let values = Ini::new_cs().read(text).map_err(unreadable)?.remove(heading).unwrap_or_default();
    Ok(values.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect())
}
