//! What belongs to a map beside its row: terrain, links and monster placements.

use foldhash::{HashMap, HashMapExt, HashSet};
use modpacker_core::rules::{OUT_OF_RANGE, UNKNOWN_ID, UNKNOWN_VALUE};
use modpacker_core::{Content, FileId, FileUse, Record, Span, Spelling, fold, one_of, shown};
use rayon::prelude::*;

use super::binary::{self, LINKS, Layout, PLACEMENTS};
use super::map_file::{self, MapObject};
use super::reader::{DeferredCheck, Reader};
use super::rules::{DAMAGED_MAP_FILE, SHARED_MAP_ROOT, TERRAIN_SIZE};
use super::world::World;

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
    let context = world.context;
    let contents = files.collect::<Vec<_>>().into_par_iter().map(|(map, layout, file)| {
        // A change to a file that is not text clears all that is kept, so the key needs no hash.
        let key = || [&file.0.to_le_bytes()[..], &map.id.to_le_bytes()].concat();
        let spots = folder.parse_part(key, || map_file::read(layout, file, map.id, context));
        (map, layout, file, spots)
    });
    let mut links: HashMap<i64, HashSet<i64>> = HashMap::new();
    let mut exits = Vec::new();
    for (map, layout, file, spots) in contents.collect::<Vec<_>>() {
        if is_whole(layout, file, world) && layout.table == LINKS.table {
            links.insert(map.id, spots.iter().map(|spot| spot.number).collect());
        }

        for spot in spots.iter() {
            let mut record = spot.record.clone();
            world.take_faults(&spot.notes);
            world.take_names(&spot.notes, &mut record);
            check(spot, map, &ids, world);
            if let (Some(map), Some(link)) = (record.int("to_map"), record.int("to_link")) {
                exits.push((map, link, file.whole(), format!("{} leads nowhere: ", spot.name)));
            }
            world.reading.records.push(record);
        }
    }

    let uses = world.checks.iter().filter_map(|check| match *check {
        DeferredCheck::Link { map, link, at } => Some((map, link, at, String::new())),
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
        let at = map.span_of("root");
        let mut finding = UNKNOWN_VALUE.at(at, message).help(format!("write `{}`", shown(stem)));
        let typed = reader.context.folder.text_at(at);
        if let Some((typed_stem, _)) = typed.and_then(|typed| typed.text.rsplit_once('.')) {
            finding = finding.fix(at, typed_stem);
        }
        reader.report(finding);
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

fn check(
    MapObject { record, name: who, named, .. }: &MapObject,
    map: &Map,
    ids: &Ids,
    world: &mut World,
) {
    let at = record.span;
    for &(table, id) in named {
        // Links often have a difficulty of 1 where no monsters are meant to roam.
        let optional = table == "tokens" || (table, id) == ("groups", 1);
        if !optional && !ids.contains(&(table, id)) && !world.may_exist(table, id) {
            let noun = world.context.schema.noun(table);
            let finding =
                UNKNOWN_ID.at(at, format!("{who} names {noun} {id}, which does not exist"));
            world.report(finding.about_unknown(table, &id.to_string(), None));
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
