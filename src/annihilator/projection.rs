//! Likely minimal polynomials from random projections, modulo a prime (Wiedemann).
//!
//! The sequence u·Mⁿ·v, for a random u and a random combination v of the seeds, almost always has
//! the seeds' own minimal polynomial. That proves nothing, so callers prove what they use.

use crate::matrix::run::Run;
use crate::matrix::sparse::Triplets;
use crate::matrix::system::System;
use crate::polynomial::{berlekamp_massey, residue_polynomial};
use crate::ring::word::{self, Modulus};
use crate::{Options, Result};

/// A recurrence that this many spare terms confirm is taken as found.
const SPARE_TERMS: usize = 16;

/// Gives `take` the terms so far, one more each time, until it has an outcome.
fn project<T>(
    system: &System,
    prime: Modulus,
    options: &Options,
    mut take: impl FnMut(&[u64]) -> Option<T>,
) -> Result<T> {
    let (size, random) = (system.dimension(), || fastrand::u64(..prime.get()));
    let mut mixed = Triplets::default();
    for seed in 0..system.seeds.height() {
        let factor = random();
        for (vertex, entry) in system.seeds.row(seed) {
            let value = prime.mul(factor, prime.of_big(&system.seeds.value(entry)));
            mixed.push(0, vertex, prime.balanced(value));
        }
    }
    let run = Run { ring: &prime, system, options, words: 1 };
    let (stepper, progress) = (run.stepper(), run.progress("finding the recurrence"));
    let mut sweep = stepper.start(&mixed.build(1, size), 0..1, 0);
    let probe: Vec<u64> = (0..size).map(|_| random()).collect();
    let (mut state, mut terms) = (Vec::new(), Vec::new());
    loop {
        progress.step(terms.len() as u64, 2 * size as u64, false)?;
        state.clear();
        state.extend(sweep.vertices().map(|vertex| sweep.get(vertex, 0)));
        terms.push(prime.dot(&probe[sweep.vertices()], &state));
        if let Some(outcome) = take(&terms) {
            return Ok(outcome);
        }
        sweep.step();
    }
}

/// `known`, times what a projection has left after it. That keeps the factors found so far, which
/// a small prime often misses.
pub(super) fn polynomial(
    system: &System,
    prime: Modulus,
    known: &[u64],
    options: &Options,
) -> Result<Vec<u64>> {
    let enough = 2 * system.dimension();
    let factor = project(system, prime, options, |terms| {
        let is_checkpoint = terms.len().is_power_of_two() && 3 * terms.len() < enough;
        (is_checkpoint || terms.len() == enough).then_some(())?;
        let rest: Vec<u64> =
            terms.windows(known.len()).map(|window| prime.dot(known, window)).collect();
        let factor = berlekamp_massey::shortest(&rest, prime);
        (terms.len() == enough || 2 * factor.len() + SPARE_TERMS <= rest.len()).then_some(factor)
    })?;
    Ok(residue_polynomial::product(known, &factor, prime))
}

/// Whether `m` annihilates a projection.
pub(super) fn is_annihilated(
    system: &System,
    prime: Modulus,
    m: &[u64],
    options: &Options,
) -> Result<bool> {
    project(system, prime, options, |terms| {
        (terms.len() == m.len()).then(|| prime.dot(m, terms) == 0)
    })
}

/// The likely degree of the seeds' minimal polynomial, if `count` terms show it.
pub(crate) fn likely_degree(
    system: &System,
    count: usize,
    options: &Options,
) -> Result<Option<usize>> {
    let prime = word::random_prime();
    project(system, prime, options, |terms| {
        let is_last = terms.len() >= count;
        (is_last || terms.len().is_power_of_two()).then_some(())?;
        let degree = berlekamp_massey::shortest(terms, prime).len() - 1;
        if 2 * degree + 4 <= terms.len() { Some(Some(degree)) } else { is_last.then_some(None) }
    })
}
