//! Which fields of a table its page shows, and in what order.

use modpacker_core::schema::{Field, Table};
use modpacker_format::Value;

use super::data::Column;
use super::values::is_flat;
use crate::site::Site;

/// More would not fit beside one another. A record's details have every field.
const MAX_COLUMNS: usize = 12;

/// What the records have in one field.
#[derive(Clone, Default)]
struct Seen {
    is_given: bool,
    differs: bool,
    is_nested: bool,
    /// Some value is neither the default nor an empty list.
    says_something: bool,
}

/// Each field that one of `records` has, with its column.
pub(super) fn of<'a>(
    table: &'a Table,
    records: &[usize],
    site: &Site,
) -> Vec<((&'a String, &'a Field), Column<'a>)> {
    let is_id = |field: &Field| {
        table.id_field().is_some_and(|id| std::ptr::eq(id, field) && id.to().is_empty())
    };
    let mut fields = Vec::from_iter(table.fields.iter().zip(seen(table, records, site)));
    fields.retain(|((_, field), seen)| seen.is_given && !is_id(field));

    let first = |name: &str| table.display.iter().chain(&table.leading).position(|it| it == name);
    fields.sort_by_key(|((name, _), _)| first(name).unwrap_or(usize::MAX));

    // Only the five games have pages of their own for nested values.
    let shows_nested = site.has_game_file();
    // A column earns its place by saying something, and by differing where there are many records.
    let mut places = 0..MAX_COLUMNS;
    let column = |((name, field), seen): ((&'a String, &'a Field), Seen)| {
        let fits = shows_nested || !seen.is_nested;
        let earns = (records.len() < 4 || seen.differs) && fits && seen.says_something;
        let shown = (first(name).is_some() || earns) && places.next().is_some();
        ((name, field), Column { name, doc: field.doc.replace('`', ""), shown })
    };
    fields.into_iter().map(column).collect()
}

fn seen(table: &Table, records: &[usize], site: &Site) -> Vec<Seen> {
    let mut all = vec![Seen::default(); table.fields.len()];
    let Some(first) = records.first().map(|at| site.decode(*at)) else { return all };

    for values in records.iter().map(|at| site.decode(*at)) {
        for ((name, field), seen) in table.fields.iter().zip(&mut all) {
            let value = values.get(name);
            seen.differs |= value != first.get(name);
            if let Some(value) = value {
                let is_empty = value.as_list().is_some_and(<[Value]>::is_empty);
                seen.is_given = true;
                seen.is_nested |= !is_flat(value);
                seen.says_something |= Some(value) != field.default.as_ref() && !is_empty;
            }
        }
    }
    all
}
