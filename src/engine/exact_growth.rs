//! The growth of an answer, taken from its exact recurrence.
//!
//! That shows what an estimate in doubles cannot: terms that cancel, and growth that is only
//! polynomial. The minimal recurrence leaves out the roots that the answer does not use. Roots such
//! as 2 and −2 can also cancel at some indices only, so the recurrence is first shortened, where
//! possible, by keeping only every g-th term.

use super::planner::QUICK_SECONDS;
use crate::annihilator::{Annihilator, Decimation, Sequence};
use crate::machine::rates::rates;
use crate::matrix::model::{GrowthModel, real};
use crate::method::Problem;
use crate::method::growth::log2;
use crate::polynomial::Divisor;
use crate::polynomial::integer_polynomial::extend_terms;
use crate::polynomial::lift;
use crate::progress::Progress;
use crate::question::Exponents;
use crate::ring::{Integers, Long, Notation, Radix, Ring};
use crate::{Context, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// The greatest g that is tried at a time.
const MAX_DECIMATION: usize = 420;

/// Trying one step takes so many products for each pair of coefficients, and some pairs' worth to set up.
const TRIAL_PRODUCTS: f64 = 6.0;
const TRIAL_SETUP: usize = 100;

/// By this many doublings past the degree, even the slowest exponential growth has shown itself.
const DOUBLINGS: u32 = 16;

/// Shortens the recurrence where it can in about so many seconds, and takes the growth from it.
pub(super) fn refine(problem: &mut Problem<'_>, seconds: f64, context: &Context) -> Result<()> {
    /// The first squarings, which show the growth, reach about this many times the degree.
    const EARLY_ORDERS: f64 = 16.0;

    while !problem.carries_the_matrix()
        && let Some(shorter) = decimated(problem, seconds, context)?
    {
        problem.learn(shorter);
    }
    if problem.roots_of_unity.is_some() {
        return Ok(());
    }
    let (size, stride) = (problem.polynomial_size(), problem.stride());
    let words = problem.model().words(EARLY_ORDERS * size.degree * stride as f64);
    let squaring = |words: f64| {
        problem.arithmetic.dots_seconds(2.0 * size.degree, size.degree, (size.words, words))
    };
    if 2.0 * squaring(words) + f64::from(DOUBLINGS) * squaring(1.0) > QUICK_SECONDS {
        return Ok(());
    }
    let (m, terms, stride) = match &problem.annihilator {
        Some(Annihilator::Totals { sequence, stride }) => {
            (&sequence.polynomial, &sequence.terms[..sequence.degree()], *stride)
        }
        Some(Annihilator::Vectors { candidate, .. }) => (candidate, &[][..], 1),
        None => return Ok(()),
    };
    let powers = growth_of_powers(m, &(problem.moves.last() / stride), context)?;
    let start = problem.growth.start + powers.start + lift::most_bits(terms) as f64;
    problem.answer_growth = GrowthModel::steady(start, powers.rate / stride as f64);
    if problem.carries_the_matrix() {
        problem.growth = problem.answer_growth;
    }
    Ok(())
}

/// The subsequence with the shortest recurrence that holds the wanted terms, if that is any shorter.
fn decimated(
    problem: &Problem<'_>,
    seconds: f64,
    context: &Context,
) -> Result<Option<Annihilator>> {
    let Some(Annihilator::Totals { sequence, stride }) = &problem.annihilator else {
        return Ok(None);
    };
    let (degree, index) = (sequence.degree(), problem.moves.first() / stride);
    let suits = |g: &usize| match &problem.moves {
        _ if stride.checked_mul(*g).is_none() => false,
        Exponents::Series { step, .. } => (step % (stride * g)).is_zero(),
        Exponents::Sum { .. } => *g == 1 || !problem.moves.is_range(),
    };

    let a_trial = TRIAL_PRODUCTS * (degree * degree + TRIAL_SETUP) as f64 * rates().word_product;
    let most = ((seconds / a_trial) as usize).min(MAX_DECIMATION);

    let progress = Progress::unmeasured(context, "planning");
    let mut decimation = Decimation::new(sequence, &index);
    let mut best = (degree, 1);
    for g in (1..=most).filter(suits) {
        best = best.min((decimation.likely_order(g, progress)?, g));
    }
    let (shorter, g) = best;
    let count = 2 * degree * g;
    let words = (problem.polynomial_size().words, problem.model().words((count * stride) as f64));
    if shorter == degree
        || problem.arithmetic.dots_seconds(count as f64, degree as f64, words) > QUICK_SECONDS
    {
        return Ok(None);
    }
    let mut terms = sequence.terms.clone();
    extend_terms(&sequence.polynomial, &mut terms, count);
    let kept = terms.into_iter().skip(decimation.phase(g)).step_by(g);
    let sequence = Sequence::shortest(kept.collect(), progress)?;
    Ok((sequence.degree() < degree).then_some(Annihilator::Totals { sequence, stride: stride * g }))
}

/// From xᵏ modulo `m`, exactly, as k doubles toward `n`, until the trend is plain.
///
/// Once k is well past the degree, a doubling adds a fixed number of bits to a polynomial and
/// doubles those of an exponential.
fn growth_of_powers(m: &[BigInt], n: &BigUint, context: &Context) -> Result<GrowthModel> {
    const PLAIN_BITS: f64 = 1000.0;
    /// Growth is steady once the power is many times the degree, and a squaring nearly doubles its length.
    const STEADY_ORDERS: f64 = 8.0;
    const NEARLY_DOUBLE: f64 = 1.7;
    let (ring, degree) = (Integers::new(Radix::widest(Notation::Binary)), (m.len() - 1) as f64);
    let bits = |power: &[Long]| {
        power.iter().map(|long| log2(ring.integer(long).magnitude())).fold(0.0, f64::max)
    };
    let (mut before, mut growth) = ((0.0, 0f64), None);
    let progress = Progress::unmeasured(context, "planning");
    let power = Divisor::new(&ring, &ring.elements(m)).raise(n, progress, |left, power| {
        let (k, size) = (real(&(n >> left)), bits(power));
        let gain = size - before.1;
        if k > STEADY_ORDERS * degree && size > (NEARLY_DOUBLE * before.1).max(PLAIN_BITS) {
            let rate = gain / (k - before.0);
            growth = Some(GrowthModel::steady(size - rate * k, rate));
        } else if k > (degree + 1.0) * f64::from(1 << DOUBLINGS) {
            growth = Some(GrowthModel::steady(size + gain.round().max(0.0) * left as f64, 0.0));
        }
        before = (k, size);
        growth.is_none()
    })?;
    Ok(growth.unwrap_or_else(|| GrowthModel::steady(bits(&power), 0.0)))
}
