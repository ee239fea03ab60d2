//! Files that a view offers. Each goes only where the user says.

use std::path::PathBuf;

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use serde_json::{Value, json};
use vitrine_apps::{Request, rpc};

use super::{Bridge, requests::Answer};
use crate::{
    Error,
    api::{GrantKind, Subject},
    gate::Need,
};

const MAX_FILES: usize = 16;
const MAX_NAME_BYTES: usize = 200;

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
        let names: Vec<_> = files.iter().map(|file| file_name(file)).collect();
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
            if let failed @ Err(_) = save(path, bytes).await {
                return Ok(self.outcome(failed));
            }
        }
        Ok(answer)
    }
}

async fn save(path: PathBuf, bytes: Vec<u8>) -> crate::Result<()> {
    tokio::fs::write(&path, bytes).await.map_err(Error::file(&path))
}

fn bytes_of(resource: &Value) -> Result<Option<Vec<u8>>, rpc::Error> {
    match (resource["text"].as_str(), resource["blob"].as_str()) {
        (Some(text), _) => Ok(Some(text.into())),
        (None, blob) => {
            let bytes = blob.map(|blob| STANDARD_PAD_INDIFFERENT.decode(blob)).transpose();
            bytes.map_err(|error| {
                rpc::Error::invalid_params(format!("`blob` is not base64: {error}"))
            })
        }
    }
}

/// A plain name: no folder, nothing hidden in it, and not a hidden file.
fn file_name(resource: &Value) -> String {
    let from_uri = resource["uri"].as_str().map(|uri| {
        let path = uri.split(['?', '#']).next().unwrap_or_default();
        percent_encoding::percent_decode_str(path).decode_utf8_lossy()
    });
    let given = from_uri.or(resource["name"].as_str().map(Into::into)).unwrap_or_default();
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain =
        |it: char| !crate::text::is_hidden(it) && !it.is_control() && !r#"<>:"|?*"#.contains(it);
    let plain: String = last.chars().map(|it| if is_plain(it) { it } else { '_' }).collect();
    // The end is kept, as it says what kind of file this is.
    match plain[plain.ceil_char_boundary(plain.len().saturating_sub(MAX_NAME_BYTES))..]
        .trim_matches(['.', ' '])
    {
        "" => "download".into(),
        name => name.into(),
    }
}
