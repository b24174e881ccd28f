//! The folder of another mod, or of the game. Its faults are its own.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use modpacker_core::{
    Compiled, Content, Context, Entry, FileId, Folder, Format, Game, Loader, is_text,
};
use modpacker_lang::Translations;
use rayon::prelude::*;

use super::Records;
use crate::config::{Config, Setting, declare_kinds};
use crate::digest::Digest;
use crate::scan::{Found, scan};
use crate::translations::{self, has_language_files};
use crate::{Place, Vfs};

/// A folder that is only looked into: nothing in it is hashed, probed or shipped.
pub(super) struct UncheckedFolder {
    vfs: Arc<dyn Vfs>,
    /// A `FileId` is a position here.
    pub files: Vec<Found>,
    pub config: Config,
    entries: OnceLock<Vec<Entry>>,
}

impl UncheckedFolder {
    pub(super) fn new(vfs: &Arc<dyn Vfs>, root: &Path, config: Config) -> Self {
        let files = scan(&**vfs, root, &config, &mut Vec::new()).files;
        Self { vfs: vfs.clone(), files, config, entries: OnceLock::new() }
    }

    /// The game's own folder, without the mods in it and without the one in `own`.
    pub(super) fn of_base(vfs: &Arc<dyn Vfs>, root: &Path, own: &Path) -> Self {
        let exclude = ["/mods", "/worlds", "/save"]
            .map(|value| Setting { value: value.into(), at: Place::file(".") });
        let mut base =
            Self::new(vfs, root, Config { exclude: exclude.into(), ..Config::default() });
        base.files.retain(|file| !file.source.starts_with(own) || root.starts_with(own));
        base
    }

    pub(super) fn folder(&self, game: &dyn Game) -> Folder<'_> {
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

    pub(super) fn compile(&self, game: &dyn Game) -> Compiled {
        game.compile(&Context::new(game.schema(), &self.folder(game)))
    }

    /// For a game file: the same `on` what it builds on in turn, and with its languages.
    pub(super) fn compile_on(&self, game: &dyn Game, on: &Records) -> (Compiled, Translations) {
        let folder = self.folder(game);
        let context = Context {
            neighbours: &on.all,
            base_records: &on.of_base,
            below: on.below.as_ref(),
            wants_texts: has_language_files(self.files.iter().map(|file| file.path.as_str())),
            ..Context::new(game.schema(), &folder)
        };
        let compiled = game.compile(&context);
        let (translations, _) =
            translations::check((&context, &compiled.texts), game, &self.config, None);
        (compiled, translations)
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
