//! Terms of a recurrence by the engine that counts walks, forwards or backwards.

use super::Recurrence;
use super::fractions::{dot, in_use};
use super::scaled::ScaledSequence;
use crate::progress::Progress;
use crate::question::{Exponents, Question};
use crate::rational::times;
use crate::{Context, Error, Rational, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::ops::RangeInclusive;

/// Past an index of this length, finding the shortest recurrence costs little beside an exact term.
const FAR_INDEX_BITS: u64 = 26;

/// What is wanted of a range of terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Series,
    Sum,
}

/// An answer is the numbers of `backwards` in reverse order, and then those of `forwards`.
pub(super) struct TwoWayQuestion {
    pub(super) backwards: Option<Question>,
    pub(super) forwards: Option<Question>,
}

impl Recurrence {
    /// The questions for each term, or for their sum. A sum needs only one, which is `forwards`.
    pub(super) fn questions(
        &self,
        indices: RangeInclusive<BigInt>,
        answer: Answer,
        context: &Context,
    ) -> Result<TwoWayQuestion> {
        if self.function.is_some() {
            return self.expanded(Some(&indices), context)?.questions(indices, answer, context);
        }
        let only = |question| TwoWayQuestion { backwards: None, forwards: Some(question) };
        let (first, last) = (indices.start() - &self.offset, indices.end() - &self.offset);
        if last < first {
            let (first, last) = indices.into_inner();
            let message = format!("the range {first}..{last} is empty: put the smaller end first");
            return Err(Error::input(message));
        }
        if !first.is_negative() {
            return self.question(first..=last, answer, context).map(only);
        }
        // The reversed sequence starts with the initial terms, the last of them first.
        let (reversed, top) = (self.reversed()?, BigInt::from(self.signature.len()) - 1);
        if answer == Answer::Sum && !last.is_negative() {
            // The sum is one question for the same recurrence, started from its first index.
            let (farthest, order) = (&top - &first, self.signature.len().max(1));
            let start = reversed.options(context.for_a_verified_part().delegated());
            let mut initial = start.series(&farthest - (order - 1)..=farthest)?;
            initial.reverse();
            let restarted = Self::of_lowest_terms(self.signature.clone(), initial)?;
            return restarted.question(BigInt::ZERO..=last - first, answer, context).map(only);
        }
        let earlier = &top - last.clone().min(-BigInt::one())..=&top - first;
        let earlier = reversed.question(earlier, answer, context)?;
        if answer == Answer::Sum {
            return Ok(only(earlier));
        }
        let later =
            (!last.is_negative()).then(|| self.question(BigInt::ZERO..=last, answer, context));
        Ok(TwoWayQuestion { backwards: Some(earlier), forwards: later.transpose()? })
    }

    /// The question for places that are counted from the first initial term.
    fn question(
        &self,
        places: RangeInclusive<BigInt>,
        answer: Answer,
        context: &Context,
    ) -> Result<Question> {
        let [first, last] = [places.start(), places.end()].map(BigInt::magnitude);
        // Only the last initial terms bear on later ones, and initial terms need no recurrence.
        let (signature, end) = match last.to_usize() {
            Some(last) if last < self.initial.len() => (&[][..], last + 1),
            _ => (&self.signature[..], self.initial.len()),
        };
        let skipped = first.to_usize().unwrap_or(usize::MAX).min(end - signature.len());
        let scaling = || ScaledSequence::of(signature, &self.initial[skipped..end], context);
        let mut scaled = context.stoppable("planning", scaling)?;
        let (first, last) = (first - skipped, last - skipped);
        // A root that plays no part in the terms must not make a short answer look long.
        if context.options.modulus.is_none() && last.bits() > FAR_INDEX_BITS {
            scaled = context.stoppable("planning", || scaled.shortest(&context.for_a_part()))?;
        }
        let ScaledSequence { sequence, scale } = scaled;
        let moves = match answer {
            Answer::Sum if first == last => Exponents::exactly(first),
            Answer::Sum => Exponents::Sum { first, last },
            Answer::Series => {
                let count = (last - &first + 1u8).to_u64();
                let count = count
                    .ok_or_else(|| Error::limit("a series may have at most 2^64 - 1 terms"))?;
                Exponents::Series { first, step: BigUint::one(), count }
            }
        };
        context.stoppable("planning", || {
            Question { scale, ..Question::of_sequence(sequence, moves) }.under(&context.options)
        })
    }

    /// The sequence that runs back from the first terms.
    fn reversed(&self) -> Result<Self> {
        let (order, options) = (self.signature.len(), &self.options);
        let impossible = |reason: String| {
            let first = &self.offset;
            let message = format!("there is no term before the index {first}, since {reason}");
            Err(Error::no_solution(message))
        };
        if self.has_past {
            return impossible(
                "the values that the text gives there serve only to start it".into(),
            );
        }
        for place in order..self.initial.len() {
            let given = in_use(self.initial[place].clone(), options)?;
            if self.term_after(&self.initial[..place])? != given {
                let index = &self.offset + place;
                return impossible(format!("the recurrence does not hold at the index {index}"));
            }
        }
        let mut signature = vec![];
        if let Some((last, others)) = self.signature.split_last() {
            if last.is_zero() {
                return impossible("the last coefficient is zero".into());
            }
            let inverse = last.recip();
            in_use(last.clone(), options)?;
            if in_use(inverse.clone(), options).is_err() {
                return impossible("the last coefficient has no inverse under this modulus".into());
            }
            signature.extend(others.iter().rev().map(|c| -times(c, &inverse)));
            signature.push(inverse);
        }
        Self::of_lowest_terms(signature, self.initial[..order].iter().rev().cloned().collect())
    }

    /// The first terms by a plain loop, to check others against.
    pub(super) fn plain_terms(&self, count: usize, context: &Context) -> Result<Vec<Rational>> {
        let given = self.initial.iter().take(count).map(|term| in_use(term.clone(), &self.options));
        let mut terms = given.collect::<Result<Vec<_>>>()?;
        while terms.len() < count {
            Progress::of(context, "verifying").step(terms.len() as u64, count as u64, true)?;
            terms.push(self.term_after(&terms)?);
        }
        Ok(terms)
    }

    fn term_after(&self, terms: &[Rational]) -> Result<Rational> {
        in_use(dot(self.signature.iter().zip(terms.iter().rev())), &self.options)
    }
}
