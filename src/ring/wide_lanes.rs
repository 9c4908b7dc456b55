//! Sums of products of long residues, in SIMD lanes of doubles.
//!
//! A number is cut into limbs of 48 bits, so a product p of two limbs is under 2^96. One fused
//! multiply-add rounds p to a multiple of 2^48, and a second gives what was rounded off, at most
//! 2^47 in size. Each comes with an anchor that fixes its exponent, so that its bits can be added up
//! as an integer (Emmart, Zheng and Weems, 2018). A column takes under 2^49 from each product, and
//! is carried before it has [`MOST_PRODUCTS`], so it fits an `i64`.
//!
//! The high limbs of a sum are then folded: each is replaced by its multiple of a stored residue.
//! With L limbs, what is left is under (L + 3)·2^48 times the modulus.

use super::words::WordBuffer;
use crate::machine::simd::{Lanes, ROUNDER, WIDEST_LANES, on_widest_simd, to_double};
use pulp::Simd;
use std::cell::RefCell;

const LIMB_BITS: usize = 48;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
const MOST_PRODUCTS: usize = 1 << 13;

/// The most pairs that are cut into limbs at a time.
pub(super) const BATCH: usize = 16;

/// The most words of a modulus. A batch then has fewer than [`MOST_PRODUCTS`] in any column.
pub(super) const MOST_WORDS: usize = MOST_PRODUCTS / BATCH / 2;

/// Three words make four limbs.
const GROUP_WORDS: usize = 3;
const GROUP_LIMBS: usize = 4;

/// The zeros on both sides of a factor, over which a register slides in and out.
const MARGIN: usize = WIDEST_LANES;

/// A sum of products has at most this many limbs more than one product.
const CARRY_LIMBS: usize = 1;

pub(super) type WordPair<'a> = (&'a [u64], &'a [u64]);

/// What it takes to multiply in lanes, under one modulus.
pub(super) struct LaneProducts {
    /// The limbs of the modulus.
    limbs: usize,
    /// A row of limbs for the residue of each place value from that limb up.
    folds: Vec<f64>,
}

#[derive(Default)]
struct LaneScratch {
    /// Each factor of a batch, after a margin.
    factors: Vec<f64>,
    columns: Vec<i64>,
}

thread_local! {
    static SCRATCH: RefCell<LaneScratch> = RefCell::default();
}

impl LaneProducts {
    /// For a modulus of so many `bits`. `shifted` gives the residue of a residue times a power of two.
    pub(super) fn new(bits: usize, shifted: impl Fn(&[u64], usize) -> Vec<u64>) -> Self {
        let limbs = bits.div_ceil(LIMB_BITS);
        let mut this = Self { limbs, folds: Vec::new() };
        let stride = this.stride();
        this.folds = vec![0.0; (limbs + CARRY_LIMBS) * stride];
        let mut place = shifted(&[1], limbs * LIMB_BITS);
        for row in this.folds.chunks_mut(stride) {
            split(&place, row);
            place = shifted(&place, LIMB_BITS);
        }
        this
    }

    /// The room for a factor and its margin.
    fn stride(&self) -> usize {
        self.limbs.next_multiple_of(GROUP_LIMBS) + GROUP_LIMBS + MARGIN
    }

    /// Sets `sum` to a number that is congruent to the sum of the products, and is under 2^64 times
    /// the modulus. `next_batch` fills a slice with pairs, and says how many there are.
    pub(super) fn dot<'a>(
        &self,
        next_batch: &mut dyn FnMut(&mut [WordPair<'a>; BATCH]) -> usize,
        sum: &mut WordBuffer,
    ) {
        SCRATCH.with_borrow_mut(|LaneScratch { factors, columns }| {
            let (mut batch, mut products) = ([(&[][..], &[][..]); BATCH], 0);
            factors.resize((2 * BATCH + 1) * self.stride(), 0.0);
            columns.clear();
            columns.resize(2 * self.limbs + CARRY_LIMBS + 2 * MARGIN, 0);
            loop {
                let count = next_batch(&mut batch);
                products += count * self.limbs;
                if products > MOST_PRODUCTS {
                    carry(columns);
                    products = count * self.limbs;
                }
                on_widest_simd!(|simd| self.add_products(simd, &batch[..count], factors, columns));
                if count < BATCH {
                    break;
                }
            }
            carry(&mut columns[..2 * self.limbs + CARRY_LIMBS]);
            on_widest_simd!(|simd| self.fold(simd, factors, columns));
            let columns = &mut columns[..self.limbs + 2 * GROUP_LIMBS];
            carry(columns);
            join(columns, sum);
        });
    }

    #[inline(always)]
    fn add_products<S: Simd>(
        &self,
        simd: S,
        pairs: &[WordPair<'_>],
        factors: &mut [f64],
        columns: &mut [i64],
    ) {
        let (stride, lanes, mut lengths) = (self.stride(), Lanes::<S>::COUNT, [(0, 0); BATCH]);
        factors[..MARGIN].fill(0.0);
        let rooms = factors[MARGIN..].chunks_exact_mut(2 * stride);
        for ((&(a, b), room), lengths) in pairs.iter().zip(rooms).zip(&mut lengths) {
            let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
            let (first, second) = room.split_at_mut(stride);
            let long = split(long, first).min(self.limbs);
            *lengths = (split(short, second).min(self.limbs), long);
            second[stride - MARGIN..].fill(0.0);
        }
        for first in (0..2 * self.limbs - 1).step_by(lanes) {
            let mut sums = SplitSums::new(simd);
            for (&(short, long), room) in
                lengths[..pairs.len()].iter().zip(factors.chunks(2 * stride))
            {
                // Limb i of the short factor meets the long one's limbs from `first` − i on.
                let (from, to) = ((first + 1).saturating_sub(long), short.min(first + lanes));
                if from < to {
                    let slid = &room[MARGIN + first + 1 - to..MARGIN + first - from + lanes];
                    let limbs = &room[MARGIN + stride..][from..to];
                    sums.add(limbs.iter().rev().zip(slid.windows(lanes)));
                }
            }
            sums.add_to(&mut columns[first..]);
        }
    }

    #[inline(always)]
    fn fold<S: Simd>(&self, simd: S, spare: &mut [f64], columns: &mut [i64]) {
        let high = &mut spare[..self.limbs + CARRY_LIMBS];
        for (limb, column) in high.iter_mut().zip(&mut columns[self.limbs..]) {
            *limb = to_double(std::mem::take(column));
        }
        let high = &high[..high.iter().rposition(|&limb| limb != 0.0).map_or(0, |top| top + 1)];
        for first in (0..self.limbs).step_by(Lanes::<S>::COUNT) {
            let mut sums = SplitSums::new(simd);
            sums.add(high.iter().zip(self.folds[first..].chunks(self.stride())));
            sums.add_to(&mut columns[first..]);
        }
    }
}

/// For each lane, the sums of the high and of the low parts of some products, with their anchors.
struct SplitSums<S: Simd> {
    simd: S,
    high: S::u64s,
    low: S::u64s,
    count: u64,
}

impl<S: Simd> SplitSums<S> {
    const HIGH_ANCHOR: f64 = ROUNDER * (1u64 << LIMB_BITS) as f64;

    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, high: simd.splat_u64s(0), low: simd.splat_u64s(0), count: 0 }
    }

    /// Adds each limb times the first limbs of its slice.
    #[inline(always)]
    fn add<'a>(&mut self, terms: impl ExactSizeIterator<Item = (&'a f64, &'a [f64])>) {
        let simd = self.simd;
        let anchor = Lanes::splat(simd, Self::HIGH_ANCHOR);
        let both_anchors = Lanes::splat(simd, Self::HIGH_ANCHOR + ROUNDER);
        self.count += terms.len() as u64;
        for (&limb, others) in terms {
            let (a, b) = (Lanes::splat(simd, limb), Lanes::load(simd, others));
            let high = anchor.plus_product(a, b);
            let low = (both_anchors - high).plus_product(a, b);
            self.high = simd.add_u64s(self.high, high.to_bits());
            self.low = simd.add_u64s(self.low, low.to_bits());
        }
    }

    /// Adds the low parts to the first columns, and the high parts one column further on.
    #[inline(always)]
    fn add_to(self, columns: &mut [i64]) {
        for (skipped, sums, anchor) in [(0, self.low, ROUNDER), (1, self.high, Self::HIGH_ANCHOR)] {
            let anchors = anchor.to_bits().wrapping_mul(self.count);
            let sums: &[u64] = bytemuck::cast_slice(std::slice::from_ref(&sums));
            for (column, sum) in columns[skipped..][..sums.len()].iter_mut().zip(sums) {
                *column += sum.wrapping_sub(anchors) as i64;
            }
        }
    }
}

/// Writes the limbs of `words` and then a margin, and says how many limbs they fill.
#[inline(always)]
fn split(words: &[u64], limbs: &mut [f64]) -> usize {
    let of_group = |[a, b, c]: [u64; GROUP_WORDS]| {
        [a, a >> 48 | b << 16, b >> 32 | c << 32, c >> 16]
            .map(|bits| to_double((bits & LIMB_MASK) as i64))
    };
    let ((groups, rest), targets) = (words.as_chunks(), limbs.as_chunks_mut().0);
    let (targets, after) = targets.split_at_mut(groups.len());
    targets.iter_mut().zip(groups).for_each(|(target, group)| *target = of_group(*group));
    after[0] = of_group(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
    after[1..][..MARGIN / GROUP_LIMBS].fill([0.0; GROUP_LIMBS]);
    (u64::BITS as usize * words.len()).div_ceil(LIMB_BITS)
}

/// Undoes [`split`], as far as `words` goes.
fn join(limbs: &[i64], words: &mut [u64]) {
    for (words, group) in words.chunks_mut(GROUP_WORDS).zip(limbs.as_chunks::<GROUP_LIMBS>().0) {
        let [a, b, c, d] = group.map(i64::cast_unsigned);
        let joined = [a | b << 48, b >> 16 | c << 32, c >> 32 | d << 16];
        words.iter_mut().zip(joined).for_each(|(word, joined)| *word = joined);
    }
}

/// Leaves one limb in each column. Their value must not be negative, and must fit them.
fn carry(columns: &mut [i64]) {
    let mut carry = 0;
    for column in columns {
        let sum = *column + carry;
        (*column, carry) = (sum & LIMB_MASK as i64, sum >> LIMB_BITS);
    }
}
