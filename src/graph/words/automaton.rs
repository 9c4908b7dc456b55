//! A deterministic automaton over classes of letters.

use crate::graph::explore::Exploration;
use crate::{Context, Error, Result};
use std::hash::Hash;

/// Where a letter leads when no word can be accepted after it.
const NOWHERE: u32 = u32::MAX;

pub(super) struct Automaton {
    classes: usize,
    /// For each state, where each class leads.
    table: Vec<u32>,
    is_end: Vec<bool>,
}

impl Automaton {
    pub(super) const START: u32 = 0;

    /// The states that `next` reaches from `start`, given a state and a class.
    pub(super) fn explore<S: Hash + Eq>(
        search: Exploration<'_>,
        classes: usize,
        start: S,
        mut next: impl FnMut(&S, usize) -> Option<S>,
        accept: impl Fn(&S) -> bool,
    ) -> Result<Self> {
        let successors = |state: &S| {
            let arc = |class| Some(Ok((next(state, class)?, class as u32)));
            Vec::from_iter((0..classes).filter_map(arc))
        };
        // Each state also has a row of the table to pay for.
        let search = search.bytes_per_state(classes * size_of::<u32>());
        let found = search.run(start, successors, |state| Ok::<_, Error>(accept(state)))?;
        let count = found.states.len();
        let (mut table, mut is_end) = (vec![NOWHERE; count * classes], vec![false; count]);
        for arc in found.arcs {
            table[arc.from as usize * classes + arc.tag as usize] = arc.to;
        }
        found.ends.into_iter().for_each(|end| is_end[end] = true);
        Ok(Self { classes, table, is_end })
    }

    pub(super) fn next(&self, state: u32, class: usize) -> Option<u32> {
        Some(self.table[state as usize * self.classes + class]).filter(|next| *next != NOWHERE)
    }

    pub(super) fn accepts(&self, state: u32) -> bool {
        self.is_end[state as usize]
    }

    /// The automaton of the words that both accept.
    pub(super) fn intersection(&self, other: &Self, context: &Context) -> Result<Self> {
        Self::explore(
            Exploration::within(context),
            self.classes,
            (Self::START, Self::START),
            |&(a, b), class| self.next(a, class).zip(other.next(b, class)),
            |&(a, b)| self.accepts(a) && other.accepts(b),
        )
    }
}
