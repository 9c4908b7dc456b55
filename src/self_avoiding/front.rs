//! The first moves, made breadth first to find tasks for the threads and to merge those alike.

use super::question::{Finish, PathQuestion};
use super::shape::Shapes;
use crate::machine::heartbeat::{beat, pulsing};
use num_bigint::BigInt;
use num_traits::One;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::collections::hash_map::Entry;

/// A path that stands for `weight` paths, all of which can be continued in the same ways.
pub(super) struct Prefix {
    /// Most are short, and a large graph has millions.
    pub path: SmallVec<[u32; 4]>,
    pub weight: BigInt,
}

/// Prefixes of one length, which together stand for all paths of that length.
pub(super) struct Front {
    pub prefixes: Vec<Prefix>,
    /// The count for each number of moves below theirs.
    pub shorter: Vec<BigInt>,
}

impl Front {
    pub fn at_starts(question: &PathQuestion) -> Self {
        let start = |&vertex: &u32| Prefix { path: smallvec![vertex], weight: BigInt::one() };
        Self { prefixes: pulsing(&question.starts).map(start).collect(), shorter: Vec::new() }
    }

    /// Lengthens the prefixes for as long as that saves time in a search of about so many
    /// operations.
    pub fn grow(&mut self, question: &PathQuestion, operations: f64) {
        /// Merging may take this share of the operations, up to a most.
        const MERGING_SHARE: f64 = 1.0 / 16.0;
        const MOST_MERGING: f64 = 8e8;
        /// A task of this size repays handing it to a thread.
        const OPERATIONS_PER_TASK: f64 = 2e6;
        const MOST_TASKS: f64 = 3e4;
        const MOST_VERTICES_COPIED: usize = 1 << 23;
        /// What a prefix takes beside its path, counted in vertices.
        const PREFIX_OVERHEAD: usize = 16;
        let mut shapes = Shapes::new(question, (MERGING_SHARE * operations).min(MOST_MERGING));
        let (tasks, mut copied) = ((operations / OPERATIONS_PER_TASK).min(MOST_TASKS) as usize, 0);
        loop {
            let merged = self.merge(&mut shapes);
            let moves = |prefix: &Prefix| question.matrix.span(prefix.head() as usize).len();
            copied += self.prefixes.iter().map(moves).sum::<usize>()
                * (self.shorter.len() + PREFIX_OVERHEAD);
            let wanted = merged || self.prefixes.len() < tasks;
            if !wanted || copied > MOST_VERTICES_COPIED || self.shorter.len() >= question.longest {
                break;
            }
            self.advance(question);
        }
        // Neighbouring tasks are of like size, which would mislead the estimate of the time left.
        if !question.closed {
            fastrand::Rng::with_seed(0).shuffle(&mut self.prefixes);
        }
    }

    /// Merges prefixes of one shape, and says whether there was time to look at them all.
    fn merge(&mut self, shapes: &mut Shapes) -> bool {
        let (mut places, mut complete) = (FxHashMap::<_, usize>::default(), true);
        for prefix in std::mem::take(&mut self.prefixes) {
            beat();
            match shapes.of(&prefix.path).map(|shape| places.entry(shape)) {
                Some(Entry::Occupied(place)) => {
                    self.prefixes[*place.get()].weight += prefix.weight;
                    continue;
                }
                Some(Entry::Vacant(place)) => drop(place.insert(self.prefixes.len())),
                None => complete = false,
            }
            self.prefixes.push(prefix);
        }
        complete && !self.prefixes.is_empty()
    }

    fn advance(&mut self, question: &PathQuestion) {
        let (matrix, mut count) = (&question.matrix, BigInt::ZERO);
        for prefix in pulsing(std::mem::take(&mut self.prefixes)) {
            match question.finish(prefix.path[0], prefix.head()) {
                Finish::Never => {}
                Finish::Here => count += &prefix.weight,
                Finish::By(entry) => count += &prefix.weight * matrix.value(entry),
            }
            for (next, entry) in matrix.row(prefix.head() as usize) {
                if !prefix.path.contains(&(next as u32)) {
                    let path = prefix.path.iter().copied().chain([next as u32]).collect();
                    self.prefixes
                        .push(Prefix { path, weight: &prefix.weight * matrix.value(entry) });
                }
            }
        }
        self.shorter.push(count);
    }
}

impl Prefix {
    fn head(&self) -> u32 {
        self.path[self.path.len() - 1]
    }
}
