//! Packs the pictures of a game file's atlases onto pages, which then ship as if they were the mod's files.

mod measure;
mod packing;
mod pages;
mod unused;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use modpacker_core::schema::{Atlas, GameFile, Sheet};
use modpacker_core::{Animation, FileId, Frame, Sprites, fold};
use modpacker_format::{Hash, ModPath};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::measure::{Measurements, Source, measure};
use self::pages::{PagePlan, Placed};
pub(crate) use self::unused::{optional_pictures, unused_pictures};
use crate::config::matching;
use crate::junk::{WORKING_FILE, is_aseprite};
use crate::rules::PATH_COLLISION;
use crate::{Error, Facts, Finding, MemoryVfs, Place, Shipped, Vfs};

/// What the last analysis made, by the hash of all that it was made from.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AtlasCache {
    sources: Measurements,
    pages: BTreeMap<Hash, (Facts, Vec<u8>)>,
}

/// The files of one atlas, by their positions, each with its grid if it is a sheet.
type Members<'a> = BTreeMap<usize, Option<&'a Sheet>>;

/// For each atlas. A file belongs to the first that names it.
pub(crate) fn members<'a>(game_file: &'a GameFile, paths: &[&str]) -> Vec<Members<'a>> {
    let mut taken = HashSet::new();
    let of_atlas = |atlas: &'a Atlas| {
        let sheets = atlas.sheets.iter().map(|(pattern, sheet)| (pattern, Some(sheet)));
        let patterns = sheets.chain(atlas.files.iter().map(|(pattern, _)| (pattern, None)));

        let mut members = Members::new();
        for (pattern, sheet) in patterns {
            let new = matching(pattern, paths, |_| true).into_iter().filter(|at| taken.insert(*at));
            members.extend(new.map(|position| (position, sheet)));
        }
        members
    };
    game_file.atlases.values().map(of_atlas).collect()
}

/// What the atlases of the mod `name` hold, and their pages, which are not yet drawn.
pub(crate) fn plan<'a>(
    game_file: &'a GameFile,
    name: &str,
    files: &[&'a Shipped],
    cache: &mut AtlasCache,
    findings: &mut Vec<Finding>,
) -> Result<(Sprites, Vec<PagePlan<'a>>), Error> {
    let paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
    let known = std::mem::take(&mut cache.sources);

    let (mut sprites, mut plans) = (Sprites::default(), Vec::new());
    for ((atlas_name, atlas), members) in game_file.atlases.iter().zip(members(game_file, &paths)) {
        let members = Vec::from_iter(members.into_iter().map(|(at, sheet)| (files[at], sheet)));
        let sources = measure(&members, atlas, &known, &mut cache.sources, findings)?;

        // Each mod has a folder of its own, or its pages would hide those of the game.
        let stem = format!("atlases/{name}/{atlas_name}");
        plans.extend(lay_out(&sources, atlas, &stem, &mut sprites));
    }

    sprites.frames.sort_by(|a, b| a.source.cmp(&b.source));
    sprites.animations.sort_by(|a, b| a.source.cmp(&b.source));
    Ok((sprites, plans))
}

/// Adds the pages to the `files` of the mod `name` in `root`. They get no ids here. The `unused`
/// pictures get no frames.
pub(crate) fn build(
    game_file: &GameFile,
    (name, root, files): (&str, &Path, &mut Vec<Shipped>),
    unused: &BTreeSet<String>,
    vfs: Arc<dyn Vfs>,
    cache: &mut AtlasCache,
    findings: &mut Vec<Finding>,
) -> Result<Sprites, Error> {
    let used = Vec::from_iter(files.iter().filter(|file| !unused.contains(file.path.as_str())));
    let (sprites, plans) = plan(game_file, name, &used, cache, findings)?;

    let known = std::mem::take(&mut cache.pages);
    let drawn = plans.par_iter().with_max_len(1).map(|plan| {
        let key = plan.key();
        let page = match known.get(&key) {
            Some(page) => page.clone(),
            None => plan.draw()?,
        };
        Ok((plan.path.clone(), key, page))
    });
    let drawn = drawn.collect::<Result<Vec<_>, Error>>()?;
    drop(plans);

    let (mut overlay, mut pages) = (MemoryVfs::over(vfs), Vec::new());
    let in_the_way = files.iter().map(|file| fold(&file.path));
    let in_the_way: HashSet<_> = in_the_way.filter(|path| path.starts_with("atlases/")).collect();
    for (path, key, (facts, png)) in drawn {
        if in_the_way.contains(&fold(&path)) {
            let finding = PATH_COLLISION.at(Place::file(&*path), "an atlas page needs this path");
            findings.push(finding.help("move the file, or remove it"));
            continue;
        }
        overlay.insert(root.join(path.as_str()), &png);
        pages.push((path, facts.clone()));
        cache.pages.insert(key, (facts, png));
    }

    leave_sources_out(game_file, &sprites, files);
    let vfs: Arc<dyn Vfs> = Arc::new(overlay);
    for (path, facts) in pages {
        let source = root.join(path.as_str());
        files.push(Shipped::new(FileId(0), path, source, facts, vfs.clone()));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(sprites)
}

/// A picture that gets no frame ships as it is. An Aseprite file has hidden layers, and never does.
fn leave_sources_out(game_file: &GameFile, sprites: &Sprites, files: &mut [Shipped]) {
    for file in files.iter_mut().filter(|file| is_aseprite(&file.path)) {
        file.why_not_shipped = Some(WORKING_FILE);
    }

    let paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
    for (atlas, members) in game_file.atlases.values().zip(members(game_file, &paths)) {
        for position in members.into_keys() {
            let file = &mut files[position];
            let has_frames = !sprites.frames_of(&file.path).is_empty();
            if has_frames && (is_aseprite(&file.path) || !atlas.ship_sources) {
                file.why_not_shipped = Some("it is in an atlas");
            }
        }
    }
}

/// Equal frames share one place. Those with 16 bits a channel get pages of their own.
fn lay_out<'a>(
    sources: &[Arc<Source<'a>>],
    atlas: &Atlas,
    stem: &str,
    sprites: &mut Sprites,
) -> Vec<PagePlan<'a>> {
    let (mut plans, mut places, extrude) = (Vec::new(), HashMap::new(), atlas.extrude);
    for is_deep in [false, true] {
        let (mut seen, mut distinct) = (HashSet::new(), Vec::new());
        for source in sources {
            for (number, (trimmed, _)) in source.frames.iter().enumerate() {
                if trimmed.is_deep == is_deep && seen.insert(trimmed.pixels) {
                    distinct.push((source, number, trimmed));
                }
            }
        }

        let padded = |(width, height): (u32, u32)| (width + 2 * extrude, height + 2 * extrude);
        let sizes = Vec::from_iter(distinct.iter().map(|(.., trimmed)| padded(trimmed.size)));
        let round = |side: u32| if atlas.power_of_two { side.next_power_of_two() } else { side };
        for page in packing::pages(&sizes, atlas.max_size, atlas.padding, round) {
            // A mod whose name cannot be part of a path has a finding for that.
            let Ok(path) = ModPath::new(format!("{stem}-{}.png", plans.len() + 1)) else {
                return Vec::new();
            };

            let mut frames = Vec::new();
            for (position, corner) in page.placed {
                let (source, number, trimmed) = distinct[position];
                let at = (corner.0 + extrude, corner.1 + extrude);
                places.insert(trimmed.pixels, (path.to_string(), at));
                frames.push(Placed { source: source.clone(), number, corner });
            }
            plans.push(PagePlan { path, size: page.size, extrude, frames });
        }
    }

    for source in sources {
        add_sprites(source, &places, sprites);
    }
    plans
}

/// The path of a page, without its number.
pub(crate) fn atlas_of_page(page: &str) -> &str {
    page.rsplit_once('-').map_or(page, |(stem, _)| stem)
}

/// `places` has the page and the corner for each hash of pixels.
fn add_sprites(
    source: &Source,
    places: &HashMap<Hash, (String, (u32, u32))>,
    sprites: &mut Sprites,
) {
    let path = source.file.path.to_string();
    let numbers = (0..source.details.durations.len()).map(Some);
    for number in [None].into_iter().chain(numbers) {
        let (trimmed, slices) = source.frames[number.unwrap_or(0)].clone();
        let (page, at) = places[&trimmed.pixels].clone();
        sprites.frames.push(Frame { source: path.clone(), number, page, at, trimmed, slices });
    }

    for tag in &source.details.tags {
        let durations = source.details.durations[tag.frames.clone()].into();
        sprites.animations.push(Animation { source: path.clone(), tag: tag.clone(), durations });
    }
}
