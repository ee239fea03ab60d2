//! The file's text while it is being changed, with its comments and layout intact.

use std::collections::HashMap;

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use crate::{
    Secret, SettingsError,
    document::{Document, SYNTAX},
    node::Node,
    read::{server_nodes, server_sections},
    reference::has_reference,
    spelling::same_word,
    vault,
};

pub struct Draft<'a> {
    tree: CstRootNode,
    /// The file as it was before the edit.
    pub original: Node<'a>,
    servers: HashMap<String, Node<'a>>,
    section: Vec<String>,
    /// To be put in the keychain if the edit is made.
    pub secrets: Vec<(String, Secret)>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &str, document: &'a Document) -> Result<Self, SettingsError> {
        let original = Node::root(&document.value);
        let sections = server_sections(&original).map_err(|fault| document.locate(fault))?;
        let servers = server_nodes(&original).map_err(|fault| document.locate(fault))?;
        Ok(Self {
            tree: CstRootNode::parse(text, &SYNTAX)
                .map_err(|error| SettingsError::Refused(error.to_string()))?,
            original,
            servers: servers.into_iter().map(|node| (node.key().to_owned(), node)).collect(),
            section: sections
                .first()
                .map_or_else(|| vec!["mcpServers".into()], |section| section.keys.clone()),
            secrets: Vec::new(),
        })
    }

    pub fn text(&self) -> String {
        self.tree.to_string()
    }

    /// The object that `keys` lead to, made if it is missing.
    pub fn object(&self, keys: &[String]) -> CstObject {
        keys.iter()
            .fold(self.tree.object_value_or_set(), |object, key| object.object_value_or_set(key))
    }

    pub fn server(&self, name: &str) -> Result<&Node<'a>, SettingsError> {
        self.servers
            .get(name)
            .ok_or_else(|| SettingsError::Refused(format!("there is no server named {name:?}")))
    }

    pub fn add_server(&self, name: &str, entry: &Value) -> Result<(), SettingsError> {
        if self.servers.contains_key(name) {
            return Err(SettingsError::Refused(format!(
                "there is already a server named {name:?}"
            )));
        }
        let section = self.object(&self.section);
        match section.get(name) {
            Some(null) => null.set_value(input(entry)),
            None => drop(section.append(name, input(entry))),
        }
        Ok(())
    }

    pub fn remove(&self, node: &Node) {
        let parent = self.object(&node.keys[..node.keys.len() - 1]);
        if let Some(property) = parent.get(node.key()) {
            property.remove();
        }
    }

    /// What the file should say for a secret: the reference that was typed, or one to the keychain.
    pub fn conceal(&mut self, owner: &[&str], typed: &str) -> String {
        if typed.is_empty() || has_reference(typed) {
            return typed.to_owned();
        }
        let name = vault::entry_name(owner);
        let reference = format!("${{keychain:{name}}}");
        self.secrets.push((name, Secret::new(typed)));
        reference
    }
}

/// Finds a setting however the file spells it.
pub fn setting(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    let is_spelling = |property: &CstObjectProp| {
        property.decoded_name().is_some_and(|name| same_word(&name, key))
    };
    object.properties().into_iter().find(is_spelling)
}

pub fn set(object: &CstObject, key: &str, value: impl Into<Value>) {
    let value = input(&value.into());
    match setting(object, key) {
        Some(property) => property.set_value(value),
        None => drop(object.append(key, value)),
    }
}

pub fn unset(object: &CstObject, key: &str) {
    while let Some(property) = setting(object, key) {
        property.remove();
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
