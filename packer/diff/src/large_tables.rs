//! A manifest has one hash for a large table. Where that differs, its records are read.

use std::borrow::Cow;
use std::collections::BTreeSet;

use modpacker_format::{Hash, internal};

use crate::{ChangedTable, Records, Release};

/// What one side has of a table that is large on either.
enum Contents {
    /// It is small there, or absent, so the manifest has each record's hash.
    Listed,
    Read(Records),
    OnlyHash,
}

impl Contents {
    fn of(side: &Release, table: &str) -> Self {
        if !side.manifest.large_tables.contains_key(table) {
            return Self::Listed;
        }
        (side.large_table)(table).map_or(Self::OnlyHash, Self::Read)
    }
}

/// Both sides with each changed large table listed as a small one is, and the tables for which a
/// side has only that hash.
pub(crate) fn read_changed<'a>(
    old: &'a Release,
    new: &'a Release,
) -> (Cow<'a, Release>, Cow<'a, Release>, Vec<ChangedTable>) {
    let [before, after] = [old, new].map(|side| &side.manifest.large_tables);
    let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let (mut sides, mut unread) = ([old, new].map(Cow::Borrowed), Vec::new());
    for name in names.into_iter().filter(|name| before.get(*name) != after.get(*name)) {
        let read = [old, new].map(|side| Contents::of(side, name));
        if read.iter().any(|contents| matches!(contents, Contents::OnlyHash)) {
            let [old_records, records] = [old, new].map(|side| {
                let small = side.manifest.records.get(name).map_or(0, |ids| ids.len() as u64);
                side.manifest.large_tables.get(name).map_or(small, |table| table.records)
            });
            unread.push(ChangedTable { table: name.clone(), old_records, records });
            for side in &mut sides {
                side.to_mut().manifest.records.remove(name);
            }
            continue;
        }

        for (side, contents) in sides.iter_mut().zip(read) {
            let Contents::Read(records) = contents else { continue };
            let side = side.to_mut();
            let hashes =
                records.iter().map(|(id, it)| (id.clone(), Hash::of(&internal::encode(it))));
            side.manifest.records.insert(name.clone(), hashes.collect());
            side.records.get_or_insert_default().insert(name.clone(), records);
        }
    }
    let [old, new] = sides;
    (old, new, unread)
}
