//! Writes CBOR, and what stands around a pack's blobs.
#![allow(unreachable_pub, reason = "only the feature `internal` exports it")]

use std::io::{self, Write};

use serde::Serialize;

use crate::hash::HashingWriter;
use crate::layout::MAGIC;

pub(crate) fn write_header(out: &mut impl Write, format: u32) -> io::Result<()> {
    out.write_all(&MAGIC)?;
    out.write_all(&format.to_le_bytes())
}

/// Ends a pack: the index, its length and its hash.
pub(crate) fn write_index(out: &mut dyn Write, index: &impl Serialize) -> io::Result<()> {
    let mut hashed = io::BufWriter::with_capacity(64 << 10, HashingWriter::new(&mut *out));
    ciborium::into_writer(index, &mut hashed).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        other => io::Error::other(other.to_string()),
    })?;
    let (length, hash) = hashed.into_inner().map_err(io::IntoInnerError::into_error)?.finish();
    out.write_all(&length.to_le_bytes())?;
    out.write_all(hash.as_bytes())
}

/// The bytes of a record, which its hash is taken from.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

/// Appends the bytes that [`encode`] gives.
pub fn encode_into(value: &impl Serialize, out: &mut Vec<u8>) {
    ciborium::into_writer(value, out).expect("writing to memory does not fail");
}
