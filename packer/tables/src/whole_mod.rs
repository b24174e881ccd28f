//! Joins the rows of a mod's files, and checks what spans them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashMap;
use modpacker_core::rules::{DUPLICATE_VALUE, SYNTAX};
use modpacker_core::scalar::word;
use modpacker_core::schema::{Severity, Table, Type};
use modpacker_core::{
    Context, Entry, FileId, FileUse, Findings, Reading, Reference, Spelling, shown,
};
use rayon::prelude::*;

use crate::bind::file_of_base;
use crate::checks::{self, Finished, UserRule};
use crate::finish::Unique;
use crate::maps::Maps;
use crate::numbering::give_ids;
use crate::rows::{Rows, cells_of};
use crate::{frames, inherit, table_file, texts, usage};

/// What each of its files gives one table, in order of path.
type Parts = Vec<Arc<Rows>>;

pub(crate) fn read(context: &Context, rules: &[UserRule]) -> Reading {
    let files: Vec<_> = context.folder.files().filter(|(_, it)| !it.tables.is_empty()).collect();
    let maps = Maps::of(context);
    let parts = read_files(&files, &maps, context);

    let mut reading = Reading { read_as: read_as(&files, &parts), ..Reading::default() };
    reading.recovery.misreading = vec![&SYNTAX];
    let mut tables = BTreeMap::<_, Parts>::new();
    for part in parts {
        if part.is_unread {
            reading.absent.unread.insert(part.table);
        }
        reading.absent.lost.extend(part.lost.iter().map(|id| (part.table, id.clone())));
        tables.entry(part.table).or_default().push(part);
    }

    let (alone, others): (Vec<_>, Vec<_>) =
        tables.into_values().partition(|parts| stands_alone(parts, &maps, context));
    let mut sorted = read_together(others, rules, context, &mut reading);
    let alone = alone.into_par_iter().with_max_len(1);
    sorted.par_extend(alone.map(|parts| (parts[0].table, read_alone(parts, context))));

    sorted.sort_by_key(|(table, _)| *table);
    for (_, table) in sorted {
        reading.merge(table);
    }
    maps.check_links(&mut reading);
    reading.findings.extend(maps.left_out_project());
    reading.findings.extend(maps.stale_records());
    usage::replace_shipped_art(context, &mut reading);
    usage::check_working_files(context, &mut reading);
    usage::settle(context, &maps, &mut reading);
    texts::collect(context, &mut reading);
    reading
}

/// In order of path.
fn read_files(files: &[(FileId, &Entry)], maps: &Maps, context: &Context) -> Vec<Arc<Rows>> {
    let is_skipped =
        |entry: &&Entry| matches!(entry.tables[..], [table] if context.skipped.contains_key(table));
    let (skipped, mut entries): (Vec<_>, Vec<_>) =
        files.iter().map(|(_, entry)| *entry).partition(is_skipped);
    for entry in skipped {
        context.folder.count_as_read(entry.id);
    }
    let cells = |(table, rows): (&&str, &usize)| cells_of(&context.schema.tables[*table], *rows);
    let cells_in_mod = AtomicUsize::new(context.skipped.iter().map(cells).sum());

    // The largest must not be left for last, when the other threads have nothing more to do.
    entries.sort_by_key(|entry| Reverse(entry.size));
    let read =
        |entry: &Entry| table_file::read(entry, maps.contains(entry.id), context, &cells_in_mod);
    let mut parts: Vec<_> = entries.into_iter().par_bridge().flat_map_iter(read).collect();
    parts.extend(maps.rows(&cells_in_mod).into_iter().map(Arc::new));
    parts.sort_by_key(|part| (part.file, part.table));
    parts
}

/// Of the tables that share files, each file is read as those that it has records of.
fn read_as(files: &[(FileId, &Entry)], parts: &[Arc<Rows>]) -> BTreeMap<FileId, String> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for part in parts {
        tables.entry(part.file).or_default().push(part.table);
    }
    let names = |entry: &Entry| tables.get(&entry.id).unwrap_or(&entry.tables).join(", ");
    files.iter().map(|(file, entry)| (*file, names(entry))).collect()
}

/// Whether a table's records follow from its own files alone, and no check reads them.
fn stands_alone(parts: &Parts, maps: &Maps, context: &Context) -> bool {
    let source = context.schema.tables[parts[0].table].source.as_ref();
    context.below.is_none()
        && source.is_some_and(|source| !source.is_read_back)
        && parts.iter().all(|part| part.drafts.is_empty() && !maps.contains(part.file))
}

/// Such a table, sorted. It is kept for as long as its files stay the same.
fn read_alone(parts: Parts, context: &Context) -> Reading {
    let mut key = Vec::from(parts[0].table);
    for part in &parts {
        key.extend(part.file.0.to_le_bytes());
        key.extend(context.folder.entry(part.file).hash.as_bytes());
        key.push(part.is_unread.into());
    }

    let read = || {
        let mut reading =
            join(parts.into_iter().map(Arc::unwrap_or_clone).collect(), context).reading;
        reading.sort(context.schema);
        reading
    };
    Arc::unwrap_or_clone(context.folder.parse_part(|| key, read))
}

/// The other tables, each sorted. What is about no one of them goes into `reading`.
fn read_together(
    tables: Vec<Parts>,
    rules: &[UserRule],
    context: &Context,
    reading: &mut Reading,
) -> Vec<(&'static str, Reading)> {
    let counts = Vec::from_iter(tables.iter().map(Vec::len));
    let mut parts = Vec::from_iter(tables.into_iter().flatten().map(Arc::unwrap_or_clone));
    let trial = inherit::resolve(&mut parts, context, reading);

    let mut parts = parts.into_iter();
    let table = |count| join(parts.by_ref().take(count).collect(), context);
    let mut finished = Vec::from_iter(counts.into_iter().map(table));
    finished.extend(frames::read(context, &mut reading.changes));
    reading.changes.sort();
    checks::run(rules, &finished, trial.as_ref(), context, &mut reading.findings);

    let sort = |Finished { table, mut reading, .. }| {
        reading.sort(context.schema);
        (table, reading)
    };
    finished.into_par_iter().map(sort).collect()
}

/// Makes one table of what each of its files gives.
fn join(parts: Vec<Rows>, context: &Context) -> Finished {
    let table = &context.schema.tables[parts[0].table];
    let mut reading = Reading::default();
    check_defaults(table, parts[0].file, context, &mut reading);
    check_ids_in_rules(table, parts[0].file, context, &mut reading);

    let (mut unique, mut places, mut is_unread) = (Vec::new(), Vec::new(), false);
    for mut part in parts {
        is_unread |= part.is_unread;
        places.append(&mut part.places);
        unique.append(&mut part.unique);
        reading.merge(Reading { stored: part.rows, ..part.reading });
    }

    // Drafts have got theirs already.
    let ids = reading.stored.iter_mut().map(|row| &mut row.id);
    if let Some(range) = give_ids(ids, table, |_| 1) {
        reading.changes.rows.insert(table.name.into(), vec![range]);
    }
    check_unique(unique, table, &mut reading.findings);
    Finished { table: table.name, reading, places, is_unread }
}

/// Among the mod's own rows. A clash with what it builds on is found when it is laid on that.
fn check_unique(values: Vec<Unique>, table: &Table, findings: &mut Findings) {
    let mut first = HashMap::default();
    for Unique { field, value, span } in values {
        let key = (field, value.to_string());
        let Some(earlier) = first.get(&key) else {
            first.insert(key, span);
            continue;
        };

        let (name, text) = (&table.fields.keys()[field], value.as_str().unwrap_or(&key.1));
        let (noun, text) = (&table.noun, shown(text));
        let message = format!("`{name}` must be unique, and another {noun} has `{text}` too");
        findings.push(DUPLICATE_VALUE.at(span, message).related(*earlier, "first given here"));
    }
}

/// Looks up the ids and the files that defaults name. They are reported at `file`, one of the table's.
fn check_defaults(table: &Table, file: FileId, context: &Context, reading: &mut Reading) {
    let types = &table.types;
    for (name, outer) in &table.fields {
        for field in types.within([outer]) {
            let Some(default) = &field.default else { continue };
            types.scalars(field, default, &mut |field, value, _| {
                let text = word(value);
                match field.ty.item() {
                    Type::Ref(ty) if !ty.words.iter().any(|word| *word == text) => {
                        reading.references.push(Reference {
                            severity: Some(Severity::Error),
                            spelling: Some(Spelling::Derived),
                            help: Some("the game file names it as a default"),
                            ..Reference::new(ty.to, text, file.whole())
                        });
                    }
                    Type::File(ty) => match context.folder.find(&text) {
                        Some(found) => {
                            reading.files.push(FileUse::at(found, found.whole(), ty.media))
                        }
                        None if ty.may_be_absent || file_of_base(context, &text).is_some() => {}
                        None => {
                            let help = format!("the game file names it as the default of `{name}`");
                            let finding = context.folder.missing(&text, file.whole());
                            reading.findings.push(finding.help(help));
                        }
                    },
                    _ => {}
                }
            });
        }
    }
}

/// The same for the ids that its rules name. Those are for the game's maker to correct.
fn check_ids_in_rules(table: &Table, file: FileId, context: &Context, reading: &mut Reading) {
    let (Some(game_file), None) = (&context.schema.game_file, context.below) else { return };
    for named in game_file.named_ids.iter().filter(|it| it.in_rule_of == Some(table.name)) {
        reading.references.push(Reference {
            severity: Some(Severity::Warning),
            spelling: Some(Spelling::Derived),
            help: Some("a rule in the game file names it"),
            ..Reference::new(named.tables, &*named.id, file.whole())
        });
    }
}
