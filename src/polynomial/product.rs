//! Products and quotients of polynomials and power series, over any ring.

use crate::progress::{Interrupted, Progress, unwatched};
use crate::ring::{Convolutions, Ring, Term};
use std::ops::Range;

pub(crate) fn product<R: Ring>(ring: &R, a: &[R::Element], b: &[R::Element]) -> Vec<R::Element> {
    if a.is_empty() || b.is_empty() {
        return vec![];
    }
    product_part(ring, a, b, 0..a.len() + b.len() - 1)
}

/// The coefficients of a product at the `wanted` powers, with zeros past its end.
pub(crate) fn product_part<R: Ring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    wanted: Range<usize>,
) -> Vec<R::Element> {
    // A square needs one transform fewer.
    let is_square = std::ptr::eq(a, b);
    // The low powers of one factor may be too low to reach the wanted ones with any of the other.
    let unused = |other: &[R::Element]| wanted.start.saturating_sub(other.len());
    let [from_a, from_b] = [unused(b).min(a.len()), unused(a).min(b.len())];
    let Some(start) = wanted.start.checked_sub(from_a + from_b) else {
        return vec![R::Element::default(); wanted.len()];
    };
    let operands = &[&a[from_a..], &b[from_b..]][..if is_square { 1 } else { 2 }];
    let sums = &[vec![Term::new(1, 0, operands.len() - 1)]];
    let wanted = start..start + wanted.len();
    ring.convolutions(&Convolutions { operands, raised: None, sums, wanted }).swap_remove(0)
}

pub(crate) fn reversed<T: Clone>(a: &[T]) -> Vec<T> {
    a.iter().rev().cloned().collect()
}

/// The first `length` coefficients of 1/a, where a starts with 1, by Newton's iteration.
pub(super) fn inverse_series<R: Ring>(
    ring: &R,
    a: &[R::Element],
    length: usize,
    progress: Progress<'_>,
) -> Result<Vec<R::Element>, Interrupted> {
    if length <= 1 {
        return Ok(vec![ring.small(1); length]);
    }
    let known = length.div_ceil(2);
    let mut inverse = inverse_series(ring, a, known, progress.part(0.0, 0.5))?;
    let correction = progress.at(0.5).during(|| {
        let excess = product_part(ring, a, &inverse, known..length);
        product_part(ring, &excess, &inverse, 0..length - known)
    })?;
    inverse.extend(correction.iter().map(|coefficient| ring.neg(coefficient)));
    Ok(inverse)
}

/// The first `length` coefficients of a/b, where b starts with 1.
pub(crate) fn series<R: Ring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    length: usize,
    progress: Progress<'_>,
) -> Result<Vec<R::Element>, Interrupted> {
    let inverse = inverse_series(ring, b, length, progress.part(0.0, 0.5))?;
    progress.at(0.5).during(|| product_part(ring, a, &inverse, 0..length))
}

/// Whether [`extend`] takes many terms at once, and so is best asked for at least `degree` of them.
///
/// Over the integers each term is long, and its recurrence short, so stepping is better.
pub(crate) fn has_fast_series(grows: bool, degree: usize) -> bool {
    const FROM_DEGREE: usize = 128;
    !grows && degree >= FROM_DEGREE
}

/// Adds `count` more terms of the recurrence of a monic m to at least deg m of them.
pub(crate) fn extend<R: Ring>(
    ring: &R,
    m: &[R::Element],
    terms: &mut Vec<R::Element>,
    count: usize,
) {
    let degree = m.len() - 1;
    if has_fast_series(R::GROWS, degree) {
        // What the known terms leave in later sums is what the new terms must cancel.
        let (denominator, last) = (reversed(m), &terms[terms.len() - degree..]);
        let excess = product_part(ring, last, &denominator, degree..degree + count.min(degree));
        let negated = unwatched(|progress| series(ring, &excess, &denominator, count, progress));
        return terms.extend(negated.iter().map(|a| ring.neg(a)));
    }
    let tail: Vec<_> = m[..degree].iter().map(|c| ring.neg(c)).collect();
    for _ in 0..count {
        terms.push(ring.dot(terms[terms.len() - degree..].iter().zip(&tail)));
    }
}
