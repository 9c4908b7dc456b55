//! Which boards have tours (Schwenk, 1991, for closed ones).

use crate::Error;
use std::fmt::Display;

/// Why a board has no tour, or `None` if it has one.
pub(super) fn obstacle(rows: usize, columns: usize, open: bool) -> Option<&'static str> {
    match (rows.min(columns), rows.max(columns)) {
        (1, 1) if open => None,
        (1, _) => Some("a knight has no move on it"),
        (2, _) => Some("a knight stays on every second cell of its long side"),
        (3, 3) => Some("no move reaches its centre"),
        (3, 5 | 6) | (4, 4) => Some("it is too cramped, and every path gets stuck"),
        _ if open => None,
        _ if rows % 2 == 1 && columns % 2 == 1 => {
            Some("each move changes colour, and it has more cells of one colour than of the other")
        }
        (4, _) | (3, 4) => Some(
            "on a side of 4 a cycle must alternate between outer and inner lines, \
             so it meets the outer cells of one colour only",
        ),
        (3, 8) => Some("it is too cramped, and every cycle closes early"),
        _ => None,
    }
}

/// The error for a board that has a side under 1.
pub(super) fn no_cells(rows: impl Display, columns: impl Display) -> Error {
    Error::input(format!("{rows}x{columns} has no cells: each side must be 1 or more"))
}
