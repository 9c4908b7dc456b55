//! Arithmetic modulo a machine word.
//!
//! Remainders come from a stored reciprocal (Möller and Granlund, "Improved division by invariant
//! integers"). Arguments called residues must already lie in `0..M`.

use crate::machine::simd::{self, to_integer};
use num_bigint::{BigInt, Sign};

/// Any modulus from 1 to 2^64 - 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modulus {
    value: u64,
    /// The shift that sets the value's top bit.
    shift: u32,
    /// (2^128 - 1) / (value << shift), less 2^64.
    reciprocal: u64,
}

/// Shorter slices are not worth a SIMD dispatch.
const SIMD_FROM: usize = 8;

/// A long integer is reduced in blocks of words, if it has enough to repay their place values.
const BLOCK_WORDS: usize = 16;
const BLOCKS_FROM_WORDS: usize = 2 * BLOCK_WORDS;

impl Modulus {
    pub(crate) const fn new(value: u64) -> Self {
        assert!(value > 0, "a modulus is 1 or more");
        let shift = value.leading_zeros();
        Self { value, shift, reciprocal: (u128::MAX / (value << shift) as u128) as u64 }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> u64 {
        self.value
    }

    /// The residue of 1, which is 0 modulo 1.
    #[inline(always)]
    pub(crate) fn one(self) -> u64 {
        u64::from(self.value > 1)
    }

    /// Whether residues fit half a word, so that SIMD lanes can multiply them.
    #[inline(always)]
    pub(crate) fn is_narrow(self) -> bool {
        self.value <= 1 << 32
    }

    #[inline(always)]
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        self.sub(a, self.value - b)
    }

    #[inline(always)]
    pub(crate) fn sub(self, a: u64, b: u64) -> u64 {
        let (difference, borrow) = a.overflowing_sub(b);
        difference.wrapping_add(std::hint::select_unpredictable(borrow, self.value, 0))
    }

    #[inline(always)]
    pub(crate) fn neg(self, a: u64) -> u64 {
        self.sub(0, a)
    }

    /// The product of a residue and any word.
    #[inline(always)]
    pub(crate) fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce_shifted(u128::from(a << self.shift) * u128::from(b))
    }

    pub(crate) fn pow(self, a: u64, exponent: u64) -> u64 {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(self.one(), |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, a) } else { square }
        })
    }

    /// The inverse of a residue that is coprime to the modulus.
    pub(crate) fn inverse(self, a: u64) -> Option<u64> {
        // Euclid's cofactors alternate in sign, so only their sizes are kept.
        let (mut previous, mut current) = ((self.value, 0), (a, 1));
        let mut negative = true;
        while current.0 != 0 {
            let quotient = previous.0 / current.0;
            let next = (previous.0 % current.0, previous.1 + quotient * current.1);
            (previous, current, negative) = (current, next, !negative);
        }
        (previous.0 == 1).then(|| if negative { self.neg(previous.1) } else { previous.1 })
    }

    #[inline(always)]
    pub(crate) fn reduce(self, wide: u128) -> u64 {
        let high = (wide >> 64) as u64;
        self.append(if high < self.value { high } else { self.append(0, high) }, wide as u64)
    }

    /// The residue of `high * 2^64 + low`, for a residue `high`.
    #[inline(always)]
    fn append(self, high: u64, low: u64) -> u64 {
        self.reduce_shifted((u128::from(high) << 64 | u128::from(low)) << (self.shift & 63))
    }

    /// The residue of `shifted >> shift`, which must be under `M * 2^64`.
    #[inline(always)]
    fn reduce_shifted(self, shifted: u128) -> u64 {
        let divisor = self.value << self.shift;
        let estimate = ((shifted >> 64) * u128::from(self.reciprocal)).wrapping_add(shifted);
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = (shifted as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        let overshot = rest > estimate as u64;
        let rest = rest.wrapping_add(std::hint::select_unpredictable(overshot, divisor, 0));
        rest.min(rest.wrapping_sub(divisor)) >> self.shift
    }

    #[inline(always)]
    pub(crate) fn of_i64(self, integer: i64) -> u64 {
        let size = integer.unsigned_abs();
        let residue = if size < self.value { size } else { self.append(0, size) };
        if integer < 0 { self.neg(residue) } else { residue }
    }

    pub(crate) fn of_big(self, integer: &BigInt) -> u64 {
        let words = integer.iter_u64_digits();
        let residue = match words.len() {
            ..BLOCKS_FROM_WORDS => words.rev().fold(0, |high, low| self.append(high, low)),
            _ => self.of_long(&Vec::from_iter(words)),
        };
        if integer.sign() == Sign::Minus { self.neg(residue) } else { residue }
    }

    /// Horner's rule on blocks of words. The products within a block do not wait for one another.
    fn of_long(self, words: &[u64]) -> u64 {
        let mut places = [self.one(); BLOCK_WORDS + 1];
        (0..BLOCK_WORDS).for_each(|at| places[at + 1] = self.append(places[at], 0));
        words.chunks(BLOCK_WORDS).rfold(0, |high, block| {
            let mut sum = WideSum::default();
            block.iter().zip(places).for_each(|(&word, place)| sum.add_product(word, place));
            sum.add_product(high, places[BLOCK_WORDS]);
            sum.residue(self)
        })
    }

    /// The residue of each integer.
    pub(crate) fn of_each(self, integers: &[BigInt]) -> Vec<u64> {
        integers.iter().map(|integer| self.of_big(integer)).collect()
    }

    /// The integer of least size with this residue.
    #[inline(always)]
    pub(crate) fn balanced(self, a: u64) -> i64 {
        (if a > self.value / 2 { a.wrapping_sub(self.value) } else { a }) as i64
    }

    /// The sum of products of residues, as far as the shorter slice goes, reduced once.
    #[inline]
    pub(crate) fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        let length = a.len().min(b.len());
        if !self.is_narrow() || !(SIMD_FROM..1 << 32).contains(&length) {
            let mut sum = WideSum::default();
            a.iter().zip(b).for_each(|(&a, &b)| sum.add_product(a, b));
            return sum.residue(self);
        }
        let (wrapped, high) = simd::vectorize(
            #[inline(always)]
            || {
                let (mut wrapped, mut high) = (0u64, 0u64);
                for (&a, &b) in a.iter().zip(b) {
                    let product = narrow_product(a, b);
                    wrapped = wrapped.wrapping_add(product);
                    high = high.wrapping_add(product >> 32);
                }
                (wrapped, high)
            },
        );
        self.reduce((u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32)))
    }

    /// Adds `factor * source` to `target`, as far as the shorter slice goes.
    pub(crate) fn add_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        let long = target.len().min(source.len()) >= SIMD_FROM;
        let pairs = target.iter_mut().zip(source);
        // Shoup's product: with factor / M to hand, the quotient is at most one short.
        if long && self.value < 1 << 31 {
            let (ratio, modulus) = ((factor << 32) / self.value, self.value as u32);
            simd::vectorize(
                #[inline(always)]
                || {
                    for (target, &source) in pairs {
                        let quotient = (narrow_product(source, ratio) >> 32) as u32;
                        let product = (source as u32).wrapping_mul(factor as u32);
                        let rest = product.wrapping_sub(quotient.wrapping_mul(modulus));
                        let rest = rest.min(rest.wrapping_sub(modulus));
                        let sum = rest.wrapping_add(*target as u32);
                        *target = sum.min(sum.wrapping_sub(modulus)).into();
                    }
                },
            );
        } else if long && self.value < 1 << 63 {
            let ratio = ((u128::from(factor) << 64) / u128::from(self.value)) as u64;
            for (target, &source) in pairs {
                let quotient = ((u128::from(source) * u128::from(ratio)) >> 64) as u64;
                let product = source.wrapping_mul(factor);
                let rest = product.wrapping_sub(quotient.wrapping_mul(self.value));
                *target = self.add(*target, self.sub(rest, self.value));
            }
        } else {
            pairs.for_each(|(target, &source)| {
                *target = self.add(*target, self.mul(factor, source))
            });
        }
    }
}

/// The product of the low halves: one instruction in a SIMD lane.
#[inline(always)]
pub(crate) fn narrow_product(a: u64, b: u64) -> u64 {
    u64::from(a as u32) * u64::from(b as u32)
}

/// The residue of `high + low`, whole numbers under 2^99 and 2^50, for a narrow modulus.
///
/// Each fused product leaves a whole number under 2^51, so it is exact. The second quotient is
/// within 3/4 of the true one, so less than a modulus is left.
#[inline(always)]
pub(crate) fn narrow_residue(high: f64, low: f64, modulus: f64) -> u64 {
    let nearly = |value: f64| (value * modulus.recip()).round_ties_even().mul_add(-modulus, value);
    let rest = nearly(nearly(high) + low);
    let residue = if rest < 0.0 { rest + modulus } else { rest };
    to_integer(residue) as u64
}

/// A sum of products of words, in three words.
#[derive(Clone, Copy, Default)]
pub(crate) struct WideSum {
    low: u128,
    carries: u64,
}

impl WideSum {
    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: u64, b: u64) {
        let (low, carry) = self.low.overflowing_add(u128::from(a) * u128::from(b));
        *self = Self { low, carries: self.carries.wrapping_add(carry.into()) };
    }

    /// The lowest word of this sum and a `carry`, and what is above that word.
    #[inline(always)]
    pub(crate) fn carried(self, carry: u128) -> (u64, u128) {
        let (low, overflow) = self.low.overflowing_add(carry);
        (low as u64, u128::from(self.carries + u64::from(overflow)) << 64 | low >> 64)
    }

    #[inline(always)]
    pub(crate) fn residue(self, modulus: Modulus) -> u64 {
        let high = modulus.reduce(u128::from(self.carries) << 64 | self.low >> 64);
        modulus.append(high, self.low as u64)
    }
}

/// Miller–Rabin on Sinclair's seven bases, which no composite under 2^64 passes.
///
/// Under 2^32, Jaeschke's three are enough.
pub(crate) fn is_prime(candidate: u64) -> bool {
    const SMALL: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    const NARROW_BASES: [u64; 3] = [2, 7, 61];
    const BASES: [u64; 7] = [2, 325, 9375, 28178, 450775, 9780504, 1795265022];
    if candidate < 2 || SMALL.iter().any(|&prime| candidate.is_multiple_of(prime)) {
        return SMALL.contains(&candidate);
    }
    let (modulus, minus_one) = (Modulus::new(candidate), candidate - 1);
    let twos = minus_one.trailing_zeros();
    let bases: &[u64] = if modulus.is_narrow() { &NARROW_BASES } else { &BASES };
    bases.iter().map(|base| base % candidate).filter(|&base| base != 0).all(|base| {
        let first = modulus.pow(base, minus_one >> twos);
        let squares = std::iter::successors(Some(first), |&power| Some(modulus.mul(power, power)));
        first == 1 || squares.take(twos as usize).any(|power| power == minus_one)
    })
}

pub(crate) fn integers(residues: Vec<u64>) -> Vec<BigInt> {
    residues.into_iter().map(BigInt::from).collect()
}

/// Each of [`primes`] is over 2 to this power.
pub(crate) const PRIME_BITS: u64 = 61;

/// The primes under 2^62, from the top down.
pub(crate) fn primes() -> impl Iterator<Item = Modulus> {
    const FIRST_GAPS: [u64; 10] = [57, 87, 117, 143, 153, 167, 171, 195, 203, 273];
    let first = FIRST_GAPS.map(|gap| (1 << 62) - gap);
    let rest = (1 << PRIME_BITS..first[first.len() - 1]).rev().filter(|&next| is_prime(next));
    first.into_iter().chain(rest).map(Modulus::new)
}

/// Each of [`narrow_primes`] is over 2 to this power.
pub(crate) const NARROW_PRIME_BITS: u64 = 29;

/// The primes under 2^30, from the top down. With SIMD, they give the most bits for the time.
pub(crate) fn narrow_primes() -> impl Iterator<Item = Modulus> {
    (1 << NARROW_PRIME_BITS..1 << 30).rev().filter(|&next| is_prime(next)).map(Modulus::new)
}

/// A fresh prime of 61 bits, which is none of [`primes`].
pub(crate) fn random_prime() -> Modulus {
    loop {
        let candidate = fastrand::u64(1 << 60..1 << 61) | 1;
        if is_prime(candidate) {
            return Modulus::new(candidate);
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use num_integer::Integer;

    /// Primes and composites on both sides of every width that changes the arithmetic.
    pub(crate) fn moduli() -> impl Iterator<Item = Modulus> {
        let edges = [31, 32, 63].into_iter().flat_map(|bits| (1 << bits) - 1..=(1 << bits) + 1);
        let others = [1, 2, 3, 6, 998_244_353, 1_000_000_000, (1 << 61) - 1];
        others.into_iter().chain(edges).chain([u64::MAX - 58, u64::MAX]).map(Modulus::new)
    }

    /// Random residues, half of them the largest.
    pub(crate) fn residues(rng: &mut fastrand::Rng, length: usize, modulus: Modulus) -> Vec<u64> {
        let top = modulus.get() - 1;
        (0..length).map(|_| if rng.bool() { top } else { rng.u64(..=top) }).collect()
    }

    #[test]
    fn words_agree_with_hardware_division() {
        let mut rng = fastrand::Rng::with_seed(1);
        for modulus in moduli() {
            let m = u128::from(modulus.get());
            for pair in residues(&mut rng, 2000, modulus).chunks(2) {
                let (a, b, wide) = (pair[0], pair[1], rng.u128(..) >> rng.u32(..128));
                let (x, y) = (u128::from(a), u128::from(b));
                assert_eq!(modulus.add(a, b), ((x + y) % m) as u64);
                assert_eq!(modulus.sub(a, b), ((x + m - y) % m) as u64);
                assert_eq!(modulus.mul(a, b), (x * y % m) as u64);
                assert_eq!(modulus.pow(a, 3), (x * x % m * x % m) as u64);
                assert_eq!(modulus.reduce(wide), (wide % m) as u64);
                let signed = wide as i128;
                assert_eq!(modulus.of_big(&signed.into()), signed.rem_euclid(m as i128) as u64);
                assert_eq!(modulus.of_i64(wide as i64), modulus.of_big(&(wide as i64).into()));
                assert_eq!(modulus.of_i64(modulus.balanced(a)), a);
                let unit = modulus.inverse(a).map(|inverse| x * u128::from(inverse) % m);
                assert_eq!(unit, (x.gcd(&m) == 1).then_some(1 % m));
            }
        }
    }

    #[test]
    fn long_integers_agree_with_num_bigint() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (modulus, words) in moduli().flat_map(|m| [31, 32, 33, 48, 100].map(|words| (m, words)))
        {
            let bytes = Vec::from_iter((0..8 * words).map(|_| rng.u8(..)));
            let ones = (BigInt::from(1) << (64 * words)) - 1;
            for integer in [BigInt::from_bytes_le(Sign::Minus, &bytes), ones] {
                let expected = integer.mod_floor(&modulus.get().into());
                assert_eq!(BigInt::from(modulus.of_big(&integer)), expected);
            }
        }
    }

    #[test]
    fn slices_agree_with_words() {
        let mut rng = fastrand::Rng::with_seed(2);
        for modulus in moduli() {
            for length in [0, 1, 7, 8, 37, 500] {
                let [a, b] = [(); 2].map(|()| residues(&mut rng, length, modulus));
                let products = a.iter().zip(&b).map(|(&a, &b)| modulus.mul(a, b));
                assert_eq!(modulus.dot(&a, &b), products.fold(0, |sum, x| modulus.add(sum, x)));
                let (factor, mut sum) = (residues(&mut rng, 1, modulus)[0], a.clone());
                modulus.add_multiple(&mut sum, factor, &b);
                assert!(
                    (0..length).all(|i| sum[i] == modulus.add(a[i], modulus.mul(factor, b[i])))
                );
            }
        }
    }

    #[test]
    fn primes_are_prime_and_none_is_skipped() {
        for n in 0..20_000u64 {
            assert_eq!(is_prime(n), n > 1 && (2..=n.isqrt()).all(|d| n % d != 0), "{n}");
        }
        // The least strong pseudoprimes to the first four and eleven primes (OEIS A014233).
        assert!(!is_prime(3_215_031_751));
        assert!(!is_prime(3_825_123_056_546_413_051));
        let searched = (0..1 << 62).rev().filter(|&n| is_prime(n)).take(15);
        assert!(primes().map(Modulus::get).take(15).eq(searched));
        assert_ne!(random_prime(), random_prime());
    }
}
