//! The names that stand in one file, and the symbols that they mean.

use std::ops::Range;

use modpacker_core::index::{FILES, LABELS};
use modpacker_core::schema::{Role, ScriptSettings};
use modpacker_core::{FileId, Occurrence, Spelling};

use crate::{Analysis, Kind};

/// A name as it is written in a file.
pub struct Named<'a> {
    pub range: Range<usize>,
    pub kind: &'static str,
    pub id: &'a str,
    pub role: Role,
    /// The record that it stands in.
    pub owner: Option<usize>,
    /// `None` where it is the id that a record defines.
    occurrence: Option<&'a Occurrence>,
}

/// One thing that names may mean.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub kind: Kind<'a>,
    pub id: &'a str,
}

impl Analysis {
    /// Those that touch `wanted`, in order of place. A line that is read several times gives its
    /// names as often.
    pub fn names_in(&self, file: FileId, wanted: Range<usize>) -> Vec<Named<'_>> {
        let range = |span: modpacker_core::Span| {
            if span.file != file {
                return None;
            }
            span.range().filter(|range| range.start <= wanted.end && range.end >= wanted.start)
        };
        let defined = self.records().iter().enumerate().filter_map(|(position, record)| {
            let (kind, id, range) = (record.table, &record.id, range(record.span)?);
            let (role, owner) = (Role::Defines, Some(position));
            Some(Named { range, kind, id, role, owner, occurrence: None })
        });
        let used = self.model.resolved.occurrences_in(file).filter_map(|it| {
            let (range, owner) = (range(it.span)?, it.owner.map(|owner| owner as usize));
            if !matches!(it.spelling, Spelling::Written | Spelling::Indirect | Spelling::Derived) {
                return None;
            }
            let (kind, id, role) = (it.kind, &it.name, it.role);
            Some(Named { range, kind, id, role, owner, occurrence: Some(it) })
        });

        let mut names: Vec<_> = defined.chain(used).collect();
        names.sort_by_key(|name| (name.range.start, name.range.end, !name.is_written()));
        names
    }

    /// The name at `offset`, and what it means. In a line that several scripts include, a label
    /// is one of each.
    pub fn symbols_at(
        &self,
        file: FileId,
        offset: usize,
    ) -> Option<(Range<usize>, Vec<Symbol<'_>>)> {
        let (schema, names) = (self.summary.schema()?, self.names_in(file, offset..offset));
        let nearest = names
            .iter()
            .min_by_key(|it| (it.range.end == offset, it.range.len(), !it.is_written()))?;
        let kind = Kind::of(nearest.kind, schema);
        let mut scripts = vec![None];
        if kind.name == LABELS {
            let script_of = self.label_scripts();
            let alike = names.iter().filter(|it| it.range == nearest.range && it.kind == LABELS);
            scripts = alike.map(|it| it.occurrence.and_then(&script_of)).collect();
            scripts.dedup();
        }
        let symbol = |script| Symbol { kind: kind.in_script(script), id: nearest.id };
        Some((nearest.range.clone(), scripts.into_iter().map(symbol).collect()))
    }

    /// The record that `name` means.
    fn record_of(&self, name: &Named) -> Option<usize> {
        if name.kind == FILES {
            return None;
        }
        self.definition(Kind::of(name.kind, self.summary.schema()?), name.id)
    }

    /// The name that players know each used id by, with where to show it. An id that spells its
    /// name needs none.
    pub fn name_hints(&self, file: FileId, wanted: Range<usize>) -> Vec<(usize, String)> {
        let Some(text) = self.source(file).map(|source| &source.text) else { return Vec::new() };
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let mut names = self.names_in(file, wanted);
        names.retain(|name| name.role != Role::Defines && name.is_written());
        names.dedup_by_key(|name| name.range.end);
        let hint = |name: &Named| {
            let shown = match self.record_of(name) {
                Some(record) => self.display_name(record)?,
                None => self.earlier_name(name.kind, name.id)?,
            };
            if letters(name.id).ends_with(&letters(&shown)) {
                return None;
            }

            // It follows a count, as in `I12.3`, and a closing quote.
            let is_of_count = |c: char| c.is_ascii_digit() || c == '.';
            let mut after = text.get(name.range.end..)?.trim_start_matches(is_of_count);
            if text.get(..name.range.start)?.ends_with('"') {
                after = after.strip_prefix('"').unwrap_or(after);
            }
            Some((text.len() - after.len(), shown))
        };
        names.iter().filter_map(hint).collect()
    }

    /// Whether a script may use a name of this kind that no record defines.
    pub fn needs_no_record(&self, kind: Kind) -> bool {
        let scripts = self.summary.schema().and_then(|schema| schema.settings.scripts.as_ref());
        let is_state = |it: &ScriptSettings| {
            it.variables == kind.name || it.flags.as_deref() == Some(kind.name)
        };
        kind.name == LABELS || scripts.is_some_and(is_state)
    }

    /// The ids that the game has, that `[known]` lists, and that the mods have which this builds on.
    pub fn outside_ids(&self, kind: Kind) -> Vec<&str> {
        let Some(schema) = self.summary.schema() else { return Vec::new() };
        let listed = schema.ids.get(kind.name).into_iter().flat_map(|list| &list.ids);
        let forms = schema.vocabularies.get(kind.name).into_iter().flat_map(|it| it.forms.keys());
        let external_records =
            self.summary.dependencies.iter().filter_map(|it| it.records().all.get(kind.name));
        let known = self.summary.config.known.iter().filter(|(name, _)| name.value == kind.name);
        let all = known
            .flat_map(|(_, ids)| ids)
            .chain(external_records.flat_map(|ids| ids.keys()))
            .chain(listed)
            .chain(forms);
        all.map(String::as_str).filter(|id| !id.contains('*')).collect()
    }

    /// The script that the text at `offset` belongs to, or would if it were a statement.
    pub fn script_at(&self, file: FileId, offset: usize) -> Option<usize> {
        let scripts = self.table(&self.summary.schema()?.settings.scripts.as_ref()?.table);
        let starts = scripts.filter_map(|position| {
            let record = &self.records()[position];
            let spans = std::iter::once(&record.span).chain(record.script());
            let starts = spans.filter(|span| span.file == file).filter_map(|span| span.range());
            Some((starts.map(|it| it.start).filter(|start| *start <= offset).max()?, position))
        });
        starts.max().map(|(_, position)| position)
    }
}

impl Named<'_> {
    /// Whether the text spells it, and does not just lead to it.
    pub fn is_written(&self) -> bool {
        self.occurrence.is_none_or(|it| it.spelling == Spelling::Written)
    }
}
