//! The recurrence of the totals under a modulus that is a product of powers of word primes.
//!
//! Modulo each prime power, the totals obey a monic recurrence whose order is at most the bound b
//! on the rows. So the shortest that fits 2b of them is no longer, leaves b zeros in a row, and is
//! proved. Factors of x make all the degrees equal, and Chinese remainders join the coefficients.

use super::{Sequence, Wanted};
use crate::matrix::run::Run;
use crate::matrix::sweep::two_sided;
use crate::matrix::system::System;
use crate::polynomial::{berlekamp_massey, reeds_sloane};
use crate::progress::Progress;
use crate::ring::IncrementalCrt;
use crate::ring::primes::PrimePower;
use crate::ring::word::Modulus;
use crate::{Context, Result, machine::threads};
use num_bigint::BigInt;
use num_integer::Integer;

/// The factors, in groups whose products are small enough for one fast sweep each.
pub(super) fn groups(factors: &[PrimePower]) -> Vec<(Modulus, Vec<PrimePower>)> {
    let mut groups: Vec<(u64, Vec<PrimePower>)> = Vec::new();
    for &factor in factors {
        let has_room =
            |product: u64| product.saturating_mul(factor.value()) <= two_sided::MAX_MODULUS;
        match groups.iter_mut().find(|(product, _)| has_room(*product)) {
            Some((product, members)) => {
                *product *= factor.value();
                members.push(factor);
            }
            None => groups.push((factor.value(), vec![factor])),
        }
    }
    groups.into_iter().map(|(product, factors)| (Modulus::new(product), factors)).collect()
}

/// The wanted totals and their recurrence, modulo the product of `factors`.
pub(super) fn sequence(
    system: &System,
    factors: &[PrimePower],
    wanted: Wanted,
    context: &Context,
) -> Result<Sequence> {
    let bound = system.order_bound(wanted.stride);
    let (mut terms, mut images) = (IncrementalCrt::new(2 * bound), Vec::new());
    for (modulus, factors) in groups(factors) {
        let residues =
            totals(&Run { ring: &modulus, system, context, words: 1 }, wanted, 2 * bound)?;
        terms.join(&residues, modulus);
        images.extend(factors.into_iter().map(|factor| {
            (factor, Vec::from_iter(residues.iter().map(|residue| residue % factor.value())))
        }));
    }
    let progress = Progress::of(context, "finding the recurrence");
    let found = threads::map(true, images.len(), |index| match &images[index] {
        (PrimePower { prime, exponent: 1 }, terms) => {
            berlekamp_massey::shortest_recurrence(&Modulus::new(*prime), terms, progress)
        }
        (factor, terms) => reeds_sloane::shortest_recurrence(*factor, terms, progress),
    });
    let found = found.into_iter().collect::<Result<Vec<_>, _>>()?;
    let degree = found.iter().map(|m| m.len() - 1).max().unwrap_or(0);
    assert!(degree <= bound, "the shortest recurrence is no longer than the matrix's");
    let mut polynomial = IncrementalCrt::new(degree + 1);
    for (m, (factor, _)) in found.iter().zip(&images) {
        let delayed = [&vec![0; degree + 1 - m.len()][..], m].concat();
        polynomial.join(&delayed, Modulus::new(factor.value()));
    }
    let residues = |joined: IncrementalCrt| -> Vec<BigInt> {
        joined.coefficients.iter().map(|c| c.mod_floor(&joined.product)).collect()
    };
    Ok(Sequence { polynomial: residues(polynomial), terms: residues(terms) })
}

/// The first `count` totals that are wanted, modulo a word.
pub(super) fn totals(run: &Run<'_, Modulus>, wanted: Wanted, count: usize) -> Result<Vec<u64>> {
    let Wanted { phase, stride, .. } = wanted;
    if two_sided::suits(run.system, *run.ring) {
        let progress = run.progress("stepping");
        return Ok(two_sided::totals(run.system, *run.ring, (phase, stride), count, progress)?);
    }
    let mut terms = Vec::with_capacity(count);
    run.totals(phase as u64, stride as u64, count as u64, &mut |term| {
        terms.push(term);
        Ok(())
    })?;
    Ok(terms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::{SparseMatrix, Triplets};
    use crate::matrix::system::Pairing;
    use crate::ring::primes::prime_powers;

    #[test]
    fn the_recurrence_holds_far_past_the_terms_that_found_it() {
        const SIZE: usize = 24;
        let mut rng = fastrand::Rng::with_seed(1);
        let arcs: Vec<_> =
            (0..3 * SIZE).map(|arc| (arc / 3, rng.usize(..SIZE), rng.i64(1..3))).collect();
        let (mut matrix, mut vector, mut exact) =
            (Triplets::default(), vec![BigInt::ZERO; SIZE], Vec::new());
        arcs.iter().for_each(|&(row, column, weight)| matrix.push(row, column, weight));
        vector[0] = 1.into();
        for _ in 0..5 * SIZE {
            exact.push(vector[1].clone());
            let mut next = vec![BigInt::ZERO; SIZE];
            arcs.iter().for_each(|&(row, column, weight)| next[row] += &vector[column] * weight);
            vector = next;
        }
        assert!(exact[5 * SIZE - 1].bits() > 128);
        let [right, left] = [0, 1].map(|vertex| SparseMatrix::picking(&[vertex], SIZE));
        let system = System::new(matrix.build(SIZE, SIZE), right, left, Pairing::Total);
        let wanted = Wanted { phase: 0, stride: 1, seems_short: false };
        for modulus in
            [6, 1_000_000_000, 1 << 40, u64::MAX.into(), 10u128.pow(20)].map(BigInt::from)
        {
            let factors = prime_powers(&modulus).unwrap();
            let Sequence { polynomial, terms } =
                sequence(&system, &factors, wanted, &Context::default()).unwrap();
            assert!(terms.iter().zip(&exact).all(|(term, exact)| *term == exact % &modulus));
            assert!(polynomial.len() <= SIZE + 1 && polynomial.last() == Some(&1.into()));
            for window in exact.windows(polynomial.len()) {
                let sum: BigInt = polynomial.iter().zip(window).map(|(c, term)| c * term).sum();
                assert_eq!(sum % &modulus, BigInt::ZERO);
            }
        }
    }
}
