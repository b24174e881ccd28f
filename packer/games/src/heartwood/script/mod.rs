//! Event scripts.

use super::entries::id_line;
use super::lines::{key_and_value, lines};
use crate::shared::{Context, Piece, Reading, Record};

/// Whether a line looks like a line of script.
pub(super) fn is_line(code: Piece) -> bool {
    let (word, colon, _) = key_and_value(code);
    !colon || matches!(word.text, "group" | "loc" | "diff" | "goto" | "sfx" | "music")
}

pub(super) fn read(text: Piece, _: &Context, reading: &mut Reading) {
    for line in lines(text).filter(|line| key_and_value(line.code).0.text == "id") {
        let id = id_line(line.code, &mut reading.findings);
        reading.records.extend(id.map(|(id, at)| Record::new("events", id, at)));
    }
}
