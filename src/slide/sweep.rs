//! Filling a pattern table by breadth-first search, many placements to a vector.
//!
//! Only a group's own moves count, so the blank roams freely through the cells that the group
//! leaves open. The search keeps a 16-bit set for each placement: the cells on which the blank has
//! been. A round slides each tile onto each such cell beside it, and floods the cell that the tile
//! left. A placement's entry is the round in which its set is first not empty.
//!
//! A table takes under 30 rounds over 2 MB.

use super::board::{Area, GROUP_KEYS, beside};
use crate::machine::simd::vectorize;
use crate::machine::threads;

/// A sheet is the placements that differ only in the cells of the group's first two tiles.
const SHEET: usize = 256;
const SHEETS: usize = GROUP_KEYS / SHEET;
/// Where the cells of the other three tiles lie in a sheet's number.
const FIXED_TILES: [usize; 3] = [0, 4, 8];
/// The placements that are flooded together.
const LANES: usize = 16;

const NOT_LEFTMOST: u16 = 0xeeee;
const NOT_RIGHTMOST: u16 = 0x7777;

/// A set of cells for each placement of a sheet.
type Sets = [u16; SHEET];

/// The cell of the first tile and of the second, in each placement of a sheet.
const TILE_CELLS: [Sets; 2] = {
    let (mut cells, mut key) = ([[0; SHEET]; 2], 0);
    while key < SHEET {
        (cells[0][key], cells[1][key]) = (1 << (key % 16), 1 << (key / 16));
        key += 1;
    }
    cells
};

/// The sets after some round, and the sheets on which they grew in it.
struct Round {
    sheets: Vec<Sets>,
    grew: Vec<bool>,
}

/// Room for a search. Tables take turns with it, since fresh pages cost as much as several rounds.
pub(super) struct SweepBuffers([Round; 2]);

impl SweepBuffers {
    pub(super) fn new() -> Self {
        Self(
            [(); 2].map(|()| Round { sheets: vec![[0; SHEET]; SHEETS], grew: vec![false; SHEETS] }),
        )
    }

    /// For each placement of the group, the fewest moves of its tiles that lead home.
    pub(super) fn table(&mut self, group: [u8; 5]) -> Box<[u8; GROUP_KEYS]> {
        threads::for_each(true, &mut self.0, |round| round.sheets.fill([0; SHEET]));
        let [before, after] = &mut self.0;
        let goal = group.iter().rfold(0, |key, &home| key << 4 | usize::from(home));
        let free = group.iter().fold(u16::MAX, |free, home| free ^ 1 << home);
        [before.sheets[goal / SHEET][goal % SHEET]] = flood([1], [free]);
        before.grew.fill(false);
        before.grew[goal / SHEET] = true;

        let mut table = vec![[0; SHEET]; SHEETS];
        let mut round = 0;
        while before.grew.contains(&true) {
            round += 1;
            let sheets = after.sheets.iter_mut().zip(&mut after.grew).zip(&mut table).enumerate();
            threads::for_each(true, sheets, |(sheet, ((sets, grew), entries))| {
                *grew = vectorize(
                    #[inline(always)]
                    || before.advance(sheet, sets, entries, round),
                );
            });
            std::mem::swap(before, after);
        }
        let entries = table.into_flattened().into_boxed_slice();
        entries.try_into().expect("the sheets hold every key")
    }
}

impl Round {
    /// Computes one sheet of the next round, and says whether it grew. `sets` comes in with the
    /// sheet as it was two rounds earlier.
    #[inline(always)]
    fn advance(&self, sheet: usize, sets: &mut Sets, entries: &mut [u8; SHEET], round: u8) -> bool {
        if self.grew[sheet] {
            *sets = self.sheets[sheet];
        }
        let taken =
            FIXED_TILES.iter().fold(0u16, |taken, shift| taken | 1 << (sheet >> shift & 15));
        let mut vacated = [0; SHEET];
        if taken.count_ones() < 3 || !self.slide_into(sheet, &mut vacated) {
            return false;
        }
        let mut grew = false;
        for first in (0..SHEET).step_by(LANES) {
            let (mut seeds, mut free, mut any) = ([0; LANES], [0; LANES], 0);
            for (lane, key) in (first..first + LANES).enumerate() {
                seeds[lane] = vacated[key] & !sets[key];
                free[lane] = !(taken | TILE_CELLS[0][key] | TILE_CELLS[1][key]);
                any |= seeds[lane];
            }
            if any != 0 {
                grew = true;
                let reached = flood(seeds, free);
                for (lane, key) in (first..first + LANES).enumerate() {
                    entries[key] |= u8::from((sets[key] == 0) & (seeds[lane] != 0)) * round;
                    sets[key] |= reached[lane];
                }
            }
        }
        grew
    }

    /// Marks the cells that tiles leave as they slide into a sheet's placements, and says whether
    /// there may be any. Only sheets that have just grown can give anything new.
    #[inline(always)]
    fn slide_into(&self, sheet: usize, vacated: &mut Sets) -> bool {
        let mut any = self.grew[sheet];
        if any {
            slide_within(&self.sheets[sheet], &TILE_CELLS[0], 1, vacated);
            slide_within(&self.sheets[sheet], &TILE_CELLS[1], 16, vacated);
        }
        for shift in FIXED_TILES {
            let cell = (sheet >> shift) as u8 & 15;
            for step in Area::GRID.exits(cell) {
                let origin = beside(cell, step);
                let source = sheet ^ usize::from(cell ^ origin) << shift;
                if self.grew[source] {
                    any = true;
                    for (vacated, blanks) in vacated.iter_mut().zip(&self.sheets[source]) {
                        *vacated |= (blanks >> cell & 1) << origin;
                    }
                }
            }
        }
        any
    }
}

/// Slides a tile whose cell counts for `stride` in a placement's number.
#[inline(always)]
fn slide_within(blanks: &Sets, cells: &Sets, stride: usize, vacated: &mut Sets) {
    for (step, back, forth) in [(1, NOT_LEFTMOST, NOT_RIGHTMOST), (4, u16::MAX, u16::MAX)] {
        let gap = step * stride;
        for key in gap..SHEET {
            vacated[key] |= (blanks[key - gap] & cells[key] & back) >> step;
        }
        for key in 0..SHEET - gap {
            vacated[key] |= (blanks[key + gap] & cells[key] & forth) << step;
        }
    }
}

/// Spreads each set through the free cells that it touches.
#[inline(always)]
fn flood<const N: usize>(mut sets: [u16; N], free: [u16; N]) -> [u16; N] {
    loop {
        let mut gained = 0;
        for (set, free) in sets.iter_mut().zip(&free) {
            let sideways = (*set & NOT_LEFTMOST) >> 1 | (*set & NOT_RIGHTMOST) << 1;
            let fresh = (*set >> 4 | *set << 4 | sideways) & free & !*set;
            *set |= fresh;
            gained |= fresh;
        }
        if gained == 0 {
            return sets;
        }
    }
}
