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
    /// A table with or without labels, or an edge list, separated by commas, semicolons or tabs.
    Csv,
    /// `u v` on each line.
    Edges,
    /// A line of sizes such as `n m`, then `m` edges or the rows of a matrix.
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
    /// GML.
    Gml,
    /// Pajek.
    Pajek,
    /// GEXF.
    Gexf,
    /// A JSON object or a Python dictionary: nodes and links, the neighbours of each vertex, or a table.
    Json,
    /// A vertex and its neighbours on each line, as `0 1 5` or as `0: 1 5`.
    Adjlist,
    /// `[(0, 1), (0, 5)]`, or edges such as `(1, 2)`, `1-2` and `a -> b`.
    Pairs,
    /// METIS.
    Metis,
    /// KONECT's `out.*` files.
    Konect,
    /// The transitions of a Markov chain, as PRISM and Storm export them.
    Prism,
}

/// Each format, its name, and the file extensions that pick it.
const NAMES: [(InputFormat, &str, &[&str]); 18] = [
    (InputFormat::Matrix, "matrix", &["matrix"]),
    (InputFormat::Csv, "csv", &["csv", "tsv"]),
    (InputFormat::Edges, "edges", &["edges", "edgelist", "el"]),
    (InputFormat::Contest, "contest", &["contest"]),
    (InputFormat::Mtx, "mtx", &["mtx", "mm"]),
    (InputFormat::Graph6, "graph6", &["g6", "s6", "d6", "graph6", "sparse6", "digraph6"]),
    (InputFormat::Dimacs, "dimacs", &["col", "gr", "clq", "dimacs"]),
    (InputFormat::Dot, "dot", &["dot", "gv"]),
    (InputFormat::GraphMl, "graphml", &["graphml"]),
    (InputFormat::Gml, "gml", &["gml"]),
    (InputFormat::Pajek, "pajek", &["net", "paj", "pajek"]),
    (InputFormat::Gexf, "gexf", &["gexf"]),
    (InputFormat::Json, "json", &["json"]),
    (InputFormat::Adjlist, "adjlist", &["adjlist"]),
    (InputFormat::Pairs, "pairs", &[]),
    (InputFormat::Metis, "metis", &["graph", "metis"]),
    (InputFormat::Konect, "konect", &[]),
    (InputFormat::Prism, "prism", &["tra"]),
];

impl InputFormat {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        NAMES.iter().find(|named| named.2.contains(&&*extension)).map(|named| named.0)
    }

    /// The same, but for the extensions that other formats use too. Their signatures tell these.
    pub(crate) fn hinted_by(path: &Path) -> Option<Self> {
        Self::of_path(path).filter(|format| !matches!(format, Self::Pajek | Self::Json))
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
