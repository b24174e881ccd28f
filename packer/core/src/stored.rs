//! A record once it is read: its fields as bytes, which take a tenth of the memory of a tree.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use modpacker_format::internal::{RecordWriter, decode};
use modpacker_format::{Fields, Value};

use super::{Name, Span};
use crate::schema::{Storage, Table};

/// A block ends after this many records, or with the one that brings it to this many bytes.
const BLOCK_RECORDS: usize = 2048;
const BLOCK_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct StoredRecord {
    pub table: &'static str,
    pub id: Name,
    /// Where it is defined: its id, where that is written.
    pub span: Span,
    /// The text of its script, in the order that it runs.
    pub script: Box<[Span]>,
    /// Its place in the order of reading, by which references know it until they are resolved.
    pub(super) number: u32,
    /// For each field in order of name: the name and then its CBOR, each after its length.
    /// A row has no names: each of its table's fields has a place, which may be empty.
    written: Box<[u8]>,
    storage: Option<Arc<Storage>>,
}

/// A record of a game file's table, apart from what all of them share.
#[derive(Clone)]
pub struct Row {
    id: Name,
    span: Span,
    written: Box<[u8]>,
}

impl Row {
    pub fn id(&self) -> &str {
        &self.id
    }

    /// `values` are in the order of the table's fields, defaults included.
    pub fn new(
        table: &Table,
        id: Name,
        span: Span,
        values: &[Option<Value>],
        scratch: &mut Vec<u8>,
    ) -> Self {
        scratch.clear();
        for (_, position) in &table.storage().columns {
            push_part(scratch, |out| {
                if let Some(value) = &values[*position] {
                    RecordWriter::new(out).value(value);
                }
            });
        }
        Self { id, span, written: scratch.as_slice().into() }
    }
}

impl StoredRecord {
    /// The positions of those of one table, among `sorted`.
    pub fn positions_of(sorted: &[Self], table: &str) -> Range<usize> {
        sorted.partition_point(|record| record.table < table)
            ..sorted.partition_point(|record| record.table <= table)
    }

    /// Those of one table, among `sorted`.
    pub fn of_table<'a>(sorted: &'a [Self], table: &str) -> &'a [Self] {
        &sorted[Self::positions_of(sorted, table)]
    }

    /// `encoded` is one more field, whose value is CBOR already. `defaults` stand in for the rest.
    pub(super) fn of_fields(
        (table, id, span): (&'static str, &str, Span),
        script: &[Span],
        fields: &Fields,
        mut encoded: Option<&(&str, Vec<u8>)>,
        defaults: Option<&Table>,
    ) -> Self {
        let mut written = Vec::with_capacity(256);
        for (name, value) in fields.iter() {
            if let Some((name, cbor)) = encoded.take_if(|(other, _)| *other < name) {
                push_field(&mut written, name, |out| out.extend(cbor));
            }
            push_field(&mut written, name, |out| RecordWriter::new(out).value(value));
        }
        if let Some((name, cbor)) = encoded {
            push_field(&mut written, name, |out| out.extend(cbor));
        }
        Self {
            table,
            id: id.into(),
            span,
            script: script.into(),
            number: 0,
            written: written.as_slice().into(),
            storage: defaults.map(|table| table.storage().clone()),
        }
    }

    pub fn of_row(table: &Table, row: Row) -> Self {
        let Row { id, span, written } = row;
        Self {
            table: table.name,
            id,
            span,
            script: Box::default(),
            number: 0,
            written,
            storage: Some(table.storage().clone()),
        }
    }

    /// The value of one field.
    pub fn get(&self, field: &str) -> Option<Value> {
        decode(self.encoded_fields().find(|(name, _)| *name == field.as_bytes())?.1)
    }

    /// What goes into the pack. It holds no position, so two spellings give equal fields.
    pub fn fields(&self) -> Fields {
        self.fields_but(None)
    }

    /// The same without one field, which is then not decoded.
    pub fn fields_but(&self, left_out: Option<&str>) -> Fields {
        let decoded = |(name, cbor)| {
            Some((String::from_utf8_lossy(name).into_owned(), decode::<Value>(cbor)?))
        };
        let wanted =
            self.encoded_fields().filter(|(name, _)| Some(*name) != left_out.map(str::as_bytes));
        wanted.filter_map(decoded).collect()
    }

    /// Appends its bytes in the pack: the CBOR of [`Self::fields`].
    pub fn encode(&self, out: &mut Vec<u8>) {
        let mut writer = RecordWriter::new(out);
        writer.start_map(self.encoded_fields().count());
        for (name, cbor) in self.encoded_fields() {
            writer.text(str::from_utf8(name).expect("it was stored from a `str`"));
            writer.encoded(cbor);
        }
    }

    /// The written fields and the defaults, in order of name.
    fn encoded_fields(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let (columns, defaults) = match &self.storage {
            Some(storage) => (&storage.columns[..], &storage.defaults[..]),
            None => Default::default(),
        };

        let (mut rest, mut columns) = (&self.written[..], columns.iter());
        let written = std::iter::from_fn(move || {
            let name = match columns.next() {
                Some((name, _)) => name.as_bytes(),
                None => take_part(&mut rest)?,
            };
            Some((name, take_part(&mut rest)?))
        });
        let mut written = written.filter(|(_, cbor)| !cbor.is_empty()).peekable();
        let mut defaults =
            defaults.iter().map(|(name, cbor)| (name.as_bytes(), cbor.as_slice())).peekable();
        std::iter::from_fn(move || {
            let Some(&(next, _)) = written.peek() else { return defaults.next() };
            match defaults.peek().map(|(name, _)| name.iter().cmp(next)) {
                Some(Ordering::Less) => defaults.next(),
                Some(Ordering::Equal) => defaults.next().and(written.next()),
                _ => written.next(),
            }
        })
    }

    /// The rows of a large table, cut into its blocks.
    pub fn blocks(mut rows: &[Self]) -> impl Iterator<Item = &[Self]> {
        std::iter::from_fn(move || {
            let mut bytes = 0;
            let fitting = rows.iter().take(BLOCK_RECORDS).take_while(|row| {
                let is_open = bytes < BLOCK_BYTES;
                bytes += row.id.len() + row.written.len();
                is_open
            });
            rows.split_off(..fitting.count()).filter(|block| !block.is_empty())
        })
    }
}

/// The bytes in the pack of one of a table's [blocks](StoredRecord::blocks).
pub fn encode_block(table: &Table, rows: &[StoredRecord]) -> Vec<u8> {
    let ids = Vec::from_iter(rows.iter().map(|row| row.id.as_str()));
    let id_fields = table.id_positions().iter().filter_map(|at| table.fields.get_index(*at));
    let id_fields = Vec::from_iter(id_fields.map(|(name, _)| name.as_str()));
    let columns = Vec::from_iter(table.storage().columns.iter().map(|(name, _)| name.as_str()));

    let mut rests = Vec::from_iter(rows.iter().map(|row| &row.written[..]));
    let mut cells = Vec::with_capacity(columns.len() * rows.len());
    for _ in &columns {
        cells.extend(rests.iter_mut().map(|rest| take_part(rest).expect("a row has each column")));
    }

    let mut bytes = Vec::with_capacity(BLOCK_BYTES);
    RecordWriter::new(&mut bytes).block(&ids, &id_fields, &columns, &cells);
    bytes
}

/// The same for records that are no rows of their table, and may have any keys.
pub fn encode_block_of_maps(records: &[StoredRecord]) -> Vec<u8> {
    let ids = Vec::from_iter(records.iter().map(|record| record.id.as_str()));
    let mut columns = BTreeMap::new();
    for (position, record) in records.iter().enumerate() {
        for (name, cbor) in record.encoded_fields() {
            let name = str::from_utf8(name).expect("it was stored from a `str`");
            columns.entry(name).or_insert_with(|| vec![&[][..]; records.len()])[position] = cbor;
        }
    }

    let (names, mut bytes) = (Vec::from_iter(columns.keys().copied()), Vec::new());
    let cells = Vec::from_iter(columns.into_values().flatten());
    RecordWriter::new(&mut bytes).block(&ids, &[], &names, &cells);
    bytes
}

fn push_field(out: &mut Vec<u8>, name: &str, value: impl FnOnce(&mut Vec<u8>)) {
    push_part(out, |out| out.extend(name.as_bytes()));
    push_part(out, value);
}

/// Stands for a length that follows in four bytes. A shorter one takes one.
const LONG: u8 = u8::MAX;

fn push_part(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    out.push(LONG);
    let start = out.len();
    write(out);
    let length = out.len() - start;
    if length < LONG.into() {
        out[start - 1] = length as u8;
    } else {
        out.extend((length as u32).to_le_bytes());
        out[start..].rotate_right(4);
    }
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = match bytes.split_first()? {
        (&LONG, rest) => rest
            .split_first_chunk()
            .map(|(length, rest)| (u32::from_le_bytes(*length) as usize, rest))?,
        (&length, rest) => (length.into(), rest),
    };
    let (part, rest) = rest.split_at_checked(length)?;
    *bytes = rest;
    Some(part)
}
