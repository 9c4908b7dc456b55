//! Wide residues, and every route to a product of polynomials, against num-bigint.

use super::word::tests::moduli;
use super::*;
use crate::ntt::TransformBasis;
use num_bigint::Sign;
use num_integer::Integer;
use std::ops::Range;

/// Odd and even moduli, on both sides of each width that changes the arithmetic.
pub(crate) fn wide_moduli() -> Vec<BigInt> {
    let powers: [BigInt; 7] = [64, 65, 127, 128, 192, 256, 521].map(|bits| BigInt::from(1) << bits);
    let near = powers.iter().flat_map(|power| [power - 1, power.clone(), power + 1]).skip(1);
    near.chain([BigInt::from(10).pow(20), BigInt::from(3).pow(1000)]).collect()
}

/// Random residues, many of them the largest or very small.
pub(crate) fn residues(rng: &mut fastrand::Rng, length: usize, modulus: &BigInt) -> Vec<BigInt> {
    let mut residue = |_| match rng.u8(..6) {
        0 | 1 => modulus - 1,
        2 => rng.u8(..3) % modulus,
        _ => {
            let bytes: Vec<u8> = (0..modulus.bits() / 8 + 2).map(|_| rng.u8(..)).collect();
            BigInt::from_bytes_le(Sign::Plus, &bytes) % modulus
        }
    };
    (0..length).map(&mut residue).collect()
}

#[test]
fn wide_residues_agree_with_num_bigint() {
    let mut rng = fastrand::Rng::with_seed(1);
    for modulus in wide_moduli().into_iter().chain([BigInt::from(7).pow(5000)]) {
        let ring = WideResidues::new(&modulus);
        let check = |found, expected: BigInt| {
            assert_eq!(ring.integer(&found), expected.mod_floor(&modulus), "modulo {modulus}");
            assert_eq!(found, ring.element(&expected));
        };
        for length in [0, 1, 1, 1, 1, 2, 3, if modulus.bits() < 999 { 40 } else { 0 }] {
            let [a, b] = [(); 2].map(|()| residues(&mut rng, length, &modulus));
            let (x, y) = (ring.elements(&a), ring.elements(&b));
            check(ring.dot(x.iter().zip(&y)), a.iter().zip(&b).map(|(a, b)| a * b).sum());
            for ((a, b), (x, y)) in a.iter().zip(&b).zip(x.iter().zip(&y)) {
                check(ring.add(x, y), a + b);
                check(ring.sub(x, y), a - b);
                check(
                    ring.combination(&[(i64::MIN, x), (i64::MAX, y)]),
                    a * i64::MIN + b * i64::MAX,
                );
                // An exact multiple is where the quotient's estimate falls short.
                for long in [a * &modulus, a * b * b + 1u8] {
                    check(ring.reduce(&long.to_u64_digits().1), long);
                }
                let unit = ring.inverse(x).map(|inverse| ring.integer(&inverse) * a % &modulus);
                assert_eq!(unit, (a.gcd(&modulus) == 1.into()).then(|| 1.into()));
                assert_eq!(ring.count(x).to_bigint(), *a);
            }
        }
        check(ring.small(-5), (-5).into());
        check(ring.inverse(&ring.small(-1)).unwrap(), (-1).into());
        assert_eq!(ring.inverse(&ring.small(2)).is_none(), modulus.is_even());
    }
}

/// The sums are long enough to be carried on the way, and their limbs are as large as limbs get.
#[test]
fn the_heaviest_sums_in_lanes_are_exact_at_every_width() {
    for bits in (80..=1200).step_by(16).chain([64 * 100, 64 * wide_lanes::MOST_WORDS]) {
        let power = BigInt::from(1) << bits;
        for modulus in [&power - 1, &power + 1, power] {
            let (ring, count) = (WideResidues::new(&modulus), 700_000 / bits);
            let factor: BigInt = &modulus - 2;
            let element = ring.element(&factor);
            let sum = ring.dot(std::iter::repeat_n((&element, &element), count));
            assert_eq!(ring.integer(&sum), BigInt::from(4 * count), "{bits} bits");
            let strip = vec![element; count * WideResidues::STRIP_WIDTH];
            let mut sums = vec![ring.small(1); WideResidues::STRIP_WIDTH];
            ring.combine_rows(&strip[..count], &strip, &mut sums);
            assert!(sums.iter().all(|found| *found == sum), "{bits} bits");
        }
    }
}

#[test]
fn combinations_of_rows_agree_with_num_bigint() {
    const WIDTH: usize = WideResidues::STRIP_WIDTH;
    let mut rng = fastrand::Rng::with_seed(4);
    for modulus in wide_moduli() {
        let ring = WideResidues::new(&modulus);
        for (rows, bound) in [(0, &modulus), (1, &modulus), (5, &7.into()), (101, &modulus)] {
            let factors = residues(&mut rng, rows + 1, bound);
            let strip = residues(&mut rng, rows * WIDTH, &modulus);
            let mut sums = vec![ring.small(1); WIDTH];
            ring.combine_rows(&ring.elements(&factors), &ring.elements(&strip), &mut sums);
            for (column, sum) in sums.iter().enumerate() {
                let products = strip.chunks(WIDTH).zip(&factors).map(|(row, f)| &row[column] * f);
                assert_eq!(ring.integer(sum), products.sum::<BigInt>() % &modulus);
            }
        }
    }
}

type Convolver<'a, E> = &'a dyn Fn(&Convolutions<'_, E>) -> Vec<Vec<E>>;

/// Tries `routes` on sums with a square, a raised operand, an empty one and several weights.
fn check_routes<R: Ring>(ring: &R, [a, b]: [Vec<BigInt>; 2], routes: &[Convolver<'_, R::Element>]) {
    let raised: Vec<BigInt> = [BigInt::ZERO].into_iter().chain(b.clone()).collect();
    let polynomials = [a, b, vec![], raised];
    let sums = [
        vec![Term::new(1, 0, 0), Term::new(-1, 1, 3)],
        vec![Term::new(-3, 0, 1), Term::new(1, 2, 0)],
        vec![],
    ];
    let len = 2 * polynomials[0].len().max(polynomials[3].len());
    let plain = |sum: &Vec<Term>| {
        let mut total = vec![BigInt::ZERO; len + 70];
        for term in sum {
            for (i, a) in polynomials[term.left as usize].iter().enumerate() {
                for (j, b) in polynomials[term.right as usize].iter().enumerate() {
                    total[i + j] += a * b * term.weight;
                }
            }
        }
        Vec::from_iter(total.iter().map(|value| ring.integer(&ring.element(value))))
    };
    let expected: Vec<_> = sums.iter().map(plain).collect();
    let elements: Vec<_> = polynomials[..3].iter().map(|a| ring.elements(a)).collect();
    let operands: Vec<_> = elements.iter().map(Vec::as_slice).collect();
    for wanted @ Range { start, end } in
        [0..len + 70, 0..len / 3, len / 2..len * 3 / 4, len + 9..len + 11]
    {
        let job = Convolutions { operands: &operands, raised: Some(1), sums: &sums, wanted };
        for (index, route) in routes.iter().enumerate() {
            for (found, expected) in route(&job).iter().zip(&expected) {
                let found: Vec<_> = found.iter().map(|element| ring.integer(element)).collect();
                assert_eq!(found, expected[start..end], "route {index}, powers {start}..{end}");
            }
        }
    }
}

#[test]
fn products_modulo_a_word_are_right_by_every_route() {
    let mut rng = fastrand::Rng::with_seed(2);
    let others = [257, 513, 1 << 49, (1 << 49) + 1, 1_125_818_302_464_001].map(word::Modulus::new);
    for modulus in moduli().chain(others) {
        let by_primes = |job: &Convolutions<'_, u64>| {
            let size = TransformBasis::size_for((modulus.get() as f64).log2(), job.load()).unwrap();
            let own = TransformBasis::of_modulus(modulus.get(), job.points());
            word_convolution::transformed(
                modulus,
                own.as_deref().unwrap_or(TransformBasis::of_size(size)),
                job,
            )
        };
        for lengths in [[1, 1], [5, 9], [77, 80]] {
            let operands = lengths.map(|length| residues(&mut rng, length, &modulus.get().into()));
            check_routes(&modulus, operands, &[&|job| modulus.convolutions(job), &by_primes]);
        }
    }
}

/// With every coefficient −1, the exact sums are as large as they can be, and their residues known.
#[test]
fn the_largest_sums_fit_their_primes() {
    fn check<R: Ring>(ring: &R, len: usize) {
        let operand = vec![ring.small(-1); len];
        let sums = [vec![Term::new(1, 0, 0)], vec![Term::new(-1, 0, 1)]];
        let job = Convolutions {
            operands: &[&operand],
            raised: Some(0),
            sums: &sums,
            wanted: 0..2 * len,
        };
        let found = ring.convolutions(&job);
        for power in 1..2 * len {
            let pairs = power.min(2 * len - power) as i64;
            assert_eq!(
                [&found[0][power - 1], &found[1][power]],
                [&ring.small(pairs), &ring.small(-pairs)]
            );
        }
    }
    // The first of each pair just fits one, two or three primes, and the second does not.
    for modulus in [260_000, 270_000, 8_500_000_000_000, 9_000_000_000_000, u64::MAX] {
        check(&word::Modulus::new(modulus), 1 << 13);
    }
    check(&WideResidues::new(&((BigInt::from(1) << 69) - 1)), 1 << 10);
    check(&WideResidues::new(&((BigInt::from(1) << 69) - 1)), 1 << 11);
}

#[test]
fn products_modulo_wide_numbers_are_right_by_every_route() {
    let mut rng = fastrand::Rng::with_seed(3);
    for modulus in wide_moduli() {
        let ring = WideResidues::new(&modulus);
        let by_primes = |job: &Convolutions<'_, _>| {
            let size = TransformBasis::size_for(ring.bits() as f64, job.load()).unwrap();
            wide_convolution::transformed(&ring, TransformBasis::of_size(size), job)
        };
        let plain = |job: &Convolutions<'_, _>| convolution::schoolbook(&ring, job, false);
        let lifted = |job: &Convolutions<'_, _>| wide_convolution::over_the_integers(&ring, job);
        let operands = [19, 21].map(|length| residues(&mut rng, length, &modulus));
        let lanes = |job: &Convolutions<'_, _>| wide_convolution::in_lanes(&ring, job, true);
        check_routes(&ring, operands, &[&plain, &lanes, &by_primes, &lifted]);
    }
}

#[test]
fn products_over_the_integers_are_right_by_every_route() {
    let mut rng = fastrand::Rng::with_seed(4);
    for notation in [Notation::Decimal, Notation::Binary] {
        let ring = Integers::new(Radix::widest(notation));
        for (lengths, digits) in [([1, 1], 5), ([3, 4], 3000), ([60, 50], 1), ([30, 33], 100)] {
            let bound = BigInt::from(10).pow(digits);
            let operands = lengths.map(|length| {
                let sizes = residues(&mut rng, length, &bound);
                sizes.into_iter().map(|size| if rng.bool() { size } else { -size }).collect()
            });
            let apart = |job: &Convolutions<'_, _>| integer_convolution::term_by_term(&ring, job);
            let narrower =
                |job: &Convolutions<'_, _>| integer_convolution::in_a_narrower_radix(&ring, job);
            let together = |job: &Convolutions<'_, _>| {
                integer_convolution::kronecker(&ring, job, 2 * ring.element(&bound).len() + 2)
            };
            check_routes(
                &ring,
                operands,
                &[&|job| ring.convolutions(job), &apart, &together, &narrower],
            );
        }
    }
}
