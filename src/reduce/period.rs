//! Splitting off the period.
//!
//! Let d be the distance from the right vectors, and g the gcd of d(u) + 1 − d(v) over the arcs u → v. Then
//! after n moves only the vertices with d ≡ n (mod g) hold anything. The cost is linear.

use super::{System, trim::distances};
use crate::matrix::sparse::SparseMatrix;
use num_integer::Integer;

/// Sorts a trimmed system of totals into layers, by distance from its right vectors or else from its left vectors.
/// It is `None` if neither shows a period.
pub(super) fn layered_either_way(system: &System) -> Option<System> {
    let mirror = system.transposed();
    layered(system, &mirror.matrix).or_else(|| layered(&mirror, &system.matrix))
}

/// Sorts the vertices into g layers, if g is over one. `successors` is the matrix, transposed.
fn layered(system: &System, successors: &SparseMatrix) -> Option<System> {
    let distances = distances(successors, &system.right_vectors);
    let distances: Vec<u32> = distances.into_iter().collect::<Option<_>>()?;
    let period = system.matrix.entries().try_fold(0, |period: u32, (to, from, _)| {
        Some(period.gcd(&(distances[from] + 1 - distances[to]))).filter(|period| *period != 1)
    });
    let period = period.filter(|period| *period > 1)?;
    let mut order: Vec<usize> = (0..distances.len()).collect();
    order.sort_by_key(|&vertex| distances[vertex] % period);
    let mut places = vec![None; order.len()];
    order.iter().zip(0..).for_each(|(&vertex, place)| places[vertex] = Some(place));
    let layers =
        (0..=period).map(|layer| order.partition_point(|&v| distances[v] % period < layer));
    Some(System { layers: layers.collect(), ..system.renumbered(order.len(), &places) })
}
