//! An event in a table's file, or a job, an item or a monster in a script's. Read as what it is,
//! it gives one finding instead of one for each line.

use modpacker_core::schema::Schema;
use modpacker_core::{Findings, Piece, is_blank, shown};

use super::classify::FileKind;
use super::lines::{key_and_value, lines};
use super::rules::MISPLACED_RECORD;
use super::script;
use super::words::{ENTRY_TABLES, Word};

/// Cuts a file of `usual` around its strays, and gives each part with the kind to read it as.
pub(super) fn parts<'a>(
    text: Piece<'a>,
    usual: FileKind,
    schema: &Schema,
    findings: &mut Findings,
) -> Vec<(Piece<'a>, FileKind)> {
    if !matches!(usual, FileKind::Entries(_) | FileKind::Script) {
        return vec![(text, usual)];
    }

    let (mut parts, mut done) = (Vec::new(), 0);
    let mut starts = record_starts(text.text).peekable();
    while let Some(start) = starts.next() {
        let end = starts.peek().copied().unwrap_or(text.text.len());
        let record = text.part(&text.text[start..end]);
        let mut lines = lines(record).map(|line| line.code);
        let Some(first) = lines.next() else { continue };
        let stray = match usual {
            FileKind::Script => plain_table(lines).map(FileKind::Entries),
            _ if is_plainly_script(&mut lines) => Some(FileKind::Script),
            _ => None,
        };
        let Some(kind) = stray else { continue };
        let id = key_and_value(first).2.first_word().0;
        let message = format!(
            "the {} `{}` is in a file of {}",
            schema.noun(kind.name()),
            shown(id.text),
            usual.name()
        );
        let help = format!("move it to a file of {}", kind.name());
        findings.push(MISPLACED_RECORD.at(id.span, message).help(help));
        parts.extend([(text.part(&text.text[done..start]), usual), (record, kind)]);
        done = end;
    }
    parts.push((text.split_at(done).1, usual));
    parts
}

/// Where each `id:` stands that opens a line.
pub(super) fn record_starts(text: &str) -> impl Iterator<Item = usize> {
    let opens_line =
        |at: &usize| text[..*at].chars().rev().take_while(|c| *c != '\n').all(is_blank);
    memchr::memmem::find_iter(text.as_bytes(), "id:").filter(opens_line)
}

/// Whether a line could be a field of each of the [`ENTRY_TABLES`], and whether one of script.
fn could_be(line: Piece) -> ([bool; 3], bool) {
    let parts @ (key, colon, value) = key_and_value(line);
    let (word, is_field) = (Word::of(key.text), colon || value.is_empty());
    let in_table = |at: usize| {
        is_field && word.in_entries[at]
            || key.text.starts_with('>') && ENTRY_TABLES[at] == "monsters"
    };
    (std::array::from_fn(in_table), script::is_line(line, parts))
}

/// The table that has every line as a field, where several could be no line of script.
fn plain_table<'a>(lines: impl Iterator<Item = Piece<'a>>) -> Option<&'static str> {
    let (mut fitting, mut telling) = ([true; 3], 0);
    for (fields, is_script) in lines.map(could_be) {
        fitting = std::array::from_fn(|at| fitting[at] && fields[at]);
        if !fitting.contains(&true) {
            return None;
        }
        telling += usize::from(!is_script);
    }

    // As with a whole file, what fits all three alike is a job, which is the last.
    let last = fitting.iter().rposition(|fits| *fits)?;
    if telling >= 2 { Some(ENTRY_TABLES[last]) } else { None }
}

/// Most lines can only be script, and none can only be a field.
fn is_plainly_script<'a>(lines: impl Iterator<Item = Piece<'a>>) -> bool {
    let (mut all, mut telling) = (0, 0);
    for (fields, is_script) in lines.map(could_be) {
        let is_field = fields.contains(&true);
        if is_field && !is_script {
            return false;
        }
        all += 1;
        telling += usize::from(is_script && !is_field);
    }
    telling * 2 > all
}
