//! Placing the two ends of an open tour.
//!
//! An end takes a new move, and the cell that it meets gives up another, whose far side is the end
//! now. Every cell stays covered, though a cycle may come loose for the join to take back.

use crate::machine::heartbeat::pulse_at;
use crate::tour::tourney::{Tourney, after, each, move_between};
use fastrand::Rng;

/// Opens a cycle if there is no path, tries `steps` moves of its ends, and leaves them well apart.
pub(super) fn wander(board: &mut Tourney, steps: usize, rng: &mut Rng) {
    if board.ends().next().is_none() {
        let cell = (rng.usize(..board.width), rng.usize(..board.height));
        board.toggle(cell, board.at(cell).trailing_zeros() as usize);
    }
    let (mut ends, mut tried): (Vec<_>, _) = (board.ends().collect(), 0);
    while tried < steps || ends[0] == ends[1] || move_between(ends[0], ends[1]).is_some() {
        pulse_at(tried);
        tried += 1;
        let (which, step) = (rng.usize(..2), rng.usize(..8));
        let (end, met) = (ends[which], after(ends[which], step));
        let on_board = met.0 < board.width && met.1 < board.height;
        if !on_board || board.at(end) >> step & 1 == 1 {
            continue;
        }
        let Some(given_up) = each(board.at(met)).nth(rng.usize(..2)) else { continue };
        board.toggle(end, step);
        board.toggle(met, given_up);
        ends[which] = after(met, given_up);
    }
}
