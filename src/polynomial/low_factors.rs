//! Finds the linear and quadratic factors of an integer polynomial.
//!
//! Modulo a prime q they fall into factors of degree 1 and 2. Newton's iteration
//! refines their roots modulo powers of q until a true factor's coefficients would show. Each true
//! factor is then one of these or a product of two linear ones, and exact division confirms it.

use crate::polynomial::integer_polynomial::{derivative, divide, product};
use crate::polynomial::prime_polynomial;
use crate::progress::Progress;
use crate::ring::surd::{QuadraticField, Surd};
use crate::ring::word::{self, Modulus};
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

/// These extra bits of the modulus make a false factor unlikely to look small, which saves divisions.
const SPARE_BITS: u64 = 24;

/// The irreducible factors of degree 1 and 2 of a monic f with distinct non-zero roots, and the
/// rest of f.
pub(crate) fn low_factors(
    f: &[BigInt],
    context: &Context,
) -> Result<(Vec<Vec<BigInt>>, Vec<BigInt>)> {
    if f.len() <= 3 {
        return Ok((by_the_discriminant(f), vec![BigInt::one()]));
    }
    let keeps_roots_apart = |q: &Modulus| prime_polynomial::has_distinct_units(&q.of_each(f), *q);
    let prime = word::narrow_primes().find(keeps_roots_apart).expect("few primes divide a number");
    let progress = Progress::of(context, "factoring");
    let images = prime_polynomial::low_factors(&prime.of_each(f), prime, progress.at(0.0))?;
    // Fujiwara's bound: no root reaches 2 to this power.
    let scaled = f.iter().rev().zip(0..).skip(1).map(|(c, k)| c.bits().div_ceil(k));
    let root_bits = scaled.max().unwrap_or(0) + 1;
    let mut moduli = vec![BigInt::from(prime.get())];
    while moduli[moduli.len() - 1].bits() < 2 * root_bits + SPARE_BITS {
        moduli.push(moduli[moduli.len() - 1].pow(2));
    }
    let modulus = &moduli[moduli.len() - 1];

    let (mut rest, mut factors) = (f.to_vec(), vec![]);
    let mut take = |candidate: &[BigInt]| {
        let half: BigInt = modulus / 2;
        let factor: Vec<BigInt> =
            candidate.iter().map(|c| (c + &half).mod_floor(modulus) - &half).collect();
        let small = factor.iter().all(|c| c.bits() <= 2 * root_bits + 1);
        let quotient = small.then(|| divide(&rest, &factor)).flatten();
        quotient.map(|quotient| (rest = quotient, factors.push(factor))).is_some()
    };
    let (slope, mut unpaired) = (derivative(f), Vec::<Vec<BigInt>>::new());
    for (place, image) in images.iter().enumerate() {
        progress.report(place as f64 / images.len() as f64)?;
        let factor = refine(image, f, &slope, &moduli);
        if take(&factor) || factor.len() > 2 {
            continue;
        }
        match unpaired.iter().position(|other| take(&product(&factor, other))) {
            Some(partner) => drop(unpaired.swap_remove(partner)),
            None => unpaired.push(factor),
        }
    }
    Ok((factors, rest))
}

/// The irreducible factors of an f whose degree is at most 2.
fn by_the_discriminant(f: &[BigInt]) -> Vec<Vec<BigInt>> {
    let [constant, linear, _] = f else { return Vec::from_iter((f.len() > 1).then(|| f.to_vec())) };
    let discriminant: BigInt = linear * linear - constant * 4;
    let root = discriminant.abs().sqrt();
    if &root * &root != discriminant {
        return vec![f.to_vec()];
    }
    [linear - &root, linear + &root].map(|twice| vec![twice / 2, BigInt::one()]).into()
}

/// The factor of f modulo the last of `moduli` that is `image` modulo the first.
fn refine(image: &[u64], f: &[BigInt], slope: &[BigInt], moduli: &[BigInt]) -> Vec<BigInt> {
    let (field, mut root) = match *image {
        [constant, linear, _] => {
            let half: BigInt = BigInt::from(linear) * (&moduli[0] + 1) / 2;
            (
                QuadraticField { radicand: half.pow(2) - constant },
                Surd::new(-half, 1.into(), 1.into()),
            )
        }
        _ => (QuadraticField { radicand: BigInt::ZERO }, Surd::integer(-BigInt::from(image[0]))),
    };
    // The inverse of the slope's norm doubles its digits along with the root.
    let mut inverse: Option<BigInt> = None;
    for modulus in &moduli[1..] {
        let reduced =
            |a: Surd| Surd::new(a.rational % modulus, a.irrational % modulus, a.denominator);
        let [value, slope] = [f, slope].map(|polynomial| {
            polynomial.iter().rev().fold(Surd::integer(0), |sum, coefficient| {
                reduced(field.mul(&sum, &root).plus(&Surd::integer(coefficient.clone())))
            })
        });
        let norm = field.norm(&slope);
        let known = inverse.or_else(|| norm.modinv(&moduli[0])).expect("the root is simple");
        let scale = (2 - norm * &known) * known % modulus;
        root = reduced(root.minus(&field.mul(&value, &slope.conjugate()).times(&scale)));
        inverse = Some(scale);
    }
    match image.len() {
        2 => vec![-root.rational, BigInt::one()],
        _ => vec![field.norm(&root), root.rational * -2, BigInt::one()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::integer_polynomial::tests::integers;

    #[test]
    fn finds_the_factors_it_was_made_from() {
        let mut factors: Vec<Vec<BigInt>> = (1..12).map(|n| integers(&[n, 1])).collect();
        factors.extend((1..12).map(|n| integers(&[n * n + 1, n, 1])));
        factors.push(vec![-BigInt::from(10).pow(401), 0.into(), 1.into()]);
        let f = factors.iter().fold(integers(&[1]), |f, factor| product(&f, factor));
        let cubic = integers(&[-2, 0, 0, 1]);
        let (mut found, rest) = low_factors(&product(&f, &cubic), &Context::default()).unwrap();
        found.sort();
        factors.sort();
        assert_eq!((found, rest), (factors, cubic));
    }

    #[test]
    fn is_not_fooled_by_what_splits_modulo_every_prime() {
        let quartic = integers(&[1, 0, -10, 0, 1]);
        assert_eq!(low_factors(&quartic, &Context::default()).unwrap(), (vec![], quartic));
    }
}
