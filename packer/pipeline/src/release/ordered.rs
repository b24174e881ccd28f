//! Works on items in parallel and hands on the results in order, in bounded memory.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

/// No new item is started while those that wait for their turn weigh more than this.
const BUDGET: u64 = 16 << 20;

struct Queue<R, E> {
    next: usize,
    /// The items that were started and not yet handed on, in order, each with its weight.
    started: VecDeque<(u64, Option<R>)>,
    weight: u64,
    failure: Option<E>,
    panicked: bool,
}

/// Tells the other threads of a panic, or they would wait for its item for ever.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

/// `work` must not use the thread pool itself, since every thread of it is in here.
pub(super) fn map_in_order<T: Sync, R: Send, E: Send>(
    items: &[T],
    weight: impl Fn(&T) -> u64 + Sync,
    work: impl Fn(&T) -> Result<R, E> + Sync,
    sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let state = Mutex::new((
        Queue { next: 0, started: VecDeque::new(), weight: 0, failure: None, panicked: false },
        Some(sink),
    ));
    let room = Condvar::new();
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    rayon::broadcast(|_| {
        let _alarm = OnPanic(|| {
            lock().0.panicked = true;
            room.notify_all();
        });
        let mut guard = lock();
        while guard.0.failure.is_none() && !guard.0.panicked {
            let (queue, idle_sink) = &mut *guard;
            let ready = queue.started.front().is_some_and(|(_, result)| result.is_some());
            let outcome = if let Some(mut sink) = idle_sink.take_if(|_| ready) {
                let Some((weight, Some(result))) = queue.started.pop_front() else {
                    unreachable!("it is ready")
                };
                drop(guard);
                let outcome = sink(result);
                guard = lock();
                guard.0.weight -= weight;
                guard.1 = Some(sink);
                room.notify_all();
                outcome
            } else if queue.next == items.len() {
                // Whoever finishes the first waiting item, or holds the sink, hands on the rest.
                break;
            } else if queue.weight > BUDGET {
                guard = room.wait(guard).unwrap_or_else(PoisonError::into_inner);
                Ok(())
            } else {
                let (at, item) = (queue.next, &items[queue.next]);
                queue.next += 1;
                queue.weight += weight(item);
                queue.started.push_back((weight(item), None));
                drop(guard);
                let result = work(item);
                guard = lock();
                let Queue { next, started, .. } = &mut guard.0;
                let slot = started.len() - (*next - at);
                result.map(|result| started[slot].1 = Some(result))
            };
            if let Err(error) = outcome {
                guard.0.failure.get_or_insert(error);
                room.notify_all();
            }
        }
    });
    lock().0.failure.take().map_or(Ok(()), Err)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    fn on_four_threads<R: Send>(body: impl FnOnce() -> R + Send) -> R {
        rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(body)
    }

    fn items() -> Vec<usize> {
        (0..200).collect()
    }

    #[test]
    fn results_come_in_order_though_the_first_is_the_slowest() {
        let (last_has_started, mut results) = (Barrier::new(2), Vec::new());
        let work = |&item: &usize| {
            if item == 0 || item == 199 {
                last_has_started.wait();
            }
            Ok::<_, ()>(item)
        };
        let sink = |item| {
            results.push(item);
            Ok(())
        };
        on_four_threads(|| map_in_order(&items(), |_| 1, work, sink)).unwrap();
        assert_eq!(results, items());
    }

    #[test]
    fn no_item_starts_while_the_budget_is_used_up() {
        let waiting = AtomicUsize::new(0);
        let work = |_: &usize| {
            let earlier = waiting.fetch_add(1, SeqCst);
            std::thread::yield_now();
            if earlier < 2 { Ok(()) } else { Err("over the budget") }
        };
        let sink = |()| {
            waiting.fetch_sub(1, SeqCst);
            Ok(())
        };
        assert_eq!(on_four_threads(|| map_in_order(&items(), |_| BUDGET, work, sink)), Ok(()));
    }

    #[test]
    fn a_failure_in_either_half_stops_the_work() {
        for failing_half in ["work", "sink"] {
            let fails =
                |half, item| if (half, item) == (failing_half, 7) { Err(half) } else { Ok(item) };
            let mut results = Vec::new();
            let sink = |item| fails("sink", item).map(|item| results.push(item));
            let work = |&item: &usize| fails("work", item);
            assert_eq!(
                on_four_threads(|| map_in_order(&items(), |_| BUDGET, work, sink)),
                Err(failing_half)
            );
            assert!(items()[..7].starts_with(&results), "{results:?}");
        }
    }

    #[test]
    #[should_panic = "in the work"]
    fn a_panic_leaves_no_thread_waiting() {
        let work = |&item: &usize| if item == 3 { panic!("in the work") } else { Ok::<_, ()>(()) };
        let _ = on_four_threads(|| map_in_order(&items(), |_| BUDGET, work, Ok));
    }
}
