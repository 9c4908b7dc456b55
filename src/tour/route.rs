//! A finished tour.

use super::tourney::{Cell, Tourney, move_between};

/// A knight's tour, from [`make`](super::make) or [`check`](super::check). It takes a byte a cell.
#[derive(Clone, Debug)]
pub struct Tour {
    board: Tourney,
    /// Whether the board's rows are the tour's columns.
    transposed: bool,
    start: Cell,
    /// The first move, as the lowest in this set.
    first: u8,
    closed: bool,
}

impl Tour {
    /// A tourney of one piece, from an end or else from the top left corner.
    pub(super) fn of_tourney(board: Tourney, transposed: bool) -> Self {
        let end = board.ends().next();
        let start = end.unwrap_or((0, 0));
        Self { first: board.at(start), closed: end.is_none(), board, transposed, start }
    }

    /// A path that is known to visit every cell once.
    pub(super) fn of_path(width: usize, path: &[Cell]) -> Self {
        let (mut board, start) = (Tourney::empty(width, path.len() / width), path[0]);
        board.toggle_path(path);
        let closed = move_between(path[path.len() - 1], start).is_some();
        Self { first: board.at(start), closed, board, transposed: false, start }
    }

    /// The board's rows.
    pub fn rows(&self) -> usize {
        if self.transposed { self.board.width } else { self.board.height }
    }

    /// The board's columns.
    pub fn columns(&self) -> usize {
        self.board.moves.len() / self.rows()
    }

    /// Whether the last cell is a move from the first.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Each cell once, in the order visited, as its row and column from 0 at the top left.
    ///
    /// ```
    /// let tour = matwalk::tour::make(5, 6).build()?;
    /// assert_eq!(tour.cells().count(), 30);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let cells = self.board.follow(self.start, self.first);
        cells.map(|(x, y)| if self.transposed { (x, y) } else { (y, x) })
    }
}
