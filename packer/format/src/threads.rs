//! Shares work out among the cores.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

/// Does `work` on each of `jobs`, from the first, on at most `threads` threads. The results are in
/// the order of the jobs.
pub(crate) fn map<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    threads: usize,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    // To ask the system takes longer than most mods do to load.
    static CORES: OnceLock<usize> = OnceLock::new();
    if threads < 2 {
        return jobs.into_iter().map(work).collect();
    }
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get));

    let (jobs, done) = (Mutex::new(jobs.into_iter().enumerate()), Mutex::new(Vec::new()));
    let next = || jobs.lock().ok()?.next();
    let worker = || {
        while let Some((position, job)) = next() {
            let result = work(job);
            done.lock().unwrap_or_else(PoisonError::into_inner).push((position, result));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(cores) {
            // If the system gives no thread, this one does all the work.
            thread::Builder::new().spawn_scoped(scope, worker).ok();
        }
        worker();
    });

    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_unstable_by_key(|(position, _)| *position);
    done.into_iter().map(|(_, result)| result).collect()
}
