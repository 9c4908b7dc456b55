//! The names of the output formats.

use crate::{Error, Result};
use std::{fmt, path::Path, str::FromStr};

/// A way to write an answer. Each kind of answer takes some of them, and says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For reading: aligned and labelled. Its layout may change.
    Text,
    /// A row a line, single spaces, no labels.
    Plain,
    /// A header row with an empty corner, then a label and its counts on each row.
    Csv,
    /// JSON, in which integers that can grow are strings.
    Json,
    /// Counts on one line, separated by a comma and a space.
    List,
    /// Matrix Market.
    Mtx,
    /// PARI/GP.
    Gp,
    /// Mathematica.
    Mathematica,
    /// LaTeX.
    Latex,
    /// `u v` a line.
    Edges,
    /// Graphviz.
    Dot,
    /// graph6, or its relatives for graphs that it cannot hold.
    Graph6,
    /// A picture. Its layout may change.
    Svg,
    /// A Python program for SymPy.
    Sympy,
    /// Lines for an entry of the On-Line Encyclopedia of Integer Sequences.
    Oeis,
    /// The same as [`Self::Csv`], with tabs.
    Tsv,
    /// GraphML.
    GraphMl,
    /// GEXF.
    Gexf,
    /// GML.
    Gml,
    /// Pajek.
    Pajek,
    /// DIMACS.
    Dimacs,
    /// `n m`, then `m` edges on the vertices 1 to `n`.
    Contest,
    /// A vertex and its neighbours on each line, as networkx writes them.
    Adjlist,
    /// METIS.
    Metis,
    /// sparse6, whichever of its relatives would be shorter.
    Sparse6,
    /// digraph6, even for a symmetric graph.
    Digraph6,
}

/// Each format, its name, and the file extensions that pick it besides that name.
const NAMES: [(Format, &str, &[&str]); 26] = [
    (Format::Text, "text", &[]),
    (Format::Plain, "plain", &["matrix"]),
    (Format::Csv, "csv", &[]),
    (Format::Json, "json", &[]),
    (Format::List, "list", &[]),
    (Format::Mtx, "mtx", &["mm"]),
    (Format::Gp, "gp", &[]),
    (Format::Mathematica, "mathematica", &["m", "wl"]),
    (Format::Latex, "latex", &["tex"]),
    (Format::Edges, "edges", &["edgelist", "el"]),
    (Format::Dot, "dot", &["gv"]),
    (Format::Graph6, "graph6", &["g6"]),
    (Format::Svg, "svg", &[]),
    (Format::Sympy, "sympy", &["py"]),
    (Format::Oeis, "oeis", &[]),
    (Format::Tsv, "tsv", &[]),
    (Format::GraphMl, "graphml", &[]),
    (Format::Gexf, "gexf", &[]),
    (Format::Gml, "gml", &[]),
    (Format::Pajek, "pajek", &["net", "paj"]),
    (Format::Dimacs, "dimacs", &["col", "gr", "clq"]),
    (Format::Contest, "contest", &[]),
    (Format::Adjlist, "adjlist", &[]),
    (Format::Metis, "metis", &["graph"]),
    (Format::Sparse6, "sparse6", &["s6"]),
    (Format::Digraph6, "digraph6", &["d6"]),
];

impl Format {
    /// The format that a file's extension stands for, if any.
    ///
    /// ```
    /// assert_eq!(matwalk::Format::of_path("table.tex"), Some(matwalk::Format::Latex));
    /// ```
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?.to_str()?.to_ascii_lowercase();
        let fits = |name: &str, others: &[&str]| name == extension || others.contains(&&*extension);
        NAMES.iter().find(|(_, name, others)| fits(name, others)).map(|named| named.0)
    }

    /// What stands between the fields of CSV, or of TSV.
    pub(crate) fn delimiter(self) -> &'static str {
        if self == Self::Tsv { "\t" } else { "," }
    }

    /// Refuses this format unless it is one of those that `answer` can be written in.
    pub(crate) fn among(self, allowed: &[Self], answer: &str) -> Result<Self> {
        if allowed.contains(&self) {
            return Ok(self);
        }
        let names: Vec<String> = allowed.iter().map(Self::to_string).collect();
        Err(Error::input(format!("{answer} cannot be written as {self}: use {}", names.join(", "))))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|named| name.eq_ignore_ascii_case(named.1));
        found.map(|named| named.0).ok_or_else(|| {
            let names = NAMES.map(|named| named.1).join(", ");
            Error::input(format!("no format is called {name:?}: use {names}"))
        })
    }
}
