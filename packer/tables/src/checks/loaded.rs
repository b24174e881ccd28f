//! The rules that a mod's pack breaks in the records that a game would read.

use std::collections::BTreeSet;

use modpacker_core::schema::Schema;
use modpacker_core::{ExternalRecords, Finding, shown};
use modpacker_format::internal::LayersExt;
use modpacker_format::{Error, Layers, Value};

use super::records::Records;
use super::{MAX_STEPS, UserRule};

/// `after` is `before` with one more mod. What was broken before is not that mod's fault.
pub(crate) fn broken_by_last_mod(
    rules: &[UserRule],
    schema: &Schema,
    [before, after]: [&Layers; 2],
) -> Result<Vec<Finding<()>>, Error> {
    let changed = BTreeSet::from_iter(after.merged().changed_tables());
    let mut findings = Vec::new();
    for rule in rules.iter().filter(|rule| rule.tables().any(|table| changed.contains(table))) {
        let failures = failures(rule, schema, after)?;
        if failures.is_empty() {
            continue;
        }

        let read = tables_read(rule, before)?;
        let (records, mut steps) = (Records::new(schema, &read, &[]), MAX_STEPS);
        for (id, finding) in failures {
            let was_broken = match before.record::<Value>(rule.table, &id) {
                Ok(record) => {
                    rule.failure(rule.holds(&records, &record, &id, &mut steps)).is_some()
                }
                Err(Error::NotFound(_)) => false,
                Err(error) => return Err(error),
            };
            if !was_broken {
                findings.push(finding);
            }
        }
    }
    Ok(findings)
}

/// Each with the id of its record.
fn failures(
    rule: &UserRule,
    schema: &Schema,
    layers: &Layers,
) -> Result<Vec<(String, Finding<()>)>, Error> {
    let (table, read) = (&schema.tables[rule.table], tables_read(rule, layers)?);
    let (records, mut steps) = (Records::new(schema, &read, &[]), MAX_STEPS);

    // A rule that reads no other record cannot break where no mod has reached.
    let candidates = if read.is_empty() {
        let changed = layers.merged().all_changed(rule.table);
        changed.filter_map(|(id, record)| Some((id.into(), record?.clone().into()))).collect()
    } else {
        records_of(layers, rule.table)?
    };

    let mut failures = Vec::new();
    for (id, record) in candidates {
        let holds = rule.holds(&records, &record, &id, &mut steps);
        if steps == 0 {
            failures.push((id, rule.too_slow(())));
            break;
        }

        if let Some(why) = rule.failure(holds) {
            let message =
                format!("with this mod, the {} `{}` breaks a rule: {why}", table.noun, shown(&id));
            let help = rule.values(&rule.read_part(&record, table), &id, table);
            failures.push((id, rule.rule.at((), message).help(help)));
        }
    }
    Ok(failures)
}

/// Those in which `rule` looks for other records.
fn tables_read(rule: &UserRule, layers: &Layers) -> Result<ExternalRecords, Error> {
    let names = BTreeSet::from_iter(rule.conditions().flat_map(|condition| &condition.tables));
    let read =
        |name: &&str| Ok((name.to_string(), records_of(layers, name)?.into_iter().collect()));
    names.into_iter().map(read).collect()
}

fn records_of(layers: &Layers, table: &str) -> Result<Vec<(String, Value)>, Error> {
    match layers.records(table) {
        Err(Error::NotFound(_)) => Ok(Vec::new()),
        records => records,
    }
}
