//! What a computation tells its observer.

use crate::machine::cost::Cost;
use std::{fmt, time::Duration};

/// A way to compute a power. Every method gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Reduce the matrix, then take whichever method is estimated to be fastest.
    #[default]
    Auto,
    /// One sparse step a move, on the matrix as given.
    Dp,
    /// Repeated squaring of the matrix as given.
    Squaring,
    /// Repeated squaring of x modulo a proved polynomial.
    Recurrence,
}

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dp => "dp",
            Self::Squaring => "squaring",
            Self::Recurrence => "recurrence",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// News from a running computation. See [`Options::observe`](crate::Options::observe).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The work is planned and about to start.
    Planned(&'a Plan),
    /// The named stage has done this share, from 0 to 1, of its work.
    Progress(&'a str, f64),
    /// The named phase has ended, and took this long.
    Timed(&'a str, Duration),
    /// Verification passed. The text says what was checked.
    Verified(&'a str),
    /// Every method has been timed. See [`Options::compare`](crate::Options::compare).
    Compared(&'a Comparison),
}

/// How a question will be answered and what that should cost. It prints as a few lines.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) method: Method,
    /// Which form of the method, if it has several.
    pub(crate) algorithm: &'static str,
    pub(crate) dimension: usize,
    /// The reductions, or whatever else shaped the work, a line each.
    pub(crate) notes: Vec<String>,
    pub(crate) digits: f64,
    pub(crate) bytes: f64,
    pub(crate) seconds: f64,
}

impl Plan {
    /// The method chosen. It is [`Method::Auto`] for work that is no matrix power.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The name of the algorithm, which is one form of the method. It is empty for work that has
    /// only one way, and the names may change.
    pub fn algorithm(&self) -> &str {
        self.algorithm
    }

    pub(crate) fn cost(&self) -> Cost {
        Cost { seconds: self.seconds, bytes: self.bytes }
    }

    /// The rows of the matrix that is left after reduction.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The estimated digits of the longest count.
    pub fn digits(&self) -> f64 {
        self.digits
    }

    /// The estimated peak memory, in bytes.
    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// The estimated time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

impl From<Cost> for Plan {
    fn from(Cost { seconds, bytes }: Cost) -> Self {
        Self { seconds, bytes, ..Self::default() }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for note in &self.notes {
            writeln!(f, "{note}")?;
        }
        if !self.algorithm.is_empty() {
            writeln!(f, "algorithm: {}", self.algorithm)?;
        }
        if self.method != Method::Auto {
            writeln!(f, "method: {}", self.method)?;
        }
        let (digits, memory) = (rough(self.digits.ceil()), size(self.bytes));
        write!(f, "estimate: {digits} digits, {memory} of memory, {}", span(self.seconds))
    }
}

/// How long each method has taken on one question. It prints as a table.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) outcomes: Vec<(Method, Outcome)>,
}

/// What has come of trying one method.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It gave the answer in this time.
    Took(Duration),
    /// It was not run, because this plan is past the limits.
    Refused(Plan),
    /// It was stopped at a limit.
    Stopped,
}

impl Comparison {
    pub(crate) const METHODS: [Method; 4] =
        [Method::Dp, Method::Squaring, Method::Recurrence, Method::Auto];

    /// Each method, with what has come of it.
    pub fn outcomes(&self) -> &[(Method, Outcome)] {
        &self.outcomes
    }

    /// The fastest method and its time, unless none has run.
    pub fn fastest(&self) -> Option<(Method, Duration)> {
        let times = self.outcomes.iter().filter_map(|(method, outcome)| match outcome {
            Outcome::Took(time) => Some((*method, *time)),
            Outcome::Refused(_) | Outcome::Stopped => None,
        });
        times.min_by_key(|(_, time)| *time)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let least = self.fastest().map_or(Duration::ZERO, |fastest| fastest.1);
        write!(f, "{:<10} {:>14} {:>9}", "method", "time", "ratio")?;
        for (method, outcome) in &self.outcomes {
            write!(f, "\n{method:<10} ")?;
            match outcome {
                Outcome::Took(time) => {
                    let ratio = if *time == least { 1.0 } else { time.div_duration_f64(least) };
                    write!(f, "{:>11.3} ms {ratio:>9.1}", time.as_secs_f64() * 1e3)
                }
                Outcome::Refused(plan) => {
                    let (time, memory) = (span(plan.seconds), size(plan.bytes));
                    write!(f, "not run: the estimate is {time} and {memory} of memory")
                }
                Outcome::Stopped => write!(f, "stopped at a limit"),
            }?;
        }
        Ok(())
    }
}

/// A quantity in full while that is readable, and as a power of ten beyond.
pub(crate) fn rough(value: f64) -> String {
    match value {
        ..9.95 if value.fract() != 0.0 => format!("{value:.1}"),
        ..1e12 => format!("{value:.0}"),
        ..1e290 => format!("{value:.1e}"),
        _ => "over 1e290".into(),
    }
}

/// Bytes in the largest decimal unit that fits.
pub(crate) fn size(bytes: f64) -> String {
    let units = [("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12), ("PB", 1e15)];
    in_units(bytes, &units)
}

/// Seconds in the largest unit that fits.
pub(crate) fn span(seconds: f64) -> String {
    let short = [("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("h", 3600.0)];
    in_units(seconds, &[&short[..], &[("days", 86400.0), ("years", 3.156e7)]].concat())
}

fn in_units(value: f64, units: &[(&str, f64)]) -> String {
    let (name, unit) = units.iter().rfind(|(_, unit)| value >= *unit).unwrap_or(&units[0]);
    match rough(value / unit) {
        one if one == "1" && name.len() > 3 => format!("1 {}", name.trim_end_matches('s')),
        amount => format!("{amount} {name}"),
    }
}
