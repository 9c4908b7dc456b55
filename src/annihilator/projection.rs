//! Likely minimal polynomials from random projections, modulo a prime (Wiedemann).
//!
//! The sequence u·Mⁿ·v, for a random u and a random combination v of the right vectors, almost always has
//! the right vectors' own minimal polynomial. That proves nothing, so callers prove what they use.

use crate::matrix::run::Run;
use crate::matrix::sparse::Triplets;
use crate::matrix::system::System;
use crate::polynomial::{berlekamp_massey::shortest_recurrence, product, product_part, reversed};
use crate::progress::Progress;
use crate::ring::word::{self, Modulus};
use crate::{Context, Result};

/// A recurrence that this many spare terms confirm is taken as found.
const SPARE_TERMS: usize = 16;

/// A degree that only guides a plan needs fewer spare terms.
const SPARE_TERMS_FOR_A_DEGREE: usize = 4;

/// Gives `take` the terms so far, one more each time, until it has an outcome.
fn project<T>(
    system: &System,
    prime: Modulus,
    context: &Context,
    mut take: impl FnMut(&[u64]) -> Option<T>,
) -> Result<T> {
    let (size, random) = (system.dimension(), || fastrand::u64(..prime.get()));
    let mut mixed = Triplets::default();
    for right in 0..system.right_vectors.height() {
        let factor = random();
        for (vertex, entry) in system.right_vectors.row(right) {
            let value = prime.mul(factor, prime.of_big(&system.right_vectors.value(entry)));
            mixed.push(0, vertex, prime.balanced(value));
        }
    }
    let run = Run { ring: &prime, system, context, words: 1 };
    let (stepper, progress) = (run.stepper(), run.progress("finding the recurrence"));
    let mut sweep = stepper.start(&mixed.build(1, size), 0..1, 0);
    let left: Vec<u64> = (0..size).map(|_| random()).collect();
    let (mut state, mut terms) = (Vec::new(), Vec::new());
    loop {
        progress.step(terms.len() as u64, 2 * size as u64, false)?;
        state.clear();
        state.extend(sweep.vertices().map(|vertex| sweep.get(vertex, 0)));
        terms.push(prime.dot(&left[sweep.vertices()], &state));
        if let Some(outcome) = take(&terms) {
            return Ok(outcome);
        }
        sweep.step();
    }
}

/// The progress of a projection that pauses after these terms.
fn standing<'a>(system: &System, terms: &[u64], context: &'a Context) -> Progress<'a> {
    let done = terms.len() as f64 / (2 * system.dimension()) as f64;
    Progress::of(context, "finding the recurrence").at(done)
}

/// A likely minimal polynomial of the right vectors that is a multiple of `known`.
///
/// Modulo a small prime, one projection often misses a factor. So the factors that are already known
/// are applied to the terms, and only the recurrence of what they leave is searched for.
pub(super) fn polynomial(
    system: &System,
    prime: Modulus,
    known: &[u64],
    context: &Context,
) -> Result<Vec<u64>> {
    let enough = 2 * system.dimension();
    let factor = project(system, prime, context, |terms| {
        // A search that comes near the end saves too little to be worth trying early.
        let is_checkpoint = terms.len().is_power_of_two() && 3 * terms.len() < enough;
        if !(is_checkpoint || terms.len() == enough) {
            return None;
        }
        let whole_windows = (known.len() - 1).min(terms.len())..terms.len();
        let rest = product_part(&prime, &reversed(known), terms, whole_windows);
        let factor = shortest_recurrence(&prime, &rest, standing(system, terms, context));
        let is_early =
            |factor: &Vec<u64>| terms.len() < enough && 2 * factor.len() + SPARE_TERMS > rest.len();
        (!factor.as_ref().is_ok_and(is_early)).then_some(factor)
    })??;
    Ok(product(&prime, known, &factor))
}

/// Whether `m` annihilates a projection.
pub(super) fn is_annihilated(
    system: &System,
    prime: Modulus,
    m: &[u64],
    context: &Context,
) -> Result<bool> {
    project(system, prime, context, |terms| {
        (terms.len() == m.len()).then(|| prime.dot(m, terms) == 0)
    })
}

/// The likely degree of the right vectors' minimal polynomial, if `count` terms show it.
pub(crate) fn likely_degree(
    system: &System,
    count: usize,
    context: &Context,
) -> Result<Option<usize>> {
    let prime = word::random_prime();
    project(system, prime, context, |terms| {
        let is_last = terms.len() >= count;
        if !(is_last || terms.len().is_power_of_two()) {
            return None;
        }
        let found = shortest_recurrence(&prime, terms, standing(system, terms, context));
        let is_confirmed = |degree: &usize| 2 * degree + SPARE_TERMS_FOR_A_DEGREE <= terms.len();
        let degree = found.map(|m| Some(m.len() - 1).filter(is_confirmed));
        (is_last || degree != Ok(None)).then_some(degree)
    })?
    .map_err(Into::into)
}
