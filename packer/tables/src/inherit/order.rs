//! Merges each record after its parents.

use modpacker_core::rules::{CIRCLE, OVER_LIMIT};
use modpacker_core::{Context, Findings, Span};
use modpacker_format::internal::{Intent, Key, LayersExt, Shape, order, weight};
use modpacker_format::{Error, Fields};

use super::index::{DraftEntry, Parent};
use super::merge::Inherited;
use super::{Drafts, TrialLoad};
use crate::bind::Bound;
use crate::draft::Directives;
use crate::finish::BoundRecord;
use crate::names::describe_cycle;

/// Of all records of a mod that have parents. A few lines could otherwise ask for gigabytes.
const MAX_INHERITED: usize = 20_000_000;

/// A mod has a `trial`, which knows what its changes have made of the earlier records.
pub(super) fn merge_all(
    drafts: Drafts,
    entries: &[DraftEntry],
    shape: &Shape,
    context: &Context,
    mut trial: Option<&mut TrialLoad>,
    findings: &mut Findings,
) -> Result<Vec<(BoundRecord, Directives)>, Error> {
    let own =
        |(parent, _): &(Parent, Span)| if let Parent::Own(at) = parent { Some(*at) } else { None };
    let order = order(&Vec::from_iter(
        entries.iter().map(|it| it.parents.iter().filter_map(own).collect()),
    ));
    order.circles.iter().for_each(|circle| report_circle(circle, entries, findings));

    let mut drafts = Vec::from_iter(drafts.into_iter().map(|(_, draft)| Some(draft)));
    let mut merged: Vec<Option<(BoundRecord, Directives)>> = vec![None; drafts.len()];
    let mut inherited = 0;
    for position in order.nodes {
        let (entry, mut draft) =
            (&entries[position], drafts[position].take().expect("each comes once"));
        let is_change = entry.intent == Intent::Change;
        let is_whole =
            !is_change && entry.parents.is_empty() && draft.directives.change.only_sets();
        if is_whole || entry.intent == Intent::Delete {
            merged[position] = Some((draft.partial, draft.directives));
            continue;
        }

        if let Some((trial, key)) = trial.as_ref().zip(entry.key()) {
            draft.directives.change.agreed = trial.merged.agreed(&key).into();
        }

        let mut from_parents =
            Inherited::new(entry.table, shape, earlier(entry, context, &mut trial)?);
        for (parent, named_at) in &entry.parents {
            let named =
                if inherited > MAX_INHERITED { None } else { parent.table_and_name(entries) };
            let Some((of, name)) = named else {
                from_parents.add_unknown();
                continue;
            };
            match (parent, &mut trial) {
                _ if is_change => {}
                (Parent::Own(parent), _) if entries[*parent].intent != Intent::Delete => {
                    match &merged[*parent] {
                        Some((partial, _)) => {
                            from_parents.add(&partial.fields, of, *named_at, findings)
                        }
                        None => from_parents.add_unknown(),
                    }
                }
                (_, trial) => {
                    let trial = trial.as_mut().expect("only a mod deletes, or builds on something");
                    let record = trial.merged.inherited_values(&Key::new(of.name, name))?;
                    let field = |name: &String| {
                        (record.get(name).cloned().map_or(Bound::Absent, Bound::Value), None)
                    };
                    let fields = Vec::from_iter(of.fields.keys().map(field));
                    from_parents.add(&fields, of, *named_at, findings);
                }
            }
        }

        let (partial, directives) = from_parents.merged(draft, findings);
        if inherited <= MAX_INHERITED {
            inherited +=
                partial.fields.iter().filter_map(|(it, _)| it.value()).map(weight).sum::<usize>();
            if inherited > MAX_INHERITED {
                let message =
                    format!("the records that have parents hold more than {MAX_INHERITED} values");
                let help = "let them refer to what they share";
                findings.push(OVER_LIMIT.at(entry.at, message).help(help));
            }
        }
        merged[position] = Some((partial, directives));
    }
    Ok(merged.into_iter().flatten().collect())
}

/// The record that `entry` changes, with all that its parents give it. Empty if it changes none.
fn earlier(
    entry: &DraftEntry,
    context: &Context,
    trial: &mut Option<&mut TrialLoad>,
) -> Result<Fields, Error> {
    let (Intent::Change, Some(key), Some(below), Some(trial)) =
        (entry.intent, entry.key(), context.below, trial)
    else {
        return Ok(Fields::new());
    };
    if entry.table.source.as_ref().is_some_and(|source| source.inherit.is_some()) {
        return trial.merged.before_last_step(&key);
    }
    Ok(below.layers.merged().record(&key)?.unwrap_or_default())
}

fn report_circle(circle: &[usize], entries: &[DraftEntry], findings: &mut Findings) {
    let step = |(position, child): (usize, &usize)| {
        let parent = circle[(position + 1) % circle.len()];
        let mut parents = entries[*child].parents.iter();
        let named = parents.find(|(it, _)| matches!(it, Parent::Own(at) if *at == parent));
        named.map_or(entries[*child].at, |(_, at)| *at)
    };
    let names = circle.iter().map(|at| entries[*at].name.as_deref().unwrap_or_default());
    let noun = &entries[circle[0]].table.noun;
    let message = format!("this {noun} is its own ancestor: {}", describe_cycle(names));

    let mut steps = circle.iter().enumerate().map(step);
    let finding = CIRCLE.at(steps.next().expect("a circle has a step"), message);
    findings.push(steps.fold(finding, |finding, at| finding.related(at, "the next step")));
}
