//! What the user does to a server.

use std::collections::BTreeMap;

use serde_json::json;
use vitrine_servers::LogLine;

use super::versions_key;
use crate::{
    Error, Host, Result,
    api::{Completing, ServerAction},
};

impl Host {
    pub async fn act_on_server(&self, server: String, action: ServerAction) -> Result<()> {
        match action {
            ServerAction::Restart => {
                self.reread_settings().await;
                self.servers.restart(&server);
            }
            ServerAction::SignIn => self.servers.sign_in(&server).await.map_err(Error::SignIn)?,
            ServerAction::SignOut => self.servers.sign_out(&server).await.map_err(Error::SignIn)?,
            ServerAction::Block { blocked } => self.set_blocked(&server, "", blocked)?,
            ServerAction::AcknowledgeVersion => {
                self.store.write(|tx| tx.remove_note(&versions_key(&server)))?;
            }
            ServerAction::ClearStorage => self.clear_views_of(&server)?,
        }
        self.announce_server(&server);
        Ok(())
    }

    pub async fn server_log(&self, server: String) -> Result<Vec<LogLine>> {
        let mut lines = self.servers.log(&server);
        lines.extend(self.catalogue.view_logs.lock().get(&server).into_iter().flatten().cloned());
        Ok(lines)
    }

    pub async fn complete(
        &self,
        server: String,
        target: Completing,
        argument: String,
        mut arguments: BTreeMap<String, String>,
    ) -> Result<Vec<String>> {
        if self.servers.get(&server).is_none_or(|it| !it.capabilities["completions"].is_object()) {
            return Ok(Vec::new());
        }
        let reference = match target {
            Completing::Prompt { name } => json!({ "type": "ref/prompt", "name": name }),
            Completing::Template { uri } => json!({ "type": "ref/resource", "uri": uri }),
        };
        let value = arguments.remove(&argument).unwrap_or_default();
        let params = json!({
            "ref": reference,
            "argument": { "name": argument, "value": value },
            "context": { "arguments": arguments },
        });
        let result = self.ask_server(&server, "completion/complete", params).await?;
        let values = result["completion"]["values"].as_array().into_iter().flatten();
        Ok(values.filter_map(|value| value.as_str().map(String::from)).take(100).collect())
    }

    /// Leaves nothing that another server of the same name could inherit.
    pub(crate) async fn forget_server(&self, server: &str) -> Result<()> {
        self.store.write(|tx| {
            tx.remove_grants_of(server)?;
            tx.remove_note(&versions_key(server))
        })?;
        self.rules_changed();
        self.clear_storage_of(server)?;
        self.catalogue.view_logs.lock().remove(server);
        self.servers.sign_out(server).await.map_err(Error::SignIn)
    }
}
