//! Values that are not all at the start, as in a gambler's ruin.
//!
//! Each term is an affine function of the first terms that are missing. So the sequence is run once
//! with them all zero and once with each of them 1, and the later values give linear equations.

use super::definitions::Definitions;
use crate::formula::Recurrence;
use crate::formula::exactly;
use crate::machine::heartbeat::beat;
use crate::rational::{plus, times};
use crate::{Context, Error, Options, Rational, Result};
use num_traits::{One, Zero};
use std::collections::BTreeMap;

/// Multiples of terms, each by its sequence and its index, that add up to `total`.
#[derive(Clone, Debug)]
pub(super) struct Requirement {
    pub(super) terms: Vec<(usize, i64, Rational)>,
    pub(super) total: Rational,
}

impl Definitions {
    /// The same equations, with the first terms that meet all the requirements.
    pub(super) fn with_first_terms(&self, context: &Context) -> Result<Self> {
        let exact = exactly(context).for_a_part();
        let mut system = self.clone();
        let (unknowns, requirements) =
            (std::mem::take(&mut system.unknowns), std::mem::take(&mut system.requirements));
        let base = system.misses(&requirements, &exact.delegated())?;
        let mut rows = vec![Vec::new(); requirements.len()];
        for &(sequence, place) in &unknowns {
            system.list[sequence].given[place] = Rational::one();
            for (row, (miss, base)) in rows
                .iter_mut()
                .zip(system.misses(&requirements, &exact.delegated())?.iter().zip(&base))
            {
                row.push(plus(miss, &-base));
            }
            system.list[sequence].given[place] = Rational::zero();
        }
        rows.iter_mut().zip(base).for_each(|(row, base)| row.push(-base));
        let values =
            context.stoppable("finding the first terms", || only_solution(rows, unknowns.len()))?;
        for (&(sequence, place), value) in unknowns.iter().zip(values) {
            system.list[sequence].given[place] = value;
        }
        if context.options.verify {
            let holds = system
                .misses(&requirements, &exact.delegated().verify(true))?
                .iter()
                .all(Zero::is_zero);
            context.confirm(holds, "the first terms lead to all the values that are given")?;
        }
        Ok(system)
    }

    /// By how much each requirement is missed.
    fn misses(&self, requirements: &[Requirement], options: &Options) -> Result<Vec<Rational>> {
        let mut recurrences = BTreeMap::<usize, Recurrence>::new();
        for &(sequence, ..) in requirements.iter().flat_map(|requirement| &requirement.terms) {
            if let std::collections::btree_map::Entry::Vacant(place) = recurrences.entry(sequence) {
                place.insert(self.recurrence(sequence, options)?);
            }
        }
        let miss = |Requirement { terms, total }: &Requirement| {
            terms.iter().try_fold(-total, |sum, (sequence, index, coefficient)| {
                Ok(plus(&sum, &times(coefficient, &recurrences[sequence].rational_term(*index)?)))
            })
        };
        requirements.iter().map(miss).collect()
    }
}

/// Gauss and Jordan's elimination, on rows that end with their right sides.
fn only_solution(mut rows: Vec<Vec<Rational>>, unknowns: usize) -> Result<Vec<Rational>> {
    let mut rank = 0;
    for column in 0..unknowns {
        let Some(found) = (rank..rows.len()).find(|&row| !rows[row][column].is_zero()) else {
            continue;
        };
        rows.swap(rank, found);
        let scale = rows[rank][column].recip();
        let pivot = Vec::from_iter(rows[rank].iter().map(|entry| times(entry, &scale)));
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            beat();
            let factor = -&row[column];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(entry, pivot)| *entry = plus(entry, &times(&factor, pivot)));
        }
        rows[rank] = pivot;
        rank += 1;
    }
    if rows[rank..].iter().any(|row| !row[unknowns].is_zero()) {
        return Err(Error::no_solution(
            "no sequence obeys the equations and has all of these values",
        ));
    }
    if rank < unknowns {
        return Err(Error::no_solution(
            "many sequences obey the equations and have these values: give another value",
        ));
    }
    Ok(rows.into_iter().take(unknowns).map(|mut row| row.swap_remove(unknowns)).collect())
}
