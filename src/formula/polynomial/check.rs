//! Plain checks of a matrix's polynomials, which share no Krylov basis or kernel with their search.

use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::modular::hessenberg;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::ring::word::{self, Modulus};
use crate::{Options, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// Compares every coefficient with a Hessenberg form's, wherever the modulus allows one.
pub(super) fn characteristic(
    matrix: &SparseMatrix,
    found: &[BigInt],
    options: &Options,
) -> Result<()> {
    let modulus = modulus(options);
    let Some(word) = modulus.to_u64().map(Modulus::new) else {
        let diagonal = matrix.entries().filter(|(row, column, _)| row == column);
        let trace: BigInt = diagonal.map(|(.., entry)| matrix.value(entry)).sum();
        let second = found.iter().rev().nth(1).cloned().unwrap_or_default();
        let holds = ((trace + second) % &modulus).is_zero()
            && annihilates(matrix, found, &modulus, options)?;
        let what = "the polynomial p has the matrix's trace, and p(A)v = 0 for a fresh random v, by Horner's rule";
        return options.confirm(holds && found.len() == matrix.height() + 1, what);
    };
    let mut rows = vec![vec![0; matrix.height()]; matrix.height()];
    for (row, column, entry) in matrix.entries() {
        rows[row][column] = word.of_big(&matrix.value(entry));
    }
    let twin = hessenberg::characteristic(rows, word, Progress::of(options, "verifying"))?;
    let what = format!("every coefficient agrees with that of a Hessenberg form, modulo {modulus}");
    options.confirm(twin == word.of_each(found), &what)
}

pub(super) fn minimal(matrix: &SparseMatrix, found: &[BigInt], options: &Options) -> Result<()> {
    let modulus = modulus(options);
    let what = format!(
        "m(A)v = 0 modulo {modulus} for a fresh random v, by Horner's rule \
         (that no lower degree would do was not checked)"
    );
    options.confirm(annihilates(matrix, found, &modulus, options)?, &what)
}

/// The most that either check takes.
pub(super) fn cost(matrix: &SparseMatrix, modulus: Option<&BigInt>) -> Cost {
    let (size, rates) = (matrix.height() as f64, rates());
    let words = modulus.map_or(1, |modulus| modulus.bits().div_ceil(64)) as f64;
    let horner =
        size * matrix.len() as f64 * (rates.allocation + words * words * rates.word_product);
    Cost::serial(horner.max(2.0 * size.powi(3) * rates.word_product), 12.0 * size * size)
}

/// The question's own modulus, or else a fresh prime.
fn modulus(options: &Options) -> BigInt {
    options.modulus.clone().unwrap_or_else(|| word::random_prime().get().into())
}

/// Whether m(A)v = 0 under the modulus, for a random v.
fn annihilates(
    matrix: &SparseMatrix,
    m: &[BigInt],
    modulus: &BigInt,
    options: &Options,
) -> Result<bool> {
    let values = Vec::from_iter((0..matrix.len()).map(|entry| matrix.value(entry) % modulus));
    let v = Vec::from_iter((0..matrix.height()).map(|_| fastrand::u64(..)));
    let mut sum = vec![BigInt::ZERO; v.len()];
    for (done, coefficient) in m.iter().rev().enumerate() {
        options.progress("verifying", done as f64 / m.len() as f64)?;
        let (coefficient, before) = (coefficient % modulus, sum.clone());
        for (row, entry) in sum.iter_mut().enumerate() {
            let products = matrix.row(row).map(|(column, at)| &values[at] * &before[column]);
            *entry = (products.sum::<BigInt>() + &coefficient * v[row]) % modulus;
        }
    }
    Ok(sum.iter().all(BigInt::is_zero))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Graph, Piece};

    #[test]
    fn any_wrong_coefficient_is_caught() {
        let graph = Graph::keypad(Piece::KNIGHT);
        type Check = fn(&SparseMatrix, &[BigInt], &Options) -> Result<()>;
        let cases: [(Check, &[i32]); 2] = [
            (characteristic, &[0, 0, 16, 0, -40, 0, 32, 0, -10, 0, 1]),
            (minimal, &[0, -8, 0, 16, 0, -8, 0, 1]),
        ];
        for options in [Options::new(), Options::new().modulo(u128::MAX / 2)] {
            for (check, right) in cases {
                let right = Vec::from_iter(right.iter().map(|&c| BigInt::from(c)));
                check(graph.matrix(), &right, &options).unwrap();
                for at in 0..right.len() {
                    let mut wrong = right.clone();
                    wrong[at] += 1;
                    assert_eq!(
                        check(graph.matrix(), &wrong, &options).unwrap_err().kind(),
                        ErrorKind::Mismatch
                    );
                }
            }
        }
    }
}
