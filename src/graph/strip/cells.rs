//! A strip as an automaton that fills one cell with each arc, and the graph that counts its paths.

use super::Pace;
use super::layers::{Layers, leading_to};
use crate::graph::Graph;
use crate::graph::explore::Arc;
use crate::graph::marks::{MarkedArc, Marks};
use crate::graph::spelling::Spelling;
use crate::machine::heartbeat::pulsing;
use crate::matrix::limits::admit_within;
use crate::{Context, Error, Rational, Result};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// What the arcs of an automaton put in their cells.
pub(crate) struct Legend {
    /// For each tag, the symbols that an arc stands for, each with its weight.
    pub(crate) kinds: Vec<Vec<(u32, Rational)>>,
    pub(crate) spelling: Spelling,
    pub(crate) has_marks: bool,
}

/// The start is state 0.
pub(crate) struct Cells {
    pub(crate) width: usize,
    /// The column of each state's next cell.
    pub(crate) columns: Vec<usize>,
    /// They are in the order of the states that they leave. A tag is a place in the legend's kinds.
    pub(crate) arcs: Vec<Arc>,
    /// The mark of each arc, if the legend has marks.
    pub(crate) marks: Vec<u32>,
    /// The states at which the strip may end, and the mark that each adds.
    pub(crate) ends: Vec<(usize, u32)>,
    pub(crate) legend: Legend,
}

impl Cells {
    pub(in crate::graph) fn into_graph(mut self, pace: Pace, context: &Context) -> Result<Graph> {
        let total = |kind: &Vec<(u32, Rational)>| kind.iter().map(|symbol| &symbol.1).sum();
        let weights: Vec<Rational> = self.legend.kinds.iter().map(total).collect();
        let ends = Vec::from_iter(self.ends.iter().map(|end| end.0));
        let as_ways =
            |weight: &Rational| weight.is_integer().then(|| weight.numer().to_u32()).flatten();
        let ways: Option<Vec<u32>> = weights.iter().map(as_ways).collect();
        let Some(ways) = ways.filter(|_| !self.legend.has_marks) else {
            return self.weighted_graph(&weights, &ends, pace, context);
        };
        pulsing(&mut self.arcs).for_each(|arc| arc.tag = ways[arc.tag as usize]);
        let layers = Layers::of(self.width, &self.columns, &self.arcs, &ends, context)?;
        drop(self);
        match pace {
            Pace::Fastest => layers.fused_where_it_pays(context),
            Pace::WholeRows => layers.fused_into_one(context),
        }
        .map(Layers::into_graph)
    }

    /// The graph where arcs have marks, or weights that are no small numbers of ways.
    fn weighted_graph(
        &self,
        weights: &[Rational],
        ends: &[usize],
        pace: Pace,
        context: &Context,
    ) -> Result<Graph> {
        /// An arc with its fraction and its mark, and its place in the map that adds them up.
        const BYTES_PER_ARC: f64 = 200.0;
        let admit = |states: usize, arcs: usize| {
            admit_within(states as f64, arcs as f64, BYTES_PER_ARC * arcs as f64, context)
        };
        let is_useful = leading_to(ends, self.columns.len(), &self.arcs);
        admit(self.columns.len(), self.arcs.len())?;
        let mut leaving = vec![Vec::new(); self.columns.len()];
        for (at, arc) in
            pulsing(self.arcs.iter().enumerate()).filter(|(_, arc)| is_useful[arc.to as usize])
        {
            let mark = self.marks.get(at).copied().unwrap_or(0);
            leaving[arc.from as usize].push((arc.to as usize, mark, &weights[arc.tag as usize]));
        }
        let cells_per_arc = if pace == Pace::WholeRows { self.width } else { 1 };
        let is_kept = |&state: &usize| {
            state == 0 || (is_useful[state] && self.columns[state].is_multiple_of(cells_per_arc))
        };
        let kept = Vec::from_iter((0..self.columns.len()).filter(is_kept));
        let place =
            |state: usize| kept.binary_search(&state).expect("an arc leads to a kept state");
        let mut marks = Marks { last: vec![0; kept.len()], ..Marks::default() };
        for (from, &state) in kept.iter().enumerate() {
            let mut reached = BTreeMap::from([((state, 0u32), Rational::from_integer(1.into()))]);
            for _ in 0..cells_per_arc {
                for ((state, so_far), product) in pulsing(std::mem::take(&mut reached)) {
                    for &(to, mark, weight) in &leaving[state] {
                        let sum = so_far.checked_add(mark).ok_or_else(|| {
                            Error::limit("the marks of one row add up to 2^32 or more")
                        })?;
                        *reached.entry((to, sum)).or_default() += &product * weight;
                    }
                }
            }
            marks.arcs.extend(reached.into_iter().map(|((to, mark), weight)| MarkedArc {
                from,
                to: place(to),
                weight,
                mark,
            }));
            if cells_per_arc > 1 {
                admit(kept.len(), marks.arcs.len())?;
            }
        }
        self.ends.iter().for_each(|&(end, mark)| marks.last[place(end)] = mark);
        let graph = if self.legend.has_marks {
            Graph::from_marks(kept.len(), marks)?
        } else {
            Graph::from_sparse(marks.totals(kept.len())?)
        };
        Ok(graph.starting_at_zero(
            ends.iter().map(|&end| place(end)).collect(),
            self.width / cells_per_arc,
        ))
    }
}
