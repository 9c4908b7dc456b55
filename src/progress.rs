//! How long work says how far it has come, and learns that it should stop.

pub(crate) use crate::machine::heartbeat::Interrupted;
use crate::machine::threads;
use crate::{Context, Event};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A part of a stage's work. A long loop reports through it at least every tenth of a second.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    context: Option<&'a Context>,
    stage: &'a str,
    start: f64,
    share: f64,
}

impl<'a> Progress<'a> {
    /// The whole of the named stage.
    pub(crate) fn of(context: &'a Context, stage: &'a str) -> Self {
        Self { context: Some(context), stage, start: 0.0, share: 1.0 }
    }

    /// For a stage that cannot tell how far it has come, and reports only so that it can be stopped.
    pub(crate) fn unmeasured(context: &'a Context, stage: &'a str) -> Self {
        Self::of(context, stage).at(0.0)
    }

    /// For work that is too short to watch. It is never interrupted.
    pub(crate) fn none() -> Self {
        Self { context: None, stage: "", start: 0.0, share: 1.0 }
    }

    /// The `share` of this part that begins at `start`. Both are fractions of it.
    pub(crate) fn part(self, start: f64, share: f64) -> Self {
        Self { start: self.start + start * self.share, share: share * self.share, ..self }
    }

    /// Reports that this fraction of the part is done.
    pub(crate) fn report(self, done: f64) -> Result<(), Interrupted> {
        let Some(context) = self.context else { return Ok(()) };
        let share = (self.start + done * self.share).clamp(0.0, 1.0);
        context.hear(Event::Progress(self.stage, share))
    }

    /// Reports the start of this part, and again every so often while one long `step` runs.
    #[inline]
    pub(crate) fn during<T>(self, step: impl FnOnce() -> T) -> Result<T, Interrupted> {
        self.report(0.0)?;
        self.meanwhile(step)
    }

    /// The same with no first report, so that a quick step is not heard of.
    #[inline]
    pub(crate) fn meanwhile<T>(self, step: impl FnOnce() -> T) -> Result<T, Interrupted> {
        match self.context {
            Some(context) => context.meanwhile((self.stage, self.start.clamp(0.0, 1.0)), step),
            None => Ok(step()),
        }
    }

    /// Calls `visit` on each item and reports it, until either is interrupted.
    pub(crate) fn try_for_each<T: Send>(
        self,
        parallel: bool,
        items: impl ExactSizeIterator<Item = T>,
        visit: impl Fn(T) -> Result<(), Interrupted> + Sync,
    ) -> Result<(), Interrupted> {
        let (count, begun, stopped) = (items.len(), AtomicUsize::new(0), OnceLock::new());
        threads::for_each(parallel, items, |item| {
            let done = begun.fetch_add(1, Relaxed) as f64 / count as f64;
            if stopped.get().is_none()
                && let Err(reason) = self.report(done).and_then(|()| visit(item))
            {
                stopped.get_or_init(|| reason);
            }
        });
        stopped.into_inner().map_or(Ok(()), Err)
    }

    /// Reports step `done` of `steps`, each costing in proportion to its number if numbers `grow`.
    #[inline]
    pub(crate) fn step(self, done: u64, steps: u64, grow: bool) -> Result<(), Interrupted> {
        /// With this many reports, work of a whole day still reports ten times a second.
        const REPORTS: u64 = 1 << 20;
        const MOST_STEPS_PER_REPORT: u64 = 1 << 10;
        if !done.is_multiple_of((steps / REPORTS).clamp(1, MOST_STEPS_PER_REPORT)) {
            return Ok(());
        }
        self.report((done as f64 / steps as f64).powi(1 + i32::from(grow)))
    }

    /// Reports that `left` of `bits` squarings remain, each twice the last if numbers `grow`.
    pub(crate) fn squaring(self, left: u64, bits: u64, grow: bool) -> Result<(), Interrupted> {
        self.at_squaring(left, bits, grow).report(0.0)
    }

    /// The part that stays at that share.
    pub(crate) fn at_squaring(self, left: u64, bits: u64, grow: bool) -> Self {
        self.at(if grow { 0.5f64.powf(left as f64) } else { 1.0 - left as f64 / bits as f64 })
    }

    /// The part that stays where this fraction is done.
    pub(crate) fn at(self, done: f64) -> Self {
        self.part(done, 0.0)
    }
}

/// Runs work that could be interrupted, for a caller that has nobody to report to.
#[inline]
pub(crate) fn unwatched<T>(work: impl FnOnce(Progress<'_>) -> Result<T, Interrupted>) -> T {
    work(Progress::none()).expect("work that nobody watches is never interrupted")
}
