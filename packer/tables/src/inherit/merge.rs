//! Lays one record over what its parents give it.

use modpacker_core::rules::{FAILED_CHANGE, WRONG_TYPE};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Findings, Span, a, shortened, shown};
use modpacker_format::internal::{Change, ChangePart, TableShape, merge};
use modpacker_format::{Fields, Value};

use super::complete::Completer;
use crate::bind::{Bound, Path, Slot};
use crate::finish::Partial;
use crate::lineage::{Draft, Lineage};

const LONGEST_MESSAGE: usize = 300;

/// What a record has from its parents, in the order of its table's fields.
pub(super) struct Heritage<'a> {
    table: &'a Table,
    shape: &'a TableShape,
    fields: Vec<(Bound, Option<Span>)>,
}

impl<'a> Heritage<'a> {
    pub(super) fn new(table: &'a Table, shape: &'a TableShape) -> Self {
        Self { table, shape, fields: vec![(Bound::Absent, None); table.fields.len()] }
    }

    /// Takes what no earlier parent has given. `parent` is a record of `of`, and is named `at`.
    pub(super) fn add(
        &mut self,
        parent: &[(Bound, Option<Span>)],
        of: &Table,
        at: Span,
        findings: &mut Findings,
    ) {
        let table = self.table;
        let is_same_table = std::ptr::eq(table, of);
        for (position, ((name, field), (bound, span))) in of.fields.iter().zip(parent).enumerate() {
            let is_about_parent = of.id_positions().contains(&position)
                || of.source.as_ref().is_some_and(|it| it.is_about_record(name));
            if is_about_parent || matches!(bound, Bound::Absent) {
                continue;
            }

            let ours = if is_same_table { Some(position) } else { table.fields.get_index_of(name) };
            let fits = |ours: &usize| match bound {
                Bound::Value(value) if !is_same_table => {
                    table.types.fits(&table.fields[*ours], value)
                }
                _ => true,
            };
            if let Some(ours) = ours.filter(|ours| !matches!(self.fields[*ours].0, Bound::Absent)) {
                if let (Bound::Value(first @ Value::Map(_)), Bound::Value(later), true) =
                    (&mut self.fields[ours].0, bound, fits(&ours))
                {
                    *first = laid_over(name, std::mem::take(first), later.clone(), self.shape);
                }
                continue;
            }
            match (ours.filter(fits), bound) {
                (Some(ours), _) => self.fields[ours] = (bound.clone(), span.or(Some(at))),
                (None, Bound::Value(value)) if field.default.as_ref() != Some(value) => {
                    let message = format!(
                        "{} cannot hold this parent's `{name}`, so it is not inherited",
                        a(&table.noun)
                    );
                    let finding = FAILED_CHANGE
                        .at(at, message)
                        .help("give the field one type in both tables");
                    findings.push(
                        span.iter().fold(finding, |it, span| it.related(*span, "written here")),
                    );
                }
                _ => {}
            }
        }
    }

    /// A parent cannot be had, so nothing is known of what no other has given.
    pub(super) fn add_unknown(&mut self) {
        for (position, (bound, _)) in self.fields.iter_mut().enumerate() {
            if matches!(bound, Bound::Absent) && !self.table.id_positions().contains(&position) {
                *bound = Bound::Faulty;
            }
        }
    }

    /// The record's fields, with the changes that `draft` makes to these.
    pub(super) fn merged(self, draft: Draft, findings: &mut Findings) -> (Partial, Lineage) {
        let (table, Draft { mut partial, mut lineage }) = (self.table, draft);
        let mut record = Vec::new();
        for (position, (old, old_span)) in self.fields.into_iter().enumerate() {
            let ((name, field), (own, span)) = (
                table.fields.get_index(position).expect("it has each field"),
                &mut partial.fields[position],
            );
            let edit =
                lineage.edits_at.iter().find(|(edited, _)| *edited == position).map(|(_, at)| *at);
            let is_set = !matches!(own, Bound::Absent);
            let needs_old = !is_set || matches!(own, Bound::Value(Value::Map(_)));

            match old {
                Bound::Faulty if needs_old => *own = Bound::Faulty,
                Bound::Value(value) => record.push((name.clone(), value)),
                _ if edit.is_some() || is_set => {
                    record.extend(field.default.clone().map(|it| (name.clone(), it)))
                }
                _ => {}
            }
            if lineage.faulty.contains(&position) {
                *own = Bound::Faulty;
            }
            if let Bound::Value(value) = own {
                lineage.change.set.insert(name.clone(), std::mem::take(value));
            }

            if !is_set && edit.is_none() && old_span.is_some() {
                partial.inherited.push(position);
            }
            *span = edit.or(if is_set { *span } else { old_span.or(*span) });
        }

        let mut record = Fields::from_iter(record);
        for failure in merge(&mut record, &lineage.change, self.shape) {
            let (position, at) = match failure.part {
                ChangePart::Edit(edit) => {
                    (Some(lineage.edits_at[edit].0), lineage.edits_at[edit].1)
                }
                ChangePart::Unset(unset) => (
                    table.fields.get_index_of(&lineage.change.unset[unset][0]),
                    lineage.unset_at[unset],
                ),
            };
            if position.is_none_or(|position| !matches!(partial.fields[position].0, Bound::Faulty))
            {
                findings.push(FAILED_CHANGE.at(at, shortened(&failure.why, LONGEST_MESSAGE)));
            }
        }

        for (position, (name, (bound, span))) in
            table.fields.keys().zip(&mut partial.fields).enumerate()
        {
            if matches!(bound, Bound::Faulty) {
                continue;
            }

            *bound = record.remove(name).map_or(Bound::Absent, Bound::Value);
            if matches!(bound, Bound::Absent) && partial.inherited.contains(&position) {
                *span = None;
            }
        }
        lineage.change.set = Fields::new();
        (partial, lineage)
    }
}

/// The field `name` of a record that sets `upper` where it would inherit `lower`.
fn laid_over(name: &str, upper: Value, lower: Value, shape: &TableShape) -> Value {
    let mut record = Fields::new().with(name.to_owned(), lower);
    let change = Change { set: Fields::new().with(name.to_owned(), upper), ..Change::default() };
    merge(&mut record, &change, shape);
    record.remove(name).expect("it has been set")
}

/// Gives the groups of a merged record their defaults, and checks what the merge has made.
pub(super) fn complete(
    partial: &mut Partial,
    lineage: &Lineage,
    table: &Table,
    findings: &mut Findings,
) {
    for position in 0..table.fields.len() {
        let (name, field) = table.fields.get_index(position).expect("it has each field");
        let variant = field
            .by
            .as_ref()
            .and_then(|by| table.fields.get_index_of(by))
            .map(|by| partial.fields[by].clone());
        let (Bound::Value(value), span) = &mut partial.fields[position] else { continue };

        let (at, earlier) = (span.unwrap_or(partial.span), findings.len());
        let checks_limits = lineage.edits_at.iter().any(|(edited, _)| *edited == position);
        Completer { types: &table.types, at, checks_limits, findings }
            .value(Slot { name: Path::Field(name), field }, value);
        if checks_limits && findings.len() == earlier && !table.types.fits(field, value) {
            let message = format!("after this change, `{name}` does not have its type");
            findings.push(WRONG_TYPE.at(at, message).help("set the field itself"));
        }

        if let Some((Bound::Value(Value::Text(variant)), named_at)) = variant
            && value.get(&variant).is_none()
            && value.as_str() != Some(&variant)
        {
            let message = format!("the parent's `{name}` is not for `{}`", shown(&variant));
            let finding =
                FAILED_CHANGE.at(named_at.unwrap_or(at), message).severity(Severity::Error);
            findings.push(
                finding
                    .related(at, "written here")
                    .help(format!("give this record its own `{name}`")),
            );
        }
    }
}
