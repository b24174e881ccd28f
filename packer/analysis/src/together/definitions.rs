//! For a game that reads its mods' own files: the ids that several of them define.

use std::collections::BTreeMap;

use modpacker_core::schema::{Schema, Severity};
use modpacker_core::shown;
use modpacker_format::Value;
use modpacker_format::internal::LayerExt;

use super::{Found, Member, unreadable};
use crate::Error;
use crate::rules::MOD_CONFLICT;

pub(super) fn clashes(members: &[Member], schema: &Schema) -> Result<Found, Error> {
    let is_beside_others =
        |it: &Member| !schema.settings.mods_stand_alone || !it.needs().depends.is_empty();
    let mut found = Found::new();
    for (name, table) in &schema.tables {
        let Some(severity) = table.between_mods else { continue };

        let mut definitions = BTreeMap::<String, Vec<(usize, Value)>>::new();
        for (position, member) in members.iter().enumerate().filter(|(_, it)| is_beside_others(it))
        {
            let mut pack = member.layer.pack();
            if pack.count(name).is_none() {
                continue;
            }

            let records = pack.records(name).map_err(|error| unreadable(&member.layer, error))?;
            for (id, record) in records {
                let earlier = definitions.entry(id.clone()).or_default();
                let clash = earlier.iter().rev().find_map(|(other, theirs)| {
                    let other = &members[*other];
                    Some((other, clash(severity, (member, &record), (other, theirs))?))
                });

                if let Some((other, (severity, verb))) = clash {
                    let place =
                        |it: &Member| it.place(name, &id, None).unwrap_or_else(|| it.whole());
                    let message = format!(
                        "the mod `{}` {verb} the {} `{}` too",
                        other.layer.name(),
                        table.noun,
                        shown(&id)
                    );
                    let theirs = other.seen_from(&member.root, place(other));
                    let finding = MOD_CONFLICT.at(place(member), message).severity(severity);
                    let finding = finding.help(help(severity)).related(theirs, "the other one");
                    found.push((position, finding));
                }
                earlier.push((position, record));
            }
        }
    }
    Ok(found)
}

/// How bad it is that two mods have these records with one id, and what the earlier one does.
/// `severity` is the table's.
fn clash(
    severity: Severity,
    later: (&Member, &Value),
    earlier: (&Member, &Value),
) -> Option<(Severity, &'static str)> {
    // The checks of that mod know the other's records.
    let depends = |one: &Member, other: &Member| {
        one.needs().depends.iter().any(|it| it.name == other.layer.name())
    };
    if depends(later.0, earlier.0) || depends(earlier.0, later.0) {
        return None;
    }

    let overrides = |record: &Value| record.get("override") == Some(&Value::Bool(true));
    let is_refused = severity == Severity::Error && !overrides(later.1) && !overrides(earlier.1);
    match (is_refused, overrides(earlier.1)) {
        (true, _) => Some((Severity::Error, "defines")),
        _ if later.1 == earlier.1 => None,
        (false, true) => Some((Severity::Warning, "overrides")),
        (false, false) => Some((Severity::Warning, "defines")),
    }
}

fn help(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "the id must be unique: give one of them another",
        _ => {
            "only one of them can count: give one another id, or list the other mod under `depends`"
        }
    }
}
