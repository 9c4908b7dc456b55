//! Reads terms such as `a(3)`, `a_{n-1}` and `a(2n+1)`.

use super::linear::{Linear, Parser, not_linear};
use super::token::{Span, TokenKind};
use crate::number::excerpt;
use crate::{Error, Rational, Result};
use num_traits::{Signed, ToPrimitive};

/// Sums of a few indices of this size still fit a word.
const MAX_INDEX: i64 = 1_000_000_000_000_000;

/// A multiple of an index by this still fits a word.
const MAX_STRIDE: i64 = 1000;

/// The term `name(stride·n + index)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedTerm<'a> {
    pub(super) name: &'a str,
    /// It is zero if the index stands alone.
    pub(super) stride: i64,
    pub(super) index: i64,
    pub(super) span: Span,
}

pub(super) fn as_index(value: &Rational) -> Option<i64> {
    let whole = value.is_integer().then(|| value.numer().to_i64()).flatten();
    whole.filter(|index| (-MAX_INDEX..=MAX_INDEX).contains(index))
}

impl<'a> Parser<'a> {
    pub(super) fn term(&mut self) -> Result<IndexedTerm<'a>> {
        let token = self.peek(0);
        self.next += 1;
        let is_subscript = self.eat(TokenKind::Subscript);
        let (stride, index) = match [0, 1, 2].map(|ahead| self.peek(ahead).kind) {
            [TokenKind::Open(_), TokenKind::Name, TokenKind::Equals] => {
                self.skip_bracket();
                let error = not_linear("this is a sum or a product over a second index");
                return self.placed(token.span, Err(error));
            }
            [TokenKind::Open(_), ..] => {
                let indices = self.bracketed(Self::list)?;
                self.placed(token.span, self.index(&indices, self.spelling(token)))?
            }
            _ if !is_subscript => return Err(self.no_value(token)),
            _ if self.eat_word(self.variable) => self.scope.value.map_or((1, 0), |n| (0, n)),
            [TokenKind::Number, ..] => (0, self.whole_number()?),
            _ => return Err(self.missing("an index")),
        };
        Ok(IndexedTerm { name: self.spelling(token), stride, index, span: self.since(token.span) })
    }

    /// The stride and the constant of the one index that a term may have.
    fn index(&self, indices: &[Linear<'a>], name: &str) -> Result<(i64, i64)> {
        let [index] = indices else {
            return Err(Error::input(format!(
                "{} is no function that is understood, and a sequence has only one index",
                excerpt(name)
            )));
        };
        if !index.terms.is_empty() {
            return Err(not_linear(&format!("this takes {} of a term", excerpt(name))));
        }
        let stride = match index.slope() {
            Some(slope) if slope.is_positive() => {
                as_index(slope).filter(|stride| *stride <= MAX_STRIDE)
            }
            _ => index.as_number().map(|_| 0),
        };
        stride.zip(as_index(&index.constant)).ok_or_else(|| {
            Error::input(format!(
                "an index must be a whole number of up to 15 digits, or be like {0}-1 or 2*{0}+1",
                self.variable
            ))
        })
    }

    /// A number with or without a sign, which could be an index.
    pub(super) fn whole_number(&mut self) -> Result<i64> {
        let first = self.peek(0).span;
        let sign = if self.eat(TokenKind::Minus) { -1 } else { 1 };
        if self.peek(0).kind != TokenKind::Number {
            return Err(self.missing("a whole number"));
        }
        let reason = "an index must be a whole number of up to 15 digits";
        let value = as_index(&self.number()?);
        Ok(sign * value.ok_or_else(|| self.mistake(self.since(first), reason))?)
    }

    /// Reads a part such as `+ 12*a(n-3)`, if one comes next. A long equation has little else.
    pub(super) fn plain_part(&mut self) -> Option<(IndexedTerm<'a>, Rational)> {
        use TokenKind::{Close, End, Minus, Name, Open, Plus, Times};
        let (sign, rest) = self.tokens.get(self.next..self.end)?.split_first()?;
        let (size, rest) = match rest {
            [number, times, rest @ ..] if times.kind == Times => (self.word(*number)?, rest),
            _ => (1, rest),
        };
        let [name, open, variable, minus, lag, close, rest @ ..] = rest else { return None };
        let is_plain =
            matches!(
                [sign, name, open, minus, close].map(|token| token.kind),
                [Plus | Minus, Name, Open(')'), Minus, Close(')')]
            ) && matches!(rest.first().map_or(End, |next| next.kind), Plus | Minus | End);
        // The names of functions are longer.
        let (name, span) = (self.spelling(*name), name.span.to(close.span));
        let is_term = name.len() == 1 && name != self.variable;
        if !is_plain
            || !is_term
            || self.spelling(*variable) != self.variable
            || self.scope.value.is_some()
        {
            return None;
        }
        let index = -self.word(*lag).filter(|lag| *lag <= MAX_INDEX)?;
        let coefficient = if sign.kind == Minus { -size } else { size };
        self.next = self.end - rest.len();
        Some((
            IndexedTerm { name, stride: 1, index, span },
            Rational::from_integer(coefficient.into()),
        ))
    }

    /// Reads an initial value such as `a(3) = 12`, if one comes next.
    pub(super) fn plain_value(&mut self) -> Option<(IndexedTerm<'a>, Rational)> {
        use TokenKind::{Close, End, Equals, Minus, Name, Open, Separator};
        let [name, open, index, close, equals, rest @ ..] = &self.tokens[self.next..] else {
            return None;
        };
        let is_negative = rest.first()?.kind == Minus;
        let [number, after, ..] = &rest[usize::from(is_negative)..] else { return None };
        let kinds = [name, open, close, equals, after].map(|token| token.kind);
        if !matches!(kinds, [Name, Open(')'), Close(')'), Equals, Separator | End]) {
            return None;
        }
        let (index, size) =
            (self.word(*index).filter(|index| *index <= MAX_INDEX)?, self.word(*number)?);
        let term = IndexedTerm {
            name: self.spelling(*name),
            stride: 0,
            index,
            span: name.span.to(close.span),
        };
        self.next = self.tokens.len() - rest.len() + usize::from(is_negative) + 1;
        Some((term, Rational::from_integer(if is_negative { -size } else { size }.into())))
    }
}
