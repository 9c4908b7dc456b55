//! The settings that every counting call shares.

use crate::budget::{Budget, Limits};
use crate::machine::heartbeat::{self, Heartbeat};
use crate::progress::{Interrupted, Progress};
use crate::report::{rough, size, span};
use crate::{Error, Event, Method, Plan, Result};
use num_bigint::BigInt;
use num_traits::Signed;
use std::borrow::Cow;
use std::time::{Duration, Instant};
use std::{fmt, ops::ControlFlow, sync::Arc};

pub(crate) type Observer = dyn Fn(Event<'_>) -> ControlFlow<()> + Send + Sync;
type Watcher = dyn Fn(&str, f64) -> ControlFlow<()> + Send + Sync;

/// How to compute: the modulus, the method, the limits and who is told.
///
/// ```
/// use matwalk::{Method, Options};
///
/// let options = Options::new().modulo(1_000_000_007).method(Method::Squaring).verify(true);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) modulus: Option<BigInt>,
    pub(crate) method: Method,
    pub(crate) verify: bool,
    pub(crate) compare: bool,

    max_memory: Option<u64>,
    max_time: Option<Duration>,
    pub(crate) observer: Option<Arc<Observer>>,
    watcher: Option<Arc<Watcher>>,
    /// What the call that these options serve has used so far.
    budget: Option<Arc<Budget>>,
}

impl Options {
    /// Exact answers by the fastest method, within free memory and a day.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives answers in `0..modulus`, for any modulus from 1.
    pub fn modulo(mut self, modulus: impl Into<BigInt>) -> Self {
        self.modulus = Some(modulus.into());
        self
    }

    /// Forces a method.
    pub fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Recomputes the answer another way, and fails with
    /// [`ErrorKind::Mismatch`](crate::ErrorKind::Mismatch) if it differs.
    pub fn verify(mut self, verify: bool) -> Self {
        self.verify = verify;
        self
    }

    /// Answers by every method in turn, and tells the observer their times as [`Event::Compared`].
    ///
    /// Each method works out all the digits, and has ten seconds unless [`Self::max_time`] says
    /// otherwise. If two answers differ, the call fails with
    /// [`ErrorKind::Mismatch`](crate::ErrorKind::Mismatch).
    pub fn compare(mut self, compare: bool) -> Self {
        self.compare = compare;
        self
    }

    /// Refuses work estimated to need more bytes than this.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Refuses work estimated to take longer than this, and stops work that takes half as long again.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.max_time = Some(time);
        self
    }

    /// Calls `observer` with each [`Event`], from any thread. Breaking cancels the work.
    pub fn observe(
        mut self,
        observer: impl Fn(Event<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Calls `watcher` with each stage and the share of it that is done, from any thread. Breaking
    /// cancels the work.
    ///
    /// For a very small question this costs less than [`Self::observe`], since no plan is written out.
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&str, f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    /// The options for one call, with a budget that all its phases draw on. If they already have a
    /// budget, they stay as they are.
    pub(crate) fn started(&self) -> Cow<'_, Self> {
        match self.budget {
            Some(_) => Cow::Borrowed(self),
            None => Cow::Owned(Self { budget: Some(Arc::new(Budget::new())), ..self.clone() }),
        }
    }

    /// The options for work that serves a larger answer. It reports progress and can be cancelled,
    /// but it announces no plan and is not verified.
    pub(crate) fn for_a_part(&self) -> Self {
        let part = Self { verify: false, compare: false, observer: None, ..self.clone() };
        let whole = Self { budget: None, ..self.clone() };
        part.on_progress(move |stage, share| match whole.hear(Event::Progress(stage, share)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        })
    }

    /// The same options with a new budget, and with this limit on time unless they have one.
    pub(crate) fn afresh(&self, max_time: Option<Duration>) -> Self {
        let (max_time, budget) = (self.max_time.or(max_time), Some(Arc::new(Budget::new())));
        Self { max_time, budget, compare: false, ..self.clone() }
    }

    pub(crate) fn is_comparing(&self) -> bool {
        self.compare
    }

    /// The same, but the part is verified if the whole is to be.
    pub(crate) fn for_a_verified_part(&self) -> Self {
        self.for_a_part().verify(self.verify)
    }

    /// The options for a part that is refused if it would take over so many seconds, or more than
    /// are left.
    pub(crate) fn for_a_brief_part(&self, seconds: f64) -> Self {
        self.for_a_part().max_time(Duration::from_secs_f64(seconds.min(self.seconds_limit())))
    }

    /// Refuses a comparison of methods, for work that has only one.
    pub(crate) fn require_one_method(&self, work: &str) -> Result<()> {
        if self.compare {
            let reason = "so there is nothing for `Options::compare` to compare";
            return Err(Error::input(format!("{work} has only one method, {reason}")));
        }
        Ok(())
    }

    /// The modulus, if there is one. It is an error if the modulus is not positive.
    pub(crate) fn checked_modulus(&self) -> Result<Option<&BigInt>> {
        match &self.modulus {
            Some(modulus) if !modulus.is_positive() => {
                Err(Error::input(format!("the modulus is {modulus}, and must be 1 or more")))
            }
            modulus => Ok(modulus.as_ref()),
        }
    }

    /// Whether anybody hears of plans and timings.
    pub(crate) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Whether anybody may want to stop the work in the middle of a step.
    pub(crate) fn is_watched(&self) -> bool {
        self.observer.is_some() || self.watcher.is_some() || self.max_time.is_some()
    }

    /// Passes an event to those who may interrupt the work.
    pub(crate) fn hear(&self, event: Event<'_>) -> Result<(), Interrupted> {
        if let Event::Progress(stage, share) = event {
            heartbeat::note(stage, share);
        }
        heartbeat::paused(|| self.pass_on(event))
    }

    fn pass_on(&self, event: Event<'_>) -> Result<(), Interrupted> {
        let mut is_cancelled =
            self.observer.as_ref().is_some_and(|observer| observer(event).is_break());
        if let Event::Progress(stage, share) = event {
            self.budget
                .iter()
                .try_for_each(|budget| budget.watch(self.max_time, self.max_memory))?;
            is_cancelled |=
                self.watcher.as_ref().is_some_and(|watcher| watcher(stage, share).is_break());
        }
        if is_cancelled { Err(Interrupted::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn tell(&self, event: Event<'_>) -> Result<()> {
        Ok(self.hear(event)?)
    }

    pub(crate) fn progress(&self, stage: &str, share: f64) -> Result<()> {
        self.tell(Event::Progress(stage, share.clamp(0.0, 1.0)))
    }

    /// Runs `step` with a heartbeat, from this share of a stage.
    pub(crate) fn beating(
        &self,
        start: (&'static str, f64),
        step: &mut dyn FnMut(),
    ) -> Result<(), Interrupted> {
        let call = self.budget.as_ref().map(|budget| Arc::clone(&budget.call)).unwrap_or_default();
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
        Progress::unmeasured(self, stage).meanwhile(work)?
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
        match self.max_time.and(self.budget.as_ref()) {
            _ if !self.is_watched() => hand_over(),
            Some(budget) => budget.excluding(|| heartbeat::paused(hand_over)),
            None => heartbeat::paused(hand_over),
        }
    }

    /// What is left of the budget.
    pub(crate) fn limits(&self) -> Limits {
        let spent = self.max_time.and(self.budget.as_ref()).map(|budget| budget.spent());
        Limits::new(self.max_time, self.max_memory, spent.unwrap_or_default())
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
        self.budget.iter().for_each(|budget| budget.expect(bytes));
    }

    /// Refuses a plan past the limits, naming `way_out`.
    pub(crate) fn check(&self, plan: &Plan, way_out: &str) -> Result<()> {
        let left = self.seconds_limit();
        let (need, room, limit, setting) = if !self.fits_memory(plan.bytes) {
            let (need, limit) = (size(plan.bytes), size(self.memory_limit() as f64));
            (format!("{} of memory", over(need, &limit)), limit.clone(), limit, "max_memory")
        } else if plan.seconds > left {
            let limit = Limits::new(self.max_time, None, Duration::ZERO).seconds;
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

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("modulus", &self.modulus)
            .field("method", &self.method)
            .field("verify", &self.verify)
            .field("max_memory", &self.max_memory)
            .field("max_time", &self.max_time)
            .finish_non_exhaustive()
    }
}

/// What a call draws on.
pub(crate) type Context = Options;
