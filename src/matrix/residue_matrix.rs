//! Dense matrices modulo any word.
//!
//! By Cayley–Hamilton any polynomial in A is one of degree under n. A Krylov basis evaluates that
//! in a few n³ products, and Paterson and Stockmeyer's scheme, which needs no basis, in 2√n · n³.
//!
//! nalgebra stores columns and the kernel reads rows, so it sees every matrix transposed. That
//! swaps the factors of a product and changes nothing else here.

use crate::matrix::hessenberg;
use crate::matrix::krylov::{Basis, annihilator};
use crate::matrix::strips::{Strips, WIDTH, combine, grain};
use crate::polynomial::residue_polynomial;
use crate::ring::word::Modulus;
use nalgebra::DMatrix;
use rayon::prelude::*;

pub(crate) fn product(a: &DMatrix<u64>, b: &DMatrix<u64>, modulus: Modulus) -> DMatrix<u64> {
    assert_eq!(a.ncols(), b.nrows(), "the shapes must match");
    // Columns of the product that take their turn at a strip while it is in cache.
    const BAND: usize = 32;
    let (height, inner) = a.shape();
    let mut product = DMatrix::zeros(height, b.ncols());
    if a.is_empty() {
        return product;
    }
    let strips = strips_of(a).strips;
    let bands = product.as_mut_slice().par_chunks_mut(BAND * height);
    let bands =
        bands.zip(b.as_slice().par_chunks(BAND * inner)).with_min_len(grain(BAND * a.len()));
    bands.for_each(|(band, factors)| {
        for (index, strip) in strips.iter().enumerate() {
            for (column, factors) in band.chunks_mut(height).zip(factors.chunks(inner)) {
                let piece = combine(factors, strip, modulus).0;
                column[index * WIDTH..].iter_mut().zip(piece).for_each(|(entry, sum)| *entry = sum);
            }
        }
    });
    product
}

fn strips_of(a: &DMatrix<u64>) -> Strips {
    Strips::of_rows(a.as_slice(), a.nrows().max(1))
}

/// det(xI - A), in cubic time.
pub(crate) fn characteristic(a: &DMatrix<u64>, modulus: Modulus) -> Vec<u64> {
    let strips = strips_of(a);
    let basis = Basis::new(&strips, modulus).filter(|_| !a.is_empty());
    basis.map_or_else(|| without_inverses(a, modulus), |basis| basis.characteristic)
}

/// det(xI - A) by the slower route that needs no Krylov basis.
pub(crate) fn without_inverses(a: &DMatrix<u64>, modulus: Modulus) -> Vec<u64> {
    let rows = a.as_slice().chunks(a.nrows().max(1)).map(<[u64]>::to_vec);
    hessenberg::characteristic(rows.collect(), modulus)
}

/// The monic m of least degree with m(A) = 0.
///
/// While some row w = v·m(A) is not zero, m lacks at least the annihilator of w.
pub(crate) fn minimal(a: &DMatrix<u64>, prime: Modulus) -> Vec<u64> {
    if a.is_empty() {
        return vec![1];
    }
    let (size, strips) = (a.nrows(), strips_of(a));
    let basis = Basis::new(&strips, prime).expect("the modulus is prime");
    if basis.chains() == 1 {
        return basis.characteristic;
    }
    let is_left = |row: &[u64]| row.iter().any(|&entry| entry != 0);
    let mut m = vec![1];
    while m.len() <= size {
        let left = if basis.chains() * m.len().isqrt() <= 2 * size {
            basis.start_images(&m).find(|row| is_left(row))
        } else {
            let value = paterson_stockmeyer(a, &m, prime);
            value.as_slice().chunks(size).find(|row| is_left(row)).map(<[u64]>::to_vec)
        };
        let Some(left) = left else { break };
        m = residue_polynomial::product(&m, &annihilator(left, &strips, prime), prime);
    }
    m
}

/// r(A), where `remainder` makes r from a monic m with m(A) = 0.
pub(crate) fn power_sum(
    a: &DMatrix<u64>,
    remainder: impl Fn(&[u64]) -> Vec<u64> + Sync,
    modulus: Modulus,
) -> DMatrix<u64> {
    if a.is_empty() {
        return a.clone();
    }
    let (size, strips) = (a.nrows(), strips_of(a));
    let Some(basis) = Basis::new(&strips, modulus) else {
        return paterson_stockmeyer(a, &remainder(&without_inverses(a, modulus)), modulus);
    };
    let r = remainder(&basis.characteristic);
    if basis.chains() > size.isqrt() {
        return paterson_stockmeyer(a, &r, modulus);
    }
    DMatrix::from_vec(size, size, basis.evaluate(&r).to_rows())
}

/// r(A) by Horner's rule in A^s, with coefficients made of the powers below it.
fn paterson_stockmeyer(a: &DMatrix<u64>, r: &[u64], modulus: Modulus) -> DMatrix<u64> {
    /// The stored powers hold at most this many entries, or else are only two.
    const MOST_ENTRIES: usize = 1 << 25;
    let (size, stride) = (a.nrows(), r.len().isqrt().min(MOST_ENTRIES / a.len()).max(1));
    let mut powers = vec![DMatrix::from_diagonal_element(size, size, modulus.one()), a.clone()];
    while powers.len() <= stride {
        powers.push(product(&powers[powers.len() - 1], a, modulus));
    }
    let mut sum = DMatrix::zeros(size, size);
    for (index, block) in r.chunks(stride).rev().enumerate() {
        if index > 0 {
            sum = product(&sum, &powers[stride], modulus);
        }
        for (&coefficient, power) in block.iter().zip(&powers) {
            modulus.add_multiple(sum.as_mut_slice(), coefficient, power.as_slice());
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::residue_polynomial::power_of_x;
    use crate::ring::word::tests::{moduli, residues};

    fn textbook(a: &DMatrix<u64>, b: &DMatrix<u64>, modulus: Modulus) -> DMatrix<u64> {
        DMatrix::from_fn(a.nrows(), b.ncols(), |i, j| {
            (0..a.ncols()).fold(0, |sum, k| modulus.add(sum, modulus.mul(a[(i, k)], b[(k, j)])))
        })
    }

    /// Dense, sparse, nilpotent, scalar, and two equal blocks.
    fn families(size: usize, modulus: Modulus) -> [DMatrix<u64>; 5] {
        let mut rng = fastrand::Rng::with_seed(size as u64);
        let dense = DMatrix::from_vec(size, size, residues(&mut rng, size * size, modulus));
        let sparse = dense.map(|entry| if rng.usize(..size) == 0 { entry } else { 0 });
        let shaped = |keep: fn(usize, usize) -> Option<(usize, usize)>| {
            DMatrix::from_fn(size, size, |i, j| keep(i, j).map_or(0, |place| dense[place]))
        };
        let nilpotent = shaped(|i, j| (i < j).then_some((i, j)));
        let scalar = shaped(|i, j| (i == j).then_some((0, 0)));
        let blocks = shaped(|i, j| (i % 2 == j % 2).then_some((i / 2, j / 2)));
        [dense, sparse, nilpotent, scalar, blocks]
    }

    #[test]
    fn products_agree_with_the_textbook() {
        let mut rng = fastrand::Rng::with_seed(5);
        for modulus in moduli() {
            for (height, inner, width) in [(0, 2, 3), (2, 0, 3), (1, 1, 1), (17, 70, 33)] {
                let a =
                    DMatrix::from_vec(height, inner, residues(&mut rng, height * inner, modulus));
                let b = DMatrix::from_vec(inner, width, residues(&mut rng, inner * width, modulus));
                assert_eq!(product(&a, &b, modulus), textbook(&a, &b, modulus));
            }
        }
    }

    #[test]
    fn powers_agree_with_squaring_and_both_polynomials_agree() {
        for modulus in moduli() {
            for a in [0, 1, 2, 5, 16, 35].into_iter().flat_map(|size| families(size, modulus)) {
                assert_eq!(characteristic(&a, modulus), without_inverses(&a, modulus));
                let mut power = a.clone();
                for squarings in 0..8 {
                    let r = |m: &[u64]| power_of_x(&(1u32 << squarings).into(), m, modulus);
                    assert_eq!(power_sum(&a, r, modulus), power, "{a} modulo {modulus:?}");
                    power = textbook(&power, &power, modulus);
                }
            }
        }
    }
}
