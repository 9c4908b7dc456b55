//! The signature of one sequence of a system.
//!
//! A sequence that refers only to itself obeys its own equation times (1 - bx)^(k+1) for each
//! nᵏ·bⁿ that is added. In a system, the terms that are still to be used and the nᵏ·bⁿ make a state
//! of B numbers that moves linearly. So each sequence obeys a recurrence of order B, and 2B terms
//! fix its shortest. With cases that repeat after L terms, L steps together are one such move.

use super::allowance::Allowance;
use super::definitions::{Definition, Definitions};
use super::linear::{Monomial, multiplicities};
use super::rules::{Rule, common_period};
use crate::formula::fractions::{bits, dot, in_use};
use crate::formula::guess_fractions::shortest_signature;
use crate::formula::{Recurrence, cost, without_trailing_zeros};
use crate::machine::cost::Cost;
use crate::number::excerpt;
use crate::progress::Progress;
use crate::rational::{lowest_terms, plus, times};
use crate::{Context, Error, Options, Rational, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::collections::BTreeMap;

const WAY_OUT: &str = "use equations that reach less far back";
const STAGE: &str = "finding the recurrence";

/// Verification runs the equations this many terms past those that fix the signature.
const CHECKED_TERMS: usize = 16;

impl Definitions {
    pub(super) fn recurrence(&self, target: usize, settings: &Options) -> Result<Recurrence> {
        let context = &Context::new(settings);
        if !self.requirements.is_empty() {
            return self.with_first_terms(context)?.recurrence(target, settings);
        }
        let (needed, own) = (self.needed_by(target), &self.list[target]);
        let terms_before = |end: i64| self.run(&needed, target, end, context);
        let (signature, initial) = if let ([_], [_], [rule]) =
            (&needed[..], &own.cases[..], &own.rules[..])
            && rule.others.is_empty()
        {
            let roots = multiplicities(rule.shapes());
            let forced = roots.values().sum::<usize>() as i64;
            let initial = terms_before(own.start().max(own.offset + rule.reach()) + forced)?;
            (forced_signature(rule, &roots, context)?, initial)
        } else {
            let definitions = needed.iter().map(|&at| &self.list[at]);
            let settled = definitions.map(|each| each.start() - each.lead + own.lead).max();
            let settled = settled.unwrap_or(own.offset).max(own.offset);
            let bound =
                self.order_bound(&needed).map_err(|error| self.locate(own.span(), error))?;
            let mut terms = terms_before(settled.saturating_add(bound.saturating_mul(2)))?;
            let head = (settled - own.offset) as usize;
            let signature = shortest_signature(&terms[head..], |_| Ok(()), WAY_OUT, context)?;
            terms.truncate(head + signature.len());
            (signature, terms)
        };
        let mut recurrence =
            Recurrence::of_lowest_terms(without_trailing_zeros(signature), initial)?;
        (recurrence.name, recurrence.has_past) = (Some(own.name.clone()), self.has_past);
        let recurrence = recurrence.offset(own.offset).options(settings.clone());
        if context.options.verify {
            let count = recurrence.initial.len() + CHECKED_TERMS;
            require_terms(&recurrence, terms_before(own.offset + count as i64)?, context)?;
        }
        Ok(recurrence)
    }

    /// The target and all that it depends on, in the order of the work.
    fn needed_by(&self, target: usize) -> Vec<usize> {
        let (mut is_needed, mut pending) = (vec![false; self.list.len()], vec![target]);
        while let Some(sequence) = pending.pop() {
            if !std::mem::replace(&mut is_needed[sequence], true) {
                pending.extend(self.list[sequence].references().map(|next| next.sequence));
            }
        }
        self.order.iter().copied().filter(|&sequence| is_needed[sequence]).collect()
    }

    /// The most that the order of any of these sequences can be. Where a chain has other forms, it is
    /// raised so that twice as many terms prove them equal.
    fn order_bound(&self, needed: &[usize]) -> Result<i64> {
        let definitions = || needed.iter().map(|&at| &self.list[at]);
        let period = common_period(definitions().map(|each| each.cases.len() as i64))?;
        let rules = || definitions().flat_map(|each| &each.rules);
        let (mut shapes, mut allowance) = (Vec::new(), Allowance::for_text(""));
        for rule in rules().flat_map(|rule| rule.others.iter().chain([rule])) {
            let rounds = Rational::from_integer((period / rule.indices().period).into());
            for shape in rule.shapes() {
                shapes.push(Monomial { base: allowance.power(&shape.base, &rounds)?, ..shape });
            }
        }
        let forced = multiplicities(shapes.into_iter()).values().sum::<usize>() as i64;
        let others = rules().flat_map(|rule| &rule.others).map(Rule::reach).max();
        let has_one_form =
            |each: &Definition| each.rules.iter().all(|rule| rule.has_terms_of(&each.rules[0]));
        let phases = if others.is_none() && definitions().all(has_one_form) { 1 } else { period };
        let state = self.state_size(needed).saturating_add(others.unwrap_or(0));
        Ok(state.saturating_mul(phases).saturating_add(forced * period))
    }

    /// How many terms are waiting to be used at any time.
    fn state_size(&self, needed: &[usize]) -> i64 {
        let mut longest = vec![0; self.list.len()];
        for user in needed.iter().map(|&at| &self.list[at]) {
            for reference in user.references() {
                longest[reference.sequence] =
                    self.wait(user, reference).max(longest[reference.sequence]);
            }
        }
        longest.into_iter().fold(0, i64::saturating_add)
    }

    /// The target's terms from its offset up to `end`, by a plain loop.
    fn run(
        &self,
        needed: &[usize],
        target: usize,
        end: i64,
        context: &Context,
    ) -> Result<Vec<Rational>> {
        let (all, own) = (&self.list, &self.list[target]);
        let mut terms: Vec<Vec<Rational>> = all.iter().map(|each| each.given.clone()).collect();
        let first_worked = |each: &Definition| {
            each.first_claimed()
                .map_or(each.start(), |claimed| claimed.clamp(each.first, each.start()))
        };
        let begins = needed.iter().map(|&at| first_worked(&all[at]) - all[at].lead);
        let times = begins.min().unwrap_or(0)..end.saturating_sub(own.lead);
        let steps = times.end.saturating_sub(times.start).max(0) as u64;
        let mut size = Size::default();
        for (time, done) in times.zip(0u64..) {
            if done == 0 || done.is_power_of_two() {
                cost::check(size.of_run(self, needed, done, steps), WAY_OUT, context)?;
            }
            Progress::of(context, STAGE).step(done, steps, true)?;
            for &sequence in needed {
                let (definition, index) = (&all[sequence], time + all[sequence].lead);
                if index >= definition.start() {
                    let rule = definition.rule(index);
                    let term = self
                        .term(definition, rule, index, &terms)?
                        .expect("its values were checked");
                    self.require_agreement(definition, index, &term, &terms)?;
                    size.take_in(&term);
                    terms[sequence].push(term);
                } else if index >= first_worked(definition) {
                    self.require_claim(definition, index, &terms)?;
                }
            }
        }
        let mut terms = terms.swap_remove(target);
        terms.truncate((end - own.first) as usize);
        Ok(terms.split_off((own.offset - own.first) as usize))
    }

    /// What an equation gives, unless it refers to a term before the first.
    fn term(
        &self,
        definition: &Definition,
        rule: &Rule,
        index: i64,
        terms: &[Vec<Rational>],
    ) -> Result<Option<Rational>> {
        let pairs = rule.references.iter().map(|reference| {
            let place = index - reference.lag - self.list[reference.sequence].first;
            Some((
                &reference.coefficient,
                terms[reference.sequence].get(usize::try_from(place).ok()?)?,
            ))
        });
        let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let (mut sum, mut allowance) = (dot(pairs.into_iter()), Allowance::for_text(""));
        let (n, t) = rule.arguments(index);
        let placed = |error: Error| self.locate(rule.span, error.at(definition.term(index)));
        if rule.is_natural && n < 0 {
            return Err(placed(Error::input(
                "a power with a negative exponent cannot be rounded or reduced",
            )));
        }
        // The shapes come base by base, and each base has a polynomial in n.
        for polynomial in rule.forcing.chunk_by(|a, b| a.0.base == b.0.base) {
            let (mut value, mut degree) = (BigInt::ZERO, polynomial[polynomial.len() - 1].0.degree);
            for (shape, coefficient) in polynomial.iter().rev() {
                value = value * BigInt::from(n).pow(degree - shape.degree) + coefficient;
                degree = shape.degree;
            }
            let value = lowest_terms(value * BigInt::from(n).pow(degree), rule.denominator.clone());
            let power = allowance.power(&polynomial[0].0.base, &Rational::from_integer(t.into()));
            sum = plus(&sum, &times(&value, &power.map_err(placed)?));
        }
        Ok(Some(sum))
    }

    /// The other forms of a chain must give the same term.
    fn require_agreement(
        &self,
        definition: &Definition,
        index: i64,
        term: &Rational,
        terms: &[Vec<Rational>],
    ) -> Result<()> {
        for other in &definition.rule(index).others {
            if let Some(value) =
                self.term(definition, other, index, terms)?.filter(|value| value != term)
            {
                let [term, value] = [term, &value].map(|value| excerpt(&value.to_string()));
                let name = definition.term(index);
                return Err(self.mistake(
                    other.span,
                    format!("these forms differ: {name} is {term} by one, and {value} by another"),
                ));
            }
        }
        Ok(())
    }

    /// An initial value within the range that the text gives must agree with the equation.
    fn require_claim(
        &self,
        definition: &Definition,
        index: i64,
        terms: &[Vec<Rational>],
    ) -> Result<()> {
        let given = &definition.given[(index - definition.first) as usize];
        let rule = definition.rule(index);
        let Some((_, span)) = rule.claim.filter(|(first, _)| *first <= index) else {
            return Ok(());
        };
        match self.term(definition, rule, index, terms)? {
            Some(term) if term != *given => {
                let [term, given] = [&term, given].map(|value| excerpt(&value.to_string()));
                let name = definition.term(index);
                let reason = format!(
                    "in this range the equation makes {name} = {term}, but it is given as {given}"
                );
                Err(self.mistake(span, reason))
            }
            _ => Ok(()),
        }
    }
}

/// The longest numerator and denominator of a run so far, in bits.
#[derive(Default)]
struct Size {
    above: u64,
    below: u64,
}

impl Size {
    fn take_in(&mut self, term: &Rational) {
        self.above = self.above.max(term.numer().bits());
        self.below = self.below.max(term.denom().bits() - 1);
    }

    /// The cost of a whole run, if terms go on growing as they have.
    fn of_run(&self, system: &Definitions, needed: &[usize], done: u64, steps: u64) -> Cost {
        // The first steps say little about growth.
        const SETTLING_STEPS: u64 = 64;
        let growth =
            if done < SETTLING_STEPS { 1.0 } else { (steps as f64 / done as f64 / 2.0).max(1.0) };
        let [above, below] = [self.above, self.below].map(|bits| bits as f64 * growth);
        let definitions = needed.iter().map(|&at| &system.list[at]);
        let parts: usize = definitions
            .map(|each| &each.rules[0])
            .map(|rule| rule.references.len() + rule.forcing.len() + 1)
            .sum();
        let seconds =
            parts as f64 * cost::product(above, below) + needed.len() as f64 * cost::gcd(below);
        let bytes = 2.0 * needed.len() as f64 * (cost::bytes(above) + cost::bytes(below));
        Cost::serial(steps as f64 * seconds, steps as f64 * bytes)
    }
}

/// The signature of a sequence that refers only to itself. `multiplicities` has each base b of its
/// added powers, with how often 1 - bx is a factor.
fn forced_signature(
    own: &Rule,
    multiplicities: &BTreeMap<Rational, usize>,
    context: &Context,
) -> Result<Vec<Rational>> {
    let reach = own.reach();
    // The coefficients of -1 + c₁x + c₂x² + ..
    let mut polynomial = vec![Rational::zero(); reach as usize + 1];
    polynomial[0] = -Rational::one();
    for reference in &own.references {
        polynomial[reference.lag as usize].clone_from(&reference.coefficient);
    }
    let roots = multiplicities.iter().flat_map(|(base, times)| std::iter::repeat_n(base, *times));
    let (count, length) =
        (roots.clone().count() as f64, roots.clone().map(bits).sum::<u64>() as f64);
    let cancelling = if roots.clone().all(Rational::is_integer) { 0.0 } else { cost::gcd(length) };
    let (order, each) = (reach as f64 + count, 4.0 * cost::scaling(length) + cancelling);
    cost::check(Cost::serial(count * order * each, order * cost::bytes(length)), WAY_OUT, context)?;
    for (root, done) in roots.zip(0u32..) {
        Progress::of(context, STAGE).report(f64::from(done) / count)?;
        polynomial.push(Rational::zero());
        for power in (1..polynomial.len()).rev() {
            polynomial[power] = plus(&polynomial[power], &-times(root, &polynomial[power - 1]));
        }
    }
    Ok(polynomial.split_off(1))
}

fn require_terms(recurrence: &Recurrence, terms: Vec<Rational>, context: &Context) -> Result<()> {
    let (count, options) = (terms.len(), &recurrence.options);
    let terms = terms.into_iter().map(|term| in_use(term, options)).collect::<Result<Vec<_>>>()?;
    let what = format!("the signature gives the same first {count} terms as the equations");
    context.confirm(recurrence.plain_terms(count, context)? == terms, &what)
}
