//! Waits for a mod to change.
//!
//! It lists the files again and again instead of asking the system for events. A listing is cheap,
//! and it is the scan's own: so an atomic save, a removed folder and a network drive need no special
//! care, and our outputs, which no scan sees, cannot start another build.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use modpacker_analysis::{Options, Purpose, config, fingerprint};
use modpacker_format::Hash;

use crate::checking::{Aborted, Checker, Workspaces};
use crate::disk::DiskVfs;
use crate::observer::Observer;
use crate::options::PackOptions;
use crate::run::{Outcome, run_with};

const PAUSE: Duration = Duration::from_millis(150);
/// A huge mod is listed less often, so that watching takes a twentieth of a core at most.
const IDLE_FACTOR: u32 = 20;

pub struct Watcher<'a> {
    folders: &'a [PathBuf],
    options: Options,
    built: Option<Vec<Hash>>,
    workspaces: Workspaces,
}

impl<'a> Watcher<'a> {
    pub fn new(folders: &'a [PathBuf], options: Options) -> Self {
        Self {
            folders,
            options: Options { purpose: Purpose::Watch, ..options },
            built: None,
            workspaces: Workspaces::new(),
        }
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
            std::thread::sleep(if seen == self.built {
                PAUSE.max(started.elapsed() * IDLE_FACTOR)
            } else {
                PAUSE / 3
            });
        }
    }

    pub fn run(
        &mut self,
        pack: Option<&PackOptions>,
        observer: &dyn Observer,
    ) -> Vec<Result<Outcome, Aborted>> {
        let Self { options, workspaces, .. } = self;
        run_with(Checker { options, pack, observer, workspaces }, self.folders)
    }

    fn fingerprint(&self) -> Vec<Hash> {
        let games = &self.options.games;
        let members = |folder: &PathBuf| {
            config::members(&DiskVfs, games, folder)
                .and_then(Result::ok)
                .unwrap_or_else(|| vec![folder.clone()])
        };
        self.folders
            .iter()
            .flat_map(members)
            .map(|member| fingerprint(&DiskVfs, games, &member, self.options.game.as_ref()))
            .collect()
    }
}
