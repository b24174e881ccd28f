//! The ids of rows whose authors have not chosen one for each.

use compact_str::format_compact;
use foldhash::HashMap;
use modpacker_core::Name;
use modpacker_core::schema::Table;
use modpacker_format::internal::{RowRange, may_repeat};

/// Numbers the empty ones among `ids`, from what `first` gives for their count, and gives that
/// range. Of the rows that may share an id, the later ones get a number after it.
pub(crate) fn give_ids<'a>(
    ids: impl Iterator<Item = &'a mut Name>,
    table: &Table,
    first: impl FnOnce(u64) -> u64,
) -> Option<RowRange> {
    let repeated = table.source.as_ref().map_or(&[][..], |source| &source.repeated_ids);
    let mut counts = HashMap::<_, usize>::default();

    let mut empty = Vec::new();
    for id in ids {
        if id.is_empty() {
            empty.push(id);
        } else if may_repeat(repeated, id) {
            let count = counts.entry(id.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *id = format_compact!("{id}#{count}");
            }
        }
    }
    if empty.is_empty() {
        return None;
    }

    let count = empty.len() as u64;
    let first = first(count);
    for (id, number) in empty.into_iter().zip(first..) {
        *id = format_compact!("{number}");
    }
    Some(RowRange { pack: String::new(), first, count })
}
