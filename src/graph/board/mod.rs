//! Boards and pieces: which cell reaches which. Nothing here knows of labels or files.

mod moves;
mod piece;

use crate::matrix::limits;
use crate::{Error, Result};

pub use piece::Piece;

/// A box of cells, numbered from 0 with the last dimension fastest, and the piece that walks it.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) sides: Vec<usize>,
    pub(crate) wraps: bool,
    pub(crate) piece: Piece,
    /// The cell of each vertex, where some cells are gaps or the vertices are in another order.
    pub(crate) cells: Option<Vec<u32>>,
}

impl Board {
    /// A board with no gaps.
    pub(crate) fn new(sides: &[usize], wraps: bool, piece: Piece) -> Result<Self> {
        if sides.is_empty() || sides.contains(&0) {
            return Err(Error::input("every side of a board must be 1 or more, as in 8x8"));
        }
        limits::admit(sides.iter().map(|&side| side as f64).product(), 0.0)?;
        Ok(Self { sides: sides.to_vec(), wraps, piece, cells: None })
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.sides.iter().product()
    }

    fn vertex_count(&self) -> usize {
        self.cells.as_ref().map_or_else(|| self.cell_count(), Vec::len)
    }

    pub(crate) fn cell(&self, vertex: usize) -> usize {
        self.cells.as_ref().map_or(vertex, |cells| cells[vertex] as usize)
    }

    /// The same board with a gap for every vertex but those `kept`.
    pub(crate) fn keeping(&self, kept: &[usize]) -> Self {
        let cells = kept.iter().map(|&vertex| self.cell(vertex) as u32).collect();
        Self { sides: self.sides.clone(), cells: Some(cells), ..*self }
    }

    /// The cell with a chess name: `a1` is bottom left, and the file after `z` is `aa`.
    pub(crate) fn square(&self, name: &str) -> Option<usize> {
        let &[rows, columns] = &self.sides[..] else { return None };
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
        let file = letters.bytes().try_fold(0usize, |file, letter| {
            file.checked_mul(26)?.checked_add(usize::from(letter.to_ascii_lowercase() - b'a') + 1)
        })?;
        let rank: usize = digits.parse().ok().filter(|_| !digits.starts_with(['+', '0']))?;
        ((1..=columns).contains(&file) && rank <= rows).then(|| (rows - rank) * columns + file - 1)
    }
}

/// The letters of the file in this column: `a` to `z`, and then `aa`.
pub(crate) fn file_name(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map_or(String::new(), file_name);
    format!("{before}{}", char::from(b'a' + (column % 26) as u8))
}
