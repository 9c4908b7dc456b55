//! Counts that are split by a statistic k, or that keep only some of its values.

mod levels;
mod marked;

use super::answers::{INTEGERS, RATIONALS};
use super::approximate::rounded;
use super::{Ends, Kind, Reach, Shape, Walks};
use crate::engine::ENGINE;
use crate::method::coefficients::degree;
use crate::question::{Exponents, Polynomials, Question, Subject, Value, Want};
use crate::ring::{Count, Notation};
use crate::{Approximation, Context, Error, Format, Rational, Result};
use num_bigint::BigInt;

/// A question whose numbers come as a list for each number of an ordinary answer.
pub(crate) struct Split {
    pub(crate) question: Question,
    pub(crate) ends: Ends,
    /// The last k of each list.
    top: u64,
}

impl Split {
    /// Gives `take` each list, without the zeros at its end but with the count for 0.
    pub(crate) fn answer(
        &self,
        context: &Context,
        take: &mut dyn FnMut(&[Value<'_>]) -> Result<()>,
    ) -> Result<()> {
        let (zero, mut line) = ([Value::from(&Count::Small(0))], Vec::new());
        ENGINE.answer(&self.question, context, &mut |numbers| {
            numbers.try_for_each(|value| {
                line.push(value.to_static());
                if line.len() as u64 > self.top {
                    let last = line.iter().rposition(|value| !value.is_zero());
                    take(last.map_or(&zero, |last| &line[..=last]))?;
                    line.clear();
                }
                Ok(())
            })
        })
    }
}

/// Answers for a graph that has [marks](crate::Marks). Each is a list with a count for each k, from 0 to
/// the last that is not zero. It always has the count for 0.
impl Walks<'_> {
    /// The [count](Self::count), split by the statistic. For entries that are polynomials, these are its coefficients.
    ///
    /// ```
    /// let tilings = matwalk::Tilings::new(2).tiles("1x1,domino").by("domino").graph()?;
    /// assert_eq!(tilings.walks().moves(2).distribution()?, [1, 4, 2].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn distribution(&self) -> Result<Vec<BigInt>> {
        Ok(self.collect_split(Shape::Count, INTEGERS)?.remove(0))
    }

    /// A distribution in place of each number of an answer of any shape, in fractions.
    pub fn distributions(&self, shape: Shape) -> Result<Vec<Vec<Rational>>> {
        self.collect_split(shape, RATIONALS)
    }

    /// The same as [`Self::distributions`], to so many digits.
    pub fn approximate_distributions(
        &self,
        shape: Shape,
        digits: usize,
    ) -> Result<Vec<Vec<Approximation>>> {
        self.collect_split(shape, rounded(digits))
    }

    /// Whether the answers that are written are split by a statistic.
    pub fn is_split(&self) -> bool {
        self.graph.marks().is_some() && self.exactly.is_none()
    }

    fn collect_split<T>(&self, shape: Shape, kind: Kind<T>) -> Result<Vec<Vec<T>>> {
        let (context, mut lines) = (&Context::new(&self.options), Vec::new());
        let want = kind
            .digits
            .into_iter()
            .try_fold(Want::modulo(self.options.checked_modulus()?), Want::rounded)?;
        self.split(shape, want, Notation::Binary, context)?.answer(context, &mut |line| {
            lines.push(line.iter().map(kind.convert).collect::<Result<_>>()?);
            Ok(())
        })?;
        Ok(lines)
    }

    /// The split question for as much of each number as is written in this format.
    pub(crate) fn split_to_write(
        &self,
        shape: Shape,
        format: Format,
        context: &Context,
    ) -> Result<Split> {
        let want = Want::modulo(self.options.checked_modulus()?);
        let want = want.for_writing(self.summary, self.significant_digits, format)?;
        self.split(shape, want, Notation::Decimal, context)
    }

    /// Refuses what has no meaning for a distribution.
    pub(crate) fn check_split(&self) -> Result<()> {
        let settings = [
            (self.exactly.is_some(), "`Walks::exactly`"),
            (self.semiring.is_some(), "`Walks::semiring`"),
            (self.is_mean, "`Walks::mean`"),
        ];
        match settings.iter().find(|(is_set, _)| *is_set) {
            Some((_, setting)) => Err(Error::input(format!(
                "{setting} does not go with a count for each k, or with polynomials as entries"
            ))),
            None if self.self_avoiding => Err(levels::not_a_power()),
            None => Ok(()),
        }
    }

    fn split(
        &self,
        shape: Shape,
        want: Want,
        notation: Notation,
        context: &Context,
    ) -> Result<Split> {
        context.stoppable("planning", || {
            let (marked, scale, ends) = self.marked(shape)?;
            self.check_split()?;
            let (subject, moves) = self.exponents(shape)?;
            if subject == Subject::InversePowers {
                return Err(levels::not_a_power());
            }
            let is_endless = self.given_lengths()?.reach != Reach::Bounded;
            let span = Exponents::Sum { first: moves.first().clone(), last: moves.last() };
            let degree = degree(&marked, span, is_endless, ENGINE, context)?;
            let top = self.last_k(degree, is_endless)?;
            let question = if subject == Subject::Powers && !moves.is_series() && !moves.is_range()
            {
                Question::of_polynomials(Polynomials { marked, top, degree }, moves)
            } else {
                Question { subject, ..Question::new(marked.on_levels(top, context)?, moves) }
            };
            let question = Question { scale, want, notation, ..question.under(&self.options)? };
            Ok(Split { question, ends, top })
        })
    }

    /// The last k to list, if none is over `degree`.
    fn last_k(&self, degree: Option<u64>, is_endless: bool) -> Result<u64> {
        const FAULT: &str = "k has too many values to list: give the last one with `Walks::up_to`, or keep some with `Walks::exactly`";

        let top = degree.into_iter().chain(self.up_to).min().filter(|&top| top < u32::MAX.into());
        top.ok_or_else(|| if is_endless { Error::input(FAULT) } else { Error::limit(FAULT) })
    }
}

impl Value<'_> {
    pub(crate) fn is_zero(&self) -> bool {
        match self {
            Self::Exact(fraction) => fraction.numerator.is_zero(),
            Self::Rounded(digits) => *digits == Approximation::zero(),
            Self::Summary(text) => text == "0",
            Self::Infinite(_) => false,
        }
    }
}
