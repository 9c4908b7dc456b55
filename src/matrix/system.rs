//! A question as linear algebra: left · Mⁿ · right.

use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::map::Map;
use std::ops::Range;

/// Which left vectors meet which right vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// A table: a row for each right vector, and a column for each left vector.
    Every,
    /// Left vector i with right vector i.
    Matched,
    /// The sum of the matched ones: one number.
    Total,
}

#[derive(Clone, Debug)]
pub(crate) struct System {
    /// A move takes the state x to `matrix`·x.
    pub(crate) matrix: SparseMatrix,
    /// The starting states, one a row.
    pub(crate) right_vectors: SparseMatrix,
    /// What is read off a state, one a row.
    pub(crate) left_vectors: SparseMatrix,
    pub(crate) pairing: Pairing,
    /// Where each layer of vertices starts, and where the last ends. Right vectors lie in the first, and a
    /// move takes each layer to the next, round and round.
    pub(crate) layers: Vec<usize>,
}

impl System {
    pub(crate) fn new(
        matrix: SparseMatrix,
        right_vectors: SparseMatrix,
        left_vectors: SparseMatrix,
        pairing: Pairing,
    ) -> Self {
        Self { layers: vec![0, matrix.height()], matrix, right_vectors, left_vectors, pairing }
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

    /// Whether each right vector is one vertex at most, and is its own left vector. Then the walks are closed.
    pub(crate) fn is_closed(&self) -> bool {
        let are_vertices = || self.right_vectors.is_all_ones() && Map::fits(&self.right_vectors);
        self.pairing != Pairing::Every && self.right_vectors == self.left_vectors && are_vertices()
    }

    /// The left vectors that meet one right vector.
    pub(crate) fn lefts_of(&self, right: usize) -> Range<usize> {
        match self.pairing {
            Pairing::Every => 0..self.left_vectors.height(),
            Pairing::Matched | Pairing::Total => right..right + 1,
        }
    }

    /// How many times a left vector reads a right vector.
    pub(crate) fn readings(&self) -> usize {
        self.right_vectors.height() * self.lefts_of(0).len()
    }

    /// How many numbers one length has.
    pub(crate) fn numbers(&self) -> usize {
        if self.pairing == Pairing::Total { 1 } else { self.readings() }
    }

    /// The same numbers, with right vectors and left vectors changing places. There must be one layer.
    pub(crate) fn transposed(&self) -> Self {
        Self::new(
            self.matrix.transposed(),
            self.left_vectors.clone(),
            self.right_vectors.clone(),
            self.pairing,
        )
    }

    /// Renumbers the vertices, dropping those with no place.
    pub(crate) fn renumbered(&self, count: usize, places: &[Option<u32>]) -> Self {
        let place = |vertex: usize| places[vertex].map(|place| place as usize);
        let vectors = |rows: &SparseMatrix| {
            rows.mapped(rows.height(), count, |row, vertex| Some((row, place(vertex)?)))
        };
        let matrix = self.matrix.mapped(count, count, |row, column| place(row).zip(place(column)));
        Self::new(matrix, vectors(&self.right_vectors), vectors(&self.left_vectors), self.pairing)
    }
}
