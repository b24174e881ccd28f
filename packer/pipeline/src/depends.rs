//! Reads what a mod builds on, its `depends` and `--base`, for their ids. Their faults are their own.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_format::{Pack, internal};
use modpacker_games::{
    Content, Context, Entry, FileId, Folder, Format, Game, Loader, Neighbours, is_text,
};
use rayon::prelude::*;

use crate::config::{Config, Setting, declare_kinds};
use crate::recognise::recognise;
use crate::rules::BAD_CONFIG;
use crate::scan::{Scan, scan};
use crate::survey::read_up_to;
use crate::{Finding, Place};

/// A folder that is only looked into: nothing in it is hashed, probed or shipped.
pub(crate) struct Glance {
    scan: Scan,
    config: Config,
}

impl Glance {
    fn new(root: &Path, config: Config) -> Self {
        Self { scan: scan(root, &config, &mut Vec::new()), config }
    }

    /// The game's own folder, without the mods in it and without the one in `own`.
    pub(crate) fn of_base(root: &Path, own: &Path) -> Self {
        let exclude = ["/mods", "/worlds", "/save"]
            .map(|value| Setting { value: value.into(), at: Place::file(".") })
            .into();
        let mut base = Self::new(root, Config { exclude, ..Config::default() });
        base.scan.files.retain(|file| !file.source.starts_with(own) || root.starts_with(own));
        base
    }

    pub(crate) fn folder(&self, game: &Game) -> Folder<'_> {
        let entries = self.scan.files.par_iter().map(|file| {
            let text = Format::promised_by(&file.path).is_none()
                && read_up_to(&file.source, file.size.min(4096)).is_ok_and(|head| is_text(&head));
            let content = if text { Content::Text } else { Content::Binary };
            Entry {
                path: file.path.clone(),
                size: file.size,
                content,
                damage: None,
                declared: None,
            }
        });
        let mut entries: Vec<_> = entries.collect();
        declare_kinds(&mut entries, &self.config, game, &mut Vec::new());
        Folder::new(entries, &[], self.config.encoding, self)
    }
}

impl Loader for Glance {
    fn load(&self, file: FileId) -> Option<Vec<u8>> {
        let file = &self.scan.files[file.index()];
        read_up_to(&file.source, file.size).ok()
    }
}

pub(crate) fn add_records(folder: &Folder, game: &Game, neighbours: &mut Neighbours) {
    let (schema, known) = (game.schema(), &BTreeMap::new());
    let none = &Neighbours::new();
    let context =
        Context { schema, folder, base: None, neighbours: none, base_records: none, known };
    for record in game.compile(&context).records {
        neighbours.entry(record.table.into()).or_default().insert(record.id, record.fields.into());
    }
}

/// The records of the mods that `config` depends on. What they depend on in turn is not passed on.
pub(crate) fn neighbours(
    root: &Path,
    config: &Config,
    game: &Game,
    findings: &mut Vec<Finding>,
) -> Neighbours {
    let mut neighbours = Neighbours::new();
    for dependency in &config.depends {
        let added = match dunce::canonicalize(&dependency.value) {
            // A repository's shared `depends` may name this very mod.
            Ok(path) if path == root => Ok(()),
            Ok(path) if path.is_dir() => add_folder(&path, game, &mut neighbours),
            Ok(path) if path.is_file() => add_pack(&path, game, &mut neighbours),
            Ok(_) => Err("it is neither a folder nor a pack".into()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(why) = added {
            findings.push(
                BAD_CONFIG
                    .at(dependency.at.clone(), format!("this dependency cannot be used: {why}")),
            );
        }
    }
    neighbours
}

fn add_folder(root: &Path, game: &Game, neighbours: &mut Neighbours) -> Result<(), String> {
    let mut faults = Vec::new();
    let config = Config::load(root, &mut faults);
    if let Some(fault) = faults.first() {
        return Err(format!(
            "its modpacker.toml has a fault at line {}: {}",
            fault.at.line, fault.message
        ));
    }
    let glance = Glance::new(root, config);
    if let Some(theirs) = glance.config.game.or_else(|| recognise(&glance.scan.files)) {
        same_game(theirs.name, game)?;
    }
    add_records(&glance.folder(game), game, neighbours);
    Ok(())
}

fn add_pack(path: &Path, game: &Game, neighbours: &mut Neighbours) -> Result<(), String> {
    let mut pack = Pack::open(path).map_err(|error| error.to_string())?;
    same_game(pack.game(), game)?;
    for (table, records) in internal::records(&mut pack).map_err(|error| error.to_string())? {
        neighbours.entry(table).or_default().extend(records);
    }
    Ok(())
}

fn same_game(theirs: &str, ours: &Game) -> Result<(), String> {
    if theirs == ours.name {
        Ok(())
    } else {
        Err(format!("it is for `{theirs}`, not `{}`", ours.name))
    }
}
