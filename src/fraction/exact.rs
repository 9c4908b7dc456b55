//! An exact answer in fractions: the engine's integers, each over its denominator.

use super::lowest_terms::LowestTerms;
use super::{Fraction, FractionSink, Scale, sums};
use crate::engine;
use crate::engine::Question;
use crate::method::{Moves, Sink};
use crate::progress::Progress;
use crate::rational::inverse_of_denominator;
use crate::ring::natural::Naturals;
use crate::ring::{Count, Notation};
use crate::{Options, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

const STAGE: &str = "cancelling";

pub(super) fn answer(
    question: &Question,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
) -> Result<()> {
    match &question.moves {
        Moves::Sum { first, last } if first != last && !scale.base.is_one() => {
            let totals = sums::running_totals(&question.system, &scale.base);
            let question = Question::new(totals, Moves::exactly(last + 1u8));
            divided(&question, first, scale, notation, options, sink)
        }
        _ => divided(question, &BigUint::ZERO, scale, notation, options, sink),
    }
}

/// The question's fractions, less those for `earlier` moves unless that is zero.
fn divided(
    question: &Question,
    earlier: &BigUint,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
) -> Result<()> {
    divide(&question.moves, scale, notation, options, sink, |sink| match earlier.is_zero() {
        true => engine::answer(question, notation, options, sink),
        false => differences(question, earlier, &scale.base, notation, options, sink),
    })
}

/// Gives `sink` each integer of `produce`, divided by the scale for its number of moves.
///
/// A sum counts as having its last number of moves.
pub(crate) fn divide(
    moves: &Moves,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    let (mut moves, step) = match moves {
        Moves::Series { first, step, .. } => (saturated(first), saturated(step)),
        Moves::Sum { last, .. } => (saturated(last), 0),
    };
    let mut next_moves = || {
        let next = moves.saturating_add(step);
        std::mem::replace(&mut moves, next)
    };
    if scale.is_one() {
        return produce(&mut |count| sink(Fraction::whole(count)));
    }
    if let Some(modulus) = options.checked_modulus()? {
        let inverse = |denominator| inverse_of_denominator(denominator, modulus);
        let (factor, base) = (inverse(&scale.factor)?, inverse(&scale.base)?);
        return produce(&mut |count| {
            let value = count.to_bigint() * &factor * base.modpow(&next_moves().into(), modulus);
            sink(Fraction::whole(&Count::Integer(value.mod_floor(modulus))))
        });
    }
    let mut fractions = LowestTerms::new(scale, notation, Progress::of(options, STAGE), sink);
    produce(&mut |count| fractions.push(count, next_moves()))?;
    fractions.flush()
}

/// The numerators of the question's fractions less those for `earlier` moves.
fn differences(
    question: &Question,
    earlier: &BigUint,
    base: &BigInt,
    notation: Notation,
    options: &Options,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let naturals = Naturals::new(notation);
    let find_subtrahends = || -> Result<_> {
        let before = Question::new(question.system.clone(), Moves::exactly(earlier.clone()));
        let mut counts = Vec::new();
        engine::answer(
            &before,
            notation,
            &options.for_a_part().holding_the_answer(),
            &mut |count| {
                counts.push(count.clone());
                Ok(())
            },
        )?;
        let gap = std::iter::once((base, saturated(&(question.moves.first() - earlier))));
        Ok((counts.into_iter(), naturals.product_of_powers(gap, Progress::of(options, STAGE))?))
    };
    // The smaller question waits until the larger one has been admitted.
    let mut subtrahends = None;
    engine::answer(question, notation, options, &mut |count| {
        let (counts, factor) = match &mut subtrahends {
            Some(found) => found,
            None => subtrahends.insert(find_subtrahends()?),
        };
        let subtrahend = counts.next().expect("both questions have as many numbers");
        sink(&naturals.difference(count, factor, &subtrahend))
    })
}

/// A number of moves that does not fit matters only where the base is 1 or the numerator 0.
fn saturated(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}
