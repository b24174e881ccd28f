//! Whether the packs fit generated code, in any language.

use serde::Deserialize;

use super::Layers;
use crate::cbor::Cbor;
use crate::record_writer::encode;
use crate::shape::{ANIMATIONS, FRAMES, TableShape};
use crate::{Error, Value};

impl Layers {
    /// Reads what generated code expects of `table` from its JSON, and refuses packs that do not
    /// fit that. `None` if there is nothing to read.
    pub(crate) fn expect(&self, table: &str, json: &str) -> Result<Option<TableShape>, Error> {
        // By way of CBOR, so that only one reader of shapes is compiled.
        let stated: Value = serde_json::from_slice(json.as_bytes()).map_err(unreadable)?;
        let mut expected =
            TableShape::deserialize(&mut Cbor::strict(&encode(&stated))).map_err(unreadable)?;
        expected.spell_out_lists();

        let shape = self.shape_in_use()?;
        let Some(given) = shape.get(table) else {
            // The atlases of older packs have no animations, and no table for them.
            let is_of_atlases = table == ANIMATIONS && expected.fields.contains_key("pixels");
            if is_of_atlases && shape.contains_key(FRAMES) {
                return Ok(None);
            }
            return Err(self.mismatch(&format!("it has no table `{table}`")));
        };

        // Those that the code has constants for.
        let ids = stated.get("ids").and_then(Value::as_list).unwrap_or_default();
        for id in ids.iter().filter_map(Value::as_str) {
            if !self.contains(table, id)? {
                return Err(self.mismatch(&format!("it has no record `{id}` in `{table}`")));
            }
        }

        let has_records =
            self.is_changed(table) || self.packs()[0].pack.count(table).unwrap_or(0) > 0;
        match expected.mismatch(table, given) {
            Some(why) if has_records => Err(self.mismatch(&why)),
            _ => Ok(Some(expected)),
        }
    }

    fn contains(&self, table: &str, id: &str) -> Result<bool, Error> {
        match &self.0.merged {
            Some(merged) => merged.contains(table, id),
            None => self.packs()[0].pack.contains(table, id),
        }
    }

    pub(crate) fn mismatch(&self, why: &str) -> Error {
        Error::Refused(format!(
            "the pack “{}” does not fit this program ({why}): use the same game file to pack it and to run `modpacker codegen`",
            self.packs()[0].name()
        ))
    }
}

fn unreadable(error: impl ToString) -> Error {
    Error::Shape(error.to_string())
}
