//! Finds out what frames each file of an atlas has, or reports why it has none.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use modpacker_core::rules::{BROKEN_ASSET, DUPLICATE_ID, OUT_OF_RANGE, OVER_LIMIT};
use modpacker_core::schema::{Atlas, Severity, Sheet};
use modpacker_core::{Content, Format, Slice, Trimmed, is_for_people, shown};
use modpacker_format::{Hash, internal};
use rayon::prelude::*;

use crate::game_file::is_picture;
use crate::rules::{ATLAS_LOSES, NOT_IN_ATLAS, TOO_LARGE_FOR_ATLAS};
use crate::sprite::{self, Fault, Sink, SpriteInfo};
use crate::{Error, Finding, Place, Shipped};

type Frames = Vec<(Trimmed, Vec<Slice>)>;

/// By the hash of a file and of how it is cut.
pub(super) type Measurements = BTreeMap<Hash, Result<(Frames, SpriteInfo), Fault>>;

/// A file whose frames can go onto pages.
pub(super) struct Source<'a> {
    pub file: &'a Shipped,
    pub sheet: Option<&'a Sheet>,
    pub frames: Frames,
    pub details: SpriteInfo,
    /// Each of several frames as a PNG, so that the file is not read again for each page. `None`
    /// if it has changed.
    pub cut_out: OnceLock<Option<Vec<Vec<u8>>>>,
}

/// Hands `each` the frames of a file that was probed as a picture.
pub(super) fn read(
    file: &Shipped,
    sheet: Option<&Sheet>,
    each: Sink,
) -> Result<Result<SpriteInfo, Fault>, Error> {
    let content = &file.facts.content;
    let picture = content.format().zip(content.size()).expect("only pictures are read");
    Ok(sprite::read(&file.read()?, picture, sheet, each))
}

pub(super) fn measure<'a>(
    members: &[(&'a Shipped, Option<&'a Sheet>)],
    atlas: &Atlas,
    known: &Measurements,
    now_known: &mut Measurements,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Arc<Source<'a>>>, Error> {
    /// A larger picture is not decoded to see whether trimming would make it fit.
    const MAX_PIXELS: u64 = 32 << 20;
    let room = atlas.max_size.saturating_sub(2 * atlas.extrude);

    let mut pictures = Vec::new();
    for &(file, sheet) in members {
        let size = if is_picture(&file.path) { file.facts.content.size() } else { None };
        match size.map(|size| sheet.map_or(size, |sheet| sheet.grid)) {
            Some((width, height))
                if width.max(height) > room
                    && u64::from(width) * u64::from(height) > MAX_PIXELS =>
            {
                findings.push(too_large(file, (width, height), room));
            }
            Some(_) => pictures.push((file, sheet)),
            None => findings.extend(no_picture(file)),
        }
    }

    let measured = pictures.par_iter().map(|&(file, sheet)| {
        let key = Hash::of(&internal::serialize(&(file.facts.hash, atlas.trim, sheet)));
        if let Some(known) = known.get(&key) {
            return Ok((key, known.clone()));
        }

        let mut frames = Vec::new();
        let details = read(file, sheet, &mut |pixels, slices| {
            // Nine patches are measured from the edges.
            let trims = atlas.trim && slices.iter().all(|slice| slice.border.is_none());
            frames.push((pixels.trimmed(trims), slices));
        })?;
        Ok((key, details.map(|details| (frames, details))))
    });

    let mut sources = Vec::new();
    for (&(file, sheet), (key, measured)) in
        pictures.iter().zip(measured.collect::<Result<Vec<_>, Error>>()?)
    {
        now_known.insert(key, measured.clone());
        let (frames, mut details) = match measured {
            Ok(measured) => measured,
            Err(fault) => {
                findings.push(unreadable(file, fault));
                continue;
            }
        };

        let mut sizes = frames.iter().map(|(trimmed, _)| trimmed.size);
        if let Some(size) = sizes.find(|(width, height)| *width.max(height) > room) {
            findings.push(too_large(file, size, room));
            continue;
        }
        report_losses(file, &mut details, findings);
        sources.push(Source { file, sheet, frames, details, cut_out: OnceLock::new() }.into());
    }
    Ok(sources)
}

fn too_large(file: &Shipped, (width, height): (u32, u32), room: u32) -> Finding {
    let message = format!(
        "`{}` needs {width}×{height} pixels, and a page of its atlas has room for {room}×{room}",
        file.path
    );
    let finding = TOO_LARGE_FOR_ATLAS.at(Place::file(&*file.path), message);
    finding.help("raise `max_size`, or keep it out of the atlas's `files`")
}

/// A file that should be a picture and is none has its finding from its probe.
fn no_picture(file: &Shipped) -> Option<Finding> {
    let path = &file.path;
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_data = modpacker_tables::is_table_file(path) || modpacker_tables::is_map_file(path);
    if is_picture(path) || is_data || is_for_people(name) {
        return None;
    }

    let message = format!("`{path}` matches an atlas, and gets no frame");
    let finding = NOT_IN_ATLAS.at(Place::file(&**path), message);
    Some(if let Content::Picture { format, .. } = file.facts.content {
        finding.help(format!("give it the extension `.{}`", format.extension()))
    } else if modpacker_core::is_rare_picture(path) {
        finding.help("an atlas cannot read this format: export it as PNG")
    } else {
        finding.severity(Severity::Note).help("it is no picture, and ships as it is")
    })
}

fn unreadable(file: &Shipped, fault: Fault) -> Finding {
    let (at, path) = (Place::file(&*file.path), &file.path);
    let format = file.facts.content.format().map_or("", Format::name);
    match fault {
        Fault::Broken(why) => BROKEN_ASSET
            .at(at, format!("`{path}` is a broken {format} file: {why}"))
            .help("save or copy it again"),
        Fault::Unsupported(what) => NOT_IN_ATLAS
            .at(at, format!("`{path}` gets no frame: it has {what}, which an atlas cannot read"))
            .help("export it as PNG"),
        Fault::LacksFeature(feature) => NOT_IN_ATLAS
            .at(at, format!("`{path}` gets no frame: this build cannot read {format} files"))
            .help(format!("turn on the feature `{feature}` of `modpacker-build`")),
        Fault::OverLimit(limit) => OVER_LIMIT
            .at(at, format!("`{path}` is past the limit of {limit}"))
            .help("split it, or keep it out of the atlas's `files`"),
        Fault::BadSheet(why) => OUT_OF_RANGE
            .at(at, format!("`{path}` cannot be cut as a sheet: {why}"))
            .severity(Severity::Error)
            .help("correct what `sheets` says of it in the game file"),
    }
}

/// Of several tags with one name, only the first stays.
fn report_losses(file: &Shipped, details: &mut SpriteInfo, findings: &mut Vec<Finding>) {
    let (at, path) = (|| Place::file(&*file.path), &file.path);
    for what in &details.losses {
        findings.push(ATLAS_LOSES.at(at(), format!("in its atlas, `{path}` loses {what}")));
    }

    let mut names = HashSet::new();
    for tag in details.tags.extract_if(.., |tag| !names.insert(tag.name.clone())) {
        let name = shown(tag.name.as_deref().unwrap_or_default());
        let message = format!("`{path}` has two tags named `{name}`, and only the first counts");
        let finding = DUPLICATE_ID.at(at(), message).severity(Severity::Warning);
        findings.push(finding.help("rename one of them"));
    }
}
