//! Making a system smaller without changing any of its counts.

pub(crate) mod components;
pub(crate) mod fill;
pub(crate) mod parts;
mod period;
mod symmetry;
pub(crate) mod topological;
mod trim;

pub(crate) use trim::{distances, useful_vertices};

use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use std::borrow::Cow;
use topological::TopologicalOrder;

/// A system after reduction, and what was learnt on the way.
pub(crate) struct Reduced<'a> {
    pub(crate) system: Cow<'a, System>,
    /// With no cycle, every count past this many moves is zero.
    pub(crate) longest_walk: Option<usize>,
    /// A line for each reduction that was made, for the plan.
    pub(crate) notes: Vec<String>,
}

impl<'a> Reduced<'a> {
    pub(crate) fn as_given(system: &'a System) -> Self {
        Self { system: Cow::Borrowed(system), longest_walk: None, notes: Vec::new() }
    }

    /// Drops the vertices that no walk of up to `horizon` moves needs.
    pub(crate) fn trim(&mut self, horizon: u64) {
        let mut successors = self.system.matrix.transposed();
        self.apply("trimming", &mut successors, |system, successors| {
            trim::trimmed(system, successors, horizon)
        });
        let order = TopologicalOrder::of(&self.system.matrix, &successors);
        self.longest_walk = order.map(|order| order.longest_walk);
    }

    /// Merges the alike vertices of a trimmed system, forward and backward.
    pub(crate) fn merge(&mut self) {
        /// Another round follows only if the last removed more than one vertex in this many.
        const LEAST_GAIN: usize = 10;
        let mut successors = self.system.matrix.transposed();
        // Each merge can open the way for the other, but the gains soon dwindle.
        loop {
            self.apply("symmetry", &mut successors, symmetry::merged);
            let before = self.system.dimension();
            self.apply("symmetry", &mut successors, |system, successors| {
                let (right_vectors, left_vectors) =
                    (system.left_vectors.clone(), system.right_vectors.clone());
                let mirror =
                    System::new(successors.clone(), right_vectors, left_vectors, system.pairing);
                Some(symmetry::merged(&mirror, &system.matrix)?.transposed())
            });
            if (before - self.system.dimension()) * LEAST_GAIN <= before {
                break;
            }
        }
    }

    /// Splits off the period of a trimmed system that gives one number.
    pub(crate) fn split_period(&mut self) {
        if self.system.period() > 1 {
            return;
        }
        if let Some(layered) = period::layered_either_way(&self.system) {
            let (period, rows) = (layered.period(), layered.order_bound(layered.period()));
            self.notes.push(format!("period: {period} moves act as one {rows}x{rows} matrix"));
            self.system = Cow::Owned(layered);
        }
    }

    fn apply(
        &mut self,
        name: &str,
        successors: &mut SparseMatrix,
        reduction: impl Fn(&System, &SparseMatrix) -> Option<System>,
    ) {
        if let Some(smaller) = reduction(&self.system, successors) {
            let (before, after) = (self.system.dimension(), smaller.dimension());
            self.notes.push(format!("{name}: {before} vertices to {after}"));
            *successors = smaller.matrix.transposed();
            self.system = Cow::Owned(smaller);
        }
    }
}
