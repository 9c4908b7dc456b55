//! A polynomial in the matrix, applied to right vectors by Horner's rule: one sweep for each coefficient.

use crate::matrix::run::Run;
use crate::matrix::sweep::{Stepper, Sweep};
use crate::progress::{Interrupted, Progress};
use crate::ring::Ring;
use crate::{Error, Result};
use std::ops::Range;

/// Why a proof did not go through.
#[derive(Debug)]
pub(crate) enum ProofError {
    /// The polynomial misses a right vector, so another must be found.
    Refuted,
    /// The work itself has failed.
    Failed(Error),
}

impl From<Error> for ProofError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Interrupted> for ProofError {
    fn from(reason: Interrupted) -> Self {
        Self::Failed(reason.into())
    }
}

/// Applies polynomials to the right vectors of a system, which must not be split into layers by its period.
pub(crate) struct Horner<'a, R: Ring> {
    run: &'a Run<'a, R>,
    stepper: Stepper<'a, R>,
}

impl<'a, R: Ring> Horner<'a, R> {
    pub(crate) fn new(run: &'a Run<'a, R>) -> Self {
        Self { run, stepper: run.stepper() }
    }

    /// `polynomial`(M) on some right vectors. `visit` sees each partial result, from the top coefficient on.
    pub(crate) fn apply(
        &self,
        polynomial: &[R::Element],
        right_vectors: Range<usize>,
        progress: Progress<'_>,
        visit: &mut dyn FnMut(usize, &Sweep<'_, R>),
    ) -> Result<Sweep<'_, R>> {
        let mut sweep = self.stepper.zero(right_vectors.len(), 0);
        for (done, coefficient) in polynomial.iter().rev().enumerate() {
            progress.step(done as u64, polynomial.len() as u64, false)?;
            if done > 0 {
                sweep.step();
            }
            sweep.add(&self.run.system.right_vectors, right_vectors.clone(), coefficient);
            visit(done, &sweep);
        }
        Ok(sweep)
    }

    /// The same, but it is refuted unless the result is zero.
    pub(crate) fn prove(
        &self,
        m: &[R::Element],
        right_vectors: Range<usize>,
        progress: Progress<'_>,
        visit: &mut dyn FnMut(usize, &Sweep<'_, R>),
    ) -> Result<(), ProofError> {
        let is_proved = self.apply(m, right_vectors, progress, visit)?.is_zero();
        is_proved.then_some(()).ok_or(ProofError::Refuted)
    }
}
