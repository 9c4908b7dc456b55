//! Shortest solutions by iterative deepening (IDA*; Korf, 1985).
//!
//! A path whose length and lower bound add up to more than a budget lies on no solution within that
//! budget. Budgets rise by two, since all solutions have one parity, so the first solution found is
//! a shortest. The 4x4 bounds hold for smaller areas too, where the blank has fewer moves. Time
//! grows about sixfold with each budget; memory is a few thousand paths.

use super::board::{Area, Exits, PackedBoard};
use super::pattern::{Mirrored, Patterns};
use super::{Move, beam};
use crate::machine::heartbeat::pulse_at;
use crate::machine::threads;
use crate::progress::Progress;
use crate::{Context, Result};
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A beam this wide often finds a shortest solution, which saves the last and dearest budget.
const BEAM_WIDTH: usize = 2048;
const BEAM_DEPTH: usize = 90;

/// The search is split into at least this many branches, which the threads take a batch at a time.
const BRANCHES: usize = 1 << 13;
const BRANCHES_PER_THREAD: usize = 64;

/// A shortest solution of a solvable board. Which one does not depend on the threads.
pub(super) fn solve(board: PackedBoard, area: Area, context: &Context) -> Result<Vec<Move>> {
    let search = OptimalSearch { area, patterns: Patterns::shared() };
    let root = Branch { node: Mirrored::new(board), path: Vec::new() };
    let fills_grid = area.len() == Area::GRID.len();
    let mut known = fills_grid.then(|| beam::search(board, BEAM_WIDTH, BEAM_DEPTH)).flatten();
    let mut budget = search.bound(root.node);
    loop {
        if let Some(moves) = known.take_if(|moves| moves.len() == budget) {
            return Ok(moves);
        }
        if let Some(moves) =
            context.stoppable("searching", || search.within(root.clone(), budget, context))?
        {
            return Ok(moves);
        }
        budget += 2;
    }
}

#[derive(Clone)]
struct Branch {
    node: Mirrored,
    path: Vec<Move>,
}

struct OptimalSearch {
    area: Area,
    patterns: &'static Patterns,
}

impl OptimalSearch {
    #[inline]
    fn bound(&self, node: Mirrored) -> usize {
        let [direct, mirrored] = self.patterns.bounds(node);
        direct.max(mirrored).into()
    }

    /// A solution of `budget` moves, given that there is no shorter one.
    fn within(&self, root: Branch, budget: usize, context: &Context) -> Result<Option<Vec<Move>>> {
        let branches = self.split(root, budget);
        let batch_size = BRANCHES_PER_THREAD * rayon::current_num_threads();
        let stage = format!("trying {budget} moves");
        for (done, batch) in branches.chunks(batch_size).enumerate() {
            Progress::of(context, &stage)
                .report((done * batch_size) as f64 / branches.len() as f64)?;
            // The first branch that has a solution wins, however the threads are timed.
            let first_solved = AtomicUsize::new(usize::MAX);
            let solve = |at: usize| {
                let Branch { node, path } = &batch[at];
                if at >= first_solved.load(Relaxed) {
                    return None;
                }
                let rest =
                    self.descend(*node, self.exits(*node, path), budget - path.len(), &mut 0)?;
                first_solved.fetch_min(at, Relaxed);
                Some(path.iter().copied().chain(rest.into_iter().rev()).collect())
            };
            let found = threads::map(true, batch.len(), solve).into_iter().flatten().next();
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn exits(&self, node: Mirrored, path: &[Move]) -> Exits {
        let exits = self.area.exits(node.board.blank());
        path.last().map_or(exits, |&last| exits.onward_from(last))
    }

    /// One path to each position within the budget, at the first depth that has enough of them.
    fn split(&self, root: Branch, budget: usize) -> Vec<Branch> {
        let mut layer = vec![root];
        for left in (0..budget).rev() {
            if layer.len() >= BRANCHES {
                break;
            }
            let mut seen = FxHashSet::default();
            for Branch { node, path } in std::mem::take(&mut layer) {
                for step in self.exits(node, &path) {
                    let node = node.after(step);
                    if self.bound(node) <= left && seen.insert(node.board) {
                        layer.push(Branch { node, path: [&path[..], &[step]].concat() });
                    }
                }
            }
        }
        layer
    }

    /// A solution of `budget` moves, last move first, for a node whose bound is within the budget.
    fn descend(
        &self,
        node: Mirrored,
        exits: Exits,
        budget: usize,
        visited: &mut usize,
    ) -> Option<Vec<Move>> {
        *visited += 1;
        pulse_at(*visited);
        if budget == 0 {
            return Some(Vec::new());
        }
        for step in exits.passing(|step| self.bound(node.after(step)) < budget) {
            let child = node.after(step);
            let onward = self.area.exits(child.board.blank()).onward_from(step);
            if let Some(mut moves) = self.descend(child, onward, budget - 1, visited) {
                moves.push(step);
                return Some(moves);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slide::stage::Stage;

    #[test]
    fn lengths_agree_with_the_tables_of_whole_puzzles() {
        let mut rng = fastrand::Rng::with_seed(4);
        for (rows, columns) in [(2, 2), (3, 2), (4, 2), (3, 3)] {
            let area = Area::new(rows, columns);
            for _ in 0..50 {
                let (board, mut shortest) = (PackedBoard::scrambled(&area, &mut rng), Vec::new());
                Stage::whole(rows, columns).solve(board, &mut shortest);
                let moves = solve(board, area, &Context::default()).unwrap();
                assert!(board.is_solved_by(&moves));
                assert_eq!(moves.len(), shortest.len());
            }
        }
    }
}
