//! The least period of one sequence, from a multiple of it.
//!
//! If the sequence obeys m, then r(x) mod m says how a shift acts on it. T is a period from the place s
//! on if xˢ(xᵀ - 1) takes it to zero, and deg m terms decide that. The periods are the multiples of the
//! least one, so each factor that is not needed can go. Only one that is needed must be factored.

use super::multiple::{Multiple, raised};
use crate::annihilator::Sequence;
use crate::polynomial::{QuotientRing, extend, product_part, reversed};
use crate::progress::Progress;
use crate::ring::factoring::Factoring;
use crate::ring::{Ring, WideResidues, word::Modulus};
use crate::{Error, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// The least period, as the exponent of each of its primes, and the least place from which it holds.
#[derive(Default)]
pub(super) struct Cycle {
    pub(super) primes: BTreeMap<BigInt, u32>,
    pub(super) start: u64,
}

impl Cycle {
    pub(super) fn length(&self) -> BigInt {
        self.primes.iter().map(|(prime, exponent)| prime.pow(*exponent)).product()
    }

    /// Makes this the cycle of two sequences side by side.
    pub(super) fn join(&mut self, other: Self) {
        self.start = self.start.max(other.start);
        for (prime, exponent) in other.primes {
            let known = self.primes.entry(prime).or_insert(0);
            *known = exponent.max(*known);
        }
    }

    /// That of a sequence modulo the power of a prime that `multiple` is for.
    pub(super) fn of(
        sequence: &Sequence,
        modulus: &BigInt,
        multiple: &Multiple,
        factoring: &mut Factoring<'_>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        match modulus.to_u64() {
            _ if sequence.degree() == 0 => Ok(Self::default()),
            Some(word) => least_cycle(&Modulus::new(word), sequence, multiple, factoring, progress),
            None => {
                least_cycle(&WideResidues::new(modulus), sequence, multiple, factoring, progress)
            }
        }
    }
}

fn least_cycle<R: Ring>(
    ring: &R,
    sequence: &Sequence,
    multiple: &Multiple,
    factoring: &mut Factoring<'_>,
    progress: Progress<'_>,
) -> Result<Cycle> {
    let (m, degree) = (ring.elements(&sequence.polynomial), sequence.degree());
    let mut terms = ring.elements(&sequence.terms[..degree]);
    extend(ring, &m, &mut terms, degree);
    let quotient = QuotientRing::new(ring, &m);
    let delay =
        |places: u64| quotient.power(&R::Element::default(), &places.into(), Progress::none());
    let shifts =
        Shifts { ring, quotient: &quotient, terms, late: delay(multiple.start)?, progress };
    let factors = shifts.needed(&delay(1)?, &multiple.factors, factoring)?;

    let shift = shifts.raised(&delay(1)?, &factors);
    if !shifts.is_period(&shift, &shifts.late) {
        return Err(Error::failed_check("the terms repeat after the period"));
    }
    let (mut early, mut start) = (0, multiple.start);
    while early < start {
        let middle = early.midpoint(start);
        if shifts.is_period(&shift, &delay(middle)?) { start = middle } else { early = middle + 1 }
    }
    let mut primes = BTreeMap::new();
    for prime in factors {
        factoring.prove_prime(&prime)?;
        *primes.entry(prime).or_insert(0) += 1;
    }
    Ok(Cycle { primes, start })
}

/// Powers of x modulo m, as they act on a sequence.
struct Shifts<'a, R: Ring> {
    ring: &'a R,
    quotient: &'a QuotientRing<'a, R>,
    /// Twice as many as the degree.
    terms: Vec<R::Element>,
    /// The shift to a place from which the sequence surely repeats.
    late: Vec<R::Element>,
    progress: Progress<'a>,
}

impl<R: Ring> Shifts<'_, R> {
    fn raised(&self, shift: &[R::Element], factors: &[BigInt]) -> Vec<R::Element> {
        raised(self.ring, self.quotient, shift, factors.iter().product::<BigInt>().magnitude())
    }

    /// Whether `shift` changes no term from the place that `delay` leads to.
    fn is_period(&self, shift: &[R::Element], delay: &[R::Element]) -> bool {
        let (mut change, degree) = (shift.to_vec(), shift.len());
        change[0] = self.ring.sub(&change[0], &self.ring.small(1));
        let change = reversed(&self.quotient.mul(&change, delay));
        product_part(self.ring, &change, &self.terms, degree - 1..2 * degree - 1)
            .iter()
            .all(R::is_zero)
    }

    /// The primes of the least power of `shift` that is a period, given that the product of `factors` is one.
    ///
    /// The first are left out if the others can do without them, which spares factoring them.
    fn needed(
        &self,
        shift: &[R::Element],
        factors: &[BigInt],
        factoring: &mut Factoring<'_>,
    ) -> Result<Vec<BigInt>> {
        self.progress.report(0.0)?;
        match factors {
            [] => Ok(vec![]),
            _ if self.is_period(shift, &self.late) => Ok(vec![]),
            // A word is quick to factor, and all its primes together take fewer powers.
            [only] if only.to_u64().is_some() && !factoring.is_prime_word(only) => {
                let primes = factoring.primes(only)?.into_iter().rev();
                let primes =
                    primes.flat_map(|(prime, times)| std::iter::repeat_n(prime, times as usize));
                self.needed(shift, &Vec::from_iter(primes), factoring)
            }
            [only] => match factoring.split(only)? {
                Some(parts) => self.needed(shift, &parts, factoring),
                None => Ok(vec![only.clone()]),
            },
            _ => {
                let (first, second) = factors.split_at(factors.len() / 2);
                let mut needed = self.needed(&self.raised(shift, second), first, factoring)?;
                needed.extend(self.needed(&self.raised(shift, &needed), second, factoring)?);
                Ok(needed)
            }
        }
    }
}
