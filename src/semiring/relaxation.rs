//! Shortest walks of any length, by Bellman, Ford and Moore's queue.
//!
//! Each node remembers the arc that last improved it. A cycle of such arcs has a negative cost, and if
//! a negative cycle can be reached, such a cycle appears. So they are looked for every so often.

use super::Dioid;
use super::steps::Arcs;
use crate::machine::heartbeat::pulse;
use crate::matrix::sparse::SparseMatrix;
use std::collections::VecDeque;

const NO_PARENT: usize = usize::MAX;

/// The vertices of a cycle, each with the entry of the arc that leaves it.
pub(super) type Cycle = Vec<(usize, usize)>;

/// A search on nodes that are a vertex and a number of moves modulo `layers`.
pub(super) struct Relaxation<'a, T> {
    successors: &'a Arcs<T>,
    layers: usize,
    /// The vertices that walks may use.
    pub(super) is_open: Vec<bool>,
    pub(super) costs: Vec<T>,
    /// The moves of a walk that has that cost.
    pub(super) lengths: Vec<u64>,
    /// The node and the entry that last improved each node.
    parents: Vec<(usize, usize)>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl<'a, T: Dioid> Relaxation<'a, T> {
    pub(super) fn new(successors: &'a Arcs<T>, is_open: &[bool], layers: usize) -> Self {
        let nodes = is_open.len() * layers;
        Self {
            successors,
            layers,
            is_open: is_open.to_vec(),
            costs: vec![T::NO_WALK; nodes],
            lengths: vec![0; nodes],
            parents: vec![(NO_PARENT, 0); nodes],
            queue: VecDeque::new(),
            is_queued: vec![false; nodes],
        }
    }

    /// Walks of no moves, with these costs.
    pub(super) fn starting_with(mut self, state: &[T]) -> Self {
        for (vertex, cost) in state.iter().enumerate() {
            self.offer(vertex, 0, cost.clone(), 0);
        }
        self
    }

    pub(super) fn node(&self, vertex: usize, layer: usize) -> usize {
        vertex * self.layers + layer
    }

    /// Takes a walk of this cost and length, if it is the best so far.
    #[inline]
    pub(super) fn offer(&mut self, vertex: usize, layer: usize, cost: T, length: u64) -> bool {
        let node = self.node(vertex, layer);
        let is_better = cost.is_better(&self.costs[node]) && self.is_open[vertex];
        if is_better {
            (self.costs[node], self.lengths[node]) = (cost, length);
            if !std::mem::replace(&mut self.is_queued[node], true) {
                self.queue.push_back(node);
            }
        }
        is_better
    }

    /// Improves the costs until they are the least, or else until it has some negative cycles to give.
    pub(super) fn run(&mut self) -> Vec<Cycle> {
        let (arcs, mut improvements, mut work) = (self.successors, 0, 0);
        while let Some(node) = self.queue.pop_front() {
            self.is_queued[node] = false;
            let (tail, layer) = (node / self.layers, (node + 1) % self.layers);
            if !self.is_open[tail] {
                continue;
            }
            let (cost, length) = (self.costs[node].clone(), self.lengths[node] + 1);
            for (head, entry) in arcs.places.row(tail) {
                if self.offer(head, layer, cost.then(&arcs.costs[entry]), length) {
                    self.parents[head * self.layers + layer] = (node, entry);
                    improvements += 1;
                }
            }
            pulse(work..work + arcs.places.span(tail).len());
            work += arcs.places.span(tail).len();
            // Layers are used only where no cycle is negative.
            if self.layers == 1 && improvements >= self.costs.len() {
                improvements = 0;
                let cycles = self.cycles_of_parents();
                if !cycles.is_empty() {
                    return cycles;
                }
            }
        }
        Vec::new()
    }

    fn cycles_of_parents(&self) -> Vec<Cycle> {
        let (mut reached_from, mut cycles) = (vec![NO_PARENT; self.parents.len()], Vec::new());
        for start in (0..self.parents.len()).filter(|&start| self.is_open[start]) {
            let mut vertex = start;
            while vertex != NO_PARENT && reached_from[vertex] == NO_PARENT {
                reached_from[vertex] = start;
                vertex = self.parents[vertex].0;
            }
            if vertex != NO_PARENT && reached_from[vertex] == start {
                let earlier =
                    |&(tail, _): &(usize, usize)| (tail != vertex).then(|| self.parents[tail]);
                cycles.push(std::iter::successors(Some(self.parents[vertex]), earlier).collect());
            }
        }
        cycles
    }
}

/// Closes the open vertices that these lead to, themselves included.
pub(super) fn close_from(arcs: &SparseMatrix, mut waiting: Vec<usize>, is_open: &mut [bool]) {
    while let Some(vertex) = waiting.pop() {
        if std::mem::replace(&mut is_open[vertex], false) {
            arcs.pulse(vertex);
            waiting.extend(arcs.row(vertex).map(|arc| arc.0).filter(|&next| is_open[next]));
        }
    }
}

/// The best over walks of any length, and whether each is bounded. If not, its cost says nothing.
pub(crate) fn shortest<T: Dioid>(successors: &Arcs<T>, state: &[T]) -> (Vec<T>, Vec<bool>) {
    let mut search = Relaxation::new(successors, &vec![true; state.len()], 1).starting_with(state);
    loop {
        let on_cycles = Vec::from_iter(search.run().into_iter().map(|cycle| cycle[0].0));
        if on_cycles.is_empty() {
            return (search.costs, search.is_open);
        }
        close_from(&successors.places, on_cycles, &mut search.is_open);
    }
}
