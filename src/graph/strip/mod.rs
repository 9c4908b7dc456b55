//! The transfer matrix of a strip that is filled one cell at a time, row after row.
//!
//! A state and its column are a vertex, so the vertices fall into a layer for each column, and a
//! move leads from each layer to the next. A whole row at once would need exponentially more arcs.

mod bits;
mod layers;
pub(super) mod typed;

pub(super) use bits::Bits;

use super::Graph;
use super::explore::{Arc, Exploration};
use crate::machine::heartbeat::pulsing;
use crate::{Context, Error, Result};
use layers::Layers;
use smallvec::SmallVec;
use std::hash::Hash;

/// A state has a bit or more for each column, so wider strips are out of reach.
const MAX_WIDTH: usize = 10_000;

/// The states that one cell leads to, each with its number of ways.
pub(super) type Successors<S> = SmallVec<[(S, u32); 4]>;

/// The rule by which a strip is filled.
pub(super) trait Rule {
    /// What must be remembered of the filled cells in order to fill the rest.
    type State: Hash + Ord;

    fn start(&self) -> Self::State;

    fn successors(&self, state: &Self::State, column: usize) -> Successors<Self::State>;

    /// Whether the strip may end here, between two rows.
    fn accepts(&self, state: &Self::State) -> bool;

    /// A state between two rows as a mirror shows it, if the rule looks the same in a mirror.
    fn mirrored(&self, state: &Self::State) -> Option<Self::State>;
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

/// The graph whose walks of n rows are the ways to fill n rows by `rule`.
pub(super) fn graph<R: Rule>(
    rule: &R,
    width: usize,
    pace: Pace,
    context: &Context,
) -> Result<Graph> {
    let successors = |(column, state): &(usize, R::State)| {
        let next_column = (column + 1) % width;
        rule.successors(state, *column).into_iter().map(move |(mut next, ways)| {
            // A state and its mirror image have as many completions, so one stands for both.
            if next_column == 0
                && let Some(image) = rule.mirrored(&next)
            {
                next = next.min(image);
            }
            Ok(((next_column, next), ways))
        })
    };
    let accept =
        |(column, state): &(usize, R::State)| Ok::<_, Error>(*column == 0 && rule.accepts(state));
    context.stoppable("exploring", || {
        let found = Exploration::within(context).run((0, rule.start()), successors, accept)?;
        let columns: Vec<usize> =
            pulsing(found.states.into_items()).map(|(column, _)| column).collect();
        graph_of_cells(width, &columns, found.arcs, &found.ends, pace, context)
    })
}

/// The same, from arcs that each fill one cell. `columns` has that of each state's next cell.
pub(super) fn graph_of_cells(
    width: usize,
    columns: &[usize],
    arcs: Vec<Arc>,
    ends: &[usize],
    pace: Pace,
    context: &Context,
) -> Result<Graph> {
    let layers = Layers::of(width, columns, &arcs, ends, context)?;
    drop(arcs);
    match pace {
        Pace::Fastest => layers.fused_where_it_pays(context),
        Pace::WholeRows => layers.fused_into_one(context),
    }
    .map(Layers::into_graph)
}
