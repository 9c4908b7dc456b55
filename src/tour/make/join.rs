//! Joining the pieces of a tourney into one.
//!
//! Switching a rail between two pieces merges them, so a union-find picks a spanning tree of rails.
//! Where pieces meet without a rail, those nearby are shattered and the join is tried again. Each
//! round is linear in the cells, and leaves a fraction of such places.

use super::rails::{self, BAND};
use crate::machine::heartbeat::{beat, pulsing};
use crate::tour::tourney::Tourney;
use fastrand::Rng;

const MOST_ROUNDS: usize = 200;

/// Says whether the tourney is now one piece.
pub(super) fn join(board: &mut Tourney, rng: &mut Rng) -> bool {
    for _ in 0..MOST_ROUNDS {
        let mut pieces = Fragments::of(board);
        pieces.merge_by_rails(board, rng);
        if pieces.count == 1 {
            return true;
        }
        let near = pieces.borders(board);
        rails::shatter(board, rng, |corners, rng| corners.iter().any(|&at| near[at]) && rng.bool());
    }
    false
}

struct Fragments {
    /// The piece that each cell began in.
    labels: Vec<u32>,
    parents: Vec<u32>,
    count: usize,
}

impl Fragments {
    fn of(board: &Tourney) -> Self {
        const NONE: u32 = u32::MAX;
        let (mut labels, mut count) = (vec![NONE; board.moves.len()], 0);
        for start in pulsing(board.ends().chain(board.cells())) {
            if labels[board.index(start)] == NONE {
                pulsing(board.follow(start, board.at(start)))
                    .for_each(|cell| labels[board.index(cell)] = count);
                count += 1;
            }
        }
        Self { labels, parents: (0..count).collect(), count: count as usize }
    }

    fn piece_at(&mut self, cell: usize) -> usize {
        let mut piece = self.labels[cell] as usize;
        while self.parents[piece] as usize != piece {
            self.parents[piece] = self.parents[self.parents[piece] as usize];
            piece = self.parents[piece] as usize;
        }
        piece
    }

    fn merge_by_rails(&mut self, board: &mut Tourney, rng: &mut Rng) {
        let width = board.width;
        for top in (0..board.height).step_by(BAND) {
            beat();
            let mut rails = rails::find(&board.moves, width, top..top + BAND);
            rng.shuffle(&mut rails);
            for rail in rails {
                let [one, _, other, _] = rail.corners(width);
                let (one, other) = (self.piece_at(one), self.piece_at(other));
                if one != other && rail.switch(&mut board.moves, width) {
                    self.parents[one.max(other)] = one.min(other) as u32;
                    self.count -= 1;
                }
            }
        }
    }

    /// Marks the cells that are a move from another piece.
    fn borders(mut self, board: &Tourney) -> Vec<bool> {
        pulsing(0..self.labels.len())
            .for_each(|cell| self.labels[cell] = self.piece_at(cell) as u32);
        let piece = |cell| self.labels[board.index(cell)];
        let mut near = vec![false; self.labels.len()];
        for (near, cell) in pulsing(near.iter_mut().zip(board.cells())) {
            *near = board.neighbours(cell).any(|(_, other)| piece(other) != piece(cell));
        }
        near
    }
}
