//! Lays what a game file's mod builds on as the game would.

use std::collections::BTreeSet;
use std::sync::Arc;

use modpacker_core::index::FILES;
use modpacker_core::schema::{FRAMES, Schema};
use modpacker_core::{Below, ExternalRecords, Game, fold};
use modpacker_format::internal::{LayerExt, LayersExt, load_order};
use modpacker_format::{Error, Layer, Layers, Value};

use super::files::FolderFiles;
use super::graph::{Edge, Node, Source};
use super::{DependencyRecords, LayerFiles};
use crate::Vfs;
use crate::layer_builder::LayerBuilder;
use crate::packs::{is_mod, open_layer};

pub(super) struct Opened {
    layer: Layer,
    /// If it was made of a folder.
    files: Option<Arc<FolderFiles>>,
}

/// One for each node. The error has the position of one that cannot be read.
pub(super) fn open_all(
    nodes: &[Node],
    vfs: &Arc<dyn Vfs>,
    game: &dyn Game,
) -> Result<Vec<Opened>, (usize, Error)> {
    let mut opened = Vec::new();
    for (position, node) in nodes.iter().enumerate() {
        let open = || match &node.source {
            Source::Pack(path, _) => Ok(Opened { layer: open_layer(vfs, path)?, files: None }),
            Source::Folder(folder) => {
                let below = records_below(&node.edges, nodes, &opened, game.schema())?;
                let (compiled, translations, released) =
                    folder.compile_on(game, &node.name, &below);
                let files = released.files.iter().map(|file| (&file.path, file.touched, false));
                let layer = LayerBuilder {
                    name: &node.name,
                    version: node.version.as_deref(),
                    schema: game.schema(),
                    config: &folder.config,
                    needs: &node.needs,
                    records: compiled.resolved.records(),
                    changes: &compiled.changes,
                    translations: &translations,
                }
                .build(files.collect())?;
                Ok(Opened { layer, files: Some(released.into()) })
            }
        };
        opened.push(open().map_err(|error| (position, error))?);
    }
    Ok(opened)
}

/// The positions of the nodes that `edges` lead to, directly or not.
pub(super) fn reached(edges: &[Edge], nodes: &[Node], with_optional: bool) -> BTreeSet<usize> {
    let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(edges));
    while let Some(edge) = waiting.pop() {
        if (with_optional || !edge.optional) && reached.insert(edge.to) {
            waiting.extend(&nodes[edge.to].edges);
        }
    }
    reached
}

/// What a mod with these `edges` sees. `opened` has one for each node.
pub(super) fn records_below(
    edges: &[Edge],
    nodes: &[Node],
    opened: &[Opened],
    schema: &Schema,
) -> Result<DependencyRecords, Error> {
    if edges.is_empty() {
        return Ok(DependencyRecords::default());
    }

    let [all, required] = [true, false].map(|with_optional| reached(edges, nodes, with_optional));
    let stacked = |positions: &BTreeSet<usize>| {
        stack(positions.iter().map(|at| opened[*at].layer.clone()).collect(), schema)
    };
    let optional = Vec::from_iter(all.difference(&required).map(|at| nodes[*at].name.clone()));
    let layers = stacked(&all)?;
    let required = if optional.is_empty() { layers.clone() } else { stacked(&required)? };

    let mut files = LayerFiles::of(layers.clone());
    for position in all {
        if let Some(of_folder) = &opened[position].files {
            files.add_folder(&nodes[position].name, of_folder.clone());
        }
    }
    DependencyRecords::on(Below { layers, optional, required, files: Arc::new(files) }, schema)
}

/// The game among `layers`, with the others on top as far as they can be.
pub fn stack(mut layers: Vec<Layer>, schema: &Schema) -> Result<Layers, Error> {
    let game = match layers.iter().position(|layer| !is_mod(layer.needs())) {
        Some(position) => layers.remove(position),
        None => LayerBuilder::empty_game(schema)?,
    };

    let mut stack = Layers::on(game, modpacker_tables::shape(schema))?;
    for position in load_order(&Vec::from_iter(&layers)) {
        stack.force_layer(layers[position].clone())?;
    }
    Ok(stack)
}

impl DependencyRecords {
    pub(crate) fn on(below: Below, schema: &Schema) -> Result<Self, Error> {
        Ok(Self {
            all: external_records(&below.layers, schema)?,
            below: Some(below),
            ..Self::default()
        })
    }
}

/// A game file's tables may be large, and little of them is looked at.
fn external_records(layers: &Layers, schema: &Schema) -> Result<ExternalRecords, Error> {
    let own = schema.tables.values().filter(|table| !table.is_of_atlases());
    let named = BTreeSet::from_iter(own.flat_map(modpacker_tables::named_tables));

    let mut external_records = ExternalRecords::new();
    for name in layers.tables() {
        let source = schema.tables.get(name).and_then(|table| table.source.as_ref());
        if source.is_some_and(|source| source.is_read_back) {
            external_records.insert(name.into(), layers.records(name)?.into_iter().collect());
        } else if named.contains(name) {
            let ids = layers.ids(name)?.into_iter();
            external_records.insert(name.into(), ids.map(|id| (id, Value::Null)).collect());
        }
    }

    // A record may name a file of what its mod builds on.
    let has_atlases = schema.game_file.as_ref().is_some_and(|file| !file.atlases.is_empty());
    let pictures = if has_atlases { layers.ids(FRAMES)? } else { Vec::new() };
    let paths = pictures.iter().map(String::as_str).chain(layers.paths().map(|path| path.as_str()));
    add_paths(paths, &mut external_records);
    Ok(external_records)
}

pub(super) fn add_paths<'a>(
    paths: impl Iterator<Item = &'a str>,
    external_records: &mut ExternalRecords,
) {
    external_records
        .entry(FILES.into())
        .or_default()
        .extend(paths.map(|path| (fold(path), path.into())));
}
