//! Finds a mod's new records that look like changes with a mistyped id.

use modpacker_core::rules::NEW_RECORD;
use modpacker_core::{Findings, Suggester, shown};
use modpacker_format::internal::{Intent, LayersExt};
use modpacker_format::{Error, Layers, Value};

use super::trial::OwnRecord;

/// Such a record gives one or two fields, and one whose id differs by a slip has twice as many.
pub(super) fn report(
    all: &[OwnRecord],
    below: &Layers,
    findings: &mut Findings,
) -> Result<(), Error> {
    // Numbers tell neighbours apart on purpose.
    let letters = |id: &str| id.replace(|c: char| !c.is_alphabetic(), "");
    let is_new = |own: &&OwnRecord| {
        own.change.intent == Intent::New
            && own.change.parents.is_empty()
            && !own.change.is_template
            && !letters(&own.key.id).is_empty()
    };

    for new in Vec::from_iter(all.iter().filter(is_new)).chunk_by(|a, b| a.key.table == b.key.table)
    {
        let table = &*new[0].key.table;
        let id_fields = below.merged().shape().get(table).map_or(0, |it| it.id.len());
        let ids = below.ids(table)?;
        let suggester = Suggester::new(ids.iter().map(String::as_str));

        for OwnRecord { key, change, at, .. } in new {
            let near = suggester.nearest(&key.id).filter(|near| letters(near) != letters(&key.id));
            let Some(near) = near else { continue };
            let other: Value = below.record(table, near)?;
            let [ours, theirs] = [Some(&change.change.set), other.as_map()]
                .map(|fields| fields.map_or(0, |it| it.iter().len().saturating_sub(id_fields)));

            if (1..=2).contains(&ours) && ours * 2 <= theirs {
                let (id, near) = (shown(&key.id), shown(near));
                let message = format!("`{id}` is a new record, and does not change `{near}`");
                let help = format!("to change `{near}`, correct the id");
                findings.push(NEW_RECORD.at(*at, message).help(help));
            }
        }
    }
    Ok(())
}
