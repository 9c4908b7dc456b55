use super::*;
use crate::matrix::sparse::Triplets;
use crate::ring::word::tests::moduli;
use crate::ring::word::{Modulus, is_prime};
use nalgebra::DMatrix;
use num_integer::Integer;

type IntegerMatrix = DMatrix<BigInt>;

/// Dense, sparse, nilpotent, scalar, two equal blocks, and the identity plus a multiple of 30.
fn families(size: usize, modulus: &BigInt) -> [IntegerMatrix; 6] {
    let mut rng = fastrand::Rng::with_seed(size as u64);
    let dense = IntegerMatrix::from_fn(size, size, |_, _| match rng.u8(..4) {
        0 => modulus - 1,
        _ => BigInt::from(rng.u128(..)) % modulus,
    });
    let sparse = dense.map(|entry| if rng.usize(..size) == 0 { entry } else { BigInt::ZERO });
    let shaped = |keep: fn(usize, usize) -> Option<(usize, usize)>| {
        IntegerMatrix::from_fn(size, size, |i, j| {
            keep(i, j).map_or(BigInt::ZERO, |at| dense[at].clone())
        })
    };
    let nilpotent = shaped(|i, j| (i < j).then_some((i, j)));
    let scalar = shaped(|i, j| (i == j).then_some((0, 0)));
    let blocks = shaped(|i, j| (i % 2 == j % 2).then_some((i / 2, j / 2)));
    let tangled = IntegerMatrix::identity(size, size) + dense.map(|entry| entry * 30);
    [dense, sparse, nilpotent, scalar, blocks, tangled]
}

fn transposed(a: &IntegerMatrix) -> SparseMatrix {
    let mut triplets = Triplets::default();
    for (at, entry) in a.iter().enumerate() {
        triplets.push_wide(at / a.nrows(), at % a.nrows(), entry.clone());
    }
    triplets.build(a.nrows(), a.nrows())
}

/// Faddeev and LeVerrier's method, over the integers.
fn textbook_characteristic(a: &IntegerMatrix) -> Vec<BigInt> {
    let (identity, mut coefficients) =
        (IntegerMatrix::identity(a.nrows(), a.nrows()), vec![BigInt::from(1)]);
    let mut partial = a.clone();
    for k in 1..=a.nrows() {
        coefficients.insert(0, -partial.trace() / k);
        partial = a * (partial + &identity * coefficients[0].clone());
    }
    coefficients
}

fn reduced(values: &[BigInt], modulus: &BigInt) -> Vec<BigInt> {
    values.iter().map(|value| value.mod_floor(modulus)).collect()
}

#[test]
fn polynomials_and_their_values_agree_with_the_textbook() {
    let wide = [BigInt::from(10).pow(20), BigInt::from(2).pow(127) - 1];
    for modulus in moduli().skip(1).map(|word| BigInt::from(word.get())).chain(wide) {
        for a in [1, 2, 5, 8].into_iter().flat_map(|size| families(size, &modulus)) {
            let (sparse, m) = (transposed(&a), reduced(&textbook_characteristic(&a), &modulus));
            // The polynomial that is offered may be shorter than the characteristic one.
            let remainder = |m: &[BigInt]| {
                let mut rest = vec![BigInt::ZERO; a.nrows()];
                let mut lead = BigInt::from(1);
                for top in (m.len() - 1..=a.nrows()).rev() {
                    rest[top + 1 - m.len()..top]
                        .iter_mut()
                        .zip(m)
                        .for_each(|(rest, c)| *rest -= &lead * c);
                    lead = rest[top - 1].clone();
                }
                Ok(rest[..m.len() - 1].to_vec())
            };
            let power = a.pow(a.nrows() as u32).transpose();
            on_scalars!(&modulus, |ring| {
                let (matrix, none) = (Operator::transpose_of(ring, &sparse), Progress::none());
                let basis = KrylovBasis::new(ring, &matrix, none).unwrap();
                assert_eq!(
                    ring.integers(&basis.characteristic(none).unwrap()),
                    m,
                    "{a} modulo {modulus}"
                );
                let value = evaluate(ring, &matrix, &remainder, none).unwrap();
                let found =
                    Vec::from_iter((0..a.nrows()).flat_map(|row| ring.integers(&value.row(row))));
                assert_eq!(found, reduced(power.as_slice(), &modulus), "{a} modulo {modulus}");
            });
        }
    }
}

#[test]
fn matrices_of_several_strips_agree_with_hessenberg_and_with_each_other() {
    const SIZE: usize = 35;
    for word in [2, 1_000_000_000, 998_244_353, (1 << 32) - 5, 10u64.pow(18)].map(Modulus::new) {
        let (modulus, none) = (BigInt::from(word.get()), Progress::none());
        for a in families(SIZE, &modulus) {
            let rows = a.as_slice().chunks(SIZE).map(|row| word.of_each(row)).collect();
            let expected =
                crate::ring::word::integers(hessenberg::characteristic(rows, word, none).unwrap());
            let sparse = transposed(&a);
            on_scalars!(&modulus, |ring| {
                let matrix = Operator::transpose_of(ring, &sparse);
                let m = characteristic(ring, &matrix, none).unwrap();
                assert_eq!(ring.integers(&m), expected);
                let basis = KrylovBasis::new(ring, &matrix, none).unwrap();
                let value = basis.evaluate(&m[1..], none).unwrap();
                let twin = paterson_stockmeyer(ring, &matrix, &m[1..], none).unwrap();
                assert!((0..SIZE).all(|row| value.row(row) == twin.row(row)));
                if is_prime(word.get()) {
                    let least = minimal(ring, &matrix, none).unwrap();
                    let zero = paterson_stockmeyer(ring, &matrix, &least, none).unwrap();
                    assert!(
                        (0..SIZE).flat_map(|row| zero.row(row)).all(|entry| entry == ring.small(0))
                    );
                }
            });
        }
    }
}

#[test]
fn a_minimal_polynomial_has_each_root_of_a_diagonal_matrix_once() {
    // Modulo 3, a random start often misses a root.
    for size in 3..30 {
        let a = IntegerMatrix::from_fn(size, size, |i, j| {
            BigInt::from(if i == j { i.min(2) } else { 0 })
        });
        let (ring, sparse) = (Narrow::new(Modulus::new(3)), transposed(&a));
        let found = minimal(&ring, &Operator::transpose_of(&ring, &sparse), Progress::none());
        assert_eq!(found.unwrap(), [0, 2, 0, 1]);
    }
}

#[test]
fn the_heaviest_sums_are_exact() {
    for word in moduli().filter(|word| word.is_narrow() && word.get() > 1) {
        let (top, rows, mut sums) = ((word.get() - 1) as u32, 5000, [0; Narrow::WIDTH]);
        Narrow::new(word).combine(&vec![top; rows], &vec![top; rows * Narrow::WIDTH], &mut sums);
        assert_eq!(sums.map(u64::from), [rows as u64 % word.get(); Narrow::WIDTH]);
    }
    for word in moduli().chain([Modulus::new(1 << 44)]).filter(|word| !word.is_narrow()) {
        let (top, rows, mut sums) = (word.get() - 1, 2500, [0; Modulus::WIDTH]);
        word.combine(&vec![top; rows], &vec![top; rows * Modulus::WIDTH], &mut sums);
        assert_eq!(sums, [rows as u64; Modulus::WIDTH]);
    }
}
