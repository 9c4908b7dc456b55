//! Small primes in doubles, and the explicit Chinese remainder theorem.
//!
//! A residue is held balanced: at most p/2 + 4 in size. With p under [`PRIME_LIMIT`], a residue and
//! [`LAZY_TERMS`] products of two more add up to less than 2^53 − p, so they are exact in a double.
//!
//! Let M be the product of k primes, and y_i = x·(M/p_i)⁻¹ modulo p_i. Then Σ y_i/p_i is x/M plus a
//! whole number q, so x = Σ y_i·(M/p_i) − q·M. The sum is computed to within k²·2^-52, and |x| is
//! kept under M/4, so rounding gives q. The y_i and q are x's *coordinates*: to get x in any other
//! form is to multiply them by a table (Doliskani, Giorgi, Lebreton and Schost, 2018).

use crate::machine::simd::{nearest, vectorize};
use crate::ring::word::{self, Modulus};
use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

const PRIME_LIMIT: u64 = 11_800_000;

/// How many products may be added up between reductions.
pub(super) const LAZY_TERMS: usize = 256;

/// The most primes that are ever used, each of which is over 2 to the power [`PRIME_BITS`].
pub(super) const MOST_PRIMES: usize = 8192;
pub(super) const PRIME_BITS: f64 = 23.47;

/// The primes that it takes to hold integers of at most 2^`bits` in size.
pub(super) fn primes_for(bits: f64) -> usize {
    (((bits + 2.0) / PRIME_BITS).ceil() as usize).max(1)
}

/// A modulus in doubles.
#[derive(Clone, Copy)]
pub(super) struct FloatModulus {
    pub(super) value: f64,
    pub(super) reciprocal: f64,
}

impl FloatModulus {
    pub(super) fn new(value: u64) -> Self {
        Self { value: value as f64, reciprocal: (value as f64).recip() }
    }

    /// The quotient and balanced remainder of a whole number under 2^53 less the divisor.
    ///
    /// The quotient is off by under 2^-52 of itself before it is rounded, which adds at most 2 to
    /// the remainder's size.
    #[inline(always)]
    pub(super) fn divide(self, whole: f64) -> (f64, f64) {
        let quotient = nearest(whole * self.reciprocal);
        (quotient, whole - quotient * self.value)
    }

    #[inline(always)]
    pub(super) fn reduce(self, whole: f64) -> f64 {
        self.divide(whole).1
    }

    pub(super) fn reduce_each(self, values: &mut [f64]) {
        vectorize(
            #[inline(always)]
            || values.iter_mut().for_each(|value| *value = self.reduce(*value)),
        );
    }

    pub(super) fn word(self) -> Modulus {
        Modulus::new(self.value as u64)
    }
}

/// The first `count` primes under the limit, from the top down.
pub(super) fn primes(count: usize) -> Vec<FloatModulus> {
    static FOUND: Mutex<Vec<FloatModulus>> = Mutex::new(Vec::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let below = found.last().map_or(PRIME_LIMIT, |prime| prime.value as u64);
    let missing = count.saturating_sub(found.len());
    found.extend(
        (0..below).rev().filter(|&next| word::is_prime(next)).take(missing).map(FloatModulus::new),
    );
    found[..count].to_vec()
}

/// The first few primes, ready to give coordinates.
#[derive(Clone)]
pub(super) struct PrimeBasis {
    pub(super) primes: Vec<FloatModulus>,
    /// (M/p)⁻¹ modulo each prime p.
    weights: Vec<f64>,
}

impl PrimeBasis {
    /// The basis of the first `count` primes.
    ///
    /// Small bases are kept, since making one takes as long as a small matrix product does.
    pub(super) fn of(count: usize) -> Cow<'static, Self> {
        static KEPT: [OnceLock<Box<PrimeBasis>>; 64] = [const { OnceLock::new() }; 64];
        match KEPT.get(count) {
            Some(kept) => Cow::Borrowed(kept.get_or_init(|| Box::new(Self::new(count)))),
            None => Cow::Owned(Self::new(count)),
        }
    }

    fn new(count: usize) -> Self {
        let primes = primes(count);
        let mut cofactors = vec![1.0; count];
        vectorize(
            #[inline(always)]
            || {
                for other in &primes {
                    for (cofactor, prime) in cofactors.iter_mut().zip(&primes) {
                        let factor = if other.value == prime.value { 1.0 } else { other.value };
                        *cofactor = prime.reduce(*cofactor * factor);
                    }
                }
            },
        );
        let weight = |(prime, cofactor): (&FloatModulus, f64)| {
            let prime = prime.word();
            let inverse = prime.inverse(prime.of_i64(cofactor as i64));
            prime.balanced(inverse.expect("the primes differ")) as f64
        };
        Self { weights: primes.iter().zip(cofactors).map(weight).collect(), primes }
    }

    /// The base-2 logarithm of M.
    pub(super) fn bits(&self) -> f64 {
        self.primes.iter().map(|prime| prime.value.log2()).sum()
    }

    /// A bound on the error of the fractions that [`Self::coordinates`] leaves.
    pub(super) fn fraction_error(&self) -> f64 {
        (self.primes.len() as f64 + 2.0).powi(2) * f64::EPSILON
    }

    /// The coordinates of `width` integers, a column each, from their row of residues for each
    /// prime. With them comes the largest |x|/M.
    pub(super) fn coordinates<'a>(
        &self,
        width: usize,
        residues: impl Iterator<Item = &'a [f64]>,
    ) -> (Vec<f64>, f64) {
        let mut coordinates = vec![0.0; (self.primes.len() + 1) * width];
        let (scaled, quotients) = coordinates.split_at_mut(self.primes.len() * width);
        let rows =
            scaled.chunks_mut(width).zip(residues).zip(self.primes.iter().zip(&self.weights));
        let mut largest = 0u64;
        vectorize(
            #[inline(always)]
            || {
                for ((scaled, residues), (&prime, &weight)) in rows {
                    for ((y, residue), sum) in scaled.iter_mut().zip(residues).zip(&mut *quotients)
                    {
                        *y = prime.reduce(residue * weight);
                        *sum += *y * prime.reciprocal;
                    }
                }
                for sum in quotients {
                    // Doubles with no sign are in the order of their bits.
                    largest = largest.max((*sum - nearest(*sum)).abs().to_bits());
                    *sum = nearest(*sum);
                }
            },
        );
        (coordinates, f64::from_bits(largest))
    }

    /// Each M/p, and then −M, modulo another prime.
    pub(super) fn cofactors_modulo(&self, other: FloatModulus) -> Vec<f64> {
        let mut cofactors = vec![1.0; self.primes.len() + 1];
        for (at, prime) in self.primes.iter().enumerate() {
            cofactors[at + 1] = other.reduce(cofactors[at] * prime.value);
        }
        let mut later = 1.0;
        for (at, prime) in self.primes.iter().enumerate().rev() {
            cofactors[at] = other.reduce(cofactors[at] * later);
            later = other.reduce(later * prime.value);
        }
        cofactors[self.primes.len()] *= -1.0;
        cofactors
    }

    /// Each M/p, and then −M, as a column of balanced limbs in `base`, from the lowest.
    pub(super) fn cofactor_limbs(&self, base: FloatModulus) -> Vec<f64> {
        let mut product = vec![1.0];
        for prime in &self.primes {
            let mut carry = 0.0;
            for limb in &mut product {
                (carry, *limb) = base.divide(*limb * prime.value + carry);
            }
            while carry != 0.0 {
                let (higher, limb) = base.divide(carry);
                product.push(limb);
                carry = higher;
            }
        }
        let count = self.primes.len();
        let (mut table, mut rests) = (vec![0.0; product.len() * (count + 1)], vec![0.0; count]);
        vectorize(
            #[inline(always)]
            || {
                for (row, limb) in table.chunks_mut(count + 1).zip(&product).rev() {
                    row[count] = -limb;
                    for ((digit, rest), prime) in row.iter_mut().zip(&mut rests).zip(&self.primes) {
                        (*digit, *rest) = prime.divide(*rest * base.value + limb);
                    }
                }
            },
        );
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primes_keep_their_bounds() {
        let primes = primes(MOST_PRIMES);
        assert!(primes[MOST_PRIMES - 1].value.log2() > PRIME_BITS);
        let (prime, residue) = (primes[0], primes[0].value as i64 / 2 + 4);
        let heaviest = LAZY_TERMS as i64 * residue * residue + residue;
        assert!(heaviest < (1 << 53) - prime.value as i64);
        for whole in (0..100_000).flat_map(|step| [heaviest - 59 * step, 59 * step - heaviest]) {
            let rest = prime.reduce(whole as f64) as i64;
            assert!(rest.abs() <= residue && (whole - rest) % prime.value as i64 == 0);
        }
    }
}
