//! Loads many mods, in an order that follows what they need.

use std::cmp::Ordering;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Layer, Layers};
use crate::files::{DISK, Opener};
use crate::graph::order;
use crate::needs::version_order;
use crate::sorted::{SortedMap, distinct, sort_by};
use crate::{Error, threads};

/// A mod that is not loaded.
#[derive(Debug)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its pack.
    pub path: PathBuf,
    /// Why. [`Error::Refused`] is worded for players.
    pub error: Error,
}

/// A sentence that names the mod, or else its file, and the cause.
impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.error.for_players(Some(&self.path)))
    }
}

impl Layers {
    /// Adds each `.pack` file in `folder`, as [`Self::add_mods`] does. Mods that say nothing about
    /// each other load in the order of their names, and of several versions the newest that loads
    /// counts. The game's own pack is passed over. A folder that does not exist has no mods.
    pub fn add_folder(&mut self, folder: impl AsRef<Path>) -> Result<Vec<LeftOut>, Error> {
        DISK.add_folder(self, folder.as_ref())
    }

    /// Adds the mods in the order of `paths`, but each after those that it depends on or is to be
    /// loaded after. Gives those that cannot be loaded. The game can go on without them.
    pub fn add_mods(
        &mut self,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Vec<LeftOut> {
        DISK.add_mods(self, paths.into_iter().map(Into::into).collect())
    }

    fn add_all(&mut self, mods: Vec<(PathBuf, Layer)>, starts_threads: bool) -> Vec<LeftOut> {
        let order = load_order(&Vec::from_iter(mods.iter().map(|(_, layer)| layer)));
        let mut mods = Vec::from_iter(mods.into_iter().map(Some));
        let mods = Vec::from_iter(order.into_iter().filter_map(|position| mods[position].take()));

        // An error is met again when its mod is added.
        let (game, count) = (self.packs()[0].clone(), if starts_threads { mods.len() } else { 1 });
        let prepare = |(path, layer): (_, Layer)| (layer.prepare(&game).ok(), layer, path);
        let mut left_out = Vec::new();
        threads::in_order(mods, count, prepare, |(prepared, layer, path)| {
            match self.try_add(layer, prepared) {
                Ok(None) => {}
                Ok(Some(refusal)) => left_out.push(LeftOut { path, error: refusal.into() }),
                Err(error) => left_out.push(LeftOut { path, error }),
            }
        });
        left_out
    }
}

impl Opener<'_> {
    /// As [`Layers::add_folder`].
    pub fn add_folder(self, layers: &mut Layers, folder: &Path) -> Result<Vec<LeftOut>, Error> {
        let mut paths = match self.files.packs_in(folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            paths => paths?,
        };
        sort_by(&mut paths, Ord::cmp);

        let (mut mods, mut left_out) = self.open_all(paths);
        mods.retain(|(_, layer)| layer.name() != layers.packs()[0].name());
        sort_by(&mut mods, |(_, a), (_, b)| folder_order(a, b));
        left_out.extend(layers.add_all(mods, self.starts_threads));
        Ok(left_out)
    }

    /// As [`Layers::add_mods`].
    pub fn add_mods(self, layers: &mut Layers, paths: Vec<PathBuf>) -> Vec<LeftOut> {
        let (mods, mut left_out) = self.open_all(paths);
        left_out.extend(layers.add_all(mods, self.starts_threads));
        left_out
    }

    fn open_all(self, paths: Vec<PathBuf>) -> (Vec<(PathBuf, Layer)>, Vec<LeftOut>) {
        /// Fewer are opened before a thread has started.
        const MODS_PER_THREAD: usize = 4;
        let count = if self.starts_threads { paths.len() / MODS_PER_THREAD } else { 1 };

        let (mut mods, mut left_out) = (Vec::new(), Vec::new());
        for (opened, path) in threads::map(paths, count, |path| (self.open_mod(&path), path)) {
            match opened {
                Ok(layer) => mods.push((path, layer)),
                Err(error) => left_out.push(LeftOut { path, error }),
            }
        }
        (mods, left_out)
    }
}

/// By name, and the newest first.
pub fn folder_order(one: &Layer, other: &Layer) -> Ordering {
    let [ours, theirs] = [one, other].map(|layer| layer.version().unwrap_or_default());
    one.name().cmp(other.name()).then_with(|| version_order(theirs, ours))
}

/// The positions of `mods`, in the order to load them. In a circle, a wish to come later gives way.
pub fn load_order(mods: &[&Layer]) -> Vec<usize> {
    let mut positions = SortedMap::<_, Vec<_>>::new();
    for (position, layer) in mods.iter().enumerate() {
        positions.get_or_default(layer.name()).push(position);
    }

    // For each mod, those before it, each with whether it cannot do without that one.
    let mut earlier = Vec::from_iter(mods.iter().map(|Layer { needs, .. }| {
        let depends = needs.depends.iter().map(|it| (&it.name, !it.optional));
        let all = depends.chain(needs.load_after.iter().map(|name| (name, false)));
        let named = all.filter_map(|(name, is_needed)| Some((positions.get(&**name)?, is_needed)));
        distinct(
            named.flat_map(|(others, is_needed)| others.iter().map(move |it| (*it, is_needed))),
        )
    }));

    loop {
        let edges = earlier.iter().map(|all| all.iter().map(|(other, _)| *other).collect());
        let order = order(&Vec::from_iter(edges));
        if order.circles.is_empty() {
            return order.nodes;
        }

        for circle in order.circles {
            let steps = circle.iter().zip(circle.iter().cycle().skip(1));
            let is_needed = |(from, to): &(&usize, &usize)| earlier[**from].contains(&(**to, true));
            let (from, to) = steps.min_by_key(is_needed).expect("a circle has a step");
            earlier[*from].retain(|(other, _)| other != to);
        }
    }
}
