//! A question as linear algebra: probe · Mⁿ · seed.

use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::map::Map;
use std::ops::Range;

/// Which probes meet which seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// A table: a row for each seed, and a column for each probe.
    Every,
    /// Probe i with seed i.
    Matched,
    /// The sum of the matched ones: one number.
    Total,
}

#[derive(Clone, Debug)]
pub(crate) struct System {
    /// A move takes the state x to `matrix`·x.
    pub(crate) matrix: SparseMatrix,
    /// The starting states, one a row.
    pub(crate) seeds: SparseMatrix,
    /// What is read off a state, one a row.
    pub(crate) probes: SparseMatrix,
    pub(crate) pairing: Pairing,
    /// Where each layer of vertices starts, and where the last ends. Seeds lie in the first, and a
    /// move takes each layer to the next, round and round.
    pub(crate) layers: Vec<usize>,
}

impl System {
    pub(crate) fn new(
        matrix: SparseMatrix,
        seeds: SparseMatrix,
        probes: SparseMatrix,
        pairing: Pairing,
    ) -> Self {
        Self { layers: vec![0, matrix.height()], matrix, seeds, probes, pairing }
    }

    pub(crate) fn dimension(&self) -> usize {
        self.matrix.height()
    }

    pub(crate) fn period(&self) -> usize {
        self.layers.len() - 1
    }

    pub(crate) fn layer(&self, index: usize) -> Range<usize> {
        self.layers[index]..self.layers[index + 1]
    }

    /// An upper bound on the order of a recurrence among every `stride`-th count.
    ///
    /// A whole round acts on any one layer, and reaches the smallest within one more round.
    pub(crate) fn order_bound(&self, stride: usize) -> usize {
        let sizes = (0..self.period()).map(|index| self.layer(index).len());
        match (sizes.clone().min(), sizes.max()) {
            (Some(least), Some(most)) if stride > 1 => most.min(least + 1),
            _ => self.dimension(),
        }
    }

    /// Whether each seed is one vertex at most, and is its own probe. Then the walks are closed.
    pub(crate) fn is_closed(&self) -> bool {
        let are_vertices = || self.seeds.is_all_ones() && Map::fits(&self.seeds);
        self.pairing != Pairing::Every && self.seeds == self.probes && are_vertices()
    }

    /// The probes that meet one seed.
    pub(crate) fn probes_of(&self, seed: usize) -> Range<usize> {
        match self.pairing {
            Pairing::Every => 0..self.probes.height(),
            Pairing::Matched | Pairing::Total => seed..seed + 1,
        }
    }

    /// How many times a probe reads a seed.
    pub(crate) fn readings(&self) -> usize {
        self.seeds.height() * self.probes_of(0).len()
    }

    /// How many numbers one length has.
    pub(crate) fn numbers(&self) -> usize {
        if self.pairing == Pairing::Total { 1 } else { self.readings() }
    }

    /// The same numbers, with seeds and probes changing places. There must be one layer.
    pub(crate) fn transposed(&self) -> Self {
        Self::new(self.matrix.transposed(), self.probes.clone(), self.seeds.clone(), self.pairing)
    }

    /// Renumbers the vertices, dropping those with no place.
    pub(crate) fn renumbered(&self, count: usize, places: &[Option<u32>]) -> Self {
        let place = |vertex: usize| places[vertex].map(|place| place as usize);
        let vectors = |rows: &SparseMatrix| {
            rows.mapped(rows.height(), count, |row, vertex| Some((row, place(vertex)?)))
        };
        let matrix = self.matrix.mapped(count, count, |row, column| place(row).zip(place(column)));
        Self::new(matrix, vectors(&self.seeds), vectors(&self.probes), self.pairing)
    }
}
