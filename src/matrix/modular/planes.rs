//! Large products modulo a word, as a few products of 16-bit integers, which are called planes.
//!
//! Residues are balanced, and each plane is exact by the bound in [`super::short_product`], since 256
//! products of factors up to 2896 stay under 2^31. A modulus m takes
//!
//! - one plane if it is at most 5793, or divides 2^16, since sums may then wrap;
//! - two up to 2^16, with one factor in bytes;
//! - three up to 2897², by Karatsuba's rule on two digits of at most 1448 each;
//! - and else a plane modulo 2^16 and one for each of enough primes under 5793. Their product M is
//!   over four times any sum x. With y_q = x·(M/q)⁻¹ modulo q, x is Σ y_q·(M/q) less a multiple of
//!   M, and that multiple is Σ y_q/q, rounded.

use super::short_product::{PANEL_WIDTH, Pair, PanelRow, TILE_ROWS, add_product};
use crate::machine::buffer::Buffer;
use crate::machine::rates::rates;
use crate::machine::simd::{self, ROUNDER, nearest, to_double};
use crate::progress::{Interrupted, Progress};
use crate::ring::word::{self, Modulus};

const GREATEST_FACTOR: u64 = 2896;
const SHORT: u64 = 1 << i16::BITS;
const HALF_WORD: f64 = (1u64 << u32::BITS) as f64;
/// So many rows of the left factor stay in the second cache, while each panel passes once.
const BAND_ROWS: usize = 8 * TILE_ROWS;
/// Up to this depth, a plane's sums stay under 2^51.
const MAX_DEPTH: usize = 1 << 24;

/// A short number made from a residue x. If `factor`·x is q·`base` + r with r balanced, it is
/// `weights[0]`·r + `weights[1]`·q.
#[derive(Clone, Copy)]
struct Digit {
    base: f64,
    /// What the low and the high half of x are multiplied by.
    halves: [f64; 2],
    weights: [f64; 2],
}

impl Digit {
    fn in_base(base: u64, weights: [f64; 2]) -> Self {
        Self { base: base as f64, halves: [1.0, HALF_WORD], weights }
    }

    fn residue(modulus: Modulus, factor: u64) -> Self {
        let halves =
            [1, 1 << u32::BITS].map(|unit| modulus.reduce(unit * u128::from(factor)) as f64);
        Self { base: modulus.get() as f64, halves, weights: [1.0, 0.0] }
    }

    #[inline(always)]
    fn of_each(self, residues: &[u64], modulus: u64, digits: &mut [i16]) {
        let reciprocal = self.base.recip();
        for (digit, &residue) in digits.iter_mut().zip(residues) {
            let balanced = residue.wrapping_sub(if residue > modulus / 2 { modulus } else { 0 });
            let high = to_double((balanced >> u32::BITS ^ 1 << 31) as i64) - HALF_WORD / 2.0;
            let low = to_double(i64::from(balanced as u32));
            let value = low * self.halves[0] + high * self.halves[1];
            let quotient = nearest(value * reciprocal);
            let sum = self.weights[0] * (value - quotient * self.base) + self.weights[1] * quotient;
            *digit = (sum + ROUNDER).to_bits() as i16;
        }
    }
}

/// A product of digits, which is reduced by `modulus` and then counts `weight` times.
struct Plane {
    digits: [Digit; 2],
    modulus: f64,
    weight: u64,
}

struct Planes {
    modulus: Modulus,
    planes: Vec<Plane>,
    /// The residue of M.
    wrap: u64,
}

impl Planes {
    fn new(modulus: Modulus, depth: usize) -> Self {
        let (m, base) = (modulus.get(), GREATEST_FACTOR + 1);
        let plane =
            |digits, weight| Plane { digits, modulus: m as f64, weight: modulus.of_i64(weight) };
        let [low, high, both] = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        let whole = Digit::in_base(SHORT, low);
        let planes = if m <= 2 * GREATEST_FACTOR + 1 || SHORT.is_multiple_of(m) {
            vec![plane([whole; 2], 1)]
        } else if m < SHORT {
            let byte = |which, weight| plane([whole, Digit::in_base(1 << u8::BITS, which)], weight);
            vec![byte(low, 1), byte(high, 1 << u8::BITS)]
        } else if m <= base * base {
            let (digits, b) = (|which| [Digit::in_base(base, which); 2], base as i64);
            vec![plane(digits(low), 1 - b), plane(digits(both), b), plane(digits(high), b * b - b)]
        } else {
            return Self::by_remainders(modulus, depth);
        };
        Self { modulus, planes, wrap: 0 }
    }

    fn by_remainders(modulus: Modulus, depth: usize) -> Self {
        let moduli = coprime_moduli(modulus, depth);
        let product_without = |skipped: u64, under: Modulus| {
            let others = moduli.iter().filter(|&&other| other != skipped);
            others.fold(1, |product, &other| under.reduce(u128::from(product) * u128::from(other)))
        };
        let plane = |&q: &u64| {
            let small = Modulus::new(q);
            let inverse = small.inverse(product_without(q, small)).expect("they are coprime");
            let digits = [inverse, 1].map(|factor| Digit::residue(small, factor));
            Plane { digits, modulus: q as f64, weight: product_without(q, modulus) }
        };
        Self {
            modulus,
            planes: moduli.iter().map(plane).collect(),
            wrap: product_without(0, modulus),
        }
    }

    /// Each panel of the right factor, plane after plane.
    fn panels(
        &self,
        right: &[u64],
        width: usize,
        progress: Progress<'_>,
    ) -> Result<Buffer<PanelRow>, Interrupted> {
        let pairs = (right.len() / width).div_ceil(2);
        let mut panels = Buffer::zeroed(width.div_ceil(PANEL_WIDTH) * self.planes.len() * pairs);
        let tasks =
            panels.chunks_mut(self.planes.len() * pairs).zip(0..width.div_ceil(PANEL_WIDTH));
        progress.try_for_each(true, tasks, |(planes, panel): (&mut [PanelRow], usize)| {
            let mut residues = vec![[[0; 2]; PANEL_WIDTH]; pairs];
            for (depth, row) in right.chunks(width).enumerate() {
                let places = residues[depth / 2].iter_mut().zip(&row[panel * PANEL_WIDTH..]);
                places.for_each(|(pair, &residue)| pair[depth % 2] = residue);
            }
            for (plane, digits) in self.planes.iter().zip(planes.chunks_mut(pairs)) {
                let (residues, digits) =
                    (bytemuck::cast_slice(&residues), bytemuck::cast_slice_mut(digits));
                simd::vectorize(
                    #[inline(always)]
                    || plane.digits[1].of_each(residues, self.modulus.get(), digits),
                );
            }
            Ok(())
        })?;
        Ok(panels)
    }

    /// Some rows of the left factor, of this `depth`, times the whole of the right one.
    fn band(&self, left: &[u64], depth: usize, panels: &[PanelRow], product: &mut [u64]) {
        let (height, pairs) = ((left.len() / depth).next_multiple_of(TILE_ROWS), depth.div_ceil(2));
        let (width, panels) =
            (product.len() / (left.len() / depth), panels.chunks(self.planes.len() * pairs));
        let mut rows = vec![Pair::default(); height * pairs];
        let mut totals = vec![Totals::default(); panels.len() * height];
        for (at, plane) in self.planes.iter().enumerate() {
            simd::vectorize(
                #[inline(always)]
                || {
                    for (residues, digits) in left.chunks(depth).zip(rows.chunks_mut(pairs)) {
                        plane.digits[0].of_each(
                            residues,
                            self.modulus.get(),
                            digits.as_flattened_mut(),
                        );
                    }
                },
            );
            for (planes, totals) in panels.clone().zip(totals.chunks_mut(height)) {
                let sums = &mut [[0.0; PANEL_WIDTH]; BAND_ROWS][..height];
                add_product(&rows, &planes[at * pairs..][..pairs], sums);
                simd::vectorize(
                    #[inline(always)]
                    || {
                        for (totals, sums) in totals.iter_mut().zip(&*sums) {
                            totals.add(plane, sums);
                        }
                    },
                );
            }
        }
        for (row, entries) in product.chunks_mut(width).enumerate() {
            for (entries, totals) in
                entries.chunks_mut(PANEL_WIDTH).zip(totals[row..].iter().step_by(height))
            {
                self.finish(totals, entries);
            }
        }
    }

    fn finish(&self, Totals { low, high, turns }: &Totals, entries: &mut [u64]) {
        /// This multiple of the modulus is more than the planes can take away.
        const OFFSET_BITS: u32 = 40;
        let m = self.modulus.get();
        for (at, entry) in entries.iter_mut().enumerate() {
            let [low, high, turns] = [low, high, turns].map(|total| simd::to_integer(total[at]));
            *entry = if self.planes.len() == 1 {
                (low + (low >> 63 & m as i64)) as u64
            } else {
                let sum = (i128::from(high) << u32::BITS) + i128::from(low);
                let offset =
                    (i128::from(m) << OFFSET_BITS) - i128::from(turns) * i128::from(self.wrap);
                self.modulus.reduce((sum + offset) as u128)
            };
        }
    }
}

/// For a row of a panel: the low and the high halves of the weighted planes, and Σ y_q/q.
#[derive(Clone, Default)]
struct Totals {
    low: [f64; PANEL_WIDTH],
    high: [f64; PANEL_WIDTH],
    turns: [f64; PANEL_WIDTH],
}

impl Totals {
    #[inline(always)]
    fn add(&mut self, plane: &Plane, sums: &[f64; PANEL_WIDTH]) {
        let [low, high] = [plane.weight as u32, (plane.weight >> u32::BITS) as u32].map(f64::from);
        let reciprocal = plane.modulus.recip();
        for (at, sum) in sums.iter().enumerate() {
            let residue = sum - nearest(sum * reciprocal) * plane.modulus;
            self.low[at] += residue * low;
            self.high[at] += residue * high;
            self.turns[at] += residue * reciprocal;
        }
    }
}

/// Numbers whose product is over four times any sum of so many products of balanced residues.
fn coprime_moduli(modulus: Modulus, depth: usize) -> Vec<u64> {
    let mut needed = depth as f64 * (modulus.get() as f64).powi(2);
    let primes = (2..=2 * GREATEST_FACTOR + 1).rev().filter(|&next| word::is_prime(next));
    let is_needed = |&next: &u64| {
        needed /= next as f64;
        needed * next as f64 >= 1.0
    };
    [SHORT].into_iter().chain(primes).take_while(is_needed).collect()
}

/// `left`·`right`, where `right` has this `width`. All three lie row after row, and none is empty.
pub(super) fn product(
    modulus: Modulus,
    left: &[u64],
    right: &[u64],
    width: usize,
    progress: Progress<'_>,
) -> Result<Vec<u64>, Interrupted> {
    let depth = right.len() / width;
    assert!(depth <= MAX_DEPTH, "no dense matrix of that size fits in memory");
    let planes = Planes::new(modulus, depth);
    let panels = planes.panels(right, width, progress.at(0.0))?;
    let mut product = vec![0; left.len() / depth * width];
    let bands = left.chunks(BAND_ROWS * depth).zip(product.chunks_mut(BAND_ROWS * width));
    progress.try_for_each(true, bands, |(left, product)| {
        planes.band(left, depth, &panels, product);
        Ok(())
    })?;
    Ok(product)
}

/// What [`product`] takes on one thread, for a square right factor of this `size`.
pub(super) fn seconds(modulus: Modulus, height: f64, size: f64) -> f64 {
    /// A lane holds four times as many products as one of doubles, and its factors are in registers.
    const SHARE_OF_A_MULTIPLY_ADD: f64 = 0.15;
    const OPERATIONS_PER_DIGIT: f64 = 2.0;
    const BITS_PER_PRIME: f64 = 12.5;
    let (m, rates) = (modulus.get(), rates());
    let planes = match m {
        _ if m <= 2 * GREATEST_FACTOR + 1 || SHORT.is_multiple_of(m) => 1.0,
        ..SHORT => 2.0,
        _ if m <= (GREATEST_FACTOR + 1).pow(2) => 3.0,
        _ => ((size * (m as f64).powi(2) / SHORT as f64).log2() / BITS_PER_PRIME).ceil() + 1.0,
    };
    let products = height * size * size * SHARE_OF_A_MULTIPLY_ADD * rates.multiply_add;
    let digits = (2.0 * height + size) * size * OPERATIONS_PER_DIGIT * rates.operation;
    planes * (products + digits) + height * size * rates.word_reduction + 2.0 * rates.thread_wake
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each modulus lies at an edge of one of the schemes. Halves of it are the worst operands.
    #[test]
    fn planes_agree_with_sums_of_products_of_words() {
        let mut rng = fastrand::Rng::with_seed(27);
        let small = [2, 3, 5793, 5794, 1 << 13, 65_535, 1 << 16, 65_537, 2897 * 2897];
        let large = [2897 * 2897 + 1, 998_244_353, 1 << 32, 10u64.pow(18), u64::MAX];
        for m in small.into_iter().chain(large) {
            let modulus = Modulus::new(m);
            for (height, depth, width) in [(1, 1, 1), (50, 7, 19), (7, 601, 6)] {
                let mut entry =
                    |kind: usize| [m / 2, m - m / 2, m / 2 - m / 9, rng.u64(..m)][kind.min(3)] % m;
                let left = Vec::from_iter((0..height * depth).map(|at| entry(at / depth)));
                let right = Vec::from_iter((0..depth * width).map(|at| entry(at % width)));
                let found = product(modulus, &left, &right, width, Progress::none()).unwrap();
                for (at, found) in found.into_iter().enumerate() {
                    let pairs = left[at / width * depth..]
                        .iter()
                        .zip(right[at % width..].iter().step_by(width));
                    let terms = pairs.map(|(&a, &b)| u128::from(a) * u128::from(b) % u128::from(m));
                    assert_eq!(
                        u128::from(found),
                        terms.sum::<u128>() % u128::from(m),
                        "modulo {m}"
                    );
                }
            }
        }
    }
}
