//! Heartwood Heroes. The names of the game's files are unknown, so each is known by its content.

mod adding;
mod blocks;
mod checks;
mod classify;
mod editing;
mod entries;
mod lines;
mod lists;
mod rules;
mod script;
mod sense;
mod strays;
mod values;

use modpacker_core::rules::{MISSING_FILE, SYNTAX, UNKNOWN_FIELD};
use modpacker_core::{Entry, FileId, Reading, Recovery, spelling};
use modpacker_script::flow::Program;
use rayon::prelude::*;

use self::classify::Kind;
use self::script::Scripts;
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    schema: &modpacker_schemas::HEARTWOOD,
    rules: rules::ALL,
    recognise: classify::recognise,
    read: Read::WithScripts(read, &script::Language),
    mark: editing::mark,
    adding: Some(adding::ADDING),
};

fn read(context: &Context) -> (Reading, Program) {
    let files = context.folder.text_files().filter(|(_, entry)| classify::may_be_data(entry));
    let files: Vec<_> = files.collect();
    let parts = files.par_iter().filter_map(|&(file, entry)| read_known(file, entry, context));
    let parts: Vec<_> = parts.collect();
    let (mut reading, mut scripts) = (Reading::default(), Scripts::default());
    reading.stored.reserve_exact(if parts.len() > 1 {
        parts.iter().map(|part| part.0.stored.len()).sum()
    } else {
        0
    });
    let total = |count: fn(&Reading) -> usize| parts.iter().map(|part| count(&part.0)).sum();
    reading.references.reserve_exact(total(|part| part.references.len()));
    reading.occurrences.reserve_exact(total(|part| part.occurrences.len()));
    for (part, more) in parts {
        scripts.merge(more, reading.stored.len());
        reading.merge(part);
    }
    for (file, kind) in classify::lists_in_use(&files, &reading, context) {
        if let Some((part, more)) = read_file(file, kind, context) {
            scripts.merge(more, reading.stored.len());
            reading.merge(part);
        }
    }
    let program = script::link(scripts, context, &mut reading);
    sense::doll_parts(context, &mut reading);
    checks::across_records(context, &mut reading);
    reading.recovery = Recovery {
        misreading: vec![&SYNTAX, &UNKNOWN_FIELD, &rules::UNKNOWN_INSTRUCTION],
        misreading_a_value: vec![&MISSING_FILE],
        ends_record: Some(|line| line.trim() == "}" || line.starts_with("id:")),
        definitions_in: None,
    };
    (reading, program)
}

/// Reads a file whose kind is declared, or shows in its text.
fn read_known(file: FileId, entry: &Entry, context: &Context) -> Option<(Reading, Scripts)> {
    let text = context.folder.text(file)?;
    context.folder.parse_once(file, || {
        let kind = match entry.declared.as_deref() {
            Some(declared) => Kind::declared(declared),
            None => classify::classify(&entry.path, text, context.schema)?,
        };
        read_file(file, kind, context)
    })
}

fn read_file(file: FileId, kind: Kind, context: &Context) -> Option<(Reading, Scripts)> {
    let text = context.folder.text(file)?;
    let (mut reading, mut scripts) = (Reading::default(), Scripts::default());
    reading.findings.extend(spelling::not_utf8(file, context.folder.source(file)?));
    if kind != Kind::Script {
        reading.findings.extend(lines::saved_as_csv(text));
    }
    for (text, kind) in strays::parts(text, kind, context.schema, &mut reading.findings) {
        match kind {
            Kind::Blocks => blocks::read(text, context, &mut reading),
            Kind::Entries(table) => entries::read(text, table, context, &mut reading),
            Kind::Pairs(table) => {
                lists::read_pairs(text, table, context, &mut reading, &mut scripts)
            }
            Kind::Rewards => lists::read_rewards(text, context, &mut reading),
            Kind::Script => script::read(text, context, &mut reading, &mut scripts),
        }
    }
    reading.read_as.insert(file, reading.tables_or(kind.name()));
    reading.starts_in.insert(file, kind.name());
    reading.shrink_to_fit();
    Some((reading, scripts))
}
