//! Builds a release, and compares it with an older one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use modpacker_analysis::layout::{self, Built};
use modpacker_analysis::zipped::ZipFolder;
use modpacker_analysis::{Analysis, Options, Purpose, Summary, Vfs};
use modpacker_diff::{
    Counterpart, NoteFormat, Release, ZippedMod, change_note, diff, markdown, mods_of_zip,
    release_of,
};
use modpacker_format::Pack;
use serde_json::{Value, json};

use crate::progress::Reporter;
use crate::{Checked, Result, message, mods};

pub(crate) fn build(checked: &Checked) -> Result<Built> {
    refuse_errors(checked)?;
    layout::build(&checked.analysis, deflate).map_err(message)
}

fn refuse_errors(checked: &Checked) -> Result<()> {
    if checked.verdict.passes() { Ok(()) } else { Err("the mod has errors: fix them first".into()) }
}

/// The command's compressor is written in C.
fn deflate(bytes: &[u8], level: i32, at_most: usize) -> Option<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level.clamp(1, 9) as u32));
    encoder.write_all(bytes).ok()?;
    encoder.finish().ok().filter(|deflated| deflated.len() <= at_most)
}

pub(crate) struct Older {
    pub release: Release,
    origin: Origin,
}

enum Origin {
    /// A pack or a manifest.
    File(Arc<dyn Vfs>, PathBuf),
    Mod(Arc<Summary>),
}

impl Older {
    pub(crate) fn open(vfs: Arc<dyn Vfs>, root: &Path, new: &Analysis) -> Result<Self> {
        let older = match mods::dropped(&*vfs, root).first() {
            Some(folder) => Self::of_mod(&ZipFolder::unpacked(vfs, folder), &new.summary)?,
            None => {
                // Of a pack and its manifest, the pack comes later and says more.
                let names = vfs.list(root).into_iter().flatten().flatten().map(|(name, _)| name);
                let path = root.join(names.max().ok_or("that holds no files")?);
                let release =
                    Release::of_file(vfs.clone(), &new.summary.games, &path).map_err(message)?;
                Self { release, origin: Origin::File(vfs, path) }
            }
        };
        match new.summary.schema().map(|schema| schema.name).zip(older.release.game.clone()) {
            Some((name, old)) if old.name() != name && old.schema().game_file.is_none() => {
                Err(format!("that release is for another game, {}", old.schema().settings.title))
            }
            _ => Ok(older),
        }
    }

    /// An older folder is most often a zip that was extracted, so both are read alike.
    fn of_mod(zip: &ZipFolder, new: &Arc<Summary>) -> Result<Self> {
        let options = Options::new(new.games.clone(), Purpose::Query);
        let mods = mods_of_zip(zip, &[Counterpart::of_mod(new)], &options, &Reporter::default());
        let ZippedMod { release, summary } = mods.map_err(message)?.remove(0);
        Ok(Self { release, origin: Origin::Mod(summary) })
    }

    /// The bytes of its file at a path, where it has files and not only their hashes.
    pub(crate) fn files(&self) -> impl FnMut(&str) -> Option<Vec<u8>> {
        let mut pack = match &self.origin {
            Origin::File(vfs, path) => vfs.open(path).ok().and_then(|file| Pack::new(file).ok()),
            Origin::Mod(_) => None,
        };
        move |path| match &self.origin {
            Origin::File(..) => pack.as_mut()?.file(path).ok(),
            Origin::Mod(summary) => summary.file(path)?.read().ok(),
        }
    }

    /// `Changes`.
    pub(crate) fn changes(&self, checked: &Checked) -> Result<Value> {
        refuse_errors(checked)?;
        let new = release_of(&checked.analysis, checked.analysis.summary.shipped());
        let diff = diff(&self.release, &new).map_err(|why| format!("cannot compare: {why}"))?;
        let format = NoteFormat::of(&checked.analysis.summary);
        Ok(json!({
            "title": diff.title(),
            "verdict": diff.verdict(),
            "notes": diff.notes,
            "breaking": Vec::from_iter(diff.breaking.iter().map(|it| &it.message)),
            "note": change_note(&diff, format, None),
            "isForSteam": format == NoteFormat::Steam,
            "markdown": markdown(&diff),
        }))
    }
}
