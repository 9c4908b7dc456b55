//! Proved digits of a solution, by iterative refinement with exact residuals.
//!
//! Let ⟨A⟩ have the sizes of A's entries, negated off the diagonal. If u and s = ⟨A⟩·u are positive, then
//! the error that leaves a residual r is at most u·max(|rᵢ|/sᵢ), entry by entry (Ostrowski, 1937).

use super::iteration::{Iteration, times, to_double, to_integers};
use super::{Interval, Quotient};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use crate::reduce::distances;
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// Each round aims at so many more bits, and must gain at least so many.
const ROUND_BITS: u64 = 44;
const LEAST_GAIN_BITS: u64 = 6;

/// A number that is this many bits smaller than the rest may be zero, which no round would show.
const MOST_LOST_BITS: u64 = 2000;

/// The bits after the point in max(|rᵢ|/sᵢ).
const RATIO_BITS: u64 = 64;

pub(super) struct Refinement<'a> {
    system: &'a System,
    bits: u64,
    iteration: Iteration<'a>,
    successors: SparseMatrix,
    /// The vectors u and s.
    weights: Vec<BigInt>,
    margins: Vec<BigInt>,
}

fn no_progress() -> Error {
    Error::dead_end("iterating in doubles does not settle these digits")
}

impl<'a> Refinement<'a> {
    /// For readings with so many correct bits.
    pub(super) fn of(system: &'a System, bits: u64) -> Result<Self> {
        let (matrix, mut entries) = (&system.matrix, Triplets::default());
        for (row, column, entry) in matrix.entries() {
            let size = matrix.value(entry).abs();
            entries.push_wide(row, column, if row == column { size } else { -size });
        }
        let comparison = entries.build(matrix.height(), matrix.width());
        let weights = Iteration::of(&comparison).for_ones().ok_or_else(no_progress)?;
        let margins = times(&comparison, &weights);
        if !weights.iter().chain(&margins).all(Signed::is_positive) {
            return Err(no_progress());
        }
        let (iteration, successors) = (Iteration::of(matrix), matrix.transposed());
        Ok(Self { system, bits, iteration, successors, weights, margins })
    }

    /// The readings of one right vector.
    pub(super) fn solve(&self, right: usize) -> Result<Vec<Quotient>> {
        let (System { matrix, left_vectors: lefts, .. }, size) =
            (self.system, self.system.dimension());
        let given = self.system.right_vectors.selected(&[right as u32], size, Some);
        let (mut residual, mut solution) = (vec![BigInt::ZERO; size], vec![BigInt::ZERO; size]);
        // With this many bits after the point, even the first round does not come to zeros.
        let first_bits = matrix.bits();
        given.row(0).for_each(|(at, entry)| residual[at] = given.value(entry) << first_bits);
        // An unknown that the right side does not reach is zero, with no error.
        let reached = distances(&self.successors, &given);
        let weight_of = |left: usize| -> BigInt {
            let read = lefts.row(left).filter(|&(at, _)| reached[at].is_some());
            read.map(|(at, entry)| lefts.value(entry).abs() * &self.weights[at]).sum()
        };
        let weights = Vec::from_iter(self.system.lefts_of(right).map(weight_of));
        let (mut ratio, mut gained) = (self.ratio(&residual), 0);
        for round in 1.. {
            let rough = residual
                .iter()
                .zip(&self.iteration.diagonal)
                .map(|(left, own)| to_double(left) / own);
            let rough = self.iteration.solve(&Vec::from_iter(rough), ROUND_BITS);
            let mut change = to_integers(&rough, ROUND_BITS).ok_or_else(no_progress)?;
            change
                .iter_mut()
                .zip(&reached)
                .filter(|at| at.1.is_none())
                .for_each(|at| at.0.set_zero());
            for (left, taken) in residual.iter_mut().zip(times(matrix, &change)) {
                *left = (&*left << ROUND_BITS) - taken;
            }
            for (unknown, change) in solution.iter_mut().zip(change) {
                *unknown = (&*unknown << ROUND_BITS) + change;
            }
            let earlier = std::mem::replace(&mut ratio, self.ratio(&residual));
            let reading = |(left, weight): (usize, &BigInt)| Interval {
                middle: lefts.row(left).map(|(at, entry)| lefts.value(entry) * &solution[at]).sum(),
                radius: -((-weight * &ratio) >> RATIO_BITS),
            };
            let readings = Vec::from_iter(self.system.lefts_of(right).zip(&weights).map(reading));
            let is_settled = |at: &Interval| {
                at.radius.is_zero() || at.radius.bits() + self.bits < at.middle.bits()
            };
            if readings.iter().all(is_settled) {
                return Ok(Quotient::all_over(
                    readings.into_iter(),
                    BigInt::one() << (first_bits + round * ROUND_BITS),
                ));
            }
            let gain = (earlier.bits() + ROUND_BITS).saturating_sub(ratio.bits());
            gained += gain;
            if gain < LEAST_GAIN_BITS || gained > self.bits + MOST_LOST_BITS {
                break;
            }
        }
        Err(no_progress())
    }

    /// At least max(|rᵢ|/sᵢ), and zero only if that is.
    fn ratio(&self, residual: &[BigInt]) -> BigInt {
        let ratios = residual.iter().zip(&self.margins).filter(|(left, _)| !left.is_zero());
        ratios
            .map(|(left, margin)| (left.abs() << RATIO_BITS) / margin + 1)
            .max()
            .unwrap_or_default()
    }
}
