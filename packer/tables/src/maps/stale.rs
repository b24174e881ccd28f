//! A mod can replace a part of the game's maps: a template, a tileset, a project or a level. The
//! records of those maps were made when the game was packed, and do not follow.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use modpacker_core::rules::FAILED_CHANGE;
use modpacker_core::schema::Table;
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{FileId, Finding, fold, has_extension, plural};

use super::fields::members;
use super::inherit::Inheritance;
use super::model::MapFile;
use super::relink::base;
use super::{Maps, may_be_map};
use crate::bind::file_of_base;
use crate::file_patterns::{folder_of, patterns};
use crate::parse::{is_tiled_project, reads_maps};
use crate::select::kinds::is_of;

/// A map, and where it gets its templates, its tilesets and its classes from.
type View<'v> = (&'v Arc<MapFile>, &'v Inheritance<'v>);

/// One of the game's maps, with its path.
type GameMap<'m> = (&'m str, Arc<MapFile>);

impl Maps<'_> {
    /// One for each of the mod's files that would give the game's maps other records.
    pub(crate) fn stale_records(&self) -> Vec<Finding> {
        let context = self.context;
        let tables = context.schema.tables.values().filter(|it| reads_maps(context, it.name));
        let tables = Vec::from_iter(tables);
        if tables.is_empty() {
            return Vec::new();
        }

        let parts = self.valid().filter(|(file, map)| self.replaces_a_part(*file, map));
        let parts = BTreeSet::from_iter(parts.map(|(file, _)| file));
        if parts.is_empty() {
            return Vec::new();
        }

        let in_game = Inheritance::new(self).without(parts.clone());
        let users = self.users_of_parts(&in_game);
        let finding = |&file: &FileId| {
            if has_extension(&context.folder.entry(file).path, "ldtkl") {
                return self.stale_level(file, &in_game, &tables);
            }
            let with_it = in_game.without(&parts - &BTreeSet::from([file]));
            stale_maps(file, users.get(&file)?, [&in_game, &with_it], &tables)
        };
        parts.iter().filter_map(finding).collect()
    }

    fn replaces_a_part(&self, file: FileId, map: &MapFile) -> bool {
        let (context, path) = (self.context, &self.context.folder.entry(file).path);
        let Some((below, of_game)) = context.below.zip(file_of_base(context, path)) else {
            return false;
        };
        (map.is_part || is_tiled_project(path))
            && below.files.read(of_game) != context.folder.bytes(file)
    }

    /// A level of LDtk is read only with its project.
    fn stale_level(
        &self,
        file: FileId,
        in_game: &Inheritance,
        tables: &[&Table],
    ) -> Option<Finding> {
        if !self.tables(file).is_empty() {
            return None;
        }

        let path = &self.context.folder.entry(file).path;
        let views = [(&in_game.below(path)?, in_game), (self.get(file)?, in_game)];
        let table = changed_table(path, views, tables)?;
        let message =
            format!("this level replaces the game's, whose records in `{table}` stay as they are");
        Some(
            FAILED_CHANGE
                .at(file.whole(), message)
                .help("put a copy of its project into the mod too"),
        )
    }

    /// By each part that the mod replaces, those of the game's maps that use it and stay.
    fn users_of_parts(&self, in_game: &Inheritance) -> BTreeMap<FileId, Vec<GameMap<'_>>> {
        let is_kept = |path: &&str| may_be_map(path) && self.context.folder.find(path).is_none();
        let mut users = BTreeMap::<_, Vec<_>>::new();
        for path in self.paths_below().filter(is_kept) {
            let Some(map) = in_game.below(path).filter(|map| map.is_tiled && !map.is_part) else {
                continue;
            };
            for part in in_game.ignored_parts_of(path, &map) {
                users.entry(part).or_default().push((path, map.clone()));
            }
        }
        users
    }
}

fn stale_maps(
    file: FileId,
    users: &[GameMap],
    [before, after]: [&Inheritance; 2],
    tables: &[&Table],
) -> Option<Finding> {
    let mut stale = users.iter().filter_map(|(path, map)| {
        Some((path, changed_table(path, [(map, before), (map, after)], tables)?))
    });

    let (path, table) = stale.next()?;
    let message = format!(
        "this changes objects of the game's map `{path}`, whose records in `{table}` stay as they are"
    );
    let help = match stale.count() {
        0 => "put a copy of that map into the mod too".into(),
        more => format!("put copies of that map and of {} into the mod too", plural(more, "other")),
    };
    Some(FAILED_CHANGE.at(file.whole(), message).help(help))
}

/// The first of `tables` that gets other records from the two views of the map at `path`.
fn changed_table(path: &str, views: [View; 2], tables: &[&Table]) -> Option<&'static str> {
    let is_around = |pattern: &str| Path::new(&fold(path)).starts_with(fold(folder_of(pattern)));
    let differs = |table: &&&Table| {
        if !patterns(&[table]).any(is_around) {
            return false;
        }

        let [before, after] = views.map(|view| records(path, view, table));
        before.len() != after.len() || !before.iter().zip(&after).all(|(a, b)| same_members(a, b))
    };
    Some(tables.iter().find(differs)?.name)
}

fn records(path: &str, (map, inheritance): View, table: &Table) -> Vec<Vec<Member<'static>>> {
    let mut records = Vec::new();
    for mut object in map.objects.iter().filter_map(|it| inheritance.complete(it, base(path), map))
    {
        object.add_place(path, object.at);
        // Both views have their files in the same folders, so paths are compared as they are written.
        for property in &mut object.properties {
            property.file_below = None;
        }
        if is_of(table, |key| object.get(key)) {
            records.push(members(&object, table));
        }
    }
    records
}

fn same_members(a: &[Member], b: &[Member]) -> bool {
    let is_in_b =
        |one: &Member| b.iter().any(|it| it.name == one.name && same(&it.value, &one.value));
    a.len() == b.len() && a.iter().all(is_in_b)
}

/// Wherever they stand.
fn same(a: &Node, b: &Node) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Map(a), Kind::Map(b)) => same_members(a, b),
        (Kind::List(a), Kind::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => a.is_scalar() && b.is_scalar() && a.text() == b.text(),
    }
}
