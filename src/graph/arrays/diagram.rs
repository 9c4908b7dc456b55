//! Reduced ordered decision diagrams over the cells that are still to come, with marks on the edges.
//!
//! A node asks for the next cell, and has an edge for each value. Before a row it has one more, for
//! an array that ends there. No cell is skipped, so a node does not know its place and serves in
//! any row. The least mark on a node's edges is 0, and equal nodes are stored once. That makes the
//! form canonical, as in the edge-valued diagrams of Lai and Sastry.

use super::memo::{Memo, entry_bytes};
use super::tree::Outcome;
use super::watch::Watch;
use crate::graph::numbering::Numbering;
use crate::{Error, Result};
use smallvec::SmallVec;

pub(super) type Edges = SmallVec<[Edge; 5]>;

/// The two ends of every diagram: nothing may follow, and anything may.
const DEAD: u32 = u32::MAX;
const FREE: u32 = u32::MAX - 1;

/// A demand on the coming cells, and a mark that is certain whatever they are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub(super) node: u32,
    mark: u32,
}

impl Edge {
    pub(super) const FREE: Self = Self { node: FREE, mark: 0 };
    const DEAD: Self = Self { node: DEAD, mark: 0 };

    /// The edge of a rule that has been decided.
    pub(super) fn decided(outcome: Outcome) -> Self {
        outcome.map_or(Self::DEAD, |mark| Self { node: FREE, mark })
    }

    pub(super) fn outcome(self) -> Outcome {
        (self.node != DEAD).then_some(self.mark)
    }

    fn plus(self, more: u32) -> Result<Self> {
        let Some(mark) = self.outcome() else { return Ok(self) };
        let error = || Error::limit(format!("the marks of a few rows add up to over {}", u32::MAX));
        Ok(Self { mark: mark.checked_add(more).ok_or_else(error)?, ..self })
    }
}

pub(super) struct Diagrams<'a> {
    pub(super) values: usize,
    nodes: Numbering<Edges>,
    products: Memo<(u32, u32), Edge>,
    /// The memory that others hold for the same work.
    pub(super) other_bytes: usize,
    watch: Watch<'a>,
}

impl<'a> Diagrams<'a> {
    pub(super) fn new(values: usize, watch: Watch<'a>) -> Self {
        Self { values, nodes: Numbering::new(), products: Memo::new(), other_bytes: 0, watch }
    }

    /// Where a node leads if the next cell has this value.
    pub(super) fn after(&self, node: u32, value: usize) -> Edge {
        if node == FREE { Edge::FREE } else { self.nodes.items()[node as usize][value] }
    }

    /// What comes of ending the array at a node that stands before a row.
    pub(super) fn ending(&self, node: u32) -> Outcome {
        self.after(node, self.values).outcome()
    }

    /// The edge to the node that has these edges.
    pub(super) fn node(&mut self, mut edges: Edges) -> Result<Edge> {
        if self.watch.is_due() {
            self.watch.check("joining rules", 0.0, self.bytes())?;
        }
        let Some(mark) = edges.iter().filter_map(|edge| edge.outcome()).min() else {
            return Ok(Edge::DEAD);
        };
        edges.iter_mut().filter(|edge| edge.node != DEAD).for_each(|edge| edge.mark -= mark);
        let is_free = edges.iter().all(|edge| *edge == Edge::FREE);
        Ok(Edge { node: if is_free { FREE } else { self.nodes.number(edges) as u32 }, mark })
    }

    /// Both demands at once, with the sum of their marks. They must start at the same column.
    pub(super) fn product(&mut self, a: Edge, b: Edge) -> Result<Edge> {
        match (a.node.min(b.node), a.node.max(b.node)) {
            (_, DEAD) => Ok(Edge::DEAD),
            (node, FREE) => Edge { node, mark: a.mark }.plus(b.mark),
            (first, second) => self.product_of_nodes(first, second)?.plus(a.mark)?.plus(b.mark),
        }
    }

    fn product_of_nodes(&mut self, a: u32, b: u32) -> Result<Edge> {
        let vacancy = match self.products.find((a, b)) {
            Ok(known) => return Ok(known),
            Err(vacancy) => vacancy,
        };
        let mut edges = self.nodes.items()[a as usize].clone();
        for (value, edge) in edges.iter_mut().enumerate() {
            *edge = self.product(*edge, self.after(b, value))?;
        }
        let product = self.node(edges)?;
        Ok(self.products.fill(vacancy, product))
    }

    fn bytes(&self) -> usize {
        let per_node = entry_bytes::<Edges>() + self.values * size_of::<Edge>();
        self.nodes.len() * per_node + self.products.bytes() + self.other_bytes
    }
}
