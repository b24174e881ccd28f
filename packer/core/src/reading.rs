//! What a game made of a mod, or of a part of one.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Changes, FileId, FileUse, Findings, Folder, Mentions, Name, Occurrence, Record, Records,
    Reference, Rule, Span, StoredRecord, Texts,
};

/// For a file that is pulled in more than once, the line that is to blame for each later time.
pub type IncludedAgain = HashMap<FileId, Vec<Span>>;

#[derive(Clone, Default)]
pub struct Reading {
    /// The records that rules across files may still change, in the order that the game meets
    /// them: of two with one id, the first counts.
    pub records: Vec<Record>,
    /// Those that are done, in the same order. They count before the others.
    pub stored: Vec<StoredRecord>,
    /// The positions in `stored` of the records that another one overrides.
    pub overridden: Vec<u32>,
    /// Takes the place of `stored`, once it is [sorted](Self::sort).
    pub sorted: Records,
    pub absent: Absent,
    pub changes: Changes,
    pub findings: Findings,
    pub recovery: Recovery,
    /// The words of the lines that were not understood. Such a line may do anything with them.
    pub unclear: Vec<Name>,
    /// What each file that was read was read as, such as "monsters".
    pub read_as: BTreeMap<FileId, String>,
    /// What a file's first line was read as, where its text alone does not tell.
    pub starts_in: BTreeMap<FileId, &'static str>,
    /// What the stored records name, and what is named outside any record.
    pub references: Vec<Reference>,
    pub mentions: Vec<Mentions>,
    pub files: Vec<FileUse>,
    /// The files that nothing uses, and those that ship whatever else they are: maps, and what they link to.
    pub unused: Vec<FileId>,
    pub must_ship: Vec<FileId>,
    pub occurrences: Vec<Occurrence>,
    pub texts: Texts,
    /// The values that may hold anything, ids included. Empty, unless the index is kept.
    pub unchecked: Vec<Span>,
    /// For a file that another pulls in, the line that first does. Findings there show the route.
    pub included_from: HashMap<FileId, Span>,
    pub included_again: IncludedAgain,
    /// The mod's name and version, where the game's own files give them.
    pub name: Option<(String, Span)>,
    pub version: Option<(String, Span)>,
    /// The game wants the files at the root of the zip, not under the mod's name.
    pub zip_without_folder: bool,
}

/// What is known of why an id may not be found.
#[derive(Clone, Default)]
pub struct Absent {
    /// The tables of which some rows could not be read. That has had its finding.
    pub unread: HashSet<&'static str>,
    /// The same where the rows' ids are known, each after its table.
    pub lost: HashSet<(&'static str, Name)>,
    /// The records that are only parents.
    pub templates: HashSet<(&'static str, Name)>,
}

/// How a game's findings follow from one another.
#[derive(Clone, Default)]
pub struct Recovery {
    /// The rules which say that a line was not read as meant, those nearest to the cause first.
    pub misreading: Vec<&'static Rule>,
    /// The same for one value of a line.
    pub misreading_a_value: Vec<&'static Rule>,
    /// Whether a line is no longer a part of the record above it, as an empty one never is.
    pub ends_record: Option<fn(line: &str) -> bool>,
    /// What a file would define, if the game read it.
    pub definitions_in: Option<fn(FileId, &Folder) -> Vec<Definition>>,
}

pub struct Definition {
    pub kind: &'static str,
    pub name: Name,
    pub at: Span,
}

impl Reading {
    /// What a file was read as: the tables of its records, or `kind` if it gave none.
    pub fn tables_or(&self, kind: &str) -> String {
        let open = self.records.iter().map(|record| record.table);
        let tables: BTreeSet<_> =
            open.chain(self.stored.iter().map(|record| record.table)).collect();
        if tables.is_empty() { kind.into() } else { Vec::from_iter(tables).join(", ") }
    }

    /// Adds a record that nothing will change any more. Gives its position in `stored`.
    pub fn store(&mut self, record: Record) -> u32 {
        let position = self.push_stored(record.stored());
        self.take_names(record, Some(position));
        position
    }

    /// Stores the records that are still open.
    pub(super) fn store_the_rest(&mut self) {
        let mut records = std::mem::take(&mut self.records);
        let store = |record: &mut Record| {
            let stored = record.stored();
            // Freeing them takes as long as storing them, so it is shared out too.
            (record.fields, record.frozen, record.spans) = Default::default();
            stored
        };
        let stored: Vec<_> = records.par_iter_mut().map(store).collect();
        self.stored.reserve_exact(stored.len());
        self.references.reserve_exact(records.iter().map(|record| record.references.len()).sum());
        for (stored, record) in stored.into_iter().zip(records) {
            let position = self.push_stored(stored);
            self.take_names(record, Some(position));
        }
    }

    /// Adds a record without what it names. Gives its position in `stored`.
    pub fn push_stored(&mut self, stored: StoredRecord) -> u32 {
        self.stored.push(stored);
        self.stored.len() as u32 - 1
    }

    /// Keeps what a record names, though it has no id and is dropped.
    pub fn discard(&mut self, record: Record) {
        self.take_names(record, None);
    }

    fn take_names(&mut self, record: Record, owner: Option<u32>) {
        self.add_names(owner, record.references, record.files, record.occurrences);
    }

    /// Adds what the record at `owner` in `stored` names, or what lines that are in no record do.
    pub fn add_names(
        &mut self,
        owner: Option<u32>,
        references: impl IntoIterator<Item = Reference>,
        files: impl IntoIterator<Item = FileUse>,
        occurrences: impl IntoIterator<Item = Occurrence>,
    ) {
        self.references.extend(references.into_iter().map(|it| Reference { owner, ..it }));
        self.files.extend(files.into_iter().map(|it| FileUse { owner, ..it }));
        self.occurrences.extend(occurrences.into_iter().map(|it| Occurrence { owner, ..it }));
    }

    /// For a part that is kept while the others are read.
    pub fn shrink_to_fit(&mut self) {
        self.stored.shrink_to_fit();
        self.references.shrink_to_fit();
        self.occurrences.shrink_to_fit();
    }

    /// Makes room for these to be merged. A single one is not copied, and needs none.
    pub fn reserve_for<'a>(&mut self, parts: impl ExactSizeIterator<Item = &'a Reading> + Clone) {
        if parts.len() > 1 {
            let total = |count: fn(&Reading) -> usize| parts.clone().map(count).sum();
            self.stored.reserve_exact(total(|part| part.stored.len()));
            self.references.reserve_exact(total(|part| part.references.len()));
            self.occurrences.reserve_exact(total(|part| part.occurrences.len()));
        }
    }

    /// `positions` has the new position of each record that stays, by its old one.
    pub fn renumber(&mut self, positions: &[Option<u32>]) {
        for owner in self.owners() {
            *owner = owner.and_then(|old| positions[old as usize]);
        }
        for mentions in &mut self.mentions {
            mentions.renumber(positions);
        }
    }

    fn owners(&mut self) -> impl Iterator<Item = &mut Option<u32>> {
        (self.references.iter_mut().map(|it| &mut it.owner))
            .chain(self.files.iter_mut().map(|it| &mut it.owner))
            .chain(self.occurrences.iter_mut().map(|it| &mut it.owner))
    }

    /// Adds what was read of another part of the mod. Either both are sorted, and its tables come
    /// after these, or neither is.
    pub fn merge(&mut self, mut part: Reading) {
        let offset = (self.stored.len() + self.sorted.len()) as u32;
        for position in part.owners().flatten() {
            *position += offset;
        }
        for position in &mut part.overridden {
            *position += offset;
        }
        for mentions in &mut part.mentions {
            mentions.move_by(offset);
        }

        self.sorted.append(part.sorted);
        self.changes.rows.extend(part.changes.rows);
        append(&mut self.records, part.records);
        append(&mut self.stored, part.stored);
        append(&mut self.overridden, part.overridden);
        append(&mut self.references, part.references);
        append(&mut self.mentions, part.mentions);
        append(&mut self.files, part.files);
        append(&mut self.occurrences, part.occurrences);
        append(&mut self.unchecked, part.unchecked);
        self.texts.append(part.texts);
        self.findings.append(part.findings);
        self.unclear.append(&mut part.unclear);
        self.read_as.extend(part.read_as);
        self.starts_in.extend(part.starts_in);
        self.included_from.extend(part.included_from);
        self.included_again.extend(part.included_again);
        self.name = self.name.take().or(part.name);
        self.version = self.version.take().or(part.version);
        self.zip_without_folder |= part.zip_without_folder;
    }
}

/// A mod that is one huge file is not copied.
fn append<T>(all: &mut Vec<T>, part: Vec<T>) {
    if all.is_empty() && part.len() > all.capacity() {
        *all = part;
    } else {
        all.extend(part);
    }
}
