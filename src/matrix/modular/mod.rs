//! Square matrices modulo any number over one: their polynomials, and polynomials in them.
//!
//! By Cayley–Hamilton any power of A is a polynomial in A of degree under n. A Krylov basis
//! evaluates that in a few n³ products. Where the basis has too many chains, Paterson and
//! Stockmeyer's scheme does it in 2√n·n³.

pub(crate) mod berkowitz;
mod elimination;
pub(crate) mod hessenberg;
mod images;
mod krylov;
mod lanes;
mod planes;
mod scalars;
mod short_product;
mod strips;

pub(crate) use images::Images;
pub(crate) use lanes::Narrow;
pub(crate) use scalars::{ModularScalars, on_scalars};
pub(crate) use strips::{Operator, Strips};

use crate::machine::cost::Cost;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::ring::word::Modulus;
use krylov::KrylovBasis;
use nalgebra::DMatrix;
use num_bigint::BigInt;

type DenseRow<R> = Vec<<R as ModularScalars>::Element>;

/// Gives, for a monic m with m(A) = 0, the polynomial to evaluate at A, reduced modulo m.
pub(crate) type RemainderSource<'a> = dyn Fn(&[BigInt]) -> crate::Result<Vec<BigInt>> + 'a;

/// det(xI − A), with the constant first.
pub(crate) fn characteristic<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    progress: Progress<'_>,
) -> Result<DenseRow<R>, Interrupted> {
    let basis = KrylovBasis::new(ring, matrix, progress)?;
    characteristic_from(ring, matrix, &basis, progress.at(1.0)).map(with_any_fault)
}

fn with_any_fault<T>(mut polynomial: Vec<T>) -> Vec<T> {
    if fault::is_in(FaultLayer::Polynomial) {
        let middle = (polynomial.len() - 1) / 2;
        polynomial.swap(0, middle);
    }
    polynomial
}

fn characteristic_from<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    basis: &KrylovBasis<'_, R>,
    progress: Progress<'_>,
) -> Result<DenseRow<R>, Interrupted> {
    const HESSENBERG_CUBES: f64 = 3.0;
    let size = matrix.size();
    let is_tangled = basis.bordering_products() > HESSENBERG_CUBES * (size as f64).powi(3);
    let Some(word) = ring.word().filter(|_| is_tangled) else {
        return basis.characteristic(progress);
    };
    let strips = matrix.to_strips(ring);
    let rows = (0..size).map(|row| word.of_each(&ring.integers(&strips.row(row))));
    let coefficients = hessenberg::characteristic(rows.collect(), word, progress)?;
    Ok(coefficients.into_iter().map(|coefficient| ring.element(&coefficient.into())).collect())
}

/// The monic m of least degree with m(A) = 0, modulo a prime.
///
/// While some row w = v·m(A) is not zero, m lacks at least the annihilator of w.
pub(crate) fn minimal<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    progress: Progress<'_>,
) -> Result<DenseRow<R>, Interrupted> {
    let (size, basis) = (matrix.size(), KrylovBasis::new(ring, matrix, progress)?);
    let (mut m, progress) = (basis.first_polynomial(), progress.at(1.0));
    let extend_annihilator = |m: &mut DenseRow<R>, row: DenseRow<R>| {
        let is_left = row.iter().any(|entry| *entry != R::Element::default());
        if is_left {
            *m = polynomial_product(
                ring,
                m,
                &KrylovBasis::annihilator(ring, matrix, row, progress)?,
            );
        }
        Ok(is_left)
    };
    let by_rows = ((basis.starts().len() - 1) * m.len()) as f64 * matrix.step_seconds(ring);
    if by_rows <= paterson_stockmeyer_seconds(ring, size, m.len()) {
        for start in basis.starts().skip(1) {
            let row = horner(ring, matrix, start, &m, progress)?;
            extend_annihilator(&mut m, row)?;
        }
        return Ok(m);
    }
    'evaluating: loop {
        let value = paterson_stockmeyer(ring, matrix, &m, progress)?;
        for row in 0..size {
            if extend_annihilator(&mut m, value.row(row))? {
                continue 'evaluating;
            }
        }
        return Ok(m);
    }
}

/// `row`·`polynomial`(A).
fn horner<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    row: &[R::Element],
    polynomial: &[R::Element],
    progress: Progress<'_>,
) -> Result<DenseRow<R>, Interrupted> {
    let (mut sum, mut start) =
        (vec![R::Element::default(); row.len()], Strips::<R>::zero(1, row.len()));
    start.set_row(0, row);
    for coefficient in polynomial.iter().rev() {
        progress.report(0.0)?;
        let terms = matrix
            .step(ring, &sum)
            .into_iter()
            .zip(start.times(ring, std::slice::from_ref(coefficient)));
        sum = terms.map(|(a, b)| ring.add(&a, &b)).collect();
    }
    Ok(sum)
}

/// r(A), for the r that `remainder` makes from a polynomial that annihilates A.
pub(crate) fn evaluate<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    remainder: &RemainderSource<'_>,
    progress: Progress<'_>,
) -> crate::Result<Strips<R>> {
    let (size, basis) = (matrix.size(), KrylovBasis::new(ring, matrix, progress.part(0.0, 0.5))?);
    let m = with_any_fault(match basis.short_annihilator(progress.at(0.5))? {
        Some(short) => short,
        None => characteristic_from(ring, matrix, &basis, progress.at(0.5))?,
    });
    let r = Vec::from_iter(remainder(&ring.integers(&m))?.iter().map(|c| ring.element(c)));
    let (chains, progress) = (basis.starts().len(), progress.part(0.5, 0.5));
    if chains * chains * r.len() > 2 * r.len().isqrt() * size * size {
        return Ok(paterson_stockmeyer(ring, matrix, &r, progress)?);
    }
    Ok(basis.evaluate(&r, progress)?)
}

/// r(A) by Horner's rule in A^s, with coefficients made of the powers below it.
fn paterson_stockmeyer<R: ModularScalars>(
    ring: &R,
    matrix: &Operator<'_, R>,
    r: &[R::Element],
    progress: Progress<'_>,
) -> Result<Strips<R>, Interrupted> {
    /// The stored powers hold at most this many entries, or else are only two.
    const MOST_ENTRIES: usize = 1 << 23;
    let size = matrix.size();
    let stride = r.len().isqrt().min(MOST_ENTRIES / (size * size)).max(1);
    let products = (stride + r.len() / stride) as f64;
    let part = |done: usize| progress.part(done as f64 / products, 1.0 / products);
    let identity = Strips::from_fn(size, size, |row, column| ring.small((row == column).into()));
    let mut powers = vec![identity, matrix.to_strips(ring)];
    while powers.len() <= stride {
        powers.push(powers[powers.len() - 1].product(ring, &powers[1], part(powers.len() - 2))?);
    }
    let mut sum = Strips::zero(size, size);
    for (index, block) in r.chunks(stride).rev().enumerate() {
        if index > 0 {
            sum = sum.product(ring, &powers[stride], part(stride + index - 1))?;
        }
        sum = Strips::from_fn(size, size, |row, column| {
            let terms = block.iter().zip(powers.iter().map(|power| power.at(row, column)));
            ring.add(sum.at(row, column), &ring.dot(terms))
        });
    }
    Ok(sum)
}

fn paterson_stockmeyer_seconds(ring: &impl ModularScalars, size: usize, terms: usize) -> f64 {
    2.0 * (terms as f64).sqrt() * product_seconds(ring, size)
}

/// `a`·`b` modulo a word.
pub(crate) fn word_product(
    modulus: Modulus,
    a: &DMatrix<u64>,
    b: &DMatrix<u64>,
    progress: Progress<'_>,
) -> Result<DMatrix<u64>, Interrupted> {
    if a.is_empty() || b.is_empty() {
        Ok(DMatrix::zeros(a.nrows(), b.ncols()))
    } else if suits_planes(modulus, b.ncols() as f64, a.nrows() as f64) {
        // Columns lie one after another, so this is the product of the transposes.
        let entries = planes::product(modulus, b.as_slice(), a.as_slice(), a.nrows(), progress)?;
        Ok(DMatrix::from_vec(a.nrows(), b.ncols(), entries))
    } else if modulus.is_narrow() {
        product_in(&Narrow::new(modulus), |residue| residue as u32, (a, b), progress)
    } else {
        product_in(&modulus, |residue| residue, (a, b), progress)
    }
}

/// What so many rows times a square matrix of this `size` take on one thread, modulo a word.
pub(crate) fn word_product_seconds(modulus: Modulus, height: f64, size: f64) -> f64 {
    strips_seconds(modulus, height, size).min(planes::seconds(modulus, height, size))
}

fn suits_planes(modulus: Modulus, height: f64, size: f64) -> bool {
    planes::seconds(modulus, height, size) < strips_seconds(modulus, height, size)
}

fn strips_seconds(modulus: Modulus, height: f64, size: f64) -> f64 {
    /// A product in a tile shares its loads, so it takes only this much of one on its own.
    const IN_A_NARROW_TILE: f64 = 0.8;
    const IN_A_WORD_TILE: f64 = 0.6;
    let rates = rates();
    let each = if modulus.is_narrow() {
        IN_A_NARROW_TILE * rates.multiply_add.min(rates.operation)
    } else {
        IN_A_WORD_TILE * rates.word_product
    };
    size * (4.0 * size * rates.operation + height * (rates.word_reduction + size * each))
}

/// nalgebra stores columns and the kernel reads rows, so the factors change places.
fn product_in<R: ModularScalars<Element: Copy + Into<u64>>>(
    ring: &R,
    element: impl Fn(u64) -> R::Element,
    (a, b): (&DMatrix<u64>, &DMatrix<u64>),
    progress: Progress<'_>,
) -> Result<DMatrix<u64>, Interrupted> {
    let row = |column: &[u64]| column.iter().map(|&residue| element(residue)).collect();
    let rows = Vec::from_iter(b.as_slice().chunks(b.nrows()).map(row));
    let strips = Strips::from_fn(a.ncols(), a.nrows(), |row, column| element(a[(column, row)]));
    let product = strips.combinations(ring, &rows, progress, |_| ())?;
    Ok(DMatrix::from_fn(a.nrows(), b.ncols(), |row, column| (*product.at(column, row)).into()))
}

/// What a product of two square matrices takes on one thread.
fn product_seconds(ring: &impl ModularScalars, size: usize) -> f64 {
    size as f64 * strips::dense_step_seconds(ring, size)
}

/// What a Krylov basis with few chains takes on one thread, and the bytes that it holds.
pub(crate) fn basis_cost<R: ModularScalars>(ring: &R, matrix: &SparseMatrix) -> Cost {
    /// Each entry is copied or gathered about this many times, and held this many.
    const HANDLINGS: f64 = 10.0;
    const COPIES: f64 = 5.0;
    /// Eliminating a new row takes this share of a dense step.
    const ELIMINATION: f64 = 0.4;
    let size = matrix.height();
    let (dense, entries) = (strips::dense_step_seconds(ring, size), (size as f64).powi(2));
    let step = strips::sparse_step_seconds(ring, matrix).min(dense);
    let seconds =
        size as f64 * (step + ELIMINATION * dense) + HANDLINGS * entries * rates().operation;
    Cost::serial(seconds, COPIES * entries * ring.bytes() as f64)
}

/// What [`evaluate`] takes, apart from the remainder.
pub(crate) fn evaluation_cost<R: ModularScalars>(ring: &R, matrix: &SparseMatrix) -> Cost {
    /// Changing back from the basis takes about so many matrix products.
    const PRODUCTS: f64 = 2.3;
    let (basis, size) = (basis_cost(ring, matrix), matrix.height());
    let strips = size.div_ceil(R::WIDTH) as f64;
    basis + Cost::shared(PRODUCTS * product_seconds(ring, size), strips, 2.0 * basis.bytes)
}

/// The schoolbook product, which costs little beside a basis.
fn polynomial_product<R: ModularScalars>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
) -> DenseRow<R> {
    let coefficient = |at: usize| {
        let first = at.saturating_sub(b.len() - 1);
        ring.dot(a[first..].iter().zip(b[..=at - first].iter().rev()))
    };
    (0..a.len() + b.len() - 1).map(coefficient).collect()
}

#[cfg(test)]
mod tests;
