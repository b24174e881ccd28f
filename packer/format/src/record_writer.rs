//! Writes records and blocks. A record's hash is taken from its bytes, so each value has one form.

use std::convert::Infallible;

use half::f16;
use minicbor::Encoder;
use minicbor::data::Type;

use crate::{Fields, Value};

/// Appends CBOR to a vector.
pub struct RecordWriter<'a>(Encoder<&'a mut Vec<u8>>);

/// The bytes of one value.
pub fn encode(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    RecordWriter::new(&mut bytes).value(value);
    bytes
}

#[inline]
fn done<T>(written: Result<T, minicbor::encode::Error<Infallible>>) {
    written.map(drop).expect("writing to memory does not fail");
}

impl<'a> RecordWriter<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self(Encoder::new(out))
    }

    #[inline]
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Int(int) => done(self.0.i64(*int)),
            other => self.any_value(other),
        }
    }

    fn any_value(&mut self, value: &Value) {
        match value {
            Value::Null => done(self.0.null()),
            Value::Bool(flag) => done(self.0.bool(*flag)),
            Value::Int(int) => done(self.0.i64(*int)),
            Value::Float(float) => self.float(*float),
            Value::Text(text) => self.text(text),
            Value::List(items) => {
                self.start_list(items.len());
                for item in items {
                    self.value(item);
                }
            }
            Value::Map(fields) => self.fields(fields),
        }
    }

    pub fn fields(&mut self, fields: &Fields) {
        self.start_map(fields.iter().len());
        for (name, value) in fields.iter() {
            self.text(name);
            self.value(value);
        }
    }

    /// In the shortest form that loses nothing.
    fn float(&mut self, float: f64) {
        let single = float as f32;
        if f64::from(single) != float {
            done(self.0.f64(float));
        } else if f16::from_f32(single).to_f32() != single {
            done(self.0.f32(single));
        } else {
            done(self.0.f16(single));
        }
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        done(self.0.str(text));
    }

    /// The same for a text that is at hand as bytes.
    #[inline]
    pub fn utf8(&mut self, text: &[u8]) {
        done(self.0.str_len(text.len() as u64));
        self.encoded(text);
    }

    #[inline]
    pub fn start_list(&mut self, items: usize) {
        done(self.0.array(items as u64));
    }

    #[inline]
    pub fn start_map(&mut self, entries: usize) {
        done(self.0.map(entries as u64));
    }

    /// Values that are CBOR already.
    #[inline]
    pub fn encoded(&mut self, cbor: &[u8]) {
        self.0.writer_mut().extend_from_slice(cbor);
    }

    /// A run of a large table's records: `[ids, {field: values}]`. `id_fields` make up an id.
    /// `cells` has a run for each of the `columns`, with each record's CBOR, which may be empty.
    pub fn block(&mut self, ids: &[&str], id_fields: &[&str], columns: &[&str], cells: &[&[u8]]) {
        let runs = || columns.iter().zip(cells.chunks(ids.len()));
        let holds_numbers = |field: &&str| {
            runs().any(|(name, run)| name == field && run.iter().all(|cell| is_whole_number(cell)))
        };

        self.start_list(2);
        // Ids that are made of whole numbers would double the size of most tables.
        if !id_fields.is_empty() && id_fields.iter().all(holds_numbers) {
            self.start_map(1);
            self.text("fields");
            self.texts(id_fields);
        } else {
            self.texts(ids);
        }

        self.start_map(columns.len());
        for (name, run) in runs() {
            self.text(name);
            self.start_list(run.len());
            for cell in run {
                if cell.is_empty() {
                    done(self.0.null());
                } else {
                    self.encoded(cell);
                }
            }
        }
    }

    fn texts(&mut self, texts: &[&str]) {
        self.start_list(texts.len());
        for text in texts {
            self.text(text);
        }
    }
}

fn is_whole_number(cbor: &[u8]) -> bool {
    use Type::{I8, I16, I32, I64, U8, U16, U32, U64};
    matches!(
        minicbor::Decoder::new(cbor).datatype(),
        Ok(U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64)
    )
}
