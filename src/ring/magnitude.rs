//! Upper bounds on sizes, with the precision of a double and a far wider range.
//!
//! A sum or a product of doubles is rounded to the nearest, so the next double up is no less than
//! the true result. Every operation here takes that next double, and scaling by two is exact.

use num_bigint::BigUint;
use std::ops::{Add, Mul};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: i64 = f64::MAX_EXP as i64 - 1;

/// A number this many bits below another is less than the other's last place.
const NEGLIGIBLE_BITS: i64 = 64;

/// The number `fraction`·2^`exponent`, which is zero or more.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Magnitude {
    /// Zero, or from one up to two.
    fraction: f64,
    exponent: i64,
}

/// 2^`exponent`, which must be in the normal range of doubles.
pub(crate) fn power_of_two(exponent: i64) -> f64 {
    debug_assert!(exponent.abs() < EXPONENT_BIAS);
    f64::from_bits(((exponent + EXPONENT_BIAS) as u64) << FRACTION_BITS)
}

impl Magnitude {
    pub(crate) const ZERO: Self = Self { fraction: 0.0, exponent: 0 };

    /// Exactly `value`, which must be zero or a positive normal double.
    pub(crate) fn new(value: f64) -> Self {
        if value == 0.0 {
            return Self::ZERO;
        }
        let exponent = (value.to_bits() >> FRACTION_BITS) as i64 - EXPONENT_BIAS;
        Self { fraction: value * power_of_two(-exponent), exponent }
    }

    pub(crate) fn of_word(value: u64) -> Self {
        let is_exact = value >> f64::MANTISSA_DIGITS == 0;
        Self::new(if is_exact { value as f64 } else { (value as f64).next_up() })
    }

    pub(crate) fn of_integer(value: &BigUint) -> Self {
        let mut words = value.iter_u64_digits().rev();
        let top = Self::of_word(words.next().unwrap_or(0));
        let Some(second) = words.next() else { return top };
        let rest = Self::of_word(second) + Self::new(1.0);
        (top.shifted(64) + rest).shifted(64 * words.len() as i64)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.fraction == 0.0
    }

    /// The same, times 2^`bits`.
    pub(crate) fn shifted(self, bits: i64) -> Self {
        Self { exponent: self.exponent + bits, ..self }
    }

    /// The least b with this number under 2^b. Zero has none, and `None` is less than any b.
    pub(crate) fn bits(self) -> Option<i64> {
        (!self.is_zero()).then_some(self.exponent + 1)
    }

    /// A whole number that is no less. This one must be under 2^63.
    pub(crate) fn ceiling(self) -> u64 {
        match self.bits() {
            None => 0,
            Some(..=0) => 1,
            Some(bits) => {
                assert!(bits < 64, "the magnitude fits a word");
                (self.fraction * power_of_two(self.exponent)).ceil() as u64
            }
        }
    }
}

impl Add for Magnitude {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) =
            if self.bits() >= other.bits() { (self, other) } else { (other, self) };
        if small.is_zero() {
            return large;
        }
        let gap = (large.exponent - small.exponent).min(NEGLIGIBLE_BITS);
        let sum = large.fraction + small.fraction * power_of_two(-gap);
        Self::new(sum.next_up()).shifted(large.exponent)
    }
}

impl Mul for Magnitude {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        let product = self.fraction * other.fraction;
        Self::new(product.next_up()).shifted(self.exponent + other.exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_bounds_tightly(bound: Magnitude, value: &BigUint) {
        let whole = BigUint::from(bound.shifted(60 - bound.exponent).ceiling());
        let (bound, value) = (whole << bound.exponent, value << 60u8);
        assert!(value <= bound && bound <= &value + (&value >> 48u8));
    }

    #[test]
    fn results_are_just_above_the_true_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw = || {
            let ones = (BigUint::from(1u8) << rng.u32(1..300)) - 1u8;
            if rng.bool() { ones } else { ones * rng.u64(1..) }
        };
        for _ in 0..2000 {
            let (a, b) = (draw(), draw());
            let (x, y) = (Magnitude::of_integer(&a), Magnitude::of_integer(&b));
            assert_bounds_tightly(x, &a);
            assert_bounds_tightly(x + y, &(&a + &b));
            assert_bounds_tightly(x * y, &(&a * &b));
        }
    }
}
