//! Choosing a method for a position, and handing out its moves.

use super::board::{Area, SIDE};
use super::position::{Blank, Position};
use super::{Move, beam, greedy::Greedy, optimal, stage::WHOLE_CELLS};
use crate::{Context, Error, Format, Options, Result};
use std::{io::Write, iter::FusedIterator};

/// Solves sliding puzzles.
///
/// Boards of up to nine cells get a shortest solution, and 4x4 a short one. Other boards get the
/// greedy method's, whose moves are worked out as they are read.
///
/// ```
/// use matwalk::slide::{Blank, Solver};
///
/// let solver = Solver::new().size(2, 3).blank(Blank::First);
/// let letters: String = solver.solve(&[1, 2, 5, 3, 4, 0])?.map(|step| step.to_string()).collect();
/// assert_eq!(letters, "ULL");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Solver {
    size: Option<(usize, usize)>,
    blank: Blank,
    optimal: bool,
    options: Options,
}

impl Solver {
    /// A solver for square boards on which the blank's home is last.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the board's size. Each side must be at least 2.
    pub fn size(mut self, rows: usize, columns: usize) -> Self {
        self.size = Some((rows, columns));
        self
    }

    /// Sets the blank's home.
    pub fn blank(mut self, home: Blank) -> Self {
        self.blank = home;
        self
    }

    /// Asks for a shortest solution, which boards up to 4x4 can have.
    pub fn optimal(mut self, optimal: bool) -> Self {
        self.optimal = optimal;
        self
    }

    /// Lets the options' observer follow and cancel the search for a shortest solution. Their other
    /// settings have no effect here.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Solves the position that has these tiles, row by row, with 0 for the blank.
    ///
    /// It fails with [`Input`](crate::ErrorKind::Input) if they are not the board's tiles, with
    /// [`NoSolution`](crate::ErrorKind::NoSolution) if no moves put them in order, and with
    /// [`Limit`](crate::ErrorKind::Limit) past 2^24 cells, or past 4x4 for a shortest solution.
    ///
    /// ```
    /// let error = matwalk::slide::Solver::new().solve(&[2, 1, 3, 0]).unwrap_err();
    /// assert_eq!(error.kind(), matwalk::ErrorKind::NoSolution);
    /// ```
    pub fn solve(&self, tiles: &[u32]) -> Result<Moves> {
        let position = Position::new(tiles, self.size, self.blank)?;
        let Position { rows, columns, .. } = position;
        let found = match position.board() {
            None if self.optimal => {
                return Err(Error::limit(format!(
                    "shortest solutions are found up to {SIDE}x{SIDE}, and this board is \
                     {rows}x{columns}; leave out `Solver::optimal`"
                )));
            }
            Some(board) if self.optimal && tiles.len() > WHOLE_CELLS => {
                optimal::solve(board, Area::new(rows, columns), &Context::new(&self.options))?
            }
            Some(board) if (rows, columns) == (SIDE, SIDE) => beam::solve(board),
            _ => return Ok(self.moves(Vec::new(), Some(Greedy::new(position)))),
        };
        Ok(self.moves(found, None))
    }

    /// Solves a 15-puzzle by the stage tables alone, as the benchmark's baseline.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn solve_in_stages(&self, tiles: &[u32]) -> Result<Moves> {
        let board = Position::new(tiles, Some((SIDE, SIDE)), self.blank)?.board();
        Ok(self.moves(super::stage::solve_in_stages(board.expect("it fills the grid")), None))
    }

    fn moves(&self, ready: Vec<Move>, rest: Option<Greedy>) -> Moves {
        Moves { ready, given: 0, rest, turned: self.blank == Blank::Last }
    }
}

/// The moves that solve a position, in order. See [`Solver::solve`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Moves {
    ready: Vec<Move>,
    given: usize,
    rest: Option<Greedy>,
    /// Whether the moves were found on the board turned half round.
    turned: bool,
}

impl Moves {
    /// Streams the moves as one line: letters for [`Format::Text`] and [`Format::Plain`], or an
    /// object with `moves` and `length` for [`Format::Json`].
    ///
    /// ```
    /// let mut line = Vec::new();
    /// let moves = matwalk::slide::Solver::new().solve(&[0, 1, 3, 2])?;
    /// moves.write(matwalk::Format::Text, &mut line)?;
    /// assert_eq!(line, b"RD\n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn write(mut self, format: Format, mut out: impl Write) -> Result<()> {
        const LETTERS_PER_WRITE: usize = 4096;
        let allowed = [Format::Text, Format::Plain, Format::Json];
        let json = format.among(&allowed, "a solution")? == Format::Json;
        if json {
            out.write_all(b"{\"moves\": \"")?;
        }
        let (mut letters, mut length) = (Vec::new(), 0);
        loop {
            letters.clear();
            letters.extend(self.by_ref().take(LETTERS_PER_WRITE).map(Move::letter));
            if letters.is_empty() {
                break;
            }
            out.write_all(&letters)?;
            length += letters.len() as u64;
        }
        if json {
            write!(out, "\", \"length\": {length}}}")?;
        }
        Ok(writeln!(out)?)
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.given == self.ready.len() {
            self.rest.as_mut()?.advance(&mut self.ready);
            self.given = 0;
        }
        let step = *self.ready.get(self.given)?;
        self.given += 1;
        Some(if self.turned { step.reversed() } else { step })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ready = self.ready.len() - self.given;
        (ready, self.rest.is_none().then_some(ready))
    }
}

impl FusedIterator for Moves {}
