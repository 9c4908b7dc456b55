//! Decides exactly whether a sequence of fractions grows, decays or does neither.
//!
//! That depends on where the roots of f lie against a circle of radius q. A root on the circle is
//! also one of f(q²/x), so let S be the factor that the two share. The rest of f has no root on the
//! circle, and enough bits of its largest root show which side that is on. The roots of S are
//! mirrored in the circle, so either one is outside, which enough bits show, or all are on it. By
//! Cohn's theorem they are all on it exactly when those of S′ are all inside, and enough bits show
//! that too.

use super::cost;
use super::integer_polynomial::{
    common_factor, deflate, delay, derivative, distinct_roots, divide, is_cyclotomic, powers,
    stretched,
};
use super::root_radius::radius;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::progress::Progress;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Pow};
use std::cmp::Ordering;
use std::fmt;

/// The logarithms are first compared to this many bits, which then double until they decide.
const FIRST_BITS: u64 = 16;

/// The ways that a sequence with a recurrence can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GrowthKind {
    /// It ends in zeros. The rate is 0.
    Zero,
    /// It ends by repeating itself, or as a constant. The rate is 1.
    Periodic,
    /// It grows like a power of n. The rate is 1.
    Polynomial,
    /// The rate is over 1.
    Exponential,
    /// It tends to zero without ending. The rate is under 1, so its terms are fractions.
    Decaying,
    /// It is bounded, but neither repeats nor tends to zero. The rate is 1.
    Bounded,
}

impl fmt::Display for GrowthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Zero => "zero",
            Self::Periodic => "periodic",
            Self::Polynomial => "polynomial",
            Self::Exponential => "exponential",
            Self::Decaying => "decaying",
            Self::Bounded => "bounded",
        })
    }
}

/// How terms over the powers of `base` go on, when their minimal polynomial is f, which has no root at 0.
pub(crate) fn growth_kind(f: &[BigInt], base: &BigInt, context: &Context) -> Result<GrowthKind> {
    if f.len() == 1 {
        return Ok(GrowthKind::Zero);
    }
    let (deflated, stride) = deflate(f);
    let simple = distinct_roots(&deflated, Progress::unmeasured(context, "growth rate"))?;
    kind_of_roots(&deflated, &simple, &Pow::pow(base, stride), context)
}

/// The kind of growth when the roots of a monic f are divided by `radius`. `simple` has each once.
pub(crate) fn kind_of_roots(
    f: &[BigInt],
    simple: &[BigInt],
    radius: &BigInt,
    context: &Context,
) -> Result<GrowthKind> {
    if radius.is_one() {
        return Ok(match simple.len() < f.len() {
            _ if !is_cyclotomic(simple) => GrowthKind::Exponential,
            true => GrowthKind::Polynomial,
            false => GrowthKind::Periodic,
        });
    }
    let square = radius * radius;
    let mut mirrored = stretched(simple, &square);
    mirrored.reverse();
    let progress = Progress::unmeasured(context, "growth rate");
    let [shared, rest] = common_factor(simple, &mirrored, progress)?;
    // With y = dx, where d is the degree of S, S′ becomes a monic polynomial in y.
    let degree = BigInt::from(shared.len() - 1);
    let slope = derivative(&shared).into_iter().rev().zip(powers(BigInt::one(), &degree));
    let mut slope: Vec<BigInt> = slope.map(|(c, power)| c * power / &degree).collect();
    slope.reverse();

    for bits in std::iter::successors(Some(FIRST_BITS), |bits| Some(2 * bits)) {
        let side = |f: &[BigInt], radius: &BigInt| side_of_largest(f, radius, bits, context);
        let (rest_side, shared_side) = (side(&rest, radius)?, side(&shared, radius)?);
        if rest_side.is_gt() || shared_side.is_gt() {
            return Ok(GrowthKind::Exponential);
        }
        if rest_side.is_lt() && shared.len() == 1 {
            return Ok(GrowthKind::Decaying);
        }
        if rest_side.is_lt() && side(&slope, &(radius * &degree))?.is_lt() {
            break;
        }
    }
    let repeated = divide(f, simple).expect("it has the same roots");
    Ok(if common_factor(&shared, &repeated, progress)?[0].len() > 1 {
        GrowthKind::Polynomial
    } else if rest.len() == 1 && are_roots_of_unity(&shared, radius) {
        GrowthKind::Periodic
    } else {
        GrowthKind::Bounded
    })
}

/// How the largest root of a monic f compares with `radius`. `Equal` means that it is in doubt.
fn side_of_largest(
    f: &[BigInt],
    radius: &BigInt,
    bits: u64,
    context: &Context,
) -> Result<Ordering> {
    let f = &f[delay(f)..];
    if f.len() <= 1 {
        return Ok(Ordering::Less);
    }
    // Each logarithm may be one unit out.
    let difference = log_of_largest(f, bits, context)? - log_of(radius, bits, context)?;
    Ok((difference / 3u8).cmp(&BigInt::ZERO))
}

fn are_roots_of_unity(f: &[BigInt], radius: &BigInt) -> bool {
    let stretched = stretched(f, radius);
    let lead = &stretched[stretched.len() - 1];
    stretched.iter().all(|c| c.is_multiple_of(lead))
        && is_cyclotomic(&Vec::from_iter(stretched.iter().map(|c| c / lead)))
}

/// The cost of Graeffe's steps. The first few multiply every pair of coefficients, and the rest only
/// compare their sizes.
pub(crate) fn squaring_cost(degree: usize, steps: f64, precision: f64) -> Cost {
    const OPERATIONS_PER_PAIR: f64 = 4.0;
    const COEFFICIENTS_PER_TASK: f64 = 64.0;
    let pairs = (degree as f64).powi(2);
    let products = (pairs + 2.0 * steps) * cost::product(precision, precision);
    let seconds = products + steps * pairs * OPERATIONS_PER_PAIR * rates().operation;
    Cost::shared(
        seconds,
        degree as f64 / COEFFICIENTS_PER_TASK,
        2.0 * degree as f64 * cost::bytes(precision),
    )
}

/// Refuses Graeffe's steps past the limits, and reports how far they have come.
pub(crate) fn watcher(
    f: &[BigInt],
    steps: u64,
    context: &Context,
) -> impl Fn(f64, u64) -> Result<()> {
    move |share, precision| {
        if share == 0.0 {
            let cost = squaring_cost(f.len() - 1, steps as f64, precision as f64);
            cost::check(cost, "ask for fewer digits of the growth rate", context)?;
        }
        Ok(Progress::of(context, "growth rate").report(share)?)
    }
}

/// An integer within 1 of 2^bits·log₂|r|, where r is the largest root of a monic f with f(0) ≠ 0.
pub(crate) fn log_of_largest(f: &[BigInt], bits: u64, context: &Context) -> Result<BigInt> {
    Ok(radius(f, bits, watcher(f, bits, context))?.log)
}

/// An integer within 1 of 2^bits·log₂ `value`, which must be positive.
pub(crate) fn log_of(value: &BigInt, bits: u64, context: &Context) -> Result<BigInt> {
    if value.is_one() {
        Ok(BigInt::ZERO)
    } else {
        log_of_largest(&[-value, BigInt::one()], bits, context)
    }
}
