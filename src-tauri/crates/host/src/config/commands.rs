//! What the settings page does.

use std::{env, time::Duration};

use futures::future::join_all;
use tokio::time::timeout;
use vitrine_settings::{
    Edit, HostFile, ImportSource, ImportedServer, ProviderKind, ProviderSettings, known_host_files,
};

use super::holds::{Author, slot};
use crate::{
    Error, Host, Result,
    api::{HeldKind, LocalProvider, Provider},
    blocking, launch,
};

const LOCAL_SERVERS: [(&str, ProviderKind, u16); 4] = [
    ("ollama", ProviderKind::Ollama, 11434),
    ("llama.cpp", ProviderKind::OpenaiCompatible, 8080),
    ("lm-studio", ProviderKind::OpenaiCompatible, 1234),
    ("vllm", ProviderKind::OpenaiCompatible, 8000),
];
/// Whatever else has one of those ports may never answer.
const LOCAL_PATIENCE: Duration = Duration::from_secs(4);

impl Host {
    pub async fn edit_settings(&self, edit: Edit) -> Result<()> {
        let removed_server = match &edit {
            Edit::RemoveServer { name } => Some(name.clone()),
            _ => None,
        };
        let host = self.clone();
        blocking(move || {
            let mut following = host.config.reloading.lock();
            let author = Author::User(slots_of(&edit));
            host.config.file.edit(edit)?;
            host.reload_and_follow(author, &mut following);
            Ok::<_, Error>(())
        })
        .await?;
        match removed_server {
            Some(name) => self.forget_server(&name).await,
            None => Ok(()),
        }
    }

    pub async fn accept_edit(&self, key: String) -> Result<()> {
        if !self.config.now().held.iter().any(|edit| edit.key == key) {
            return Err(Error::Gone("edit"));
        }
        self.reload_as(Author::User(vec![key])).await;
        Ok(())
    }

    /// For what is not watched: an `envFile`, or a keychain that has been unlocked.
    pub(crate) async fn reread_settings(&self) {
        self.reload_as(Author::Unknown).await;
    }

    async fn reload_as(&self, author: Author) {
        let host = self.clone();
        blocking(move || host.reload_and_follow(author, &mut host.config.reloading.lock())).await;
    }

    pub async fn open_settings_file(&self) -> Result<()> {
        launch(self.config.file.path())
    }

    pub async fn list_models(&self, provider: String) -> Result<Vec<String>> {
        Ok(vitrine_models::list_models(self.config.now().provider(&provider)?).await?)
    }

    pub async fn variables_set(&self, mut names: Vec<String>) -> Result<Vec<String>> {
        names.retain(|name| env::var(name).is_ok_and(|value| !value.trim().is_empty()));
        Ok(names)
    }

    pub async fn find_local_providers(&self) -> Result<Vec<LocalProvider>> {
        let asked = LOCAL_SERVERS.map(|(name, kind, port)| ask_local_server(name, kind, port));
        Ok(join_all(asked).await.into_iter().flatten().collect())
    }

    pub async fn host_files(&self) -> Result<Vec<HostFile>> {
        Ok(blocking(known_host_files).await)
    }

    pub async fn preview_import(&self, source: ImportSource) -> Result<Vec<ImportedServer>> {
        let file = self.config.file.clone();
        Ok(blocking(move || file.preview_import(&source)).await?)
    }
}

async fn ask_local_server(name: &str, kind: ProviderKind, port: u16) -> Option<LocalProvider> {
    let address = format!("http://127.0.0.1:{port}/v1");
    let settings = ProviderSettings {
        name: name.into(),
        kind,
        base_url: Some(address.parse().ok()?),
        api_key: Ok(None),
        max_tokens: None,
    };
    let models =
        timeout(LOCAL_PATIENCE, vitrine_models::list_models(&settings)).await.ok()?.ok()?;
    let provider = Provider { name: settings.name, kind, base_url: Some(address) };
    Some(LocalProvider { provider, models: models.len() })
}

/// The entries whose command, address or policy the user saw and chose in making this edit.
fn slots_of(edit: &Edit) -> Vec<String> {
    match edit {
        Edit::AddServer { name, .. } => vec![slot(HeldKind::Server, name.trim())],
        Edit::SetServerDisabled { name, .. } | Edit::RemoveServer { name } => {
            vec![slot(HeldKind::Server, name)]
        }
        Edit::ImportServers { names, .. } => {
            names.iter().map(|name| slot(HeldKind::Server, name)).collect()
        }
        Edit::SetProvider { name, .. } => vec![slot(HeldKind::Provider, name.trim())],
        Edit::RemoveProvider { name } => vec![slot(HeldKind::Provider, name)],
        Edit::SetPolicy { .. } => vec![slot(HeldKind::Policy, "")],
        _ => Vec::new(),
    }
}
