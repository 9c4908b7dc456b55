//! The plain twin of the search: every path, one at a time.

use crate::algebra::sparse::SparseMatrix;
use num_bigint::BigInt;
use num_traits::One;
use std::ops::RangeInclusive;

/// The same counts as [`count_by_length`](super::count_by_length), with no pruning or symmetry.
pub(crate) fn count_plainly(
    matrix: &SparseMatrix,
    from: &[usize],
    to: &[usize],
    closed: bool,
    moves: RangeInclusive<usize>,
) -> Vec<BigInt> {
    let members = |vertices: &[usize]| {
        let mut is_member = vec![false; matrix.height()];
        vertices.iter().for_each(|&vertex| is_member[vertex] = true);
        is_member
    };
    let (is_start, is_end, mut on_path) = (members(from), members(to), members(&[]));
    let mut counts = vec![BigInt::ZERO; moves.end() + 1];
    for root in (0..matrix.height()).filter(|&root| is_start[root]) {
        counts[0] += u8::from(is_end[root]);
        on_path[root] = true;
        let mut path = vec![(root, BigInt::one(), matrix.row(root))];
        while let Some(last) = path.len().checked_sub(1) {
            let (vertex, weight, untried) = &mut path[last];
            let Some((next, entry)) = untried.next().filter(|_| last < *moves.end()) else {
                on_path[*vertex] = false;
                path.pop();
                continue;
            };
            let weight = &*weight * matrix.value(entry);
            if is_end[next] && if closed { next == root } else { !on_path[next] } {
                counts[last + 1] += &weight;
            }
            if !on_path[next] {
                on_path[next] = true;
                path.push((next, weight, matrix.row(next)));
            }
        }
    }
    moves.map(|moves| std::mem::take(&mut counts[moves])).collect()
}
