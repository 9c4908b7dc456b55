//! Digits and summaries, as questions for more than they show.

use super::{Producer, Rewrite, Rewritten};
use crate::digits::{Rounder, last_digits_question, summary_text};
use crate::machine::cost::Cost;
use crate::machine::fault::FaultLayer;
use crate::method::Engine;
use crate::question::{Numbers, Question, SUMMARY_DIGITS, Sink, Value, Want, WantedDigits};
use crate::ring::Notation;
use crate::{Context, Plan, Result};

/// The exact numbers, in place of their digits or their summaries.
pub(crate) fn to_exact(question: &Question) -> Rewritten {
    let goal = if let Want::Digits(goal) = question.want { Some(goal) } else { None };
    let is_rounded = matches!(goal, Some(WantedDigits::Rounded(_)));
    let notation = if is_rounded { Notation::Binary } else { Notation::Decimal };
    let exact = Question { want: Want::Exact, notation, ..question.clone() };
    Rewritten::new(FaultLayer::Rounding, exact, Rounding(goal))
}

/// It has no goal for a summary, since the writer shortens a number that comes whole.
struct Rounding(Option<WantedDigits>);

impl Rewrite for Rounding {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.extend(self.0.map(|_| "rounding: the digits come from the exact answer".into()));
    }

    fn answer(
        &self,
        produce: &mut Producer<'_>,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let Some(mut rounder) = self.0.map(Rounder::new) else { return produce(sink) };
        produce(&mut |numbers| match numbers {
            Numbers::Zeros(_) | Numbers::One(Value::Infinite(_)) => sink(numbers),
            _ => numbers.try_for_each(|number| {
                sink(Numbers::One(Value::Rounded(rounder.round(number.exact(), context)?)))
            }),
        })
    }
}

/// The first digits of integers, in place of their summaries. The last digits come from a run under
/// a modulus, which should take `cost`.
pub(crate) fn to_leading(
    question: &Question,
    cost: Cost,
    engine: &'static dyn Engine,
) -> Rewritten {
    let leading = Question { want: Want::Digits(WantedDigits::Leading), ..question.clone() };
    let rewrite = LastDigits { residues: last_digits_question(question), cost, engine };
    Rewritten::new(FaultLayer::LastDigits, leading, rewrite)
}

struct LastDigits {
    residues: Question,
    cost: Cost,
    engine: &'static dyn Engine,
}

impl Rewrite for LastDigits {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.push(format!("last digits: a run modulo 10^{SUMMARY_DIGITS}"));
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn answer(
        &self,
        produce: &mut Producer<'_>,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let find = || self.engine.integers(&self.residues, &context.for_a_part());
        let mut residues = context.timed("last digits", find)?.into_iter();
        produce(&mut |numbers| {
            numbers.try_for_each(|first| {
                let last = residues.next().expect("both questions have as many numbers");
                sink(Numbers::One(Value::Summary(summary_text(&first.to_approximation(), &last))))
            })
        })
    }
}
