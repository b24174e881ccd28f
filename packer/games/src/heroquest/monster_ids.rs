//! Gives each monster its id, across files.
//!
//! A quest must stand alone, so a book of them repeats a monster's stats in each file.

use std::collections::HashMap;

use modpacker_core::duplicates::defined_twice;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{FileId, Lookup, Occurrence, Reading, Record, Reference, Spelling, shown};
use modpacker_format::Value;

use crate::aliases::Context;

pub(super) fn gather(context: &Context, reading: &mut Reading) {
    let mut kept: Vec<Record> = Vec::new();
    let mut first_named: HashMap<String, usize> = HashMap::new();
    let mut ids: HashMap<(FileId, String), String> = HashMap::new();
    let (monsters, others): (Vec<_>, _) =
        std::mem::take(&mut reading.records).into_iter().partition(|it| it.table == "monsters");
    reading.records = others;

    for mut monster in monsters {
        let here = (monster.span.file, monster.id.clone());
        let first = kept.get(*first_named.entry(monster.id.clone()).or_insert(kept.len()));
        match (ids.get(&here), first) {
            // Twice in one file, which the shared resolver reports.
            (Some(id), _) => monster.id.clone_from(id),
            (None, Some(first)) if first.fields == monster.fields => {
                let (table, at) = (monster.table, monster.span);
                reading.occurrences.push(Occurrence::new(table, &monster.id, at, Role::Defines));
                ids.insert(here, monster.id);
                reading.references.append(&mut monster.references);
                continue;
            }
            (None, Some(first)) => {
                let (again, first) = (monster.span, first.span);
                let mut finding =
                    defined_twice("monster", &monster.id, again, first, Severity::Warning);
                finding.message += ", with other stats in another file";
                monster.id = format!("{}:{}", context.folder.entry(here.0).path, monster.id);
                let help = format!(
                    "make them the same, or rename one; this one is packed as `{}`",
                    shown(&monster.id)
                );
                reading.findings.push(finding.help(help));
            }
            (None, None) => {}
        }
        ids.insert(here, monster.id.clone());
        kept.push(monster);
    }

    for quest in reading.records.iter_mut().filter(|record| record.table == "quests") {
        let names = quest.list("monsters").iter().filter_map(Value::as_str);
        let mut own: Vec<_> =
            names.filter_map(|name| ids.get(&(quest.span.file, name.into())).cloned()).collect();
        own.sort_unstable();
        own.dedup();
        let link = |id| Reference::new(context.schema.kind("monsters"), id, quest.span);
        quest.references.extend(own.iter().map(|id| Reference {
            lookup: Lookup::Optional,
            spelling: Some(Spelling::Indirect),
            ..link(id)
        }));
        quest.fields.insert("monsters", own);
    }
    reading.records.append(&mut kept);
}
