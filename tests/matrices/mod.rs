//! Dense powers, traces and polynomials, against nalgebra's plain arithmetic on big integers.

mod power_mod;

use matwalk::formula::{characteristic_polynomial, minimal_polynomial};
use matwalk::internals::forced;
use matwalk::nalgebra::DMatrix;
use matwalk::num_bigint::BigInt;
use matwalk::{Graph, Method, Options, Per, Shape};
use num_integer::Integer;

type Matrix = DMatrix<BigInt>;

/// Signed entries of so many bits, of which one in `sparsity` is filled.
fn random(size: usize, bits: u32, sparsity: usize) -> Matrix {
    let mut rng = fastrand::Rng::with_seed(size as u64);
    Matrix::from_fn(size, size, |_, _| match rng.usize(..sparsity) {
        0 => (BigInt::from(rng.i128(..)) << bits) >> 128,
        _ => BigInt::ZERO,
    })
}

/// Two copies along the diagonal, so that every eigenvalue repeats.
fn doubled(a: &Matrix) -> Matrix {
    Matrix::identity(2, 2).kronecker(a)
}

#[test]
fn every_shape_of_answer_comes_from_small_primes() {
    let a = random(20, 5, 1);
    let graph = Graph::from_matrix(&a).unwrap();
    for moves in [2u32, 7, 24] {
        let (walks, power) = (graph.walks().moves(moves), a.pow(moves));
        let rows = |matrix: Matrix| matrix.transpose().as_slice().to_vec();
        let cases = [
            (walks.clone(), Shape::Table, rows(power.clone())),
            (walks.clone().from("1,2"), Shape::Table, rows(power.rows(1, 2).into())),
            (
                walks.clone().from("1,2").to("3,4"),
                Shape::Table,
                rows(power.view((1, 3), (2, 2)).into()),
            ),
            (walks.clone(), Shape::Count, vec![power.sum()]),
            (walks.clone().from("1").to("4"), Shape::Count, vec![power[(1, 4)].clone()]),
            (walks.clone().closed(), Shape::Count, vec![power.trace()]),
            (walks.closed(), Shape::Each(Per::Start), power.diagonal().as_slice().to_vec()),
        ];
        for (walks, shape, expected) in cases {
            let found = forced(&walks, shape, "multimodular squaring", false).unwrap();
            assert_eq!(found, Vec::from_iter(expected.iter().map(BigInt::to_string)));
        }
    }
}

#[test]
fn dense_tables_hold_under_every_kind_of_modulus() {
    let ten = BigInt::from(10);
    let a = random(18, 70, 1);
    let (graph, power) = (Graph::from_matrix(&a).unwrap(), a.pow(37));
    let sum = &power + &power * &a;
    for modulus in [1.into(), 2.into(), 6.into(), ten.pow(12) + 39, ten.pow(18), ten.pow(50)] {
        let walks = graph.walks().modulo(modulus.clone()).method(Method::Recurrence);
        let reduced = |matrix: &Matrix| matrix.map(|entry| entry.mod_floor(&modulus));
        assert_eq!(walks.clone().moves(37).table().unwrap(), reduced(&power));
        assert_eq!(walks.clone().moves_in(37..=38).table().unwrap(), reduced(&sum));
        let totals = walks.moves(37).each(Per::Start).unwrap();
        let row_sum = |row: usize| power.row(row).sum().mod_floor(&modulus);
        assert!(totals.into_iter().enumerate().all(|(row, (_, total))| total == row_sum(row)));
    }
}

#[test]
fn powers_that_vanish_under_a_modulus_do_so_at_the_right_exponent() {
    let a = random(3, 40, 1) * BigInt::from(3);
    let graph = Graph::from_matrix(&a).unwrap();
    for threes in [30, 100] {
        let modulus = BigInt::from(3).pow(threes);
        for method in [Method::Squaring, Method::Recurrence] {
            let walks = graph.walks().modulo(modulus.clone()).method(method);
            for moves in [threes / 2, threes - 1, threes, 5 * threes] {
                let expected = a.pow(moves).map(|entry| entry.mod_floor(&modulus));
                assert_eq!(walks.clone().moves(moves).table().unwrap(), expected);
            }
            assert_eq!(walks.moves(u64::MAX).table().unwrap(), Matrix::zeros(3, 3));
        }
    }
}

#[test]
fn traces_follow_from_the_characteristic_polynomial() {
    for a in [random(16, 4, 1), random(20, 3, 6), doubled(&random(9, 40, 1))] {
        let (graph, trace) = (Graph::from_matrix(&a).unwrap(), a.pow(45).trace());
        let walks = graph.walks().closed().method(Method::Recurrence);
        assert_eq!(walks.clone().moves(45).count().unwrap(), trace);
        let first = Vec::from_iter((0..4).map(|moves| a.pow(moves).trace()));
        assert_eq!(walks.clone().moves_in(0..=3).series().unwrap(), first);
        for modulus in [2, 1_000_000_000, 10u128.pow(20)].map(BigInt::from) {
            let found = walks.clone().moves(45).modulo(modulus.clone()).count().unwrap();
            assert_eq!(found, trace.mod_floor(&modulus));
        }
    }
}

#[test]
fn exact_polynomials_annihilate_matrices_with_long_entries() {
    for bits in [3, 29, 64, 300] {
        let a = random(7, bits, 1);
        let (graph, options) = (Graph::from_matrix(&a).unwrap(), Options::new());
        let m = characteristic_polynomial(&graph, &options).unwrap();
        let step = |sum: Matrix, c: &BigInt| sum * &a + Matrix::identity(7, 7) * c.clone();
        assert_eq!(m.coefficients().iter().rfold(Matrix::zeros(7, 7), step), Matrix::zeros(7, 7));
        assert_eq!(m.coefficients()[6..], [-a.trace(), 1.into()]);
        assert_eq!(minimal_polynomial(&graph, &options).unwrap(), m);
        // A similarity that ties the two copies together hides them from the search for components.
        let mut shear = Matrix::identity(14, 14);
        (shear[(0, 7)], shear[(8, 1)]) = (1.into(), 1.into());
        let inverse = Matrix::identity(14, 14) * BigInt::from(2) - &shear;
        let twice = Graph::from_matrix(&(shear * doubled(&a) * inverse)).unwrap();
        assert_eq!(minimal_polynomial(&twice, &options).unwrap(), m);
    }
}
