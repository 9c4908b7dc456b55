//! A sum of fractions over a range of lengths, whose terms have different denominators.
//!
//! It is the difference of two running totals, and each of those is one power of a larger matrix.

use super::{Producer, Rewrite, Rewritten, SameAnswer};
use crate::fraction::{running_totals, saturated};
use crate::machine::fault::FaultLayer;
use crate::method::Engine;
use crate::progress::Progress;
use crate::question::{Exponents, Layout, Question, Sink};
use crate::ring::natural::Naturals;
use crate::{Context, Plan, Result};
use num_bigint::{BigInt, BigUint};

/// The sum of all lengths up to the last. [`less_earlier`] takes away those before the first.
pub(crate) fn forward(question: &Question) -> Rewritten {
    let totals = running_totals(&question.system, &question.scale.base);
    let moves = Exponents::exactly(question.moves.last() + 1u8);
    let note = SameAnswer::noting("running totals: the sum is one power of a larger matrix");
    Rewritten::new(FaultLayer::Totals, Question { moves, ..question.with_system(totals) }, note)
}

/// Takes the running total at `earlier` moves away from the one that `numerators` asks for. Both are
/// integers, over powers of `base`.
pub(crate) fn less_earlier(
    numerators: &Question,
    earlier: BigUint,
    base: BigInt,
    engine: &'static dyn Engine,
) -> Rewritten {
    let gap = saturated(&(numerators.moves.first() - &earlier));
    let moves = Exponents::exactly(earlier);
    let before = Question { moves, layout: Layout::Held, is_verified: false, ..numerators.clone() };
    let rewrite = Difference { before, base, gap, engine };
    Rewritten::new(FaultLayer::Totals, numerators.clone(), rewrite)
}

struct Difference {
    before: Question,
    /// The earlier numerators are raised by `base` to the power `gap`, to have the same denominator.
    base: BigInt,
    gap: u64,
    engine: &'static dyn Engine,
}

impl Rewrite for Difference {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.push("difference: the total before the first length is taken away".into());
    }

    fn answer(
        &self,
        produce: &mut Producer<'_>,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let naturals = Naturals::new(self.before.notation);
        let mut subtrahends = self.engine.counts(&self.before, &context.for_a_part())?.into_iter();
        let power = std::iter::once((&self.base, self.gap));
        let factor = naturals.product_of_powers(power, Progress::of(context, "cancelling"))?;
        produce(&mut |numbers| {
            numbers.try_for_each_count(|count| {
                let subtrahend = subtrahends.next().expect("both questions have as many numbers");
                sink((&naturals.difference(count, &factor, &subtrahend)).into())
            })
        })
    }
}
