//! The labelled sparse graph.

pub(crate) mod arrays;
pub(crate) mod board;
mod build;
pub(crate) mod builtin;
pub(crate) mod explore;
mod inverse;
pub(crate) mod labels;
pub(crate) mod marks;
mod named;
pub(crate) mod numbering;
mod own_ends;
pub(crate) mod problem;
pub(crate) mod puzzle;
mod rounding;
pub(crate) mod select;
pub(crate) mod spelling;
pub(crate) mod strip;
pub(crate) mod tilings;
pub(crate) mod vector;
pub(crate) mod words;

use crate::graph::board::Board;
use crate::matrix::fractions::FractionMatrix;
use crate::matrix::limits;
use crate::matrix::sparse::SparseMatrix;
use crate::number::excerpt;
use crate::rational::lowest_terms;
use crate::{Error, Number, Rational, Result};
use labels::Labels;
use marks::MarkedMatrix;
use nalgebra::DMatrix;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use std::borrow::Cow;
use std::sync::Arc;
use vector::Vector;

/// A square matrix with a label for each vertex. Entry (i, j) counts the arcs from i to j.
///
/// An entry may also be negative, or a fraction. A walk then counts as the product of its entries.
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
    entries: FractionMatrix,
    labels: Labels,
    board: Option<Board>,
    /// Whether its builder knows that a symmetry takes any vertex to any other.
    is_transitive: bool,
    /// Where walks start and end, unless a question says otherwise.
    starts: Option<Vector>,
    ends: Option<Vector>,
    arcs_per_move: usize,
    /// The entries are then the sums of the marked arcs.
    marks: Option<Arc<marks::Marks>>,
    strip: Option<spelling::Strip>,
}

impl Graph {
    /// The graph of a matrix, with labels from 0.
    pub(crate) fn from_sparse(matrix: impl Into<MarkedMatrix>) -> Self {
        Self::labelled(matrix, Labels::From(0))
    }

    pub(crate) fn with_labels(matrix: impl Into<MarkedMatrix>, labels: Vec<String>) -> Self {
        Self::labelled(matrix, Labels::Names(labels))
    }

    pub(crate) fn labelled(matrix: impl Into<MarkedMatrix>, labels: Labels) -> Self {
        let MarkedMatrix { entries, marks } = matrix.into();
        Self {
            entries,
            labels,
            board: None,
            is_transitive: false,
            starts: None,
            ends: None,
            arcs_per_move: 1,
            marks,
            strip: None,
        }
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.matrix().height()
    }

    /// How many entries are not zero. An undirected edge is two, and a loop one.
    pub fn arc_count(&self) -> usize {
        self.matrix().len()
    }

    /// How many vertices no arc touches.
    pub fn isolated_count(&self) -> usize {
        let mut touched = vec![false; self.vertex_count()];
        self.matrix()
            .entries()
            .for_each(|(from, to, _)| (touched[from], touched[to]) = (true, true));
        touched.into_iter().filter(|touched| !touched).count()
    }

    /// Whether each arc has a reverse arc of the same weight.
    pub fn is_symmetric(&self) -> bool {
        self.entries.is_symmetric()
    }

    /// The label of a row of the matrix.
    ///
    /// # Panics
    /// If `vertex` is not under [`Self::vertex_count`].
    pub fn label(&self, vertex: usize) -> Cow<'_, str> {
        assert!(vertex < self.vertex_count(), "there is no vertex {vertex}");
        self.labels.get(vertex)
    }

    /// A vertex's label, if it is stored as a number.
    #[inline]
    pub(crate) fn number(&self, vertex: usize) -> Option<u64> {
        self.labels.number(vertex)
    }

    /// Every label, in the order of the matrix.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.vertex_count()).map(|vertex| self.labels.get(vertex))
    }

    /// Each entry that is not zero, as `(from, to, weight)`, row by row.
    ///
    /// ```
    /// let path = matwalk::Graph::path(3)?;
    /// let arcs: Vec<_> = path.arcs().map(|(from, to, _)| (from, to)).collect();
    /// assert_eq!(arcs, [(0, 1), (1, 0), (1, 2), (2, 1)]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize, Rational)> {
        self.matrix().entries().map(|(from, to, entry)| (from, to, self.weight(entry)))
    }

    /// The least common denominator of the entries. It is 1 for a matrix of integers.
    pub fn denominator(&self) -> &BigInt {
        self.entries.common_denominator()
    }

    /// Whether every entry is an integer.
    pub fn is_of_integers(&self) -> bool {
        self.entries.is_of_integers()
    }

    /// Whether the graph brings its own starts or ends. See [`Self::with_starts`].
    pub(crate) fn has_own_ends(&self) -> bool {
        self.starts.is_some() || self.ends.is_some()
    }

    /// The same graph with each row divided by its sum, so that counts become probabilities.
    ///
    /// A row of zeros stays zero. A negative entry is an error, since it can be no probability.
    ///
    /// ```
    /// let walker = matwalk::Graph::complete(4)?.random_walk()?;
    /// let returns = walker.walks().from("0").to("0").moves(3).rational_count()?;
    /// assert_eq!(returns.to_string(), "2/9");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn random_walk(self) -> Result<Self> {
        self.require_numbers("`Graph::random_walk`")?;
        for (from, to, entry) in self.matrix().entries() {
            if self.matrix().value(entry).is_negative() {
                let [from, to] = [from, to].map(|vertex| excerpt(&self.label(vertex)));
                return Err(Error::input(format!(
                    "the entry from {from} to {to} is negative, so `Graph::random_walk` cannot \
                     make a probability of it"
                )));
            }
        }
        let size = self.vertex_count();
        let normalised = Self { entries: self.entries.with_rows_normalised(), strip: None, ..self };
        Ok(normalised.changing_marks(|marks| marks.normalise(size)))
    }

    /// The same graph with every arc reversed. Its own starts and ends change places.
    #[must_use]
    pub fn transposed(self) -> Self {
        let (entries, starts, ends) =
            (self.entries.rearranged(SparseMatrix::transposed), self.ends, self.starts);
        Self { entries, starts, ends, strip: None, ..self }.changing_marks(marks::Marks::transpose)
    }

    /// The same graph with each move multiplied by a factor, as in Katz centrality and PageRank.
    ///
    /// ```
    /// let halved = matwalk::Graph::from_rows([[1]])?.discounted(matwalk::num_rational::Ratio::new(1, 2))?;
    /// assert_eq!(halved.walks().moves_from(0).count()?, 2.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn discounted(mut self, factor: impl Number) -> Result<Self> {
        let (above, below) = factor.to_rational().into_raw();
        let fault = if below.is_zero() {
            "the discount has zero for its denominator"
        } else if self.entries.has_costs() {
            "costs are added up, so `Source::discount` cannot multiply them"
        } else if self.arcs_per_move > 1 {
            "for a discount, build this graph with `Source::whole_rows`"
        } else {
            let factor = lowest_terms(above, below);
            self.entries = self.entries.times(&factor);
            self.strip.iter_mut().for_each(|strip| strip.discount *= &factor);
            return Ok(self.changing_marks(|marks| {
                marks.arcs.iter_mut().for_each(|arc| arc.weight *= &factor)
            }));
        };
        Err(Error::input(fault))
    }

    /// The same graph with zeros on its diagonal.
    ///
    /// ```
    /// let graph = matwalk::Graph::from_rows([[5, 1], [1, 0]])?.without_loops();
    /// assert_eq!(graph.walks().closed().moves(3).count()?, 0.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    #[must_use]
    pub fn without_loops(self) -> Self {
        if !self.has_loops() && self.marks.is_none() {
            return self;
        }
        let size = self.vertex_count();
        let place = |from, to| (from != to).then_some((from, to));
        let entries = self.entries.rearranged(|matrix| matrix.mapped(size, size, place));
        Self { entries, strip: None, ..self }
            .changing_marks(|marks| marks.arcs.retain(|arc| arc.from != arc.to))
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.matrix().entries().any(|(from, to, _)| from == to)
    }

    /// The adjacency matrix, dense. If it has fractions, these are the numerators over
    /// [`Self::denominator`].
    pub fn to_matrix(&self) -> DMatrix<BigInt> {
        let mut dense = DMatrix::zeros(self.vertex_count(), self.vertex_count());
        let numerators = self.entries.over_common().numerators;
        for (row, column, entry) in numerators.entries() {
            dense[(row, column)] = numerators.value(entry);
        }
        dense
    }

    /// The same graph with 1 for every entry that is not zero.
    pub(crate) fn into_pattern(self) -> Self {
        if self.is_unweighted() && self.marks.is_none() {
            return self;
        }
        Self { entries: self.matrix().pattern().into(), marks: None, strip: None, ..self }
    }

    /// Whether every entry is 0 or 1.
    pub(crate) fn is_unweighted(&self) -> bool {
        self.is_of_integers() && self.matrix().is_all_ones() && !self.entries.has_costs()
    }

    /// The same vertices, with other arcs.
    pub(crate) fn with_entries(self, entries: FractionMatrix) -> Self {
        Self { entries, board: None, is_transitive: false, marks: None, strip: None, ..self }
    }

    pub(crate) fn entries(&self) -> &FractionMatrix {
        &self.entries
    }

    /// The places of the entries. The values are their [numerators](FractionMatrix::numerators).
    pub(crate) fn matrix(&self) -> &SparseMatrix {
        self.entries.numerators()
    }

    /// The true value of the entry that [`Self::matrix`] stores at this index.
    pub(crate) fn weight(&self, entry: usize) -> Rational {
        self.entries.value(entry)
    }

    pub(crate) fn own_starts(&self) -> Option<&Vector> {
        self.starts.as_ref()
    }

    pub(crate) fn own_ends(&self) -> Option<&Vector> {
        self.ends.as_ref()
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
