//! Tool definitions, with what is worked out from them once.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use jsonschema::Validator;
use serde_json::Value;
use vitrine_apps::{
    ToolMeta,
    limits::{JSON_DEPTH, is_too_deep, shorten},
};

use crate::text::canonical;

#[derive(Default)]
pub struct Tools {
    list: Vec<Arc<KnownTool>>,
    by_name: HashMap<String, Arc<KnownTool>>,
}

impl Tools {
    /// Of two tools with one name, the first counts.
    pub fn new(definitions: &[Value]) -> Self {
        let mut tools = Self::default();
        for tool in definitions.iter().filter_map(KnownTool::new).map(Arc::new) {
            if !tools.by_name.contains_key(&tool.name) {
                tools.by_name.insert(tool.name.clone(), tool.clone());
                tools.list.push(tool);
            }
        }
        tools
    }

    pub fn all(&self) -> &[Arc<KnownTool>] {
        &self.list
    }

    pub fn get(&self, name: &str) -> Option<Arc<KnownTool>> {
        self.by_name.get(name).cloned()
    }
}

pub struct KnownTool {
    pub name: String,
    pub definition: Value,
    pub meta: ToolMeta,
    pin: OnceLock<String>,
    validator: OnceLock<Option<Validator>>,
}

impl KnownTool {
    fn new(definition: &Value) -> Option<Self> {
        Some(Self {
            name: definition["name"].as_str()?.into(),
            definition: definition.clone(),
            meta: ToolMeta::of(definition),
            pin: OnceLock::new(),
            validator: OnceLock::new(),
        })
    }

    pub fn title(&self) -> Option<String> {
        let title = self.definition["title"].as_str();
        title.or(self.definition["annotations"]["title"].as_str()).map(String::from)
    }

    pub fn description(&self) -> &str {
        self.definition["description"].as_str().unwrap_or_default()
    }

    /// One of the server's claims, such as `readOnlyHint`.
    pub fn hint(&self, name: &str) -> Option<bool> {
        self.definition["annotations"][name].as_bool()
    }

    pub fn claims_read_only(&self) -> bool {
        self.hint("readOnlyHint") == Some(true)
    }

    /// What grants for this tool are bound to.
    pub fn pin(&self) -> &str {
        self.pin.get_or_init(|| canonical(&self.definition))
    }

    pub fn check_arguments(&self, arguments: &Value) -> Result<(), String> {
        if !arguments.is_object() {
            return Err("The arguments must be a JSON object.".into());
        }
        check_depth(arguments)?;
        // A schema that does not compile says nothing about the arguments, so the server judges them.
        let compile = || jsonschema::validator_for(&self.definition["inputSchema"]).ok();
        self.validator
            .get_or_init(compile)
            .as_ref()
            .map_or(Ok(()), |it| check(it, arguments))
            .map_err(|fault| {
                format!("The arguments do not fit the schema of {}: {fault}", self.name)
            })
    }
}

/// Must pass before arguments are stored, as much deeper ones could not be read again.
pub fn check_depth(arguments: &Value) -> Result<(), String> {
    match is_too_deep(arguments) {
        true => Err(format!("The arguments are nested deeper than {JSON_DEPTH} levels.")),
        false => Ok(()),
    }
}

/// Names the place and the rule, but not the value, which may be huge or private.
pub fn check(validator: &Validator, value: &Value) -> Result<(), String> {
    validator.validate(value).map_err(|error| {
        let place = error.instance_path().to_string();
        let subject =
            place.strip_prefix('/').map_or("the object".into(), |path| format!("`{path}`"));
        shorten(&error.masked_with(subject).to_string(), 500)
    })
}
