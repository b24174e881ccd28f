//! What a game file's records look like to a program, and whether two such shapes fit.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub type Shape = BTreeMap<String, TableShape>;
pub type FieldShapes = BTreeMap<String, FieldShape>;

#[derive(Debug, Serialize, Deserialize)]
pub struct TableShape {
    /// The fields that make up an id.
    pub id: Vec<String>,
    pub fields: FieldShapes,
    /// The named types that its fields use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub types: FieldShapes,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldShape {
    /// As the game file spells it. With `list`, this and what follows tell of the items.
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
    /// No record lacks it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub to: Vec<String>,
    /// A group's fields, or a union's variants.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: FieldShapes,
    /// What a `list`, a `tuple` or an `either` is of. For a `map`, its key and its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<FieldShape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// For a list, the fields that tell its items apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known_by: Vec<String>,
}

impl TableShape {
    /// What `shape` stands for, if its type is a name.
    pub(crate) fn resolve<'s>(&'s self, mut shape: &'s FieldShape) -> &'s FieldShape {
        // A damaged pack's names may go round.
        for _ in 0..self.types.len() {
            let Some(named) = self.types.get(&shape.ty) else { break };
            shape = named;
        }
        shape
    }

    /// Why a program that expects this could not read records of the shape `given`, if it could not.
    pub(crate) fn misfit(&self, table: &str, given: &Self) -> Option<String> {
        if self.id != given.id {
            return Some(format!("`{table}` has other ids"));
        }

        let mut comparison =
            Comparison { tables: [self, given], waiting: Vec::new(), seen: BTreeSet::new() };
        if let Some(why) = comparison.fields(table, &self.fields, &given.fields) {
            return Some(why);
        }
        while let Some((path, expected, given)) = comparison.waiting.pop() {
            if let Some(why) = comparison.values(&path, expected, given) {
                return Some(why);
            }
        }
        None
    }
}

struct Comparison<'s> {
    /// The expected one, and the given one.
    tables: [&'s TableShape; 2],
    waiting: Vec<(String, &'s FieldShape, &'s FieldShape)>,
    /// Types may hold themselves, so each pair is compared once.
    seen: BTreeSet<[*const FieldShape; 2]>,
}

impl<'s> Comparison<'s> {
    fn fields(
        &mut self,
        above: &str,
        expected: &'s FieldShapes,
        given: &'s FieldShapes,
    ) -> Option<String> {
        for (name, expected) in expected.iter().rev() {
            let path = format!("{above}.{name}");
            match given.get(name) {
                None if expected.always => return Some(format!("`{path}` is missing")),
                None => {}
                Some(given) if expected.always && !given.always => {
                    return Some(format!("`{path}` may be missing"));
                }
                Some(given) => self.waiting.push((path, expected, given)),
            }
        }
        None
    }

    fn values(
        &mut self,
        path: &str,
        expected: &'s FieldShape,
        given: &'s FieldShape,
    ) -> Option<String> {
        if given.nullable && !expected.nullable {
            return Some(format!("`{path}` may be null"));
        }
        let (expected, given) = (self.tables[0].resolve(expected), self.tables[1].resolve(given));
        if !self.seen.insert([expected, given]) {
            return None;
        }

        let is_widened = (expected.ty.as_str(), given.ty.as_str()) == ("number", "int");
        if expected.ty != given.ty && !is_widened || expected.list != given.list {
            return Some(format!(
                "`{path}` is {}, and not {}",
                given.describe(),
                expected.describe()
            ));
        }
        if expected.of.len() != given.of.len() || expected.tag != given.tag {
            return Some(format!("`{path}` is another kind of `{}`", given.ty));
        }

        let mut words = Vec::from_iter(given.values.iter().chain(&given.to));
        if given.ty == "union" {
            words.extend(given.fields.keys());
        }
        let is_known = |word: &String| {
            expected.values.contains(word)
                || expected.to.contains(word)
                || expected.fields.contains_key(word)
        };
        if let Some(unknown) = words.into_iter().find(|it| !is_known(it)) {
            return Some(format!("`{path}` allows `{unknown}`, which is unknown here"));
        }

        let parts = expected.of.iter().zip(&given.of);
        if given.ty == "tuple"
            && parts.clone().any(|(expected, given)| expected.always && !given.always)
        {
            return Some(format!("`{path}` may be too short"));
        }
        self.waiting.extend(parts.map(|(expected, given)| (path.to_owned(), expected, given)));
        self.fields(path, &expected.fields, &given.fields)
    }
}

impl FieldShape {
    fn describe(&self) -> String {
        format!("{}`{}`", if self.list { "a list of " } else { "" }, self.ty)
    }
}
