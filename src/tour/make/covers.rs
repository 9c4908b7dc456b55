//! Tourneys of any board with both sides from 4, after Parberry, "Tourneys and the Fast Generation
//! and Obfuscation of Closed Knight's Tours". A board of odd size gets one path among its cycles.

use super::warnsdorff;
use crate::machine::heartbeat::{beat, pulsing};
use crate::tour::tourney::{Cell, Tourney};
use fastrand::Rng;
use std::iter;

/// The four cycles of a 4x4 block.
const FOUR_COVER: [[Cell; 5]; 4] = [
    [(0, 0), (2, 1), (3, 3), (1, 2), (0, 0)],
    [(1, 0), (3, 1), (2, 3), (0, 2), (1, 0)],
    [(2, 0), (3, 2), (1, 3), (0, 1), (2, 0)],
    [(3, 0), (2, 2), (0, 3), (1, 1), (3, 0)],
];

/// Frames two cells thick, each with every move that lies within one of its four strips.
pub(super) fn braid(board: &mut Tourney, rng: &mut Rng) {
    let (mut inset, mut width, mut height) = (0, board.width, board.height);
    while height >= 8 {
        beat();
        for (side, across) in
            [0, height - 2].into_iter().flat_map(|side| (0..width - 2).map(move |x| (side, x)))
        {
            let (x, y) = (inset + across, inset + side);
            board.toggle_path(&[(x, y), (x + 2, y + 1)]);
            board.toggle_path(&[(x, y + 1), (x + 2, y)]);
        }
        for (side, down) in
            [0, width - 2].into_iter().flat_map(|side| (0..height - 2).map(move |y| (side, y)))
        {
            let (x, y) = (inset + side, inset + down);
            board.toggle_path(&[(x, y), (x + 1, y + 2)]);
            board.toggle_path(&[(x + 1, y), (x, y + 2)]);
        }
        (inset, width, height) = (inset + 2, width - 4, height - 4);
    }
    let mut centre = Tourney::empty(width, height);
    four_cover(&mut centre, rng);
    board.paste((inset, inset), &centre);
}

/// 4x4 blocks, with larger ones along the top and left where the sides leave a remainder.
pub(super) fn four_cover(board: &mut Tourney, rng: &mut Rng) {
    let mut block = Tourney::empty(4, 4);
    FOUR_COVER.iter().for_each(|cycle| block.toggle_path(cycle));
    for (corner, size) in pulsing(tiles(board, 4)) {
        match size {
            (4, 4) => board.paste(corner, &block),
            (width, height) => board.paste(corner, &warnsdorff::tourney(width, height, rng)),
        }
    }
}

/// Warnsdorff's walks, in tiles so that mending their dead ends takes bounded time.
pub(super) fn walks(board: &mut Tourney, rng: &mut Rng) {
    const TILE_SIDE: usize = 64;
    for (corner, (width, height)) in tiles(board, TILE_SIDE) {
        beat();
        board.paste(corner, &warnsdorff::tourney(width, height, rng));
    }
}

/// The corners and sizes of square tiles, of which the first in each line takes the remainder.
fn tiles(board: &Tourney, side: usize) -> impl Iterator<Item = (Cell, (usize, usize))> + use<> {
    let cuts = move |length: usize| {
        let first = length.min(side + length % side);
        iter::once((0, first)).chain((first..length).step_by(side).map(move |start| (start, side)))
    };
    let across = cuts(board.width);
    cuts(board.height).flat_map(move |(top, height)| {
        across.clone().map(move |(left, width)| ((left, top), (width, height)))
    })
}
