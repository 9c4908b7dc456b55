//! The first and last digits of exact numbers, and how many digits they have.
//!
//! The first digits and the count are read off balls, and only where the whole ball agrees on them.
//! The last digits come from a run modulo 10^20.

use super::reader::{SUMMARY_DIGITS, WantedDigits};
use super::{
    Approximation, DigitsProblem, Start, exact, lowest_terms, or_refuse, solve, solver,
    spell_exactly, start,
};
use crate::engine::{self, Question};
use crate::fraction::Scale;
use crate::{Error, ErrorKind, Event, Options, Plan, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Pow, Zero};

pub(super) fn last_digits_modulus() -> BigInt {
    Pow::pow(BigInt::from(10), SUMMARY_DIGITS)
}

/// Adds the run for the last digits to a plan for the first ones.
pub(super) fn add_last_digits(
    plan: &mut Plan,
    question: &Question,
    options: &Options,
) -> Result<()> {
    let cost =
        exact::forecast(question, plan.seconds, &options.clone().modulo(last_digits_modulus()))?;
    plan.notes.push(format!("last digits: a run modulo 10^{SUMMARY_DIGITS}"));
    plan.seconds += cost.seconds;
    plan.bytes += cost.bytes;
    Ok(())
}

pub(super) fn spell(
    question: &Question,
    scale: &Scale,
    options: &Options,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (problem, modulus) = (DigitsProblem::new(question, scale), last_digits_modulus());
    let options = &*options.started();
    let work =
        match options.timed("plan", || start(question, scale, WantedDigits::Leading, options))? {
            Start::Balls(work) => work,
            Start::Exact(refusal) => {
                return or_refuse(spell_exactly(question, scale, options, take), refusal);
            }
        };
    solver::admit(&work.1.plan, options)?;
    if !scale.is_one() {
        let quiet = options.for_a_verified_part();
        let Some(texts) =
            options.timed("compute", || lowest_terms::summaries(question, scale, &quiet))?
        else {
            return spell_exactly(question, scale, &quiet, take).map_err(offer_rounding);
        };
        texts.iter().try_for_each(|text| take(text.as_bytes()))?;
        return match options.verify {
            true => options.tell(Event::Verified("the digits agree with those of other routes")),
            false => Ok(()),
        };
    }
    let residues = options.timed("last digits", || residues(question, &modulus, options))?;
    let leading = solve(problem, *work, options)?;
    leading.iter().zip(&residues).try_for_each(|(first, last)| take(text(first, last).as_bytes()))
}

/// Explains the refusal of a fraction that only the exact answer could have put in lowest terms.
fn offer_rounding(error: Error) -> Error {
    if error.kind() != ErrorKind::Limit {
        return error;
    }
    Error::limit(
        "the lowest terms of this fraction cannot be decided within the limits, so it has no \
         summary; ask for its value with `Walks::significant_digits`",
    )
}

pub(super) fn residues(
    question: &Question,
    modulus: &BigInt,
    options: &Options,
) -> Result<Vec<BigInt>> {
    let options = options.for_a_verified_part().holding_the_answer();
    engine::integers(question, &options.modulo(modulus.clone()))
}

/// An integer, from its leading digits and any number that is congruent to it modulo 10^20.
pub(super) fn text(leading: &Approximation, residue: &BigInt) -> String {
    let (sign, residue) = if leading.is_negative { ("-", -residue) } else { ("", residue.clone()) };
    if leading.exponent().is_zero() {
        return [sign, &leading.digits].concat();
    }
    let (last, count) = (residue.mod_floor(&last_digits_modulus()), &leading.place + 1u8);
    format!("{sign}{}...{last:0SUMMARY_DIGITS$} ({count} digits)", leading.digits)
}
