//! Heartwood Heroes. The names of the game's files are unknown, so each is known by its content.

mod blocks;
mod checks;
mod classify;
mod entries;
mod lines;
mod lists;
mod rules;
mod script;
mod values;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::classify::Kind;
use crate::shared::{Context, FileId, Game, Reading, spelling};

pub(crate) static GAME: Game =
    Game { name: "heartwood", rules: rules::ALL, recognise: classify::recognise, read };

fn read(context: &Context) -> Reading {
    let files: Vec<_> =
        context.folder.text_files().filter(|(_, entry)| classify::may_be_data(entry)).collect();
    let parts = files.par_iter().filter_map(|&(file, entry)| {
        let kind = match entry.declared.as_deref() {
            Some(declared) => Kind::declared(declared),
            None => classify::classify(&entry.path, context.folder.text(file)?)?,
        };
        read_file(file, kind, context)
    });
    let mut reading = Reading::default();
    parts.collect::<Vec<_>>().into_iter().for_each(|part| reading.merge(part));

    for (file, kind) in classify::lists_in_use(&files, &reading, context) {
        reading.merge(read_file(file, kind, context).unwrap_or_default());
    }
    checks::across_records(context, &mut reading);
    reading
}

fn read_file(file: FileId, kind: Kind, context: &Context) -> Option<Reading> {
    let text = context.folder.text(file)?;
    let mut reading = Reading::default();
    reading.findings.extend(spelling::not_utf8(file, context.folder.source(file)?));
    match kind {
        Kind::Blocks => blocks::read(text, context, &mut reading),
        Kind::Entries(table) => entries::read(text, table, context, &mut reading),
        Kind::Pairs(table) => lists::read_pairs(text, table, context, &mut reading),
        Kind::Rewards => lists::read_rewards(text, context, &mut reading),
        Kind::Script => script::read(text, context, &mut reading),
    }
    let tables: BTreeSet<_> = reading.records.iter().map(|record| record.table).collect();
    let tables = Vec::from_iter(tables).join(", ");
    reading.read_as.insert(file, if tables.is_empty() { kind.name().into() } else { tables });
    Some(reading)
}
