//! The start and the ends that a graph of words, tilings or explored states brings with it.

use super::Graph;
use super::vector::Vector;
use crate::rational::lowest_terms;
use crate::{Format, Rational};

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
    /// The graphs of [`Words`](crate::Words), [`Arrays`](crate::Arrays) and
    /// [`Tilings`](crate::Tilings) may fill a row a few cells at a time. Their walks can then only be
    /// counted from their own start to their own ends.
    pub fn arcs_per_move(&self) -> usize {
        self.arcs_per_move
    }

    /// The command line's flags that select the graph's own start and ends, once it has been written
    /// in `format` and is read back. No format records them.
    pub fn flags_for_own_ends(&self, format: Format) -> Option<String> {
        use Format::{Contest, Dimacs, Metis, Mtx};
        // These formats hold no labels, and are read with their vertices numbered from 1.
        let first = usize::from(matches!(format, Mtx | Dimacs | Contest | Metis));
        let list = |side: &Vector| {
            Vec::from_iter(side.vertices.iter().map(|vertex| (vertex + first).to_string()))
                .join(",")
        };
        let (flags, ends) = (format!("--from {}", list(self.own_starts()?)), self.own_ends()?);
        Some(match ends.vertices.len() {
            0 => format!("{flags}, and no end, so that every count is 0"),
            count if count == self.vertex_count() => flags,
            _ => format!("{flags} --to {}", list(ends)),
        })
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
