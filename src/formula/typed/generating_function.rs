//! A generating function as typed, and the recurrence of its coefficients.
//!
//! One that is long to multiply out, such as (1+x)^100000, waits as text. Each question then expands
//! it only up to its last index, or modulo its modulus.

use super::allowance::{Allowance, too_large};
use super::parser::{ExpressionParser, ExpressionValue};
use super::pasted::Pasted;
use super::rational_function::{Expansion, RationalFunction, degree, dense};
use super::token::TokenKind;
use crate::formula::Recurrence;
use crate::formula::fractions::{bits, dot, residue};
use crate::polynomial::series;
use crate::progress::Progress;
use crate::rational::plus;
use crate::ring::bigint::gcd;
use crate::ring::{Arithmetic, Notation, Ring, on_ring};
use crate::{Context, Error, ErrorKind, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// So many powers of x are enough to find a mistake in the text.
const FIRST_POWERS: usize = 2;

pub(super) fn exponential() -> Error {
    Error::input("this is an exponential generating function, and only ordinary ones are read")
}

impl Recurrence {
    /// The coefficients of a rational function of x, which may be factored or not.
    ///
    /// ```
    /// use matwalk::formula::Recurrence;
    ///
    /// let fibonacci = Recurrence::from_generating_function("x/(1 - x - x^2)")?;
    /// assert_eq!(fibonacci.term(10)?, 55.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_generating_function(text: &str) -> Result<Self> {
        let brief = |length| Expansion { allowance: Allowance::brief(text), length, modulus: None };
        let whole = read(text, brief(usize::MAX));
        match whole
            .and_then(|(function, mut scope)| function.recurrence(usize::MAX, &mut scope.allowance))
        {
            Err(error) if error.kind() == ErrorKind::Limit => {}
            outcome => return outcome,
        }
        match read(text, brief(FIRST_POWERS)) {
            Err(mistake) if mistake.kind() != ErrorKind::Limit => Err(mistake),
            _ => Ok(Self::waiting_for(text)),
        }
    }

    /// A recurrence that is right at these indices, or at all of them, under the context's modulus.
    pub(in crate::formula) fn expanded(
        &self,
        indices: Option<&RangeInclusive<BigInt>>,
        context: &Context,
    ) -> Result<Cow<'_, Self>> {
        let Some(text) = &self.function else { return Ok(Cow::Borrowed(self)) };
        // An index before 0 may run the recurrence backwards, which takes all of it.
        let places = indices.map(|indices| {
            [indices.start(), indices.end()].map(|index| (index - &self.offset).to_u32())
        });
        let count = match places {
            Some([Some(_), Some(last)]) => last as usize + 1,
            _ => usize::MAX,
        };
        let found = context.stoppable("expanding", || expand(text, count, context))?;
        Ok(Cow::Owned(self.with_terms_of(found)))
    }
}

/// A recurrence that is right at the indices below `count`.
fn expand(text: &str, count: usize, context: &Context) -> Result<Recurrence> {
    let (mut allowance, mut length) = (Allowance::for_text(text), count.max(FIRST_POWERS));
    let mut modulus = context.options.checked_modulus()?.cloned();
    loop {
        let (function, scope) =
            read(text, Expansion { allowance, length, modulus: modulus.clone() })?;
        allowance = scope.allowance;
        let lowest = function.below.first_key_value();
        if let Some(modulus) = modulus.take() {
            let is_unit =
                |value: &Rational| gcd(&(value.numer() * value.denom()), &modulus).is_one();
            // Residues would hide a pole.
            if lowest.is_some_and(|(pole, value)| *pole == 0 && is_unit(value)) {
                return function.residues(count, &modulus, context);
            }
            continue;
        }
        // Dividing by xᵖ spoils the last 2p coefficients.
        let is_known = |(pole, _): (&usize, _)| length - 2 * pole.min(&(length / 2)) >= count;
        if !function.is_partial || lowest.is_some_and(is_known) {
            return function.recurrence(count, &mut allowance);
        }
        length = length.checked_mul(2).ok_or_else(too_large)?;
    }
}

fn read(text: &str, scope: Expansion) -> Result<(RationalFunction, Expansion)> {
    use TokenKind::{Close, Dots, End, Equals, Name, Open, Separator};
    let mut pasted = Pasted::new(text);
    if let Some(label) = pasted.exponential {
        return Err(exponential().shown_in(text, label));
    }
    pasted.keep_only_the_function();
    let mut parser = ExpressionParser::<RationalFunction>::new(text, &pasted.text, scope)?;
    let mut letters = parser.tokens.iter().filter(|token| token.kind == Name);
    let letter = letters.rfind(|token| token.span.end - token.span.start == 1);
    parser.variable = letter.map_or("x", |token| parser.spelling(*token));
    while parser.eat(Separator) {}
    if let [Name, Open(_), Name, Close(_), Equals] =
        [0, 1, 2, 3, 4].map(|ahead| parser.peek(ahead).kind)
        && parser.spelling(parser.peek(0)) != parser.variable
    {
        parser.next += 5;
    }
    let function = parser.sum()?;
    while parser.eat(Equals) {
        // The first few terms of the series can check nothing.
        let mut rest = parser.tokens[parser.next..].iter().take_while(|token| token.kind != Equals);
        if let Some(dots) = rest.position(|token| token.kind == Dots) {
            parser.next += dots + 1;
            continue;
        }
        let first = parser.peek(0).span;
        let difference = parser.sum()?.negated().plus(function.clone(), &mut parser.scope);
        let difference = parser.placed(first, difference)?;
        if !difference.above.is_empty() && parser.scope.modulus.is_none() {
            return Err(parser.mistake(parser.since(first), "this form differs from the first"));
        }
    }
    while parser.eat(Separator) {}
    parser.expect(End, "a sign or the end of the function")?;
    Ok((function, parser.scope))
}

impl RationalFunction {
    /// The recurrence, or only the terms if those below the index `count` are too few for it.
    fn recurrence(self, count: usize, allowance: &mut Allowance) -> Result<Recurrence> {
        let (&pole, lowest) = self.below.first_key_value().expect("it is not zero");
        let (order, scale) = (degree(&self.below) - pole, lowest.recip());
        let mut signature = vec![Rational::zero(); order];
        for (power, coefficient) in self.below.iter().skip(1) {
            signature[power - pole - 1] = -allowance.times(coefficient, &scale)?;
        }
        // Powers of x that both share cancel. Any that are left below make the offset negative.
        let shared = self.above.keys().next().map_or(pole, |&zero| zero.min(pole));
        let length = order.max((degree(&self.above) + 1).saturating_sub(shared));
        let length = length.min(count.saturating_add(pole));
        let lags: Vec<usize> = self.below.keys().skip(1).map(|power| power - pole).collect();
        let mut initial: Vec<Rational> = Vec::with_capacity(length);
        for n in 0..length {
            let reached = &lags[..lags.partition_point(|lag| *lag <= n)];
            let mut term = dot(reached.iter().map(|lag| (&signature[lag - 1], &initial[n - lag])));
            if let Some(coefficient) = self.above.get(&(n + shared)) {
                term = plus(&term, &allowance.times(coefficient, &scale)?);
            }
            allowance.spend_on_sum(reached.len(), bits(&term), term.is_integer())?;
            initial.push(term);
        }
        signature.truncate(length);
        Ok(Recurrence::of_lowest_terms(signature, initial)?.offset(shared as i64 - pole as i64))
    }

    /// The same under a modulus, where the constant below the line has an inverse.
    fn residues(self, count: usize, modulus: &BigInt, context: &Context) -> Result<Recurrence> {
        let scale = self.below[&0].recip();
        let scaled = |polynomial| -> Result<Vec<BigInt>> {
            dense(polynomial)
                .iter()
                .map(|value| residue(&crate::rational::times(value, &scale), modulus))
                .collect()
        };
        let (above, below) = (scaled(&self.above)?, scaled(&self.below)?);
        let length = above.len().max(below.len() - 1).min(count);
        let initial: Vec<BigInt> =
            on_ring!(&Arithmetic::new(Some(modulus), Notation::Binary), |ring| {
                let progress = Progress::of(context, "expanding");
                let terms =
                    series(ring, &ring.elements(&above), &ring.elements(&below), length, progress)?;
                terms.iter().map(|term| ring.integer(term)).collect()
            });
        Recurrence::new(below.iter().skip(1).take(length).map(|c| -c), initial)
    }
}
