//! Sums of products under a modulus of thousands of digits, by transforms and Barrett's reduction.
//!
//! With B the base and k the limbs of M, let μ be B^(2k+2)/M. For x up to B^(2k+1), the top limbs of x
//! times μ give x/M to within a few units. What that leaves is reduced by one word of long division,
//! so the result does not rest on the estimate.

use super::words::{self, WordVec};
use super::{Integers, Long, Notation, Radix, Ring, bigint};
use num_bigint::BigInt;

pub(super) struct VastModulus {
    pub(super) integers: Integers,
    negated: Long,
    reciprocal: Long,
}

impl VastModulus {
    pub(super) fn new(modulus: &BigInt) -> Self {
        let integers = Integers::new(Radix::widest(Notation::Binary));
        let negated = integers.element(&-modulus);
        let unit = BigInt::from(1) << ((2 * negated.len() + 2) * integers.radix.places);
        Self { reciprocal: integers.element(&bigint::quotient(&unit, modulus)), negated, integers }
    }

    pub(super) fn lifted(&self, residue: &WordVec) -> Long {
        self.integers.element(&words::to_biguint(residue).into())
    }

    /// A number that is congruent to a sum of products of residues, and hardly longer than the modulus.
    pub(super) fn shortened(&self, sum: &Long) -> BigInt {
        let (ring, limbs) = (&self.integers, self.negated.len());
        let top = |long: &Long, dropped: usize| {
            Long::from_limbs(long.limbs().get(dropped..).unwrap_or(&[]))
        };
        let estimate = ring.dot([(&top(sum, limbs - 2), &self.reciprocal)].into_iter());
        let multiple = ring.dot([(&top(&estimate, limbs + 4), &self.negated)].into_iter());
        ring.integer(&ring.add(sum, &multiple))
    }

    pub(super) fn dot(&self, pairs: &mut dyn Iterator<Item = (&WordVec, &WordVec)>) -> BigInt {
        let pairs = Vec::from_iter(pairs.map(|(a, b)| (self.lifted(a), self.lifted(b))));
        // A factor such as 1 is cheaper with no transform.
        let (light, heavy): (Vec<_>, Vec<_>) =
            pairs.iter().map(|(a, b)| (a, b)).partition(|(a, b)| a.len().min(b.len()) <= 2);
        let (sum, one) = (self.integers.dot(heavy.into_iter()), self.integers.small(1));
        self.shortened(&self.integers.dot(light.into_iter().chain([(&sum, &one)])))
    }
}

#[cfg(test)]
mod tests {
    use crate::ring::{Ring, WideResidues};
    use num_bigint::BigInt;

    #[test]
    fn sums_of_products_agree_with_num_bigint() {
        let three = BigInt::from(3);
        for modulus in
            [three.pow(11_000), BigInt::from(1) << 20_000u32, (BigInt::from(1) << 20_000u32) - 1]
        {
            let ring = WideResidues::new(&modulus);
            let values =
                [&modulus - 1, &modulus - 1, 1.into(), BigInt::from(7).pow(6000), 0.into()];
            let residues = ring.elements(&values);
            for shift in 0..values.len() {
                let found = ring.dot(residues.iter().zip(&residues[shift..]));
                let sum: BigInt = values.iter().zip(&values[shift..]).map(|(a, b)| a * b).sum();
                assert_eq!(ring.integer(&found), sum % &modulus);
            }
        }
    }
}
