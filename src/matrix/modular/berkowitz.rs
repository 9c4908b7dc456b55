//! Powers of small matrices modulo a word, on the stack.
//!
//! Berkowitz's method gives the characteristic polynomial m with no division, so any modulus will
//! do. The exponent then costs 3n²/2 products a bit, for xᵉ modulo m, and Horner's rule n⁴ once.

use crate::ring::word::{Modulus, WideSum};
use num_bigint::BigUint;

/// The most rows that [`power`] takes.
pub(crate) const MOST_ROWS: usize = 12;

/// Raises the matrix with these residues, in either order, to a power of one or more.
pub(crate) fn power(entries: &mut [u64], size: usize, exponent: &BigUint, modulus: Modulus) {
    match Lazy::new(modulus) {
        Some(lazy) => padded(entries, size, exponent, lazy),
        None => padded(entries, size, exponent, modulus),
    }
}

/// Rows and columns of zeros change no power but the zeroth, so a few sizes serve for all.
fn padded(entries: &mut [u64], size: usize, exponent: &BigUint, ring: impl Sums) {
    match size {
        ..=2 => raise::<2>(entries, size, exponent, ring),
        3 => raise::<3>(entries, size, exponent, ring),
        4 => raise::<4>(entries, size, exponent, ring),
        5..=6 => raise::<6>(entries, size, exponent, ring),
        7..=8 => raise::<8>(entries, size, exponent, ring),
        _ => raise::<MOST_ROWS>(entries, size, exponent, ring),
    }
}

/// Sums of a residue and up to [`MOST_ROWS`] products.
trait Sums: Copy {
    fn modulus(self) -> Modulus;

    fn sum(self, start: u64, pairs: impl Iterator<Item = (u64, u64)>) -> u64;
}

impl Sums for Modulus {
    fn modulus(self) -> Modulus {
        self
    }

    #[inline(always)]
    fn sum(self, start: u64, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
        let mut sum = WideSum::default();
        sum.add_product(start, 1);
        pairs.for_each(|(a, b)| sum.add_product(a, b));
        sum.residue(self)
    }
}

/// A modulus so small that a whole sum fits one word, which Barrett's method then reduces.
#[derive(Clone, Copy)]
struct Lazy {
    modulus: Modulus,
    /// (2^64 − 1)/M, rounded down, so that a quotient is at most one short.
    reciprocal: u64,
}

impl Lazy {
    fn new(modulus: Modulus) -> Option<Self> {
        let fits = modulus.get() <= (u64::MAX / (MOST_ROWS as u64 + 1)).isqrt();
        fits.then(|| Self { modulus, reciprocal: u64::MAX / modulus.get() })
    }
}

impl Sums for Lazy {
    fn modulus(self) -> Modulus {
        self.modulus
    }

    #[inline(always)]
    fn sum(self, start: u64, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
        let sum = pairs.fold(start, |sum, (a, b)| sum + a * b);
        let quotient = ((u128::from(sum) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = sum - quotient * self.modulus.get();
        rest.min(rest.wrapping_sub(self.modulus.get()))
    }
}

fn raise<const N: usize>(entries: &mut [u64], size: usize, exponent: &BigUint, ring: impl Sums) {
    let mut a = [[0; N]; N];
    for (row, entries) in a.iter_mut().zip(entries.chunks(size)) {
        row[..size].copy_from_slice(entries);
    }
    let r = power_of_x(exponent, nth_power_of_x(&a, ring), ring);
    for (i, target) in entries.chunks_mut(size).enumerate() {
        let mut row = [0; N];
        row[i] = r[N - 1];
        for &coefficient in r[..N - 1].iter().rev() {
            let diagonal = |j: usize| if i == j { coefficient } else { 0 };
            row = std::array::from_fn(|j| ring.sum(diagonal(j), (0..N).map(|k| (row[k], a[k][j]))));
        }
        target.copy_from_slice(&row[..size]);
    }
}

/// x^N modulo the characteristic polynomial, which is built up one row and column at a time.
fn nth_power_of_x<const N: usize>(a: &[[u64; N]; N], ring: impl Sums) -> [u64; N] {
    // The leading block's polynomial is x^k − tail[0]·x^(k−1) − tail[1]·x^(k−2) − ..
    let mut tail = [0; N];
    for k in 0..N {
        let (mut column, mut walks) = (a.map(|row| row[k]), [0; N]);
        walks[0] = a[k][k];
        for walk in &mut walks[1..=k] {
            let before = column;
            for (entry, row) in column.iter_mut().zip(&a[..=k]) {
                *entry = ring.sum(0, (0..k).map(|j| (row[j], before[j])));
            }
            *walk = column[k];
        }
        for at in (0..=k).rev() {
            let crossed = ring.sum(0, (0..at).map(|j| (tail[j], walks[at - 1 - j])));
            tail[at] = ring.modulus().sub(ring.modulus().add(tail[at], walks[at]), crossed);
        }
    }
    tail.reverse();
    tail
}

/// x to a power of one or more, modulo the polynomial that makes x^N equal to `nth`.
fn power_of_x<const N: usize>(exponent: &BigUint, nth: [u64; N], ring: impl Sums) -> [u64; N] {
    let mut higher = [nth; N];
    for k in 1..N {
        let last = higher[k - 1];
        let shifted = |j: usize| if j == 0 { 0 } else { last[j - 1] };
        higher[k] =
            std::array::from_fn(|j| ring.sum(shifted(j), [(last[N - 1], nth[j])].into_iter()));
    }
    let mut r = [0; N];
    r[1] = ring.modulus().one();
    for bit in (0..exponent.bits() - 1).rev() {
        // The square, times x if the bit is set.
        let (mut square, shift) = ([[0; N]; 2], usize::from(exponent.bit(bit)));
        for at in 0..2 * N - 1 {
            let terms = (at + 1).saturating_sub(N)..N.min(at + 1);
            square.as_flattened_mut()[at + shift] = ring.sum(0, terms.map(|j| (r[j], r[at - j])));
        }
        let [low, high] = square;
        for (j, coefficient) in r.iter_mut().enumerate() {
            *coefficient = ring.sum(low[j], (0..N).map(|k| (high[k], higher[k][j])));
        }
    }
    r
}
