//! The graphs that an argument names: `keypad`, `board:8x8`, `cycle:5` and the rest.

use super::reading::Reading;
use crate::graph::board::limits;
use crate::number::excerpt;
use crate::{Error, Graph, Piece, Result, parse_integer};
use num_traits::{Signed, ToPrimitive};

/// What an argument stands for, if not for a file.
#[derive(Clone, Copy)]
pub(super) enum Builtin<'a> {
    Keypad,
    Board(&'a str),
    Torus(&'a str),
    Layout(&'a str),
    Family(&'static str, fn(usize) -> Result<Graph>, &'a str),
}

pub(super) const FORMS: &str =
    "keypad, board:8x8, torus:5x5, layout:FILE, path:N, cycle:N, complete:N, hypercube:D";

impl<'a> Builtin<'a> {
    pub(super) fn of(argument: &'a str) -> Option<Self> {
        let Some((name, rest)) = argument.split_once(':') else {
            return argument.eq_ignore_ascii_case("keypad").then_some(Self::Keypad);
        };
        Some(match &*name.to_ascii_lowercase() {
            "board" => Self::Board(rest),
            "torus" => Self::Torus(rest),
            "layout" => Self::Layout(rest),
            "path" => Self::Family("path", Graph::path, rest),
            "cycle" => Self::Family("cycle", Graph::cycle, rest),
            "complete" => Self::Family("complete graph", Graph::complete, rest),
            "hypercube" => Self::Family("hypercube", Graph::hypercube, rest),
            _ => return None,
        })
    }

    pub(super) fn takes_piece(self) -> bool {
        !matches!(self, Self::Family(..))
    }

    /// `text_of` reads the file that a layout is drawn in.
    pub(super) fn build(
        self,
        piece: Piece,
        text_of: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Reading> {
        let (graph, place) = match self {
            Self::Keypad => (Graph::keypad(piece), "the keypad"),
            Self::Board(shape) => (Graph::board(&sides(shape)?, piece)?, "a board"),
            Self::Torus(shape) => (Graph::torus(&sides(shape)?, piece)?, "a torus"),
            Self::Layout(path) => (Graph::layout(&text_of(path)?, piece)?, "a drawn layout"),
            Self::Family(name, make, n) => {
                return Ok(Reading::new(make(size(n)?)?, format!("a {name}")));
            }
        };
        Ok(Reading::new(graph, format!("the moves of the piece {piece} on {place}")))
    }
}

fn sides(shape: &str) -> Result<Vec<usize>> {
    shape.split(['x', 'X', '×']).map(size).collect()
}

fn size(text: &str) -> Result<usize> {
    let size = parse_integer(text)?;
    if size.is_negative() {
        return Err(Error::input(format!("the size {} is negative", excerpt(text))));
    }
    let rough = size.to_f64().unwrap_or(f64::MAX);
    size.to_usize().ok_or_else(|| limits::past(rough, limits::MAX_VERTICES, "vertices"))
}
