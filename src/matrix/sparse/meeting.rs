//! Meeting in the middle: u·Mⁿ·v = (u·Mᵃ)·(Mᵇ·v), for one length after another.
//!
//! Each move advances the end that has fewer live vertices. If the matrix is symmetric and u = v,
//! the two ends are the same, and only every other move costs a step.

use super::SparseMatrix;
use super::accumulator::Accumulator;
use super::rows::{Row, Rows};
use super::scalars::{Scalars, Stop};
use std::mem::swap;

/// A square matrix, by the rows that carry each end of a walk one move on.
pub(crate) struct BothWays<'a, V: Clone> {
    /// The columns, which move a right vector.
    pub(crate) forward: Rows<'a, V>,
    /// The rows, which move a left vector.
    pub(crate) backward: Rows<'a, V>,
    pub(crate) is_symmetric: bool,
}

impl<'a, V: Clone> BothWays<'a, V> {
    pub(crate) fn new<S: Scalars<Value = V>>(
        scalars: &S,
        matrix: &'a SparseMatrix,
        transposed: &'a SparseMatrix,
    ) -> Result<Self, Stop> {
        let (forward, backward) = (Rows::of(scalars, transposed)?, Rows::of(scalars, matrix)?);
        Ok(Self { forward, backward, is_symmetric: matrix.is_symmetric() })
    }
}

pub(crate) struct Meeting<'a, S: Scalars> {
    matrix: &'a BothWays<'a, S::Value>,
    right: Accumulator<'a, S>,
    left: Accumulator<'a, S>,
    spare: Accumulator<'a, S>,
    /// Only the vertices before this one may be visited.
    limit: Option<u32>,
    /// Whether the ends are the same. Then `left` is `right` as it was one step earlier.
    is_mirrored: bool,
    moves: u64,
}

impl<'a, S: Scalars> Meeting<'a, S> {
    pub(crate) fn new(scalars: &'a S, matrix: &'a BothWays<'a, S::Value>) -> Self {
        let [right, left, spare] =
            std::array::from_fn(|_| Accumulator::new(scalars, matrix.forward.height()));
        Self { matrix, right, left, spare, limit: None, is_mirrored: false, moves: 0 }
    }

    /// Starts afresh, at no moves.
    pub(crate) fn start(
        &mut self,
        right: Row<'_, S::Value>,
        left: Row<'_, S::Value>,
        limit: Option<u32>,
    ) -> Result<(), Stop> {
        let (right, left) = (right.before(limit), left.before(limit));
        let are_alike = || right.columns == left.columns && right.values == left.values;
        self.is_mirrored = self.matrix.is_symmetric && are_alike();
        (self.limit, self.moves) = (limit, 0);
        self.right.load(right)?;
        if self.is_mirrored { Ok(()) } else { self.left.load(left) }
    }

    /// The live vertices of the sparser end.
    pub(crate) fn live(&self) -> usize {
        let other = if self.is_mirrored { &self.right } else { &self.left };
        self.right.live().len().min(other.live().len())
    }

    /// Whether the count is zero from now on.
    pub(crate) fn has_died_out(&self) -> bool {
        self.live() == 0
    }

    /// How many entries have been added since this was made.
    pub(crate) fn work(&self) -> u64 {
        self.right.work() + self.left.work() + self.spare.work()
    }

    /// Makes the walks one move longer.
    pub(crate) fn advance(&mut self) -> Result<(), Stop> {
        let BothWays { forward, backward, .. } = self.matrix;
        if self.is_mirrored {
            if self.moves.is_multiple_of(2) {
                swap(&mut self.right, &mut self.left);
                self.right.multiply(&self.left, forward, self.limit)?;
            }
        } else {
            let (end, rows) = if self.is_right_sparser() {
                (&mut self.right, forward)
            } else {
                (&mut self.left, backward)
            };
            self.spare.multiply(end, rows, self.limit)?;
            swap(end, &mut self.spare);
        }
        self.moves += 1;
        Ok(())
    }

    /// Ends of the same size take turns, which keeps their numbers short.
    fn is_right_sparser(&self) -> bool {
        self.right.live().len() < self.left.live().len() + (self.moves % 2) as usize
    }

    /// The count for the moves so far.
    pub(crate) fn count(&self) -> Result<S::Value, Stop> {
        let is_level = self.is_mirrored && self.moves.is_multiple_of(2);
        self.right.dot(if is_level { &self.right } else { &self.left })
    }

    /// The count for one move more. It is quicker than advancing, since nothing is stored.
    pub(crate) fn next_count(&self) -> Result<S::Value, Stop> {
        let (Self { right, left, limit, .. }, matrix) = (self, self.matrix);
        match self.is_mirrored {
            true if self.moves.is_multiple_of(2) => {
                right.dot_through(&matrix.forward, right, *limit)
            }
            true => right.dot(right),
            false if self.is_right_sparser() => right.dot_through(&matrix.forward, left, *limit),
            false => left.dot_through(&matrix.backward, right, *limit),
        }
    }
}
