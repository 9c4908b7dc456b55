//! The search on graphs of any size and with any entries.
//!
//! A branch is cut when no last vertex is within the moves left. The stack is explicit, since a
//! path may have millions of moves.

use super::question::{Finish, Goal, PathQuestion};
use super::{KnuthEstimate, PathSearch};
use crate::machine::heartbeat::{pulse_at, pulsing};
use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::ops::{AddAssign, Mul};

/// The cost of a move, and what a product of long integers adds to it.
const OPERATIONS_PER_MOVE: f64 = 30.0;
const OPERATIONS_PER_LONG_PRODUCT: f64 = 80.0;
const BITS_PER_OPERATION: f64 = 16.0;

/// The cost of looking at a vertex, and at each arc that leaves it.
const OPERATIONS_PER_VERTEX: f64 = 2.0;
const OPERATIONS_PER_ARC: f64 = 4.0;

/// The search with products held in `T`, which the caller knows to be wide enough.
pub(super) struct ListSearch<'a, T> {
    question: &'a PathQuestion,
    goal: Goal<'a>,
    entries: Vec<T>,
    on_path: Vec<bool>,
}

impl<'a, T: TryFrom<BigInt>> ListSearch<'a, T> {
    pub fn new(question: &'a PathQuestion) -> Self {
        let matrix = &question.matrix;
        // An entry too wide for `T` can only be there if no move is to be made.
        let entries =
            pulsing(0..matrix.len()).map_while(|at| matrix.value(at).try_into().ok()).collect();
        Self { question, goal: Goal::new(question), entries, on_path: vec![false; matrix.height()] }
    }

    fn mark(&mut self, path: &[u32], on_path: bool) {
        path.iter().for_each(|&vertex| self.on_path[vertex as usize] = on_path);
    }

    /// Whether move number `made` may go to `vertex`.
    #[inline]
    fn is_open(&self, vertex: u32, made: usize) -> bool {
        !self.on_path[vertex as usize] && made + self.goal.distance(vertex) <= self.question.longest
    }
}

impl<T> PathSearch for ListSearch<'_, T>
where
    T: Clone + Zero + One + TryFrom<BigInt> + Into<BigInt> + for<'b> AddAssign<&'b T>,
    for<'b> &'b T: Mul<&'b T, Output = T>,
{
    fn count(&mut self, path: &[u32]) -> Vec<BigInt> {
        let (question, root, first) = (self.question, path[0], path.len() - 1);
        self.goal.aim(root);
        self.mark(path, true);
        let (mut counts, mut stack) = (Vec::new(), Vec::new());
        let mut arrival = Some((path[first], T::one()));
        for turn in 0.. {
            pulse_at(turn);
            if let Some((vertex, weight)) = arrival.take() {
                if counts.len() == stack.len() {
                    counts.push(T::zero());
                }
                match question.finish(root, vertex) {
                    Finish::Never => {}
                    Finish::Here => counts[stack.len()] += &weight,
                    Finish::By(entry) => counts[stack.len()] += &(&weight * &self.entries[entry]),
                }
                let left = question.longest - first - stack.len();
                self.on_path[vertex as usize] = left > 0;
                if left == 1 && !question.closed {
                    // Every open move finishes, so the last one is added up and never made.
                    let mut last_moves = T::zero();
                    for (next, entry) in question.matrix.row(vertex as usize) {
                        if self.is_open(next as u32, question.longest) {
                            last_moves += &self.entries[entry];
                        }
                    }
                    counts.resize(stack.len() + 2, T::zero());
                    counts[stack.len() + 1] += &(&weight * &last_moves);
                    self.on_path[vertex as usize] = false;
                } else if left > 0 {
                    stack.push((vertex, weight, question.matrix.row(vertex as usize)));
                }
            }
            let made = first + stack.len();
            let Some((vertex, weight, untried)) = stack.last_mut() else { break };
            match untried.find(|&(next, _)| self.is_open(next as u32, made)) {
                Some((next, entry)) => {
                    arrival = Some((next as u32, &*weight * &self.entries[entry]))
                }
                None => {
                    self.on_path[*vertex as usize] = false;
                    stack.pop();
                }
            }
        }
        self.mark(path, false);
        counts.into_iter().map(Into::into).collect()
    }

    fn probe(&mut self, path: &[u32], rng: &mut Rng) -> KnuthEstimate {
        let question = self.question;
        self.goal.aim(path[0]);
        self.mark(path, true);
        let is_long = size_of::<T>() > size_of::<i128>();
        let long_product = OPERATIONS_PER_LONG_PRODUCT + question.weight_bits / BITS_PER_OPERATION;
        let visit = OPERATIONS_PER_MOVE + if is_long { long_product } else { 0.0 };
        let (mut path, mut choices) = (path.to_vec(), Vec::new());
        let (mut estimate, mut width) =
            (KnuthEstimate { steps: 1, ..KnuthEstimate::default() }, 1.0);
        while path.len() <= question.longest {
            let successors = question.matrix.columns(path[path.len() - 1] as usize);
            choices.clear();
            choices.extend(successors.iter().filter(|&&next| self.is_open(next, path.len())));
            let is_added_up = path.len() == question.longest && !question.closed;
            let visits = if is_added_up { 0 } else { choices.len() };
            let cost = visit * visits as f64 + OPERATIONS_PER_ARC * successors.len() as f64;
            estimate.operations += width * (OPERATIONS_PER_VERTEX + cost);
            estimate.steps += successors.len();
            let Some(&next) = rng.choice(&choices) else { break };
            self.mark(&[next], true);
            path.push(next);
            width *= choices.len() as f64;
            estimate.paths += width;
        }
        self.mark(&path, false);
        estimate
    }
}
