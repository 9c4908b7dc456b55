//! A check of the characteristic polynomial p of a large sparse matrix: p(t) = det(tI − A) at a random
//! t modulo a large prime. The determinant comes from plain elimination, which knows nothing of
//! components. Each pivot is one that fills in least (Markowitz).

use crate::Result;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::ring::word::Modulus;
use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

/// Whether the polynomial has the determinant's value at a random point.
pub(super) fn agrees(
    matrix: &SparseMatrix,
    polynomial: &[BigInt],
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<bool> {
    loop {
        let point = fastrand::u64(..prime.get());
        if let Some(determinant) = determinant(matrix, point, prime, progress)? {
            let horner =
                |value, coefficient| prime.add(prime.mul(value, point), prime.of_big(coefficient));
            return Ok(polynomial.iter().rev().fold(0, horner) == determinant);
        }
    }
}

/// det(tI − A), unless a pivot is zero at this point.
fn determinant(
    matrix: &SparseMatrix,
    point: u64,
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<Option<u64>> {
    let size = matrix.height();
    // The diagonal is kept apart, and each column lists only the rows that it has entries in.
    let mut diagonal = vec![point; size];
    let mut rows = vec![FxHashMap::<usize, u64>::default(); size];
    let mut columns = vec![FxHashSet::<usize>::default(); size];
    for (row, column, entry) in matrix.entries() {
        let value = prime.neg(prime.of_big(&matrix.value(entry)));
        if row == column {
            diagonal[row] = prime.add(point, value);
        } else {
            rows[row].insert(column, value);
            columns[column].insert(row);
        }
    }
    let fill = |rows: &[FxHashMap<_, _>], columns: &[FxHashSet<_>], at: usize| {
        Reverse((rows[at].len() * columns[at].len(), at))
    };
    let mut waiting = BinaryHeap::from_iter((0..size).map(|at| fill(&rows, &columns, at)));
    let (mut is_done, mut done, mut product) = (vec![false; size], 0, 1);
    while let Some(listed @ Reverse((_, pivot))) = waiting.pop() {
        if is_done[pivot] || listed != fill(&rows, &columns, pivot) {
            continue;
        }
        progress.step(done, size as u64, false)?;
        let Some(inverse) = prime.inverse(diagonal[pivot]) else { return Ok(None) };
        (is_done[pivot], done, product) = (true, done + 1, prime.mul(product, diagonal[pivot]));
        let (onward, arriving) = (take(&mut rows[pivot]), take(&mut columns[pivot]));
        for &row in &arriving {
            let factor = prime.mul(rows[row].remove(&pivot).unwrap_or(0), inverse);
            for (&column, &value) in &onward {
                let entry = if row == column {
                    &mut diagonal[row]
                } else {
                    columns[column].insert(row);
                    rows[row].entry(column).or_insert(0)
                };
                *entry = prime.sub(*entry, prime.mul(factor, value));
            }
        }
        for &column in onward.keys() {
            columns[column].remove(&pivot);
        }
        waiting.extend(arriving.iter().chain(onward.keys()).map(|&at| fill(&rows, &columns, at)));
    }
    Ok(Some(product))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Graph, Piece};

    #[test]
    fn only_the_right_polynomial_agrees() {
        let (keypad, prime) = (Graph::keypad(Piece::KNIGHT), Modulus::new((1 << 61) - 1));
        let agrees =
            |p: [i32; 11]| agrees(keypad.matrix(), &p.map(BigInt::from), prime, Progress::none());
        assert!(agrees([0, 0, 16, 0, -40, 0, 32, 0, -10, 0, 1]).unwrap());
        assert!(!agrees([0, 0, 16, 0, -40, 0, 33, 0, -10, 0, 1]).unwrap());
    }
}
