//! Exact distance tables, each of which takes a few tiles home in the fewest moves.
//!
//! A breadth-first search from the goal records the distance of every placement of those tiles and
//! the blank. Any other placement then has a neighbour that is one nearer, so a solution costs a
//! few look-ups a move. A table for k tiles on c cells takes c!/(c-k-1)! bytes.

use super::board::{Area, PackedBoard};
use super::{Move, lazy::get_or_build};
use crate::machine::threads;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The most cells of a puzzle that one table solves whole.
pub(super) const WHOLE_CELLS: usize = 9;

const UNSEEN: u8 = u8::MAX;
const BOARDS_PER_TASK: usize = 512;

/// The distances of some tiles from home, for a blank that stays within an area.
#[derive(Debug)]
pub(super) struct Stage {
    area: Area,
    /// The blank, then the tiles.
    tracked: Vec<u8>,
    /// For each cell, in four bits, how many of the area's cells come before it.
    cell_ranks: u64,
    distances: Vec<u8>,
}

impl Stage {
    /// Solves a puzzle of at most [`WHOLE_CELLS`] cells, with no more columns than rows.
    pub(super) fn whole(rows: usize, columns: usize) -> &'static Self {
        static BY_CELLS: [OnceLock<Stage>; WHOLE_CELLS + 1] = [const { OnceLock::new() }; _];
        get_or_build(&BY_CELLS[rows * columns], || {
            let area = Area::new(rows, columns);
            // Parity puts the last two tiles in place.
            let tiles: Vec<u8> = area.cells().take(area.len() - 2).skip(1).collect();
            Self::build(area, &tiles, vec![PackedBoard::SOLVED])
        })
    }

    /// Fills the last row of a 3x2 area.
    pub(super) fn last_pair() -> &'static Self {
        static STAGE: OnceLock<Stage> = OnceLock::new();
        get_or_build(&STAGE, || Self::placing(Area::new(3, 2), &[8, 9]))
    }

    /// A stage that may leave the blank anywhere.
    fn placing(area: Area, tiles: &[u8]) -> Self {
        let blanks = area.cells().filter(|cell| !tiles.contains(cell));
        Self::build(area, tiles, blanks.map(|cell| PackedBoard::SOLVED.swapped(0, cell)).collect())
    }

    fn build(area: Area, tiles: &[u8], goals: Vec<PackedBoard>) -> Self {
        let tracked = [&[0], tiles].concat();
        let size: usize = (0..tracked.len()).map(|placed| area.len() - placed).product();
        let cell_ranks = area.cells().zip(0..).map(|(cell, rank): (u8, u64)| rank << (4 * cell));
        let stage = Self { area, tracked, cell_ranks: cell_ranks.sum(), distances: Vec::new() };

        let distances: Vec<AtomicU8> = (0..size).map(|_| AtomicU8::new(UNSEEN)).collect();
        let claim = |board: PackedBoard, distance: u8| {
            let entry = &distances[stage.rank(board)];
            entry.load(Relaxed) == UNSEEN && entry.swap(distance, Relaxed) == UNSEEN
        };
        let (mut layer, mut distance) = (goals, 0);
        layer.retain(|&goal| claim(goal, 0));
        while !layer.is_empty() {
            distance += 1;
            let neighbours =
                |board: PackedBoard| area.exits(board.blank()).map(move |m| board.after(m));
            let parts = Vec::from_iter(layer.chunks(BOARDS_PER_TASK));
            let unseen = |part: usize| {
                let boards = parts[part].iter().copied().flat_map(neighbours);
                Vec::from_iter(boards.filter(|&board| claim(board, distance)))
            };
            layer = threads::map(true, parts.len(), unseen).concat();
        }
        Self { distances: distances.into_iter().map(AtomicU8::into_inner).collect(), ..stage }
    }

    /// Numbers placements without gaps: each tile's digit is its rank among the cells still free.
    #[inline]
    fn rank(&self, board: PackedBoard) -> usize {
        const LATER_CELLS: u64 = 0x1111_1111_1111_1110;
        let (mut rank, mut taken_before) = (0, 0u64);
        for (placed, &tile) in self.tracked.iter().enumerate() {
            let shift = 4 * board.cell_of(tile);
            let digit = (self.cell_ranks >> shift & 15) - (taken_before >> shift & 15);
            rank = rank * (self.area.len() - placed) + digit as usize;
            taken_before += LATER_CELLS << shift;
        }
        rank
    }

    /// Appends the fewest moves that reach the goal, and gives the board after them.
    pub(super) fn solve(&self, mut board: PackedBoard, moves: &mut Vec<Move>) -> PackedBoard {
        let mut exits = self.area.exits(board.blank());
        for distance in (0..self.distances[self.rank(board)]).rev() {
            let step = exits.find(|&step| self.distances[self.rank(board.after(step))] == distance);
            let step = step.expect("some neighbour is one move nearer");
            moves.push(step);
            board = board.after(step);
            exits = self.area.exits(board.blank()).onward_from(step);
        }
        board
    }
}

/// The far row of the 15-puzzle, its far column, and the 3x3 that is left.
fn fifteen_stages() -> [&'static Stage; 3] {
    static ROW: OnceLock<Stage> = OnceLock::new();
    static COLUMN: OnceLock<Stage> = OnceLock::new();
    [
        get_or_build(&ROW, || Stage::placing(Area::GRID, &[12, 13, 14, 15])),
        get_or_build(&COLUMN, || Stage::placing(Area::new(3, 4), &[3, 7, 11])),
        Stage::whole(3, 3),
    ]
}

/// Solves the 15-puzzle in three stages, with the row or the column first, whichever is shorter.
pub(super) fn solve_in_stages(board: PackedBoard) -> Vec<Move> {
    let stages = fifteen_stages();
    let [direct, mirrored] = [board, board.transposed()].map(|board| {
        let mut moves = Vec::with_capacity(128);
        stages.iter().fold(board, |board, stage| stage.solve(board, &mut moves));
        moves
    });
    if mirrored.len() < direct.len() {
        return mirrored.into_iter().map(Move::transposed).collect();
    }
    direct
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slide::pattern::Patterns;

    /// The longest solutions are published as OEIS A151944.
    #[test]
    fn whole_tables_reach_the_published_depths() {
        for (rows, columns, depth) in [(2, 2, 6), (3, 2, 21), (4, 2, 36), (3, 3, 31)] {
            assert_eq!(Stage::whole(rows, columns).distances.iter().max(), Some(&depth));
        }
    }

    #[test]
    fn three_stages_solve_the_fifteen_puzzle() {
        let mut rng = fastrand::Rng::with_seed(15);
        for _ in 0..200 {
            let board = PackedBoard::scrambled(&Area::GRID, &mut rng);
            assert!(board.is_solved_by(&solve_in_stages(board)));
        }
    }

    #[test]
    fn the_fifteen_puzzle_keeps_to_its_memory() {
        let stages: usize = fifteen_stages().iter().map(|stage| stage.distances.len()).sum();
        assert!(stages + Patterns::shared().bytes() <= 4_700_000);
    }
}
