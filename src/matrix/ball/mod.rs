//! Matrices of real numbers that are known to within a proved error.
//!
//! [`FixedPoint`] is the fast kind, for entries of like sizes. [`FloatingPoint`] is its plain twin,
//! and gives every entry a scale of its own. [`DoubleDouble`] steps large sparse matrices to about
//! 25 digits. Each says in its file why its bounds hold.

mod double_double;
mod fixed_point;
mod floating_point;
mod limbs;
mod support;

pub(crate) use double_double::DoubleDouble;
pub(crate) use fixed_point::FixedPoint;
pub(crate) use floating_point::FloatingPoint;

use super::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::ring::ball::Ball;
use num_bigint::BigUint;

/// What all the matrices of one computation share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precision {
    /// The most bits that a midpoint needs to keep.
    pub(crate) bits: u64,
    /// The most rows or columns that a product adds up over.
    pub(crate) dimension: usize,
}

/// A set of matrices, which holds the true result of the products that made it.
pub(crate) trait BallMatrix: Clone {
    fn new(matrix: &SparseMatrix, precision: Precision) -> Self;

    /// The quotients of the entries of two matrices that have them in the same places.
    fn of_fractions(above: &SparseMatrix, below: &SparseMatrix, precision: Precision) -> Self;

    fn times(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted>;

    fn entry(&self, row: usize, column: usize) -> Ball;

    /// By repeated squaring. The exponent must be one or more.
    fn power(&self, exponent: &BigUint, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let (mut power, steps) = (self.clone(), exponent.bits() - 1);
        for done in 0..steps {
            let part = progress.part(done as f64 / steps as f64, 1.0 / steps as f64);
            power = power.times(&power, part)?;
            if exponent.bit(steps - 1 - done) {
                power = power.times(self, part.at(1.0))?;
            }
        }
        Ok(power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::Triplets;
    use crate::ring::ball::tests::awkward_integer;
    use nalgebra::DMatrix;
    use num_bigint::BigInt;

    fn balls<M: BallMatrix>(matrix: &DMatrix<BigInt>, bits: u64) -> M {
        let (mut triplets, size) = (Triplets::default(), matrix.nrows());
        for (at, value) in matrix.iter().enumerate() {
            triplets.push_wide(at % size, at / size, value.clone());
        }
        M::new(&triplets.build(size, size), Precision { bits, dimension: size })
    }

    /// Checks a power against the exact one, and gives its entries.
    fn checked_power<M: BallMatrix>(matrix: &DMatrix<BigInt>, power: u8, bits: u64) -> Vec<Ball> {
        let exact = (1..power).fold(matrix.clone(), |product, _| product * matrix);
        let found = balls::<M>(matrix, bits).power(&power.into(), Progress::none()).unwrap();
        let entries = exact.iter().enumerate().map(|(at, value)| {
            let ball = found.entry(at % matrix.nrows(), at / matrix.nrows());
            assert!(ball.contains(value, &1.into()), "{matrix}^{power} to {bits} bits");
            ball
        });
        entries.collect()
    }

    #[test]
    fn powers_hold_the_exact_ones_at_any_precision() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..120 {
            let (size, width) = (rng.usize(1..11), [1, 4, 47, 130][rng.usize(..4)]);
            let matrix = DMatrix::from_fn(size, size, |_, _| awkward_integer(&mut rng, width));
            let (power, bits) = (rng.u8(1..14), rng.u64(1..400));
            checked_power::<FixedPoint>(&matrix, power, bits);
            checked_power::<FloatingPoint>(&matrix, power, bits);
        }
    }

    #[test]
    fn a_positive_matrix_loses_about_a_bit_for_each_squaring() {
        let matrix = DMatrix::from_fn(5, 5, |row, column| BigInt::from(90 + row * column));
        let fixed = checked_power::<FixedPoint>(&matrix, 200, 150);
        let floating = checked_power::<FloatingPoint>(&matrix, 200, 150);
        assert!(fixed.iter().chain(&floating).all(|ball| ball.accuracy() > 130));
    }

    #[test]
    fn entries_that_no_walk_reaches_are_exactly_zero() {
        let matrix = DMatrix::from_row_slice(2, 2, &[0, 7, 3, 0].map(BigInt::from));
        let zeros = |entries: Vec<Ball>| Vec::from_iter(entries.iter().map(Ball::is_zero));
        assert_eq!(
            zeros(checked_power::<FixedPoint>(&matrix, 201, 60)),
            [true, false, false, true]
        );
        assert_eq!(
            zeros(checked_power::<FloatingPoint>(&matrix, 200, 60)),
            [false, true, true, false]
        );
    }
}
