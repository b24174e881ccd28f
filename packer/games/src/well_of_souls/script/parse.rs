//! Tells what kind of statement a line is, and parses it.

use modpacker_core::index::LABELS;
use modpacker_core::rules::MISSING_FIELD;
use modpacker_core::scalar::atoi;
use modpacker_core::schema::Role;
use modpacker_core::{Finding, Piece, nearest, shown};
use modpacker_format::internal::encode;

use super::program::HiddenUses;
use super::statement::{ParsedLine, Statement};
use super::{command, lower, text};
use crate::aliases::{Context, Key};
use crate::well_of_souls::cells;
use crate::well_of_souls::columns::Columns;
use crate::well_of_souls::reader::Reader;
use crate::well_of_souls::rules::UNKNOWN_QUEST_COMMAND;
use crate::well_of_souls::scalars::ValueContext;
use crate::well_of_souls::syntax::Group;

const SCENE: &str = "SCENE";

pub(super) fn line(line: Piece, context: &Context) -> ParsedLine {
    let (statement, notes) = Reader::run(context, |reader| statement(line, reader));
    ParsedLine {
        stored: statement.step().map(|step| encode(&step.into())).unwrap_or_default(),
        step: lower::step(&statement, line, context),
        hints: HiddenUses::of(line, &statement, &notes, context),
        statement,
        notes,
    }
}

/// Whether [`line`] would make a [`Statement::Scene`] of it.
pub(in crate::well_of_souls) fn opens_scene(line: Piece) -> bool {
    command::keyword(line).0.text.eq_ignore_ascii_case(SCENE) || mistyped_scene(line).is_some()
}

fn statement(line: Piece, reader: &mut Reader) -> Statement {
    text::note_cookies(line, reader);
    let (word, rest) = command::keyword(line);
    if word.text.eq_ignore_ascii_case(SCENE) {
        return header(word, rest, reader);
    }
    if let Some((letters, rest)) = mistyped_scene(line) {
        let message = format!("`{}` is not a command, so no scene starts here", shown(word.text));
        let finding = UNKNOWN_QUEST_COMMAND.at(word.span, message);
        let mut finding = finding.help(format!("write `{SCENE}`, a space and the number"));
        if letters.text.eq_ignore_ascii_case(SCENE) {
            finding = finding.fix(letters.span, format!("{} ", letters.text));
        }
        reader.report(finding);
        return header(letters, rest, reader);
    }
    if let Some(name) = word.strip_prefix("@") {
        reader.name(LABELS, name, Role::Defines);
        reader.report(after_label(rest));
        return Statement::Label { name: name.text.into(), at: name.span };
    }
    text::check_codes(line, reader);
    if let Some(start) = text::speech_start(line) {
        reader.speech_text(line.split_at(start).1);
    }
    text::speech(line).unwrap_or_else(|| command::parse(line, reader))
}

/// A label's name ends at the first blank.
fn after_label(rest: Piece) -> Option<Finding> {
    let finding = cells::surplus(
        "a label",
        rest.until(|c| c == ';').0.words(|c| c == ',' || c.is_whitespace()),
    )?;
    let help =
        vec!["its name ends at the first space, and a command needs a line of its own".into()];
    Some(Finding { help, ..finding })
}

/// The word and the arguments of a `SCENE` line with a typo in its first word. It is read as meant,
/// or its labels would land in the scene above, and all that leads to it would be reported.
fn mistyped_scene(line: Piece) -> Option<(Piece, Piece)> {
    let (letters, rest) = line.until(|c| c.is_ascii_digit() || c.is_whitespace() || c == ',');
    let rest = rest.trim();
    let is_meant = letters.text.len() > 3
        && rest.text.starts_with(|c: char| c.is_ascii_digit())
        && nearest(letters.text, [SCENE]).is_some();
    if is_meant { Some((letters, rest)) } else { None }
}

fn header(word: Piece, rest: Piece, reader: &mut Reader) -> Statement {
    let cells = cells::split(rest, &mut reader.notes.findings).cells;
    let first = cells.first().map_or(word, |cell| cell.piece);
    let (number, at) = (atoi(first.text).0, first.span);
    if number.is_none() {
        reader.report(
            MISSING_FIELD
                .at(at, "this `SCENE` has no number, so nothing can open it")
                .may_lose_record(&["scenes"]),
        );
        return Statement::Scene { number, at, header: Group::default() };
    }
    let keys = &Vec::from_iter(Key::all(reader.fields("scenes")));
    let (header, shift) =
        Columns { keys, what: "`SCENE`", setting: ValueContext::Script, at }.read(&cells, reader);
    reader.doubt(shift);
    Statement::Scene { number, at, header }
}
