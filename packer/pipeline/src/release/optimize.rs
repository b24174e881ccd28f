//! `--optimize`: ships each PNG with its pixel data packed tighter, and every other byte as it was.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use modpacker_analysis::{Error, Shipped};
use modpacker_analysis::{Facts, IN_MEMORY, facts_of};
use modpacker_core::{Content, Format};
use modpacker_format::Hash;
use rayon::prelude::*;

use crate::cache::Optimized;
use crate::disk::DiskVfs;
use crate::listing::hash_file;
use crate::stage::{Disk, Stage};

/// oxipng holds several copies of a picture's pixels.
const MAX_PIXELS: u64 = 16 << 20;

/// Points `files` at smaller copies in `store`, which keeps those and no others.
pub(super) fn optimize(
    files: &mut [Shipped],
    store: &Path,
    known: &Optimized,
    stage: &Stage,
    disk: Disk,
) -> Result<Optimized, Error> {
    let suitable = |file: &&Shipped| match file.facts.content {
        Content::Picture { format: Format::Png, width, height, .. } => {
            u64::from(width) * u64::from(height) <= MAX_PIXELS && file.facts.size <= 4 * IN_MEMORY
        }
        _ => false,
    };
    let pictures: HashMap<_, _> =
        files.iter().filter(suitable).map(|file| (file.facts.hash, file)).collect();
    disk.0.begin("Optimizing", pictures.values().map(|file| file.facts.size).sum());
    disk.create_folder(store)?;
    let results = pictures.par_iter().map(|(hash, file)| {
        let copy = store.join(hash.to_string());
        let intact = |facts: &&Option<Facts>| {
            facts
                .as_ref()
                .is_none_or(|facts| hash_file(&copy).is_ok_and(|found| found == facts.hash))
        };
        let result = match known.get(hash).filter(intact) {
            Some(facts) => facts.clone(),
            None => shrink(file, &stage.path(&hash.to_string()), &copy, disk)?,
        };
        disk.0.advance(file.facts.size);
        Ok((*hash, result))
    });
    let optimized: Optimized = results.collect::<Result<_, Error>>()?;

    let names: HashSet<_> = optimized.keys().map(Hash::to_string).collect();
    for entry in store.read_dir().into_iter().flatten().flatten() {
        if !names.contains(&*entry.file_name().to_string_lossy()) {
            disk.step("remove", &entry.path(), || std::fs::remove_file(entry.path()))?;
        }
    }
    for file in files {
        if let Some(Some(facts)) = optimized.get(&file.facts.hash) {
            file.source = store.join(file.facts.hash.to_string());
            file.made_from = Some(file.facts.hash);
            file.facts = facts.clone();
        }
    }
    Ok(optimized)
}

fn shrink(file: &Shipped, staged: &Path, copy: &Path, disk: Disk) -> Result<Option<Facts>, Error> {
    let Some(smaller) = repacked(&file.read()?) else { return Ok(None) };
    disk.write(staged, &smaller)?;
    let facts = facts_of(&DiskVfs, staged);
    let facts = facts.filter(|facts| facts.content == file.facts.content);
    if facts.is_some() {
        disk.rename(staged, copy)?;
    }
    Ok(facts)
}

/// Takes the pixel data alone from oxipng, so that no other chunk can be dropped or reworded.
fn repacked(png: &[u8]) -> Option<Vec<u8>> {
    let options = oxipng::Options {
        interlace: None,
        bit_depth_reduction: false,
        color_type_reduction: false,
        palette_reduction: false,
        grayscale_reduction: false,
        ..oxipng::Options::from_preset(2)
    };
    let theirs = oxipng::optimize_from_memory(png, &options).ok()?;
    let meaning = [b"IHDR", b"PLTE", b"tRNS"];
    let same = meaning.iter().all(|kind| {
        chunks(png, kind).map(|at| &png[at]) == chunks(&theirs, kind).map(|at| &theirs[at])
    });
    let (old, new) = (chunks(png, b"IDAT")?, chunks(&theirs, b"IDAT")?);
    (same && new.len() < old.len())
        .then(|| [&png[..old.start], &theirs[new], &png[old.end..]].concat())
}

/// The bytes of the first run of chunks of this `kind`.
fn chunks(png: &[u8], kind: &[u8; 4]) -> Option<Range<usize>> {
    let (mut at, mut run) = (8, None::<Range<usize>>);
    while let Some(header) = png.get(at..).and_then(<[u8]>::first_chunk::<8>) {
        let end = at + 12 + u32::from_be_bytes(*header.first_chunk()?) as usize;
        match &mut run {
            _ if end > png.len() => return None,
            Some(_) if !header.ends_with(kind) => break,
            _ if header.ends_with(b"IEND") => break,
            Some(run) => run.end = end,
            None => run = header.ends_with(kind).then_some(at..end),
        }
        at = end;
    }
    run
}
