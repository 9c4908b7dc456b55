//! Reads sums, products and powers, and works each out as it is read.

use super::allowance::Allowance;
use super::token::{Span, Token, TokenKind, tokens};
use crate::number::{excerpt, parse_decimal_fraction};
use crate::{Error, Rational, Result, parse_integer};

const MAX_NESTING: usize = 64;

/// What an expression comes to. Errors give the reason, and the parser adds the place.
pub(super) trait ExpressionValue<'a>: Sized {
    /// What is known while one is worked out.
    type Scope: AsMut<Allowance>;

    /// Whether `1/2(..)` is safely taken as half of the bracket.
    const SCALES_BRACKETS: bool;

    fn number(value: Rational) -> Self;
    fn variable(scope: &Self::Scope) -> Self;
    /// Reads what starts with a name or with a bracket that rounds: a term, or a function's value.
    fn named(parser: &mut ExpressionParser<'a, Self>) -> Result<Self>;
    fn negated(self) -> Self;
    fn plus(self, other: Self, scope: &mut Self::Scope) -> Result<Self>;
    fn times(self, other: Self, scope: &mut Self::Scope) -> Result<Self>;
    fn reciprocal(self) -> Result<Self>;
    fn remainder(self, modulus: Self, scope: &mut Self::Scope) -> Result<Self>;
    fn power(self, exponent: Self, scope: &mut Self::Scope) -> Result<Self>;

    /// Adds the parts that come next, for as long as they are of a kind that needs no arithmetic.
    fn add_plain_parts(&mut self, _parser: &mut ExpressionParser<'a, Self>) {}
}

pub(super) struct ExpressionParser<'a, V: ExpressionValue<'a>> {
    pub(super) text: &'a str,
    /// The letter that stands for the index, or for the x of a generating function.
    pub(super) variable: &'a str,
    pub(super) scope: V::Scope,
    pub(super) tokens: Vec<Token>,
    /// The place of the next token.
    pub(super) next: usize,
    /// The place of the token that is taken for the end.
    pub(super) end: usize,
    depth: usize,
}

impl<'a, V: ExpressionValue<'a>> ExpressionParser<'a, V> {
    /// `bare` is the text with spaces in place of its remarks.
    pub(super) fn new(text: &'a str, bare: &str, scope: V::Scope) -> Result<Self> {
        let tokens = tokens(bare, text)?;
        Ok(Self { text, variable: "n", scope, end: tokens.len() - 1, tokens, next: 0, depth: 0 })
    }

    /// The token that lies so many places ahead.
    #[inline]
    pub(super) fn peek(&self, ahead: usize) -> Token {
        match self.next + ahead {
            place if place < self.end => self.tokens[place],
            _ => Token { kind: TokenKind::End, ..self.tokens[self.end] },
        }
    }

    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_next = self.peek(0).kind == kind;
        self.next += usize::from(is_next && kind != TokenKind::End);
        is_next
    }

    /// Passes over the next token if it is spelled so.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_next = self.next < self.end && self.spelling(self.peek(0)) == word;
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

    /// The mistake of a name that stands for nothing.
    pub(super) fn no_value(&self, token: Token) -> Error {
        let (name, variable) = (excerpt(self.spelling(token)), self.variable);
        self.mistake(token.span, format!("{name} has no value: the only variable is {variable}"))
    }

    #[inline]
    pub(super) fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.span.start..token.span.end]
    }

    /// From `first` to the last token that was read.
    pub(super) fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next - 1].span)
    }

    pub(super) fn placed<T>(&self, first: Span, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.since(first).locate(error, self.text))
    }

    /// Passes over the bracket that comes next, with all that is in it.
    pub(super) fn skip_bracket(&mut self) {
        let mut depth = 0;
        while self.next < self.end {
            match self.peek(0).kind {
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) => depth -= 1,
                _ => {}
            }
            self.next += 1;
            if depth <= 0 {
                break;
            }
        }
    }

    pub(super) fn sum(&mut self) -> Result<V> {
        let mut sum = self.product()?;
        loop {
            sum.add_plain_parts(self);
            let Token { kind: kind @ (TokenKind::Plus | TokenKind::Minus), span } = self.peek(0)
            else {
                return Ok(sum);
            };
            self.next += 1;
            if self.peek(0).kind == TokenKind::Number && self.spelling(self.peek(1)) == "mod" {
                let reason = "it is unclear what this takes the remainder of: use brackets";
                return Err(self.mistake(self.peek(1).span, reason));
            }
            let part = self.product()?;
            let part = if kind == TokenKind::Minus { part.negated() } else { part };
            let outcome = sum.plus(part, &mut self.scope);
            sum = self.placed(span, outcome)?;
        }
    }

    fn product(&mut self) -> Result<V> {
        let first = self.peek(0).span;
        let mut product = self.signed()?;
        loop {
            let outcome = if self.eat(TokenKind::Times) || self.factor_follows() {
                product.times(self.signed()?, &mut self.scope)
            } else if self.eat(TokenKind::Over) {
                product.times(self.divisor()?, &mut self.scope)
            } else if self.eat(TokenKind::Modulo) {
                product.remainder(self.signed()?, &mut self.scope)
            } else {
                return Ok(product);
            };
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
            kind => matches!(kind, TokenKind::Name | TokenKind::Open(_) | TokenKind::Fraction),
        }
    }

    fn divisor(&mut self) -> Result<V> {
        let (first, place) = (self.peek(0), self.next);
        let divisor = self.signed()?;
        let is_number = first.kind == TokenKind::Number && self.next == place + 1;
        if self.factor_follows() && !(is_number && V::SCALES_BRACKETS) {
            let reason = "it is unclear whether this factor is above or below the line: \
                          put brackets round the whole denominator, or write * before the factor";
            return Err(self.mistake(self.peek(0).span, reason));
        }
        self.placed(first.span, divisor.reciprocal())
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn signed(&mut self) -> Result<V> {
        if self.depth == MAX_NESTING {
            let error = Error::limit(format!("this is nested over {MAX_NESTING} deep"));
            return Err(self.peek(0).span.locate(error, self.text));
        }
        self.depth += 1;
        let value = if self.eat(TokenKind::Minus) {
            self.signed().map(V::negated)
        } else if self.eat(TokenKind::Plus) {
            self.signed()
        } else {
            self.power()
        };
        self.depth -= 1;
        value
    }

    fn power(&mut self) -> Result<V> {
        let first = self.peek(0);
        let base = self.atom()?;
        if !self.eat(TokenKind::Power) {
            return Ok(base);
        }
        let (digits, after) = (self.peek(0), self.peek(1));
        let touches = digits.kind == TokenKind::Number && digits.span.end == after.span.start;
        if first.kind == TokenKind::Number && touches && self.spelling(after) == self.variable {
            let reason = "it is unclear where this exponent ends: put brackets round it";
            return Err(self.mistake(digits.span.to(after.span), reason));
        }
        let outcome = base.power(self.signed()?, &mut self.scope);
        self.placed(first.span, outcome)
    }

    fn atom(&mut self) -> Result<V> {
        let token = self.peek(0);
        match token.kind {
            TokenKind::Number => Ok(V::number(self.number()?)),
            TokenKind::Name if self.spelling(token) == self.variable => {
                self.next += 1;
                Ok(V::variable(&self.scope))
            }
            TokenKind::Name | TokenKind::Modulo | TokenKind::Open('⌋' | '⌉') => V::named(self),
            TokenKind::Open(_) => self.bracketed(Self::sum),
            TokenKind::Fraction => {
                self.next += 1;
                let (above, below) = (self.bracketed(Self::sum)?, self.bracketed(Self::sum)?);
                let outcome = below.reciprocal().and_then(|by| above.times(by, &mut self.scope));
                self.placed(token.span, outcome)
            }
            TokenKind::Dots => {
                Err(self.mistake(token.span, "dots cannot stand for terms: write each of them"))
            }
            _ => Err(self.missing("a number, a letter or a bracket")),
        }
    }

    pub(super) fn bracketed<T>(&mut self, inside: fn(&mut Self) -> Result<T>) -> Result<T> {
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

    /// Sums with commas between them.
    pub(super) fn list(&mut self) -> Result<Vec<V>> {
        let mut items = vec![self.sum()?];
        while self.eat_word(",") {
            items.push(self.sum()?);
        }
        Ok(items)
    }

    /// The value of a token that is only digits, and no more of them than a word holds.
    #[inline]
    pub(super) fn word(&self, token: Token) -> Option<i64> {
        const MOST_DIGITS: usize = 18;
        let digits = &self.text.as_bytes()[token.span.start..token.span.end];
        if token.kind != TokenKind::Number || digits.len() > MOST_DIGITS {
            return None;
        }
        digits.iter().try_fold(0, |value, digit| {
            digit.is_ascii_digit().then(|| 10 * value + i64::from(digit - b'0'))
        })
    }

    pub(super) fn number(&mut self) -> Result<Rational> {
        let (token, spelling) = (self.peek(0), self.spelling(self.peek(0)));
        self.next += 1;
        if let Some(word) = self.word(token) {
            return Ok(Rational::from_integer(word.into()));
        }
        if spelling.contains(['x', 'X']) {
            let could_end_in_a_name = spelling.ends_with(char::is_alphabetic)
                && self.text[token.span.end..].starts_with(['(', '[', '_']);
            if could_end_in_a_name {
                let reason = "it is unclear where this hexadecimal number ends: write * after it";
                return Err(self.mistake(token.span, reason));
            }
            return self.placed(token.span, parse_integer(spelling).map(Rational::from_integer));
        }
        let number = parse_decimal_fraction(spelling).and_then(|number| {
            self.scope.as_mut().spend(number.bits() as f64)?;
            Ok(number.reduced())
        });
        self.placed(token.span, number)
    }
}
