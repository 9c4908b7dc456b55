//! The changes that are made to a graph once it has been read, and the warnings about its fractions.

use super::document::Conventions;
use super::input::STAGE;
use super::{Reading, VertexList};
use crate::number::excerpt;
use crate::rational::lowest_terms;
use crate::{Context, Graph, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed};

/// A row whose sum is within 1/40 of 1 looks like rounded probabilities, as six times 0.17 does.
const NEARLY: u32 = 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Alterations {
    pub(super) without: Vec<String>,
    pub(super) without_lists: Vec<VertexList>,
    pub(super) random_walk: bool,
}

impl Alterations {
    pub(super) fn removes(&self) -> bool {
        !(self.without.is_empty() && self.without_lists.is_empty())
    }

    /// Whoever has just typed a matrix knows that it has fractions, and is not told so.
    pub(super) fn apply(
        &self,
        mut reading: Reading,
        conventions: &Conventions,
        is_typed: bool,
    ) -> Result<Reading> {
        let context = &conventions.context;
        if conventions.pattern {
            let graph = *reading.graph;
            *reading.graph = context.stoppable(STAGE, || Ok(graph.into_pattern()))?;
        }
        if self.removes() {
            let rest = context.stoppable(STAGE, || self.remove(&reading.graph, context));
            *reading.graph = rest.map_err(|error| error.at("`Source::without`"))?;
        }
        if self.random_walk {
            let graph = *reading.graph;
            *reading.graph = context.stoppable(STAGE, || graph.random_walk())?;
            return Ok(reading);
        }
        let is_graph = !is_typed && !conventions.expects_matrix;
        let weighted = fractional_weights(&reading.graph).filter(|_| is_graph);
        let rounded = rounded_probabilities(&reading.graph);
        Ok(reading.warning(weighted).warning(rounded))
    }

    fn remove(&self, graph: &Graph, context: &Context) -> Result<Graph> {
        let (mut gone, mut finder) = (Vec::new(), graph.finder());
        for labels in &self.without {
            finder.resolve(labels, false, &mut |vertex| gone.push(vertex))?;
        }
        for list in &self.without_lists {
            gone.extend(list.vertices(graph, false, context)?);
        }
        graph.without_indices(gone)
    }
}

/// A warning if every row adds up to nearly 1, and some row not exactly.
fn rounded_probabilities(graph: &Graph) -> Option<String> {
    let (matrix, one, mut first_inexact) = (graph.matrix(), graph.denominator(), None);
    if one.is_one() {
        return None;
    }
    for row in 0..matrix.height() {
        let sum: BigInt = matrix.span(row).map(|entry| matrix.value(entry)).sum();
        if (&sum - one).abs() * NEARLY > *one {
            return None;
        }
        first_inexact = first_inexact.or((sum != *one).then_some((row, sum)));
    }
    let (row, sum) = first_inexact?;
    let (label, sum) = (graph.label(row), lowest_terms(sum, one.clone()).to_string());
    Some(format!(
        "every row adds up to nearly 1, but the row {:?} adds up to {}, and the entries are taken \
         exactly as typed; write fractions such as 1/3, or let `Source::random_walk` divide each \
         row by its sum",
        excerpt(&label),
        excerpt(&sum)
    ))
}

/// A warning if a graph's counts will not be numbers of walks.
fn fractional_weights(graph: &Graph) -> Option<String> {
    let warning = "some weights are fractions, so each count is a weighted sum, in which a walk \
                   counts as the product of its weights; `Source::pattern` counts plain walks";
    (!graph.denominator().is_one()).then(|| warning.into())
}
