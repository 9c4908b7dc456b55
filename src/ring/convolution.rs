//! Sums of products of polynomials by the schoolbook, over any ring: the twin of each fast route.

use super::{Convolutions, Ring, Term};
use crate::machine::threads;
use std::ops::Range;

/// The powers i of the first factor whose partner, `power` − i, lies within the second.
#[inline]
pub(super) fn partners([left, right]: [usize; 2], power: usize) -> Range<usize> {
    let end = left.min(power + 1);
    (power + 1).saturating_sub(right).min(end)..end
}

/// The wanted coefficients of each sum, one dot product for each term of each.
pub(super) fn schoolbook<R: Ring + ?Sized>(
    ring: &R,
    job: &Convolutions<'_, R::Element>,
    parallel: bool,
) -> Vec<Vec<R::Element>> {
    let product = |term: &Term, power: usize| {
        let (factors, shift) = job.factors(term);
        let Some(power) = power.checked_sub(shift) else { return R::Element::default() };
        let [a, b] = factors.map(|index| job.operand(index));
        ring.dot(partners([a.len(), b.len()], power).map(|i| (&a[i], &b[power - i])))
    };
    let coefficient = |sum: &[Term], power: usize| {
        sum.iter().fold(R::Element::default(), |total, term| {
            match (term.weight, product(term, power)) {
                (1, part) if R::is_zero(&total) => part,
                (1, part) => ring.add(&total, &part),
                (-1, part) => ring.sub(&total, &part),
                (weight, part) => ring.combination(&[(1, &total), (weight.into(), &part)]),
            }
        })
    };
    let Range { start, end } = job.wanted;
    let of_sum =
        |sum: &Vec<Term>| threads::map(parallel, end - start, |at| coefficient(sum, start + at));
    job.sums.iter().map(of_sum).collect()
}
