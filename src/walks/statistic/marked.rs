//! A graph's marks, as a matrix of polynomials.

use crate::Result;
use crate::matrix::marked::{Marked, Monomial, Monomials};
use crate::matrix::system::Pairing;
use crate::question::Scale;
use crate::rational::over_common_denominator;
use crate::walks::{Ends, Per, Shape, Walks};
use num_bigint::BigInt;

impl Walks<'_> {
    /// The arcs over their common denominator, without those that leave an end at which walks stop.
    pub(super) fn marked_arcs(&self, ends: &Ends) -> Result<(Monomials, BigInt)> {
        let size = self.graph.vertex_count();
        let mut is_stop = vec![false; size];
        ends.to.vector.vertices.iter().for_each(|&end| is_stop[end] = self.has_stops());
        let arcs = Vec::from_iter(
            self.marks("a distribution")?.arcs.iter().filter(|arc| !is_stop[arc.from]),
        );
        let (weights, denominator) =
            over_common_denominator(&Vec::from_iter(arcs.iter().map(|arc| arc.weight.clone())));
        let terms = arcs.iter().zip(weights).map(|(arc, weight)| Monomial {
            row: arc.from,
            column: arc.to,
            mark: arc.mark,
            weight,
        });
        Ok((Monomials { height: size, width: size, terms: terms.collect() }, denominator))
    }

    /// The polynomials that an answer of this shape has for each length, what divides them, and its vertices.
    pub(crate) fn marked(&self, shape: Shape) -> Result<(Marked, Scale, Ends)> {
        let (marks, ends) = (self.marks("a distribution")?, self.ends(shape)?);
        let ((arcs, base), size) = (self.marked_arcs(&ends)?, self.graph.vertex_count());
        let is_paired = self.closed && ends.from.len() > 0;
        let rows = |per: Per| {
            let is_each = is_paired
                || [Shape::Table, Shape::Each(per), Shape::SeriesEach(per)].contains(&shape);
            if is_each { ends.side(per).each(size) } else { ends.side(per).vector.row(size) }
        };
        let pairing = match shape {
            _ if !is_paired => Pairing::Every,
            Shape::Count | Shape::Series => Pairing::Total,
            _ => Pairing::Matched,
        };
        let marked = Marked {
            arcs,
            starts: Monomials::of_rows(&rows(Per::Start), |vertex| marks.of_first(vertex)),
            ends: Monomials::of_rows(&rows(Per::End), |vertex| marks.of_last(vertex)),
            pairing,
        };
        Ok((marked, Scale::new(ends.denominator(), base), ends))
    }
}
