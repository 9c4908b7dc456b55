//! Tours of blocks of up to 128 cells, by backtracking in Warnsdorff's order with restarts.

use crate::tour::tourney::{Cell, Tourney};
use fastrand::Rng;
use std::iter;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BlockKind {
    Closed,
    /// A path whose ends are not a move apart.
    Open,
    /// A path from (0, 0) to (0, 1).
    FromLeft,
    /// A path from (0, 0) to (1, 0).
    FromAbove,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BoardBlock {
    pub width: usize,
    pub height: usize,
    pub kind: BlockKind,
    /// Whether it must have the move from (width - 1, 2) to (width - 2, 0).
    pub right_port: bool,
    /// Whether it must have the move from (2, height - 1) to (0, height - 2).
    pub bottom_port: bool,
}

impl BoardBlock {
    /// Finds such a block, which must exist.
    pub fn search(self, rng: &mut Rng) -> Tourney {
        const TRIES_PER_CELL: usize = 4;
        let mut board = Tourney::empty(self.width, self.height);
        let cells: Vec<Cell> = board.cells().collect();
        let mut search = self.rules(&board);
        let wanted = set_of(&board, cells.iter().copied().filter(|&cell| self.covers(cell)));
        loop {
            let start = if self.kind == BlockKind::Open { rng.usize(..cells.len()) } else { 0 };
            if !self.may_start(cells[start]) {
                continue;
            }
            search.ends = match self.kind {
                BlockKind::Closed => set_of(&board, [(2, 1)]),
                BlockKind::Open => !search.neighbours[start],
                BlockKind::FromLeft => set_of(&board, [(0, 1)]),
                BlockKind::FromAbove => set_of(&board, [(1, 0)]),
            };
            search.tries = TRIES_PER_CELL * cells.len();
            if search.extend(start, wanted ^ (1 << start), rng) {
                break;
            }
        }
        let mut path: Vec<Cell> = search.path.iter().map(|&index| cells[index]).collect();
        if self.kind == BlockKind::Closed {
            path.push(path[0]);
        }
        board.toggle_path(&path);
        if self.is_mirrored() {
            board.toggle_path(&Vec::from_iter(path.iter().map(|&(x, y)| (x, 3 - y))));
        }
        board
    }

    fn is_mirrored(self) -> bool {
        self.height == 4 && self.kind == BlockKind::FromLeft
    }

    /// Whether a cell is on the path searched for, and not on its mirror image.
    fn covers(self, (x, y): Cell) -> bool {
        !self.is_mirrored() || x % 2 == y / 2
    }

    fn may_start(self, (x, y): Cell) -> bool {
        let commoner_colour =
            (self.width * self.height).is_multiple_of(2) || (x + y).is_multiple_of(2);
        commoner_colour && (self.height != 4 || y % 3 == 0)
    }

    fn rules(self, board: &Tourney) -> BlockSearch {
        let Self { width, height, .. } = self;
        let ports = [
            self.right_port.then(|| [(width - 1, 2), (width - 2, 0)]),
            (self.right_port && height == 4).then(|| [(width - 1, 1), (width - 2, 3)]),
            self.bottom_port.then(|| [(2, height - 1), (0, height - 2)]),
        ];
        let mut partners = vec![0; width * height];
        for [one, other] in ports.into_iter().flatten() {
            partners[board.index(one)] = set_of(board, [other]);
            partners[board.index(other)] = set_of(board, [one]);
        }
        let neighbours = |cell| set_of(board, board.neighbours(cell).map(|found| found.1));
        BlockSearch {
            neighbours: board.cells().map(neighbours).collect(),
            partners,
            half: if height == 4 {
                set_of(board, board.cells().filter(|(x, y)| x % 2 == y / 2))
            } else {
                0
            },
            ..BlockSearch::default()
        }
    }
}

fn set_of(board: &Tourney, cells: impl IntoIterator<Item = Cell>) -> u128 {
    cells.into_iter().fold(0, |set, cell| set | 1 << board.index(cell))
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

#[derive(Default)]
struct BlockSearch {
    neighbours: Vec<u128>,
    /// The other end of each cell's port.
    partners: Vec<u128>,
    /// On four rows, a tour must finish this set of cells, or the rest, before it crosses over.
    half: u128,
    ends: u128,
    tries: usize,
    /// The path found, last cell first.
    path: Vec<usize>,
}

impl BlockSearch {
    /// Looks for a path from `head` through all of `free`.
    fn extend(&mut self, head: usize, free: u128, rng: &mut Rng) -> bool {
        let found =
            if free == 0 { self.ends >> head & 1 == 1 } else { self.branch(head, free, rng) };
        if found {
            self.path.push(head);
        }
        found
    }

    fn branch(&mut self, head: usize, free: u128, rng: &mut Rng) -> bool {
        let same_half = if self.half >> head & 1 == 1 { self.half } else { !self.half };
        let mut choices = self.neighbours[head] & free;
        for preferred in [self.partners[head] & free, same_half & free] {
            if preferred != 0 {
                choices &= preferred;
            }
        }
        let exits = |cell: usize| (self.neighbours[cell] & free).count_ones();
        let mut choices: Vec<_> =
            members(choices).map(|next| (exits(next), rng.u8(..), next)).collect();
        choices.sort_unstable();
        choices.into_iter().any(|(.., next)| {
            let left = free ^ (1 << next);
            let viable = self.tries > 0 && (left == 0 || self.is_viable(head, left));
            self.tries -= usize::from(viable);
            viable && self.extend(next, left, rng)
        })
    }

    /// Whether, after a move, the path can still reach a last cell, and each neighbour that it has
    /// passed over still has a way in and a way out.
    fn is_viable(&self, from: usize, left: u128) -> bool {
        let ways = |cell: usize| (self.neighbours[cell] & left).count_ones();
        let passable = |cell: usize| ways(cell) + (self.ends >> cell & 1) as u32 >= 2;
        self.ends & left != 0
            && members(self.neighbours[from] & left).all(passable)
            && members(self.ends & left).any(|end| ways(end) > 0 || left == 1 << end)
    }
}
