//! The names of the input formats.

use crate::number::excerpt;
use crate::{Error, Result};
use std::{fmt, path::Path, str::FromStr};

/// A way to read a graph. Without one, a file goes by its extension and then by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputFormat {
    /// A literal such as `[[1,1],[1,0]]`, or a grid of numbers.
    Matrix,
    /// A table with or without labels, or an edge list, apart by commas, semicolons or tabs.
    Csv,
    /// `u v` a line.
    Edges,
    /// `n m`, then `m` edges on the vertices 1 to `n`.
    Contest,
    /// Matrix Market.
    Mtx,
    /// graph6, sparse6 or digraph6.
    Graph6,
    /// DIMACS.
    Dimacs,
    /// Graphviz.
    Dot,
    /// GraphML.
    GraphMl,
}

/// Each format, its name, and the file extensions that pick it.
const NAMES: [(InputFormat, &str, &[&str]); 9] = [
    (InputFormat::Matrix, "matrix", &["matrix"]),
    (InputFormat::Csv, "csv", &["csv", "tsv"]),
    (InputFormat::Edges, "edges", &["edges", "edgelist", "el"]),
    (InputFormat::Contest, "contest", &["contest"]),
    (InputFormat::Mtx, "mtx", &["mtx", "mm"]),
    (InputFormat::Graph6, "graph6", &["g6", "s6", "d6", "graph6", "sparse6", "digraph6"]),
    (InputFormat::Dimacs, "dimacs", &["col", "gr", "clq", "dimacs"]),
    (InputFormat::Dot, "dot", &["dot", "gv"]),
    (InputFormat::GraphMl, "graphml", &["graphml"]),
];

impl InputFormat {
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        NAMES.iter().find(|named| named.2.contains(&&*extension)).map(|named| named.0)
    }
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let listed = NAMES.iter().find(|named| name.eq_ignore_ascii_case(named.1));
        listed.map(|named| named.0).ok_or_else(|| {
            let (name, names) = (excerpt(name), NAMES.map(|named| named.1).join(", "));
            Error::input(format!("no input format is called {name:?}: use {names}"))
        })
    }
}
