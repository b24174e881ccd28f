//! Builds a release, and compares it with an older one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use modpacker_analysis::layout::{self, Built};
use modpacker_analysis::{Analysis, NamedGame, Options, Purpose, Summary, Vfs, Workspace, config};
use modpacker_diff::{Release, diff, markdown, release_of, steam};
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
    pub(crate) fn open(
        vfs: Arc<dyn Vfs>,
        root: &Path,
        is_from_zip: bool,
        new: &Analysis,
    ) -> Result<Self> {
        let older = match mods::likeliest_first(&*vfs, root, is_from_zip).first() {
            Some(folder) => Self::of_mod(vfs, root, folder, &new.summary)?,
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

    /// A release's zip has no config and no game file, and only its name gives its version.
    fn of_mod(vfs: Arc<dyn Vfs>, root: &Path, folder: &Path, new: &Summary) -> Result<Self> {
        let mut options = Options::new(new.games.clone(), Purpose::Query);
        if config::find(&*vfs, folder).is_none() {
            let own_game = new.game.clone().filter(|game| game.schema().game_file.is_some());
            options.game = own_game.map(NamedGame::Known);
            let dropped = folder.strip_prefix(root).ok().and_then(|it| it.iter().next()?.to_str());
            let version = dropped.and_then(|name| name.strip_prefix(&new.name)?.strip_prefix('-'));
            let version = version.and_then(|it| it.split(' ').next());
            options.version = version.filter(|it| it.starts_with(char::is_numeric)).map(Into::into);
        }
        let mut workspace = Workspace::open(vfs, folder, options).map_err(message)?;
        let analysis = workspace.analyze(&Reporter::default()).map_err(message)?;
        if analysis.summary.game.is_none() {
            return Err("that is not a release: give its zip, pack, manifest or folder".into());
        }
        let release = release_of(&analysis, analysis.summary.shipped());
        Ok(Self { release, origin: Origin::Mod(analysis.summary.clone()) })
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
        let mut diff = diff(&self.release, &new).map_err(|why| format!("cannot compare: {why}"))?;
        if matches!(&self.origin, Origin::Mod(summary) if !summary.verdict.passes()) {
            let note = "the older release has errors, so some of its values may be missing here";
            diff.notes.push(note.into());
        }
        Ok(json!({
            "title": diff.title(),
            "verdict": diff.verdict(),
            "notes": diff.notes,
            "breaking": Vec::from_iter(diff.breaking.iter().map(|it| &it.message)),
            "steam": steam(&diff, None),
            "markdown": markdown(&diff),
        }))
    }
}
