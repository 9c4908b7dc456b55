//! Primes wider than a word, and the prime factors of a modulus. Those of one word are in `word`.

use super::word::{Modulus, is_prime};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

/// Factors under this are found by trying each.
const TRIAL_DIVISORS: u64 = 1 << 7;

/// A power of a prime that fits a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PrimePower {
    pub(crate) prime: u64,
    pub(crate) exponent: u32,
}

impl PrimePower {
    pub(crate) fn value(self) -> u64 {
        self.prime.pow(self.exponent)
    }
}

/// The prime powers whose product is a positive `number`, in rising order of their primes.
///
/// It is `None` unless each fits a word, as does what is left after the smallest primes.
pub(crate) fn prime_powers(number: &BigInt) -> Option<Vec<PrimePower>> {
    let (mut rest, mut primes) = (number.clone(), Vec::new());
    for divisor in 2..TRIAL_DIVISORS {
        let mut power = 1u64;
        while Modulus::new(divisor).of_big(&rest) == 0 {
            power = power.checked_mul(divisor)?;
            rest /= divisor;
            primes.push(divisor);
        }
    }
    let mut pending = vec![rest.to_u64()?];
    while let Some(part) = pending.pop() {
        if is_prime(part) {
            primes.push(part);
        } else if part > 1 {
            let factor = proper_factor(part);
            pending.extend([factor, part / factor]);
        }
    }
    primes.sort_unstable();
    let power = |alike: &[u64]| PrimePower { prime: alike[0], exponent: alike.len() as u32 };
    Some(primes.chunk_by(u64::eq).map(power).collect())
}

/// Pollard's rho: x² + c runs into a cycle modulo a factor long before it does modulo the whole.
///
/// In Brent's form, each term is compared with the last whose place is a power of two, and one common
/// divisor serves for a batch of differences.
pub(super) fn proper_factor(composite: u64) -> u64 {
    const BATCH: u64 = 64;
    let modulus = Modulus::new(composite);
    let attempt = |constant: u64, batch: u64| {
        let (mut marked, mut term, mut product) = (0, 0, 1);
        let mut divisors = (1u64..).filter_map(|place| {
            term = modulus.add(modulus.mul(term, term), constant);
            product = modulus.mul(product, modulus.sub(term, marked));
            marked = if place.is_power_of_two() { term } else { marked };
            (place & (batch - 1) == 0).then(|| product.gcd(&composite))
        });
        divisors.find(|&divisor| divisor > 1).filter(|&divisor| divisor < composite)
    };
    // A batch may catch every factor at once.
    (1..composite)
        .find_map(|constant| attempt(constant, BATCH).or_else(|| attempt(constant, 1)))
        .expect("some constant parts the factors")
}

/// Miller–Rabin on 32 random bases, which a composite over 2^64 passes less than once in 2^64.
pub(crate) fn is_probable_prime(candidate: &BigInt) -> bool {
    const BASES: usize = 32;
    let minus_one: BigInt = candidate - 1;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    (0..BASES).all(|_| {
        let words = (0..=candidate.bits() / 32 + 2).map(|_| fastrand::u32(..)).collect();
        let base: BigInt = BigInt::new(num_bigint::Sign::Plus, words) % &minus_one + 1;
        let first = base.modpow(&(&minus_one >> twos), candidate);
        let squares = std::iter::successors(Some(first.clone()), |x| Some(x * x % candidate));
        first.is_one() || squares.take(twos as usize).any(|power| power == minus_one)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors(number: impl Into<BigInt>) -> Option<Vec<(u64, u32)>> {
        Some(
            prime_powers(&number.into())?
                .iter()
                .map(|power| (power.prime, power.exponent))
                .collect(),
        )
    }

    #[test]
    fn finds_small_large_and_repeated_factors() {
        assert_eq!(factors(1), Some(vec![]));
        assert_eq!(factors(10u128.pow(20)), Some(vec![(2, 20), (5, 20)]));
        assert_eq!(factors(131 * 131 * 131 * 137), Some(vec![(131, 3), (137, 1)]));
        assert_eq!(
            factors(998_244_353 * 1_000_000_007u64),
            Some(vec![(998_244_353, 1), (1_000_000_007, 1)])
        );
        assert_eq!(factors(1_000_003u64.pow(2)), Some(vec![(1_000_003, 2)]));
        assert_eq!((factors(1u128 << 64), factors(i128::MAX)), (None, None));
    }

    #[test]
    fn knows_the_mersenne_primes() {
        let found = (65..130).filter(|&bits| is_probable_prime(&((BigInt::one() << bits) - 1)));
        assert!(found.eq([89, 107, 127]));
    }
}
