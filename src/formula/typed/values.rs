//! Sorts the values of a text into first terms, and requirements on later ones.

use super::both_ends::Requirement;
use super::definitions::Definitions;
use super::indexed::IndexedTerm;
use super::linear::Linear;
use super::token::Span;
use crate::number::excerpt;
use crate::{Error, Rational, Result};
use num_traits::{One, Zero};

/// Each first term that is missing takes a run of its own.
const MAX_UNKNOWNS: i64 = 1000;

type Value<'a> = (IndexedTerm<'a>, Rational);

impl Definitions {
    pub(super) fn take_values(
        &mut self,
        values: Vec<Value<'_>>,
        relations: Vec<Linear<'_>>,
        place_of: &impl Fn(&str, Span) -> Result<usize>,
    ) -> Result<()> {
        // The least index of each sequence that a relation names.
        let mut related = vec![None::<i64>; self.list.len()];
        for Linear { terms, constant, .. } in relations {
            let mut requirement = Requirement { terms: vec![], total: -constant };
            for (term, coefficient) in terms {
                let sequence = place_of(term.name, term.span)?;
                related[sequence] =
                    Some(related[sequence].map_or(term.index, |least| least.min(term.index)));
                requirement.terms.push((sequence, term.index, coefficient));
            }
            self.requirements.push(requirement);
        }
        let mut sorted = vec![Vec::new(); self.list.len()];
        match &values[..] {
            [(first, _), ..] if values.iter().all(|(term, _)| term.name == first.name) => {
                let sequence = place_of(first.name, first.span)?;
                sorted[sequence] = values;
            }
            _ => {
                for value in values {
                    sorted[place_of(value.0.name, value.0.span)?].push(value);
                }
            }
        }
        for values in &mut sorted {
            self.sort(values)?;
        }
        let has_gap = |values: &Vec<Value<'_>>| {
            values.windows(2).any(|pair| pair[1].0.index > pair[0].0.index + 1)
        };
        let has_both_ends = !self.requirements.is_empty() || sorted.iter().any(has_gap);
        for (sequence, values) in sorted.into_iter().enumerate() {
            let own = values
                .first()
                .map(|(term, _)| term.index)
                .into_iter()
                .chain(related[sequence])
                .min();
            match own.filter(|_| has_both_ends) {
                Some(first) => self.take_both_ends(sequence, first, values)?,
                None => {
                    self.list[sequence].first = own.unwrap_or(0);
                    self.list[sequence].given =
                        values.into_iter().map(|(_, value)| value).collect();
                }
            }
        }
        Ok(())
    }

    /// Puts the values of a sequence in order, each once.
    fn sort(&self, values: &mut Vec<Value<'_>>) -> Result<()> {
        if values.is_sorted_by(|(a, _), (b, _)| a.index < b.index) {
            return Ok(());
        }
        values.sort_by_key(|(term, _)| term.index);
        let clashes =
            |pair: &&[Value<'_>]| pair[0].0.index == pair[1].0.index && pair[0].1 != pair[1].1;
        if let Some([(_, earlier), (term, _)]) = values.windows(2).find(clashes) {
            let (name, earlier) = (excerpt(term.name), excerpt(&earlier.to_string()));
            return Err(
                self.mistake(term.span, format!("{name}({}) is already {earlier}", term.index))
            );
        }
        values.dedup_by_key(|(term, _)| term.index);
        Ok(())
    }

    /// Zeros stand for the first terms that are missing. Values after the equation takes over are required.
    fn take_both_ends(
        &mut self,
        sequence: usize,
        first: i64,
        values: Vec<Value<'_>>,
    ) -> Result<()> {
        let references = self.list.iter().flat_map(|user| user.references());
        let reach = references
            .filter(|next| next.sequence == sequence)
            .map(|next| next.lag)
            .fold(0, i64::max);
        let unbroken = values
            .iter()
            .zip(first..)
            .take_while(|((term, _), index)| term.index == *index)
            .count();
        if reach - values.len() as i64 > MAX_UNKNOWNS {
            let error = Error::limit(format!(
                "at most {MAX_UNKNOWNS} of the first terms may be left to be found"
            ));
            return Err(self.locate(self.list[sequence].span(), error));
        }
        let mut given = vec![None; unbroken.max(reach as usize)];
        for (term, value) in values {
            match given.get_mut((term.index - first) as usize) {
                Some(place) => *place = Some(value),
                None => self.requirements.push(Requirement {
                    terms: vec![(sequence, term.index, Rational::one())],
                    total: value,
                }),
            }
        }
        self.unknowns.extend(
            (0..given.len()).filter(|&place| given[place].is_none()).map(|place| (sequence, place)),
        );
        self.list[sequence].first = first;
        self.list[sequence].given =
            given.into_iter().map(|value| value.unwrap_or_else(Rational::zero)).collect();
        Ok(())
    }

    /// An equation may stop only at the far end of a sequence that is given at both.
    pub(super) fn require_no_stop(&self) -> Result<()> {
        for (sequence, definition) in self.list.iter().enumerate() {
            let required = || self.requirements.iter().flat_map(|requirement| &requirement.terms);
            for (stop, span) in definition.rules.iter().filter_map(|rule| rule.stop) {
                let last = required().filter(|term| term.0 == sequence).map(|term| term.1).max();
                if last != Some(stop) {
                    let reason = "an equation must hold for every later index, or up to the last value that is given";
                    return Err(self.mistake(span, reason.into()));
                }
            }
        }
        Ok(())
    }
}
