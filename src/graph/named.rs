//! The keypad, boards and the usual graphs.

use super::labels::Labels;
use super::{Graph, require_vertices};
use crate::graph::board::Board;
use crate::machine::heartbeat::pulse;
use crate::matrix::limits;
use crate::matrix::sparse::Triplets;
use crate::number::excerpt;
use crate::{Context, Error, Piece, Result};
use rustc_hash::FxHashSet;

/// Where the keys 0 to 9 lie in four rows of three.
const KEYPAD_CELLS: [u32; 10] = [10, 0, 1, 2, 3, 4, 5, 6, 7, 8];

/// How a layout draws a cell that has no key.
const GAP: &str = ".";

impl Graph {
    /// A piece on the phone keypad: rows 123, 456 and 789, with 0 under 8. Key `k` is vertex `k`.
    ///
    /// ```
    /// assert_eq!(matwalk::Graph::keypad(matwalk::Piece::KNIGHT).arc_count(), 20);
    /// ```
    pub fn keypad(piece: Piece) -> Self {
        let cells = Some(KEYPAD_CELLS.to_vec());
        let keys = (0..KEYPAD_CELLS.len()).map(|key| key.to_string()).collect();
        Self::on_board(Board { sides: vec![4, 3], wraps: false, piece, cells }, Labels::Names(keys))
            .expect("ten keys are within every limit")
    }

    /// A piece in a box of any number of dimensions. Labels count from 1, last dimension fastest.
    pub fn board(sides: &[usize], piece: Piece) -> Result<Self> {
        Self::on_board(Board::new(sides, false, piece)?, Labels::From(1))
    }

    /// A [board](Self::board) that wraps round. Moves that land on the same cell make one edge.
    pub fn torus(sides: &[usize], piece: Piece) -> Result<Self> {
        Self::on_board(Board::new(sides, true, piece)?, Labels::From(1)).map(Self::transitive)
    }

    /// A piece on a drawn pad: each line is a row of keys separated by spaces, with `.` for a gap.
    ///
    /// ```
    /// let pad = matwalk::Graph::layout("a b c\n. d .", matwalk::Piece::KING)?;
    /// assert_eq!((pad.vertex_count(), pad.arc_count()), (4, 10));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn layout(drawing: &str, piece: Piece) -> Result<Self> {
        Self::layout_within(drawing, piece, &Context::default())
    }

    /// The same, within the memory limit of `context`.
    pub(crate) fn layout_within(drawing: &str, piece: Piece, context: &Context) -> Result<Self> {
        let rows = || (1..).zip(drawing.lines()).filter(|(_, row)| !row.trim().is_empty());
        let width = rows().map(|(_, row)| row.split_whitespace().count()).max().unwrap_or(0);
        require_vertices(width)?;
        let board = Board::new(&[rows().count(), width], false, piece)?;
        let key_count = drawing.split_whitespace().filter(|key| *key != GAP).count() as f64;
        // Finding the moves takes a table of all the cells, gaps included.
        let table_bytes = (board.cell_count() * size_of::<u32>()) as f64;
        let more_bytes = drawing.len() as f64 + key_count * limits::BYTES_PER_NAME + table_bytes;
        limits::admit_within(key_count, 0.0, more_bytes, context)?;

        let (mut keys, mut cells, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (row, (line, drawn)) in rows().enumerate() {
            for (column, key) in drawn.split_whitespace().enumerate().filter(|key| key.1 != GAP) {
                if !seen.insert(key) {
                    let key = excerpt(key);
                    return Err(Error::input(format!(
                        "line {line}: the key {key:?} is drawn twice: give each key its own \
                         name, and write . for a gap"
                    )));
                }
                keys.push(key.to_owned());
                cells.push((row * width + column) as u32);
            }
        }
        require_vertices(keys.len())?;
        let board = Board { cells: Some(cells), ..board };
        limits::admit_within(key_count, board.expected_arcs()?, more_bytes, context)?;
        Self::on_board(board, Labels::Names(keys))
    }

    pub(super) fn on_board(board: Board, labels: Labels) -> Result<Self> {
        let moves = board.moves()?;
        Ok(Self { board: Some(board), ..Self::labelled(moves, labels) })
    }

    /// `n` vertices in a line, with labels from 0.
    pub fn path(n: usize) -> Result<Self> {
        Self::generate(n, 2, |at| [at.wrapping_sub(1), at + 1].into_iter().filter(|&to| to < n))
    }

    /// `n` vertices in a ring, with labels from 0. One vertex has a loop, and two have one edge.
    pub fn cycle(n: usize) -> Result<Self> {
        let degree = if n > 2 { 2 } else { 1 };
        Self::generate(n, degree, |at| [(at + n - 1) % n, (at + 1) % n].into_iter().take(degree))
            .map(Self::transitive)
    }

    /// `n` vertices, each joined to every other, with labels from 0.
    pub fn complete(n: usize) -> Result<Self> {
        Self::generate(n, n, |at| (0..n).filter(move |&to| to != at)).map(Self::transitive)
    }

    /// The numbers under `2^dimensions`, joined where they differ in one bit.
    pub fn hypercube(dimensions: usize) -> Result<Self> {
        limits::admit((dimensions as f64).exp2(), 0.0)?;
        Self::generate(1 << dimensions, dimensions, |at| (0..dimensions).map(move |i| at ^ 1 << i))
            .map(Self::transitive)
    }

    fn transitive(self) -> Self {
        Self { is_transitive: true, ..self }
    }

    /// Whether its builder knows that a symmetry takes any vertex to any other.
    pub(crate) fn is_transitive(&self) -> bool {
        self.is_transitive
    }

    fn generate<I: Iterator<Item = usize>>(
        vertices: usize,
        degree: usize,
        neighbours: impl Fn(usize) -> I,
    ) -> Result<Self> {
        require_vertices(vertices)?;
        limits::admit(vertices as f64, vertices as f64 * degree as f64)?;
        let mut triplets = Triplets::default();
        for from in 0..vertices {
            pulse(from * degree..(from + 1) * degree);
            neighbours(from).for_each(|to| triplets.push(from, to, 1));
        }
        Ok(Self::from_sparse(triplets.build(vertices, vertices)))
    }
}
