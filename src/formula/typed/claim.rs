//! Checking a claimed recurrence against a formula, for every index at once.
//!
//! The claim's error at n, its left side less its right, is a sum of shifts of the sequence and of
//! terms c·nᵏ·bⁿ. Past the sequence's irregular start it therefore obeys a recurrence of some known
//! order L, which also runs backwards. So L zeros in a row there prove that it is zero for ever, and
//! one value there that is not zero proves that it never stays zero.

use super::allowance::Allowance;
use super::linear::{Class, Monomial, multiplicities};
use super::pasted::Pasted;
use super::statements::{Equation, Statements};
use crate::formula::fractions::dot;
use crate::formula::{Formula, Recurrence};
use crate::progress::Progress;
use crate::rational::{plus, times};
use crate::{Context, Error, Rational, Result};
use num_traits::Zero;
use std::fmt;

/// What [`Formula::check`] found. It prints as a few words, such as `holds from n = 10`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The least n from which the claim always holds, if there is one.
    pub holds_from: Option<i64>,
    /// The first n at which it fails, of those that it is made for. The claim is true if there is
    /// none.
    pub failure: Option<Failure>,
}

/// An index at which a claimed recurrence is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The n of the claim.
    pub n: i64,
    /// The true value of its latest term.
    pub term: Rational,
    /// What the claim makes of the true earlier terms.
    pub claimed: Rational,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Failure { n, term, claimed }) = &self.failure {
            write!(f, "fails at n = {n}, where the term is {term} and not {claimed}")?;
            f.write_str(if self.holds_from.is_some() { ", but " } else { "" })?;
        }
        self.holds_from.map_or(Ok(()), |n| write!(f, "holds from n = {n}"))
    }
}

impl Formula {
    /// Proves or refutes a recurrence for this sequence, which may be a line of an OEIS entry.
    ///
    /// The claim is made for the range that it states, or else wherever all its terms exist. It may
    /// also be a closed form in nᵏ and bⁿ, or a generating function after a label such as `G.f.:`.
    /// The formula must be proved, and have no modulus.
    ///
    /// ```
    /// let fibonacci = matwalk::formula::Recurrence::new([1, 1], [0, 1])?.formula()?;
    /// let verdict = fibonacci.check("Empirical: a(n) = 2*a(n-1) - a(n-3) for n>5.")?;
    /// assert_eq!(verdict.to_string(), "holds from n = 3");
    /// assert_eq!(fibonacci.check("a(n) = n - 1 for n > 1")?.failure.unwrap().n, 5);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn check(&self, claim: &str) -> Result<Verdict> {
        if !self.is_proved() || self.modulus().is_some() {
            return Err(Error::input(
                "only a proved formula without a modulus can decide a claim for every n",
            ));
        }
        let mut pasted = Pasted::new(claim);
        if !pasted.function_lines.is_empty() {
            let whole = pasted.text.clone();
            pasted.keep_only_the_function();
            if pasted.text != whole {
                return Err(Error::input("these are several claims: check one at a time"));
            }
            return self.check_function(claim);
        }
        let claim = read(without_remarks(claim))?;
        let earliest =
            claim.terms.iter().map(|(term, _)| term.index).fold(claim.latest.index, i64::min);
        let first = self.first_index() - earliest;
        // 0ⁿ is irregular too, at n = 0.
        let has_zero_base = claim.forcing.keys().any(|shape| shape.base.is_zero());
        let irregular = (self.delay() as i64).max(if has_zero_base { 1 - first } else { 0 });
        let order = self.signature().len() as i64 + forcing_order(&claim);
        let failures_from = |from: i64| {
            let last = from.max(first + irregular) + order - 1;
            self.failures(&claim, earliest, from, last)
        };

        let failures = failures_from(first)?;
        let after_the_last = failures.last().map_or(first, |failure| failure.n + 1);
        let holds_from = Some(after_the_last).filter(|n| *n <= first + irregular);
        let stated = claim.condition.and_then(|range| range.least).unwrap_or(first);
        let mut failure = failures.into_iter().find(|failure| failure.n >= stated);
        if failure.is_none() && holds_from.is_none() {
            failure = failures_from(stated)?.into_iter().next();
        }
        Ok(Verdict { holds_from, failure })
    }

    /// The difference of two sequences obeys a recurrence whose order is the sum of theirs.
    fn check_function(&self, text: &str) -> Result<Verdict> {
        let claim =
            Recurrence::from_generating_function(text)?.options(self.options.clone()).formula()?;
        let [own_start, claimed_start] =
            [self, &claim].map(|formula| formula.first_index() + formula.delay() as i64);
        let (first, regular_from) = (self.first_index(), own_start.max(claimed_start));
        let last = regular_from + (self.signature().len() + claim.signature().len()) as i64;
        let terms = self.recurrence().series(first..=last)?;
        // The function's recurrence starts at its first term that is not zero.
        let zeros = (first..claim.first_index()).map(|_| Rational::zero());
        let claims = zeros.chain(claim.recurrence().series(first.max(claim.first_index())..=last)?);
        let mut failures = (first..)
            .zip(terms.into_iter().zip(claims))
            .filter(|(_, (term, claimed))| term != claimed)
            .map(|(n, (term, claimed))| Failure { n, term, claimed });
        let failure = failures.next();
        let after_the_last = failures.last().or(failure.clone()).map_or(first, |last| last.n + 1);
        Ok(Verdict { holds_from: Some(after_the_last).filter(|n| *n <= regular_from), failure })
    }

    /// Where the claim fails, for n from `first` to `last`. It reads back to term n + `earliest`.
    fn failures(
        &self,
        claim: &Equation<'_>,
        earliest: i64,
        first: i64,
        last: i64,
    ) -> Result<Vec<Failure>> {
        let mut failures = Vec::new();
        if first > last {
            return Ok(failures);
        }
        let terms = self.recurrence().series(first + earliest..=last + claim.latest.index)?;
        let context = &Context::new(&self.options);
        for n in first..=last {
            let share = (n - first) as f64 / (last - first + 1) as f64;
            Progress::of(context, "checking").report(share)?;
            let term = |index: i64| &terms[(n - first + index - earliest) as usize];
            let earlier = dot(claim.terms.iter().map(|(at, factor)| (term(at.index), factor)));
            let claimed = plus(&earlier, &forcing_at(claim, n)?);
            if claimed != *term(claim.latest.index) {
                failures.push(Failure { n, term: term(claim.latest.index).clone(), claimed });
            }
        }
        Ok(failures)
    }
}

/// A line of an OEIS entry without its labels, such as `Empirical:` and `k=3:`, or its signature.
fn without_remarks(line: &str) -> &str {
    let mut rest = line.split(" - _").next().unwrap_or(line);
    while let Some((label, after)) = rest.split_once(':')
        && !label.contains(['(', '[', '>', '≥'])
        && !after.starts_with('=')
    {
        rest = after;
    }
    rest
}

fn read(text: &str) -> Result<Equation<'_>> {
    if !text.contains('=') {
        return Err(Error::input(
            "a claim is a recurrence, such as a(n) = a(n-1) + a(n-2) for n > 2, or a generating \
             function after G.f.:",
        ));
    }
    let Statements { mut equations, values, relations, .. } =
        Statements::read(text, &Pasted::new(text).text)?;
    let claim = equations.remove(0);
    let is_whole = claim.class == Class::ALL && claim.latest.stride == 1 && claim.others.is_empty();
    if !is_whole
        || claim.is_natural
        || claim.condition.is_some_and(|range| range.greatest.is_some())
    {
        return Err(Error::input(
            "a claim is one form for every n from some index on, with no cases or periodic parts",
        ));
    }
    let is_alone = equations.is_empty() && values.is_empty() && relations.is_empty();
    if !is_alone || claim.terms.iter().any(|(term, _)| term.name != claim.latest.name) {
        return Err(Error::input(
            "a claim is one equation about one sequence, with no initial values",
        ));
    }
    Ok(claim)
}

/// The order of a recurrence that the claim's sum of c·nᵏ·bⁿ obeys.
fn forcing_order(claim: &Equation<'_>) -> i64 {
    multiplicities(claim.forcing.keys().cloned()).values().sum::<usize>() as i64
}

fn forcing_at(claim: &Equation<'_>, n: i64) -> Result<Rational> {
    let (mut allowance, n) = (Allowance::for_text(""), Rational::from_integer(n.into()));
    claim.forcing.iter().try_fold(
        Rational::default(),
        |sum, (Monomial { base, degree, .. }, factor)| {
            let monomial = Rational::from_integer(n.numer().pow(*degree));
            Ok(plus(&sum, &times(&times(factor, &monomial), &allowance.power(base, &n)?)))
        },
    )
}
