//! One matrix entry or weight, read exactly and within the input's limit on digits.

use super::document::Document;
use super::polynomial::Polynomial;
use crate::graph::marks::mark_of_weight;
use crate::number::{
    cell::{is_infinity, short_fraction, small_integer, value},
    excerpt,
};
use crate::{Error, Rational, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// How many more digits than it has bytes an input may come to, through spellings like `1e999999`.
const MAX_ADDED_DIGITS: u64 = 20_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Narrow(i64),
    /// A short fraction in lowest terms, which is no integer.
    Fraction(i64, u32),
    /// A longer integer, or a longer fraction in lowest terms.
    Wide(Box<Rational>),
    Polynomial(Box<Polynomial>),
    /// An infinite cost.
    NoArc,
}

impl Entry {
    fn of(value: Rational) -> Self {
        let words = value.numer().to_i128().zip(value.denom().to_u64());
        words.and_then(Self::short).unwrap_or_else(|| Self::Wide(value.into()))
    }

    fn short((above, below): (i128, u64)) -> Option<Self> {
        let (above, below) = (above.try_into().ok()?, below.try_into().ok()?);
        Some(if below == 1 { Self::Narrow(above) } else { Self::Fraction(above, below) })
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Narrow(value) => Self::of((-BigInt::from(*value)).into()),
            Self::Fraction(above, below) => {
                Self::of(Rational::new_raw(-BigInt::from(*above), (*below).into()))
            }
            Self::Wide(value) => Self::of(-&**value),
            Self::Polynomial(polynomial) => {
                let terms = polynomial
                    .terms
                    .iter()
                    .map(|(power, coefficient)| (*power, -coefficient))
                    .collect();
                Self::Polynomial(Polynomial { terms, ..**polynomial }.into())
            }
            Self::NoArc => Self::NoArc,
        }
    }
}

/// Reads the entries of one input.
pub(crate) struct Entries {
    pattern: bool,
    are_costs: bool,
    are_marks: bool,
    takes_polynomials: bool,
    /// The letter of the polynomials so far.
    letter: Option<char>,
    digits_left: u64,
}

impl Entries {
    pub(crate) fn of(document: Document) -> Self {
        let digits_left = MAX_ADDED_DIGITS + document.text.len() as u64;
        let (pattern, are_costs) =
            (document.conventions.pattern, document.conventions.preference().is_some());
        let are_marks = document.conventions.by_weight;
        let takes_polynomials =
            document.conventions.polynomials && !(pattern || are_costs || are_marks);
        Self { pattern, are_costs, are_marks, takes_polynomials, letter: None, digits_left }
    }

    #[inline]
    pub(crate) fn read(&mut self, text: &str) -> Result<Entry> {
        match small_integer(text) {
            Some(value) if self.pattern => Ok(Entry::Narrow((value != 0).into())),
            Some(value) if self.are_marks => {
                Ok(Entry::Narrow(mark_of_weight(&BigInt::from(value).into())?.into()))
            }
            Some(value) => Ok(Entry::Narrow(value)),
            None => self.read_any(text),
        }
    }

    fn polynomial(&mut self, polynomial: Polynomial) -> Result<Entry> {
        let (letter, first) = (polynomial.letter, *self.letter.get_or_insert(polynomial.letter));
        if letter != first {
            return Err(Error::input(format!(
                "entries may be polynomials in one letter, and these have both {first} and {letter}"
            )));
        }
        polynomial.terms.iter().try_for_each(|(_, coefficient)| self.admit_digits(coefficient))?;
        Ok(Entry::Polynomial(polynomial.into()))
    }

    fn admit_digits(&mut self, value: &Rational) -> Result<()> {
        let digits = (value.numer().bits() + value.denom().bits()) * 3 / 10;
        self.digits_left = self.digits_left.checked_sub(digits).ok_or_else(|| {
            Error::limit(format!("powers may add at most {MAX_ADDED_DIGITS} digits to an input"))
        })?;
        Ok(())
    }

    fn read_any(&mut self, text: &str) -> Result<Entry> {
        if let Some(short) = short_fraction(text)
            .and_then(Entry::short)
            .filter(|_| !(self.pattern || self.are_marks))
        {
            return Ok(short);
        }
        if is_elision(text) {
            return Err(elision());
        }
        let value = match value(text) {
            Err(_) if is_infinity(text) && self.are_costs => return Ok(Entry::NoArc),
            Err(_) if is_infinity(text) => {
                return Err(Error::input(format!(
                    "{:?} is not a number. If the entries are costs, pass `Source::semiring(min-plus)`",
                    excerpt(text)
                )));
            }
            Err(error) if self.takes_polynomials => {
                return self.polynomial(Polynomial::parse(text).ok_or(error)?);
            }
            value => value?,
        };
        if self.are_marks && !self.pattern {
            return Ok(Entry::Narrow(mark_of_weight(&value)?.into()));
        }
        self.admit_digits(&value)?;
        Ok(if self.pattern { Entry::Narrow((!value.is_zero()).into()) } else { Entry::of(value) })
    }
}

pub(crate) fn is_elision(text: &str) -> bool {
    matches!(text, "..." | ".." | "…" | "⋯" | "⋮")
}

pub(crate) fn elision() -> Error {
    Error::input(
        "entries are left out at the \"...\": save the whole matrix, as with numpy.savetxt, \
         or print it after numpy.set_printoptions(threshold=sys.maxsize)",
    )
}

/// A size or a vertex's number in a header or a coordinate. One too large for any graph saturates.
pub(crate) fn natural(text: &str) -> Option<usize> {
    let digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if digits {
        return Some(text.parse().unwrap_or(usize::MAX));
    }
    small_integer(text)?.try_into().ok()
}

/// The row of a vertex that is numbered from 1.
pub(crate) fn vertex(text: &str, count: usize) -> Result<usize> {
    let found = natural(text).filter(|number| (1..=count).contains(number));
    found.map(|number| number - 1).ok_or_else(|| {
        let text = excerpt(text);
        Error::input(format!("{text:?} is out of range: this format numbers from 1, up to {count}"))
    })
}
