//! Primes wider than a word: plain versions of what the other files do modulo word primes.

use super::berlekamp_massey::shortest_recurrence;
use crate::progress::Progress;
use crate::ring::{Ring, WideResidues};
use num_bigint::BigInt;
use num_traits::One;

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

/// The monic polynomial of the shortest recurrence that fits `terms`.
pub(crate) fn shortest(terms: &[BigInt], prime: &BigInt) -> Vec<BigInt> {
    let field = WideResidues::new(prime);
    let m = shortest_recurrence(&field, &field.elements(terms), Progress::none());
    m.expect("nobody can cancel").iter().map(|c| field.integer(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_mersenne_primes() {
        let found = (65..130).filter(|&bits| is_probable_prime(&((BigInt::one() << bits) - 1)));
        assert!(found.eq([89, 107, 127]));
    }
}
