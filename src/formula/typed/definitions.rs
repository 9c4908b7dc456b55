//! Checks that equations and initial values define their sequences, and orders the work.
//!
//! At time t each sequence gets its term t + lead. The leads let an equation such as
//! a(n) = b(n+1) look ahead, and are zero otherwise.

use super::both_ends::Requirement;
use super::indexed::IndexedTerm;
use super::rules::{Reference, Rule, by_remainder};
use super::statements::{Statements, no_equation};
use super::token::Span;
use crate::number::excerpt;
use crate::{Error, Rational, Result};
use rustc_hash::FxHashMap;

/// Ordering the equations takes time quadratic in their count.
const MAX_SEQUENCES: usize = 10_000;

/// One sequence.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) name: String,
    pub(super) rules: Vec<Rule>,
    /// The place of the rule for each remainder of the index.
    pub(super) cases: Vec<usize>,
    /// The least index that has a value.
    pub(super) first: i64,
    /// The index that an answer starts from. Other sequences may need earlier terms.
    pub(super) offset: i64,
    /// The initial values, from the index `first` on.
    pub(super) given: Vec<Rational>,
    /// At time t, its term t + `lead` is worked out.
    pub(super) lead: i64,
}

impl Definition {
    /// The least index that the equation gives.
    pub(super) fn start(&self) -> i64 {
        self.first + self.given.len() as i64
    }

    pub(super) fn span(&self) -> Span {
        self.rules[0].span
    }

    pub(super) fn rule(&self, index: i64) -> &Rule {
        &self.rules[self.cases[index.rem_euclid(self.cases.len() as i64) as usize]]
    }

    pub(super) fn references(&self) -> impl Iterator<Item = &Reference> {
        self.rules.iter().flat_map(|rule| &rule.references)
    }

    /// The least index that the text says any rule holds for.
    pub(super) fn first_claimed(&self) -> Option<i64> {
        self.rules.iter().filter_map(|rule| Some(rule.claim?.0)).min()
    }

    /// The index from which no range in the text leaves a term out, and the range that is the reason.
    fn claim(&self) -> Option<(i64, Span)> {
        let after_last_gap =
            |rule: &Rule| rule.claim.map(|(first, span)| (first - rule.indices().period + 1, span));
        self.rules.iter().filter_map(after_last_gap).max_by_key(|(index, _)| *index)
    }

    /// Its first index, if that does not depend on other sequences.
    fn stated_first(&self) -> Option<i64> {
        if !self.given.is_empty() {
            return Some(self.first);
        }
        let starts_itself =
            self.rule(0).references.is_empty() && self.references().next().is_some();
        self.first_claimed()
            .max(self.claim().map(|(index, _)| index))
            .or(starts_itself.then_some(0))
    }

    pub(super) fn term(&self, index: i64) -> String {
        format!("{}({index})", excerpt(&self.name))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Definitions {
    text: String,
    pub(super) list: Vec<Definition>,
    /// The sequences, each after those whose term of the same time it uses.
    pub(super) order: Vec<usize>,
    /// The first terms that `requirements` must fix, each by its sequence and its place.
    pub(super) unknowns: Vec<(usize, usize)>,
    pub(super) requirements: Vec<Requirement>,
    /// Whether the text has values of its own for every index before the first.
    pub(super) has_past: bool,
}

impl Definitions {
    /// `bare` is the text without its remarks. `initial` are terms of the first sequence, from `offset` on.
    pub(super) fn read(
        text: &str,
        bare: &str,
        initial: Vec<Rational>,
        offset: i64,
    ) -> Result<Self> {
        let Statements { equations, mut values, relations, horizon } =
            Statements::read(text, bare)?;
        let first = IndexedTerm { stride: 0, ..equations[0].latest };
        values.splice(
            ..0,
            (offset..).zip(initial).map(|(index, value)| (IndexedTerm { index, ..first }, value)),
        );
        let (mut places, mut names) = (FxHashMap::default(), Vec::new());
        for name in equations.iter().map(|equation| equation.latest.name) {
            if *places.entry(name).or_insert(names.len()) == names.len() {
                names.push(name);
            }
        }
        if names.len() > MAX_SEQUENCES {
            return Err(Error::limit(format!("there may be at most {MAX_SEQUENCES} equations")));
        }
        let place_of = |name: &str, span: Span| {
            let place = (name == first.name).then_some(0).or_else(|| places.get(name).copied());
            place.ok_or_else(|| span.locate(no_equation(name), text))
        };
        let mut rules = vec![Vec::new(); names.len()];
        for equation in equations {
            rules[places[equation.latest.name]].push(Rule::of(equation, &place_of)?);
        }
        let list = names.into_iter().zip(rules).map(|(name, rules)| {
            let cases = by_remainder(&rules, name, text)?;
            Ok(Definition {
                name: name.into(),
                rules,
                cases,
                first: 0,
                offset: 0,
                given: vec![],
                lead: 0,
            })
        });
        let mut system = Self {
            text: text.into(),
            list: list.collect::<Result<_>>()?,
            order: vec![],
            unknowns: vec![],
            requirements: vec![],
            has_past: horizon.is_some(),
        };
        for (index, span) in
            system.list.iter().flat_map(|each| &each.rules).filter_map(|rule| rule.claim)
        {
            system.require_near(index, span)?;
        }
        system.take_values(values, relations, &place_of)?;
        system.require_no_stop()?;
        system.find_leads()?;
        system.find_order()?;
        system.find_firsts()?;
        for definition in &mut system.list {
            definition.offset = definition.offset.max(horizon.unwrap_or(i64::MIN));
        }
        system.require_initial_values().map(|()| system)
    }

    pub(super) fn mistake(&self, span: Span, reason: String) -> Error {
        self.locate(span, Error::input(reason))
    }

    pub(super) fn locate(&self, span: Span, error: Error) -> Error {
        span.locate(error, &self.text)
    }

    /// How long before the term that refers to it a term is worked out.
    pub(super) fn wait(&self, user: &Definition, reference: &Reference) -> i64 {
        reference.lag + self.list[reference.sequence].lead - user.lead
    }

    fn cycle(&self, span: Span) -> Error {
        self.mistake(span, "the equations form a cycle: this term would depend on itself".into())
    }

    /// The least leads that leave no wait negative, by Bellman and Ford's rounds.
    fn find_leads(&mut self) -> Result<()> {
        let count = self.list.len();
        let mut leads = vec![0i64; count];
        for round in 1.. {
            let mut raised = None;
            for (user, definition) in self.list.iter().enumerate() {
                for Reference { sequence, lag, span, .. } in definition.references() {
                    if leads[*sequence] < leads[user] - lag {
                        (leads[*sequence], raised) = (leads[user] - lag, Some(*span));
                        self.require_near(leads[*sequence], *span)?;
                    }
                }
            }
            match raised {
                Some(span) if round > count => return Err(self.cycle(span)),
                Some(_) => {}
                None => break,
            }
        }
        self.list.iter_mut().zip(leads).for_each(|(definition, lead)| definition.lead = lead);
        Ok(())
    }

    /// Refuses an index so large that a sum of a few such could overflow a word.
    fn require_near(&self, index: i64, span: Span) -> Result<()> {
        const FARTHEST: i64 = i64::MAX / 16;
        let error = || Error::limit("the indices of these equations lie too far apart");
        if index.abs() < FARTHEST { Ok(()) } else { Err(self.locate(span, error())) }
    }

    /// Puts each sequence after those whose term of the same time it uses, by a depth-first search.
    fn find_order(&mut self) -> Result<()> {
        let all = &self.list;
        let mut is_placed = vec![false; all.len()];
        let awaited = |sequence: usize, is_placed: &[bool]| {
            let mut references = all[sequence].references();
            references
                .find(|next| !is_placed[next.sequence] && self.wait(&all[sequence], next) == 0)
        };
        let mut order = vec![];
        for root in 0..all.len() {
            let mut path = Vec::from_iter((!is_placed[root]).then_some(root));
            while let Some(&sequence) = path.last() {
                match awaited(sequence, &is_placed) {
                    Some(next) if path.contains(&next.sequence) => {
                        return Err(self.cycle(next.span));
                    }
                    Some(next) => path.push(next.sequence),
                    None => {
                        is_placed[sequence] = true;
                        order.extend(path.pop());
                    }
                }
            }
        }
        self.order = order;
        Ok(())
    }

    /// A sequence with no initial values starts as soon as all that it refers to is there.
    ///
    /// A formula in n alone has a value wherever one is wanted, so it starts as early as it must.
    fn find_firsts(&mut self) -> Result<()> {
        let mut bounds: Vec<Option<i64>> = self.list.iter().map(Definition::stated_first).collect();
        let origin = bounds.iter().flatten().copied().min().unwrap_or(0);
        let mut derived = vec![];
        while let Some(stuck) = bounds.iter().position(Option::is_none) {
            let known = derived.len();
            for (sequence, definition) in self.list.iter().enumerate() {
                let mut references = definition.references();
                let latest = |most: i64, next: &Reference| match bounds[next.sequence]? {
                    i64::MIN => Some(most),
                    first => Some(most.max(first + next.lag)),
                };
                if bounds[sequence].is_none()
                    && let Some(bound) = references.try_fold(i64::MIN, latest)
                {
                    self.require_near(bound.max(origin), definition.span())?;
                    bounds[sequence] = Some(bound);
                    derived.push(sequence);
                }
            }
            if derived.len() == known {
                return Err(self.unstarted(stuck, &bounds, origin));
            }
        }
        let bounds: Vec<i64> = bounds.into_iter().flatten().collect();
        for (definition, bound) in self.list.iter_mut().zip(&bounds) {
            definition.offset = origin.max(*bound);
            definition.first = definition.offset;
        }
        // Each derived sequence comes here after all that refer to it.
        let is_stated = |sequence: &usize| self.list[*sequence].stated_first().is_some();
        let users: Vec<usize> = (0..bounds.len()).filter(is_stated).collect();
        for user in users.into_iter().chain(derived.into_iter().rev()) {
            let uses = self.list[user].references().filter(|next| next.sequence != user);
            for (sequence, lag, span) in
                Vec::from_iter(uses.map(|next| (next.sequence, next.lag, next.span)))
            {
                let needed = bounds[sequence].max(self.list[user].start() - lag);
                self.require_near(needed, span)?;
                self.list[sequence].first = self.list[sequence].first.min(needed);
            }
        }
        Ok(())
    }

    /// Names a sequence that depends on its own earlier terms, and has none.
    fn unstarted(&self, stuck: usize, firsts: &[Option<i64>], origin: i64) -> Error {
        let awaited = |sequence: usize| {
            let references = self.list[sequence].references();
            references.map(|next| next.sequence).find(|next| firsts[*next].is_none())
        };
        let on_a_cycle = firsts.iter().fold(stuck, |at, _| awaited(at).unwrap_or(at));
        let definition = &self.list[on_a_cycle];
        let reason = format!("the initial value {} is missing", definition.term(origin));
        self.mistake(definition.span(), reason)
    }

    fn require_initial_values(&self) -> Result<()> {
        for (user, definition) in self.list.iter().enumerate() {
            let (start, next) = (definition.start(), definition.term(definition.start()));
            if let Some((claimed, span)) = definition.claim().filter(|(index, _)| *index > start) {
                let from = definition.term(claimed);
                let reason = format!(
                    "the initial value {next} is missing, since the equation starts at {from}"
                );
                return Err(self.mistake(span, reason));
            }
            let uses = definition.rules.iter().flat_map(|rule| {
                let start = rule.indices().first_from(start);
                // A rule for all other indices may first be used later.
                let is_used = |index: &i64| std::ptr::eq(definition.rule(*index), rule);
                let indices = (start..).step_by(rule.indices().period as usize);
                let start = indices
                    .take(definition.cases.len() / rule.indices().period as usize)
                    .find(is_used);
                start.into_iter().flat_map(|start| {
                    rule.references.iter().map(move |reference| (start, reference))
                })
            });
            for (start, Reference { sequence, lag, span, .. }) in uses {
                let used = &self.list[*sequence];
                if start - lag >= used.first {
                    continue;
                }
                let next = definition.term(start);
                let needed = used.term(start - lag);
                let reason = if *sequence == user && !definition.given.is_empty() {
                    format!(
                        "the initial value {next} is missing: the equation would need {needed} for it"
                    )
                } else {
                    format!(
                        "the initial value {needed} is missing: the equation needs it for {next}"
                    )
                };
                return Err(self.mistake(*span, reason));
            }
        }
        Ok(())
    }
}
