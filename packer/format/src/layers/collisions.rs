//! Where one mod undoes what another has done.

use std::fmt;

use foldhash::{HashMap, HashSet};

use super::Layers;
use crate::Error;
use crate::merged::Overwrite;
use crate::sorted::SortedMap;

/// A field, a record or a file that mods disagree about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision {
    /// `None` for a file.
    pub table: Option<String>,
    /// The record's id, or the file's path.
    pub id: String,
    /// A path with dots, such as `stats.leap`. `None` for a file, and for a record as a whole.
    pub field: Option<String>,
    /// Their names, in load order. The last one counts.
    pub mods: Vec<String>,
    /// Each of them adds the record.
    pub(crate) is_added: bool,
}

/// A sentence for a log.
impl fmt::Display for Collision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { table, id, field, mods, is_added } = self;
        match (table, field) {
            (Some(table), Some(field)) => write!(f, "`{field}` of `{id}` in `{table}`")?,
            (Some(table), None) => write!(f, "`{id}` in `{table}`")?,
            (None, _) => write!(f, "the file `{id}`")?,
        }

        let mods = mods.join(" and ");
        if *is_added {
            write!(f, " is added by {mods}; the game takes them for one record")
        } else {
            write!(f, " is given by {mods}; the last one counts")
        }
    }
}

impl Layers {
    /// What a mod has done and a later one undoes: files first, and then by table, id and field.
    /// Mods that add one id collide in that record as a whole.
    /// It is no collision to change the game, to agree, or to change a mod that one depends on.
    pub fn collisions(&self) -> Result<Vec<Collision>, Error> {
        let (packs, below) = (self.packs(), self.dependencies());
        let mut providers = HashMap::<_, Vec<_>>::default();
        for (position, layer) in packs.iter().enumerate().skip(1) {
            let index = &layer.pack.index;
            // Each mod's tables stand in files of the same names, which no game reads.
            for (path, file) in index.files.iter().filter(|(it, _)| !index.is_source(it)) {
                let hash = file.source.unwrap_or(index.blobs[file.blob].hash);
                providers.entry(path).or_default().push((position, hash));
            }
        }

        let mut collisions = Vec::new();
        for (path, providers) in SortedMap::from_iter(providers) {
            let is_lost = |(at, (pack, hash)): (usize, &(usize, _))| {
                *hash != providers[providers.len() - 1].1
                    && !providers[at + 1..].iter().any(|(later, _)| below[*later].contains(pack))
            };
            if providers.iter().enumerate().any(is_lost) {
                let mods = providers.iter().map(|(pack, _)| packs[*pack].name().into()).collect();
                collisions.push(Collision {
                    table: None,
                    id: path.to_string(),
                    field: None,
                    mods,
                    is_added: false,
                });
            }
        }

        let Some(merged) = &self.0.merged else { return Ok(collisions) };
        let knows = |later: usize, earlier| earlier == 0 || below[later].contains(&earlier);
        for Overwrite { key, path, packs, is_added } in merged.overwrites(&knows) {
            collisions.push(Collision {
                table: Some(key.table.to_string()),
                id: key.id.to_string(),
                field: if path.is_empty() { None } else { Some(path.join(".")) },
                mods: packs.into_iter().map(|pack| merged.pack_name(pack).into()).collect(),
                is_added,
            });
        }
        Ok(collisions)
    }

    /// For each pack, the positions of those that it depends on, directly or not.
    pub(crate) fn dependencies(&self) -> Vec<HashSet<usize>> {
        let mut all = Vec::<HashSet<usize>>::new();
        for layer in self.packs() {
            let direct = layer.needs.depends.iter().filter_map(|it| self.0.positions.get(&it.name));
            let mut below = HashSet::default();
            for (position, further) in direct.filter_map(|at| Some((*at, all.get(*at)?))) {
                below.extend(further);
                below.insert(position);
            }
            all.push(below);
        }
        all
    }
}
