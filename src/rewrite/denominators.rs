//! Exact fractions, as integers that are divided afterwards.

use super::{Producer, Rewrite, Rewritten, SameAnswer};
use crate::fraction::{self, Division};
use crate::machine::cost::Cost;
use crate::machine::fault::FaultLayer;
use crate::machine::rates::rates;
use crate::number::excerpt;
use crate::question::{Exponents, Layout, Question, Scale, Sink};
use crate::rational::log2_of_size;
use crate::report::rough;
use crate::ring::{MAX_DIGITS, Notation};
use crate::{Context, Error, Plan, Result};
use num_traits::One;
use std::f64::consts::LOG10_2;

/// A digit is read back, tried for factors, divided and spelled, above and below the line.
const PASSES: f64 = 6.0;

/// Raising the base to its power costs about so many of those passes over one denominator.
const POWERING_PASSES: f64 = 20.0;

/// A fraction allocates its numerator and its denominator, and the text of each.
const ALLOCATIONS_PER_FRACTION: f64 = 4.0;

/// The memory for each digit: the limbs and the text of a numerator and a denominator, and the
/// transforms of a product.
const BYTES_PER_DIGIT: f64 = 12.0;

/// A fraction that is returned, with both its terms in binary.
const HELD_BYTES_PER_DIGIT: f64 = 0.42;

const WAY_OUT: &str = "ask for its first digits (`Walks::significant_digits`), for both its ends \
    (`Walks::summary`), or for its value modulo a number (`Options::modulo`)";

/// The plan for the denominators alone, supposing that little cancels.
pub(crate) fn plan(question: &Question) -> Plan {
    let ((first, last), rates) = (question.moves.reals(), rates());
    let [factor_bits, base_bits] = [&question.scale.factor, &question.scale.base].map(log2_of_size);
    let digits = |moves: f64| (factor_bits + moves * base_bits) * LOG10_2;
    let mean = digits(if question.moves.is_series() { (first + last) / 2.0 } else { last });
    // Zeros need no denominator, and a sparse table has few entries beside them.
    let numbers = match question.layout {
        Layout::Sparse => question.numbers().min(question.system.matrix.len() as f64),
        Layout::Streamed | Layout::Held => question.numbers(),
    };
    let passes = PASSES * numbers * mean + POWERING_PASSES * digits(last);
    let seconds = passes * rates.digit + ALLOCATIONS_PER_FRACTION * numbers * rates.allocation;
    let held = if question.layout == Layout::Held { numbers * mean } else { 0.0 };
    let cost = Cost::serial(seconds, BYTES_PER_DIGIT * digits(last) + HELD_BYTES_PER_DIGIT * held);
    Plan { digits: digits(last), ..cost.into() }
}

/// Refuses denominators that are past a limit.
pub(crate) fn check(denominators: &Plan, context: &Context) -> Result<()> {
    context.check(denominators, WAY_OUT)?;
    if denominators.digits > MAX_DIGITS {
        let digits = rough(denominators.digits);
        let message =
            format!("a denominator of {digits} digits is too long to work out; {WAY_OUT}");
        return Err(Error::limit(message).with_plan(denominators));
    }
    Ok(())
}

/// The same fractions over a smaller base, which [`crate::method::rebase`] has found.
pub(crate) fn rebased(question: Question) -> Rewritten {
    let note = SameAnswer::noting("rebasing: part of the denominator cancels at every move");
    Rewritten::new(FaultLayer::Rebasing, question, note)
}

/// The question for the numerators.
pub(crate) fn clear(question: &Question) -> Rewritten {
    let rewrite = Denominators {
        moves: question.moves.clone(),
        width: question.system.numbers(),
        scale: question.scale.clone(),
        notation: question.notation,
        plan: plan(question),
    };
    Rewritten::new(FaultLayer::Denominators, numerators(question), rewrite)
}

/// The same for denominators that were refused, where the numerators seem all to be zero.
pub(crate) fn clear_for_zeros(question: &Question) -> Rewritten {
    Rewritten::new(FaultLayer::Denominators, numerators(question), OnlyZeros(plan(question)))
}

fn numerators(question: &Question) -> Question {
    Question { scale: Scale::one(), ..question.clone() }
}

struct Denominators {
    moves: Exponents,
    width: usize,
    scale: Scale,
    notation: Notation,
    plan: Plan,
}

impl Rewrite for Denominators {
    fn describe(&self, plan: &mut Plan) {
        let parts = [(&self.scale.factor, ""), (&self.scale.base, "^n")];
        let parts = parts.into_iter().filter(|part| !part.0.is_one());
        let parts = Vec::from_iter(parts.map(|(value, power)| excerpt(&value.to_string()) + power));
        plan.notes.push(match parts.join(" * ") {
            below if below.is_empty() => "fractions: the denominators all cancel".into(),
            below => format!("fractions: the count for n moves is an integer over {below}"),
        });
        plan.digits = plan.digits.max(self.plan.digits);
    }

    fn cost(&self) -> Cost {
        self.plan.cost()
    }

    fn answer(
        &self,
        produce: &mut Producer<'_>,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let Self { moves, width, scale, notation, .. } = self;
        let division = Division { moves, width: *width, scale, modulus: None, notation: *notation };
        fraction::divide(division, context, sink, produce)
    }
}

/// It holds the plan of the denominators, for the refusal of any number that is not zero.
struct OnlyZeros(Plan);

impl Rewrite for OnlyZeros {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.push("fractions: every numerator seems to be zero".into());
    }

    fn answer(
        &self,
        produce: &mut Producer<'_>,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        produce(&mut |numbers| {
            numbers.try_for_each_listed(|_, number| {
                if number.count().is_zero() {
                    return Ok(());
                }
                check(&self.0, context)?;
                Err(Error::limit(format!("a denominator is too long to work out; {WAY_OUT}")))
            })?;
            sink(numbers)
        })
    }
}
