//! The terms u·Mⁿ·v modulo half a word, from both ends at once.
//!
//! Term j + k is (u·Mʲ)·(Mᵏ·v), so two threads can each take half of the steps. In a round, one
//! steps v on and reads it with the u from before the round. The other steps u on and keeps each
//! vector, to read with the new v as the next round begins. Only one vector a round changes threads.

pub(crate) use super::narrow::MAX_MODULUS;

use super::narrow::{self, NarrowMatrix};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::progress::{Interrupted, Progress};
use crate::ring::word::Modulus;

/// A round takes about this many arcs on each side, which is far longer than threads take to meet.
const ROUND_ARCS: usize = 1 << 19;

/// The fewest steps in a round, so that handing over a vector costs little beside them.
const LEAST_ROUND_STEPS: usize = 8;

/// From this many arcs in all the steps, the two sides get a thread each.
const THREADS_FROM_ARCS: usize = 1 << 19;

/// Whether [`totals`] can serve.
pub(crate) fn suits(system: &System, modulus: Modulus) -> bool {
    system.readings() == 1 && narrow::suits(&system.matrix, modulus)
}

/// What so many [`totals`] should take.
pub(crate) fn cost(system: &System, stride: usize, count: f64) -> Cost {
    /// The rows of a vector that stays in the first cache.
    const NEAR_ROWS: f64 = 8000.0;
    const BYTES_PER_ARC: f64 = 40.0;
    const OPERATIONS_PER_NEAR_ARC: f64 = 0.8;
    const OPERATIONS_PER_FAR_ARC: f64 = 1.2;
    const OPERATIONS_PER_ROW: f64 = 1.5;
    const SETUP_OPERATIONS: f64 = 20.0;
    let (arcs, rows, rates) = (system.matrix.len() as f64, system.dimension() as f64, rates());
    let is_near = rows / stride as f64 <= NEAR_ROWS;
    let an_arc = if is_near { OPERATIONS_PER_NEAR_ARC } else { OPERATIONS_PER_FAR_ARC };
    let operations = arcs * an_arc + OPERATIONS_PER_ROW * rows;
    let a_term = operations * rates.operation + stride as f64 * 2.0 * rates.allocation;
    let setup = (arcs + 4.0 * rows) * SETUP_OPERATIONS * rates.operation;
    Cost::shared(count * a_term + setup, 2.0, BYTES_PER_ARC * (arcs + 4.0 * rows))
}

/// The `count` totals after `phase`, `phase + stride`, … moves. The stride is one, or the period.
pub(crate) fn totals(
    system: &System,
    modulus: Modulus,
    (phase, stride): (usize, usize),
    count: usize,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    let whole = [0, system.dimension()];
    let layers = if stride == 1 { &whole[..] } else { &system.layers };
    let arcs = system.matrix.len() + system.dimension();
    let parallel = arcs.saturating_mul(count) >= THREADS_FROM_ARCS;
    let side = |matrix: &SparseMatrix, advance: usize, start: &SparseMatrix, layer: usize| {
        let matrix = NarrowMatrix::new(matrix, layers, advance, modulus);
        let mut vector = matrix.zeros();
        for (vertex, entry) in start.row(0) {
            if (layers[layer]..layers[layer + 1]).contains(&vertex) {
                let residue = modulus.of_big(&start.value(entry));
                vector[matrix.places[vertex] as usize] = modulus.balanced(residue) as i32;
            }
        }
        SweepSide { spare: matrix.zeros(), matrix, layer, vector }
    };
    let (mut ahead, mut behind) = threads::join(
        parallel,
        || side(&system.matrix, 1, &system.right_vectors, 0),
        || side(&system.matrix.transposed(), stride - 1, &system.left_vectors, phase),
    );
    ahead.step(phase);

    let vertices = layers[phase]..layers[phase + 1];
    let round = (ROUND_ARCS / arcs).max(LEAST_ROUND_STEPS).min(count.div_ceil(2));
    let (mut terms, mut kept) = (Vec::with_capacity(count + 2 * round), Vec::<Vec<i32>>::new());
    while terms.len() < count {
        progress.report(terms.len() as f64 / count as f64)?;
        let left = behind.in_the_order_of(&ahead, vertices.clone());
        let right = ahead.in_the_order_of(&behind, vertices.clone());
        let is_last = terms.len() + kept.len() >= count;
        let steps = if is_last { 0 } else { round };
        let step_ahead = || {
            let term = |_| {
                let term = narrow::dot(&left, ahead.live(), modulus);
                ahead.step(stride);
                term
            };
            Vec::from_iter((0..steps).map(term))
        };
        let step_behind = || {
            let terms =
                Vec::from_iter(kept.iter().map(|vector| narrow::dot(vector, &right, modulus)));
            kept.resize(steps, Vec::new());
            for vector in &mut kept {
                behind.live().clone_into(vector);
                behind.step(stride);
            }
            terms
        };
        let (later, earlier) = threads::join(parallel, step_ahead, step_behind);
        terms.extend(earlier.into_iter().chain(later));
    }
    terms.truncate(count);
    Ok(terms)
}

/// A vector on its way, with the matrix that moves it.
struct SweepSide {
    matrix: NarrowMatrix,
    layer: usize,
    vector: Vec<i32>,
    spare: Vec<i32>,
}

impl SweepSide {
    fn live(&self) -> &[i32] {
        &self.vector[..self.matrix.len(self.layer)]
    }

    fn step(&mut self, moves: usize) {
        for _ in 0..moves {
            self.layer = self.matrix.after(self.layer);
            self.matrix.step(self.layer, &self.vector, &mut self.spare);
            std::mem::swap(&mut self.vector, &mut self.spare);
        }
    }

    /// This side's vector, with its `vertices` in the places that the other side has for them.
    fn in_the_order_of(&self, other: &Self, vertices: std::ops::Range<usize>) -> Vec<i32> {
        let mut vector = vec![0; self.live().len()];
        for (&own, &theirs) in
            self.matrix.places[vertices.clone()].iter().zip(&other.matrix.places[vertices])
        {
            vector[theirs as usize] = self.vector[own as usize];
        }
        vector
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::Triplets;
    use crate::matrix::system::Pairing;

    /// A random system whose arcs lead from each layer to the next, with some rows left empty.
    fn layered(rng: &mut fastrand::Rng, layers: &[usize]) -> System {
        let (period, size) = (layers.len() - 1, layers[layers.len() - 1]);
        let [mut matrix, mut right, mut left] = [(); 3].map(|()| Triplets::default());
        for layer in 0..period {
            let next = (layer + 1) % period;
            for row in layers[next]..layers[next + 1] {
                for _ in 0..rng.usize(..6) {
                    matrix.push(row, rng.usize(layers[layer]..layers[layer + 1]), rng.i64(1..3));
                }
            }
        }
        (0..layers[1]).for_each(|vertex| right.push(0, vertex, rng.i64(..)));
        (0..size).for_each(|vertex| left.push(0, vertex, rng.i64(..)));
        let (right, left) = (right.build(1, size), left.build(1, size));
        System {
            layers: layers.to_vec(),
            ..System::new(matrix.build(size, size), right, left, Pairing::Total)
        }
    }

    fn plain_totals(system: &System, modulus: Modulus, count: usize) -> Vec<u64> {
        let times = |rows: &SparseMatrix, row: usize, vector: &[u64]| {
            let product =
                |(column, entry)| modulus.mul(modulus.of_big(&rows.value(entry)), vector[column]);
            rows.row(row).map(product).fold(0, |sum, product| modulus.add(sum, product))
        };
        let mut vector = vec![0; system.dimension()];
        for (vertex, entry) in system.right_vectors.row(0) {
            vector[vertex] = modulus.of_big(&system.right_vectors.value(entry));
        }
        let total = |_| {
            let total = times(&system.left_vectors, 0, &vector);
            vector = (0..vector.len()).map(|row| times(&system.matrix, row, &vector)).collect();
            total
        };
        (0..count).map(total).collect()
    }

    #[test]
    fn agrees_with_plain_steps_at_every_phase() {
        let mut rng = fastrand::Rng::with_seed(1);
        for layers in [&[0, 16][..], &[0, 300], &[0, 8, 40], &[0, 30, 41, 70]] {
            let (system, period) = (layered(&mut rng, layers), layers.len() - 1);
            for modulus in [1, 2, 7, 1_000_000_000, (1 << 32) - 4].map(Modulus::new) {
                assert!(suits(&system, modulus));
                let plain = plain_totals(&system, modulus, 41 * period);
                for (phase, stride) in (0..period).map(|phase| (phase, period)).chain([(0, 1)]) {
                    for count in [0, 1, 2, 41] {
                        let expected = plain[phase..].iter().step_by(stride).take(count);
                        let found =
                            totals(&system, modulus, (phase, stride), count, Progress::none());
                        assert_eq!(found, Ok(expected.copied().collect()));
                    }
                }
            }
            assert!(!suits(&system, Modulus::new(1 << 32)));
        }
    }

    #[test]
    fn many_rounds_on_two_threads_agree_with_plain_steps() {
        let (system, modulus) =
            (layered(&mut fastrand::Rng::with_seed(2), &[0, 9000]), Modulus::new(998_244_353));
        let found = totals(&system, modulus, (0, 1), 70, Progress::none());
        assert_eq!(found, Ok(plain_totals(&system, modulus, 70)));
    }
}
