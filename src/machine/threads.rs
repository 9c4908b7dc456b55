//! Loops that use rayon only when the work repays waking a thread.
//!
//! The loops pass through one function that is not generic, so rayon is compiled once for them all.

use super::fork::fork;
use super::heartbeat::{self, Heartbeat};
use super::on_exit::OnExit;
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with all of these loops on the calling thread, so that no pool is started or woken.
pub(crate) fn alone<T>(work: impl FnOnce() -> T) -> T {
    let was_alone = IS_ALONE.replace(true);
    let _restore = OnExit(|| IS_ALONE.set(was_alone));
    work()
}

/// How many threads can really work at once: those of the pool, as far as the machine has cores.
pub(crate) fn usable() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    if IS_ALONE.get() { 1 } else { rayon::current_num_threads().min(*CORES.get_or_init(cores)) }
}

/// Runs `task` on each index under `count`, shared among the threads.
fn spread(count: usize, task: &(dyn Fn(usize) + Sync)) {
    /// Tasks may be uneven, so there are this many shares for each thread.
    const SHARES: usize = 16;
    if IS_ALONE.get() {
        return (0..count).for_each(task);
    }
    in_halves(0..count, (count / (SHARES * rayon::current_num_threads())).max(1), task);
}

/// Forks until at most `share` tasks are left, and runs those in order.
fn in_halves(tasks: Range<usize>, share: usize, task: &(dyn Fn(usize) + Sync)) {
    if tasks.len() <= share {
        let heartbeat = Heartbeat::current();
        return tasks.for_each(|at| {
            heartbeat.iter().for_each(|heartbeat| heartbeat.beat());
            task(at);
        });
    }
    let middle = tasks.start + tasks.len().div_ceil(2);
    let mut lower = || in_halves(tasks.start..middle, share, task);
    let mut upper = || in_halves(middle..tasks.end, share, task);
    fork(&mut lower, &mut upper);
}

/// The results of both closures, which may run side by side if `parallel` is set.
pub(crate) fn join<A: Send, B: Send>(
    parallel: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !parallel || IS_ALONE.get() {
        return (a(), b());
    }
    let (mut a, mut b, mut first, mut second) = (Some(a), Some(b), None, None);
    fork(&mut || first = a.take().map(|a| a()), &mut || second = b.take().map(|b| b()));
    first.zip(second).expect("a fork runs each task once")
}

/// Runs `there` on the pool, and meanwhile `here` on the calling thread.
pub(crate) fn alongside(there: &mut (dyn FnMut() + Send), here: &mut dyn FnMut()) {
    let heartbeat = Heartbeat::current();
    heartbeat::paused(|| {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| Heartbeat::during(heartbeat.clone(), there));
            Heartbeat::during(heartbeat.clone(), here);
        });
    });
}

/// Whether `holds` is true of every index under `count`.
pub(crate) fn all(parallel: bool, count: usize, holds: &(dyn Fn(usize) -> bool + Sync)) -> bool {
    if !parallel {
        return (0..count).all(holds);
    }
    let has_failed = AtomicBool::new(false);
    spread(count, &|at| {
        if !has_failed.load(Relaxed) && !holds(at) {
            has_failed.store(true, Relaxed);
        }
    });
    !has_failed.into_inner()
}

/// Calls `visit` on each item.
pub(crate) fn for_each<T: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T>,
    visit: impl Fn(T) + Sync,
) {
    if !parallel {
        return items.into_iter().for_each(visit);
    }
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    spread(items.len(), &|at| {
        let item = items[at].lock().ok().and_then(|mut item| item.take());
        visit(item.expect("each item is taken once"));
    });
}

/// Gives `take` each of `make(0)`, `make(1)` and so on, in order and on the calling thread, while
/// other threads make the next few.
pub(crate) fn pipeline<T: Send, E>(
    count: usize,
    make: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    const AHEAD_FOR_EACH_THREAD: usize = 4;
    if count < 2 || usable() == 1 {
        return (0..count).map(make).try_for_each(take);
    }
    let (group, mut ready) = (AHEAD_FOR_EACH_THREAD * usable(), Vec::new());
    for first in (0..count).step_by(group) {
        let (mut finished, mut taken) = (std::mem::take(&mut ready).into_iter(), Ok(()));
        alongside(
            &mut || ready = map(true, group.min(count - first), |at| make(first + at)),
            &mut || taken = finished.try_for_each(&mut take),
        );
        taken?;
    }
    ready.into_iter().try_for_each(take)
}

/// `make(0)`, `make(1)` and so on, `count` times.
pub(crate) fn map<T: Send>(
    parallel: bool,
    count: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    /// It is compiled once for each kind of result, and not for each caller.
    fn of_dyn<T: Send>(parallel: bool, count: usize, make: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
        if !parallel || count < 2 {
            return (0..count).map(make).collect();
        }
        let made = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
        spread(count, &|at| *made[at].lock().expect("no other task has it") = Some(make(at)));
        let result = |made: Mutex<Option<T>>| made.into_inner().ok().flatten();
        made.into_iter().map(|made| result(made).expect("each task has run")).collect()
    }
    of_dyn(parallel, count, &make)
}
