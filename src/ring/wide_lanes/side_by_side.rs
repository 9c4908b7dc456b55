//! Several sums of products at once, a lane each, in which the lanes share one factor of each product.
//!
//! That serves a combination of the rows of a matrix, and a product of polynomials.

use super::{GROUP_LIMBS, GROUP_WORDS, LIMB_BITS, LIMB_MASK, MARGIN, MOST_PRODUCTS};
use super::{LaneModulus, SplitSums, joined};
use crate::machine::simd::{WIDEST_LANES, on_widest_simd, to_double};
use crate::ring::words::WordVec;
use pulp::Simd;
use std::cell::RefCell;
use std::ops::Range;

/// How many sums are worked out together.
pub(in crate::ring) const SUMS: usize = WIDEST_LANES;

/// The rows of a strip that are cut into limbs at a time hold about this many limbs, and stay in the
/// first cache.
const BATCH_LIMBS: usize = 384;

/// Takes one sum after another, as words that are congruent to it and under 2^64 times the modulus.
pub(in crate::ring) type SumSink<'a> = dyn FnMut(&mut [u64]) + 'a;

/// One value for each sum.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Abreast<T>([T; SUMS]);

/// Some numbers, as a plane that has the first limb of each, a plane that has the second, and so on.
#[derive(Default)]
pub(in crate::ring) struct LimbPlanes {
    limbs: Vec<f64>,
    /// The limbs of the longest number, and the length of a plane.
    planes: usize,
    stride: usize,
    /// The words of the numbers that are being cut, side by side.
    words: Vec<Abreast<u64>>,
}

impl LimbPlanes {
    /// Each plane has `margin` zeros before the numbers, and at least as many after them.
    #[inline(always)]
    fn set(&mut self, numbers: &[WordVec], margin: usize, modulus: &LaneModulus) {
        const WORD_BITS: usize = u64::BITS as usize;
        let longest = numbers.iter().map(|number| number.len()).max().unwrap_or(0);
        self.planes = (WORD_BITS * longest).div_ceil(LIMB_BITS).min(modulus.limbs);
        self.stride = numbers.len().next_multiple_of(SUMS) + 2 * margin;
        if margin > 0 {
            self.limbs.clear();
        }
        self.limbs.resize(self.limbs.len().max(self.planes * self.stride), 0.0);
        // All words are laid side by side before any is read, since a wide load waits for narrow stores.
        let depth = longest + 1;
        self.words.clear();
        self.words.resize(numbers.len().div_ceil(SUMS) * depth, Abreast::default());
        for (words, numbers) in self.words.chunks_exact_mut(depth).zip(numbers.chunks(SUMS)) {
            for (lane, number) in (0..SUMS).zip(numbers) {
                match (words.first_chunk_mut(), number.as_slice()) {
                    // Short numbers are too short to repay a loop.
                    (Some([w, x, y, _]), &[a, b, c]) => {
                        [w.0[lane], x.0[lane], y.0[lane]] = [a, b, c]
                    }
                    (Some([w, x, y, z]), &[a, b, c, d]) => {
                        [w.0[lane], x.0[lane], y.0[lane], z.0[lane]] = [a, b, c, d];
                    }
                    (_, number) => {
                        words.iter_mut().zip(number).for_each(|(words, &word)| words.0[lane] = word)
                    }
                }
            }
        }
        for (first, words) in (margin..).step_by(SUMS).zip(self.words.chunks_exact(depth)) {
            for plane in 0..self.planes {
                let (at, shift) = (plane * LIMB_BITS / WORD_BITS, plane * LIMB_BITS % WORD_BITS);
                let (low, high) = (words[at].0, words[at + 1].0);
                let limbs: [f64; SUMS] = std::array::from_fn(|lane| {
                    let bits = low[lane] >> shift | (high[lane] << 1) << (WORD_BITS - 1 - shift);
                    to_double((bits & LIMB_MASK) as i64)
                });
                self.limbs[plane * self.stride + first..][..SUMS].copy_from_slice(&limbs);
            }
        }
    }

    #[inline(always)]
    fn plane(&self, plane: usize) -> &[f64] {
        &self.limbs[plane * self.stride..][..self.stride]
    }
}

/// The sums so far, column by column.
#[derive(Default)]
struct ColumnSums {
    columns: Vec<Abreast<i64>>,
    /// How many products any column has taken since it was carried.
    products: usize,
    high: Vec<f64>,
    words: Vec<u64>,
}

impl ColumnSums {
    #[inline(always)]
    fn clear(&mut self, modulus: &LaneModulus) {
        self.columns.clear();
        self.columns.resize(modulus.columns() + 2 * GROUP_LIMBS, Abreast::default());
        self.products = 0;
    }

    /// Multiplies each `chosen` factor by a run of [`SUMS`] of the `others`, one for each sum.
    ///
    /// The first run starts at `first`. In a strip the runs are its rows, so each starts where the
    /// last ended. In a polynomial each run starts one coefficient after the last did, and the
    /// factors are taken in reverse order.
    #[inline(always)]
    fn add<S: Simd, const IN_A_STRIP: bool>(
        &mut self,
        simd: S,
        (factors, chosen): (&LimbPlanes, Range<usize>),
        (others, first): (&LimbPlanes, usize),
    ) {
        let more = chosen.len() * factors.planes.min(others.planes);
        if more == 0 {
            return;
        }
        self.products += more;
        if self.products > MOST_PRODUCTS {
            carry(&mut self.columns);
            self.products = more;
        }
        for column in 0..factors.planes + others.planes - 1 {
            let mut sums = SplitSums::new(simd);
            for plane in (column + 1).saturating_sub(others.planes)..factors.planes.min(column + 1)
            {
                let limbs = &factors.plane(plane)[chosen.clone()];
                let others = &others.plane(column - plane)[first..];
                if IN_A_STRIP {
                    sums.add(limbs.iter().zip(others.chunks_exact(SUMS)));
                } else {
                    sums.add(limbs.iter().rev().zip(others.windows(SUMS)));
                }
            }
            sums.add_low_to(&mut self.columns[column].0);
            sums.add_high_to(&mut self.columns[column + 1].0);
        }
    }

    /// Folds the sums, and gives `take` the first `count`.
    #[inline(always)]
    fn finish<S: Simd>(
        &mut self,
        simd: S,
        modulus: &LaneModulus,
        count: usize,
        take: &mut SumSink<'_>,
    ) {
        let Self { columns, high, words, .. } = self;
        carry(&mut columns[..modulus.columns()]);
        high.clear();
        for column in &mut columns[modulus.limbs..modulus.columns()] {
            high.extend(std::mem::take(column).0.map(to_double));
        }
        for column in 0..modulus.limbs {
            let folds = modulus.folds.chunks_exact(modulus.stride()).map(|row| &row[column]);
            let mut sums = SplitSums::new(simd);
            sums.add(folds.zip(high.chunks_exact(SUMS)));
            sums.add_low_to(&mut columns[column].0);
            sums.add_high_to(&mut columns[column + 1].0);
        }
        let groups = modulus.words.div_ceil(GROUP_WORDS);
        carry(&mut columns[..GROUP_LIMBS * groups]);
        words.resize(GROUP_WORDS * groups, 0);
        for lane in 0..count {
            for (words, limbs) in words.as_chunks_mut().0.iter_mut().zip(columns.as_chunks().0) {
                *words = joined(limbs.each_ref().map(|column: &Abreast<i64>| column.0[lane]));
            }
            take(&mut words[..modulus.words]);
        }
    }
}

/// Leaves one limb in each column. No sum may be negative, and each must fit the columns.
#[inline(always)]
fn carry(columns: &mut [Abreast<i64>]) {
    let mut carries = [0; SUMS];
    for Abreast(column) in columns {
        let sums: [i64; SUMS] = std::array::from_fn(|lane| column[lane] + carries[lane]);
        *column = sums.map(|sum| sum & LIMB_MASK as i64);
        carries = sums.map(|sum| sum >> LIMB_BITS);
    }
}

thread_local! {
    static SCRATCH: RefCell<([LimbPlanes; 2], ColumnSums)> = RefCell::default();
}

/// Two polynomials, and the power of x that multiplies their product.
pub(in crate::ring) struct PlanePair {
    factors: [LimbPlanes; 2],
    lengths: [usize; 2],
    shift: usize,
}

impl LaneModulus {
    /// Σ `factors[i]` times row i of a `strip` that is [`SUMS`] wide, as far as the shorter goes.
    pub(in crate::ring) fn combine(
        &self,
        factors: &[WordVec],
        strip: &[WordVec],
        take: &mut SumSink<'_>,
    ) {
        let rows = factors.len().min(strip.len() / SUMS);
        let batch = (BATCH_LIMBS / self.limbs).max(SUMS);
        SCRATCH.with_borrow_mut(|([left, right], sums)| {
            on_widest_simd!(|simd| {
                sums.clear(self);
                for first in (0..rows).step_by(batch) {
                    let end = rows.min(first + batch);
                    left.set(&factors[first..end], 0, self);
                    right.set(&strip[first * SUMS..end * SUMS], 0, self);
                    sums.add::<_, true>(simd, (left, 0..end - first), (right, 0));
                }
                sums.finish(simd, self, SUMS, take);
            });
        });
    }

    pub(in crate::ring) fn pair(&self, polynomials: [&[WordVec]; 2], shift: usize) -> PlanePair {
        let mut factors = <[LimbPlanes; 2]>::default();
        on_widest_simd!(|_| {
            for (planes, polynomial) in factors.iter_mut().zip(polynomials) {
                planes.set(polynomial, MARGIN, self);
            }
        });
        PlanePair { factors, lengths: polynomials.map(<[_]>::len), shift }
    }

    /// Up to [`SUMS`] coefficients of the sum of the products of `pairs`.
    pub(in crate::ring) fn coefficients(
        &self,
        pairs: &[PlanePair],
        powers: Range<usize>,
        take: &mut SumSink<'_>,
    ) {
        let batch = MOST_PRODUCTS / self.limbs;
        SCRATCH.with_borrow_mut(|(_, sums)| {
            on_widest_simd!(|simd| {
                sums.clear(self);
                for PlanePair { factors: [left, right], lengths, shift } in pairs {
                    // Coefficient i on the left meets those on the right from `start` − i on.
                    let start = MARGIN + powers.start - shift;
                    let from = (powers.start + 1).saturating_sub(shift + lengths[1]);
                    let to = lengths[0].min(powers.end.saturating_sub(*shift));
                    for first in (from..to).step_by(batch) {
                        let end = to.min(first + batch);
                        let chosen = MARGIN + first..MARGIN + end;
                        sums.add::<_, false>(simd, (left, chosen), (right, start + 1 - end));
                    }
                }
                sums.finish(simd, self, powers.len(), take);
            });
        });
    }
}
