//! Exact powers that take less time than the engine needs to make a plan.
//!
//! Entries that provably fit 128 bits are squared as machine integers. Otherwise xⁿ is reduced
//! modulo the characteristic polynomial, which by Cayley and Hamilton makes Aⁿ a combination of the
//! first d powers of A. A step then costs d² long products where squaring costs d³. Larger matrices
//! with short entries are squared modulo small primes.

use super::multimodular::Multimodular;
use super::sparse::Triplets;
use crate::machine::threads;
use crate::progress::Progress;
use crate::ring::Notation;
use nalgebra::{DMatrix, Dim, Matrix, RawStorage, Scalar};
use num_bigint::{BigInt, Sign};
use num_traits::{One, ToPrimitive, Zero};
use std::ops::{AddAssign, Mul};

const MAX_SIZE: usize = 64;

/// Up to these sizes, machine integers and the characteristic polynomial can beat small primes.
const MAX_SIZE_IN_WORDS: usize = 10;
const MAX_SIZE_BY_POLYNOMIAL: usize = 16;

/// Small primes cost the square of the entries' length, so the polynomial wins from so many bits
/// for each row.
const POLYNOMIAL_FROM_BITS_PER_ROW: f64 = 64.0;

/// The multiply-adds that small primes may take, which is a few milliseconds.
const MAX_PRODUCTS: f64 = 3e7;

/// Past this many bits in a row of the answer, the engine's transform is quicker.
const MAX_ROW_BITS: u64 = 60_000;

/// The most bits in all of an answer that is found by squaring long entries.
const MAX_SQUARED_BITS: u64 = 100_000;

/// Entries too long for the characteristic polynomial to fit machine integers are squared as they
/// are, up to this size.
const MAX_SIZE_FOR_LONG_ENTRIES: usize = 5;

/// Words times factors under this, one for each row, add up within an `i128`.
const SHORT_FACTOR: u128 = (1 << 62) / MAX_SIZE_BY_POLYNOMIAL as u128;

/// The bits of an `i128`, less its sign and a bit for the rounding of logarithms.
const ROOM: f64 = 126.0;

/// A small square matrix to a power, if the answer is short. Otherwise it is `None`.
///
/// This ends within a few milliseconds and uses no other thread, so it suits a caller that must not
/// block. [`power`](crate::power) tries it first.
///
/// ```
/// use matwalk::{nalgebra::Matrix2, power_if_small};
///
/// let fibonacci = Matrix2::new(1, 1, 1, 0);
/// assert_eq!(power_if_small(&fibonacci, 10).unwrap()[(0, 1)], 55.into());
/// assert_eq!(power_if_small(&fibonacci, 1_000_000_000), None);
/// ```
pub fn power_if_small<T, R, C, S>(
    matrix: &Matrix<T, R, C, S>,
    exponent: u64,
) -> Option<DMatrix<BigInt>>
where
    T: Scalar + Into<BigInt>,
    R: Dim,
    C: Dim,
    S: RawStorage<T, R, C>,
{
    let size = matrix.nrows();
    if size != matrix.ncols() || !(1..=MAX_SIZE).contains(&size) {
        return None;
    }
    // The entries come by columns. They are the rows of the transpose, whose power is as good.
    let entries = matrix.iter().cloned().map(Into::into).collect();
    Some(DMatrix::from_vec(size, size, power(Square { size, entries }, exponent)?))
}

fn power(matrix: Square<BigInt>, exponent: u64) -> Option<Vec<BigInt>> {
    let size = matrix.size;
    // No entry of Aᵏ, nor any sum on the way to it, passes 2 to the power k·growth.
    let row_sum =
        |row: &[BigInt]| row.iter().map(|entry| entry.to_f64().map_or(f64::MAX, f64::abs)).sum();
    let growth = matrix.entries.chunks(size).map(row_sum).fold(1.0, f64::max).log2();
    let bits = growth * exponent.max(1) as f64;
    let words = || {
        let entries = matrix.entries.iter().map(BigInt::to_i128).collect::<Option<_>>()?;
        Some(Square { size, entries })
    };
    if bits <= ROOM && (size <= MAX_SIZE_IN_WORDS || exponent == 0) {
        return Some(words()?.squared_to(exponent).entries.into_iter().map(Into::into).collect());
    }
    // A coefficient is under 2^d times the bound on Aᵈ, and Newton's sums are under d² times that.
    let newton_bits = (growth + 1.0) * size as f64 + 2.0 * (size as f64).log2();
    let has_polynomial = newton_bits <= ROOM && size <= MAX_SIZE_BY_POLYNOMIAL;
    let polynomial_pays =
        size <= MAX_SIZE_IN_WORDS || bits >= POLYNOMIAL_FROM_BITS_PER_ROW * size as f64;
    // Squaring a triangular 2x2 matrix takes no more products than its polynomial does, and shorter ones.
    let is_triangular = size == 2 && matrix.entries[1..=2].iter().any(Zero::is_zero);
    let is_short = bits * (size * size) as f64 <= MAX_SQUARED_BITS as f64;
    if has_polynomial && polynomial_pays && !(is_triangular && is_short) {
        return by_cayley_hamilton(&words()?, exponent);
    }
    if size > MAX_SIZE_FOR_LONG_ENTRIES {
        return by_small_primes(matrix, exponent, bits);
    }
    if !is_short {
        return None;
    }
    // The power for the leading bits of the exponent still fits machine integers, so it starts there.
    let left = (0..u64::BITS).find(|left| growth * (exponent >> left).max(1) as f64 <= ROOM);
    let (Some(left), Some(words)) = (left, words()) else {
        return Some(matrix.squared_to(exponent).entries);
    };
    let entries = words.squared_to(exponent >> left).entries.into_iter().map(Into::into).collect();
    Some(matrix.square_on(Square { size, entries }, exponent, left).entries)
}

/// The power by residues, unless that would take too long. No entry of it has over so many `bits`.
fn by_small_primes(matrix: Square<BigInt>, exponent: u64, bits: f64) -> Option<Vec<BigInt>> {
    /// The squarings before the last, and the changes of basis, add about as much again.
    const LEVELS: f64 = 2.0;
    let (size, primes) = (matrix.size, bits / Multimodular::PRIME_BITS + 1.0);
    let products = LEVELS * (size * size) as f64 * primes * (size as f64 + primes);
    if exponent == 0 || products > MAX_PRODUCTS {
        return None;
    }
    let (mut triplets, mut entries) = (Triplets::default(), Vec::with_capacity(size * size));
    for (at, entry) in matrix.entries.into_iter().enumerate().filter(|(_, entry)| !entry.is_zero())
    {
        triplets.push_wide(at / size, at % size, entry);
    }
    let outcome = threads::alone(|| {
        let mut base = Multimodular::new(&triplets.build(size, size), false, Progress::none())?;
        let power = base.power(&exponent.into(), Progress::none())?;
        power.write(Notation::Binary, Progress::none(), &mut |count| {
            entries.push(count.to_bigint());
            Ok(())
        })
    });
    outcome.ok().map(|()| entries)
}

#[derive(Clone)]
struct Square<T> {
    size: usize,
    /// Row by row.
    entries: Vec<T>,
}

impl<T: Clone + Zero + One + AddAssign> Square<T>
where
    for<'a> &'a T: Mul<Output = T>,
{
    fn identity(size: usize) -> Self {
        let mut entries = vec![T::zero(); size * size];
        entries.iter_mut().step_by(size + 1).for_each(|entry| *entry = T::one());
        Self { size, entries }
    }

    fn times(&self, other: &Self) -> Self {
        let size = self.size;
        let mut entries = vec![T::zero(); size * size];
        for (sums, row) in entries.chunks_mut(size).zip(self.entries.chunks(size)) {
            for (factor, other_row) in row.iter().zip(other.entries.chunks(size)) {
                if !factor.is_zero() {
                    sums.iter_mut().zip(other_row).for_each(|(sum, entry)| *sum += factor * entry);
                }
            }
        }
        Self { size, entries }
    }

    fn squared_to(&self, exponent: u64) -> Self {
        let Some(top) = exponent.checked_ilog2() else { return Self::identity(self.size) };
        self.square_on(self.clone(), exponent, top)
    }

    /// Goes on from the `power` for all but the last `left` bits of the exponent.
    fn square_on(&self, power: Self, exponent: u64, left: u32) -> Self {
        (0..left).rev().fold(power, |power, bit| {
            let square = power.times(&power);
            if exponent >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}

fn by_cayley_hamilton(matrix: &Square<i128>, exponent: u64) -> Option<Vec<BigInt>> {
    let size = matrix.size;
    let mut powers = vec![Square::<i128>::identity(size), matrix.clone()];
    for last in 1..size {
        powers.push(powers[last].times(matrix));
    }
    let remainder = power_of_x(&signature(&powers), exponent)?;
    let entries = || powers[..size].iter().flat_map(|power| &power.entries);
    if entries().all(|entry| entry.unsigned_abs() < SHORT_FACTOR) {
        return Some(short_combinations(&remainder, &powers));
    }
    let entry = |at: usize| {
        let mut sum = BigInt::ZERO;
        for (coefficient, power) in remainder.iter().zip(&powers) {
            add_multiple(&mut sum, coefficient, power.entries[at]);
        }
        sum
    };
    Some((0..size * size).map(entry).collect())
}

/// Σ `remainder[k]`·`powers[k]`, a word at a time, for entries under [`SHORT_FACTOR`] in size.
fn short_combinations(remainder: &[BigInt], powers: &[Square<i128>]) -> Vec<BigInt> {
    let words = Vec::from_iter(remainder.iter().map(BigInt::to_u64_digits));
    // One more word holds the last carry, and so the sign.
    let mut sums = vec![0i128; words.iter().map(|(_, words)| words.len()).max().unwrap_or(0) + 1];
    let mut halves = Vec::with_capacity(2 * sums.len());
    let entry = |at: usize| {
        sums.fill(0);
        for ((sign, words), power) in words.iter().zip(powers) {
            let factor = power.entries[at] as i64;
            let factor = i128::from(if *sign == Sign::Minus { -factor } else { factor });
            sums.iter_mut().zip(words).for_each(|(sum, &word)| *sum += factor * i128::from(word));
        }
        let is_negative = sums.iter().fold(0, |carry, sum| (sum + carry) >> u64::BITS) < 0;
        halves.clear();
        sums.iter().fold(0, |carry, &sum| {
            let sum = carry + if is_negative { -sum } else { sum };
            halves.extend([sum as u32, (sum >> u32::BITS) as u32]);
            sum >> u64::BITS
        });
        BigInt::from_slice(if is_negative { Sign::Minus } else { Sign::Plus }, &halves)
    };
    (0..powers[0].entries.len()).map(entry).collect()
}

/// The c₁ to c_d of Aᵈ = c₁Aᵈ⁻¹ + c₂Aᵈ⁻² + .., by Newton's identities from the traces of A⁰ to Aᵈ.
fn signature(powers: &[Square<i128>]) -> Vec<i128> {
    let trace = |power: &Square<i128>| power.entries.iter().step_by(power.size + 1).sum();
    let traces: Vec<i128> = powers.iter().map(trace).collect();
    let mut signature: Vec<i128> = Vec::with_capacity(powers.len());
    for k in 1..powers.len() {
        let known: i128 = (1..k).map(|i| signature[i - 1] * traces[k - i]).sum();
        signature.push((traces[k] - known) / k as i128);
    }
    signature
}

/// xⁿ modulo the polynomial with this signature, unless it turns out to be too long.
fn power_of_x(signature: &[i128], exponent: u64) -> Option<Vec<BigInt>> {
    // Until coefficients are this long, they may be growing only as a power of n does.
    const SURELY_DOUBLING_BITS: u64 = 512;
    /// From here a product saved is worth the extra sums.
    const LUCAS_FROM_BITS: u64 = 800;
    let degree = signature.len();
    let mut remainder = vec![BigInt::one()];
    for bit in (0..=exponent.ilog2()).rev() {
        let bits = remainder.iter().map(BigInt::bits).max().unwrap_or(0);
        let final_bits = u128::from(bits) << (bit + 1);
        if bits > SURELY_DOUBLING_BITS && final_bits > (MAX_ROW_BITS / degree as u64).into() {
            return None;
        }
        remainder = match (&remainder[..], signature) {
            ([r0, r1], &[c1, c2]) if bits > LUCAS_FROM_BITS => lucas_square([r0, r1], [c1, c2]),
            _ => square(&remainder),
        };
        if exponent >> bit & 1 == 1 {
            remainder.insert(0, BigInt::ZERO);
        }
        while remainder.len() > degree {
            let top = remainder.pop()?;
            for (lower, factor) in remainder.iter_mut().rev().zip(signature) {
                add_multiple(lower, &top, *factor);
            }
        }
    }
    Some(remainder)
}

fn square(polynomial: &[BigInt]) -> Vec<BigInt> {
    // There is room for one more, in case the square is then multiplied by x.
    let mut square = Vec::with_capacity(2 * polynomial.len());
    square.resize(2 * polynomial.len() - 1, BigInt::ZERO);
    for (i, a) in polynomial.iter().enumerate() {
        square[2 * i] += a * a;
        let twice = a << 1u8;
        for (j, b) in polynomial[..i].iter().enumerate() {
            square[i + j] += &twice * b;
        }
    }
    square
}

/// (r₀ + r₁x)² where x² = c₁x + c₂, in two long products instead of three.
///
/// With the discriminant D, that element is (V + U√D)/2, and its square has UV and (V² + DU²)/2.
fn lucas_square([r0, u]: [&BigInt; 2], [c1, c2]: [i128; 2]) -> Vec<BigInt> {
    let (v, discriminant) = (u * c1 + r0 + r0, c1 * c1 + 4 * c2);
    let next_u = u * &v;
    let twice_next_v = (u * discriminant + &v) * (v + u) - &next_u * (discriminant + 1);
    vec![(twice_next_v - &next_u * (2 * c1)) >> 2u8, next_u]
}

fn add_multiple(sum: &mut BigInt, value: &BigInt, factor: i128) {
    match factor {
        0 => {}
        1 => *sum += value,
        -1 => *sum -= value,
        _ => *sum += value * factor,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_route_by_itself_agrees_with_repeated_multiplication() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (size, exponent) in [(2, 90), (3, 50), (5, 21), (7, 12)] {
            let entries = Vec::from_iter((0..size * size).map(|_| rng.i128(-9..10)));
            let long =
                || Square { size, entries: entries.iter().map(|&x| BigInt::from(x)).collect() };
            let matrix = DMatrix::from_vec(size, size, long().entries);
            let expected = (1..exponent).fold(matrix.clone(), |power, _| power * &matrix);
            let routes = [
                Some(long().squared_to(exponent).entries),
                by_cayley_hamilton(&Square { size, entries: entries.clone() }, exponent),
                by_small_primes(long(), exponent, 6.0 * exponent as f64),
            ];
            for found in routes {
                assert_eq!(found.as_deref(), Some(expected.as_slice()));
            }
        }
    }

    #[test]
    fn the_chosen_route_agrees_with_repeated_multiplication() {
        let (mut rng, mut answered) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let size = *rng.choice(&[1, 2, 2, 3, 4, 5, 7, 11]).unwrap();
            let most = 1i64 << rng.choice([0, 1, 2, 12, 15, 20, 28, 39, 60, 62]).unwrap();
            let (is_extreme, is_triangular) = (rng.u8(..4) == 0, rng.u8(..4) == 0);
            let matrix = DMatrix::from_fn(size, size, |row, column| match is_extreme {
                _ if is_triangular && row > column => BigInt::ZERO,
                true => most.into(),
                false => rng.i64(-most..=most).into(),
            });
            let mut expected = DMatrix::<BigInt>::identity(size, size);
            for exponent in 0..60 / size as u64 {
                if let Some(power) = power_if_small(&matrix, exponent) {
                    assert_eq!(power, expected, "{matrix} to the power {exponent}");
                    answered += 1;
                }
                expected *= &matrix;
            }
        }
        assert!(answered > 5000, "{answered}");
    }

    #[test]
    fn long_powers_of_two_rows_agree_with_plain_squaring() {
        for entries in [[1, 1, 1, 0], [3, -2, 5, 1], [0, 7, -7, 0], [-2, 1, 1, -9], [1, 0, 4, 3]] {
            let matrix = DMatrix::from_iterator(2, 2, entries.map(BigInt::from));
            for exponent in [2047, 2500] {
                assert_eq!(power_if_small(&matrix, exponent), Some(matrix.pow(exponent as u32)));
            }
        }
    }

    #[test]
    fn the_length_of_the_answer_decides_and_not_the_exponent() {
        let shear = power_if_small(&nalgebra::Matrix2::new(1, 1, 0, 1), u64::MAX).unwrap();
        assert_eq!(shear[(0, 1)], u64::MAX.into());
        assert_eq!(power_if_small(&nalgebra::Matrix2::new(2, 1, 0, 1), u64::MAX), None);
    }
}
