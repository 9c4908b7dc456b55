//! One step of a lifting: the next digit of each unknown, and its substitution into the equations.

use super::dense::HalfWords;
use super::elimination::Factorization;
use super::failed_substitution;
use crate::Result;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::ring::bigint::product;
use crate::ring::word::Modulus;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// With rows up to this sum, a residual fits two words.
const NARROW_NORM: f64 = (1u64 << 62) as f64;

/// A residual then has no more bits than this.
const RESIDUAL_BITS: u32 = 65;
const THREADS_FROM_ENTRIES: usize = 1 << 15;

/// What is left of the right side, over the power of the prime that the digits so far have used.
pub(super) enum Residual {
    /// The right side is still to be added, `multiplier` times.
    Narrow {
        left: Vec<i128>,
        right: Vec<(usize, i64)>,
        multiplier: BigInt,
    },
    Wide(Vec<BigInt>),
}

impl Residual {
    pub(super) fn new(system: &System, right: usize, multiplier: &BigInt) -> Self {
        let (rights, size) = (&system.right_vectors, system.dimension());
        let is_narrow = system.matrix.narrow_norm().is_some_and(|norm| norm < NARROW_NORM);
        if let Some(words) = rights.narrow_values().filter(|_| is_narrow) {
            let right = rights.row(right).map(|(at, entry)| (at, words[entry])).collect();
            return Self::Narrow { left: vec![0; size], right, multiplier: multiplier.clone() };
        }
        let mut left = vec![BigInt::ZERO; size];
        rights
            .row(right)
            .for_each(|(at, entry)| left[at] = product(&rights.value(entry), multiplier));
        Self::Wide(left)
    }

    pub(super) fn is_zero(&self) -> bool {
        match self {
            Self::Narrow { left, multiplier, .. } => {
                multiplier.is_zero() && left.iter().all(Zero::is_zero)
            }
            Self::Wide(left) => left.iter().all(Zero::is_zero),
        }
    }

    /// Finds the next digit of each unknown, of either sign and in two's complement, and takes it off.
    ///
    /// The matrix may come in half words too, if the prime is narrow.
    pub(super) fn step(
        &mut self,
        factors: &Factorization,
        (matrix, dense): (&SparseMatrix, Option<&HalfWords>),
        digits: &mut [u64],
    ) -> Result<()> {
        let prime = factors.modulus();
        match self {
            Self::Narrow { left, right, multiplier } => {
                // This multiple of the prime outweighs any residual.
                let offset = i128::from(prime.get()) << (RESIDUAL_BITS - prime.get().ilog2());
                for (digit, left) in digits.iter_mut().zip(&*left) {
                    *digit = prime.reduce((left + offset) as u128);
                }
                if !multiplier.is_zero() {
                    let (higher, lowest) = multiplier.div_rem(&prime.get().into());
                    let lowest = lowest.to_u64().expect("it is a residue");
                    *multiplier = higher;
                    for &(at, value) in &*right {
                        left[at] += i128::from(lowest) * i128::from(value);
                        digits[at] = prime.add(digits[at], prime.mul(prime.of_i64(value), lowest));
                    }
                }
            }
            Self::Wide(left) => {
                digits.iter_mut().zip(&*left).for_each(|(digit, left)| *digit = prime.of_big(left))
            }
        }
        factors.solve(digits);
        digits.iter_mut().for_each(|digit| *digit = prime.balanced(*digit) as u64);
        let is_divisible = match self {
            Self::Narrow { left, .. } => {
                let parallel = matrix.len() >= THREADS_FROM_ENTRIES;
                if let Some(dense) = dense {
                    let digits = Vec::from_iter(digits.iter().map(|&digit| digit as i32));
                    subtract_narrow(
                        left,
                        |row| dense.row_times(row, &digits).into(),
                        prime,
                        parallel,
                    )
                } else {
                    let values = matrix.narrow_values().expect("the matrix is narrow");
                    let term = |(&at, &value): (&u32, &i64)| {
                        i128::from(value) * i128::from(digits[at as usize] as i64)
                    };
                    let row_times = |row| {
                        matrix.columns(row).iter().zip(&values[matrix.span(row)]).map(term).sum()
                    };
                    subtract_narrow(left, row_times, prime, parallel)
                }
            }
            Self::Wide(left) => left.iter_mut().enumerate().all(|(row, left)| {
                matrix
                    .row(row)
                    .for_each(|(at, entry)| *left -= matrix.value(entry) * digits[at] as i64);
                let (quotient, rest) = left.div_rem(&prime.get().into());
                *left = quotient;
                rest.is_zero()
            }),
        };
        if is_divisible { Ok(()) } else { Err(failed_substitution()) }
    }
}

/// Takes each row's product from `left` and divides by the prime. It says whether that left no remainder.
fn subtract_narrow(
    left: &mut [i128],
    row_times: impl Fn(usize) -> i128 + Sync,
    prime: Modulus,
    parallel: bool,
) -> bool {
    let odd = i128::from(prime.get());
    // Newton's steps double the correct bits of the inverse modulo 2¹²⁸, from three.
    let inverse = (0..6).fold(odd, |x, _| x.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(x))));
    let subtract = |left: &mut [i128], first: usize| {
        let mut sizes = 0;
        for (left, row) in left.iter_mut().zip(first..) {
            *left = (*left - row_times(row)).wrapping_mul(inverse);
            sizes |= left.unsigned_abs();
        }
        sizes
    };
    let half = left.len() / 2;
    let (upper, lower) = left.split_at_mut(half);
    let sizes = threads::join(parallel, || subtract(upper, 0), || subtract(lower, half));
    // Only the true quotient is so short that its product with the prime does not wrap.
    (sizes.0 | sizes.1) >> RESIDUAL_BITS == 0
}
