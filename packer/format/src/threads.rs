//! Shares work out among the cores.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread;

/// Does `work` on each of `jobs`, from the first, on at most `threads` threads. The results are in
/// the order of the jobs.
pub(crate) fn map<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    threads: usize,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    let mut all = Vec::with_capacity(jobs.len());
    in_order(jobs, threads, work, |done| all.push(done));
    all
}

/// The same, but this thread gives each result to `take` while the others go on.
pub(crate) fn in_order<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    threads: usize,
    work: impl Fn(Job) -> Done + Sync,
    mut take: impl FnMut(Done),
) {
    // To ask the system takes longer than most mods do to load.
    static CORES: OnceLock<usize> = OnceLock::new();
    if threads < 2 || cfg!(target_family = "wasm") {
        return jobs.into_iter().map(work).for_each(take);
    }
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get));

    let (count, jobs) = (jobs.len(), Mutex::new(jobs.into_iter().enumerate()));
    let do_next = || {
        let (position, job) = jobs.lock().ok()?.next()?;
        Some((position, work(job)))
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 1..threads.min(cores) {
            let sender = sender.clone();
            let worker =
                move || std::iter::from_fn(do_next).try_for_each(|it| sender.send(it).ok());
            // If the system gives no thread, this one does all the work.
            thread::Builder::new().spawn_scoped(scope, worker).ok();
        }
        drop(sender);

        let mut waiting = BTreeMap::new();
        for position in 0..count {
            while !waiting.contains_key(&position) {
                // It does a job itself rather than wait.
                let next =
                    receiver.try_recv().ok().or_else(do_next).or_else(|| receiver.recv().ok());
                // A worker has panicked, which the scope passes on.
                let Some((position, done)) = next else { return };
                waiting.insert(position, done);
            }
            take(waiting.remove(&position).expect("it has been waited for"));
        }
    });
}
