//! A system in one ring: sweeping its right vectors in batches, and the totals that they give.

use super::sweep::Stepper;
use super::system::System;
use crate::machine::simd::MAX_LANES;
use crate::machine::threads;
use crate::machine::tuning::{BATCH_VALUES, GROUP_VALUES, THREADS_FROM_VALUES};
use crate::progress::Progress;
use crate::ring::Ring;
use crate::{Context, Result};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What a method or a search works with.
pub(crate) struct Run<'a, R> {
    pub(crate) ring: &'a R,
    pub(crate) system: &'a System,
    pub(crate) context: &'a Context,
    /// The estimated words in the longest number. It only sizes batches.
    pub(crate) words: usize,
}

/// The work on one batch of right vectors.
type BatchWork<'a, T, E> = dyn Fn(Range<usize>, Progress<'_>) -> Result<T, E> + Sync + 'a;

impl<'a, R: Ring> Run<'a, R> {
    pub(crate) fn stepper(&self) -> Stepper<'a, R> {
        Stepper::new(self.ring, &self.system.matrix, &self.system.layers)
    }

    pub(crate) fn progress(&self, stage: &'static str) -> Progress<'a> {
        Progress::of(self.context, stage)
    }

    /// Runs `work` on batches of `right_vectors` that suit the cache, a few at a time, and hands their
    /// results to `take` in order. Numbers have `words` words, and each right vector yields `yields` of them.
    pub(crate) fn in_batches<T: Send, E: Send>(
        &self,
        right_vectors: Range<usize>,
        (words, yields): (usize, usize),
        progress: Progress<'_>,
        work: &BatchWork<'_, T, E>,
        take: &mut dyn FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (threads, total) = (threads::usable(), right_vectors.len());
        let size = batch_size(self.system.dimension(), words, total);
        let batches =
            (GROUP_VALUES / size / words / yields.max(1)).max(1).next_multiple_of(threads);
        let is_slight = self.system.matrix.len() * total * words < THREADS_FROM_VALUES;
        for start in right_vectors.clone().step_by(size * batches) {
            let end = (start + size * batches).min(right_vectors.end);
            let (count, done) = ((end - start).div_ceil(size), start - right_vectors.start);
            let progress =
                progress.part(done as f64 / total as f64, (end - start) as f64 / total as f64);
            let begun = AtomicUsize::new(0);
            let results = threads::map(!is_slight, count, |batch| {
                let before = begun.fetch_add(1, Ordering::Relaxed) / threads * threads;
                let share = threads.min(count - before) as f64 / count as f64;
                let part = progress.part(before as f64 / count as f64, share);
                work(start + batch * size..(start + (batch + 1) * size).min(end), part)
            });
            results.into_iter().try_for_each(|result| take(result?))?;
        }
        Ok(())
    }

    /// Gives `take` the totals after `first`, `first + step`, … moves, `count` of them.
    pub(crate) fn totals(
        &self,
        first: u64,
        step: u64,
        count: u64,
        take: &mut dyn FnMut(R::Element) -> Result<()>,
    ) -> Result<()> {
        const BYTES_PER_WORD: f64 = 50.0;
        let (ring, system, stepper) = (self.ring, self.system, self.stepper());
        let last = first + step * (count - 1);
        let sweep = |right_vectors: Range<usize>,
                     progress: Progress<'_>,
                     take: &mut dyn FnMut(R::Element) -> Result<()>| {
            let (mut sweep, mut done) =
                (stepper.start(&system.right_vectors, right_vectors.clone(), 0), 0);
            for moves in (0..count).map(|index| first + step * index) {
                while done < moves {
                    progress.step(done, last, R::GROWS)?;
                    sweep.step();
                    done += 1;
                }
                take(match right_vectors.len() {
                    1 => sweep.left(&system.left_vectors, right_vectors.start, 0),
                    _ => sum(ring, &Vec::from_iter(sweep.read(system, right_vectors.clone()))),
                })?;
            }
            Ok(())
        };
        let (right_vectors, progress) =
            (0..system.right_vectors.height(), self.progress("stepping"));
        // Sweeping every right vector at once lets the series stream. That is worth more than the cache.
        let bytes = BYTES_PER_WORD * (right_vectors.len() * system.dimension() * self.words) as f64;
        let is_long = count > 2 * system.dimension() as u64;
        if right_vectors.len() == 1 || (is_long && self.context.fits_memory(bytes)) {
            return sweep(right_vectors, progress, take);
        }
        let mut sums = vec![R::Element::default(); count as usize];
        let work = |right_vectors: Range<usize>, progress: Progress<'_>| -> Result<_> {
            let mut terms = Vec::new();
            sweep(right_vectors, progress, &mut |term| {
                terms.push(term);
                Ok(())
            })?;
            Ok(terms)
        };
        let mut add = |terms: Vec<R::Element>| {
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = ring.combination(&[(1, sum), (1, &term)]);
            }
            Ok(())
        };
        self.in_batches(right_vectors, (self.words, count as usize), progress, &work, &mut add)?;
        sums.into_iter().try_for_each(take)
    }
}

/// How many of `right_vectors` vectors to sweep together: enough to fill registers, few enough for L2.
pub(super) fn batch_size(vertices: usize, words: usize, right_vectors: usize) -> usize {
    /// A step adds up a row in as many as eight registers at once.
    const FULL_ROW_VALUES: usize = 8 * MAX_LANES;
    let size = (BATCH_VALUES / vertices / words).max(FULL_ROW_VALUES / words).max(1);
    let size = if size > MAX_LANES { size - size % MAX_LANES } else { size };
    size.min(right_vectors.div_ceil(threads::usable())).max(1)
}

pub(crate) fn sum<R: Ring>(ring: &R, values: &[R::Element]) -> R::Element {
    match values {
        [only] => only.clone(),
        _ => ring.dot(std::iter::repeat(&ring.small(1)).zip(values)),
    }
}
