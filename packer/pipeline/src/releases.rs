//! Opens a side of a diff: a manifest, a pack, a mod's folder, or a folder of outputs.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use modpacker_diff::{Diff, Release, version_order};
use modpacker_format::{Error as FormatError, Manifest, Pack, internal};
use modpacker_schemas::Severity;

use crate::error::Doing;
use crate::recognise::game_in;
use crate::release::{Contents, Destination, KEPT_MARKER, last_kept, stored_size};
use crate::scan::MARKER;
use crate::{Error, Mod, Observer, Options, PackOptions, config};

/// A larger file is no manifest of any mod within our limits.
const MAX_MANIFEST: u64 = 512 << 20;

/// A release, and the pack or the checked mod that its files can be had from.
pub struct Opened {
    pub release: Release,
    origin: Origin,
}

enum Origin {
    Manifest,
    Pack(PathBuf),
    Folder(Box<Mod>),
}

impl Opened {
    /// About the size of a zip of the files that `diff` brings, where this, its new side, has files.
    pub fn zipped_size(&self, diff: &Diff) -> Option<u64> {
        /// A zip has two headers for each file, each with its name, and an end record with our comment.
        const ENTRY: usize = 76;
        const END: u64 = 220;
        let pack = if let Origin::Pack(path) = &self.origin { Pack::open(path).ok() } else { None };
        let mut total = END;
        for (path, _) in diff.files.arriving() {
            let stored = match &self.origin {
                Origin::Folder(checked) => stored_size(checked.file(path)?).ok()?,
                _ => internal::stored_size(pack.as_ref()?, path)?,
            };
            total += stored + (ENTRY + 2 * (diff.name.len() + 1 + path.len())) as u64;
        }
        Some(total)
    }

    /// This mod with nothing in it: the other side, where a mod is on one side only.
    pub fn emptied(&self) -> Self {
        Self { release: self.release.emptied(), origin: Origin::Manifest }
    }

    /// The bytes of the file at `path`, where the side has files and not only their hashes.
    pub fn files(&self) -> impl FnMut(&str) -> Option<Vec<u8>> {
        let mut pack =
            if let Origin::Pack(path) = &self.origin { Pack::open(path).ok() } else { None };
        move |path| match &self.origin {
            Origin::Folder(checked) => checked.file(path)?.read().ok(),
            _ => pack.as_mut()?.file(path).ok(),
        }
    }
}

impl Mod {
    pub fn manifest(&self) -> Manifest {
        Contents::of(self).manifest
    }

    /// This mod as a side of a diff.
    pub fn as_release(&self) -> Release {
        self.release_of(&Contents::of(self))
    }

    pub(crate) fn release_of(&self, Contents { manifest, links, .. }: &Contents) -> Release {
        let mut records: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for record in &self.records {
            records
                .entry(record.table.into())
                .or_default()
                .insert(record.id.clone(), record.fields.clone().into());
        }
        Release { manifest: manifest.clone(), records: Some(records), links: links.clone() }
    }
}

/// Every mod at `path`. Of several versions of one mod in a folder of outputs, the newest.
pub fn open(path: &Path, options: &Options, observer: &dyn Observer) -> Result<Vec<Opened>, Error> {
    if !path.metadata().doing("open", path)?.is_dir() {
        return Ok(vec![open_file(path)?]);
    }
    let outputs = newest_outputs(path)?;
    if !outputs.is_empty() {
        return outputs.iter().map(|output| open_file(output)).collect();
    }
    let outcomes = crate::run(&[path.into()], options, None, observer);
    let opened = outcomes.into_iter().map(|outcome| {
        let checked = outcome?.checked;
        match checked.findings.iter().find(|finding| finding.severity == Severity::Error) {
            Some(first) => Err(Error::Input(format!(
                "`{}` has errors, which `modpacker check` shows; the first is at {}:{}: {}",
                checked.folder.display(),
                first.at.path,
                first.at.line,
                first.message
            ))),
            None => {
                Ok(Opened { release: checked.as_release(), origin: Origin::Folder(checked.into()) })
            }
        }
    });
    opened.collect()
}

/// Of the mods at `path`, the one called `name`, or else the only one.
pub fn open_one(
    path: &Path,
    name: &str,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Opened, Error> {
    let mut all = open(path, options, observer)?;
    let at = all
        .iter()
        .position(|opened| opened.release.manifest.name == name)
        .or((all.len() == 1).then_some(0));
    at.map(|at| all.swap_remove(at))
        .ok_or_else(|| Error::Usage(format!("`{}` holds no release of `{name}`", path.display())))
}

/// The release that `pack --since last` would compare the mod of `new` with. Unless `out` is given,
/// it is looked for where a build of `path`, which is where that mod was opened, puts its outputs.
pub fn open_last(new: &Manifest, path: &Path, out: Option<&Path>) -> Result<Opened, Error> {
    let beside = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let out = match out {
        Some(out) => out.into(),
        None if beside.join(KEPT_MARKER).exists() => beside.join(".."),
        None if !path.is_dir() || beside.join(MARKER).exists() => beside.into(),
        None => {
            Destination::of(&Mod::unread(path, &Options::default())?, &PackOptions::default())?.out
        }
    };
    open_file(&last_kept(&out, new)?)
}

fn newest_outputs(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    // A mod may hold a pack too: one that it depends on, or its own last release.
    if !folder.join(MARKER).exists()
        && (config::find(folder).is_some() || game_in(folder)?.is_some())
    {
        return Ok(Vec::new());
    }
    let mut newest: BTreeMap<String, (Manifest, PathBuf)> = BTreeMap::new();
    let mut files: Vec<_> =
        folder.read_dir().doing("open", folder)?.flatten().map(|entry| entry.path()).collect();
    // Of a pack and its manifest, the pack comes later and so counts.
    files.sort();
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".pack") || name.ends_with(".manifest.json") {
            let manifest = manifest_of(&file)?;
            if newest.get(&manifest.name).is_none_or(|(other, _)| order(other, &manifest).is_le()) {
                newest.insert(manifest.name.clone(), (manifest, file));
            }
        }
    }
    Ok(newest.into_values().map(|(_, file)| file).collect())
}

/// Orders two releases of one mod by version.
pub(crate) fn order(one: &Manifest, other: &Manifest) -> std::cmp::Ordering {
    let decimal =
        modpacker_schemas::of(&one.game).is_some_and(|schema| schema.settings.decimal_version);
    version_order(
        one.version.as_deref().unwrap_or_default(),
        other.version.as_deref().unwrap_or_default(),
        decimal,
    )
}

pub(crate) fn open_pack(path: &Path) -> Result<Pack, Error> {
    Pack::open(path).map_err(|error| Error::reading(path, error))
}

/// The manifest of a pack, or in a manifest file.
pub(crate) fn manifest_of(path: &Path) -> Result<Manifest, Error> {
    let read = || match Pack::open(path) {
        Err(FormatError::WrongKind(_)) => {
            let mut json = Vec::new();
            File::open(path)?.take(MAX_MANIFEST).read_to_end(&mut json)?;
            Manifest::from_json(&json).map_err(|error| match error {
                FormatError::WrongKind(_) => FormatError::WrongKind("pack or a manifest"),
                other => other,
            })
        }
        pack => Ok(pack?.manifest()),
    };
    read().map_err(|error| Error::reading(path, error))
}

pub(crate) fn open_file(path: &Path) -> Result<Opened, Error> {
    let Ok(mut pack) = Pack::open(path) else {
        let manifest = manifest_of(path)?;
        let release = Release { manifest, records: None, links: internal::Links::new() };
        return Ok(Opened { release, origin: Origin::Manifest });
    };
    let mut read = || {
        pack.verify()?;
        Ok((internal::records(&mut pack)?, internal::links(&mut pack)?))
    };
    let (records, links) = read().map_err(|error| Error::reading(path, error))?;
    Ok(Opened {
        release: Release { manifest: pack.manifest(), records: Some(records), links },
        origin: Origin::Pack(path.into()),
    })
}
