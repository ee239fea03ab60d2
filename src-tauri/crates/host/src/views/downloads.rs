//! Files that a view offers. Each goes only where the user says.

use serde_json::{Value, json};
use vitrine_apps::{Request, rpc};

use super::{Bridge, requests::Answer};
use crate::{
    api::{GrantKind, Subject},
    gate::Need,
    resource_file,
};

const MAX_FILES: usize = 16;

impl Bridge {
    pub(super) async fn download(&self, contents: Vec<Value>) -> Answer {
        if contents.len() > MAX_FILES {
            return Err(rpc::Error::invalid_params(format!(
                "A download has at most {MAX_FILES} files."
            )));
        }
        let mut answer = json!({});
        let mut files = Vec::new();
        for block in &contents {
            // Fetching a web address here would go round the egress guard, so the browser gets it.
            match block["uri"].as_str().and_then(|uri| Request::link(uri).ok()) {
                Some(url) => answer = self.open_link(&url).await?,
                None if block["type"] == "resource" => files.push(&block["resource"]),
                None if block["type"] == "resource_link" => files.push(block),
                None => {
                    return Err(rpc::Error::invalid_params(
                        "`contents` must hold resources or links.",
                    ));
                }
            }
        }
        if files.is_empty() {
            return Ok(answer);
        }
        let names: Vec<_> = files.iter().map(|file| resource_file::name(file)).collect();
        let need = Need::new(GrantKind::Download, "", Some(&self.declaration));
        self.interrupt(need, Subject::Download { files: names.clone() }, json!({ "files": names }))
            .await?;
        for (file, name) in files.into_iter().zip(names) {
            let bytes = match bytes_of(file)? {
                Some(bytes) => bytes,
                None => {
                    let read =
                        self.forward("resources/read", json!({ "uri": file["uri"] })).await?;
                    bytes_of(&read["contents"][0])?
                        .ok_or_else(|| rpc::Error::invalid_params("The resource is empty."))?
                }
            };
            let Some(path) = self.desktop.choose_save_path(name).await else {
                return Ok(json!({ "isError": true }));
            };
            if let failed @ Err(_) = resource_file::write(&path, bytes).await {
                return Ok(self.outcome(failed));
            }
        }
        Ok(answer)
    }
}

fn bytes_of(resource: &Value) -> Result<Option<Vec<u8>>, rpc::Error> {
    resource_file::bytes(resource).map_err(rpc::Error::invalid_params)
}
