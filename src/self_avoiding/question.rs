//! Walks and cycles as one question: paths from a start to a last vertex.
//!
//! A cycle of k moves is a path of k - 1 moves to a predecessor of its root.

use crate::machine::heartbeat::pulse_at;
use crate::matrix::sparse::{SparseMatrix, Values};
use std::ops::RangeInclusive;

const FAR: u32 = u32::MAX;

/// The part of a graph that the paths can use, and which paths count.
pub(super) struct PathQuestion {
    pub matrix: SparseMatrix,
    pub backward: SparseMatrix,
    pub unweighted: bool,
    pub closed: bool,
    pub starts: Vec<u32>,
    /// How many vertices can be the root of a cycle, which is the number of cycles of no moves.
    pub roots: usize,
    /// The moves of the shortest and longest paths wanted.
    pub shortest: usize,
    pub longest: usize,
    /// A bound on the bits in the product of a walk's entries.
    pub weight_bits: f64,
    /// The moves from each vertex to the nearest in `to`.
    to_end: Vec<u32>,
}

impl PathQuestion {
    pub fn new(
        matrix: &SparseMatrix,
        from: &[usize],
        to: &[usize],
        closed: bool,
        moves: &RangeInclusive<usize>,
    ) -> Self {
        let all_distances = |matrix: &SparseMatrix, sources: &[usize]| {
            let mut ball = BreadthFirstSearch::new(matrix.height());
            ball.spread(matrix, sources.iter().map(|&source| source as u32), *moves.end());
            ball.distance
        };
        let (from_start, to_end) =
            (all_distances(matrix, from), all_distances(&matrix.transposed(), to));
        let on_a_route = |&vertex: &usize| {
            let (before, after) = (from_start[vertex], to_end[vertex]);
            before != FAR && after != FAR && before as usize + after as usize <= *moves.end()
        };
        let kept: Vec<usize> = (0..matrix.height()).filter(on_a_route).collect();
        let mut place = vec![None; matrix.height()];
        for (new, &old) in kept.iter().enumerate() {
            place[old] = Some(new);
        }
        let matrix =
            matrix.mapped(kept.len(), kept.len(), |row, column| place[row].zip(place[column]));
        let is_start = |old: usize| from_start[old] == 0 && (!closed || to_end[old] == 0);
        let mut starts: Vec<u32> =
            (0..kept.len() as u32).filter(|&new| is_start(kept[new as usize])).collect();
        let roots = starts.len();
        let shortest = moves.start().saturating_sub(closed.into());
        let longest = moves.end().saturating_sub(closed.into()).min(kept.len().saturating_sub(1));
        if shortest > longest {
            starts.clear();
        }
        Self {
            backward: matrix.transposed(),
            weight_bits: entry_bits(&matrix) * (longest + usize::from(closed)) as f64,
            unweighted: matrix.is_all_ones(),
            to_end: kept.iter().map(|&old| to_end[old]).collect(),
            matrix,
            closed,
            starts,
            roots,
            shortest,
            longest,
        }
    }

    /// How a path from `root` may finish at `last`.
    #[inline]
    pub fn finish(&self, root: u32, last: u32) -> Finish {
        if !self.closed {
            return if self.to_end[last as usize] == 0 { Finish::Here } else { Finish::Never };
        }
        let found = self.matrix.columns(last as usize).binary_search(&root);
        found.map_or(Finish::Never, |at| Finish::By(self.matrix.span(last as usize).start + at))
    }
}

/// A bound on the logarithm of the largest entry.
fn entry_bits(matrix: &SparseMatrix) -> f64 {
    if matrix.is_all_ones() {
        return 0.0;
    }
    match matrix.values() {
        Values::Narrow(values) => {
            (values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(1) as f64).log2()
        }
        Values::Wide(_) => matrix.bits() as f64,
    }
}

pub(super) enum Finish {
    Never,
    Here,
    /// By this entry of the matrix, back to the root.
    By(usize),
}

/// Lower bounds on the moves from each vertex to a last one.
pub(super) struct Goal<'a> {
    question: &'a PathQuestion,
    root: Option<u32>,
    near_root: BreadthFirstSearch,
}

impl<'a> Goal<'a> {
    pub fn new(question: &'a PathQuestion) -> Self {
        let vertices = if question.closed { question.matrix.height() } else { 0 };
        Self { question, root: None, near_root: BreadthFirstSearch::new(vertices) }
    }

    /// Readies the bounds for paths from `root`, and says whether they changed.
    pub fn aim(&mut self, root: u32) -> bool {
        let PathQuestion { closed, backward, longest, .. } = self.question;
        let changed = self.root.replace(root).is_none_or(|old| *closed && old != root);
        if changed && *closed {
            let predecessors = backward.columns(root as usize).iter().copied();
            self.near_root.spread(backward, predecessors, longest / 2);
        }
        changed
    }

    #[inline]
    pub fn distance(&self, vertex: u32) -> usize {
        if self.question.closed {
            (self.near_root.distance[vertex as usize] as usize).min(self.question.longest / 2 + 1)
        } else {
            self.question.to_end[vertex as usize] as usize
        }
    }
}

/// A breadth-first search that costs only what it reaches.
struct BreadthFirstSearch {
    distance: Vec<u32>,
    reached: Vec<u32>,
}

impl BreadthFirstSearch {
    fn new(vertices: usize) -> Self {
        Self { distance: vec![FAR; vertices], reached: Vec::new() }
    }

    fn spread(&mut self, matrix: &SparseMatrix, sources: impl Iterator<Item = u32>, radius: usize) {
        for vertex in self.reached.drain(..) {
            self.distance[vertex as usize] = FAR;
        }
        sources.for_each(|source| self.reach(source, 0));
        let mut next = 0;
        while let Some(&vertex) = self.reached.get(next) {
            pulse_at(next);
            let distance = self.distance[vertex as usize];
            if distance as usize >= radius {
                break;
            }
            matrix.columns(vertex as usize).iter().for_each(|&to| self.reach(to, distance + 1));
            next += 1;
        }
    }

    fn reach(&mut self, vertex: u32, distance: u32) {
        if self.distance[vertex as usize] == FAR {
            self.distance[vertex as usize] = distance;
            self.reached.push(vertex);
        }
    }
}
