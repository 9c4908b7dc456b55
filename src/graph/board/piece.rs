//! Pieces, and the steps they take.

use crate::number::excerpt;
use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// A chess piece, or any leaper. Leapers jump gaps; sliding pieces stop at them.
///
/// ```
/// use matwalk::Piece;
///
/// assert_eq!("camel".parse::<Piece>()?, Piece::leaper(3, 1));
/// assert_eq!("2,1".parse::<Piece>()?, Piece::KNIGHT);
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub(super) step: PieceStep,
    pub(super) slides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PieceStep {
    /// So far along one axis and so far along another, the shorter first.
    Leap(u32, u32),
    /// One cell along any of the axes at once.
    Touch,
}

const NAMES: [(&str, Piece); 8] = [
    ("knight", Piece::KNIGHT),
    ("king", Piece::KING),
    ("queen", Piece::QUEEN),
    ("rook", Piece::ROOK),
    ("bishop", Piece::BISHOP),
    ("wazir", Piece::WAZIR),
    ("camel", Piece::CAMEL),
    ("zebra", Piece::ZEBRA),
];

impl Piece {
    /// The (1, 2) leaper.
    pub const KNIGHT: Self = Self::leaper(1, 2);
    /// Steps to any cell that touches its own, if only at a corner.
    pub const KING: Self = Self { step: PieceStep::Touch, slides: false };
    /// Slides in the king's directions.
    pub const QUEEN: Self = Self { slides: true, ..Self::KING };
    /// Slides along one axis.
    pub const ROOK: Self = Self { slides: true, ..Self::WAZIR };
    /// Slides along two axes at once.
    pub const BISHOP: Self = Self { slides: true, ..Self::leaper(1, 1) };
    /// The (0, 1) leaper.
    pub const WAZIR: Self = Self::leaper(0, 1);
    /// The (1, 3) leaper.
    pub const CAMEL: Self = Self::leaper(1, 3);
    /// The (2, 3) leaper.
    pub const ZEBRA: Self = Self::leaper(2, 3);

    /// The piece that jumps `a` cells along one axis and `b` along another.
    pub const fn leaper(a: u32, b: u32) -> Self {
        Self {
            step: if a < b { PieceStep::Leap(a, b) } else { PieceStep::Leap(b, a) },
            slides: false,
        }
    }
}

impl Default for Piece {
    fn default() -> Self {
        Self::KNIGHT
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (NAMES.iter().find(|named| named.1 == *self), self.step) {
            (None, PieceStep::Leap(a, b)) => write!(f, "{a},{b}"),
            (named, _) => f.pad(named.map_or("", |named| named.0)),
        }
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = NAMES.iter().find(|named| name.eq_ignore_ascii_case(named.0));
        let leaper = || {
            let (a, b) = name.split_once(',')?;
            Some(Self::leaper(a.trim().parse().ok()?, b.trim().parse().ok()?))
        };
        named.map(|named| named.1).or_else(leaper).ok_or_else(|| {
            let (name, names) = (excerpt(name), NAMES.map(|named| named.0).join(", "));
            Error::input(format!("no piece is called {name:?}: use {names}, or a leaper like 1,4"))
        })
    }
}
