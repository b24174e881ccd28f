//! The folder of another mod, or of the game. Its faults are its own.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::BufReader;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use modpacker_core::schema::{FRAMES, GameFile, Schema};
use modpacker_core::{
    Compiled, Content, Context, Entry, FileId, Folder, Format, Game, Loader, Sprites, is_text,
};
use modpacker_lang::Translations;
use rayon::prelude::*;

use super::DependencyRecords;
use super::files::FolderFiles;
use crate::config::{Config, Setting, declare_kinds, only_used};
use crate::digest::Digest;
use crate::game_file::is_picture;
use crate::scan::{ScannedFile, scan};
use crate::sprite::png_header;
use crate::translations::{self, has_language_files};
use crate::{Place, Shipped, Vfs, art_sources, atlas, facts_of};

/// A folder that is only looked into: nothing in it is hashed, probed or shipped.
pub(super) struct UncheckedFolder {
    vfs: Arc<dyn Vfs>,
    /// A `FileId` is a position here.
    pub files: Vec<ScannedFile>,
    pub config: Config,
    entries: OnceLock<Vec<Entry>>,
}

impl UncheckedFolder {
    pub(super) fn new(vfs: &Arc<dyn Vfs>, root: &Path, config: Config, schema: &Schema) -> Self {
        let mut scan = scan(&**vfs, root, &config, &mut Vec::new());
        art_sources::add_art_sources(&**vfs, (schema, false), &mut scan, &mut Vec::new());
        Self { vfs: vfs.clone(), files: scan.files, config, entries: OnceLock::new() }
    }

    /// The game's own folder, without the mods in it and without the one in `own`.
    pub(super) fn of_base(vfs: &Arc<dyn Vfs>, root: &Path, own: &Path, schema: &Schema) -> Self {
        let exclude = ["/mods", "/worlds", "/save"]
            .map(|value| Setting { value: value.into(), at: Place::file(".") });
        let mut base =
            Self::new(vfs, root, Config { exclude: exclude.into(), ..Config::default() }, schema);
        base.files.retain(|file| !file.source.starts_with(own) || root.starts_with(own));
        base
    }

    pub(super) fn folder(&self, game: &dyn Game) -> Folder<'_> {
        let entry = |(position, file): (usize, &ScannedFile)| {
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
                ships_only_if_used: false,
            }
        };
        let mut entries = self
            .entries
            .get_or_init(|| self.files.par_iter().enumerate().map(entry).collect())
            .clone();
        declare_kinds(&mut entries, &self.config, game, &mut Vec::new());
        Folder::new(game.schema(), entries, &[], self.config.encoding, self, None)
    }

    pub(super) fn compile(&self, game: &dyn Game) -> Compiled {
        game.compile(&Context::new(game.schema(), &self.folder(game)))
    }

    /// For a game file: the same `on` what it builds on in turn, with its languages and what it ships.
    pub(super) fn compile_on(
        &self,
        game: &dyn Game,
        name: &str,
        on: &DependencyRecords,
    ) -> (Compiled, Translations, FolderFiles) {
        let folder = self.folder(game);
        let context = Context {
            external_records: &on.all,
            base_records: &on.of_base,
            below: on.below.as_ref(),
            wants_texts: has_language_files(self.paths().into_iter()),
            ..Context::new(game.schema(), &folder)
        };

        let game_file = game.schema().game_file.as_ref().expect("only a game file has layers");
        let optional = atlas::optional_pictures(game_file, &self.paths());
        let unused = atlas::unused_pictures(&optional, game, &context);
        let sprites = self.sprites(game.schema(), game_file, name, &unused);

        let context = Context { sprites: &sprites, ..context };
        let compiled = game.compile(&context);
        let (translations, _) =
            translations::check((&context, &compiled.texts), game, &self.config, None);
        let released = self.released(game_file, &compiled, &unused);
        (compiled, translations, released)
    }

    fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    /// The files that the pack of this folder would have, or hold in an atlas.
    fn released(
        &self,
        game_file: &GameFile,
        compiled: &Compiled,
        unused_pictures: &BTreeSet<String>,
    ) -> FolderFiles {
        let paths = self.paths();
        let positions =
            |files: &[FileId]| BTreeSet::from_iter(files.iter().map(|it| it.0 as usize));
        let mut left_out = &only_used(game_file, &paths) & &positions(&compiled.unused);
        let must_ship = positions(&compiled.must_ship);

        let mut only_in_atlas = HashSet::new();
        for (atlas, members) in game_file.atlases.values().zip(atlas::members(game_file, &paths)) {
            for at in members.into_keys().filter(|at| !unused_pictures.contains(paths[*at])) {
                // A still picture was not decoded, and so is not known to have a frame.
                left_out.remove(&at);
                if !atlas.ship_sources && !must_ship.contains(&at) && is_picture(paths[at]) {
                    only_in_atlas.insert(paths[at].into());
                }
            }
        }

        let files = self.files.iter().enumerate().filter(|(at, _)| !left_out.contains(at));
        let files = files.map(|(_, file)| file.clone()).collect();
        FolderFiles { vfs: self.vfs.clone(), files, only_in_atlas }
    }

    /// Still pictures are many, and are decoded only if a record may name their frames.
    fn sprites(
        &self,
        schema: &Schema,
        game_file: &GameFile,
        name: &str,
        unused: &BTreeSet<String>,
    ) -> Sprites {
        let mut own = schema.tables.values().filter(|table| !table.is_of_atlases());
        let names_frames = own.any(|table| modpacker_tables::named_tables(table).contains(FRAMES));

        let paths = self.paths();
        let mut members =
            BTreeMap::from_iter(atlas::members(game_file, &paths).into_iter().flatten());
        members.retain(|position, _| !unused.contains(paths[*position]));
        let probed = members.into_par_iter().filter_map(|(position, sheet)| {
            let ScannedFile { path, source, .. } = &self.files[position];
            if !names_frames && sheet.is_none() && !may_be_animated(&*self.vfs, path, source) {
                return None;
            }
            let facts = facts_of(&*self.vfs, source)?;
            Some(Shipped::new(FileId(0), path.clone(), source.clone(), facts, self.vfs.clone()))
        });

        let files: Vec<_> = probed.collect();
        let files = Vec::from_iter(&files);
        match atlas::plan(game_file, name, &files, &mut Default::default(), &mut Vec::new()) {
            Ok((sprites, _)) => sprites,
            Err(_) => Sprites::default(),
        }
    }

    /// `None` if a file has no stamp.
    pub(super) fn add_to(&self, digest: &mut Digest) -> Option<()> {
        digest.add((&self.config.origins, self.files.len()));
        for file in &self.files {
            digest.add((&file.path, file.stamp?));
        }
        Some(())
    }
}

impl Loader for UncheckedFolder {
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        let file = &self.files[file.0 as usize];
        self.vfs.read_up_to(&file.source, file.size).ok()
    }
}

fn may_be_animated(vfs: &dyn Vfs, path: &str, source: &Path) -> bool {
    match Format::promised_by(path) {
        Some(Format::Png) => {
            let header = vfs.open(source).ok().and_then(|it| png_header(BufReader::new(it)));
            header.is_some_and(|header| header.is_animated())
        }
        format => matches!(format, Some(Format::Aseprite | Format::Gif | Format::WebP)),
    }
}
