//! The settings that every counting call shares.

use crate::{Error, Event, Method, Result};
use num_bigint::BigInt;
use num_traits::Signed;
use std::time::{Duration, Instant};
use std::{fmt, ops::ControlFlow, str::FromStr, sync::Arc};

pub(crate) type Observer = dyn Fn(Event<'_>) -> ControlFlow<()> + Send + Sync;
pub(crate) type Watcher = dyn Fn(&str, f64) -> ControlFlow<()> + Send + Sync;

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
    pub(crate) max_memory: Option<u64>,
    pub(crate) max_time: Option<Duration>,
    pub(crate) since: Option<Instant>,
    pub(crate) observer: Option<Arc<Observer>>,
    pub(crate) watcher: Option<Arc<Watcher>>,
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

    /// Counts the time limit from this instant, so that several calls can share one limit.
    pub fn since(mut self, start: Instant) -> Self {
        self.since = Some(start);
        self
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

    /// Passes an event to those who may cancel the work.
    pub(crate) fn pass_on(&self, event: Event<'_>) -> ControlFlow<()> {
        self.observer.iter().try_for_each(|observer| observer(event))?;
        match (event, &self.watcher) {
            (Event::Progress(stage, share), Some(watcher)) => watcher(stage, share),
            _ => ControlFlow::Continue(()),
        }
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

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Dp, Self::Squaring, Self::Recurrence];
        all.into_iter().find(|method| name.eq_ignore_ascii_case(&method.to_string())).ok_or_else(
            || {
                Error::input(format!(
                    "no method is called {name:?}: use auto, dp, squaring or recurrence"
                ))
            },
        )
    }
}
