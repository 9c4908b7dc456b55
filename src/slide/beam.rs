//! Short solutions of the 15-puzzle by beam search.
//!
//! At each depth, the search keeps the few new positions that have the least score. The score is the
//! lesser pattern bound plus twice the greater, which is at most 240. The cost is the beam's width
//! times the solution's length, but a beam may find no solution at all. So when a narrow beam finds
//! nothing short, the stage tables give a solution, and wider beams try to shorten it.

use super::Move;
use super::board::{Area, PackedBoard};
use super::pattern::{Mirrored, Patterns};
use super::stage::solve_in_stages;

/// The width of the first beam. `cargo bench --bench slide` measures its lengths and its time.
const NARROW: usize = 22;
const WIDER: [usize; 3] = [4 * NARROW, 16 * NARROW, 64 * NARROW];

/// No position needs more moves than this (Brüngger, Marzetta, Fukuda and Nievergelt, 1999).
const SHORT_ENOUGH: usize = 80;

/// A short solution of a solvable board.
pub(super) fn solve(board: PackedBoard) -> Vec<Move> {
    search(board, NARROW, SHORT_ENOUGH).unwrap_or_else(|| {
        let mut best = solve_in_stages(board);
        for width in WIDER {
            best = search(board, width, best.len() - 1).unwrap_or(best);
            if best.len() <= SHORT_ENOUGH {
                break;
            }
        }
        best
    })
}

/// How a position was reached: its parent's place in the trail, and the move.
#[derive(Clone, Copy)]
struct ParentLink {
    parent: u32,
    step: Move,
}

#[derive(Clone, Copy)]
struct Candidate {
    node: Mirrored,
    link: ParentLink,
}

/// A solution of at most `max_moves`, if a beam of this width finds one.
pub(super) fn search(board: PackedBoard, width: usize, max_moves: usize) -> Option<Vec<Move>> {
    if board == PackedBoard::SOLVED {
        return Some(Vec::new());
    }
    let patterns = Patterns::shared();
    let root =
        Candidate { node: Mirrored::new(board), link: ParentLink { parent: 0, step: Move::Up } };
    let mut trail = Vec::with_capacity(width * max_moves + 1);
    let mut seen = Seen::new(width);
    let (mut beam, mut children) = (vec![root; width + 1], vec![root; 4 * width]);
    let (mut links, mut scores) = (vec![root.link; 4 * width], vec![0; 4 * width]);
    let mut kept = 1;

    // Each loop below writes every item and counts only the good ones, since no branch on them
    // could be predicted.
    for depth in 0..max_moves {
        let mut moves = 0;
        for (parent, Candidate { node, link }) in (0..).zip(&beam[..kept]) {
            let exits = Area::GRID.exits(node.board.blank());
            let exits = if depth == 0 { exits } else { exits.onward_from(link.step) };
            for step in Move::ALL {
                links[moves] = ParentLink { parent, step };
                moves += usize::from(exits.contains(step));
            }
        }
        let (mut fresh, first_parent) = (0, trail.len() as u32);
        trail.extend(beam[..kept].iter().map(|parent| parent.link));
        for &ParentLink { parent, step } in &links[..moves] {
            let node = beam[parent as usize].node.after(step);
            let link = ParentLink { parent: first_parent + parent, step };
            if node.board == PackedBoard::SOLVED {
                return Some(retrace(&trail, link, depth + 1));
            }
            children[fresh] = Candidate { node, link };
            fresh += usize::from(seen.insert(node.board));
        }
        // In a loop of their own, the look-ups wait for memory side by side.
        for (score, child) in scores.iter_mut().zip(&children[..fresh]) {
            let [direct, mirrored] = patterns.bounds(child.node);
            *score = direct + mirrored + direct.max(mirrored);
        }
        let (cutoff, mut ties) = cutoff(&scores[..fresh], width);
        kept = 0;
        for (&child, &score) in children.iter().zip(&scores[..fresh]) {
            let takes_tie = (score == cutoff) & (ties > 0);
            beam[kept] = child;
            kept += usize::from((score < cutoff) | takes_tie);
            ties -= usize::from(takes_tie);
        }
    }
    None
}

/// The worst score among the best `width`, and how many of them have it.
fn cutoff(scores: &[u8], width: usize) -> (u8, usize) {
    let mut counts = [0u16; 256];
    for &score in scores {
        counts[usize::from(score)] += 1;
    }
    let mut room = width;
    if scores.len() > width {
        for score in scores.iter().copied().fold(u8::MAX, u8::min)..u8::MAX {
            match room.checked_sub(counts[usize::from(score)].into()) {
                Some(left) => room = left,
                None => return (score, room),
            }
        }
    }
    (u8::MAX, room)
}

fn retrace(trail: &[ParentLink], last: ParentLink, length: usize) -> Vec<Move> {
    let links = std::iter::successors(Some(last), |link| Some(trail[link.parent as usize]));
    let mut moves: Vec<Move> = links.take(length).map(|link| link.step).collect();
    moves.reverse();
    moves
}

/// The hashes of the boards that were met lately. A wrong answer only makes a solution longer.
struct Seen {
    slots: Vec<u32>,
    shift: u32,
}

impl Seen {
    const SLOTS_PER_PLACE: usize = 64;

    fn new(width: usize) -> Self {
        let slots = (Self::SLOTS_PER_PLACE * width).next_power_of_two();
        Self { slots: vec![0; slots], shift: 64 - slots.ilog2() }
    }

    /// Whether the board is new.
    #[inline]
    fn insert(&mut self, board: PackedBoard) -> bool {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = board.bits().wrapping_mul(GOLDEN_RATIO);
        let mark = (hash >> 16) as u32;
        std::mem::replace(&mut self.slots[(hash >> self.shift) as usize], mark) != mark
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cutoff_keeps_what_sorting_would() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let mut scores: Vec<u8> = (0..rng.usize(..60)).map(|_| rng.u8(40..50)).collect();
            let (worst, ties) = cutoff(&scores, NARROW);
            scores.sort_unstable();
            let better = scores.iter().filter(|&&score| score < worst);
            let kept = better.chain(scores.iter().filter(|&&score| score == worst).take(ties));
            assert!(kept.eq(scores.iter().take(NARROW)));
        }
    }

    #[test]
    fn positions_that_defeat_the_narrow_beam_are_still_solved_shortly() {
        let mut rng = fastrand::Rng::with_seed(3);
        let boards = (0..20_000).map(|_| PackedBoard::scrambled(&Area::GRID, &mut rng));
        let hard: Vec<PackedBoard> =
            boards.filter(|&board| search(board, NARROW, SHORT_ENOUGH).is_none()).take(5).collect();
        assert_eq!(hard.len(), 5);
        for board in hard {
            let moves = solve(board);
            assert!(board.is_solved_by(&moves) && moves.len() <= SHORT_ENOUGH);
        }
    }
}
