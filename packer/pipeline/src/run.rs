//! One call of `check` or `pack`, over any number of mods.

use std::fmt::Display;
use std::path::PathBuf;
use std::thread;

use modpacker_analysis::{Checked, Error, Options};

use crate::checking::{Aborted, Checker, Pending, Workspaces};
use crate::observer::Observer;
use crate::options::PackOptions;
use crate::release::{self, Written};

/// Parsers recurse up to their nesting limits, and Windows gives a main thread only 1 MB.
const STACK: usize = 32 << 20;

pub struct Outcome {
    pub checked: Checked,
    /// `None` for a check, and for a mod that does not pass.
    pub written: Option<Written>,
}

/// Runs `work` with a thread pool of its own: one thread a core, unless `jobs` says otherwise.
pub fn with_threads<T: Send>(
    jobs: Option<usize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK).build();
    let failure = |error: &dyn Display| Error::Usage(format!("cannot start threads: {error}"));
    let pool = pool.map_err(|error| failure(&error))?;

    // The caller may be a worker of another pool. That would take more of its pool's jobs while it
    // waits in `install`, and so start all of its builds at once.
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        let done = waiter.map_err(|error| failure(&error))?.join();
        Ok(done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Checks each mod, or each member of a repository, and with `pack` releases those that pass.
/// One that fails does not stop the others.
pub fn run(
    folders: &[PathBuf],
    options: &Options,
    pack: Option<&PackOptions>,
    observer: &dyn Observer,
) -> Vec<Result<Outcome, Aborted>> {
    run_with(Checker { options, pack, observer, workspaces: &mut Workspaces::new() }, folders)
}

pub(crate) fn run_with(mut checker: Checker, folders: &[PathBuf]) -> Vec<Result<Outcome, Aborted>> {
    let mods = checker.all(folders);
    let sources: Vec<_> =
        mods.iter().flatten().flat_map(|(checked, _)| checked.summary.roots.clone()).collect();
    let release = |(mut checked, pending): (Checked, Option<Pending>)| {
        let (Some(pack), Some(pending), true) = (checker.pack, pending, checked.verdict.passes())
        else {
            return Ok(Outcome { checked, written: None });
        };
        match release::release(&mut checked, pending, pack, &sources, checker.observer) {
            Ok(written) => Ok(Outcome { checked, written }),
            Err(error) => Err(Aborted {
                folder: checked.summary.folder.clone(),
                checked: Some(checked.into()),
                error,
            }),
        }
    };
    mods.into_iter().map(|checked| checked.and_then(release)).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rayon::prelude::*;

    #[test]
    fn a_pool_of_one_thread_runs_one_build_at_a_time() {
        let running = AtomicUsize::new(0);
        let build = |_| {
            let others = running.fetch_add(1, Ordering::SeqCst);
            super::with_threads(Some(1), || ()).unwrap();
            running.fetch_sub(1, Ordering::SeqCst);
            others
        };

        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let most = pool.install(|| (0..16).into_par_iter().with_max_len(1).map(build).max());
        assert_eq!(most, Some(0));
    }
}
