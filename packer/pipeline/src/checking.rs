//! Checks mods on the disk. Nothing is written.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::rules::BAD_NAME;
use modpacker_analysis::zipped::{Names, ZipFolder};
use modpacker_analysis::{
    Checked, Error, Finding, Options, Place, Progress, Silent, Workspace, config,
};
use modpacker_core::{fold, slashed};

use crate::cache::Cache;
use crate::destination::Destination;
use crate::disk::{DiskVfs, is_in_zip};
use crate::observer::Observer;
use crate::options::PackOptions;
use crate::workshop;

/// The workspaces that `watch` keeps from one run to the next, by the mod's folder.
pub(crate) type Workspaces = HashMap<PathBuf, Workspace>;

/// A mod whose build could not go on.
pub struct Aborted {
    pub folder: PathBuf,
    /// If it got as far as being checked.
    pub checked: Option<Box<Checked>>,
    pub error: Error,
}

impl From<Aborted> for Error {
    fn from(aborted: Aborted) -> Self {
        aborted.error
    }
}

/// What a release of a checked mod needs besides.
pub(crate) struct Pending {
    pub destination: Destination,
    pub old: Cache,
    /// For the new cache.
    pub workspace: Vec<u8>,
}

pub(crate) struct Checker<'a> {
    pub options: &'a Options,
    pub pack: Option<&'a PackOptions>,
    pub observer: &'a dyn Observer,
    pub workspaces: &'a mut Workspaces,
}

/// The workspace of the one mod in `folder`, which may be a zip.
pub fn open_workspace(folder: &Path, options: &Options) -> Result<Workspace, Error> {
    if let Some(zip) = zip_at(folder, options, &Silent)? {
        return only_workspace(&zip, folder, options);
    }

    match config::members(&DiskVfs, &options.games, folder).and_then(Result::ok).as_deref() {
        None => Workspace::open(Arc::new(DiskVfs), folder, options.clone()),
        Some([member]) => Workspace::open(Arc::new(DiskVfs), member, options.clone()),
        Some(_) => Err(several_mods(folder)),
    }
}

pub(crate) fn several_mods(path: &Path) -> Error {
    Error::Usage(format!("`{}` holds several mods: name one of them", path.display()))
}

/// `None` unless `path` is a zip, or leads into one. A mod that is to change is never in a zip.
fn zip_at(
    path: &Path,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Option<ZipFolder>, Error> {
    if options.purpose.keeps_parses() {
        return Ok(None);
    }
    ZipFolder::open(Arc::new(DiskVfs), path, Names::default(), progress)
}

fn workspaces_in(zip: &ZipFolder, options: &Options) -> Result<Vec<Workspace>, Error> {
    let open = |folder: &PathBuf| zip.workspace(folder, options.clone(), None);
    zip.mods(&options.games).iter().map(open).collect()
}

/// The one mod in the zip at `path`.
pub(crate) fn only_workspace(
    zip: &ZipFolder,
    path: &Path,
    options: &Options,
) -> Result<Workspace, Error> {
    let mut mods = workspaces_in(zip, options)?;
    if mods.len() > 1 {
        return Err(Error::Usage(format!(
            "`{}` holds several mods: name one of them, such as `{}`",
            slashed(path),
            slashed(&mods[0].unread().folder)
        )));
    }
    Ok(mods.remove(0))
}

/// Adds the findings about the Workshop bundle that a release of `checked` would have.
pub fn check_bundle(checked: &mut Checked, pack: &PackOptions) -> Result<(), Error> {
    let Checked { summary, verdict, .. } = checked;
    // No release is made of a zip.
    if is_in_zip(&summary.folder) {
        return Ok(());
    }

    if let Some(bundle) = Destination::of(summary, pack)?.bundle(summary) {
        modpacker_analysis::workshop::check(summary, verdict, &DiskVfs, &bundle);
        verdict.report(workshop::other_item(summary, &bundle));
    }
    Ok(())
}

impl Checker<'_> {
    /// Each mod, or each member of a repository. One that fails does not stop the others.
    pub(crate) fn all(
        &mut self,
        folders: &[PathBuf],
    ) -> Vec<Result<(Checked, Option<Pending>), Aborted>> {
        let aborted =
            |folder: &Path, error| Aborted { folder: folder.into(), checked: None, error };
        let (mut mods, mut seen) = (Vec::new(), HashSet::new());
        for folder in folders {
            if let Some(zipped) = self.zip(folder).transpose() {
                match zipped {
                    Ok(zipped) => mods.extend(zipped.into_iter().map(|it| Ok((it, None)))),
                    Err(error) => mods.push(Err(aborted(folder, error))),
                }
                continue;
            }

            match config::members(&DiskVfs, &self.options.games, folder)
                .unwrap_or_else(|| Ok(vec![folder.clone()]))
            {
                Ok(members) => {
                    for member in members {
                        if seen
                            .insert(dunce::canonicalize(&member).unwrap_or_else(|_| member.clone()))
                        {
                            mods.push(self.one(&member).map_err(|error| aborted(&member, error)));
                        }
                    }
                }
                Err(findings) => mods.push(
                    self.faulty_repository(folder, findings)
                        .map_err(|error| aborted(folder, error)),
                ),
            }
        }

        let with_outputs = mods.iter_mut().flatten().filter(|(_, pending)| pending.is_some());
        refuse_same_names(&mut Vec::from_iter(with_outputs.map(|(checked, _)| checked)));
        mods
    }

    /// The mods in the zip at `path`, if it is one and they are only to be checked.
    fn zip(&self, path: &Path) -> Result<Option<Vec<Checked>>, Error> {
        if self.pack.is_some() {
            return Ok(None);
        }

        let Some(zip) = zip_at(path, self.options, self.observer)? else { return Ok(None) };
        let check = |mut workspace: Workspace| workspace.check(self.observer);
        workspaces_in(&zip, self.options)?
            .into_iter()
            .map(check)
            .collect::<Result<_, _>>()
            .map(Some)
    }

    fn one(&mut self, folder: &Path) -> Result<(Checked, Option<Pending>), Error> {
        self.observer.begin_step("cache");
        let fresh = Workspace::open(Arc::new(DiskVfs), folder, self.options.clone())?;
        let unread = fresh.unread();
        let default = PackOptions::default();
        let pack = self.pack.unwrap_or(&default);
        let destination =
            Destination::of(&unread, pack)?.for_language(self.options.language.as_deref());
        let cache_file = if self.pack.is_some() { destination.cache_file() } else { None };
        let old = cache_file.as_deref().map(Cache::load).unwrap_or_default();

        let kept = self.workspaces.remove(folder).filter(|kept| kept.unread().root == unread.root);
        let mut workspace = kept.unwrap_or_else(|| fresh.restored(&old.workspace));
        workspace.refresh();
        let mut checked = workspace.check_for_release(&old.tables, self.observer)?;
        let has_game_file = checked.summary.schema().is_some_and(|it| it.game_file.is_some());
        if self.options.language.is_some() && self.pack.is_some() && has_game_file {
            return Err(Error::Usage(
                "this game's pack holds all its languages, so `pack` needs no `--lang`: `inspect --lang` shows one, and `translate pseudo` adds the pseudo-language".into(),
            ));
        }
        let saved = if cache_file.is_some() && checked.verdict.passes() {
            workspace.save()
        } else {
            Vec::new()
        };
        if self.options.purpose.keeps_parses() {
            self.workspaces.insert(folder.into(), workspace);
        }

        check_bundle(&mut checked, pack)?;
        Ok((checked, Some(Pending { destination, old, workspace: saved })))
    }

    fn faulty_repository(
        &self,
        folder: &Path,
        findings: Vec<Finding>,
    ) -> Result<(Checked, Option<Pending>), Error> {
        let unread = Workspace::open(Arc::new(DiskVfs), folder, self.options.clone())?.unread();
        let mut checked = Checked::unread(unread.into());
        checked.verdict.report(findings);
        Ok((checked, None))
    }
}

/// Two mods with one name would write over each other's outputs.
fn refuse_same_names(mods: &mut [&mut Checked]) {
    let names = |checked: &Checked| [fold(&checked.summary.name), fold(&checked.summary.stem())];
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, checked) in mods.iter().enumerate() {
        for name in names(checked) {
            holders.entry(name).or_default().push(at);
        }
    }
    for at in 0..mods.len() {
        let sharing = names(mods[at]).into_iter().flat_map(|name| &holders[&name]);
        let Some(&other) = sharing.filter(|other| **other != at).min() else { continue };
        let other = &mods[other].summary;
        let message =
            format!("the mod in `{}` is called `{}` too", other.folder.display(), other.name);
        let place = mods[at]
            .summary
            .config
            .name
            .as_ref()
            .map_or_else(|| Place::file("."), |name| name.at.clone());
        mods[at].verdict.report([BAD_NAME
            .at(place, message)
            .help("give one of them another `name` in its modpacker.toml")]);
    }
}
