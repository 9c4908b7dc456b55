//! Dixon's p-adic lifting (1982): a solution's digits in the base p, each from one solution modulo p.
//!
//! Every digit is put back into the equations over the integers. A first pass goes on until a random
//! combination of the unknowns looks like a fraction. The right side is then multiplied by its
//! denominator, and a second pass ends when nothing is left of it. So the answer is proved by
//! substitution, and the work follows its true length. Only the digits that are read are kept.

use super::elimination::Factorization;
use super::{Interval, Quotient, WAY_OUT, failed_substitution};
use crate::machine::cost::Cost;
use crate::machine::heartbeat::pulse;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::ring::bigint::{self, product};
use crate::ring::word::Modulus;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// A digit of a reading fits two words if the left vectors have up to so many bits.
const READER_BITS: u64 = 32;

/// With rows up to this sum, a residual fits two words.
const NARROW_NORM: f64 = (1u64 << 62) as f64;

/// The readings of one right vector.
pub(super) fn solve(
    system: &System,
    right: usize,
    factors: &Factorization,
    context: &Context,
) -> Result<Vec<Quotient>> {
    let (size, rows) =
        (system.dimension(), Vec::from_iter(system.lefts_of(right).map(|at| at as u32)));
    let lefts = system.left_vectors.selected(&rows, size, Some);
    if lefts.bits() <= READER_BITS {
        let (readings, below) = Lifting { system, right, factors, context }.run(&lefts)?;
        return Ok(Quotient::all_over(readings.into_iter().map(Interval::exact), below));
    }
    let mut read = Vec::from_iter(lefts.entries().map(|(_, vertex, _)| vertex));
    read.sort_unstable();
    read.dedup();
    let (unknowns, below) =
        Lifting { system, right, factors, context }.run(&SparseMatrix::picking(&read, size))?;
    let term = |(vertex, entry)| {
        product(&lefts.value(entry), &unknowns[read.partition_point(|&at| at < vertex)])
    };
    let readings = (0..lefts.height()).map(|row| Interval::exact(lefts.row(row).map(term).sum()));
    Ok(Quotient::all_over(readings, below))
}

struct Lifting<'a> {
    system: &'a System,
    right: usize,
    factors: &'a Factorization,
    context: &'a Context,
}

impl Lifting<'_> {
    /// What each of the `readers` makes of the solution, and the denominator of them all.
    fn run(&self, readers: &SparseMatrix) -> Result<(Vec<BigInt>, BigInt)> {
        let (prime, size) = (self.factors.modulus(), self.system.dimension());
        let read_by = readers.narrow_values().expect("the readers are short");
        let mut rng = fastrand::Rng::with_seed(prime.get());
        let (mut below, mut checkpoint, mut keeps_readings) = (BigInt::from(1), 2, true);
        loop {
            let weights = Vec::from_iter((0..size).map(|_| i64::from(rng.i32(..))));
            let (mut residual, mut digits) = (Residual::new(self, &below), vec![0; size]);
            let (mut combination, mut readings) = (Vec::new(), vec![Vec::new(); readers.height()]);
            let missing = loop {
                if residual.is_zero() && keeps_readings {
                    let is_long = readings.len() * combination.len() > 1 << 12;
                    let value = |at: usize| value_of(&readings[at], prime);
                    return Ok((threads::map(is_long, readings.len(), value), below));
                } else if residual.is_zero() {
                    break BigInt::from(1);
                }
                if combination.len() == checkpoint {
                    let modulus = bigint::power(&prime.get().into(), checkpoint as u64);
                    if let Some(missing) =
                        bigint::denominator_of(&value_of(&combination, prime), &modulus)
                    {
                        break missing * spare_factors();
                    }
                    checkpoint += checkpoint.div_ceil(4);
                    self.check(checkpoint, readers.height())?;
                    // The first pass gives an answer only if it is whole, which a long one hardly is.
                    keeps_readings &= below.bits() > 1;
                }
                pulse(
                    combination.len() * self.factors.len()
                        ..(combination.len() + 1) * self.factors.len(),
                );
                residual.step(self.factors, &self.system.matrix, &mut digits)?;
                let term = |weight: i64, digit: u64| i128::from(weight) * i128::from(digit as i64);
                combination.push(
                    weights.iter().zip(&digits).map(|(&weight, &digit)| term(weight, digit)).sum(),
                );
                for (row, reading) in readings.iter_mut().enumerate().filter(|_| keeps_readings) {
                    reading.push(
                        readers.row(row).map(|(at, entry)| term(read_by[entry], digits[at])).sum(),
                    );
                }
            };
            (below, keeps_readings) = (product(&below, &missing), true);
            checkpoint = checkpoint.max(2 + below.bits() as usize / 30);
        }
    }

    /// Refuses to go on, if a solution with so many digits in its first pass is past the limits.
    fn check(&self, digits: usize, readers: usize) -> Result<()> {
        /// Half as many digits of two words, and then the numbers that they make.
        const BYTES_PER_DIGIT: f64 = 16.0;
        let products = digits as f64 * (self.factors.len() + self.system.matrix.len()) as f64;
        let bytes = BYTES_PER_DIGIT * digits as f64 * readers as f64;
        self.context.check(&Cost::serial(products * rates().word_product, bytes).into(), WAY_OUT)
    }
}

/// A random combination may cancel a small prime from the denominator. These make up for that.
fn spare_factors() -> BigInt {
    BigInt::from((1..=64u128).fold(1, |multiple, next| next.lcm(&multiple))).pow(2)
}

/// The number with these digits in the base `prime`, lowest first.
fn value_of(digits: &[i128], prime: Modulus) -> BigInt {
    const HORNER_DIGITS: usize = 64;
    let horner = |digits: &[i128]| {
        digits.iter().rfold(BigInt::ZERO, |sum, &digit| sum * prime.get() + digit)
    };
    if digits.len() <= HORNER_DIGITS {
        return horner(digits);
    }
    let mut parts = Vec::from_iter(digits.chunks(HORNER_DIGITS).map(horner));
    let mut base = bigint::power(&prime.get().into(), HORNER_DIGITS as u64);
    loop {
        let join = |pair: &[BigInt]| {
            pair.get(1).map_or(BigInt::ZERO, |high| product(high, &base)) + &pair[0]
        };
        parts = parts.chunks(2).map(join).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        base = product(&base, &base);
    }
}

/// What is left of the right side, over the power of the prime that the digits so far have used.
enum Residual {
    /// The right side is still to be added, `multiplier` times.
    Narrow {
        left: Vec<i128>,
        right: Vec<(usize, i64)>,
        multiplier: BigInt,
    },
    Wide(Vec<BigInt>),
}

impl Residual {
    fn new(Lifting { system, right, .. }: &Lifting<'_>, multiplier: &BigInt) -> Self {
        let (rights, size) = (&system.right_vectors, system.dimension());
        let is_narrow = system.matrix.narrow_norm().is_some_and(|norm| norm < NARROW_NORM);
        if let Some(words) = rights.narrow_values().filter(|_| is_narrow) {
            let right = rights.row(*right).map(|(at, entry)| (at, words[entry])).collect();
            return Self::Narrow { left: vec![0; size], right, multiplier: multiplier.clone() };
        }
        let mut left = vec![BigInt::ZERO; size];
        rights
            .row(*right)
            .for_each(|(at, entry)| left[at] = product(&rights.value(entry), multiplier));
        Self::Wide(left)
    }

    fn is_zero(&self) -> bool {
        match self {
            Self::Narrow { left, multiplier, .. } => {
                multiplier.is_zero() && left.iter().all(Zero::is_zero)
            }
            Self::Wide(left) => left.iter().all(Zero::is_zero),
        }
    }

    /// Finds the next digit of each unknown, of either sign and in two's complement, and takes it off.
    fn step(
        &mut self,
        factors: &Factorization,
        matrix: &SparseMatrix,
        digits: &mut [u64],
    ) -> Result<()> {
        let prime = factors.modulus();
        match self {
            Self::Narrow { left, right, multiplier } => {
                // A residual is under 2⁶⁵ in size, and so under this multiple of the prime.
                let offset = i128::from(prime.get()) << 4;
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
            Self::Narrow { left, .. } => subtract_narrow(left, matrix, digits, prime),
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

/// Takes `matrix`·`digits` from `left` and divides by the prime. It says whether that left no remainder.
fn subtract_narrow(
    left: &mut [i128],
    matrix: &SparseMatrix,
    digits: &[u64],
    prime: Modulus,
) -> bool {
    let (values, odd) =
        (matrix.narrow_values().expect("the matrix is narrow"), i128::from(prime.get()));
    // Newton's steps double the correct bits of the inverse modulo 2¹²⁸, from three.
    let inverse = (0..6).fold(odd, |x, _| x.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(x))));
    let mut sizes = 0;
    for (row, left) in left.iter_mut().enumerate() {
        let terms = matrix.columns(row).iter().zip(&values[matrix.span(row)]);
        let taken: i128 = terms
            .map(|(&at, &value)| i128::from(value) * i128::from(digits[at as usize] as i64))
            .sum();
        *left = (*left - taken).wrapping_mul(inverse);
        sizes |= left.unsigned_abs();
    }
    // Only the true quotient is so short that its product with the prime does not wrap.
    sizes >> 65 == 0
}
