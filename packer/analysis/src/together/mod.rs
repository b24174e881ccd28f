//! Several mods as a player would have them: what clashes, and what a game refuses.

mod definitions;
mod loading;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use modpacker_format::Layer;
use modpacker_format::internal::{LayerExt, Needs};

pub use self::loading::conflicts;
use crate::game_file::relative;
use crate::rules::MOD_REFUSED;
use crate::{Analysis, Error, Finding, Place};

/// One of the mods: a folder that has been read, or a pack.
pub struct Member {
    layer: Layer,
    /// The real path of the folder that its findings lead from.
    root: PathBuf,
    source: Source,
}

enum Source {
    Folder(Arc<Analysis>),
    /// With its file's name.
    Pack(String),
}

/// Findings, each with the position of the member that it is for.
pub type Found = Vec<(usize, Finding)>;

impl Member {
    pub fn of_folder(analysis: Arc<Analysis>) -> Result<Self, Error> {
        Ok(Self {
            layer: analysis.layer()?,
            root: analysis.summary.root.clone(),
            source: Source::Folder(analysis),
        })
    }

    /// `path` is the real path of `layer`.
    pub fn of_pack(layer: Layer, path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Self { layer, root: path.parent().unwrap_or(path).into(), source: Source::Pack(name) }
    }

    fn analysis(&self) -> Option<&Analysis> {
        if let Source::Folder(analysis) = &self.source { Some(analysis) } else { None }
    }

    fn needs(&self) -> &Needs {
        self.layer.needs()
    }

    /// That of the mod as a whole.
    fn whole(&self) -> Place {
        match &self.source {
            Source::Folder(_) => Place::file("."),
            Source::Pack(name) => Place::file(name),
        }
    }

    /// Where it writes a record, or the part of it at `path`.
    fn place(&self, table: &str, id: &str, path: Option<&str>) -> Option<Place> {
        let analysis = self.analysis()?;
        let fields = &analysis.summary.schema()?.tables.get(table)?.fields;
        let position = path.and_then(|path| {
            fields.get_index_of(path).or_else(|| fields.get_index_of(path.split('.').next()?))
        });

        let of_record = || Some(analysis.records()[analysis.find(table, id)?].span);
        let written = analysis.model.changes.place(table, id, path.unwrap_or_default(), position);
        Some(analysis.place(written.or_else(of_record)?))
    }

    /// `place`, which is one of this mod's, as it leads from the folder `root`.
    fn seen_from(&self, root: &Path, place: Place) -> Place {
        let mut path = self.root.clone();
        for part in Path::new(&place.path).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                Component::CurDir => {}
                name => path.push(name),
            }
        }

        let path = relative(root, &path);
        Place { path: if path.is_empty() { ".".into() } else { path }, ..place }
    }
}

/// What is wrong with `members`, as one load order or each by itself. A game that loads packs gets `game` as its own,
/// or else the one that they are built on.
pub fn check(
    members: &[Member],
    game: Option<&Layer>,
    as_one_order: bool,
    games: &modpacker_core::Registry,
) -> Result<Found, Error> {
    let Some(first) = members.first() else { return Ok(Vec::new()) };
    let title = first.layer.pack().game().to_owned();
    let Some(built_in) = games.get(&title).filter(|game| !game.schema().settings.loads_any_file)
    else {
        return if as_one_order {
            loading::in_one_order(members, game, games)
        } else {
            loading::each_alone(members, game, games)
        };
    };
    if !as_one_order {
        let why = "that game loads no packs: `modpacker unpack` gives its folder back";
        return Err(Error::Usage(format!("`{}` is for `{title}`, and {why}", first.layer.name())));
    }

    let mut found = Found::new();
    for (position, member) in members.iter().enumerate() {
        let pack = member.layer.pack();
        if pack.game() != title {
            let message = format!(
                "this mod is for `{}`, and `{}` is for `{title}`",
                pack.game(),
                first.layer.name()
            );
            found.push((position, MOD_REFUSED.at(member.whole(), message)));
        }
    }
    if found.is_empty() { definitions::clashes(members, built_in.schema()) } else { Ok(found) }
}

/// All of `found`, with places that lead from the folder `root`.
pub fn seen_from(root: &Path, found: Found, members: &[Member]) -> Vec<Finding> {
    let seen = |(owner, finding): (usize, Finding)| {
        finding.map(|place| members[owner].seen_from(root, place))
    };
    found.into_iter().map(seen).collect()
}

fn unreadable(layer: &Layer, error: modpacker_format::Error) -> Error {
    Error::Input(format!("cannot read the pack of `{}`: {error}", layer.name()))
}
