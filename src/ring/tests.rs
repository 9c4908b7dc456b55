//! The long integers against num-bigint.

use super::*;
use num_bigint::Sign;

fn radixes() -> impl Iterator<Item = Radix> {
    Radix::all(Notation::Decimal).chain(Radix::all(Notation::Binary))
}

/// Random limbs; all nines or ones; a power of the base; and limbs that are all half the base.
fn operands(rng: &mut fastrand::Rng, radix: Radix, limbs: usize) -> [BigInt; 4] {
    let power = BigInt::from(radix.base()).pow(limbs as u32);
    let bytes: Vec<u8> = (0..5 * limbs + 1).map(|_| rng.u8(..)).collect();
    let random =
        BigInt::from_bytes_le(if rng.bool() { Sign::Plus } else { Sign::Minus }, &bytes) % &power;
    let halves = (&power - 1) / (radix.base() - 1) * (radix.base() / 2 - 1);
    [random, &power - 1, -power, halves]
}

#[test]
fn conversions_keep_the_value() {
    let mut rng = fastrand::Rng::with_seed(1);
    for radix in radixes() {
        let ring = Integers::new(radix);
        for limbs in (0..12).chain([300]) {
            for value in operands(&mut rng, radix, limbs) {
                let long = ring.element(&value);
                assert_eq!(ring.integer(&long), value);
                ring.count(&long)
                    .with_decimal(|text| assert_eq!(text, value.to_string().as_bytes()));
            }
        }
    }
}

#[test]
fn a_borrow_crosses_from_one_task_of_digits_to_the_next() {
    let (radix, digits) =
        (Radix::widest(Notation::Decimal), 12 * 3 * crate::machine::tuning::TASK_POINTS);
    let mut coefficients = vec![0; digits / 12 + 1];
    (coefficients[0], coefficients[digits / 12]) = (-1, 1);
    let nines = Long::from_coefficients(radix, &coefficients);
    assert_eq!(nines.to_digits(radix).as_bytes(), vec![b'9'; digits]);
}

#[test]
fn products_match_on_both_sides_of_every_threshold() {
    let mut rng = fastrand::Rng::with_seed(2);
    let square = (0..34).chain((34..330).step_by(7)).chain([511, 512, 513, 1900, 4097]);
    let oblong = [(1, 235), (1, 236), (2, 237), (5, 3775), (1, 3777), (40, 9000), (300, 5000)];
    for (index, (left, right)) in square.map(|limbs| (limbs, limbs)).chain(oblong).enumerate() {
        for radix in radixes().skip(index % 3).step_by(3) {
            let ring = Integers::new(radix);
            for (a, b) in
                operands(&mut rng, radix, left).iter().zip(operands(&mut rng, radix, right))
            {
                let product = ring.dot([(&ring.element(a), &ring.element(&b))].into_iter());
                assert_eq!(ring.integer(&product), a * b, "{left} x {right} in {radix:?}");
            }
        }
    }
}

#[test]
fn heavy_sums_of_the_largest_limbs_are_exact() {
    let mut rng = fastrand::Rng::with_seed(3);
    // The last is past what the transform holds in the widest radix.
    for (short, long, terms, weight) in [
        (3, 4, 9000, MAX_WEIGHT),
        (1, 9, 4096, 1),
        (1, 9, 4097, 1),
        (16, 30, 3, MAX_WEIGHT),
        (17, 30, 1, MAX_WEIGHT),
        (500, 500, 40, -MAX_WEIGHT),
    ] {
        for radix in radixes() {
            let ring = Integers::new(radix);
            let ([.., a], [.., b]) =
                (operands(&mut rng, radix, short), operands(&mut rng, radix, long));
            let mut sum = vec![Term::new(weight, 0, 1); terms];
            sum.push(Term::new(-1, 0, 0));
            let found = ring.sums_of_products(&[&ring.element(&a), &ring.element(&b)], &[sum]);
            assert_eq!(ring.integer(&found[0]), &a * b * terms * weight - &a * &a);
        }
    }
}

#[test]
fn a_long_dot_product_adds_its_groups() {
    let (mut rng, radix) = (fastrand::Rng::with_seed(4), Radix::widest(Notation::Binary));
    let (ring, [a, b, ..]) = (Integers::new(radix), operands(&mut rng, radix, 2000));
    let pair = (&ring.element(&a), &ring.element(&b));
    assert_eq!(ring.integer(&ring.dot(std::iter::repeat_n(pair, 99))), a * b * 99);
}

#[test]
fn dots_side_by_side_match_one_by_one() {
    let (mut rng, words) =
        (fastrand::Rng::with_seed(5), crate::machine::tuning::SIDE_BY_SIDE_FROM_WORDS);
    // An inline factor, and factors that call for a transform, each send a batch the other way.
    for (radix, (short, least)) in radixes().zip([(1, 9), (3, 9), (6, words), (2, 2), (900, words)])
    {
        let mut some =
            |lengths: [usize; 3]| lengths.map(|len| operands(&mut rng, radix, len)).concat();
        let (shorts, longs) = (some([0, 1, short]), some([least, words + 1, 2 * words]));
        let ring = Integers::new(radix);
        let (left, right) = (ring.elements(&shorts), ring.elements(&longs));
        let count = crate::machine::tuning::DOTS_SIDE_BY_SIDE + 3;
        let picks = |at: usize| (0..at % 7).map(move |k| ((at + k) % 12, (at / 3 + 5 * k) % 12));
        let found = ring.dots(true, count, |at| picks(at).map(|(i, j)| (&left[i], &right[j])));
        let expected = (0..count).map(|at| picks(at).map(|(i, j)| &shorts[i] * &longs[j]).sum());
        assert_eq!(found.len(), count);
        assert!(found.iter().zip(expected).all(|(sum, expected)| ring.integer(sum) == expected));
    }
}
