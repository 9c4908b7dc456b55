//! One sum of products of long residues. The lanes hold neighbouring columns of each product.

use super::{CARRY_LIMBS, GROUP_LIMBS, GROUP_WORDS, LIMB_BITS, LIMB_MASK, MARGIN, MOST_PRODUCTS};
use super::{LaneModulus, SplitSums, joined};
use crate::machine::simd::{WIDEST_LANES, on_widest_simd, to_double};
use crate::ring::words::WordBuffer;
use pulp::Simd;
use std::cell::RefCell;

/// The most pairs that are cut into limbs at a time.
const BATCH: usize = 16;

type WordPair<'a> = (&'a [u64], &'a [u64]);

#[derive(Default)]
struct SumScratch {
    /// Each factor of a batch, after a margin.
    factors: Vec<f64>,
    columns: Vec<i64>,
}

thread_local! {
    static SCRATCH: RefCell<SumScratch> = RefCell::default();
}

impl LaneModulus {
    /// Sets `sum` to a number that is congruent to the sum of the products, and is under 2^64 times
    /// the modulus. `next_batch` fills a slice with pairs, and says how many there are.
    pub(in crate::ring) fn dot<'a>(
        &self,
        next_batch: &mut dyn FnMut(&mut [WordPair<'a>; BATCH]) -> usize,
        sum: &mut WordBuffer,
    ) {
        SCRATCH.with_borrow_mut(|SumScratch { factors, columns }| {
            let (mut batch, mut products) = ([(&[][..], &[][..]); BATCH], 0);
            factors.resize((2 * BATCH + 1) * self.stride(), 0.0);
            columns.clear();
            columns.resize(self.columns() + 2 * MARGIN, 0);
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
            carry(&mut columns[..self.columns()]);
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
        let (stride, lanes, mut lengths) = (self.stride(), WIDEST_LANES, [(0, 0); BATCH]);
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
            sums.add_low_to(&mut columns[first..]);
            sums.add_high_to(&mut columns[first + 1..]);
        }
    }

    #[inline(always)]
    fn fold<S: Simd>(&self, simd: S, spare: &mut [f64], columns: &mut [i64]) {
        let high = &mut spare[..self.limbs + CARRY_LIMBS];
        for (limb, column) in high.iter_mut().zip(&mut columns[self.limbs..]) {
            *limb = to_double(std::mem::take(column));
        }
        let high = &high[..high.iter().rposition(|&limb| limb != 0.0).map_or(0, |top| top + 1)];
        for first in (0..self.limbs).step_by(WIDEST_LANES) {
            let mut sums = SplitSums::new(simd);
            let rows = self.folds.chunks_exact(self.stride()).map(|row| &row[first..]);
            sums.add(high.iter().zip(rows));
            sums.add_low_to(&mut columns[first..]);
            sums.add_high_to(&mut columns[first + 1..]);
        }
    }
}

/// Writes the limbs of `words` and then a margin, and says how many limbs they fill.
#[inline(always)]
pub(super) fn split(words: &[u64], limbs: &mut [f64]) -> usize {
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
        words.iter_mut().zip(joined(*group)).for_each(|(word, joined)| *word = joined);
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
