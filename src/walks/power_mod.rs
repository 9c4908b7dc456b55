//! A matrix power under a modulus.

use crate::matrix::modular::small;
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
        size == width && (1..=small::MOST_ROWS).contains(&size) && exponent.is_positive();
    let Some(word) = modulus.to_u64().filter(|&word| is_small && word > 0).map(Modulus::new) else {
        let matrix = DMatrix::from_iterator(size, width, matrix.iter().cloned());
        return Graph::from_matrix(&matrix)?.power(exponent).modulo(modulus).table();
    };
    let entries = &mut [0; small::MOST_ROWS * small::MOST_ROWS][..size * size];
    for (residue, entry) in entries.iter_mut().zip(matrix.iter()) {
        *residue = word.of_big(&entry.clone().into());
    }
    small::power(entries, size, exponent.magnitude(), word);
    Ok(DMatrix::from_vec(size, size, entries.iter().map(|&residue| residue.into()).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::ring::word::tests::{moduli, residues};

    #[test]
    fn every_size_agrees_with_repeated_products() {
        let mut rng = fastrand::Rng::with_seed(1);
        // The largest modulus whose sums are added up in one word, and the next.
        for modulus in moduli().chain([1_191_209_600, 1_191_209_601].map(Modulus::new)) {
            for size in [1, 2, 3, 4, 5, 8, small::MOST_ROWS, small::MOST_ROWS + 1] {
                let a = DMatrix::from_vec(size, size, residues(&mut rng, size * size, modulus));
                let mut power = DMatrix::from_diagonal_element(size, size, modulus.one());
                for exponent in 0..56 {
                    if [0, 1, 2, 55].contains(&exponent) {
                        let negated = a.map(|entry| i128::from(entry) - i128::from(modulus.get()));
                        assert_eq!(
                            power_mod(&negated, exponent, modulus.get()).unwrap(),
                            power.map(BigInt::from)
                        );
                    }
                    let row = |i: usize| Vec::from_iter(power.row(i).iter().copied());
                    power = DMatrix::from_fn(size, size, |i, j| {
                        modulus.dot(&row(i), a.column(j).as_slice())
                    });
                }
            }
        }
    }

    #[test]
    fn a_negative_exponent_raises_the_inverse() {
        // The inverse is [[3, -1], [-5, 2]], and its square is [[14, -5], [-25, 9]].
        let matrix = DMatrix::from_row_slice(2, 2, &[2, 1, 5, 3]);
        let expected = DMatrix::from_row_slice(2, 2, &[14, 95, 75, 9].map(BigInt::from));
        assert_eq!(power_mod(&matrix, -2, 100).unwrap(), expected);
        let even = DMatrix::from_element(1, 1, 2);
        assert_eq!(power_mod(&even, -1, 100).unwrap_err().kind(), ErrorKind::NoSolution);
    }

    #[test]
    fn bad_arguments_are_errors() {
        let (square, oblong) = (DMatrix::from_element(2, 2, 1), DMatrix::from_element(2, 3, 1));
        for outcome in
            [power_mod(&square, 5, 0), power_mod(&square, 5, -7), power_mod(&oblong, 5, 7)]
        {
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Input);
        }
    }
}
