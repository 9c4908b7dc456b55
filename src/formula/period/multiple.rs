//! A multiple of the period of every sequence that obeys a recurrence, modulo a power of a prime.
//!
//! Modulo p, a root of an irreducible factor of degree k has an order that divides pᵏ - 1. A repeated
//! factor, and each further power of p in the modulus, add factors of p.

use crate::Result;
use crate::polynomial::QuotientRing;
use crate::polynomial::prime_polynomial::{divide, gcd};
use crate::progress::{Progress, unwatched};
use crate::ring::{Residues, Ring, WideResidues, word::Modulus};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Multiple {
    /// Numbers over 1 whose product it is, from the greatest down. They need not be prime.
    pub(super) factors: Vec<BigInt>,
    /// The period holds from this place on, if not sooner.
    pub(super) start: u64,
}

impl Multiple {
    /// For the monic m, modulo `prime` to the power `exponent`.
    pub(super) fn of(
        m: &[BigInt],
        prime: &BigInt,
        exponent: u32,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let zeros = m.iter().take_while(|&c| (c % prime).bits() == 0).count();
        let (degrees, repeats) = match prime.to_u64() {
            Some(word) => factor_degrees(&Modulus::new(word), &m[zeros..], prime, progress),
            None => factor_degrees(&WideResidues::new(prime), &m[zeros..], prime, progress),
        }?;
        let mut factors = cyclotomic_values(&degrees, prime);
        let powers = std::iter::successors(Some(BigInt::one()), |power| Some(power * prime));
        let for_repeats = powers.take_while(|power| *power < repeats.into()).count();
        factors.extend(std::iter::repeat_n(prime.clone(), for_repeats + exponent as usize - 1));
        factors.retain(|factor| !factor.is_one());
        factors.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self { factors, start: zeros as u64 * u64::from(exponent) })
    }
}

/// aⁿ in a quotient ring, for n from 1. A power of x itself takes only squares and shifts.
pub(super) fn raised<R: Ring>(
    ring: &R,
    quotient: &QuotientRing<'_, R>,
    a: &[R::Element],
    n: &BigUint,
) -> Vec<R::Element> {
    match a {
        [constant, linear, higher @ ..]
            if R::is_zero(constant)
                && *linear == ring.small(1)
                && higher.iter().all(R::is_zero) =>
        {
            unwatched(|progress| quotient.power(constant, n, progress))
        }
        _ => quotient.raise(a, n),
    }
}

/// Φⱼ(p) for each j that divides one of the degrees. Those for the divisors of k multiply to pᵏ - 1.
fn cyclotomic_values(degrees: &[u32], prime: &BigInt) -> Vec<BigInt> {
    let orders = degrees.iter().flat_map(|&k| (1..=k).filter(move |j| k % j == 0));
    let mut values = BTreeMap::<u32, BigInt>::new();
    for order in BTreeSet::from_iter(orders) {
        let lower: BigInt =
            values.iter().filter(|(j, _)| order % *j == 0).map(|(_, value)| value).product();
        values.insert(order, (prime.pow(order) - 1) / lower);
    }
    values.into_values().collect()
}

/// The degrees of the irreducible factors, and the most often that one is repeated.
///
/// Those whose degree divides k are the factors of x^(pᵏ) - x.
fn factor_degrees<F: Residues>(
    field: &F,
    m: &[BigInt],
    prime: &BigInt,
    progress: Progress<'_>,
) -> Result<(Vec<u32>, usize)> {
    /// One common divisor rules out this many degrees.
    const BATCH: usize = 16;
    let (mut rest, mut degrees, mut done) = (field.elements(m), Vec::new(), 0);
    let (mut frobenius, mut repeats) = (field.elements(&[0.into(), 1.into()]), 1);
    while rest.len() > 2 * (done + 1) {
        progress.report(2.0 * done as f64 / rest.len() as f64)?;
        divide(&mut frobenius, &rest, field);
        frobenius.resize(rest.len() - 1, F::Element::default());
        let (ring, mut differences) = (QuotientRing::new(field, &rest), Vec::new());
        for _ in 0..BATCH.min((rest.len() - 1) / 2 - done) {
            frobenius = raised(field, &ring, &frobenius, prime.magnitude());
            let mut difference = frobenius.clone();
            difference[1] = field.sub(&difference[1], &field.small(1));
            differences.push(difference);
        }
        let product =
            differences[1..].iter().fold(differences[0].clone(), |all, next| ring.mul(&all, next));
        let has_factors = gcd(&rest, product, field).len() > 1;
        for difference in differences {
            done += 1;
            let mut common = if has_factors { gcd(&rest, difference, field) } else { vec![] };
            degrees.extend((common.len() > 1).then_some(done as u32));
            let mut times = 0;
            while common.len() > 1 {
                times += 1;
                rest = divide(&mut rest, &common, field);
                common = gcd(&common, rest.clone(), field);
            }
            repeats = repeats.max(times);
        }
    }
    degrees.extend((rest.len() > 1).then(|| rest.len() as u32 - 1));
    Ok((degrees, repeats))
}
