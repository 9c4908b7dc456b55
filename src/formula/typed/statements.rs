//! Works out equations and initial values, and sorts them by sequence.

use super::allowance::reciprocal;
use super::clauses::Clause;
use super::conditions::Condition;
use super::indexed::IndexedTerm;
use super::linear::{Class, Forcing, Linear, Parser, Scope, not_linear};
use super::parser::ExpressionValue;
use super::token::{Span, TokenKind};
use crate::number::excerpt;
use crate::rational::plus;
use crate::{Error, Rational, Result};
use num_traits::Zero;
use rustc_hash::{FxHashMap, FxHashSet};

/// An equation on one class of n, solved for its latest term `name(stride·n + index)`.
pub(super) struct Equation<'a> {
    pub(super) latest: IndexedTerm<'a>,
    pub(super) class: Class,
    /// The other terms, each once and none with the coefficient zero.
    pub(super) terms: Vec<(IndexedTerm<'a>, Rational)>,
    pub(super) forcing: Forcing,
    /// Whether it holds only for n from 0.
    pub(super) is_natural: bool,
    pub(super) condition: Option<Condition<'a>>,
    pub(super) is_otherwise: bool,
    /// The other forms of a chain, which must agree with this one.
    pub(super) others: Vec<Self>,
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct Statements<'a> {
    pub(super) equations: Vec<Equation<'a>>,
    /// Terms at fixed indices, with their values.
    pub(super) values: Vec<(IndexedTerm<'a>, Rational)>,
    /// Sums of such terms that are zero, as `h(0) = h(1) + 1` gives.
    pub(super) relations: Vec<Linear<'a>>,
    /// Where answers start, if values are given for all n below some bound.
    pub(super) horizon: Option<i64>,
}

impl<'a> Statements<'a> {
    /// `bare` is the text with spaces in place of its remarks.
    pub(super) fn read(text: &'a str, bare: &str) -> Result<Self> {
        let (parser, mut all) =
            (&mut Parser::new(text, bare, Scope::for_text(text))?, Self::default());
        let mut clauses = parser.clauses(|parser, must| all.fixed_statement(parser, must))?;
        for at in 1..clauses.len() {
            if clauses[at].is_otherwise && clauses[at].condition.is_none() {
                clauses[at].condition = clauses[at - 1].condition.and_then(Condition::complement);
            }
        }
        let names = clauses.iter().filter_map(|clause| {
            let first = parser.tokens[clause.tokens.clone()]
                .iter()
                .find(|token| token.kind == TokenKind::Name);
            first.map(|token| parser.spelling(*token))
        });
        let (defined, mut ranges) = (FxHashSet::from_iter(names), Vec::new());
        for clause in &clauses {
            parser.variable = clause.variable;
            if let Some(Condition { variable: Some(other), span, .. }) = clause.condition
                && other != clause.variable
            {
                return Err(parser
                    .mistake(span, format!("the variable here is {}", excerpt(clause.variable))));
            }
            if parser.gives_values(clause)? {
                ranges.push(clause);
            } else {
                all.equations.extend(parser.equations(clause, &defined)?);
            }
        }
        if all.equations.is_empty() {
            return Err(Error::input(
                "there is no equation: write one such as a(n) = a(n-1) + a(n-2); a(0) = 0; a(1) = 1",
            ));
        }
        all.fill_ranges(&ranges, parser).map(|()| all)
    }

    /// Reads a statement with no variable, if its start shows it to be one or if it `must` be.
    fn fixed_statement(&mut self, parser: &mut Parser<'a>, must: bool) -> Result<bool> {
        use TokenKind::{Dots, Minus, Name, Number, Open};
        if let Some(value) = parser.plain_value() {
            self.values.push(value);
            return Ok(true);
        }
        let kinds = [0, 1, 2, 3, 4].map(|ahead| parser.peek(ahead).kind);
        if let [Name, Open(_), Number, Dots, _] | [Name, Open(_), Minus, Number, Dots] = kinds {
            return self.listed_values(parser).map(|()| true);
        }
        if must {
            let (sides, span) = parser.sides()?;
            if !self.keep_values(&sides) {
                let reason = "an initial value must be a term and a number, as in a(0) = 1";
                for side in &sides[1..] {
                    let rest = sides[0].clone().plus(side.clone().negated(), &mut parser.scope)?;
                    if rest.terms.is_empty()
                        || rest.varies()
                        || rest.terms.iter().any(|(term, _)| term.stride > 0)
                    {
                        return Err(parser.mistake(span, reason));
                    }
                    self.relations.push(rest);
                }
            }
        }
        Ok(must)
    }

    /// `a(0..3) = [1, 1, 2, 5]`, with or without the brackets, or with one value for all.
    fn listed_values(&mut self, parser: &mut Parser<'a>) -> Result<()> {
        let name = parser.peek(0);
        parser.next += 1;
        let (first, last) = parser.bracketed(|parser| {
            let first = parser.whole_number()?;
            parser.expect(TokenKind::Dots, "'..'")?;
            Ok((first, parser.whole_number()?))
        })?;
        let (span, count) = (parser.since(name.span), last - first + 1);
        parser.expect(TokenKind::Equals, "'='")?;
        let is_bracketed = matches!(parser.peek(0).kind, TokenKind::Open(_));
        let mut items =
            if is_bracketed { parser.bracketed(Parser::list)? } else { vec![parser.sum()?] };
        while !is_bracketed
            && matches!(parser.peek(1).kind, TokenKind::Number | TokenKind::Minus)
            && parser.eat_word(",")
        {
            items.push(parser.sum()?);
        }
        if count < 1 || (items.len() as i64 != count && (is_bracketed || items.len() > 1)) {
            let reason = format!(
                "this range has {} indices, and {} values follow",
                count.max(0),
                items.len()
            );
            return Err(parser.mistake(span, reason));
        }
        let paid = parser.scope.allowance.spend_operations(2.0 * count as f64);
        parser.placed(span, paid)?;
        for (index, item) in (first..=last).zip(items.iter().cycle()) {
            let value = item.as_number().ok_or_else(|| {
                parser.mistake(parser.since(span), "initial values must be numbers")
            })?;
            self.values.push((
                IndexedTerm { name: parser.spelling(name), stride: 0, index, span },
                value.clone(),
            ));
        }
        Ok(())
    }

    /// Keeps what a chain such as `a(0) = a(1) = 1` says, if it is of that kind.
    fn keep_values(&mut self, sides: &[Linear<'a>]) -> bool {
        let Some(value) = common_value(sides) else { return false };
        self.values
            .extend(sides[..sides.len() - 1].iter().map(|side| (side.terms[0].0, value.clone())));
        true
    }

    /// Works out values by their formulas. A range with no start reaches as far back as any equation.
    fn fill_ranges(&mut self, ranges: &[&Clause<'a>], parser: &mut Parser<'a>) -> Result<()> {
        let conditions = || ranges.iter().filter_map(|clause| clause.condition);
        let endless =
            conditions().filter(|range| range.least.is_none()).filter_map(|range| range.greatest);
        let Some(bound) = endless.min().or((!ranges.is_empty()).then_some(0)) else {
            return Ok(());
        };
        let stated = self
            .values
            .iter()
            .map(|(term, _)| term.index)
            .chain(conditions().filter_map(|range| range.least));
        let horizon = stated.fold((bound + 1).min(0), i64::min);
        let lags = self.equations.iter().flat_map(|equation| {
            equation.terms.iter().map(|(term, _)| equation.latest.index - term.index)
        });
        let earliest = horizon - lags.fold(1, i64::max);
        for (clause, range) in ranges.iter().zip(conditions()) {
            self.horizon = self.horizon.or(range.least.is_none().then_some(horizon));
            let class = range.class.unwrap_or(Class::ALL);
            let (first, last) = (
                class.first_from(range.least.unwrap_or(earliest)),
                range.greatest.expect("it ends"),
            );
            let cost = (last - first) as f64 * clause.tokens.len() as f64 / 2.0;
            let paid = parser.scope.allowance.spend_operations(cost.max(0.0));
            paid.map_err(|error| range.span.locate(error, parser.text))?;
            parser.variable = clause.variable;
            for n in (first..=last).step_by(class.period as usize) {
                let (sides, span) = parser.sides_at(clause, n)?;
                if !self.keep_values(&sides) {
                    return Err(parser.mistake(span, "initial values must be numbers"));
                }
            }
        }
        Ok(())
    }
}

/// The number that ends a chain of lone terms at fixed indices.
fn common_value<'s>(sides: &'s [Linear<'_>]) -> Option<&'s Rational> {
    let (last, others) = sides.split_last()?;
    let is_fixed = |side: &Linear<'_>| side.is_lone_term() && side.terms[0].0.stride == 0;
    last.as_number().filter(|_| others.iter().all(is_fixed))
}

impl<'a> Parser<'a> {
    /// Reads sums with `=` between them, up to the end.
    fn sides(&mut self) -> Result<(Vec<Linear<'a>>, Span)> {
        let (first, mut sides) = (self.peek(0).span, vec![self.sum()?]);
        self.expect(TokenKind::Equals, "'='")?;
        self.further_sides(&mut sides).map(|()| (sides, self.since(first)))
    }

    fn further_sides(&mut self, sides: &mut Vec<Linear<'a>>) -> Result<()> {
        sides.push(self.sum()?);
        while self.eat(TokenKind::Equals) {
            sides.push(self.sum()?);
        }
        self.expect(TokenKind::End, "a sign, a comma or a semicolon")
    }

    fn sides_of(&mut self, clause: &Clause<'a>) -> Result<(Vec<Linear<'a>>, Span)> {
        let mut sides = Vec::new();
        if let Some(left) = &clause.left {
            (self.next, self.end) = (left.start, left.end);
            sides.push(self.sum()?);
        }
        (self.next, self.end) = (clause.tokens.start, clause.tokens.end);
        let first = self.peek(0).span;
        if sides.is_empty() {
            return self.sides();
        }
        self.further_sides(&mut sides)?;
        if clause.condition.is_none() && !clause.is_otherwise {
            return Err(self.missing("'='"));
        }
        Ok((sides, self.since(first)))
    }

    fn sides_at(&mut self, clause: &Clause<'a>, n: i64) -> Result<(Vec<Linear<'a>>, Span)> {
        self.scope.value = Some(n);
        let sides = self.sides_of(clause);
        self.scope.value = None;
        sides
    }

    /// Whether a statement has a last n, and gives a number for it.
    fn gives_values(&mut self, clause: &Clause<'a>) -> Result<bool> {
        let Some(Condition { greatest: Some(last), class, .. }) = clause.condition else {
            return Ok(false);
        };
        let class = class.unwrap_or(Class::ALL);
        let (sides, _) = self.sides_at(clause, class.first_from(last - class.period + 1))?;
        Ok(common_value(&sides).is_some())
    }

    /// An equation for each class of n, with as few classes as its periodic parts allow.
    fn equations(
        &mut self,
        clause: &Clause<'a>,
        defined: &FxHashSet<&str>,
    ) -> Result<Vec<Equation<'a>>> {
        let whole = clause.condition.and_then(|condition| condition.class).unwrap_or(Class::ALL);
        let mut period = whole.period;
        loop {
            let remainders = (whole.remainder..period).step_by(whole.period as usize);
            let equations = remainders.map(|remainder| {
                (self.scope.class, self.scope.is_natural) = (Class { period, remainder }, false);
                let (sides, span) = self.sides_of(clause)?;
                let paid = self.scope.allowance.spend_operations(clause.tokens.len() as f64 / 4.0);
                self.placed(span, paid)?;
                let equation = self.chain(sides, span, defined)?;
                Ok(Equation {
                    condition: clause.condition,
                    is_otherwise: clause.is_otherwise,
                    ..equation
                })
            });
            match (equations.collect(), self.scope.split.take()) {
                (Err(_), Some(parts)) => period *= parts,
                (outcome, _) => return outcome,
            }
        }
    }

    /// Of equal forms, the one that needs the fewest terms defines the sequence, and the others check it.
    /// One that names a sequence from outside the text can do neither.
    fn chain(
        &mut self,
        mut sides: Vec<Linear<'a>>,
        span: Span,
        defined: &FxHashSet<&str>,
    ) -> Result<Equation<'a>> {
        let left = sides.remove(0);
        let is_known =
            |side: &Linear<'a>| side.terms.iter().all(|(term, _)| defined.contains(term.name));
        if sides.len() > 1 && sides.iter().any(is_known) {
            sides.retain(is_known);
        }
        let mut forms = Vec::new();
        for right in sides {
            forms.push(self.solve(left.clone(), right, span, defined)?);
        }
        let reach = |form: &Equation<'a>| {
            form.terms.iter().map(|(term, _)| form.latest.index - term.index).max()
        };
        if forms.len() > 1 {
            forms.sort_by_cached_key(reach);
        }
        let first = forms.remove(0);
        if forms.iter().any(|other| {
            (other.latest.name, other.latest.index) != (first.latest.name, first.latest.index)
        }) {
            return Err(self.mistake(span, "the forms of a chain must all give the same term"));
        }
        Ok(Equation { others: forms, ..first })
    }

    /// Solves for the latest term of the first sequence that is named.
    fn solve(
        &mut self,
        left: Linear<'a>,
        mut right: Linear<'a>,
        span: Span,
        defined: &FxHashSet<&str>,
    ) -> Result<Equation<'a>> {
        let all = || left.terms.iter().chain(&right.terms).map(|(term, _)| term);
        let Some(&first) = all().find(|term| term.stride > 0) else {
            return Err(self.mistake(span, "an equation needs a term such as a(n)"));
        };
        if let Some(odd) = all().find(|term| term.stride != first.stride) {
            let error = match odd.stride {
                _ if !defined.contains(odd.name) => no_equation(odd.name),
                0 => Error::input(
                    "an equation cannot use a term at a fixed index: write its value, or separate \
                     it with a semicolon if it is an initial value",
                ),
                _ => not_linear("the distance to this term grows with the index"),
            };
            return Err(odd.span.locate(error, self.text));
        }
        let own = all().filter(|term| term.name == first.name);
        let latest = *own.max_by_key(|term| term.index).expect("it has a term");
        let is_latest =
            |term: &IndexedTerm<'_>| term.index == latest.index && term.name == latest.name;
        if let Some((again, _)) = right.terms.iter().find(|(term, _)| is_latest(term))
            && left.terms.iter().any(|(term, _)| is_latest(term))
        {
            let reason = "this term is on both sides, so it would depend on itself; \
                          a subscript of more than one letter needs braces, as in a_{n-1}";
            return Err(self.mistake(again.span, reason));
        }

        let text = self.text;
        let placed = |error| span.locate(error, text);
        right = right.plus(left.negated(), &mut self.scope).map_err(placed)?;
        let mut lead = Rational::zero();
        right.terms.retain(|(term, coefficient)| {
            if is_latest(term) {
                lead = plus(&lead, coefficient);
            }
            !is_latest(term)
        });
        self.merge_repeats(&mut right.terms).map_err(placed)?;
        let scale = reciprocal(&-lead)
            .map_err(|_| self.mistake(span, "the latest term drops out of this equation"))?;
        let rest = right.scaled(&scale, &mut self.scope.allowance).map_err(placed)?;
        Ok(Equation {
            latest,
            class: self.scope.class,
            forcing: rest.forcing(),
            terms: rest.terms,
            is_natural: self.scope.is_natural,
            condition: None,
            is_otherwise: false,
            others: vec![],
            span,
        })
    }

    /// Leaves each term once, unless its coefficient is zero.
    fn merge_repeats(&mut self, terms: &mut Vec<(IndexedTerm<'a>, Rational)>) -> Result<()> {
        if !terms.is_sorted_by(|(a, _), (b, _)| a.index > b.index) {
            let mut places = FxHashMap::default();
            for (term, coefficient) in std::mem::take(terms) {
                let place = *places.entry((term.name, term.index)).or_insert(terms.len());
                match terms.get_mut(place) {
                    Some((_, sum)) => *sum = self.scope.allowance.plus(sum, &coefficient)?,
                    None => terms.push((term, coefficient)),
                }
            }
        }
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Ok(())
    }
}

pub(super) fn no_equation(name: &str) -> Error {
    Error::input(format!(
        "{} has no equation, and is no function that is understood",
        excerpt(name)
    ))
}
