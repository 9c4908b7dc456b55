//! How the spectral radius ρ of each strong component compares with 1, for a matrix with no negative entry.
//!
//! The left Perron vector ℓ of a component is positive, and ℓ·(I − M)·v = (1 − ρ)·ℓ·v. So any v ≥ 0 for
//! which (I − M)·v has only one sign decides the matter (Collatz and Wielandt). Ones serve for most
//! chains, a rough solution for most other matrices, and an exact solution for the rest.

use super::elimination::Factorization;
use super::iteration::{Iteration, times};
use super::{Equations, lifting};
use crate::machine::heartbeat::pulsing;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::reduce::components::Components;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use std::cmp::Ordering;

/// How the radius of each component compares with 1. The list ends at the first that is greater.
pub(crate) fn radii(
    equations: &Equations,
    components: &Components,
    context: &Context,
) -> Result<Vec<Ordering>> {
    let (matrix, mut radii) = (&equations.matrix, Vec::with_capacity(components.len()));
    for component in pulsing(0..components.len()) {
        let row_sum = |&row: &u32| {
            let inside = matrix
                .row(row as usize)
                .filter(|&(at, _)| components.component_of(at) == component);
            match matrix.narrow_values() {
                Some(words) => 0.cmp(&inside.map(|(_, entry)| i128::from(words[entry])).sum()),
                None => BigInt::ZERO.cmp(&inside.map(|(_, entry)| matrix.value(entry)).sum()),
            }
        };
        radii.push(match agreed(components.members(component).iter().map(row_sum)) {
            Some(side) => side,
            None => of_block(&components.block(matrix, component), context)?,
        });
        if radii.last() == Some(&Ordering::Greater) {
            break;
        }
    }
    Ok(radii)
}

/// The one side that occurs, apart from `Equal`.
fn agreed(mut sides: impl Iterator<Item = Ordering>) -> Option<Ordering> {
    sides.try_fold(Ordering::Equal, |agreed, side| {
        Some(agreed.then(side)).filter(|agreed| side.is_eq() || side == *agreed)
    })
}

fn by_vector(block: &SparseMatrix, vector: &[BigInt]) -> Option<Ordering> {
    if vector.iter().all(Zero::is_zero) || vector.iter().any(Signed::is_negative) {
        return None;
    }
    agreed(times(block, vector).iter().map(|image| BigInt::ZERO.cmp(image)))
}

fn of_block(block: &SparseMatrix, context: &Context) -> Result<Ordering> {
    let size = block.height();
    let roughly = || {
        let solution = Iteration::of(block).for_ones()?;
        // If the radius is over 1, the negative part of the solution shows it.
        let negative = Vec::from_iter(solution.iter().map(|value| -value.min(&BigInt::ZERO)));
        by_vector(block, &solution).or_else(|| by_vector(block, &negative))
    };
    if let Some(side) = by_vector(&block.transposed(), &vec![1.into(); size]).or_else(roughly) {
        return Ok(side);
    }
    // With the first unknown fixed, the other equations have a positive solution unless the rest of
    // the component has a radius of 1 or more. The whole of it has a greater one.
    let mut entries = Triplets::default();
    entries.push(0, 0, 1);
    for (row, column, entry) in block.entries().filter(|at| at.0 > 0) {
        entries.push_wide(row, column, block.value(entry));
    }
    let (first, each) = (SparseMatrix::picking(&[0], size), SparseMatrix::identity(size));
    let system = System::new(entries.build(size, size), first, each, Pairing::Every);
    let factors = Factorization::modulo_a_prime(&system.matrix, context)?;
    let solution = lifting::solve(&system, 0, &factors, context)?;
    let solution = Vec::from_iter(solution.into_iter().map(|unknown| unknown.above.middle));
    Ok(by_vector(block, &solution).unwrap_or(Ordering::Greater))
}
