//! One move at a time.
//!
//! Once a state is an earlier one plus a constant, it repeats so for ever, and the whole rounds that
//! are left are skipped. Brent's method finds such a repeat with one saved state.

use super::{Dioid, costs_of};
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

const ARCS_PER_TASK: usize = 1 << 16;

/// A matrix of costs, in one type.
pub(crate) struct Arcs<T> {
    pub(crate) places: SparseMatrix,
    pub(crate) costs: Vec<T>,
}

impl<T: Dioid> Arcs<T> {
    pub(crate) fn of(places: SparseMatrix) -> Self {
        Self { costs: costs_of(&places), places }
    }

    /// A row, as a state.
    pub(crate) fn state(&self, row: usize) -> Vec<T> {
        let mut state = vec![T::NO_WALK; self.places.width()];
        self.places.row(row).for_each(|(at, entry)| state[at] = self.costs[entry].clone());
        state
    }

    /// The best of a row's costs, each added to that of its column in `state`.
    #[inline(always)]
    pub(crate) fn best_in(&self, row: usize, state: &[T]) -> T {
        let arcs = self.places.columns(row).iter().zip(&self.costs[self.places.span(row)]);
        arcs.fold(T::NO_WALK, |best, (&at, cost)| best.best(state[at as usize].then(cost)))
    }

    fn step(&self, state: &[T], next: &mut [T]) {
        let tasks = (self.places.len() / ARCS_PER_TASK).max(1);
        let rows = next.len().div_ceil(tasks).max(1);
        threads::for_each(tasks > 1, next.chunks_mut(rows).enumerate(), |(task, next)| {
            for (best, row) in next.iter_mut().zip(task * rows..) {
                *best = self.best_in(row, state);
            }
        });
    }

    /// The matrix to this power, times `state`.
    pub(crate) fn advance(
        &self,
        mut state: Vec<T>,
        moves: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Vec<T>, Interrupted> {
        let (mut next, mut saved) = (state.clone(), (0, state.clone()));
        let (mut done, mut goal) = (0, moves.to_u64().unwrap_or(u64::MAX));
        let mut skipped = None;
        while done < goal {
            progress.report(done as f64 / goal as f64)?;
            self.step(&state, &mut next);
            std::mem::swap(&mut state, &mut next);
            done += 1;
            if skipped.is_some() {
                continue;
            }
            if let Some(gain) = constant_gain(&saved.1, &state) {
                let (left, period) = (moves - done, done - saved.0);
                goal = done + (&left % period).to_u64().expect("it is under the period");
                skipped = Some(gain * BigInt::from(left / period));
            } else if done.is_power_of_two() {
                saved = (done, state.clone());
            }
        }
        if let Some(gain) = skipped.as_ref().map(T::of) {
            state.iter_mut().for_each(|cost| *cost = cost.then(&gain));
        }
        Ok(state)
    }
}

/// What every cost has gained, if that is the same for all.
fn constant_gain<T: Dioid>(earlier: &[T], later: &[T]) -> Option<BigInt> {
    let first = earlier.iter().position(|cost| *cost != T::NO_WALK);
    let gain =
        first.map_or(Some(BigInt::ZERO), |at| Some(later[at].cost()? - earlier[at].cost()?))?;
    let step = T::of(&gain);
    earlier.iter().zip(later).all(|(before, after)| before.then(&step) == *after).then_some(gain)
}

/// The best over walks of up to so many moves, where `successors` has a row for each tail.
///
/// Only a cost that the last round has improved can improve another.
pub(crate) fn within<T: Dioid>(
    successors: &Arcs<T>,
    mut state: Vec<T>,
    moves: usize,
    progress: Progress<'_>,
) -> Result<Vec<T>, Interrupted> {
    let mut improved = Vec::from_iter((0..state.len()).filter(|&at| state[at] != T::NO_WALK));
    let mut last_improved = vec![usize::MAX; state.len()];
    for round in 0..moves {
        progress.report(round as f64 / moves as f64)?;
        let frontier = Vec::from_iter(improved.drain(..).map(|at| (at, state[at].clone())));
        for (tail, cost) in frontier {
            for (head, entry) in successors.places.row(tail) {
                let offer = cost.then(&successors.costs[entry]);
                if offer.is_better(&state[head]) {
                    state[head] = offer;
                    let is_new = std::mem::replace(&mut last_improved[head], round) != round;
                    improved.extend(is_new.then_some(head));
                }
            }
        }
        if improved.is_empty() {
            break;
        }
    }
    Ok(state)
}
