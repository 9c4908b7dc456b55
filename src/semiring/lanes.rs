//! The min-plus product of matrices of natural numbers, in the narrowest lanes that hold its sums.
//!
//! In each type one value stands for no walk. Every true sum is below it, and a sum with it is never
//! below it, by saturation or by room to spare. So the result is exact.

use crate::machine::simd;
use crate::progress::{Interrupted, Progress};

/// In a matrix of words, where there is no walk.
pub(super) const NO_WALK: u64 = u64::MAX >> 2;

/// A tile is so many rows of two registers.
const TILE_ROWS: usize = 4;
const BAND_ROWS: usize = 8 * TILE_ROWS;
/// A smaller product is not worth waking threads for.
const THREADS_FROM_TERMS: usize = 1 << 20;

trait Lane: Copy + Ord + Send + Sync {
    const NONE: Self;

    fn narrowed(word: u64) -> Self;

    fn widened(self) -> u64;

    fn plus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty: $none:expr, $plus:ident;)*) => {$(
        impl Lane for $lane {
            const NONE: Self = $none;

            #[inline(always)]
            fn narrowed(word: u64) -> Self {
                word.min(Self::NONE as u64) as Self
            }

            #[inline(always)]
            fn widened(self) -> u64 {
                if self == Self::NONE { NO_WALK } else { self as u64 }
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.$plus(other)
            }
        }
    )*};
}

lanes! {
    u8: u8::MAX, saturating_add;
    u16: u16::MAX, saturating_add;
    u32: u32::MAX >> 1, wrapping_add;
    i64: NO_WALK as i64, wrapping_add;
}

/// `left`·`right`, where `right` has this `width` and no sum is over `most`, which is under [`NO_WALK`].
pub(super) fn product(
    left: &[u64],
    right: &[u64],
    width: usize,
    most: u64,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    match most {
        0 => in_bits(left, right, width, progress),
        _ if most < u8::NONE.into() => in_lanes::<u8, 64>(left, right, width, progress),
        _ if most < u16::NONE.into() => in_lanes::<u16, 32>(left, right, width, progress),
        _ if most < u32::NONE.into() => in_lanes::<u32, 16>(left, right, width, progress),
        _ => in_lanes::<i64, 8>(left, right, width, progress),
    }
}

/// How many of a product's terms one lane of doubles could stand for, if no sum is over `most`.
pub(crate) fn terms_per_word(most: f64) -> f64 {
    let fits = |bits: &f64| most < bits.exp2() - 1.0;
    if most == 0.0 {
        64.0
    } else {
        64.0 / [8.0, 16.0, 32.0].into_iter().find(fits).unwrap_or(128.0)
    }
}

fn in_lanes<T: Lane, const WIDTH: usize>(
    left: &[u64],
    right: &[u64],
    width: usize,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    let depth = right.len() / width;
    let mut panels = vec![[T::NONE; WIDTH]; width.div_ceil(WIDTH) * depth];
    simd::vectorize(
        #[inline(always)]
        || {
            for (k, row) in right.chunks(width).enumerate() {
                for (panel, words) in row.chunks(WIDTH).enumerate() {
                    let lanes = panels[panel * depth + k].iter_mut().zip(words);
                    lanes.for_each(|(lane, &word)| *lane = T::narrowed(word));
                }
            }
        },
    );
    in_bands(left, (depth, width), progress, |left, product| {
        simd::vectorize(
            #[inline(always)]
            || {
                let mut rows = vec![T::NONE; left.len().next_multiple_of(TILE_ROWS * depth)];
                rows.iter_mut().zip(left).for_each(|(lane, &word)| *lane = T::narrowed(word));
                for (panel, first) in panels.chunks(depth).zip((0..).step_by(WIDTH)) {
                    for (rows, product) in
                        rows.chunks(TILE_ROWS * depth).zip(product.chunks_mut(TILE_ROWS * width))
                    {
                        for (least, row) in tile(rows, panel).iter().zip(product.chunks_mut(width))
                        {
                            row[first..]
                                .iter_mut()
                                .zip(least)
                                .for_each(|(word, lane)| *word = lane.widened());
                        }
                    }
                }
            },
        );
    })
}

#[inline(always)]
fn tile<T: Lane, const WIDTH: usize>(rows: &[T], panel: &[[T; WIDTH]]) -> [[T; WIDTH]; TILE_ROWS] {
    let depth = panel.len();
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| &rows[row * depth..][..depth]);
    let [mut w, mut x, mut y, mut z] = [[T::NONE; WIDTH]; TILE_ROWS];
    for ((((entries, &a), &b), &c), &d) in panel.iter().zip(a).zip(b).zip(c).zip(d) {
        (w, x, y, z) = (
            lowered(w, a, entries),
            lowered(x, b, entries),
            lowered(y, c, entries),
            lowered(z, d, entries),
        );
    }
    [w, x, y, z]
}

#[inline(always)]
fn lowered<T: Lane, const WIDTH: usize>(
    mut least: [T; WIDTH],
    cost: T,
    entries: &[T; WIDTH],
) -> [T; WIDTH] {
    for lane in 0..WIDTH {
        least[lane] = least[lane].min(cost.plus(entries[lane]));
    }
    least
}

/// Where every walk costs nothing, a row of the product is a union of rows of bits.
fn in_bits(
    left: &[u64],
    right: &[u64],
    width: usize,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    const BITS: usize = u64::BITS as usize;
    let packed =
        |words: &[u64]| words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word == 0));
    let rows = Vec::from_iter(right.chunks(width).flat_map(|row| row.chunks(BITS).map(packed)));
    let (depth, words) = (right.len() / width, width.div_ceil(BITS));
    in_bands(left, (depth, width), progress, |left, product| {
        for (factors, product) in left.chunks(depth).zip(product.chunks_mut(width)) {
            let mut union = vec![0u64; words];
            simd::vectorize(
                #[inline(always)]
                || {
                    for (_, row) in
                        factors.iter().zip(rows.chunks(words)).filter(|pair| *pair.0 == 0)
                    {
                        union.iter_mut().zip(row).for_each(|(bits, more)| *bits |= more);
                    }
                },
            );
            for (at, word) in product.iter_mut().enumerate() {
                *word = if union[at / BITS] >> (at % BITS) & 1 == 1 { 0 } else { NO_WALK };
            }
        }
    })
}

/// Shares out `work` on some rows of the left factor, each with its row of the product.
fn in_bands(
    left: &[u64],
    (depth, width): (usize, usize),
    progress: Progress<'_>,
    work: impl Fn(&[u64], &mut [u64]) + Sync,
) -> Result<Vec<u64>, Interrupted> {
    let mut product = vec![0; left.len() / depth * width];
    let bands = left.chunks(BAND_ROWS * depth).zip(product.chunks_mut(BAND_ROWS * width));
    progress.try_for_each(left.len() * width >= THREADS_FROM_TERMS, bands, |(left, product)| {
        work(left, product);
        Ok(())
    })?;
    Ok(product)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_agrees_with_a_plain_loop_up_to_its_last_sum() {
        let mut rng = fastrand::Rng::with_seed(29);
        for most in [0, 254, 255, 65_534, 65_535, (1 << 31) - 2, (1 << 31) - 1, NO_WALK - 1] {
            for (height, depth, width) in [(1, 1, 1), (37, 2, 70), (5, 40, 9)] {
                let mut entries = |count: usize, top: u64| {
                    Vec::from_iter(
                        (0..count).map(|_| [top, NO_WALK, rng.u64(..=top)][rng.usize(..3)]),
                    )
                };
                let left = entries(height * depth, most / 2);
                let right = entries(depth * width, most - most / 2);
                let found = product(&left, &right, width, most, Progress::none()).unwrap();
                for (at, found) in found.into_iter().enumerate() {
                    let pairs = (0..depth)
                        .map(|k| (left[at / width * depth + k], right[k * width + at % width]));
                    let sums = pairs.filter(|&(a, b)| a.max(b) < NO_WALK).map(|(a, b)| a + b);
                    assert_eq!(found, sums.min().unwrap_or(NO_WALK));
                }
            }
        }
    }
}
