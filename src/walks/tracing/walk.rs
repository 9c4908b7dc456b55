//! One walk, word, array or tiling.

use super::automaton::Automaton;
use crate::graph::spelling::{LaidTile, Spelling};
use std::fmt::{self, Write};
use std::sync::Arc;

/// One walk. It prints as labels between spaces, as a word, or as rows between slashes.
///
/// The cells of a tile have one letter, which no tile beside it has.
#[derive(Clone, Debug)]
pub struct Walk {
    symbols: Vec<u32>,
    pub(crate) spelling: Arc<Spelling>,
}

impl Walk {
    pub(super) fn new(symbols: Vec<u32>, automaton: &Automaton) -> Self {
        Self { symbols, spelling: Arc::clone(&automaton.spelling) }
    }

    /// Its vertices as rows of the matrix, unless it is a word, an array or a tiling.
    pub fn vertices(&self) -> Option<Vec<usize>> {
        matches!(*self.spelling, Spelling::Vertices(_))
            .then(|| self.symbols.iter().map(|&vertex| vertex as usize).collect())
    }

    /// The rows of an array or a tiling, or a word as one row.
    ///
    /// A cell holds its letter's code point, its value, or the number of its tile in reading order.
    pub fn rows(&self) -> Option<Vec<Vec<u32>>> {
        let rows =
            |cells: &[u32], width: usize| Some(cells.chunks(width).map(<[_]>::to_vec).collect());
        match &*self.spelling {
            Spelling::Vertices(_) => None,
            Spelling::Letters { width: None } => Some(vec![self.symbols.clone()]),
            Spelling::Letters { width: Some(width) } | Spelling::Values { width, .. } => {
                rows(&self.symbols, *width)
            }
            Spelling::Tiles { width, tiles } => rows(&self.owners(tiles), *width),
        }
    }

    pub(crate) fn symbols(&self) -> &[u32] {
        &self.symbols
    }

    /// The cells of each tile. Where the length wraps, the last tiles run on into the first rows.
    pub(crate) fn laid<'a>(
        &'a self,
        tiles: &'a [LaidTile],
    ) -> impl Iterator<Item = (&'a LaidTile, impl Iterator<Item = usize> + Clone)> {
        let firsts = self.symbols.iter().enumerate().filter(|(_, symbol)| **symbol > 0);
        firsts.map(move |(first, symbol)| {
            let tile = &tiles[*symbol as usize - 1];
            (tile, tile.offsets.iter().map(move |offset| (first + offset) % self.symbols.len()))
        })
    }

    fn owners(&self, tiles: &[LaidTile]) -> Vec<u32> {
        let mut owners = vec![0; self.symbols.len()];
        for (number, (_, cells)) in (0..).zip(self.laid(tiles)) {
            cells.for_each(|cell| owners[cell] = number);
        }
        owners
    }

    /// Tiles take the letters in turn, and pass over any that a neighbour has.
    fn lettered(&self, tiles: &[LaidTile], width: usize) -> Vec<char> {
        let alphabet = ('a'..='z').chain('A'..='Z');
        let (count, mut turns) = (self.symbols.len(), alphabet.clone().cycle());
        let round = alphabet.count();
        let mut letters = vec![' '; count];
        for (_, cells) in self.laid(tiles) {
            let beside = |cell: usize| {
                let row = cell - cell % width;
                [
                    row + (cell + 1) % width,
                    row + (cell + width - 1) % width,
                    (cell + width) % count,
                    (cell + count - width) % count,
                ]
            };
            let taken = Vec::from_iter(cells.clone().flat_map(beside).map(|cell| letters[cell]));
            let letter = turns
                .by_ref()
                .take(round)
                .chain('\u{100}'..)
                .find(|letter| !taken.contains(letter));
            cells.for_each(|cell| {
                letters[cell] = letter.expect("there are more letters than neighbours")
            });
        }
        letters
    }
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Spelling::Letters { width: None } = *self.spelling {
            return f.write_str(&String::from_iter(
                self.symbols.iter().filter_map(|&letter| char::from_u32(letter)),
            ));
        }
        let mut write =
            |width: usize,
             between: &str,
             cell: &dyn Fn(usize, &mut fmt::Formatter<'_>) -> fmt::Result| {
                (0..self.symbols.len()).try_for_each(|at| {
                    if at > 0 {
                        f.write_str(if at % width == 0 { "/" } else { between })?;
                    }
                    cell(at, f)
                })
            };
        match &*self.spelling {
            Spelling::Vertices(labels) => {
                write(usize::MAX, " ", &|at, f| f.write_str(&labels.get(self.symbols[at] as usize)))
            }
            Spelling::Letters { width } => write(width.unwrap_or(usize::MAX), "", &|at, f| {
                let letter = char::from_u32(self.symbols[at]).expect("it was a letter");
                if matches!(letter, '/' | '\\') {
                    f.write_char('\\')?;
                }
                f.write_char(letter)
            }),
            Spelling::Values { width, count } => {
                write(*width, if *count > 10 { " " } else { "" }, &|at, f| {
                    write!(f, "{}", self.symbols[at])
                })
            }
            Spelling::Tiles { width, tiles } => {
                let letters = self.lettered(tiles, *width);
                write(*width, "", &|at, f| f.write_char(letters[at]))
            }
        }
    }
}
