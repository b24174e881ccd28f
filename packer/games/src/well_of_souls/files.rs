//! Finds the pictures, sounds and pages that a world names, in it or else in the game's folder.

use std::collections::BTreeMap;

use foldhash::HashSet;
use modpacker_core::index::FILES;
use modpacker_core::rules::{MISSING_FILE, OUTSIDE_MOD};
use modpacker_core::schema::{Field, Media, Role, Severity};
use modpacker_core::{
    Clue, Entry, FileUse, Finding, Folder, Occurrence, Piece, Span, Spelling, fold, shown,
};
use rayon::prelude::*;

use super::dynamic::known_start;
use super::reader::{Check, Reader};
use super::rules::{MAYBE_STOCK_FILE, NEVER_INCLUDED};
use super::world::World;
use crate::aliases::Key;

/// The path that `name` means in the file field `key`.
pub(super) fn named(key: Key, name: &str, at: Span, reader: &mut Reader) -> String {
    let (field, name, folder) = (key.field, name.trim(), reader.context.folder);
    if name.contains("://") {
        return name.into();
    }
    let Some(mut path) = Folder::join(field.file().folder.as_deref().unwrap_or_default(), name)
    else {
        reader.report(outside(name, at).severity(Severity::Warning));
        return name.into();
    };
    if let Some(extension) = &field.file().extension {
        let is_given = path.rsplit_once('.').is_some_and(|(_, given)| {
            given.eq_ignore_ascii_case(extension) || folder.find(&path).is_some()
        });
        if !is_given {
            path = format!("{path}.{extension}");
        }
    }
    if field.file().may_be_absent && folder.find(&path).is_none() {
        return fold(&path);
    }
    at_path(path, field.file().media, at, reader)
}

/// Notes a use of `path`. Gives the file's own spelling, or lower case if it is absent.
pub(super) fn at_path(path: String, media: Option<Media>, at: Span, reader: &mut Reader) -> String {
    let folder = reader.context.folder;
    if let Some(file) = folder.find(&path) {
        reader.notes.files.push(FileUse::at(file, at, media));
        return folder.entry(file).path.to_string();
    }
    let folded = fold(&path);
    reader.check_later(Check::AbsentFile(path, at));
    folded
}

/// Every file that a name built from a cookie could mean counts as used.
pub(super) fn note_computed(field: &Field, name: Piece, reader: &mut Reader) {
    if let (Some(folder), Some(start)) = (&field.file().folder, known_start(name.text)) {
        let start = fold(&format!("{folder}/{start}"));
        let files = Occurrence::new(FILES, &start, name.span, Role::Mentions);
        reader.notes.occurrences.push(files.spelt(Spelling::Computed));
        reader.notes.computed_files.push(start);
    }
}

pub(super) fn outside(written: &str, at: Span) -> Finding {
    let finding = OUTSIDE_MOD.at(at, format!("`{}` leads out of the world", shown(written)));
    finding.help("players get only the world's folder: move the file into it")
}

/// `finding` about an absent `path`, with a likely name. A file that is there but is not
/// shipped gives an error instead: the world would work for its author and for nobody else.
pub(super) fn lacking(folder: &Folder, path: &str, finding: Finding) -> Finding {
    let missing = folder.missing(path, finding.at);
    if folder.left_out(path).is_some() {
        return missing;
    }
    let extension = |text: &str| text.rsplit('.').next().map(fold);
    // The game's files come in numbered series, so another number is no likely typo.
    let series = |text: &str| fold(text).replace(|c: char| c.is_ascii_digit(), "");
    let meant = missing
        .meant
        .filter(|meant| extension(meant) == extension(path) && series(meant) != series(path));
    let mut finding = Finding { lacks: missing.lacks, ..finding }.suggest(meant.as_deref());
    finding.help.rotate_right(usize::from(meant.is_some()));
    finding
}

pub(super) fn report_absent(world: &mut World) {
    let context = world.context;
    let listed = context.schema.ids["stock_files"].ids.iter();
    let stock = listed.chain(context.known.get("stock_files").into_iter().flatten());
    let stock: HashSet<_> = stock.map(|path| fold(&path.replace('\\', "/"))).collect();
    // By folded path: the path as first written, and each place that names it.
    let mut absent: BTreeMap<String, (String, Vec<Span>)> = BTreeMap::new();
    for check in &world.checks {
        if let Check::AbsentFile(path, at) = check {
            absent.entry(fold(path)).or_insert_with(|| (path.clone(), Vec::new())).1.push(*at);
        }
    }
    // Looking for what was meant takes a while for each.
    let findings = absent.into_par_iter().filter_map(|(folded, (path, mut uses))| {
        uses.sort_unstable();
        uses.dedup();
        let missing =
            |message: String| MISSING_FILE.at(uses[0], message).severity(Severity::Warning);
        let name = shown(&path);
        let finding = match context.base {
            _ if stock.contains(&folded) => None,
            Some(base) if base.find(&path).is_some() => None,
            Some(_) => Some(missing(format!("neither the world nor the game has `{name}`"))),
            // Maps belong to worlds, and heroes' skins to the game.
            None if folded.starts_with("maps/") => {
                Some(missing(format!("the world has no file `{name}`")))
            }
            None if folded.starts_with("skins/") => None,
            None => Some(
                MAYBE_STOCK_FILE
                    .at(uses[0], format!("`{name}` is not in the world, and may be the game's own"))
                    .option_help("give `--base GAME_DIR` to find out"),
            ),
        };
        let mut finding = lacking(context.folder, &path, finding?);
        if *finding.rule == MAYBE_STOCK_FILE {
            finding = finding.unless_known("if the game has it,", "stock_files", &path);
        }
        Some(finding.once_for(&folded, uses[1..].iter().copied()))
    });
    world.reading.findings.extend(findings.collect::<Vec<_>>());
}

/// Whether the game may open the file by its name alone, or in place of one of its own.
fn opened_by_the_game(path: &str) -> bool {
    const FOLDERS: [&str; 7] =
        ["art/", "sfx/", "midi/", "skins/", "tactics/", "html/", "maps/objects."];
    const NAMES: [&str; 4] = ["slots.ini", "stocks.ini", "springy.ini", "racers.txt"];
    let table = path.strip_prefix("devtable").and_then(|rest| rest.strip_suffix(".txt"));
    FOLDERS.iter().any(|folder| path.starts_with(folder))
        || NAMES.contains(&path)
        || path.ends_with(".ttf")
        || table.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Deals with the files that nothing names. Unless the `whole` world was read, any may be in use.
pub(super) fn account_for_the_rest(world: &mut World, whole: bool) {
    let is_script = |entry: &Entry| {
        entry.extension() == "txt" && entry.declared.is_none() && !entry.is_for_people()
    };
    let uses =
        world.reading.records.iter().flat_map(|record| &record.files).chain(&world.reading.files);
    let used: HashSet<_> = uses.map(|used| used.file).collect();
    for (file, entry) in world.context.folder.files() {
        if used.contains(&file) || world.reading.read_as.contains_key(&file) {
            continue;
        }
        let path = fold(&entry.path);
        if whole && !opened_by_the_game(&path) && !world.computed_files.cover(&path) {
            if !is_script(entry) {
                continue;
            }
            let message =
                format!("no `#include` leads to `{}`, so the game never reads it", entry.path);
            world.report(
                NEVER_INCLUDED
                    .at(file.whole(), message)
                    .help("it ships unchecked")
                    .clue(Clue::UnreadFile(file)),
            );
        }
        world.reading.files.push(FileUse::of(file));
    }
}
