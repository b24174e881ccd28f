//! Lists what a mod builds on, and what that builds on in turn. No table is read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::{Game, Registry};
use modpacker_format::Hash;
use modpacker_format::internal::{self, Needs, is_in_range};

use super::unchecked::UncheckedFolder;
use crate::config::{self, Config, Dependency, NamedGame};
use crate::file_cache::FileCache;
use crate::packs::{self, PACK_FOLDERS, PackFinder, PackHeader, is_mod};
use crate::recognise::Recogniser;
use crate::rules::{ABSENT_DEPENDENCY, BAD_CONFIG};
use crate::{Finding, Place, Vfs, game_file};

/// Of mods that each depend on the next.
const MAX_DEPTH: usize = 200;

/// A game or a mod that is built on.
pub(super) struct Node {
    pub name: String,
    pub version: Option<String>,
    pub source: Source,
    pub needs: Needs,
    pub edges: Vec<Edge>,
    needs_root: bool,
}

pub(super) enum Source {
    Folder(Box<UncheckedFolder>),
    /// With its stamp.
    Pack(PathBuf, Option<Hash>),
}

#[derive(Clone)]
pub(super) struct Edge {
    /// A position among the nodes.
    pub to: usize,
    pub optional: bool,
    /// Where the config names it.
    pub at: Place,
}

#[derive(Default)]
pub(super) struct Graph {
    /// Each comes after those that it builds on.
    pub nodes: Vec<Node>,
    /// The rest is the mod's own.
    pub edges: Vec<Edge>,
    pub needs: Needs,
    pub findings: Vec<Finding>,
    /// It cannot load without the mod that all of this is listed for.
    needs_root: bool,
}

pub(super) struct GraphBuilder<'a> {
    pub vfs: &'a Arc<dyn Vfs>,
    pub games: &'a Registry,
    pub game: &'a dyn Game,
    /// The real path of the mod.
    pub root: &'a Path,
    /// That of the game's pack or folder, if the mod names one.
    pub base: Option<&'a Path>,
    pub nodes: Vec<Node>,
    /// By real path. One that is still being listed has no position.
    pub positions: HashMap<PathBuf, Option<usize>>,
}

impl GraphBuilder<'_> {
    pub(super) fn graph(mut self, config: &Config) -> Graph {
        self.positions.insert(self.root.into(), None);
        let graph = self.dependencies(self.root, config, 0);
        Graph { nodes: self.nodes, ..graph }
    }

    /// All but the nodes, for the mod in `root`.
    fn dependencies(&mut self, root: &Path, config: &Config, depth: usize) -> Graph {
        let mut graph = Graph::default();
        if let Some(base) = self.base
            && base != root
        {
            self.add_game(base, config, depth, &mut graph);
        }

        for dependency in &config.depends {
            let Dependency { at, name, version, optional, .. } = dependency.clone();
            let name = match self.node_of(dependency, root, depth) {
                Ok(Some(to)) => {
                    if self.nodes[to].needs_root && !optional {
                        graph.needs_root = true;
                        let why = "it needs this mod in turn, so neither can load first";
                        let finding = unusable(at.clone(), why);
                        graph.findings.push(finding.help("make one of them `optional`"));
                    }
                    graph.edges.push(Edge { to, optional, at });
                    self.nodes[to].name.clone()
                }
                Ok(None) => {
                    let path = dependency.path.as_ref().and_then(|it| self.vfs.real_path(it).ok());
                    graph.needs_root |= !optional && path.as_deref() == Some(self.root);
                    continue;
                }
                Err(_) if optional && dependency.path.is_none() => {
                    let message =
                        "this optional dependency is not found, so its records are not known";
                    let help = "if only the order matters, list it under `load_after`";
                    graph.findings.push(ABSENT_DEPENDENCY.at(at, message).help(help));
                    name.unwrap_or_default()
                }
                Err(why) => {
                    graph.findings.push(unusable(at, &why));
                    continue;
                }
            };
            graph.needs.depends.push(internal::Dependency { name, version, optional });
        }

        graph.needs.load_after.clone_from(&config.load_after);
        graph.needs.changes = self.game.schema().game_file.is_some() && !graph.edges.is_empty();
        graph
    }

    fn add_game(&mut self, base: &Path, config: &Config, depth: usize, graph: &mut Graph) {
        let at = config.game.as_ref().map_or_else(|| Place::file("."), |game| game.at.clone());
        let to = match self.node(base, depth) {
            Ok(Some(to)) => to,
            Ok(None) => return,
            Err(why) => return graph.findings.push(unusable(at, &why)),
        };
        graph.edges.push(Edge { to, optional: false, at });

        let Node { name, needs, .. } = &self.nodes[to];
        let game = needs.base.as_ref().unwrap_or(name);
        graph.needs.base = Some(game.clone());
        if needs.base.is_some() {
            let dependency = internal::Dependency { name: name.clone(), ..Default::default() };
            graph.needs.depends.push(dependency);
        }

        let Some(range) = &config.game_version else { return };
        graph.needs.game_version = Some(range.value.clone());
        if let Some(game) = self.nodes.iter().find(|node| node.name == *game)
            && let Err(why) = in_range(game, &range.value)
        {
            let message = format!("the game is not what this asks for: {why}");
            graph.findings.push(BAD_CONFIG.at(range.at.clone(), message));
        }
    }

    fn node_of(
        &mut self,
        dependency: &Dependency,
        root: &Path,
        depth: usize,
    ) -> Result<Option<usize>, String> {
        let Some(path) = &dependency.path else {
            return Err(format!(
                "no folder beside this one has that name, and no pack in `dist` or in a folder of `{PACK_FOLDERS}`"
            ));
        };
        let path = self.vfs.real_path(path).map_err(|error| {
            let why = crate::error::why_unusable(&error);
            match path.file_name() {
                Some(name) if path.parent() == Some(root) => {
                    format!("{why}; a plain text is a path, and a name is `{{ name = {name:?} }}`")
                }
                _ => why,
            }
        })?;
        // A repository's shared `depends` may name this very mod.
        if path == root {
            return Ok(None);
        }

        let Some(position) = self.node(&path, depth)? else { return Ok(None) };
        let node = &self.nodes[position];
        if dependency.name.as_ref().is_some_and(|name| *name != node.name) {
            return Err(format!("its name is `{}`", node.name));
        }
        if let Some(range) = &dependency.version {
            in_range(node, range)?;
        }

        let game = self.nodes.iter().find(|it| Some(&it.name) == node.needs.base.as_ref());
        if let Some((game, range)) = game.zip(node.needs.game_version.as_ref()) {
            in_range(game, range)
                .map_err(|why| format!("the game is not what it asks for: {why}"))?;
        }
        Ok(Some(position))
    }

    /// `None` for one that leads back to where it is named. The error says why it cannot be used.
    fn node(&mut self, path: &Path, depth: usize) -> Result<Option<usize>, String> {
        if let Some(known) = self.positions.get(path) {
            return Ok(*known);
        }
        if depth == MAX_DEPTH {
            return Err(format!("more than {MAX_DEPTH} mods each depend on the next"));
        }

        self.positions.insert(path.into(), None);
        let node =
            if self.vfs.is_dir(path) { self.folder(path, depth) } else { self.pack(path, depth) };
        self.positions.remove(path);

        self.nodes.push(node?);
        self.positions.insert(path.into(), Some(self.nodes.len() - 1));
        Ok(Some(self.nodes.len() - 1))
    }

    /// Only a game file's mods are laid on one another.
    fn follows_edges(&self) -> bool {
        self.game.schema().game_file.is_some()
    }

    fn folder(&mut self, root: &Path, depth: usize) -> Result<Node, String> {
        let mut faults = Vec::new();
        let mut config = config::load(&**self.vfs, self.games, root, &mut faults);
        if let Some(Finding { at, message, .. }) = faults.first() {
            return Err(format!("its modpacker.toml has an error at line {}: {message}", at.line));
        }
        let game = self.base.map(|it| NamedGame::Path(it.into()));
        packs::locate(&**self.vfs, root, &mut config, game.as_ref());

        let folder = UncheckedFolder::new(self.vfs, root, config, self.game.schema());
        if let Some(theirs) = self.game_of(&folder) {
            self.same_game(theirs.name())?;
        }

        let (config, mut graph) = (&folder.config, Graph::default());
        if self.follows_edges() {
            graph = self.dependencies(root, config, depth + 1);
        }
        let of_folder = || root.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Node {
            name: config.name.as_ref().map_or_else(of_folder, |name| name.value.clone()),
            version: config.version.as_ref().map(|version| version.value.clone()),
            needs: graph.needs,
            edges: graph.edges,
            needs_root: graph.needs_root,
            source: Source::Folder(folder.into()),
        })
    }

    fn game_of(&self, folder: &UncheckedFolder) -> Option<Arc<dyn Game>> {
        let (vfs, games) = (&**self.vfs, self.games);
        match folder.config.game.as_ref().map(|game| &game.value) {
            Some(NamedGame::Known(game)) => Some(game.clone()),
            Some(NamedGame::Path(path)) if vfs.real_path(path).ok().as_deref() == self.base => None,
            Some(NamedGame::Path(path)) => {
                Some(game_file::load(vfs, games, path, Path::new("")).ok()?.game)
            }
            None if self.game.schema().settings.loads_any_file => None,
            None => Recogniser { vfs, games }.game(&folder.files, "", &mut FileCache::default()),
        }
    }

    fn pack(&mut self, path: &Path, depth: usize) -> Result<Node, String> {
        let vfs = &**self.vfs;
        if !vfs.is_file(path) {
            return Err("it is neither a folder nor a pack".into());
        }
        let PackHeader { name, version, game, needs } =
            PackHeader::of(vfs, path).map_err(|it| it.to_string())?;
        self.same_game(&game)?;

        let edges =
            if self.follows_edges() { self.edges_of_pack(path, &needs, depth) } else { Vec::new() };
        let stamp = vfs.metadata(path).ok().and_then(|pack| pack.stamp);
        Ok(Node {
            name,
            version,
            source: Source::Pack(path.into(), stamp),
            needs,
            edges,
            needs_root: false,
        })
    }

    /// To the packs that the one at `path` cannot do without, as far as they are found.
    fn edges_of_pack(&mut self, path: &Path, needs: &Needs, depth: usize) -> Vec<Edge> {
        let mut wanted = Vec::new();
        let has_game = self.nodes.iter().any(|node| !is_mod(&node.needs));
        if !has_game && let Some(game) = &needs.base {
            wanted.push((game, None));
        }
        let required = needs.depends.iter().filter(|it| !it.optional);
        wanted.extend(required.map(|it| (&it.name, it.version.as_deref())));

        let finder = PackFinder::around(&**self.vfs, path, self.base);
        let mut edges = Vec::new();
        for (name, range) in wanted {
            let listed = self.nodes.iter().position(|node| node.name == *name);
            let to = listed.or_else(|| self.node(&finder.named(name, range)?, depth + 1).ok()?);
            if let Some(to) = to {
                edges.push(Edge { to, optional: false, at: Place::file(".") });
            }
        }
        edges
    }

    fn same_game(&self, theirs: &str) -> Result<(), String> {
        let ours = self.game.name();
        if theirs == ours { Ok(()) } else { Err(format!("it is for `{theirs}`, not `{ours}`")) }
    }
}

fn in_range(Node { version, .. }: &Node, range: &str) -> Result<(), String> {
    match version {
        _ if is_in_range(version.as_deref(), range) => Ok(()),
        Some(version) => Err(format!("its version is {version}, and not {range}")),
        None => Err(format!("it has no version, and {range} is asked for")),
    }
}

pub(super) fn unusable(at: Place, why: &str) -> Finding {
    BAD_CONFIG.at(at, format!("this dependency cannot be used: {why}"))
}
