//! Questions whose answer is the recurrence itself.

use super::planner::{self, Planner};
use super::recipe::{AdmittedRecipe, Draft, Recipe};
use super::{ENGINE, rewriting, transient};
use crate::annihilator::{Annihilator, Sequence};
use crate::machine::cost::{Cost, WORD_BITS, WORD_BYTES};
use crate::machine::rates::rates;
use crate::matrix::model::real;
use crate::method::Problem;
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::question::{Exponents, Question, Scale};
use crate::rewrite::residues;
use crate::ring::word::{self, Modulus, integers};
use crate::verify::{self, Check};
use crate::{Context, Error, Method, Result};
use num_bigint::BigUint;
use num_traits::{Pow, ToPrimitive};
use std::borrow::Cow;
use std::f64::consts::LOG2_10;

/// See [`crate::method::Engine::annihilate`].
pub(super) fn annihilate<'a>(question: &'a Question, context: &Context) -> Result<Problem<'a>> {
    context.timed("search", || {
        let mut draft = Draft::of(question);
        draft.question.to_mut().method = Method::Recurrence;
        rewriting::use_symmetries(&mut draft);
        let planner = Planner { wants_annihilator: true, ..Planner::new(context) };
        let recipe = Recipe::new(draft, planner, context)?.ok_or_else(planner::no_algorithm)?;
        let Problem { question: found, annihilator, .. } =
            AdmittedRecipe::new(recipe, question, context)?.recipe.problem;
        let found = Cow::Owned(found.into_owned());
        Ok(Problem { annihilator, ..Problem::unexamined(found, ENGINE) })
    })
}

/// See [`crate::method::Engine::recurrence`].
pub(super) fn of_totals(question: &Question, context: &Context) -> Result<(Sequence, usize)> {
    context.stoppable("planning", || {
        if let Some(sequence) = transient::recurrence(question, context)? {
            return Ok((sequence, 1));
        }
        let found = annihilate(question, context)?;
        if question.is_verified {
            verify::recurrence(&Check { question, engine: ENGINE, context }, &found)?;
        }
        match found.annihilator {
            Some(Annihilator::Totals { sequence, stride }) => Ok((sequence, stride)),
            _ => unreachable!("the search for a series of totals finds their recurrence"),
        }
    })
}

/// See [`crate::method::Engine::shortest_recurrence`].
pub(super) fn shortest(question: &Question, context: &Context) -> Result<(Sequence, Scale)> {
    let Exponents::Series { first, step, .. } = &question.moves else {
        unreachable!("only a series has a recurrence")
    };
    let scale = &question.scale;
    if let Some(modulus) = question.modulus() {
        let prime =
            modulus.to_u64().filter(|modulus| word::is_prime(*modulus)).ok_or_else(|| {
                Error::input(format!(
                    "a formula needs a prime under 2^64 for its modulus, and {modulus} is none"
                ))
            })?;
        let integral = if scale.is_one() {
            question.clone()
        } else {
            residues::forward(question, modulus)?.question
        };
        let sequence = of_integers(&integral, (first, step), Some(Modulus::new(prime)), context)?;
        return Ok((sequence, Scale::one()));
    }
    let power = |exponent: &BigUint| {
        let bits = (scale.base.bits() - 1) * exponent;
        let fits = context.fits_memory(bits.to_f64().unwrap_or(f64::INFINITY));
        fits.then(|| Pow::pow(&scale.base, exponent)).ok_or_else(|| {
            Error::limit("the denominators of this formula are too long to fit in memory")
        })
    };
    let numerators = Question { scale: Scale::one(), ..question.clone() };
    let sequence = of_integers(&numerators, (first, step), None, context)?;
    Ok((sequence, Scale::new(&scale.factor * power(first)?, power(step)?)))
}

fn of_integers(
    question: &Question,
    (first, step): (&BigUint, &BigUint),
    prime: Option<Modulus>,
    context: &Context,
) -> Result<Sequence> {
    // The recurrence of the whole sequence bounds the order of any arithmetic subsequence.
    let (whole, stride) = of_totals(question, context)?;
    let is_whole = *first < stride.into() && *step == stride.into();
    let is_trusted = is_whole && !question.is_verified;
    if is_trusted && prime.is_none() {
        return Ok(whole);
    }
    let bound = whole.degree().max(1);
    let count = 2 * bound as u64;
    let moves = Exponents::Series { first: first.clone(), step: step.clone(), count };
    let series = Question { moves, ..question.clone() };
    if prime.is_none() && !is_whole {
        admit_subsequence(&series, bound, context)?;
    }
    let terms = if is_trusted && whole.terms.len() >= 2 * bound {
        whole.terms
    } else {
        ENGINE.integers(&series, &context.for_a_part())?
    };
    let progress = Progress::of(context, "finding the recurrence");
    let Some(prime) = prime else {
        let polynomial = lift::minimal_polynomial(&terms, bound, progress)?;
        return Ok(Sequence { polynomial, terms });
    };
    // The search may have run over the integers.
    let terms = prime.of_each(&terms);
    let polynomial = integers(berlekamp_massey::shortest_recurrence(&prime, &terms, progress)?);
    Ok(Sequence { polynomial, terms: integers(terms) })
}

/// Plans the exact terms that `question` asks for, and the search for their recurrence, whose order is
/// at most `bound`. A long step makes its coefficients long, and each word of them takes a prime.
fn admit_subsequence(question: &Question, bound: usize, context: &Context) -> Result<()> {
    /// The coefficients are typically this share of the last term's length.
    const SHARE: f64 = 0.25;
    let mut plan = ENGINE.plan(question, &context.for_a_part())?;
    let (words, bound) = (plan.digits * LOG2_10 / WORD_BITS, bound as f64);
    // A late start lengthens the terms, and leaves the coefficients as they are.
    let last = question.moves.last();
    let primes =
        1.0 + SHARE * words * real(&(&last - question.moves.first())) / real(&last).max(1.0);
    let each = bound * (words * rates().word_reduction + 4.0 * bound * rates().word_product);
    plan.seconds += Cost::shared(primes * each, primes, 0.0).seconds;
    plan.bytes += 2.0 * bound * WORD_BYTES * words;
    plan.notes = vec![format!("the recurrence of the chosen lengths, from {} terms", 2.0 * bound)];
    let way_out = "ask for a shorter `Walks::step`, an earlier start, or the formula modulo a prime \
        (`Options::modulo`)";
    context.admit(&plan, way_out)
}
