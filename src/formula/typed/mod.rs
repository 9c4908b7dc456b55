//! Recurrences as people write them.
//!
//! The text is read into one equation for each sequence. A plain loop then gives the first terms,
//! and those give a signature, so that a typed recurrence costs what its signature does.

mod allowance;
mod both_ends;
mod claim;
mod clauses;
mod conditions;
mod definitions;
mod functions;
mod generating_function;
mod indexed;
mod linear;
mod parser;
mod pasted;
mod rational_function;
mod rules;
mod signature;
mod statements;
mod token;
mod values;

pub use claim::{Failure, Verdict};

use super::Recurrence;
use super::recurrence::rationals;
use crate::number::excerpt;
use crate::{Error, Number, Options, Rational, Result};
use definitions::Definitions;
use linear::{Linear, Parser, Scope};
use num_bigint::BigInt;
use pasted::Pasted;
use std::str::FromStr;
use token::TokenKind;

/// Linear recurrences with their initial values, read from text.
///
/// Equations and initial values come in any order, separated by semicolons, commas or new lines.
/// A right side holds constant multiples of terms, plus any sum of c·nᵏ·bⁿ and of periodic parts
/// such as `floor(n/2)`. There may be cases by remainder, and values at both ends. A line from the OEIS
/// may keep its label and its signature. A mistake is an error
/// of [`ErrorKind::Input`](crate::ErrorKind::Input) that shows its place.
///
/// ```
/// use matwalk::{Options, formula::Equations};
///
/// let pell: Equations = "a(n) = a(n-1) + 2b(n-1); b(n) = a(n-1) + b(n-1); a(0) = b(0) = 1".parse()?;
/// assert_eq!(pell.recurrence(Some("b"), &Options::new())?.term(5)?, 70.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Equations(Content);

#[derive(Clone, Debug)]
enum Content {
    Definitions(Definitions),
    /// A generating function with its label, or a call of Mathematica's `LinearRecurrence`.
    Whole(Box<Recurrence>),
}

impl Equations {
    /// Reads a text whose first sequence starts with these terms, the first of them at `offset`.
    ///
    /// ```
    /// use matwalk::{Options, formula::Equations};
    ///
    /// let pasted = Equations::with_initial("Empirical: a(n) = a(n-1) + floor(n/2).", [7], 1)?;
    /// assert_eq!(pasted.recurrence(None, &Options::new())?.term(4)?, 11.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn with_initial(
        text: &str,
        initial: impl IntoIterator<Item = impl Number>,
        offset: impl Into<BigInt>,
    ) -> Result<Self> {
        Self::read(text, rationals(initial)?, offset.into()).map(Self)
    }

    fn read(text: &str, initial: Vec<Rational>, offset: BigInt) -> Result<Content> {
        let mut pasted = Pasted::new(text);
        if let Some(label) = pasted.exponential {
            return Err(generating_function::exponential().shown_in(text, label));
        }
        let is_call = pasted.text.trim_start().starts_with(LINEAR_RECURRENCE);
        let has_function = !pasted.function_lines.is_empty();
        if is_call && initial.is_empty() {
            return Ok(Content::Whole(
                linear_recurrence(text, &pasted.text)?.offset(offset).into(),
            ));
        }
        if initial.is_empty() && offset != BigInt::ZERO {
            return Err(Error::input(
                "an offset numbers a list of initial terms, and the text has its own indices",
            ));
        }
        if has_function && initial.is_empty() {
            return Ok(Content::Whole(Recurrence::from_generating_function(text)?.into()));
        }
        pasted.function_lines.clone().into_iter().for_each(|line| pasted.blank(line));
        if is_call || has_function && pasted.text.trim().is_empty() {
            return Err(Error::input("this text has its own initial terms, and takes no others"));
        }
        let offset = indexed::as_index(&offset.into());
        let offset = offset
            .ok_or_else(|| Error::input("the offset of equations may have up to 15 digits"))?;
        Definitions::read(text, &pasted.text, initial, offset).map(Content::Definitions)
    }

    /// Whether a text looks like a recurrence, and not like a matrix or the name of a graph or a file.
    pub fn resembles(text: &str) -> bool {
        let pasted = Pasted::new(text);
        let has_a_term = |(left, _): (&str, &str)| {
            left.trim_end().ends_with([')', ']', '}']) || left.contains('_')
        };
        let is_equation = pasted.text.split_once('=').is_some_and(has_a_term)
            || pasted.text.replace(' ', "").contains(")=");
        let is_labelled =
            !pasted.function_lines.is_empty() || pasted.text.contains(LINEAR_RECURRENCE);
        (is_equation || is_labelled) && !std::path::Path::new(text).exists()
    }

    /// The sequences, in the order of their equations.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let (list, only) = match &self.0 {
            Content::Definitions(definitions) => (&definitions.list[..], None),
            Content::Whole(_) => (&[][..], Some("a")),
        };
        list.iter().map(|definition| &*definition.name).chain(only)
    }

    /// The recurrence of the sequence with this name, or else of the first. It keeps `options`.
    pub fn recurrence(&self, name: Option<&str>, options: &Options) -> Result<Recurrence> {
        let target = name.map_or(Ok(0), |name| {
            self.names().position(|known| known == name).ok_or_else(|| {
                let (name, known) = (excerpt(name), Vec::from_iter(self.names()).join(", "));
                Error::input(format!(
                    "no sequence is called {name:?}: there is {}",
                    excerpt(&known)
                ))
            })
        })?;
        match &self.0 {
            Content::Definitions(definitions) => definitions.recurrence(target, options),
            Content::Whole(recurrence) => Ok(recurrence.clone().options(options.clone())),
        }
    }
}

const LINEAR_RECURRENCE: &str = "LinearRecurrence";

/// `LinearRecurrence[{1, 1}, {0, 1}, 30]`, whose count of terms plays no part.
fn linear_recurrence(text: &str, bare: &str) -> Result<Recurrence> {
    fn numbers(parser: &mut Parser<'_>) -> Result<Vec<Rational>> {
        let first = parser.peek(0).span;
        let items = parser.bracketed(Parser::list)?;
        let numbers =
            items.iter().map(Linear::as_number).map(Option::<&_>::cloned).collect::<Option<_>>();
        numbers
            .ok_or_else(|| parser.mistake(parser.since(first), "this list must hold only numbers"))
    }
    let mut parser = Parser::new(text, bare, Scope::for_text(text))?;
    parser.next += 1;
    let (signature, initial) = parser.bracketed(|parser| {
        let signature = numbers(parser)?;
        parser.expect(TokenKind::Separator, "a comma")?;
        let initial = numbers(parser)?;
        if parser.eat(TokenKind::Separator) {
            parser.skip_bracket();
        }
        Ok((signature, initial))
    })?;
    while parser.eat(TokenKind::Separator) {}
    parser.expect(TokenKind::End, "the end of the text")?;
    Recurrence::of_lowest_terms(signature, initial)
}

impl FromStr for Equations {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, vec![], BigInt::ZERO).map(Self)
    }
}

/// Reads [`Equations`], and takes the first sequence that they define.
impl FromStr for Recurrence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<Equations>()?.recurrence(None, &Options::new())
    }
}
