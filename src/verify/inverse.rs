//! Freivalds's check of an inverse. A wrong one is very unlikely to undo the matrix on random vectors.

use super::fold;
use crate::matrix::rational::RationalMatrix;
use crate::matrix::sparse::SparseMatrix;
use crate::rewrite::inversion::Inversion;
use crate::ring::word::random_prime;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;

pub(crate) fn inverse(
    inversion: Inversion<'_>,
    inverse: &RationalMatrix,
    context: &Context,
) -> Result<()> {
    const CHECKED: &str = "the inverse undoes the matrix on fresh random vectors";
    let modulus = inversion.modulus.cloned().unwrap_or_else(|| random_prime().get().into());
    let times = |matrix: &SparseMatrix, vector: &[BigInt]| -> Vec<BigInt> {
        let terms = |row| matrix.row(row).map(|(column, at)| matrix.value(at) * &vector[column]);
        let rows = (0..vector.len()).inspect(|&row| matrix.pulse(row));
        rows.map(|row| terms(row).sum::<BigInt>() % &modulus).collect()
    };
    let scale = inversion.denominator * &inverse.denominator;
    let is_undone = |_| {
        let size = inversion.numerators.height();
        let vector = Vec::from_iter((0..size).map(|_| BigInt::from(fastrand::u64(..))));
        let back = times(inversion.numerators, &times(&inverse.numerators, &vector));
        back.iter().zip(&vector).all(|(back, x)| (back - x * &scale).is_multiple_of(&modulus))
    };
    context.confirm((0..fold::trials(inversion.modulus)).all(is_undone), CHECKED)
}
