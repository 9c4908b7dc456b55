//! Divide and conquer, in one pass over the cells.
//!
//! Halve the longer side. Give the first half the kind of tour that is wanted, and the second a
//! path between its top left cell and the next one along the cut. Those two are a move from the two
//! ends of the first half's port, (w-1, 2) and (w-2, 0), so the path can take the place of that
//! move. Small blocks are found by search, with their ports in place, once for each shape.
//!
//! The second half is always even, so only the first block can have an odd number of cells. On four
//! rows no such path exists, and two mirror-image paths that share the block replace two ports.

use super::block::{BlockKind, BoardBlock};
use crate::machine::heartbeat::beat;
use crate::tour::tourney::{Cell, Tourney};
use fastrand::Rng;
use rustc_hash::FxHashMap;

/// Filling fewer cells than this is too quick to be worth stopping.
const CELLS_PER_BEAT: usize = 1 << 18;

/// A tour of a board that has one.
pub(super) fn tour(width: usize, height: usize, open: bool, rng: &mut Rng) -> Tourney {
    // From this length on, every kind of block exists.
    let shortest = match height {
        3 => 10,
        5 => 8,
        _ => 6,
    };
    let board = Tourney::empty(width, height);
    let mut divider = Divider { board, rng, shortest, found: FxHashMap::default() };
    divider.fill((0, 0), (width, height), if open { BlockKind::Open } else { BlockKind::Closed });
    divider.board
}

struct Divider<'a> {
    board: Tourney,
    rng: &'a mut Rng,
    shortest: usize,
    found: FxHashMap<BoardBlock, Tourney>,
}

impl Divider<'_> {
    fn fill(&mut self, (left, top): Cell, (width, height): (usize, usize), kind: BlockKind) {
        if width * height >= CELLS_PER_BEAT {
            beat();
        }
        let second = (width.max(height) / 2) & !1;
        if second < self.shortest {
            let (right_port, bottom_port) =
                (left + width < self.board.width, top + height < self.board.height);
            let block = BoardBlock { width, height, kind, right_port, bottom_port };
            let found = self.found.entry(block).or_insert_with(|| block.search(self.rng));
            self.board.paste((left, top), found);
        } else if width >= height {
            let cut = left + width - second;
            self.fill((left, top), (width - second, height), kind);
            self.fill((cut, top), (second, height), BlockKind::FromLeft);
            self.splice(|across, along| (cut - 2 + across, top + along));
            if height == 4 {
                self.splice(|across, along| (cut - 2 + across, 3 - along));
            }
        } else {
            let cut = top + height - second;
            self.fill((left, top), (width, height - second), kind);
            self.fill((left, cut), (width, second), BlockKind::FromAbove);
            self.splice(|across, along| (left + along, cut - 2 + across));
        }
    }

    /// Erases a port, and draws a move from each of its ends over the cut. `cell` takes coordinates
    /// across and along the cut, which lies between 1 and 2.
    fn splice(&mut self, cell: impl Fn(usize, usize) -> Cell) {
        self.board.toggle_path(&[cell(2, 0), cell(1, 2), cell(0, 0), cell(2, 1)]);
    }
}
