//! An answer on its way from an algorithm to the caller.
//!
//! Its numbers come in order: by length, then by right vector, then by left vector. An algorithm may hand over many
//! at once, and a sink that has no quicker way to take them goes through them one by one.

use super::Approximation;
use crate::matrix::sparse::scalars::Counts;
use crate::ring::Count;
use crate::{Error, Format, Rational, Result};
use num_bigint::{BigInt, Sign};
use num_traits::One;
use std::borrow::Cow;

/// Takes an answer's numbers, in order. If it fails, the work stops with its error.
pub(crate) type Sink<'a> = dyn FnMut(Numbers<'_>) -> Result<()> + 'a;

/// The next numbers of an answer.
pub(crate) enum Numbers<'a> {
    One(Value<'a>),
    /// Natural numbers that each fit a word.
    Words(&'a [u64]),
    Zeros(u64),
    Sparse(SparseRun<'a>),
}

/// A stretch of one row, from the first of some columns to the last. The columns between hold zeros.
pub(crate) struct SparseRun<'a> {
    /// There is at least one, and they rise.
    pub(crate) columns: &'a [u32],
    pub(crate) counts: Counts<'a>,
}

/// One number of an answer.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Exact(Fraction<'a>),
    Rounded(Approximation),
    /// Both ends of a long number, as they are written.
    Summary(String),
    /// The cost where there is no walk, or no best one.
    Infinite(Sign),
}

/// An exact number, in lowest terms.
#[derive(Clone, Debug)]
pub(crate) struct Fraction<'a> {
    pub(crate) numerator: Cow<'a, Count>,
    /// It is `None` for an integer, and is otherwise greater than 1.
    pub(crate) denominator: Option<Cow<'a, Count>>,
}

impl<'a> From<&'a Count> for Value<'a> {
    #[inline]
    fn from(count: &'a Count) -> Self {
        Self::Exact(Fraction::whole(count))
    }
}

impl<'a> From<&'a Count> for Numbers<'a> {
    #[inline]
    fn from(count: &'a Count) -> Self {
        Self::One(count.into())
    }
}

impl From<Rational> for Fraction<'_> {
    fn from(value: Rational) -> Self {
        let (above, below) = value.into_raw();
        let owned = |value| Cow::Owned(Count::Integer(value));
        Self { numerator: owned(above), denominator: (!below.is_one()).then(|| owned(below)) }
    }
}

impl<'a> From<Fraction<'a>> for Numbers<'a> {
    #[inline]
    fn from(fraction: Fraction<'a>) -> Self {
        Self::One(Value::Exact(fraction))
    }
}

impl Numbers<'_> {
    /// How many there are.
    #[inline]
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::One(_) => 1,
            Self::Words(words) => words.len() as u64,
            Self::Zeros(count) => *count,
            Self::Sparse(SparseRun { columns, .. }) => {
                u64::from(columns[columns.len() - 1] - columns[0]) + 1
            }
        }
    }

    /// Visits every number.
    #[inline]
    pub(crate) fn try_for_each(
        &self,
        mut visit: impl FnMut(&Value<'_>) -> Result<()>,
    ) -> Result<()> {
        if let Self::One(value) = self {
            return visit(value);
        }
        let zero = Value::from(&Count::Small(0));
        let mut next = 0;
        self.try_for_each_listed(|offset, value| {
            (next..offset).try_for_each(|_| visit(&zero))?;
            next = offset + 1;
            visit(value)
        })?;
        (next..self.len()).try_for_each(|_| visit(&zero))
    }

    /// Visits every number, each of which must be an integer.
    pub(crate) fn try_for_each_count(
        &self,
        mut visit: impl FnMut(&Count) -> Result<()>,
    ) -> Result<()> {
        self.try_for_each(|value| visit(value.count()))
    }

    /// Visits each number that is not left out for being zero, with its place among these.
    #[inline]
    pub(crate) fn try_for_each_listed(
        &self,
        mut visit: impl FnMut(u64, &Value<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut visit_count = |offset: u64, count: &Count| visit(offset, &count.into());
        match self {
            Self::One(value) => visit(0, value),
            Self::Zeros(_) => Ok(()),
            Self::Words(words) => (0..)
                .zip(*words)
                .try_for_each(|(offset, &word)| visit_count(offset, &Count::Small(word.into()))),
            Self::Sparse(run) => run.try_for_each(|column, count| {
                visit_count(u64::from(column - run.columns[0]), count)
            }),
        }
    }
}

impl SparseRun<'_> {
    /// Visits each listed column with its count.
    #[inline]
    pub(crate) fn try_for_each(
        &self,
        mut visit: impl FnMut(u32, &Count) -> Result<()>,
    ) -> Result<()> {
        let columns = self.columns.iter().copied();
        match &self.counts {
            Counts::Words(words) => columns
                .zip(*words)
                .try_for_each(|(column, &word)| visit(column, &Count::Small(word.into()))),
            Counts::Long(counts) => {
                columns.zip(&**counts).try_for_each(|(column, count)| visit(column, count))
            }
        }
    }
}

impl Value<'_> {
    /// The number, where the question was for exact ones.
    #[inline]
    pub(crate) fn exact(&self) -> &Fraction<'_> {
        let Self::Exact(fraction) = self else { unreachable!("exact numbers were asked for") };
        fraction
    }

    /// The same number, for a caller that has no way to return an infinite one.
    pub(crate) fn finite(&self) -> Result<&Self> {
        if matches!(self, Self::Infinite(_)) {
            return Err(Error::input(
                "the answer has an infinite cost in it: ask for it with `Walks::optimum` or `Walks::optima`",
            ));
        }
        Ok(self)
    }

    /// The number, where the question was for integers.
    #[inline]
    pub(crate) fn count(&self) -> &Count {
        &self.exact().numerator
    }

    /// The number, where the question was for digits. Only zero comes as an exact number then.
    pub(crate) fn to_approximation(&self) -> Approximation {
        if let Self::Rounded(digits) = self { digits.clone() } else { Approximation::zero() }
    }

    pub(crate) fn to_static(&self) -> Value<'static> {
        let owned = |count: &Count| Cow::Owned(count.clone());
        match self {
            Self::Exact(Fraction { numerator, denominator }) => Value::Exact(Fraction {
                numerator: owned(numerator),
                denominator: denominator.as_deref().map(owned),
            }),
            Self::Rounded(digits) => Value::Rounded(digits.clone()),
            Self::Summary(text) => Value::Summary(text.clone()),
            Self::Infinite(sign) => Value::Infinite(*sign),
        }
    }

    /// Gives `take` the number in ASCII, as this format writes it.
    #[inline]
    pub(crate) fn with_text<T>(&self, format: Format, take: impl FnOnce(&[u8]) -> T) -> T {
        match self {
            Self::Exact(fraction) => fraction.with_decimal(take),
            Self::Rounded(digits) => take(digits.written_in(format).as_bytes()),
            Self::Summary(text) => take(text.as_bytes()),
            Self::Infinite(sign) => {
                let negative = match format {
                    Format::Gp => "-oo",
                    Format::Mathematica => "-Infinity",
                    Format::Latex => "-\\infty",
                    _ => "-inf",
                };
                take(&negative.as_bytes()[usize::from(*sign != Sign::Minus)..])
            }
        }
    }
}

impl<'a> Fraction<'a> {
    #[inline]
    pub(crate) fn whole(count: &'a Count) -> Self {
        Self { numerator: Cow::Borrowed(count), denominator: None }
    }

    /// Gives `take` the number in ASCII, as `p` or `p/q`.
    #[inline]
    pub(crate) fn with_decimal<T>(&self, take: impl FnOnce(&[u8]) -> T) -> T {
        self.numerator.with_decimal(|above| match &self.denominator {
            None => take(above),
            Some(below) => below.with_decimal(|below| take(&[above, b"/", below].concat())),
        })
    }

    pub(crate) fn to_rational(&self) -> Rational {
        let below = self.denominator.as_ref().map_or_else(BigInt::one, |below| below.to_bigint());
        Rational::new_raw(self.numerator.to_bigint(), below)
    }
}
