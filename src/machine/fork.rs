//! Two tasks side by side, on threads that stay awake between one pair and the next.
//!
//! A rayon thread falls asleep some microseconds after its last task. Waking it takes about forty,
//! which is longer than many steps of a recurrence. So a thread that waits here keeps looking for
//! work a little longer, as OpenMP's do. None of this bears on which tasks run.

use super::heartbeat::Heartbeat;
use rayon::Yield;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a thread looks for work before it may sleep. Waking then costs under a tenth.
const PATIENCE: Duration = Duration::from_micros(500);

thread_local! {
    /// Whether this thread is within a fork, or is lingering already.
    static IS_ENGAGED: Cell<bool> = const { Cell::new(false) };
}

/// Runs both tasks, the second on another thread if one is free.
pub(super) fn fork(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    let Some(heartbeat) = Heartbeat::current() else { return join(first, second) };
    // The heartbeat goes with the two tasks, and not with whatever else a waiting thread picks up.
    let mut first = || Heartbeat::during(Some(heartbeat.clone()), first);
    let mut second = || Heartbeat::during(Some(heartbeat.clone()), second);
    Heartbeat::during(None, &mut || join(&mut first, &mut second));
}

fn join(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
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
            engaged(second);
            is_running_elsewhere.store(false, Relaxed);
            if context.migrated() && !IS_ENGAGED.get() {
                linger();
            }
        },
    );
}

fn engaged(task: &mut dyn FnMut()) {
    struct RestoreEngaged(bool);
    impl Drop for RestoreEngaged {
        fn drop(&mut self) {
            IS_ENGAGED.set(self.0);
        }
    }
    let _restore = RestoreEngaged(IS_ENGAGED.replace(true));
    task();
}

/// Leaves this thread a task that keeps it awake. Any other thread that takes the task drops it.
fn linger() {
    let owner = rayon::current_thread_index();
    rayon::spawn(move || {
        if rayon::current_thread_index() == owner && !IS_ENGAGED.get() {
            engaged(&mut || help_while(&|| true));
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

    #[test]
    fn a_panic_on_either_side_reaches_the_caller() {
        assert!(std::panic::catch_unwind(|| fork(&mut || panic!(), &mut || ())).is_err());
        assert!(std::panic::catch_unwind(|| fork(&mut || (), &mut || panic!())).is_err());
    }
}
