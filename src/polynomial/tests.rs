//! Powers of x and far terms, over every kind of ring, against stepping the recurrence.

use super::*;
use crate::progress::Progress;
use crate::ring::convolution_tests::{residues, wide_moduli};
use crate::ring::word::{Modulus, tests::moduli};
use crate::ring::{Integers, Notation, Radix, Ring, WideResidues};
use num_bigint::{BigInt, BigUint};

/// A monic polynomial with coefficients under `bound`, and initial terms for it.
fn recurrence<R: Ring>(ring: &R, degree: usize, bound: &BigInt) -> [Vec<R::Element>; 2] {
    let mut rng = fastrand::Rng::with_seed(degree as u64);
    let [low, initial] = [(); 2].map(|()| ring.elements(&residues(&mut rng, degree, bound)));
    [[low, vec![ring.small(1)]].concat(), initial]
}

fn check_against_stepping<R: Ring>(ring: &R, degree: usize, bound: &BigInt, last: usize) {
    let [m, mut terms] = recurrence(ring, degree, bound);
    for n in 0..=last {
        terms.push(ring.neg(&ring.dot(m.iter().zip(&terms[n..]))));
    }
    let numerator = product_part(ring, &terms, &reversed(&m), 0..degree);
    let quotient = series(ring, &numerator, &reversed(&m), last + 1, Progress::none()).unwrap();
    let mut extended = terms[..degree + 1].to_vec();
    extend(ring, &m, &mut extended, last);
    let divisor = Divisor::new(ring, &m);
    for n in [0, 1, degree, 2 * degree + 1, last / 2, last - 1, last] {
        let power = power_of_x(ring, &n.into(), &m, Progress::none()).unwrap();
        let halved = bostan_mori::term(ring, &n.into(), &m, &terms, Progress::none()).unwrap();
        let form = divisor.term(&n.into(), &terms, Progress::none()).unwrap();
        assert_eq!(power.len(), degree);
        for found in
            [&ring.dot(power.iter().zip(&terms)), &halved, &form, &quotient[n], &extended[n]]
        {
            assert_eq!(ring.integer(found), ring.integer(&terms[n]), "term {n} of order {degree}");
        }
    }
}

#[test]
fn powers_terms_and_series_agree_with_stepping() {
    check_against_stepping(&Modulus::new(1_000_000_000), 130, &1_000_000_000.into(), 300);
    for degree in [0, 1, 2, 3, 8, 25] {
        for modulus in moduli() {
            check_against_stepping(&modulus, degree, &modulus.get().into(), 128);
        }
        for modulus in wide_moduli().iter().step_by(4) {
            check_against_stepping(&WideResidues::new(modulus), degree, modulus, 64);
        }
        for notation in [Notation::Decimal, Notation::Binary] {
            check_against_stepping(
                &Integers::new(Radix::widest(notation)),
                degree,
                &1000.into(),
                512,
            );
        }
    }
}

#[test]
fn long_recurrences_agree_at_far_indices() {
    fn check<R: Ring>(ring: &R, degree: usize, bound: &BigInt) {
        let ([m, terms], n) = (recurrence(ring, degree, bound), BigUint::from(10u64.pow(9) + 1));
        let power = power_of_x(ring, &n, &m, Progress::none()).unwrap();
        let halved = bostan_mori::term(ring, &n, &m, &terms, Progress::none());
        assert_eq!(halved, Ok(ring.dot(power.iter().zip(&terms))));
    }
    for modulus in [998_244_353, 1 << 32, u64::MAX] {
        check(&Modulus::new(modulus), 701, &modulus.into());
    }
    let modulus = BigInt::from(10).pow(50);
    check(&WideResidues::new(&modulus), 150, &modulus);
}

#[test]
fn a_shifted_power_has_binomial_coefficients() {
    let (ring, m) = (Modulus::new(1000), [0, 0, 0, 1]);
    let power = QuotientRing::new(&ring, &m).power(&2, &5u8.into(), Progress::none());
    assert_eq!(power, Ok(vec![32, 80, 80]));
}
