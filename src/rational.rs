//! Exact fractions, and the types that can stand for one.

use crate::machine::heartbeat::beat;
use crate::ring::bigint::{div_rem, dot, gcd, product, quotient};
use num_bigint::{BigInt, BigUint};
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

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &BigInt, b: &BigInt) -> BigInt {
    product(a, &quotient(b, &gcd(a, b)))
}

/// Divides a number by `factor` as often as possible, and gives what is left and how often that was.
///
/// The number must not be zero, and the factor must be over 1.
pub(crate) fn without_powers(number: BigInt, factor: &BigInt) -> (BigInt, u64) {
    let (quotient, remainder) = div_rem(&number, factor);
    if !remainder.is_zero() {
        return (number, 0);
    }
    let (rest, pairs) = without_powers(quotient, &product(factor, factor));
    match div_rem(&rest, factor) {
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
    if common.is_one() {
        return Rational::new_raw(numerator, denominator);
    }
    Rational::new_raw(quotient(&numerator, &common), quotient(&denominator, &common))
}

/// The numerators of some fractions over their least common denominator, and that denominator.
pub(crate) fn over_common_denominator(fractions: &[Rational]) -> (Vec<BigInt>, BigInt) {
    let common =
        fractions.iter().fold(BigInt::one(), |common, next| lcm(&common, &next.denom().abs()));
    (
        fractions
            .iter()
            .map(|next| product(next.numer(), &quotient(&common, next.denom())))
            .collect(),
        common,
    )
}

/// The sum of two fractions in lowest terms. Only what their denominators share can cancel.
pub(crate) fn plus(a: &Rational, b: &Rational) -> Rational {
    if a.denom() == b.denom() {
        return lowest_terms(a.numer() + b.numer(), a.denom().clone());
    }
    let shared = gcd(a.denom(), b.denom());
    let [only_a, only_b] = [a, b].map(|term| quotient(term.denom(), &shared));
    let (above, rest) =
        lowest_terms(dot(&[(a.numer(), &only_b), (b.numer(), &only_a)]), shared).into_raw();
    Rational::new_raw(above, product(&product(&only_a, &only_b), &rest))
}

/// The product of two fractions in lowest terms. Only across them can anything cancel.
pub(crate) fn times(a: &Rational, b: &Rational) -> Rational {
    let [one, other] =
        [(a, b), (b, a)].map(|(a, b)| lowest_terms(a.numer().clone(), b.denom().clone()));
    Rational::new_raw(product(one.numer(), other.numer()), product(one.denom(), other.denom()))
}

/// The sum of fractions in lowest terms.
pub(crate) fn sum(terms: impl IntoIterator<Item = Rational>) -> Rational {
    by_halves(terms.into_iter().collect(), &|a, b| plus(&a, &b)).unwrap_or_else(Rational::zero)
}

/// Joins numbers in a balanced tree, so that only a few of the steps are on long ones.
pub(crate) fn by_halves<T>(mut numbers: Vec<T>, join: &impl Fn(T, T) -> T) -> Option<T> {
    const NUMBERS_PER_BEAT: usize = 16;
    if numbers.len() <= 2 {
        return numbers.into_iter().reduce(join);
    }
    if numbers.len() >= NUMBERS_PER_BEAT {
        beat();
    }
    let later = numbers.split_off(numbers.len() / 2);
    Some(join(by_halves(numbers, join)?, by_halves(later, join)?))
}
