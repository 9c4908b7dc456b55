//! Residue matrices cut into upright strips, and the one kernel that works on them.
//!
//! Products, Krylov steps and triangular solves are all sums of multiples of rows. Within a strip
//! such a sum stays in registers and is reduced once, and the strip stays in the first cache.

use crate::machine::simd::{self, ROUNDER};
use crate::ring::word::{Modulus, WideSum, narrow_product, narrow_residue};

/// The columns of a strip: four AVX2 registers of sums.
pub(super) const WIDTH: usize = 16;

/// One row of one strip, aligned so that no load straddles two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Piece(pub(super) [u64; WIDTH]);

impl Piece {
    /// Up to [`WIDTH`] entries, padded with zeros.
    pub(super) fn of(entries: &[u64]) -> Self {
        let mut piece = Self::default();
        piece.0[..entries.len()].copy_from_slice(entries);
        piece
    }
}

/// Σ factors\[i\] * pieces\[i\], as far as the shorter slice goes.
pub(super) fn combine(factors: &[u64], pieces: &[Piece], modulus: Modulus) -> Piece {
    if modulus.is_narrow() && pieces.len() < 1 << 19 {
        return simd::vectorize(
            #[inline(always)]
            || combine_narrow(factors, pieces, modulus),
        );
    }
    let mut combined = Piece::default();
    for column in (0..WIDTH).step_by(2) {
        let mut sums = [WideSum::default(); 2];
        for (&factor, piece) in factors.iter().zip(pieces) {
            sums[0].add_product(factor, piece.0[column]);
            sums[1].add_product(factor, piece.0[column + 1]);
        }
        combined.0[column..column + 2].copy_from_slice(&sums.map(|sum| sum.residue(modulus)));
    }
    combined
}

#[inline(always)]
fn combine_narrow(factors: &[u64], pieces: &[Piece], modulus: Modulus) -> Piece {
    const LOW_HALF: u64 = u32::MAX as u64;
    // This many products can be added to half a word without overflow.
    let batch = (u64::MAX - LOW_HALF) / (modulus.get() - 1).pow(2).max(1);
    let (mut low, mut high, mut room) = ([0u64; WIDTH], [0u64; WIDTH], batch);
    // Counting down in one loop makes the compiler put columns in its lanes, and not rows.
    for (&factor, piece) in factors.iter().zip(pieces) {
        for (sum, &entry) in low.iter_mut().zip(&piece.0) {
            *sum = sum.wrapping_add(narrow_product(factor, entry));
        }
        room -= 1;
        if room == 0 {
            for (low, high) in low.iter_mut().zip(&mut high) {
                (*low, *high) = (*low & LOW_HALF, high.wrapping_add(*low >> 32));
            }
            room = batch;
        }
    }
    // Exact under 2^51, which the high halves of fewer than 2^19 rows cannot reach.
    let float = |word: u64| f64::from_bits(ROUNDER.to_bits().wrapping_add(word)) - ROUNDER;
    let mut combined = Piece::default();
    for ((residue, low), high) in combined.0.iter_mut().zip(low).zip(high) {
        let high = float(high.wrapping_add(low >> 32)) * (1u64 << 32) as f64;
        *residue = narrow_residue(high, float(low & LOW_HALF), modulus.get() as f64);
    }
    combined
}

/// A matrix as its strips, from left to right.
pub(super) struct Strips {
    pub(super) strips: Vec<Vec<Piece>>,
    width: usize,
}

impl Strips {
    pub(super) fn zero(height: usize, width: usize) -> Self {
        Self { strips: vec![vec![Piece::default(); height]; width.div_ceil(WIDTH)], width }
    }

    /// The matrix whose rows, of a `width` of 1 or more, lie one after another in `entries`.
    pub(super) fn of_rows(entries: &[u64], width: usize) -> Self {
        let mut matrix = Self::zero(entries.len() / width, width);
        entries.chunks(width).enumerate().for_each(|(index, row)| matrix.set_row(index, row));
        matrix
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn set_row(&mut self, index: usize, row: &[u64]) {
        for (strip, entries) in self.strips.iter_mut().zip(row.chunks(WIDTH)) {
            strip[index] = Piece::of(entries);
        }
    }

    /// The rows, one after another.
    pub(super) fn to_rows(&self) -> Vec<u64> {
        let height = self.strips[0].len();
        let mut entries = Vec::with_capacity(height * self.width + WIDTH);
        for row in 0..height {
            self.strips.iter().for_each(|strip| entries.extend_from_slice(&strip[row].0));
            entries.truncate((row + 1) * self.width);
        }
        entries
    }

    /// A row vector times this matrix.
    pub(super) fn times(&self, row: &[u64], modulus: Modulus) -> Vec<u64> {
        let mut product = Vec::with_capacity(self.width + WIDTH);
        self.strips.iter().for_each(|strip| product.extend(combine(row, strip, modulus).0));
        product.truncate(self.width);
        product
    }
}

/// The least number of items in a rayon task, when each costs this many products.
pub(super) fn grain(products: usize) -> usize {
    const WORTH_A_TASK: usize = 200_000;
    WORTH_A_TASK.div_ceil(products.max(1))
}
