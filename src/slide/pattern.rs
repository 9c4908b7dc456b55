//! Lower bounds for the 15-puzzle from additive pattern tables (Korf and Felner, 2002).
//!
//! A table holds, for each placement of a group's five tiles, the fewest moves of those tiles that
//! take them home. A move slides one tile, so the three groups' entries add up to a lower bound,
//! which has the parity of the true distance. The transposed position gives a second one.
//!
//! The search that fills a table keeps a 16-bit set for each placement: the cells on which the
//! blank has been. A round slides each tile into such a cell, and floods the set through the cells
//! that the group leaves free. Sixteen placements share a vector, and a table takes about 25 rounds
//! over 2 MB.

use super::board::{Area, Board, GROUP_KEYS, GROUPS, beside};
use super::{Move, lazy::get_or_build};
use crate::simd::vectorize;
use rayon::prelude::*;
use std::{array, sync::OnceLock};

/// The tables of the three groups.
pub(super) struct Patterns([Box<[u8; GROUP_KEYS]>; 3]);

/// A board beside its transpose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirrored {
    pub(super) board: Board,
    mirror: Board,
}

impl Mirrored {
    pub(super) fn new(board: Board) -> Self {
        Self { board, mirror: board.transposed() }
    }

    #[inline]
    pub(super) fn after(self, step: Move) -> Self {
        Self { board: self.board.after(step), mirror: self.mirror.after(step.transposed()) }
    }
}

impl Patterns {
    pub(super) fn shared() -> &'static Self {
        static PATTERNS: OnceLock<Patterns> = OnceLock::new();
        get_or_build(&PATTERNS, || {
            // The groups take turns with the same sets: fresh pages cost as much as several rounds.
            let mut sets = [(); 2].map(|()| vec![[0; LANES]; BLOCKS]);
            Self(GROUPS.map(|group| build(group, &mut sets)))
        })
    }

    /// Two lower bounds on the moves that are left. They are 0 only for the solved position.
    #[inline]
    pub(super) fn bounds(&self, node: Mirrored) -> [u8; 2] {
        let entry = |board: Board, group: usize| self.0[group][board.group_key(group)];
        let sum = |board| entry(board, 0) + entry(board, 1) + entry(board, 2);
        [sum(node.board), sum(node.mirror)]
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|table| table.len()).sum()
    }
}

/// A block is the placements that differ only in the cell of the group's first tile.
const LANES: usize = 16;
const BLOCKS: usize = GROUP_KEYS / LANES;
const BLOCKS_A_TASK: usize = 1024;

/// A set of cells for each placement of a block.
type Sets = [u16; LANES];

const NOT_LEFTMOST: u16 = 0xeeee;
const NOT_RIGHTMOST: u16 = 0x7777;

fn build(group: [u8; 5], [before, after]: &mut [Vec<Sets>; 2]) -> Box<[u8; GROUP_KEYS]> {
    let goal = group.iter().rfold(0, |key, &home| key * LANES + usize::from(home));
    let blank_home = array::from_fn(|lane| u16::from(lane == goal % LANES));
    before.fill([0; LANES]);
    before[goal / LANES] = flood(blank_home, free_cells(goal / LANES));

    let mut table = vec![[0; LANES]; BLOCKS];
    for round in 1.. {
        let tasks = after.par_chunks_mut(BLOCKS_A_TASK).zip(table.par_chunks_mut(BLOCKS_A_TASK));
        let grew = tasks.enumerate().map(|(task, (after, entries))| {
            vectorize(
                #[inline(always)]
                || advance(before, task * BLOCKS_A_TASK, after, entries, round),
            )
        });
        if !grew.reduce(|| false, |a, b| a | b) {
            break;
        }
        std::mem::swap(before, after);
    }
    table.into_flattened().try_into().expect("the blocks hold every key")
}

/// One round for the blocks from `first`. It says whether any set grew.
#[inline(always)]
fn advance(
    before: &[Sets],
    first: usize,
    after: &mut [Sets],
    entries: &mut [[u8; LANES]],
    round: u8,
) -> bool {
    let mut grew = false;
    for ((block, after), entries) in (first..).zip(after).zip(entries) {
        let (old, free) = (before[block], free_cells(block));
        *after = old;
        if same(old, free) {
            continue;
        }
        let reached = lanewise(old, arrivals(before, block), |old, new| old | new);
        if same(old, reached) {
            continue;
        }
        grew = true;
        *after = flood(reached, free);
        for lane in 0..LANES {
            entries[lane] |= if old[lane] == 0 && reached[lane] != 0 { round } else { 0 };
        }
    }
    grew
}

/// The cells that a tile has just left, when it slid into the blank to make these placements.
#[inline(always)]
fn arrivals(before: &[Sets], block: usize) -> Sets {
    // The first tile slides between the lanes of this block.
    let mut met = [0; LANES + 8];
    let cells: Sets = array::from_fn(|lane| 1 << lane);
    met[4..LANES + 4].copy_from_slice(&before[block]);
    let mut left: Sets = array::from_fn(|lane| {
        let (cell, from) = (cells[lane], |offset: usize| met[lane + offset]);
        let vertical = (from(0) & cell) >> 4 | (from(8) & cell) << 4;
        vertical | (from(3) & cell & NOT_LEFTMOST) >> 1 | (from(5) & cell & NOT_RIGHTMOST) << 1
    });
    for shift in [0, 4, 8, 12] {
        let cell = (block >> shift) as u8 & 15;
        for step in Area::GRID.exits(cell) {
            let origin = beside(cell, step);
            let source = before[block ^ usize::from(cell ^ origin) << shift];
            left = lanewise(left, source, |left, blanks| left | (blanks >> cell & 1) << origin);
        }
    }
    left
}

/// The cells that each placement leaves free, or none where two of its tiles clash.
#[inline(always)]
fn free_cells(block: usize) -> Sets {
    let taken = [0, 4, 8, 12].iter().fold(0u16, |taken, shift| taken | 1 << (block >> shift & 15));
    if taken.count_ones() < 4 {
        return [0; LANES];
    }
    let cells: Sets = array::from_fn(|lane| 1 << lane);
    lanewise(
        cells,
        [taken; LANES],
        |cell, taken| if cell & taken == 0 { !(cell | taken) } else { 0 },
    )
}

#[inline(always)]
fn flood(mut sets: Sets, free: Sets) -> Sets {
    loop {
        let wider = lanewise(sets, free, |set, free| {
            let sideways = (set & NOT_LEFTMOST) >> 1 | (set & NOT_RIGHTMOST) << 1;
            (set | set >> 4 | set << 4 | sideways) & free
        });
        if same(wider, sets) {
            return sets;
        }
        sets = wider;
    }
}

#[inline(always)]
fn lanewise(mut a: Sets, b: Sets, combine: impl Fn(u16, u16) -> u16) -> Sets {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}

/// Equality in a form that keeps both sides in vector registers.
#[inline(always)]
fn same(a: Sets, b: Sets) -> bool {
    (0..LANES).fold(0, |differs, lane| differs | (a[lane] ^ b[lane])) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::VecDeque;

    /// A search over single positions, in which moves of other tiles are free.
    fn plain_table(group: usize) -> Vec<Option<u8>> {
        let mut table = vec![None; GROUP_KEYS];
        let mut settled = vec![[false; 16]; GROUP_KEYS];
        let mut queue = VecDeque::from([(Board::SOLVED, 0)]);
        while let Some((board, cost)) = queue.pop_front() {
            let key = board.group_key(group);
            if std::mem::replace(&mut settled[key][usize::from(board.blank())], true) {
                continue;
            }
            table[key].get_or_insert(cost);
            for next in Area::GRID.exits(board.blank()).map(|step| board.after(step)) {
                if next.group_key(group) == key {
                    queue.push_front((next, cost));
                } else {
                    queue.push_back((next, cost + 1));
                }
            }
        }
        table
    }

    #[test]
    fn every_entry_agrees_with_a_plain_search() {
        for (group, table) in Patterns::shared().0.iter().enumerate() {
            let plain = plain_table(group);
            assert_eq!(plain.iter().flatten().count(), 16 * 15 * 14 * 13 * 12);
            let wrong = (0..GROUP_KEYS).find(|&key| table[key] != plain[key].unwrap_or(0));
            assert_eq!(wrong, None, "group {group}");
        }
    }
}
