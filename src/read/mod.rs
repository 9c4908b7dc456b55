//! Graphs from files and literals.
//!
//! `text` turns bytes into lines, fields and numbers. `formats` has a reader for each format, and
//! `guess` chooses among those where nothing has stated the format. Each uses only those before it.
//!
//! A wrong count looks just like a right one. So an input that has two readings is refused, with the
//! setting that settles it, and a warning is only for what leaves the answer as it was meant.

mod alterations;
mod column;
mod formats;
mod guess;
mod list;
mod list_fractions;
mod open;
mod parse;
mod problem;
mod source;
mod text;
mod vertex_list;

pub use formats::reading::Reading;
pub use list::{List, Terms};
pub use open::Readings;
pub use source::Source;
pub use text::input::read_text;
pub use vertex_list::VertexList;
