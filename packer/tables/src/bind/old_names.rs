//! Reads a name that the game file lists as an earlier one, and says so.

use modpacker_core::rules::OLD_NAME;
use modpacker_core::schema::FieldSet;
use modpacker_core::{Context, Finding, Span, loose, shown};
use modpacker_format::internal::{Key, LayersExt, present_path};

use super::Binder;
use crate::shape::shape;

impl<'a> Binder<'a> {
    pub(crate) fn report_old_name(&mut self, old: &str, new: &str, at: Span) {
        self.findings.push(old_name(self.context, old, new, at));
    }

    /// What the id `written`, in one of `tables`, has been renamed to.
    pub(crate) fn renamed_id(
        &mut self,
        tables: &[String],
        written: &str,
        at: Span,
    ) -> Option<&'a str> {
        let Context { schema, below, .. } = self.context?;
        // The game's own ids are not known yet, so there an earlier table may have this one.
        if !self.has_renamed_ids || below.is_none() && tables.len() > 1 {
            return None;
        }

        for table in tables {
            let source = schema.tables.get(table).and_then(|table| table.source.as_ref());
            if let Some(new) = source.and_then(|source| source.renamed.get(written)) {
                self.report_old_name(written, new, at);
                return Some(new);
            }

            if let Some(below) = below
                && let Ok(presence) = below.layers.merged().presence(&Key::new(table, written))
                && presence.is_there()
            {
                break;
            }
        }
        None
    }

    /// The present names of the keys that lead to a value in a record of `table`.
    pub(crate) fn renamed_path(&mut self, table: &str, path: Vec<String>, at: Span) -> Vec<String> {
        let Some(context) = self.context else { return path };
        let present = present_path(&shape(context.schema), table, &path);
        for (old, new) in path.iter().zip(&present).filter(|(old, new)| old != new) {
            self.report_old_name(old, new, at);
        }
        present
    }

    /// The position among `fields` of the one that was called `written`.
    pub(crate) fn renamed_field(
        &mut self,
        fields: &FieldSet,
        written: &str,
        at: Span,
    ) -> Option<usize> {
        let position = position_of_old(fields, written)?;
        self.report_old_name(written, &fields.keys()[position], at);
        Some(position)
    }
}

pub(crate) fn position_of_old(fields: &FieldSet, written: &str) -> Option<usize> {
    fields.values().position(|field| field.was.iter().any(|was| loose(was) == loose(written)))
}

/// `at` may hold more than the name, as a heading with dots does.
pub(crate) fn old_name(context: Option<&Context>, old: &str, new: &str, at: Span) -> Finding {
    let finding = OLD_NAME.at(at, format!("`{}` is now called `{}`", shown(old), shown(new)));
    let source = context.and_then(|context| context.folder.source(at.file));
    let Some((source, range)) = source.zip(at.range()) else { return finding };

    let text = source.text.get(range.clone()).unwrap_or_default();
    // Any other sign may need quotes, or mean something in the file's format.
    let is_plain =
        new.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c) || old.contains(c));
    match only_place_of(old, text) {
        Some(start) if is_plain => finding
            .help(format!("write `{new}`"))
            .fix(at.file.span(range.start + start..range.start + start + old.len()), new),
        _ => finding.help("write the present name"),
    }
}

/// Where `word` starts in `text`, if it stands there once, and not as a part of a longer word.
pub(crate) fn only_place_of(word: &str, text: &str) -> Option<usize> {
    let goes_on = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start).filter(|start| {
        !text[..*start].ends_with(goes_on) && !text[start + word.len()..].starts_with(goes_on)
    });
    match (starts.next(), starts.next()) {
        (Some(start), None) => Some(start),
        _ => None,
    }
}
