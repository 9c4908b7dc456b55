//! The ways to compute a power. Each works over any ring, and none chooses among them.

pub(crate) mod dp;
pub(crate) mod keypad;
pub(crate) mod recurrence;
pub(crate) mod squaring;

use crate::machine::threads;
use crate::machine::tuning::{BATCH_VALUES, GROUP_VALUES};
use crate::matrix::sweep::Stepper;
use crate::matrix::system::System;
pub(crate) use crate::progress::Progress;
use crate::ring::{Count, Ring};
use crate::{Options, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::Range;

/// Takes an answer's numbers, in order.
pub(crate) type Sink<'a> = dyn FnMut(&Count) -> Result<()> + 'a;

/// The numbers of moves that a question asks about.
#[derive(Clone, Debug)]
pub(crate) enum Moves {
    /// One answer, added up over `first..=last`.
    Sum { first: BigUint, last: BigUint },
    /// An answer for each of `first`, `first + step`, and so on.
    Series { first: BigUint, step: BigUint, count: u64 },
}

impl Moves {
    pub(crate) fn exactly(moves: BigUint) -> Self {
        Self::Sum { first: moves.clone(), last: moves }
    }

    pub(crate) fn first(&self) -> &BigUint {
        let (Self::Sum { first, .. } | Self::Series { first, .. }) = self;
        first
    }

    pub(crate) fn last(&self) -> BigUint {
        match self {
            Self::Sum { last, .. } => last.clone(),
            Self::Series { first, step, count } => first + step * (count - 1),
        }
    }

    pub(crate) fn is_range(&self) -> bool {
        matches!(self, Self::Sum { first, last } if first != last)
    }

    /// The period if every length is the same modulo it, and else one.
    pub(crate) fn stride(&self, period: usize) -> usize {
        match self {
            Self::Series { step, .. } if step % period == BigUint::ZERO => period,
            Self::Sum { first, last } if first == last => period,
            _ => 1,
        }
    }
}

/// What a method works with.
pub(crate) struct Run<'a, R> {
    pub(crate) ring: &'a R,
    pub(crate) system: &'a System,
    pub(crate) options: &'a Options,
    /// The estimated words in the longest number. It only sizes batches.
    pub(crate) words: usize,
    /// Whether to take each routine's plain twin.
    pub(crate) plain: bool,
}

impl<'a, R: Ring> Run<'a, R> {
    fn stepper(&self) -> Stepper<'a, R> {
        Stepper::new(self.ring, &self.system.matrix, &self.system.layers, self.plain)
    }

    /// Runs `work` on batches of `seeds` that suit the cache, a few at a time, and hands their
    /// results to `take` in order. Numbers have `words` words, and each seed yields `yields` of them.
    fn in_batches<T: Send>(
        &self,
        seeds: Range<usize>,
        (words, yields): (usize, usize),
        progress: Progress<'_>,
        work: &(dyn Fn(Range<usize>, Progress<'_>) -> Result<T> + Sync),
        take: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (threads, total) = (rayon::current_num_threads(), seeds.len());
        let size = batch_size(self.system.dimension(), words, total);
        let batches =
            (GROUP_VALUES / size / words / yields.max(1)).max(1).next_multiple_of(threads);
        let is_slight =
            self.system.matrix.len() * total * words < crate::machine::tuning::THREADS_FROM_VALUES;
        for start in seeds.clone().step_by(size * batches) {
            let end = (start + size * batches).min(seeds.end);
            let (count, done) = ((end - start).div_ceil(size), start - seeds.start);
            let progress =
                progress.part(done as f64 / total as f64, (end - start) as f64 / total as f64);
            let finished = std::sync::atomic::AtomicUsize::new(0);
            let results = threads::map(!is_slight, count, |batch| {
                let before =
                    finished.fetch_add(1, std::sync::atomic::Ordering::Relaxed) / threads * threads;
                let part = progress.part(
                    before as f64 / count as f64,
                    threads.min(count - before) as f64 / count as f64,
                );
                work(start + batch * size..(start + (batch + 1) * size).min(end), part)
            });
            results.into_iter().try_for_each(|result| take(result?))?;
        }
        Ok(())
    }

    fn progress(&self, stage: &'static str) -> Progress<'a> {
        Progress::of(self.options, stage)
    }
}

/// How many of `seeds` vectors to sweep together: enough to fill registers, few enough for L2.
pub(crate) fn batch_size(vertices: usize, words: usize, seeds: usize) -> usize {
    let size = (BATCH_VALUES / vertices / words).max(32 / words).max(1);
    let size = if size > 4 { size / 4 * 4 } else { size };
    size.min(seeds.div_ceil(rayon::current_num_threads())).max(1)
}

/// A number of steps that the planner has admitted.
fn steps(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}

fn total<R: Ring>(ring: &R, values: &[R::Element]) -> R::Element {
    match values {
        [only] => only.clone(),
        _ => ring.dot(std::iter::repeat(&ring.small(1)).zip(values)),
    }
}
