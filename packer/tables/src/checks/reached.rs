//! The rules that a mod breaks in records which it does not write: a child of one that it changes,
//! or one whose rule reads that.

use foldhash::HashSet;
use modpacker_core::{Context, ExternalRecords, Finding};
use modpacker_format::internal::Key;

use super::records::Records;
use super::{MAX_STEPS, UserRule};
use crate::inherit::TrialLoad;

/// The tables that checks read, with all that the mod has changed in them.
pub(super) fn neighbours_after(trial: &TrialLoad, context: &Context) -> ExternalRecords {
    let tables = context.schema.tables.values();
    let mut all = ExternalRecords::new();
    for table in tables.filter(|it| it.source.as_ref().is_some_and(|it| it.is_read_back)) {
        let mut records = context.external_records.get(table.name).cloned().unwrap_or_default();
        for (id, record) in trial.merged.all_changed(table.name) {
            match record {
                Some(record) => records.insert(id.into(), record.clone().into()),
                None => records.remove(id),
            };
        }
        all.insert(table.name.into(), records);
    }
    all
}

/// `context` has the external records of `after`.
pub(super) fn broken(
    rule: &UserRule,
    trial: &TrialLoad,
    [before, after]: [&Records; 2],
    context: &Context,
) -> Vec<Finding> {
    let (table, tables) = (&context.schema.tables[rule.table], Vec::from_iter(rule.tables()));
    if trial.merged.changed_tables().all(|changed| !tables.contains(&changed)) {
        return Vec::new();
    }

    let fields = Vec::from_iter(
        rule.fields().into_iter().map(|at| modpacker_core::Key::at(&table.fields, at).name),
    );
    let is_read = |name: &str| rule.conditions().any(|it| it.written.contains(name));
    let writes = trial.writes_in(&tables, is_read, context);

    let (mut findings, mut places, mut steps) = (Vec::new(), HashSet::default(), MAX_STEPS);
    for (id, record) in
        context.external_records(rule.table).filter(|(id, _)| !trial.is_own(rule.table, id))
    {
        let mut fails =
            |records, record| matches!(rule.holds(records, record, id, &mut steps), Ok(false));
        if !fails(after, record)
            || before.get(context.schema.kind(rule.table), id).is_none_or(|it| fails(before, it))
        {
            continue;
        }

        let read = rule.read_part(record, table);
        let text = read.to_string();
        let named = writes.iter().find(|(id, _)| text.contains(id)).or(writes.first());
        let at =
            trial.cause(&Key::new(rule.table, id), &fields, context).or(named.map(|(_, at)| *at));
        if let Some(at) = at.filter(|at| places.insert(*at)) {
            let message = format!(
                "with this change, the {} `{id}` breaks a rule: {}",
                table.noun, rule.message
            );
            findings.push(rule.rule.at(at, message).help(rule.values(&read, id, table)));
        }
    }
    findings
}
