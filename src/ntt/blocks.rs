//! Transforms of nearly any length, as a few blocks that are powers of two.
//!
//! Blocks of falling size are nodes of one tree, with moduli M_j = x^n_j − c_j. An operand is
//! folded into each. A result f is rebuilt as g_1 + M_1·(g_2 + M_2·g_3), which is cheap because
//! M_i is the constant −2c_i modulo every later block.

use super::butterfly::{FORWARD, INVERSE, inverse_pass_2};
use super::field::Field;
use super::leaf::MIN_LEAF;
use super::roots::{RootsOfUnity, TransformPrime};
use super::tree::walk;
use crate::machine::simd::{Lanes, on_widest_simd};
use crate::machine::threads;
use crate::machine::tuning::{EXTRA_BLOCK_COST, TASK_POINTS};
use pulp::Simd;

const MAX_BLOCKS: usize = 3;

/// The points folded at a time: few enough for L1.
const STRETCH: usize = 1024;

/// A node of the tree, and the place of its values in a transform.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub(super) start: usize,
    pub(super) size: usize,
}

impl Block {
    pub(super) fn node(self) -> usize {
        self.start / self.size
    }

    /// The block itself if its size is a power of four, and else its halves.
    fn trees(self) -> impl Iterator<Item = Block> {
        self.split(power_of_four_within(self.size))
    }

    /// Its descendants of at most `stop` points, a power of four.
    pub(super) fn segments(self, stop: usize) -> impl Iterator<Item = Block> {
        self.trees().flat_map(move |tree| tree.split(tree.size.min(stop)))
    }

    fn split(self, size: usize) -> impl Iterator<Item = Block> {
        (self.start..self.start + self.size).step_by(size).map(move |start| Block { start, size })
    }
}

/// The cheapest number of points that holds `len` coefficients. Each of its bits is a block.
pub(crate) fn points_for(len: usize) -> usize {
    let cost =
        |points: usize| points as f64 * (1.0 + EXTRA_BLOCK_COST * points.count_ones() as f64);
    (MIN_LEAF.ilog2()..=len.max(MIN_LEAF).next_power_of_two().ilog2())
        .map(|bit| len.max(1).next_multiple_of(1 << bit))
        .filter(|points| points.count_ones() as usize <= MAX_BLOCKS)
        .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
        .expect("a power of two is one block")
}

/// The greatest power of four that is at most `size`.
pub(super) fn power_of_four_within(size: usize) -> usize {
    let pairs_of_bits = size.ilog2() / 2;
    1 << (2 * pairs_of_bits)
}

/// The size of the first and largest of the [`blocks`].
pub(super) fn first_block_size(points: usize) -> usize {
    1 << points.ilog2()
}

/// A block for each bit that is set in `points`, from the largest down.
pub(super) fn blocks(points: usize) -> impl Iterator<Item = Block> {
    let sizes = (0..=points.ilog2()).rev().map(|bit| 1usize << bit);
    sizes.filter(move |size| points & size != 0).map(move |size| {
        // The higher bits are the blocks that come before this one.
        let this_and_lower_bits = size | (size - 1);
        Block { start: points & !this_and_lower_bits, size }
    })
}

/// Fills `slot` with `operand` modulo each of its segments of at most `stop` points.
pub(super) fn scatter(
    roots: &RootsOfUnity,
    slot: &mut [f64],
    operand: &[f64],
    stop: usize,
    parallel: bool,
) {
    for tree in blocks(slot.len()).flat_map(Block::trees) {
        let (data, constant) =
            (&mut slot[tree.start..][..tree.size], roots.constant_of(tree.node()));
        let parallel = parallel && tree.size > TASK_POINTS;
        threads::for_each(parallel, data.chunks_mut(TASK_POINTS).enumerate(), |(task, data)| {
            for (index, data) in data.chunks_mut(STRETCH).enumerate() {
                let start = task * TASK_POINTS + index * STRETCH;
                fold(roots, data, operand.get(start..).unwrap_or(&[]), tree.size, constant);
            }
        });
        walk::<FORWARD>(roots, data, tree.node(), stop, parallel);
    }
}

/// Undoes [`scatter`], but for a factor that is the first block's size. Values stay under 2p.
pub(super) fn gather(prime: &TransformPrime, slot: &mut [f64], stop: usize, parallel: bool) {
    let roots = &prime.inverse;
    let blocks: Vec<Block> = blocks(slot.len()).collect();
    for (index, block) in blocks.iter().enumerate() {
        let (earlier, rest) = slot.split_at_mut(block.start);
        let (data, parallel) = (&mut rest[..block.size], parallel && block.size > TASK_POINTS);
        let size = power_of_four_within(block.size);
        threads::for_each(parallel, data.chunks_mut(size).zip(block.trees()), |(data, tree)| {
            walk::<INVERSE>(roots, data, tree.node(), stop, parallel);
        });
        if size < block.size {
            let (left, right) = data.split_at_mut(size);
            let (tasks, root) = (left.chunks_mut(TASK_POINTS), roots.of(block.node()));
            threads::for_each(parallel, tasks.zip(right.chunks_mut(TASK_POINTS)), |(a, b)| {
                on_widest_simd!(|simd| inverse_pass_2(Field::new(simd, roots.prime), a, b, root));
            });
        }
        let mut scale = (blocks[0].size / block.size) as f64;
        for before in &blocks[..index] {
            let divisor = roots.product(roots.constant_of(before.node()), -prime.reciprocal_of(2));
            let (known, constant) =
                (&earlier[before.start..][..before.size], prime.forward.constant_of(block.node()));
            threads::for_each(parallel, data.chunks_mut(STRETCH).enumerate(), |(index, data)| {
                let folded = &mut [0.0; STRETCH][..data.len()];
                fold(roots, folded, &known[index * STRETCH..], block.size, constant);
                combine(roots, data, roots.product(scale, divisor), folded, -divisor);
            });
            scale = 1.0;
        }
    }
    for block in blocks.iter().rev().skip(1) {
        let (data, later) = slot[block.start..].split_at_mut(block.size);
        let factor = -prime.forward.constant_of(block.node());
        let tasks = data.chunks_mut(TASK_POINTS).zip(later.chunks(TASK_POINTS));
        threads::for_each(parallel && later.len() > TASK_POINTS, tasks, |(data, later)| {
            combine(roots, data, 1.0, later, factor);
        });
    }
}

/// Sets `target[i]` to the sum of `source[i + k·period]·constant^k`, by Horner's rule.
fn fold(roots: &RootsOfUnity, target: &mut [f64], source: &[f64], period: usize, constant: f64) {
    let mut starts = (0..source.len()).step_by(period).rev();
    let top = &source[starts.next().unwrap_or(0)..];
    let (copied, zeroed) = target.split_at_mut(top.len().min(target.len()));
    copied.copy_from_slice(&top[..copied.len()]);
    zeroed.fill(0.0);
    for start in starts {
        on_widest_simd!(|simd| horner_step(
            Field::new(simd, roots.prime),
            target,
            constant,
            &source[start..]
        ));
    }
}

#[inline(always)]
fn horner_step<S: Simd>(field: Field<S>, target: &mut [f64], factor: f64, source: &[f64]) {
    let (lanes, factor) = (Lanes::<S>::COUNT, field.splat(factor));
    for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
        (field.mul(field.load(target), factor) + field.load(source)).store(target);
    }
}

/// Sets `target` to `a·target + b·source`, reduced, as far as `source` reaches.
fn combine(roots: &RootsOfUnity, target: &mut [f64], a: f64, source: &[f64], b: f64) {
    #[inline(always)]
    fn run<S: Simd>(field: Field<S>, target: &mut [f64], a: f64, source: &[f64], b: f64) {
        let (lanes, a, b) = (Lanes::<S>::COUNT, field.splat(a), field.splat(b));
        for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
            let sum = field.mul(field.load(target), a) + field.mul(field.load(source), b);
            field.reduce(sum).store(target);
        }
    }
    on_widest_simd!(|simd| run(Field::new(simd, roots.prime), target, a, source, b));
}
