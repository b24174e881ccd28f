//! From a text to its translations, and back.

use std::ops::Range;

use lsp_types::Location;
use modpacker_analysis::TranslationEntry;
use modpacker_core::Span;

use super::markdown::{code, escaped};
use super::{Query, records};

/// The bytes of `span`, if the cursor is in them.
fn under_cursor(span: Span, query: &Query) -> Option<Range<usize>> {
    let (file, lines) = query.text()?;
    if span.file != file {
        return None;
    }
    let (range, cursor) = (span.range()?, lines.offset(query.params.position?));
    if (range.start..=range.end).contains(&cursor) { Some(range) } else { None }
}

fn entry_at<'a>(query: &Query<'a>) -> Option<(Range<usize>, &'a TranslationEntry)> {
    let mut entries = query.view.analysis.translation_entries();
    entries.find_map(|(_, entry)| Some((under_cursor(entry.at, query)?, entry)))
}

/// The entries of the text at the cursor, each with its language.
fn of_text<'a>(query: &Query<'a>) -> Vec<(&'a str, &'a TranslationEntry)> {
    let all = query.view.analysis.translation_entries();
    all.filter(|(_, it)| it.source.and_then(|at| under_cursor(at, query)).is_some()).collect()
}

/// For a translation, the record that it is for. For a text, its translations.
pub(super) fn hover(query: &Query) -> Option<(Range<usize>, String)> {
    const MAX_LINES: usize = 20;
    if let Some((range, entry)) = entry_at(query) {
        let table = query.view.schema()?.tables.get(entry.table)?;
        let record = records::describe(table, &entry.id, query)?;
        return Some((range, format!("The {} of {record}", code(&entry.field))));
    }

    let entries = of_text(query);
    let range = under_cursor(entries.first()?.1.source?, query)?;
    let mut lines = Vec::new();
    for language in query.view.analysis.summary.languages.keys() {
        let own = entries.iter().filter(|(code, _)| code == language);
        let texts = Vec::from_iter(own.filter_map(|(_, it)| it.translation.as_deref()));
        if texts.is_empty() {
            lines.push(format!("- {}: not translated", code(language)));
        }
        lines.extend(texts.iter().map(|text| format!("- {}: {}", code(language), escaped(text))));
    }
    lines.truncate(MAX_LINES);
    Some((range, lines.join("\n")))
}

/// The text that the translation at the cursor is for.
pub(super) fn source(query: &Query) -> Option<Location> {
    Some(query.view.location(entry_at(query)?.1.source?))
}

/// Where the text at the cursor is translated.
pub(super) fn uses(query: &Query) -> Vec<Location> {
    of_text(query).into_iter().map(|(_, entry)| query.view.location(entry.at)).collect()
}
