//! Rails, and shattering a tourney by switching them.
//!
//! A rail is a rhombus p, p+u, p+u+v, p+v of knight's moves whose u-sides are drawn and whose
//! v-sides are not. Switching swaps them, which keeps every cell's number of moves. With p the top
//! corner, u and v both lead down, so a rail lies in p's row and the four below.

use crate::machine::threads;
use crate::tour::tourney::{MOVES, Tourney, each};
use fastrand::Rng;
use std::ops::Range;

const DOWNWARD: u8 = 0b1111_0000;
/// The rows whose rails are shuffled together.
pub(super) const BAND: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Rail {
    top: u32,
    u: u8,
    v: u8,
}

impl Rail {
    /// The indices of p, p+u, p+v and p+u+v.
    #[inline]
    pub fn corners(self, width: usize) -> [usize; 4] {
        let offset = |step: u8| {
            let (right, down) = MOVES[usize::from(step & 7)];
            (down * width as isize + right) as usize
        };
        let (p, u, v) = (self.top as usize, offset(self.u), offset(self.v));
        [p, p + u, p + v, p + u + v]
    }

    #[inline]
    fn is_rail(self, moves: &[u8], width: usize) -> bool {
        let ([p, pu, pv, _], u, v) = (self.corners(width), 1 << self.u, 1 << self.v);
        (moves[p] & moves[pv] & u != 0) & ((moves[p] | moves[pu]) & v == 0)
    }

    /// Switches it if it is still a rail, and says whether it was.
    #[inline]
    pub fn switch(self, moves: &mut [u8], width: usize) -> bool {
        let is_rail = self.is_rail(moves, width);
        if is_rail {
            let (u, v) = (self.u, self.v);
            let sides = [(u, v), (u ^ 4, v), (u, v ^ 4), (u ^ 4, v ^ 4)];
            for (corner, (one, other)) in self.corners(width).into_iter().zip(sides) {
                moves[corner] ^= 1 << one | 1 << other;
            }
        }
        is_rail
    }
}

/// The rails with their top corner in `rows` of the board that `moves` holds.
pub(super) fn find(moves: &[u8], width: usize, rows: Range<usize>) -> Vec<Rail> {
    let (height, mut rails) = (moves.len() / width, Vec::new());
    for y in rows.start..rows.end.min(height) {
        for (v, &(right, down)) in MOVES.iter().enumerate().skip(4) {
            if y + down as usize >= height {
                continue;
            }
            let columns = (-right).max(0) as usize..width - right.max(0) as usize;
            let tops = y * width + columns.start..y * width + columns.end;
            let shifted = &moves[tops.start + (down * width as isize + right) as usize..];
            for ((top, here), there) in tops.clone().zip(&moves[tops]).zip(shifted) {
                let parallel = if here >> v & 1 == 0 { here & there & DOWNWARD } else { 0 };
                let found =
                    each(parallel).map(|u| Rail { top: top as u32, u: u as u8, v: v as u8 });
                rails.extend(found.filter(|rail| rail.is_rail(moves, width)));
            }
        }
    }
    rails
}

/// Switches, in random order, each rail that is `wanted` by its corners and is still a rail.
///
/// Even bands go first and odd ones next, so that threads never meet. Each band has its own seed.
pub(super) fn shatter(
    board: &mut Tourney,
    rng: &mut Rng,
    wanted: impl Fn([usize; 4], &mut Rng) -> bool + Sync,
) {
    let (width, band) = (board.width, BAND * board.width);
    for first in [0, band] {
        let seed = rng.u64(..);
        let Some(moves) = board.moves.get_mut(first..) else { break };
        threads::for_each(
            moves.len() > 2 * band,
            moves.chunks_mut(2 * band).enumerate(),
            |(pair, moves)| {
                let mut rng = Rng::with_seed(seed ^ pair as u64).fork();
                let on_board = |corner: usize| first + 2 * band * pair + corner;
                let mut rails = find(moves, width, 0..BAND);
                rails.retain(|rail| wanted(rail.corners(width).map(on_board), &mut rng));
                rng.shuffle(&mut rails);
                for rail in rails {
                    rail.switch(moves, width);
                }
            },
        );
    }
}
