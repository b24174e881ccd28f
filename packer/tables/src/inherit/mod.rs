//! Gives each record what its parents have, and a mod's record what the earlier one has. A parent
//! may stand in any file, so this waits for all.
//!
//! Each record has been bound where it is written, so a mistake in a value has one finding, however
//! many records inherit it.

mod empty_id;
mod index;
mod merge;
mod misuse;
mod names;
mod near_ids;
mod order;
mod settings;
mod trial;
mod written;

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Context, Findings, Name, Reading, WrittenAt};
use modpacker_format::Error;
use modpacker_format::internal::{LayersExt, RowRanges, Shape};

use self::index::{DraftEntry, DraftIndex};
use self::merge::complete;
use self::names::{add_names, keep_parents};
use self::order::merge_all;
use self::trial::OwnRecord;
pub(crate) use self::trial::TrialLoad;
use crate::draft::{Directives, Draft};
use crate::finish::{BoundRecord, Finisher};
use crate::numbering::give_ids;
use crate::rows::Rows;
use crate::shape::shape;

type Drafts<'a> = Vec<(&'a Table, Draft)>;

/// Makes rows of the drafts of `parts`, and notes in `reading` how they are written.
pub(crate) fn resolve(
    parts: &mut [Rows],
    context: &Context,
    reading: &mut Reading,
) -> Option<TrialLoad> {
    let counts = Vec::from_iter(parts.iter().map(|part| part.drafts.len()));
    let mut drafts = Vec::with_capacity(counts.iter().sum());
    for part in parts.iter_mut() {
        let table = &context.schema.tables[part.table];
        drafts.extend(std::mem::take(&mut part.drafts).into_iter().map(|draft| (table, draft)));
    }
    let at = drafts.first()?.1.partial.span.file.whole();
    settings::join(&mut drafts, &mut reading.findings);

    finish_all(drafts, parts, &counts, context, reading).unwrap_or_else(|error| {
        let message = format!("what this mod builds on cannot be read: {error}");
        let finding = UNREAD_ROWS.at(at, message).severity(Severity::Error);
        reading.findings.push(finding.help("build that pack again, or download it again"));
        for (part, count) in parts.iter_mut().zip(counts) {
            part.is_unread = true;
            reading.absent.unread.insert(part.table);
            part.reading.renumber(&vec![None; count]);
        }
        None
    })
}

/// `counts` has the number of drafts of each of `parts`.
fn finish_all(
    mut drafts: Drafts,
    parts: &mut [Rows],
    counts: &[usize],
    context: &Context,
    reading: &mut Reading,
) -> Result<Option<TrialLoad>, Error> {
    if let Some(below) = context.below {
        empty_id::number(&mut drafts, below.layers.merged())?;
    }

    let (shape, Reading { changes, findings, absent, .. }) = (shape(context.schema), &mut *reading);
    let names = names_of(&drafts, context, &mut changes.rows)?;
    let unread = Vec::from_iter(absent.unread.iter().copied());
    let entries =
        DraftIndex::of(&drafts, context, &unread, findings)?.entries(&drafts, names, findings)?;

    let own = as_written(&drafts, &entries, &shape, context, findings);
    let mut trial = None;
    let own = match context.below {
        Some(below) => {
            changes.repeats = below.layers.merged().numbered_repeats();
            near_ids::report(&own, &below.layers, findings)?;
            trial.insert(TrialLoad::run(own, &changes.rows, below, context)?).all()
        }
        None => &own,
    };
    for OwnRecord { key, change, at, places } in own {
        let table = context.schema.tables[&*key.table].name;
        changes.push((table, &key.id, *at), change, places.clone());
    }

    let merged = merge_all(drafts, &entries, &shape, context, trial.as_mut(), findings)?;
    let mut merged = merged.into_iter().zip(&entries);
    for (part, count) in parts.iter_mut().zip(counts).filter(|(_, count)| **count > 0) {
        let records = merged.by_ref().take(*count);
        finish_part(part, records, &entries, (&shape, trial.as_ref()), context, findings);
    }

    let templates = entries.iter().filter(|entry| entry.is_template);
    absent.templates.extend(templates.filter_map(|it| Some((it.table.name, it.name.clone()?))));

    if let Some(trial) = &trial {
        let of_parts = parts.iter().map(|part| &part.reading.findings);
        let all = of_parts.chain([&*findings]).flat_map(Findings::iter);
        let errors =
            Vec::from_iter(all.filter(|it| it.severity == Severity::Error).map(|it| it.at));
        trial.report(&errors, context, findings);
    }
    Ok(trial)
}

/// The id of each draft, or its name as a template. The rows that are numbered are noted in `rows`.
fn names_of(
    drafts: &Drafts,
    context: &Context,
    rows: &mut RowRanges,
) -> Result<Vec<Option<Name>>, Error> {
    let mut below = context.below.map(|below| below.layers.merged().clone());
    if let Some(below) = &below {
        rows.clone_from(below.appended_rows());
    }

    let mut names = Vec::with_capacity(drafts.len());
    for drafts in drafts.chunk_by(|(a, _), (b, _)| a.name == b.name) {
        let (table, start) = (drafts[0].0, names.len());
        names.extend(drafts.iter().map(|(_, draft)| name_of(draft, table)));

        let mut failure = Ok(());
        let first = |count| match below.as_mut().map(|below| below.next_row(table.name, count)) {
            Some(first) => first.map_err(|error| failure = Err(error)).unwrap_or(1),
            None => 1,
        };
        if let Some(range) = give_ids(names[start..].iter_mut().flatten(), table, first) {
            rows.get_or_default(table.name.into()).push(range);
        }
        failure?;
    }
    Ok(names)
}

/// Empty for a row that is to be numbered.
fn name_of(Draft { partial, directives }: &Draft, table: &Table) -> Option<Name> {
    match &directives.name {
        Some((name, _)) if directives.is_template => Some(name.clone()),
        _ if directives.is_template || directives.deletes.is_some() => {
            partial.id(table).filter(|id| !id.is_empty())
        }
        _ => partial.id(table),
    }
}

/// All of a mod's records, and those of a game that its mods could not work out again otherwise.
fn as_written(
    drafts: &Drafts,
    entries: &[DraftEntry],
    shape: &Shape,
    context: &Context,
    findings: &mut Findings,
) -> Vec<OwnRecord> {
    let mut all = Vec::new();
    for ((table, draft), entry) in drafts.iter().zip(entries) {
        findings.extend(misuse::of(draft, entry));
        let Some(key) = entry.key() else { continue };
        if context.below.is_none() && !written::needs_source(draft, entry, &shape[table.name]) {
            continue;
        }

        let change = written::record_change(draft, entry, entries);
        let (fields, parts) = (written::places(draft, entry), draft.directives.parts_at.clone());
        all.push(OwnRecord { key, change, at: entry.at, places: WrittenAt { fields, parts } });
    }
    all
}

fn finish_part<'a>(
    part: &mut Rows,
    records: impl Iterator<Item = ((BoundRecord, Directives), &'a DraftEntry<'a>)>,
    entries: &[DraftEntry],
    (shape, trial): (&Shape, Option<&TrialLoad>),
    context: &Context,
    findings: &mut Findings,
) {
    let table = &context.schema.tables[part.table];
    let mut finisher = Finisher::new(table);
    if part.has_columns {
        finisher.lacking_columns = Some(Vec::new());
    }

    let (mut owners, mut names) = (Vec::new(), Reading::default());
    for ((mut partial, directives), entry) in records {
        let gives_row = entry.is_record() && entry.name.is_some();
        let owner = if gives_row { Some(finisher.rows.count() as u32) } else { None };
        add_names(entry, entries, (&partial, &directives), owner, context, &mut names);
        owners.push(owner);
        if !entry.is_record() {
            continue;
        }

        if trial.is_some() || directives.is_partial() || !directives.edits_at.is_empty() {
            complete(&mut partial, &directives, (table, &shape[table.name]), findings);
        }
        keep_parents(entry, entries, (shape, trial), &mut partial);
        finisher.row(entry.name.clone(), &partial, findings);
    }

    part.reading.renumber(&owners);
    part.rows = finisher.rows.finish();
    part.reading.merge(names);
    (part.unique, part.places) = (finisher.unique, finisher.places);
}
