//! The changes that are made to a graph once it has been read.

use super::text::document::Conventions;
use super::text::input::STAGE;
use super::{Reading, VertexList};
use crate::{Context, Error, Graph, Rational, Result};

#[derive(Clone, Debug, Default)]
pub(super) struct Alterations {
    pub(super) without: Vec<String>,
    pub(super) without_lists: Vec<VertexList>,
    /// The vertices whose visits are marked.
    pub(super) by: Vec<String>,
    pub(super) no_loops: bool,
    pub(super) random_walk: bool,
    pub(super) chess: bool,
    pub(super) transpose: bool,
    pub(super) discount: Option<Rational>,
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
        if conventions.directed == Some(false) && !reading.graph.is_symmetric() {
            return Err(Error::input(
                "the input gives its own directions, and is not symmetric: leave out `Source::directed(false)`, \
 or pass it with a list of the edges",
            ));
        }
        // An input that gives no costs gives each arc a cost of 1, however often it is listed.
        let lacks_costs =
            conventions.preference().is_some() && !reading.graph.entries().has_costs();
        if conventions.pattern || lacks_costs {
            let graph = *reading.graph;
            *reading.graph = context.stoppable(STAGE, || Ok(graph.into_pattern()))?;
        }
        if conventions.by_weight && reading.graph.marks().is_none_or(|marks| marks.letter.is_some())
        {
            *reading.graph = reading.graph.by_weight()?;
        }
        if self.removes() {
            let rest = context.stoppable(STAGE, || self.remove(&reading.graph, context));
            *reading.graph = rest.map_err(|error| error.at("`Source::without`"))?;
        }
        if self.chess {
            *reading.graph = reading.graph.with_chess_names()?;
        }
        if self.no_loops {
            let graph = *reading.graph;
            *reading.graph = context.stoppable(STAGE, || Ok(graph.without_loops()))?;
        }
        let graph = *reading.graph;
        *reading.graph = context.stoppable(STAGE, || self.reweigh(graph))?;
        if !self.by.is_empty() {
            if reading.graph.strip().is_some() {
                return Err(Error::input(
                    "words and tilings take `Source::by` as they are made, and not afterwards",
                ));
            }
            let (mut marked, mut finder) = (Vec::new(), reading.graph.finder());
            for list in self
                .by
                .iter()
                .flat_map(|lines| lines.lines())
                .filter(|line| !line.trim().is_empty())
            {
                finder
                    .resolve(list, true, &mut |vertex| marked.push(vertex))
                    .map_err(|error| error.at("`Source::by`"))?;
            }
            *reading.graph = reading.graph.by_visits(marked)?;
        }
        if self.random_walk || self.discount.is_some() || reading.graph.strip().is_some() {
            return Ok(reading);
        }
        let is_graph = !is_typed && !conventions.expects_matrix && conventions.semiring.is_none();
        let weighted = fractional_weights(&reading.graph).filter(|_| is_graph);
        Ok(reading.warning(weighted))
    }

    fn reweigh(&self, graph: Graph) -> Result<Graph> {
        let graph = if self.transpose { graph.transposed() } else { graph };
        let graph = if self.random_walk { graph.random_walk()? } else { graph };
        self.discount.iter().try_fold(graph, Graph::discounted)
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

/// A warning if a graph's counts will not be numbers of walks.
fn fractional_weights(graph: &Graph) -> Option<String> {
    let warning = "some weights are fractions, so each count is a weighted sum, in which a walk \
                   counts as the product of its weights; `Source::pattern` counts plain walks";
    (!graph.is_of_integers()).then(|| warning.into())
}
