//! A record once it is read: its fields as bytes, which take a tenth of the memory of a tree.

use std::cmp::Ordering;

use modpacker_format::internal::{decode, encode_into};
use modpacker_format::{Fields, Value};
use modpacker_schemas::Table;

use super::record::Record;
use super::{Name, Span};

const CBOR_TEXT: u8 = 3;
const CBOR_LIST: u8 = 4;
const CBOR_MAP: u8 = 5;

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
    written: Box<[u8]>,
    /// The table whose defaults stand in for the other fields.
    defaults: Option<&'static Table>,
}

impl StoredRecord {
    pub(super) fn of(record: &Record) -> Self {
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

    /// The value of one field.
    pub fn get(&self, field: &str) -> Option<Value> {
        decode(self.encoded_fields().find(|(name, _)| *name == field.as_bytes())?.1)
    }

    /// What goes into the pack. It holds no position, so two spellings give equal fields.
    pub fn fields(&self) -> Fields {
        let decoded = |(name, cbor)| {
            Some((String::from_utf8_lossy(name).into_owned(), decode::<Value>(cbor)?))
        };
        self.encoded_fields().filter_map(decoded).collect()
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
        let mut written =
            std::iter::from_fn(move || Some((take_part(&mut rest)?, take_part(&mut rest)?)))
                .peekable();
        let defaults = self.defaults.map_or(&[][..], Table::encoded_defaults).iter();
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
pub(crate) fn encode_list(count: usize, items: &[u8]) -> Vec<u8> {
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
