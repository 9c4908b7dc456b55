//! Making a system smaller without changing any of its counts.

mod period;
mod symmetry;
mod system;
mod trim;

pub(crate) use system::{Pairing, System};

use crate::algebra::sparse::SparseMatrix;
use std::borrow::Cow;

/// A system after reduction, and what was learnt on the way.
pub(crate) struct Reduced<'a> {
    pub(crate) system: Cow<'a, System>,
    /// With no cycle, every count past this many moves is zero.
    pub(crate) longest_walk: Option<usize>,
    pub(crate) notes: Vec<String>,
}

impl<'a> Reduced<'a> {
    pub(crate) fn as_given(system: &'a System) -> Self {
        Self { system: Cow::Borrowed(system), longest_walk: None, notes: Vec::new() }
    }

    /// Trims, merges by symmetry both ways, and splits off the period if `layers` are welcome.
    pub(crate) fn new(system: &'a System, layers: bool) -> Self {
        let mut reduced = Self::as_given(system);
        let mut successors = system.matrix.transposed();
        reduced.apply("trimming", &mut successors, trim::trimmed);
        // Each merge can open the way for the other, but the gains soon dwindle.
        loop {
            reduced.apply("symmetry", &mut successors, symmetry::merged);
            let before = reduced.system.dimension();
            reduced.apply("symmetry", &mut successors, |system, successors| {
                let (seeds, probes) = (system.probes.clone(), system.seeds.clone());
                let mirror = System::new(successors.clone(), seeds, probes, system.pairing);
                Some(symmetry::merged(&mirror, &system.matrix)?.transposed())
            });
            if reduced.system.dimension() * 10 >= before * 9 {
                break;
            }
        }
        reduced.longest_walk = trim::longest_walk(&reduced.system.matrix, &successors);
        if let Some(layered) = layers.then(|| period::layered_either_way(&reduced.system)).flatten()
        {
            let (period, rows) = (layered.period(), layered.order_bound(layered.period()));
            reduced.notes.push(format!("period: {period} moves act as one {rows}x{rows} matrix"));
            reduced.system = Cow::Owned(layered);
        }
        reduced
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
