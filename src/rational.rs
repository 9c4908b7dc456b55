//! Exact fractions, and the types that can stand for one.

use crate::number::excerpt;
use crate::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// A fraction of integers of any size. Those that this crate returns are in lowest terms.
pub type Rational = Ratio<BigInt>;

/// An exact number: an integer of any type, a [`Ratio`] of integers, or a reference to either.
///
/// Floats are left out, since `0.1` is not one tenth. Read their text with
/// [`parse_rational`](crate::parse_rational).
pub trait Number: sealed::Sealed {
    /// The same value as a [`Rational`].
    fn to_rational(&self) -> Rational;
}

pub(crate) mod sealed {
    pub trait Sealed {
        /// The value, if it is plainly an integer that fits a word.
        fn word(&self) -> Option<i64>;
    }
}

macro_rules! integer_numbers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            fn to_rational(&self) -> Rational {
                Rational::from_integer(self.clone().into())
            }
        }

        impl sealed::Sealed for $integer {
            #[inline]
            fn word(&self) -> Option<i64> {
                num_traits::ToPrimitive::to_i64(self)
            }
        }
    )*};
}

integer_numbers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, BigInt, BigUint);

impl<T: Clone + Into<BigInt>> Number for Ratio<T> {
    fn to_rational(&self) -> Rational {
        Rational::new_raw(self.numer().clone().into(), self.denom().clone().into())
    }
}

impl<T> sealed::Sealed for Ratio<T> {
    fn word(&self) -> Option<i64> {
        None
    }
}

impl<T: Number> Number for &T {
    fn to_rational(&self) -> Rational {
        T::to_rational(self)
    }
}

impl<T: Number> sealed::Sealed for &T {
    #[inline]
    fn word(&self) -> Option<i64> {
        T::word(self)
    }
}

/// The greatest common divisor. It is quick whenever either number is short.
///
/// The binary algorithm alone takes time quadratic in the longer one.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (short, long) = if a.bits() <= b.bits() { (a, b) } else { (b, a) };
    if short.is_zero() {
        return long.abs();
    }
    let rest = long % short;
    if rest.is_zero() { short.abs() } else { rest.gcd(&(short % &rest)) }
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &BigInt, b: &BigInt) -> BigInt {
    a * (b / gcd(a, b))
}

/// Divides a number by `factor` as often as possible, and gives what is left and how often that was.
///
/// The number must not be zero, and the factor must be over 1.
pub(crate) fn without_powers(number: BigInt, factor: &BigInt) -> (BigInt, u64) {
    let (quotient, remainder) = number.div_rem(factor);
    if !remainder.is_zero() {
        return (number, 0);
    }
    let (rest, pairs) = without_powers(quotient, &(factor * factor));
    match rest.div_rem(factor) {
        (quotient, remainder) if remainder.is_zero() => (quotient, 2 * pairs + 2),
        _ => (rest, 2 * pairs + 1),
    }
}

/// The binary logarithm of the size of a number that is not zero, however long it is.
pub(crate) fn log2_of_size(value: &BigInt) -> f64 {
    let dropped = value.bits().saturating_sub(u64::BITS.into());
    let top = (value.magnitude() >> dropped).to_f64().expect("it fits a word");
    top.log2() + dropped as f64
}

/// The fraction in lowest terms. The denominator must not be zero.
pub(crate) fn lowest_terms(numerator: BigInt, denominator: BigInt) -> Rational {
    if denominator.is_one() {
        return Rational::from_integer(numerator);
    }
    let common = gcd(&numerator, &denominator) * denominator.signum();
    Rational::new_raw(numerator / &common, denominator / common)
}

/// The numerators of some fractions over their least common denominator, and that denominator.
pub(crate) fn over_common_denominator(fractions: &[Rational]) -> (Vec<BigInt>, BigInt) {
    let common =
        fractions.iter().fold(BigInt::one(), |common, next| lcm(&common, &next.denom().abs()));
    (fractions.iter().map(|next| next.numer() * (&common / next.denom())).collect(), common)
}

/// What stands for 1/`denominator` under a modulus.
pub(crate) fn inverse_of_denominator(denominator: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    denominator.mod_floor(modulus).modinv(modulus).ok_or_else(|| {
        let common = gcd(denominator, modulus);
        let [denominator, modulus, common] =
            [denominator, modulus, &common].map(|value| excerpt(&value.to_string()));
        Error::input(format!(
            "the denominator {denominator} has no inverse modulo {modulus}, since both are \
             multiples of {common}"
        ))
    })
}
