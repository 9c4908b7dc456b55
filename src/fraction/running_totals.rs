//! Sums over a range of lengths, whose terms have different denominators.
//!
//! Each left vector gets a vertex that adds up what the left vector reads: t ← d·(t + left·x). After n moves
//! that vertex holds dⁿ times the sum of the fractions for fewer than n moves.

use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use num_bigint::BigInt;

/// The system whose answer for n moves, over the same scale, is the sum of the answers before n.
pub(crate) fn running_totals(system: &System, base: &BigInt) -> System {
    let (size, totals) = (system.dimension(), system.left_vectors.height());
    let (mut matrix, whole) = (Triplets::default(), size + totals);
    for (row, column, entry) in system.matrix.entries() {
        matrix.push_wide(row, column, system.matrix.value(entry));
    }
    for (left, column, entry) in system.left_vectors.entries() {
        matrix.push_wide(size + left, column, system.left_vectors.value(entry) * base);
    }
    (size..whole).for_each(|total| matrix.push_wide(total, total, base.clone()));
    let right_vectors =
        system
            .right_vectors
            .mapped(system.right_vectors.height(), whole, |row, column| Some((row, column)));
    let left_vectors = SparseMatrix::picking(&Vec::from_iter(size..whole), whole);
    System::new(matrix.build(whole, whole), right_vectors, left_vectors, system.pairing)
}
