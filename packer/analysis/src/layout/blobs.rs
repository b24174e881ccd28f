//! How each file is stored. It depends on the bytes alone, as the outputs must.

use std::io::Write;
use std::path::Path;

use flate2::write::DeflateEncoder;
use modpacker_core::{Content, Format};
use modpacker_format::Hash;
use modpacker_format::internal::{Blob, HashingWriter};

use crate::{Error, IoContext, Shipped};

/// Below this, deflate cannot pay for its own header.
const TINY: usize = 128;
const SAMPLE: usize = 4096;

/// Raw deflate at a level from 1 to 12. `None` if the result would be longer than `at_most`.
pub type Deflate = fn(bytes: &[u8], level: i32, at_most: usize) -> Option<Vec<u8>>;

/// The positions of the files in the order of their blobs. Text is edited most, so it goes last:
/// an edit then moves none of the art.
pub fn order(files: &[Shipped]) -> Vec<usize> {
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by_key(|at| files[*at].facts.content == Content::Text);
    order
}

/// Deflates `bytes` at `level`, and keeps the result if it is smaller.
pub fn store(hash: Hash, level: Option<i32>, bytes: Vec<u8>, deflate: Deflate) -> (Blob, Vec<u8>) {
    let (blob, deflated) = try_deflate(hash, level, &bytes, deflate);
    (blob, deflated.unwrap_or(bytes))
}

pub(super) fn try_deflate(
    hash: Hash,
    level: Option<i32>,
    bytes: &[u8],
    deflate: Deflate,
) -> (Blob, Option<Vec<u8>>) {
    let size = bytes.len() as u64;
    let deflated = match level {
        Some(level) if bytes.len() >= TINY => deflate(bytes, level, bytes.len() - 1),
        _ => None,
    };
    let blob =
        Blob { size, hash, deflated: deflated.as_ref().map(|it| (it.len() as u64, Hash::of(it))) };
    (blob, deflated)
}

/// For a file of up to [`IN_MEMORY`](crate::IN_MEMORY) `bytes`.
pub fn store_file(file: &Shipped, bytes: Vec<u8>, deflate: Deflate) -> (Blob, Vec<u8>) {
    store(file.facts.hash, level(&file.facts.content, &bytes, deflate), bytes, deflate)
}

/// How hard to deflate a file, if at all.
fn level(content: &Content, bytes: &[u8], deflate: Deflate) -> Option<i32> {
    // Most PNGs are packed tight already, and a few were saved with little compression or none.
    let loose = || {
        let middle = &bytes[bytes.len().saturating_sub(SAMPLE) / 2..];
        let sample = &middle[..middle.len().min(SAMPLE)];
        deflate(sample, 1, sample.len() * 92 / 100).is_some()
    };
    match content.format() {
        Some(Format::Ogg | Format::Mp3 | Format::Flac | Format::Mp4 | Format::WebP) => None,
        Some(Format::Png | Format::Jpeg | Format::Gif) if !loose() => None,
        // On these, higher levels take twice the time to gain about a hundredth.
        Some(Format::Wav | Format::Bmp | Format::Tga) => Some(1),
        _ if *content == Content::Text => Some(5),
        _ => Some(2),
    }
}

/// For a larger file. Hands `each` its bytes piece by piece, and writes its stored form to any
/// `out`, whose path names it in errors.
pub fn stream_file(
    file: &Shipped,
    out: Option<(&mut dyn Write, &Path)>,
    deflate: Deflate,
    mut each: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<Blob, Error> {
    let (mut plain, path) = out.unzip();
    let path = path.unwrap_or(&file.source);
    let mut encoder = None;
    let mut is_first = true;
    file.stream(|piece| {
        let shrinks = || {
            level(&file.facts.content, piece, deflate).is_some()
                && deflate(piece, 1, piece.len() * 98 / 100).is_some()
        };
        if is_first && plain.is_some() && shrinks() {
            let compression = flate2::Compression::new(5);
            encoder =
                plain.take().map(|out| DeflateEncoder::new(HashingWriter::new(out), compression));
        }
        is_first = false;

        if let Some(encoder) = &mut encoder {
            encoder.write_all(piece).context("write", path)?;
        } else if let Some(out) = &mut plain {
            out.write_all(piece).context("write", path)?;
        }
        each(piece)
    })?;

    let finished = encoder.map(DeflateEncoder::finish).transpose().context("write", path)?;
    let deflated = finished.map(HashingWriter::finish);
    Ok(Blob { size: file.facts.size, hash: file.facts.hash, deflated })
}
