//! A server as it is written, in any host's spelling, before references have values.

use std::time::Duration;

use crate::{
    RemoteProtocol, address, command_line,
    credentials::{Evidence, masked, masked_words},
    error::Fault,
    node::{Fields, Node},
    sources::Watch,
    spelling::same_word,
};

const DEFINITION: &str = "/definitions/server";
const COMMAND_KEYS: &[&str] = &["command", "cmd"];
const URL_KEYS: &[&str] = &["url", "serverUrl", "httpUrl", "baseUrl", "uri"];
const TYPE_KEYS: &[&str] = &["type", "transport", "transportType"];

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
/// Some hosts count seconds, up to this many, and others milliseconds.
const MAX_TIMEOUT_SECONDS: f64 = 3600.0;
const MAX_TIMEOUT_MILLISECONDS: f64 = 7.0 * 24.0 * 3600.0 * 1000.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Stdio,
    Http,
    Sse,
}

const KINDS: &[(&str, Kind)] = &[
    ("stdio", Kind::Stdio),
    ("local", Kind::Stdio),
    ("http", Kind::Http),
    ("https", Kind::Http),
    ("streamable-http", Kind::Http),
    ("streamable", Kind::Http),
    ("http-stream", Kind::Http),
    ("remote", Kind::Http),
    ("url", Kind::Http),
    // Read so that such a server fails alone, when its address is resolved.
    ("ws", Kind::Http),
    ("websocket", Kind::Http),
    ("sse", Kind::Sse),
];

pub type Pairs = Vec<(String, String)>;

pub struct ServerEntry {
    pub name: String,
    pub target: Target,
    pub env: Pairs,
    pub env_file: Option<String>,
    pub disabled: bool,
    pub views: bool,
    pub disabled_tools: Vec<String>,
    pub roots: Vec<String>,
    pub watch: Watch,
    pub timeout: Duration,
}

pub enum Target {
    /// `words` holds the program, then its arguments.
    Program {
        words: Vec<String>,
        cwd: Option<String>,
    },
    Remote {
        url: String,
        protocol: RemoteProtocol,
        headers: Pairs,
        oauth: OAuthEntry,
    },
}

#[derive(Default)]
pub struct OAuthEntry {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub client_metadata_url: Option<String>,
    pub scopes: Vec<String>,
    pub callback_port: Option<u16>,
}

impl ServerEntry {
    pub fn read(node: &Node, warnings: &mut Vec<Fault>) -> Result<Self, Fault> {
        let name = node.key().to_owned();
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(node.fault("needs a name made of visible characters"));
        }
        let fields = node.fields(DEFINITION)?;
        warnings.extend(fields.typos());
        let nested = fields.all(&["transport"]).find(|transport| transport.value.is_object());
        let nested = nested.map(|transport| transport.fields(DEFINITION)).transpose()?;
        let fields = match nested {
            Some(nested) => fields.merged(nested),
            None => fields,
        };
        Ok(Self {
            name,
            target: Target::read(node, &fields, warnings)?,
            env: fields.read(&["env", "envs", "environment"], variables)?.unwrap_or_default(),
            env_file: fields.read(&["envFile"], Node::text)?.filter(|path| !path.is_empty()),
            disabled: fields.read(&["disabled"], Node::flag)? == Some(true)
                || fields.read(&["enabled"], Node::flag)? == Some(false),
            views: fields.read(&["views"], Node::flag)?.unwrap_or(true),
            disabled_tools: fields.read(&["disabledTools"], Node::one_or_list)?.unwrap_or_default(),
            roots: fields.read(&["roots"], Node::one_or_list)?.unwrap_or_default(),
            watch: fields.read(&["watch"], Watch::read)?.unwrap_or_default(),
            timeout: fields
                .read(&["timeout"], |node| timeout(node, warnings))?
                .unwrap_or(DEFAULT_TIMEOUT),
        })
    }

    pub fn summary(&self) -> String {
        match &self.target {
            Target::Program { words, .. } => {
                command_line::join(&masked_words(words, Evidence::NameOrLook))
            }
            Target::Remote { url, .. } => command_line::join([&masked(url)]),
        }
    }
}

pub fn looks_like_server(node: &Node) -> bool {
    node.fields(DEFINITION).is_ok_and(|fields| {
        fields.all(COMMAND_KEYS).chain(fields.all(URL_KEYS)).any(|field| !field.value.is_object())
    })
}

/// A README's whole block was pasted where only its entries belong.
fn holds_servers(node: &Node, fields: &Fields) -> bool {
    let is_section = |node: &Node| same_word(node.key(), "mcpServers");
    is_section(node) || fields.unknown().any(|inner| is_section(inner) || looks_like_server(inner))
}

impl Target {
    fn read(node: &Node, fields: &Fields, warnings: &mut Vec<Fault>) -> Result<Self, Fault> {
        let mut kind = None;
        for stated in fields.all(TYPE_KEYS).filter(|stated| !stated.value.is_object()) {
            let stated = stated.choice(KINDS, "\"stdio\", \"http\" or \"sse\"")?;
            if kind != Some(Kind::Sse) {
                kind = Some(stated);
            }
        }
        // Hosts with a form for servers save its empty boxes too.
        let given = |keys| fields.all(keys).any(|field| field.value != "");
        match (given(COMMAND_KEYS), given(URL_KEYS), kind) {
            (true, false, None) | (true, _, Some(Kind::Stdio)) => Self::program(node, fields),
            (false, true, None) | (_, true, Some(Kind::Http | Kind::Sse)) => {
                Self::remote(fields, kind, warnings)
            }
            (true, true, None) => {
                Err(node
                    .fault("has both \"command\" and \"url\"; remove one, or choose with \"type\""))
            }
            (true, false, Some(_)) => {
                Err(node.fault("has a remote \"type\", so it needs a \"url\""))
            }
            (false, true, Some(_)) => {
                Err(node.fault("has the type \"stdio\", so it needs a \"command\""))
            }
            (false, false, _) if holds_servers(node, fields) => {
                Err(node.fault("holds servers instead of being one; move them up a level"))
            }
            (false, false, _) => Err(fields
                .typo_of(&["command", "url"])
                .unwrap_or_else(|| node.fault("needs a \"command\" or a \"url\""))),
        }
    }

    fn program(node: &Node, fields: &Fields) -> Result<Self, Fault> {
        let mut words = fields.read(COMMAND_KEYS, Node::one_or_list)?.unwrap_or_default();
        match words.first_mut() {
            Some(program) if !program.trim().is_empty() => *program = program.trim().to_owned(),
            _ => return Err(node.fault("has an empty \"command\"")),
        }
        words.extend(fields.read(&["args"], Node::list)?.unwrap_or_default());
        let cwd = fields.read(&["cwd"], Node::text)?.filter(|path| !path.is_empty());
        Ok(Self::Program { words, cwd })
    }

    fn remote(
        fields: &Fields,
        kind: Option<Kind>,
        warnings: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        Ok(Self::Remote {
            url: fields.read(URL_KEYS, address::written)?.unwrap_or_default(),
            protocol: if kind == Some(Kind::Sse) {
                RemoteProtocol::Sse
            } else {
                RemoteProtocol::Detect
            },
            headers: fields.read(&["headers"], headers)?.unwrap_or_default(),
            oauth: fields
                .read(&["oauth", "auth"], |node| OAuthEntry::read(node, warnings))?
                .unwrap_or_default(),
        })
    }
}

impl OAuthEntry {
    fn read(node: &Node, warnings: &mut Vec<Fault>) -> Result<Self, Fault> {
        // Other hosts need `"oauth": true` or `"auth": "oauth"`; here the server's answer decides.
        if node.value.is_boolean() || node.value.is_string() {
            return Ok(Self::default());
        }
        let fields = node.fields("/definitions/oauth")?;
        warnings.extend(fields.typos());
        let scopes = fields.read(&["scopes", "scope"], Node::one_or_list)?.unwrap_or_default();
        Ok(Self {
            client_id: fields.read(&["clientId"], Node::scalar)?,
            client_secret: fields.read(&["clientSecret"], Node::text)?,
            client_metadata_url: fields.read(&["clientMetadataUrl"], address::written)?,
            scopes: scopes
                .iter()
                .flat_map(|scope| scope.split_whitespace())
                .map(str::to_owned)
                .collect(),
            callback_port: fields.read(&["callbackPort"], Node::count)?,
        })
    }
}

fn variables(node: &Node) -> Result<Pairs, Fault> {
    pairs(node, "variable", |name| !name.is_empty() && !name.contains(['=', '\0']))
}

fn headers(node: &Node) -> Result<Pairs, Fault> {
    pairs(node, "header", |name| http::HeaderName::try_from(name).is_ok())
}

fn pairs(node: &Node, noun: &str, is_legal: fn(&str) -> bool) -> Result<Pairs, Fault> {
    let pair = |entry: &Node| match entry.key().trim() {
        name if is_legal(name) => Ok((name.to_owned(), entry.scalar()?)),
        // The name may be a whole `NAME=secret`, so it gives the place but is not quoted.
        _ => Err(Fault {
            keys: entry.keys.clone(),
            ..node.fault(format!("has a name that no {noun} can have"))
        }),
    };
    node.entries()?.iter().map(pair).collect()
}

fn timeout(node: &Node, warnings: &mut Vec<Fault>) -> Result<Duration, Fault> {
    let mut seconds = node.positive_number()?;
    if seconds > MAX_TIMEOUT_SECONDS {
        seconds = seconds.min(MAX_TIMEOUT_MILLISECONDS) / 1000.0;
        warnings.push(
            node.fault(format!("is taken as milliseconds; write {seconds} to give it in seconds")),
        );
    }
    Ok(Duration::from_secs_f64(seconds))
}
