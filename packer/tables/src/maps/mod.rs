//! The files of Tiled and LDtk: what they link to, and their objects as records.

mod classes;
mod copies;
mod fields;
mod inherit;
mod ldtk;
mod links;
mod model;
mod recognise;
mod records;
mod relink;
mod replaced;
mod stale;
mod tiled;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::index::FILES;
use modpacker_core::rules::{NOT_CHECKED, OVER_LIMIT};
use modpacker_core::{Content, Context, Entry, FileId, Finding, MAX_TEXT, has_extension};
use rayon::prelude::*;

pub use self::copies::LDTK_NOTICE;
pub use self::links::MAPS;
use self::model::{LinkKind, MapFile};
pub use self::recognise::may_be_map;
use self::recognise::{not_a_map, parse};
pub use self::relink::{linked_paths, relative, relink};
use crate::parse::{is_map_file, is_tiled_project, looks_like_map, reads_maps};

type Parsed = Result<Arc<MapFile>, Box<Finding>>;

/// All of a mod's.
pub(crate) struct Maps<'a> {
    context: &'a Context<'a, 'a>,
    files: BTreeMap<FileId, Parsed>,
    /// For each level of LDtk that has a file of its own, its project.
    projects: BTreeMap<FileId, FileId>,
}

impl<'a> Maps<'a> {
    pub(crate) fn of(context: &'a Context<'a, 'a>) -> Self {
        let folder = context.folder;
        let candidates = folder.files().filter(|(_, entry)| is_candidate(entry, context));
        let read = |(file, entry)| Some((file, folder.parse_once(file, || read(entry, context))?));
        let files = Vec::from_iter(candidates).into_par_iter().filter_map(read).collect();

        let mut maps = Self { context, files, projects: BTreeMap::new() };
        let mut projects = BTreeMap::new();
        for (project, map) in maps.valid().filter(|(_, map)| !map.is_part) {
            let links = map.links.iter().filter(|link| link.kind == LinkKind::MapFile);
            let levels = links.filter(|link| has_extension(&link.path, "ldtkl"));
            let levels = levels.filter_map(|link| folder.find_from(maps.base(project), &link.path));
            projects.extend(levels.map(|level| (level, project)));
        }
        maps.projects = projects;
        maps
    }

    pub(crate) fn contains(&self, file: FileId) -> bool {
        self.files.contains_key(&file)
    }

    /// Those that could be read.
    fn valid(&self) -> impl Iterator<Item = (FileId, &MapFile)> {
        self.files.iter().filter_map(|(file, parsed)| Some((*file, &**parsed.as_ref().ok()?)))
    }

    fn get(&self, file: FileId) -> Option<&Arc<MapFile>> {
        self.files.get(&file)?.as_ref().ok()
    }

    /// The file itself, unless it is a level of one.
    fn project(&self, file: FileId) -> FileId {
        self.projects.get(&file).copied().unwrap_or(file)
    }

    /// Of all files of what the mod builds on.
    fn paths_below(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let files = self.context.external_records.get(FILES).into_iter().flatten();
        files.filter_map(|(_, path)| path.as_str())
    }

    /// The folder that the paths in `file` are relative to.
    fn base(&self, file: FileId) -> &'a str {
        relink::base(&self.context.folder.entry(self.project(file)).path)
    }
}

fn has_tables_of_objects(context: &Context) -> bool {
    context.schema.tables.keys().any(|table| reads_maps(context, table))
}

/// A large table is not read twice to learn that it is no map.
fn is_candidate(entry: &Entry, context: &Context) -> bool {
    if is_tiled_project(&entry.path) && !has_tables_of_objects(context) {
        return false;
    }

    let reads_maps = |table: &&str| reads_maps(context, table);
    let is_plain_table = !entry.tables.is_empty() && !entry.tables.iter().any(reads_maps);
    entry.declared.is_none()
        && may_be_map(&entry.path)
        && (is_map_file(&entry.path) || !is_plain_table)
}

/// `None` for a file of some other program.
fn read(entry: &Entry, context: &Context) -> Option<Parsed> {
    let (folder, path, whole) = (context.folder, &*entry.path, entry.id.whole());
    if entry.content != Content::Text || entry.damage.is_some_and(|it| it.lost_content().is_some())
    {
        return unreadable(entry).map(|finding| Err(finding.into()));
    }
    if entry.size > MAX_TEXT && is_map_file(path) {
        let rule = if entry.tables.is_empty() { &NOT_CHECKED } else { &OVER_LIMIT };
        let message =
            format!("`{path}` is past the limit of {} MB, and is not read", MAX_TEXT >> 20);
        let help = "compress its layers, or save its levels as separate files";
        return Some(Err(rule.at(whole, message).help(help).into()));
    }

    // Its text is kept, and counts against the limit, only if it is a map.
    if entry.size > MAX_TEXT
        || !looks_like_map(path, &modpacker_core::Source::decode(&folder.bytes(entry.id)?).text)
    {
        return None;
    }

    let mut map = match parse(path, folder.text(entry.id)?) {
        Ok(map) => map?,
        Err(fault) => return Some(Err(fault)),
    };
    if !has_tables_of_objects(context) {
        map = MapFile { is_part: map.is_part, links: map.links, ..MapFile::default() };
    }
    Some(Ok(map.into()))
}

/// For a file that holds no text, though its name says that it is a map.
fn unreadable(entry: &Entry) -> Option<Finding> {
    let is_lost = entry.content == Content::Empty || entry.damage.is_some();
    if !is_lost || !looks_like_map(&entry.path, "") {
        return None;
    }

    let mut finding = not_a_map(&entry.path, entry.id.whole());
    if let Some((what, help)) = entry.damage.and_then(|damage| damage.lost_content()) {
        (finding.message, finding.help) =
            (format!("`{}` holds {what}", entry.path), vec![help.into()]);
    }
    Some(finding)
}
