//! Exact matrix powers and walk counts.
#![allow(dead_code)]

mod buffer;
mod error;
mod format;
mod memory;
mod number;
mod options;
mod report;
mod simd;
mod threads;
mod tuning;
mod word;

mod algebra;
mod ntt;
mod ring;

mod board;
mod graph;
mod method;
mod read;
mod reduce;
mod self_avoiding;

mod engine;
mod plan;
mod walks;
mod write;

/// The knight on a phone keypad: the puzzle that matwalk began with.
pub mod keypad {
    pub use crate::method::keypad::{matrix, small_count};
}

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub mod formula;
pub mod slide;
pub mod tour;

pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use number::parse_integer;
pub use options::Options;
pub use report::{Event, Method, Plan};
pub use walks::{Per, Walks, power};
#[allow(unused_imports)]
pub use {board::exports::*, graph::exports::*, read::exports::*, write::exports::*};
pub use {nalgebra, num_bigint};
