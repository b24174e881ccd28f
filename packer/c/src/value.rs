//! Records and lists as a tree that C can walk.

use std::ffi::c_char;
use std::ptr;

use modpacker_format::Value as Source;

use crate::boundary::text;

/// What a value is.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Null, or a key that a map does not have.
    Null,
    /// `integer` is 1 or 0.
    Bool,
    /// `integer` has it, and `number` the nearest to it.
    Int,
    /// `number` has it. A whole one is usually an `INT`, whatever its field's type is.
    Float,
    /// `text` has its `length` bytes.
    Text,
    /// `items` has its `count` items.
    List,
    /// The same, each with its `key`, sorted by that.
    Map,
}

/// A record, or a part of one. What its kind does not use is 0 or "". Only read it, and free the
/// one that a function gave you with `modpacker_value_free`, which frees its items too.
#[repr(C)]
pub struct Value {
    /// A whole number, or a flag.
    pub integer: i64,
    /// Any number.
    pub number: f64,
    /// It ends in a zero byte, which `length` does not count.
    pub text: *const c_char,
    /// In bytes.
    pub length: usize,
    /// What the map that holds this value calls it.
    pub key: *const c_char,
    /// In bytes.
    pub key_length: usize,
    /// Those of a list or a map.
    pub items: *const Value,
    /// Of the items.
    pub count: usize,
    /// Which of the above it has.
    pub kind: Kind,
}

const EMPTY: *const c_char = c"".as_ptr();
const NULL: Value = Value {
    integer: 0,
    number: 0.0,
    text: EMPTY,
    length: 0,
    key: EMPTY,
    key_length: 0,
    items: ptr::null(),
    count: 0,
    kind: Kind::Null,
};

// SAFETY: a value owns all that it points to, and nothing changes that.
unsafe impl Sync for Value {}

/// A text may hold a zero byte, so this is no `CString`.
fn leak_text(text: &str) -> (*const c_char, usize) {
    if text.is_empty() {
        return (EMPTY, 0);
    }
    let bytes = [text.as_bytes(), &[0]].concat().into_boxed_slice();
    (Box::into_raw(bytes).cast(), text.len())
}

impl Value {
    pub(crate) fn of(source: Source) -> Self {
        Self::new("", &source)
    }

    pub(crate) fn new(key: &str, source: &Source) -> Self {
        let mut value = NULL;
        (value.key, value.key_length) = leak_text(key);
        value.number = source.as_float().unwrap_or(0.0);

        match source {
            Source::Bool(flag) => (value.kind, value.integer) = (Kind::Bool, i64::from(*flag)),
            Source::Int(integer) => (value.kind, value.integer) = (Kind::Int, *integer),
            Source::Float(_) => value.kind = Kind::Float,
            Source::Text(text) => {
                value.kind = Kind::Text;
                (value.text, value.length) = leak_text(text);
            }
            Source::List(items) => {
                value.hold(Kind::List, items.iter().map(|it| Self::new("", it)).collect());
            }
            Source::Map(fields) => {
                value.hold(Kind::Map, fields.iter().map(|(key, it)| Self::new(key, it)).collect());
            }
            _ => {}
        }
        value
    }

    /// `entries` are sorted by their keys.
    pub(crate) fn map(entries: Vec<Self>) -> Self {
        let mut value = NULL;
        value.hold(Kind::Map, entries);
        value
    }

    fn hold(&mut self, kind: Kind, items: Vec<Self>) {
        (self.kind, self.count) = (kind, items.len());
        if !items.is_empty() {
            self.items = Box::into_raw(items.into_boxed_slice()).cast();
        }
    }

    fn get(&self, key: &str) -> Option<&Self> {
        if self.kind != Kind::Map || self.count == 0 {
            return None;
        }

        // SAFETY: `hold` has made `items` of so many values.
        let items = unsafe { std::slice::from_raw_parts(self.items, self.count) };
        // SAFETY: `leak_text` has made each key of so many bytes.
        let key_of =
            |it: &Self| unsafe { std::slice::from_raw_parts(it.key.cast(), it.key_length) };
        items.get(items.binary_search_by_key(&key.as_bytes(), key_of).ok()?)
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        for (text, length) in [(self.text, self.length), (self.key, self.key_length)] {
            if length > 0 {
                let bytes = ptr::slice_from_raw_parts_mut(text.cast::<u8>().cast_mut(), length + 1);
                // SAFETY: `leak_text` has leaked this box, and C only reads it.
                drop(unsafe { Box::from_raw(bytes) });
            }
        }

        if self.count > 0 {
            let items = ptr::slice_from_raw_parts_mut(self.items.cast_mut(), self.count);
            // SAFETY: `hold` has leaked this box, and C only reads it.
            drop(unsafe { Box::from_raw(items) });
        }
    }
}

/// What a map has under `key`, which the map still owns. It is never NULL: for anything that is
/// not there, it is a value of the kind `MODPACKER_KIND_NULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_get(map: Option<&Value>, key: *const c_char) -> &Value {
    static ABSENT: Value = NULL;
    // SAFETY: the header's rule for texts.
    let key = unsafe { text(key) }.ok();
    map.zip(key).and_then(|(map, key)| map.get(key)).unwrap_or(&ABSENT)
}

/// Frees a value that a function gave as its result.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_value_free(value: Option<Box<Value>>) {
    drop(value);
}
