//! From the engine's integers to fractions in lowest terms, with no gcd of long numbers.
//!
//! Most numerators cost one pass for each factor of the denominator, and one more if anything
//! cancels. Each denominator is made from the one before.

use super::factor::{CoprimeFactor, FactorPower, Numerator, Obstacle, coprime_basis};
use crate::Result;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use crate::question::{Fraction, Numbers, Scale, Sink};
use crate::rational::without_powers;
use crate::ring::bigint::{self, div_rem, gcd};
use crate::ring::natural::{Natural, Naturals};
use crate::ring::{Count, Notation};
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// A factor of several words is tried on so many numerators at once, which then share one gcd.
const BATCH: usize = 256;

/// The limbs of numerators that may wait for their batch, and of denominators that are remembered.
const HELD_LIMBS: usize = 1 << 18;

/// A denominator comes from the reference by dividing, if their ratio has up to so many words.
const NEAR_WORDS: usize = 8;

/// Takes numerators in order, and passes them on over their denominators, in lowest terms.
pub(super) struct LowestTerms<'a, 'b> {
    naturals: Naturals,
    factors: Vec<CoprimeFactor>,
    denominators: Denominators,
    /// The numerators that have not been passed on yet.
    waiting: Vec<Waiting>,
    waiting_limbs: usize,
    progress: Progress<'a>,
    sink: &'a mut Sink<'b>,
}

/// A numerator that waits for its batch.
struct Waiting {
    sign: Sign,
    size: Natural,
    moves: u64,
    zeros_after: u64,
}

impl<'a, 'b> LowestTerms<'a, 'b> {
    pub(super) fn new(
        scale: &Scale,
        notation: Notation,
        progress: Progress<'a>,
        sink: &'a mut Sink<'b>,
    ) -> Self {
        let naturals = Naturals::new(notation);
        let basis = coprime_basis(vec![
            FactorPower { value: scale.factor.clone(), fixed: 1, per_move: 0 },
            FactorPower { value: scale.base.clone(), fixed: 0, per_move: 1 },
        ]);
        let factors = basis.into_iter().map(|power| CoprimeFactor::new(power, &naturals)).collect();
        let denominators = Denominators::default();
        Self { naturals, factors, denominators, waiting: vec![], waiting_limbs: 0, progress, sink }
    }

    /// Takes the numerator of an answer for so many moves.
    pub(super) fn push(&mut self, count: &Count, moves: u64) -> Result<()> {
        let moves = moves + u64::from(fault::is_in(FaultLayer::LowestTerms));
        if let (Count::Small(small), []) = (count, &self.waiting[..])
            && let Some(fraction) = self.in_words(*small, moves)
        {
            return (self.sink)(fraction.into());
        }
        let (sign, size) = self.naturals.of_count(count);
        self.waiting_limbs += size.len();
        self.waiting.push(Waiting { sign, size, moves, zeros_after: 0 });
        let is_full = self.waiting.len() == BATCH || self.waiting_limbs > HELD_LIMBS;
        if is_full || self.factors.iter().all(|factor| factor.wide().is_none()) {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Takes so many zeros, which need no denominator.
    pub(super) fn push_zeros(&mut self, count: u64) -> Result<()> {
        match self.waiting.last_mut() {
            Some(last) => last.zeros_after += count,
            None if count > 0 => (self.sink)(Numbers::Zeros(count))?,
            None => {}
        }
        Ok(())
    }

    /// The fraction, if its denominator fits a word.
    fn in_words(&self, numerator: i128, moves: u64) -> Option<Fraction<'static>> {
        let denominator =
            self.factors.iter().try_fold(1u64, |product, CoprimeFactor { power, .. }| {
                let exponent = power.exponent(moves).try_into().ok()?;
                product.checked_mul(power.value.to_u64()?.checked_pow(exponent)?)
            })?;
        let common =
            denominator.gcd(&((numerator.unsigned_abs() % u128::from(denominator)) as u64));
        let small = |value: i128| Cow::Owned(Count::Small(value / i128::from(common)));
        let below = (common < denominator).then(|| small(denominator.into()));
        Some(Fraction { numerator: small(numerator), denominator: below })
    }

    /// Passes on the numerators that are waiting.
    pub(super) fn flush(&mut self) -> Result<()> {
        /// From this length on, one division takes long enough to be worth stopping.
        const LONG_LIMBS: usize = 1 << 12;
        let coprime = self.wide_factors_coprime_to_all();
        for Waiting { sign, size, moves, zeros_after } in std::mem::take(&mut self.waiting) {
            if size.is_zero() {
                self.push_zeros(1 + zeros_after)?;
                continue;
            }
            let (progress, is_long) = (self.progress, size.len() >= LONG_LIMBS);
            let mut cancel = || self.cancel(&size, moves, &coprime);
            let (size, exponents) = if is_long { progress.meanwhile(cancel)? } else { cancel() }?;
            let numerator = Cow::Owned(self.naturals.count(sign, &size));
            let below =
                self.denominators.get(exponents, &self.factors, &self.naturals, self.progress)?;
            (self.sink)(Fraction { numerator, denominator: below.map(Cow::Borrowed) }.into())?;
            self.push_zeros(zeros_after)?;
        }
        self.waiting_limbs = 0;
        Ok(())
    }

    /// The factors of several words that share nothing with any waiting numerator. A factor does
    /// so exactly if it shares nothing with their product.
    fn wide_factors_coprime_to_all(&mut self) -> Vec<BigInt> {
        /// Halves of a batch with more limbs than this are worth a thread each.
        const THREADS_FROM_LIMBS: usize = 2000;
        let (mut coprime, mut shared) = (Vec::new(), Vec::new());
        let halves = self.waiting.split_at(self.waiting.len() / 2);
        for factor in &self.factors {
            let (Some(divisor), value) = (factor.wide(), &factor.power.value) else { continue };
            let product = |half: &[Waiting]| {
                let sizes = half.iter().map(|waiting| &waiting.size).filter(|size| !size.is_zero());
                sizes.fold(BigInt::one(), |product, size| {
                    div_rem(&bigint::product(&product, &divisor.congruent(size)), value).1
                })
            };
            let is_long = self.waiting_limbs > THREADS_FROM_LIMBS;
            let (first, second) =
                threads::join(is_long, || product(halves.0), || product(halves.1));
            match gcd(&bigint::product(&first, &second), value) {
                common if common.is_one() => coprime.push(value.clone()),
                common if common == *value => {}
                common => shared.push((value.clone(), common)),
            }
        }
        for (value, common) in shared {
            // What is left of the factor without the primes of `common` is coprime to the batch.
            let parts = self.split(&value, common.clone());
            coprime.extend(parts.into_iter().filter(|part| gcd(part, &common).is_one()));
        }
        coprime
    }

    /// The numerator in lowest terms, and the exponent of each factor in its denominator.
    fn cancel(
        &mut self,
        size: &Natural,
        moves: u64,
        coprime: &[BigInt],
    ) -> Result<(Natural, Vec<u64>), Interrupted> {
        'attempt: loop {
            let mut numerator = Numerator { number: size.clone(), due: 1 };
            let mut exponents = Vec::with_capacity(self.factors.len());
            for factor in &mut self.factors {
                let exponent = factor.power.exponent(moves);
                if exponent == 0 || coprime.contains(&factor.power.value) {
                    exponents.push(exponent);
                    continue;
                }
                match factor.cancel(&mut numerator, exponent, &self.naturals, self.progress) {
                    Ok(left) => exponents.push(left),
                    Err(Obstacle::Interrupted(reason)) => return Err(reason),
                    Err(Obstacle::Part(part)) => {
                        let value = factor.power.value.clone();
                        self.split(&value, part);
                        continue 'attempt;
                    }
                }
            }
            numerator.settle(&self.naturals);
            return Ok((numerator.number, exponents));
        }
    }

    /// Replaces the factor `value` by coprime parts that make up `part` too, and returns those.
    fn split(&mut self, value: &BigInt, part: BigInt) -> Vec<BigInt> {
        let at = self.factors.iter().position(|factor| factor.power.value == *value);
        let whole = self.factors.swap_remove(at.expect("it is a factor")).power;
        let parts = coprime_basis(vec![
            whole.with_value(bigint::quotient(value, &part)),
            whole.with_value(part),
        ]);
        self.denominators.split(&whole.value, &parts);
        self.factors
            .extend(parts.iter().map(|power| CoprimeFactor::new(power.clone(), &self.naturals)));
        parts.into_iter().map(|power| power.value).collect()
    }
}

/// Makes products of powers of the factors, each cheaply from those before.
#[derive(Default)]
struct Denominators {
    /// A multiple of the latest denominators, and the exponent of each factor in it.
    reference: Option<(Natural, FxHashMap<BigInt, u64>)>,
    known: FxHashMap<Vec<u64>, Count>,
    known_limbs: usize,
}

impl Denominators {
    /// Takes note that the factor `whole` has given way to these parts.
    fn split(&mut self, whole: &BigInt, parts: &[FactorPower]) {
        self.known.clear();
        let Some((_, exponents)) = &mut self.reference else { return };
        let exponent = exponents.remove(whole).expect("the reference has every factor");
        for part in parts {
            let times = without_powers(whole.clone(), &part.value).1;
            exponents.insert(part.value.clone(), exponent * times);
        }
    }

    /// The product with these exponents, unless it is 1.
    fn get(
        &mut self,
        exponents: Vec<u64>,
        factors: &[CoprimeFactor],
        naturals: &Naturals,
        progress: Progress<'_>,
    ) -> Result<Option<&Count>, Interrupted> {
        if exponents.iter().all(|&exponent| exponent == 0) {
            return Ok(None);
        }
        if !self.known.contains_key(&exponents) {
            let values = factors.iter().map(|factor| &factor.power.value);
            let wanted: Vec<_> = values.zip(exponents.iter().copied()).collect();
            let product = self.product(&wanted, naturals, progress)?;
            if self.known_limbs > HELD_LIMBS {
                (self.known, self.known_limbs) = Default::default();
            }
            self.known_limbs += product.len() + exponents.len();
            self.known.insert(exponents.clone(), naturals.count(Sign::Plus, &product));
        }
        Ok(self.known.get(&exponents))
    }

    fn product(
        &mut self,
        wanted: &[(&BigInt, u64)],
        naturals: &Naturals,
        progress: Progress<'_>,
    ) -> Result<Natural, Interrupted> {
        let near = self.reference.as_ref().and_then(|(_, held)| surplus_words(held, wanted));
        let (Some(divisors), Some((reference, held))) = (near, &mut self.reference) else {
            let product = naturals.product_of_powers(wanted.iter().copied(), progress)?;
            let exponents = wanted.iter().map(|&(value, exponent)| (value.clone(), exponent));
            self.reference = Some((product.clone(), exponents.collect()));
            return Ok(product);
        };
        if wanted.iter().any(|&(value, exponent)| exponent > held[value]) {
            let lacking = wanted
                .iter()
                .map(|&(value, exponent)| (value, exponent.saturating_sub(held[value])));
            *reference =
                naturals.multiply(reference, &naturals.product_of_powers(lacking, progress)?);
            for &(value, exponent) in wanted {
                held.insert(value.clone(), exponent.max(held[value]));
            }
        }
        Ok(divisors
            .into_iter()
            .fold(reference.clone(), |rest, word| naturals.divide_by_word(rest, word)))
    }
}

/// What `held` has beyond `wanted`, as a product of words, if a few words will do.
fn surplus_words(held: &FxHashMap<BigInt, u64>, wanted: &[(&BigInt, u64)]) -> Option<Vec<u64>> {
    let mut words: Vec<u64> = Vec::new();
    for &(value, exponent) in wanted {
        for _ in exponent..held[value] {
            let factor = value.to_u64()?;
            let merged = words.pop_if(|last| last.checked_mul(factor).is_some()).unwrap_or(1);
            words.push(merged * factor);
            if words.len() > NEAR_WORDS {
                return None;
            }
        }
    }
    Some(words)
}
