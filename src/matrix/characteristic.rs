//! The characteristic and minimal polynomials of a square matrix, exactly or under any modulus.
//!
//! Exact ones are found modulo primes, in cubic time each, until the primes' product passes a bound
//! that proves the result. The characteristic polynomial's coefficients are sums of minors, so they
//! are at most ∏(1 + ‖row‖₂) by Hadamard. A candidate minimal m has m(A) = 0 modulo each prime used,
//! and no entry of m(A) exceeds Σ |m\[i\]| ‖A‖ⁱ. Polynomials have their constant term first.

use super::bits::BitMatrix;
use super::modular::{self, Images, ModularScalars, Narrow, Operator, on_scalars};
use super::sparse::{SparseMatrix, Values};
use super::{berkowitz, chinese};
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::polynomial::lift;
use crate::progress::Progress;
use crate::ring::word::{self, Modulus, NARROW_PRIME_BITS};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

/// det(xI − A), over the integers or modulo any positive number.
pub(crate) fn characteristic(
    matrix: &SparseMatrix,
    modulus: Option<&BigInt>,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    match modulus.map(|modulus| (modulus.to_u8(), modulus)) {
        Some((Some(1), _)) => Ok(vec![BigInt::ZERO; matrix.height() + 1]),
        _ if matrix.height() == 0 => Ok(vec![1.into()]),
        Some((Some(2), _)) => Ok(BitMatrix::transpose_of(matrix).characteristic(progress)?),
        Some((_, modulus)) => on_scalars!(modulus, |ring| {
            let operator = Operator::transpose_of(ring, matrix);
            Ok(ring.integers(&modular::characteristic(ring, &operator, progress)?))
        }),
        None if suits_berkowitz(matrix) => Ok(berkowitz::characteristic(matrix, progress)?),
        None => exact_characteristic(&Images::new(matrix), Bounds::of(matrix), None, progress),
    }
}

/// `first` is the image modulo the first prime, if that is known.
fn exact_characteristic(
    matrix: &Images<'_>,
    bounds: Bounds,
    first: Option<Vec<u32>>,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    /// The primes' product must be four times any coefficient.
    const SPARE_BITS: f64 = 2.01;
    let (mut primes, mut bits) = (Vec::new(), 0.0);
    let mut supply = word::narrow_primes();
    while bits < bounds.minor_bits + SPARE_BITS {
        progress.report(0.0)?;
        let prime = supply
            .next()
            .ok_or_else(|| Error::limit("the coefficients are too long to be found from primes"))?;
        bits += (prime.get() as f64).log2();
        primes.push(prime);
    }
    let mut images = vec![Vec::new(); primes.len()];
    let known = usize::from(first.is_some());
    images[0] = first.unwrap_or_default();
    let (share, tasks) = (0.9 / primes.len() as f64, images.iter_mut().enumerate().skip(known));
    let parallel = primes.len() as f64 * matrix.image_cost().seconds > 2.0 * rates().thread_wake;
    progress.part(0.0, 0.9).try_for_each(parallel, tasks, |(at, image)| {
        let (ring, part) = (Narrow::new(primes[at]), progress.part(at as f64 * share, share));
        *image = modular::characteristic(&ring, &matrix.modulo(&ring), part)?;
        Ok(())
    })?;
    Ok(chinese::integers(&primes, &images, progress.part(0.9, 0.1))?)
}

/// The monic m of least degree with m(A) = 0, over the integers or modulo a prime.
pub(crate) fn minimal(
    matrix: &SparseMatrix,
    prime: Option<&BigInt>,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    match prime {
        _ if matrix.height() == 0 => Ok(vec![1.into()]),
        Some(prime) => on_scalars!(prime, |ring| {
            let operator = Operator::transpose_of(ring, matrix);
            Ok(ring.integers(&modular::minimal(ring, &operator, progress)?))
        }),
        None => exact_minimal(matrix, progress),
    }
}

fn exact_minimal(matrix: &SparseMatrix, progress: Progress<'_>) -> Result<Vec<BigInt>> {
    let (images, bounds) = (Images::new(matrix), Bounds::of(matrix));
    let image = |prime: Modulus| {
        let ring = Narrow::new(prime);
        modular::minimal(&ring, &images.modulo(&ring), progress.at(0.0))
    };
    let first_prime = word::narrow_primes().next().expect("there are millions");
    let first = image(first_prime)?;
    if first.len() > matrix.height() {
        // No prime raises the degree, so this is the characteristic polynomial.
        if suits_berkowitz(matrix) {
            return Ok(berkowitz::characteristic(matrix, progress)?);
        }
        return exact_characteristic(&images, bounds, Some(first), progress);
    }
    let image = |prime: Modulus| {
        let found = if prime == first_prime { first.clone() } else { image(prime)? };
        Ok(found.into_iter().map(u64::from).collect())
    };
    lift::lift_until(word::narrow_primes(), image, |joined| {
        const SPARE_BITS: f64 = 3.0;
        let share =
            joined.product.bits() as f64 / (bounds.value_bits(&joined.coefficients) + SPARE_BITS);
        progress.report(share)?;
        Ok(share >= 1.0)
    })
}

/// What [`characteristic`] takes. For most matrices, [`minimal`] takes the same.
pub(crate) fn cost(matrix: &SparseMatrix, modulus: Option<&BigInt>) -> Cost {
    if modulus.is_none() && suits_berkowitz(matrix) {
        berkowitz::cost(matrix)
    } else {
        modular_cost(matrix, modulus)
    }
}

/// Whether the entries are so long beside the rows that working modulo primes is the slower way.
fn suits_berkowitz(matrix: &SparseMatrix) -> bool {
    matrix.narrow_values().is_none()
        && berkowitz::cost(matrix).seconds < modular_cost(matrix, None).seconds
}

fn modular_cost(matrix: &SparseMatrix, modulus: Option<&BigInt>) -> Cost {
    const ALLOCATIONS_PER_IMAGE: f64 = 150.0;
    /// Testing the candidates for one narrow prime takes about this many modular products.
    const PRIMALITY_PRODUCTS: f64 = 500.0;
    let size = matrix.height() as f64;
    match modulus {
        Some(modulus) if modulus.to_u8() == Some(2) => BitMatrix::cost(matrix.height()),
        Some(modulus) => on_scalars!(modulus, |ring| modular::basis_cost(ring, matrix)),
        None => {
            let primes = (likely_bits(matrix) / (NARROW_PRIME_BITS + 1) as f64).ceil().max(1.0);
            let image = Images::cost_of_one(matrix);
            let a_residue = rates().allocation * (2.0 + primes.log2());
            let held = primes.min(threads::usable() as f64) * image.bytes
                + 2.0 * WORD_BYTES * size * primes;
            let limbs = matrix.len() as f64 * matrix.bits() as f64 / 4.0;
            let a_prime =
                ALLOCATIONS_PER_IMAGE * rates().allocation + image.seconds + size * a_residue;
            let finding = primes * PRIMALITY_PRODUCTS * rates().word_reduction;
            Cost::serial(finding, 0.0) + Cost::shared(primes * a_prime, primes, held + limbs)
        }
    }
}

/// About Hadamard's bound, in bits, with no pass over the entries.
pub(crate) fn likely_bits(matrix: &SparseMatrix) -> f64 {
    let degree = matrix.len() as f64 / matrix.height().max(1) as f64;
    let a_row = (matrix.bits() as f64 - 1.0).max(0.0) + (1.0 + degree.sqrt()).log2();
    matrix.height().min(matrix.len()) as f64 * a_row
}

/// Base-2 logarithms of bounds.
#[derive(Clone, Copy, Default)]
struct Bounds {
    /// On any coefficient of the characteristic polynomial.
    minor_bits: f64,
    /// On any row's sum of sizes.
    norm_bits: f64,
}

impl Bounds {
    fn of(matrix: &SparseMatrix) -> Self {
        /// Far more than rounding can take from a row's sum of under 2^32 doubles, or its logarithm.
        const SLACK_BITS: f64 = 1e-5;
        let mut bounds = Self::default();
        for row in 0..matrix.height() {
            let (sizes, shift): (Vec<f64>, u64) = match matrix.values() {
                Values::Narrow(values) => {
                    (matrix.span(row).map(|entry| values[entry].unsigned_abs() as f64).collect(), 0)
                }
                Values::Wide(values) => {
                    let values = &values[matrix.span(row)];
                    let shift = lift::most_bits(values).saturating_sub(u64::BITS.into());
                    let top =
                        |value: &BigInt| (value.abs() >> shift).to_f64().expect("it fits a word");
                    (values.iter().map(|value| top(value) + f64::from(shift > 0)).collect(), shift)
                }
            };
            let squares: f64 = sizes.iter().map(|size| size * size).sum();
            let length = squares.log2() / 2.0 + shift as f64;
            bounds.minor_bits +=
                length.max(0.0) + (1.0 + (-length.abs()).exp2()).log2() + SLACK_BITS;
            let sum = sizes.iter().sum::<f64>().log2() + shift as f64 + SLACK_BITS;
            bounds.norm_bits = bounds.norm_bits.max(sum);
        }
        bounds
    }

    /// On any entry of m(A).
    fn value_bits(self, m: &[BigInt]) -> f64 {
        let terms = m.iter().enumerate().map(|(i, c)| c.bits() as f64 + i as f64 * self.norm_bits);
        terms.fold(0.0, f64::max) + (m.len() as f64).log2()
    }
}
