//! Trimming: a vertex changes no count unless it lies on a route from a right vector to a left vector, within
//! the most moves that are asked about. The cost is linear.

use super::System;
use crate::matrix::sparse::SparseMatrix;

/// The system without the vertices that change no count, if it has any. `successors` is its matrix,
/// transposed.
pub(super) fn trimmed(system: &System, successors: &SparseMatrix, horizon: u64) -> Option<System> {
    useful_vertices(system, successors, horizon)
        .map(|(count, places)| system.renumbered(count, &places))
}

/// How many vertices are kept, and the new number of each, unless all are kept.
pub(crate) fn useful_vertices(
    system: &System,
    successors: &SparseMatrix,
    horizon: u64,
) -> Option<(usize, Vec<Option<u32>>)> {
    let reached = distances(successors, &system.right_vectors);
    let useful = distances(&system.matrix, &system.left_vectors);
    let mut numbers = 0..;
    let kept = reached.iter().zip(useful).map(|(reached, useful)| reached.zip(useful));
    let kept = kept.map(|route| route.filter(|(there, on)| u64::from(there + on) <= horizon));
    let places: Vec<_> = kept.map(|kept| kept.and_then(|_| numbers.next())).collect();
    let count = numbers.start as usize;
    // One vertex stays even so, since no method wants an empty matrix.
    (count < system.dimension()).then(|| (count.max(1), places))
}

/// How many steps along rows each vertex lies from the nearest that `sources` mentions.
pub(crate) fn distances(matrix: &SparseMatrix, sources: &SparseMatrix) -> Vec<Option<u32>> {
    let (mut distances, mut queue) = (vec![None; matrix.height()], Vec::new());
    let mut visit = |queue: &mut Vec<(u32, u32)>, vertex: u32, distance: u32| {
        if distances[vertex as usize].is_none() {
            distances[vertex as usize] = Some(distance);
            queue.push((vertex, distance));
        }
    };
    sources.entries().for_each(|(_, vertex, _)| visit(&mut queue, vertex as u32, 0));
    let mut done = 0;
    while let Some(&(vertex, distance)) = queue.get(done).filter(|_| queue.len() < matrix.height())
    {
        matrix.pulse(vertex as usize);
        matrix
            .columns(vertex as usize)
            .iter()
            .for_each(|&next| visit(&mut queue, next, distance + 1));
        done += 1;
    }
    distances
}
