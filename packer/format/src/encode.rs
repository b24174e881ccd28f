//! Writes CBOR.
#![allow(unreachable_pub, reason = "only the feature `internal` exports it")]

use serde::Serialize;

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
