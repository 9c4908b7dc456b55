//! Sums of products of polynomials with residues for coefficients, through a [`TransformBasis`].
//!
//! Coefficients are taken modulo each prime, multiplied by one transform for each operand and each
//! sum, and brought back by the formula in `basis`. Both conversions are products with a fixed
//! matrix, done a [`CoefficientTile`] of coefficients at a time.
//!
//! Their sums are exact: a limb times a reduced value or a digit is under 2^82, and there are
//! under 2^9 of them. With a unit of 2^40, the high part stays under 2^91 and the low under 2^48.

use super::basis::TransformBasis;
use super::blocks::first_block_size;
use super::field::Field;
use super::{ConvolutionJob, Convolutions, SLOT_GAP, pointwise};
use crate::machine::rates::rates;
use crate::machine::simd::{ExactSum, Lanes, ROUNDER, nearest, on_widest_simd};
use crate::machine::threads;
use pulp::Simd;
use std::ops::{Deref, DerefMut};

/// The coefficients that are converted together.
pub(crate) const TILE: usize = 32;

/// The high part of a [`weighted_sum`] is a multiple of 2 to this power.
pub(crate) const UNIT_BITS: u32 = 40;

/// The registers of sums that a conversion keeps going at once.
const REGISTERS: usize = 4;

/// From this many points in all its transforms, a convolution uses threads. Words need more, since
/// their conversions are too light to repay moving the data between cores.
const THREADS_FROM_POINTS: usize = 3 << 12;
const THREADS_FROM_POINTS_OF_WORDS: usize = 5 << 13;

/// One task converts about this many residues.
const TASK_RESIDUES: usize = 1 << 12;

/// So many points of all the operands are finished at a time: few, so that threads can share them.
const CACHED_POINTS: usize = 1 << 14;

/// One value for each of a few coefficients.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct CoefficientTile(pub(crate) [f64; TILE]);

/// How a ring's elements become limbs, and come back from their digits. Methods must be inlined.
pub(crate) trait Codec: Sync {
    type Element: Default + Send + Sync;

    /// How many limbs an element has. A lone limb may be as large as a prime.
    fn limbs(&self) -> usize;

    /// Writes limb j of element i to place i of `limbs[j]`.
    fn split(&self, elements: &[Self::Element], limbs: &mut [CoefficientTile]);

    /// The tiles of scratch space that [`Self::join`] needs.
    fn scratch(&self) -> usize {
        0
    }

    /// Makes elements from their digits: each y_i, which is at most 3/4 of its prime, and then t.
    fn join<S: Simd>(
        &self,
        simd: S,
        digits: &[CoefficientTile],
        scratch: &mut [CoefficientTile],
        elements: &mut [Self::Element],
    );
}

impl TransformBasis {
    /// What even the shortest convolution takes.
    pub(crate) fn least_seconds() -> f64 {
        const ALLOCATIONS: f64 = 40.0;
        ALLOCATIONS * rates().allocation
    }

    /// What so many transforms take on one thread, with their conversions from or to `limbs` limbs.
    pub(crate) fn seconds(primes: usize, limbs: usize, points: f64, transforms: f64) -> f64 {
        /// The passes that are not butterflies cost about as much as so many levels.
        const OTHER_PASSES: f64 = 5.0;
        let rates = rates();
        let transform = rates.butterfly / 4.0 * (points.log2() + OTHER_PASSES);
        let conversion = match limbs {
            1 => rates.limb_product,
            _ => rates.limb_product * (limbs as f64 / 2.0 + OTHER_PASSES),
        };
        Self::least_seconds() + primes as f64 * points * transforms * (transform + conversion)
    }

    /// The wanted coefficients of each sum, for which this basis must be large enough.
    pub(crate) fn convolve<C: Codec>(
        &self,
        codec: &C,
        request: &Convolutions<'_, C::Element>,
    ) -> Vec<Vec<C::Element>> {
        let (points, size) = (request.points(), self.members.len());
        let (inputs, outputs) = (request.operands.len(), request.sums.len());
        let least =
            if codec.limbs() == 1 { THREADS_FROM_POINTS_OF_WORDS } else { THREADS_FROM_POINTS };
        let parallel = points * (inputs + outputs) * size >= least;
        let residues = self.enter(codec, request, parallel);

        let stride = points + SLOT_GAP;
        let results = threads::map(parallel, size, |index| {
            let row = |operand: usize| {
                let len = request.operand(operand).len();
                let row = if codec.limbs() == 1 { 0 } else { index };
                &residues[operand][row * len.next_multiple_of(TILE)..][..len]
            };
            let job = ConvolutionJob {
                operands: &Vec::from_iter((0..inputs).map(row)),
                raised: request.raised,
                sums: request.sums.iter().map(|sum| pointwise::runs(sum)).collect(),
                points,
                cached: CACHED_POINTS,
                parallel,
            };
            let mut kept = AlignedDoubles::zeroed(outputs * stride);
            let mut spare = AlignedDoubles::zeroed(inputs.saturating_sub(outputs) * stride);
            job.run(self.members[index].prime(), &mut kept, &mut spare);
            kept
        });
        drop(residues);
        self.leave(codec, request, &results, parallel)
    }

    /// The coefficients that one task converts.
    fn task_len(&self) -> usize {
        (TASK_RESIDUES / self.members.len()).next_multiple_of(TILE)
    }

    /// Each operand as a row of residues for each prime, or as one row that serves them all.
    fn enter<C: Codec>(
        &self,
        codec: &C,
        request: &Convolutions<'_, C::Element>,
        parallel: bool,
    ) -> Vec<AlignedDoubles> {
        let rows = if codec.limbs() == 1 { 1 } else { self.members.len() };
        let operands = (0..request.operands.len()).map(|index| request.operand(index));
        let padded = |operand: &[C::Element]| operand.len().next_multiple_of(TILE);
        let mut residues =
            Vec::from_iter(operands.clone().map(|a| AlignedDoubles::zeroed(rows * padded(a))));
        let (mut tasks, task_len) = (Vec::new(), self.task_len());
        for (operand, residues) in operands.zip(&mut residues) {
            let rows = residues.chunks_mut(padded(operand).max(1));
            let mut rows: Vec<_> = rows.map(|row| row.chunks_mut(task_len)).collect();
            for elements in operand.chunks(task_len) {
                tasks.push((elements, Vec::from_iter(rows.iter_mut().flat_map(Iterator::next))));
            }
        }
        threads::for_each(parallel, tasks, |(elements, mut rows)| {
            let mut limbs = vec![CoefficientTile::default(); codec.limbs()];
            on_widest_simd!(|simd| {
                for (index, elements) in elements.chunks(TILE).enumerate() {
                    codec.split(elements, &mut limbs);
                    self.reduce(simd, &limbs, &mut rows, index * TILE);
                }
            });
        });
        residues
    }

    /// Writes the residues of a tile of numbers to each row, from `start` on.
    #[inline(always)]
    fn reduce<S: Simd>(
        &self,
        simd: S,
        limbs: &[CoefficientTile],
        rows: &mut [&mut [f64]],
        start: usize,
    ) {
        if let [only] = limbs {
            return rows[0][start..][..TILE].copy_from_slice(&only.0);
        }
        let [mut high, mut low] = [CoefficientTile::default(); 2];
        for (member, row) in self.members.iter().zip(rows) {
            weighted_sum(simd, &member.places[..limbs.len()], limbs, &mut high, &mut low);
            let (field, row) = (Field::new(simd, member.prime().value), &mut row[start..][..TILE]);
            for at in (0..TILE).step_by(Lanes::<S>::COUNT) {
                let residue = field.reduce(field.load(&high.0[at..])) + field.load(&low.0[at..]);
                residue.store(&mut row[at..]);
            }
        }
    }

    /// The wanted elements of each sum, from the slots that each prime has left.
    fn leave<C: Codec>(
        &self,
        codec: &C,
        request: &Convolutions<'_, C::Element>,
        results: &[AlignedDoubles],
        parallel: bool,
    ) -> Vec<Vec<C::Element>> {
        let (points, wanted, task_len) = (request.points(), &request.wanted, self.task_len());
        let live = wanted.end.min(request.span()).saturating_sub(wanted.start);
        let scale = |member: &super::basis::Member| {
            let prime = member.prime();
            prime.forward.product(prime.reciprocal_of(first_block_size(points)), member.inverse)
        };
        let scales: Vec<f64> = self.members.iter().map(scale).collect();
        let zeros = |_| Vec::from_iter(wanted.clone().map(|_| C::Element::default()));
        let mut sums: Vec<_> = request.sums.iter().map(zeros).collect();
        let tasks = sums.iter_mut().enumerate().flat_map(|(slot, sum)| {
            let first = slot * (points + SLOT_GAP) + wanted.start;
            sum[..live].chunks_mut(task_len).zip((first..).step_by(task_len))
        });
        threads::for_each(parallel, tasks, |(elements, first)| {
            let mut tiles = vec![CoefficientTile::default(); scales.len() + 1 + codec.scratch()];
            let (digits, scratch) = tiles.split_at_mut(scales.len() + 1);
            on_widest_simd!(|simd| {
                for (index, elements) in elements.chunks_mut(TILE).enumerate() {
                    self.digits(simd, results, &scales, first + index * TILE, digits);
                    codec.join(simd, digits, scratch, elements);
                }
            });
        });
        sums
    }

    /// The digits of the coefficients from `start` on. The last tile may reach into a slot's gap.
    #[inline(always)]
    fn digits<S: Simd>(
        &self,
        simd: S,
        results: &[AlignedDoubles],
        scales: &[f64],
        start: usize,
        digits: &mut [CoefficientTile],
    ) {
        let (turns, digits) = digits.split_last_mut().expect("t is always there");
        *turns = CoefficientTile::default();
        for (index, (member, digit)) in self.members.iter().zip(digits).enumerate() {
            let (prime, values) = (member.prime().value, &results[index][start..][..TILE]);
            let field = Field::new(simd, prime);
            let (scale, reciprocal) = (field.splat(scales[index]), field.splat(1.0 / prime as f64));
            for at in (0..TILE).step_by(Lanes::<S>::COUNT) {
                let y = field.mul(field.load(&values[at..]), scale);
                y.store(&mut digit.0[at..]);
                field.load(&turns.0[at..]).plus_product(y, reciprocal).store(&mut turns.0[at..]);
            }
        }
        for turns in &mut turns.0 {
            *turns = nearest(*turns);
        }
    }
}

/// Σ `weights[j]`·`tiles[j]` exactly, as `high + low`.
#[inline(always)]
pub(crate) fn weighted_sum<S: Simd>(
    simd: S,
    weights: &[f64],
    tiles: &[CoefficientTile],
    high: &mut CoefficientTile,
    low: &mut CoefficientTile,
) {
    let lanes = Lanes::<S>::COUNT;
    let anchor = Lanes::splat(simd, ROUNDER * (1u64 << UNIT_BITS) as f64);
    for group in 0..TILE / (REGISTERS * lanes) {
        let start = group * REGISTERS * lanes;
        let mut sums = [ExactSum::new(anchor); REGISTERS];
        for (&weight, tile) in weights.iter().zip(tiles) {
            let weight = Lanes::splat(simd, weight);
            for (at, sum) in sums.iter_mut().enumerate() {
                sum.add_product(weight, Lanes::load(simd, &tile.0[start + at * lanes..]));
            }
        }
        for (at, sum) in sums.iter().enumerate() {
            let parts = sum.parts(anchor);
            parts.0.store(&mut high.0[start + at * lanes..]);
            parts.1.store(&mut low.0[start + at * lanes..]);
        }
    }
}

/// Doubles that start on a cache line. They come from the heap, which recycles them step by step.
struct AlignedDoubles {
    values: Vec<f64>,
    start: usize,
    len: usize,
}

impl AlignedDoubles {
    fn zeroed(len: usize) -> Self {
        let values = vec![0.0; len + align_of::<CoefficientTile>() / size_of::<f64>()];
        Self { start: values.as_ptr().align_offset(align_of::<CoefficientTile>()), values, len }
    }
}

impl Deref for AlignedDoubles {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.values[self.start..][..self.len]
    }
}

impl DerefMut for AlignedDoubles {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.start..][..self.len]
    }
}
