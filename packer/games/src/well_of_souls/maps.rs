//! What belongs to a map beside its row: terrain, links and monster placements.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};

use modpacker_format::{Fields, Value};
use rayon::prelude::*;

use super::binary::{self, LINKS, Layout, PLACEMENTS};
use super::files;
use super::reader::{Check, Reader};
use super::rules::{DAMAGED_MAP_FILE, SHARED_MAP_ROOT, TERRAIN_SIZE};
use super::world::World;
use crate::shared::rules::{OUT_OF_RANGE, UNKNOWN_ID, UNKNOWN_VALUE};
use crate::shared::scalar::atoi;
use crate::shared::{Content, FileId, FileUse, Key, Record, Span, Spelling, fold, one_of, shown};

/// The side of the square of map pixels that one terrain pixel covers.
const TERRAIN_CELL: u32 = 4;

struct Map {
    id: i64,
    root: String,
    size: Option<(u32, u32)>,
}

/// The ids that a link or a placement may name.
type Ids = HashSet<(&'static str, i64)>;

pub(super) fn read(world: &mut World) {
    let (maps, owners) = rows(world);
    let folder = world.context.folder;
    let open = world.reading.records.iter().map(|it| (it.table, it.id.as_str()));
    let stored = world.reading.stored.iter().map(|it| (it.table, it.id.as_str()));
    let ids: Ids =
        open.chain(stored).filter_map(|(table, id)| Some((table, id.parse().ok()?))).collect();
    let files = maps.iter().flat_map(|map| [(map, &LINKS), (map, &PLACEMENTS)]);
    let files = files.filter_map(|(map, layout)| {
        Some((map, layout, folder.find(&format!("maps/{}.{}", map.root, layout.extension))?))
    });
    let contents = files.collect::<Vec<_>>().into_par_iter().map(|(map, layout, file)| {
        let bytes = || {
            (folder.entry(file).content == Content::Binary).then(|| folder.bytes(file)).flatten()
        };
        let entries = folder.parse_once(file, || {
            Arc::new(layout.records(&bytes().unwrap_or_default(), folder.code_page))
        });
        (map, layout, file, entries)
    });
    let mut links: HashMap<i64, HashSet<i64>> = HashMap::new();
    let mut exits = Vec::new();
    for (map, layout, file, entries) in contents.collect::<Vec<_>>() {
        if is_whole(layout, file, world) && layout.table == LINKS.table {
            links.insert(map.id, entries.iter().map(|(number, _)| *number).collect());
        }
        for (number, fields) in Arc::unwrap_or_clone(entries) {
            let mut record =
                Record::new(layout.table, format!("{}/{number}", map.id), file.whole());
            record.fields = fields.with("map", map.id);
            let who = match record.text("name").filter(|name| !name.is_empty()) {
                Some(name) => format!("link {number} (`{}`)", shown(name)),
                None => format!("{} {number}", world.context.schema.noun(layout.table)),
            };
            resolve(&mut record, &who, map, &ids, world);
            if layout.table == LINKS.table {
                record.fields.insert("number", number);
                link_files(&mut record, world);
            }
            if let (Some(map), Some(link)) = (record.int("to_map"), record.int("to_link")) {
                exits.push((map, link, file.whole(), format!("{who} leads nowhere: ")));
            }
            world.reading.records.push(record);
        }
    }
    let uses = world.checks.iter().filter_map(|check| match *check {
        Check::Link { map, link, at } => Some((map, link, at, String::new())),
        _ => None,
    });
    for (map, link, at, who) in uses.chain(exits) {
        let known = owners.get(&map).and_then(|owner| links.get(owner));
        if known.is_some_and(|known| !known.contains(&link)) {
            let finding = UNKNOWN_ID.at(at, format!("{who}map {map} has no link {link}"));
            world
                .reading
                .findings
                .push(finding.help("place it in the link editor, or name another"));
        }
    }
}

/// Completes the maps' rows. Gives the first map of each root, and for every map that first one.
fn rows(world: &mut World) -> (Vec<Map>, HashMap<i64, i64>) {
    let terrains: HashSet<_> = world.records("terrains").filter_map(|row| row.int("id")).collect();
    let mut records = std::mem::take(&mut world.reading.records);
    let (mut maps, mut owners) = (Vec::new(), HashMap::new());
    let mut roots: HashMap<String, (i64, Span)> = HashMap::new();
    for record in records.iter_mut().filter(|record| record.table == "maps") {
        let (id, at) = (record.int("id").unwrap_or(0), record.span_of("root"));
        let root = root(record);
        let size = pictures(&root, record, world);
        if root.is_empty() || owners.contains_key(&id) {
            continue;
        }
        let (owner, first) = *roots.entry(fold(&root)).or_insert((id, at));
        owners.insert(id, owner);
        if owner == id {
            terrain(&root, size, &terrains, record, world);
            maps.push(Map { id, root, size });
        } else {
            let message =
                format!("map {id} has the root name `{}`, as map {owner} does", shown(&root));
            world.report(SHARED_MAP_ROOT.at(at, message).related(first, "first used here"));
        }
    }
    world.reading.records = records;
    (maps, owners)
}

fn root(map: &Record) -> String {
    map.text("root").unwrap_or_default().replace('\\', "/")
}

/// A root name that is written with an extension is read as meant.
pub(super) fn check_root(map: &mut Record, reader: &mut Reader) {
    let written = root(map);
    let has_links = |root: &str| {
        reader.context.folder.find(&format!("maps/{root}.{}", LINKS.extension)).is_some()
    };
    if let Some((stem, _)) = written.rsplit_once('.')
        && !has_links(&written)
        && has_links(stem)
    {
        let message = "a map's root name has no extension, so the game finds none of its files";
        reader.report(
            UNKNOWN_VALUE.at(map.span_of("root"), message).help(format!("write `{}`", shown(stem))),
        );
        map.fields.insert("root", stem);
    }
}

/// Notes the size of the map's picture, and the detailed picture that the game finds by its name.
fn pictures(root: &str, record: &mut Record, world: &World) -> Option<(u32, u32)> {
    let folder = world.context.folder;
    let picture = record.text("picture")?.to_owned();
    let stem = picture.rsplit_once('.').map_or(&*picture, |(stem, _)| stem);
    for path in [format!("{stem}X4.jpg"), format!("maps/{root}X4.jpg"), format!("midi/{root}.mid")]
    {
        record.files.extend(folder.find(&path).map(FileUse::of));
    }
    let (width, height) = folder.entry(folder.find(&picture)?).content.size()?;
    record.fields.insert("width", width);
    record.fields.insert("height", height);
    Some((width, height))
}

fn terrain(
    root: &str,
    size: Option<(u32, u32)>,
    known: &HashSet<i64>,
    record: &mut Record,
    world: &mut World,
) {
    let Some(file) = world.context.folder.find(&format!("maps/{root}.ter")) else { return };
    let entry = world.context.folder.entry(file);
    record.fields.insert("terrain", entry.path.as_str());
    record.files.push(FileUse::of(file));
    let folder = world.context.folder;
    let painted =
        folder.parse_once(file, || binary::painted(&folder.bytes(file).unwrap_or_default()));
    for &id in &painted {
        world.read(record, |reader| {
            reader.mention("terrains", id, file.whole()).spelling = Some(Spelling::Binary)
        });
    }
    // Terrain 0 is plain ground, and a world without the section may rely on the game's own.
    let unknown = painted.iter().filter(|&id| *id != 0 && !known.is_empty() && !known.contains(id));
    let unknown = one_of(unknown);
    if !unknown.is_empty() {
        let message =
            format!("`{}` is painted with terrain that has no row: {unknown}", entry.path);
        world.report(
            UNKNOWN_ID.at(file.whole(), message).help("add it to `+TERRAINS`, or paint over it"),
        );
    }
    // Sources differ on which way an odd size is rounded.
    let fits = |cells: u32, pixels: u32| {
        (pixels / TERRAIN_CELL..=pixels.div_ceil(TERRAIN_CELL)).contains(&cells)
    };
    match (entry.content.size(), size) {
        (Some((across, down)), Some((width, height)))
            if !fits(across, width) || !fits(down, height) =>
        {
            let needed = format!("{}x{}", width / TERRAIN_CELL, height / TERRAIN_CELL);
            let message = format!(
                "`{}` is {across}x{down}, but a picture of {width}x{height} needs {needed}",
                entry.path
            );
            world.report(
                TERRAIN_SIZE
                    .at(record.span_of("root"), message)
                    .help("paint the terrain again for this picture"),
            );
        }
        (None, _) if matches!(entry.content, Content::Binary | Content::Text | Content::Empty) => {
            let message =
                format!("`{}` is not the bitmap that the terrain editor writes", entry.path);
            world.report(DAMAGED_MAP_FILE.at(file.whole(), message));
        }
        _ => {}
    }
}

fn is_whole(layout: &Layout, file: FileId, world: &mut World) -> bool {
    let entry = world.context.folder.entry(file);
    world.reading.read_as.entry(file).or_insert_with(|| layout.table.into());
    let wanted = (layout.size * layout.count) as u64;
    if entry.size != wanted {
        let message =
            format!("`{}` has {} bytes, and the editor writes {wanted}", entry.path, entry.size);
        let help = format!(
            "some of the map's {} may be lost: restore it, or save the map again",
            layout.table
        );
        world.report(DAMAGED_MAP_FILE.at(file.whole(), message).help(help));
    }
    entry.size == wanted
}

/// A binary file has no lines, so each finding names its record itself.
fn resolve(record: &mut Record, who: &str, map: &Map, ids: &Ids, world: &mut World) {
    const NAMED: [(&str, &str); 6] = [
        ("scene", "scenes"),
        ("to_map", "maps"),
        ("monster", "monsters"),
        ("theme", "themes"),
        ("difficulty", "groups"),
        ("token", "tokens"),
    ];
    let at = record.span;
    world.read(record, |reader| {
        reader.mention("maps", map.id, at).spelling = Some(Spelling::Indirect)
    });
    for (field, table) in NAMED {
        let id = record.int(field).map(|id| if table == "groups" { id.abs() } else { id });
        let Some(id) = id.filter(|id| *id > 0 || matches!(table, "scenes" | "maps" | "monsters"))
        else {
            continue;
        };
        let role = world.fields(record.table)[field].role.unwrap_or_default();
        world.read(record, |reader| {
            let used = reader.mention(table, id, at);
            (used.role, used.spelling) = (role, Some(Spelling::Binary));
        });
        // Links often have a difficulty of 1 where no monsters are meant to roam.
        let optional = table == "tokens" || (table, id) == ("groups", 1);
        if !optional && !ids.contains(&(table, id)) && !world.may_exist(table, id) {
            let noun = world.context.schema.noun(table);
            let finding =
                UNKNOWN_ID.at(at, format!("{who} names {noun} {id}, which does not exist"));
            world.report(finding.wants(table, &id.to_string(), None));
        }
    }
    let reach = record.int("radius").unwrap_or(0).max(0);
    let within = |place: i64, size: u32| (-reach..=i64::from(size) + reach).contains(&place);
    if let (Some((width, height)), Some(x), Some(y)) = (map.size, record.int("x"), record.int("y"))
        && !(within(x, width) && within(y, height))
    {
        let message =
            format!("{who} is at {x}, {y}, outside the {width}x{height} picture of map {}", map.id);
        world.report(OUT_OF_RANGE.at(at, message));
    }
}

fn link_files(link: &mut Record, world: &mut World) {
    let at = link.span;
    if let Some(music) = link.text("music").filter(|name| !name.starts_with('#')).map(str::to_owned)
    {
        let key = Key::of(world.fields("links"), "music");
        let path = world.read(link, |reader| files::named(key, &music, at, reader));
        link.fields.insert("music", path);
    }
    if let Some(written) = link.text("background").map(str::to_owned) {
        let mut parts = written.split('.');
        let key = Key::of(&world.fields("scenes")["background"].fields, "picture");
        let picture = world
            .read(link, |reader| files::named(key, parts.next().unwrap_or_default(), at, reader));
        let numbers = ["width", "horizon"].into_iter().zip(parts.filter_map(|part| atoi(part).0));
        let numbers: Fields = numbers.map(|(name, number)| (name, Value::Int(number))).collect();
        link.fields.insert("background", numbers.with("picture", picture));
    }
}
