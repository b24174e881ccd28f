//! Records with an empty id are numbered. Where a game has only one, its mods may still call it `""`.

use modpacker_core::schema::Table;
use modpacker_format::internal::{Key, Merged};
use modpacker_format::{Error, Value};

use super::Drafts;

const FIRST: &str = "1";
const SECOND: &str = "2";

/// Gives that record's number to the drafts that have an empty id and mean an earlier record.
pub(super) fn number(drafts: &mut Drafts, below: &Merged) -> Result<(), Error> {
    for (table, draft) in drafts {
        let &[position] = table.id_positions() else { continue };
        let id = &draft.partial.fields[position].0;
        let is_empty = id.value().and_then(Value::as_str) == Some("");
        let means_earlier =
            draft.directives.empty_parent.is_some() || draft.directives.means_earlier();
        if !is_empty || !means_earlier || !has_only_one(table, position, below)? {
            continue;
        }

        draft.partial.key = Some(FIRST.into());
        if let Some(at) = draft.directives.empty_parent {
            draft.directives.parents.push((FIRST.into(), at));
        }
    }
    Ok(())
}

fn has_only_one(table: &Table, id_position: usize, below: &Merged) -> Result<bool, Error> {
    let field = &table.fields.keys()[id_position];
    let has_empty_id = |number| -> Result<bool, Error> {
        let record = below.record(&Key::new(table.name, number))?;
        Ok(record.is_some_and(|it| it.get(field).and_then(Value::as_str) == Some("")))
    };
    Ok(has_empty_id(FIRST)? && !has_empty_id(SECOND)?)
}
