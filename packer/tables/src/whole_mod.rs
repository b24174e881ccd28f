//! Joins the rows of a mod's files, and checks what spans them.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::{DUPLICATE_VALUE, SYNTAX};
use modpacker_core::scalar::word;
use modpacker_core::schema::{Severity, Table, Type};
use modpacker_core::{
    Content, Context, Entry, FileId, FileUse, Findings, Mentions, Reading, Reference, Spelling,
    StoredRecord, shown,
};
use rayon::prelude::*;

use crate::bind::file_of_base;
use crate::checks::{self, Finished, UserRule};
use crate::finish::Unique;
use crate::numbering::give_ids;
use crate::parse::is_table_file;
use crate::rows::Rows;
use crate::{frames, inherit, table_file};

pub(crate) fn read(context: &Context, rules: &[UserRule]) -> Reading {
    let files: Vec<_> = context.folder.files().filter(|(_, it)| !it.tables.is_empty()).collect();
    let cells_in_mod = AtomicUsize::new(0);
    let read = |&(_, entry): &(_, _)| table_file::read(entry, context, &cells_in_mod);
    let mut parts: Vec<Rows> = files.par_iter().with_max_len(1).flat_map_iter(read).collect();
    parts.sort_by_key(|part| part.table);

    let mut reading = Reading::default();
    reading.recovery.misreading = vec![&SYNTAX];
    let reach = inherit::resolve(&mut parts, context, &mut reading);
    reading.read_as = read_as(&files, &parts);

    let mut finished = Vec::new();
    reading.stored.reserve_exact(parts.iter().map(|part| part.rows.len()).sum());
    for parts in parts.chunk_by_mut(|a, b| a.table == b.table) {
        finished.push(add_table(parts, context, &mut reading));
    }
    drop_references_to_unread_rows(&parts, &mut reading);

    use_other_files(context, &mut reading);
    frames::add(context, &mut reading);
    reading.changes.sort();
    checks::run(rules, &finished, &reading.stored, reach.as_ref(), context, &mut reading.findings);
    reading
}

/// Of the tables that share files, each file is read as those that it has records of.
fn read_as(files: &[(FileId, &Entry)], parts: &[Rows]) -> BTreeMap<FileId, String> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for part in parts {
        tables.entry(part.file).or_default().push(part.table);
    }
    files
        .iter()
        .map(|(file, entry)| (*file, tables.get(file).unwrap_or(&entry.tables).join(", ")))
        .collect()
}

fn add_table(parts: &mut [Rows], context: &Context, reading: &mut Reading) -> Finished {
    let table = &context.schema.tables[parts[0].table];
    check_defaults(table, parts[0].file, context, reading);

    let (first, mut unique) = (reading.stored.len(), Vec::new());
    let (mut places, mut is_unread) = (Vec::new(), false);
    for part in parts {
        is_unread |= part.is_unread;
        places.append(&mut part.places);
        unique.append(&mut part.unique);
        reading.merge(std::mem::take(&mut part.reading));
        let rows = std::mem::take(&mut part.rows).into_iter();
        reading.stored.extend(rows.map(|row| StoredRecord::of_row(table, row)));
    }

    // Drafts have got theirs already.
    let ids = reading.stored[first..].iter_mut().map(|row| &mut row.id);
    if let Some(range) = give_ids(ids, table, |_| 1) {
        reading.changes.rows.insert(table.name.into(), vec![range]);
    }
    check_unique(unique, table, &mut reading.findings);
    Finished { table: table.name, first, places, is_unread }
}

/// Where a file or a row could not be read, that is the cause of each id that is missing.
fn drop_references_to_unread_rows(parts: &[Rows], reading: &mut Reading) {
    let unread: HashSet<_> = parts.iter().filter(|it| it.is_unread).map(|it| it.table).collect();
    let lost = parts.iter().flat_map(|part| part.lost.iter().map(|id| (part.table, id.as_str())));
    let lost: HashSet<_> = lost.collect();
    if unread.is_empty() && lost.is_empty() {
        return;
    }

    let is_lost = |to: &[String], id: &str| {
        to.iter().any(|table| unread.contains(&**table) || lost.contains(&(&**table, id)))
    };
    for Mentions { ids, uses, .. } in &mut reading.mentions {
        let lost: Vec<_> = ids.iter().map(|it| is_lost(it.to, &it.id)).collect();
        uses.retain(|used| !lost[used.id as usize]);
    }
    reading.references.retain(|it| !is_lost(it.to, &it.id));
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
        let message = format!(
            "`{name}` must be unique, and another {} has `{}` too",
            table.noun,
            shown(text)
        );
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
                    Type::File(ty) if !ty.may_be_absent => match context.folder.find(&text) {
                        Some(found) => {
                            reading.files.push(FileUse::at(found, found.whole(), ty.media))
                        }
                        None if file_of_base(context, &text).is_some() => {}
                        None => {
                            let help = format!("the game file names it as the default of `{name}`");
                            reading
                                .findings
                                .push(context.folder.missing(&text, file.whole()).help(help));
                        }
                    },
                    _ => {}
                }
            });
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
