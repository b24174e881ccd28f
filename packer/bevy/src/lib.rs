//! Loads a Bevy game's assets and tables from its pack, and from its mods' packs.
//!
//! ```no_run
//! use bevy_app::App;
//! use bevy_asset::{AssetPlugin, AssetServer};
//! use modpacker_bevy::{PackPlugin, TablesPlugin};
//!
//! # fn main() -> Result<(), modpacker_format::Error> {
//! # struct Tables;
//! # impl Tables { fn load(_: &modpacker_format::Layers) -> Result<Self, modpacker_format::Error> { Ok(Self) } }
//! let mut packs = PackPlugin::open("dist/Pond.pack")?.reloading();
//! if let Err(why) = packs.add_mod("mods/Storm.pack") {
//!     eprintln!("{why}");
//! }
//! let tables = TablesPlugin::new(&packs, Tables::load)?;
//! // The packs go before `DefaultPlugins`, which has the `AssetPlugin`.
//! App::new().add_plugins((packs, AssetPlugin::default(), tables)).run();
//! # Ok(()) }
//! ```
//!
//! `asset_server.load("pack://art/frog.png")` then reads from the packs, and a system takes
//! `Res<Loaded<Tables>>`. [`SpritesPlugin`] adds the frames and the animations of the atlases.
#![warn(missing_docs)]

mod reader;
mod reload;
mod sprites;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use bevy_app::{App, First, Plugin};
use bevy_asset::AssetApp;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId, ErasedAssetReader};
use bevy_ecs::resource::Resource;
use modpacker_format::{Error, Layers};

use self::reader::PackReader;
use self::reload::{Listeners, Watch};
pub use self::sprites::{SpriteFrame, Sprites, SpritesPlugin};
pub use self::tables::{Loaded, TablesPlugin};

/// Makes packs an asset source, and the resource [`Packs`]. Add it before Bevy's `AssetPlugin`.
pub struct PackPlugin {
    layers: Layers,
    /// The game's pack and the mods', unless some came from memory.
    paths: Option<Vec<PathBuf>>,
    source: AssetSourceId<'static>,
    reloads: bool,
}

impl PackPlugin {
    /// Opens the game's pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { paths: Some(vec![path.as_ref().into()]), ..Self::new(Layers::open(path)?) })
    }

    /// For packs that are open already, or in memory. They are never reloaded.
    pub fn new(layers: Layers) -> Self {
        Self { layers, paths: None, source: "pack".into(), reloads: false }
    }

    /// Lays a mod's pack on top. After an error the game can go on without that mod.
    pub fn add_mod(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.layers.add_mod(&path)?;
        if let Some(paths) = &mut self.paths {
            paths.push(path.as_ref().into());
        }
        Ok(())
    }

    /// Has the tables be read in a language such as `pt-BR`, as [`Layers::set_language`] does.
    pub fn set_language(&mut self, code: &str) -> Result<(), Error> {
        self.layers.set_language(code)
    }

    /// Whenever one of the packs is written anew, reloads the tables and the assets that changed.
    ///
    /// Labelled assets, folders, and assets that a loader has made from other files reload only if
    /// Bevy keeps track of them: give its `AssetPlugin` `watch_for_changes_override: Some(true)`.
    #[must_use]
    pub fn reloading(self) -> Self {
        Self { reloads: true, ..self }
    }

    /// Takes the place of the `assets` folder, so that paths need no `pack://` in front.
    #[must_use]
    pub fn replacing_assets_folder(self) -> Self {
        Self { source: AssetSourceId::Default, ..self }
    }
}

impl Plugin for PackPlugin {
    fn build(&self, app: &mut App) {
        let packs = Packs(Arc::new(RwLock::new(self.layers.clone())));
        let shared = packs.clone();
        let reader = move || Box::new(PackReader(shared.clone())) as Box<dyn ErasedAssetReader>;
        // A pack is served as it is, also to a game that asks for processed assets.
        let mut source = AssetSourceBuilder::new(reader.clone()).with_processed_reader(reader);

        if self.reloads
            && let Some(paths) = self.paths.clone()
        {
            let listeners = Listeners::default();
            source = source
                .with_watcher(listeners.watcher())
                .with_processed_watcher(listeners.watcher());
            app.insert_resource(Watch::new(paths, self.source.clone(), listeners));
            app.add_systems(First, reload::reload);
        }
        app.register_asset_source(self.source.clone(), source).insert_resource(packs);
    }
}

/// The open packs. It counts as changed after a reload.
#[derive(Clone, Resource)]
pub struct Packs(Arc<RwLock<Layers>>);

impl Packs {
    /// The packs as they are now, to read a record or a frame from.
    pub fn layers(&self) -> Layers {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Changes the language while the game runs. The tables are then read again.
    pub fn set_language(&mut self, code: &str) -> Result<(), Error> {
        self.0.write().unwrap_or_else(PoisonError::into_inner).set_language(code)
    }

    fn replace(&mut self, layers: Layers) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = layers;
    }
}
