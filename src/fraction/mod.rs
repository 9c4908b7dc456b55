//! Answers in fractions, which come from a question about integers.
//!
//! A matrix of fractions is A = B/d, and its vectors have a denominator e between them. The engine
//! answers for B, and the answer for n moves is that over e·dⁿ. Only primes of d and e can cancel.
//! Under a modulus there are no fractions, since d and e are replaced by their inverses.

mod cost;
mod exact;
mod factor;
mod lowest_terms;
mod rebase;
mod sums;
mod verify;

pub(crate) use exact::{divide, only_divides};
pub(crate) use rebase::smaller_base;
pub(crate) use sums::running_totals;

use crate::engine;
use crate::engine::Question;
use crate::matrix::rational::map_values;
use crate::matrix::system::{Pairing, System};
use crate::rational::inverse_of_denominator;
use crate::ring::{Count, Notation};
use crate::{Options, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use std::borrow::Cow;

/// What divides the integer answer for n moves: `factor`·`base`ⁿ. Both are positive.
#[derive(Clone, Debug)]
pub(crate) struct Scale {
    pub(crate) factor: BigInt,
    pub(crate) base: BigInt,
}

impl Scale {
    pub(crate) fn one() -> Self {
        Self { factor: BigInt::one(), base: BigInt::one() }
    }

    pub(crate) fn is_one(&self) -> bool {
        self.factor.is_one() && self.base.is_one()
    }

    /// The system whose answers modulo `modulus` are those of `system` divided by this scale.
    pub(crate) fn divide(&self, system: &System, modulus: &BigInt) -> Result<System> {
        let divided = |matrix: &_, denominator: &BigInt| -> Result<_> {
            if denominator.is_one() {
                return Ok(Clone::clone(matrix));
            }
            let inverse = inverse_of_denominator(denominator, modulus)?;
            Ok(map_values(matrix, |_, value| (value * &inverse).mod_floor(modulus)))
        };
        let (matrix, seeds) =
            (divided(&system.matrix, &self.base)?, divided(&system.seeds, &self.factor)?);
        Ok(System::new(matrix, seeds, system.probes.clone(), system.pairing))
    }
}

/// One number of an answer, in lowest terms.
#[derive(Clone, Debug)]
pub(crate) struct Fraction<'a> {
    pub(crate) numerator: Cow<'a, Count>,
    /// It is `None` for an integer, and is otherwise greater than 1.
    pub(crate) denominator: Option<Cow<'a, Count>>,
}

/// Takes an answer's numbers, in order.
pub(crate) type FractionSink<'a> = dyn FnMut(Fraction<'_>) -> Result<()> + 'a;

impl<'a> Fraction<'a> {
    pub(crate) fn whole(count: &'a Count) -> Self {
        Self { numerator: Cow::Borrowed(count), denominator: None }
    }

    pub(crate) fn into_owned(self) -> Fraction<'static> {
        let owned = |count: Cow<'_, Count>| Cow::Owned(count.into_owned());
        Fraction { numerator: owned(self.numerator), denominator: self.denominator.map(owned) }
    }

    /// Gives `take` the number in ASCII, as `p` or `p/q`.
    #[inline]
    pub(crate) fn spell<T>(&self, take: impl FnOnce(&[u8]) -> T) -> T {
        self.numerator.spell(|above| match &self.denominator {
            None => take(above),
            Some(below) => below.spell(|below| take(&[above, b"/", below].concat())),
        })
    }

    pub(crate) fn to_rational(&self) -> Rational {
        let below = self.denominator.as_ref().map_or_else(BigInt::one, |below| below.to_bigint());
        Rational::new_raw(self.numerator.to_bigint(), below)
    }
}

/// How many numbers a system's answer has for each length.
pub(crate) fn numbers_a_length(system: &System) -> usize {
    if system.pairing == Pairing::Total { 1 } else { system.readings() }
}

/// Gives `sink` each number of the answer to `question`, divided by `scale`.
pub(crate) fn answer(
    question: &Question,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
) -> Result<()> {
    let mut whole = |count: &Count| sink(Fraction::whole(count));
    if scale.is_one() {
        return engine::answer(question, notation, options, &mut whole);
    }
    if let Some(modulus) = options.checked_modulus()? {
        let residues =
            Question::new(scale.divide(&question.system, modulus)?, question.moves.clone());
        return engine::answer(&residues, notation, options, &mut whole);
    }
    let options = &*options.started();
    let compute =
        |sink: &mut FractionSink<'_>| exact::answer(question, scale, notation, options, sink);
    match options.verify {
        true => verify::answer(question, scale, notation, options, sink, compute),
        false => compute(sink),
    }
}
