//! The limit of a recurrence's terms, and the sum of them all.

use super::Recurrence;
use super::exactly;
use super::scaled::ScaledSequence;
use crate::engine::ENGINE;
use crate::question::{Exponents, LongRun, Question, Subject};
use crate::walks::write_numbers;
use crate::write::list::write_count;
use crate::{Context, Error, Format, Rational, Result};
use num_bigint::BigInt;
use std::io::Write;

/// What is asked about all the terms of a recurrence together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tail {
    /// The sum of the terms from this index on.
    SumFrom(BigInt),
    /// Their limit.
    Limit,
    /// The limit of their running mean.
    Average,
}

impl Recurrence {
    /// A limit or an infinite sum, exactly. If there is none, the error has the kind
    /// [`NoSolution`](crate::ErrorKind::NoSolution).
    ///
    /// ```
    /// use matwalk::formula::{Recurrence, Tail};
    ///
    /// let halves = Recurrence::from_generating_function("1/(1-x/2)")?;
    /// assert_eq!(halves.long_run(Tail::SumFrom(0.into()))?.to_string(), "2");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn long_run(&self, tail: Tail) -> Result<Rational> {
        let context = &Context::new(&self.options);
        let question = self.tail_question(tail, context)?;
        Ok(ENGINE.collect(&question, context, |value| Ok(value.exact().to_rational()))?.remove(0))
    }

    /// Writes [`Self::long_run`], as [`Self::write_sum`] writes a sum.
    pub fn write_long_run(&self, tail: Tail, format: Format, mut out: impl Write) -> Result<()> {
        let (write, context) = (write_count(format, self.summary)?, &Context::new(&self.options));
        let question = self.tail_question(tail, context)?;
        let want = question.want.for_writing(self.summary, self.significant_digits, format)?;
        write_numbers(&Question { want, ..question }, format, context, &mut |text| {
            write(text, &mut out)
        })
    }

    fn tail_question(&self, tail: Tail, context: &Context) -> Result<Question> {
        // Only the true terms show whether they settle, so the modulus comes in at the end.
        let exact = &exactly(context).for_a_part();
        if self.function.is_some() {
            return self.expanded(None, exact)?.tail_question(tail, context);
        }
        let (asked, first) = match tail {
            Tail::SumFrom(first) => (LongRun::Sum, first - &self.offset),
            Tail::Limit => (LongRun::Limit, BigInt::ZERO),
            Tail::Average => (LongRun::Average, BigInt::ZERO),
        };
        let first = first.to_biguint().ok_or_else(|| {
            Error::input(format!(
                "a sum with no end must start at the first index, {}, or later",
                self.offset
            ))
        })?;
        let shortest =
            || ScaledSequence::of(&self.signature, &self.initial, exact)?.shortest(exact);
        let ScaledSequence { sequence, scale } = context.stoppable("planning", shortest)?;
        let question = Question::of_sequence(sequence, Exponents::exactly(first));
        Question { scale, subject: Subject::LongRun(asked), ..question }.under(&self.options)
    }
}
