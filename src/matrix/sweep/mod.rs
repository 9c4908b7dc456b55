//! Applying a sparse matrix to a few vectors, move after move.
//!
//! Small entries take the flat limbs of `lanes`. Any others take its plain twin here, which holds
//! an element of the ring for each vertex. A move costs the arcs times the length of the numbers.

mod lanes;
mod narrow;
pub(crate) mod two_sided;

pub(crate) use lanes::has_room;

use crate::machine::heartbeat::{pulse, pulse_at, pulsing};
use crate::machine::threads;
use crate::machine::tuning::{THREADS_FROM_TERMS, THREADS_FROM_VALUES};
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::matrix::system::System;
use crate::ring::{Packing, Ring};
use lanes::LaneBlock;
use std::ops::Range;

/// From so many products in a plain step, it is cut into tasks for the threads.
const THREADS_FROM_WORK: usize = 4 * THREADS_FROM_TERMS;
const TASKS: usize = 16;

/// A matrix made ready for one ring.
pub(crate) struct Stepper<'a, R: Ring> {
    ring: &'a R,
    matrix: &'a SparseMatrix,
    layers: &'a [usize],
    /// How many layers on a move leads.
    advance: usize,
    weights: Weights<R::Element>,
}

enum Weights<E> {
    /// With the largest sum of absolute values in a row.
    Doubles(Packing, Vec<f64>, f64),
    Elements(Vec<E>),
}

impl<'a, R: Ring> Stepper<'a, R> {
    pub(crate) fn new(ring: &'a R, matrix: &'a SparseMatrix, layers: &'a [usize]) -> Self {
        let fast = ring.packing().and_then(|packing| {
            let (Values::Narrow(values), growth) = (matrix.values(), row_sum(matrix, packing))
            else {
                return None;
            };
            let doubles = || pulsing(values).map(|value| balanced(*value, packing)).collect();
            has_room(packing, growth).then(|| Weights::Doubles(packing, doubles(), growth))
        });
        let weights = fast.unwrap_or_else(|| {
            Weights::Elements(
                pulsing(0..matrix.len()).map(|entry| entry_of(ring, matrix, entry)).collect(),
            )
        });
        Self { ring, matrix, layers, advance: 1, weights }
    }

    /// For a transposed matrix, which runs through the layers the other way.
    pub(crate) fn backward(self) -> Self {
        Self { advance: self.layers.len() - 2, ..self }
    }

    /// `vectors` zero vectors on one layer.
    pub(crate) fn zero(&self, vectors: usize, layer: usize) -> Sweep<'_, R> {
        let vertices = self.layers[layer + 1] - self.layers[layer];
        let state = match self.weights {
            Weights::Doubles(packing, ..) => {
                SweepState::Lanes(LaneBlock::zero(packing, vertices, vectors))
            }
            Weights::Elements(_) => {
                SweepState::Elements(vec![R::Element::default(); vertices * vectors])
            }
        };
        Sweep { stepper: self, layer, vectors, state }
    }

    /// Starts from `rows` of `right_vectors`, as far as they lie on one layer.
    pub(crate) fn start(
        &self,
        right_vectors: &SparseMatrix,
        rows: Range<usize>,
        layer: usize,
    ) -> Sweep<'_, R> {
        let mut sweep = self.zero(rows.len(), layer);
        sweep.add(right_vectors, rows, &self.ring.small(1));
        if let SweepState::Lanes(block) = &mut sweep.state {
            block.measure();
        }
        sweep
    }
}

/// An entry as a double: under a modulus, the least in size that it can be.
#[inline]
fn balanced(value: i64, packing: Packing) -> f64 {
    let (base, half) = (packing.base as i64, packing.base as i64 / 2);
    match value {
        _ if packing.carries || value.unsigned_abs() <= half as u64 => value as f64,
        _ if (0..base).contains(&value) => (value - base) as f64,
        _ => ((value.rem_euclid(base) + half) % base - half) as f64,
    }
}

/// The largest sum of absolute values in a row, and infinity where lanes are out of the question.
pub(crate) fn row_sum(matrix: &SparseMatrix, packing: Packing) -> f64 {
    if !has_room(packing, 1.0) {
        return f64::INFINITY;
    }
    matrix.heaviest_row(|value| balanced(value, packing).abs()).unwrap_or(f64::INFINITY)
}

/// One stored value of a matrix, in a ring.
pub(crate) fn entry_of<R: Ring>(ring: &R, matrix: &SparseMatrix, entry: usize) -> R::Element {
    match matrix.values() {
        Values::Narrow(values) => ring.small(values[entry]),
        Values::Wide(values) => ring.element(&values[entry]),
    }
}

/// A few vectors on their way.
pub(crate) struct Sweep<'a, R: Ring> {
    stepper: &'a Stepper<'a, R>,
    layer: usize,
    vectors: usize,
    state: SweepState<R::Element>,
}

enum SweepState<E> {
    Lanes(LaneBlock),
    Elements(Vec<E>),
}

impl<R: Ring> Sweep<'_, R> {
    /// The vertices that hold anything now.
    pub(crate) fn vertices(&self) -> Range<usize> {
        self.stepper.layers[self.layer]..self.stepper.layers[self.layer + 1]
    }

    pub(crate) fn step(&mut self) {
        let Stepper { ring, matrix, layers, advance, weights } = self.stepper;
        let (offset, vectors) = (self.vertices().start, self.vectors);
        self.layer += advance;
        if self.layer >= layers.len() - 1 {
            self.layer -= layers.len() - 1;
        }
        let rows = self.vertices();
        match (&mut self.state, weights) {
            (SweepState::Lanes(block), Weights::Doubles(_, doubles, growth)) => {
                block.step(matrix, doubles, *growth, rows, offset);
            }
            (SweepState::Elements(state), Weights::Elements(weights)) => {
                let work = matrix.len() / (layers.len() - 1) * vectors * R::size(&state[0]).max(1);
                let mut next = vec![R::Element::default(); rows.len() * vectors];
                let (parallel, each) = (work >= THREADS_FROM_WORK, rows.len().div_ceil(TASKS));
                threads::for_each(
                    parallel,
                    next.chunks_mut(each * vectors).enumerate(),
                    |(task, next)| {
                        for (row, next) in
                            (rows.start + task * each..).zip(next.chunks_mut(vectors))
                        {
                            let arcs = matrix.columns(row).iter().zip(&weights[matrix.span(row)]);
                            for (vector, next) in next.iter_mut().enumerate() {
                                let at = |column: &u32| {
                                    &state[(*column as usize - offset) * vectors + vector]
                                };
                                *next = ring
                                    .dot(arcs.clone().map(|(column, weight)| (weight, at(column))));
                            }
                        }
                    },
                );
                *state = next;
            }
            _ => unreachable!("a state is made to match its weights"),
        }
    }

    /// Adds `factor` times `rows` of `right_vectors`, one to each vector.
    pub(crate) fn add(
        &mut self,
        right_vectors: &SparseMatrix,
        rows: Range<usize>,
        factor: &R::Element,
    ) {
        if R::is_zero(factor) {
            return;
        }
        let (ring, live) = (self.stepper.ring, self.vertices());
        let one = ring.small(1);
        if let SweepState::Lanes(block) = &mut self.state {
            block.prepare_to_add();
        }
        for (vector, row) in rows.enumerate() {
            for (vertex, entry) in
                right_vectors.row(row).filter(|(vertex, _)| live.contains(vertex))
            {
                pulse_at(entry);
                let (vertex, weight) = (vertex - live.start, entry_of(ring, right_vectors, entry));
                match &mut self.state {
                    SweepState::Lanes(block) => {
                        let scaled =
                            (weight != one).then(|| ring.dot([(&weight, factor)].into_iter()));
                        let value = scaled.as_ref().unwrap_or(factor);
                        block.widen(R::size(value));
                        ring.unpack(value, |limb, value| block.add(vertex, vector, limb, value));
                    }
                    SweepState::Elements(state) => {
                        let sum = &mut state[vertex * self.vectors + vector];
                        *sum = ring.dot([(&one, &*sum), (&weight, factor)].into_iter());
                    }
                }
            }
        }
    }

    /// One entry of one vector.
    pub(crate) fn get(&self, vertex: usize, vector: usize) -> R::Element {
        let vertex = vertex - self.vertices().start;
        match &self.state {
            SweepState::Lanes(block) => self.weighted_sum(block, [(vertex, 1)].into_iter(), vector),
            SweepState::Elements(state) => state[vertex * self.vectors + vector].clone(),
        }
    }

    /// A row of `left_vectors` times one vector.
    pub(crate) fn left(
        &self,
        left_vectors: &SparseMatrix,
        row: usize,
        vector: usize,
    ) -> R::Element {
        let (ring, live) = (self.stepper.ring, self.vertices());
        let met = left_vectors.row(row).filter(|(vertex, _)| live.contains(vertex));
        if let (SweepState::Lanes(block), Values::Narrow(weights)) =
            (&self.state, left_vectors.values())
            && met.clone().all(|(_, entry)| i32::try_from(weights[entry]).is_ok())
        {
            let terms = met.map(|(vertex, entry)| (vertex - live.start, weights[entry]));
            return self.weighted_sum(block, terms, vector);
        }
        let pairs: Vec<_> = met
            .map(|(v, entry)| (entry_of(ring, left_vectors, entry), self.get(v, vector)))
            .collect();
        ring.dot(pairs.iter().map(|(weight, value)| (weight, value)))
    }

    /// What each left vector reads off each of the `right_vectors` that it meets, row by row.
    pub(crate) fn read<'s>(
        &'s self,
        system: &'s System,
        right_vectors: Range<usize>,
    ) -> impl Iterator<Item = R::Element> + 's {
        right_vectors.enumerate().flat_map(move |(vector, right)| {
            pulsing(system.lefts_of(right))
                .map(move |left| self.left(&system.left_vectors, left, vector))
        })
    }

    #[inline]
    fn weighted_sum(
        &self,
        block: &LaneBlock,
        terms: impl Iterator<Item = (usize, i64)>,
        vector: usize,
    ) -> R::Element {
        let (mut short, mut long) = ([0i128; 8], Vec::new());
        let sums = short.get_mut(..block.limbs()).unwrap_or_else(|| {
            long.resize(block.limbs(), 0);
            &mut long
        });
        for (vertex, weight) in terms {
            for (sum, limb) in sums.iter_mut().zip(block.entry(vertex, vector)) {
                *sum += i128::from(limb as i64) * i128::from(weight);
            }
        }
        self.stepper.ring.pack(sums)
    }

    pub(crate) fn is_zero(&mut self) -> bool {
        match &mut self.state {
            SweepState::Lanes(block) => block.is_zero(),
            SweepState::Elements(state) => state.iter().all(R::is_zero),
        }
    }
}

/// A whole matrix in a ring.
pub(crate) fn dense<R: Ring>(ring: &R, matrix: &SparseMatrix) -> nalgebra::DMatrix<R::Element> {
    pulse(0..matrix.height() * matrix.width());
    let mut dense =
        nalgebra::DMatrix::from_element(matrix.height(), matrix.width(), R::Element::default());
    // A column lies in one piece, and is a row of the transpose, which the graph itself often is.
    let (columns, height) = (matrix.transposed(), matrix.height().max(1));
    let parallel = matrix.len() >= THREADS_FROM_VALUES;
    threads::for_each(
        parallel,
        dense.as_mut_slice().chunks_mut(height).enumerate(),
        |(column, entries)| {
            columns
                .row(column)
                .for_each(|(row, entry)| entries[row] = entry_of(ring, &columns, entry));
        },
    );
    dense
}
