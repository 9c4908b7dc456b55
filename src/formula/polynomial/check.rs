//! Plain checks of a matrix's polynomials, which share no Krylov basis or kernel with their search.

use super::determinant;
use crate::machine::cost::{Cost, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::modular::hessenberg;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::Progress;
use crate::ring::word::{self, Modulus};
use crate::{Context, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// Compares the polynomial with a determinant at a random point, wherever the modulus allows that.
///
/// Otherwise it must have the matrix's trace and annihilate it. Under a word, every coefficient is
/// compared with a Hessenberg form's as well, which would not do alone since a search can use one too.
pub(super) fn characteristic(
    matrix: &SparseMatrix,
    found: &[BigInt],
    context: &Context,
) -> Result<()> {
    let (modulus, progress) = (modulus(context), Progress::of(context, "verifying"));
    if let Some(prime) = prime_for_a_point(matrix, &modulus) {
        let holds = determinant::agrees(matrix, found, prime, progress)?;
        let what =
            format!("p(t) = det(tI - A) at a random t modulo {modulus}, by sparse elimination");
        return context.confirm(holds, &what);
    }
    let diagonal = matrix.entries().filter(|(row, column, _)| row == column);
    let trace: BigInt = diagonal.map(|(.., entry)| matrix.value(entry)).sum();
    let second = found.iter().rev().nth(1).cloned().unwrap_or_default();
    let holds = found.len() == matrix.height() + 1
        && ((trace + second) % &modulus).is_zero()
        && annihilates(matrix, found, &modulus, context)?;
    let what = "the polynomial p has the matrix's trace, and p(A)v = 0 for a fresh random v, by Horner's rule";
    let Some(word) = modulus.to_u64().map(Modulus::new) else {
        return context.confirm(holds, what);
    };
    let mut rows = vec![vec![0; matrix.height()]; matrix.height()];
    for (row, column, entry) in matrix.entries() {
        rows[row][column] = word.of_big(&matrix.value(entry));
    }
    let twin = hessenberg::characteristic(rows, word, progress)?;
    let what = format!(
        "{what}; every coefficient agrees with that of a Hessenberg form, modulo {modulus}"
    );
    context.confirm(holds && twin == word.of_each(found), &what)
}

pub(super) fn minimal(matrix: &SparseMatrix, found: &[BigInt], context: &Context) -> Result<()> {
    let modulus = modulus(context);
    let what = format!(
        "m(A)v = 0 modulo {modulus} for a fresh random v, by Horner's rule \
         (that no lower degree would do was not checked)"
    );
    context.confirm(annihilates(matrix, found, &modulus, context)?, &what)
}

/// The modulus, if a wrong polynomial is right at only a tiny share of the points.
fn prime_for_a_point(matrix: &SparseMatrix, modulus: &BigInt) -> Option<Modulus> {
    const POINTS_PER_ROW: u64 = 1000;
    let suits =
        |prime: &u64| *prime / POINTS_PER_ROW >= matrix.height() as u64 && word::is_prime(*prime);
    modulus.to_u64().filter(suits).map(Modulus::new)
}

/// The most that [`characteristic`] takes.
pub(super) fn characteristic_cost(matrix: &SparseMatrix, block: usize, context: &Context) -> Cost {
    /// For the value at a point, block by block.
    const ALLOCATIONS_PER_ENTRY: f64 = 10.0;
    const PRODUCTS_PER_ALLOCATION: f64 = 8.0;
    const BYTES_PER_ROW: f64 = 200.0;
    const BYTES_PER_ENTRY: f64 = 80.0;
    /// For elimination on the whole matrix.
    const BYTES_PER_DENSE_ENTRY: f64 = 12.0;
    let (size, rates) = (matrix.height() as f64, rates());
    if prime_for_a_point(matrix, &modulus(context)).is_some() {
        let (arcs, block) = (matrix.len() as f64, block as f64);
        let eliminating = size * block * block / PRODUCTS_PER_ALLOCATION;
        let seconds = (ALLOCATIONS_PER_ENTRY * (size + arcs) + eliminating) * rates.allocation;
        return Cost::serial(
            seconds,
            BYTES_PER_ROW * size + BYTES_PER_ENTRY * (arcs + block * block),
        );
    }
    let horner = horner_cost(matrix, matrix.height(), context).seconds;
    let eliminating = 2.0 * size.powi(3) * rates.word_product;
    Cost::serial(horner + eliminating, BYTES_PER_DENSE_ENTRY * size * size)
}

/// What it takes to apply a polynomial of this degree to a vector.
pub(super) fn horner_cost(matrix: &SparseMatrix, degree: usize, context: &Context) -> Cost {
    const BYTES_PER_ENTRY: f64 = 100.0;
    let (size, rates) = ((matrix.len() + matrix.height()) as f64, rates());
    let words =
        context.options.modulus.as_ref().map_or(1, |modulus| modulus.bits().div_ceil(64)) as f64;
    let a_product = rates.allocation + words * words * rates.word_product;
    Cost::serial(
        degree as f64 * size * a_product,
        size * (BYTES_PER_ENTRY + 2.0 * WORD_BYTES * words),
    )
}

/// The question's own modulus, or else a fresh prime.
fn modulus(context: &Context) -> BigInt {
    context.options.modulus.clone().unwrap_or_else(|| word::random_prime().get().into())
}

/// Whether m(A)v = 0 under the modulus, for a random v.
fn annihilates(
    matrix: &SparseMatrix,
    m: &[BigInt],
    modulus: &BigInt,
    context: &Context,
) -> Result<bool> {
    let values = Vec::from_iter((0..matrix.len()).map(|entry| matrix.value(entry) % modulus));
    let v = Vec::from_iter((0..matrix.height()).map(|_| fastrand::u64(..)));
    let mut sum = vec![BigInt::ZERO; v.len()];
    for (done, coefficient) in m.iter().rev().enumerate() {
        Progress::of(context, "verifying").report(done as f64 / m.len() as f64)?;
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
        type Check = fn(&SparseMatrix, &[BigInt], &Context) -> Result<()>;
        let cases: [(Check, &[i32]); 2] = [
            (characteristic, &[0, 0, 16, 0, -40, 0, 32, 0, -10, 0, 1]),
            (minimal, &[0, -8, 0, 16, 0, -8, 0, 1]),
        ];
        for context in [
            Context::default(),
            Context::new(&crate::Options::new().modulo(1000)),
            Context::new(&crate::Options::new().modulo(u128::MAX / 2)),
        ] {
            for (check, right) in cases {
                let right = Vec::from_iter(right.iter().map(|&c| BigInt::from(c)));
                check(graph.matrix(), &right, &context).unwrap();
                for at in 0..right.len() {
                    let mut wrong = right.clone();
                    wrong[at] += 1;
                    assert_eq!(
                        check(graph.matrix(), &wrong, &context).unwrap_err().kind(),
                        ErrorKind::Mismatch
                    );
                }
            }
        }
    }
}
