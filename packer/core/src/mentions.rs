//! The ids that the rows of one file name. They may be millions, and most come again and again, so
//! each is kept once, and a use takes a few bytes.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{FileId, Reference, Span};
use crate::schema::{Role, Severity};

/// In a byte of a number, it says that another follows.
const MORE: u8 = 0x80;

/// A copy shares all that is large.
#[derive(Clone)]
pub struct Mentions {
    /// That of the rows.
    pub table: &'static str,
    pub file: FileId,
    list: Arc<List>,
    /// For each row, where its record stands after `first`, from 1. `None` while they are in order.
    positions: Option<Arc<[Option<NonZeroU32>]>>,
    first: u32,
}

#[derive(Default)]
struct List {
    fields: Vec<RefField>,
    /// The ids, one after another.
    text: String,
    /// For each, its position in `fields` and its end in `text`.
    ids: Vec<(u32, u32)>,
    /// Numbers of seven bits a byte. Each row that names any has how far it is from the last, or 0
    /// if it gave no record, and how many uses it has. Each of those has its position among the
    /// ids, how far it starts from the last one's end, and its length.
    uses: Vec<u8>,
    /// The number of the last of those rows, counted from 1.
    rows: u32,
}

impl List {
    #[inline]
    fn id(&self, position: u32) -> (usize, &str) {
        let (field, end) = self.ids[position as usize];
        let start = position.checked_sub(1).map_or(0, |before| self.ids[before as usize].1);
        (field as usize, &self.text[start as usize..end as usize])
    }

    fn reference(&self, used: Mention) -> Reference {
        let (field, id) = self.id(used.id);
        let RefField { to, role, may_be_absent } = self.fields[field];
        Reference {
            role,
            severity: Some(if may_be_absent { Severity::Warning } else { Severity::Error }),
            owner: used.owner,
            ..Reference::new(to, id, used.span)
        }
    }

    /// Gives its position.
    fn push_id(&mut self, field: RefField, id: &str) -> u32 {
        let known = self.fields.iter().position(|known| known.key() == field.key());
        let position = known.unwrap_or_else(|| {
            self.fields.push(field);
            self.fields.len() - 1
        });

        self.text.push_str(id);
        self.ids.push((position as u32, self.text.len() as u32));
        self.ids.len() as u32 - 1
    }
}

/// What a field says of the ids that it holds.
#[derive(Clone, Copy)]
pub struct RefField {
    pub to: &'static [String],
    pub role: Role,
    pub may_be_absent: bool,
}

impl RefField {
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
    /// Positions among the ids, each with its hash.
    by_id: HashTable<(u32, u32)>,
    hasher: RandomState,
    /// The uses in the row that is being read: a position among the ids, and a place.
    pub in_row: Vec<(u32, Span)>,
    last_end: u32,
}

impl MentionWriter {
    #[inline]
    pub fn add(&mut self, field: RefField, id: &str, span: Span) {
        let hash = self.hasher.hash_one((field.key().0, id)) as u32;
        let is_it = |&(at, its_hash): &(u32, u32)| {
            let (its_field, its_id) = self.list.id(at);
            its_hash == hash
                && its_id.bytes().eq(id.bytes())
                && self.list.fields[its_field].key() == field.key()
        };

        let entry = self.by_id.entry(widened(hash), is_it, |(_, hash)| widened(*hash));
        let (position, _) = *entry.or_insert_with(|| (self.list.push_id(field, id), hash)).get();
        self.in_row.push((position, span));
    }

    /// The uses in this row: the tables that may have the id, the id, and its place.
    pub fn ids_in_row(&self) -> impl Iterator<Item = (&'static [String], &str, Span)> {
        self.in_row.iter().map(|&(position, span)| {
            let (field, id) = self.list.id(position);
            (self.list.fields[field].to, id, span)
        })
    }

    /// Takes out the uses in this row that stand nowhere in `file`: a map's object has some from
    /// its template, and some from the name of its file.
    pub fn take_foreign(&mut self, file: FileId, owner: Option<u32>) -> Vec<Reference> {
        let foreign =
            self.in_row.extract_if(.., |(_, span)| span.file != file || span.range().is_none());
        foreign.map(|(id, span)| self.list.reference(Mention { id, span, owner })).collect()
    }

    /// `row` counts from the file's first, and is `None` for one that gave no record.
    pub fn end_row(&mut self, row: Option<u32>) {
        if self.in_row.is_empty() {
            return;
        }

        let List { uses, rows, .. } = &mut self.list;
        let last_row = *rows;
        *rows = row.map_or(last_row, |row| row + 1);
        pack([*rows - last_row, self.in_row.len() as u32], uses);
        for (id, span) in self.in_row.drain(..) {
            let (start, end) = (span.bytes().start as u32, span.bytes().end as u32);
            pack([id, start.wrapping_sub(self.last_end), end - start], uses);
            self.last_end = end;
        }
    }

    /// `None` if nothing was named.
    pub fn finish(mut self, table: &'static str, file: FileId) -> Option<Mentions> {
        self.end_row(None);
        if self.list.uses.is_empty() {
            return None;
        }

        self.list.text.shrink_to_fit();
        self.list.ids.shrink_to_fit();
        self.list.uses.shrink_to_fit();
        Some(Mentions { table, file, list: self.list.into(), positions: None, first: 0 })
    }
}

/// The table looks at both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn pack<const N: usize>(numbers: [u32; N], out: &mut Vec<u8>) {
    for mut number in numbers {
        while number >= MORE.into() {
            out.push(number as u8 | MORE);
            number >>= 7;
        }
        out.push(number as u8);
    }
}

fn unpack<const N: usize>(bytes: &mut &[u8]) -> [u32; N] {
    std::array::from_fn(|_| {
        let length = bytes.iter().take_while(|byte| **byte >= MORE).count() + 1;
        let digits = bytes.split_off(..length).expect("a number ends with a low byte");
        digits.iter().rfold(0, |number, byte| number << 7 | u32::from(byte & !MORE))
    })
}

impl Mentions {
    pub(super) fn fields(&self) -> &[RefField] {
        &self.list.fields
    }

    /// Each with its position among the [fields](Self::fields).
    pub(super) fn ids(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.list.ids.len() as u32).map(|position| self.list.id(position))
    }

    pub fn id(&self, position: u32) -> (RefField, &str) {
        let (field, id) = self.list.id(position);
        (self.list.fields[field], id)
    }

    /// The kinds of id that it may name.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.list.fields.iter().flat_map(|field| field.to).map(String::as_str)
    }

    pub fn each_use(&self, mut each: impl FnMut(Mention)) {
        let (mut bytes, mut rows, mut end) = (&self.list.uses[..], 0, 0_u32);
        while !bytes.is_empty() {
            let [step, count] = unpack(&mut bytes);
            rows += step;
            let owner = if step > 0 { self.owner(rows - 1) } else { None };

            for _ in 0..count {
                let [id, distance, length] = unpack(&mut bytes);
                let start = end.wrapping_add(distance);
                end = start + length;
                each(Mention { id, span: self.file.span(start as usize..end as usize), owner });
            }
        }
    }

    fn owner(&self, row: u32) -> Option<u32> {
        match &self.positions {
            Some(positions) => Some(self.first + positions[row as usize]?.get() - 1),
            None => Some(self.first + row),
        }
    }

    /// Other records now stand before its own.
    pub(super) fn move_by(&mut self, offset: u32) {
        self.first += offset;
    }

    /// `positions` has the new position of each record, by its old one.
    pub(super) fn renumber(&mut self, positions: &[Option<u32>]) {
        let new = |row| NonZeroU32::new(positions[self.owner(row)? as usize]? + 1);
        self.positions = Some((0..self.list.rows).map(new).collect());
        self.first = 0;
    }

    pub(super) fn reference(&self, used: Mention) -> Reference {
        self.list.reference(used)
    }
}
