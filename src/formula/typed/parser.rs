//! Reads sums, products and powers, and works each out as it is read.

use super::allowance::Allowance;
use super::token::{Span, Token, TokenKind, tokens};
use crate::number::{excerpt, parse_decimal_fraction};
use crate::{Error, Rational, Result};
use num_traits::ToPrimitive;

const MAX_NESTING: usize = 64;

/// Sums of a few indices of this size still fit a word.
pub(super) const MAX_INDEX: i64 = 1_000_000_000_000_000;

/// A term such as `a(3)` or `a(n-1)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedTerm<'a> {
    pub(super) name: &'a str,
    /// Whether `index` is added to the variable, or stands alone.
    pub(super) is_relative: bool,
    pub(super) index: i64,
    pub(super) span: Span,
}

/// What an expression comes to. Errors give the reason, and the parser adds the place.
pub(super) trait ExpressionValue<'a>: Sized {
    /// Whether `1/2(..)` is safely taken as half of the bracket.
    const SCALES_BRACKETS: bool;

    fn number(value: Rational) -> Self;
    fn variable() -> Self;
    fn term(term: IndexedTerm<'a>) -> Result<Self>;
    fn negated(self) -> Self;
    fn plus(self, other: Self, allowance: &mut Allowance) -> Result<Self>;
    fn times(self, other: Self, allowance: &mut Allowance) -> Result<Self>;
    fn reciprocal(self) -> Result<Self>;
    fn power(self, exponent: Self, allowance: &mut Allowance) -> Result<Self>;
}

pub(super) struct ExpressionParser<'a> {
    pub(super) text: &'a str,
    /// The letter that stands for the index, or for the x of a generating function.
    pub(super) variable: &'a str,
    pub(super) allowance: Allowance,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
}

impl<'a> ExpressionParser<'a> {
    /// `find_variable` picks the variable from the tokens.
    pub(super) fn new(
        text: &'a str,
        find_variable: impl FnOnce(&[Token]) -> Option<Span>,
    ) -> Result<Self> {
        let tokens = tokens(text)?;
        let variable = find_variable(&tokens).map_or("n", |span| &text[span.start..span.end]);
        Ok(Self { text, variable, allowance: Allowance::for_text(text), tokens, next: 0, depth: 0 })
    }

    /// The token that lies so many places ahead.
    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_next = self.peek(0).kind == kind;
        self.next += usize::from(is_next);
        is_next
    }

    /// Passes over the next token, or says what is missing.
    pub(super) fn expect(&mut self, kind: TokenKind, what: &str) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(what)) }
    }

    pub(super) fn missing(&self, what: &str) -> Error {
        self.mistake(self.peek(0).span, format!("{what} is expected here"))
    }

    pub(super) fn mistake(&self, span: Span, reason: impl Into<String>) -> Error {
        span.locate(Error::input(reason), self.text)
    }

    pub(super) fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.span.start..token.span.end]
    }

    /// From `first` to the last token that was read.
    pub(super) fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next - 1].span)
    }

    fn placed<T>(&self, first: Span, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.since(first).locate(error, self.text))
    }

    pub(super) fn sum<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        let mut sum: V = self.product()?;
        while let Token { kind: kind @ (TokenKind::Plus | TokenKind::Minus), span } = self.peek(0) {
            self.next += 1;
            let part: V = self.product()?;
            let part = if kind == TokenKind::Minus { part.negated() } else { part };
            let outcome = sum.plus(part, &mut self.allowance);
            sum = self.placed(span, outcome)?;
        }
        Ok(sum)
    }

    fn product<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        let first = self.peek(0).span;
        let mut product: V = self.signed()?;
        loop {
            let factor = if self.eat(TokenKind::Times) || self.factor_follows() {
                self.signed()?
            } else if self.eat(TokenKind::Over) {
                self.divisor()?
            } else {
                return Ok(product);
            };
            let outcome = product.times(factor, &mut self.allowance);
            product = self.placed(first, outcome)?;
        }
    }

    /// Whether a factor comes next with no `*` before it.
    fn factor_follows(&self) -> bool {
        let before = |back: usize| self.next.checked_sub(back).map(|at| self.tokens[at].kind);
        match self.peek(0).kind {
            // `2 3` is a slip, but `n^2 3^n` is a product.
            TokenKind::Number => {
                before(1) != Some(TokenKind::Number) || before(2) == Some(TokenKind::Power)
            }
            TokenKind::Name | TokenKind::Open(_) | TokenKind::Fraction => !self.range_follows(),
            _ => false,
        }
    }

    /// Whether `n >= 3` comes next, with or without a bracket before it.
    pub(super) fn range_follows(&self) -> bool {
        let bracket = usize::from(matches!(self.peek(0).kind, TokenKind::Open(_)));
        self.peek(bracket).kind == TokenKind::Name
            && matches!(self.peek(bracket + 1).kind, TokenKind::Greater | TokenKind::AtLeast)
    }

    fn divisor<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        let (first, place) = (self.peek(0), self.next);
        let divisor: V = self.signed()?;
        let is_number = first.kind == TokenKind::Number && self.next == place + 1;
        if self.factor_follows() && !(is_number && V::SCALES_BRACKETS) {
            let reason = "it is unclear whether this factor is above or below the line: \
                          put brackets round the whole denominator, or write * before the factor";
            return Err(self.mistake(self.peek(0).span, reason));
        }
        self.placed(first.span, divisor.reciprocal())
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn signed<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        if self.depth == MAX_NESTING {
            let error = Error::limit(format!("this is nested over {MAX_NESTING} deep"));
            return Err(self.peek(0).span.locate(error, self.text));
        }
        self.depth += 1;
        let value = if self.eat(TokenKind::Minus) {
            self.signed::<V>()?.negated()
        } else if self.eat(TokenKind::Plus) {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        let first = self.peek(0);
        let base: V = self.atom()?;
        if !self.eat(TokenKind::Power) {
            return Ok(base);
        }
        let (digits, after) = (self.peek(0), self.peek(1));
        let touches = digits.kind == TokenKind::Number && digits.span.end == after.span.start;
        if first.kind == TokenKind::Number && touches && self.spelling(after) == self.variable {
            let reason = "it is unclear where this exponent ends: put brackets round it";
            return Err(self.mistake(digits.span.to(after.span), reason));
        }
        let outcome = base.power(self.signed()?, &mut self.allowance);
        self.placed(first.span, outcome)
    }

    fn atom<V: ExpressionValue<'a>>(&mut self) -> Result<V> {
        let token = self.peek(0);
        match token.kind {
            TokenKind::Number => Ok(V::number(self.number()?)),
            TokenKind::Open(_) => self.bracketed(Self::sum),
            TokenKind::Fraction => {
                self.next += 1;
                let (above, below): (V, V) =
                    (self.bracketed(Self::sum)?, self.bracketed(Self::sum)?);
                let outcome =
                    below.reciprocal().and_then(|by| above.times(by, &mut self.allowance));
                self.placed(token.span, outcome)
            }
            TokenKind::Name if self.spelling(token) == self.variable => {
                self.next += 1;
                Ok(V::variable())
            }
            TokenKind::Name => {
                let term = self.term()?;
                self.placed(token.span, V::term(term))
            }
            _ => Err(self.missing("a number, a letter or a bracket")),
        }
    }

    fn bracketed<T>(&mut self, inside: fn(&mut Self) -> Result<T>) -> Result<T> {
        let TokenKind::Open(closer) = self.peek(0).kind else {
            return Err(self.missing("a bracket"));
        };
        self.next += 1;
        let value = inside(self)?;
        if self.eat(TokenKind::Close(closer)) {
            Ok(value)
        } else {
            Err(self.missing(&format!("{closer:?}")))
        }
    }

    fn number(&mut self) -> Result<Rational> {
        let token = self.peek(0);
        self.next += 1;
        if let Ok(word) = self.spelling(token).parse::<u64>() {
            return Ok(Rational::from_integer(word.into()));
        }
        let number = parse_decimal_fraction(self.spelling(token)).and_then(|number| {
            self.allowance.spend(number.bits() as f64)?;
            Ok(number.reduced())
        });
        self.placed(token.span, number)
    }

    fn term(&mut self) -> Result<IndexedTerm<'a>> {
        let token = self.peek(0);
        let name = self.spelling(token);
        self.next += 1;
        let is_subscript = self.eat(TokenKind::Subscript);
        let (is_relative, index) = match self.peek(0).kind {
            TokenKind::Open(_) => self.bracketed(Self::index)?,
            _ if is_subscript => self.part_of_index()?,
            _ => {
                let (name, variable) = (excerpt(name), self.variable);
                let reason = format!("{name} has no value: the only variable is {variable}");
                return Err(self.mistake(token.span, reason));
            }
        };
        Ok(IndexedTerm { name, is_relative, index, span: self.since(token.span) })
    }

    /// A whole number, with or without the variable added to it.
    fn index(&mut self) -> Result<(bool, i64)> {
        let (first, mut has_variable, mut sum) = (self.peek(0).span, false, 0i64);
        loop {
            let is_negative = self.eat(TokenKind::Minus);
            if !is_negative {
                self.eat(TokenKind::Plus);
            }
            let (is_variable, value) = self.part_of_index()?;
            sum += if is_negative { -value } else { value };
            if (is_variable && (is_negative || has_variable)) || sum.abs() > MAX_INDEX {
                return Err(self.bad_index(self.since(first)));
            }
            has_variable |= is_variable;
            match self.peek(0) {
                Token { kind: TokenKind::Plus | TokenKind::Minus, .. } => {}
                Token {
                    kind: TokenKind::Close(_) | TokenKind::Equals | TokenKind::End, ..
                } => {
                    return Ok((has_variable, sum));
                }
                stray => return Err(self.bad_index(first.to(stray.span))),
            }
        }
    }

    fn part_of_index(&mut self) -> Result<(bool, i64)> {
        let token = self.peek(0);
        if self.spelling(token) == self.variable {
            self.next += 1;
            return Ok((true, 0));
        }
        Ok((false, self.whole_number()?.ok_or_else(|| self.bad_index(token.span))?))
    }

    /// The next token, if it is a whole number that can be an index.
    pub(super) fn whole_number(&mut self) -> Result<Option<i64>> {
        if self.peek(0).kind != TokenKind::Number {
            return Ok(None);
        }
        let number = Some(self.number()?).filter(Rational::is_integer);
        Ok(number.and_then(|number| number.numer().to_i64()).filter(|value| *value <= MAX_INDEX))
    }

    fn bad_index(&self, span: Span) -> Error {
        let reason = format!(
            "an index must be a whole number of up to 15 digits, or {} plus or minus one, and \
             functions such as floor and binomial are not understood",
            self.variable
        );
        self.mistake(span, reason)
    }
}
