//! A matrix power under a modulus.

use crate::matrix::modular::berkowitz;
use crate::ring::word::Modulus;
use crate::{Graph, Result};
use nalgebra::{DMatrix, Dim, Matrix, RawStorage, Scalar};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

/// A square integer matrix to any power, with entries in `0..modulus`.
///
/// The modulus may be any number from 1, and need not be prime. A negative exponent raises the inverse.
/// Small matrices skip the planner, so that a call costs no more than a loop written by hand. For
/// limits or other options, see [`Graph::power`].
///
/// ```
/// use matwalk::nalgebra::Matrix2;
///
/// let power = matwalk::power_mod(&Matrix2::new(1, 1, 1, 0), 10u64.pow(18), 1_000_000_007)?;
/// assert_eq!(power[(0, 1)], 209_783_453.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn power_mod<T, R, C, S>(
    matrix: &Matrix<T, R, C, S>,
    exponent: impl Into<BigInt>,
    modulus: impl Into<BigInt>,
) -> Result<DMatrix<BigInt>>
where
    T: Scalar + Into<BigInt>,
    R: Dim,
    C: Dim,
    S: RawStorage<T, R, C>,
{
    let ((size, width), exponent, modulus) = (matrix.shape(), exponent.into(), modulus.into());
    let is_small =
        size == width && (1..=berkowitz::MOST_ROWS).contains(&size) && exponent.is_positive();
    let Some(word) = modulus.to_u64().filter(|&word| is_small && word > 0).map(Modulus::new) else {
        let matrix = DMatrix::from_iterator(size, width, matrix.iter().cloned());
        return Graph::from_matrix(&matrix)?.power(exponent).modulo(modulus).table();
    };
    let entries = &mut [0; berkowitz::MOST_ROWS * berkowitz::MOST_ROWS][..size * size];
    for (residue, entry) in entries.iter_mut().zip(matrix.iter()) {
        *residue = word.of_big(&entry.clone().into());
    }
    berkowitz::power(entries, size, exponent.magnitude(), word);
    Ok(DMatrix::from_vec(size, size, entries.iter().map(|&residue| residue.into()).collect()))
}
