//! Real numbers known to within a proved error: midpoint-radius arithmetic, or balls.
//!
//! If x and y lie within r and s of the midpoints a and b, then xy lies within (|a| + r)·s + |b|·r
//! of ab. Midpoints are multiplied and added as integers, and each cut of their low bits moves
//! them by less than one unit, which is added to the radius. Radii are only ever rounded up. So
//! the true result is always inside the ball, whatever the precision. Exponents are integers of
//! any length, so nothing overflows or underflows.

use super::magnitude::Magnitude;
use crate::progress::{Interrupted, Progress};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

/// A midpoint keeps this many bits below the top of its radius. Any more would say nothing.
const RADIUS_BITS: i64 = 30;

/// Exponents that are further apart count as this far apart, which is still past any precision.
const FAR: i64 = 1 << 60;

/// The numbers from (`middle` − `radius`)·2^`exponent` to (`middle` + `radius`)·2^`exponent`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ball {
    middle: BigInt,
    radius: u64,
    exponent: BigInt,
}

/// One product of a sum. Its last place is 2^`offset` times the highest last place of them all.
struct Product<'a> {
    factors: (&'a Ball, &'a Ball),
    offset: i64,
    /// The product of the midpoints is under 2^`top`, on the same scale.
    top: i64,
}

impl Ball {
    /// The numbers within `radius`·2^`exponent` of `middle`·2^`exponent`.
    pub(crate) fn new(middle: BigInt, radius: Magnitude, exponent: BigInt) -> Self {
        let unit = radius.bits().map_or(0, |bits| bits - RADIUS_BITS);
        let (middle, is_inexact) = shifted(middle, -unit);
        let radius = radius.shifted(-unit).ceiling() + u64::from(is_inexact);
        Self { middle, radius, exponent: exponent + unit }
    }

    /// A ball that says nothing. It is wider than any number that a sweep can reach.
    pub(crate) fn unknown() -> Self {
        Self { middle: BigInt::ZERO, radius: 1, exponent: FAR.into() }
    }

    pub(crate) fn exact(value: BigInt) -> Self {
        Self { middle: value, radius: 0, exponent: BigInt::ZERO }
    }

    /// An integer, cut to `precision` bits.
    pub(crate) fn rounded(value: BigInt, precision: u64) -> Self {
        let cut = value.bits().saturating_sub(precision);
        let (middle, is_inexact) = shifted(value, -(cut as i64));
        Self { middle, radius: is_inexact.into(), exponent: cut.into() }
    }

    /// A fraction, to `precision` bits. The denominator must not be zero.
    pub(crate) fn quotient(numerator: &BigInt, denominator: &BigInt, precision: u64) -> Self {
        let shift = (precision + denominator.bits()) as i64 - numerator.bits() as i64;
        let (above, below) = (numerator << shift.max(0), denominator << (-shift).max(0));
        let (middle, rest) = above.div_rem(&below);
        Self { middle, radius: (!rest.is_zero()).into(), exponent: (-shift).into() }
    }

    /// `base` to a power of either sign, to about `precision` bits. The base must not be zero.
    pub(crate) fn power(
        base: &BigInt,
        exponent: &BigInt,
        precision: u64,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        if base.is_one() || exponent.is_zero() {
            return Ok(Self::exact(BigInt::one()));
        }
        // Each squaring doubles the relative error.
        let (steps, precision) = (exponent.bits(), precision + exponent.bits());
        let base = match exponent.sign() {
            Sign::Minus => Self::quotient(&BigInt::one(), base, precision),
            _ => Self::rounded(base.clone(), precision),
        };
        let mut power = base.clone();
        for bit in (0..steps - 1).rev() {
            progress.squaring(bit, steps, false)?;
            power = power.times(&power, precision);
            if exponent.magnitude().bit(bit) {
                power = power.times(&base, precision);
            }
        }
        Ok(power)
    }

    /// Whether the ball is the one number zero.
    pub(crate) fn is_zero(&self) -> bool {
        self.radius == 0 && self.middle.is_zero()
    }

    /// The sign that every number of the ball has, if they all have the same.
    pub(crate) fn sign(&self) -> Option<Sign> {
        let is_clear = self.radius == 0 || *self.middle.magnitude() > BigUint::from(self.radius);
        is_clear.then(|| self.middle.sign())
    }

    /// The least b for which the midpoint's size is under 2^b.
    pub(crate) fn bits(&self) -> BigInt {
        &self.exponent + self.middle.bits()
    }

    /// The whole parts of the least and the greatest size in a ball that has a [`Self::sign`].
    ///
    /// Its [`Self::bits`] must be few enough to write out.
    pub(crate) fn whole_parts(&self) -> [BigUint; 2] {
        let (size, exponent) = (self.middle.magnitude(), clamped(&self.exponent));
        [size - self.radius, size + self.radius]
            .map(|end| if exponent < 0 { end >> -exponent } else { end << exponent })
    }

    /// The integer that is nearest to every number of the ball, if one is.
    ///
    /// Its [`Self::bits`] must be few enough to write out.
    pub(crate) fn nearest_integer(&self) -> Option<BigInt> {
        let nearest = |end: BigInt| (shifted(end, clamped(&self.exponent) + 1).0 + 1u8) >> 1u8;
        let lowest = nearest(&self.middle - self.radius);
        (lowest == nearest(&self.middle + self.radius)).then_some(lowest)
    }

    /// The one number in the middle of the ball.
    pub(crate) fn midpoint(self) -> Self {
        Self { radius: 0, ..self }
    }

    /// One over the ball, to about `precision` bits, unless the ball holds zero.
    pub(crate) fn reciprocal(&self, precision: u64) -> Option<Self> {
        self.sign().filter(|sign| *sign != Sign::NoSign)?;
        let shift = precision + self.middle.bits();
        let unit = BigInt::one() << shift;
        // Each quotient is cut by under one unit.
        let [one, other] =
            [&self.middle - self.radius, &self.middle + self.radius].map(|end| &unit / end);
        let radius = Magnitude::of_integer(&((&one - other).magnitude() + 2u8));
        Some(Self::new(one, radius, -&self.exponent - shift))
    }

    pub(crate) fn negated(self) -> Self {
        Self { middle: -self.middle, ..self }
    }

    pub(crate) fn times(&self, other: &Self, precision: u64) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::default();
        }
        Self::add_up(&[Product::new(self, other, 0)], &self.exponent + &other.exponent, precision)
    }

    pub(crate) fn sum(terms: &[Self], precision: u64) -> Self {
        let one = Self::exact(BigInt::one());
        Self::dot(terms.iter().map(|term| (term, &one)), precision)
    }

    /// The sum of the products of `pairs`, to `precision` bits of the largest product.
    pub(crate) fn dot<'a>(
        pairs: impl IntoIterator<Item = (&'a Self, &'a Self), IntoIter: Clone>,
        precision: u64,
    ) -> Self {
        let pairs = pairs.into_iter().filter(|(a, b)| !a.is_zero() && !b.is_zero());
        let exponents: Vec<_> = pairs.clone().map(|(a, b)| &a.exponent + &b.exponent).collect();
        let Some(highest) = exponents.iter().max() else { return Self::default() };
        let products = pairs.zip(&exponents).map(|((a, b), exponent)| {
            let offset = if exponent == highest { 0 } else { clamped(&(exponent - highest)) };
            Product::new(a, b, offset)
        });
        Self::add_up(&Vec::from_iter(products), highest.clone(), precision)
    }

    /// The sum of products whose highest last place is 2^`highest`.
    fn add_up(products: &[Product<'_>], highest: BigInt, precision: u64) -> Self {
        let (mut error, mut top, mut lowest) = (Magnitude::ZERO, 0, 0);
        for product in products {
            error = error + product.error();
            (top, lowest) = (top.max(product.top), lowest.min(product.offset));
        }
        let noise = error.bits().map_or(lowest, |bits| bits - RADIUS_BITS);
        let unit = (top - precision as i64).max(noise).max(lowest);

        let (mut middle, mut radius) = (BigInt::ZERO, error.shifted(-unit).ceiling());
        for &Product { factors: (a, b), offset, top } in products {
            if top <= unit {
                radius += 1;
                continue;
            }
            let (part, is_inexact) = shifted(&a.middle * &b.middle, offset - unit);
            middle = if middle.is_zero() { part } else { middle + part };
            radius += u64::from(is_inexact);
        }
        Self { middle, radius, exponent: highest + unit }
    }
}

impl<'a> Product<'a> {
    fn new(a: &'a Ball, b: &'a Ball, offset: i64) -> Self {
        Self { factors: (a, b), offset, top: offset + (a.middle.bits() + b.middle.bits()) as i64 }
    }

    /// How far the true product can lie from that of the midpoints.
    fn error(&self) -> Magnitude {
        let (a, b) = self.factors;
        let [size_a, size_b] = [a, b].map(|ball| Magnitude::of_integer(ball.middle.magnitude()));
        let [radius_a, radius_b] = [a, b].map(|ball| Magnitude::of_word(ball.radius));
        ((size_a + radius_a) * radius_b + size_b * radius_a).shifted(self.offset)
    }
}

fn clamped(exponent: &BigInt) -> i64 {
    let beyond = if exponent.sign() == Sign::Minus { -FAR } else { FAR };
    exponent.to_i64().map_or(beyond, |exponent| exponent.clamp(-FAR, FAR))
}

/// The floor of `value`·2^`bits`, and whether that dropped anything.
fn shifted(value: BigInt, bits: i64) -> (BigInt, bool) {
    if bits >= 0 {
        return (value << bits, false);
    }
    let is_inexact = value.trailing_zeros().is_some_and(|zeros| zeros < bits.unsigned_abs());
    (value >> -bits, is_inexact)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    impl Ball {
        /// Whether `numerator / denominator` is in the ball. The denominator must be positive.
        pub(crate) fn contains(&self, numerator: &BigInt, denominator: &BigInt) -> bool {
            let exponent = clamped(&self.exponent);
            let (value, unit) = (numerator << (-exponent).max(0), denominator << exponent.max(0));
            (value - &self.middle * &unit).magnitude() <= (unit * self.radius).magnitude()
        }

        /// How many bits of the midpoint lie above the radius.
        pub(crate) fn accuracy(&self) -> i64 {
            self.middle.bits() as i64 - BigUint::from(self.radius).bits() as i64
        }
    }

    /// An integer of up to `bits` bits, often one that is all ones or all zeros.
    pub(crate) fn awkward_integer(rng: &mut fastrand::Rng, bits: u64) -> BigInt {
        let power = BigInt::one() << rng.u64(..=bits);
        let size = match rng.u8(..4) {
            0 => power - 1,
            1 => power,
            _ => (0..=bits / 64).fold(BigInt::ZERO, |size, _| (size << 64u8) + rng.u64(..)) % power,
        };
        if rng.bool() { -size } else { size }
    }

    #[test]
    fn a_sum_of_products_holds_what_the_ends_of_its_factors_give() {
        let mut rng = fastrand::Rng::with_seed(2);
        let draw = |rng: &mut fastrand::Rng| {
            let radius = [0, 0, 1, rng.u64(..1 << 40)][rng.usize(..4)];
            let (middle, exponent) = (awkward_integer(rng, 200), rng.u32(..150));
            let end = if rng.bool() { &middle + radius } else { &middle - radius };
            (Ball { middle, radius, exponent: exponent.into() }, end << exponent)
        };
        for _ in 0..3000 {
            let pairs = Vec::from_iter((0..rng.u8(..5)).map(|_| (draw(&mut rng), draw(&mut rng))));
            let sum = Ball::dot(pairs.iter().map(|(a, b)| (&a.0, &b.0)), rng.u64(1..500));
            let truth = pairs.iter().map(|(a, b)| &a.1 * &b.1).sum();
            assert!(sum.contains(&truth, &BigInt::one()));
        }
    }

    #[test]
    fn a_reciprocal_holds_those_of_both_ends() {
        for (middle, radius) in [(7, 0), (-7, 1), (1 << 40, 12_345), (-3, 2)] {
            let ball = Ball { middle: BigInt::from(middle), radius, exponent: 5.into() };
            for end in [middle - radius as i64, middle + radius as i64] {
                let (sign, size) = (end.signum().into(), (end.abs() << 5).into());
                assert!(ball.reciprocal(50).unwrap().contains(&sign, &size));
            }
        }
        assert!(Ball { middle: 2.into(), radius: 2, exponent: 0.into() }.reciprocal(50).is_none());
    }

    #[test]
    fn powers_of_either_sign_are_tight_and_hold_the_exact_ones() {
        for (base, exponent) in [(10, 1u32), (10, 1000), (3, 4095), (24, 777), (2, 500)] {
            let (base, one) = (BigInt::from(base), BigInt::one());
            let power = |exponent| Ball::power(&base, &exponent, 100, Progress::none()).unwrap();
            let (up, down) = (power(exponent.into()), power(-BigInt::from(exponent)));
            assert!(up.contains(&base.pow(exponent), &one));
            assert!(down.contains(&one, &base.pow(exponent)));
            assert!(down.accuracy() > 90);
        }
    }

    #[test]
    fn a_term_too_small_for_any_word_to_say_still_widens_the_sum() {
        let tiny = Ball { middle: 1.into(), radius: 0, exponent: -BigInt::from(10).pow(30) };
        let sum = Ball::sum(&[Ball::exact(1.into()), tiny], 64);
        assert!(sum.radius > 0 && sum.accuracy() > 60);
    }
}
