//! What denominators add to the work. The engine knows only of the numerators.

use super::{Scale, numbers_a_length};
use crate::engine::Question;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::method::Exponents;
use crate::number::excerpt;
use crate::rational::log2_of_size;
use crate::report::rough;
use crate::ring::MAX_DIGITS;
use crate::{Error, Options, Plan, Result};
use num_traits::One;
use std::f64::consts::LOG10_2;

/// A digit is read back, tried for factors, divided and spelled, above and below the line.
const PASSES: f64 = 6.0;

/// Raising the base to its power costs about so many of those passes over one denominator.
const POWERING_PASSES: f64 = 20.0;

/// A fraction allocates its numerator and its denominator, and the text of each.
const ALLOCATIONS_A_FRACTION: f64 = 4.0;

/// The memory for each digit: the limbs and the text of a numerator and a denominator, and the
/// transforms of a product.
const BYTES_A_DIGIT: f64 = 12.0;

/// A fraction that is returned, with both its terms in binary.
const HELD_BYTES_A_DIGIT: f64 = 0.42;

const WAY_OUT: &str = "ask for its first digits (`Walks::significant_digits`), for both its ends \
                       (`Walks::summary`), or for its value modulo a number (`Options::modulo`)";

/// The plan for the denominators alone, supposing that little cancels.
pub(super) fn denominators(question: &Question, scale: &Scale, options: &Options) -> Plan {
    let (system, (first, last), rates) = (&question.system, question.moves.reals(), rates());
    let [factor_bits, base_bits] = [&scale.factor, &scale.base].map(log2_of_size);
    let digits = |moves: f64| (factor_bits + moves * base_bits) * LOG10_2;
    let readings = numbers_a_length(system) as f64;
    let (numbers, mean) = match question.moves {
        Exponents::Series { count, .. } => (readings * count as f64, digits((first + last) / 2.0)),
        Exponents::Sum { .. } => (readings, digits(last)),
    };
    let passes = PASSES * numbers * mean + POWERING_PASSES * digits(last);
    let held = if options.holds_answer { HELD_BYTES_A_DIGIT * numbers * mean } else { 0.0 };
    let seconds = passes * rates.digit + ALLOCATIONS_A_FRACTION * numbers * rates.allocation;
    let cost = Cost::serial(seconds, BYTES_A_DIGIT * digits(last) + held);
    Plan { digits: digits(last), ..cost.into() }
}

/// Refuses denominators that are past a limit.
pub(super) fn check(denominators: &Plan, options: &Options) -> Result<()> {
    options.check(denominators, WAY_OUT)?;
    if denominators.digits > MAX_DIGITS {
        let digits = rough(denominators.digits);
        let message =
            format!("a denominator of {digits} digits is too long to work out; {WAY_OUT}");
        return Err(Error::limit(message).with_plan(denominators));
    }
    Ok(())
}

/// The options under which the engine's plan is announced with the denominators' added to it.
pub(super) fn including(denominators: Plan, scale: &Scale, options: &Options) -> Options {
    let (factor, base) = (scale.factor.clone(), scale.base.clone());
    options.amending_plans(move |plan| {
        let parts = [(&factor, ""), (&base, "^n")].into_iter().filter(|part| !part.0.is_one());
        let parts = Vec::from_iter(parts.map(|(value, power)| excerpt(&value.to_string()) + power));
        let note = match parts.join(" * ") {
            below if below.is_empty() => "fractions: the denominators all cancel".into(),
            below => format!("fractions: the count for n moves is an integer over {below}"),
        };
        plan.notes.insert(0, note);
        plan.digits = plan.digits.max(denominators.digits);
        plan.bytes += denominators.bytes;
        plan.seconds += denominators.seconds;
    })
}
