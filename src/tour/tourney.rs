//! Knight's moves drawn on a board, in a byte a cell.
//!
//! When every cell has two they form a tourney: disjoint cycles that cover the board. On the way to
//! an open tour, one of the pieces is a path.

use std::iter;

/// A column and a row, from the top left.
pub(super) type Cell = (usize, usize);

/// The moves as (right, down), anticlockwise from east-north-east. Move `m ^ 4` undoes move `m`.
pub(super) const MOVES: [(isize, isize); 8] =
    [(2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2), (1, 2), (2, 1)];

/// The move from one cell to another, if there is one.
pub(super) fn move_between(from: Cell, to: Cell) -> Option<usize> {
    let step = (to.0.wrapping_sub(from.0) as isize, to.1.wrapping_sub(from.1) as isize);
    MOVES.iter().position(|&known| known == step)
}

/// Where a move leads. Off the top or the left, that is a huge coordinate.
#[inline]
pub(super) fn after((x, y): Cell, step: usize) -> Cell {
    (x.wrapping_add_signed(MOVES[step].0), y.wrapping_add_signed(MOVES[step].1))
}

/// The moves in a set of them.
#[inline]
pub(super) fn each(mut moves: u8) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let step = (moves != 0).then(|| moves.trailing_zeros() as usize)?;
        moves &= moves - 1;
        Some(step)
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tourney {
    pub width: usize,
    pub height: usize,
    /// Row by row, a bit for each move drawn at the cell.
    pub moves: Vec<u8>,
}

impl Tourney {
    pub fn empty(width: usize, height: usize) -> Self {
        Self { width, height, moves: vec![0; width * height] }
    }

    #[inline]
    pub fn index(&self, (x, y): Cell) -> usize {
        y * self.width + x
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> u8 {
        self.moves[self.index(cell)]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// The cells with fewer than two moves, once for each that they lack.
    pub fn ends(&self) -> impl Iterator<Item = Cell> {
        let lacking =
            self.moves.iter().enumerate().filter(|(_, moves)| **moves & moves.wrapping_sub(1) == 0);
        lacking.flat_map(|(index, &moves)| {
            iter::repeat_n((index % self.width, index / self.width), 1 + usize::from(moves == 0))
        })
    }

    /// The moves from a cell that stay on the board, and where they lead.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (usize, Cell)> + use<> {
        let (width, height) = (self.width, self.height);
        (0..8)
            .map(move |step| (step, after(cell, step)))
            .filter(move |(_, to)| to.0 < width && to.1 < height)
    }

    /// Draws a move, or erases it if it is drawn.
    #[inline]
    pub fn toggle(&mut self, cell: Cell, step: usize) {
        let (from, to) = (self.index(cell), self.index(after(cell, step)));
        self.moves[from] ^= 1 << step;
        self.moves[to] ^= 1 << (step ^ 4);
    }

    /// Toggles each move along a path.
    pub fn toggle_path(&mut self, path: &[Cell]) {
        for pair in path.windows(2) {
            self.toggle(pair[0], move_between(pair[0], pair[1]).expect("cells are a move apart"));
        }
    }

    /// Copies a smaller board into this one.
    pub fn paste(&mut self, (left, top): Cell, block: &Self) {
        for (y, row) in block.moves.chunks_exact(block.width).enumerate() {
            let start = self.index((left, top + y));
            self.moves[start..start + block.width].copy_from_slice(row);
        }
    }

    /// The cells of a piece in order, leaving `start` by the lowest move in `first`.
    #[inline]
    pub fn follow(&self, start: Cell, first: u8) -> impl Iterator<Item = Cell> {
        let onward = move |&(cell, moves): &(Cell, u8)| {
            let step = each(moves).next()?;
            let next = after(cell, step);
            (next != start).then(|| (next, self.at(next) ^ (1 << (step ^ 4))))
        };
        iter::successors(Some((start, first)), onward).map(|visit| visit.0)
    }
}
