//! Heartwood Heroes. The names of the game's files are unknown, so each is known by its content.

mod adding;
mod blocks;
mod checks;
mod classify;
mod editing;
mod entries;
mod lines;
mod lists;
mod misplaced;
mod plausibility;
mod rules;
mod script;
mod texts;
mod values;
mod words;

use modpacker_core::rules::{MISSING_FILE, SYNTAX, UNKNOWN_FIELD};
use modpacker_core::{Entry, FileId, Part, Piece, Reading, Recovery, spelling};
use modpacker_script::flow::Program;
use rayon::prelude::*;

use self::classify::FileKind;
use self::script::ScriptFacts;
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    schema: &modpacker_schemas::HEARTWOOD,
    rules: rules::ALL,
    recognise: classify::recognise,
    read: Read::WithScripts(read, &script::HeartwoodRuntime),
    read_part: Some(read_part),
    mark: editing::mark,
    adding: Some(adding::ADDING),
    text_syntax: Some(texts::SYNTAX),
};

fn read(context: &Context) -> (Reading, Program) {
    let files = context.folder.text_files().filter(|(_, entry)| classify::may_be_data(entry));
    let files: Vec<_> = files.collect();
    let parts = files.par_iter().filter_map(|&(file, entry)| read_known(file, entry, context));
    let parts: Vec<_> = parts.collect();

    let (mut reading, mut scripts) = (Reading::default(), ScriptFacts::default());
    reading.reserve_for(parts.iter().map(|(part, _)| part));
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
    plausibility::doll_parts(context, &mut reading);
    checks::across_records(context, &mut reading);
    reading.recovery = recovery();
    (reading, program)
}

fn recovery() -> Recovery {
    Recovery {
        misreading: vec![&SYNTAX, &UNKNOWN_FIELD, &rules::UNKNOWN_INSTRUCTION],
        misreading_a_value: vec![&MISSING_FILE],
        ends_record: Some(|line| line.trim() == "}" || line.starts_with("id:")),
        definitions_in: None,
    }
}

/// Reads the records that some lines are in.
fn read_part(context: &Context, Part { text, lines, starts_in }: &Part) -> Option<Reading> {
    let mut records = 0..text.text.len();
    for start in misplaced::record_starts(text.text) {
        if start >= lines.end {
            records.end = start;
            break;
        }
        // An edit to an `id:` line may join its record to the one above.
        if start < lines.start {
            records.start = start;
        }
    }

    let kind = FileKind::declared(starts_in);
    let (mut reading, _) = read_text(text.part(&text.text[records]), kind, context);
    for record in &mut reading.records {
        // Which graphic that names depends on those that exist.
        let gfx = record.span_of("gfx");
        record.references.retain(|reference| reference.span != gfx);
    }
    Some(Reading { recovery: recovery(), ..reading })
}

/// Reads a file whose kind is declared, or shows in its text.
fn read_known(file: FileId, entry: &Entry, context: &Context) -> Option<(Reading, ScriptFacts)> {
    let text = context.folder.text(file)?;
    context.folder.parse_once(file, || {
        let kind = match entry.declared.as_deref() {
            Some(declared) => FileKind::declared(declared),
            None => classify::classify(&entry.path, text, context.schema)?,
        };
        read_file(file, kind, context)
    })
}

fn read_file(file: FileId, kind: FileKind, context: &Context) -> Option<(Reading, ScriptFacts)> {
    let text = context.folder.text(file)?;
    let (mut reading, scripts) = read_text(text, kind, context);
    reading.findings.extend(spelling::not_utf8(file, context.folder.source(file)?));
    if kind != FileKind::Script {
        reading.findings.extend(lines::saved_as_csv(text));
    }

    reading.read_as.insert(file, reading.tables_or(kind.name()));
    reading.starts_in.insert(file, kind.name());
    reading.shrink_to_fit();
    Some((reading, scripts))
}

fn read_text(text: Piece, kind: FileKind, context: &Context) -> (Reading, ScriptFacts) {
    let (mut reading, mut scripts) = (Reading::default(), ScriptFacts::default());
    for (text, kind) in misplaced::parts(text, kind, context.schema, &mut reading.findings) {
        match kind {
            FileKind::Blocks => blocks::read(text, context, &mut reading),
            FileKind::Entries(table) => entries::read(text, table, context, &mut reading),
            FileKind::Pairs(table) => {
                lists::read_pairs(text, table, context, &mut reading, &mut scripts)
            }
            FileKind::Rewards => lists::read_rewards(text, context, &mut reading),
            FileKind::Script => script::read(text, context, &mut reading, &mut scripts),
        }
    }
    (reading, scripts)
}
