//! The search on small unweighted graphs, whose vertex sets are a few words.
//!
//! A branch is cut when no last vertex is within the moves left. On crowded graphs it is also cut
//! when too few vertices can still be used: one in the middle of a path must be reachable and have
//! two neighbours. The last move is counted by population count, and never made.

use super::question::{Goal, PathQuestion};
use super::{KnuthEstimate, PathSearch};
use crate::machine::heartbeat::pulse_at;
use fastrand::Rng;
use num_bigint::BigInt;
use std::ops::{BitAnd, BitOr, Not};
use std::{array, iter};

/// With fewer moves left than this, a flood fill costs more than the search that it might save.
const FLOOD_FROM: usize = 6;

/// The costs of the search, on sets of one word.
const OPERATIONS_PER_MOVE: usize = 40;
const OPERATIONS_PER_LAST_MOVE: usize = 8;
const OPERATIONS_PER_FLOODED_VERTEX: usize = 8;

/// A flood of so many operations counts as one step of a probe.
const OPERATIONS_PER_STEP: usize = 32;

#[derive(Clone, Copy, PartialEq)]
struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    const EMPTY: Self = Self([0; W]);

    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set.toggled(member as usize))
    }

    #[inline(always)]
    fn toggled(self, member: usize) -> Self {
        Self(array::from_fn(|at| self.0[at] ^ (u64::from(member / 64 == at) << (member % 64))))
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let (at, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let member = at * 64 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(member)
    }
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const W: usize> BitOr for Set<W> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl<const W: usize> Not for Set<W> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

pub(super) struct BitSearch<'a, const W: usize> {
    question: &'a PathQuestion,
    goal: Goal<'a>,
    successors: Vec<Set<W>>,
    /// Successors and predecessors.
    neighbours: Vec<Set<W>>,
    /// The vertices that may be within each number of moves of a last one.
    within: Vec<Set<W>>,
    /// Whether to flood, by moves made.
    floods: Vec<bool>,
}

impl<'a, const W: usize> BitSearch<'a, W> {
    pub fn new(question: &'a PathQuestion) -> Self {
        let vertices = 0..question.matrix.height();
        let successors: Vec<_> =
            vertices.clone().map(|at| Set::of(question.matrix.columns(at).to_vec())).collect();
        let either_way = |at: usize| {
            let predecessors = Set::of(question.backward.columns(at).to_vec());
            (successors[at] | predecessors) & !Set::EMPTY.toggled(at)
        };
        let neighbours = vertices.map(either_way).collect();
        let goal = Goal::new(question);
        Self { question, goal, successors, neighbours, within: Vec::new(), floods: Vec::new() }
    }

    /// Readies the search, and gives the head of the path, the vertices off it, and its moves.
    fn enter(&mut self, path: &[u32]) -> (usize, Set<W>, usize) {
        if self.goal.aim(path[0]) {
            let PathQuestion { shortest, longest, .. } = *self.question;
            let vertices = self.successors.len();
            let near =
                |moves| Set::of((0..vertices as u32).filter(|&at| self.goal.distance(at) <= moves));
            self.within = (0..=longest).map(near).collect();
            // A flood pays where paths must take two thirds of the vertices that are left. If at most
            // a quarter of the vertices are last ones, that is judged by the longest paths.
            let few_ends = 4 * self.within[0].len() <= vertices;
            let pays = |made: usize| {
                let needed = if few_ends { longest } else { shortest }.saturating_sub(made);
                longest - made >= FLOOD_FROM && 3 * needed >= 2 * (vertices - made)
            };
            self.floods = (0..=longest).map(pays).collect();
        }
        (path[path.len() - 1] as usize, !Set::of(path.iter().copied()), path.len() - 1)
    }

    /// The moves from `head` that may lead to a path that counts.
    #[inline(always)]
    fn choices(&self, head: usize, free: Set<W>, made: usize) -> Set<W> {
        let left = self.question.longest - made;
        if left == 0 || (self.floods[made] && !self.has_room(head, free, made)) {
            return Set::EMPTY;
        }
        self.successors[head] & free & self.within[left - 1]
    }

    /// Whether a flood fill from `head` reaches a last vertex, and enough usable vertices on the
    /// way.
    #[inline(always)]
    fn has_room(&self, head: usize, free: Set<W>, made: usize) -> bool {
        let (mut once, mut twice) = (self.neighbours[head], Set::EMPTY);
        let (mut reached, mut wave) = (Set::EMPTY, self.successors[head] & free);
        while wave != Set::EMPTY {
            reached = reached | wave;
            let mut next = Set::EMPTY;
            while let Some(vertex) = wave.pop() {
                twice = twice | (once & self.neighbours[vertex]);
                once = once | self.neighbours[vertex];
                next = next | self.successors[vertex];
            }
            wave = next & free & !reached;
        }
        let ends = reached & self.within[0];
        let usable = (reached & twice).len() + usize::from(ends & !twice != Set::EMPTY);
        ends != Set::EMPTY && made + usable >= self.question.shortest
    }

    /// Adds to `counts`, by moves, the paths that go on from `head`.
    #[inline(always)]
    fn descend(&self, head: usize, free: Set<W>, made: usize, counts: &mut [u64]) {
        let (ends, longest) = (self.within[0], self.question.longest);
        let (mut free, mut made, mut stack) = (free, made, Vec::new());
        let mut untried = self.choices(head, free, made);
        counts[made + 1] += (untried & ends).len() as u64;
        for turn in 0.. {
            pulse_at(turn);
            if made + 2 == longest {
                let (mut last_moves, free_ends) = (0, free & ends);
                while let Some(next) = untried.pop() {
                    last_moves +=
                        (self.successors[next] & free_ends.toggled(next) & free_ends).len();
                }
                counts[longest] += last_moves as u64;
            }
            if let Some(next) = untried.pop() {
                stack.push((untried, free));
                (free, made) = (free.toggled(next), made + 1);
                untried = self.choices(next, free, made);
                counts[made + 1] += (untried & ends).len() as u64;
            } else {
                let Some(above) = stack.pop() else { return };
                ((untried, free), made) = (above, made - 1);
            }
        }
    }
}

impl<const W: usize> PathSearch for BitSearch<'_, W> {
    fn count(&mut self, path: &[u32]) -> Vec<BigInt> {
        let (head, free, made) = self.enter(path);
        let mut counts = vec![0; self.question.longest + 2];
        counts[made] = u64::from(self.goal.distance(head as u32) == 0);
        crate::machine::simd::vectorize(
            #[inline(always)]
            || self.descend(head, free, made, &mut counts),
        );
        counts[made..].iter().map(|&count| count.into()).collect()
    }

    fn probe(&mut self, path: &[u32], rng: &mut Rng) -> KnuthEstimate {
        let (mut head, mut free, first) = self.enter(path);
        let (mut estimate, mut width) =
            (KnuthEstimate { steps: 1, ..KnuthEstimate::default() }, 1.0);
        for made in first..self.question.longest {
            let flooded = if self.floods[made] { self.successors.len() - made } else { 0 };
            let flood = OPERATIONS_PER_FLOODED_VERTEX * flooded;
            let is_last = made + 1 == self.question.longest;
            let visit = if is_last { OPERATIONS_PER_LAST_MOVE } else { OPERATIONS_PER_MOVE };
            estimate.operations += width * (visit + flood) as f64 * (W as f64).sqrt();
            estimate.steps += 1 + flood / OPERATIONS_PER_STEP;
            let mut choices = self.choices(head, free, made);
            let count = choices.len();
            let Some(next) = iter::from_fn(|| choices.pop()).nth(rng.usize(..count.max(1))) else {
                break;
            };
            (head, free, width) = (next, free.toggled(next), width * count as f64);
            estimate.paths += width;
        }
        estimate
    }
}
