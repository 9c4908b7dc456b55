//! The plain twin of the search: every path, one at a time.

use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::{Context, Result};
use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::One;
use std::ops::RangeInclusive;

const OPERATIONS_PER_ARC: f64 = 80.0;
const ARCS_PER_REPORT: u64 = 1 << 16;

/// The same counts as a [`PreparedSearch`](super::PreparedSearch), with no pruning or symmetry.
pub(crate) fn count_plainly(
    matrix: &SparseMatrix,
    from: &[usize],
    to: &[usize],
    closed: bool,
    moves: RangeInclusive<usize>,
    context: &Context,
) -> Result<Vec<BigInt>> {
    let members = |vertices: &[usize]| {
        let mut is_member = vec![false; matrix.height()];
        vertices.iter().for_each(|&vertex| is_member[vertex] = true);
        is_member
    };
    let (is_start, is_end, mut on_path) = (members(from), members(to), members(&[]));
    let mut counts = vec![BigInt::ZERO; moves.end() + 1];
    let mut arcs = 0u64;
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
            if arcs.is_multiple_of(ARCS_PER_REPORT) {
                Progress::of(context, "verifying").report(root as f64 / matrix.height() as f64)?;
            }
            arcs += 1;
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
    Ok(moves.map(|moves| std::mem::take(&mut counts[moves])).collect())
}

/// What [`count_plainly`] should take, by Knuth's estimate from random paths.
pub(crate) fn plain_seconds(matrix: &SparseMatrix, from: &[usize], longest: usize) -> f64 {
    const PROBES: usize = 1000;
    const ARCS_PROBED: usize = 1 << 22;
    /// Past this a search is hopeless anyway, and infinity would turn into NaN.
    const MOST_PATHS: f64 = 1e280;
    let (mut rng, mut visited_by) = (Rng::with_seed(0), vec![0; matrix.height()]);
    let (mut probes, mut probed, mut arcs) = (0, 0, 0.0);
    while probes < PROBES && probed < ARCS_PROBED {
        probes += 1;
        let (mut next, mut paths) = (rng.choice(from).copied(), from.len() as f64);
        for _ in 0..longest {
            let Some(vertex) = next else { break };
            visited_by[vertex] = probes;
            let neighbours = matrix.columns(vertex).iter().map(|&to| to as usize);
            probed += neighbours.len();
            arcs += paths * neighbours.len() as f64;
            let free: Vec<usize> = neighbours.filter(|&to| visited_by[to] != probes).collect();
            paths = (paths * free.len() as f64).min(MOST_PATHS);
            next = rng.choice(free);
        }
    }
    arcs / probes as f64 * OPERATIONS_PER_ARC * rates().operation
}
