//! From polynomials modulo primes to one whose coefficients are fractions.
//!
//! A residue modulo M stands for at most one fraction whose parts are both under √(M/2), and
//! Euclid's algorithm, stopped halfway, finds it (Wang, 1981). The caller proves the result.

use crate::Result;
use crate::polynomial::lift::lift_until;
use crate::ring::bigint::euclid_step;
use crate::ring::word::{self, Modulus};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

/// Fractions are offered once their parts together are this many bits short of the modulus.
const SPARE_BITS: u64 = 20;

/// The numerators and the common denominator of the polynomial that `accept` proves right.
///
/// `watch` gets the degree and the bits of the primes so far, and may stop the work. The primes are
/// random, so that no input can be made to have one of them in a denominator.
pub(crate) fn lift_fractions(
    image: impl Fn(Modulus) -> Result<Vec<u64>> + Sync,
    watch: impl Fn(usize, u64) -> Result<()>,
    accept: impl Fn(&[BigInt], &BigInt) -> bool,
) -> Result<(Vec<BigInt>, BigInt)> {
    let (mut found, mut next_try) = (None, 0);
    lift_until(std::iter::repeat_with(word::random_prime), image, |joined| {
        let bits = joined.product.bits();
        watch(joined.coefficients.len().saturating_sub(1), bits)?;
        // A try takes quadratic time, so tries are spread out.
        if bits >= next_try {
            next_try = bits + bits / 4;
            let fractions = reconstruct(&joined.coefficients, &joined.product);
            found = fractions.filter(|(numerators, denominator)| accept(numerators, denominator));
        }
        Ok(found.is_some())
    })?;
    Ok(found.expect("lifting ends only when it is accepted"))
}

fn reconstruct(residues: &[BigInt], modulus: &BigInt) -> Option<(Vec<BigInt>, BigInt)> {
    let (most_bits, half) = ((modulus.bits() - SPARE_BITS) / 2, modulus / 2u8);
    let balanced = |value: BigInt| BigInt::mod_floor(&(value + &half), modulus) - &half;
    let mut denominator = BigInt::one();
    for residue in residues {
        // Each remainder is its cofactor times the residue, over the denominator so far.
        let mut remainders = [modulus.clone(), balanced(residue * &denominator).abs()];
        let mut cofactors = [BigInt::ZERO, BigInt::one()];
        while remainders[1].bits() > most_bits {
            euclid_step(&mut remainders, std::slice::from_mut(&mut cofactors));
        }
        denominator *= cofactors[1].abs();
        if denominator.bits() > most_bits {
            return None;
        }
    }
    Some((residues.iter().map(|residue| balanced(residue * &denominator)).collect(), denominator))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_long_fractions() {
        let numerators =
            [BigInt::from(-7).pow(99), BigInt::ZERO, BigInt::from(6).pow(50), 1.into()];
        let denominator = BigInt::from(10).pow(120);
        let image = |prime: Modulus| {
            let inverse = prime.inverse(prime.of_big(&denominator)).unwrap();
            Ok(prime.of_each(&numerators).into_iter().map(|c| prime.mul(c, inverse)).collect())
        };
        let found = lift_fractions(image, |_, _| Ok(()), |_, below| below.bits() > 300).unwrap();
        assert_eq!(found, (numerators.to_vec(), denominator.clone()));
    }
}
