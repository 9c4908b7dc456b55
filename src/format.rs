//! The names of the output formats.

use crate::{Error, Result};
use std::{fmt, fs::File, io::Read, path::Path, str::FromStr};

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

/// Extensions of formats that matwalk does not write, and what to do instead.
const NOT_WRITTEN: [(&str, &str); 4] = [
    ("png jpg jpeg gif bmp tif tiff webp pdf ps eps", "for a picture, write .svg and convert that"),
    (
        "xlsx xlsm xls ods docx doc odt pptx npy npz mat parquet feather h5 hdf5 pkl pickle rds rdata sqlite sqlite3 db",
        "write .csv or .mtx, which such programs import",
    ),
    ("zip tar tgz tbz2 xz zst 7z rar", "for a compressed file, end its name with .gz"),
    ("tgf sif dl lgl ncol leda gw sms rb gxl tra", "for a graph, write .graphml or .edges"),
];

/// Extensions that suit some of the formats, and pick none.
const NEED_A_FORMAT: &str = "html htm xml yaml yml toml md";

impl Format {
    /// The format that a file's extension stands for, if any.
    ///
    /// ```
    /// assert_eq!(matwalk::Format::of_path("table.tex"), Some(matwalk::Format::Latex));
    /// ```
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = extension(path.as_ref());
        let fits = |name: &str, others: &[&str]| name == extension || others.contains(&&*extension);
        NAMES.iter().find(|(_, name, others)| fits(name, others)).map(|named| named.0)
    }

    /// Refuses to let an answer go to a file where something other than matwalk's text is expected.
    ///
    /// The name may end in `.gz` or `.bz2`. `is_stated` says whether a format has been chosen.
    ///
    /// ```
    /// assert!(matwalk::Format::check_path("book.xlsx", true).is_err());
    /// assert!(matwalk::Format::check_path("table.csv.gz", false).is_ok());
    /// ```
    pub fn check_path(path: impl AsRef<Path>, is_stated: bool) -> Result<()> {
        let path = path.as_ref();
        let is_compressed = matches!(&*extension(path), "gz" | "bz2");
        let extension =
            extension(&if is_compressed { path.with_extension("") } else { path.into() });
        let is_among = |list: &str| list.split(' ').any(|known| known == extension);
        let fault = if let Some((_, advice)) = NOT_WRITTEN.iter().find(|(list, _)| is_among(list)) {
            format!("matwalk does not write .{extension} files; {advice}")
        } else if is_among(NEED_A_FORMAT) && !is_stated {
            format!(".{extension} names no format of matwalk's: say which format to write")
        } else if !is_compressed && Self::of_path(path).is_none() && is_binary_file(path) {
            "it exists and is not text: choose another name, or remove it first".into()
        } else {
            return Ok(());
        };
        Err(Error::input(fault).at(path.display()))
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn is_binary_file(path: &Path) -> bool {
    const HEAD_BYTES: u64 = 1 << 12;
    let mut head = Vec::new();
    let mut read = || File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head);
    path.is_file() && read().is_ok() && head.contains(&0)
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
