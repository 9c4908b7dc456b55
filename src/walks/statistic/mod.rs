//! Counts that are split by a statistic k, or that keep only some of its values.

pub(super) mod levels;
mod marked;
mod powers;
mod routes;

pub(crate) use marked::Marked;

use super::answers::{INTEGERS, RATIONALS};
use super::approximate::rounded;
use super::{Ends, Kind, Reach, Shape, Walks};
use crate::question::{Subject, Value, Want};
use crate::ring::{Count, Notation};
use crate::{Approximation, Context, Error, Plan, Rational, Result};
use num_bigint::BigInt;
use routes::Distribution;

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
        self.split(
            &self.marked(shape)?.0,
            shape,
            (want, Notation::Binary),
            context,
            &mut |line| {
                lines.push(line.iter().map(kind.convert).collect::<Result<_>>()?);
                Ok(())
            },
        )?;
        Ok(lines)
    }

    /// What must be known before a split answer is written: its polynomials, its vertices, and how much of each number is wanted.
    pub(crate) fn split_to_write(
        &self,
        shape: Shape,
        format: crate::Format,
    ) -> Result<(Marked, Ends, Want)> {
        let want = Want::modulo(self.options.checked_modulus()?).for_writing(
            self.summary,
            self.significant_digits,
            format,
        )?;
        let (marked, ends) = self.marked(shape)?;
        Ok((marked, ends, want))
    }

    /// Gives `take` the distribution that stands for each number of an answer.
    pub(crate) fn split(
        &self,
        marked: &Marked,
        shape: Shape,
        wanted: (Want, Notation),
        context: &Context,
        take: &mut dyn FnMut(&[Value<'_>]) -> Result<()>,
    ) -> Result<()> {
        let distribution = self.distribution_of(marked, shape, wanted, context)?;
        if marked.lines() == 0 {
            return Ok(());
        }
        let zero = [Value::from(&Count::Small(0))];
        distribution.answer(&mut |line| {
            let last = line.iter().rposition(|value| !value.is_zero());
            context.waiting(|| take(last.map_or(&zero, |last| &line[..=last])))
        })
    }

    pub(super) fn plan_split(&self, shape: Shape, context: &Context) -> Result<Plan> {
        let (marked, _, want) = self.split_to_write(shape, crate::Format::Plain)?;
        self.distribution_of(&marked, shape, (want, Notation::Decimal), context)?.plan()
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

    fn distribution_of<'a>(
        &self,
        marked: &'a Marked,
        shape: Shape,
        (want, notation): (Want, Notation),
        context: &'a Context,
    ) -> Result<Distribution<'a>> {
        self.check_split()?;
        let (subject, moves) = self.exponents(shape)?;
        if subject == Subject::InversePowers {
            return Err(levels::not_a_power());
        }
        let last = (self.given_lengths()?.reach == Reach::Bounded).then(|| moves.last());
        let degree = marked.degree(moves.first(), last.as_ref(), context)?;
        let top = degree.into_iter().chain(self.up_to).min().filter(|&top| top < u32::MAX.into()).ok_or_else(|| {
            let fault = "k has too many values to list: give the last one with `Walks::up_to`, or keep some with `Walks::exactly`";
            if last.is_some() { Error::limit(fault) } else { Error::input(fault) }
        })?;
        Ok(Distribution { marked, subject, moves, want, notation, top, degree, context })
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
