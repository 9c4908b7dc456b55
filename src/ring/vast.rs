//! Sums of products under a modulus of thousands of digits, by transforms and Barrett's reduction.
//!
//! With B the base and k the limbs of M, let μ be B^(2k+2)/M. For x up to B^(2k+1), the top limbs of x
//! times μ give x/M to within a few units. What that leaves is reduced by one word of long division,
//! so the result does not rest on the estimate.

use super::integer_convolution::with_short_factors_apart;
use super::words::WordVec;
use super::{Integers, Long, Notation, Radix, Ring, Term, WideResidues, bigint};
use crate::machine::threads;
use indexmap::IndexMap;
use num_bigint::BigInt;
use rustc_hash::FxBuildHasher;

/// Operands share their transforms, and so are held together, up to about this many words.
const SHARED_WORDS: usize = 1 << 18;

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
        Long::from_words(self.integers.radix, false, residue)
    }

    /// Numbers that are congruent to sums of products of residues, and hardly longer than the modulus.
    fn shortened(&self, sums: &[Long]) -> Vec<Long> {
        let (ring, limbs) = (&self.integers, self.negated.len());
        let tops_times = |longs: &[Long], dropped: usize, factor: &Long| {
            let top = |long: &Long| Long::from_limbs(long.limbs().get(dropped..).unwrap_or(&[]));
            let tops = Vec::from_iter(longs.iter().map(top));
            let products = (0..tops.len()).map(|at| vec![Term::new(1, at, tops.len())]);
            ring.sums_of_products(
                &Vec::from_iter(tops.iter().chain([factor])),
                &Vec::from_iter(products),
            )
        };
        let estimates = tops_times(sums, limbs - 2, &self.reciprocal);
        let multiples = tops_times(&estimates, limbs + 4, &self.negated);
        sums.iter().zip(&multiples).map(|(sum, multiple)| ring.add(sum, multiple)).collect()
    }
}

impl WideResidues {
    /// The residues of exact sums of products of residues.
    pub(super) fn of_vast_sums(&self, sums: &[Long]) -> Vec<WordVec> {
        /// So many share the transforms of the modulus and of its reciprocal.
        const MOST_SHARING: usize = 16;

        let residue = |long: Long| {
            let size = self.reduce(&long.to_words(self.vast().integers.radix));
            if long.is_negative() { self.neg(&size) } else { size }
        };
        let batches = Vec::from_iter(
            sums.chunks(sums.len().div_ceil(threads::usable()).clamp(1, MOST_SHARING)),
        );
        let of_batch =
            |at: usize| Vec::from_iter(self.vast().shortened(batches[at]).into_iter().map(residue));
        threads::map(true, batches.len(), of_batch).into_iter().flatten().collect()
    }

    pub(super) fn vast_sums_of_products(
        &self,
        operands: &[&WordVec],
        sums: &[Vec<Term>],
    ) -> Vec<WordVec> {
        let (vast, parallel) = (self.vast(), sums.len() > 1);
        let lifted = threads::map(parallel, operands.len(), |at| vast.lifted(operands[at]));
        self.of_vast_sums(&with_short_factors_apart(&vast.integers, &Vec::from_iter(&lifted), sums))
    }

    /// [`Ring::dots`]. A factor that comes again, at the same address, is transformed only once.
    pub(super) fn vast_dots(&self, dots: &[Vec<(&WordVec, &WordVec)>]) -> Vec<WordVec> {
        let (mut results, mut sums) = (Vec::with_capacity(dots.len()), Vec::new());
        let mut operands = IndexMap::<*const WordVec, &WordVec, FxBuildHasher>::default();
        for (done, pairs) in (1..).zip(dots) {
            let term = |&(a, b): &(_, _)| {
                let [left, right] =
                    [a, b].map(|factor| operands.insert_full(std::ptr::from_ref(factor), factor).0);
                Term::new(1, left, right)
            };
            sums.push(Vec::from_iter(pairs.iter().map(term)));
            if done == dots.len() || operands.len() * self.width() > SHARED_WORDS {
                let operands = Vec::from_iter(operands.drain(..).map(|(_, operand)| operand));
                results.extend(self.vast_sums_of_products(&operands, &std::mem::take(&mut sums)));
            }
        }
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::convolution_tests::residues;
    use num_integer::Integer;

    #[test]
    fn sums_agree_with_num_bigint() {
        let mut rng = fastrand::Rng::with_seed(1);
        for modulus in [
            BigInt::from(3).pow(11_000),
            BigInt::from(2).pow(17_024),
            BigInt::from(2).pow(19_937) - 1,
        ] {
            let ring = WideResidues::new(&modulus);
            let mut values = residues(&mut rng, 5, &modulus);
            values.extend([0.into(), 1.into(), &modulus - 1]);
            let elements = ring.elements(&values);
            let picks = |at: usize| (0..at % 5).map(move |k| ((at + k) % 8, (at / 2 + 3 * k) % 8));
            let sum = |at: usize| picks(at).map(|(i, j)| &values[i] * &values[j]).sum::<BigInt>();

            let pairs = |at: usize| picks(at).map(|(i, j)| (&elements[i], &elements[j]));
            let terms = (0..40).map(|at| picks(at).map(|(i, j)| Term::new(-7, i, j)).collect());
            let weighted =
                ring.sums_of_products(&Vec::from_iter(&elements), &Vec::from_iter(terms));
            for (at, dot) in ring.dots(true, 40, pairs).iter().enumerate() {
                assert_eq!(ring.integer(dot), sum(at) % &modulus);
                assert_eq!(*dot, ring.dot(pairs(at)));
                assert_eq!(ring.integer(&weighted[at]), (sum(at) * -7i8).mod_floor(&modulus));
            }
        }
    }
}
