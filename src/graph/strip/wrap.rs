//! Joining the ends of a strip.
//!
//! A strip whose length wraps is one period of an endless one. The state between two rows depends
//! only on the rows before, so such a strip is exactly one closed path through the rule's states.
//! The first cell guesses the state at the seam, and the last row must arrive at that state.

use super::{Rule, Successors};
use crate::graph::explore::Exploration;
use crate::{Context, Error, Result};
use std::str::FromStr;

/// Which ends of a word, an array or a strip are joined. Positions are still told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The first letter, or row, follows the last.
    Length,
    /// The first cell of each row follows its last.
    Width,
    /// Both, which makes a torus.
    Both,
}

impl Wrap {
    pub(in crate::graph) fn joins_length(self) -> bool {
        self != Self::Width
    }

    pub(in crate::graph) fn joins_width(self) -> bool {
        self != Self::Length
    }
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "length" => Ok(Self::Length),
            "width" => Ok(Self::Width),
            "both" => Ok(Self::Both),
            _ => Err(Error::input("what wraps is length, width or both")),
        }
    }
}

/// A rule whose last row is followed by its first.
pub(super) struct Wrapped<'a, R: Rule> {
    rule: &'a R,
    /// Every state that may stand at the seam.
    seams: Vec<R::State>,
}

impl<'a, R: Rule> Wrapped<'a, R> {
    pub(super) fn new(rule: &'a R, width: usize, context: &Context) -> Result<Self> {
        let successors = |(column, state): &(usize, R::State)| {
            let laid = rule.successors(state, *column).into_iter().map(|(next, _)| next);
            let next_column = (column + 1) % width;
            laid.chain(rule.skipped(state))
                .map(move |next| Ok(((next_column, rule.at_seam(&next)), 0)))
        };
        let found = Exploration::within(context)
            .run((0, rule.start()), successors, |_| Ok::<_, Error>(false))?;
        let seams = found.states.into_items().into_iter().filter(|(column, _)| *column == 0);
        Ok(Self { rule, seams: seams.map(|(_, state)| state).collect() })
    }
}

impl<R: Rule> Rule for Wrapped<'_, R> {
    /// After the first cell, the seam that was guessed and the rule's own state.
    type State = Option<(u32, R::State)>;

    fn start(&self) -> Self::State {
        None
    }

    fn successors(&self, state: &Self::State, column: usize) -> Successors<Self::State> {
        let from = |seam: u32, state: &R::State| {
            self.rule
                .successors(state, column)
                .into_iter()
                .map(move |(next, step)| (Some((seam, next)), step))
        };
        match state {
            Some((seam, state)) => from(*seam, state).collect(),
            None => (0..).zip(&self.seams).flat_map(|(seam, state)| from(seam, state)).collect(),
        }
    }

    fn accepts(&self, state: &Self::State) -> bool {
        match state {
            Some((seam, state)) => {
                self.rule.accepts_at_seam(state)
                    && self.rule.at_seam(state) == self.seams[*seam as usize]
            }
            None => self.rule.accepts(&self.rule.start()),
        }
    }
}
