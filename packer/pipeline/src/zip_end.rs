//! The record that ends a zip. Our zip library passes over faults in it that other unpackers refuse.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const END: usize = 22;
const LOCATOR: usize = 20;
const END_64: usize = 56;

/// Whether it says that the zip is one part, with `entries` in an index that runs from
/// `index_start` up to the record itself.
pub(crate) fn is_sound(zip: &mut File, entries: u64, index_start: u64) -> io::Result<bool> {
    let longest = (END_64 + LOCATOR + END) as u64 + u64::from(u16::MAX);
    let tail_start = zip.seek(SeekFrom::End(0))?.saturating_sub(longest);
    zip.seek(SeekFrom::Start(tail_start))?;
    let mut tail = Vec::new();
    zip.read_to_end(&mut tail)?;
    let number = |at: usize, size: usize| {
        tail[at..at + size].iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte))
    };
    let ends_here = |at: &usize| {
        tail[*at..].starts_with(b"PK\x05\x06")
            && (at + END) as u64 + number(at + 20, 2) <= tail.len() as u64
    };
    let Some(end) = (0..(tail.len() + 1).saturating_sub(END)).rfind(ends_here) else {
        return Ok(false);
    };
    let end_64 =
        end.checked_sub(LOCATOR + END_64).filter(|at| tail[*at..].starts_with(b"PK\x06\x06"));
    let index_end = tail_start + end_64.unwrap_or(end) as u64;
    // The two disk numbers, the two counts, and the index's size and start.
    let wanted = [0, 0, entries, entries, index_end.saturating_sub(index_start), index_start];
    let short = [(4, 2), (6, 2), (8, 2), (10, 2), (12, 4), (16, 4)].into_iter().zip(wanted).all(
        |((at, size), wanted)| {
            let found = number(end + at, size);
            found == wanted || end_64.is_some() && found == (1 << (8 * size)) - 1
        },
    );
    let long = end_64.is_none_or(|start| {
        let fields = [(16, 4), (20, 4), (24, 8), (32, 8), (40, 8), (48, 8)];
        fields
            .into_iter()
            .zip(wanted)
            .all(|((at, size), wanted)| number(start + at, size) == wanted)
            && number(start + END_64 + 8, 8) == index_end
    });
    Ok(short && long)
}
