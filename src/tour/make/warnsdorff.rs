//! A random tourney of a tile with both sides from 4.
//!
//! Each walk goes to the uncovered neighbour with the fewest uncovered neighbours, and closes when
//! it can. Some get stuck. A tourney is a 2-factor of a bipartite graph, so augmenting paths mend
//! the loose ends: all of them on an even tile, and all but two on an odd one.

use crate::tour::tourney::{Cell, Tourney, after, each, move_between};
use fastrand::Rng;

pub(super) fn tourney(width: usize, height: usize, rng: &mut Rng) -> Tourney {
    let mut board = Tourney::empty(width, height);
    walk_everywhere(&mut board, rng);
    // On an odd tile these are the rarer colour, so each can be given both its moves.
    let loose: Vec<Cell> = board.ends().filter(|(x, y)| (x + y) % 2 == 1).collect();
    let mut came_by = vec![None; width * height];
    for end in loose {
        augment(&mut board, end, &mut came_by);
    }
    board
}

fn walk_everywhere(board: &mut Tourney, rng: &mut Rng) {
    // For each cell, its moves to cells not yet covered.
    let mut exits = board.clone();
    let all_moves = |cell| board.neighbours(cell).fold(0, |moves, (step, _)| moves | 1 << step);
    exits.moves = board.cells().map(all_moves).collect();
    for start in board.cells() {
        if board.at(start) != 0 {
            continue;
        }
        let mut head = start;
        for made in 0.. {
            let choices = exits.at(head);
            each(choices).for_each(|step| exits.toggle(head, step));
            if let Some(home) = move_between(head, start).filter(|_| made > 1) {
                board.toggle(head, home);
                break;
            }
            let crowding = |&step: &usize| (exits.at(after(head, step)).count_ones(), rng.u16(..));
            let Some(step) = each(choices).min_by_key(crowding) else { break };
            board.toggle(head, step);
            head = after(head, step);
        }
    }
}

/// Toggles the shortest path from `start` to another loose end whose moves are by turns not drawn
/// and drawn. `came_by` is scratch space, and is left empty.
fn augment(board: &mut Tourney, start: Cell, came_by: &mut [Option<u8>]) {
    let (mut reached, mut next) = (vec![start], 0);
    let mut end = loop {
        let cell = reached[next];
        let outward = (cell.0 + cell.1) % 2 == 1;
        if !outward && board.at(cell).count_ones() < 2 {
            break cell;
        }
        for (step, to) in board.neighbours(cell) {
            let drawn = board.at(cell) >> step & 1 == 1;
            if drawn != outward && to != start && came_by[board.index(to)].is_none() {
                came_by[board.index(to)] = Some(step as u8);
                reached.push(to);
            }
        }
        next += 1;
    };
    while let Some(step) = came_by[board.index(end)] {
        let back = usize::from(step) ^ 4;
        board.toggle(end, back);
        end = after(end, back);
    }
    reached.into_iter().for_each(|cell| came_by[board.index(cell)] = None);
}
