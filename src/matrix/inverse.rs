//! The inverse of a matrix, by Gauss–Jordan elimination.
//!
//! Over the integers, the adjugate and the determinant are found modulo primes until the primes'
//! product passes twice Hadamard's bound, which proves them. A prime that divides the determinant is
//! passed over, and once those primes pass the bound, the determinant is proved to be zero.

use super::sparse::SparseMatrix;
use crate::machine::cost::{Cost, WORD_BITS, WORD_BYTES};
use crate::machine::heartbeat::pulse;
use crate::machine::rates::rates;
use crate::machine::{simd, threads};
use crate::progress::{Interrupted, Progress};
use crate::rational::log2_of_size;
use crate::ring::bigint::{self, gcd};
use crate::ring::natural::sum_of_multiples;
use crate::ring::word::{self, Modulus, NARROW_PRIME_BITS, narrow_product};
use crate::ring::{Ring, WideResidues};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// On fewer rows than this, eliminating over the integers is always as quick.
const PRIMES_FROM_ROWS: usize = 8;

/// An elimination on fewer rows than this is not worth a thread.
const THREADS_FROM_ROWS: usize = 24;

/// Each logarithm is moved this far to the safe side, which covers the doubles' errors.
const SLACK_BITS: f64 = 1e-6;

/// The inverse is `entries / determinant`, row by row.
pub(crate) struct Adjugate {
    pub(crate) entries: Vec<BigInt>,
    pub(crate) determinant: BigInt,
}

/// A b such that no minor of the matrix reaches 2ᵇ in size.
pub(crate) fn minor_bits(matrix: &SparseMatrix) -> f64 {
    let row_bits = |row: usize| {
        let squares: BigInt =
            matrix.span(row).map(|entry| bigint::power(&matrix.value(entry), 2)).sum();
        log2_of_size(&squares.max(1.into())) / 2.0 + SLACK_BITS
    };
    (0..matrix.height()).map(row_bits).sum()
}

/// What [`adjugate`] takes.
pub(crate) fn adjugate_cost(matrix: &SparseMatrix, bits: f64) -> Cost {
    if suits_bareiss(matrix, bits) {
        bareiss_cost(matrix, bits)
    } else {
        modular_cost(matrix, bits)
    }
}

/// Eliminating over the integers suits few rows, and long entries.
fn suits_bareiss(matrix: &SparseMatrix, bits: f64) -> bool {
    matrix.height() < PRIMES_FROM_ROWS
        || bareiss_cost(matrix, bits).seconds < modular_cost(matrix, bits).seconds
}

fn bareiss_cost(matrix: &SparseMatrix, bits: f64) -> Cost {
    /// Two products and a division, of minors that have half the rows on average.
    const PRODUCTS_PER_STEP: f64 = 8.0;
    let (size, step) = (matrix.height() as f64, bigint::product_seconds(bits / 2.0, bits / 2.0));
    Cost::serial(
        size.powi(3) * PRODUCTS_PER_STEP * step,
        4.0 * WORD_BYTES * size * size * (bits / WORD_BITS + 1.0),
    )
}

fn modular_cost(matrix: &SparseMatrix, bits: f64) -> Cost {
    const BYTES_PER_ENTRY: f64 = 100.0;
    const BYTES_PER_RESIDUE: f64 = 4.0;
    let (size, rates) = (matrix.height() as f64, rates());
    let (primes, words) = ((bits / NARROW_PRIME_BITS as f64).ceil(), bits / WORD_BITS + 1.0);
    let reading = matrix.len() as f64 * (matrix.bits() / 64 + 1) as f64 * rates.word_reduction;
    let eliminating =
        size.powi(3) * rates.operation / 2.0 + 3.0 * size * size * rates.word_reduction;
    let joining = size * size * words * rates.word_product;
    let an_entry = BYTES_PER_RESIDUE * primes + 3.0 * WORD_BYTES * words + BYTES_PER_ENTRY;
    let bytes = size * size * an_entry + WORD_BYTES * primes * words;
    Cost::shared(primes * (reading + eliminating + joining), primes, bytes)
}

/// The adjugate and the determinant, or both negated, unless that is zero. `bits` is from [`minor_bits`].
pub(crate) fn adjugate(
    matrix: &SparseMatrix,
    bits: f64,
    progress: Progress<'_>,
) -> Result<Option<Adjugate>, Interrupted> {
    let (size, needed) = (matrix.height(), bits + 1.0);
    if suits_bareiss(matrix, bits) {
        return bareiss(matrix, progress);
    }
    let (mut supply, mut primes, mut images) = (word::narrow_primes(), Vec::new(), Vec::new());
    let (mut lucky_bits, mut unlucky_bits) = (0.0, 0.0);
    while lucky_bits <= needed {
        if unlucky_bits > needed {
            return Ok(None);
        }
        let count =
            ((needed - f64::max(lucky_bits, unlucky_bits)) / NARROW_PRIME_BITS as f64) as usize;
        let batch: Vec<Modulus> = supply.by_ref().take(count + 1).collect();
        let found = threads::map(size >= THREADS_FROM_ROWS, batch.len(), |at| {
            let share = 1.0 / batch.len() as f64;
            adjugate_modulo(matrix, batch[at], progress.part(at as f64 * share / 2.0, share / 2.0))
        });
        for (prime, image) in batch.into_iter().zip(found) {
            // Rounding down keeps the sum under the true logarithm.
            let prime_bits = (prime.get() as f64).log2() - SLACK_BITS;
            match image? {
                None => unlucky_bits += prime_bits,
                Some(image) => {
                    lucky_bits += prime_bits;
                    primes.push(prime);
                    images.push(image);
                }
            }
        }
    }
    let mut entries = chinese_remainders(&primes, &images, size, progress.part(0.5, 0.5))?;
    let determinant = entries.pop().expect("the determinant comes last");
    Ok(Some(Adjugate { entries, determinant }))
}

/// The plain twin of [`adjugate`]. Every division is exact (Bareiss, 1968).
fn bareiss(matrix: &SparseMatrix, progress: Progress<'_>) -> Result<Option<Adjugate>, Interrupted> {
    let size = matrix.height();
    let mut rows = vec![vec![BigInt::ZERO; 2 * size]; size];
    matrix.entries().for_each(|(row, column, entry)| rows[row][column] = matrix.value(entry));
    (0..size).for_each(|at| rows[at][size + at] = BigInt::one());
    let mut determinant = BigInt::one();
    for at in 0..size {
        let Some(found) = (at..size).find(|&row| !rows[row][at].is_zero()) else { return Ok(None) };
        rows.swap(at, found);
        let pivot_row = std::mem::take(&mut rows[at]);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            for column in at + 1..2 * size {
                progress.report(at as f64 / size as f64)?;
                let minor = bigint::dot(&[
                    (&row[column], &pivot_row[at]),
                    (&-&row[at], &pivot_row[column]),
                ]);
                row[column] = bigint::quotient(&minor, &determinant);
            }
        }
        determinant = pivot_row[at].clone();
        rows[at] = pivot_row;
    }
    let entries = rows.into_iter().flat_map(|row| row.into_iter().skip(size)).collect();
    Ok(Some(Adjugate { entries, determinant }))
}

/// The adjugate row by row and then the determinant, unless that is zero. The prime is narrow.
fn adjugate_modulo(
    matrix: &SparseMatrix,
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<Option<Vec<u32>>, Interrupted> {
    let Some((inverse, determinant)) = eliminate(matrix, prime, progress)? else { return Ok(None) };
    let entries = inverse.into_iter().flatten().map(|entry| prime.mul(entry, determinant));
    Ok(Some(entries.chain([determinant]).map(|residue| residue as u32).collect()))
}

/// The rows of the inverse, and the determinant.
type Inverse = (Vec<Vec<u64>>, u64);

/// Inverts in place modulo a prime under 2^32. Products pile up unreduced while they fit a word.
fn eliminate(
    matrix: &SparseMatrix,
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<Option<Inverse>, Interrupted> {
    let (size, p) = (matrix.height(), prime.get());
    let mut rows = vec![vec![0; size]; size];
    for (row, column, entry) in matrix.entries() {
        rows[row][column] = matrix.residue(entry, prime);
    }
    let reduce = |row: &mut [u64]| row.iter_mut().for_each(|x| *x = prime.reduce((*x).into()));
    let (capacity, mut piled) = ((u64::MAX - p) / (p - 1).pow(2), vec![0; size]);
    let (mut determinant, mut swaps) = (1, Vec::with_capacity(size));
    for at in 0..size {
        pulse(at * size * size..(at + 1) * size * size);
        if size >= THREADS_FROM_ROWS.pow(2) || at == 0 {
            progress.report(at as f64 / size as f64)?;
        }
        let is_pivot = |row: &usize| prime.reduce(rows[*row][at].into()) != 0;
        let Some(found) = (at..size).find(is_pivot) else { return Ok(None) };
        rows.swap(at, found);
        piled.swap(at, found);
        swaps.push(found);
        let mut pivot_row = std::mem::take(&mut rows[at]);
        let pivot = prime.reduce(std::mem::replace(&mut pivot_row[at], 1).into());
        determinant = prime.mul(determinant, if found == at { pivot } else { prime.neg(pivot) });
        let scale = u128::from(prime.inverse(pivot).expect("the modulus is prime"));
        pivot_row.iter_mut().for_each(|x| *x = prime.reduce(u128::from(*x) * scale));
        simd::vectorize(
            #[inline(always)]
            || {
                for (row, piled) in rows.iter_mut().zip(&mut piled).filter(|row| !row.0.is_empty())
                {
                    let factor = prime.neg(prime.reduce(std::mem::take(&mut row[at]).into()));
                    if factor == 0 {
                        continue;
                    }
                    if *piled == capacity {
                        reduce(row);
                        *piled = 0;
                    }
                    *piled += 1;
                    row.iter_mut()
                        .zip(&pivot_row)
                        .for_each(|(x, &y)| *x += narrow_product(factor, y));
                }
            },
        );
        (rows[at], piled[at]) = (pivot_row, 0);
    }
    for row in &mut rows {
        reduce(row);
        // Swapping rows of a matrix swaps the columns of its inverse.
        swaps.iter().enumerate().rev().for_each(|(at, &found)| row.swap(at, found));
    }
    Ok(Some((rows, determinant)))
}

/// The integers of least size that have these residues. Tasks take `chunk` of them each.
fn chinese_remainders(
    primes: &[Modulus],
    images: &[Vec<u32>],
    chunk: usize,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>, Interrupted> {
    let product: BigUint = primes.iter().map(|prime| prime.get()).product();
    let (whole, width) = (BigInt::from(product.clone()), product.iter_u64_digits().len());
    // For each prime, the product of the others, and the inverse of that modulo this one.
    let mut basis = Vec::with_capacity(primes.len());
    for prime in primes {
        progress.report(0.0)?;
        let others = &whole / prime.get();
        let inverse = prime.inverse(prime.of_big(&others)).expect("the primes differ");
        basis.push((others.to_u64_digits().1, inverse));
    }
    let half = &whole >> 1u8;
    let join = |at: usize| {
        let terms = primes.iter().zip(images).zip(&basis);
        let terms = terms.map(|((prime, image), (others, inverse))| {
            (prime.mul(image[at].into(), *inverse), &others[..])
        });
        let value = BigInt::from(sum_of_multiples(terms, width) % &product);
        if value > half { value - &whole } else { value }
    };
    let mut integers = vec![BigInt::ZERO; images[0].len()];
    let tasks = integers.chunks_mut(chunk).enumerate();
    progress.try_for_each(chunk >= THREADS_FROM_ROWS, tasks, |(task, integers)| {
        integers.iter_mut().zip(task * chunk..).for_each(|(integer, at)| *integer = join(at));
        Ok(())
    })?;
    Ok(integers)
}

/// The prime, if `modulus` is one that [`eliminate`] takes.
fn narrow_prime(modulus: &BigInt) -> Option<Modulus> {
    modulus.to_u32().map(u64::from).filter(|&word| word::is_prime(word)).map(Modulus::new)
}

/// What [`inverse_modulo`] takes.
pub(crate) fn inverse_modulo_cost(size: usize, modulus: &BigInt) -> Cost {
    const ALLOCATIONS_PER_STEP: f64 = 6.0;
    const BYTES_PER_ENTRY: f64 = 150.0;
    let (size, words, rates) = (size as f64, modulus.bits().div_ceil(64) as f64, rates());
    let each = match narrow_prime(modulus) {
        Some(_) => rates.operation,
        None if words <= 1.0 => 2.0 * rates.word_reduction,
        None => ALLOCATIONS_PER_STEP * rates.allocation + 4.0 * words * words * rates.word_product,
    };
    Cost::serial(size.powi(3) * each, size * size * (BYTES_PER_ENTRY + 4.0 * WORD_BYTES * words))
}

/// The inverse under any modulus, row by row, if there is one.
pub(crate) fn inverse_modulo(
    matrix: &SparseMatrix,
    modulus: &BigInt,
    progress: Progress<'_>,
) -> Result<Option<Vec<BigInt>>, Interrupted> {
    if let Some(prime) = narrow_prime(modulus) {
        let inverse = eliminate(matrix, prime, progress)?;
        return Ok(inverse.map(|(rows, _)| word::integers(rows.concat())));
    }
    match modulus.to_u64() {
        Some(word) => inverse_in(&Modulus::new(word), matrix, modulus, progress),
        None => inverse_in(&WideResidues::new(modulus), matrix, modulus, progress),
    }
}

/// The plain twin of [`eliminate`], in any ring of residues.
///
/// Under a composite modulus, a column may have no unit although the matrix has an inverse. Other
/// rows are then added to the pivot's row until it is one.
fn inverse_in<R: Ring>(
    ring: &R,
    matrix: &SparseMatrix,
    modulus: &BigInt,
    progress: Progress<'_>,
) -> Result<Option<Vec<BigInt>>, Interrupted> {
    let (size, one) = (matrix.height(), ring.small(1));
    let mut rows = vec![vec![R::Element::default(); 2 * size]; size];
    matrix.entries().for_each(|(i, j, entry)| rows[i][j] = ring.element(&matrix.value(entry)));
    (0..size).for_each(|at| rows[at][size + at] = one.clone());
    let add_multiple = |target: &mut [R::Element], factor: &BigInt, source: &[R::Element]| {
        let factor = ring.element(factor);
        for (x, y) in target.iter_mut().zip(source).filter(|pair| !R::is_zero(pair.1)) {
            *x = ring.dot([(&*x, &one), (&factor, y)].into_iter());
        }
    };
    for at in 0..size {
        let mut pivot_row = std::mem::take(&mut rows[at]);
        for other in &rows[at + 1..] {
            let pivot = ring.integer(&pivot_row[at]);
            if gcd(&pivot, modulus).is_one() {
                break;
            }
            // The sum is zero modulo just those primes of the modulus for which both entries are.
            add_multiple(&mut pivot_row, &coprime_part(modulus, &pivot), other);
        }
        let Some(scale) = bigint::inverse(&ring.integer(&pivot_row[at]), modulus) else {
            return Ok(None);
        };
        let mut scaled = vec![R::Element::default(); 2 * size];
        add_multiple(&mut scaled, &scale, &pivot_row);
        for row in rows.iter_mut().filter(|row| row.get(at).is_some_and(|x| !R::is_zero(x))) {
            progress.report(at as f64 / size as f64)?;
            let factor = -ring.integer(&row[at]);
            add_multiple(row, &factor, &scaled);
        }
        rows[at] = scaled;
    }
    Ok(Some(rows.iter().flat_map(|row| &row[size..]).map(|x| ring.integer(x)).collect()))
}

/// The greatest divisor of `number` that is coprime to `other`.
fn coprime_part(number: &BigInt, other: &BigInt) -> BigInt {
    if other.is_zero() {
        return BigInt::one();
    }
    number / gcd(number, &other.modpow(&number.bits().into(), number))
}
