//! An event in a table's file, or a job, an item or a monster in a script's. Read as what it is,
//! it gives one finding instead of one for each line.

use modpacker_core::schema::Schema;
use modpacker_core::{Findings, Piece, is_blank, shown};

use super::classify::{ENTRY_TABLES, Kind};
use super::lines::{key_and_value, lines};
use super::rules::MISPLACED_RECORD;
use super::script;

/// Cuts a file of `usual` around its strays, and gives each part with the kind to read it as.
pub(super) fn parts<'a>(
    text: Piece<'a>,
    usual: Kind,
    schema: &Schema,
    findings: &mut Findings,
) -> Vec<(Piece<'a>, Kind)> {
    if !matches!(usual, Kind::Entries(_) | Kind::Script) {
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
            Kind::Script => plain_table(lines, schema).map(Kind::Entries),
            _ => is_plainly_script(lines, schema).then_some(Kind::Script),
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
fn record_starts(text: &str) -> impl Iterator<Item = usize> {
    let opens_line =
        |at: &usize| text[..*at].chars().rev().take_while(|c| *c != '\n').all(is_blank);
    text.match_indices("id:").map(|(at, _)| at).filter(opens_line)
}

fn is_field(line: Piece, table: &str, schema: &Schema) -> bool {
    let (key, colon, value) = key_and_value(line);
    key.text.starts_with('>') && table == "monsters"
        || (colon || value.is_empty()) && schema.tables[table].fields.contains_key(key.text)
}

/// The table that has every line as a field, where several could be no line of script.
fn plain_table<'a>(
    lines: impl Iterator<Item = Piece<'a>>,
    schema: &Schema,
) -> Option<&'static str> {
    let (mut tables, mut telling) = (ENTRY_TABLES.to_vec(), 0);
    for line in lines {
        tables.retain(|table| is_field(line, table, schema));
        if tables.is_empty() {
            return None;
        }
        telling += usize::from(!script::is_line(line, schema));
    }
    // As with a whole file, what fits all three alike is a job, which is the last.
    tables.pop().filter(|_| telling >= 2)
}

/// Most lines can only be script, and none can only be a field.
fn is_plainly_script<'a>(lines: impl Iterator<Item = Piece<'a>>, schema: &Schema) -> bool {
    let (mut all, mut telling) = (0, 0);
    for line in lines {
        let field = ENTRY_TABLES.iter().any(|table| is_field(line, table, schema));
        let script = script::is_line(line, schema);
        if field && !script {
            return false;
        }
        all += 1;
        telling += usize::from(script && !field);
    }
    telling * 2 > all
}
