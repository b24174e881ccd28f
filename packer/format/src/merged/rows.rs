//! The ids that a mod's records get when it is loaded, where its author did not choose them.

use foldhash::HashMap;

use super::{Key, Merged, Presence};
use crate::Error;
use crate::needs::{Repeats, RowRange, RowRanges};
use crate::shape::present_table;
use crate::sorted::SortedMap;

#[derive(Clone, Default)]
pub(super) struct Rows {
    /// For each table that a mod has appended to, the game's highest number.
    last_of_game: SortedMap<String, u64>,
    appended: RowRanges,
    /// As in [`Repeats`].
    repeats: SortedMap<String, SortedMap<String, HashMap<String, String>>>,
}

/// By table: where records stood when a mod was built, and where they stand now.
#[derive(Default)]
pub(super) struct Moves {
    rows: SortedMap<String, Vec<(RowRange, Option<RowRange>)>>,
    repeats: SortedMap<String, HashMap<String, String>>,
    has_renamed_ids: bool,
}

impl Rows {
    pub(super) fn roll_back(&mut self, pack: &str) {
        for ranges in self.appended.values_mut() {
            ranges.pop_if(|range| range.pack == pack);
        }
        for packs in self.repeats.values_mut() {
            packs.retain(|name, _| name != pack);
        }
    }
}

impl Merged {
    /// Those of all the mods so far.
    pub fn appended_rows(&self) -> &RowRanges {
        &self.rows.appended
    }

    /// Of the mods so far, the records that have a number after their id.
    pub fn numbered_repeats(&self) -> Repeats {
        let mut all = Repeats::new();
        for (table, packs) in &self.rows.repeats {
            for (pack, ids) in packs {
                let numbered = ids.iter().filter(|(_, id)| id.contains('#'));
                let ids = SortedMap::from_iter(numbered.map(|(own, id)| (own.clone(), id.clone())));
                if !ids.is_empty() {
                    all.get_or_default(table.clone()).insert(pack.clone(), ids);
                }
            }
        }
        all
    }

    /// The first number of `count` more rows.
    pub fn next_row(&mut self, table: &str, count: u64) -> Result<u64, Error> {
        if !self.rows.last_of_game.contains_key(table) {
            let ids = match self.game_with(table) {
                Some(mut game) => game.read_ids(table)?,
                None => Vec::new(),
            };
            let last = ids.iter().filter_map(|id| id.parse::<u32>().ok()).max().unwrap_or(0);
            self.rows.last_of_game.insert(table.into(), last.into());
        }

        let last_range = self.rows.appended.get(table).and_then(|ranges| ranges.last());
        let mut first =
            last_range.map_or(self.rows.last_of_game[table] + 1, |it| it.first + it.count);

        // A mod may have chosen a number as a key.
        let is_taken = |number: &u64| self.changed(table, &number.to_string()).is_some();
        while let Some(taken) = (first..first + count).rfind(is_taken) {
            first = taken + 1;
        }
        Ok(first)
    }

    /// Makes room for the rows of the mod that is being added.
    pub(super) fn append_rows(&mut self, built: &RowRanges) -> Result<Moves, Error> {
        const MAX_ROWS: u64 = 50_000_000;
        let shape = self.shape.clone();
        let has_renamed_ids = shape.values().any(|table| !table.renamed.is_empty());
        let mut moves = Moves { has_renamed_ids, ..Moves::default() };
        let pack = self.packs.last().expect("the mod has been added").clone();
        for (table, ranges) in built {
            let Some((table, _)) = present_table(&shape, table) else { continue };
            if let Some(own) = ranges.iter().find(|range| range.pack.is_empty()) {
                if own.count > MAX_ROWS {
                    return Err(Error::Damaged("it counts more rows than a pack can hold".into()));
                }
                let first = self.next_row(table, own.count)?;
                let range = RowRange { pack: pack.clone(), first, count: own.count };
                self.rows.appended.get_or_default(table.clone()).push(range);
            }

            let now = self.rows.appended.get(table).map_or(&[][..], Vec::as_slice);
            for range in ranges.iter().filter(|range| range.pack != self.packs[0]) {
                let name = if range.pack.is_empty() { &pack } else { &range.pack };
                let place = now.iter().rfind(|now| now.pack == *name).cloned();
                moves.rows.get_or_default(table.clone()).push((range.clone(), place));
            }
        }
        Ok(moves)
    }

    /// Adds the moves of other mods' records with repeated ids.
    pub(super) fn follow_repeats(&self, built: &Repeats, moves: &mut Moves) {
        for (table, packs) in built {
            let Some((table, _)) = present_table(&self.shape, table) else { continue };
            let moved = moves.repeats.get_or_default(table.clone());
            for (pack, ids) in packs {
                let now = self.rows.repeats.get(table).and_then(|packs| packs.get(pack));
                for (own, then) in ids {
                    let now = now.and_then(|ids| ids.get(own)).cloned();
                    moved.insert(then.clone(), now.unwrap_or_else(|| format!("{own} of {pack}")));
                }
            }
        }
    }

    /// What `id`, in one of `tables`, is now, if it has been renamed or has moved.
    pub(super) fn present_id(&self, tables: &[String], id: &str, moves: &Moves) -> Option<String> {
        if !moves.has_renamed_ids && moves.rows.is_empty() && moves.repeats.is_empty() {
            return None;
        }

        for table in tables {
            if let Some(new) = self.shape.get(table).and_then(|table| table.renamed.get(id)) {
                return Some(new.clone());
            }

            if let Some(now) = moves.repeats.get(table).and_then(|moved| moved.get(id)) {
                return Some(now.clone());
            }

            for (built, now) in moves.rows.get(table).into_iter().flatten() {
                let offset = id.parse::<u64>().ok().and_then(|it| it.checked_sub(built.first));
                let Some(offset) = offset.filter(|offset| *offset < built.count) else { continue };
                return Some(match now {
                    Some(now) if offset < now.count => (now.first + offset).to_string(),
                    // No record has this id, and the message then says which is meant.
                    _ => format!("row {} of {}", offset + 1, built.pack),
                });
            }

            if tables.len() > 1 && self.can_be_named(table, id).unwrap_or(false) {
                break;
            }
        }
        None
    }

    /// The id of one more record with the repeated id `id`, which is `own` in the last mod's pack.
    /// `counts` has those of that mod.
    pub(super) fn next_repeat(
        &mut self,
        table: &str,
        (id, own): (&str, &str),
        counts: &mut HashMap<Key, usize>,
    ) -> Result<String, Error> {
        let count = counts.entry(Key::new(table, id)).or_default();
        loop {
            *count += 1;
            let free = if *count == 1 { id.into() } else { format!("{id}#{count}") };
            if self.presence(&Key::new(table, &free))? == Presence::Absent {
                let pack = self.packs.last().expect("the mod has been added").clone();
                let ids = self.rows.repeats.get_or_default(table.into()).get_or_default(pack);
                ids.insert(own.into(), free.clone());
                return Ok(free);
            }
        }
    }
}
