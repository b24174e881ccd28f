//! The compressor of packs and patches.

use libdeflater::{CompressionLvl, Compressor};

/// Raw deflate at a level from 1 to 12. `None` if the result would be longer than `at_most`.
pub fn deflate(bytes: &[u8], level: i32, at_most: usize) -> Option<Vec<u8>> {
    let mut out = vec![0; at_most];
    let length =
        Compressor::new(CompressionLvl::new(level).ok()?).deflate_compress(bytes, &mut out).ok()?;
    out.truncate(length);
    out.shrink_to_fit();
    Some(out)
}
