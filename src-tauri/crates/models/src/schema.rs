//! Adapts the copy of a tool's input schema that the model sees.
//!
//! The copy may accept more than the original. The host checks arguments against the original.

use serde_json::{Map, Value, json};

use crate::wire::Wire;

type Object = Map<String, Value>;

/// Providers want a plain object at the root, and refuse these there.
const NOT_AT_ROOT: [&str; 11] =
    ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const", "if", "then", "else", "$schema"];
const SUBSCHEMAS: [&str; 7] =
    ["items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not"];
const SUBSCHEMA_MAPS: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
/// How many alternatives and references at the root are followed. References can form a cycle.
const MAX_BRANCHES: usize = 256;
const MAX_PROPERTY_NAME_LENGTH: usize = 64;

/// The error says why the tool cannot be offered.
pub fn adapt(schema: &Value, wire: Wire) -> Result<Value, String> {
    let mut root = match schema {
        Value::Object(root) => root.clone(),
        Value::Null | Value::Bool(true) => Object::new(),
        _ => return Err("its input schema is not a JSON object".to_owned()),
    };
    let mut budget = MAX_BRANCHES;
    let mut shape = Shape::of(schema, schema, &mut budget)?
        .ok_or("its input schema does not take an object")?;
    if matches!(wire, Wire::Anthropic | Wire::Bedrock) {
        if let Some(name) = shape.required.iter().find(|name| !is_legal_property_name(name)) {
            return Err(format!("the provider does not accept a parameter named {name:?}"));
        }
        shape.properties.retain(|name, _| is_legal_property_name(name));
    }
    root.retain(|keyword, _| !NOT_AT_ROOT.contains(&keyword.as_str()) && keyword != "required");
    if wire == Wire::Bedrock {
        // Nova refuses `title`, `description` and `additionalProperties` at the root.
        root.retain(|keyword, _| matches!(keyword.as_str(), "$defs" | "definitions"));
    }
    root.insert("type".to_owned(), "object".into());
    root.insert("properties".to_owned(), shape.properties.into());
    if !shape.required.is_empty() {
        root.insert("required".to_owned(), shape.required.into());
    }
    let mut root = Value::Object(root);
    repair(&mut root);
    Ok(root)
}

/// The properties that a schema describes, through its alternatives and references.
#[derive(Default)]
struct Shape {
    properties: Object,
    required: Vec<String>,
}

impl Shape {
    /// `None` if `schema` describes something other than an object.
    fn of(schema: &Value, root: &Value, budget: &mut usize) -> Result<Option<Self>, String> {
        *budget = budget.checked_sub(1).ok_or("its input schema is circular or too intricate")?;
        if !schema["type"].is_null() && !has_type(schema, "object") {
            return Ok(None);
        }
        let required = schema["required"].as_array().into_iter().flatten();
        let mut shape = Self {
            properties: schema["properties"].as_object().cloned().unwrap_or_default(),
            required: required.filter_map(Value::as_str).map(str::to_owned).collect(),
        };
        let referenced = schema["$ref"].as_str().map(|reference| {
            let target = reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer));
            target.ok_or("its input schema refers to a schema that it does not contain")
        });
        let parts = schema["allOf"].as_array().into_iter().flatten();
        for part in referenced.transpose()?.into_iter().chain(parts) {
            let Some(part) = Self::of(part, root, budget)? else { return Ok(None) };
            shape.combine(part);
        }
        for alternatives in ["anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()) {
            let shapes = alternatives.iter().map(|branch| Self::of(branch, root, budget));
            let shapes = shapes.collect::<Result<Vec<_>, _>>()?;
            let Some(union) = shapes.into_iter().flatten().reduce(Self::or) else {
                return Ok(None);
            };
            shape.combine(union);
        }
        Ok(Some(shape))
    }

    fn combine(&mut self, other: Self) {
        for (name, property) in other.properties {
            self.properties.entry(name).or_insert(property);
        }
        self.required.extend(other.required);
        self.required.sort();
        self.required.dedup();
    }

    fn or(mut self, mut other: Self) -> Self {
        other.required.sort();
        self.required.retain(|name| other.required.binary_search(name).is_ok());
        for (name, property) in other.properties {
            let known = self.properties.entry(name).or_insert_with(|| property.clone());
            if *known == property {
                continue;
            }
            match known.get_mut("anyOf").and_then(Value::as_array_mut) {
                Some(choices) if choices.contains(&property) => {}
                Some(choices) => choices.push(property),
                None => *known = json!({ "anyOf": [known.take(), property] }),
            }
        }
        self
    }
}

/// Mends, at every depth, what providers refuse and older drafts or lax servers allow.
fn repair(schema: &mut Value) {
    let is_array = has_type(schema, "array");
    let keywords = match schema {
        Value::Object(keywords) => keywords,
        Value::Array(schemas) => return schemas.iter_mut().for_each(repair),
        _ => return,
    };
    if let Some(tuple) = keywords.get_mut("items").filter(|items| items.is_array()) {
        let positions = std::mem::replace(tuple, json!({}));
        keywords.insert("prefixItems".to_owned(), positions);
    }
    if is_array {
        keywords.entry("items").or_insert_with(|| json!({}));
    }
    keywords.retain(|keyword, value| match keyword.as_str() {
        "required" => value.is_array(),
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        _ => true,
    });
    for (keyword, value) in keywords {
        if SUBSCHEMAS.contains(&keyword.as_str()) {
            repair(value);
        } else if SUBSCHEMA_MAPS.contains(&keyword.as_str()) {
            value.as_object_mut().into_iter().flat_map(Object::values_mut).for_each(repair);
        }
    }
}

fn has_type(schema: &Value, name: &str) -> bool {
    let types = &schema["type"];
    types == name || types.as_array().is_some_and(|types| types.iter().any(|kind| kind == name))
}

fn is_legal_property_name(name: &str) -> bool {
    (1..=MAX_PROPERTY_NAME_LENGTH).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}
