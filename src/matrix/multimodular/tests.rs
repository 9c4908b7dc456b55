use super::*;
use crate::matrix::sparse::Triplets;
use nalgebra::DMatrix;
use num_bigint::BigInt;

fn multimodular(matrix: &DMatrix<BigInt>) -> Multimodular {
    let mut triplets = Triplets::default();
    for (at, entry) in matrix.iter().enumerate() {
        triplets.push_wide(at % matrix.nrows(), at / matrix.nrows(), entry.clone());
    }
    let sparse = triplets.build(matrix.nrows(), matrix.ncols());
    Multimodular::new(&sparse, false, Progress::none()).unwrap()
}

fn assert_holds(found: &Multimodular, expected: &DMatrix<BigInt>) {
    for notation in [Notation::Decimal, Notation::Binary] {
        let mut written = Vec::new();
        let mut take = |count: &Count| {
            written.push(count.with_decimal(|text| String::from_utf8_lossy(text).into_owned()));
            Ok(())
        };
        found.write(notation, Progress::none(), &mut take).unwrap();
        assert_eq!(written, Vec::from_iter(expected.transpose().iter().map(BigInt::to_string)));
    }
}

#[test]
fn powers_and_diagonals_agree_with_nalgebra() {
    let mut rng = fastrand::Rng::with_seed(1);
    // The size, the bits of an entry, one entry in how many is filled, and the exponent.
    let cases = [(1, 5, 1, 77), (2, 200, 1, 75), (5, 63, 1, 7), (13, 3, 1, 27), (20, 2, 9, 45)];
    for (size, bits, sparsity, exponent) in cases {
        let a = DMatrix::from_fn(size, size, |_, _| {
            let entry = (BigInt::from(rng.i64(..)) << bits) >> 64;
            if rng.usize(..sparsity) == 0 { entry } else { BigInt::ZERO }
        });
        let (mut base, none) = (multimodular(&a), Progress::none());
        let mut power = base.power(&BigUint::from(exponent), none).unwrap();
        assert_holds(&power, &a.pow(exponent));
        let next = a.pow(exponent + 1);
        assert_holds(
            &power.diagonal(&mut base, false, none).unwrap(),
            &DMatrix::from_fn(1, size, |_, j| next[(j, j)].clone()),
        );
        let trace = DMatrix::from_element(1, 1, next.trace());
        assert_holds(&power.diagonal(&mut base, true, none).unwrap(), &trace);
    }
}

#[test]
fn the_largest_residues_are_multiplied_exactly() {
    let largest = BigInt::from(primes(1)[0].value as i64 / 2);
    let a = DMatrix::from_fn(3, 3 * LAZY_TERMS, |i, _| &largest * (1 - 2 * (i as i32 % 2)));
    let product = multimodular(&a).times(&mut multimodular(&a.transpose()), Progress::none());
    assert_holds(&product.unwrap(), &(&a * a.transpose()));
}

#[test]
fn entries_that_cancel_give_their_primes_back() {
    let big = BigInt::from(3).pow(400);
    let involution = DMatrix::from_row_slice(2, 2, &[big.clone(), 1 - &big, 1 + &big, -big]);
    let power =
        multimodular(&involution).power(&(BigUint::from(10u8).pow(30) + 1u8), Progress::none());
    assert_holds(&power.unwrap(), &involution);
}
