//! A zip, as one side of a diff.
//!
//! A release's zip has the files that players get, and neither the config nor the game file. So it
//! is read as the mod on the other side is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::layout::files_manifest;
use modpacker_analysis::zipped::{Known, Names, ZipFolder};
use modpacker_analysis::{Error, NamedGame, Options, Progress, Shipped, Summary, images};
use modpacker_core::{CodePage, Content, Format, Game};
use modpacker_format::Manifest;

use crate::release::Missing;
use crate::{Release, release_of};

/// A mod on the other side of the diff.
pub struct Counterpart {
    manifest: Manifest,
    game: Option<Arc<dyn Game>>,
    /// `None` for a pack or a manifest.
    summary: Option<Arc<Summary>>,
    encoding: Option<CodePage>,
    /// Whether its records can be made again from the files that it ships.
    ships_its_sources: bool,
}

impl Counterpart {
    pub fn of_mod(summary: &Arc<Summary>) -> Self {
        Self {
            manifest: files_manifest(summary, summary.shipped()),
            game: summary.game.clone(),
            summary: Some(summary.clone()),
            encoding: summary.config.encoding,
            ships_its_sources: !summary.has_unshipped_sources(),
        }
    }

    /// For a pack or a manifest. Neither has the config that says what a mod's changes are to.
    pub fn of_release(release: &Release, has_unshipped_sources: bool) -> Self {
        Self {
            manifest: release.manifest.clone(),
            game: release.game.clone(),
            summary: None,
            encoding: release.encoding,
            ships_its_sources: release.game.is_some()
                && !has_unshipped_sources
                && !release.holds_changes(),
        }
    }

    /// How the names in a zip of it are to be read.
    pub fn names(&self) -> Names {
        self.summary.as_deref().map(Names::like).unwrap_or_default()
    }

    /// The folder of `zip` that is another release of it.
    pub fn folder_in(&self, zip: &ZipFolder, options: &Options) -> Option<PathBuf> {
        let Manifest { name, files, game_file, .. } = &self.manifest;
        let paths = Vec::from_iter(files.keys().map(|path| path.as_str()));
        let folder = zip.folder_like(&options.games, name, &paths)?;

        // A game's mods often have files of the same paths as the game itself.
        if game_file.is_some() && zip.is_named_otherwise(&folder, name) {
            None
        } else {
            Some(folder)
        }
    }
}

pub struct ZippedMod {
    pub release: Release,
    pub summary: Arc<Summary>,
}

/// The mods in `zip`: those that are releases of one of `others`, or else all.
pub fn mods_of_zip(
    zip: &ZipFolder,
    others: &[Counterpart],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<ZippedMod>, Error> {
    let mut mods = Vec::new();
    for other in others {
        if let Some(folder) = other.folder_in(zip, options)
            && mods.iter().all(|(taken, _)| *taken != folder)
        {
            mods.push((folder, Some(other)));
        }
    }

    // Where both sides have several, some may be on one side only.
    if mods.is_empty() || others.len() > 1 {
        for folder in zip.mods(&options.games) {
            let overlaps = |it: &Path| it.starts_with(&folder) || folder.starts_with(it);
            if !mods.iter().any(|(taken, _)| overlaps(taken)) {
                mods.push((folder, None));
            }
        }
    }
    mods.iter().map(|(folder, other)| read(zip, folder, *other, options, progress)).collect()
}

fn read(
    zip: &ZipFolder,
    folder: &Path,
    other: Option<&Counterpart>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<ZippedMod, Error> {
    let analyze = |game: Option<NamedGame>, known: Option<Known>| {
        zip.workspace(folder, Options { game, ..options.clone() }, known)?.analyze(progress)
    };
    let known = other.map(|it| Known {
        name: &it.manifest.name,
        summary: it.summary.as_deref(),
        encoding: it.encoding,
    });
    let is_described = zip.is_described(folder);
    let mut game = options.game.clone();
    if let Some(Counterpart { game: Some(of_pack), summary: None, .. }) = other
        && !is_described
    {
        game.get_or_insert_with(|| NamedGame::Known(of_pack.clone()));
    }

    let mut analysis = analyze(game, known)?;
    let lacks_records = !is_described
        && (other.is_some_and(|it| !it.ships_its_sources) || keeps_sources_back(&analysis.summary));
    if lacks_records {
        let only_its_name = known.map(|known| Known { summary: None, ..known });
        analysis = analyze(Some(NamedGame::Known(modpacker_tables::files_only())), only_its_name)?;
    }

    let summary = analysis.summary.clone();
    if summary.game.is_none() {
        let why = summary.not_a_mod();
        return Err(Error::Input(format!("{why}; for a mod's zip, give `--game`")));
    }
    if summary.needs().base.as_ref() == Some(&summary.name) {
        return Err(Error::Usage(format!(
            "`{}` is the game's own release, and a zip of it has no records: give its pack",
            summary.folder.display()
        )));
    }

    let mut files = summary.shipped().to_vec();
    if let Some(other) = other.and_then(|other| other.summary.as_deref()) {
        note_optimized(&mut files, other);
    }

    let mut release = release_of(&analysis, &files);
    let is_of_own_game = release.manifest.game_file.is_some();
    release.lacks_config =
        !is_described && !is_of_own_game && other.is_none_or(|it| it.summary.is_none());
    if lacks_records {
        release.missing = Some(Missing::Records);
    } else if summary.verdict.first_error().is_some() {
        release.missing = Some(Missing::SomeValues);
    }
    Ok(ZippedMod { release, summary })
}

/// Whether the game file says that tables, or the pictures of an atlas, are not shipped.
fn keeps_sources_back(summary: &Summary) -> bool {
    let game_file = summary.schema().and_then(|schema| schema.game_file.as_ref());
    game_file.is_some_and(|file| file.ships_tables == Some(false) || !file.atlases.is_empty())
}

/// A zip does not say what `--optimize` made its pictures from, but their pixels do.
fn note_optimized(files: &mut [Shipped], other: &Summary) {
    let pixels =
        |file: &Shipped| Some(images::decode(&file.read().ok()?, Format::Png)?.into_rgba16());
    for file in files {
        let Some(source) = other.file(&file.path) else { continue };
        let could_be = matches!(file.facts.content, Content::Picture { format: Format::Png, .. })
            && file.facts.content == source.facts.content
            && file.facts.size < source.facts.size;
        if could_be && pixels(file).is_some_and(|own| Some(own) == pixels(source)) {
            file.made_from = Some(source.facts.hash);
        }
    }
}
