//! Exact sums of convolutions of integer sequences, held in doubles.
//!
//! Each operand is transformed once modulo each of two primes, the products are added point by
//! point, and each sum is inverted once. A coefficient of Σ w·(a ∗ b) is at most Σ |w|·‖a‖·‖b‖ by
//! Cauchy–Schwarz. [`convolve`] works that bound out from the operands themselves and declines
//! when it reaches [`CAPACITY`], so a result is exact whatever the caller believed. The bound's own
//! rounding error, under 2^-20, is well inside the margin between 0.49 and 1/2.
//!
//! Polynomials with residues for coefficients take as many primes as they need: see [`TransformBasis`].
//!
//! The cost is O(n log n) for each operand and each sum, and O(n) for each product.

mod basis;
mod blocks;
mod butterfly;
mod convolutions;
mod crt;
mod field;
mod leaf;
mod multimodular;
mod pointwise;
mod roots;
mod tree;

pub(crate) use basis::{LIMB_BITS, TransformBasis};
pub(crate) use blocks::points_for;
pub(crate) use convolutions::Convolutions;
pub(crate) use crt::{CAPACITY, Coefficients};
pub(crate) use field::Field;
pub(crate) use multimodular::{Codec, CoefficientTile, TILE, UNIT_BITS, weighted_sum};

use crate::machine::buffer::{Buffer, Scratch};
use crate::machine::simd::{Lanes, on_widest_simd};
use crate::machine::threads;
use crate::machine::tuning::{
    HEAP_SCRATCH_POINTS, KEPT_SCRATCH_POINTS, SEGMENT_POINTS, SHARED_SCRATCH_FROM_POINTS,
    THREADS_FROM_POINTS,
};
use blocks::Block;
use butterfly::{FORWARD, INVERSE};
use leaf::{LeafRoots, MAX_LEAF};
use pulp::Simd;
use roots::{PRIMES, TransformPrime};

/// The longest convolution that the primes have roots for.
pub(crate) const MAX_POINTS: usize = 1 << 31;

/// Slots lie this many values apart, so that they do not compete for the same cache sets.
const SLOT_GAP: usize = 136;

/// `weight` times the product of two operands, named by their indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) left: u32,
    pub(crate) right: u32,
    pub(crate) weight: i32,
}

impl Term {
    pub(crate) fn new(weight: i32, left: usize, right: usize) -> Self {
        Self { left: left as u32, right: right as u32, weight }
    }
}

/// Memory that one convolution leaves for the next.
#[derive(Debug, Default)]
pub(crate) struct Workspace(Scratch);

impl Workspace {
    /// Whether it would be dear to map again, and is not so large as to raise the peak.
    pub(crate) fn is_worth_keeping(&self) -> bool {
        self.0.capacity() == KEPT_SCRATCH_POINTS
    }

    fn take(&mut self, len: usize) -> &mut [f64] {
        // Work that has come this far mostly goes on doubling, so room is taken in a few long strides.
        let room = match len {
            ..THREADS_FROM_POINTS => len,
            _ if len <= HEAP_SCRATCH_POINTS => HEAP_SCRATCH_POINTS,
            _ => len.max(KEPT_SCRATCH_POINTS),
        };
        self.0.reuse(len, room)
    }
}

/// The coefficients of each of `sums`, or `None` if they might be too large or too many.
///
/// Operands hold integers of at most 2^48. Terms of equal weight are cheaper side by side.
pub(crate) fn convolve<'a>(
    workspace: &'a mut Workspace,
    operands: &[&[f64]],
    sums: &[Vec<Term>],
) -> Option<Vec<Coefficients<'a>>> {
    let length =
        |term: &Term| operands[term.left as usize].len() + operands[term.right as usize].len();
    let len = sums.iter().flatten().map(length).max().unwrap_or(0).saturating_sub(1);
    let points = points_for(len.max(operands.iter().map(|operand| operand.len()).max()?));
    let slots = operands.len().max(sums.len());
    let parallel = points * (operands.len() + sums.len()) >= THREADS_FROM_POINTS;
    let take_turns = points * slots >= SHARED_SCRATCH_FROM_POINTS;
    if points > MAX_POINTS || !is_within_capacity(operands, sums, take_turns) {
        return None;
    }

    let runs = sums.iter().map(|sum| pointwise::runs(sum)).collect();
    let job = ConvolutionJob {
        operands,
        raised: None,
        sums: runs,
        points,
        cached: SEGMENT_POINTS,
        parallel,
    };
    let stride = points + SLOT_GAP;
    let (kept, spare) = (sums.len() * stride, (slots - sums.len()) * stride);
    let memory = workspace.take(2 * kept + if take_turns { 0 } else { 2 * spare });
    let (first, rest) = memory.split_at_mut(kept);
    let (second, spares) = rest.split_at_mut(kept);
    if take_turns {
        let mut spares = Buffer::zeroed(spare);
        job.run(&PRIMES[0], first, &mut spares);
        job.run(&PRIMES[1], second, &mut spares);
    } else {
        let (one, other) = spares.split_at_mut(spare);
        let turns = PRIMES.iter().zip([(&mut *first, one), (&mut *second, other)]);
        threads::for_each(parallel, turns, |(prime, (kept, spare))| job.run(prime, kept, spare));
    }
    let results = first.chunks(stride).zip(second.chunks(stride));
    Some(results.map(|(a, b)| Coefficients::new([&a[..points], &b[..points]])).collect())
}

fn is_within_capacity(operands: &[&[f64]], sums: &[Vec<Term>], parallel: bool) -> bool {
    let norms = threads::map(parallel, operands.len(), |at| {
        on_widest_simd!(|simd| norm(simd, operands[at]))
    });
    let bound = |term: &Term| {
        f64::from(term.weight).abs() * norms[term.left as usize] * norms[term.right as usize]
    };
    sums.iter().all(|sum| sum.iter().map(bound).sum::<f64>() < CAPACITY)
}

#[inline(always)]
fn norm<S: Simd>(simd: S, values: &[f64]) -> f64 {
    let lanes = Lanes::<S>::COUNT;
    let (mut squares, groups) = ([Lanes::splat(simd, 0.0); 4], values.chunks_exact(4 * lanes));
    let rest: f64 = groups.remainder().iter().map(|value| value * value).sum();
    for group in groups {
        for (at, square) in squares.iter_mut().enumerate() {
            let value = Lanes::load(simd, &group[at * lanes..]);
            *square = square.plus_product(value, value);
        }
    }
    ((squares[0] + squares[1] + squares[2] + squares[3]).sum() + rest).sqrt()
}

struct ConvolutionJob<'a> {
    operands: &'a [&'a [f64]],
    /// x times this operand serves as one more, with no transform of its own.
    raised: Option<usize>,
    sums: Vec<Vec<&'a [Term]>>,
    points: usize,
    /// How many points of all the slots are finished at a time.
    cached: usize,
    parallel: bool,
}

impl ConvolutionJob<'_> {
    /// Leaves each sum's residues in a slot of `kept`. Operands start in those slots and in `spare`.
    fn run(&self, prime: &TransformPrime, kept: &mut [f64], spare: &mut [f64]) {
        let stride = self.points + SLOT_GAP;
        let slots = kept.chunks_mut(stride).chain(spare.chunks_mut(stride));
        let mut slots: Vec<&mut [f64]> = slots.map(|slot| &mut slot[..self.points]).collect();
        let stop = blocks::power_of_four_within((self.cached / slots.len()).max(MAX_LEAF));
        let parallel = self.parallel && self.points * slots.len() > self.cached;

        threads::for_each(parallel, slots.iter_mut().zip(self.operands), |(slot, operand)| {
            blocks::scatter(&prime.forward, slot, operand, stop, parallel);
        });
        let mut rests: Vec<&mut [f64]> = slots.iter_mut().map(|slot| &mut **slot).collect();
        let segments =
            blocks::blocks(self.points).flat_map(|block| block.segments(stop)).map(|segment| {
                let parts = rests.iter_mut().map(|rest| rest.split_off_mut(..segment.size));
                (segment, parts.flatten().collect::<Vec<_>>())
            });
        threads::for_each(parallel, segments, |(segment, mut parts)| {
            self.finish_segment(prime, segment, &mut parts);
        });
        threads::for_each(parallel, &mut slots[..self.sums.len()], |slot| {
            blocks::gather(prime, slot, stop, parallel);
        });
    }

    /// Takes one segment of every operand down to points, multiplies, and comes back, in cache.
    fn finish_segment(&self, prime: &TransformPrime, segment: Block, parts: &mut [&mut [f64]]) {
        let (inputs, outputs) = (self.operands.len(), self.sums.len());
        for part in &mut parts[..inputs] {
            tree::walk::<FORWARD>(&prime.forward, part, segment.node(), MAX_LEAF, false);
        }
        let mut roots = LeafRoots::new();
        let mut tiles =
            vec![pointwise::PointTile::default(); inputs + usize::from(self.raised.is_some())];
        let size = segment.size.min(MAX_LEAF);
        for start in (0..segment.size).step_by(size) {
            let (node, leaf) = ((segment.start + start) / size, start..start + size);
            on_widest_simd!(|simd| {
                let field = Field::new(simd, prime.value);
                roots.fill(field, &prime.forward, node, size);
                for part in &mut parts[..inputs] {
                    roots.transform::<_, FORWARD>(field, &mut part[leaf.clone()]);
                }
            });
            on_widest_simd!(|simd| {
                let field = Field::new(simd, prime.value);
                let raised = self.raised.map(|operand| (operand, &roots));
                pointwise::multiply(field, parts, leaf.clone(), raised, &mut tiles, &self.sums);
            });
            on_widest_simd!(|simd| {
                let field = Field::new(simd, prime.value);
                roots.fill(field, &prime.inverse, node, size);
                for part in &mut parts[..outputs] {
                    roots.transform::<_, INVERSE>(field, &mut part[leaf.clone()]);
                }
            });
        }
        for part in &mut parts[..outputs] {
            tree::walk::<INVERSE>(&prime.inverse, part, segment.node(), MAX_LEAF, false);
        }
    }
}

#[cfg(test)]
mod tests;
