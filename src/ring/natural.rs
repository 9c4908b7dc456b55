//! Long natural numbers that can be divided, in limbs of the answer's radix.
//!
//! A fraction is cancelled where it stands, so nothing is converted between binary and decimal.
//! Products go through [`Integers`], and a long division is two products (Barrett, 1986).

use super::bigint;
use super::convert::value_of_digits;
use super::word::Modulus;
use super::{Count, Integers, Long, Notation, Radix, Ring};
use crate::progress::{Interrupted, Progress};
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::Signed;

/// So many limbs, each times a word, add up within 128 bits and share one reduction.
const LIMBS_PER_REDUCTION: usize = 16;

/// The same for a divisor of several words, whose reductions cost far more.
const LIMBS_PER_WIDE_REDUCTION: usize = 128;

/// Past this length, one division beats a reduction for every few limbs.
const LONG_DIVISOR_BITS: u64 = 16_000;

/// A reciprocal of up to this many limbs is found in binary.
const SHORT_RECIPROCAL: usize = 8;

/// Limbs in `0..base`, the least significant first. The last is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Natural(Vec<u64>);

impl Natural {
    fn trimmed(mut limbs: Vec<u64>) -> Self {
        while limbs.pop_if(|limb| *limb == 0).is_some() {}
        Self(limbs)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    fn is_less(&self, other: &Self) -> bool {
        self.len()
            .cmp(&other.len())
            .then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
            .is_lt()
    }

    /// Without its lowest limbs.
    fn shifted_down(&self, limbs: usize) -> Self {
        Self(self.0.get(limbs..).unwrap_or_default().to_vec())
    }

    /// With so many limbs of zeros below it. It must not be zero.
    fn shifted_up(&self, limbs: usize) -> Self {
        Self([&vec![0; limbs][..], &self.0].concat())
    }
}

/// A word, ready to divide many long numbers.
#[derive(Clone, Debug)]
pub(crate) struct WordDivisor {
    modulus: Modulus,
    /// The residues of the powers of the base.
    powers: [u64; LIMBS_PER_REDUCTION + 1],
}

impl WordDivisor {
    pub(crate) fn get(&self) -> u64 {
        self.modulus.get()
    }

    pub(crate) fn remainder(&self, number: &Natural) -> u64 {
        number.0.chunks(LIMBS_PER_REDUCTION).rfold(0, |high, limbs| {
            let product = |(&limb, &power)| u128::from(limb) * u128::from(power);
            let low: u128 = limbs.iter().zip(&self.powers).map(product).sum();
            let shifted = self.modulus.mul(high, self.powers[LIMBS_PER_REDUCTION]);
            self.modulus.reduce(low + u128::from(shifted))
        })
    }
}

/// A number of several words, ready to give the remainders of many long numbers in binary.
#[derive(Clone, Debug)]
pub(crate) struct WideDivisor {
    value: BigInt,
    /// The words of the residue of each power of the base, and the residue of the next power.
    powers: Vec<Vec<u64>>,
    stride: BigUint,
}

impl WideDivisor {
    /// A number that is congruent to `number`, and at most a word longer than the divisor.
    pub(crate) fn congruent(&self, number: &Natural) -> BigInt {
        if self.value.bits() > LONG_DIVISOR_BITS {
            return bigint::div_rem(&self.in_binary(number), &self.value).1;
        }
        let value = self.value.magnitude();
        let sum = number.0.chunks(LIMBS_PER_WIDE_REDUCTION).rfold(BigUint::ZERO, |high, limbs| {
            let terms = limbs.iter().copied().zip(self.powers.iter().map(Vec::as_slice));
            sum_of_multiples(terms, value.iter_u64_digits().len()) + high * &self.stride % value
        });
        sum.into()
    }

    /// The number itself. The divisor must be so long that it has reduced no power of the base.
    fn in_binary(&self, number: &Natural) -> BigInt {
        let chunk = |limbs: &[u64]| {
            let terms = limbs.iter().copied().zip(self.powers.iter().map(Vec::as_slice));
            BigInt::from(sum_of_multiples(terms, self.stride.iter_u64_digits().len()))
        };
        bigint::from_digits(
            number.0.chunks(LIMBS_PER_WIDE_REDUCTION).map(chunk).collect(),
            self.stride.clone().into(),
        )
    }
}

/// The sum of each multiplier times its words, of which there are at most `width`.
///
/// Carries wait until the end, so the multipliers must add up to less than 2^63.
pub(crate) fn sum_of_multiples<'a>(
    terms: impl Iterator<Item = (u64, &'a [u64])>,
    width: usize,
) -> BigUint {
    let mut sums = vec![0u128; width + 1];
    for (multiplier, words) in terms {
        let pairs = sums.iter_mut().zip(words);
        pairs.for_each(|(sum, &word)| *sum += u128::from(multiplier) * u128::from(word));
    }
    let (mut halves, mut carry) = (Vec::with_capacity(2 * sums.len()), 0);
    for sum in sums {
        let word = sum + carry;
        carry = word >> 64;
        halves.extend([word as u32, (word >> 32) as u32]);
    }
    BigUint::new(halves)
}

/// A long number of k limbs, ready to divide many numbers of up to 2k.
#[derive(Clone, Debug)]
pub(crate) struct LongDivisor {
    pub(crate) value: Natural,
    reciprocal: Natural,
}

/// Arithmetic on the [`Natural`]s of one notation.
pub(crate) struct Naturals {
    radix: Radix,
    base: u64,
    ring: Integers,
}

impl Naturals {
    pub(crate) fn new(notation: Notation) -> Self {
        let radix = Radix::widest(notation);
        Self { radix, base: radix.base() as u64, ring: Integers::new(radix) }
    }

    /// The absolute value.
    pub(crate) fn of(&self, value: &BigInt) -> Natural {
        self.unsigned(&self.ring.element(value))
    }

    /// The sign and the absolute value.
    pub(crate) fn of_count(&self, count: &Count) -> (Sign, Natural) {
        let (is_negative, size) = match count {
            Count::Digits(digits) if self.radix.notation == Notation::Decimal => {
                let unsigned = digits.as_bytes().strip_prefix(b"-");
                let limbs = unsigned.unwrap_or(digits.as_bytes()).rchunks(self.radix.places);
                (unsigned.is_some(), Natural::trimmed(limbs.map(value_of_digits).collect()))
            }
            Count::Integer(value) => (value.is_negative(), self.of(value)),
            other => return self.of_count(&Count::Integer(other.to_bigint())),
        };
        (if is_negative { Sign::Minus } else { Sign::Plus }, size)
    }

    pub(crate) fn count(&self, sign: Sign, size: &Natural) -> Count {
        self.ring.count(&self.long(sign, size))
    }

    /// `a` − `factor`·`b`.
    pub(crate) fn difference(&self, a: &Count, factor: &Natural, b: &Count) -> Count {
        let [a, b] =
            [a, b].map(|count| self.of_count(count)).map(|(sign, size)| self.long(sign, &size));
        let (one, factor) = (self.ring.small(1), self.long(Sign::Minus, factor));
        self.ring.count(&self.ring.dot([(&a, &one), (&b, &factor)].into_iter()))
    }

    fn long(&self, sign: Sign, size: &Natural) -> Long {
        Long::balancing(self.radix, sign == Sign::Minus, size.0.iter().map(|&limb| limb as i64))
    }

    fn unsigned(&self, long: &Long) -> Natural {
        Natural::trimmed(long.unsigned_limbs(self.radix, 0..long.len()).collect())
    }

    pub(crate) fn add(&self, a: &Natural, b: &Natural) -> Natural {
        let (limb, mut carry) = (|number: &Natural, at| *number.0.get(at).unwrap_or(&0), 0);
        let sums = (0..=a.len().max(b.len())).map(|at: usize| {
            let sum = limb(a, at) + limb(b, at) + carry;
            carry = u64::from(sum >= self.base);
            sum - carry * self.base
        });
        Natural::trimmed(sums.collect())
    }

    /// `b` must not be the greater.
    fn subtract(&self, a: &Natural, b: &Natural) -> Natural {
        let mut borrow = 0;
        let differences = a.0.iter().enumerate().map(|(at, &limb)| {
            let taken = b.0.get(at).unwrap_or(&0) + borrow;
            borrow = u64::from(limb < taken);
            limb + borrow * self.base - taken
        });
        Natural::trimmed(differences.collect())
    }

    pub(crate) fn multiply(&self, a: &Natural, b: &Natural) -> Natural {
        let [a, b] = [a, b].map(|factor| self.long(Sign::Plus, factor));
        self.unsigned(&self.ring.dot(std::iter::once((&a, &b))))
    }

    /// The product of some powers. They share their squarings.
    pub(crate) fn product_of_powers<'a>(
        &self,
        powers: impl Iterator<Item = (&'a BigInt, u64)>,
        progress: Progress<'_>,
    ) -> Result<Natural, Interrupted> {
        let powers: Vec<_> = powers.collect();
        let bits =
            powers.iter().map(|power| u64::BITS - power.1.leading_zeros()).max().unwrap_or(0);
        let (mut product, square) = (self.ring.small(1), [vec![super::Term::new(1, 0, 0)]]);
        for bit in (0..bits).rev() {
            progress.squaring((bit + 1).into(), bits.into(), true)?;
            product = self.ring.sums_of_products(&[&product], &square).remove(0);
            let due = powers.iter().filter(|power| power.1 >> bit & 1 == 1);
            let factor = self.ring.element(&due.map(|power| power.0).product());
            product = self.ring.dot(std::iter::once((&product, &factor)));
        }
        Ok(self.unsigned(&product))
    }

    pub(crate) fn word_divisor(&self, word: u64) -> WordDivisor {
        let (modulus, mut power) = (Modulus::new(word), 1);
        let powers = std::array::from_fn(|_| {
            let next = modulus.reduce(u128::from(power) * u128::from(self.base));
            std::mem::replace(&mut power, next)
        });
        WordDivisor { modulus, powers }
    }

    /// The quotient, rounded down. Each limb takes two products (Möller and Granlund, 2011).
    pub(crate) fn divide_by_word(&self, mut number: Natural, word: u64) -> Natural {
        let shift = word.leading_zeros();
        let (divisor, mut remainder) = (word << shift, 0u64);
        let reciprocal = u128::from((u128::MAX / u128::from(divisor)) as u64);
        for limb in number.0.iter_mut().rev() {
            let value =
                u128::from(remainder) * u128::from(self.base) + (u128::from(*limb) << shift);
            let estimate = ((value >> 64) * reciprocal).wrapping_add(value);
            let mut quotient = ((estimate >> 64) as u64).wrapping_add(1);
            remainder = (value as u64).wrapping_sub(quotient.wrapping_mul(divisor));
            let overshot = remainder > estimate as u64;
            quotient = quotient.wrapping_sub(overshot.into());
            remainder =
                remainder.wrapping_add(std::hint::select_unpredictable(overshot, divisor, 0));
            if remainder >= divisor {
                (quotient, remainder) = (quotient + 1, remainder - divisor);
            }
            *limb = quotient;
        }
        Natural::trimmed(number.0)
    }

    pub(crate) fn wide_divisor(&self, value: BigInt) -> WideDivisor {
        let next = |power: &BigUint| Some(power * self.base % value.magnitude());
        let powers =
            std::iter::successors(Some(1u8.into()), next).take(LIMBS_PER_WIDE_REDUCTION + 1);
        let mut powers: Vec<BigUint> = powers.collect();
        let stride = powers.pop().expect("there is one more");
        WideDivisor { powers: powers.iter().map(BigUint::to_u64_digits).collect(), stride, value }
    }

    pub(crate) fn long_divisor(&self, value: Natural) -> LongDivisor {
        LongDivisor { reciprocal: self.reciprocal(&value, value.len()), value }
    }

    /// base^2k / `value` or a few units less, for a value from base^(k−1) to base^k.
    ///
    /// Newton's step doubles the limbs that are right, and never overshoots.
    fn reciprocal(&self, value: &Natural, k: usize) -> Natural {
        if k <= SHORT_RECIPROCAL {
            let value = value.0.iter().rfold(BigInt::ZERO, |sum, &limb| sum * self.base + limb);
            return self.of(&(BigInt::from(self.base).pow(2 * k as u32) / value));
        }
        let (half, one) = (k / 2 + 3, Natural(vec![1]));
        let rounded_up = self.add(&value.shifted_down(k - half), &one);
        let rough = self.reciprocal(&rounded_up, half);
        let shortfall = self.subtract(&one.shifted_up(k + half), &self.multiply(value, &rough));
        let correction = self.multiply(&rough, &shortfall).shifted_down(2 * half);
        self.add(&rough.shifted_up(k - half), &correction)
    }

    /// The quotient and the remainder.
    pub(crate) fn divide(&self, number: &Natural, divisor: &LongDivisor) -> (Natural, Natural) {
        let (value, k) = (&divisor.value, divisor.value.len());
        debug_assert!(number.len() <= 2 * k, "the estimate would be far too small");
        let estimate = self.multiply(&number.shifted_down(k - 1), &divisor.reciprocal);
        let mut quotient = estimate.shifted_down(k + 1);
        let mut remainder = self.subtract(number, &self.multiply(&quotient, value));
        while !remainder.is_less(value) {
            remainder = self.subtract(&remainder, value);
            quotient = self.add(&quotient, &Natural(vec![1]));
        }
        (quotient, remainder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_integer::Integer;

    #[test]
    fn division_agrees_with_big_integers() {
        let mut rng = fastrand::Rng::with_seed(15);
        for naturals in [Notation::Decimal, Notation::Binary].map(Naturals::new) {
            let top = naturals.base - 1;
            let big = |number: &Natural| naturals.count(Sign::Plus, number).to_bigint();
            // Runs of the least and greatest limbs make the longest carries.
            let mut draw = |len: usize| {
                let kinds = [[0, 1], [top, top], [0, top]][rng.usize(..3)];
                let mut limbs: Vec<u64> = (0..len).map(|_| rng.u64(kinds[0]..=kinds[1])).collect();
                limbs[len - 1] = limbs[len - 1].max(1);
                Natural(limbs)
            };
            for k in (1..40).chain([150, 301]) {
                let (a, b) = (draw(2 * k - k % 3 % 2), draw(k));
                let expected = big(&a).div_rem(&big(&b));
                let (quotient, remainder) = naturals.divide(&a, &naturals.long_divisor(b.clone()));
                assert_eq!((big(&quotient), big(&remainder)), expected, "{k} limbs");
                assert_eq!(naturals.wide_divisor(big(&b)).congruent(&a) % big(&b), expected.1);
                let word = (u64::MAX >> (k - 1).min(62)) - 1;
                assert_eq!(BigInt::from(naturals.word_divisor(word).remainder(&a)), big(&a) % word);
                assert_eq!(big(&naturals.divide_by_word(a.clone(), word)), big(&a) / word);
                assert_eq!(naturals.of_count(&naturals.count(Sign::Minus, &a)), (Sign::Minus, a));
            }
        }
    }
}
