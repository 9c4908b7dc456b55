//! The settings that every counting call shares.

use crate::machine::memory;
use crate::progress::Interrupted;
use crate::report::{rough, size, span};
use crate::{Error, Event, Method, Plan, Result};
use num_bigint::BigInt;
use num_traits::Signed;
use std::time::{Duration, Instant};
use std::{fmt, ops::ControlFlow, sync::Arc};

type Observer = dyn Fn(Event<'_>) -> ControlFlow<()> + Send + Sync;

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
    pub(crate) holds_answer: bool,
    max_memory: Option<u64>,
    max_time: Option<Duration>,
    observer: Option<Arc<Observer>>,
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

    /// Recomputes the answer another way, and fails with [`Mismatch`](crate::ErrorKind::Mismatch) if it differs.
    pub fn verify(mut self, verify: bool) -> Self {
        self.verify = verify;
        self
    }

    /// Refuses work estimated to need more bytes than this.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Refuses work estimated to take longer than this.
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

    /// For work that serves a larger answer: it reports progress and can be cancelled, no more.
    pub(crate) fn for_a_part(&self) -> Self {
        let whole = self.clone();
        let part = Self { verify: false, holds_answer: false, ..self.clone() };
        part.observe(move |event| match event {
            Event::Progress(..) if whole.tell(event).is_err() => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    }

    /// For an answer that is returned whole, and so counts toward the memory limit.
    pub(crate) fn holding_the_answer(&self) -> Self {
        Self { holds_answer: true, ..self.clone() }
    }

    /// The modulus, once it is known to be one.
    pub(crate) fn checked_modulus(&self) -> Result<Option<&BigInt>> {
        match &self.modulus {
            Some(modulus) if !modulus.is_positive() => {
                Err(Error::input(format!("the modulus is {modulus}, and must be 1 or more")))
            }
            modulus => Ok(modulus.as_ref()),
        }
    }

    pub(crate) fn cancelled() -> Error {
        Interrupted.into()
    }

    /// Passes an event to the observer, who may interrupt the work.
    pub(crate) fn hear(&self, event: Event<'_>) -> Result<(), Interrupted> {
        match &self.observer {
            Some(observer) if observer(event).is_break() => Err(Interrupted),
            _ => Ok(()),
        }
    }

    pub(crate) fn tell(&self, event: Event<'_>) -> Result<()> {
        Ok(self.hear(event)?)
    }

    pub(crate) fn progress(&self, stage: &str, share: f64) -> Result<()> {
        self.tell(Event::Progress(stage, share.clamp(0.0, 1.0)))
    }

    /// Runs one phase and reports its time.
    pub(crate) fn timed<T>(&self, phase: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let began = Instant::now();
        let outcome = work()?;
        self.tell(Event::Timed(phase, began.elapsed()))?;
        Ok(outcome)
    }

    /// The bytes that the work may use.
    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or_else(memory::available)
    }

    pub(crate) fn fits_memory(&self, bytes: f64) -> bool {
        // Asking the system costs a small question a tenth of its time.
        const ALWAYS_FREE: f64 = 2e6;
        (self.max_memory.is_none() && bytes <= ALWAYS_FREE) || bytes <= self.memory_limit() as f64
    }

    pub(crate) fn seconds_limit(&self) -> f64 {
        self.max_time.map_or(86_400.0, |time| time.as_secs_f64())
    }

    /// Refuses a plan past the limits, naming `way_out`.
    pub(crate) fn check(&self, plan: &Plan, way_out: &str) -> Result<()> {
        let (need, limit, setting) = if !self.fits_memory(plan.bytes) {
            let need = format!("{} of memory", size(plan.bytes));
            (need, size(self.memory_limit() as f64), "`Options::max_memory`")
        } else if plan.seconds > self.seconds_limit() {
            (span(plan.seconds), span(self.seconds_limit()), "`Options::max_time`")
        } else {
            return Ok(());
        };
        let counts = match plan.digits {
            ..100.0 => String::new(),
            digits => format!(", for counts of about {} digits", rough(digits.ceil())),
        };
        Err(Error::limit(format!(
            "this would take about {need}{counts}, and the limit is {limit} ({setting}); {way_out}"
        ))
        .with_plan(plan))
    }

    /// Checks a plan against the limits and announces it.
    pub(crate) fn admit(&self, plan: &Plan, way_out: &str) -> Result<()> {
        self.check(plan, way_out)?;
        self.tell(Event::Planned(plan))
    }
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
