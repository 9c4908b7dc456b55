//! The recurrence of the traces of a matrix's powers, by Newton's identities.
//!
//! The trace of Aᵏ is the sum of the k-th powers of the eigenvalues. If Q is the characteristic
//! polynomial written backward, those sums are the coefficients of n − x·Q′/Q. That needs no division,
//! so it holds under any modulus, and no walk is ever counted.

use super::Sequence;
use crate::machine::cost::Cost;
use crate::matrix::characteristic;
use crate::matrix::model::Model;
use crate::matrix::system::{Pairing, System};
use crate::polynomial::berlekamp_massey::shortest_recurrence;
use crate::polynomial::integer_polynomial::delay;
use crate::polynomial::series;
use crate::progress::Progress;
use crate::ring::word;
use crate::ring::{Arithmetic, Notation, Ring, on_ring};
use crate::{Context, Result};
use num_bigint::BigInt;

/// What [`sequence`] takes.
pub(super) fn cost(model: Model<'_>) -> Cost {
    /// Past this many rows, fast products keep the work for each trace from growing.
    const SCHOOLBOOK_ROWS: f64 = 100.0;

    let (system, arithmetic) = (model.system, model.arithmetic);
    let size = system.dimension() as f64;
    let words = model.words(size / 2.0);
    let newton =
        arithmetic.dots_seconds(size, size.min(SCHOOLBOOK_ROWS) / 2.0, (words / 2.0, words));
    characteristic::cost(&system.matrix, arithmetic.modulus().as_ref()) + Cost::serial(newton, 0.0)
}

/// Whether the total counts the closed walks of every vertex exactly once, which makes it a trace.
pub(super) fn are_traces(system: &System) -> bool {
    let is_shaped =
        system.pairing == Pairing::Total && system.period() == 1 && system.dimension() > 1;
    is_shaped && system.is_closed() && system.right_vectors.covers_each_column_once()
}

/// The traces under the modulus, if there is one. Over the integers, their polynomial is minimal.
pub(super) fn sequence(
    system: &System,
    modulus: Option<&BigInt>,
    context: &Context,
) -> Result<Sequence> {
    let progress = Progress::of(context, "finding the recurrence");
    let whole = characteristic::characteristic(&system.matrix, modulus, progress)?;
    let (arithmetic, progress) = (Arithmetic::new(modulus, Notation::Binary), progress.at(1.0));
    // Eigenvalues of zero count only in the trace of the identity, so one factor of x is enough.
    let zeros = delay(&whole[..whole.len() - 1]);
    let polynomial = whole[zeros.saturating_sub(1)..].to_vec();
    let degree = polynomial.len() - 1;
    let terms = |count: usize| -> Result<Vec<BigInt>> {
        on_ring!(&arithmetic, |ring| {
            let sums = power_sums(ring, &whole, count, progress)?;
            Ok(Vec::from_iter(sums.iter().map(|sum| ring.integer(sum))))
        })
    };
    // No prime makes a recurrence longer, so the full degree modulo one shows that no root repeats.
    let prime = word::primes().next().expect("there are many");
    let is_minimal = || -> Result<bool> {
        let sums = power_sums(&prime, &whole, 2 * degree, progress)?;
        Ok(shortest_recurrence(&prime, &sums, progress)?.len() > degree)
    };
    if modulus.is_some() || is_minimal()? {
        return Ok(Sequence { terms: terms(degree)?, polynomial });
    }
    Sequence::shortest(terms(2 * degree)?, progress)
}

/// The first `count` power sums of a monic polynomial's roots.
fn power_sums<R: Ring>(
    ring: &R,
    polynomial: &[BigInt],
    count: usize,
    progress: Progress<'_>,
) -> Result<Vec<R::Element>> {
    let backward = polynomial.iter().enumerate().rev();
    let denominator = Vec::from_iter(backward.clone().map(|(_, c)| ring.element(c)));
    let numerator = Vec::from_iter(backward.map(|(power, c)| ring.element(&(c * power))));
    Ok(series(ring, &numerator, &denominator, count, progress)?)
}
