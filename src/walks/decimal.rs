//! Answers in decimal, for whatever writes them out.

use super::{Ends, Shape, Walks};
use crate::engine::ENGINE;
use crate::question::Question;
use crate::ring::Notation;
use crate::{Context, Format, Result};
use num_bigint::BigInt;

impl Walks<'_> {
    /// The question for as much of each number as the settings ask for, in decimal.
    pub(crate) fn question_to_write(
        &self,
        shape: Shape,
        format: Format,
        context: &Context,
    ) -> Result<(Question, Ends)> {
        let (question, ends) = self.question(shape, context)?;
        let want = question.want.for_writing(self.summary, self.significant_digits, format)?;
        Ok((Question { want, notation: Notation::Decimal, ..question }, ends))
    }

    /// The index of a series' first line, and how far apart the indices are.
    pub(crate) fn indices(&self) -> (BigInt, BigInt) {
        match (&self.offset, &self.lengths) {
            (None, Some(lengths)) => (lengths.range.start().clone(), self.step.clone()),
            (offset, _) => (offset.clone().unwrap_or_default(), BigInt::from(1)),
        }
    }
}

/// Gives `take` each number of the answer in ASCII.
pub(crate) fn write_numbers(
    question: &Question,
    format: Format,
    context: &Context,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    ENGINE.answer(question, context, &mut |numbers| {
        numbers.try_for_each(|number| number.with_text(format, &mut *take))
    })
}
