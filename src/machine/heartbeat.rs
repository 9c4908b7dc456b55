//! Stopping long work from within.
//!
//! One product, or one pass over a large graph, can take seconds, and neither returns errors. So while
//! work has a heartbeat, each task that it gives to a thread first asks whether to go on, and a long
//! loop asks now and then. If the answer is no, the work is unwound, as rust-analyzer cancels its
//! queries: rayon carries the unwinding across threads, and no part of a result can escape. It prints
//! nothing, and ends in [`Heartbeat::run`]. A program that aborts on panics is never unwound.

use super::call::Call;
use super::on_exit::OnExit;
use std::cell::RefCell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// The milliseconds between two questions.
const INTERVAL: u64 = 10;

/// Why the work must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupted {
    /// The caller has asked for it.
    Cancelled,
    /// It has run well past this limit.
    OutOfTime(Duration),
    /// It is about to outgrow so many bytes.
    OutOfMemory(u64),
}

/// Reports a stage and the share of it that is done, and fails if the work is to stop.
type Ask = dyn Fn(&str, f64) -> Result<(), Interrupted> + Send + Sync;

pub(crate) struct Heartbeat {
    pub(super) call: Arc<Call>,
    /// It is `None` if nobody can stop the work.
    ask: Option<Box<Ask>>,
    /// The work's own last report, which each beat repeats.
    latest: Mutex<(String, f64)>,
    began: Instant,
    /// When to ask next, in milliseconds from the start.
    next: AtomicU64,
    stopped: OnceLock<Interrupted>,
}

thread_local! {
    /// The heartbeat of the work that this thread is doing.
    static CURRENT: RefCell<Option<Arc<Heartbeat>>> = const { RefCell::new(None) };
}

impl Heartbeat {
    /// Runs `work`, which begins at this `share` of a `stage`, and unwinds it if `ask` fails.
    ///
    /// The work may call the user's code only when [`paused`], or that would be unwound too. It may use
    /// rayon only through [`super::threads`], since a thread that waits in rayon takes up other work.
    pub(crate) fn run(
        call: Arc<Call>,
        ask: Option<Box<Ask>>,
        (stage, share): (&str, f64),
        work: &mut dyn FnMut(),
    ) -> Result<(), Interrupted> {
        let heartbeat = Some(Arc::new(Self {
            call,
            latest: Mutex::new((if ask.is_some() { stage.into() } else { String::new() }, share)),
            ask: ask.filter(|_| cfg!(panic = "unwind")),
            began: Instant::now(),
            next: INTERVAL.into(),
            stopped: OnceLock::new(),
        }));
        catch_unwind(AssertUnwindSafe(|| Self::during(heartbeat, work)))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
    }

    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs `work` with this heartbeat, or with none.
    #[inline]
    pub(super) fn during<T>(heartbeat: Option<Arc<Self>>, work: impl FnOnce() -> T) -> T {
        let mut outer = CURRENT.replace(heartbeat);
        let _restore = OnExit(|| CURRENT.set(outer.take()));
        work()
    }

    /// Unwinds if the work is to stop.
    pub(super) fn beat(&self) {
        let Some(ask) = &self.ask else { return };
        let (now, next) = (self.began.elapsed().as_millis() as u64, self.next.load(Relaxed));
        if now >= next && self.next.compare_exchange(next, now + INTERVAL, Relaxed, Relaxed).is_ok()
        {
            let (stage, share) = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
            if let Err(reason) = paused(|| ask(&stage, share)) {
                self.stopped.get_or_init(|| reason);
            }
        }
        if let Some(&reason) = self.stopped.get() {
            resume_unwind(Box::new(reason));
        }
    }
}

/// The call that this thread is working for, if any.
pub(super) fn current_call() -> Option<Arc<Call>> {
    CURRENT.with_borrow(|heartbeat| heartbeat.as_ref().map(|beating| Arc::clone(&beating.call)))
}

/// Runs the user's code, which must never be unwound.
#[inline]
pub(crate) fn paused<T>(work: impl FnOnce() -> T) -> T {
    Heartbeat::during(None, work)
}

/// Notes how far the work has come, so that later beats do not report less.
pub(crate) fn note(stage: &str, share: f64) {
    CURRENT.with_borrow(|heartbeat| {
        // If another thread has the lock, its report is as good.
        if let Some(Ok(mut latest)) = heartbeat.as_ref().map(|beating| beating.latest.try_lock()) {
            if latest.0 != stage {
                stage.clone_into(&mut latest.0);
            }
            latest.1 = share;
        }
    });
}

/// For a loop whose every turn may take microseconds or more.
pub(crate) fn beat() {
    Heartbeat::current().iter().for_each(|heartbeat| heartbeat.beat());
}

/// For a loop of quick turns, which has come to this `span` of a list. It beats now and then.
#[inline(always)]
pub(crate) fn pulse(span: Range<usize>) {
    const ITEMS_PER_BEAT: usize = 1 << 14;
    #[cold]
    fn seldom() {
        beat();
    }
    if span.start / ITEMS_PER_BEAT != span.end / ITEMS_PER_BEAT {
        seldom();
    }
}

/// The same for a loop that has come to one item.
#[inline(always)]
pub(crate) fn pulse_at(index: usize) {
    pulse(index..index + 1);
}

/// The same for a reader that has passed this piece of a long text.
#[inline(always)]
pub(crate) fn pulse_over(piece: &str) {
    let start = piece.as_ptr().addr();
    pulse(start..start + piece.len());
}

/// The same items, with a pulse at each.
#[inline(always)]
pub(crate) fn pulsing<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    items.into_iter().enumerate().map(|(index, item)| {
        pulse_at(index);
        item
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::threads;

    fn cancelled(work: &mut dyn FnMut()) -> Result<(), Interrupted> {
        Heartbeat::run(
            Arc::default(),
            Some(Box::new(|_, _| Err(Interrupted::Cancelled))),
            ("", 0.0),
            work,
        )
    }

    fn wait_for_a_beat() {
        std::thread::sleep(Duration::from_millis(2 * INTERVAL));
    }

    #[test]
    fn paused_work_is_never_unwound() {
        let outcome = cancelled(&mut || {
            wait_for_a_beat();
            paused(beat);
        });
        assert_eq!(outcome, Ok(()));
    }

    #[test]
    fn a_beat_repeats_the_latest_report() {
        let (sender, heard) = std::sync::mpsc::channel();
        let ask = move |stage: &str, share| {
            sender.send((stage.to_owned(), share)).unwrap();
            Ok(())
        };
        let outcome =
            Heartbeat::run(Arc::default(), Some(Box::new(ask)), ("first", 0.0), &mut || {
                note("second", 0.5);
                wait_for_a_beat();
                beat();
            });
        assert_eq!((outcome, heard.recv()), (Ok(()), Ok(("second".into(), 0.5))));
    }

    #[test]
    fn work_alongside_the_caller_stops_too() {
        let outcome = cancelled(&mut || {
            wait_for_a_beat();
            threads::alongside(&mut beat, &mut || ());
        });
        assert_eq!(outcome, Err(Interrupted::Cancelled));
    }

    #[test]
    fn nested_tasks_stop_on_every_thread_and_later_work_is_untouched() {
        let done = AtomicU64::new(0);
        let outcome = cancelled(&mut || {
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
        let outcome = cancelled(&mut || {
            wait_for_a_beat();
            (0..1000).for_each(|at| pulse(1000 * at..1000 * (at + 1)));
        });
        assert_eq!(outcome, Err(Interrupted::Cancelled));
    }

    #[test]
    fn a_real_panic_is_not_taken_for_an_interruption() {
        assert!(catch_unwind(|| cancelled(&mut || panic!())).is_err());
    }
}
