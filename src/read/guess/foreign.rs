//! Formats that are not read. Each would pass for an edge list, so it is refused by its name.

use crate::number::cell::is_number;
use crate::read::text::document::{Document, split_line, starts_with};
use crate::read::text::entry::natural;
use crate::{Error, Result};
use rustc_hash::FxHashSet;
use std::path::Path;

/// How many lines are looked at.
const SAMPLE_LINES: usize = 200;

struct Foreign {
    extension: &'static str,
    name: &'static str,
    advice: &'static str,
    has_signature: fn(Document) -> bool,
}

const FOREIGN: [Foreign; 6] = [
    Foreign {
        extension: "tgf",
        name: "TGF",
        advice: "save it as GraphML, or keep only the edges below its \"#\" line, as an edge list",
        has_signature: is_tgf,
    },
    Foreign {
        extension: "sif",
        name: "Cytoscape's SIF",
        advice: "export the network as GraphML, or take out the second column and read it with \
                 `InputFormat::Adjlist`",
        has_signature: is_sif,
    },
    Foreign {
        extension: "dl",
        name: "UCINET DL",
        advice: "export it as Pajek, or convert it with igraph's Graph.Read_DL and write_graphml",
        has_signature: is_dl,
    },
    Foreign {
        extension: "lgl",
        name: "LGL",
        advice: "convert it with igraph's Graph.Read_Lgl and write_graphml",
        has_signature: is_lgl,
    },
    Foreign {
        extension: "sms",
        name: "SMS",
        advice: "to make it Matrix Market, drop the closing \"0 0 0\", write the number of entries in \
                 place of the \"M\", and put \"%%MatrixMarket matrix coordinate integer general\" on top",
        has_signature: is_sms,
    },
    Foreign {
        extension: "gw",
        name: "LEDA",
        advice: "convert it with networkx's read_leda and write_graphml",
        has_signature: |document| document.content_lines().next() == Some("LEDA.GRAPH"),
    },
];

impl Foreign {
    fn refusal(&self) -> Error {
        Error::input(format!("this is {}, which is not read: {}", self.name, self.advice))
    }
}

pub(crate) fn refuse_extension(path: &Path) -> Result<()> {
    let fits = |foreign: &&Foreign| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(foreign.extension))
    };
    FOREIGN.iter().find(fits).map_or(Ok(()), |foreign| Err(foreign.refusal()))
}

pub(crate) fn refuse_content(document: Document) -> Result<()> {
    let found = FOREIGN.iter().find(|foreign| (foreign.has_signature)(document));
    found.map_or(Ok(()), |foreign| {
        let message = format!(
            "{}. If it is an edge list after all, pass `InputFormat::Edges`",
            foreign.refusal()
        );
        Err(Error::input(message))
    })
}

/// The first few words of each of the first lines.
fn sample<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    const WORDS: usize = 4;
    lines.take(SAMPLE_LINES).map(|line| line.split_whitespace().take(WORDS).collect()).collect()
}

/// Nodes, each on a line of its own, then `#`, then edges between them.
fn is_tgf(document: Document) -> bool {
    let (text, bytes) = (document.body, document.body.as_bytes());
    let Some(mark) = memchr::memchr(b'#', bytes) else { return false };
    let (nodes, rest) = text.split_at(mark);
    let (line, edges) = split_line(rest);
    if line.trim() != "#" || !nodes.trim_end_matches([' ', '\t']).ends_with('\n') {
        return false;
    }
    let mut ids = FxHashSet::default();
    let edges = sample(edges.lines().filter(|line| !line.trim().is_empty()));
    nodes.lines().filter_map(|line| line.split_whitespace().next()).all(|id| ids.insert(id))
        && !edges.is_empty()
        && edges.iter().all(|edge| edge.len() >= 2 && edge[..2].iter().all(|end| ids.contains(end)))
}

/// `a pp b`: the word between two labels is a kind of edge, and never a vertex.
fn is_sif(document: Document) -> bool {
    const USUAL_KINDS: [&str; 8] = ["pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"];
    // Tabs separate the fields if there are any, and labels may then hold spaces.
    let split = |line| {
        let has_tabs = str::contains(line, '\t');
        line.split(if has_tabs { '\t' } else { ' ' })
            .filter(|word| !word.is_empty())
            .take(3)
            .collect()
    };
    let lines = || document.content_lines().take(SAMPLE_LINES);
    if lines().any(|line| line.contains([',', ';', '"'])) {
        return false;
    }
    let lines: Vec<Vec<&str>> = lines().map(split).collect();
    let edges: Vec<_> = lines.iter().filter(|words| words.len() > 1).collect();
    let is_word = |word: &str| word.starts_with(char::is_alphabetic);
    if edges.is_empty() || !edges.iter().all(|words| words.len() > 2 && is_word(words[1])) {
        return false;
    }
    let column = |at: usize| edges.iter().map(|words| words[at]).collect::<FxHashSet<_>>();
    let (sources, kinds, targets) = (column(0), column(1), column(2));
    kinds.is_disjoint(&sources)
        && kinds.is_disjoint(&targets)
        && (kinds.iter().all(|kind| USUAL_KINDS.contains(kind))
            || (!sources.is_disjoint(&targets) && !targets.iter().all(|target| is_number(target))))
}

fn is_dl(document: Document) -> bool {
    let mut words = document
        .content_lines()
        .flat_map(|line| line.split([' ', '\t', ',']))
        .filter(|word| !word.is_empty());
    let [Some(first), Some(second)] = [words.next(), words.next()] else { return false };
    let key = second.split('=').next().unwrap_or(second);
    first.eq_ignore_ascii_case("dl")
        && (["n", "nr", "nm"].iter().any(|size| size.eq_ignore_ascii_case(key))
            || starts_with(key, "format"))
}

/// `# a` above the neighbours of `a`, each alone on its line or with a weight.
fn is_lgl(document: Document) -> bool {
    let lines = sample(document.body.lines().filter(|line| !line.trim().is_empty()));
    let is_head = |words: &Vec<&str>| matches!(words[..], ["#", _]);
    let (heads, neighbours): (Vec<_>, Vec<_>) = lines.iter().partition(|words| is_head(words));
    let is_neighbour = |words: &&Vec<&str>| match words[..] {
        [label] => !label.contains([',', ';', '-', '#']),
        [label, weight] => !label.starts_with('#') && is_number(weight),
        _ => false,
    };
    let is_named = |head: &&Vec<&str>| neighbours.iter().any(|words| words[0] == head[1]);
    lines.first().is_some_and(is_head)
        && !neighbours.is_empty()
        && neighbours.iter().all(is_neighbour)
        && (heads.iter().any(is_named)
            || (neighbours.len() > 1 && neighbours.iter().all(|words| words.len() == 1)))
}

/// `rows columns M`, the entries, and `0 0 0`.
fn is_sms(document: Document) -> bool {
    let words = |line: Option<&str>| sample(line.into_iter()).concat().join(" ");
    let first = words(document.content_lines().next());
    let is_header = matches!(
        first.split(' ').collect::<Vec<_>>()[..],
        [rows, columns, "M" | "I" | "R" | "P"] if natural(rows).and(natural(columns)).is_some()
    );
    is_header && words(document.body.trim_end().lines().next_back()) == "0 0 0"
}
