//! How a sequence grows: lim sup |a(n)|^(1/n) is the size of its minimal polynomial's largest root.
//!
//! A monic integer polynomial with no root at 0 has a root outside the unit circle, or else only
//! roots of unity (Kronecker). Simple ones make a periodic sequence, and repeated ones polynomials.
//! For fractions, the roots are divided by the base of their denominators, and may lie anywhere.

use super::prime::trial_prime;
use crate::machine::cost::Cost;
use crate::polynomial::integer_polynomial::{
    deflate, distinct_powers, distinct_powers_modulo, distinct_roots,
};
use crate::polynomial::unit_circle::{
    GrowthKind, kind_of_roots, log_of, log_of_largest, squaring_cost,
};
use crate::progress::Progress;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_traits::{One, Pow, ToPrimitive, Zero};
use std::f64::consts::{LOG2_10, LOG10_2};

/// The bits worked out beyond the last digit.
const GUARD_BITS: u64 = 48;

/// The roots are squared exactly for as long as that merges at least this many of them.
const MEETING_ROOTS: usize = 4;

/// A rate with more zeros than this after its point is written with an exponent.
const MOST_LEADING_ZEROS: i64 = 4;

/// How fast a sequence grows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    kind: GrowthKind,
    rate: String,
}

impl Growth {
    /// Which way the sequence goes on.
    pub fn kind(&self) -> GrowthKind {
        self.kind
    }

    /// lim sup |a(n)|^(1/n) in decimal, within one unit of its last digit.
    ///
    /// The digits are cut short, not rounded. A rate with more whole digits than were asked for
    /// has an exponent, as in `1.2e400`.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// The growth under a monic minimal polynomial with no factor of x, when term k is divided by
    /// `base`ᵏ.
    pub(super) fn of(
        polynomial: &[BigInt],
        base: &BigInt,
        digits: usize,
        context: &Context,
    ) -> Result<Self> {
        if polynomial.len() == 1 {
            return Ok(Self { kind: GrowthKind::Zero, rate: "0".into() });
        }
        let (deflated, mut stride) = deflate(polynomial);
        let progress = Progress::unmeasured(context, "growth rate");
        let mut simple = distinct_roots(&deflated, progress)?;
        let kind = kind_of_roots(&deflated, &simple, &Pow::pow(base, stride), context)?;
        if !matches!(kind, GrowthKind::Exponential | GrowthKind::Decaying) {
            return Ok(Self { kind, rate: "1".into() });
        }
        // Roots that meet under squaring would become repeated ones, which eat precision.
        let prime = trial_prime();
        while distinct_powers_modulo(&simple, 2, prime, progress)?.len() + MEETING_ROOTS
            <= simple.len()
        {
            (simple, stride) = (distinct_powers(&simple, 2, progress)?, 2 * stride);
        }
        let bits = (digits as f64 * LOG2_10) as u64 + GUARD_BITS;
        let log = log_of_largest(&simple, bits, context)? / stride - log_of(base, bits, context)?;
        Ok(Self { kind, rate: decimal(&log, bits, digits) })
    }

    /// What [`Self::of`] takes for a polynomial of this degree, once it is deflated.
    pub(super) fn cost(degree: usize, digits: usize) -> Cost {
        let bits = digits as f64 * LOG2_10 + GUARD_BITS as f64;
        squaring_cost(degree, bits, bits + degree as f64)
    }
}

/// The m and e for which m·2ᵉ is 2 to the power `log / 2^bits`, to well over `bits` bits.
pub(super) fn power_of_two(log: &BigInt, bits: u64) -> (BigInt, i64) {
    let whole = (log >> bits).to_i64().expect("a rate fits in memory");
    // The series cut at most bits² units of this scale from their sums.
    let scale = bits + 64;
    let ln_2: BigInt = (1..scale).map(|k| (BigInt::one() << (scale - k)) / k).sum();
    let exponent = ((log - (BigInt::from(whole) << bits)) * ln_2) >> bits;
    let (mut power, mut term) = (BigInt::ZERO, BigInt::one() << scale);
    for k in 1u64.. {
        if term.is_zero() {
            break;
        }
        power += &term;
        term = ((term * &exponent) >> scale) / k;
    }
    (power, whole - scale as i64)
}

/// The first `digits` digits of 2 to the power `log / 2^bits`, where `log` may be 3 out.
fn decimal(log: &BigInt, bits: u64, digits: usize) -> String {
    // Erring upwards shows a rate such as 3 as 3.000, and never as 2.999.
    let (power, exponent) = power_of_two(&(log + 4), bits);
    // Dropping this many digits leaves all that are wanted, and a few more.
    let whole_bits = power.bits() as i64 + exponent - 1;
    let dropped = (whole_bits as f64 * LOG10_2).floor() as i64 - digits as i64 - 1;
    let (power, ten_power) =
        (power << exponent.max(0), BigInt::from(10).pow(dropped.unsigned_abs() as u32));
    let kept =
        if dropped < 0 { power * ten_power } else { power / ten_power } >> (-exponent).max(0);
    let mut text = BigInt::to_string(&kept);
    let whole_digits = text.len() as i64 + dropped;
    text.truncate(digits);
    if (-MOST_LEADING_ZEROS..=0).contains(&whole_digits) {
        return format!("0.{}{text}", "0".repeat(-whole_digits as usize));
    }
    let has_exponent = !(1..=digits as i64).contains(&whole_digits);
    let point = if has_exponent { 1 } else { whole_digits as usize };
    if point < digits {
        text.insert(point, '.');
    }
    if has_exponent { format!("{text}e{}", whole_digits - 1) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::integer_polynomial::tests::{integers, product_of};
    use crate::polynomial::integer_polynomial::{inflate, product};

    fn rate(polynomial: &[BigInt], digits: usize) -> String {
        Growth::of(polynomial, &BigInt::one(), digits, &Context::default()).unwrap().rate
    }

    #[test]
    fn matches_published_constants() {
        // Lehmer's number and the plastic number: OEIS A073011 and A060006.
        let lehmer = integers(&[1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1]);
        assert_eq!(rate(&lehmer, 30), "1.17628081825991750654407033847");
        assert_eq!(rate(&integers(&[-1, -1, 0, 1]), 30), "1.32471795724474602596090885447");
    }

    #[test]
    fn matches_integer_roots_however_the_largest_roots_lie() {
        let expected = |radicand: u32, degree: u32| {
            let digits =
                (BigInt::from(10).pow(299 * degree) * radicand).nth_root(degree).to_string();
            format!("{}.{}", &digits[..1], &digits[1..])
        };
        let complex = product_of(&[&[7, 1, 1], &[7, 1, 1], &[7, -3, 1], &[-2, 1]]);
        assert_eq!(rate(&complex, 300), expected(7, 2));
        for degree in [3, 64] {
            let circle = inflate(&integers(&[-5, 1]), degree as usize);
            assert_eq!(rate(&circle, 300), expected(5, degree));
            assert_eq!(rate(&product(&circle, &integers(&[-1, 1])), 300), expected(5, degree));
        }
    }

    #[test]
    fn whole_rates_are_not_shown_as_nines() {
        assert_eq!(rate(&integers(&[25, -6, 1]), 5), "5.0000");
        assert_eq!(
            [1, 3, 4].map(|digits| rate(&integers(&[100, 1]), digits)),
            ["1e2", "100", "100.0"]
        );
        let huge: BigInt = BigInt::from(10).pow(400u32);
        let close = product(&[-&huge, 1.into()], &[1 - &huge, 1.into()]);
        assert_eq!(rate(&close, 3), "1.00e400");
        assert_eq!(rate(&close, 401), huge.to_string());
    }
}
