//! The arguments of a function or an instruction that `[known]` lists, as in `has_item(item)`.

use std::collections::BTreeMap;

use super::Key;
use crate::schema::Schema;

/// By kind and name, the names of the types.
#[derive(Default)]
pub struct Signatures(BTreeMap<String, BTreeMap<String, Vec<String>>>);

impl Signatures {
    /// Takes an entry of `[known]`, and gives its bare name, or else the type that does not exist.
    pub fn add<'a>(
        &mut self,
        kind: &str,
        entry: &'a str,
        schema: &Schema,
    ) -> Result<&'a str, &'a str> {
        let takes_arguments = schema.vocabularies.get(kind).is_some_and(|it| it.takes_arguments());
        if !takes_arguments {
            return Ok(entry);
        }
        let Some((name, types)) = entry.split_once('(') else { return Ok(entry) };

        let types = types.trim_end().trim_end_matches(')').split(',').map(str::trim);
        let types: Vec<_> = types.filter(|word| !word.is_empty()).collect();
        if let Some(unknown) = types.iter().find(|it| !schema.argument_types().contains_key(**it)) {
            return Err(unknown);
        }

        let types = types.into_iter().map(String::from).collect();
        self.0.entry(kind.into()).or_default().insert(name.trim().into(), types);
        Ok(name.trim())
    }

    pub fn get<'s>(&self, kind: &str, name: &str, schema: &'s Schema) -> Option<Vec<Key<'s>>> {
        let types = self.0.get(kind)?.get(name)?;
        Some(types.iter().map(|name| Key::of(schema.argument_types(), name)).collect())
    }
}
