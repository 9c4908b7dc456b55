//! A request for several sums of products of the same polynomials.

use super::leaf::MIN_LEAF;
use super::{Term, points_for};
use std::ops::Range;

/// Polynomials with their constant terms first, and the sums of their products that are asked for.
pub(crate) struct Convolutions<'a, T> {
    pub(crate) operands: &'a [&'a [T]],
    /// If there is one, the index after the last operand's stands for x times this operand.
    pub(crate) raised: Option<usize>,
    pub(crate) sums: &'a [Vec<Term>],
    /// The powers whose coefficients are wanted, with zeros past the end of a sum.
    pub(crate) wanted: Range<usize>,
}

impl<'a, T> Convolutions<'a, T> {
    /// An operand, without the powers that are too high to matter.
    #[inline]
    pub(crate) fn operand(&self, index: usize) -> &'a [T] {
        let operand = self.operands[index];
        &operand[..operand.len().min(self.wanted.end)]
    }

    /// The operands that a term multiplies, and the power of x that goes with them.
    #[inline]
    pub(crate) fn factors(&self, term: &Term) -> ([usize; 2], usize) {
        let indices = [term.left as usize, term.right as usize];
        let shift = indices.iter().filter(|&&index| index == self.operands.len()).count();
        let operand = |index| self.raised.filter(|_| index == self.operands.len()).unwrap_or(index);
        (indices.map(operand), shift)
    }

    fn lengths(&self, term: &Term) -> [usize; 2] {
        self.factors(term).0.map(|index| self.operand(index).len())
    }

    /// The coefficients of the longest product.
    pub(crate) fn span(&self) -> usize {
        let span = |term: &Term| match self.lengths(term) {
            [0, _] | [_, 0] => 0,
            [left, right] => left + right - 1 + self.factors(term).1,
        };
        self.sums.iter().flatten().map(span).max().unwrap_or(0)
    }

    /// The most products that one coefficient adds up, each counted as often as its weight says.
    pub(crate) fn load(&self) -> f64 {
        let load = |term: &Term| {
            let [left, right] = self.lengths(term);
            f64::from(term.weight).abs() * left.min(right) as f64
        };
        self.sums.iter().map(|sum| sum.iter().map(load).sum()).fold(1.0, f64::max)
    }

    /// How many products of coefficients the schoolbook takes.
    pub(crate) fn products(&self) -> f64 {
        let products = |term: &Term| {
            let [left, right] = self.lengths(term);
            // The pairs of powers that add up to less than `end`, by inclusion and exclusion.
            let triangle = |side: usize| side as f64 * (side + 1) as f64 / 2.0;
            let below = |end: usize| {
                let past = |length: usize| triangle(end.saturating_sub(length));
                past(0) - past(left) - past(right) + past(left + right)
            };
            below(self.wanted.end) - below(self.wanted.start)
        };
        self.sums.iter().flatten().map(products).sum()
    }

    /// The length of a transform. Its top may wrap round onto powers that are not wanted.
    pub(crate) fn points(&self) -> usize {
        let (span, Range { start, end }) = (self.span(), self.wanted.clone());
        let cyclic = end.max(span.saturating_sub(start)).max(MIN_LEAF).next_power_of_two();
        points_for(span).min(cyclic)
    }
}
