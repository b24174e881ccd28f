//! One call of `check` or `pack`, over any number of mods.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use modpacker_games::fold;

use crate::cache::Cache;
use crate::release::{self, Destination};
use crate::rules::BAD_NAME;
use crate::{Error, Mod, Observer, Options, PackOptions, Place, Written, config, workshop};

/// Parsers recurse up to their nesting limits, and Windows gives a main thread only 1 MB.
const STACK: usize = 32 << 20;

pub struct Outcome {
    pub checked: Mod,
    /// `None` for a check, and for a mod that does not pass.
    pub written: Option<Written>,
}

/// A mod whose build could not go on.
pub struct Aborted {
    pub folder: PathBuf,
    /// If it got as far as being checked.
    pub checked: Option<Box<Mod>>,
    pub error: Error,
}

impl From<Aborted> for Error {
    fn from(aborted: Aborted) -> Self {
        aborted.error
    }
}

/// Runs `work` with a thread pool of its own: one thread a core, unless `jobs` says otherwise.
pub fn with_threads<T: Send>(
    jobs: Option<usize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK).build();
    Ok(pool.map_err(|error| Error::Usage(format!("cannot start threads: {error}")))?.install(work))
}

/// Checks each mod, or each member of a repository, and with `pack` releases those that pass.
/// One that fails does not stop the others.
pub fn run(
    folders: &[PathBuf],
    options: &Options,
    pack: Option<&PackOptions>,
    observer: &dyn Observer,
) -> Vec<Result<Outcome, Aborted>> {
    run_remembering(folders, options, pack, observer, None)
}

/// What `watch` knows of each mod's files from its last check, by the mod's folder.
pub(crate) type Memory = HashMap<PathBuf, Cache>;

pub(crate) fn run_remembering(
    folders: &[PathBuf],
    options: &Options,
    pack: Option<&PackOptions>,
    observer: &dyn Observer,
    mut memory: Option<&mut Memory>,
) -> Vec<Result<Outcome, Aborted>> {
    let mut check = |folder: &Path| {
        let mut checked = Mod::unread(folder, options)?;
        let destination = Destination::of(&checked, pack.unwrap_or(&PackOptions::default()))?;
        let cache = destination
            .cache_file()
            .filter(|_| pack.is_some())
            .map(|file| Cache::load(&file))
            .unwrap_or_default();
        let remembered = memory.as_ref().and_then(|memory| memory.get(folder));
        checked.check(options, remembered.unwrap_or(&cache), observer)?;
        if let Some(bundle) = destination.bundle(&checked) {
            workshop::check(&mut checked, &bundle);
        }
        if let Some(memory) = &mut memory {
            memory.insert(folder.into(), Cache::of_sources(&checked));
        }
        Ok((checked, Some((destination, cache))))
    };
    let unchecked = |folder: &Path, error| Aborted { folder: folder.into(), checked: None, error };
    let mut mods = Vec::new();
    let mut seen = HashSet::new();
    for folder in folders {
        match config::members(folder).unwrap_or_else(|| Ok(vec![folder.clone()])) {
            Ok(members) => {
                let new = |member: &&PathBuf| {
                    seen.insert(dunce::canonicalize(member).unwrap_or_else(|_| member.into()))
                };
                mods.extend(
                    members
                        .iter()
                        .filter(new)
                        .map(|member| check(member).map_err(|error| unchecked(member, error))),
                );
            }
            Err(findings) => mods.push(
                Mod::unread(folder, options).map_err(|error| unchecked(folder, error)).map(
                    |mut repository| {
                        repository.report(findings);
                        (repository, None)
                    },
                ),
            ),
        }
    }
    let mut checked: Vec<_> = mods.iter_mut().flatten().map(|(checked, ..)| checked).collect();
    refuse_namesakes(&mut checked);
    let sources: Vec<_> = checked.iter().flat_map(|checked| checked.roots.clone()).collect();

    let release = |(mut checked, destination): (Mod, Option<(Destination, Cache)>)| {
        let written = match pack.zip(destination).filter(|_| checked.passes()) {
            Some((pack, (destination, cache))) => {
                release::release(&mut checked, &destination, pack, &sources, cache, observer)
            }
            None => Ok(None),
        };
        match written {
            Ok(written) => Ok(Outcome { checked, written }),
            Err(error) => Err(Aborted {
                folder: checked.folder.clone(),
                checked: Some(checked.into()),
                error,
            }),
        }
    };
    mods.into_iter().map(|checked| checked.and_then(release)).collect()
}

/// Two mods with one name would write over each other's outputs.
fn refuse_namesakes(mods: &mut [&mut Mod]) {
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, checked) in mods.iter().enumerate() {
        for name in HashSet::from([fold(&checked.name), fold(&checked.stem())]) {
            holders.entry(name).or_default().push(at);
        }
    }
    for at in 0..mods.len() {
        let sharing = [fold(&mods[at].name), fold(&mods[at].stem())]
            .into_iter()
            .flat_map(|name| holders[&name].clone());
        if let Some(other) = sharing.filter(|other| *other != at).min() {
            let message = format!(
                "the mod in `{}` is called `{}` too",
                mods[other].folder.display(),
                mods[other].name
            );
            let place = mods[at]
                .config
                .name
                .as_ref()
                .map_or_else(|| Place::file("."), |name| name.at.clone());
            mods[at].report([BAD_NAME
                .at(place, message)
                .help("give one of them another `name` in its modpacker.toml")]);
        }
    }
}
