//! The characteristic polynomial of a small matrix of long integers, by Berkowitz's method.
//!
//! It borders the matrix with a row r, a column c and a corner a at a time. The polynomial is then
//! multiplied by the series 1 − a·x − Σ r·Aⁱ·c·xⁱ⁺². That takes n⁴/4 products and no division, where
//! working modulo primes takes time quadratic in the length of the entries.

use super::sparse::SparseMatrix;
use super::sweep::dense;
use crate::machine::cost::Cost;
use crate::polynomial::product_part;
use crate::progress::{Interrupted, Progress};
use crate::ring::{Arithmetic, Integers, Notation, Radix, Ring, Term};
use num_bigint::BigInt;

/// det(xI − A), with its constant term first.
pub(super) fn characteristic(
    matrix: &SparseMatrix,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>, Interrupted> {
    let ring = Integers::new(Radix::widest(Notation::Binary));
    let (entries, mut polynomial) = (dense(&ring, matrix), vec![ring.small(1)]);
    for corner in 0..matrix.height() {
        let progress = progress.at((corner as f64 / matrix.height() as f64).powi(4));
        let mut series = vec![ring.small(1), ring.neg(&entries[(corner, corner)])];
        let mut column = Vec::from_iter((0..corner).map(|row| entries[(row, corner)].clone()));
        for steps_left in (0..corner).rev() {
            // The last row of the product is r times the column, and the others are the next column.
            let rows = if steps_left == 0 { corner } else { 0 }..=corner;
            let block = rows.clone().flat_map(|row| (0..corner).map(move |at| (row, at)));
            let operands = Vec::from_iter(column.iter().chain(block.map(|place| &entries[place])));
            let sum = |row: usize| {
                Vec::from_iter((0..corner).map(|at| Term::new(1, at, (row + 1) * corner + at)))
            };
            let sums = Vec::from_iter((0..rows.count()).map(sum));
            column = progress.during(|| ring.sums_of_products(&operands, &sums))?;
            series.extend(column.pop().map(|last| ring.neg(&last)));
        }
        polynomial =
            progress.during(|| product_part(&ring, &series, &polynomial, 0..corner + 2))?;
    }
    Ok(polynomial.iter().rev().map(|coefficient| ring.integer(coefficient)).collect())
}

pub(super) fn cost(matrix: &SparseMatrix) -> Cost {
    const BYTES_PER_TRANSFORMED_WORD: f64 = 24.0;
    let arithmetic = Arithmetic::new(None, Notation::Binary);
    let (size, words) = (matrix.height() as f64, arithmetic.words(matrix.bits() as f64));
    // The typical step is on three quarters of the rows, half way through its powers.
    let (rows, steps) = (0.75 * size, size * size / 2.0 + size);
    let step = arithmetic.sums_seconds(rows, rows * rows, rows * rows, (words, rows * words / 2.0));
    Cost::shared(steps * step, size, BYTES_PER_TRANSFORMED_WORD * size.powi(3) * words)
}
