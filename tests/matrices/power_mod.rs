//! Powers under a modulus, by the call that skips the planner.

use matwalk::ErrorKind;
use matwalk::nalgebra::DMatrix;
use matwalk::num_bigint::BigInt;
use matwalk::power_mod;

/// The largest matrix that skips the planner.
const MOST_ROWS: usize = 12;

#[test]
fn every_size_agrees_with_repeated_products() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = [31, 32, 63].into_iter().flat_map(|bits| (1 << bits) - 1..=(1 << bits) + 1);
    let others = [1, 2, 3, 6, 998_244_353, 1_000_000_000, (1 << 61) - 1, u64::MAX - 58, u64::MAX];
    // The largest modulus whose sums are added up in one word, and the next.
    for modulus in edges.chain(others).chain([1_191_209_600, 1_191_209_601]) {
        for size in [1, 2, 3, 4, 5, 8, MOST_ROWS, MOST_ROWS + 1] {
            let residue = |_, _| if rng.bool() { modulus - 1 } else { rng.u64(..modulus) };
            let (a, wide) = (DMatrix::from_fn(size, size, residue), u128::from(modulus));
            let mut power = DMatrix::from_diagonal_element(size, size, 1 % modulus);
            for exponent in 0..56 {
                if [0, 1, 2, 55].contains(&exponent) {
                    let negated = a.map(|entry| i128::from(entry) - i128::from(modulus));
                    assert_eq!(
                        power_mod(&negated, exponent, modulus).unwrap(),
                        power.map(BigInt::from)
                    );
                }
                let product = |i, k, j| u128::from(power[(i, k)]) * u128::from(a[(k, j)]) % wide;
                let entry =
                    |i, j| ((0..size).map(|k| product(i, k, j)).sum::<u128>() % wide) as u64;
                power = DMatrix::from_fn(size, size, entry);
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
    for outcome in [power_mod(&square, 5, 0), power_mod(&square, 5, -7), power_mod(&oblong, 5, 7)] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Input);
    }
}
