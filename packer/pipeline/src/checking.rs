//! Checks mods on the disk. Nothing is written.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::rules::BAD_NAME;
use modpacker_analysis::{Checked, Error, Finding, Options, Place, Workspace, config};
use modpacker_core::fold;

use crate::cache::Cache;
use crate::destination::Destination;
use crate::disk::DiskVfs;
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

/// The workspace of the one mod in `folder`.
pub fn open_workspace(folder: &Path, options: &Options) -> Result<Workspace, Error> {
    match config::members(&DiskVfs, &options.games, folder).and_then(Result::ok).as_deref() {
        None => Workspace::open(Arc::new(DiskVfs), folder, options.clone()),
        Some([member]) => Workspace::open(Arc::new(DiskVfs), member, options.clone()),
        Some(_) => Err(Error::Usage(format!(
            "`{}` holds several mods: name one of them",
            folder.display()
        ))),
    }
}

/// Adds the findings about the Workshop bundle that a release of `checked` would have.
pub fn check_bundle(checked: &mut Checked, pack: &PackOptions) -> Result<(), Error> {
    let Checked { summary, verdict, .. } = checked;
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
        refuse_same_names(
            &mut mods.iter_mut().flatten().map(|(checked, _)| checked).collect::<Vec<_>>(),
        );
        mods
    }

    fn one(&mut self, folder: &Path) -> Result<(Checked, Option<Pending>), Error> {
        let fresh = Workspace::open(Arc::new(DiskVfs), folder, self.options.clone())?;
        let unread = fresh.unread();
        let default = PackOptions::default();
        let pack = self.pack.unwrap_or(&default);
        let destination = Destination::of(&unread, pack)?;
        let cache_file = destination.cache_file().filter(|_| self.pack.is_some());
        let old = cache_file.as_deref().map(Cache::load).unwrap_or_default();

        let kept = self.workspaces.remove(folder).filter(|kept| kept.unread().root == unread.root);
        let mut workspace = kept.unwrap_or_else(|| fresh.restored(&old.workspace));
        workspace.refresh();
        let mut checked = workspace.check(self.observer)?;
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
