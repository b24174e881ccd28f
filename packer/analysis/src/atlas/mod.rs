//! Packs the pictures of a game file's atlases onto pages, which then ship as if they were the mod's files.

mod packing;
mod pixels;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use modpacker_core::rules::BROKEN_ASSET;
use modpacker_core::schema::Atlas;
use modpacker_core::{Content, FileId, fold};
use modpacker_core::{Frame, Trimmed};
use modpacker_format::{Hash, ModPath};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::pixels::{Pixels, lost_meaning};
use crate::config::matching;
use crate::digest::Digest;
use crate::game_file::is_picture;
use crate::rules::{ATLAS_LOSES, PATH_COLLISION, TOO_LARGE_FOR_ATLAS};
use crate::{Error, Facts, Finding, MemoryVfs, Place, Shipped, Summary, Vfs, facts_of};

/// What the last analysis made, by the hash of all that it was made from.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AtlasCache {
    /// By a picture's hash and whether it is trimmed. `None` for one that cannot be decoded.
    pictures: BTreeMap<(Hash, bool), Option<Picture>>,
    pages: BTreeMap<Hash, (Facts, Vec<u8>)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Picture {
    trimmed: Trimmed,
    loses: Option<String>,
}

/// A page that is laid out, and not yet drawn.
struct Plan<'a> {
    path: ModPath,
    size: (u32, u32),
    extrude: u32,
    pictures: Vec<(&'a Shipped, Trimmed, (u32, u32))>,
}

/// Adds the pages and the frames to `summary`. The pages get no ids here.
pub(crate) fn build(
    summary: &mut Summary,
    vfs: Arc<dyn Vfs>,
    cache: &mut AtlasCache,
    findings: &mut Vec<Finding>,
) -> Result<(), Error> {
    let Some(game_file) = summary.schema().and_then(|schema| schema.game_file.as_ref()) else {
        return Ok(());
    };
    let old = std::mem::take(cache);
    let paths: Vec<_> = summary.files.iter().map(|file| file.path.as_str()).collect();
    // Each mod has a folder of its own, or its pages would hide those of the game.
    let name = summary.config.name.as_ref().map_or(&summary.name, |name| &name.value);
    let (mut taken, mut kept_back, mut plans, mut frames) =
        (HashSet::new(), Vec::new(), Vec::new(), Vec::new());
    for (atlas_name, atlas) in &game_file.atlases {
        let mut sources: Vec<_> =
            atlas.files.iter().flat_map(|(it, _)| matching(it, &paths, is_picture)).collect();
        sources.sort_unstable();
        sources.retain(|position| taken.insert(*position));
        kept_back.extend(sources.iter().filter(|_| !atlas.ship_sources));
        let sources: Vec<_> = sources.into_iter().map(|at| &summary.files[at]).collect();
        let pictures = measure(&sources, atlas, &old, cache, findings)?;
        plans.extend(lay_out(
            &pictures,
            atlas,
            &format!("atlases/{name}/{atlas_name}"),
            &mut frames,
        ));
    }

    let (mut overlay, mut pages) = (MemoryVfs::over(vfs), Vec::new());
    let drawn = plans.par_iter().with_max_len(1).map(|plan| {
        let key = plan.key();
        Ok((key, old.pages.get(&key).cloned().map_or_else(|| plan.draw(), Ok)?))
    });
    for (plan, (key, (facts, png))) in plans.iter().zip(drawn.collect::<Result<Vec<_>, Error>>()?) {
        if paths.iter().any(|path| fold(path) == fold(&plan.path)) {
            let finding =
                PATH_COLLISION.at(Place::file(&*plan.path), "an atlas page needs this path");
            findings.push(finding.help("move the file, or remove it"));
            continue;
        }
        overlay.insert(summary.root.join(plan.path.as_str()), &png);
        pages.push((plan.path.clone(), facts.clone()));
        cache.pages.insert(key, (facts, png));
    }
    kept_back
        .into_iter()
        .for_each(|at: usize| summary.files[at].kept_back = Some("it is in an atlas"));
    let vfs: Arc<dyn Vfs> = Arc::new(overlay);
    for (path, facts) in pages {
        let source = summary.root.join(path.as_str());
        summary.files.push(Shipped::new(FileId(0), path, source, facts, vfs.clone()));
    }
    summary.files.sort_by(|a, b| a.path.cmp(&b.path));
    summary.frames = frames;
    Ok(())
}

/// The pictures that can go onto a page. A broken one has its finding from its probe.
fn measure<'a>(
    sources: &[&'a Shipped],
    atlas: &Atlas,
    old: &AtlasCache,
    new: &mut AtlasCache,
    findings: &mut Vec<Finding>,
) -> Result<Vec<(&'a Shipped, Trimmed)>, Error> {
    /// A larger picture is not decoded to see whether trimming would make it fit.
    const MAX_PIXELS: u64 = 32 << 20;
    let room = atlas.max_size.saturating_sub(2 * atlas.extrude);
    let is_hopeless = |(width, height): (u32, u32)| {
        width.max(height) > room && u64::from(width) * u64::from(height) > MAX_PIXELS
    };
    let measured =
        sources.par_iter().map(|file| match old.pictures.get(&(file.facts.hash, atlas.trim)) {
            _ if file.facts.content.size().is_none_or(is_hopeless) => Ok(None),
            Some(Some(known)) => Ok(Some(known.clone())),
            _ => {
                let bytes = file.read()?;
                let trimmed = Pixels::decode(&bytes).map(|pixels| pixels.trimmed(atlas.trim));
                Ok(trimmed.map(|trimmed| Picture {
                    trimmed,
                    loses: lost_meaning(&bytes).map(Into::into),
                }))
            }
        });
    let mut fitting = Vec::new();
    for (file, picture) in sources.iter().zip(measured.collect::<Result<Vec<_>, Error>>()?) {
        let (at, path) = (Place::file(&*file.path), &file.path);
        let size = picture.as_ref().map(|it| it.trimmed.size).or(file.facts.content.size());
        match (&picture, size) {
            (_, Some((width, height))) if width.max(height) > room => {
                let message = format!(
                    "`{path}` needs {width}×{height} pixels, and a page of its atlas has room for {room}×{room}"
                );
                findings.push(
                    TOO_LARGE_FOR_ATLAS
                        .at(at, message)
                        .help("raise `max_size`, or keep it out of the atlas's `files`"),
                );
            }
            (Some(Picture { trimmed, loses }), _) => {
                let lost =
                    |what| ATLAS_LOSES.at(at, format!("in its atlas, `{path}` loses {what}"));
                findings.extend(
                    loses
                        .as_ref()
                        .map(lost)
                        .map(|it| it.help("export it as a still picture in sRGB")),
                );
                fitting.push((*file, *trimmed));
            }
            (None, _) if size.is_some() || matches!(file.facts.content, Content::Foreign(_)) => {
                findings.push(
                    BROKEN_ASSET
                        .at(at, format!("`{path}` cannot be decoded for its atlas"))
                        .help("export it as PNG"),
                );
            }
            (None, _) => {}
        }
        new.pictures.insert((file.facts.hash, atlas.trim), picture);
    }
    Ok(fitting)
}

/// Equal pictures share one place. Those with 16 bits a channel get pages of their own.
fn lay_out<'a>(
    pictures: &[(&'a Shipped, Trimmed)],
    atlas: &Atlas,
    stem: &str,
    frames: &mut Vec<Frame>,
) -> Vec<Plan<'a>> {
    let (mut plans, mut places, extrude) = (Vec::new(), HashMap::new(), atlas.extrude);
    for is_deep in [false, true] {
        let mut seen = HashSet::new();
        let distinct =
            pictures.iter().filter(|(_, it)| it.is_deep == is_deep && seen.insert(it.pixels));
        let distinct: Vec<_> = distinct.collect();
        let sizes: Vec<_> = distinct
            .iter()
            .map(|(_, it)| (it.size.0 + 2 * extrude, it.size.1 + 2 * extrude))
            .collect();
        let round = |side: u32| if atlas.power_of_two { side.next_power_of_two() } else { side };
        for page in packing::pages(&sizes, atlas.max_size, atlas.padding, round) {
            // A mod whose name cannot be part of a path has a finding for that.
            let Ok(path) = ModPath::new(format!("{stem}-{}.png", plans.len() + 1)) else {
                return Vec::new();
            };
            let pictures: Vec<_> = page
                .placed
                .iter()
                .map(|&(at, corner)| (distinct[at].0, distinct[at].1, corner))
                .collect();
            for (_, trimmed, (x, y)) in &pictures {
                places.insert(trimmed.pixels, (path.to_string(), (x + extrude, y + extrude)));
            }
            plans.push(Plan { path, size: page.size, extrude, pictures });
        }
    }
    for (file, trimmed) in pictures {
        let (page, at) = places[&trimmed.pixels].clone();
        frames.push(Frame { source: file.path.to_string(), page, at, trimmed: *trimmed });
    }
    plans
}

impl Plan<'_> {
    fn key(&self) -> Hash {
        let pictures = Vec::from_iter(
            self.pictures.iter().map(|(_, trimmed, corner)| (trimmed.pixels, corner)),
        );
        Digest::default().add((self.size, self.extrude, pictures)).hash()
    }

    /// Each picture is decoded again, so that memory holds no more than the pages in hand.
    fn draw(&self) -> Result<(Facts, Vec<u8>), Error> {
        let mut page = Pixels::blank(self.size, self.pictures[0].1.is_deep);
        for (file, trimmed, corner) in &self.pictures {
            let picture =
                Pixels::decode(&file.read()?).ok_or_else(|| Error::Changed(file.source.clone()))?;
            page.draw(&picture, trimmed, *corner, self.extrude);
        }
        let (png, mut vfs, path) =
            (page.png(), MemoryVfs::default(), std::path::Path::new("/page"));
        vfs.insert(path, &png);
        Ok((facts_of(&vfs, path).ok_or_else(|| Error::Changed(self.path.as_str().into()))?, png))
    }
}
