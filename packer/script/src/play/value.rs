//! What a variable holds while a script runs.

use std::fmt;
use std::sync::Arc;

use modpacker_core::scalar::atoi;
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Int(i64),
    Text(Arc<str>),
    List(Arc<[Value]>),
}

impl Value {
    /// A number if `text` is one, as it would be printed.
    pub fn typed(text: &str) -> Self {
        match text.parse::<i32>() {
            Ok(int) if int.to_string() == text => Self::Int(int.into()),
            _ => Self::Text(text.into()),
        }
    }

    /// A list of numbers, texts and lists, in JSON.
    pub(super) fn list(text: &str) -> Option<Self> {
        fn convert(json: &Json) -> Option<Value> {
            match json {
                Json::String(text) => Some(Value::Text(text.as_str().into())),
                Json::Array(items) => {
                    items.iter().map(convert).collect::<Option<_>>().map(Value::List)
                }
                _ => json.as_i64().map(Value::Int),
            }
        }
        convert(&Json::Array(serde_json::from_str(text).ok()?))
    }

    /// As `--set` takes it.
    pub(super) fn as_given(&self) -> String {
        match self {
            Self::List(_) => serde_json::json!(self).to_string(),
            _ => self.to_string(),
        }
    }

    /// The number that it starts with, or else 0.
    pub fn number(&self) -> i64 {
        match self {
            Self::Int(int) => *int,
            Self::Text(text) => atoi(text.trim()).0.unwrap_or(0),
            Self::List(_) => 0,
        }
    }

    /// The guide contradicts itself on texts and lists. We take the empty ones for false.
    pub(super) fn is_true(&self) -> bool {
        match self {
            Self::Int(int) => *int != 0,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
        }
    }

    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Int(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
        }
    }

    /// About its length as text. A list counts for so much that it also bounds their depth.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Int(_) => 4,
            Self::Text(text) => text.len() + 1,
            Self::List(items) => 256 + items.iter().map(Self::size).sum::<usize>(),
        }
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Int(holds.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(int) => write!(out, "{int}"),
            Self::Text(text) => write!(out, "{text}"),
            Self::List(items) => {
                write!(out, "{{{}}}", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(int) => out.serialize_i64(*int),
            Self::Text(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items.iter()),
        }
    }
}
