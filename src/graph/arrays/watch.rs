//! The limits on compiling rules, whose cost is not known beforehand.

use crate::progress::Progress;
use crate::report::{size, span};
use crate::{Context, Error, Result};
use std::time::Instant;

const STEPS_BETWEEN_CHECKS: usize = 256;

/// Tables of this size make an automaton that has too many states for any graph.
const MAX_BYTES: usize = 8_000_000_000;

pub(super) struct Watch<'a> {
    context: &'a Context,
    began: Instant,
    max_seconds: f64,
    steps: usize,
}

impl<'a> Watch<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, began: Instant::now(), max_seconds: context.seconds_limit(), steps: 0 }
    }

    /// Counts one step, and says whether it is time to check.
    pub(super) fn is_due(&mut self) -> bool {
        self.steps += 1;
        self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS)
    }

    /// Reports this share of a stage, unless the work has passed a limit.
    pub(super) fn check(&self, stage: &'static str, share: f64, bytes: usize) -> Result<()> {
        let context = self.context;
        let limit = if bytes > MAX_BYTES {
            format!("{} of tables", size(MAX_BYTES as f64))
        } else if !context.fits_memory(bytes as f64) {
            format!("{} of memory (`Options::max_memory`)", size(context.memory_limit() as f64))
        } else if self.began.elapsed().as_secs_f64() > self.max_seconds {
            format!("{} (`Options::max_time`)", span(self.max_seconds))
        } else {
            return Ok(Progress::of(context, stage).report(share)?);
        };
        Err(Error::limit(format!(
            "compiling the rules passed the limit of {limit}; try a narrower array, or rules that \
             read fewer cells"
        )))
    }
}
