//! The tables as a resource.

use std::ops::Deref;
use std::sync::Arc;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_ecs::change_detection::DetectChanges;
use bevy_ecs::resource::Resource;
use bevy_ecs::system::{Res, ResMut};
use modpacker_format::{Error, Layers};

use crate::{PackPlugin, Packs};

/// Makes what `load` reads the resource [`Loaded`]. A reload that fails leaves it as it was.
pub struct TablesPlugin<T> {
    first: Arc<T>,
    load: fn(&Layers) -> Result<T, Error>,
}

/// The tables of the open packs. It counts as changed after a reload.
#[derive(Resource)]
pub struct Loaded<T: Send + Sync + 'static>(Arc<T>);

impl<T: Send + Sync> Deref for Loaded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> TablesPlugin<T> {
    /// Loads them at once, so the mods must have been added. `load` is usually the generated `Tables::load`.
    pub fn new(packs: &PackPlugin, load: fn(&Layers) -> Result<T, Error>) -> Result<Self, Error> {
        Ok(Self { first: load(&packs.layers)?.into(), load })
    }
}

impl<T: Send + Sync + 'static> Plugin for TablesPlugin<T> {
    fn build(&self, app: &mut App) {
        let load = self.load;
        let reload = move |packs: Res<Packs>, mut tables: ResMut<Loaded<T>>| {
            if packs.last_changed() != packs.added() && packs.is_changed() {
                match load(&packs.layers()) {
                    Ok(new) => tables.0 = new.into(),
                    Err(error) => log::error!("the tables were not reloaded: {error}"),
                }
            }
        };
        app.insert_resource(Loaded(self.first.clone())).add_systems(PreUpdate, reload);
    }
}
