//! What a record names because it has parents.

use modpacker_core::scalar::word;
use modpacker_core::schema::{Role, Table, Type};
use modpacker_core::{Context, FileUse, Lookup, Occurrence, Reading, Reference, intern};
use modpacker_format::internal::Shape;

use super::TrialLoad;
use super::index::{DraftEntry, Parent};
use crate::bind::Bound;
use crate::draft::Directives;
use crate::finish::BoundRecord;

/// Fills the field that names the parents, if the table declares it.
pub(super) fn keep_parents(
    entry: &DraftEntry,
    entries: &[DraftEntry],
    (shape, trial): (&Shape, Option<&TrialLoad>),
    partial: &mut BoundRecord,
) {
    let Some((position, name, _)) =
        shape[entry.table.name].inherit.as_ref().and_then(|key| entry.table.fields.get_full(key))
    else {
        return;
    };

    let value = match trial.zip(entry.name.as_ref()) {
        // A change may leave a record the parents that it has.
        Some((trial, id)) => {
            let record = trial.merged.changed(entry.table.name, id).flatten();
            record.and_then(|it| it.get(name).cloned())
        }
        None => {
            let in_pack = entry.parents.iter().filter_map(|(parent, _)| parent.in_pack(entries));
            let ids = in_pack.map(|(table, id)| shape[table.name].id_as_value(id));
            shape[entry.table.name].parents_as_value(ids.collect())
        }
    };
    partial.fields[position].0 = value.map_or(Bound::Absent, Bound::Value);
}

/// Adds what a record names beyond its own fields: its parents, and what it inherits.
pub(super) fn add_names(
    entry: &DraftEntry,
    entries: &[DraftEntry],
    (partial, directives): (&BoundRecord, &Directives),
    owner: Option<u32>,
    context: &Context,
    names: &mut Reading,
) {
    let occurrence = |table: &Table, name: &str, at, role| Occurrence {
        owner,
        ..Occurrence::new(table.name, name, at, role)
    };
    let own = match (&directives.name, &entry.name) {
        (Some((name, _)), _) => Some((name, Role::Defines)),
        (None, Some(id)) if entry.is_template => Some((id, Role::Defines)),
        (None, Some(id)) if !entry.is_record() => Some((id, Role::Mentions)),
        _ => None,
    };
    if let Some((name, role)) = own {
        names.occurrences.push(occurrence(entry.table, name, entry.at, role));
    }

    for ((parent, at), (name, _)) in entry.parents.iter().zip(&directives.parents) {
        match (parent.in_pack(entries), parent) {
            (Some((table, id)), _) if id == name => {
                let to = intern::names(&[table.name.into()]);
                let reference = Reference::new(to, id, *at);
                names.references.push(Reference { owner, lookup: Lookup::Optional, ..reference });
            }
            (_, Parent::Own(parent)) => {
                let table = entries[*parent].table;
                names.occurrences.push(occurrence(table, name, *at, Role::Mentions));
            }
            _ => {}
        }
    }

    if owner.is_none() {
        return;
    }

    let changed = directives.edits_at.iter().map(|(position, _)| position);
    for position in partial.inherited.iter().chain(changed) {
        let (Bound::Value(value), Some(at)) = &partial.fields[*position] else { continue };
        entry.table.types.scalars(&entry.table.fields[*position], value, &mut |field, value, _| {
            match &field.ty {
                Type::Ref(ty) => {
                    names.references.push(Reference {
                        owner,
                        lookup: Lookup::Optional,
                        spelling: None,
                        ..Reference::new(ty.to, word(value), *at)
                    });
                }
                Type::File(_) => {
                    let file = value.as_str().and_then(|path| context.folder.find(path));
                    names.files.extend(file.map(|file| FileUse { owner, ..FileUse::of(file) }));
                }
                _ => {}
            }
        });
    }
}
