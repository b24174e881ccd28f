//! What a game file's records look like to a program, and whether two such shapes fit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub type Shape = BTreeMap<String, TableShape>;

#[derive(Debug, Serialize, Deserialize)]
pub struct TableShape {
    /// The fields that make up an id.
    pub id: Vec<String>,
    pub fields: BTreeMap<String, FieldShape>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldShape {
    /// As the game file spells it.
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
    /// No record lacks it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub to: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, FieldShape>,
}

impl TableShape {
    /// Why a program that expects this could not read records of the shape `given`, if it could not.
    pub(crate) fn misfit(&self, table: &str, given: &Self) -> Option<String> {
        if self.id != given.id {
            return Some(format!("`{table}` has other ids"));
        }
        misfit(table, &self.fields, &given.fields)
    }
}

fn misfit(
    above: &str,
    expected: &BTreeMap<String, FieldShape>,
    given: &BTreeMap<String, FieldShape>,
) -> Option<String> {
    expected.iter().find_map(|(name, expected)| {
        let path = || format!("{above}.{name}");
        let Some(given) = given.get(name) else {
            return expected.always.then(|| format!("`{}` is missing", path()));
        };
        let is_widened = (expected.ty.as_str(), given.ty.as_str()) == ("number", "int");
        let unknown = given
            .values
            .iter()
            .chain(&given.to)
            .find(|it| !expected.values.contains(it) && !expected.to.contains(it));
        if expected.ty != given.ty && !is_widened || expected.list != given.list {
            Some(format!("`{}` is {}, and not {}", path(), given.describe(), expected.describe()))
        } else if expected.always && !given.always {
            Some(format!("`{}` may be missing", path()))
        } else if let Some(unknown) = unknown {
            Some(format!("`{}` allows `{unknown}`, which is unknown here", path()))
        } else {
            misfit(&path(), &expected.fields, &given.fields)
        }
    })
}

impl FieldShape {
    fn describe(&self) -> String {
        format!("{}`{}`", if self.list { "a list of " } else { "" }, self.ty)
    }
}
