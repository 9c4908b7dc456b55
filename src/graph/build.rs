//! Graphs from the caller's own matrices, arcs and edges.

use super::labels::Labels;
use super::vector::Vector;
use super::{Graph, require_vertices};
use crate::matrix::costs::CostTriplets;
use crate::matrix::fractions::{FractionMatrix, RationalTriplets};
use crate::number::excerpt;
use crate::{Error, Number, Result, Semiring};
use nalgebra::{DMatrix, Scalar};
use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

impl Graph {
    /// The graph of a square integer matrix, with labels from 0.
    ///
    /// ```
    /// use matwalk::{Graph, nalgebra::DMatrix};
    ///
    /// let graph = Graph::from_matrix(&DMatrix::from_row_slice(2, 2, &[1, 1, 1, 0]))?;
    /// assert_eq!(graph.arc_count(), 3);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_matrix<T: Scalar + Into<BigInt>>(matrix: &DMatrix<T>) -> Result<Self> {
        let size = square_size(matrix.shape())?;
        Self::from_arcs(size, places(size).map(|(i, j)| (i, j, matrix[(i, j)].clone())))
    }

    /// The graph of a square matrix that is given row by row, with labels from 0.
    ///
    /// Its entries may be integers or fractions. Machine integers are stored as they are.
    ///
    /// ```
    /// use matwalk::{Graph, num_rational::Ratio};
    ///
    /// let fibonacci = Graph::from_rows([[1, 1], [1, 0]])?;
    /// let flat = [7, 3, 4, 6].map(|tenths| Ratio::new(tenths, 10));
    /// let chain = Graph::from_rows(flat.chunks(2))?;
    /// assert_eq!((fibonacci.denominator(), chain.denominator()), (&1.into(), &10.into()));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Number>>,
    ) -> Result<Self> {
        let (mut triplets, mut widths) = (RationalTriplets::default(), Vec::new());
        for (row, entries) in rows.into_iter().enumerate() {
            let entries = entries.into_iter().enumerate();
            widths.push(entries.map(|(column, entry)| triplets.push(row, column, entry)).count());
        }
        let size = widths.len();
        require_vertices(size)?;
        if let Some(row) = widths.iter().position(|&width| width != widths[0]) {
            let (first, width) = (widths[0], widths[row]);
            return Err(Error::input(format!(
                "row {row} has {width} entries, and row 0 has {first}"
            )));
        }
        square_size((size, widths[0]))?;
        Ok(Self::from_sparse(triplets.build(size, size)?))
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
        let arcs = arcs.into_iter().map(|(from, to, count)| (from, to, count.into()));
        Self::from_weighted_arcs::<BigInt>(vertices, arcs)
    }

    /// The same as [`Self::from_arcs`], for weights that may be fractions.
    ///
    /// Machine integers are stored as they are, so this is the quickest way to build a large graph.
    pub fn from_weighted_arcs<T: Number>(
        vertices: usize,
        arcs: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        require_vertices(vertices)?;
        let mut triplets = RationalTriplets::default();
        for (from, to, weight) in arcs {
            require_arc(from, to, vertices)?;
            triplets.push(from, to, weight);
        }
        Ok(Self::from_sparse(triplets.build(vertices, vertices)?))
    }

    /// The graph with these `(from, to, cost)`, for [`Walks::semiring`](crate::Walks::semiring).
    ///
    /// A cost of zero is an arc too. Of parallel arcs, the best under `semiring` is kept. In any other
    /// question, each arc counts once.
    pub fn from_costs<T: Number>(
        vertices: usize,
        arcs: impl IntoIterator<Item = (usize, usize, T)>,
        semiring: Semiring,
    ) -> Result<Self> {
        require_vertices(vertices)?;
        let mut costs = CostTriplets::new(semiring.preference().unwrap_or(Ordering::Less));
        for (from, to, cost) in arcs {
            require_arc(from, to, vertices)?;
            costs.push(from, to, cost);
        }
        Ok(Self::from_sparse(FractionMatrix::of_costs(costs.build(vertices, vertices)?)))
    }

    /// The graph with these `(from, to, weight)` between labels. Repeats add up.
    ///
    /// Its vertices are the labels, in the order in which they first appear.
    ///
    /// ```
    /// let graph = matwalk::Graph::from_labelled_arcs([("egg", "hen", 1), ("hen", "egg", 5)])?;
    /// assert_eq!(graph.walks().from("hen").to("egg").moves(3).count()?, 25.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_labelled_arcs<L: AsRef<str>, T: Number>(
        arcs: impl IntoIterator<Item = (L, L, T)>,
    ) -> Result<Self> {
        Self::from_links(arcs, false)
    }

    /// The undirected graph with these edges between labels.
    ///
    /// An edge that is listed twice counts twice, and a loop puts 1 on the diagonal. The vertices
    /// are the labels, in the order in which they first appear.
    ///
    /// ```
    /// let triangle = matwalk::Graph::from_edges([("a", "b"), ("b", "c"), ("c", "a")])?;
    /// assert_eq!(triangle.walks().closed().moves(3).count()?, 6.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_edges<L: AsRef<str>>(edges: impl IntoIterator<Item = (L, L)>) -> Result<Self> {
        Self::from_links(edges.into_iter().map(|(a, b)| (a, b, 1)), true)
    }

    fn from_links<L: AsRef<str>, T: Number>(
        links: impl IntoIterator<Item = (L, L, T)>,
        both_ways: bool,
    ) -> Result<Self> {
        let (mut names, mut indices) = (Vec::new(), FxHashMap::<String, usize>::default());
        let mut index = |label: &str| {
            indices.get(label).copied().unwrap_or_else(|| {
                indices.insert(label.to_owned(), names.len());
                names.push(label.to_owned());
                names.len() - 1
            })
        };
        let mut triplets = RationalTriplets::default();
        for (from, to, weight) in links {
            let (from, to) = (index(from.as_ref()), index(to.as_ref()));
            triplets.push(from, to, &weight);
            if both_ways && from != to {
                triplets.push(to, from, &weight);
            }
        }
        require_vertices(names.len())?;
        Ok(Self::with_labels(triplets.build(names.len(), names.len())?, names))
    }

    /// The same graph with these labels: one for each vertex, and all different.
    pub fn relabelled(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let names: Vec<String> = labels.into_iter().map(Into::into).collect();
        let (given, wanted) = (names.len(), self.vertex_count());
        if given != wanted {
            return Err(Error::input(format!("there are {given} labels for {wanted} vertices")));
        }
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(name.as_str())) {
            return Err(Error::input(format!("two vertices are called {:?}", excerpt(name))));
        }
        Ok(Self { labels: Labels::Names(names), ..self })
    }

    /// Gives the graph starts of its own, as `(vertex, weight)`, as an automaton has.
    ///
    /// [`Self::walks`] then starts at these, unless it is told where to start.
    ///
    /// ```
    /// // Binary words with no 11 that end in 0. The vertex is the last letter.
    /// let words = matwalk::Graph::from_rows([[1, 1], [1, 0]])?;
    /// let words = words.with_starts([(0, 1)])?.with_ends([(0, 1)])?;
    /// assert_eq!(words.walks().moves(10).count()?, 89.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn with_starts(
        self,
        starts: impl IntoIterator<Item = (usize, impl Number)>,
    ) -> Result<Self> {
        Ok(Self { starts: Some(self.vector(starts)?), strip: None, ..self })
    }

    /// Gives the graph ends of its own, as [`Self::with_starts`] gives it starts.
    pub fn with_ends(self, ends: impl IntoIterator<Item = (usize, impl Number)>) -> Result<Self> {
        Ok(Self { ends: Some(self.vector(ends)?), strip: None, ..self })
    }

    fn vector(&self, pairs: impl IntoIterator<Item = (usize, impl Number)>) -> Result<Vector> {
        let pairs = pairs.into_iter().map(|(vertex, weight)| (vertex, weight.to_rational()));
        Vector::weighted(pairs, self.vertex_count())
    }
}

#[inline]
fn require_arc(from: usize, to: usize, vertices: usize) -> Result<()> {
    if from.max(to) >= vertices {
        let last = vertices - 1;
        return Err(Error::input(format!("arc ({from}, {to}) is not within 0..={last}")));
    }
    Ok(())
}

fn square_size((height, width): (usize, usize)) -> Result<usize> {
    if height != width {
        return Err(Error::input(format!("a {height}x{width} matrix is not square")));
    }
    Ok(height)
}

fn places(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |row| (0..size).map(move |column| (row, column)))
}
