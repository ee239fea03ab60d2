//! From a server as it is written to what is launched or contacted.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Value, json};

use crate::{
    OAuthSettings, RemoteProtocol, RemoteSettings, Secret, ServerSettings, StdioSettings,
    Transport, address, command_line,
    credentials::{Evidence, masked_words},
    digest::digest,
    expand::Scope,
    server_entry::{OAuthEntry, Pairs, ServerEntry, Target},
};

impl ServerEntry {
    pub fn resolve(self, mut scope: Scope) -> ServerSettings {
        let env_file = self.env_file.as_ref().and_then(|path| scope.path(path).ok());
        let resolved = self.add_variables(&mut scope).and_then(|()| {
            let roots = self.roots.iter().map(|root| scope.path(root));
            let transport = self.transport(&scope)?;
            let watch = self.watch.resolve(&transport, &scope)?;
            Ok((transport, roots.collect::<Result<_, _>>()?, watch))
        });
        let (transport, roots, watch) = match resolved {
            Ok((transport, roots, watch)) => (Ok(transport), roots, watch),
            Err(reason) => (Err(reason), Vec::new(), Vec::new()),
        };
        let identity = digest(&self.identity(&scope));
        ServerSettings {
            summary: self.summary(),
            launch_hash: digest(&match &transport {
                Ok(transport) => launch(transport),
                Err(reason) => json!(["failed", identity, reason]),
            }),
            identity,
            transport,
            roots,
            watch,
            env_file,
            name: self.name,
            disabled: self.disabled,
            views: self.views,
            disabled_tools: self.disabled_tools,
            timeout: self.timeout,
        }
    }

    fn add_variables(&self, scope: &mut Scope) -> Result<(), String> {
        if let Some(path) = &self.env_file {
            scope.add_env_file(path)?;
        }
        // All are expanded before any is added, so that `"PATH": "/opt/bin:${PATH}"` works.
        let own = self.env.iter().map(|(name, value)| Ok((name.clone(), scope.word(value)?)));
        let own = own.collect::<Result<Vec<_>, String>>()?;
        scope.variables.extend(own);
        Ok(())
    }

    fn transport(&self, scope: &Scope) -> Result<Transport, String> {
        Ok(match &self.target {
            Target::Program { words, cwd } => {
                let mut args = expand_words(words, scope).collect::<Result<Vec<_>, _>>()?;
                Transport::Stdio(StdioSettings {
                    command: args.remove(0),
                    args,
                    env: scope.variables.clone(),
                    cwd: cwd.as_ref().map(|cwd| scope.path(cwd)).transpose()?,
                })
            }
            Target::Remote { url, protocol, headers, oauth } => Transport::Remote(RemoteSettings {
                url: address::resolve("url", url, scope)?,
                protocol: *protocol,
                headers: resolve_headers(headers, scope)?,
                oauth: oauth.resolve(scope)?,
            }),
        })
    }

    /// Leaves out variables and headers, so it holds while they fail for a locked keychain.
    /// What only looks like a token stays in: it may name another package, image or account.
    fn identity(&self, scope: &Scope) -> Value {
        match &self.target {
            Target::Program { words, cwd } => {
                let expanded = expand_words(words, scope).collect::<Result<Vec<_>, _>>();
                let words = masked_words(expanded.as_ref().unwrap_or(words), Evidence::Name);
                let cwd = cwd.as_ref().and_then(|cwd| scope.path(cwd).ok());
                json!(["program", words, cwd.as_deref().map(Path::to_string_lossy)])
            }
            Target::Remote { url, .. } => {
                let url = address::resolve("url", url, scope).map_or(url.clone(), String::from);
                json!(["remote", masked_words(&[url], Evidence::Name)])
            }
        }
    }
}

fn expand_words(words: &[String], scope: &Scope) -> impl Iterator<Item = Result<String, String>> {
    let split = match words {
        [line] => whole_command_line(line, scope),
        _ => None,
    };
    let words = split.unwrap_or_else(|| words.to_vec());
    words.into_iter().map(|word| Ok(scope.word(&word)?.expose().to_owned()))
}

/// Cursor takes `"command": "npx -y thing"`. A path with a space in it is still one word.
fn whole_command_line(line: &str, scope: &Scope) -> Option<Vec<String>> {
    let is_file =
        |word: &str| scope.word(word).is_ok_and(|path| Path::new(path.expose()).is_file());
    let words = command_line::split(line).filter(|words| words.len() > 1)?;
    let starts_with_program = !words[0].contains(['/', '\\']) || is_file(&words[0]);
    (starts_with_program && !is_file(line)).then_some(words)
}

fn resolve_headers(headers: &Pairs, scope: &Scope) -> Result<BTreeMap<String, Secret>, String> {
    let resolve = |(name, value): &(String, String)| {
        let value = scope.secret(value)?.trimmed();
        match http::HeaderValue::from_str(value.expose()) {
            Ok(_) => Ok((name.clone(), value)),
            Err(_) => {
                Err(format!("the header {name} has a line break or control character in its value"))
            }
        }
    };
    headers.iter().map(resolve).collect()
}

impl OAuthEntry {
    fn resolve(&self, scope: &Scope) -> Result<OAuthSettings, String> {
        let expand =
            |text: &Option<String>| text.as_ref().map(|text| scope.secret(text)).transpose();
        let metadata_url = self.client_metadata_url.as_ref();
        Ok(OAuthSettings {
            client_id: expand(&self.client_id)?.map(|id| id.expose().to_owned()),
            client_secret: expand(&self.client_secret)?,
            client_metadata_url: metadata_url
                .map(|url| address::resolve("clientMetadataUrl", url, scope))
                .transpose()?,
            scopes: self.scopes.clone(),
            callback_port: self.callback_port,
        })
    }
}

fn launch(transport: &Transport) -> Value {
    let exposed = |values: &BTreeMap<String, Secret>| -> Value {
        values.iter().map(|(name, value)| json!([name, value.expose()])).collect()
    };
    match transport {
        Transport::Stdio(StdioSettings { command, args, env, cwd }) => {
            json!([
                "program",
                command,
                args,
                exposed(env),
                cwd.as_deref().map(Path::to_string_lossy)
            ])
        }
        Transport::Remote(RemoteSettings { url, protocol, headers, oauth }) => json!([
            "remote",
            url,
            *protocol == RemoteProtocol::Sse,
            exposed(headers),
            oauth.client_id,
            oauth.client_secret.as_ref().map(Secret::expose),
            oauth.client_metadata_url,
            oauth.scopes,
            oauth.callback_port,
        ]),
    }
}
