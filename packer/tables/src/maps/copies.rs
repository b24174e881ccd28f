//! The places where LDtk has one value. A rename must change them all, or the editor goes on
//! with the old one.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{Role, Schema};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{FileId, FileUse, Occurrence, Piece, Span, loose};

use super::Maps;
use super::model::CopyKey;
use crate::rows::{Rows, repeated_use};

/// The first line of the external enums that `codegen` writes. LDtk passes over a line without a colon.
pub const LDTK_NOTICE: &str = "Written by `modpacker codegen` for LDtk. Edit the tables instead.";

/// A key within the project that it belongs to.
type Key = (FileId, CopyKey);

#[derive(Default)]
pub(super) struct Copies {
    keys: BTreeMap<Span, Vec<Key>>,
    places: HashMap<Key, Vec<Span>>,
    /// The values of the enums that `codegen` wrote, by their project, their enum's name, and
    /// their loose spelling. LDtk changes their letter case and their signs.
    generated: HashMap<(FileId, String, String), Option<(String, Span)>>,
}

impl Copies {
    pub(super) fn of(maps: &Maps) -> Self {
        let (mut copies, folder) = (Self::default(), maps.context.folder);
        for (file, map) in maps.valid() {
            for (span, key) in &map.copies {
                let key = (maps.project(file), key.clone());
                copies.keys.entry(*span).or_default().push(key.clone());
                copies.places.entry(key).or_default().push(*span);
            }

            for (name, path) in &map.external_enums {
                let text = folder.find_from(maps.base(file), path).and_then(|it| folder.text(it));
                for value in text.into_iter().flat_map(|text| generated_values(text, name)) {
                    let entry = copies.generated.entry((file, name.clone(), loose(value.text)));
                    entry
                        .and_modify(|it| *it = None)
                        .or_insert(Some((value.text.into(), value.span)));
                }
            }
        }

        for ((project, key), places) in &mut copies.places {
            if let CopyKey::Enum(name, value) = key
                && let Some(Some((_, span))) =
                    copies.generated.get(&(*project, name.clone(), loose(value)))
            {
                places.push(*span);
            }
        }
        copies
    }

    /// Spells the values in `node`, which are those of the external enum `name`, as their table does.
    pub(super) fn restore_spelling(&self, node: &mut Node<'static>, project: FileId, name: &str) {
        match &mut node.kind {
            Kind::List(items) => {
                items.iter_mut().for_each(|it| self.restore_spelling(it, project, name))
            }
            Kind::Cell(text) => {
                if let Some(Some((id, _))) =
                    self.generated.get(&(project, name.into(), loose(text)))
                {
                    *text = id.clone().into();
                }
            }
            _ => {}
        }
    }

    /// The places that mirror `span`, which is a value or a part of one. Those of a key that is
    /// `done` for a whole value are not given again.
    fn of_span<'s>(&'s self, span: Span, done: &mut HashSet<&'s Key>) -> Vec<Span> {
        let Some(range) = span.range() else { return Vec::new() };
        let before =
            self.keys.range(..span.file.span(range.start + 1..range.start + 1)).next_back();
        let Some((value, keys)) = before.filter(|(value, _)| value.file == span.file) else {
            return Vec::new();
        };
        let Some(whole) = value.range().filter(|whole| range.end <= whole.end) else {
            return Vec::new();
        };

        let mut mirrors = Vec::new();
        for key in keys.iter().filter(|key| range != whole || done.insert(key)) {
            for place in self.places[key].iter().filter(|place| *place != value) {
                mirrors.push(match place.range() {
                    Some(its) if its.len() == whole.len() => {
                        let start = its.start + range.start - whole.start;
                        place.file.span(start..start + range.len())
                    }
                    _ => *place,
                });
            }
        }
        mirrors
    }

    /// Makes each copy of an id or a path in `all` a use of it too.
    pub(super) fn add_uses(&self, all: &mut [Rows], schema: &Schema) {
        if self.keys.is_empty() {
            return;
        }

        let mut done = HashSet::default();
        for Rows { table, rows, drafts, reading, .. } in all {
            for mentions in &reading.mentions {
                mentions.each_use(|used| {
                    let (field, id) = mentions.id(used.id);
                    let mirrors = self.of_span(used.span, &mut done).into_iter();
                    reading.references.extend(mirrors.map(|at| repeated_use(field.to, id, at)));
                });
            }

            for used in reading.files.clone() {
                let mirrors = self.of_span(used.span, &mut done).into_iter();
                reading.files.extend(mirrors.map(|at| FileUse::at(used.file, at, None)));
            }

            let schema = &schema.tables[*table];
            let of_drafts =
                drafts.iter().filter_map(|it| Some((it.partial.id(schema)?, it.partial.span)));
            for (id, span) in rows.iter().map(|row| (row.id.clone(), row.span)).chain(of_drafts) {
                let mirrors = self.of_span(span, &mut done).into_iter();
                reading.occurrences.extend(
                    mirrors.map(|at| Occurrence::new(table, id.clone(), at, Role::Defines)),
                );
            }
        }
    }
}

/// Those of the enum `name`, if `file` is one that we wrote.
fn generated_values<'a>(file: Piece<'a>, name: &str) -> Vec<Piece<'a>> {
    if !file.text.starts_with(LDTK_NOTICE) {
        return Vec::new();
    }

    let mut lines = file.lines().filter_map(|line| line.split_once(':'));
    let line = lines.find(|(its_name, _)| loose(its_name.text) == loose(name));
    line.map_or(Vec::new(), |(_, values)| values.words(|c| c == ',' || c.is_whitespace()).collect())
}
