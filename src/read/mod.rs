//! Graphs from files and literals, with one file for each format.
//!
//! A wrong count looks just like a right one, so no reader guesses in silence: where the input could
//! mean two things, it warns or refuses, and names the setting that settles it.

mod adjacency;
mod alterations;
mod arrows;
mod builtin;
mod contest;
mod coordinates;
mod decode;
mod detect;
mod dimacs;
mod document;
mod dot;
mod dot_tokens;
mod doubts;
mod edge_list;
mod entry;
mod fields;
mod foreign;
mod format;
mod gexf;
mod gml;
mod graph6;
mod graphml;
mod grid;
mod input;
mod json;
mod konect;
mod latex;
mod links;
mod list;
mod list_fractions;
mod literal;
mod marks;
mod matrix_market;
mod metis;
mod names;
mod network;
mod pairs;
mod pajek;
mod parse;
mod pasted;
mod plain_grid;
mod plain_integer;
mod problem;
mod reading;
mod rows;
mod source;
mod sparse_display;
mod spelling;
mod unpack;
mod value;
mod vertex_list;
mod xml;

pub(crate) use doubts::is_stray;
pub(crate) use fields::looks_like_formula;

pub use format::InputFormat;
pub use input::read_text;
pub use list::{List, Terms};
pub use reading::Reading;
pub use source::{Readings, Source};
pub use vertex_list::VertexList;
