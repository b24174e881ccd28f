//! A manifest has one hash for a large table. Where that differs, its records are read.

use std::borrow::Cow;
use std::collections::BTreeSet;

use modpacker_format::{Hash, internal};

use crate::{ChangedTable, Release};

/// Both sides with each changed large table listed as a small one is, and the tables for which a
/// side has only that hash.
pub(crate) fn unfold<'a>(
    old: &'a Release,
    new: &'a Release,
) -> (Cow<'a, Release>, Cow<'a, Release>, Vec<ChangedTable>) {
    let [before, after] = [old, new].map(|side| &side.manifest.large_tables);
    let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let (mut sides, mut unread) = ([old, new].map(Cow::Borrowed), Vec::new());
    for name in names.into_iter().filter(|name| before.get(*name) != after.get(*name)) {
        let is_large = |side: &Release| side.manifest.large_tables.contains_key(name);
        let read = [old, new].map(|side| is_large(side).then(|| (side.large_table)(name)));
        if read.iter().any(|records| matches!(records, Some(None))) {
            let [old_records, records] = [old, new].map(|side| {
                let small = side.manifest.records.get(name).map_or(0, |ids| ids.len() as u64);
                side.manifest.large_tables.get(name).map_or(small, |table| table.records)
            });
            unread.push(ChangedTable { table: name.clone(), old_records, records });
            sides.iter_mut().for_each(|side| drop(side.to_mut().manifest.records.remove(name)));
            continue;
        }
        for (side, records) in sides.iter_mut().zip(read) {
            let (side, Some(Some(records))) = (side.to_mut(), records) else { continue };
            let hashes =
                records.iter().map(|(id, it)| (id.clone(), Hash::of(&internal::encode(it))));
            side.manifest.records.insert(name.clone(), hashes.collect());
            side.records.get_or_insert_default().insert(name.clone(), records);
        }
    }
    let [old, new] = sides;
    (old, new, unread)
}
