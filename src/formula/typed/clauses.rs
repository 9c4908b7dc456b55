//! Splits a text into statements, and gives each its condition.
//!
//! A statement can be worked out only once its condition is known, which often comes after it.

use super::conditions::Condition;
use super::linear::Parser;
use super::token::{Span, Token, TokenKind};
use crate::Result;
use std::ops::Range;

/// A statement that has a variable in it.
pub(super) struct Clause<'a> {
    pub(super) tokens: Range<usize>,
    /// The tokens of an earlier left side, where it has none: `a(n) = 1 if n is odd, 2 otherwise`.
    pub(super) left: Option<Range<usize>>,
    pub(super) variable: &'a str,
    pub(super) condition: Option<Condition<'a>>,
    /// Whether it holds wherever no other does.
    pub(super) is_otherwise: bool,
}

/// The first letter that stands in an index.
fn find_variable(tokens: &[Token]) -> Option<Span> {
    use TokenKind::{Minus, Name, Number, Open, Plus, Subscript, Times};
    /// The letter is looked for among this many tokens at the start of an index.
    const LOOKAHEAD: usize = 8;
    let opens_an_index =
        |at: &usize| tokens[at - 1].kind == Name && matches!(tokens[*at].kind, Subscript | Open(_));
    (1..tokens.len().saturating_sub(1)).filter(opens_an_index).find_map(|at| {
        let is_bare = tokens[at].kind == Subscript && !matches!(tokens[at + 1].kind, Open(_));
        let is_passed = |kind| !is_bare && matches!(kind, Open(_) | Number | Plus | Minus | Times);
        let first = tokens[at + 1..].iter().take(LOOKAHEAD).find(|token| !is_passed(token.kind))?;
        (first.kind == Name).then_some(first.span)
    })
}

const STRAY_CONDITION: &str = "this range has no equation of its own";

impl<'a> Parser<'a> {
    /// The statements that have a variable. `fixed` reads each of the others as it is met.
    pub(super) fn clauses(
        &mut self,
        mut fixed: impl FnMut(&mut Self, bool) -> Result<bool>,
    ) -> Result<Vec<Clause<'a>>> {
        let (mut clauses, mut waiting) = (Vec::<Clause<'a>>::new(), None);
        // Whether the last statement has a variable, and whether an `otherwise` waits for the next.
        let (mut is_open, mut is_otherwise) = (false, false);
        while !self.eat(TokenKind::End) {
            let is_attached = is_open && self.tokens[self.next - 1].kind != TokenKind::Separator;
            if self.eat(TokenKind::Separator) {
                continue;
            }
            if fixed(self, false)? {
                is_open = false;
            } else if self.eat(TokenKind::Otherwise) {
                match clauses.last_mut() {
                    Some(last) if is_attached && last.condition.is_none() => {
                        last.is_otherwise = true
                    }
                    _ => is_otherwise = true,
                }
            } else if self.peek(0).kind == TokenKind::For || self.condition_follows() {
                self.attach_condition(clauses.last_mut(), &mut waiting, is_attached)?;
            } else if let Some(clause) = self.clause(clauses.last(), &mut fixed)? {
                let is_otherwise = std::mem::take(&mut is_otherwise);
                clauses.push(Clause { condition: waiting.take(), is_otherwise, ..clause });
                is_open = true;
            } else {
                is_open = false;
            }
        }
        match waiting {
            Some(Condition { span, .. }) => Err(self.mistake(span, STRAY_CONDITION)),
            None => Ok(clauses),
        }
    }

    /// A condition belongs to the equation before it or, failing that, to the one after.
    fn attach_condition(
        &mut self,
        last: Option<&mut Clause<'a>>,
        waiting: &mut Option<Condition<'a>>,
        is_attached: bool,
    ) -> Result<()> {
        let opens_a_sentence =
            self.next > 0 && matches!(self.spelling(self.tokens[self.next - 1]), ";" | "." | "\n");
        let is_introduced = self.eat(TokenKind::For);
        self.eat_word("(");
        let condition = self.condition()?;
        let leads_in = matches!(self.spelling(self.peek(0)), "," | ":" | "then");
        let is_case = condition.class.is_some() || condition.greatest.is_some();
        let looks_ahead = waiting.is_some() || (opens_a_sentence && leads_in && is_case);
        let joined = |known: &Option<Condition<'a>>| {
            known.map_or(Some(condition), |known| known.and(condition))
        };
        if let Some(last) = last
            && (is_attached || !looks_ahead && (last.condition.is_none() || !is_introduced))
            && let Some(both) = joined(&last.condition)
        {
            last.condition = Some(both);
            return Ok(());
        }
        *waiting =
            Some(joined(waiting).ok_or_else(|| self.mistake(condition.span, STRAY_CONDITION))?);
        Ok(())
    }

    /// Passes over one statement, or has `fixed` read it if it has no variable.
    fn clause(
        &mut self,
        last: Option<&Clause<'a>>,
        fixed: &mut impl FnMut(&mut Self, bool) -> Result<bool>,
    ) -> Result<Option<Clause<'a>>> {
        use TokenKind::{Close, End, Equals, For, Name, Open, Otherwise, Separator};
        let (start, mut depth, mut has_equals) = (self.next, 0usize, false);
        let ends = |at: &usize| {
            match self.tokens[*at].kind {
                Open(_) => depth += 1,
                Close(_) => depth = depth.saturating_sub(1),
                End => return true,
                _ if depth > 0 => {}
                Equals => has_equals = true,
                Separator | For | Otherwise => return true,
                Name => return *at > start && self.tokens[at + 1].kind.is_comparison(),
                _ => {}
            }
            false
        };
        let end = (start..).find(ends).expect("the tokens have an end");
        let mut clause = Clause {
            tokens: start..end,
            left: None,
            variable: "",
            condition: None,
            is_otherwise: false,
        };
        if let Some(last) = last.filter(|last| !has_equals && last.condition.is_some()) {
            let own = || {
                let equals = last.tokens.clone().find(|&at| self.tokens[at].kind == Equals);
                equals.map(|equals| last.tokens.start..equals)
            };
            (clause.left, clause.variable) = (last.left.clone().or_else(own), last.variable);
        } else if let Some(span) = find_variable(&self.tokens[start..end]) {
            clause.variable = &self.text[span.start..span.end];
        } else {
            let whole = std::mem::replace(&mut self.end, end);
            fixed(self, true)?;
            self.end = whole;
            return Ok(None);
        }
        (self.next, self.variable) = (end, clause.variable);
        Ok(Some(clause))
    }
}
