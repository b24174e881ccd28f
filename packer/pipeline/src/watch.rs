//! Waits for a mod to change.
//!
//! It lists the files again and again instead of asking the system for events. A listing is cheap,
//! and it is the scan's own: so an atomic save, a removed folder and a network drive need no special
//! care, and our outputs, which no scan sees, cannot start another build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::config::{self, Config};
use crate::run::{Memory, run_remembering};
use crate::scan::scan;
use crate::{Aborted, Observer, Options, Outcome, PackOptions};

const PAUSE: Duration = Duration::from_millis(150);
/// A huge mod is listed less often, so that watching takes a twentieth of a core at most.
const IDLE_FACTOR: u32 = 20;

pub struct Watcher<'a> {
    folders: &'a [PathBuf],
    built: Option<u64>,
    memory: Memory,
}

impl<'a> Watcher<'a> {
    pub fn new(folders: &'a [PathBuf]) -> Self {
        Self { folders, built: None, memory: Memory::new() }
    }

    /// Returns at once the first time, and then whenever the files have changed and come to rest.
    pub fn wait(&mut self) {
        let mut seen = None;
        loop {
            let started = Instant::now();
            let now = Some(self.fingerprint());
            if self.built.is_none() || now != self.built && now == seen {
                self.built = now;
                return;
            }
            seen = now;
            std::thread::sleep(if now == self.built {
                PAUSE.max(started.elapsed() * IDLE_FACTOR)
            } else {
                PAUSE / 3
            });
        }
    }

    pub fn run(
        &mut self,
        options: &Options,
        pack: Option<&PackOptions>,
        observer: &dyn Observer,
    ) -> Vec<Result<Outcome, Aborted>> {
        run_remembering(self.folders, options, pack, observer, Some(&mut self.memory))
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for folder in self.folders {
            let members = config::members(folder)
                .and_then(Result::ok)
                .unwrap_or_else(|| vec![folder.clone()]);
            for member in members {
                list(&member, &mut hasher)
                    .iter()
                    .for_each(|dependency| drop(list(dependency, &mut hasher)));
            }
        }
        hasher.finish()
    }
}

/// Feeds `hasher` all that a build of `path` starts from, and gives what it depends on.
fn list(path: &Path, hasher: &mut DefaultHasher) -> Vec<PathBuf> {
    let root = dunce::canonicalize(path).unwrap_or_default();
    if !root.is_dir() {
        root.metadata().map(|file| (file.len(), file.modified().ok())).ok().hash(hasher);
        return Vec::new();
    }
    root.ancestors().for_each(|folder| {
        config::find(folder).and_then(|file| std::fs::read(file).ok()).hash(hasher)
    });
    std::fs::read(root.join(crate::baseline::FILE_NAME)).ok().hash(hasher);
    let mut findings = Vec::new();
    let config = Config::load(&root, &mut findings);
    for file in scan(&root, &config, &mut findings).files {
        (file.path, file.source, file.size, file.touched).hash(hasher);
    }
    findings.iter().for_each(|finding| finding.message.hash(hasher));
    config.depends.into_iter().map(|dependency| dependency.value).collect()
}
