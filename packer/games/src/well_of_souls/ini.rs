//! INI files, as Windows reads them: names ignore case, and of two equal keys the first counts.

use std::collections::HashMap;

use modpacker_core::rules::{REPEATED_FIELD, UNKNOWN_FIELD, UNKNOWN_VALUE};
use modpacker_core::schema::{Severity, TypeName};
use modpacker_core::{FileId, Piece, Record, fold, nearest, shown, with_article};
use modpacker_format::Value;

use super::rules::STRAY_WORLD_LINE;
use super::scalars::{self, ValueContext};
use super::script_file::{code_lines, is_directive};
use super::world::World;
use super::{columns, texts};
use crate::aliases::Key;

/// What a line that is not understood may have been one of.
pub(super) const KEYS: &str = "keys";

pub(super) struct Section<'a> {
    pub name: Piece<'a>,
    /// Each key with its value, which has lost its quotes.
    pub entries: Vec<(Piece<'a>, Piece<'a>)>,
}

/// The sections of the file `name`, if the world has it.
pub(super) fn read<'a>(name: &str, world: &mut World<'a>) -> Option<Vec<Section<'a>>> {
    let (file, stem) = (world.context.folder.find(name)?, name.trim_end_matches(".ini"));
    let text = world.open(file, stem)?;
    let mut tables = world.context.schema.tables.keys();
    if let Some(table) = tables.find(|it| it.starts_with(stem)) {
        world.reading.starts_in.insert(file, table);
    }

    let mut sections: Vec<Section> = Vec::new();
    let (mut keys, mut headless) = (HashMap::new(), false);
    for line in code_lines(text) {
        if let Some(header) = line.strip_prefix("[") {
            sections
                .push(Section { name: header.until(|c| c == ']').0.trim(), entries: Vec::new() });
            keys = HashMap::new();
        } else if let (Some((key, value)), Some(section)) =
            (line.split_once('='), sections.last_mut())
        {
            let first = *keys.entry(fold(key.text)).or_insert(key.span);
            if first == key.span {
                section.entries.push((key, value.unquoted()));
            } else {
                let finding =
                    REPEATED_FIELD.at(key.span, format!("`{}` is given twice", shown(key.text)));
                world.report(finding.related(first, "only this one counts"));
            }
        } else if line.text.contains(char::is_alphanumeric) {
            let (why, help) = match sections.last() {
                _ if is_directive(line.text) => {
                    ("INI files cannot include others", "paste the lines in")
                }
                None if std::mem::replace(&mut headless, true) => continue,
                None => (
                    "it is above the first `[section]`",
                    "keys need a `[section]` line above them, and a comment starts with `;`",
                ),
                Some(_) => (
                    "it has no `=`",
                    "a value must stay on one line, and a comment starts with `;`",
                ),
            };
            let finding = STRAY_WORLD_LINE
                .at(line.span, format!("the game ignores this line: {why}"))
                .help(help);
            let may_be_heading = sections.is_empty() || line.text.contains(['[', ']']);
            world.report(if may_be_heading {
                finding.may_lose_record(&sections_of(line.span.file, world))
            } else {
                finding.may_lose_record(&[KEYS])
            });
        }
    }
    Some(sections)
}

/// The record of `table` that `entries` give.
pub(super) fn record(
    table: &str,
    id: &str,
    name: Piece,
    entries: &[(Piece, Piece)],
    world: &mut World,
) -> Record {
    let mut draft = world.draft(table, id, name.span);
    let keys = Key::all(draft.schema);
    for &(name, written) in entries {
        let Some(key) = keys.clone().find(|key| key.name.eq_ignore_ascii_case(name.text)) else {
            let message = format!(
                "{} has no key `{}`",
                with_article(world.context.schema.noun(table)),
                shown(name.text)
            );
            let meant = nearest(name.text, keys.clone().map(|key| key.name));
            world.report(UNKNOWN_FIELD.at(name.span, message).suggest(meant));
            continue;
        };
        // Digits end at a `;`, so a comment after a number does no harm.
        let written = match key.field.type_name() {
            TypeName::Text | TypeName::File => written,
            _ => written.until(|c| c == ';').0.trim(),
        };
        let record = &mut draft.record;
        world.read(record, |reader| reader.value_text(key, written, texts::to_end_of_line));
        if !written.is_empty()
            && let Some(node) = world
                .read(record, |reader| columns::value(key, written, ValueContext::Table, reader))
        {
            record.fields.insert(key.name, node.value());
            record.spans.push((key.name, written.span));
        }
    }
    draft.finish(&mut world.reading.findings)
}

/// The table whose ids are the sections of an INI file.
fn sections_of(file: FileId, world: &World) -> Vec<&'static str> {
    let name = fold(world.context.folder.entry(file).name());
    let tables = world.context.schema.tables.keys().map(String::as_str);
    tables.filter(|table| name.strip_suffix(".ini") == Some(table)).collect()
}

pub(super) fn report_section(name: Piece, wanted: &str, world: &mut World) {
    let message = format!("the game never reads the section `[{}]`", shown(name.text));
    let finding =
        UNKNOWN_VALUE.at(name.span, message).may_lose_record(&sections_of(name.span.file, world));
    // A section without a name is a blank form that waits to be filled in.
    let severity = if name.is_empty() { Severity::Note } else { Severity::Warning };
    world.report(finding.severity(severity).help(format!("this file's sections are {wanted}")));
}

pub(super) fn value(
    key: Key,
    written: Piece,
    record: &mut Record,
    world: &mut World,
) -> Option<Value> {
    world
        .read(record, |reader| scalars::read(key, written, ValueContext::Table, reader))
        .map(|node| node.value())
}
