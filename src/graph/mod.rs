//! The labelled sparse graph.

pub(crate) mod board;
pub(crate) mod labels;
mod named;
mod select;

use crate::graph::board::{Board, limits};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::{Error, Result};
use labels::Labels;
use nalgebra::{DMatrix, Scalar};
use num_bigint::BigInt;
use std::borrow::Cow;

/// A square integer matrix with a label for each vertex. Entry (i, j) counts the arcs from i to j.
///
/// To read one from a file or a literal, see [`Source`](crate::Source).
///
/// ```
/// use matwalk::{Graph, Piece};
///
/// let board = Graph::board(&[8, 8], Piece::KNIGHT)?;
/// assert_eq!((board.vertex_count(), board.arc_count()), (64, 336));
/// assert_eq!(board.label(board.vertex("a1").unwrap()), "57");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    matrix: SparseMatrix,
    labels: Labels,
    board: Option<Board>,
}

impl Graph {
    /// The graph of a square matrix, with labels from 0.
    ///
    /// ```
    /// use matwalk::{Graph, nalgebra::DMatrix};
    ///
    /// let graph = Graph::from_matrix(&DMatrix::from_row_slice(2, 2, &[1, 1, 1, 0]))?;
    /// assert_eq!(graph.arc_count(), 3);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_matrix<T: Scalar + Into<BigInt>>(matrix: &DMatrix<T>) -> Result<Self> {
        let (height, width) = matrix.shape();
        if height != width {
            return Err(Error::input(format!("a {height}x{width} matrix is not square")));
        }
        let places = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Self::from_arcs(height, places.map(|(i, j)| (i, j, matrix[(i, j)].clone())))
    }

    /// The graph on vertices `0..vertices` with these `(from, to, multiplicity)`. Repeats add up.
    ///
    /// ```
    /// let graph = matwalk::Graph::from_arcs(3, [(0, 1, 1), (1, 2, 5), (0, 1, 1)])?;
    /// assert_eq!(graph.to_matrix()[(0, 1)], 2.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_arcs<T: Into<BigInt>>(
        vertices: usize,
        arcs: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        require_vertices(vertices)?;
        let mut triplets = Triplets::default();
        for (from, to, multiplicity) in arcs {
            if from.max(to) >= vertices {
                let last = vertices - 1;
                return Err(Error::input(format!("arc ({from}, {to}) is not within 0..={last}")));
            }
            let multiplicity: BigInt = multiplicity.into();
            if multiplicity != BigInt::ZERO {
                triplets.push_wide(from, to, multiplicity);
            }
        }
        Ok(Self::from_sparse(triplets.build(vertices, vertices)))
    }

    /// Labels from 0.
    pub(crate) fn from_sparse(matrix: SparseMatrix) -> Self {
        Self::labelled(matrix, Labels::From(0))
    }

    pub(crate) fn with_labels(matrix: SparseMatrix, labels: Vec<String>) -> Self {
        Self::labelled(matrix, Labels::Names(labels))
    }

    pub(crate) fn labelled(matrix: SparseMatrix, labels: Labels) -> Self {
        Self { matrix, labels, board: None }
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.matrix.height()
    }

    /// How many entries are not zero. An undirected edge is two, and a loop one.
    pub fn arc_count(&self) -> usize {
        self.matrix.len()
    }

    /// How many vertices no arc touches.
    pub fn isolated_count(&self) -> usize {
        let mut touched = vec![false; self.vertex_count()];
        self.matrix.entries().for_each(|(from, to, _)| (touched[from], touched[to]) = (true, true));
        touched.into_iter().filter(|touched| !touched).count()
    }

    /// Whether each arc has its like in the other direction.
    pub fn is_symmetric(&self) -> bool {
        self.matrix.is_symmetric()
    }

    /// The label of a row of the matrix.
    ///
    /// # Panics
    /// If `vertex` is not under [`Self::vertex_count`].
    pub fn label(&self, vertex: usize) -> Cow<'_, str> {
        assert!(vertex < self.vertex_count(), "there is no vertex {vertex}");
        self.labels.get(vertex)
    }

    /// Every label, in the order of the matrix.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.vertex_count()).map(|vertex| self.labels.get(vertex))
    }

    /// The adjacency matrix, dense.
    pub fn to_matrix(&self) -> DMatrix<BigInt> {
        let mut dense = DMatrix::zeros(self.vertex_count(), self.vertex_count());
        for (row, column, entry) in self.matrix.entries() {
            dense[(row, column)] = self.matrix.value(entry);
        }
        dense
    }

    /// The same graph with 1 for every entry that is not zero.
    pub(crate) fn into_pattern(self) -> Self {
        if self.matrix.is_all_ones() {
            return self;
        }
        let mut ones = Triplets::default();
        self.matrix.entries().for_each(|(row, column, _)| ones.push(row, column, 1));
        Self { matrix: ones.build(self.vertex_count(), self.vertex_count()), ..self }
    }

    pub(crate) fn matrix(&self) -> &SparseMatrix {
        &self.matrix
    }

    /// The cells that the vertices lie on, if they do.
    pub(crate) fn cells(&self) -> Option<&Board> {
        self.board.as_ref()
    }
}

/// Refuses a graph with no vertices, or with too many.
pub(crate) fn require_vertices(count: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::input("the graph has no vertices, and needs at least one"));
    }
    limits::admit(count as f64, 0.0)
}
