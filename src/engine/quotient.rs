//! A question whose numbers are each divided by those of another, as a mean is.

use super::ENGINE;
use crate::digits::Rounder;
use crate::fraction::residue_of;
use crate::question::{
    Approximation, Fraction, Layout, Numbers, Question, Sink, Value, Want, WantedDigits,
};
use crate::rational::{lowest_terms, times};
use crate::ring::Notation;
use crate::{Context, Error, Plan, Rational, Result};
use num_traits::Zero;

/// Both sides are taken to so many more digits. Their quotient is then out by under a hundredth of a unit.
const GUARD_DIGITS: usize = 4;

/// The dividend and the divisor, as questions of their own.
fn sides(question: &Question, divisor: &Question) -> [Question; 2] {
    let want = match question.want {
        Want::Digits(goal) => Want::Digits(WantedDigits::Rounded(goal.digits() + GUARD_DIGITS)),
        Want::Summary => Want::Exact,
        ref want => want.clone(),
    };
    [question, divisor].map(|side| Question {
        want: want.clone(),
        notation: Notation::Binary,
        layout: Layout::Held,
        divisor: None,
        ..side.clone()
    })
}

pub(super) fn plan(question: &Question, divisor: &Question, context: &Context) -> Result<Plan> {
    let [dividend, divisor] = sides(question, divisor);
    let mut plan = ENGINE.plan(&dividend, context)?;
    plan.seconds += ENGINE.plan(&divisor, context)?.seconds;
    Ok(plan)
}

pub(super) fn answer(
    question: &Question,
    divisor: &Question,
    context: &Context,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let [dividend, divisor] = sides(question, divisor);
    let above = ENGINE.collect(&dividend, context, |value| Ok(value.to_static()))?;
    let below =
        ENGINE.collect(&divisor, &context.for_a_verified_part(), |value| Ok(value.to_static()))?;
    let pairs = above.iter().zip(&below);
    let quotients = pairs.map(|(above, below)| match question.want {
        Want::Digits(goal) => {
            rounded(above.to_approximation(), below.to_approximation(), goal, context)
        }
        _ => exact(above.exact().to_rational(), below.exact().to_rational(), question),
    });
    quotients
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .try_for_each(|value| sink(Numbers::One(value)))
}

fn no_mean() -> Error {
    Error::no_solution(
        "there is no mean where the walks add up to zero, as they do from a start that reaches no end",
    )
}

fn exact(above: Rational, below: Rational, question: &Question) -> Result<Value<'static>> {
    let quotient = match question.modulus() {
        Some(modulus) => residue_of(above.numer(), below.numer(), modulus)?.into(),
        None if below.is_zero() => return Err(no_mean()),
        None => times(&above, &below.recip()),
    };
    Ok(Value::Exact(quotient.into()))
}

fn rounded(
    above: Approximation,
    below: Approximation,
    goal: WantedDigits,
    context: &Context,
) -> Result<Value<'static>> {
    if below.significand().is_zero() {
        return Err(no_mean());
    } else if above.significand().is_zero() {
        return Ok(Value::Rounded(above));
    }
    let quotient = Fraction::from(lowest_terms(above.significand(), below.significand()));
    let mut digits = Rounder::new(goal).round(&quotient, context)?;
    digits.place += above.exponent() - below.exponent();
    Ok(Value::Rounded(digits))
}
