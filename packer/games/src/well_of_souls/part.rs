//! Reads a few lines of the quest script by themselves, for an editor that cannot wait.

use modpacker_core::{Part, Piece, Reading};

use super::line::ScriptLine;
use super::script_file::code_lines;
use super::world::World;
use super::{rows, script, sections};
use crate::aliases::Context;

/// `None` where the lines bear on others, or are read together with those.
pub(super) fn read(context: &Context, part: &Part) -> Option<Reading> {
    let (above, rest) = part.text.split_at(part.lines.start);
    let mut section = sections::starting(part.starts_in);
    for line in above.lines().map(Piece::trim) {
        section = sections::after(line, section).map_or(section, |(_, next)| next);
    }
    let section = section.filter(|name| !sections::is_prose(name) && *name != "levels")?;

    let mut world = World::new(context);
    for line in code_lines(rest.split_at(part.lines.len()).0) {
        if line.text.starts_with(['+', '-', '#']) {
            return None;
        }
        if line.text.trim_matches([',', ' ', '\t']).is_empty() {
            continue;
        }

        if section == "scenes" {
            script::read_line(line, &mut world);
        } else {
            let line = ScriptLine { piece: line, opens_scene: false, parsed: None };
            let record = rows::read(section, line, &mut world);
            world.reading.records.extend(record);
        }
    }
    Some(world.reading)
}
