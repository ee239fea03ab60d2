//! JSON with comments: its value, and the line and column of any part of it.

use jsonc_parser::{
    CollectOptions, ParseOptions, ParseStringErrorKind, ast,
    common::Ranged,
    errors::{ParseError, ParseErrorKind},
    parse_to_ast,
};
use serde_json::{Map, Number, Value};

use crate::{SettingsError, disk::without_bom, error::Fault};

pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Document<'a> {
    name: String,
    text: &'a str,
    tree: Option<ast::Value<'a>>,
    pub value: Value,
}

impl<'a> Document<'a> {
    /// Text that holds no value is an empty object.
    pub fn parse(name: impl ToString, text: &'a str) -> Result<Self, SettingsError> {
        let mut document = Self {
            name: name.to_string(),
            text: without_bom(text),
            tree: None,
            value: Map::new().into(),
        };
        let parsed = parse_to_ast(document.text, &CollectOptions::default(), &SYNTAX)
            .map_err(|error| document.syntax_error(&error))?;
        if let Some(tree) = parsed.value {
            document.value = document.convert(&tree)?;
            document.tree = Some(tree);
        }
        Ok(document)
    }

    /// Whether the text is nothing but space and comments.
    pub fn is_blank(&self) -> bool {
        self.tree.is_none()
    }

    pub fn locate(&self, fault: Fault) -> SettingsError {
        let mut node = self.tree.as_ref();
        let mut offset = node.map_or(0, Ranged::start);
        for key in &fault.keys {
            let Some((start, child)) = node.and_then(|parent| child_of(parent, key)) else {
                break;
            };
            (offset, node) = (start, Some(child));
        }
        self.error_at(offset, fault.message)
    }

    fn error_at(&self, offset: usize, message: String) -> SettingsError {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        SettingsError::Invalid {
            file: self.name.clone(),
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            message,
        }
    }

    fn syntax_error(&self, error: &ParseError) -> SettingsError {
        let offset = error.range().start;
        let rest = self.text.get(offset..).unwrap_or_default();
        let hint = match error.kind() {
            _ if rest.starts_with(['“', '”', '„', '‘', '’']) => {
                "; use straight quotes (\"), not curly ones"
            }
            _ if rest.starts_with('#') => "; a comment begins with //",
            _ if rest.starts_with("```") => "; remove the Markdown fence",
            ParseErrorKind::String(
                ParseStringErrorKind::InvalidEscape | ParseStringErrorKind::ExpectedFourHexDigits,
            ) => "; write each backslash of a path twice, or use /",
            ParseErrorKind::ExpectedStringObjectProperty => "; put the key in double quotes",
            ParseErrorKind::UnexpectedWord => {
                "; text needs double quotes, and true, false and null are lower case"
            }
            ParseErrorKind::MultipleRootJsonValues => {
                "; everything belongs inside one pair of braces"
            }
            _ => "",
        };
        self.error_at(offset, format!("{}{hint}", error.kind()))
    }

    fn convert(&self, node: &ast::Value) -> Result<Value, SettingsError> {
        Ok(match node {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::StringLit(text) => text.value.as_ref().into(),
            ast::Value::NumberLit(number) => number_as_written(number.value),
            ast::Value::Array(array) => {
                let items = array.elements.iter().map(|item| self.convert(item));
                items.collect::<Result<_, _>>()?
            }
            ast::Value::Object(object) => {
                let mut map = Map::new();
                for property in &object.properties {
                    let (key, value) = (property.name.as_str(), self.convert(&property.value)?);
                    if !is_comment(key, &value) && map.insert(key.to_owned(), value).is_some() {
                        let message =
                            format!("{key:?} appears twice here; merge the two, or rename one");
                        return Err(self.error_at(property.start(), message));
                    }
                }
                map.into()
            }
        })
    }
}

/// An argument written 3.10 must not reach its server as 3.1.
pub fn number_as_written(text: &str) -> Value {
    match text.parse::<Number>() {
        Ok(parsed) if parsed.to_string() == text => parsed.into(),
        _ => text.into(),
    }
}

/// People who cannot have comments in their JSON write keys like these.
fn is_comment(key: &str, value: &Value) -> bool {
    !value.is_object()
        && ["//", "#", "_comment", "$comment"].iter().any(|mark| key.starts_with(mark))
}

fn child_of<'t, 'a>(parent: &'t ast::Value<'a>, key: &str) -> Option<(usize, &'t ast::Value<'a>)> {
    match parent {
        ast::Value::Object(object) => {
            object.get(key).map(|property| (property.start(), &property.value))
        }
        ast::Value::Array(array) => {
            let item = array.elements.get(key.parse::<usize>().ok()?)?;
            Some((item.start(), item))
        }
        _ => None,
    }
}
