//! Checks that equations and initial values define their sequences, and orders the work.
//!
//! At time t each sequence gets its term t + lead. The leads let an equation such as
//! a(n) = b(n+1) look ahead, and are zero otherwise.

use super::linear::Forcing;
use super::statements::{Equation, Statements};
use super::token::Span;
use crate::number::excerpt;
use crate::{Error, Rational, Result};
use rustc_hash::FxHashMap;

/// Ordering the equations takes time quadratic in their count.
const MAX_SEQUENCES: usize = 10_000;

/// A multiple of the term that lies `lag` places before the one being defined.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub(super) sequence: usize,
    pub(super) lag: i64,
    pub(super) coefficient: Rational,
    span: Span,
}

/// One sequence.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) name: String,
    pub(super) references: Vec<Reference>,
    /// The sum of c·nᵏ·bⁿ that is added. For the term with index i, it is taken at n = i - `shift`.
    pub(super) forcing: Forcing,
    pub(super) shift: i64,
    /// The least index that has a value.
    pub(super) first: i64,
    /// The index that an answer starts from. Other sequences may need earlier terms.
    pub(super) offset: i64,
    /// The initial values, from the index `first` on.
    pub(super) given: Vec<Rational>,
    /// The index from which the text says that the equation holds, and where it says so.
    pub(super) claim: Option<(i64, Span)>,
    /// At time t, its term t + `lead` is worked out.
    pub(super) lead: i64,
    pub(super) span: Span,
}

impl Definition {
    /// The least index that the equation gives.
    pub(super) fn start(&self) -> i64 {
        self.first + self.given.len() as i64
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
}

impl Definitions {
    pub(super) fn read(text: &str) -> Result<Self> {
        let Statements { equations, values } = Statements::read(text)?;
        if equations.len() > MAX_SEQUENCES {
            return Err(Error::limit(format!("there may be at most {MAX_SEQUENCES} equations")));
        }
        let mut system = Self { text: text.into(), list: vec![], order: vec![] };
        let mut places = FxHashMap::default();
        for (place, Equation { name, span, .. }) in equations.iter().enumerate() {
            if places.insert(*name, place).is_some() {
                return Err(
                    system.mistake(*span, format!("{} already has an equation", excerpt(name)))
                );
            }
        }
        let place_of = |name: &str, span: Span| {
            let error = || Error::input(format!("{} has no equation", excerpt(name)));
            places.get(name).copied().ok_or_else(|| span.locate(error(), text))
        };
        for Equation { name, shift, terms, forcing, range, span } in equations {
            let references = terms.into_iter().map(|(term, coefficient)| {
                let (sequence, lag) = (place_of(term.name, term.span)?, shift - term.index);
                Ok(Reference { sequence, lag, coefficient, span: term.span })
            });
            system.list.push(Definition {
                name: name.into(),
                references: references.collect::<Result<_>>()?,
                forcing,
                shift,
                first: 0,
                offset: 0,
                given: vec![],
                claim: range.map(|(least, span)| (least + shift, span)),
                lead: 0,
                span,
            });
        }
        for (name, values) in values {
            let (&first, &(_, span)) = values.first_key_value().expect("it has a value");
            let definition = &mut system.list[place_of(name, span)?];
            definition.first = first;
            for (index, (value, span)) in values {
                if index != definition.start() {
                    let missing = definition.term(definition.start());
                    let reason = format!("the initial value {missing} is missing before this one");
                    return Err(span.locate(Error::input(reason), text));
                }
                definition.given.push(value);
            }
        }
        system.find_leads()?;
        system.find_order()?;
        system.find_firsts()?;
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
                for Reference { sequence, lag, span, .. } in &definition.references {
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
            let mut references = all[sequence].references.iter();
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
        let stated = |definition: &Definition| match definition.given.len() {
            0 => definition.claim.map(|(index, _)| index),
            _ => Some(definition.first),
        };
        let mut bounds: Vec<Option<i64>> = self.list.iter().map(stated).collect();
        let origin = bounds.iter().flatten().copied().min().unwrap_or(0);
        let mut derived = vec![];
        while let Some(stuck) = bounds.iter().position(Option::is_none) {
            let known = derived.len();
            for (sequence, definition) in self.list.iter().enumerate() {
                let mut references = definition.references.iter();
                let latest = |most: i64, next: &Reference| match bounds[next.sequence]? {
                    i64::MIN => Some(most),
                    first => Some(most.max(first + next.lag)),
                };
                if bounds[sequence].is_none()
                    && let Some(bound) = references.try_fold(i64::MIN, latest)
                {
                    self.require_near(bound.max(origin), definition.span)?;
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
        let is_stated = |sequence: &usize| stated(&self.list[*sequence]).is_some();
        let users: Vec<usize> = (0..bounds.len()).filter(is_stated).collect();
        for user in users.into_iter().chain(derived.into_iter().rev()) {
            for place in 0..self.list[user].references.len() {
                let Reference { sequence, lag, span, .. } = self.list[user].references[place];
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
            let references = self.list[sequence].references.iter();
            references.map(|next| next.sequence).find(|next| firsts[*next].is_none())
        };
        let on_a_cycle = firsts.iter().fold(stuck, |at, _| awaited(at).unwrap_or(at));
        let definition = &self.list[on_a_cycle];
        let reason = format!("the initial value {} is missing", definition.term(origin));
        self.mistake(definition.span, reason)
    }

    fn require_initial_values(&self) -> Result<()> {
        for (user, definition) in self.list.iter().enumerate() {
            let (start, next) = (definition.start(), definition.term(definition.start()));
            if let Some((claimed, span)) = definition.claim.filter(|(index, _)| *index > start) {
                let from = definition.term(claimed);
                let reason = format!(
                    "the initial value {next} is missing, since the equation starts at {from}"
                );
                return Err(self.mistake(span, reason));
            }
            for Reference { sequence, lag, span, .. } in &definition.references {
                let used = &self.list[*sequence];
                if start - lag >= used.first {
                    continue;
                }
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
