//! The settings of a build, and running it.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use modpacker_analysis::{NamedGame, Options, Purpose, Silent};
use modpacker_core::Registry;
use modpacker_pipeline::{self as pipeline, PackOptions};

use crate::Outcome;

/// Which games a [`Builder`] knows by name. Only modpacker's crates implement it.
pub trait Games {
    #[doc(hidden)]
    fn registry() -> Registry;
}

/// Only `files`, the game without a game file.
#[derive(Clone, Copy, Debug)]
pub struct OwnGames;

impl Games for OwnGames {
    fn registry() -> Registry {
        Registry::new(vec![modpacker_tables::files_only()])
    }
}

/// A check or a release of one mod, or of every member of a repository of mods.
///
/// Each setting is the command's flag of the same name. In a build script, it tells cargo to run
/// that again when a file that it has read changes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<G> {
    folder: PathBuf,
    game: Option<String>,
    base: Option<PathBuf>,
    version: Option<String>,
    deny_warnings: bool,
    pack: PackOptions,
    games: PhantomData<G>,
}

impl<G: Games> Builder<G> {
    /// A build of the mod in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            game: None,
            base: None,
            version: None,
            deny_warnings: false,
            pack: PackOptions::default(),
            games: PhantomData,
        }
    }

    /// The path of a game file, or of a pack that was built from one; or the name of a game that is
    /// not recognised from its files.
    pub fn game(self, game: impl Into<String>) -> Self {
        Self { game: Some(game.into()), ..self }
    }

    /// The game's own folder, to look up what the base game has.
    pub fn base(self, folder: impl Into<PathBuf>) -> Self {
        Self { base: Some(folder.into()), ..self }
    }

    /// Uses this version instead of the mod's own.
    pub fn set_version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Whether a warning fails the mod, as an error does.
    pub fn deny_warnings(self, deny_warnings: bool) -> Self {
        Self { deny_warnings, ..self }
    }

    /// Where the outputs go, instead of `dist`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.pack.out = Some(folder.into());
        self
    }

    /// Whether PNG files are repacked, without a change to their pixels.
    #[cfg(feature = "optimize")]
    pub fn optimize(mut self, optimize: bool) -> Self {
        self.pack.optimize = optimize;
        self
    }

    /// Also writes a change note, and a zip of what is new since the release at this path.
    #[cfg(feature = "patches")]
    pub fn since(mut self, release: impl Into<PathBuf>) -> Self {
        self.pack.since = Some(release.into());
        self
    }

    /// Whether a patch is written from the release that [`since`](Self::since) names.
    #[cfg(feature = "patches")]
    pub fn patch(mut self, patch: bool) -> Self {
        self.pack.patch = patch;
        self
    }

    /// Signs the manifest and the patch with the secret key in the file `key`, which is read now.
    #[cfg(feature = "signing")]
    pub fn sign(
        mut self,
        key: impl AsRef<std::path::Path>,
        password: Option<&str>,
    ) -> Result<Self, Error> {
        let lacking =
            || modpacker_analysis::Error::Usage("the secret key needs its password".into());
        let password = || password.map(String::from).ok_or_else(lacking);
        self.pack.sign = Some(pipeline::SecretKey::load(key.as_ref(), &password).map_err(Error)?);
        Ok(self)
    }

    /// Checks, and writes nothing. Gives one outcome for each mod.
    pub fn check(&self) -> Result<Vec<Outcome>, Error> {
        self.run(None)
    }

    /// Checks, and writes the release of each mod that passes. Gives one outcome for each mod.
    pub fn pack(&self) -> Result<Vec<Outcome>, Error> {
        self.run(Some(&self.pack))
    }

    /// Writes Rust types for the game file to `out`, as `modpacker codegen` does. The extension of
    /// `out` may ask for something else: `.cs` for C#, `.ts` for TypeScript, `.json` for Tiled's custom
    /// types, and `.txt` for LDtk's enums.
    pub fn codegen(&self, out: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let generated =
            pipeline::write_code(&self.folder, &self.options()?, out.as_ref()).map_err(Error)?;
        if !is_build_script() {
            generated.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            return Ok(());
        }

        rerun_if_changed(&generated.sources);
        generated.warnings.iter().for_each(|warning| tell_cargo("warning", warning));
        Ok(())
    }

    fn options(&self) -> Result<Options, Error> {
        let mut options = Options::new(G::registry(), Purpose::Check);
        if let Some(name) = &self.game {
            let unknown =
                || Error(modpacker_analysis::Error::Usage(format!("unknown game `{name}`")));
            options.game = Some(NamedGame::parse(name, &options.games).ok_or_else(unknown)?);
        }
        options.base.clone_from(&self.base);
        options.version.clone_from(&self.version);
        options.deny_warnings = self.deny_warnings;
        Ok(options)
    }

    fn run(&self, pack: Option<&PackOptions>) -> Result<Vec<Outcome>, Error> {
        if self.pack.patch && self.pack.since.is_none() {
            return Err(Error(modpacker_analysis::Error::Usage("`patch` needs `since`".into())));
        }

        let options = self.options()?;
        let folders = std::slice::from_ref(&self.folder);
        if is_build_script() {
            rerun_if_changed(folders.iter().chain(&self.base));
        }

        let outcomes =
            pipeline::with_threads(None, || pipeline::run(folders, &options, pack, &Silent));
        outcomes
            .map_err(Error)?
            .into_iter()
            .map(|outcome| {
                let outcome = outcome.map_err(|aborted| Error(aborted.error))?;
                if is_build_script() {
                    let summary = &outcome.checked.summary;
                    rerun_if_changed(summary.inputs().chain(&summary.config_files()));
                }
                Ok(Outcome::of(
                    &outcome.checked,
                    outcome.written.as_ref(),
                    modpacker_core::schema::Severity::Note,
                ))
            })
            .collect()
    }
}

fn is_build_script() -> bool {
    std::env::var_os("OUT_DIR").and(std::env::var_os("TARGET")).is_some()
}

fn rerun_if_changed<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) {
    for path in paths {
        tell_cargo("rerun-if-changed", &path.to_string_lossy());
    }
}

fn tell_cargo(key: &str, value: &str) {
    // A line end would start another instruction.
    if !value.contains('\n') {
        println!("cargo:{key}={value}");
    }
}

/// A wrong setting, or a failure of the machine. A mistake in a mod is a [`Finding`](crate::Finding).
#[derive(Debug)]
pub struct Error(modpacker_analysis::Error);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
