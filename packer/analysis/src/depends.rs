//! Reads what a mod builds on, its `depends` and `--base`, for their ids. Their faults are their own.

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use modpacker_core::index::FILES;
use modpacker_core::schema::Table;
use modpacker_core::{
    Content, Context, Entry, FileId, Folder, Format, Game, Loader, Neighbours, Registry, fold,
    is_text,
};
use modpacker_format::internal::{self, Needs};
use modpacker_format::{Hash, Pack, Value};
use rayon::prelude::*;

use crate::config::{self, Config, NamedGame, Setting, declare_kinds};
use crate::digest::Digest;
use crate::file_cache::FileCache;
use crate::game_file::{self, OwnGame};
use crate::recognise::Recogniser;
use crate::rules::BAD_CONFIG;
use crate::scan::{Found, scan};
use crate::{Finding, Place, Vfs};

/// A folder that is only looked into: nothing in it is hashed, probed or shipped.
struct Glance {
    vfs: Arc<dyn Vfs>,
    /// A `FileId` is a position here.
    files: Vec<Found>,
    config: Config,
    entries: OnceLock<Vec<Entry>>,
}

impl Glance {
    fn new(vfs: &Arc<dyn Vfs>, root: &Path, config: Config) -> Self {
        let files = scan(&**vfs, root, &config, &mut Vec::new()).files;
        Self { vfs: vfs.clone(), files, config, entries: OnceLock::new() }
    }

    /// The game's own folder, without the mods in it and without the one in `own`.
    fn of_base(vfs: &Arc<dyn Vfs>, root: &Path, own: &Path) -> Self {
        let exclude = ["/mods", "/worlds", "/save"]
            .map(|value| Setting { value: value.into(), at: Place::file(".") });
        let mut base =
            Self::new(vfs, root, Config { exclude: exclude.into(), ..Config::default() });
        base.files.retain(|file| !file.source.starts_with(own) || root.starts_with(own));
        base
    }

    fn folder(&self, game: &dyn Game) -> Folder<'_> {
        let entry = |(position, file): (usize, &Found)| {
            let head = || self.vfs.read_up_to(&file.source, file.size.min(4096));
            let text = Format::promised_by(&file.path).is_none()
                && head().is_ok_and(|head| is_text(&head));
            Entry {
                id: FileId(position as u32),
                path: file.path.clone(),
                size: file.size,
                hash: file.touched,
                content: if text { Content::Text } else { Content::Binary },
                damage: None,
                declared: None,
                tables: Vec::new(),
            }
        };
        let mut entries = self
            .entries
            .get_or_init(|| self.files.par_iter().enumerate().map(entry).collect())
            .clone();
        declare_kinds(&mut entries, &self.config, game, &mut Vec::new());
        Folder::new(game.schema(), entries, &[], self.config.encoding, self, None)
    }

    fn add_records(&self, game: &dyn Game, neighbours: &mut Neighbours) {
        let (folder, none, known) = (&self.folder(game), &Neighbours::new(), &BTreeMap::new());
        let context = Context {
            schema: game.schema(),
            folder,
            base: None,
            neighbours: none,
            base_records: none,
            known,
            signatures: &Default::default(),
            is_for_playing: false,
            keeps_index: false,
            frames: &[],
        };
        for record in game.compile(&context).records {
            neighbours
                .entry(record.table.into())
                .or_default()
                .insert(record.id.to_string(), record.fields().into());
        }
        add_paths(self.files.iter().map(|file| file.path.as_str()), game, neighbours);
    }

    /// `None` if a file has no stamp.
    fn add_to(&self, digest: &mut Digest) -> Option<()> {
        digest.add((&self.config.origins, self.files.len()));
        for file in &self.files {
            digest.add((&file.path, file.stamp?));
        }
        Some(())
    }
}

impl Loader for Glance {
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        let file = &self.files[file.0 as usize];
        self.vfs.read_up_to(&file.source, file.size).ok()
    }
}

enum Dependency {
    /// With the mod's name.
    Folder(Box<Glance>, String),
    Pack(PathBuf, Option<Hash>),
    /// It cannot be used, for this reason.
    Faulty(String),
}

/// What a mod builds on. It is listed at once, and read when it is first needed.
pub(crate) struct Surroundings {
    vfs: Arc<dyn Vfs>,
    games: Registry,
    game: Arc<dyn Game>,
    base: Option<Glance>,
    dependencies: Vec<(Place, Dependency)>,
    /// The first of them is the pack that `game` names.
    is_on_a_pack: bool,
    records: OnceLock<Records>,
}

#[derive(Default)]
pub(crate) struct Records {
    /// Those of the dependencies and of the base. What they depend on in turn is not passed on.
    pub all: Neighbours,
    pub of_base: Neighbours,
    /// What a game that loads packs must have loaded before this mod's.
    pub needs: Needs,
    pub findings: Vec<Finding>,
}

impl Surroundings {
    /// `root` and `base` are real paths.
    pub(crate) fn list(
        vfs: Arc<dyn Vfs>,
        games: &Registry,
        game: Arc<dyn Game>,
        root: &Path,
        config: &Config,
        base: Option<&Path>,
    ) -> Self {
        let mut dependencies = Vec::new();
        for Setting { value, at } in &config.depends {
            let dependency = match vfs.real_path(value) {
                // A repository's shared `depends` may name this very mod.
                Ok(path) if path == root => continue,
                Ok(path) if vfs.is_dir(&path) => list_folder(&vfs, games, &path),
                Ok(path) if vfs.is_file(&path) => {
                    let stamp = vfs.metadata(&path).ok().and_then(|pack| pack.stamp);
                    Dependency::Pack(path, stamp)
                }
                Ok(_) => Dependency::Faulty("it is neither a folder nor a pack".into()),
                Err(error) => Dependency::Faulty(crate::error::why_unusable(&error)),
            };
            dependencies.push((at.clone(), dependency));
        }
        let base = base.map(|base| Glance::of_base(&vfs, base, root));
        Self {
            vfs,
            games: games.clone(),
            game,
            base,
            dependencies,
            is_on_a_pack: false,
            records: OnceLock::new(),
        }
    }

    /// Adds the pack that `game` names, if it names one, below the dependencies.
    pub(crate) fn on_top_of(mut self, pack: Option<&OwnGame>, config: &Config) -> Self {
        if let Some(OwnGame { source, .. }) = pack {
            let at = config.game.as_ref().map_or_else(|| Place::file("."), |game| game.at.clone());
            let stamp = self.vfs.metadata(source).ok().and_then(|pack| pack.stamp);
            self.is_on_a_pack = true;
            self.dependencies.insert(0, (at, Dependency::Pack(source.clone(), stamp)));
        }
        self
    }

    /// Covers all that [`Self::records`] and [`Self::base`] depend on. `None` where only reading
    /// the files again could show that they are the same.
    pub(crate) fn key(&self) -> Option<Hash> {
        let mut digest = Digest::default();
        let game_file = self.game.schema().game_file.as_ref().map(|file| &file.text);
        digest.add((self.game.name(), game_file, self.base.is_some()));
        if let Some(base) = &self.base {
            base.add_to(&mut digest)?;
        }
        for (at, dependency) in &self.dependencies {
            digest.add((&at.path, &at.range, at.line, at.excerpt.as_ref().map(|it| &it.text)));
            match dependency {
                Dependency::Folder(glance, _) => glance.add_to(&mut digest)?,
                Dependency::Pack(_, stamp) => drop(digest.add((*stamp)?)),
                Dependency::Faulty(why) => drop(digest.add(why)),
            }
        }
        Some(digest.hash())
    }

    pub(crate) fn is_for(&self, game: &Arc<dyn Game>) -> bool {
        Arc::ptr_eq(&self.game, game)
    }

    pub(crate) fn base(&self) -> Option<Folder<'_>> {
        self.base.as_ref().map(|base| base.folder(&*self.game))
    }

    pub(crate) fn records(&self) -> &Records {
        self.records.get_or_init(|| {
            let mut records = Records::default();
            for (position, (at, dependency)) in self.dependencies.iter().enumerate() {
                if let Err(why) =
                    self.add(dependency, position == 0 && self.is_on_a_pack, &mut records)
                {
                    records.findings.push(
                        BAD_CONFIG.at(at.clone(), format!("this dependency cannot be used: {why}")),
                    );
                }
            }
            if let Some(base) =
                self.base.as_ref().filter(|_| self.game.schema().settings.base_has_tables)
            {
                base.add_records(&*self.game, &mut records.of_base);
            }
            for (table, of_base) in &records.of_base {
                records.all.entry(table.clone()).or_default().extend(of_base.clone());
            }
            records
        })
    }

    fn add(
        &self,
        dependency: &Dependency,
        is_the_game: bool,
        records: &mut Records,
    ) -> Result<(), String> {
        let Records { all: neighbours, needs, .. } = records;
        match dependency {
            Dependency::Faulty(why) => return Err(why.clone()),
            Dependency::Folder(glance, name) => {
                needs.depends.push(name.clone());
                let recogniser = Recogniser { vfs: &*self.vfs, games: &self.games };
                let recognised = || recogniser.game(&glance.files, "", &mut FileCache::default());
                let theirs = match glance.config.game.as_ref().map(|game| &game.value) {
                    Some(NamedGame::Known(game)) => Some(game.clone()),
                    Some(NamedGame::Path(path)) => {
                        game_file::load(&*self.vfs, &self.games, path, path)
                            .ok()
                            .map(|own| own.game)
                    }
                    None if self.game.schema().settings.loads_any_file => None,
                    None => recognised(),
                };
                if let Some(theirs) = theirs {
                    self.same_game(theirs.name())?;
                }
                glance.add_records(&*self.game, neighbours);
            }
            Dependency::Pack(path, _) => {
                let file = self.vfs.open(path).map_err(|error| error.to_string())?;
                let mut pack = Pack::new(file).map_err(|error| error.to_string())?;
                self.same_game(pack.game())?;
                let of_game = internal::base(&pack);
                if is_the_game {
                    needs.base = Some(of_game.unwrap_or(pack.name()).into());
                }
                if !is_the_game || of_game.is_some() {
                    needs.depends.push(pack.name().into());
                }
                add_pack(&mut pack, &*self.game, neighbours).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    fn same_game(&self, theirs: &str) -> Result<(), String> {
        let ours = self.game.name();
        if theirs == ours { Ok(()) } else { Err(format!("it is for `{theirs}`, not `{ours}`")) }
    }
}

fn add_pack(
    pack: &mut Pack<Box<dyn crate::Reader>>,
    game: &dyn Game,
    neighbours: &mut Neighbours,
) -> Result<(), modpacker_format::Error> {
    let (tables, mut named) = (&game.schema().tables, BTreeSet::new());
    for table in tables.values() {
        let fields = table.types.within(table.fields.values());
        named.extend(fields.into_iter().flat_map(|field| field.to()).map(String::as_str));
    }

    for name in Vec::from_iter(pack.tables().map(String::from)) {
        // A game file's tables may be large, and little of them is looked at.
        let is_unread =
            |table: &&Table| table.source.as_ref().is_some_and(|source| !source.is_read_back);
        let records = match tables.get(&name).filter(is_unread) {
            Some(table) if table.fields.values().all(|field| !field.unique) => {
                let is_needed = table.id_positions().is_empty() || named.contains(table.name);
                let ids = if is_needed { pack.read_ids(&name)? } else { Vec::new() };
                ids.into_iter().map(|id| (id, Value::Null)).collect()
            }
            _ => pack.records(&name)?,
        };
        neighbours.entry(name).or_default().extend(records);
    }
    if game.schema().game_file.as_ref().is_some_and(|file| !file.atlases.is_empty()) {
        let pictures = pack.read_ids(modpacker_core::schema::FRAMES).unwrap_or_default();
        add_paths(pictures.iter().map(String::as_str), game, neighbours);
    }
    add_paths(pack.paths().map(|path| path.as_str()), game, neighbours);
    Ok(())
}

/// The records of a game file may name the files of what their mod builds on.
fn add_paths<'a>(
    paths: impl Iterator<Item = &'a str>,
    game: &dyn Game,
    neighbours: &mut Neighbours,
) {
    if game.schema().game_file.is_some() {
        neighbours
            .entry(FILES.into())
            .or_default()
            .extend(paths.map(|path| (fold(path), path.into())));
    }
}

fn list_folder(vfs: &Arc<dyn Vfs>, games: &Registry, root: &Path) -> Dependency {
    let mut faults = Vec::new();
    let config = config::load(&**vfs, games, root, &mut faults);
    match faults.first() {
        Some(fault) => Dependency::Faulty(format!(
            "its modpacker.toml has an error at line {}: {}",
            fault.at.line, fault.message
        )),
        None => {
            let of_folder = || root.file_name().unwrap_or_default().to_string_lossy().into();
            let name = config.name.as_ref().map_or_else(of_folder, |name| name.value.clone());
            Dependency::Folder(Glance::new(vfs, root, config).into(), name)
        }
    }
}
