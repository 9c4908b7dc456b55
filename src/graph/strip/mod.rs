//! The transfer matrix of a strip that is filled one cell at a time, row after row.
//!
//! A state and its column are a vertex, so the vertices fall into a layer for each column, and a
//! move leads from each layer to the next. A whole row at once would need exponentially more arcs.

mod bits;
mod cells;
mod layers;
pub(super) mod typed;
mod wrap;

pub(super) use bits::Bits;

pub(crate) use cells::{Cells, Legend};
pub use wrap::Wrap;

use super::explore::Exploration;
use crate::machine::heartbeat::pulsing;
use crate::{Context, Error, Result};
use smallvec::SmallVec;
use std::hash::Hash;
use wrap::Wrapped;

/// A state has a bit or more for each column, so wider strips are out of reach.
const MAX_WIDTH: usize = 10_000;

/// One way to fill a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// Its place among the kinds of the [`Legend`].
    pub(super) kind: u32,
    pub(super) mark: u32,
}

/// The states that one cell leads to.
pub(super) type Successors<S> = SmallVec<[(S, Step); 4]>;

/// The rule by which a strip is filled.
pub(super) trait Rule {
    /// What must be remembered of the filled cells in order to fill the rest.
    type State: Clone + Hash + Ord;

    fn start(&self) -> Self::State;

    fn successors(&self, state: &Self::State, column: usize) -> Successors<Self::State>;

    /// Whether the strip may end here, between two rows.
    fn accepts(&self, state: &Self::State) -> bool;

    /// A state between two rows as a mirror shows it, if the rule looks the same in a mirror.
    fn mirrored(&self, _state: &Self::State) -> Option<Self::State> {
        None
    }

    /// The state after a cell is left empty, if some states at a seam are reached only in that way.
    fn skipped(&self, _state: &Self::State) -> Option<Self::State> {
        None
    }

    /// What a state passes on from the last row to the first, where the length wraps.
    fn at_seam(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// Whether a strip whose length wraps may end here, if the seam fits.
    fn accepts_at_seam(&self, _state: &Self::State) -> bool {
        true
    }
}

/// How much of a row one move of the graph fills.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Fastest,
    WholeRows,
}

pub(super) fn check_width(width: usize) -> Result<()> {
    match width {
        0 => Err(Error::input("the width is 0, and must be 1 or more")),
        1..=MAX_WIDTH => Ok(()),
        _ => Err(Error::limit(format!("a strip may be at most {MAX_WIDTH} cells wide"))),
    }
}

/// How the cells of a strip lie.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) width: usize,
    pub(super) wrap: Option<Wrap>,
    /// Whether one state may stand for its mirror image too. That keeps the counts, but not the walks.
    pub(super) merges_mirrors: bool,
}

/// The automaton whose paths of n rows are the ways to fill n rows by `rule`.
pub(super) fn cells<R: Rule>(
    rule: &R,
    legend: Legend,
    frame: Frame,
    context: &Context,
) -> Result<Cells> {
    context.stoppable("exploring", || {
        if frame.wrap.is_some_and(Wrap::joins_length) {
            explore(&Wrapped::new(rule, frame.width, context)?, legend, frame, context)
        } else {
            explore(rule, legend, frame, context)
        }
    })
}

fn explore<R: Rule>(rule: &R, legend: Legend, frame: Frame, context: &Context) -> Result<Cells> {
    let Frame { width, merges_mirrors, .. } = frame;
    let mut marks = Vec::new();
    let successors = |(column, state): &(usize, R::State)| {
        let (next_column, successors) = ((column + 1) % width, rule.successors(state, *column));
        if legend.has_marks {
            marks.extend(successors.iter().map(|(_, step)| step.mark));
        }
        successors.into_iter().map(move |(mut next, step)| {
            // A state and its mirror image have as many completions, so one stands for both.
            if next_column == 0
                && merges_mirrors
                && let Some(image) = rule.mirrored(&next)
            {
                next = next.min(image);
            }
            Ok(((next_column, next), step.kind))
        })
    };
    let accept =
        |(column, state): &(usize, R::State)| Ok::<_, Error>(*column == 0 && rule.accepts(state));
    let found = Exploration::within(context).run((0, rule.start()), successors, accept)?;
    let columns = pulsing(found.states.into_items()).map(|(column, _)| column).collect();
    let ends = found.ends.into_iter().map(|end| (end, 0)).collect();
    Ok(Cells { width, columns, arcs: found.arcs, marks, ends, legend })
}
