//! Gives each record what its parents have. A parent may stand in any file, so this waits for all.
//!
//! Each record has been bound where it is written, so a mistake in a value has one finding, however
//! many records inherit it.

mod complete;
mod family;
mod merge;
mod names;

use foldhash::HashMap;
use modpacker_core::rules::{CIRCLE, OVER_LIMIT};
use modpacker_core::schema::Table;
use modpacker_core::{Context, Findings, Reading, Span};
use modpacker_format::internal::TableShape;

use self::family::{Entry, Family, Parent};
use self::merge::{Heritage, complete};
use self::names::{add_names, keep_parents, mark_templates, renumber};
use crate::bind::Bound;
use crate::finish::{Finisher, Partial};
use crate::graph::{circle_in_words, order};
use crate::lineage::{Draft, Lineage};
use crate::rows::Rows;
use crate::shape::{count_values, shape};

/// Of all records of a mod that have parents. A few lines could otherwise ask for gigabytes.
const MAX_INHERITED: usize = 20_000_000;

/// Makes rows of the drafts of `parts`.
pub(crate) fn resolve(parts: &mut [Rows], context: &Context, findings: &mut Findings) {
    let counts = Vec::from_iter(parts.iter().map(|part| part.drafts.len()));
    let mut drafts = Vec::with_capacity(counts.iter().sum());
    for part in parts.iter_mut() {
        let table = &context.schema.tables[part.table];
        drafts.extend(std::mem::take(&mut part.drafts).into_iter().map(|draft| (table, draft)));
    }

    let unread = Vec::from_iter(parts.iter().filter(|part| part.is_unread).map(|part| part.table));
    let entries = Family::of(&drafts, context, &unread, findings).entries(&drafts, findings);
    let mut merged = merge_all(drafts, &entries, findings).into_iter().zip(&entries);

    for (part, count) in parts.iter_mut().zip(counts).filter(|(_, count)| *count > 0) {
        let mut finisher = Finisher::new(&context.schema.tables[part.table]);
        let (mut owners, mut names) = (Vec::with_capacity(count), Reading::default());
        for ((mut partial, lineage), entry) in merged.by_ref().take(count) {
            let gives_row = !entry.is_template && partial.id(entry.table).is_some();
            let owner = if gives_row { Some(part.rows.len() as u32) } else { None };
            add_names(entry, &entries, (&partial, &lineage), owner, context, &mut names);
            owners.push(owner);
            if entry.is_template {
                continue;
            }

            if lineage.is_partial() || !lineage.edits_at.is_empty() {
                complete(&mut partial, &lineage, entry.table, findings);
            }
            keep_parents(entry, &entries, &mut partial);
            part.rows.extend(finisher.row(&mut partial, findings));
        }

        renumber(&mut part.reading, &owners);
        part.reading.merge(names);
        (part.unique, part.places) = (finisher.unique, finisher.places);
    }
    mark_templates(parts, &entries);
}

fn merge_all(
    drafts: Vec<(&Table, Draft)>,
    entries: &[Entry],
    findings: &mut Findings,
) -> Vec<(Partial, Lineage)> {
    let own =
        |(parent, _): &(Parent, Span)| if let Parent::Own(at) = parent { Some(*at) } else { None };
    let order = order(&Vec::from_iter(
        entries.iter().map(|it| it.parents.iter().filter_map(own).collect()),
    ));
    order.circles.iter().for_each(|circle| report_circle(circle, entries, findings));

    let mut drafts = Vec::from_iter(drafts.into_iter().map(|(_, draft)| Some(draft)));
    let mut merged: Vec<Option<(Partial, Lineage)>> = vec![None; drafts.len()];
    let (mut shapes, mut inherited) = (HashMap::<&str, TableShape>::default(), 0);
    for position in order.nodes {
        let (Entry { table, parents, at, .. }, draft) =
            (&entries[position], drafts[position].take().expect("each comes once"));
        if parents.is_empty()
            && draft.lineage.edits_at.is_empty()
            && draft.lineage.unset_at.is_empty()
        {
            merged[position] = Some((draft.partial, draft.lineage));
            continue;
        }

        let mut heritage =
            Heritage::new(table, shapes.entry(table.name).or_insert_with(|| shape(table)));
        for (parent, named_at) in parents {
            match *parent {
                _ if inherited > MAX_INHERITED => heritage.add_unknown(),
                Parent::Own(parent) if merged[parent].is_some() => {
                    let fields =
                        merged[parent].as_ref().map_or(&[][..], |(partial, _)| &partial.fields);
                    heritage.add(fields, entries[parent].table, *named_at, findings);
                }
                Parent::Base(of, _, record) => {
                    let field = |name: &String| {
                        (record.get(name).cloned().map_or(Bound::Absent, Bound::Value), None)
                    };
                    heritage.add(
                        &Vec::from_iter(of.fields.keys().map(field)),
                        of,
                        *named_at,
                        findings,
                    );
                }
                _ => heritage.add_unknown(),
            }
        }

        let (partial, lineage) = heritage.merged(draft, findings);
        if inherited <= MAX_INHERITED {
            inherited += partial
                .fields
                .iter()
                .map(|(it, _)| if let Bound::Value(it) = it { count_values(it) } else { 0 })
                .sum::<usize>();
            if inherited > MAX_INHERITED {
                let message =
                    format!("the records that have parents hold more than {MAX_INHERITED} values");
                findings
                    .push(OVER_LIMIT.at(*at, message).help("let them refer to what they share"));
            }
        }
        merged[position] = Some((partial, lineage));
    }
    merged.into_iter().flatten().collect()
}

fn report_circle(circle: &[usize], entries: &[Entry], findings: &mut Findings) {
    let step = |(position, child): (usize, &usize)| {
        let parent = circle[(position + 1) % circle.len()];
        let named = entries[*child]
            .parents
            .iter()
            .find(|(it, _)| matches!(it, Parent::Own(at) if *at == parent));
        named.map_or(entries[*child].at, |(_, at)| *at)
    };
    let names = circle.iter().map(|at| entries[*at].name.as_deref().unwrap_or_default());
    let message = format!(
        "this {} is its own ancestor: {}",
        entries[circle[0]].table.noun,
        circle_in_words(names)
    );

    let mut steps = circle.iter().enumerate().map(step);
    let finding = CIRCLE.at(steps.next().expect("a circle has a step"), message);
    findings.push(steps.fold(finding, |finding, at| finding.related(at, "the next step")));
}
