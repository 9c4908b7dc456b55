//! Sums over a range of lengths, whose terms have different denominators.
//!
//! Each probe gets a vertex that adds up what the probe reads: t ← d·(t + probe·x). After n moves
//! that vertex holds dⁿ times the sum of the fractions for fewer than n moves.

use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use num_bigint::BigInt;

/// The system whose answer for n moves, over the same scale, is the sum of the answers before n.
pub(crate) fn running_totals(system: &System, base: &BigInt) -> System {
    let (size, totals) = (system.dimension(), system.probes.height());
    let (mut matrix, whole) = (Triplets::default(), size + totals);
    for (row, column, entry) in system.matrix.entries() {
        matrix.push_wide(row, column, system.matrix.value(entry));
    }
    for (probe, column, entry) in system.probes.entries() {
        matrix.push_wide(size + probe, column, system.probes.value(entry) * base);
    }
    (size..whole).for_each(|total| matrix.push_wide(total, total, base.clone()));
    let seeds =
        system.seeds.mapped(system.seeds.height(), whole, |row, column| Some((row, column)));
    let probes = SparseMatrix::picking(&Vec::from_iter(size..whole), whole);
    System::new(matrix.build(whole, whole), seeds, probes, system.pairing)
}
