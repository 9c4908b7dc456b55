//! The root that is larger than all others, enclosed in a ball.
//!
//! Graeffe's steps prove that one root is alone in its size, and by what margin. That root is real,
//! since its conjugate is as large. So a change of sign within the margin can only be that root.
//! Newton's iteration only proposes a value, and the ball round it is proved by a change of sign.

use super::fractions::raised;
use super::growth::power_of_two;
use crate::polynomial::integer_polynomial::{
    derivative, evaluate, is_cyclotomic, squarefree_decomposition,
};
use crate::polynomial::lift::most_bits;
use crate::polynomial::root_radius::radius;
use crate::polynomial::unit_circle::watcher;
use crate::progress::Progress;
use crate::ring::ball::Ball;
use crate::ring::magnitude::Magnitude;
use crate::{Context, Result};
use num_bigint::{BigInt, Sign};
use num_traits::{One, Pow, Zero};

/// The root is known to this many more bits than its margin, so that Newton's iteration converges.
const STARTING_BITS: u64 = 40;

/// Roots whose sizes agree to more bits than this count as tied.
const TIE_BITS: u64 = 32;

/// Up to this degree, long coefficients raise that limit, since they can put roots closer together.
const LOW_DEGREE: usize = 16;

/// The limit is never raised past this.
const MOST_TIE_BITS: u64 = 2000;

/// The real y for which y^`period` is the root that outgrows all others.
#[derive(Clone)]
pub(super) struct DominantRoot {
    /// A polynomial that has the dominant root once, and no other root as large.
    polynomial: Vec<BigInt>,
    pub(super) multiplicity: usize,
    period: u64,
    /// A first approximation to y.
    start: Ball,
    /// Any root within a share of 2^-margin of `start` is y.
    margin: u64,
}

impl DominantRoot {
    /// The dominant root of a monic f with f(0) ≠ 0, if it has one. With a period over 1, only a
    /// positive root counts.
    pub(super) fn of(f: &[BigInt], period: u64, context: &Context) -> Result<Option<Self>> {
        let progress = Progress::unmeasured(context, "asymptotic form");
        let layers = squarefree_decomposition(f, progress)?;
        let (simple, (deepest, _)) = (&layers[0].0, &layers[layers.len() - 1]);
        // Among roots of unity, the one that is repeated most often outgrows the others.
        let skipped =
            if deepest.len() == 2 && is_cyclotomic(simple) { layers.len() - 1 } else { 0 };
        let candidates = &layers[skipped].0;
        let extra = if candidates.len() <= LOW_DEGREE { 2 * most_bits(candidates) } else { 0 };
        let tie_bits = (TIE_BITS + extra).min(MOST_TIE_BITS);
        let bits = tie_bits + STARTING_BITS;
        let radius = radius(candidates, bits, watcher(candidates, bits, context))?;
        let Some(steps) = radius.is_alone_after.filter(|steps| *steps <= tie_bits) else {
            return Ok(None);
        };
        // The next root is smaller by a share of over 2^-steps, and the period divides that.
        let period_bits = u64::from(period.ilog2()) + 1;
        let (size, exponent) =
            power_of_two(&((radius.log << period_bits) / period), bits + period_bits);
        let (size, margin) =
            (Ball::new(size, Magnitude::ZERO, exponent.into()), steps + period_bits + 3);
        let negative = (period == 1).then(|| size.clone().negated());

        let mut multiplicity: usize = layers.iter().map(|(_, times)| times).sum();
        for (layer, times) in layers[skipped..].iter().rev() {
            for start in [size.clone()].into_iter().chain(negative.clone()) {
                let root = Self { polynomial: layer.clone(), multiplicity, period, start, margin };
                // No root lies at either end, so some precision tells.
                for precision in std::iter::successors(Some(2 * bits), |bits| Some(2 * bits)) {
                    match root.changes_sign(&root.start, margin, precision, progress)? {
                        Some(true) => return Ok(Some(root)),
                        Some(false) => break,
                        None => {}
                    }
                }
            }
            multiplicity -= times;
        }
        Ok(None)
    }

    /// A ball that holds y, to about half of `precision` bits, unless that precision is too low.
    pub(super) fn enclosed(&self, precision: u64, progress: Progress<'_>) -> Result<Option<Ball>> {
        let (slope, wanted) = (derivative(&self.polynomial), (precision / 2).max(self.margin + 2));
        let (mut y, period) = (self.start.clone(), Ball::exact(self.period.into()));
        // Each step doubles the correct bits. To be safe, only a quarter of those at the start count.
        for _ in 0..(wanted / (STARTING_BITS / 4)).max(1).ilog2() + 2 {
            let lower = power(&y, self.period - 1, precision);
            let root = lower.times(&y, precision);
            let slope = value(&slope, &root, precision, progress)?.times(&lower, precision);
            let Some(inverse) = slope.times(&period, precision).reciprocal(precision) else {
                return Ok(None);
            };
            let step =
                value(&self.polynomial, &root, precision, progress)?.times(&inverse, precision);
            y = Ball::sum(&[y, step.negated()], precision).midpoint();
        }
        let [low, high] = ends(&self.start, self.margin + 1, precision);
        let side = |end: Ball| Ball::sum(&[y.clone(), end.negated()], precision).sign();
        let is_near = side(low).zip(side(high)).is_some_and(|(low, high)| low != high);
        let is_root = is_near && self.changes_sign(&y, wanted, precision, progress)? == Some(true);
        let spread =
            Ball::new(BigInt::one() << wanted, Magnitude::of_word(1), -BigInt::from(wanted));
        Ok(is_root.then(|| y.times(&spread, precision)))
    }

    /// The root, if the ball that holds it shows that it is an integer.
    pub(super) fn whole(&self, y: &Ball, precision: u64) -> Option<BigInt> {
        let integer = y.nearest_integer()?;
        let gap = Ball::sum(&[y.clone(), Ball::exact(-&integer)], precision);
        let fits = || evaluate(&self.polynomial, &Pow::pow(&integer, self.period)).is_zero();
        (matches!(gap.sign(), None | Some(Sign::NoSign)) && fits()).then_some(integer)
    }

    /// Whether the sign changes within a share of 2^-bits of `y`, if this precision can tell.
    fn changes_sign(
        &self,
        y: &Ball,
        bits: u64,
        precision: u64,
        progress: Progress<'_>,
    ) -> Result<Option<bool>> {
        let [low, high] = ends(y, bits, precision).map(|end| {
            let value =
                value(&self.polynomial, &power(&end, self.period, precision), precision, progress);
            value.map(|value| value.sign())
        });
        Ok(low?.zip(high?).map(|(low, high)| low != high))
    }
}

/// y·(1 - 2^-bits) and y·(1 + 2^-bits).
fn ends(y: &Ball, bits: u64, precision: u64) -> [Ball; 2] {
    let factor =
        |sign: i8| Ball::new((BigInt::one() << bits) + sign, Magnitude::ZERO, -BigInt::from(bits));
    [-1, 1].map(|sign| y.times(&factor(sign), precision))
}

pub(super) fn power(base: &Ball, exponent: u64, precision: u64) -> Ball {
    let times = |a: Ball, b: Ball| Ok(a.times(&b, precision));
    raised(Ball::exact(BigInt::one()), base, exponent, times).expect("no product fails")
}

/// A polynomial's value, by Horner's rule.
pub(super) fn value(
    f: &[BigInt],
    at: &Ball,
    precision: u64,
    progress: Progress<'_>,
) -> Result<Ball> {
    let (one, mut sum) = (Ball::exact(BigInt::one()), Ball::default());
    for coefficient in f.iter().rev() {
        progress.report(0.0)?;
        sum = Ball::dot(
            [(&sum, at), (&Ball::rounded(coefficient.clone(), precision), &one)],
            precision,
        );
    }
    Ok(sum)
}
