//! Heartwood Heroes. The names of the game's files are unknown, so each is known by its content.

mod blocks;
mod checks;
mod classify;
mod entries;
mod lines;
mod lists;
mod rules;
mod script;
mod strays;
mod values;

use rayon::prelude::*;

use self::classify::Kind;
use crate::shared::{Context, FileId, Game, Reading, spelling};

pub(crate) static GAME: Game = Game {
    name: "heartwood",
    rules: rules::ALL,
    recognise: classify::recognise,
    read,
    script: Some(script::lines),
};

fn read(context: &Context) -> Reading {
    let files = context.folder.text_files().filter(|(_, entry)| classify::may_be_data(entry));
    let files: Vec<_> = files.collect();
    let kinds = files.par_iter().filter_map(|&(file, entry)| match entry.declared.as_deref() {
        Some(declared) => Some((file, Kind::declared(declared))),
        None => Some((file, classify::classify(&entry.path, context.folder.text(file)?)?)),
    });
    let mut kinds: Vec<_> = kinds.collect();
    let mut reading = read_files(&kinds, context);
    let lists = classify::lists_in_use(&files, &reading, context);
    if !lists.is_empty() {
        // Rare, and the scripts must be checked again, knowing those constants.
        kinds.extend(lists);
        reading = read_files(&kinds, context);
    }
    checks::across_records(context, &mut reading);
    reading
}

fn read_files(files: &[(FileId, Kind)], context: &Context) -> Reading {
    let parts = files.par_iter().filter_map(|&(file, kind)| read_file(file, kind, context));
    let (mut reading, mut units) = (Reading::default(), Vec::new());
    for (part, script) in parts.collect::<Vec<_>>() {
        reading.merge(part);
        units.extend(script);
    }
    script::check(units, context, &mut reading);
    reading
}

/// A script's events and globals become records only once every file is read.
fn read_file<'a>(
    file: FileId,
    kind: Kind,
    context: &Context<'a>,
) -> Option<(Reading, Vec<script::Unit<'a>>)> {
    let text = context.folder.text(file)?;
    let (mut reading, mut units) = (Reading::default(), Vec::new());
    reading.findings.extend(spelling::not_utf8(file, context.folder.source(file)?));
    reading.findings.extend((kind != Kind::Script).then(|| lines::saved_as_csv(text)).flatten());
    for (text, kind) in strays::parts(text, kind, context.schema, &mut reading.findings) {
        match kind {
            Kind::Blocks => blocks::read(text, context, &mut reading),
            Kind::Entries(table) => entries::read(text, table, context, &mut reading),
            Kind::Pairs(table) => lists::read_pairs(text, table, context, &mut reading),
            Kind::Rewards => lists::read_rewards(text, context, &mut reading),
            Kind::Script => units.extend(script::parse(text, context, &mut reading.findings)),
        }
    }
    let records = reading.records.iter().chain(units.iter().map(|unit| &unit.record));
    let tables = Reading::tables_of(records, kind.name());
    reading.read_as.insert(file, tables);
    Some((reading, units))
}
