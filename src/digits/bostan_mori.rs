//! A far term of a recurrence, in balls, by Bostan and Mori's halving.
//!
//! Term n is the coefficient of xⁿ in P(x)/Q(x). Multiplying both by Q(−x) leaves only even powers
//! below, so the coefficients of n's parity above give the same term at half the index. These are
//! identities, every coefficient starts as a ball that holds it, and every step is a
//! [`Ball::dot`]. So the last ball holds the term.

use crate::annihilator::Sequence;
use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use crate::ring::ball::Ball;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// From this degree on, threads repay their waking.
const THREADS_FROM_DEGREE: usize = 32;

/// A ball that holds the term at `index`.
pub(super) fn term(
    sequence: &Sequence,
    index: &BigUint,
    precision: u64,
    progress: Progress<'_>,
) -> Result<Ball, Interrupted> {
    let (degree, steps) = (sequence.degree(), index.bits());
    let ball = |value| Ball::rounded(Clone::clone(value), precision);
    let coefficients = |a: &[Ball], b: &[Ball], powers: &[usize], progress: Progress<'_>| {
        let made = threads::map(degree >= THREADS_FROM_DEGREE, powers.len(), |at| {
            progress.report(0.0).map(|()| coefficient(a, b, powers[at], precision))
        });
        made.into_iter().collect::<Result<Vec<_>, _>>()
    };
    let mut below: Vec<Ball> = sequence.polynomial.iter().rev().map(ball).collect();
    let terms: Vec<Ball> = sequence.terms[..degree].iter().map(ball).collect();
    let mut above = coefficients(&terms, &below, &Vec::from_iter(0..degree), progress)?;
    for done in 0..steps {
        let progress = progress.at(done as f64 / steps as f64);
        let mirror =
            |(power, ball): (usize, Ball)| if power % 2 == 1 { ball.negated() } else { ball };
        let mirrored: Vec<Ball> = below.iter().cloned().enumerate().map(mirror).collect();
        // No power past the index that is left can bear on the term.
        let left = (index >> (done + 1)).to_usize().unwrap_or(degree).min(degree);
        let powers = |parity: usize| Vec::from_iter((0..=left).map(|half| 2 * half + parity));
        above = coefficients(&above, &mirrored, &powers(index.bit(done).into()), progress)?;
        below = coefficients(&below, &mirrored, &powers(0), progress)?;
    }
    // The constant term below is always one.
    Ok(above.into_iter().next().unwrap_or_default())
}

/// One coefficient of a product of polynomials.
fn coefficient(a: &[Ball], b: &[Ball], power: usize, precision: u64) -> Ball {
    let places = (power + 1).saturating_sub(b.len())..a.len().min(power + 1);
    Ball::dot(places.map(|at| (&a[at], &b[power - at])), precision)
}
