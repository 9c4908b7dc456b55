//! The textbook dynamic program over num-bigint: the tests' oracle and the benchmarks' baseline.

use matwalk::nalgebra::DMatrix;
use matwalk::num_bigint::BigInt;

/// How many walks of `moves` moves lead from `start` to each vertex.
pub fn walks_from(matrix: &DMatrix<BigInt>, start: usize, moves: usize) -> Vec<BigInt> {
    let size = matrix.nrows();
    let pairs = (0..size).flat_map(|from| (0..size).map(move |to| (from, to)));
    let arcs: Vec<_> = pairs.filter(|&arc| matrix[arc] != BigInt::ZERO).collect();
    let (one, mut counts) = (BigInt::from(1), vec![BigInt::ZERO; size]);
    counts[start] = one.clone();
    for _ in 0..moves {
        let mut next = vec![BigInt::ZERO; size];
        for &(from, to) in &arcs {
            match &matrix[(from, to)] {
                weight if *weight == one => next[to] += &counts[from],
                weight => next[to] += &counts[from] * weight,
            }
        }
        counts = next;
    }
    counts
}
