//! Dixon's p-adic lifting (1982): a solution's digits in the base p, each from one solution modulo p.
//!
//! Every digit is put back into the equations over the integers. A first pass goes on until a random
//! combination of the unknowns looks like a fraction. The right side is then multiplied by its
//! denominator, and a second pass ends when nothing is left of it. So the answer is proved by
//! substitution, and the work follows its true length. Only the digits that are read are kept.
//! Where that length is near Hadamard's bound, the bound proves a few readings without a second pass.

use super::dense::HalfWords;
use super::elimination::Factorization;
use super::residual::Residual;
use super::{Interval, Quotient, WAY_OUT};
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
use num_traits::One;

/// A digit of a reading fits two words if the left vectors have up to so many bits.
const READER_BITS: u64 = 32;

/// So many readings cost little beside the digits themselves.
const FEW_READERS: usize = 4;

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
    let dense = factors.modulus().is_narrow().then(|| HalfWords::of(&system.matrix)).flatten();
    let lifting = Lifting { system, dense, right, factors, context };
    if lefts.bits() <= READER_BITS {
        let (readings, below) = lifting.run(&lefts)?;
        return Ok(Quotient::all_over(readings.into_iter().map(Interval::exact), below));
    }
    let mut read = Vec::from_iter(lefts.entries().map(|(_, vertex, _)| vertex));
    read.sort_unstable();
    read.dedup();
    let (unknowns, below) = lifting.run(&SparseMatrix::picking(&read, size))?;
    let term = |(vertex, entry)| {
        product(&lefts.value(entry), &unknowns[read.partition_point(|&at| at < vertex)])
    };
    let readings = (0..lefts.height()).map(|row| Interval::exact(lefts.row(row).map(term).sum()));
    Ok(Quotient::all_over(readings, below))
}

struct Lifting<'a> {
    system: &'a System,
    dense: Option<HalfWords>,
    right: usize,
    factors: &'a Factorization,
    context: &'a Context,
}

impl Lifting<'_> {
    /// What each of the `readers` makes of the solution, and the denominator of them all.
    fn run(&self, readers: &SparseMatrix) -> Result<(Vec<BigInt>, BigInt)> {
        let (prime, few) = (self.factors.modulus(), readers.height() <= FEW_READERS);
        let digits_for = |bits: u64| bits.div_ceil(prime.get().ilog2().into()) as usize;
        let bound = if few { self.hadamard_bits(readers) } else { u64::MAX / 4 };
        let surely_enough = digits_for(2 * bound + 2 * u64::from(u64::BITS));
        let (mut below, mut checkpoint) = (BigInt::one(), 2);
        loop {
            let mut pass = Pass::new(self, readers, &below);
            let missing = loop {
                if pass.advance(checkpoint)? {
                    if pass.keeps_readings {
                        return Ok((pass.readings(), below));
                    }
                    break BigInt::one();
                }
                if let Some(missing) =
                    bigint::denominator_of(&value_of(&pass.combination, prime), &pass.modulus())
                {
                    break missing * spare_factors();
                }
                let next = checkpoint + checkpoint.div_ceil(4);
                checkpoint =
                    if checkpoint < surely_enough { next.min(surely_enough) } else { next };
                self.check(checkpoint, readers.height())?;
                // The first pass gives many readings only if they are whole, which long ones hardly are.
                pass.keeps_readings &= few || !below.is_one();
            };
            // A second pass would take about half as many digits again.
            let needed = digits_for(bound + missing.bits() + u64::from(u64::BITS));
            if below.is_one() && needed < checkpoint + checkpoint / 2 {
                pass.advance(needed)?;
                if let Some(numerators) = pass.times_denominator(&missing, bound) {
                    return Ok((numerators, missing));
                }
            }
            below = product(&below, &missing);
            checkpoint = checkpoint.max(2 * digits_for(below.bits()));
        }
    }

    /// By Cramer's rule, each reading is a fraction whose two parts are under 2 to this power.
    fn hadamard_bits(&self, readers: &SparseMatrix) -> u64 {
        let System { matrix, right_vectors: rights, .. } = self.system;
        let Some((words, given)) = matrix.narrow_values().zip(rights.narrow_values()) else {
            return u64::MAX / 4;
        };
        let squares = |words: &[i64]| words.iter().map(|&word| (word as f64).powi(2)).sum::<f64>();
        let mut lengths = Vec::from_iter(matrix.spans().map(|span| squares(&words[span])));
        rights
            .row(self.right)
            .for_each(|(at, entry)| lengths[at] += squares(&given[entry..=entry]));
        let bits: f64 = lengths.iter().map(|square| square.max(1.0).log2() / 2.0).sum();
        // A thousandth more covers the errors of the doubles.
        (1.001 * bits) as u64
            + 1
            + readers.bits()
            + u64::from(usize::BITS - readers.len().leading_zeros())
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

/// The digits of the solution for one multiple of the right side.
struct Pass<'a> {
    lifting: &'a Lifting<'a>,
    residual: Residual,
    /// The random weights of the unknowns, and the digits of their combination.
    weights: Vec<i64>,
    combination: Vec<i128>,
    readers: &'a SparseMatrix,
    readings: Vec<Vec<i128>>,
    keeps_readings: bool,
}

impl<'a> Pass<'a> {
    fn new(lifting: &'a Lifting<'a>, readers: &'a SparseMatrix, multiplier: &BigInt) -> Self {
        let mut rng = fastrand::Rng::with_seed(multiplier.bits());
        Self {
            lifting,
            residual: Residual::new(lifting.system, lifting.right, multiplier),
            weights: (0..lifting.system.dimension()).map(|_| rng.i32(..).into()).collect(),
            combination: Vec::new(),
            readers,
            readings: vec![Vec::new(); readers.height()],
            keeps_readings: true,
        }
    }

    /// Goes on to so many digits. It stops early, and says so, if nothing is left of the right side.
    fn advance(&mut self, count: usize) -> Result<bool> {
        let (Lifting { system, dense, factors, .. }, mut digits) =
            (self.lifting, vec![0; self.weights.len()]);
        let read_by = self.readers.narrow_values().expect("the readers are short");
        let term = |weight: i64, digit: u64| i128::from(weight) * i128::from(digit as i64);
        for done in self.combination.len()..count {
            if self.residual.is_zero() {
                return Ok(true);
            }
            pulse(done * factors.len()..(done + 1) * factors.len());
            self.residual.step(factors, (&system.matrix, dense.as_ref()), &mut digits)?;
            self.combination.push(
                self.weights.iter().zip(&digits).map(|(&weight, &digit)| term(weight, digit)).sum(),
            );
            if self.keeps_readings {
                for (row, reading) in self.readings.iter_mut().enumerate() {
                    reading.push(
                        self.readers
                            .row(row)
                            .map(|(at, entry)| term(read_by[entry], digits[at]))
                            .sum(),
                    );
                }
            }
        }
        Ok(self.residual.is_zero())
    }

    fn modulus(&self) -> BigInt {
        bigint::power(&self.lifting.factors.modulus().get().into(), self.combination.len() as u64)
    }

    fn readings(&self) -> Vec<BigInt> {
        const THREADS_FROM_DIGITS: usize = 1 << 12;
        let is_long = self.readings.len() * self.combination.len() > THREADS_FROM_DIGITS;
        threads::map(is_long, self.readings.len(), |at| {
            value_of(&self.readings[at], self.lifting.factors.modulus())
        })
    }

    /// The numerators of the readings over a denominator, if Hadamard's `bound` proves them.
    ///
    /// Two fractions with the same residue are equal if their cross products are under half the modulus.
    fn times_denominator(&self, below: &BigInt, bound: u64) -> Option<Vec<BigInt>> {
        let modulus = self.modulus();
        let is_short = |part: &BigInt| part.bits() + bound + 2 < modulus.bits();
        let numerator = |reading: BigInt| {
            let rest = bigint::div_rem(&product(&reading, below), &modulus).1;
            [&rest - &modulus, &rest + &modulus, rest].into_iter().find(is_short)
        };
        self.readings()
            .into_iter()
            .map(numerator)
            .collect::<Option<_>>()
            .filter(|_| is_short(below))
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
    let base = bigint::power(&prime.get().into(), HORNER_DIGITS as u64);
    bigint::from_digits(digits.chunks(HORNER_DIGITS).map(horner).collect(), base)
}
