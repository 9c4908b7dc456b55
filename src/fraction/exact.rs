//! An exact answer in fractions: the engine's integers, each over its denominator.

use super::lowest_terms::LowestTerms;
use super::{Fraction, FractionSink, Scale, cost, rebase, sums, verify};
use crate::engine;
use crate::engine::Question;
use crate::error::within_limits;
use crate::method::{Exponents, Sink};
use crate::progress::Progress;
use crate::rational::inverse_of_denominator;
use crate::ring::natural::Naturals;
use crate::ring::{Count, Notation};
use crate::{Method, Options, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

const STAGE: &str = "cancelling";

/// The most seconds that are spent looking for a short answer to a question that seems too long.
const PATIENCE: f64 = 10.0;

pub(super) fn answer(
    question: &Question,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
) -> Result<()> {
    // A sum over a range is the difference of two running totals, each of which is one power.
    let (summed, earlier) = match &question.moves {
        Exponents::Sum { first, last } if first != last && !scale.base.is_one() => {
            let totals = sums::running_totals(&question.system, &scale.base);
            (Some(Question::new(totals, Exponents::exactly(last + 1u8))), first.clone())
        }
        _ => (None, BigUint::ZERO),
    };
    let single = summed.as_ref().unwrap_or(question);
    let rebased = rebased(single, scale, options)?;
    let (single, new_scale) =
        rebased.as_ref().map_or((single, scale), |found| (&found.0, &found.1));

    let denominators = cost::denominators(single, new_scale, options);
    let Err(refusal) = cost::check(&denominators, options) else {
        let options = cost::including(denominators, new_scale, options);
        return divided(single, &earlier, new_scale, notation, &options, sink);
    };
    // Zeros need no denominator. A run modulo a prime tells whether there is any hope of that.
    let residues = within_limits(verify::residues(question, scale, &brief(options, PATIENCE)))?;
    if !earlier.is_zero() || residues.is_none_or(|(residues, _)| residues.iter().any(|&r| r != 0)) {
        return Err(refusal);
    }
    let mut refusal = Some(refusal);
    engine::answer(single, notation, options, &mut |count| match count.spell(|text| text == b"0") {
        true => sink(Fraction::whole(count)),
        false => Err(refusal.take().expect("the first error ends the work")),
    })
}

/// A question with a smaller base, if the denominators are long enough for a search to repay.
fn rebased(
    question: &Question,
    scale: &Scale,
    options: &Options,
) -> Result<Option<(Question, Scale)>> {
    /// The search steps through as many moves as there are rows, a few times over.
    const LEAST_MOVES_A_ROW: usize = 8;
    const LEAST_SECONDS: f64 = 2e-3;
    let denominators = cost::denominators(question, scale, options);
    let is_far = question.moves.last() > (LEAST_MOVES_A_ROW * question.system.dimension()).into();
    let is_as_given = matches!(options.method, Method::Dp | Method::Squaring);
    let patience = match cost::check(&denominators, options) {
        _ if scale.base.is_one() || is_as_given => return Ok(None),
        Err(_) => PATIENCE,
        Ok(()) if is_far && denominators.seconds > LEAST_SECONDS => {
            denominators.seconds.min(PATIENCE)
        }
        Ok(()) => return Ok(None),
    };
    Ok(within_limits(rebase::smaller_base(question, scale, &brief(options, patience)))?.flatten())
}

/// The options for a step that is given up if it would take longer than this.
fn brief(options: &Options, seconds: f64) -> Options {
    options.for_a_brief_part(seconds).method(Method::Auto)
}

/// Gives `sink` the question's fractions. Unless `earlier` is zero, the fractions for that many moves
/// are first subtracted from them.
fn divided(
    question: &Question,
    earlier: &BigUint,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
) -> Result<()> {
    let width = super::numbers_a_length(&question.system);
    divide_lines(&question.moves, width, scale, notation, options, sink, |sink| {
        match earlier.is_zero() {
            true => engine::answer(question, notation, options, sink),
            false => differences(question, earlier, &scale.base, notation, options, sink),
        }
    })
}

/// Whether the answer needs nothing but [`divide`]: it is no sum, and its denominators are short.
pub(crate) fn only_divides(moves: &Exponents, scale: &Scale) -> bool {
    const SHORT_BITS: u64 = 1 << 16;
    !moves.is_range() && saturated(&moves.last()).saturating_mul(scale.base.bits() - 1) < SHORT_BITS
}

/// Gives `sink` each integer of `produce`, divided by the scale for its number of moves.
///
/// A sum counts as having its last number of moves.
pub(crate) fn divide(
    moves: &Exponents,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    divide_lines(moves, 1, scale, notation, options, sink, produce)
}

/// The same, where each length of a series has `width` numbers.
fn divide_lines(
    moves: &Exponents,
    width: usize,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    let (first, step) = match moves {
        Exponents::Series { first, step, .. } => (saturated(first), saturated(step)),
        Exponents::Sum { last, .. } => (saturated(last), 0),
    };
    let mut given = 0;
    let mut next_moves = || {
        let line = given / width as u64;
        given += 1;
        first.saturating_add(step.saturating_mul(line))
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
        let before = Question::new(question.system.clone(), Exponents::exactly(earlier.clone()));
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

/// The moves as a word. More than that are only admitted where the base is 1 or the numerator is 0,
/// and then their number makes no difference.
fn saturated(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}
