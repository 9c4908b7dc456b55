//! The four moves of the blank.

use std::fmt::{self, Write};

/// The way the blank moves. The tile that was there slides the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// To the row above. It prints as `U`.
    Up,
    /// To the row below. It prints as `D`.
    Down,
    /// To the column before. It prints as `L`.
    Left,
    /// To the column after. It prints as `R`.
    Right,
}

impl Move {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// What this move adds to the blank's row and column.
    ///
    /// ```
    /// assert_eq!(matwalk::slide::Move::Up.offset(), (-1, 0));
    /// ```
    pub const fn offset(self) -> (isize, isize) {
        const OFFSETS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        OFFSETS[self as usize]
    }

    pub(super) fn letter(self) -> u8 {
        b"UDLR"[self as usize]
    }

    /// The move that undoes this one, which is also this one on a board turned half round.
    #[inline]
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// This move on a board whose rows and columns are exchanged.
    #[inline]
    pub(super) fn transposed(self) -> Self {
        match self {
            Self::Up => Self::Left,
            Self::Down => Self::Right,
            Self::Left => Self::Up,
            Self::Right => Self::Down,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter().into())
    }
}
