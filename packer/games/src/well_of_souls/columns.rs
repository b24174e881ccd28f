//! Reads the columns of a row, or the arguments of a command, and notices when they have shifted.

use modpacker_core::rules::{OUT_OF_RANGE, TYPOGRAPHY, UNKNOWN_VALUE};
use modpacker_core::scalar::atoi;
use modpacker_core::schema::{Grammar, Role, TypeName};
use modpacker_core::{Finding, Piece, Span, shown};

use super::cells::{self, Cell};
use super::codes;
use super::dynamic::is_dynamic;
use super::reader::{Checkpoint, Reader};
use super::rules::{BAD_QUEST_CODE, MISREAD_NUMBER, UNQUOTED_COLUMN};
use super::scalars::{self, ValueContext};
use super::syntax::{Group, ValueKind, ValueNode};
use crate::aliases::Key;

/// One value of `key`, of any type.
pub(super) fn value(
    key: Key,
    written: Piece,
    setting: ValueContext,
    reader: &mut Reader,
) -> Option<ValueNode> {
    if key.field.type_name() != TypeName::Data {
        return scalars::read(key, written, setting, reader);
    }
    if written.is_empty() {
        return None;
    }

    let (grammar, mark) = (key.field.grammar?, reader.mark());
    let node = codes::read(grammar, written, reader);
    reader.give_role(mark, key.field.role.unwrap_or_default());
    if grammar == Grammar::Object && key.field.role == Some(Role::Takes) {
        reader.excuse_taking(mark);
    }
    node
}

/// The values of a list that takes all of `cells`.
fn list(key: Key, cells: &[Cell], setting: ValueContext, reader: &mut Reader) -> Vec<ValueNode> {
    let given = || cells.iter().map(|cell| cell.piece).filter(|piece| !piece.is_empty());
    if let Some((most, extra)) =
        key.field.exact_len().and_then(|most| Some((most, given().nth(most)?)))
    {
        let message =
            format!("`{}` takes at most {most} values, not {}", key.name, given().count());
        reader.report(OUT_OF_RANGE.at(extra.span, message).help("the game may ignore the rest"));
    }

    // Where a value's place gives its meaning, an empty column keeps its place.
    let keeps_places = key.field.type_name() == TypeName::Int && key.field.to().is_empty();
    let end = cells.iter().rposition(|cell| !cell.piece.is_empty()).map_or(0, |last| last + 1);
    let values =
        cells[..end].iter().filter_map(|cell| match value(key, cell.piece, setting, reader) {
            None if keeps_places => Some(ValueNode::plain(0, cell.piece.span)),
            node => node,
        });
    values.collect()
}

/// What a line's cells are read as.
pub(super) struct Columns<'a> {
    pub keys: &'a [Key],
    /// What messages call the line.
    pub what: &'a str,
    pub setting: ValueContext,
    /// The place of a value that is left out.
    pub at: Span,
}

impl Columns<'_> {
    /// Gives the values, and the point from which they are in doubt, if they have shifted.
    pub(super) fn read(&self, cells: &[Cell], reader: &mut Reader) -> (Group, Option<Checkpoint>) {
        let Self { keys, what, setting, at } = *self;
        let mut shift = reader.shift(unquoted(keys, cells));
        let (mut values, mut rest) = (Group::default(), cells);
        for &key in keys {
            let (before, first) = (reader.mark(), rest.first());
            for cell in rest.iter().take(if key.field.is_list() { rest.len() } else { 1 }) {
                reader.cell_text(key, cell);
            }

            let given = if key.field.is_list() {
                let items = list(key, std::mem::take(&mut rest), setting, reader);
                Some(ValueNode {
                    kind: ValueKind::List(items),
                    span: first.map_or(at, |cell| cell.piece.span),
                })
            } else {
                rest.split_off_first().and_then(|cell| value(key, cell.piece, setting, reader))
            };
            if let Some(node) = given {
                values.push(key.name, node);
            } else if setting == ValueContext::Table
                && let Some(node) = scalars::default(key, setting, at)
            {
                values.push(key.name, node);
            }

            // A misfit in a command, or a text for a number in a row, means that what follows has shifted.
            let is_text = |cell: &Cell| {
                cell.quoted || !cell.piece.text.contains(|c: char| c.is_ascii_digit())
            };
            let is_misfit =
                reader.findings_since(before).iter().any(|finding| is_misfit(finding, key));
            if shift.is_none()
                && is_misfit
                && (setting == ValueContext::Script || first.is_some_and(is_text))
            {
                shift = Some(reader.mark());
            }
        }
        if setting == ValueContext::Table || !cells.iter().any(|cell| is_dynamic(cell.piece.text)) {
            reader.report(cells::surplus(what, rest.iter().map(|cell| cell.piece)));
        }
        (values, shift)
    }
}

/// Whether `finding` says that a value is not of the kind that `key` wants.
fn is_misfit(finding: &Finding, key: Key) -> bool {
    [&MISREAD_NUMBER, &BAD_QUEST_CODE, &UNKNOWN_VALUE].contains(&finding.rule)
        || *finding.rule == TYPOGRAPHY && key.field.type_name() == TypeName::Data
}

/// In a line that uses commas, two bare words with only a blank between them are one text.
fn unquoted(keys: &[Key], cells: &[Cell]) -> Option<Finding> {
    let is_word = |cell: &Cell| !cell.quoted && cell.piece.text.starts_with(char::is_alphabetic);
    let is_number = |key: &Key| match key.field.type_name() {
        TypeName::Group => {
            key.field.fields().values().next().is_some_and(|part| part.type_name() == TypeName::Int)
        }
        ty => matches!(ty, TypeName::Int | TypeName::Ref),
    };
    let is_shifted = |keys: &[Key], cells: &[Cell]| {
        keys.iter().zip(cells).any(|(key, cell)| {
            is_number(key) && is_word(cell)
                || key.field.type_name() == TypeName::Int
                    && cell.quoted
                    && atoi(cell.piece.text).0.is_none()
        }) || cells.iter().skip(keys.len()).any(|cell| !cell.piece.is_empty())
    };
    if !is_shifted(keys, cells) || keys.iter().any(|key| key.field.is_list()) {
        return None;
    }

    let joined = keys.iter().zip(cells.windows(2)).position(|(key, pair)| {
        matches!(key.field.type_name(), TypeName::Text | TypeName::File)
            && is_word(&pair[0])
            && !pair[0].comma
            && is_word(&pair[1])
    });
    let start = joined.filter(|&start| start > 0 && cells[start - 1].comma)?;
    let words = cells[start..].split_inclusive(|cell| cell.comma).next().unwrap_or_default();
    let text = Vec::from_iter(words.iter().map(|word| word.piece.text)).join(" ");
    let at = words.iter().fold(cells[start].piece.span, |at, word| at.to(word.piece.span));
    let message = format!(
        "`{}` has no quotes, so the game reads it as {} columns",
        shown(&text),
        words.len()
    );
    let finding = UNQUOTED_COLUMN.at(at, message).help(format!("write `\"{}\"`", shown(&text)));

    // Otherwise the last of the words may belong to the next column.
    let later = &cells[start + words.len()..];
    let is_certain = words.iter().all(is_word)
        && !text.contains('"')
        && !is_shifted(&keys[start + 1..], later)
        && keys[start + 1..].iter().skip(later.len()).all(|key| !key.field.required);
    Some(if is_certain { finding.fix(at, format!("\"{text}\"")) } else { finding })
}
