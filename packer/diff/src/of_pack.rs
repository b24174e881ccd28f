//! A pack, as one side of a diff.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use modpacker_analysis::junk::CONFIG;
use modpacker_analysis::{
    Analysis, Error, MemoryVfs, NamedGame, Options, Purpose, Silent, Vfs, Workspace, game_file,
    manifest_of, packs,
};
use modpacker_core::{Format, MAX_TEXT, Registry, code_page};
use modpacker_format::{Pack, internal};

use crate::of_analysis::Sources;
use crate::{Release, release_of};

impl Release {
    /// The pack or the manifest at `path`. A pack is opened again for what is read on demand.
    pub fn of_file(vfs: Arc<dyn Vfs>, games: &Registry, path: &Path) -> Result<Self, Error> {
        let open = {
            let (vfs, path) = (vfs.clone(), path.to_owned());
            move || Pack::new(vfs.open(&path).ok()?).ok()
        };
        let Some(mut pack) = open() else {
            let manifest = manifest_of(&*vfs, path)?;
            let game = games.get(&manifest.game);
            return Ok(Self::of_manifest(manifest, game));
        };
        let manifest = pack.manifest();
        let mut read = || {
            pack.verify()?;
            let mut records = BTreeMap::new();
            for table in manifest.records.keys() {
                records.insert(table.clone(), pack.records(table)?.into_iter().collect());
            }
            Ok((records, internal::links(&mut pack)?, internal::needs(&mut pack)?))
        };
        let (records, links, needs) = read().map_err(|error| Error::reading(path, error))?;
        let game = game_file::of_pack(&mut pack, games)
            .map_err(|why| Error::Input(format!("cannot read `{}`: {why}", path.display())))?;
        let real = vfs.real_path(path).unwrap_or_else(|_| path.into());
        let for_tables = open.clone();
        let for_analysis = games.clone();
        let analyze = move |with_art| analyze(open()?, &for_analysis, with_art);
        let for_scripts = analyze.clone();
        Ok(Self {
            game: game.or_else(|| games.get(&manifest.game)),
            manifest,
            records: Some(records),
            links,
            needs: Some(needs),
            missing: None,
            encoding: internal::encoding(&pack).and_then(code_page),
            lacks_config: false,
            layers: Arc::new(move || {
                packs::open_with_dependencies(&vfs, &real).unwrap_or_default()
            }),
            scripts: Arc::new(Sources(LazyLock::new(move || for_scripts(false)))),
            large_table: Arc::new(move |table| {
                Some(for_tables()?.records(table).ok()?.into_iter().collect())
            }),
            read_again: Arc::new(move || {
                analyze(true).map(|it| release_of(&it, it.summary.shipped()))
            }),
        })
    }
}

fn analyze(
    pack: Pack<impl Read + Seek>,
    games: &Registry,
    with_art: bool,
) -> Option<Arc<Analysis>> {
    let options = Options::new(games.clone(), Purpose::Query);
    workspace_of_pack(pack, options, with_art).ok()?.analyze(&Silent).ok()
}

/// The files in a pack, as a mod. Only they have its scripts as they were written.
pub fn workspace_of_pack(
    mut pack: Pack<impl Read + Seek>,
    mut options: Options,
    with_art: bool,
) -> Result<Workspace, Error> {
    let (root, mut vfs) = (Path::new("/pack"), MemoryVfs::default());
    for (path, file) in pack.manifest().files {
        if with_art || (Format::promised_by(&path).is_none() && file.size <= MAX_TEXT) {
            let unreadable = |error| Error::reading(Path::new(path.as_str()), error);
            vfs.insert(root.join(path.as_str()), &pack.file(&path).map_err(unreadable)?);
        }
    }

    let config = internal::encoding(&pack).map(|page| format!("encoding = {page:?}"));
    vfs.insert(root.join(CONFIG), config.unwrap_or_default().as_bytes());
    options.game = options.games.get(pack.game()).map(NamedGame::Known);
    Workspace::open(Arc::new(vfs), root, options)
}
