//! A record once it is read: its fields as bytes, which take a tenth of the memory of a tree.

use std::cmp::Ordering;

use modpacker_format::internal::{decode, encode_into};
use modpacker_format::{Fields, Value};

use super::record::Record;
use super::{Name, Span};
use crate::schema::Table;

const CBOR_NEGATIVE: u8 = 1;
const CBOR_TEXT: u8 = 3;
const CBOR_LIST: u8 = 4;
const CBOR_MAP: u8 = 5;
const CBOR_NULL: u8 = 0xf6;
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
    /// The table whose defaults stand in for the other fields.
    defaults: Option<&'static Table>,
}

/// A record of a game file's table, apart from what all of them share.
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
        table: &'static Table,
        id: Name,
        span: Span,
        values: &[Option<Value>],
        scratch: &mut Vec<u8>,
    ) -> Self {
        scratch.clear();
        for (_, position) in table.sorted_fields() {
            push_part(scratch, |out| values[*position].iter().for_each(|it| encode_into(it, out)));
        }
        Self { id, span, written: scratch.as_slice().into() }
    }
}

impl StoredRecord {
    pub fn of(record: &Record) -> Self {
        if let Some(frozen) = &record.frozen {
            return frozen.stored.clone();
        }
        let mut written = Vec::with_capacity(256);
        let mut encoded = record.encoded.as_ref();
        for (name, value) in record.fields.iter() {
            if let Some((name, cbor)) = encoded.take_if(|(other, _)| *other < name) {
                push_field(&mut written, name, |out| out.extend(cbor));
            }
            push_field(&mut written, name, |out| encode_into(value, out));
        }
        if let Some((name, cbor)) = encoded {
            push_field(&mut written, name, |out| out.extend(cbor));
        }
        Self {
            table: record.table,
            id: record.id.as_str().into(),
            span: record.span,
            script: record.script.as_slice().into(),
            number: 0,
            written: written.as_slice().into(),
            defaults: record.defaults,
        }
    }

    pub fn of_row(name: &'static str, table: &'static Table, row: Row) -> Self {
        let Row { id, span, written } = row;
        Self {
            table: name,
            id,
            span,
            script: Box::default(),
            number: 0,
            written,
            defaults: Some(table),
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
        let (start, mut count) = (out.len(), 0);
        for (name, cbor) in self.encoded_fields() {
            push_head(out, CBOR_TEXT, name.len());
            out.extend(name);
            out.extend(cbor);
            count += 1;
        }
        let end = out.len();
        push_head(out, CBOR_MAP, count);
        let head = out.len() - end;
        out[start..].rotate_right(head);
    }

    /// The written fields and the defaults, in order of name.
    fn encoded_fields(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut rest = &self.written[..];
        let of_row = self.defaults.filter(|table| table.source.is_some());
        let mut names = of_row.map(|table| table.sorted_fields().iter());
        let written = std::iter::from_fn(move || {
            let name = match &mut names {
                Some(names) => names.next()?.0.as_bytes(),
                None => take_part(&mut rest)?,
            };
            Some((name, take_part(&mut rest)?))
        });
        let mut written = written.filter(|(_, cbor)| !cbor.is_empty()).peekable();
        let defaults = self.defaults.filter(|_| of_row.is_none());
        let defaults = defaults.map_or(&[][..], Table::encoded_defaults).iter();
        let mut defaults =
            defaults.map(|(name, cbor)| (name.as_bytes(), cbor.as_slice())).peekable();
        std::iter::from_fn(move || {
            let Some(&(next, _)) = written.peek() else { return defaults.next() };
            match defaults.peek().map(|(name, _)| name.iter().cmp(next)) {
                Some(Ordering::Less) => defaults.next(),
                Some(Ordering::Equal) => defaults.next().and(written.next()),
                _ => written.next(),
            }
        })
    }
}

impl StoredRecord {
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

/// The CBOR of `[ids, {field: values}]`, with null where a row lacks a field.
pub fn encode_block(table: &'static Table, rows: &[StoredRecord]) -> Vec<u8> {
    let push_text = |out: &mut Vec<u8>, text: &str| {
        push_head(out, CBOR_TEXT, text.len());
        out.extend(text.as_bytes());
    };
    let mut out = Vec::with_capacity(BLOCK_BYTES);
    push_head(&mut out, CBOR_LIST, 2);
    // Ids that are made of whole numbers would double the size of most tables.
    let id = table.source.iter().flat_map(|source| &source.id);
    let id: Vec<_> = id.filter_map(|position| table.fields.get_index(*position)).collect();
    let is_number = |row: &StoredRecord, name: &str| {
        let value = row.encoded_fields().find(|(known, _)| *known == name.as_bytes());
        value.is_some_and(|(_, cbor)| cbor[0] >> 5 <= CBOR_NEGATIVE)
    };
    if !id.is_empty() && rows.iter().all(|row| id.iter().all(|(name, _)| is_number(row, name))) {
        push_head(&mut out, CBOR_MAP, 1);
        push_text(&mut out, "fields");
        push_head(&mut out, CBOR_LIST, id.len());
        id.iter().for_each(|(name, _)| push_text(&mut out, name));
    } else {
        push_head(&mut out, CBOR_LIST, rows.len());
        rows.iter().for_each(|row| push_text(&mut out, &row.id));
    }
    push_head(&mut out, CBOR_MAP, table.fields.len());
    let mut rests: Vec<_> = rows.iter().map(|row| &row.written[..]).collect();
    for (name, _) in table.sorted_fields() {
        push_text(&mut out, name);
        push_head(&mut out, CBOR_LIST, rows.len());
        for rest in &mut rests {
            out.extend(take_part(rest).filter(|cbor| !cbor.is_empty()).unwrap_or(&[CBOR_NULL]));
        }
    }
    out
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

/// The CBOR of a list of `count` items, given theirs one after another.
pub fn encode_list(count: usize, items: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(items.len() + 5);
    push_head(&mut out, CBOR_LIST, count);
    out.extend(items);
    out
}

fn push_head(out: &mut Vec<u8>, kind: u8, length: usize) {
    let bytes = (length as u32).to_be_bytes();
    let (size, rest) = match length {
        0..24 => (bytes[3], &bytes[4..]),
        24..0x100 => (24, &bytes[3..]),
        0x100..0x1_0000 => (25, &bytes[2..]),
        _ => (26, &bytes[..]),
    };
    out.push(kind << 5 | size);
    out.extend(rest);
}
