//! The records that differ, down to their fields and the lines of their scripts.

use modpacker_core::shown;
use modpacker_format::Value;
use serde::Serialize;

use super::Change;

#[derive(Debug, Serialize)]
pub struct RecordChange {
    pub table: String,
    pub id: String,
    pub change: Change,
    /// The name that players see.
    pub name: Option<String>,
    /// Empty unless both sides have the record's fields.
    pub fields: Vec<FieldChange>,
    #[serde(skip)]
    pub noun: String,
    #[serde(skip)]
    pub(crate) plural_noun: String,
    #[serde(skip)]
    pub(crate) is_known_to_players: bool,
    /// All that differs is the mod's version, and what goes with that.
    #[serde(skip)]
    pub(crate) is_version_bump: bool,
    /// The field that holds `name`.
    #[serde(skip)]
    pub(crate) display: Option<String>,
    #[serde(skip)]
    pub(crate) old_name: Option<String>,
}

impl RecordChange {
    pub fn title(&self) -> String {
        title(&self.noun, &self.id, self.name.as_deref())
    }
}

/// "monster bog_toad (Bog Toad)".
pub fn title(noun: &str, id: &str, name: Option<&str>) -> String {
    match name.filter(|name| *name != id) {
        Some(name) => format!("{noun} {} ({})", shown(id), shown(name)),
        None => format!("{noun} {}", shown(id)),
    }
}

#[derive(Debug, Serialize)]
pub struct FieldChange {
    /// `hp`, `dmg.max`, `spell[0].chance`.
    pub field: String,
    /// The same for people: `stats[3 elite].hp`, where `field` is `stats[7].hp`.
    #[serde(skip)]
    pub label: String,
    /// The whole change in words for players. `None` where only a place in a list could name it.
    #[serde(skip)]
    pub(crate) for_players: Option<String>,
    /// Null where the field is absent.
    pub old: Value,
    pub new: Value,
    /// For a script: its lines, each starting with `+`, `-` or a blank, and `…` between stretches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// Without those that other scripts share.
    #[serde(skip)]
    pub(crate) own_lines: Vec<Line>,
}

impl FieldChange {
    /// "40 → 55".
    pub fn arrow(&self) -> String {
        let brief = |value: &Value| {
            if *value == Value::Null {
                "none".into()
            } else {
                shown(&value.to_string()).into_owned()
            }
        };
        match (self.old.as_str(), self.new.as_str()) {
            // Two long texts would look alike if both were cut at the same place.
            (Some(_), Some(_)) => format!("{} → {}", self.old, self.new),
            _ => format!("{} → {}", brief(&self.old), brief(&self.new)),
        }
    }
}

/// It starts with `+`, `-` or a blank; or it is the gap between two stretches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub text: String,
    /// `None` for a line that has not changed.
    pub file: Option<String>,
}

impl Line {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), file: None }
    }

    pub(crate) fn changed(sign: char, (text, file): &(String, &str)) -> Self {
        Self { text: format!("{sign} {text}"), file: Some(file.to_string()) }
    }
}

/// Lines of an included file that changed in several scripts.
#[derive(Debug)]
pub(crate) struct SharedChange {
    /// The file that was edited. The lines stand in it, or in one that it includes.
    pub file: String,
    pub noun: String,
    /// How many records have the change.
    pub count: usize,
    pub lines: Vec<String>,
}
