//! The arguments of a function or an instruction that `[known]` lists, as in `has_item(item)`.

use std::collections::BTreeMap;

use super::Key;
use crate::schema::Schema;

/// By kind and name.
#[derive(Default)]
pub struct Signatures(BTreeMap<String, BTreeMap<String, Vec<Key>>>);

impl Signatures {
    /// Takes an entry of `[known]`, and gives its bare name, or else the type that does not exist.
    pub fn add<'a>(
        &mut self,
        kind: &str,
        entry: &'a str,
        schema: &'static Schema,
    ) -> Result<&'a str, &'a str> {
        let takes_arguments = schema.vocabularies.get(kind).is_some_and(|it| it.takes_arguments());
        let Some((name, types)) = entry.split_once('(').filter(|_| takes_arguments) else {
            return Ok(entry);
        };
        let types = types.trim_end().trim_end_matches(')').split(',').map(str::trim);
        let keys = types.filter(|word| !word.is_empty()).map(|word| {
            let (name, field) = schema.argument_types().get_key_value(word).ok_or(word)?;
            Ok(Key { name, field })
        });
        let keys = keys.collect::<Result<_, &str>>()?;
        self.0.entry(kind.into()).or_default().insert(name.trim().into(), keys);
        Ok(name.trim())
    }

    pub fn get(&self, kind: &str, name: &str) -> Option<&[Key]> {
        self.0.get(kind)?.get(name).map(Vec::as_slice)
    }
}
