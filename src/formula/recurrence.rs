//! A sequence that is given by its recurrence, and the questions that it answers.

use super::scaled::ScaledSequence;
use super::terms::{Answer, TwoWayQuestion};
use super::{Evidence, Formula};
use crate::engine::ENGINE;
use crate::question::{Approximation, Layout, Question, Want};
use crate::rational::lowest_terms;
use crate::ring::Notation;
use crate::walks::write_numbers;
use crate::write::list::{ListWriter, write_count};
use crate::{Context, Error, Format, Number, Options, Rational, Result};
use num_bigint::BigInt;
use num_traits::Zero;
use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The sequence a(n) = c₁ a(n-1) + c₂ a(n-2) + .., with integers or fractions throughout.
///
/// Make one from its signature, from a generating function, or by parsing its
/// [`Equations`](super::Equations). An index before the first runs the recurrence backwards, and
/// fails with [`ErrorKind::NoSolution`](crate::ErrorKind::NoSolution) where that is impossible.
///
/// ```
/// use matwalk::{Options, formula::Recurrence};
///
/// let fibonacci = Recurrence::new([1, 1], [0, 1])?;
/// assert_eq!(fibonacci.digits(100)?, "354224848179261915075");
/// let modular = fibonacci.options(Options::new().modulo(1_000_000_007));
/// assert_eq!(modular.term(1u128 << 64)?, 973_194_846.into());
///
/// let hanoi: Recurrence = "h(n) = 2h(n-1) + 1; h(1) = 1".parse()?;
/// assert_eq!(hanoi.term(10)?, 1023.into());
/// assert_eq!(hanoi.formula()?.closed_form()?.unwrap(), "a(n) = 2^n - 1 for n >= 1");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Recurrence {
    pub(super) signature: Vec<Rational>,
    pub(super) initial: Vec<Rational>,
    pub(super) offset: BigInt,
    /// What the text that it came from calls it.
    pub(super) name: Option<String>,
    /// Whether that text has values of its own before the first index, so that it must not run backwards.
    pub(super) has_past: bool,
    /// A generating function that takes the place of the terms, until a question has it expanded.
    pub(super) function: Option<Arc<str>>,
    pub(super) summary: bool,
    pub(super) significant_digits: Option<usize>,
    pub(super) options: Options,
}

impl Recurrence {
    /// From c₁, c₂, .. and at least as many initial terms. The recurrence starts after all of them.
    pub fn new(
        signature: impl IntoIterator<Item = impl Into<BigInt>>,
        initial: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Self> {
        let signature = signature.into_iter().map(|c| Rational::from_integer(c.into()));
        let initial = initial.into_iter().map(|term| Rational::from_integer(term.into()));
        Self::of_lowest_terms(signature.collect(), initial.collect())
    }

    /// The same as [`Self::new`], for any mix of integers and fractions.
    ///
    /// ```
    /// use matwalk::{formula::Recurrence, parse_rational};
    ///
    /// let halving = Recurrence::from_fractions([parse_rational("0.5")?], [12])?;
    /// assert_eq!(halving.rational_term(3)?.to_string(), "3/2");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_fractions(
        signature: impl IntoIterator<Item = impl Number>,
        initial: impl IntoIterator<Item = impl Number>,
    ) -> Result<Self> {
        Self::of_lowest_terms(rationals(signature)?, rationals(initial)?)
    }

    pub(super) fn of_lowest_terms(
        signature: Vec<Rational>,
        initial: Vec<Rational>,
    ) -> Result<Self> {
        let (order, given) = (signature.len(), initial.len());
        if given < order {
            return Err(Error::input(format!(
                "a recurrence of order {order} needs {order} initial terms, and has {given}"
            )));
        }
        let (offset, options) = (BigInt::ZERO, Options::new());
        Ok(Self {
            signature,
            initial,
            offset,
            name: None,
            has_past: false,
            function: None,
            summary: false,
            significant_digits: None,
            options,
        })
    }

    pub(super) fn waiting_for(function: &str) -> Self {
        let empty = Self::of_lowest_terms(vec![], vec![]).expect("it needs no terms");
        Self { function: Some(function.into()), ..empty }
    }

    /// The same settings, for what its function has been expanded to.
    pub(super) fn with_terms_of(&self, expanded: Self) -> Self {
        let Self { signature, initial, offset, .. } = expanded;
        Self { signature, initial, offset: offset + &self.offset, function: None, ..self.clone() }
    }

    /// Gives the first initial term this index.
    pub fn offset(self, offset: impl Into<BigInt>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets the modulus, the method and the limits.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Writes a term of over 40 digits as its first and last 20 and their count.
    pub fn summary(self, summary: bool) -> Self {
        Self { summary, ..self }
    }

    /// Writes each term to this many proved digits, at any index. See [`Approximation`].
    pub fn significant_digits(self, digits: usize) -> Self {
        Self { significant_digits: Some(digits), ..self }
    }

    /// Term `n` to so many significant digits, which are proved.
    ///
    /// ```
    /// let fibonacci = matwalk::formula::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.approximate_term(100, 4)?.to_string(), "3.542e20");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn approximate_term(&self, n: impl Into<BigInt>, digits: usize) -> Result<Approximation> {
        let context = &Context::new(&self.options);
        let term =
            self.questions(only(n), Answer::Sum, context)?.forwards.expect("a sum is one question");
        let term = term.wanting(term.want.clone().rounded(digits)?);
        Ok(ENGINE.approximations(&term, context)?.remove(0))
    }

    /// Term `n`, which must be an integer. The work is done in binary, so nothing is converted.
    pub fn term(&self, n: impl Into<BigInt>) -> Result<BigInt> {
        let term = Some(self.rational_term(n)?).filter(Rational::is_integer);
        let message = "this term is a fraction: ask for it with `Recurrence::rational_term`";
        Ok(term.ok_or_else(|| Error::input(message))?.into_raw().0)
    }

    /// Term `n`, whether it is an integer or not.
    pub fn rational_term(&self, n: impl Into<BigInt>) -> Result<Rational> {
        self.sum(only(n))
    }

    /// Term `n` in decimal. The work is done in decimal, so nothing is converted.
    pub fn digits(&self, n: impl Into<BigInt>) -> Result<String> {
        let mut digits = Vec::new();
        let whole = Self { summary: false, significant_digits: None, ..self.clone() };
        whole.write_terms(only(n), Answer::Sum, Format::Plain, &mut |text| {
            Ok(digits.write_all(text)?)
        })?;
        Ok(String::from_utf8(digits).expect("digits are ASCII"))
    }

    /// The term at each of these indices.
    ///
    /// ```
    /// let fibonacci = matwalk::formula::Recurrence::new([1, 1], [0, 1])?;
    /// let terms = fibonacci.series(-3..=3)?.into_iter().map(|term| term.to_string());
    /// assert_eq!(terms.collect::<Vec<_>>(), ["2", "-1", "1", "0", "1", "1", "2"]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn series<T: Into<BigInt>>(&self, indices: RangeInclusive<T>) -> Result<Vec<Rational>> {
        self.collect(widened(indices), Answer::Series)
    }

    /// The sum of the terms at these indices. It costs about as much as the last of them.
    pub fn sum<T: Into<BigInt>>(&self, indices: RangeInclusive<T>) -> Result<Rational> {
        Ok(self.collect(widened(indices), Answer::Sum)?.remove(0))
    }

    /// Writes term `n` and a newline, or as JSON `{"count": ".."}`.
    pub fn write_term(&self, n: impl Into<BigInt>, format: Format, out: impl Write) -> Result<()> {
        self.write_sum(only(n), format, out)
    }

    /// Writes the sum of the terms at these indices, as [`Self::write_term`] writes one.
    pub fn write_sum<T: Into<BigInt>>(
        &self,
        indices: RangeInclusive<T>,
        format: Format,
        mut out: impl Write,
    ) -> Result<()> {
        let write = write_count(format, self.summary)?;
        self.write_terms(widened(indices), Answer::Sum, format, &mut |text| write(text, &mut out))
    }

    /// Writes a line `n term` for each index, as [`Walks::write_series`](crate::Walks::write_series)
    /// does.
    pub fn write_series<T: Into<BigInt>>(
        &self,
        indices: RangeInclusive<T>,
        format: Format,
        mut out: impl Write,
    ) -> Result<()> {
        let indices = widened(indices);
        let first = indices.start().clone();
        let mut writer = ListWriter::by_index(format, first, 1.into(), self.summary, &mut out)?;
        self.write_terms(indices, Answer::Series, format, &mut |text| writer.entry(text))?;
        writer.finish()
    }

    /// The shortest recurrence of this sequence, and what follows from it. A modulus must be prime.
    pub fn formula(&self) -> Result<Formula> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a formula")?;
        if self.function.is_some() {
            return self.expanded(None, context)?.formula();
        }
        let given = ScaledSequence::of(&self.signature, &self.initial, context)?;
        let shortest = context.timed("search", || given.shortest(context))?;
        let formula = Formula::of(shortest, Evidence::Recurrence, &self.options);
        if context.options.verify {
            // Two recurrences agree for ever if they do on as many terms as their orders come to.
            let count = self.initial.len() + formula.initial().len();
            formula.require_terms(
                &self.plain_terms(count, context)?,
                &format!("the first {count} terms"),
                context,
            )?;
        }
        let meaning = self.name.as_ref().filter(|name| *name != "a");
        let meaning = meaning.map(|name| format!("a(n) is {name}(n)"));
        Formula { meaning, ..formula }.offset(self.offset.clone())
    }

    fn collect(&self, indices: RangeInclusive<BigInt>, answer: Answer) -> Result<Vec<Rational>> {
        let context = &Context::new(&self.options);
        let TwoWayQuestion { backwards, forwards } = self.questions(indices, answer, context)?;
        let values = |question: Option<Question>| {
            let Some(question) = question else { return Ok(Vec::new()) };
            let question = Question { layout: Layout::Held, ..question };
            ENGINE.collect(&question, context, |term| Ok(term.exact().to_rational()))
        };
        Ok(values(backwards)?.into_iter().rev().chain(values(forwards)?).collect())
    }

    /// Gives `take` each term in ASCII, with as much of it as the settings ask for.
    fn write_terms(
        &self,
        indices: RangeInclusive<BigInt>,
        answer: Answer,
        format: Format,
        take: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let context = &Context::new(&self.options);
        let want = Want::modulo(context.options.checked_modulus()?);
        let want = want.for_writing(self.summary, self.significant_digits, format)?;
        let to_write = |question: Question, layout| Question {
            want: want.clone(),
            notation: Notation::Decimal,
            layout,
            ..question
        };
        let TwoWayQuestion { backwards, forwards } = self.questions(indices, answer, context)?;
        let mut held = Vec::new();
        if let Some(earlier) = backwards {
            let earlier = to_write(earlier, Layout::Held);
            held = ENGINE
                .collect(&earlier, context, |term| Ok(term.with_text(format, <[u8]>::to_vec)))?;
        }
        let Some(later) = forwards else {
            return held.iter().rev().try_for_each(|text| take(text));
        };
        // The earlier terms wait for the first later one, so that a refusal has written nothing.
        write_numbers(&to_write(later, Layout::Streamed), format, context, &mut |text| {
            held.drain(..).rev().try_for_each(|earlier| take(&earlier))?;
            take(text)
        })
    }
}

/// The range that holds only this index.
fn only(n: impl Into<BigInt>) -> RangeInclusive<BigInt> {
    let n = n.into();
    n.clone()..=n
}

fn widened<T: Into<BigInt>>(indices: RangeInclusive<T>) -> RangeInclusive<BigInt> {
    let (first, last) = indices.into_inner();
    first.into()..=last.into()
}

/// A caller's numbers, in lowest terms.
pub(super) fn rationals(values: impl IntoIterator<Item = impl Number>) -> Result<Vec<Rational>> {
    let checked = values.into_iter().map(|value| match value.to_rational().into_raw() {
        (_, below) if below.is_zero() => {
            Err(Error::input("a fraction has zero for its denominator"))
        }
        (above, below) => Ok(lowest_terms(above, below)),
    });
    checked.collect()
}
