//! Finds packs by name, so that a mod's sources need no path that is true on one machine only.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::{Registry, loose};
use modpacker_format::internal::{self, LayerExt, Needs, is_in_range, is_pack_name, version_order};
use modpacker_format::{Error, Layer, Pack};
use modpacker_tables::is_table_file;

use crate::Vfs;
use crate::config::{self, Config, NamedGame, Setting};
use crate::file_cache::FileCache;
use crate::recognise::Recogniser;
use crate::scan::scan;
use crate::vfs::paths_in;

/// The variable of the environment that lists more folders with packs.
pub const PACK_FOLDERS: &str = "MODPACKER_PACKS";
/// How many folders above a mod are looked into. A mod may stand in the game's `mods/NAME`.
const LEVELS: usize = 3;

/// What a pack says of itself.
pub(crate) struct PackHeader {
    pub name: String,
    pub version: Option<String>,
    pub game: String,
    pub needs: Needs,
}

impl PackHeader {
    pub(crate) fn of(vfs: &dyn Vfs, path: &Path) -> Result<Self, Error> {
        let mut pack = Pack::new(vfs.open(path)?)?;
        let (name, version) = (pack.name().into(), pack.version().map(String::from));
        Ok(Self { name, version, game: pack.game().into(), needs: internal::needs(&mut pack)? })
    }
}

/// Whether a pack was built on another.
pub fn is_mod(needs: &Needs) -> bool {
    needs.changes || needs.base.is_some()
}

/// A large file is opened for each read, since Windows cannot replace one that is open.
pub fn open_layer(vfs: &Arc<dyn Vfs>, path: &Path) -> Result<Layer, Error> {
    const SMALL: u64 = 1 << 20;
    let size = vfs.metadata(path)?.size;
    if size <= SMALL {
        return internal::layer_of_bytes(vfs.read_up_to(path, size)?);
    }

    let (vfs, path) = (vfs.clone(), path.to_owned());
    internal::open_layer(size, move |buffer, position| {
        let mut file = vfs.open(&path)?;
        file.seek(SeekFrom::Start(position))?;
        file.read(buffer)
    })
}

/// The pack at `path`, last, and before it those of the mods that it needs and that can be found.
pub fn open_with_dependencies(vfs: &Arc<dyn Vfs>, path: &Path) -> Result<Vec<Layer>, Error> {
    let (mut layers, mut next) = (vec![open_layer(vfs, path)?], 0);
    let finder = PackFinder::around(&**vfs, path, None);
    while let Some(layer) = layers.get(next).cloned() {
        for needed in layer.needs().depends.iter().filter(|it| !it.optional) {
            if layers.iter().all(|it| it.name() != needed.name)
                && let Some(path) = finder.named(&needed.name, needed.version.as_deref())
            {
                layers.push(open_layer(vfs, &path)?);
            }
        }
        next += 1;
    }
    layers.rotate_left(1);
    Ok(layers)
}

/// The pack of the game that the mod `layer`, which stands at `path`, is for.
pub fn game_of(vfs: &dyn Vfs, layer: &Layer, path: &Path) -> Option<PathBuf> {
    let pack = layer.pack();
    let title = if pack.game() == "files" { layer.needs().base.as_deref()? } else { pack.game() };
    game_titled(vfs, title, path)
}

/// The pack that `game = "TITLE"` means in the mod at `root`, which is a real path.
pub fn game_titled(vfs: &dyn Vfs, title: &str, root: &Path) -> Option<PathBuf> {
    PackFinder::around(vfs, root, None).game(title, None)
}

/// Whether a folder that has packs is a mod too, as one is that holds what it depends on.
pub fn has_sources(vfs: &dyn Vfs, games: &Registry, folder: &Path) -> bool {
    let is_table = |path: &str| is_table_file(path) && !path.ends_with(".manifest.json");
    let mods = folders_with_config(vfs, folder);
    let mut files = scan(vfs, folder, &Config::default(), &mut Vec::new()).files;
    files.retain(|file| mods.iter().all(|it| !folder.join(&*file.path).starts_with(it)));

    config::find(vfs, folder).is_some()
        || files.iter().any(|file| is_table(&file.path))
        || Recogniser { vfs, games }.game(&files, "", &mut FileCache::default()).is_some()
}

/// The folders in `folder` that have a config of their own, sorted.
pub fn folders_with_config(vfs: &dyn Vfs, folder: &Path) -> Vec<PathBuf> {
    paths_in(vfs, folder, |path| vfs.is_dir(path) && config::find(vfs, path).is_some())
}

/// The packs in a folder, sorted.
pub fn packs_in(vfs: &dyn Vfs, folder: &Path) -> Vec<PathBuf> {
    paths_in(vfs, folder, |path| is_pack_name(path) && vfs.is_file(path))
}

pub(crate) struct PackFinder<'a> {
    vfs: &'a dyn Vfs,
    /// Folders, or single packs. The first that has what is wanted counts.
    places: Vec<PathBuf>,
}

impl<'a> PackFinder<'a> {
    /// For the mod at `path`. `game` is the pack that it builds on, if that is known.
    pub(crate) fn around(vfs: &'a dyn Vfs, path: &Path, game: Option<&Path>) -> Self {
        let mut places = vfs.pack_folders();
        for folder in path.ancestors().skip(1).take(LEVELS).chain(game.and_then(Path::parent)) {
            places.extend([folder.into(), folder.join("dist"), folder.join("mods")]);
        }
        Self { vfs, places }
    }

    /// The newest pack of the game whose title, or whose pack's name, is `title`.
    pub(crate) fn game(&self, title: &str, range: Option<&str>) -> Option<PathBuf> {
        self.newest(title, range, |it| !is_mod(&it.needs) && (it.game == title || it.name == title))
    }

    pub(crate) fn named(&self, name: &str, range: Option<&str>) -> Option<PathBuf> {
        self.newest(name, range, |it| it.name == name)
    }

    /// One outside `range` is taken if no other is there, so that a message can say what is wrong.
    fn newest(
        &self,
        word: &str,
        range: Option<&str>,
        is_wanted: impl Fn(&PackHeader) -> bool,
    ) -> Option<PathBuf> {
        let start = loose(word);
        let is_likely = |path: &PathBuf| {
            loose(&path.file_name().unwrap_or_default().to_string_lossy()).starts_with(&start)
        };

        let mut outside = None;
        for place in &self.places {
            let packs = if self.vfs.is_file(place) {
                vec![place.clone()]
            } else {
                packs_in(self.vfs, place)
            };
            // A folder may have a thousand, and most are named after what they hold.
            let (likely, others): (Vec<_>, Vec<_>) = packs.into_iter().partition(is_likely);
            for paths in [likely, others] {
                let with_headers = paths
                    .into_iter()
                    .filter_map(|path| Some((PackHeader::of(self.vfs, &path).ok()?, path)));
                let mut found =
                    Vec::from_iter(with_headers.filter(|(header, _)| is_wanted(header)));
                found.sort_by(|(a, _), (b, _)| {
                    let [one, other] = [a, b].map(|it| it.version.as_deref().unwrap_or_default());
                    version_order(one, other)
                });

                let fits = |header: &PackHeader| {
                    range.is_none_or(|it| is_in_range(header.version.as_deref(), it))
                };
                if let Some((_, path)) = found.iter().rfind(|(header, _)| fits(header)) {
                    return Some(path.clone());
                }
                outside = outside.or(found.pop().map(|(_, path)| path));
            }
        }
        outside
    }
}

/// Gives a path to the game and the dependencies that `config` only names. `named` overrides its game.
pub(crate) fn locate(vfs: &dyn Vfs, root: &Path, config: &mut Config, named: Option<&NamedGame>) {
    let path_of = |game: &NamedGame| {
        if let NamedGame::Path(path) = game { vfs.real_path(path).ok() } else { None }
    };
    let mut game = named.or(config.game.as_ref().map(|it| &it.value)).and_then(path_of);
    if let (None, None, Some(Setting { value: title, at })) = (named, &game, &config.game_title) {
        let range = config.game_version.as_ref().map(|range| range.value.as_str());
        game = PackFinder::around(vfs, root, None).game(title, range);
        if let Some(path) = &game {
            config.game = Some(Setting { value: NamedGame::Path(path.clone()), at: at.clone() });
        }
    }

    for dependency in config.depends.iter_mut().filter(|it| it.path.is_none()) {
        let Some(name) = &dependency.name else { continue };
        let beside = root.with_file_name(name);
        dependency.path = if config::find(vfs, &beside).is_some() {
            Some(beside)
        } else {
            let finder = PackFinder::around(vfs, root, game.as_deref());
            match finder.named(name, dependency.version.as_deref()) {
                None if vfs.is_dir(&beside) => Some(beside),
                pack => pack,
            }
        };
    }
}
