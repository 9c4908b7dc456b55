//! Sums of products of wide residues, in SIMD lanes of doubles.
//!
//! A number is cut into limbs of 48 bits, so a product p of two limbs is under 2^96. One fused
//! multiply-add rounds p to a multiple of 2^48, and a second gives what was rounded off, at most
//! 2^47 in size. A large constant, the anchor, is added to each part. That fixes the exponent of
//! the double, so its bits can be added up as an integer, and the anchors are taken off at the end
//! (Emmart, Zheng and Weems, 2018).
//!
//! A column is the sum of all the parts that have one place value. It takes under 2^49 from each
//! product, and is carried before it has more than [`MOST_PRODUCTS`], so it fits an `i64`.
//!
//! The high limbs of a sum are then folded: each is replaced by its multiple of a stored residue.
//! With L limbs, what is left is under (L + 3)·2^48 times the modulus, so its quotient fits a word.
//!
//! In [`side_by_side`] each lane has a sum of its own. In [`one_sum`] the lanes share one product.

pub(super) mod one_sum;
pub(super) mod side_by_side;

use crate::machine::simd::{Lanes, ROUNDER, WIDEST_LANES};
use pulp::Simd;

const LIMB_BITS: usize = 48;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
const MOST_PRODUCTS: usize = 1 << 13;

/// The most words of a modulus. A batch of sixteen pairs of residues then adds fewer than
/// [`MOST_PRODUCTS`] products of limbs to any column.
pub(super) const MOST_WORDS: usize = 256;

/// Three words make four limbs.
const GROUP_WORDS: usize = 3;
const GROUP_LIMBS: usize = 4;

/// The zeros on both sides of a factor, over which a register slides in and out.
const MARGIN: usize = WIDEST_LANES;

/// A sum of products has at most this many limbs more than one product.
const CARRY_LIMBS: usize = 1;

/// What it takes to multiply in lanes, under one modulus.
pub(super) struct LaneModulus {
    limbs: usize,
    /// The words of a folded sum.
    words: usize,
    /// Row i has the limbs of the residue of 2^(48·(`limbs` + i)), which is the place value of a
    /// high limb of a sum.
    folds: Vec<f64>,
}

impl LaneModulus {
    /// For a modulus of so many `bits`. `shifted` gives the residue of a residue times a power of two.
    pub(super) fn new(bits: usize, shifted: impl Fn(&[u64], usize) -> Vec<u64>) -> Self {
        let (limbs, words) = (bits.div_ceil(LIMB_BITS), bits.div_ceil(u64::BITS as usize) + 1);
        let mut modulus = Self { limbs, words, folds: Vec::new() };
        let stride = modulus.stride();
        modulus.folds = vec![0.0; (limbs + CARRY_LIMBS) * stride];
        let mut place = shifted(&[1], limbs * LIMB_BITS);
        for row in modulus.folds.chunks_mut(stride) {
            one_sum::split(&place, row);
            place = shifted(&place, LIMB_BITS);
        }
        modulus
    }

    /// The room for a number's limbs and a margin.
    fn stride(&self) -> usize {
        self.limbs.next_multiple_of(GROUP_LIMBS) + GROUP_LIMBS + MARGIN
    }

    /// The columns of a sum of products.
    fn columns(&self) -> usize {
        2 * self.limbs + CARRY_LIMBS
    }
}

/// For each of [`WIDEST_LANES`] lanes, the sums of the high and of the low parts of some products,
/// with their anchors.
///
/// Where that takes several registers, they share one loop. The loops are short, so starting and
/// ending them is much of the time.
struct SplitSums<S: Simd> {
    simd: S,
    high: [S::u64s; WIDEST_LANES],
    low: [S::u64s; WIDEST_LANES],
    count: u64,
}

impl<S: Simd> SplitSums<S> {
    const HIGH_ANCHOR: f64 = ROUNDER * (1u64 << LIMB_BITS) as f64;

    /// Only so many registers of each array are in use.
    const REGISTERS: usize = WIDEST_LANES / Lanes::<S>::COUNT;

    #[inline(always)]
    fn new(simd: S) -> Self {
        let zeros = [simd.splat_u64s(0); WIDEST_LANES];
        Self { simd, high: zeros, low: zeros, count: 0 }
    }

    /// Adds each limb times the first limbs of its slice.
    #[inline(always)]
    fn add<'a>(&mut self, terms: impl ExactSizeIterator<Item = (&'a f64, &'a [f64])>) {
        let simd = self.simd;
        let anchor = Lanes::splat(simd, Self::HIGH_ANCHOR);
        let both_anchors = Lanes::splat(simd, Self::HIGH_ANCHOR + ROUNDER);
        self.count += terms.len() as u64;
        for (&limb, others) in terms {
            let (a, others) = (Lanes::splat(simd, limb), &others[..WIDEST_LANES]);
            for at in 0..Self::REGISTERS {
                let b = Lanes::load(simd, &others[at * Lanes::<S>::COUNT..]);
                let high = anchor.plus_product(a, b);
                let low = (both_anchors - high).plus_product(a, b);
                self.high[at] = simd.add_u64s(self.high[at], high.to_bits());
                self.low[at] = simd.add_u64s(self.low[at], low.to_bits());
            }
        }
    }

    #[inline(always)]
    fn add_low_to(&self, columns: &mut [i64]) {
        self.add_part(&self.low, ROUNDER, columns);
    }

    #[inline(always)]
    fn add_high_to(&self, next_columns: &mut [i64]) {
        self.add_part(&self.high, Self::HIGH_ANCHOR, next_columns);
    }

    #[inline(always)]
    fn add_part(&self, sums: &[S::u64s; WIDEST_LANES], anchor: f64, columns: &mut [i64]) {
        let (simd, anchors) = (self.simd, anchor.to_bits().wrapping_mul(self.count));
        let registers = columns[..WIDEST_LANES].chunks_exact_mut(Lanes::<S>::COUNT);
        for (columns, &sum) in registers.zip(sums) {
            let columns: &mut [u8] = bytemuck::cast_slice_mut(columns);
            let parts = simd.sub_u64s(sum, simd.splat_u64s(anchors));
            let totals = simd.add_u64s(bytemuck::pod_read_unaligned(columns), parts);
            columns.copy_from_slice(bytemuck::bytes_of(&totals));
        }
    }
}

/// Three words from four limbs.
#[inline(always)]
fn joined(limbs: [i64; GROUP_LIMBS]) -> [u64; GROUP_WORDS] {
    let [a, b, c, d] = limbs.map(i64::cast_unsigned);
    [a | b << 48, b >> 16 | c << 32, c >> 32 | d << 16]
}
