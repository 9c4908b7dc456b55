//! Graphs from files and literals, a file a format.
//!
//! A wrong count looks just like a right one, so no reader guesses in silence: where the input could
//! mean two things, it warns or refuses, and names the setting that settles it.

mod alterations;
mod builtin;
mod contest;
mod coordinates;
mod detect;
mod dimacs;
mod document;
mod dot;
mod dot_tokens;
mod edge_list;
mod entry;
mod fields;
mod format;
mod graph6;
mod graphml;
mod grid;
mod input;
mod links;
mod list;
mod list_fractions;
mod literal;
mod marks;
mod matrix_market;
mod names;
mod parse;
mod plain_integer;
mod problem;
mod reading;
mod rows;
mod source;
mod vertex_list;

pub(crate) use fields::looks_like_formula;

pub use format::InputFormat;
pub use input::read_text;
pub use list::{List, Terms};
pub use reading::Reading;
pub use source::{Readings, Source};
pub use vertex_list::VertexList;
