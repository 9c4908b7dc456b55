//! Sparse products of matrices with no negative entry, in pairs of doubles.
//!
//! Nothing cancels, so one bound on the relative error serves every entry. With u = 2^−53, a sum of n
//! products is split exactly into a double and n sets of error terms, as in Ogita, Rump and Oishi's
//! Dot2. Those come to at most (n + 4)·u of the sum, and adding them up takes 4n roundings. With the
//! product of the low parts that is left out, the error is under 4(n + 3)²·u² of the sum. Entries are
//! scaled to at most 1, and if one falls so far below that a product could underflow, the matrix is
//! given up as lost.

use super::{BallMatrix, Precision};
use crate::machine::simd;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::ring::ball::Ball;
use crate::ring::magnitude::{Magnitude, power_of_two};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// The bits of a pair, whose unit roundoff is u².
const BITS: i64 = 2 * f64::MANTISSA_DIGITS as i64;
/// Cutting an integer to a pair loses under 2u², and a quotient of two such pairs under 32u² in all.
const CONVERSION_ROUNDOFFS: f64 = 64.0;
/// No entry may be more bits than this below the largest.
const RANGE_BITS: i64 = 450;
const ROWS_PER_TASK: usize = 1 << 12;

/// A double, and what is left of the number, which is at most half of its last place.
type Pair = [f64; 2];

#[derive(Clone, Debug)]
pub(crate) struct DoubleDouble {
    /// Where the values lie. It is `None` if they fill the matrix, row by row.
    places: Option<SparseMatrix>,
    values: Vec<Pair>,
    width: usize,
    /// The values are in units of 2^`exponent`.
    exponent: i64,
    /// A bound on the logarithm of the ratio of any true entry to its value, in units of u². It is
    /// infinite once the matrix is lost.
    roundoffs: f64,
}

impl DoubleDouble {
    /// The bits that are sure to be right after so many products by a matrix.
    pub(crate) fn accuracy(matrix: &SparseMatrix, products: f64) -> f64 {
        BITS as f64 - (products * (CONVERSION_ROUNDOFFS + roundoffs_of_a_row(matrix))).log2()
    }

    /// The matrix with these values, each in units of its own power of two.
    fn of(places: &SparseMatrix, value: impl Fn(usize) -> (Pair, i64)) -> Self {
        let scaled = Vec::from_iter(places.entries().map(|(_, _, entry)| value(entry)));
        let top = |&([high, _], unit): &(Pair, i64)| unit + bits(high);
        let exponent = scaled.iter().map(top).max().unwrap_or(0);
        let is_lost = scaled.iter().any(|value| top(value) < exponent - RANGE_BITS);
        let rescaled = |(pair, unit): (Pair, i64)| {
            pair.map(|part| if is_lost { 0.0 } else { part * power_of_two(unit - exponent) })
        };
        Self {
            places: Some(places.clone()),
            values: scaled.into_iter().map(rescaled).collect(),
            width: places.width(),
            exponent,
            roundoffs: if is_lost { f64::INFINITY } else { CONVERSION_ROUNDOFFS },
        }
    }

    fn filled(&self, places: &SparseMatrix) -> Self {
        let mut values = vec![Pair::default(); places.height() * self.width];
        for (row, column, entry) in places.entries() {
            values[row * self.width + column] = self.values[entry];
        }
        Self { places: None, values, ..*self }
    }

    fn normalised(mut self) -> Self {
        let highs = self.values.iter().map(|pair| pair[0]).filter(|high| *high > 0.0);
        let (least, most) = highs.fold((f64::MAX, 0.0), |(a, b), high| (high.min(a), high.max(b)));
        if most > 0.0 {
            let scale = power_of_two(-bits(most));
            self.values.as_flattened_mut().iter_mut().for_each(|part| *part *= scale);
            self.exponent += bits(most);
            if bits(least) < bits(most) - RANGE_BITS {
                self.roundoffs = f64::INFINITY;
                self.values.fill(Pair::default());
            }
        }
        self
    }
}

impl BallMatrix for DoubleDouble {
    fn new(matrix: &SparseMatrix, _: Precision) -> Self {
        Self::of(matrix, |entry| leading(&matrix.value(entry)))
    }

    fn of_fractions(above: &SparseMatrix, below: &SparseMatrix, _: Precision) -> Self {
        Self::of(above, |entry| {
            let (([a, a_low], a_unit), ([b, b_low], b_unit)) =
                (leading(&above.value(entry)), leading(&below.value(entry)));
            let first = a / b;
            let remainder = first.mul_add(-b, a) + (a_low - first * b_low);
            (two_sum(first, remainder / b), a_unit - b_unit)
        })
    }

    /// The left factor must be one that was given, and not a product.
    fn times(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted> {
        if let Some(places) = &other.places {
            return self.times(&other.filled(places), progress);
        }
        let (places, width) = (self.places.as_ref().expect("it is no product"), other.width);
        let mut values = vec![Pair::default(); places.height() * width];
        let tasks = values.chunks_mut(ROWS_PER_TASK * width.max(1)).enumerate();
        progress.try_for_each(places.height() > ROWS_PER_TASK, tasks, |(task, sums)| {
            simd::vectorize(
                #[inline(always)]
                || {
                    for (sums, row) in sums.chunks_mut(width).zip(task * ROWS_PER_TASK..) {
                        for (sum, column) in sums.iter_mut().zip(0..) {
                            let pair = |(at, entry): (usize, usize)| {
                                (self.values[entry], other.values[at * width + column])
                            };
                            *sum = dot(places.row(row).map(pair));
                        }
                    }
                },
            );
            Ok(())
        })?;
        let inherited = (self.roundoffs + other.roundoffs).next_up();
        let roundoffs = (inherited + roundoffs_of_a_row(places)).next_up();
        let exponent = self.exponent + other.exponent;
        Ok(Self { places: None, values, width, exponent, roundoffs }.normalised())
    }

    /// The matrix must be a product.
    fn entry(&self, row: usize, column: usize) -> Ball {
        /// Up to this many roundoffs, a ratio is within twice its logarithm of 1.
        const MOST_ROUNDOFFS: f64 = 1e30;
        let [high, low] = self.values[row * self.width + column];
        if self.roundoffs > MOST_ROUNDOFFS {
            return Ball::unknown();
        }
        if high == 0.0 {
            return Ball::default();
        }
        // In this unit the value is under 1/u², so each roundoff moves it by less than one.
        let unit = bits(high) - BITS;
        let middle: i128 =
            [high, low].iter().map(|part| (part * power_of_two(-unit)) as i128).sum();
        let radius = Magnitude::new(2.0 * self.roundoffs + 2.0);
        Ball::new(middle.into(), radius, (self.exponent + unit).into())
    }
}

fn roundoffs_of_a_row(matrix: &SparseMatrix) -> f64 {
    4.0 * (matrix.longest_row() as f64 + 3.0).powi(2)
}

/// The least b with a positive double under 2^b.
fn bits(value: f64) -> i64 {
    Magnitude::new(value).bits().expect("it is not zero")
}

/// The top of a positive integer, and the bits that lie below that.
fn leading(value: &BigInt) -> (Pair, i64) {
    const KEPT_BITS: u64 = 120;
    let dropped = value.bits().saturating_sub(KEPT_BITS);
    let top = (value >> dropped).to_i128().expect("it is short enough");
    let high = top as f64;
    ([high, (top - high as i128) as f64], dropped as i64)
}

/// The rounded sum and its exact error (Knuth).
#[inline(always)]
fn two_sum(a: f64, b: f64) -> Pair {
    let sum = a + b;
    let from_b = sum - a;
    [sum, (a - (sum - from_b)) + (b - from_b)]
}

#[inline(always)]
fn dot(pairs: impl Iterator<Item = (Pair, Pair)>) -> Pair {
    let (mut high, mut low) = (0.0, 0.0);
    for ([a, a_low], [b, b_low]) in pairs {
        let product = a * b;
        let [sum, lost] = two_sum(high, product);
        high = sum;
        low += a.mul_add(b_low, a_low.mul_add(b, a.mul_add(b, -product))) + lost;
    }
    two_sum(high, low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::Triplets;
    use crate::ring::ball::tests::awkward_integer;
    use num_rational::Ratio;
    use num_traits::Signed;

    const UNUSED: Precision = Precision { bits: 0, dimension: 0 };

    fn filled(size: usize, mut value: impl FnMut() -> BigInt) -> SparseMatrix {
        let mut entries = Triplets::default();
        (0..size * size).for_each(|at| entries.push_wide(at / size, at % size, value()));
        entries.build(size, size)
    }

    #[test]
    fn steps_hold_the_exact_fractions_tightly() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (size, bits) in [(1, 200), (3, 60), (3, 130), (6, 8)] {
            let [above, below] =
                [(); 2].map(|()| filled(size, || awkward_integer(&mut rng, bits).abs() + 1));
            let matrix = DoubleDouble::of_fractions(&above, &below, UNUSED);
            let start = SparseMatrix::picking(&[0], size).transposed();
            let mut state = DoubleDouble::new(&start, UNUSED);
            let mut exact =
                Vec::from_iter((0..size).map(|row| Ratio::from(BigInt::from(row == 0))));
            for _ in 0..5 {
                state = matrix.times(&state, Progress::none()).unwrap();
                let term = |(at, entry): (usize, usize)| {
                    Ratio::new(above.value(entry), below.value(entry)) * &exact[at]
                };
                exact = (0..size).map(|row| above.row(row).map(term).sum()).collect();
                for (row, exact) in exact.iter().enumerate() {
                    let ball = state.entry(row, 0);
                    assert!(ball.contains(exact.numer(), exact.denom()) && ball.accuracy() > 88);
                }
            }
        }
    }

    #[test]
    fn an_entry_that_could_underflow_leaves_nothing_known() {
        let mut values =
            [1.into(), BigInt::ZERO, BigInt::ZERO, BigInt::from(1) << 200u8].into_iter();
        let matrix = DoubleDouble::new(&filled(2, || values.next().unwrap()), UNUSED);
        let square = matrix.times(&matrix, Progress::none()).unwrap();
        assert!(square.entry(0, 0).contains(&1.into(), &1.into()));
        assert_eq!(matrix.times(&square, Progress::none()).unwrap().entry(0, 0).sign(), None);
    }
}
