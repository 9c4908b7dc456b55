//! Primes wider than a word: plain versions of what the other files do modulo word primes.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// Miller–Rabin on 32 random bases, which a composite over 2^64 passes less than once in 2^64.
pub(crate) fn is_probable_prime(candidate: &BigInt) -> bool {
    let minus_one: BigInt = candidate - 1;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    (0..32).all(|_| {
        let words = (0..=candidate.bits() / 32 + 2).map(|_| fastrand::u32(..)).collect();
        let base: BigInt = BigInt::new(num_bigint::Sign::Plus, words) % &minus_one + 1;
        let first = base.modpow(&(&minus_one >> twos), candidate);
        let squares = std::iter::successors(Some(first.clone()), |x| Some(x * x % candidate));
        first.is_one() || squares.take(twos as usize).any(|power| power == minus_one)
    })
}

/// The monic polynomial of the shortest recurrence that fits `terms`, in Massey's own form.
pub(crate) fn shortest(terms: &[BigInt], prime: &BigInt) -> Vec<BigInt> {
    // Both are reversed polynomials, with one more coefficient than their recurrence's order.
    let (mut best, mut older) = (vec![BigInt::one()], vec![BigInt::one()]);
    let (mut older_inverse, mut gap) = (BigInt::one(), 0);
    for index in 0..terms.len() {
        gap += 1;
        let products = best.iter().zip(terms[..=index].iter().rev()).map(|(c, term)| c * term);
        let miss = products.sum::<BigInt>().mod_floor(prime);
        if miss.is_zero() {
            continue;
        }
        let (factor, mut mended) = (&miss * &older_inverse % prime, best.clone());
        mended.resize(best.len().max(older.len() + gap), BigInt::ZERO);
        for (coefficient, old) in mended[gap..].iter_mut().zip(&older) {
            *coefficient = (&*coefficient - &factor * old).mod_floor(prime);
        }
        if mended.len() > best.len() {
            (older, gap) = (best, 0);
            older_inverse = miss.modinv(prime).expect("the modulus is prime");
        }
        best = mended;
    }
    best.reverse();
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::berlekamp_massey;
    use crate::ring::word::Modulus;

    #[test]
    fn agrees_with_the_word_version_wherever_the_answer_is_unique() {
        let (mut rng, prime) = (fastrand::Rng::with_seed(6), Modulus::new(3));
        for _ in 0..2000 {
            let terms: Vec<BigInt> = (0..rng.usize(..12)).map(|_| rng.u8(..3).into()).collect();
            let wide = prime.of_each(&shortest(&terms, &3.into()));
            let word = berlekamp_massey::shortest(&prime.of_each(&terms), prime);
            assert_eq!(wide.len(), word.len());
            assert!(wide == word || 2 * (word.len() - 1) > terms.len(), "{terms:?}");
        }
    }

    #[test]
    fn knows_the_mersenne_primes() {
        let found = (65..130).filter(|&bits| is_probable_prime(&((BigInt::one() << bits) - 1)));
        assert!(found.eq([89, 107, 127]));
    }
}
