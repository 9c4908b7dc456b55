//! The shape of a tile, from its name, its size or its drawing.

use crate::graph::strip::typed::{Symbol, Typed, trimmed};
use crate::machine::sort;
use crate::{Error, Rational, Result};

/// The longest side of a tile.
const MAX_SIDE: usize = 1000;

/// The polyominoes of up to five cells, under Golomb's letters. The tetrominoes J and Z are the
/// mirror images of L and S, which matters only for tiles that may not be flipped.
const NAMED: &[(&str, &str)] = &[
    ("monomino", "#"),
    ("domino", "##"),
    ("O1", "#"),
    ("I1", "#"),
    ("I2", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("V3", "#./##"),
    ("I4", "####"),
    ("J4", ".#/.#/##"),
    ("L4", "#./#./##"),
    ("O4", "##/##"),
    ("S4", ".##/##."),
    ("T4", "###/.#."),
    ("Z4", "##./.##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

/// Rows and columns in reading order, with a cell in row 0 and a cell in column 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tile(Vec<(usize, usize)>);

/// An item of a list of tiles.
pub(super) struct ListedTile {
    pub(super) tile: Tile,
    pub(super) name: String,
    /// The weight in `2*domino`.
    pub(super) weight: Option<Rational>,
}

impl Tile {
    /// The tiles of a list.
    pub(super) fn parse(list: &str) -> Result<Vec<ListedTile>> {
        let typed = Typed::new(list)?;
        let listed = |mut item: &[Symbol]| {
            let mut weight = None;
            if let Some(at) = item.iter().position(|symbol| symbol.is('*')) {
                let star = item[at];
                weight = Some(typed.weight(&item[..at], star)?);
                item = trimmed(&item[at + 1..]);
                if item.is_empty() {
                    return Err(typed.mistake(star, "a tile is missing after its weight"));
                }
            }
            let tile = match item[0].letter {
                '#' | '.' | '/' => Self::drawn(&typed, item),
                _ => Self::named(&typed, item),
            }?;
            Ok(ListedTile { tile, name: item.iter().map(|symbol| symbol.letter).collect(), weight })
        };
        typed.items("tile")?.into_iter().map(listed).collect()
    }

    fn named(typed: &Typed<'_>, item: &[Symbol]) -> Result<Self> {
        let name: String = item.iter().map(|symbol| symbol.letter).collect();
        if let Some((_, drawing)) = NAMED.iter().find(|tile| tile.0.eq_ignore_ascii_case(&name)) {
            return Ok(Self::parse(drawing)?.remove(0).tile);
        }
        let side = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let sides = name.split_once(['x', 'X', '×']).and_then(|(a, b)| side(a).zip(side(b)));
        let message = match sides {
            Some((0, _) | (_, 0)) => "a rectangle needs at least one row and one column",
            Some((rows, columns)) => {
                check_side(rows.max(columns))?;
                let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
                return Ok(Self(cells.collect()));
            }
            None => {
                "this is no tile: write domino, a rectangle such as 2x3, a polyomino of up to \
                 five cells such as L3, T4 or P5, or a drawing such as ##/#."
            }
        };
        Err(typed.mistake(item[0], message))
    }

    fn drawn(typed: &Typed<'_>, item: &[Symbol]) -> Result<Self> {
        let rows = typed.rows(item)?;
        check_side(rows.len().max(rows[0].len()))?;
        let mut cells = Vec::new();
        for (row, symbols) in rows.iter().enumerate() {
            for (column, symbol) in symbols.iter().enumerate() {
                match symbol.letter {
                    '#' => cells.push((row, column)),
                    '.' => {}
                    _ => {
                        let message = "a drawing has # for a cell, . for a gap and / between rows";
                        return Err(typed.mistake(*symbol, message));
                    }
                }
            }
        }
        if cells.is_empty() {
            return Err(typed.mistake(item[0], "this drawing has no cell; draw one with #"));
        }
        Ok(Self::of(cells))
    }

    fn of(mut cells: Vec<(usize, usize)>) -> Self {
        sort::stable_by(&mut cells, Ord::cmp);
        let top = cells[0].0;
        let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        Self(cells.into_iter().map(|(row, column)| (row - top, column - left)).collect())
    }

    pub(super) fn cells(&self) -> &[(usize, usize)] {
        &self.0
    }

    pub(super) fn height(&self) -> usize {
        self.0.last().map_or(0, |(row, _)| row + 1)
    }

    pub(super) fn width(&self) -> usize {
        self.0.iter().map(|(_, column)| column + 1).max().unwrap_or(0)
    }

    /// With left and right exchanged.
    pub(super) fn mirrored(&self) -> Self {
        let last = self.width() - 1;
        Self::of(self.0.iter().map(|&(row, column)| (row, last - column)).collect())
    }

    fn transposed(&self) -> Self {
        Self::of(self.0.iter().map(|&(row, column)| (column, row)).collect())
    }

    /// All eight positions, some of which may be alike. Two reflections in turn generate them.
    pub(super) fn turned_and_flipped(self) -> Vec<Self> {
        let mut positions = vec![self];
        for last in 0..7 {
            let reflect = if last % 2 == 0 { Self::mirrored } else { Self::transposed };
            positions.push(reflect(&positions[last]));
        }
        positions
    }
}

fn check_side(side: usize) -> Result<()> {
    if side > MAX_SIDE {
        return Err(Error::limit(format!("a tile may be at most {MAX_SIDE} cells long")));
    }
    Ok(())
}
