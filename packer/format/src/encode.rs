//! Writes CBOR, and what stands around a pack's blobs.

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
    let mut hashed = HashingWriter::new(&mut *out);
    hashed.write_all(&serialize(index))?;

    let (length, hash) = hashed.finish();
    out.write_all(&length.to_le_bytes())?;
    out.write_all(hash.as_bytes())
}

/// The CBOR of an index or the like. It is not for records, whose fractions have a shorter form.
pub fn serialize(value: &impl Serialize) -> Vec<u8> {
    let mut serializer = minicbor_serde::Serializer::new(Vec::new());
    serializer.serialize_unit_as_null(true);
    value.serialize(&mut serializer).expect("writing to memory does not fail");
    serializer.into_encoder().into_writer()
}
