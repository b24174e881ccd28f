//! Opens the packs again when one of them changes. modpacker moves a pack into place whole, so a
//! look at its time and size is enough.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use async_channel::Sender;
use bevy_asset::io::{AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetPath, AssetServer};
use bevy_ecs::resource::Resource;
use bevy_ecs::system::{Res, ResMut};
use modpacker_format::{Error, Layers};

use crate::Packs;

const PAUSE: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Resource)]
pub(crate) struct Watch {
    paths: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    looked: Instant,
    source: AssetSourceId<'static>,
    listeners: Listeners,
}

/// Where Bevy wants to hear of changes. It asks only if it is set to watch for them.
#[derive(Clone, Default)]
pub(crate) struct Listeners(Arc<Mutex<Vec<Sender<AssetSourceEvent>>>>);

impl AssetWatcher for Listeners {}

impl Listeners {
    /// What an asset source takes as its watcher.
    pub(crate) fn watcher(
        &self,
    ) -> impl FnMut(Sender<AssetSourceEvent>) -> Option<Box<dyn AssetWatcher>> + use<> {
        let listeners = self.clone();
        move |sender| {
            listeners.0.lock().unwrap_or_else(PoisonError::into_inner).push(sender);
            Some(Box::new(listeners.clone()))
        }
    }

    fn tell(&self, event: &AssetSourceEvent) {
        for sender in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            // The channel has no bound, so this fails only once nobody listens.
            let _ = sender.try_send(event.clone());
        }
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp =
        |path: &PathBuf| path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    paths.iter().map(stamp).collect()
}

impl Watch {
    pub(crate) fn new(
        paths: Vec<PathBuf>,
        source: AssetSourceId<'static>,
        listeners: Listeners,
    ) -> Self {
        Self { stamps: stamps(&paths), paths, looked: Instant::now(), source, listeners }
    }

    fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < PAUSE {
            return false;
        }
        self.looked = Instant::now();
        let now = stamps(&self.paths);
        std::mem::replace(&mut self.stamps, now) != self.stamps
    }

    fn open(&self, language: Option<&str>) -> Result<Layers, Error> {
        let mut layers = Layers::open(&self.paths[0])?;
        self.paths[1..].iter().try_for_each(|path| layers.add_mod(path))?;
        layers.set_language(language.unwrap_or_default())?;
        Ok(layers)
    }
}

pub(crate) fn reload(
    mut watch: ResMut<Watch>,
    mut packs: ResMut<Packs>,
    server: Option<Res<AssetServer>>,
) {
    if !watch.has_changed() {
        return;
    }
    let old = packs.layers();
    let new = match watch.open(old.language()) {
        Ok(new) => new,
        Err(error) => return log::error!("the packs were not reloaded: {error}"),
    };
    packs.replace(new.clone());
    let Some(server) = server else { return };

    let changed = new.paths().filter(|path| old.file_hash(path).ok() != new.file_hash(path).ok());
    let removed = old.paths().filter(|path| new.file_hash(path).is_err());
    for path in changed.chain(removed) {
        let asset = Path::new(path.strip_suffix(".meta").unwrap_or(path));
        if !server.watching_for_changes() {
            // Bevy then does not know what was made from the file, so only the file itself reloads.
            server
                .reload(AssetPath::from_path(asset).with_source(watch.source.clone()).into_owned());
            continue;
        }

        watch.listeners.tell(&match (old.file_hash(path), new.file_hash(path)) {
            _ if path.ends_with(".meta") => AssetSourceEvent::ModifiedMeta(asset.into()),
            (Err(_), _) => AssetSourceEvent::AddedAsset(asset.into()),
            (_, Err(_)) => AssetSourceEvent::RemovedAsset(asset.into()),
            _ => AssetSourceEvent::ModifiedAsset(asset.into()),
        });
    }
}
