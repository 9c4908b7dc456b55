//! How many bits of accuracy the squarings will cost. It sets the precision, and proves nothing.

use super::powers;
use crate::matrix::float_product::{View, product};
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::question::Question;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// What a rehearsal does not see: the right vectors, the left vectors, and the first roundings.
const SPARE_BITS: f64 = 8.0;

/// Up to this many rows, carrying twice the guess costs less than a rehearsal.
const MAX_UNREHEARSED_ROWS: usize = 6;

/// The bits that will be lost, judged from the matrix's size and signs alone.
///
/// A squaring doubles the error, and a sum of terms with random signs comes out smaller than the sum
/// of their sizes by the square root of their number.
pub(super) fn guess(question: &Question) -> u64 {
    let size_bits = (question.system.dimension() as f64).log2();
    let cancelling =
        if question.system.matrix.has_negatives() { (1.0 + size_bits) / 2.0 } else { 0.0 };
    ((1.0 + cancelling) * question.moves.last().bits() as f64 + SPARE_BITS + size_bits) as u64
}

/// The bits that will be lost in fixed point, where one radius bounds the Frobenius norm of the error.
///
/// They are found by a rehearsal, which takes the same powers in doubles.
pub(super) fn rehearsed(question: &Question, progress: Progress<'_>) -> Result<u64, Interrupted> {
    let Question { system, moves, .. } = question;
    if powers::dimension(question) <= MAX_UNREHEARSED_ROWS || question.scale.own.is_some() {
        return Ok(2 * guess(question));
    }
    let lost = if moves.is_range() {
        let count = moves.last() - moves.first() + 1u8;
        let adding = of_power(&powers::summing_matrix(question), &count, progress)?;
        adding.max(of_power(&system.matrix, moves.first(), progress)?)
    } else {
        of_power(&system.matrix, &moves.last(), progress)?
    };
    Ok((lost + SPARE_BITS + 2.0 * (system.dimension() as f64).log2()) as u64)
}

/// The bits that one power loses.
///
/// The relative error of XY is the sum of those of X and Y, times ‖X‖·‖Y‖/‖XY‖.
fn of_power(
    matrix: &SparseMatrix,
    exponent: &BigUint,
    progress: Progress<'_>,
) -> Result<f64, Interrupted> {
    let (size, excess) = (matrix.height(), matrix.bits().saturating_sub(64));
    let mut base = vec![0.0; size * size];
    for (row, column, entry) in matrix.entries() {
        base[row * size + column] = (matrix.value(entry) >> excess).to_f64().unwrap_or(0.0);
    }
    normalise(&mut base);
    let (mut power, mut lost, steps) = (base.clone(), 0.0, exponent.bits().saturating_sub(1));
    for bit in (0..steps).rev() {
        let progress = progress.at((steps - 1 - bit) as f64 / steps as f64);
        power = product(View::new(&power, size), View::new(&power, size), progress)?;
        lost += 1.0 + normalise(&mut power);
        if exponent.bit(bit) {
            power = product(View::new(&power, size), View::new(&base, size), progress)?;
            lost += normalise(&mut power);
        }
    }
    Ok(lost)
}

/// Scales a matrix to a norm of one, and says by how many bits it fell short of that.
fn normalise(entries: &mut [f64]) -> f64 {
    // Entries this small bear on no norm, and their products would be slow to underflow.
    const NEGLIGIBLE: f64 = 1e-100;
    let norm = entries.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    if norm == 0.0 {
        return 0.0;
    }
    let inverse = norm.recip();
    for entry in entries {
        *entry = if entry.abs() < NEGLIGIBLE * norm { 0.0 } else { *entry * inverse };
    }
    -norm.log2()
}
