//! Opens the packs again when one of them changes. modpacker moves a pack into place whole, so a
//! look at its time and size is enough.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use bevy_asset::io::AssetSourceId;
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
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp =
        |path: &PathBuf| path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    paths.iter().map(stamp).collect()
}

impl Watch {
    pub(crate) fn new(paths: Vec<PathBuf>, source: AssetSourceId<'static>) -> Self {
        Self { stamps: stamps(&paths), paths, looked: Instant::now(), source }
    }

    fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < PAUSE {
            return false;
        }
        self.looked = Instant::now();
        let now = stamps(&self.paths);
        std::mem::replace(&mut self.stamps, now) != self.stamps
    }

    fn open(&self) -> Result<Layers, Error> {
        let mut layers = Layers::open(&self.paths[0])?;
        self.paths[1..].iter().try_for_each(|path| layers.add_mod(path))?;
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
    let (old, new) = match watch.open() {
        Ok(new) => (packs.layers(), new),
        Err(error) => return log::error!("the packs were not reloaded: {error}"),
    };
    packs.replace(new.clone());
    let Some(server) = server else { return };
    let hash = |layers: &Layers, path: &str| layers.file_hash(path).ok();
    for path in new.paths().filter(|path| hash(&old, path) != hash(&new, path)) {
        let asset = Path::new(path.strip_suffix(".meta").unwrap_or(path));
        server.reload(AssetPath::from_path(asset).with_source(watch.source.clone()).into_owned());
    }
}
