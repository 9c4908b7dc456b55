//! A polynomial in the matrix, applied to seeds by Horner's rule: one sweep for each coefficient.

use crate::matrix::sweep::{Stepper, Sweep};
use crate::method::{Progress, Run};
use crate::ring::Ring;
use crate::{Error, Result};
use std::ops::Range;

/// The system must have one layer.
pub(super) struct Horner<'a, R: Ring> {
    run: &'a Run<'a, R>,
    stepper: Stepper<'a, R>,
}

impl<'a, R: Ring> Horner<'a, R> {
    pub(super) fn new(run: &'a Run<'a, R>) -> Self {
        Self { run, stepper: run.stepper() }
    }

    /// `polynomial`(M) on some seeds. `visit` sees each partial result, from the top coefficient on.
    pub(super) fn apply(
        &self,
        polynomial: &[R::Element],
        seeds: Range<usize>,
        progress: Progress<'_>,
        visit: &mut dyn FnMut(usize, &Sweep<'_, R>),
    ) -> Result<Sweep<'_, R>> {
        let mut sweep = self.stepper.zero(seeds.len(), 0);
        for (done, coefficient) in polynomial.iter().rev().enumerate() {
            progress.step(done as u64, polynomial.len() as u64, false)?;
            if done > 0 {
                sweep.step();
            }
            sweep.add(&self.run.system.seeds, seeds.clone(), coefficient);
            visit(done, &sweep);
        }
        Ok(sweep)
    }

    /// The same, but it fails with `NoSolution` unless the result is zero.
    pub(super) fn prove(
        &self,
        m: &[R::Element],
        seeds: Range<usize>,
        progress: Progress<'_>,
        visit: &mut dyn FnMut(usize, &Sweep<'_, R>),
    ) -> Result<()> {
        let is_proved = self.apply(m, seeds, progress, visit)?.is_zero();
        is_proved.then_some(()).ok_or_else(|| Error::no_solution("the polynomial misses a seed"))
    }
}
