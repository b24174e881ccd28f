//! The ids that the rows of one file name. They may be millions, and most come again and again, so
//! each is kept once, and a use takes a few bytes.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{FileId, Name, Reference, Span};
use crate::schema::{Role, Severity};

/// A copy shares all that is large.
#[derive(Clone)]
pub struct Mentions {
    /// That of the rows.
    pub table: &'static str,
    pub file: FileId,
    list: Arc<List>,
    /// For each row, where its record stands after `first`. `None` while they are in order.
    positions: Option<Arc<[Option<u32>]>>,
    first: u32,
}

#[derive(Default)]
struct List {
    fields: Vec<Mentioning>,
    ids: Vec<(u32, Name)>,
    /// For each row that names any: a [`PackedRow`], and a [`PackedUse`] for each.
    uses: Vec<u8>,
    rows: u32,
}

/// How far its number is from that of the last, whether it has a record, and how many uses.
type PackedRow = (u32, bool, usize);
/// A position among the ids, how far it starts from the last one's end, and its length.
type PackedUse = (u32, i64, usize);

/// What a field says of the ids that it holds.
#[derive(Clone, Copy)]
pub struct Mentioning {
    pub to: &'static [String],
    pub role: Role,
    pub may_be_absent: bool,
}

impl Mentioning {
    /// Equal lists of kinds have one address.
    fn key(self) -> (usize, Role, bool) {
        (self.to.as_ptr().addr(), self.role, self.may_be_absent)
    }
}

#[derive(Clone, Copy)]
pub struct Mention {
    /// A position among [`Mentions::ids`].
    pub id: u32,
    pub span: Span,
    /// The position of the record that it stands in.
    pub owner: Option<u32>,
}

#[derive(Default)]
pub struct MentionWriter {
    list: List,
    by_id: HashTable<u32>,
    hasher: RandomState,
    /// The uses in the row that is being read: a position among the ids, and a place.
    pub in_row: Vec<(u32, Span)>,
    last_row: u32,
    last_end: usize,
}

impl MentionWriter {
    #[inline]
    pub fn add(&mut self, field: Mentioning, id: &str, span: Span) {
        let List { fields, ids, .. } = &mut self.list;
        let hash = |field: Mentioning, id: &str| self.hasher.hash_one((field.key().0, id));
        let is_it = |at: &u32| {
            let (its_field, its_id) = &ids[*at as usize];
            its_id == id && fields[*its_field as usize].key() == field.key()
        };
        if let Some(&at) = self.by_id.find(hash(field, id), is_it) {
            return self.in_row.push((at, span));
        }

        let known = fields.iter().position(|known| known.key() == field.key());
        let position = known.unwrap_or_else(|| {
            fields.push(field);
            fields.len() - 1
        });
        let at = ids.len() as u32;
        ids.push((position as u32, id.into()));
        self.by_id.insert_unique(hash(field, id), at, |at| {
            let (field, id) = &ids[*at as usize];
            hash(fields[*field as usize], id)
        });
        self.in_row.push((at, span));
    }

    /// `row` counts from the file's first, and is `None` for one that gave no record.
    pub fn end_row(&mut self, row: Option<u32>) {
        if self.in_row.is_empty() {
            return;
        }

        let (uses, number) = (&mut self.list.uses, row.unwrap_or(self.last_row));
        pack::<PackedRow>((number - self.last_row, row.is_some(), self.in_row.len()), uses);
        self.last_row = number;
        if row.is_some() {
            self.list.rows = number + 1;
        }

        for (id, span) in self.in_row.drain(..) {
            let Range { start, end } = span.bytes();
            pack::<PackedUse>((id, start as i64 - self.last_end as i64, end - start), uses);
            self.last_end = end;
        }
    }

    /// `None` if nothing was named.
    pub fn finish(mut self, table: &'static str, file: FileId) -> Option<Mentions> {
        self.end_row(None);
        if self.list.uses.is_empty() {
            return None;
        }

        self.list.ids.shrink_to_fit();
        self.list.uses.shrink_to_fit();
        Some(Mentions { table, file, list: self.list.into(), positions: None, first: 0 })
    }
}

#[inline]
fn pack<T: serde::Serialize>(numbers: T, out: &mut Vec<u8>) {
    *out = postcard::to_extend(&numbers, std::mem::take(out)).expect("numbers can be written");
}

fn unpack<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let numbers;
    (numbers, *bytes) = postcard::take_from_bytes(bytes).expect("it was packed so");
    numbers
}

impl Mentions {
    pub(super) fn fields(&self) -> &[Mentioning] {
        &self.list.fields
    }

    /// Each with its position among the [fields](Self::fields).
    pub(super) fn ids(&self) -> &[(u32, Name)] {
        &self.list.ids
    }

    pub fn id(&self, position: u32) -> (Mentioning, &Name) {
        let (field, id) = &self.list.ids[position as usize];
        (self.list.fields[*field as usize], id)
    }

    /// The kinds of id that it may name.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.list.fields.iter().flat_map(|field| field.to).map(String::as_str)
    }

    pub fn each_use(&self, mut each: impl FnMut(Mention)) {
        let (mut bytes, mut row, mut end) = (&self.list.uses[..], 0, 0);
        while !bytes.is_empty() {
            let (step, has_record, count): PackedRow = unpack(&mut bytes);
            row += step;
            let owner = if has_record { self.owner(row) } else { None };

            for _ in 0..count {
                let (id, distance, length): PackedUse = unpack(&mut bytes);
                let start = (end as i64 + distance) as usize;
                end = start + length;
                each(Mention { id, span: self.file.span(start..end), owner });
            }
        }
    }

    fn owner(&self, row: u32) -> Option<u32> {
        match &self.positions {
            Some(positions) => Some(self.first + positions[row as usize]?),
            None => Some(self.first + row),
        }
    }

    /// Other records now stand before its own.
    pub(super) fn move_by(&mut self, offset: u32) {
        self.first += offset;
    }

    /// `positions` has the new position of each record, by its old one.
    pub(super) fn renumber(&mut self, positions: &[Option<u32>]) {
        let new = |row| positions[self.owner(row)? as usize];
        self.positions = Some((0..self.list.rows).map(new).collect());
        self.first = 0;
    }

    pub(super) fn reference(&self, used: Mention) -> Reference {
        let (Mentioning { to, role, may_be_absent }, id) = self.id(used.id);
        Reference {
            role,
            severity: Some(if may_be_absent { Severity::Warning } else { Severity::Error }),
            owner: used.owner,
            ..Reference::new(to, id.clone(), used.span)
        }
    }
}
