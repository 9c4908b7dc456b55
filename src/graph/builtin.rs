//! The graphs that an argument names: `keypad`, `board:8x8`, `cycle:5` and the rest.

use crate::graph::board::Board;
use crate::graph::puzzle;
use crate::matrix::limits;
use crate::number::excerpt;
use crate::{Context, Error, Graph, Piece, Result, parse_integer};
use num_traits::{Signed, ToPrimitive};

/// What an argument stands for, if not for a file.
#[derive(Clone, Copy)]
pub(crate) enum Builtin<'a> {
    Keypad,
    Board(&'a str),
    Torus(&'a str),
    Layout(&'a str),
    Puzzle(&'a str),
    Family(&'static Family, &'a str),
}

/// Graphs that one number picks out.
pub(crate) struct Family {
    name: &'static str,
    description: &'static str,
    /// The vertices, and the most arcs that leave one of them.
    shape: fn(f64) -> (f64, f64),
    build: fn(usize) -> Result<Graph>,
}

const FAMILIES: [Family; 4] = [
    Family { name: "path", description: "a path", shape: |n| (n, 2.0), build: Graph::path },
    Family { name: "cycle", description: "a cycle", shape: |n| (n, 2.0), build: Graph::cycle },
    Family {
        name: "complete",
        description: "a complete graph",
        shape: |n| (n, n),
        build: Graph::complete,
    },
    Family {
        name: "hypercube",
        description: "a hypercube",
        shape: |dimensions| (dimensions.exp2(), dimensions),
        build: Graph::hypercube,
    },
];

pub(crate) const FORMS: &str = "keypad, board:8x8, torus:5x5, layout:FILE, path:N, cycle:N, \
                                complete:N, hypercube:D, puzzle:3x3, words:01, tilings:8";

impl<'a> Builtin<'a> {
    pub(crate) fn of(argument: &'a str) -> Option<Self> {
        let Some((name, rest)) = argument.split_once(':') else {
            return argument.eq_ignore_ascii_case("keypad").then_some(Self::Keypad);
        };
        Some(match &*name.to_ascii_lowercase() {
            "board" => Self::Board(rest),
            "torus" => Self::Torus(rest),
            "layout" => Self::Layout(rest),
            "puzzle" => Self::Puzzle(rest),
            name => Self::Family(FAMILIES.iter().find(|family| family.name == name)?, rest),
        })
    }

    pub(crate) fn takes_piece(self) -> bool {
        matches!(self, Self::Keypad | Self::Board(_) | Self::Torus(_) | Self::Layout(_))
    }

    /// The graph and its description, unless it is past the memory limit.
    ///
    /// `text_of` reads a layout's file.
    pub(crate) fn build(
        self,
        piece: Piece,
        context: &Context,
        text_of: impl FnOnce(&str) -> Result<String>,
    ) -> Result<(Graph, String)> {
        let admitted = |sides: Vec<usize>, wraps: bool| {
            let board = Board::new(&sides, wraps, piece)?;
            limits::admit_within(board.cell_count() as f64, board.expected_arcs()?, 0.0, context)?;
            Ok::<_, Error>(sides)
        };
        let (graph, place) = match self {
            Self::Keypad => (Graph::keypad(piece), "the keypad"),
            Self::Board(shape) => {
                (Graph::board(&admitted(sides(shape)?, false)?, piece)?, "a board")
            }
            Self::Torus(shape) => {
                (Graph::torus(&admitted(sides(shape)?, true)?, piece)?, "a torus")
            }
            Self::Layout(path) => {
                (Graph::layout_within(&text_of(path)?, piece, context)?, "a drawn layout")
            }
            Self::Puzzle(shape) => {
                let &[rows, columns] = &sides(shape)?[..] else {
                    return Err(Error::input("write a puzzle's rows and columns, such as 3x3"));
                };
                let description = "the positions of a sliding puzzle, joined by its slides";
                return Ok((puzzle::within(rows, columns, context)?, description.into()));
            }
            Self::Family(family, n) => {
                let n = size(n)?;
                let (vertices, degree) = (family.shape)(n as f64);
                limits::admit_within(vertices, vertices * degree, 0.0, context)?;
                return Ok(((family.build)(n)?, family.description.into()));
            }
        };
        if let Some(&[length]) = graph.cells().map(|board| &board.sides[..])
            && length > 1
            && graph.arc_count() == 0
        {
            return Err(Error::input(format!(
                "the piece {piece} has no move along a single row: write {length}x{length} for a \
 square, or 1x{length} if the row is meant"
            )));
        }
        Ok((graph, format!("the moves of the piece {piece} on {place}")))
    }
}

fn sides(shape: &str) -> Result<Vec<usize>> {
    let sides = shape.split(['x', 'X', '×']);
    if sides.clone().any(str::is_empty) {
        return Err(Error::input("a side is missing: write a size such as 8x8"));
    }
    sides.map(size).collect()
}

fn size(text: &str) -> Result<usize> {
    let size = parse_integer(text)?;
    if size.is_negative() {
        return Err(Error::input(format!("the size {} is negative", excerpt(text))));
    }
    let rough = size.to_f64().unwrap_or(f64::MAX);
    size.to_usize().ok_or_else(|| limits::past(rough, limits::MAX_VERTICES, "vertices"))
}
