//! Exact matrix powers and walk counts: every digit, fast.
//!
//! ```
//! use matwalk::{Graph, Piece, nalgebra::Matrix2};
//!
//! // How many numbers can a chess knight dial on a phone keypad, starting from 1?
//! let keypad = Graph::keypad(Piece::KNIGHT);
//! let walks = keypad.walks().from("1");
//! assert_eq!(walks.clone().vertices(10).count()?, 1424.into());
//! assert!(walks.vertices(1_000_000).digits()?.ends_with("741554688"));
//!
//! let fibonacci = matwalk::power(&Matrix2::new(1, 1, 1, 0), 90)?;
//! assert_eq!(fibonacci[(0, 1)], 2_880_067_194_370_816_120u64.into());
//! # Ok::<(), matwalk::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | build a graph, or read one from a file | [`Graph`], [`Source`] |
//! | build the graph of words, arrays, tilings or any states | [`Words`], [`Arrays`], [`Tilings`], [`Graph::explore`] |
//! | count walks, or make a table or series of them | [`Graph::walks`], [`Walks`] |
//! | raise a nalgebra matrix to a power | [`power`], [`power_mod`] |
//! | set a modulus, a method or limits; watch or cancel | [`Options`] |
//! | prove or guess a recurrence, or take a far term | [`formula`] |
//! | make, check or count knight's tours | [`tour`] |
//! | solve a sliding puzzle | [`slide`] |
//!
//! The library never prints, and runs in the caller's rayon pool. Turn off the default `cli`
//! feature to leave out the command line's dependencies.

mod budget;
mod context;
mod error;
mod format;
mod input_format;
mod label;
mod linear;
mod machine;
mod number;
mod options;
mod progress;
mod rational;
mod report;

mod ntt;
mod ring;

mod matrix;
mod polynomial;

mod graph;
mod read;

mod annihilator;
mod reduce;
mod semiring;

mod question;

mod fraction;
mod method;
mod self_avoiding;

mod digits;
mod rewrite;
mod verify;

mod engine;

mod walks;
mod write;

/// The knight on a phone keypad: the puzzle that matwalk began with.
pub mod keypad {
    pub use crate::method::keypad::{matrix, small_count};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/best-walks.md")]
mod best_walks_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/walks.md")]
mod walks_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/statistics.md")]
mod statistics_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/digits.md")]
mod digits_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
mod recipes {}

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub mod formula;
pub mod slide;
pub mod tour;

pub(crate) use context::Context;
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use graph::Graph;
pub use graph::arrays::{ArrayAutomaton, Arrays, At, CellStep};
pub use graph::board::Piece;
pub use graph::marks::{MarkedArc, Marks};
pub use graph::strip::Wrap;
pub use graph::tilings::Tilings;
pub use graph::words::Words;
pub use input_format::InputFormat;
pub use matrix::small_power::power_if_small;
pub use number::{parse_integer, parse_rational};
pub use options::Options;
pub use question::Approximation;
pub use rational::{Number, Rational};
pub use read::{List, Reading, Readings, Source, Terms, VertexList, read_text};
pub use report::{Comparison, Event, Method, Outcome, Plan};
pub use semiring::{Optimum, Semiring, Zeros};
pub use walks::{
    Chain, Class, Fate, Per, Pick, Shape, SparseWords, Walk, WalkList, Walks, power, power_mod,
};
pub use {nalgebra, num_bigint, num_rational};
