//! Reading a position, and deciding whether it can be solved.
//!
//! A move exchanges two cells and takes the blank one step, so it changes both the parity of the
//! permutation and that of the blank's distance from home. With both sides from 2, every position
//! in which the two agree can be solved (Johnson and Story, 1879). The checks take linear time.

use super::board::{PackedBoard, SIDE, cell_at};
use crate::graph::puzzle;
use crate::number::{cell, excerpt};
use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// The most cells that a board may have: 4096x4096, whose solutions run to 10^11 moves.
const MAX_CELLS: usize = 1 << 24;

/// Where the blank is in the solved position. The tiles from 1 fill the other cells in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blank {
    /// In the bottom right cell.
    #[default]
    Last,
    /// In the top left cell.
    First,
}

impl fmt::Display for Blank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Last => "last",
            Self::First => "first",
        })
    }
}

impl FromStr for Blank {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut homes = [Self::Last, Self::First].into_iter();
        homes.find(|home| name.eq_ignore_ascii_case(&home.to_string())).ok_or_else(|| {
            Error::input(format!("the blank's home is last or first, not {:?}", excerpt(name)))
        })
    }
}

/// Reads tile numbers that are separated by white space, commas or semicolons. Square brackets and
/// double quotes are ignored.
///
/// ```
/// assert_eq!(matwalk::slide::parse_tiles("1,2  0,3")?, [1, 2, 0, 3]);
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn parse_tiles(text: &str) -> Result<Vec<u32>> {
    let is_separator = |c: char| c.is_whitespace() || ",;[]\"".contains(c);
    let words = text.trim_start_matches('\u{feff}').split(is_separator);
    let tile = |(index, word): (usize, &str)| {
        if index == MAX_CELLS {
            return Err(too_large());
        }
        cell::integer(word).and_then(|tile| tile.try_into().ok()).ok_or_else(|| {
            Error::input(format!(
                "entry {} is {:?}, which is not a tile: write the tiles' numbers row by row, \
                 separated by spaces or commas, with 0 for the blank",
                index + 1,
                excerpt(word)
            ))
        })
    };
    words.filter(|word| !word.is_empty()).enumerate().map(tile).collect()
}

fn too_large() -> Error {
    Error::limit(format!("a sliding puzzle may have at most {MAX_CELLS} cells"))
}

/// The cells of a board of this size, if there is such a puzzle.
fn count_cells(rows: usize, columns: usize) -> Result<usize> {
    puzzle::require_sides(rows, columns)?;
    rows.checked_mul(columns).filter(|&cells| cells <= MAX_CELLS).ok_or_else(too_large)
}

/// A solvable position, turned so that the blank's home is first.
#[derive(Clone, Debug)]
pub(super) struct Position {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) tiles: Vec<u32>,
}

impl Position {
    /// Without a size, the board is square.
    pub(super) fn new(tiles: &[u32], size: Option<(usize, usize)>, home: Blank) -> Result<Self> {
        let (rows, columns) = checked_size(tiles, size)?;
        let turned = |home| Self { rows, columns, tiles: with_home_first(tiles, home) };
        let position = turned(home);
        let (odd, distance) = (position.is_odd(), position.blank_distance());
        if position.is_solvable() {
            return Ok(position);
        }
        let other = if home == Blank::Last { Blank::First } else { Blank::Last };
        let way_out = if turned(other).is_solvable() {
            format!(", or use `Solver::blank({other})`")
        } else {
            String::new()
        };
        Err(Error::no_solution(format!(
            "this position is unsolvable: it is an {} permutation and the blank's distance from \
             home is {distance}, but every move changes the parity of both; \
             exchange any two tiles{way_out}",
            if odd { "odd" } else { "even" }
        )))
    }

    /// This position on the 4x4 grid, if it fits.
    pub(super) fn board(&self) -> Option<PackedBoard> {
        let on_grid = |index: usize| cell_at(index / self.columns, index % self.columns);
        let places = self.tiles.iter().enumerate();
        let places = places.map(|(cell, &tile)| (on_grid(tile as usize), on_grid(cell)));
        (self.rows.max(self.columns) <= SIDE).then(|| PackedBoard::placing(places))
    }

    fn is_solvable(&self) -> bool {
        self.is_odd() == (self.blank_distance() % 2 == 1)
    }

    fn is_odd(&self) -> bool {
        let (mut tiles, mut odd) = (self.tiles.clone(), false);
        for cell in 0..tiles.len() {
            while tiles[cell] as usize != cell {
                let home = tiles[cell] as usize;
                tiles.swap(cell, home);
                odd = !odd;
            }
        }
        odd
    }

    fn blank_distance(&self) -> usize {
        let cell = self.tiles.iter().position(|&tile| tile == 0).expect("every tile is there");
        cell / self.columns + cell % self.columns
    }
}

/// Half a turn, with the tiles renumbered, takes the blank's home from last to first.
fn with_home_first(tiles: &[u32], home: Blank) -> Vec<u32> {
    let cells = tiles.len() as u32;
    match home {
        Blank::First => tiles.to_vec(),
        Blank::Last => tiles.iter().rev().map(|tile| (cells - tile) % cells).collect(),
    }
}

/// The board's size, once each of its tiles is known to be there once.
fn checked_size(tiles: &[u32], size: Option<(usize, usize)>) -> Result<(usize, usize)> {
    if tiles.is_empty() {
        return Err(Error::input("the position is empty: list its tiles, as in \"1 2 0 3\""));
    }
    let nearest_side = ((tiles.len() as f64).sqrt().round() as usize).max(2);
    let (rows, columns) = size.unwrap_or((nearest_side, nearest_side));
    let cells = count_cells(rows, columns)?;
    let Some(faults) = faults(tiles, cells) else { return Ok((rows, columns)) };
    let rule = format!("a {rows}x{columns} board takes each of 0 to {} once", cells - 1);
    let count = tiles.len();
    Err(Error::input(match size {
        _ if count == cells => format!("{faults}: {rule}"),
        Some(_) => format!("{faults}: {rule}, and the list has {count}"),
        None => format!(
            "a list of length {count} does not fill a square board: for another shape, give \
             `Solver::size`. If it is meant for {rows}x{columns}, {faults}"
        ),
    }))
}

/// Names the first tile that is repeated, the first that is too high and the first that is missing.
fn faults(tiles: &[u32], cells: usize) -> Option<String> {
    let (mut seen, mut repeated, mut too_high) = (vec![false; cells], None, None);
    for &tile in tiles {
        match seen.get_mut(tile as usize) {
            Some(true) => repeated = repeated.or(Some(tile)),
            Some(seen) => *seen = true,
            None => too_high = too_high.or(Some(tile)),
        }
    }
    let missing = seen.iter().position(|seen| !seen).map(|tile| tile as u32);
    let describe = |(tile, fault): (Option<u32>, &str)| match tile? {
        0 => Some(format!("tile 0 (the blank) is {fault}")),
        tile => Some(format!("tile {tile} is {fault}")),
    };
    let faults = [(repeated, "repeated"), (too_high, "too high"), (missing, "missing")];
    faults.into_iter().filter_map(describe).reduce(|all, next| format!("{all} and {next}"))
}
