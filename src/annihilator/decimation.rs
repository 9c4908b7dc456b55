//! Looking for a step k such that every k-th term obeys a shorter recurrence than the whole sequence.
//!
//! Roots whose ratio is a k-th root of unity, such as 2 and −2, have the same k-th power. So they
//! merge into one root of the subsequence, and their parts may cancel there. The search runs modulo
//! a prime and only suggests k. [`Sequence::shortest`] then proves the recurrence from exact terms.

use super::Sequence;
use crate::polynomial::{berlekamp_massey, extend};
use crate::progress::{Interrupted, Progress};
use crate::ring::word::{self, Modulus};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Tries steps on the subsequences that pass through one index.
pub(crate) struct Decimation<'a> {
    index: &'a BigUint,
    prime: Modulus,
    polynomial: Vec<u64>,
    /// The first terms, as far as the longest step has needed them.
    terms: Vec<u64>,
}

impl<'a> Decimation<'a> {
    pub(crate) fn new(sequence: &Sequence, index: &'a BigUint) -> Self {
        let prime = word::random_prime();
        let polynomial = prime.of_each(&sequence.polynomial);
        let terms = prime.of_each(&sequence.terms[..sequence.degree()]);
        Self { index, prime, polynomial, terms }
    }

    /// The index of the first term of the subsequence with this step.
    pub(crate) fn phase(&self, step: usize) -> usize {
        (self.index % step).to_usize().expect("a remainder is under its divisor")
    }

    /// The order of that subsequence's shortest recurrence. Rarely, the true order is higher.
    pub(crate) fn likely_order(
        &mut self,
        step: usize,
        progress: Progress<'_>,
    ) -> Result<usize, Interrupted> {
        let count = 2 * (self.polynomial.len() - 1);
        progress.report(0.0)?;
        let missing = (count * step).saturating_sub(self.terms.len());
        if missing > 0 {
            extend(&self.prime, &self.polynomial, &mut self.terms, missing);
        }
        let kept = self.terms.iter().copied().skip(self.phase(step)).step_by(step);
        let kept = Vec::from_iter(kept.take(count));
        Ok(berlekamp_massey::shortest_recurrence(&self.prime, &kept, progress)?.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::integer_polynomial::tests::{integers, product_of};

    #[test]
    fn opposite_roots_merge_at_even_indices_and_cancel_at_odd_ones() {
        // The terms are 2ⁿ + (−2)ⁿ + 3ⁿ.
        let polynomial = product_of(&[&[-2, 1], &[2, 1], &[-3, 1]]);
        let sequence = Sequence { polynomial, terms: integers(&[3, 3, 17]) };
        for (index, expected) in [(100u8, [3, 2, 3, 2]), (101, [3, 1, 3, 1])] {
            let index = BigUint::from(index);
            let mut decimation = Decimation::new(&sequence, &index);
            let order = |step| decimation.likely_order(step, Progress::none()).unwrap();
            assert_eq!([1, 2, 3, 4].map(order), expected);
        }
    }
}
