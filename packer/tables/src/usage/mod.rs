//! Which of an own game's files must ship, and which nothing uses. Its code may load any file, so
//! that is never a fault.

mod name_search;
mod stray_tables;

use foldhash::HashSet;
use modpacker_core::rules::MISSING_FILE;
use modpacker_core::{Content, Context, Entry, FileId, FileUse, Format, Reading};

use self::name_search::NameSearch;
use crate::bind::file_of_base;
use crate::frames::NO_FRAMES;
use crate::maps::Maps;
use crate::parse::is_table_file;

/// Where the game ships a picture as a file, as for its maps, a mod's frame cannot take its place.
pub(crate) fn replace_shipped_art(context: &Context, reading: &mut Reading) {
    let Some(below) = context.below else { return };
    for (file, entry) in context.folder.files() {
        if matches!(entry.content, Content::Picture { .. })
            && file_of_base(context, &entry.path).is_some_and(|path| below.files.ships(path))
        {
            reading.must_ship.push(file);
        }
    }
}

/// Reports the records that name an Aseprite file of which players get nothing.
pub(crate) fn check_working_files(context: &Context, reading: &mut Reading) {
    let must_ship: HashSet<_> = reading.must_ship.iter().collect();
    for used in reading.files.iter().filter(|used| !must_ship.contains(&used.file)) {
        let entry = context.folder.entry(used.file);
        let is_aseprite =
            matches!(entry.content, Content::Picture { format: Format::Aseprite, .. });
        if is_aseprite && used.owner.is_some() && !is_in_atlas(entry, context) {
            let message = format!("`{}` is not shipped, and no atlas has its frames", entry.path);
            let help = "have an atlas read it, or export it as PNG";
            let finding = MISSING_FILE.at(used.span, message).help(help);
            reading.findings.push(finding.related(used.file.whole(), NO_FRAMES));
        }
    }
}

/// Fills `reading.unused`, and counts as used all files that are not worth a note.
pub(crate) fn settle(context: &Context, maps: &Maps, reading: &mut Reading) {
    reading.unused = unused(context, maps, reading);

    // Only a stray table, or a picture or a sound among others that records name, is worth a note.
    let folder = context.folder;
    let of_records =
        reading.files.iter().filter(|it| it.owner.is_some() || !maps.contains(it.span.file));
    let named: HashSet<_> = of_records.map(|it| folder.entry(it.file).parent()).collect();
    let tables = reading.read_as.keys().filter(|file| !maps.contains(**file));
    let read: HashSet<_> = tables.map(|it| folder.entry(*it).parent()).collect();
    let used: HashSet<_> = reading.files.iter().map(|it| it.file).collect();

    for (file, entry) in
        folder.files().filter(|(file, it)| it.tables.is_empty() && !used.contains(file))
    {
        let may_be_mods_table = context.below.is_some() && !maps.contains(file);
        if may_be_mods_table && let Some(finding) = stray_tables::finding(entry, context) {
            reading.findings.push(finding);
        }

        let is_stray = match entry.content {
            _ if entry.ships_only_if_used || is_in_atlas(entry, context) => false,
            Content::Picture { format: Format::Aseprite, .. } => false,
            Content::Picture { .. } | Content::Audio { .. } => named.contains(entry.parent()),
            // The note advises a change to the game file.
            _ if context.below.is_some() => false,
            _ if entry.extension() == "csv" => context.schema.game_file.is_some(),
            _ => is_table_file(&entry.path) && read.contains(entry.parent()),
        };
        if !is_stray {
            reading.files.push(FileUse::of(file));
        }
    }
}

fn is_in_atlas(entry: &Entry, context: &Context) -> bool {
    !context.sprites.frames_of(&entry.path).is_empty()
}

fn unused(context: &Context, maps: &Maps, reading: &Reading) -> Vec<FileId> {
    // What could not be read may name any file.
    if maps.has_unread() || !reading.absent.unread.is_empty() {
        return Vec::new();
    }

    let folder = context.folder;
    let pages: HashSet<_> = context.sprites.frames.iter().map(|it| it.page.as_str()).collect();
    let is_needed = |entry: &Entry| {
        let is_table = !entry.tables.is_empty() && !maps.contains(entry.id);
        let is_ours = entry.is_po_file() || entry.path.eq_ignore_ascii_case("steamicon.png");
        // The game's records may name it.
        let is_of_mod = context.below.is_some() && entry.ships_only_if_used;
        is_table
            || is_ours
            || is_of_mod
            || entry.is_for_people() && entry.content.format().is_none()
            || maps.is_whole_map(entry.id)
            || is_in_atlas(entry, context)
            || pages.contains(entry.path.as_str())
            || file_of_base(context, &entry.path).is_some()
    };
    let named =
        reading.files.iter().filter(|it| it.owner.is_some() || !maps.contains(it.span.file));
    let needed = folder.files().filter(|(_, entry)| is_needed(entry)).map(|(file, _)| file);

    let mut used = HashSet::default();
    follow(named.map(|it| it.file).chain(needed).collect(), &mut used, |file| {
        maps.linked_from(file).collect()
    });

    // Before a file is left out, its name is looked for in the scripts and other texts that ship.
    let at_risk = folder.files().filter(|(file, it)| it.ships_only_if_used && !used.contains(file));
    let names = NameSearch::of(at_risk.map(|(_, entry)| entry), reading);
    if !names.is_empty() {
        let ships =
            |(file, entry): &(FileId, &Entry)| used.contains(file) || !entry.ships_only_if_used;
        let mut kept = HashSet::default();
        let next = |file| maps.linked_from(file).chain(names.in_file(file, context)).collect();
        follow(folder.files().filter(ships).map(|(file, _)| file).collect(), &mut kept, next);
        used.extend(kept.into_iter().filter(|file| folder.entry(*file).ships_only_if_used));
    }
    folder.files().map(|(file, _)| file).filter(|file| !used.contains(file)).collect()
}

/// Adds `waiting` to `reached`, and all that `next` leads to from those.
fn follow(
    mut waiting: Vec<FileId>,
    reached: &mut HashSet<FileId>,
    next: impl Fn(FileId) -> Vec<FileId>,
) {
    while let Some(file) = waiting.pop() {
        if reached.insert(file) {
            waiting.extend(next(file));
        }
    }
}
