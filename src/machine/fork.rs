//! Two tasks side by side, on threads that stay awake between one pair and the next.
//!
//! A rayon thread falls asleep some microseconds after its last task. Waking it takes about forty,
//! which is longer than many steps of a recurrence. So a thread that waits here keeps looking for
//! work a little longer, as OpenMP's do, but only while the call that it served is going on. None of
//! this bears on which tasks run.

use super::call::Call;
use super::heartbeat::{self, Heartbeat};
use super::on_exit::OnExit;
use rayon::Yield;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a thread looks for work before it may sleep. Waking it takes under a tenth of this.
const PATIENCE: Duration = Duration::from_micros(500);

/// A thread stops lingering after this long even if tasks keep coming, because it may have taken up
/// lingering in the middle of other work, which cannot go on until it stops.
const LONGEST_LINGER: Duration = Duration::from_millis(20);

thread_local! {
    /// Whether this thread is within a fork, or is lingering already.
    static IS_ENGAGED: Cell<bool> = const { Cell::new(false) };
}

/// Runs both tasks, the second on another thread if one is free.
pub(super) fn fork(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    let Some(heartbeat) = Heartbeat::current() else { return join(first, second, None) };
    // The heartbeat goes with the two tasks, and not with whatever else a waiting thread picks up.
    let mut first = || Heartbeat::during(Some(heartbeat.clone()), &mut *first);
    let mut second = || Heartbeat::during(Some(heartbeat.clone()), &mut *second);
    heartbeat::paused(|| join(&mut first, &mut second, Some(&heartbeat.call)));
}

fn join(
    first: &mut (dyn FnMut() + Send),
    second: &mut (dyn FnMut() + Send),
    call: Option<&Arc<Call>>,
) {
    let is_running_elsewhere = AtomicBool::new(false);
    rayon::join_context(
        |_| {
            engaged(&mut || {
                first();
                help_while(&|| is_running_elsewhere.load(Relaxed));
            })
        },
        |context| {
            is_running_elsewhere.store(context.migrated(), Relaxed);
            let finish = OnExit(|| is_running_elsewhere.store(false, Relaxed));
            engaged(second);
            drop(finish);
            if let Some(call) = call.filter(|_| context.migrated() && !IS_ENGAGED.get()) {
                linger(Arc::clone(call));
            }
        },
    );
}

/// Runs `task` with this thread marked as engaged, so that it does not start to linger meanwhile.
fn engaged(task: &mut dyn FnMut()) {
    let was_engaged = IS_ENGAGED.replace(true);
    let _restore = OnExit(|| IS_ENGAGED.set(was_engaged));
    task();
}

/// Leaves this thread a task that keeps it awake. Any other thread that takes the task drops it.
fn linger(call: Arc<Call>) {
    let owner = rayon::current_thread_index();
    rayon::spawn(move || {
        if rayon::current_thread_index() == owner && !IS_ENGAGED.get() {
            let began = Instant::now();
            engaged(&mut || help_while(&|| !call.is_over() && began.elapsed() < LONGEST_LINGER));
        }
    });
}

/// Runs the pool's tasks while `is_waiting`, or until there has been none for a while.
fn help_while(is_waiting: &dyn Fn() -> bool) {
    let mut idle_since = None;
    while is_waiting() {
        if rayon::yield_now() == Some(Yield::Executed) {
            idle_since = None;
        } else if idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return;
        } else {
            // On a crowded machine, the thread that has the work may need this core.
            std::thread::yield_now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    fn fibonacci(n: u32) -> u64 {
        if n < 2 {
            return n.into();
        }
        let (mut last, mut before) = (0, 0);
        fork(&mut || last = fibonacci(n - 1), &mut || before = fibonacci(n - 2));
        last + before
    }

    #[test]
    fn nested_forks_run_each_task_once_in_a_pool_of_any_size() {
        assert_eq!(fibonacci(20), 6765);
        for threads in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| fibonacci(22)), 17711);
        }
    }

    /// Keeps a task waiting in the pool until the `deadline`, or until `is_over` is set.
    fn keep_busy(deadline: Instant, is_over: Arc<AtomicBool>) {
        if Instant::now() < deadline && !is_over.load(Relaxed) {
            rayon::spawn(move || keep_busy(deadline, is_over));
        }
    }

    #[test]
    fn a_lingering_thread_returns_to_its_own_work_in_a_pool_that_is_never_idle() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let deadline = Instant::now() + Duration::from_secs(10);
        let is_over = Arc::new(AtomicBool::new(false));
        pool.install(|| {
            keep_busy(deadline, Arc::clone(&is_over));
            linger(Arc::default());
            // A thread takes its newest task first, which is the one that lingers.
            assert_eq!(rayon::yield_now(), Some(Yield::Executed));
            is_over.store(true, Relaxed);
        });
        assert!(Instant::now() < deadline);
    }

    #[test]
    fn no_thread_lingers_for_a_call_that_is_over() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let tasks_taken_up = |has_ended: bool| {
            let (call, was_taken_up) =
                (Arc::new(Call::default()), Arc::new(AtomicBool::new(false)));
            pool.install(|| {
                let flag = Arc::clone(&was_taken_up);
                rayon::spawn(move || flag.store(true, Relaxed));
                linger(Arc::clone(&call));
                if has_ended {
                    call.end();
                }
                // Only a thread that lingers goes on to the task that was queued before.
                rayon::yield_now();
                was_taken_up.load(Relaxed)
            })
        };
        assert!(!tasks_taken_up(true));
        assert!(tasks_taken_up(false));
    }

    #[test]
    fn a_panic_on_either_side_reaches_the_caller() {
        assert!(std::panic::catch_unwind(|| fork(&mut || panic!(), &mut || ())).is_err());
        assert!(std::panic::catch_unwind(|| fork(&mut || (), &mut || panic!())).is_err());
    }
}
