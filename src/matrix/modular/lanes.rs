//! Sums of multiples of rows modulo a word, in SIMD lanes that multiply half a word at a time.

use crate::machine::simd::to_double;
use crate::ring::word::{Modulus, narrow_product, narrow_residue};

pub(super) const NARROW_WIDTH: usize = 16;

const LOW_HALF: u64 = u32::MAX as u64;

/// A modulus of at most 2^32, whose residues fill half a word and multiply in SIMD lanes.
///
/// Sums of products gather in words, whose high halves are set aside before they could overflow.
/// Those stay under 2^51, and so exact in a double, for [`Narrow::MOST_ROWS`] rows.
#[derive(Clone, Copy)]
pub(crate) struct Narrow {
    pub(super) modulus: Modulus,
    /// How many products can be added to half a word.
    pub(super) batch: usize,
}

impl Narrow {
    pub(super) const MOST_ROWS: usize = 1 << 18;

    pub(crate) fn new(modulus: Modulus) -> Self {
        assert!(modulus.is_narrow(), "residues must fit half a word");
        let batch = (u64::MAX - LOW_HALF) / (modulus.get() - 1).pow(2).max(1);
        // Overflow loses a multiple of 2^64, which is nothing to a power of two.
        let batch = if modulus.get().is_power_of_two() { u64::MAX } else { batch };
        Self { modulus, batch: batch.min(Self::MOST_ROWS as u64) as usize }
    }

    #[inline(always)]
    pub(super) fn combine_in_lanes(
        self,
        factors: &[u32],
        rows: &[[u32; NARROW_WIDTH]],
        sums: &mut [u32],
    ) {
        let (mut low, mut high, mut room) = (Halves::default(), Halves::default(), self.batch / 2);
        let paired = if room > 0 { factors.len().min(rows.len()) / 2 * 2 } else { 0 };
        // Counting down in one loop makes the compiler put columns in its lanes, and not rows.
        for (two, [upper, lower]) in
            factors[..paired].as_chunks::<2>().0.iter().zip(rows.as_chunks().0)
        {
            // One load brings both factors into every lane.
            let two: u64 = bytemuck::cast(*two);
            let two = if cfg!(target_endian = "big") { two.rotate_left(32) } else { two };
            add_multiple(&mut low, two, upper);
            add_multiple(&mut low, two >> 32, lower);
            room -= 1;
            if room == 0 {
                set_aside(&mut low, &mut high);
                room = self.batch / 2;
            }
        }
        for (&factor, row) in factors[paired..].iter().zip(&rows[paired..]) {
            set_aside(&mut low, &mut high);
            add_multiple(&mut low, factor.into(), row);
        }
        let modulus = self.modulus.get() as f64;
        for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened()) {
            let high = to_double(high.wrapping_add(*low >> 32) as i64) * (1u64 << 32) as f64;
            *low = narrow_residue(high, to_double((*low & LOW_HALF) as i64), modulus);
        }
        let [mut pairs, odd] = low;
        pairs.iter_mut().zip(odd).for_each(|(pair, odd)| *pair |= odd << 32);
        sums.copy_from_slice(bytemuck::cast_slice(&pairs));
    }
}

/// A sum for each column. Two neighbours are read as one word, so all low halves come first.
type Halves = [[u64; NARROW_WIDTH / 2]; 2];

/// Adds a row, times the low half of `factor`.
#[inline(always)]
fn add_multiple(sums: &mut Halves, factor: u64, row: &[u32; NARROW_WIDTH]) {
    let pairs: [u64; NARROW_WIDTH / 2] = bytemuck::cast(*row);
    for (sum, pair) in sums[0].iter_mut().zip(pairs) {
        *sum = sum.wrapping_add(narrow_product(factor, pair));
    }
    for (sum, pair) in sums[1].iter_mut().zip(pairs) {
        *sum = sum.wrapping_add(narrow_product(factor, pair >> 32));
    }
}

#[inline(always)]
fn set_aside(low: &mut Halves, high: &mut Halves) {
    for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
        (*low, *high) = (*low & LOW_HALF, high.wrapping_add(*low >> 32));
    }
}

/// A whole word multiplies in lanes as two halves, by a factor in parts of this many bits.
pub(super) const PART_BITS: usize = 22;
pub(super) const WORD_WIDTH: usize = 8;

/// So many products of a half and a part add up to less than 2^64.
const PART_ROWS: usize = 1 << (32 - PART_BITS);

pub(super) fn combine_parts<const PARTS: usize>(
    modulus: Modulus,
    factors: &[u64],
    rows: &[[u64; WORD_WIDTH]],
    sums: &mut [u64],
) {
    sums.fill(0);
    for first in (0..factors.len()).step_by(PART_ROWS) {
        let block = first..factors.len().min(first + PART_ROWS);
        let parts = sums_of_parts::<PARTS>(&factors[block.clone()], &rows[block]);
        for (column, sum) in sums.iter_mut().enumerate() {
            let joined = |half: usize| {
                parts
                    .iter()
                    .rfold(0, |higher, part| (higher << PART_BITS) + u128::from(part[half][column]))
            };
            let high = u128::from(modulus.reduce(joined(1))) << 32;
            *sum = modulus.reduce(high + joined(0) + u128::from(*sum));
        }
    }
}

/// For each part of the factors, its products with the low and the high halves of the rows.
type PartialProducts<const PARTS: usize> = [[[u64; WORD_WIDTH]; 2]; PARTS];

const PART_MASK: u64 = (1 << PART_BITS) - 1;

/// There are at most [`PART_ROWS`] rows.
fn sums_of_parts<const PARTS: usize>(
    factors: &[u64],
    rows: &[[u64; WORD_WIDTH]],
) -> PartialProducts<PARTS> {
    #[cfg(target_arch = "x86_64")]
    if let crate::machine::simd::Backend::Native(simd) = crate::machine::simd::backend() {
        return simd.vectorize(crate::machine::simd::once(
            #[inline(always)]
            || sums_of_parts_in_avx2(simd, factors, rows),
        ));
    }
    let mut sums = [[[0u64; WORD_WIDTH]; 2]; PARTS];
    for (&factor, row) in factors.iter().zip(rows) {
        for (at, [low, high]) in sums.iter_mut().enumerate() {
            let part = factor >> (at * PART_BITS) & PART_MASK;
            for ((low, high), &entry) in low.iter_mut().zip(high).zip(row) {
                *low = low.wrapping_add(narrow_product(part, entry));
                *high = high.wrapping_add(narrow_product(part, entry >> 32));
            }
        }
    }
    sums
}

/// The instructions are named, because the compiler leaves half of the plain loop scalar.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn sums_of_parts_in_avx2<const PARTS: usize>(
    simd: pulp::x86::V3,
    factors: &[u64],
    rows: &[[u64; WORD_WIDTH]],
) -> PartialProducts<PARTS> {
    use std::arch::x86_64::__m256i;
    const LANES: usize = 4;
    let (avx2, zero): (_, __m256i) = (simd.avx2, pulp::cast([0u64; LANES]));
    let mask: __m256i = pulp::cast([PART_MASK; LANES]);
    let mut parts = [[[0u64; WORD_WIDTH]; 2]; PARTS];
    for group in 0..WORD_WIDTH / LANES {
        let mut sums = [[zero; 2]; PARTS];
        for (&factor, row) in factors.iter().zip(rows) {
            let entries: __m256i = pulp::cast(row.as_chunks::<LANES>().0[group]);
            let halves = [entries, avx2._mm256_srli_epi64::<32>(entries)];
            let mut rest: __m256i = pulp::cast([factor; LANES]);
            for [low, high] in &mut sums {
                let part = avx2._mm256_and_si256(rest, mask);
                *low = avx2._mm256_add_epi64(*low, avx2._mm256_mul_epu32(part, halves[0]));
                *high = avx2._mm256_add_epi64(*high, avx2._mm256_mul_epu32(part, halves[1]));
                rest = avx2._mm256_srli_epi64::<{ PART_BITS as i32 }>(rest);
            }
        }
        for (half, sum) in parts.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            half.as_chunks_mut::<LANES>().0[group] = pulp::cast(*sum);
        }
    }
    parts
}
