//! The start and the ends that a graph of words, tilings or explored states brings with it.

use super::Graph;
use super::vector::Vector;
use crate::Rational;
use crate::rational::lowest_terms;

impl Graph {
    /// The graph's own starts as `(vertex, weight)`, if it has any. See [`Self::with_starts`].
    pub fn starts(&self) -> Option<impl Iterator<Item = (usize, Rational)>> {
        self.own_starts().map(pairs)
    }

    /// The graph's own ends as `(vertex, weight)`, if it has any.
    pub fn ends(&self) -> Option<impl Iterator<Item = (usize, Rational)>> {
        self.own_ends().map(pairs)
    }

    /// How many arcs one move of [`Self::walks`] takes. It is 1 except for wide strips.
    ///
    /// The graphs of [`Words`](crate::Words) and [`Tilings`](crate::Tilings) may fill a row a few
    /// cells at a time. Their walks can then only be counted from their own start to their own ends.
    pub fn arcs_per_move(&self) -> usize {
        self.arcs_per_move
    }

    /// Makes vertex 0 the start.
    pub(super) fn starting_at_zero(self, ends: Vec<usize>, arcs_per_move: usize) -> Self {
        let (starts, ends) = (Some(Vector::ones(vec![0])), Some(Vector::ones(ends)));
        Self { starts, ends, arcs_per_move, ..self }
    }
}

fn pairs(vector: &Vector) -> impl Iterator<Item = (usize, Rational)> {
    let weight = |place| lowest_terms(vector.numerator(place), vector.denominator.clone());
    vector.vertices.iter().enumerate().map(move |(place, &vertex)| (vertex, weight(place)))
}
