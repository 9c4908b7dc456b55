//! How long work says how far it has come, and learns that it should stop.

pub(crate) use crate::machine::heartbeat::Interrupted;
use crate::report::{size, span};
use crate::{Error, ErrorKind, Event, Options};

impl From<Interrupted> for Error {
    fn from(reason: Interrupted) -> Self {
        let (what, limit, setting) = match reason {
            Interrupted::Cancelled => return Self::new(ErrorKind::Cancelled, "cancelled"),
            Interrupted::OutOfTime(limit) => ("time", span(limit.as_secs_f64()), "max_time"),
            Interrupted::OutOfMemory(limit) => ("memory", size(limit as f64), "max_memory"),
        };
        Self::limit(format!(
            "the work was stopped, because it needs much more {what} than was estimated, \
             and the limit is {limit} (`Options::{setting}`)"
        ))
    }
}

/// A part of a stage's work. A long loop reports through it at least every tenth of a second.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    options: Option<&'a Options>,
    stage: &'static str,
    start: f64,
    share: f64,
}

impl<'a> Progress<'a> {
    /// The whole of the named stage.
    pub(crate) fn of(options: &'a Options, stage: &'static str) -> Self {
        Self { options: Some(options), stage, start: 0.0, share: 1.0 }
    }

    /// For a stage that cannot tell how far it has come, and reports only so that it can be stopped.
    pub(crate) fn unmeasured(options: &'a Options, stage: &'static str) -> Self {
        Self::of(options, stage).at(0.0)
    }

    /// For work that is too short to watch. It is never interrupted.
    pub(crate) fn none() -> Self {
        Self { options: None, stage: "", start: 0.0, share: 1.0 }
    }

    /// The `share` of this part that begins at `start`. Both are fractions of it.
    pub(crate) fn part(self, start: f64, share: f64) -> Self {
        Self { start: self.start + start * self.share, share: share * self.share, ..self }
    }

    /// Reports that this fraction of the part is done.
    pub(crate) fn report(self, done: f64) -> Result<(), Interrupted> {
        let Some(options) = self.options else { return Ok(()) };
        let share = (self.start + done * self.share).clamp(0.0, 1.0);
        options.hear(Event::Progress(self.stage, share))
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
        let (mut step, mut outcome) = (Some(step), None);
        self.watch(&mut || outcome = step.take().map(|step| step()))?;
        Ok(outcome.expect("the step has run"))
    }

    fn watch(self, step: &mut dyn FnMut()) -> Result<(), Interrupted> {
        let Some(options) = self.options else {
            step();
            return Ok(());
        };
        options.beating((self.stage, self.start.clamp(0.0, 1.0)), step)
    }

    /// Reports step `done` of `steps`, each costing in proportion to its number if numbers `grow`.
    #[inline]
    pub(crate) fn step(self, done: u64, steps: u64, grow: bool) -> Result<(), Interrupted> {
        /// With this many reports, work of a whole day still reports ten times a second.
        const REPORTS: u64 = 1 << 20;
        const MOST_STEPS_A_REPORT: u64 = 1 << 10;
        if !done.is_multiple_of((steps / REPORTS).clamp(1, MOST_STEPS_A_REPORT)) {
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
