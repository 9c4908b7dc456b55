//! Finding a monic polynomial that annihilates a question.
//!
//! For one sequence the polynomial is proved here. With b the rows of the matrix, what it leaves
//! of the sequence obeys a recurrence of order b too, so b zeros in a row prove it. For a table it
//! is only a likely one, from random projections: `table` proves it for each seed as it goes.

use super::Law;
use crate::algebra::sparse::{SparseMatrix, Triplets};
use crate::algebra::{berlekamp_massey, lift, residue_matrix, residue_polynomial};
use crate::method::{Run, dp, squaring::dense};
use crate::reduce::System;
use crate::ring::{Integers, Radix, Ring};
use crate::word::{self, Modulus};
use crate::{Options, Result};
use num_bigint::BigInt;

/// Where a polynomial is looked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Search {
    /// Over the integers, which serves every modulus too. Counts have up to so many words.
    Integers(Radix, usize),
    /// Berlekamp–Massey modulo the question's own prime.
    Prime(Modulus),
    /// The characteristic polynomial modulo any word. Cayley and Hamilton are its proof.
    Characteristic(Modulus),
}

impl Search {
    /// The law of the totals after `phase`, `phase + stride`, … moves. `stride` is 1 or the period.
    pub(crate) fn law(
        self,
        system: &System,
        phase: usize,
        stride: usize,
        options: &Options,
    ) -> Result<Law> {
        let bound = system.order_bound(stride);
        let terms_modulo = |modulus: Modulus, count: usize| {
            terms(
                &Run { ring: &modulus, system, options, words: 1, plain: false },
                phase,
                stride,
                count,
            )
        };
        let (polynomial, mut terms) = match self {
            Self::Integers(radix, words) => {
                let run = Run { ring: &Integers::new(radix), system, options, words, plain: false };
                let terms = terms(&run, phase, stride, 2 * bound)?;
                (lift::shortest_recurrence(&terms, bound)?, terms)
            }
            Self::Prime(prime) => {
                let terms = terms_modulo(prime, 2 * bound)?;
                (integers(berlekamp_massey::shortest(&prime.of_each(&terms), prime)), terms)
            }
            Self::Characteristic(modulus) => {
                // With period g it is a power of x times a polynomial in x^g.
                let mut polynomial = characteristic(system, modulus);
                polynomial.splice(
                    ..0,
                    vec![0; system.dimension().next_multiple_of(stride) - system.dimension()],
                );
                let polynomial = integers(polynomial.into_iter().step_by(stride).collect());
                let terms = terms_modulo(modulus, polynomial.len() - 1)?;
                (polynomial, terms)
            }
        };
        terms.truncate(2 * polynomial.len());
        Ok(Law { polynomial, terms })
    }

    /// A polynomial m that should have m(M)·seed = 0 for every seed. `failed` is one that did not.
    pub(crate) fn annihilator(
        self,
        system: &System,
        failed: Option<&[BigInt]>,
        options: &Options,
    ) -> Result<Vec<BigInt>> {
        let count = 2 * system.dimension();
        match self {
            Self::Characteristic(modulus) => Ok(integers(characteristic(system, modulus))),
            // A small prime misses a factor often, so what is known is kept and the rest looked for.
            Self::Prime(prime) => {
                let known = failed.map_or(vec![1], |failed| prime.of_each(failed));
                let terms = projection(system, prime, count, options)?;
                let rest: Vec<u64> =
                    terms.windows(known.len()).map(|window| prime.dot(&known, window)).collect();
                let factor = berlekamp_massey::shortest(&rest, prime);
                Ok(integers(residue_polynomial::product(&known, &factor, prime)))
            }
            Self::Integers(..) => {
                // A cancelled image ends the lifting at once, and `accept` then reports why.
                let image = |prime: Modulus| match projection(system, prime, count, options) {
                    Ok(terms) => berlekamp_massey::shortest(&terms, prime),
                    Err(_) => vec![0; count],
                };
                lift::lift(image, |m| {
                    if m.len() == count && m.last() == Some(&BigInt::ZERO) {
                        return Err(Options::cancelled());
                    }
                    // No matrix can be made to fool a fresh prime.
                    let prime = word::random_prime();
                    let terms = projection(system, prime, m.len(), options)?;
                    Ok(prime.dot(&prime.of_each(m), &terms) == 0)
                })
            }
        }
    }
}

fn terms<R: Ring>(
    run: &Run<'_, R>,
    phase: usize,
    stride: usize,
    count: usize,
) -> Result<Vec<BigInt>> {
    let mut terms = Vec::with_capacity(count);
    dp::series(run, phase as u64, stride as u64, count as u64, &mut |term| {
        Ok(terms.push(run.ring.integer(&term)))
    })?;
    Ok(terms)
}

fn characteristic(system: &System, modulus: Modulus) -> Vec<u64> {
    residue_matrix::characteristic(&dense(&modulus, &system.matrix), modulus)
}

/// The first terms of u·Mⁿ·v, for a random u and a random combination v of the seeds.
fn projection(
    system: &System,
    prime: Modulus,
    count: usize,
    options: &Options,
) -> Result<Vec<u64>> {
    let (size, random) = (system.dimension(), || fastrand::u64(..prime.get()));
    let mut mixed = vec![0; size];
    for seed in 0..system.seeds.height() {
        let factor = random();
        for (vertex, entry) in system.seeds.row(seed) {
            mixed[vertex] = prime
                .add(mixed[vertex], prime.mul(factor, prime.of_big(&system.seeds.value(entry))));
        }
    }
    let row = |values: Vec<u64>| -> SparseMatrix {
        let mut triplets = Triplets::default();
        values
            .iter()
            .enumerate()
            .for_each(|(vertex, value)| triplets.push(0, vertex, prime.balanced(*value)));
        triplets.build(1, size)
    };
    let run = Run { ring: &prime, system, options, words: 1, plain: false };
    let (stepper, progress) = (run.stepper(), run.progress("finding the recurrence"));
    let mut sweep = stepper.start(&row(mixed), 0..1, 0);
    let probe: Vec<u64> = (0..size).map(|_| random()).collect();
    let mut state = Vec::new();
    let term = |done: usize| {
        progress.step(done as u64, count as u64, false)?;
        state.clear();
        state.extend(sweep.vertices().map(|vertex| sweep.get(vertex, 0)));
        let term = prime.dot(&probe[sweep.vertices()], &state);
        sweep.step();
        Ok(term)
    };
    (0..count).map(term).collect()
}

fn integers(residues: Vec<u64>) -> Vec<BigInt> {
    residues.into_iter().map(BigInt::from).collect()
}
