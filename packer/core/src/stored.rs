//! A record once it is read: its fields as bytes, which take a tenth of the memory of a tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_format::internal::{RecordWriter, decode};
use modpacker_format::{Fields, Value};

use super::{Name, Span};
use crate::schema::{DefaultValue, Storage, Table};

/// A block ends after this many records, or with the one that brings it to this many bytes.
const BLOCK_RECORDS: usize = 2048;
const BLOCK_BYTES: usize = 64 << 10;
/// Rows share a store until it has this many bytes.
const STORE_BYTES: usize = 32 << 10;

#[derive(Clone, Debug)]
pub struct StoredRecord {
    pub table: &'static str,
    pub id: Name,
    /// Where it is defined: its id, where that is written.
    pub span: Span,
    /// Where its part of the store's bytes starts.
    start: u32,
    store: Arc<Store>,
}

/// The fields of one record, or of a run of a game file's rows.
#[derive(Debug)]
struct Store {
    /// A part for each record. That has, for each field in order of name, a part with the name and
    /// one with its CBOR. A row has no names: each of its table's fields has a part, which may be empty.
    bytes: Box<[u8]>,
    script: Box<[Span]>,
    storage: Option<Arc<Storage>>,
}

/// Some of a record's fields.
enum FieldRun<'a> {
    /// A name and its CBOR.
    Written(&'a [u8], &'a [u8]),
    /// One or more, and all the encoded defaults of the table.
    Defaults(&'a [DefaultValue], &'a [u8]),
}

/// Makes the records of a game file's table.
pub struct RowWriter<'a> {
    table: &'a Table,
    records: Vec<StoredRecord>,
    /// The rows that have no store yet, each with its start in `bytes`.
    waiting: Vec<(Name, Span, u32)>,
    bytes: Vec<u8>,
}

impl<'a> RowWriter<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, records: Vec::new(), waiting: Vec::new(), bytes: Vec::new() }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.records.reserve_exact(rows);
    }

    pub fn count(&self) -> usize {
        self.records.len() + self.waiting.len()
    }

    /// `value` gives that of the field at a position, defaults included.
    pub fn push<'v>(&mut self, id: Name, span: Span, value: impl Fn(usize) -> Option<&'v Value>) {
        self.waiting.push((id, span, self.bytes.len() as u32));
        push_part(&mut self.bytes, |out| {
            for (_, position) in &self.table.storage().columns {
                push_part(out, |out| {
                    if let Some(value) = value(*position) {
                        RecordWriter::new(out).value(value);
                    }
                });
            }
        });

        if self.bytes.len() >= STORE_BYTES {
            self.close_store();
        }
    }

    fn close_store(&mut self) {
        let store = Arc::new(Store {
            bytes: self.bytes.as_slice().into(),
            script: Box::default(),
            storage: Some(self.table.storage().clone()),
        });
        self.bytes.clear();

        let table = self.table.name;
        let record =
            |(id, span, start)| StoredRecord { table, id, span, start, store: store.clone() };
        self.records.extend(self.waiting.drain(..).map(record));
    }

    pub fn finish(mut self) -> Vec<StoredRecord> {
        self.close_store();
        self.records.shrink_to_fit();
        self.records
    }
}

impl StoredRecord {
    /// `encoded` is one more field, whose value is CBOR already. `defaults` stand in for the rest.
    pub(super) fn of_fields(
        (table, id, span): (&'static str, &str, Span),
        script: &[Span],
        fields: &Fields,
        mut encoded: Option<&(&str, Vec<u8>)>,
        defaults: Option<&Table>,
    ) -> Self {
        let mut bytes = Vec::with_capacity(256 + encoded.map_or(0, |(_, cbor)| cbor.len()));
        push_part(&mut bytes, |out| {
            for (name, value) in fields.iter() {
                if let Some((name, cbor)) = encoded.take_if(|(other, _)| *other < name) {
                    push_field(out, name, |out| out.extend_from_slice(cbor));
                }
                push_field(out, name, |out| RecordWriter::new(out).value(value));
            }
            if let Some((name, cbor)) = encoded {
                push_field(out, name, |out| out.extend_from_slice(cbor));
            }
        });

        let store = Store {
            bytes: bytes.as_slice().into(),
            script: script.into(),
            storage: defaults.map(|table| table.storage().clone()),
        };
        Self { table, id: id.into(), span, start: 0, store: store.into() }
    }

    /// The text of its script, in the order that it runs.
    pub fn script(&self) -> &[Span] {
        &self.store.script
    }

    /// The value of one field.
    pub fn get(&self, field: &str) -> Option<Value> {
        let mut found = None;
        self.each_field(|name, cbor| {
            if name == field.as_bytes() {
                found = decode(cbor);
            }
        });
        found
    }

    /// What goes into the pack. It holds no position, so two spellings give equal fields.
    pub fn fields(&self) -> Fields {
        self.fields_but(None)
    }

    /// The same without one field, which is then not decoded.
    pub fn fields_but(&self, left_out: Option<&str>) -> Fields {
        let mut fields = Vec::new();
        self.each_field(|name, cbor| {
            if Some(as_text(name)) != left_out
                && let Some(value) = decode::<Value>(cbor)
            {
                fields.push((as_text(name).to_owned(), value));
            }
        });
        fields.into_iter().collect()
    }

    /// Appends its bytes in the pack: the CBOR of [`Self::fields`].
    pub fn encode(&self, out: &mut Vec<u8>) {
        self.encode_written(self.written(), out);
    }

    /// Hands `each` those of several records in turn.
    pub fn encode_each(records: &[Self], mut each: impl FnMut(&[u8])) {
        // Sorted records lie all over the memory. In a loop of its own, their fetches overlap.
        let written = Vec::from_iter(records.iter().map(Self::written));

        let mut bytes = Vec::new();
        for (record, written) in records.iter().zip(written) {
            bytes.clear();
            record.encode_written(written, &mut bytes);
            each(&bytes);
        }
    }

    fn encode_written(&self, written: &[u8], out: &mut Vec<u8>) {
        let (start, mut count) = (out.len(), 0);
        self.each_run(written, |run| match run {
            FieldRun::Written(name, cbor) => {
                let mut writer = RecordWriter::new(out);
                writer.utf8(name);
                writer.encoded(cbor);
                count += 1;
            }
            FieldRun::Defaults(defaults, encoded) => {
                let last = &defaults[defaults.len() - 1];
                out.extend_from_slice(&encoded[defaults[0].start..last.value.end]);
                count += defaults.len();
            }
        });

        // Only now is the number of fields known, which stands before them.
        let end = out.len();
        RecordWriter::new(out).start_map(count);
        let head = out.len() - end;
        out[start..].rotate_right(head);
    }

    fn written(&self) -> &[u8] {
        take_part(&mut &self.store.bytes[self.start as usize..]).expect("each record has a part")
    }

    /// Hands `each` the name and the CBOR of the written fields and of the defaults, in order of name.
    fn each_field<'a>(&'a self, mut each: impl FnMut(&'a [u8], &'a [u8])) {
        self.each_run(self.written(), |run| match run {
            FieldRun::Written(name, cbor) => each(name, cbor),
            FieldRun::Defaults(defaults, encoded) => {
                for DefaultValue { name, value, .. } in defaults {
                    each(name.as_bytes(), &encoded[value.clone()]);
                }
            }
        });
    }

    fn each_run<'a>(&'a self, written: &'a [u8], mut each: impl FnMut(FieldRun<'a>)) {
        let (columns, mut defaults, encoded) = match &self.store.storage {
            Some(it) => (&it.columns[..], &it.defaults[..], &it.encoded_defaults[..]),
            None => Default::default(),
        };

        let (mut rest, mut columns) = (written, columns.iter());
        while let Some(name) =
            columns.next().map(|(name, _)| name.as_bytes()).or_else(|| take_part(&mut rest))
        {
            let cbor = take_part(&mut rest).expect("each name has its part");
            if cbor.is_empty() {
                continue;
            }

            let order = |default: &DefaultValue| default.name.bytes().cmp(name.iter().copied());
            let count = defaults.iter().take_while(|default| order(default).is_lt()).count();
            if count > 0 {
                each(FieldRun::Defaults(&defaults[..count], encoded));
            }
            let is_replaced = defaults.get(count).is_some_and(|default| order(default).is_eq());
            defaults = &defaults[count + usize::from(is_replaced)..];
            each(FieldRun::Written(name, cbor));
        }

        if !defaults.is_empty() {
            each(FieldRun::Defaults(defaults, encoded));
        }
    }

    /// The rows of a large table, cut into its blocks.
    pub fn blocks(mut rows: &[Self]) -> impl Iterator<Item = &[Self]> {
        std::iter::from_fn(move || {
            let mut bytes = 0;
            let fitting = rows.iter().take(BLOCK_RECORDS).take_while(|row| {
                let is_open = bytes < BLOCK_BYTES;
                bytes += row.id.len() + row.written().len();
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

    let mut rests = Vec::from_iter(rows.iter().map(StoredRecord::written));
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
        record.each_field(|name, cbor| {
            let column = columns.entry(as_text(name));
            column.or_insert_with(|| vec![&[][..]; records.len()])[position] = cbor;
        });
    }

    let (names, mut bytes) = (Vec::from_iter(columns.keys().copied()), Vec::new());
    let cells = Vec::from_iter(columns.into_values().flatten());
    RecordWriter::new(&mut bytes).block(&ids, &[], &names, &cells);
    bytes
}

fn as_text(name: &[u8]) -> &str {
    str::from_utf8(name).expect("it was stored from a `str`")
}

fn push_field(out: &mut Vec<u8>, name: &str, value: impl FnOnce(&mut Vec<u8>)) {
    push_part(out, |out| out.extend_from_slice(name.as_bytes()));
    push_part(out, value);
}

/// Stands for a length that follows in four bytes. A shorter one takes one.
const LONG: u8 = u8::MAX;

#[inline]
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

#[inline]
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
