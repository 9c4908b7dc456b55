//! A recurrent sequence of fractions, as one of integers.
//!
//! If dⁱ clears the denominator of each cᵢ in a(k) = c₁ a(k-1) + c₂ a(k-2) + .., then dᵏ·a(k) obeys
//! a recurrence with integer coefficients. A factor e clears what is left in its first terms.

use super::cost;
use super::fractions::residue;
use super::prime::{PrimeModulus, trial_prime};
use crate::annihilator::Sequence;
use crate::engine::ENGINE;
use crate::machine::cost::Cost;
use crate::machine::heartbeat::{beat, pulsing};
use crate::polynomial::integer_polynomial::{delay, powers};
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::question::{Exponents, Layout, Question, Scale};
use crate::rational::{lowest_terms, over_common_denominator, without_powers};
use crate::ring::bigint::gcd;
use crate::ring::word::PRIME_BITS;
use crate::{Context, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};

/// Denominators are searched for primes below this. Any others only make the integers longer.
const TRIAL_DIVISORS: u32 = 1000;

/// Term k is that of `sequence` over `scale.factor`·`scale.base`ᵏ.
#[derive(Clone, Debug)]
pub(super) struct ScaledSequence {
    pub(super) sequence: Sequence,
    pub(super) scale: Scale,
}

impl ScaledSequence {
    /// The sequence whose recurrence takes over after all of `initial`. Under a modulus, its terms and
    /// coefficients are residues and its scale is 1.
    pub(super) fn of(
        signature: &[Rational],
        initial: &[Rational],
        context: &Context,
    ) -> Result<Self> {
        let whole = |values: &[Rational]| match context.options.checked_modulus()? {
            Some(modulus) => pulsing(values).map(|value| residue(value, modulus)).collect(),
            None => Result::Ok(pulsing(values).map(|value| value.numer().clone()).collect()),
        };
        if context.options.modulus.is_some()
            || signature.iter().chain(initial).all(Rational::is_integer)
        {
            return Ok(Self::of_integers(whole(signature)?, whole(initial)?, Scale::one()));
        }
        let base = least_base(signature);
        let (count, bits) = (initial.len() as f64, initial.len() as f64 * base.bits() as f64);
        let cost = Cost::serial(count * cost::scaling(bits), count * cost::bytes(bits));
        cost::check(cost, "ask for the answer modulo a number (`Options::modulo`)", context)?;
        let raised = |values: &[Rational], first: BigInt| -> Vec<Rational> {
            let pairs = values.iter().zip(powers(first, &base)).inspect(|_| beat());
            pairs
                .map(|(value, power)| lowest_terms(value.numer() * power, value.denom().clone()))
                .collect()
        };
        let signature = whole(&raised(signature, base.clone()))?;
        let (terms, factor) = over_common_denominator(&raised(initial, BigInt::one()));
        Ok(Self::of_integers(signature, terms, Scale::new(factor, base)))
    }

    fn of_integers(signature: Vec<BigInt>, terms: Vec<BigInt>, scale: Scale) -> Self {
        let mut polynomial = vec![BigInt::ZERO; terms.len() - signature.len()];
        polynomial.extend(signature.into_iter().rev().map(|c| -c).chain([BigInt::one()]));
        Self { sequence: Sequence { polynomial, terms }, scale }
    }

    /// The c₁, c₂, .. without trailing zeros.
    pub(super) fn signature(&self) -> Vec<Rational> {
        let delay = delay(&self.sequence.polynomial);
        let lower = self.sequence.polynomial[delay..].iter().rev().skip(1);
        divided_by_powers(lower.map(|c| -c).collect(), self.scale.base.clone(), &self.scale.base)
    }

    /// The fractions that these integers stand for, from term 0 on.
    pub(super) fn divided(&self, integers: Vec<BigInt>) -> Vec<Rational> {
        divided_by_powers(integers, self.scale.factor.clone(), &self.scale.base)
    }

    /// The same fractions over the smallest denominators, so that integers have the scale 1.
    pub(super) fn with_least_scale(self, context: &Context) -> Result<Self> {
        if self.scale.is_one() {
            return Ok(self);
        }
        let Sequence { polynomial, terms } = &self.sequence;
        let bits = self.scale.factor.bits() + terms.len() as u64 * self.scale.base.bits();
        let nonzero = polynomial.iter().chain(terms);
        let count = nonzero.filter(|value| !value.is_zero()).count() as f64;
        let cost = Cost::serial(count * cost::gcd(bits as f64), count * cost::bytes(bits as f64));
        cost::check(cost, "ask for the formula modulo a prime (`Options::modulo`)", context)?;
        let mut least = Self::of(&self.signature(), &self.divided(terms.clone()), context)?;
        // The terms past the degree are no reason to delay the recurrence.
        least.sequence.polynomial.drain(..terms.len() - self.sequence.degree());
        Ok(least)
    }

    /// The same sequence with its shortest recurrence. A modulus must be prime.
    pub(super) fn shortest(self, context: &Context) -> Result<Self> {
        let (prime, degree) = (PrimeModulus::of(context, "a formula")?, self.sequence.degree());
        if degree == 0 {
            return Ok(self);
        }
        let word = trial_prime();
        let (field, progress) =
            (prime.unwrap_or(PrimeModulus::Word(word)), Progress::of(context, "search"));
        let search = |passes: f64| {
            let seconds =
                passes * berlekamp_massey::seconds(&field.arithmetic(), 2.0 * degree as f64);
            cost::check(Cost::serial(seconds, 0.0), "ask for its terms instead", context)
        };
        search(1.0)?;
        let terms = |context: &Context| self.first_terms(2 * degree, context);
        if prime.is_some() {
            let terms = terms(context)?;
            let sequence =
                Sequence { polynomial: field.shortest_recurrence(&terms, progress)?, terms };
            return Ok(Self { sequence, ..self });
        }
        // Modulo a prime the shortest recurrence can only get shorter.
        let residues = terms(&context.with(|options| options.modulo(word.get())))?;
        if field.shortest_recurrence(&residues, progress)?.len() > degree {
            return Ok(self);
        }
        search(1.0 + (lift::most_bits(&self.sequence.polynomial) / PRIME_BITS) as f64)?;
        let sequence = Sequence::shortest(terms(context)?, progress)?;
        Self { sequence, ..self }.with_least_scale(context)
    }

    /// The first terms of the integer sequence.
    pub(super) fn first_terms(&self, count: usize, context: &Context) -> Result<Vec<BigInt>> {
        let terms = Question::of_sequence(self.sequence.clone(), Exponents::from_zero(count));
        let terms =
            Question { layout: Layout::Held, is_verified: false, ..terms.under(&context.options)? };
        ENGINE.integers(&terms, &context.for_a_part())
    }
}

/// The integers over `first`, `first`·`ratio`, and so on.
pub(super) fn divided_by_powers(
    integers: Vec<BigInt>,
    first: BigInt,
    ratio: &BigInt,
) -> Vec<Rational> {
    if first.is_one() && ratio.is_one() {
        return integers.into_iter().map(Rational::from_integer).collect();
    }
    let pairs = integers.into_iter().zip(powers(first, ratio));
    pairs.map(|(integer, power)| lowest_terms(integer, power)).collect()
}

/// A small d for which each dⁱ·cᵢ is an integer.
fn least_base(signature: &[Rational]) -> BigInt {
    let mut base = BigInt::one();
    for (coefficient, i) in signature.iter().zip(1u32..).filter(|(c, _)| !c.is_integer()) {
        let denominator = coefficient.denom();
        let mut rest = denominator / gcd(denominator, &base.modpow(&i.into(), denominator));
        for divisor in (2..TRIAL_DIVISORS).map(BigInt::from) {
            if rest.is_one() {
                break;
            }
            let times;
            (rest, times) = without_powers(rest, &divisor);
            base *= divisor.pow(times.div_ceil(i.into()));
        }
        let root = rest.nth_root(i);
        base *= if Pow::pow(&root, i) == rest { root } else { rest };
    }
    base
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_base_is_no_larger_than_it_must_be() {
        let base = |signature: &[&str]| {
            least_base(&Vec::from_iter(signature.iter().map(|c| crate::parse_rational(c).unwrap())))
        };
        assert_eq!(base(&["13/10", "-3/100", "7/1000"]), 10.into());
        assert_eq!(base(&["1", "0", "1/(2^7*3)"]), 24.into());
        assert_eq!(base(&["2", "1/1000003^2"]), 1_000_003.into());
    }
}
