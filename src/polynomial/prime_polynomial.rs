//! Common divisors and low-degree factors modulo a prime q, which for factors is odd.
//!
//! The roots of x^(q^k) - x are the field of q^k elements, and half of that field's units are
//! squares, so a power of a random x + c parts the factors (Cantor and Zassenhaus). Degree d
//! costs O(d² log q) products.

use crate::polynomial::{QuotientRing, product};
use crate::progress::{Interrupted, Progress};
use crate::ring::Residues;
use crate::ring::word::Modulus;
use num_bigint::BigUint;

/// Replaces `a` by its remainder on a monic `m`, and gives the quotient.
pub(crate) fn divide<F: Residues>(
    a: &mut Vec<F::Element>,
    m: &[F::Element],
    field: &F,
) -> Vec<F::Element> {
    let degree = m.len() - 1;
    for top in (degree..a.len()).rev() {
        let factor = field.neg(&a[top]);
        field.add_multiple(&mut a[top - degree..top], &factor, m);
    }
    a.split_off(degree.min(a.len()))
}

/// The monic greatest common divisor of a monic `a` and any `b`.
pub(crate) fn gcd<F: Residues>(
    a: &[F::Element],
    mut b: Vec<F::Element>,
    field: &F,
) -> Vec<F::Element> {
    let mut a = a.to_vec();
    while let Some(top) = b.iter().rposition(|coefficient| !F::is_zero(coefficient)) {
        let mut monic = vec![F::Element::default(); top + 1];
        field.add_multiple(&mut monic, &field.inverse(&b[top]).expect("the modulus is prime"), &b);
        divide(&mut a, &monic, field);
        (a, b) = (monic, a);
    }
    a
}

/// Whether a monic f has neither 0 nor any repeated root.
pub(crate) fn has_distinct_units(f: &[u64], prime: Modulus) -> bool {
    let slope = f.iter().zip(0..).skip(1).map(|(&c, power)| prime.mul(c, power)).collect();
    f[0] != 0 && gcd(f, slope, &prime).len() == 1
}

/// A monic `a` without the factors that it shares with `b`.
pub(crate) fn cofactor(a: &[u64], b: Vec<u64>, prime: Modulus) -> Vec<u64> {
    divide(&mut a.to_vec(), &gcd(a, b, &prime), &prime)
}

/// a/b modulo a monic m, as deg m coefficients, unless b and m share a factor.
pub(crate) fn quotient_modulo(
    a: Vec<u64>,
    b: Vec<u64>,
    m: &[u64],
    prime: Modulus,
) -> Option<Vec<u64>> {
    // In each row, the second polynomial is the first times a/b.
    let (mut older, mut newer) = ([m.to_vec(), vec![]], [b, a]);
    while let Some(top) = newer[0].iter().rposition(|&coefficient| coefficient != 0) {
        let inverse = prime.inverse(newer[0][top]).expect("the modulus is prime");
        newer[0].truncate(top + 1);
        newer.iter_mut().flatten().for_each(|c| *c = prime.mul(*c, inverse));
        let mut multiple = product(&prime, &divide(&mut older[0], &newer[0], &prime), &newer[1]);
        divide(&mut multiple, m, &prime);
        older[1].resize(m.len() - 1, 0);
        prime.add_multiple(&mut older[1][..multiple.len()], prime.neg(1), &multiple);
        std::mem::swap(&mut older, &mut newer);
    }
    let [common, mut quotient] = older;
    quotient.resize(m.len() - 1, 0);
    (common.len() == 1).then_some(quotient)
}

/// f's factor whose roots r have (r + shift)^exponent = 1, and its cofactor.
fn equal_degree_split(
    f: &[u64],
    shift: u64,
    exponent: &BigUint,
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<[Vec<u64>; 2], Interrupted> {
    if f.len() == 1 {
        return Ok([vec![1], vec![1]]);
    }
    let mut power = QuotientRing::new(&prime, f).power(&shift, exponent, progress)?;
    power[0] = prime.sub(power[0], 1);
    let factor = gcd(f, power, &prime);
    let cofactor = divide(&mut f.to_vec(), &factor, &prime);
    Ok([factor, cofactor])
}

/// The irreducible factors of degree 1 and 2 of an f that [`has_distinct_units`].
pub(crate) fn low_factors(
    f: &[u64],
    prime: Modulus,
    progress: Progress<'_>,
) -> Result<Vec<Vec<u64>>, Interrupted> {
    let units = |degree: u32| BigUint::from(prime.get()).pow(degree) - 1u8;
    let [linear, rest] = equal_degree_split(f, 0, &units(1), prime, progress)?;
    let [quadratic, _] = equal_degree_split(&rest, 0, &units(2), prime, progress)?;
    let (mut pending, mut factors) = (vec![(linear, 1), (quadratic, 2)], vec![]);
    let mut rng = fastrand::Rng::with_seed(0);
    while let Some((product, degree)) = pending.pop() {
        if product.len() > degree as usize + 1 {
            let (shift, exponent) = (rng.u64(..prime.get()), units(degree) / 2u8);
            pending.extend(
                equal_degree_split(&product, shift, &exponent, prime, progress)?
                    .map(|half| (half, degree)),
            );
        } else if product.len() > 1 {
            factors.push(product);
        }
    }
    Ok(factors)
}
