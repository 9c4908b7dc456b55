//! Reads for which n a statement holds: `n >= 3`, `0 <= k <= 9`, `n = 0..3`, `even n`, `n mod 3 = 1`.

use super::linear::{Class, MAX_PERIOD, Parser};
use super::token::{Span, TokenKind};
use crate::Result;

#[derive(Clone, Copy, Debug)]
pub(super) struct Condition<'a> {
    pub(super) variable: Option<&'a str>,
    pub(super) least: Option<i64>,
    pub(super) greatest: Option<i64>,
    pub(super) class: Option<Class>,
    pub(super) span: Span,
}

impl Condition<'_> {
    /// Both at once, unless they speak of the same thing.
    pub(super) fn and(self, other: Self) -> Option<Self> {
        let clashes = self.least.and(other.least).is_some()
            || self.greatest.and(other.greatest).is_some()
            || self.class.and(other.class).is_some()
            || self.variable.zip(other.variable).is_some_and(|(one, other)| one != other);
        (!clashes).then_some(Self {
            variable: self.variable.or(other.variable),
            least: self.least.or(other.least),
            greatest: self.greatest.or(other.greatest),
            class: self.class.or(other.class),
            span: self.span,
        })
    }

    /// All other n, if they make a condition too.
    pub(super) fn complement(self) -> Option<Self> {
        match (self.least, self.greatest, self.class) {
            (Some(least), None, None) => {
                Some(Self { least: None, greatest: Some(least - 1), ..self })
            }
            (None, None, Some(Class { period: 2, remainder })) => {
                Some(Self { class: Some(Class { period: 2, remainder: 1 - remainder }), ..self })
            }
            _ => None,
        }
    }

    /// Takes in that n compares so with a number.
    fn bound(&mut self, comparison: TokenKind, number: i64) {
        match comparison {
            TokenKind::Greater => self.least = Some(number + 1),
            TokenKind::AtLeast => self.least = Some(number),
            TokenKind::Less => self.greatest = Some(number - 1),
            _ => self.greatest = Some(number),
        }
    }
}

impl<'a> Parser<'a> {
    /// Whether a condition comes next, with no word such as `for` before it.
    pub(super) fn condition_follows(&self) -> bool {
        use TokenKind::{Equals, Minus, Modulo, Name, Number};
        let is_parity = |ahead| matches!(self.spelling(self.peek(ahead)), "even" | "odd" | "is");
        match [0, 1, 2].map(|ahead| self.peek(ahead).kind) {
            [Name, Name, _] => is_parity(0) || is_parity(1),
            [Name, Equals | Modulo, Number | Minus] => true,
            [Minus, Number, next] | [Name | Number, next, _] => next.is_comparison(),
            _ => false,
        }
    }

    pub(super) fn condition(&mut self) -> Result<Condition<'a>> {
        use TokenKind::{AtLeast, AtMost, Equals, Greater, Less, Minus, Modulo, Name, Number};
        let span = self.peek(0).span;
        let example = "a condition such as n >= 3, n is odd or n mod 3 = 1";
        let mut found =
            Condition { variable: None, least: None, greatest: None, class: self.parity(), span };
        if matches!(self.peek(0).kind, Number | Minus) {
            let number = self.whole_number()?;
            let turned = match self.peek(0).kind {
                Less => Greater,
                AtMost => AtLeast,
                Greater => Less,
                AtLeast => AtMost,
                _ => return Err(self.missing(example)),
            };
            self.next += 1;
            found.bound(turned, number);
        }
        found.variable = Some(self.spelling(self.peek(0)));
        self.expect(Name, example)?;
        self.eat_word("is");
        found.class = found.class.or_else(|| self.parity());
        match self.peek(0).kind {
            comparison if comparison.is_comparison() => {
                self.next += 1;
                found.bound(comparison, self.whole_number()?);
            }
            Modulo if found.class.is_none() => {
                self.next += 1;
                let period = self.whole_number()?;
                self.expect(Equals, "'='")?;
                let remainder = self.whole_number()?;
                found.class = Some(self.class(period, remainder, span)?);
            }
            Equals
                if found.class.or(found.least.or(found.greatest).map(|_| Class::ALL)).is_none() =>
            {
                self.next += 1;
                self.equality(&mut found)?;
            }
            _ if found.class.is_some() || found.least.or(found.greatest).is_some() => {}
            _ => return Err(self.missing(example)),
        }
        Ok(Condition { span: self.since(span), ..found })
    }

    fn parity(&mut self) -> Option<Class> {
        let remainder = ["even", "odd"].into_iter().position(|word| self.eat_word(word))?;
        Some(Class { period: 2, remainder: remainder as i64 })
    }

    fn class(&self, period: i64, remainder: i64, first: Span) -> Result<Class> {
        if !(1..=MAX_PERIOD).contains(&period) {
            let reason = format!("the modulus of a case is from 1 to {MAX_PERIOD}");
            return Err(self.mistake(self.since(first), reason));
        }
        Ok(Class { period, remainder: remainder.rem_euclid(period) })
    }

    /// What follows `n =`: `1 (mod 3)`, `0..3`, `0, 1, 2` or `1, 2, ...`.
    fn equality(&mut self, found: &mut Condition<'a>) -> Result<()> {
        use TokenKind::{Close, Dots, End, Minus, Modulo, Number, Open, Separator};
        let first = self.whole_number()?;
        let is_bracketed = self.peek(1).kind == Modulo && self.eat(Open(')'));
        if self.eat(Modulo) {
            let period = self.whole_number()?;
            if is_bracketed {
                self.expect(Close(')'), "')'")?;
            }
            found.class = Some(self.class(period, first, found.span)?);
            return Ok(());
        }
        let mut last = first;
        let is_comma =
            |parser: &Self| matches!(parser.spelling(parser.peek(0)), "," | "or" | "and");
        while is_comma(self)
            && self.word(self.peek(1)) == Some(last + 1)
            && (matches!(self.peek(2).kind, Separator | End) || self.spelling(self.peek(2)) == "or")
        {
            (self.next, last) = (self.next + 2, last + 1);
        }
        self.next += usize::from(is_comma(self) && self.peek(1).kind == Dots);
        (found.least, found.greatest) = (Some(first), Some(last));
        if self.eat(Dots) {
            self.next += usize::from(is_comma(self) && self.peek(1).kind == Number);
            let has_end = matches!(self.peek(0).kind, Number | Minus);
            found.greatest = has_end.then(|| self.whole_number()).transpose()?;
        }
        Ok(())
    }
}
