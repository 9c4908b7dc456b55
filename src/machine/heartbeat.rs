//! Stopping one long step of arithmetic from within.
//!
//! A single product can take seconds, and the arithmetic returns no errors. But whatever is long is
//! cut into tasks for threads. So while a step has a heartbeat, each of its tasks first asks whether
//! to go on. If not, the step is unwound, as rust-analyzer cancels its queries: rayon carries the
//! unwinding across threads, and no part of a result can escape. It prints nothing, and ends in
//! [`Heartbeat::run`]. A program that aborts on panics waits for the step instead.

use super::on_exit::OnExit;
use crate::progress::Interrupted;
use std::cell::RefCell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// The milliseconds between two questions.
const INTERVAL: u64 = 20;

type Ask = dyn Fn() -> Result<(), Interrupted> + Send + Sync;

pub(crate) struct Heartbeat {
    ask: Box<Ask>,
    began: Instant,
    /// When to ask next, in milliseconds from the start.
    next: AtomicU64,
    stopped: OnceLock<Interrupted>,
}

thread_local! {
    /// The heartbeat of the step that this thread is working on.
    static CURRENT: RefCell<Option<Arc<Heartbeat>>> = const { RefCell::new(None) };
}

impl Heartbeat {
    /// Runs `step`, and unwinds it if `ask` fails.
    ///
    /// The step must not call the user's code, which would be unwound too. Nor may it use rayon
    /// directly, since a thread that waits there would run other work under this heartbeat.
    pub(crate) fn run(ask: Box<Ask>, step: &mut dyn FnMut()) -> Result<(), Interrupted> {
        let (began, next, stopped) = (Instant::now(), INTERVAL.into(), OnceLock::new());
        let heartbeat =
            cfg!(panic = "unwind").then(|| Arc::new(Self { ask, began, next, stopped }));
        catch_unwind(AssertUnwindSafe(|| Self::during(heartbeat, step)))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
    }

    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs `work` with this heartbeat, or with none.
    pub(super) fn during(heartbeat: Option<Arc<Self>>, work: &mut dyn FnMut()) {
        let mut outer = CURRENT.replace(heartbeat);
        let _restore = OnExit(|| CURRENT.set(outer.take()));
        work();
    }

    /// Unwinds if the step is to stop.
    pub(super) fn beat(&self) {
        let (now, next) = (self.began.elapsed().as_millis() as u64, self.next.load(Relaxed));
        if now >= next && self.next.compare_exchange(next, now + INTERVAL, Relaxed, Relaxed).is_ok()
        {
            Self::during(None, &mut || {
                if let Err(reason) = (self.ask)() {
                    self.stopped.get_or_init(|| reason);
                }
            });
        }
        if let Some(&reason) = self.stopped.get() {
            resume_unwind(Box::new(reason));
        }
    }
}

/// For a long loop on one thread, which has come to this `span` of a list. It beats now and then.
#[inline(always)]
pub(crate) fn pulse(span: Range<usize>) {
    const ITEMS_A_BEAT: usize = 1 << 16;
    #[cold]
    fn beat() {
        Heartbeat::current().iter().for_each(|heartbeat| heartbeat.beat());
    }
    if span.start / ITEMS_A_BEAT != span.end / ITEMS_A_BEAT {
        beat();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::threads;
    use std::time::Duration;

    #[test]
    fn nested_tasks_stop_on_every_thread_and_later_work_is_untouched() {
        let done = AtomicU64::new(0);
        let outcome = Heartbeat::run(Box::new(|| Err(Interrupted::Cancelled)), &mut || {
            threads::for_each(true, 0..4, |_| {
                threads::for_each(true, 0..1000, |_| {
                    std::thread::sleep(Duration::from_millis(INTERVAL));
                    done.fetch_add(1, Relaxed);
                });
            });
        });
        assert_eq!(outcome, Err(Interrupted::Cancelled));
        assert!(done.into_inner() < 4000);
        assert_eq!(threads::map(true, 100, |_| Heartbeat::current().is_none()), [true; 100]);
    }

    #[test]
    fn a_loop_on_one_thread_stops_at_a_pulse() {
        let outcome = Heartbeat::run(Box::new(|| Err(Interrupted::Cancelled)), &mut || {
            std::thread::sleep(Duration::from_millis(2 * INTERVAL));
            (0..1000).for_each(|at| pulse(1000 * at..1000 * (at + 1)));
        });
        assert_eq!(outcome, Err(Interrupted::Cancelled));
    }

    #[test]
    fn a_real_panic_is_not_taken_for_an_interruption() {
        assert!(catch_unwind(|| Heartbeat::run(Box::new(|| Ok(())), &mut || panic!())).is_err());
    }
}
