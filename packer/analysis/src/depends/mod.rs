//! What a mod builds on: its game's pack, its `depends` and `--base`.

mod files;
mod graph;
mod layers;
mod unchecked;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use modpacker_core::{Below, ExternalRecords, Folder, Game, Registry};
use modpacker_format::internal::{self, LayerExt, Needs};
use modpacker_format::{Error, Hash, Layer, Pack};

pub(crate) use self::files::LayerFiles;
use self::graph::{Edge, Graph, GraphBuilder, Source, unusable};
use self::layers::add_paths;
pub use self::layers::stack;
use self::unchecked::UncheckedFolder;
use crate::config::Config;
use crate::digest::Digest;
use crate::rules::OLD_GAME;
use crate::{Finding, Vfs};

/// It is listed at once, and read when it is first needed.
pub(crate) struct Dependencies {
    vfs: Arc<dyn Vfs>,
    game: Arc<dyn Game>,
    base: Option<UncheckedFolder>,
    graph: Graph,
    records: OnceLock<DependencyRecords>,
}

#[derive(Default)]
pub(crate) struct DependencyRecords {
    /// Those of the dependencies and of the base.
    pub all: ExternalRecords,
    pub of_base: ExternalRecords,
    pub below: Option<Below>,
    pub findings: Vec<Finding>,
}

impl Dependencies {
    /// `root`, `base` and `game_pack` are real paths. The last may be the game's folder too.
    pub(crate) fn list(
        vfs: Arc<dyn Vfs>,
        games: &Registry,
        game: Arc<dyn Game>,
        root: &Path,
        config: &Config,
        base: Option<&Path>,
        game_pack: Option<&Path>,
    ) -> Self {
        let (nodes, positions) = (Vec::new(), HashMap::new());
        let graph = GraphBuilder {
            vfs: &vfs,
            games,
            game: &*game,
            root,
            base: game_pack,
            nodes,
            positions,
        }
        .graph(config);
        let base = base.map(|base| UncheckedFolder::of_base(&vfs, base, root, game.schema()));
        Self { vfs, game, base, graph, records: OnceLock::new() }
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

        let Graph { nodes, edges, needs, findings, .. } = &self.graph;
        for node in nodes {
            digest.add(&node.name);
            match &node.source {
                Source::Folder(folder) => folder.add_to(&mut digest)?,
                Source::Pack(_, stamp) => {
                    digest.add((*stamp)?);
                }
            }
        }
        let places = edges.iter().map(|edge| &edge.at).chain(findings.iter().map(|it| &it.at));
        let messages = Vec::from_iter(findings.iter().map(|finding| &finding.message));
        digest.add(internal::serialize(&(needs, Vec::from_iter(places), messages)));
        Some(digest.hash())
    }

    pub(crate) fn is_for(&self, game: &Arc<dyn Game>) -> bool {
        Arc::ptr_eq(&self.game, game)
    }

    pub(crate) fn base(&self) -> Option<Folder<'_>> {
        self.base.as_ref().map(|base| base.folder(&*self.game))
    }

    /// What a game that loads packs must have loaded before this mod's.
    pub(crate) fn needs(&self) -> &Needs {
        &self.graph.needs
    }

    pub(crate) fn records(&self) -> &DependencyRecords {
        self.records.get_or_init(|| {
            let schema = self.game.schema();
            let mut records =
                if schema.game_file.is_some() { self.in_layers() } else { self.side_by_side() };
            records.findings.extend(self.graph.findings.iter().cloned());

            if schema.settings.base_has_tables
                && let Some(base) = &self.base
            {
                add_folder(base, &*self.game, &mut records.of_base);
            }
            for (table, of_base) in &records.of_base {
                records.all.entry(table.clone()).or_default().extend(of_base.clone());
            }
            records
        })
    }

    fn in_layers(&self) -> DependencyRecords {
        let Graph { nodes, edges, .. } = &self.graph;
        let Some(first) = edges.first() else { return DependencyRecords::default() };
        let read = || {
            let opened = layers::open_all(nodes, &self.vfs, &*self.game)?;
            layers::records_below(edges, nodes, &opened, self.game.schema())
                .map_err(|it| (first.to, it))
        };

        match read() {
            Ok(mut records) => {
                if let Some(below) = &records.below
                    && is_too_old(&below.layers.packs()[0])
                {
                    let message = "the game's pack has format 2, so the game may not read this mod's, which has format 3";
                    records.findings.push(OLD_GAME.at(first.at.clone(), message));
                }
                records
            }
            Err((position, error)) => {
                let at = edges.iter().find(|edge| edge.to == position).unwrap_or(first).at.clone();
                DependencyRecords {
                    findings: vec![unusable(at, &error.to_string())],
                    ..DependencyRecords::default()
                }
            }
        }
    }

    /// For a game without a game file. What its dependencies depend on is not passed on.
    fn side_by_side(&self) -> DependencyRecords {
        let mut records = DependencyRecords::default();
        for Edge { to, at, .. } in &self.graph.edges {
            match &self.graph.nodes[*to].source {
                Source::Folder(folder) => add_folder(folder, &*self.game, &mut records.all),
                Source::Pack(path, _) => {
                    if let Err(error) = add_pack(&*self.vfs, path, &mut records.all) {
                        records.findings.push(unusable(at.clone(), &error.to_string()));
                    }
                }
            }
        }
        records
    }
}

fn is_too_old(game: &Layer) -> bool {
    internal::format(&game.pack()) < 3
}

fn add_folder(folder: &UncheckedFolder, game: &dyn Game, external_records: &mut ExternalRecords) {
    if game.schema().settings.loads_any_file {
        add_paths(folder.files.iter().map(|file| file.path.as_str()), external_records);
    }
    for record in folder.compile(game).resolved.records().iter() {
        let table = external_records.entry(record.table.into()).or_default();
        table.insert(record.id.to_string(), record.fields().into());
    }
}

fn add_pack(
    vfs: &dyn Vfs,
    path: &Path,
    external_records: &mut ExternalRecords,
) -> Result<(), Error> {
    let mut pack = Pack::new(vfs.open(path)?)?;
    if pack.game() == "files" {
        add_paths(pack.paths().map(|path| path.as_str()), external_records);
    }
    for name in Vec::from_iter(pack.tables().map(String::from)) {
        let records = pack.records(&name)?;
        external_records.entry(name).or_default().extend(records);
    }
    Ok(())
}
