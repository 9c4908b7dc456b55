//! Reads equations, initial values and ranges, and sorts them by sequence.

use super::allowance::reciprocal;
use super::linear::{Forcing, Linear};
use super::parser::{ExpressionParser, ExpressionValue, IndexedTerm};
use super::token::{Span, Token, TokenKind};
use crate::number::excerpt;
use crate::rational::plus;
use crate::{Error, Rational, Result};
use num_traits::Zero;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// An equation solved for its latest term, `name(n + shift)`.
pub(super) struct Equation<'a> {
    pub(super) name: &'a str,
    pub(super) shift: i64,
    /// The other terms, each once and none with the coefficient zero.
    pub(super) terms: Vec<(IndexedTerm<'a>, Rational)>,
    pub(super) forcing: Forcing,
    /// The least n for which it is said to hold, and where that is said.
    pub(super) range: Option<(i64, Span)>,
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct Statements<'a> {
    pub(super) equations: Vec<Equation<'a>>,
    /// The initial values of each sequence, by index.
    pub(super) values: BTreeMap<&'a str, BTreeMap<i64, (Rational, Span)>>,
}

/// The first letter that stands in an index.
fn find_variable(tokens: &[Token]) -> Option<Span> {
    use TokenKind::{Minus, Name, Number, Open, Plus, Subscript, Times};
    /// The letter is looked for among this many tokens at the start of an index.
    const LOOKAHEAD: usize = 8;
    let opens_an_index =
        |at: &usize| tokens[at - 1].kind == Name && matches!(tokens[*at].kind, Subscript | Open(_));
    (1..tokens.len()).filter(opens_an_index).find_map(|at| {
        let is_bare = tokens[at].kind == Subscript && !matches!(tokens[at + 1].kind, Open(_));
        let is_passed = |kind| !is_bare && matches!(kind, Open(_) | Number | Plus | Minus | Times);
        let first = tokens[at + 1..].iter().take(LOOKAHEAD).find(|token| !is_passed(token.kind))?;
        (first.kind == Name).then_some(first.span)
    })
}

impl<'a> Statements<'a> {
    pub(super) fn read(text: &'a str) -> Result<Self> {
        let (mut parser, mut statements) =
            (ExpressionParser::new(text, find_variable)?, Self::default());
        // A range belongs to the equation before it or, failing that, to the one after.
        let mut waiting = None;
        while !parser.eat(TokenKind::End) {
            if parser.eat(TokenKind::Separator) {
                continue;
            }
            if parser.eat(TokenKind::For) || parser.range_follows() {
                let range = parser.range()?;
                let last = statements.equations.last_mut().map(|last| &mut last.range);
                let place = last.filter(|range| range.is_none()).unwrap_or(&mut waiting);
                if place.replace(range).is_some() {
                    return Err(parser.mistake(range.1, "this range has no equation of its own"));
                }
                continue;
            }
            if let Some(equation) = statements.statement(&mut parser)? {
                statements.equations.push(Equation { range: waiting.take(), ..equation });
            }
            let ends = matches!(
                parser.peek(0).kind,
                TokenKind::Separator | TokenKind::For | TokenKind::End
            );
            if !ends && !parser.range_follows() {
                return Err(parser.missing("a sign, a comma or a semicolon"));
            }
        }
        match waiting {
            Some((_, span)) => Err(parser.mistake(span, "this range has no equation of its own")),
            None if statements.equations.is_empty() => Err(Error::input(
                "there is no equation: write one such as a(n) = a(n-1) + a(n-2); a(0) = 0; a(1) = 1",
            )),
            None => Ok(statements),
        }
    }

    /// Reads an equation and returns it, or reads initial values and keeps them.
    fn statement(&mut self, parser: &mut ExpressionParser<'a>) -> Result<Option<Equation<'a>>> {
        let first = parser.peek(0).span;
        let mut sides: Vec<Linear<'a>> = vec![parser.sum()?];
        parser.expect(TokenKind::Equals, "'='")?;
        sides.push(parser.sum()?);
        while parser.eat(TokenKind::Equals) {
            sides.push(parser.sum()?);
        }
        let span = parser.since(first);
        let terms = || sides.iter().flat_map(|side| &side.terms).map(|(term, _)| term);
        if !terms().any(|term| term.is_relative) {
            return self.keep_values(&sides, span, parser).map(|()| None);
        }
        if let Some(fixed) = terms().find(|term| !term.is_relative) {
            let reason = "an equation cannot use a term at a fixed index: write its value, or \
                          separate it with a semicolon if it is an initial value";
            return Err(parser.mistake(fixed.span, reason));
        }
        match <[_; 2]>::try_from(sides) {
            Ok([left, right]) => solve(left, right, span, parser).map(Some),
            Err(_) => Err(parser.mistake(span, "an equation may have only one '='")),
        }
    }

    fn keep_values(
        &mut self,
        sides: &[Linear<'a>],
        span: Span,
        parser: &ExpressionParser<'a>,
    ) -> Result<()> {
        let (last, others) = sides.split_last().expect("there are two sides");
        let value = last.as_number().filter(|_| others.iter().all(Linear::is_lone_term));
        let reason = "an initial value must be a term and a number, as in a(0) = 1";
        let value = value.ok_or_else(|| parser.mistake(span, reason))?;
        for IndexedTerm { name, index, span, .. } in others.iter().map(|side| side.terms[0].0) {
            let values = self.values.entry(name).or_default();
            if let Some((earlier, _)) = values.insert(index, (value.clone(), span))
                && earlier != *value
            {
                let (name, earlier) = (excerpt(name), excerpt(&earlier.to_string()));
                return Err(parser.mistake(span, format!("{name}({index}) is already {earlier}")));
            }
        }
        Ok(())
    }
}

/// Solves for the latest term of the first sequence that is named.
fn solve<'a>(
    left: Linear<'a>,
    right: Linear<'a>,
    span: Span,
    parser: &mut ExpressionParser<'a>,
) -> Result<Equation<'a>> {
    let (text, on_the_left) = (parser.text, left.terms.len());
    let placed = |error| span.locate(error, text);
    let mut rest = left.plus(right.negated(), &mut parser.allowance).map_err(placed)?;
    let name = rest.terms[0].0.name;
    let own = rest.terms.iter().map(|(term, _)| term).filter(|term| term.name == name);
    let shift = own.map(|term| term.index).max().expect("it has a term");
    let is_latest = |term: &IndexedTerm<'_>| term.name == name && term.index == shift;
    let (before, after) = rest.terms.split_at(on_the_left);
    if let Some((again, _)) = after.iter().find(|(term, _)| is_latest(term))
        && before.iter().any(|(term, _)| is_latest(term))
    {
        let reason = "this term is on both sides, so it would depend on itself; \
                      a subscript of more than one letter needs braces, as in a_{n-1}";
        return Err(parser.mistake(again.span, reason));
    }

    let mut places = FxHashMap::default();
    let (mut lead, mut others) = (Rational::zero(), Vec::<(IndexedTerm<'a>, Rational)>::new());
    for (term, coefficient) in std::mem::take(&mut rest.terms) {
        if is_latest(&term) {
            lead = plus(&lead, &coefficient);
            continue;
        }
        let place = *places.entry((term.name, term.index)).or_insert(others.len());
        match others.get_mut(place) {
            Some((_, sum)) => *sum = parser.allowance.plus(sum, &coefficient).map_err(placed)?,
            None => others.push((term, coefficient)),
        }
    }
    others.retain(|(_, coefficient)| !coefficient.is_zero());
    rest.terms = others;
    let scale = reciprocal(&-lead)
        .map_err(|_| parser.mistake(span, "the latest term drops out of this equation"))?;
    let rest = rest.scaled(&scale, &mut parser.allowance).map_err(placed)?;
    Ok(Equation { name, shift, forcing: rest.forcing(), terms: rest.terms, range: None, span })
}

impl ExpressionParser<'_> {
    /// The least n of `n >= 3` or `(n > 2)`.
    fn range(&mut self) -> Result<(i64, Span)> {
        let first = self.peek(0).span;
        let is_bracketed = self.eat(TokenKind::Open(')'));
        let example = format!("a range such as {} >= 3", self.variable);
        if self.spelling(self.peek(0)) != self.variable {
            return Err(self.missing(&example));
        }
        self.eat(TokenKind::Name);
        let is_strict = self.eat(TokenKind::Greater);
        if !is_strict {
            self.expect(TokenKind::AtLeast, &example)?;
        }
        let sign = if self.eat(TokenKind::Minus) { -1 } else { 1 };
        let place = self.peek(0).span;
        let bound = self.whole_number()?;
        let bound = bound.ok_or_else(|| self.mistake(place, "a whole number is expected here"))?;
        if is_bracketed {
            self.expect(TokenKind::Close(')'), "')'")?;
        }
        Ok((sign * bound + i64::from(is_strict), self.since(first)))
    }
}
