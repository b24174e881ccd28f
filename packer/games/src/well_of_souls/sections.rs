//! Sorts the lines of `quest.txt` into its sixteen sections.

use modpacker_core::{Piece, nearest, plural, shown};

use super::line::ScriptLine;
use super::rules::{SECTION_MARKER, STRAY_WORLD_LINE, UNCLOSED_SECTION};
use super::script_file::is_directive;
use super::world::World;

pub(super) const NAMES: [&str; 16] = [
    "credits", "story", "terrains", "maps", "tokens", "elements", "hands", "items", "trophies",
    "spells", "monsters", "groups", "levels", "scenes", "equip", "themes",
];

pub(super) fn is_name(word: &str) -> bool {
    NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether the section holds free text, and no rows.
pub(super) fn is_prose(name: &str) -> bool {
    matches!(name, "credits" | "story")
}

/// The game takes any word that starts with a section's name for that section.
pub(super) fn starting(word: &str) -> Option<&'static str> {
    NAMES
        .into_iter()
        .find(|name| word.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

struct Open<'a> {
    /// `None` for a section that the game does not know.
    table: Option<&'static str>,
    marker: Piece<'a>,
}

/// The lines of each section, by the name of its table.
pub(super) fn split<'a>(
    lines: &[ScriptLine<'a>],
    world: &mut World,
) -> Vec<(&'static str, Vec<ScriptLine<'a>>)> {
    let mut sections: Vec<(&str, Vec<ScriptLine>)> = Vec::new();
    let mut open: Option<Open> = None;
    let mut strays = Vec::new();
    let mut last_file = None;
    let mut openings = Vec::new();
    for &line in lines {
        let table = open.as_ref().and_then(|open| open.table);
        let is_other_file = last_file.replace(line.span.file) != Some(line.span.file);
        if is_other_file && let Some(table) = table {
            world.reading.starts_in.entry(line.span.file).or_insert(table);
        }
        if is_directive(line.text) {
            world.lost_tables.extend(table);
            continue;
        }

        let word = marker(*line, table.is_some_and(is_prose));
        // Inside a section, a word that is like no section's name is just a bad line.
        let word = word.filter(|word| {
            table.is_none() || starting(word).or_else(|| nearest(word, NAMES)).is_some()
        });
        if word.is_none()
            && let Some((name, opens)) = garbled(*line, open.as_ref())
        {
            let meant = format!("{}{}", if opens { '+' } else { '-' }, name.to_uppercase());
            let message = format!(
                "`{}` is not how a section {}",
                shown(line.text),
                if opens { "opens" } else { "closes" }
            );
            world.report(SECTION_MARKER.at(line.span, message).suggest(Some(&meant)));
            report_strays(&mut strays, world);
            open = if opens { Some(Open { table: Some(name), marker: *line }) } else { None };
            if sections.iter().all(|section| section.0 != name) {
                sections.push((name, Vec::new()));
            }
            continue;
        }

        let Some(word) = word else {
            match sections.iter_mut().rfind(|section| Some(section.0) == table) {
                Some((_, lines)) => lines.push(line),
                None if open.is_none() => strays.push(line),
                None => {}
            }
            continue;
        };
        let exact = starting(word);
        // A mistyped name is read as meant, so that its rows are not all missed as well.
        let named = exact.or_else(|| nearest(word, NAMES));
        let opens = line.text.starts_with('+');
        let closes_mistyped = !opens
            && open
                .as_ref()
                .is_some_and(|open| open.marker.text.get(1..).map(str::trim) == Some(word));
        let fault =
            |what: &str| SECTION_MARKER.at(line.span, format!("`{}` {what}", shown(line.text)));
        if exact.is_none() && !closes_mistyped {
            let meant = named.map(|name| format!("{}{}", &line.text[..1], name.to_uppercase()));
            world.report(fault("names none of the sixteen sections").suggest(meant.as_deref()));
        }
        if opens {
            report_strays(&mut strays, world);
            let earlier = open.replace(Open { table: named, marker: *line });
            report_unclosed(earlier.filter(|earlier| earlier.table != named), world);
            if sections.iter().any(|section| Some(section.0) == named) {
                let help = "the game may read only one of them: move all its rows into the first";
                // A line that is read again is in a file that is included twice. Its rows say so.
                if !openings.contains(&line.span) {
                    world.report(fault("opens a section for the second time").help(help));
                }
            } else {
                openings.push(line.span);
                if let Some(name) = named {
                    sections.push((name, Vec::new()));
                }
            }
        } else if let (Some(name), None) = (exact, &open) {
            let help = format!("put `+{}` above its first row", name.to_uppercase());
            world.report(fault("closes a section that is not open").help(help));
            if sections.iter().all(|section| section.0 != name) {
                sections.push((name, std::mem::take(&mut strays)));
            }
        } else if let Some(table) = open.take().and_then(|open| open.table)
            && exact.is_some_and(|name| name != table)
        {
            let name = table.to_uppercase();
            let finding = fault(&format!("comes while `+{name}` is open"));
            let at = line.part(word).span;
            world.report(finding.help(format!("write `-{name}`")).fix(at, name));
        }
    }
    report_strays(&mut strays, world);
    report_unclosed(open, world);
    world.lost_tables.retain(|table| sections.iter().any(|it| it.0 == *table && it.1.is_empty()));
    sections
}

/// If `line` is a marker: its word, and the section that is open after it where `open` was before.
pub(super) fn after<'a>(
    line: Piece<'a>,
    open: Option<&'static str>,
) -> Option<(&'a str, Option<&'static str>)> {
    let word = marker(line, open.is_some_and(is_prose))?;
    match starting(word) {
        Some(name) if line.text.starts_with('+') => Some((word, Some(name))),
        Some(_) => Some((word, None)),
        None => Some((word, open)),
    }
}

/// The word of a line such as `+ITEMS`. In `prose`, a line may well start with a dash.
pub(super) fn marker<'a>(line: Piece<'a>, prose: bool) -> Option<&'a str> {
    let rest = line.text.strip_prefix(['+', '-'])?;
    let (word, after) =
        rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    let after = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    let alone = after.is_empty() || after.starts_with(';');
    let marks = if prose { is_name(word) && alone } else { is_name(word) || alone };
    if marks && !word.is_empty() { Some(word) } else { None }
}

/// The section that `line` was meant to open, or else to close, though it lacks its sign or has a
/// stray character. It is read as meant, so that the section's other end is no second finding.
fn garbled(line: Piece, open: Option<&Open>) -> Option<(&'static str, bool)> {
    const LONGEST: usize = "+MONSTERS".len() + 2;
    let is_row = line.text.contains(',') && line.text.starts_with(|c: char| c.is_ascii_digit());
    if line.text.len() > LONGEST || is_row {
        return None;
    }
    let is_signed = line.text.chars().take(2).any(|c| matches!(c, '+' | '-'));
    let letters = || line.text.replace(|c: char| !c.is_alphabetic(), "");
    match open.map(|open| open.table) {
        None if line.text.starts_with(['-', '@']) => None,
        None if is_signed || line.text.matches(char::is_lowercase).count() < 2 => {
            Some((nearest(&letters(), NAMES)?, true))
        }
        // A line of prose or of a script may well be such a word.
        Some(Some(name @ ("credits" | "story" | "scenes"))) => {
            let bare = line.text.trim_start_matches([',', '.']);
            let is_unsigned = bare.bytes().eq(name.bytes().map(|it| it.to_ascii_uppercase()));
            let is_mistyped = is_signed
                && !line.text.chars().any(char::is_lowercase)
                && nearest(&letters(), [name]).is_some();
            if is_unsigned || is_mistyped { Some((name, false)) } else { None }
        }
        Some(Some(name)) if is_signed || !line.text.contains(' ') => {
            Some((nearest(&letters(), [name])?, false))
        }
        _ => None,
    }
}

fn report_unclosed(open: Option<Open>, world: &mut World) {
    if let Some(Open { table: Some(table), marker }) = open {
        let name = table.to_uppercase();
        let finding = UNCLOSED_SECTION.at(marker.span, format!("`+{name}` is never closed"));
        world.report(finding.help(format!("add `-{name}` below its last line")));
    }
}

fn report_strays(strays: &mut Vec<ScriptLine>, world: &mut World) {
    strays.retain(|line| line.text.contains(char::is_alphanumeric));
    if let Some(first) = strays.first() {
        let message =
            format!("the game ignores {} outside every section", plural(strays.len(), "line"));
        let help = "move rows into their section, and start a comment with `;`";
        world.report(STRAY_WORLD_LINE.at(first.span, message).help(help));
    }
    strays.clear();
}
