//! What the map editor's `.obl`, `.mon` and `.ter` files hold.

use std::ops::Range;

use modpacker_core::{CodePage, Source};
use modpacker_format::Fields;

/// A file of records of one size. A record's place is its number; it is free if it starts with 0.
pub(super) struct Layout {
    pub table: &'static str,
    pub extension: &'static str,
    pub size: usize,
    pub count: usize,
    pub read: fn(&[u8], Option<CodePage>) -> Fields,
}

pub(super) const LINKS: Layout =
    Layout { table: "links", extension: "obl", size: 800, count: 256, read: link };
pub(super) const PLACEMENTS: Layout =
    Layout { table: "placements", extension: "mon", size: 276, count: 1000, read: placement };
/// Where a link has its name.
pub(super) const LINK_NAME: Range<usize> = 192..320;

impl Layout {
    /// The records in use, with their numbers.
    pub(super) fn records(&self, bytes: &[u8], page: Option<CodePage>) -> Vec<(i64, Fields)> {
        let records = (0..).zip(bytes.chunks_exact(self.size).take(self.count));
        records
            .filter(|(_, record)| int(record, 0) != 0)
            .map(|(number, record)| (number, (self.read)(record, page)))
            .collect()
    }
}

pub(super) fn int(bytes: &[u8], at: usize) -> i32 {
    bytes
        .get(at..)
        .and_then(|rest| rest.first_chunk())
        .map_or(0, |bytes| i32::from_le_bytes(*bytes))
}

/// A C string in a field of `size` bytes. Stale bytes may follow its end.
pub(super) fn text(bytes: &[u8], at: usize, size: usize, page: Option<CodePage>) -> String {
    let field = bytes.get(at..at + size).unwrap_or_default();
    Source::decode_with(field.split(|byte| *byte == 0).next().unwrap_or_default(), page).text
}

fn ints<const N: usize>(record: &[u8], offsets: [(&'static str, usize); N]) -> Fields {
    offsets.into_iter().map(|(name, at)| (name, int(record, at))).collect()
}

fn link(record: &[u8], page: Option<CodePage>) -> Fields {
    let offsets = [
        ("icon", 4),
        ("x", 8),
        ("y", 12),
        ("kind", 16),
        ("difficulty", 104),
        ("theme", 108),
        ("weather", 408),
        ("effect", 412),
        ("token", 420),
    ];
    let mut link =
        ints(record, offsets).with("name", text(record, LINK_NAME.start, LINK_NAME.len(), page));
    for (name, at) in [("background", 112), ("music", 320)] {
        let file = text(record, at, 80, page);
        if !file.trim().is_empty() {
            link.insert(name, file);
        }
    }

    // The fields that a kind does not use hold stale numbers.
    match int(record, 16) {
        1 | 4 => link.with("scene", int(record, 100)),
        2 => link.with("to_map", int(record, 404)).with("to_link", int(record, 100)),
        _ => link,
    }
}

fn placement(record: &[u8], _: Option<CodePage>) -> Fields {
    ints(record, [("monster", 0), ("x", 4), ("y", 8), ("radius", 12)])
}

/// The terrains in a `.ter` file: the palette indices of an uncompressed 8-bit bitmap.
pub(super) fn painted(bitmap: &[u8]) -> Vec<i64> {
    let size = |at| int(bitmap, at).unsigned_abs() as usize;
    let (start, width, height) = (size(10), size(18), size(22));
    if bitmap.get(28..34) != Some(&[8, 0, 0, 0, 0, 0]) || width == 0 {
        return Vec::new();
    }
    // The editor paints ten terrains. Real files hold a stray byte or two above those.
    let mut seen = [false; 10];
    // The padding at the end of a row holds stale bytes.
    let rows = bitmap.get(start..).unwrap_or_default().chunks(width.next_multiple_of(4));
    for &index in rows.take(height).flat_map(|row| row.iter().take(width)) {
        if let Some(seen) = seen.get_mut(usize::from(index)) {
            *seen = true;
        }
    }
    (0..).zip(seen).filter(|(_, seen)| *seen).map(|(id, _)| id).collect()
}
