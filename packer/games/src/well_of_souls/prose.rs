//! The two sections that hold free text.

use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::{Piece, Record};
use modpacker_format::{Fields, Value};

use super::line::ScriptLine;
use super::reader::Reader;
use super::world::World;
use super::{cells, scalars, texts};

const NORMAL_SIZE: i64 = 200;
/// Every paragraph repeats its font, so a name is cut to a length that no real font has.
const LONGEST_FONT: usize = 64;

pub(super) fn read_credits(lines: &[ScriptLine], world: &mut World) {
    let Some(first) = lines.first() else { return };
    let mut record = Record::new("credits", "credits", first.span);
    record.fields.insert("lines", Value::from_iter(lines.iter().map(|line| line.text)));
    for line in lines {
        add_text(**line, "A line of the credits.", &mut record, world);
    }
    world.reading.records.push(record);
}

fn add_text(line: Piece, about: &'static str, record: &mut Record, world: &mut World) {
    world.read(record, |reader| reader.text("line", about, line, texts::whole_line));
}

pub(super) fn read_story(lines: &[ScriptLine], world: &mut World) {
    let Some(first) = lines.first() else { return };
    let mut style = Fields::new().with("size", NORMAL_SIZE).with("font", "");
    let (mut paragraphs, mut record) = (Vec::new(), Record::new("story", "story", first.span));
    for &line in lines {
        let (code, rest) = line.split_at(if line.text.is_char_boundary(2) { 2 } else { 0 });
        match code.text {
            ":C" | ":c" => {
                let colour = world.read(&mut record, |reader| colour(rest.trim(), reader));
                style.insert("colour", colour);
            }
            ":S" | ":s" => {
                let size = world.read(&mut record, |reader| scalars::whole("size", rest, reader));
                style.insert("size", size);
            }
            ":F" | ":f" => {
                style.insert("font", String::from_iter(rest.text.trim().chars().take(LONGEST_FONT)))
            }
            _ => {
                let centred = line.strip_prefix("|");
                let text = centred.unwrap_or(*line);
                add_text(text, "A paragraph of the story.", &mut record, world);
                let paragraph = style.clone().with("text", text.text);
                paragraphs.push(paragraph.with("centred", centred.is_some()));
            }
        }
    }
    record.fields.insert("paragraphs", paragraphs);
    world.reading.records.push(record);
}

fn colour(written: Piece, reader: &mut Reader) -> Vec<i64> {
    let cells = cells::split(written, &mut reader.notes.findings).cells;
    let mut parts: Vec<_> =
        cells.iter().map(|cell| scalars::whole("colour", cell.piece, reader)).collect();
    if parts.len() != 3 || parts.iter().any(|part| !(0..=255).contains(part)) {
        reader.report(
            OUT_OF_RANGE.at(written.span, "`:C` takes red, green and blue, each from 0 to 255"),
        );
    }
    parts.resize(3, 0);
    parts
}
