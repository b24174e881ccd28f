//! Reads a schema from the text of its files, and finds its faults.

use serde::de::DeserializeOwned;

use super::{ByName, Field, FieldSet, Schema, Type};

/// A mistake in a schema.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The file's name without `.toml`, and then the keys that lead to the mistake.
    pub at: String,
    pub message: String,
}

impl Schema {
    /// `files` are the names, without `.toml`, and the texts of `game`, `tables`, `ids` and any
    /// vocabularies. A schema that loads has nothing in it that a reader could trip over.
    pub fn load(
        name: &'static str,
        files: &[(&str, &str)],
        starter: &'static str,
    ) -> Result<Self, Vec<Fault>> {
        let text = |name: &str| files.iter().find(|file| file.0 == name).map_or("", |file| file.1);
        let mut vocabularies = ByName::default();
        for (name, text) in files.iter().filter(|file| !["game", "tables", "ids"].contains(&file.0))
        {
            vocabularies.insert((*name).to_owned(), parse(name, text)?);
        }

        let mut schema = Self {
            name,
            settings: parse("game", text("game"))?,
            tables: parse("tables", text("tables"))?,
            ids: parse("ids", text("ids"))?,
            vocabularies,
            game_file: None,
            starter,
            argument_types: Default::default(),
        };
        schema.name_tables();

        let faults = schema.faults();
        if faults.is_empty() { Ok(schema) } else { Err(faults) }
    }

    fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (name, table) in &self.tables {
            let at = format!("tables.{name}");
            if let Some(display) =
                table.display.as_ref().filter(|it| !table.fields.contains_key(*it))
            {
                faults.push(Fault {
                    at: at.clone(),
                    message: format!("`display` names `{display}`, which is not a field"),
                });
            }
            self.check_fields(&at, &table.fields, &mut faults);
        }

        for (name, vocabulary) in &self.vocabularies {
            for (word, form) in &vocabulary.forms {
                let at = format!("{name}.{word}");
                let long = form.means.as_ref().and_then(|means| means.split(' ').next());
                if let Some(long) = long.filter(|long| !vocabulary.forms.contains_key(*long)) {
                    faults.push(Fault {
                        at: at.clone(),
                        message: format!("`means` names `{long}`, which is not a form"),
                    });
                }
                self.check_fields(&at, &form.fields, &mut faults);
            }
        }
        faults
    }

    fn check_fields(&self, above: &str, fields: &FieldSet, faults: &mut Vec<Fault>) {
        for (name, field) in fields {
            let at = format!("{above}.{name}");
            if let Some(message) = self.fault_in(field) {
                faults.push(Fault { at: at.clone(), message });
            }
            self.check_fields(&at, field.fields(), faults);
        }
    }

    fn fault_in(&self, field: &Field) -> Option<String> {
        if let Some(kind) = field.to().iter().find(|kind| !self.kinds().any(|known| known == *kind))
        {
            return Some(format!("`to` names `{kind}`, which is not a table or a list of ids"));
        }
        if field.doc.is_empty() {
            return Some("it has no `doc`".into());
        }

        let is_number = matches!(field.ty, Type::Int(_) | Type::Number(_)) && !field.repeats;
        if is_number && field.default.as_ref().is_some_and(|it| it.as_float().is_none()) {
            return Some("the default is not a number".into());
        }
        None
    }
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, Vec<Fault>> {
    toml::from_str(text)
        .map_err(|error| vec![Fault { at: name.into(), message: error.to_string() }])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(fields: &str) -> Result<Schema, Vec<Fault>> {
        let tables = format!("[frogs]\nnoun = 'frog'\ndoc = ''\n[frogs.fields]\n{fields}");
        Schema::load("pond", &[("game", "title = 'Pond'\nversion = 1"), ("tables", &tables)], "")
    }

    #[test]
    fn a_sound_schema_loads_and_each_fault_is_named() {
        assert!(load("mate = { type = 'ref', to = 'frogs', doc = 'A' }").is_ok());
        for (field, message) in [
            ("{ type = 'ref', to = 'toads', doc = 'A' }", "`toads`"),
            ("{ type = 'ref', doc = 'A' }", "needs `to`"),
            ("{ type = 'choice', doc = 'A' }", "needs `values`"),
            ("{ type = 'int', min = 2, max = 1, doc = 'A' }", "above"),
            ("{ type = 'int' }", "no `doc`"),
            ("{ type = 'int', default = 'a', doc = 'A' }", "not a number"),
        ] {
            let faults = load(&format!("mate = {field}")).unwrap_err();
            assert!(
                faults[0].at.starts_with("tables") && faults[0].message.contains(message),
                "{faults:?}"
            );
        }
        assert_eq!(load("mate = { type = 'frog' }").unwrap_err()[0].at, "tables");
    }
}
