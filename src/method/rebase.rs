//! A smaller base for the denominators, where the answer does not need all of d.
//!
//! The totals of a Markov chain are 1 after any number of moves, yet as dⁿ/dⁿ they could not be
//! written down. Let m, of degree r, annihilate the integer answers b(n), and let g divide d. If
//! g^(r−i) divides each coefficient mᵢ, then b(n)/gⁿ obeys an integer recurrence too, with roots g
//! times smaller, and g^(r−1) clears the denominators of its first terms. That recurrence is a new
//! question over the base d/g.
//!
//! When the fractions' own recurrence has integer coefficients, g is d. That includes every answer
//! that is periodic or polynomial in n.

use super::Engine;
use crate::annihilator::Sequence;
use crate::fraction::factor::{FactorPower, coprime_basis};
use crate::matrix::rational::map_values;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::progress::Progress;
use crate::question::{Exponents, Question, Scale, Want};
use crate::ring::bigint::gcd;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};

/// So many terms are looked at for a sign that the base can shrink.
const SAMPLED_TERMS: u64 = 16;

/// The same fractions from a question with a smaller base, if there is one to be found.
pub(crate) fn smaller_base(
    question: &Question,
    engine: &'static dyn Engine,
    context: &Context,
) -> Result<Option<Question>> {
    let Question { system, scale, .. } = question;
    let total = as_total(system);
    let series =
        |first: usize, count| Exponents::Series { first: first.into(), step: 1u8.into(), count };

    // From the order on, g divides every term, so a run modulo d rules out most matrices.
    let late = Question::new(total.clone(), series(system.dimension(), SAMPLED_TERMS));
    let residues = engine.integers(&late.wanting(Want::Residues(scale.base.clone())), context)?;
    if residues.iter().fold(scale.base.clone(), |common, term| gcd(&common, term)).is_one() {
        return Ok(None);
    }

    let (sequence, _) = engine.recurrence(&Question::new(total, series(0, 2)), context)?;
    let Sequence { mut polynomial, mut terms } = sequence;
    if polynomial.len() == 1 {
        (polynomial, terms) = (vec![BigInt::ZERO, BigInt::one()], vec![BigInt::ZERO]);
    }
    let (order, divisor) = (polynomial.len() - 1, common_root_divisor(&polynomial, &scale.base));
    if divisor.is_one() {
        return Ok(None);
    }
    let first_terms = match system.pairing {
        Pairing::Total => Some(vec![terms]),
        _ => proved_first_terms(system, &polynomial, Progress::of(context, "planning"))?,
    };
    let Some(first_terms) = first_terms else { return Ok(None) };

    let powers = Vec::from_iter((0..=order).map(|exponent| Pow::pow(&divisor, exponent)));
    let mut left_vectors = Triplets::default();
    for (reading, terms) in first_terms.iter().enumerate() {
        (0..order)
            .for_each(|i| left_vectors.push_wide(reading, i, &terms[i] * &powers[order - 1 - i]));
    }
    // The state is xⁿ modulo the new polynomial, and a move multiplies it by x.
    let mut matrix = Triplets::default();
    (1..order).for_each(|i| matrix.push(i, i - 1, 1));
    (0..order).for_each(|i| matrix.push_wide(i, order - 1, -&polynomial[i] / &powers[order - i]));
    let pairing = if first_terms.len() == 1 { Pairing::Total } else { Pairing::Every };
    let (right, left_vectors) =
        (SparseMatrix::picking(&[0], order), left_vectors.build(first_terms.len(), order));
    let system = System::new(matrix.build(order, order), right, left_vectors, pairing);
    let scale = Scale::new(&scale.factor * &powers[order - 1], &scale.base / divisor);
    Ok(Some(Question { scale, ..question.with_system(system) }))
}

/// A random combination of the readings, whose recurrence is nearly always that of them all.
fn as_total(system: &System) -> System {
    const MAX_WEIGHT: u32 = 1 << 30;
    let mut rng = fastrand::Rng::with_seed(system.matrix.len() as u64);
    let mut mixed = |vectors: &SparseMatrix| {
        let weights: Vec<u32> = (0..vectors.height()).map(|_| rng.u32(1..MAX_WEIGHT)).collect();
        map_values(vectors, |row, value| value * weights[row])
    };
    let added = |vectors: SparseMatrix| vectors.mapped(1, vectors.width(), |_, at| Some((0, at)));
    let (right_vectors, left_vectors) = match system.pairing {
        Pairing::Total => return system.clone(),
        Pairing::Matched => (mixed(&system.right_vectors), system.left_vectors.clone()),
        Pairing::Every => (added(mixed(&system.right_vectors)), added(mixed(&system.left_vectors))),
    };
    System::new(system.matrix.clone(), right_vectors, left_vectors, Pairing::Total)
}

/// A divisor g of `base` such that g^(r−i) divides each coefficient mᵢ. It is `base` if that will do.
fn common_root_divisor(polynomial: &[BigInt], base: &BigInt) -> BigInt {
    let lower = polynomial.iter().rev().zip(0u64..).skip(1).filter(|(c, _)| !c.is_zero());
    lower.fold(base.clone(), |divisor, (coefficient, depth)| {
        let shared = gcd(coefficient, &Pow::pow(&divisor, depth));
        // `fixed` counts each factor in the divisor, and `per_move` in what is shared.
        let basis = coprime_basis(vec![
            FactorPower { value: divisor, fixed: 1, per_move: 0 },
            FactorPower { value: shared, fixed: 0, per_move: 1 },
        ]);
        basis.iter().map(|factor| Pow::pow(&factor.value, factor.per_move / depth)).product()
    })
}

/// The first terms of each reading, if `m` annihilates them all.
///
/// That is proved when m(M)·right is zero, or reads as zero for as many moves as M has rows.
fn proved_first_terms(
    system: &System,
    m: &[BigInt],
    progress: Progress<'_>,
) -> Result<Option<Vec<Vec<BigInt>>>> {
    let (size, right_vectors, mut first_terms) =
        (system.dimension(), &system.right_vectors, Vec::new());
    let dot = |vectors: &SparseMatrix, row: usize, state: &[BigInt]| -> BigInt {
        let live = vectors.row(row).filter(|&(column, _)| !state[column].is_zero());
        live.map(|(column, entry)| vectors.value(entry) * &state[column]).sum()
    };
    for right in 0..right_vectors.height() {
        let read = |state: &[BigInt]| -> Vec<BigInt> {
            system.lefts_of(right).map(|left| dot(&system.left_vectors, left, state)).collect()
        };
        let step = |state: &[BigInt]| -> Result<Vec<BigInt>> {
            progress.report(right as f64 / right_vectors.height() as f64)?;
            Ok((0..size).map(|row| dot(&system.matrix, row, state)).collect())
        };
        let mut state = vec![BigInt::ZERO; size];
        right_vectors
            .row(right)
            .for_each(|(column, entry)| state[column] = right_vectors.value(entry));
        let mut terms = vec![Vec::new(); system.lefts_of(right).len()];
        let mut rest = vec![BigInt::ZERO; size];
        for (at, coefficient) in m.iter().enumerate() {
            rest.iter_mut().zip(&state).for_each(|(sum, entry)| *sum += coefficient * entry);
            if at + 1 < m.len() {
                terms.iter_mut().zip(read(&state)).for_each(|(terms, term)| terms.push(term));
                state = step(&state)?;
            }
        }
        for _ in 0..size {
            if rest.iter().all(BigInt::is_zero) {
                break;
            }
            if !read(&rest).iter().all(BigInt::is_zero) {
                return Ok(None);
            }
            rest = step(&rest)?;
        }
        first_terms.append(&mut terms);
    }
    Ok(Some(first_terms))
}
