//! What one call draws on: the user's options, its budget, and those who hear of it.

use crate::budget::{Budget, Limits};
use crate::machine::heartbeat::{self, Heartbeat, Interrupted};
use crate::report::{rough, size, span};
use crate::{Error, ErrorKind, Event, Options, Plan, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub(crate) options: Options,
    /// Every phase and part of the call draws on the same one.
    budget: Arc<Budget>,
    /// What had been spent when this limit on time began to count.
    head_start: Duration,
}

impl Default for Context {
    fn default() -> Self {
        Self::new(&Options::new())
    }
}

impl Context {
    /// The context of a call that begins now.
    pub(crate) fn new(options: &Options) -> Self {
        let budget = Budget::new(options.since.unwrap_or_else(Instant::now));
        Self { options: options.clone(), budget: Arc::new(budget), head_start: Duration::ZERO }
    }

    /// The same call, under other options.
    pub(crate) fn with(&self, change: impl FnOnce(Options) -> Options) -> Self {
        Self { options: change(self.options.clone()), budget: Arc::clone(&self.budget), ..*self }
    }

    /// The options for a public function that serves this call, and has what is left of its time.
    pub(crate) fn delegated(&self) -> Options {
        self.options.clone().since(self.budget.began() + self.head_start)
    }

    /// The context of work that serves a larger answer. It reports progress and can be cancelled,
    /// but it announces no plan and is not verified.
    pub(crate) fn for_a_part(&self) -> Self {
        self.with(|whole| {
            let part = Options { verify: false, compare: false, observer: None, ..whole.clone() };
            if whole.observer.is_none() {
                return part;
            }
            part.on_progress(move |stage, share| whole.pass_on(Event::Progress(stage, share)))
        })
    }

    /// The same, but the part is verified if the whole is to be.
    pub(crate) fn for_a_verified_part(&self) -> Self {
        self.for_a_part().with(|part| part.verify(self.options.verify))
    }

    /// The context of a part that is refused if it would take over so many seconds, or more than
    /// are left.
    pub(crate) fn for_a_brief_part(&self, seconds: f64) -> Self {
        let limit = Duration::from_secs_f64(seconds.min(self.seconds_limit()));
        Self {
            head_start: self.budget.spent(),
            ..self.for_a_part().with(|part| part.max_time(limit))
        }
    }

    /// The same options with a new budget, and with this limit on time unless they have one.
    pub(crate) fn afresh(&self, max_time: Option<Duration>) -> Self {
        let max_time = self.options.max_time.or(max_time);
        Self::new(&Options { max_time, since: None, compare: false, ..self.options.clone() })
    }

    /// Whether anybody hears of plans and timings.
    pub(crate) fn is_observed(&self) -> bool {
        self.options.observer.is_some()
    }

    /// Whether anybody may want to stop the work in the middle of a step.
    pub(crate) fn is_watched(&self) -> bool {
        self.options.observer.is_some()
            || self.options.watcher.is_some()
            || self.options.max_time.is_some()
    }

    /// Passes an event to those who may interrupt the work.
    pub(crate) fn hear(&self, event: Event<'_>) -> Result<(), Interrupted> {
        if let Event::Progress(stage, share) = event {
            heartbeat::note(stage, share);
        }
        heartbeat::paused(|| {
            if self.options.pass_on(event).is_break() {
                return Err(Interrupted::Cancelled);
            }
            match event {
                Event::Progress(..) => self.budget.watch(
                    self.head_start,
                    self.options.max_time,
                    self.options.max_memory,
                ),
                _ => Ok(()),
            }
        })
    }

    pub(crate) fn tell(&self, event: Event<'_>) -> Result<()> {
        Ok(self.hear(event)?)
    }

    /// Runs `step` with a heartbeat, from this share of a stage.
    #[inline]
    pub(crate) fn meanwhile<T>(
        &self,
        start: (&str, f64),
        step: impl FnOnce() -> T,
    ) -> Result<T, Interrupted> {
        let (mut step, mut outcome) = (Some(step), None);
        self.beating(start, &mut || outcome = step.take().map(|step| step()))?;
        Ok(outcome.expect("the step has run"))
    }

    fn beating(&self, start: (&str, f64), step: &mut dyn FnMut()) -> Result<(), Interrupted> {
        let call = Arc::clone(&self.budget.call);
        let context = self.is_watched().then(|| self.clone());
        let ask = context.map(|context| {
            Box::new(move |stage: &str, share| context.hear(Event::Progress(stage, share))) as _
        });
        Heartbeat::run(call, ask, start, step)
    }

    /// Runs work that can be stopped from within. It may call the user's code only by [`Self::waiting`].
    #[inline]
    pub(crate) fn stoppable<T>(
        &self,
        stage: &'static str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.meanwhile((stage, 0.0), work)?
    }

    /// Runs one [stoppable](Self::stoppable) phase, and reports its time.
    pub(crate) fn timed<T>(
        &self,
        phase: &'static str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let began = self.is_observed().then(Instant::now);
        let outcome = self.stoppable(phase, work)?;
        began.map(|began| self.tell(Event::Timed(phase, began.elapsed()))).transpose()?;
        Ok(outcome)
    }

    /// Ends a check: the observer hears `what` was verified, or else the call fails.
    pub(crate) fn confirm(&self, holds: bool, what: &str) -> Result<()> {
        if holds { self.tell(Event::Verified(what)) } else { Err(Error::failed_check(what)) }
    }

    /// Hands over part of the answer. A slow reader does not use up the time limit.
    #[inline]
    pub(crate) fn waiting<T>(&self, hand_over: impl FnOnce() -> T) -> T {
        match self.options.max_time {
            _ if !self.is_watched() => hand_over(),
            Some(_) => self.budget.excluding(|| heartbeat::paused(hand_over)),
            None => heartbeat::paused(hand_over),
        }
    }

    /// What is left of the budget.
    pub(crate) fn limits(&self) -> Limits {
        let spent =
            self.options.max_time.map(|_| self.budget.spent().saturating_sub(self.head_start));
        Limits::new(self.options.max_time, self.options.max_memory, spent.unwrap_or_default())
    }

    /// The bytes that the work may use.
    pub(crate) fn memory_limit(&self) -> u64 {
        self.limits().memory()
    }

    pub(crate) fn fits_memory(&self, bytes: f64) -> bool {
        self.limits().allow_bytes(bytes)
    }

    pub(crate) fn seconds_limit(&self) -> f64 {
        self.limits().seconds
    }

    /// Tells the budget's watch how much memory the next phase should need.
    pub(crate) fn expect(&self, bytes: f64) {
        self.budget.expect(bytes);
    }

    /// Refuses a plan past the limits, naming `way_out`.
    pub(crate) fn check(&self, plan: &Plan, way_out: &str) -> Result<()> {
        let left = self.seconds_limit();
        let (need, room, limit, setting) = if !self.fits_memory(plan.bytes) {
            let (need, limit) = (size(plan.bytes), size(self.memory_limit() as f64));
            (format!("{} of memory", over(need, &limit)), limit.clone(), limit, "max_memory")
        } else if plan.seconds > left {
            let limit = Limits::new(self.options.max_time, None, Duration::ZERO).seconds;
            let room = span(if plan.seconds > limit { limit } else { left });
            (over(span(plan.seconds), &room), room, span(limit), "max_time")
        } else {
            self.expect(plan.bytes);
            return Ok(());
        };
        let limit = if room == limit {
            format!("the limit is {limit}")
        } else {
            format!("only {room} is left of the limit of {limit}")
        };
        /// Shorter counts are not the reason for a refusal, so the message leaves their length out.
        const LONG_DIGITS: f64 = 100.0;
        let counts = match plan.digits {
            ..LONG_DIGITS => String::new(),
            digits => format!(", for counts of about {} digits", rough(digits.ceil())),
        };
        Err(Error::limit(format!(
            "this would take {need}{counts}, and {limit} (`Options::{setting}`); {way_out}"
        ))
        .with_plan(plan))
    }

    /// Checks a plan against the limits and announces it.
    pub(crate) fn admit(&self, plan: &Plan, way_out: &str) -> Result<()> {
        self.check(plan, way_out)?;
        self.tell(Event::Planned(plan))
    }
}

/// An amount that is past a limit, in words that say so even where the two are rounded alike.
fn over(amount: String, limit: &str) -> String {
    if amount == limit { format!("just over {amount}") } else { format!("about {amount}") }
}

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
