//! Answers to so many proved digits.

use super::ends::Ends;
use super::question::by_rows;
use super::{Per, Shape, Walks};
use crate::digits::{self, Approximation, Detail, Rounder};
use crate::fraction::Fraction;
use crate::ring::Notation;
use crate::write::summary;
use crate::{Format, Result};
use nalgebra::DMatrix;

/// Answers to so many significant digits, at any exponent. The error of each number is proved to be
/// under one unit of its last digit. Digits that cannot be decided within the limits are an error.
impl Walks<'_> {
    /// The same as [`Self::count`], to so many digits.
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT);
    /// let count = keypad.walks().from("1").vertices(10u64.pow(18)).approximate_count(5)?;
    /// assert_eq!(count.to_string(), "8.6023e359502638081969330");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn approximate_count(&self, digits: usize) -> Result<Approximation> {
        Ok(self.approximations(&self.ends(Shape::Count)?, Shape::Count, digits)?.remove(0))
    }

    /// The same as [`Self::table`], to so many digits.
    ///
    /// ```
    /// let chain = matwalk::Graph::from_rows([[7, 3], [4, 6]])?.random_walk()?;
    /// let limit = chain.power(u128::MAX).approximate_table(3)?;
    /// assert_eq!(limit[(1, 0)].to_f64(), 0.571);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn approximate_table(&self, digits: usize) -> Result<DMatrix<Approximation>> {
        let ends = self.ends(Shape::Table)?;
        let entries = self.approximations(&ends, Shape::Table, digits)?;
        Ok(DMatrix::from_row_iterator(ends.from.len(), ends.to.len(), entries))
    }

    /// The same as [`Self::each`], to so many digits.
    pub fn approximate_each(
        &self,
        per: Per,
        digits: usize,
    ) -> Result<Vec<(String, Approximation)>> {
        let ends = self.ends(Shape::Each(per))?;
        let counts = self.approximations(&ends, Shape::Each(per), digits)?;
        self.labelled(&ends, per, counts)
    }

    /// The same as [`Self::series`], to so many digits.
    pub fn approximate_series(&self, digits: usize) -> Result<Vec<Approximation>> {
        self.approximations(&self.ends(Shape::Series)?, Shape::Series, digits)
    }
}

impl Walks<'_> {
    fn approximations(
        &self,
        ends: &Ends,
        shape: Shape,
        digits: usize,
    ) -> Result<Vec<Approximation>> {
        let mut numbers = Vec::new();
        self.approximate(ends, shape, digits, &mut |number| {
            numbers.push(number);
            Ok(())
        })?;
        Ok(numbers)
    }

    fn approximate(
        &self,
        ends: &Ends,
        shape: Shape,
        digits: usize,
        sink: &mut dyn FnMut(Approximation) -> Result<()>,
    ) -> Result<()> {
        let mut rounder = Rounder::to_digits(digits, &self.options)?;
        if !self.is_a_power(ends, shape) {
            let mut round = |number: Fraction<'_>| sink(rounder.round(&number, &self.options)?);
            return self.answer(ends, shape, Notation::Binary, &mut round);
        }
        self.with_natural_exponents(shape, |walks| {
            let ((question, is_turned), scale) = (walks.question(ends, shape)?, walks.scale(ends));
            let run = |sink: &mut dyn FnMut(_) -> _| {
                digits::approximate(&question, &scale, digits, &self.options, sink)
            };
            if is_turned { by_rows(ends, run, sink) } else { run(sink) }
        })
    }

    /// Gives `take` each number in ASCII, with as much of it as the settings ask for.
    pub(super) fn spell(
        &self,
        shape: Shape,
        format: Format,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (ends, detail) =
            (self.ends(shape)?, Detail::of(self.summary, self.significant_digits, format)?);
        match detail {
            Detail::Significant(digits, _) => {
                self.approximate(&ends, shape, digits, &mut |number| {
                    take(number.written_in(format).as_bytes())
                })
            }
            Detail::Summary if self.is_a_power(&ends, shape) => {
                self.summarise(&ends, shape, &mut take)
            }
            Detail::Summary | Detail::Exact => {
                let outcome = self
                    .answer(&ends, shape, Notation::Decimal, &mut |count| count.spell(&mut take));
                outcome.map_err(|error| {
                    if self.self_avoiding { error } else { digits::offer(error, &self.options) }
                })
            }
        }
    }

    /// Gives `take` the summary of each number, or else the whole number for the writer to shorten.
    fn summarise(
        &self,
        ends: &Ends,
        shape: Shape,
        take: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.with_natural_exponents(shape, |walks| {
            let ((question, is_turned), scale) = (walks.question(ends, shape)?, walks.scale(ends));
            let spell = |take: &mut dyn FnMut(&[u8]) -> _| {
                digits::spell(&question, &scale, Detail::Summary, &self.options, take)
            };
            if !is_turned {
                return spell(take);
            }
            let run = |sink: &mut dyn FnMut(Vec<u8>) -> _| {
                spell(&mut |text| sink(summary(text).into_owned()))
            };
            by_rows(ends, run, &mut |text| take(&text))
        })
    }
}
