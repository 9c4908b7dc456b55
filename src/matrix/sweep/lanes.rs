//! A block of vectors as one flat array of limbs, stepped in SIMD lanes and carried rarely.
//!
//! A vertex's row holds limb 0 of every vector, then limb 1, and so on. Doubles are exact up to
//! 2^53, which leaves 13 bits or more above a limb. `bound` follows the worst case through each
//! step, and a carry comes only when the next step could pass the limit.

use crate::machine::buffer::Scratch;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::heartbeat::{pulse, pulsing};
use crate::machine::simd::{Lanes, MAX_LANES, nearest_quotient, on_simd, vectorize};
use crate::machine::threads;
use crate::machine::tuning::STEP_TASK_VALUES;
use crate::matrix::sparse::SparseMatrix;
use crate::ring::Packing;
use pulp::Simd;
use std::ops::Range;

/// A step is cut into at most this many tasks.
const MOST_TASKS: usize = 64;

/// Values stay under this: exact in a double, and with quotients that round exactly.
fn limit(packing: Packing) -> f64 {
    ((1u64 << 53) as f64).min(packing.base * (1u64 << 50) as f64)
}

/// The most that a value can be after a carry.
fn settled(packing: Packing) -> f64 {
    packing.base / 2.0 + 2.0 + if packing.carries { limit(packing) / packing.base } else { 0.0 }
}

/// Whether there is room for a step with rows whose absolute values add up to `growth`.
pub(crate) fn has_room(packing: Packing, growth: f64) -> bool {
    settled(packing) * growth.max(2.0) < limit(packing)
}

pub(super) struct LaneBlock {
    packing: Packing,
    vertices: usize,
    vectors: usize,
    /// The values in a row.
    stride: usize,
    bound: f64,
    values: Scratch,
    spare: Scratch,
}

impl LaneBlock {
    pub(super) fn zero(packing: Packing, vertices: usize, vectors: usize) -> Self {
        let (stride, mut values) = (stride_for(vectors), Scratch::default());
        values.reuse(vertices * stride, vertices * stride);
        Self { packing, vertices, vectors, stride, bound: 0.0, values, spare: Scratch::default() }
    }

    pub(super) fn limbs(&self) -> usize {
        if self.packing.carries { self.stride / self.vectors } else { 1 }
    }

    /// The limbs of one entry, not carried.
    #[inline]
    pub(super) fn entry(&self, vertex: usize, vector: usize) -> impl Iterator<Item = f64> + '_ {
        let row = &self.values.values()[vertex * self.stride..][..self.limbs() * self.vectors];
        row[vector..].iter().step_by(self.vectors).copied()
    }

    /// Makes room to add one balanced number to each entry.
    pub(super) fn prepare_to_add(&mut self) {
        if self.bound + settled(self.packing) >= limit(self.packing) {
            self.carry();
        }
        self.bound += settled(self.packing);
    }

    #[inline]
    pub(super) fn add(&mut self, vertex: usize, vector: usize, limb: usize, value: f64) {
        let len = self.vertices * self.stride;
        self.values.reuse(len, len)[vertex * self.stride + limb * self.vectors + vector] += value;
    }

    /// Takes the bound from the values, which for small right vectors puts off the first carry.
    pub(super) fn measure(&mut self) {
        self.bound = self.live().iter().fold(0.0, |most, value| value.abs().max(most));
    }

    pub(super) fn is_zero(&mut self) -> bool {
        self.carry();
        self.live().iter().all(|limb| *limb == 0.0 || limb % self.packing.base == 0.0)
    }

    /// Replaces the block by `rows` of `matrix` times it. Its first vertex is column `offset`.
    pub(super) fn step(
        &mut self,
        matrix: &SparseMatrix,
        weights: &[f64],
        growth: f64,
        rows: Range<usize>,
        offset: usize,
    ) {
        if self.bound * growth >= limit(self.packing) {
            self.carry();
        }
        self.bound *= growth;
        let stride = self.stride;
        let step = LaneStep {
            matrix,
            weights,
            offset,
            stride,
            source: &self.values.values()[..self.vertices * stride],
        };
        let arcs = matrix.span(rows.end - 1).end - matrix.span(rows.start).start;
        let tasks = (arcs * stride.max(MAX_LANES) / STEP_TASK_VALUES).clamp(1, MOST_TASKS);
        let each = rows.len().div_ceil(tasks);
        let target = room(&mut self.spare, rows.len() * stride);
        threads::for_each(
            tasks > 1,
            target.chunks_mut(each * stride).enumerate(),
            |(task, target)| {
                on_simd!(|simd| step.fill(simd, rows.start + task * each, target));
            },
        );
        if fault::is_in(FaultLayer::Kernel) {
            target[0] += 1.0;
        }
        self.vertices = rows.len();
        std::mem::swap(&mut self.values, &mut self.spare);
    }

    /// Makes room for `limbs` limbs.
    pub(super) fn widen(&mut self, limbs: usize) {
        if limbs <= self.limbs() {
            return;
        }
        let (old, new) = (self.stride, stride_for(limbs * self.vectors));
        let target = room(&mut self.spare, self.vertices * new);
        for (target, source) in
            pulsing(target.chunks_exact_mut(new).zip(self.values.values().chunks(old)))
        {
            target[..old].copy_from_slice(source);
            target[old..].fill(0.0);
        }
        self.stride = new;
        std::mem::swap(&mut self.values, &mut self.spare);
    }

    fn live(&self) -> &[f64] {
        &self.values.values()[..self.vertices * self.stride]
    }

    /// No top limb has anything to carry, so one flat pass can run from row into row.
    fn carry(&mut self) {
        /// A balanced limb reaches half of the base. This leaves room for a carry from below.
        const FULL: f64 = 0.49;
        let Packing { base, carries } = self.packing;
        let top = (self.limbs() - 1) * self.vectors..self.limbs() * self.vectors;
        let is_full = |row: &[f64]| row[top.clone()].iter().any(|limb| limb.abs() > FULL * base);
        if carries && self.live().chunks_exact(self.stride).any(is_full) {
            self.widen(self.limbs() + 1);
        }
        let len = self.vertices * self.stride;
        pulse(0..len);
        let (source, target) = (&self.values.values()[..len], room(&mut self.spare, len));
        let (shift, reciprocal) = (if carries { self.vectors } else { len }, 1.0 / base);
        vectorize(
            #[inline(always)]
            || {
                let (lowest, higher) = target.split_at_mut(shift);
                for (target, value) in lowest.iter_mut().zip(source) {
                    *target = nearest_quotient(*value, reciprocal).mul_add(-base, *value);
                }
                for (piece, target) in higher.chunks_mut(STEP_TASK_VALUES).enumerate() {
                    let start = piece * STEP_TASK_VALUES;
                    pulse(start..start + target.len());
                    let (values, below) = (&source[shift + start..], &source[start..]);
                    for ((target, value), below) in target.iter_mut().zip(values).zip(below) {
                        let kept = nearest_quotient(*value, reciprocal).mul_add(-base, *value);
                        *target = kept + nearest_quotient(*below, reciprocal);
                    }
                }
            },
        );
        self.bound = settled(self.packing);
        std::mem::swap(&mut self.values, &mut self.spare);
    }
}

/// A lone value is not padded: on a huge graph, memory is what a step waits for.
fn stride_for(values: usize) -> usize {
    if values == 1 { 1 } else { values.next_multiple_of(MAX_LANES) }
}

fn room(scratch: &mut Scratch, len: usize) -> &mut [f64] {
    scratch.reuse(len, len + len / 2)
}

struct LaneStep<'a> {
    matrix: &'a SparseMatrix,
    weights: &'a [f64],
    offset: usize,
    stride: usize,
    source: &'a [f64],
}

impl LaneStep<'_> {
    /// Computes the rows from `first` on.
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, first: usize, target: &mut [f64]) {
        let lanes = Lanes::<S>::COUNT;
        for (row, target) in (first..).zip(target.chunks_exact_mut(self.stride)) {
            let arcs = (self.matrix.columns(row), &self.weights[self.matrix.span(row)]);
            if self.stride == 1 {
                self.tile::<_, 1>(pulp::Scalar, arcs, 0, target);
                continue;
            }
            let mut start = 0;
            while start < self.stride {
                // From 9 to 12 registers take two even tiles, and not a full one and a short one.
                start += match (self.stride - start) / lanes {
                    1 => self.tile::<S, 1>(simd, arcs, start, target),
                    2 => self.tile::<S, 2>(simd, arcs, start, target),
                    3 => self.tile::<S, 3>(simd, arcs, start, target),
                    4 => self.tile::<S, 4>(simd, arcs, start, target),
                    5 | 9 | 10 => self.tile::<S, 5>(simd, arcs, start, target),
                    6 | 11 | 12 => self.tile::<S, 6>(simd, arcs, start, target),
                    7 => self.tile::<S, 7>(simd, arcs, start, target),
                    _ => self.tile::<S, 8>(simd, arcs, start, target),
                };
            }
        }
    }

    /// Adds up as many values of a row as `REGISTERS` hold, and says how many that is.
    #[inline(always)]
    fn tile<S: Simd, const REGISTERS: usize>(
        &self,
        simd: S,
        (columns, weights): (&[u32], &[f64]),
        start: usize,
        target: &mut [f64],
    ) -> usize {
        let (lanes, width) = (Lanes::<S>::COUNT, REGISTERS * Lanes::<S>::COUNT);
        let mut sums = [Lanes::splat(simd, 0.0); REGISTERS];
        for (column, weight) in columns.iter().zip(weights) {
            let values =
                &self.source[(*column as usize - self.offset) * self.stride + start..][..width];
            let weight = Lanes::splat(simd, *weight);
            for (at, sum) in sums.iter_mut().enumerate() {
                *sum = sum.plus_product(weight, Lanes::load(simd, &values[at * lanes..]));
            }
        }
        let target = &mut target[start..][..width];
        for (at, sum) in sums.iter().enumerate() {
            sum.store(&mut target[at * lanes..]);
        }
        width
    }
}
