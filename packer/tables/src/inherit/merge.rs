//! Lays one record over what its parents, or an earlier record, give it. The format crate does the
//! merge, as it does for a game. This keeps track of places, and of values that are wrong.

use modpacker_core::rules::{
    FAILED_CHANGE, MISSING_FIELD, OUT_OF_RANGE, UNKNOWN_FIELD, WRONG_TYPE,
};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Finding, Findings, Span, shortened, with_article};
use modpacker_format::internal::{
    ChangePart, Shape, TableShape, Violation, ViolationKind, inherit, merge,
};
use modpacker_format::{Fields, Value};

use crate::bind::Bound;
use crate::draft::{Directives, Draft};
use crate::finish::BoundRecord;

pub(super) const LONGEST_MESSAGE: usize = 300;

/// What a record has before its own fields count.
pub(super) struct Inherited<'a> {
    table: &'a Table,
    shape: &'a Shape,
    record: Fields,
    /// In the order of the table's fields: where each is written, and whether it is wrong there.
    places: Vec<Option<Span>>,
    is_faulty: Vec<bool>,
}

impl<'a> Inherited<'a> {
    /// `record` is the earlier one that is changed, if any is.
    pub(super) fn new(table: &'a Table, shape: &'a Shape, record: Fields) -> Self {
        let count = table.fields.len();
        Self { table, shape, record, places: vec![None; count], is_faulty: vec![false; count] }
    }

    /// Takes what no earlier parent has given. `parent` is a record of `of`, and is named `at`.
    pub(super) fn add(
        &mut self,
        parent: &[(Bound, Option<Span>)],
        of: &Table,
        at: Span,
        findings: &mut Findings,
    ) {
        let (table, its_shape) = (self.table, &self.shape[of.name]);
        let written =
            || of.fields.keys().zip(parent).filter(|(_, it)| !matches!(it.0, Bound::Absent));
        for (name, (bound, place)) in
            written().filter(|(it, _)| !its_shape.not_inherited.contains(it))
        {
            let Some(ours) = table.fields.get_index_of(name) else { continue };
            if self.record.get(name).is_none() && !self.is_faulty[ours] {
                self.places[ours] = place.or(Some(at));
                self.is_faulty[ours] = matches!(bound, Bound::Faulty);
            }
        }

        let values =
            written().filter_map(|(name, (bound, _))| Some((name.as_str(), bound.value()?)));
        for name in inherit(&mut self.record, &self.shape[table.name], values, its_shape) {
            if let Some(ours) = table.fields.get_index_of(name) {
                self.places[ours] = None;
            }

            let noun = with_article(&table.noun);
            let message =
                format!("{noun} cannot hold this parent's `{name}`, so it is not inherited");
            let help = "choose a parent whose field has the same type";
            let mut finding = FAILED_CHANGE.at(at, message).help(help);
            if let Some(place) = of.fields.get_index_of(name).and_then(|at| parent[at].1) {
                finding = finding.related(place, "written here");
            }
            findings.push(finding);
        }
    }

    /// A parent cannot be had, so nothing is known of what no other has given.
    pub(super) fn add_unknown(&mut self) {
        for (position, name) in self.table.fields.keys().enumerate() {
            if self.record.get(name).is_none() && !self.table.id_positions().contains(&position) {
                self.is_faulty[position] = true;
            }
        }
    }

    /// The record's fields, with the changes that `draft` makes to these.
    pub(super) fn merged(
        mut self,
        draft: Draft,
        findings: &mut Findings,
    ) -> (BoundRecord, Directives) {
        let (table, Draft { mut partial, mut directives }) = (self.table, draft);
        for (position, (name, (own, span))) in
            table.fields.keys().zip(&mut partial.fields).enumerate()
        {
            let edit = directives.edit_of(position);
            let is_set = !matches!(own, Bound::Absent);
            let needs_old = !is_set || matches!(own, Bound::Value(Value::Map(_)));
            if self.is_faulty[position] && needs_old || directives.faulty.contains(&position) {
                *own = Bound::Faulty;
            }
            if let Bound::Value(value) = own {
                directives.change.set.insert(name.clone(), std::mem::take(value));
            }

            let old_span = self.places[position];
            if !is_set && edit.is_none() && (old_span.is_some() || self.record.get(name).is_some())
            {
                partial.inherited.push(position);
            }
            *span = edit.or(if is_set { *span } else { old_span.or(*span) });
        }

        for failure in merge(&mut self.record, &directives.change, &self.shape[table.name]) {
            let at = match failure.part {
                ChangePart::Edit(edit) => directives.edits_at[edit].1,
                ChangePart::Unset(unset) => directives.unset_at[unset],
            };
            let position = table.fields.get_index_of(directives.change.field_of(failure.part));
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

            *bound = self.record.remove(name).map_or(Bound::Absent, Bound::Value);
            if matches!(bound, Bound::Absent) && partial.inherited.contains(&position) {
                *span = None;
            }
        }
        directives.change.set = Fields::new();
        (partial, directives)
    }
}

/// Gives the groups of a merged record their defaults, and checks what the merge has made.
pub(super) fn complete(
    partial: &mut BoundRecord,
    directives: &Directives,
    (table, shape): (&Table, &TableShape),
    findings: &mut Findings,
) {
    for (position, (name, (bound, span))) in
        table.fields.keys().zip(&mut partial.fields).enumerate()
    {
        let Bound::Value(value) = bound else { continue };
        // All else has been checked where it is written.
        let is_edited = directives.edit_of(position).is_some();
        if !is_edited && !matches!(value, Value::Map(_) | Value::List(_)) {
            continue;
        }

        shape.fill(&shape.fields[name], value);
        if is_edited || value.as_map().is_some() {
            let violations = shape.check(name, &shape.fields[name], value).into_iter();
            let violations = violations
                .filter(|violation| is_edited || violation.kind == ViolationKind::Missing);
            findings.extend(
                violations.map(|violation| finding_of(&violation, span.unwrap_or(partial.span))),
            );
        }
    }

    let written = |name: &str| table.fields.get_index_of(name).map(|at| &partial.fields[at]);
    for (by, violation) in shape.unmatched_variants(|name| written(name)?.0.value()) {
        if let Some((Bound::Faulty, _)) = written(by) {
            continue;
        }

        let at = written(by).and_then(|(_, at)| *at).unwrap_or(partial.span);
        let finding = FAILED_CHANGE.at(at, violation.why).severity(Severity::Error);
        findings.push(finding.help("give this record both of them"));
    }
}

pub(super) fn finding_of(Violation { kind, why }: &Violation, at: Span) -> Finding {
    let (rule, help) = match kind {
        ViolationKind::Type => (&WRONG_TYPE, "set the field itself"),
        ViolationKind::Limit => (&OUT_OF_RANGE, "make a smaller change, or set the field itself"),
        ViolationKind::Missing => (&MISSING_FIELD, "add it"),
        ViolationKind::Unknown => (&UNKNOWN_FIELD, "remove it"),
    };
    rule.at(at, shortened(why, LONGEST_MESSAGE)).severity(Severity::Error).help(help)
}
