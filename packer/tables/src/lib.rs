//! Games that are described by a game file. Each format is parsed to the same [`node::Node`]s, and
//! one binder checks those against the game file.

mod binder;
mod codegen;
mod csv;
mod documents;
mod editing;
mod frames;
mod game_file;
mod grid;
mod infer;
mod node;
mod paths;
mod rows;
mod scalars;
mod shape;
mod table_file;
mod toml_keys;
mod workbook;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::{DUPLICATE_VALUE, SYNTAX};
use modpacker_core::schema::{ByName, Schema, Settings, Table};
use modpacker_core::syntax::{Document, Syntax};
use modpacker_core::{
    Compiled, Content, Context, FileUse, Findings, Game, Logic, Mentions, Name, Reading, Rule,
    StoredRecord, conclude, shown,
};
use rayon::prelude::*;

use self::rows::{Rows, Unique};

pub use self::codegen::codegen;
pub use self::game_file::{json_schema, load};
pub use self::infer::{Inferred, infer};
pub use self::shape::shape;
pub use self::table_file::{is_table_file, why_not_shipped};

/// A game whose own code loads packs.
pub struct OwnGame(&'static Schema);

/// `game = "files"`: such a game without tables.
pub fn files_only() -> Arc<dyn Game> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
        let settings = Settings { title: "any game".into(), version: 1, ..Settings::default() };
        Schema::of_own_game("files", settings, ByName::default(), None)
    });
    static GAME: LazyLock<Arc<OwnGame>> = LazyLock::new(|| Arc::new(OwnGame(&SCHEMA)));
    GAME.clone()
}

impl Game for OwnGame {
    fn schema(&self) -> &'static Schema {
        self.0
    }

    fn rules(&self) -> Vec<&'static Rule> {
        Vec::new()
    }

    fn recognise(&self, _: &str, _: &str) -> u32 {
        0
    }

    fn compile(&self, context: &Context) -> Compiled {
        conclude(context, read(context), Logic::default)
    }

    fn syntax(&self, document: &Document) -> Syntax {
        let mut syntax = Syntax::default();
        editing::mark(document, &mut syntax);
        syntax
    }
}

fn read(context: &Context) -> Reading {
    let files: Vec<_> = context.folder.files().filter(|(_, it)| !it.tables.is_empty()).collect();
    let count = AtomicUsize::new(0);
    let parts = files.par_iter().with_max_len(1);
    let mut parts: Vec<Rows> =
        parts.flat_map_iter(|(_, entry)| table_file::read(entry, context, &count)).collect();
    parts.sort_by_key(|part| part.table);

    let mut reading = Reading::default();
    reading.recovery.misreading = vec![&SYNTAX];
    reading.stored.reserve_exact(parts.iter().map(|part| part.rows.len()).sum());
    let unread: HashSet<_> = parts.iter().filter(|it| it.is_unread).map(|it| it.table).collect();
    let lost = parts.iter().flat_map(|part| part.lost.iter().map(|id| (part.table, id.clone())));
    let lost: HashSet<_> = lost.collect();
    for parts in parts.chunk_by_mut(|a, b| a.table == b.table) {
        let (name, first) = (parts[0].table, reading.stored.len());
        let table = &context.schema.tables[name];
        binder::check_defaults(&table.fields, parts[0].file, context, &mut reading);
        let mut values = Vec::new();
        for part in parts {
            values.append(&mut part.unique);
            reading.merge(std::mem::take(&mut part.reading));
            let rows = std::mem::take(&mut part.rows).into_iter();
            reading.stored.extend(rows.map(|row| StoredRecord::of_row(name, table, row)));
        }
        let rows = &mut reading.stored[first..];
        number(rows, name, context);
        check_unique(values, rows, (name, table), context, &mut reading.findings);
    }
    // Where a file could not be read, that is the cause of each id that is missing.
    if !unread.is_empty() || !lost.is_empty() {
        let is_lost = |to: &'static [String], id: &Name| {
            to.iter()
                .any(|it| unread.contains(it.as_str()) || lost.contains(&(it.as_str(), id.clone())))
        };
        for Mentions { ids, uses, .. } in &mut reading.mentions {
            let lost: Vec<_> = ids.iter().map(|(field, id)| is_lost(&field.to, id)).collect();
            uses.retain(|used| !lost[used.id as usize]);
        }
        reading.references.retain(|it| !is_lost(it.to, &it.id));
    }
    reading.read_as = files.iter().map(|(file, entry)| (*file, entry.tables.join(", "))).collect();
    reading.starts_in = files.iter().map(|(file, entry)| (*file, entry.tables[0])).collect();
    use_other_files(context, &mut reading);
    frames::add(context, &mut reading);
    reading
}

/// Gives the rows without an id their numbers. A mod's follow those of what it builds on.
fn number(rows: &mut [StoredRecord], table: &str, context: &Context) {
    let taken = context.neighbours(table).filter_map(|(id, _)| id.parse::<u32>().ok());
    let next = u64::from(taken.max().unwrap_or(0)) + 1;
    for (row, number) in rows.iter_mut().filter(|row| row.id.is_empty()).zip(next..) {
        row.id = compact_str::format_compact!("{number}");
    }
}

fn check_unique(
    values: Vec<Unique>,
    rows: &[StoredRecord],
    (name, table): (&str, &Table),
    context: &Context,
    findings: &mut Findings,
) {
    if values.is_empty() {
        return;
    }
    let own: HashSet<_> = rows.iter().map(|row| row.id.as_str()).collect();
    let mut of_base = HashMap::default();
    for (id, record) in context.neighbours(name).filter(|(id, _)| !own.contains(id.as_str())) {
        for (field, _) in table.fields.iter().filter(|(_, field)| field.unique) {
            of_base
                .extend(record.get(field).map(|value| ((field.as_str(), value.to_string()), id)));
        }
    }
    let mut first = HashMap::default();
    for Unique { field, value, span } in values {
        let key = (field, value.to_string());
        let text = value.as_str().unwrap_or(&key.1);
        let message = |other: &str| {
            format!("`{field}` must be unique, and {other} has `{}` too", shown(text))
        };
        if let Some(id) = of_base.get(&key) {
            let other = format!("the {} `{}` that this mod builds on", table.noun, shown(id));
            findings.push(DUPLICATE_VALUE.at(span, message(&other)));
        } else if let Some(earlier) = first.get(&key) {
            let finding = DUPLICATE_VALUE.at(span, message(&format!("another {}", table.noun)));
            findings.push(finding.related(*earlier, "first given here"));
        } else {
            first.insert(key, span);
        }
    }
}

/// The game's code may load any file. Only a stray table, or a picture or a sound among others
/// that records name, is worth a note.
fn use_other_files(context: &Context, reading: &mut Reading) {
    let folder = context.folder;
    let named: HashSet<_> = reading.files.iter().map(|it| folder.entry(it.file).parent()).collect();
    let read: HashSet<_> = reading.read_as.keys().map(|it| folder.entry(*it).parent()).collect();
    let used: HashSet<_> = reading.files.iter().map(|it| it.file).collect();
    for (file, entry) in
        folder.files().filter(|(file, it)| it.tables.is_empty() && !used.contains(file))
    {
        let is_stray = match entry.content {
            Content::Picture { .. } | Content::Audio { .. } => named.contains(entry.parent()),
            _ if entry.extension() == "csv" => context.schema.game_file.is_some(),
            _ => is_table_file(&entry.path) && read.contains(entry.parent()),
        };
        if !is_stray {
            reading.files.push(FileUse::of(file));
        }
    }
}
