//! Sliding puzzles: short solutions from small tables, at any size.
//!
//! A position is its tiles row by row, with 0 for the blank. A solution is the way the blank moves.
//!
//! ```
//! use matwalk::slide::{Move, Solver, parse_tiles};
//!
//! let tiles = parse_tiles("1 2 3  4 0 6  7 5 8")?;
//! let moves: Vec<Move> = Solver::new().solve(&tiles)?.collect();
//! assert_eq!(moves, [Move::Down, Move::Right]);
//! # Ok::<(), matwalk::Error>(())
//! ```
//!
//! Tables are built in the caller's rayon pool when first needed, and kept until the process ends.
//! Solving one position before many threads start saves each from building its own.

// `Position` turns every puzzle so that the blank belongs in the top left cell, and each tile in the
// cell that has its number. The other modules rely on that.
mod board;
mod direction;
mod lazy;
mod position;

mod pattern;
mod stage;
mod sweep;

mod beam;
mod greedy;
mod optimal;

mod solver;

pub use crate::graph::puzzle::graph;
pub use direction::Move;
pub use position::{Blank, parse_tiles};
pub use solver::{Moves, Solver};
