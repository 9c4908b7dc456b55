//! Seeded random graphs and tables, through every format that is written and every literal that is read.

use fastrand::Rng;
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Format, Graph, Options, Per, Rational, Source, VertexList};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const AWKWARD_LABELS: &[&str] = &[
    "a",
    "A",
    "b c",
    "#x",
    "#",
    "%",
    "%p",
    "&",
    "&amp;",
    "AT&T",
    "a:",
    ":b",
    "10:30",
    "|",
    "a|b",
    "(",
    ")",
    "(0, 1)",
    "[1,]",
    "{",
    "=1+1",
    "a;=1+1",
    "'=b",
    "'",
    "-x",
    "-5",
    "1",
    "1.0",
    "007",
    "1e3",
    "90%",
    "q\"r",
    "\"",
    "c,d",
    "e\\",
    "\\N",
    "x\ny",
    " t\t",
    "source",
    "target",
    "from",
    "to",
    "weight",
    "node",
    "graph",
    "true",
    "->",
    "a-b",
    "<b>",
    "東京",
    "é",
    "\u{202e}r",
    "*Arcs",
    "x=y",
    "#N/A",
    "@a",
];

/// The kinds of entries: ones, counts, large counts, signed, decimal, fractional and long.
const KINDS: u8 = 7;

fn entry(rng: &mut Rng, kind: u8) -> Rational {
    let (above, below): (BigInt, u32) = match kind {
        0 => (1.into(), 1),
        1 => (rng.u8(1..4).into(), 1),
        2 => (rng.u32(99..2000).into(), 1),
        3 => (rng.i8(..).into(), 1),
        4 => (rng.i16(..).into(), 1000),
        5 => (rng.i8(..).into(), rng.u32(1..30)),
        _ => (BigInt::from(rng.i128(..)) * rng.u128(..), 1),
    };
    Rational::new(above, below.into())
}

fn random_graph(rng: &mut Rng, kind: u8) -> Graph {
    let (size, is_symmetric, mut arcs) = (rng.usize(1..7), rng.bool(), BTreeMap::new());
    for _ in 0..rng.usize(..3 * size) {
        let (from, to, value) = (rng.usize(..size), rng.usize(..size), entry(rng, kind));
        arcs.extend(is_symmetric.then(|| ((to, from), value.clone())));
        arcs.insert((from, to), value);
    }
    let graph =
        Graph::from_weighted_arcs(size, arcs.into_iter().map(|((i, j), v)| (i, j, v))).unwrap();
    if rng.u8(..4) == 0 {
        return graph;
    }
    let mut labels = AWKWARD_LABELS.to_vec();
    rng.shuffle(&mut labels);
    graph.relabelled(labels[..size].to_vec()).unwrap()
}

#[track_caller]
fn assert_reads_back(graph: &Graph, path: &Path, bytes: &[u8], keeps_labels: bool) {
    std::fs::write(path, bytes).unwrap();
    let shown = format!("{}:\n{}", path.display(), String::from_utf8_lossy(bytes));
    let again =
        Source::file(path).read().unwrap_or_else(|error| panic!("{error}\n{shown}")).into_graph();
    assert_eq!(again.vertex_count(), graph.vertex_count(), "{shown}");
    assert!(again.arcs().eq(graph.arcs()), "{shown}");
    assert!(!keeps_labels || again.labels().eq(graph.labels()), "{shown}");
}

#[test]
fn a_graph_reads_back_with_no_setting_or_is_refused() {
    // Each extension, whether it keeps labels, and whether it holds every graph.
    let formats = [
        ("json edges dot csv tsv", true, true),
        ("graphml gexf gml net adjlist", true, false),
        ("matrix gp wl tex", false, true),
        ("mtx g6 s6 d6 dimacs contest graph", false, false),
    ];
    let (mut rng, folder, mut written) =
        (Rng::with_seed(1), tempfile::tempdir().unwrap(), BTreeSet::new());
    for round in 0..700 {
        let graph = random_graph(&mut rng, (round % u32::from(KINDS)) as u8);
        for (extensions, keeps_labels, holds_all) in formats {
            for extension in extensions.split(' ') {
                let (path, mut bytes) =
                    (folder.path().join("g").with_extension(extension), Vec::new());
                if let Err(refusal) = graph.write(Format::of_path(&path).unwrap(), &mut bytes) {
                    assert!(
                        !holds_all && bytes.is_empty() && refusal.kind() == ErrorKind::Input,
                        "{refusal}"
                    );
                    continue;
                }
                written.insert(extension);
                assert_reads_back(&graph, &path, &bytes, keeps_labels);
                // These three have nothing but their extension to tell them by.
                if !["matrix", "contest", "graph"].contains(&extension) {
                    assert_reads_back(&graph, &path.with_extension("txt"), &bytes, keeps_labels);
                }
            }
        }
    }
    assert_eq!(written.len(), 21);
}

#[test]
fn tables_and_vectors_read_back() {
    let (mut rng, folder) = (Rng::with_seed(2), tempfile::tempdir().unwrap());
    for round in 0..700 {
        let graph = random_graph(&mut rng, (round % u32::from(KINDS)) as u8);
        let walks = graph.walks().moves(1);
        // Text is for terminals, and spells out control characters.
        let is_printable = !graph.labels().any(|label| label.contains(['\n', '\t', '\u{202e}']));
        for extension in "csv tsv json edges matrix gp wl tex text"
            .split(' ')
            .filter(|&name| is_printable || name != "text")
        {
            let (path, mut bytes) = (folder.path().join("t").with_extension(extension), Vec::new());
            walks.write_table(Format::of_path(&path).unwrap(), &mut bytes).unwrap();
            assert_reads_back(&graph, &path, &bytes, !"matrix gp wl tex".contains(extension));
        }
        let counts =
            Vec::from_iter(walks.rational_each(Per::End).unwrap().into_iter().map(|row| row.1));
        for format in [Format::Text, Format::Csv, Format::Tsv].into_iter().filter(|_| is_printable)
        {
            let mut bytes = Vec::new();
            walks.write_each(Per::End, format, &mut bytes).unwrap();
            let text = String::from_utf8(bytes).unwrap();
            let again = VertexList::new(&*text).weights(&graph, &Options::new());
            assert_eq!(again.unwrap_or_else(|error| panic!("{error}\n{text}")), counts, "{text}");
        }
    }
}

/// What opens a literal, parts its entries, parts its rows and closes it, and whether it goes by columns.
const DIALECTS: [([&str; 4], bool); 18] = [
    (["[[", ",", "],[", "]]"], false),
    (["Matrix([\n[", ", ", "],\n[", "]])"], false),
    (["array([[", ", ", "],\n       [", "]], dtype=object)"], false),
    (["[[", " ", "]\n [", "]]"], false),
    (["{{", ", ", "}, {", "}}"], false),
    (["A = [", " ", "; ", "];"], false),
    (["[", ",", ";", "]"], false),
    (["matrix([", ",", "],[", "])"], false),
    (["<", ",", ";", ">"], false),
    (["<", ",", "|", ">"], true),
    (["M := <<", ",", ">|<", ">>;"], true),
    (["<<", "|", ">,<", ">>"], false),
    (["\\begin{bmatrix}", " & ", " \\\\\n", "\\end{bmatrix}"], false),
    (["⎡", "  ", "⎥\n⎢ ⎥\n⎢", "⎦"], false),
    (["[", "  ", "]\n[", "]"], false),
    (["| ", " | ", " |\n| ", " |"], false),
    (["matrix(c(", ", ", ", ", "), nrow = SIZE)"], true),
    (["m <- matrix(c(", ",", ",\n", "), ncol=SIZE, byrow=TRUE)"], false),
];

#[test]
fn every_literal_reads_as_its_matrix() {
    let mut rng = Rng::with_seed(3);
    for round in 0..140 {
        let (size, kind) = (rng.usize(2..6), round % KINDS);
        let rows = Vec::from_iter(
            (0..size).map(|_| Vec::from_iter((0..size).map(|_| entry(&mut rng, kind)))),
        );
        let expected = Graph::from_rows(&rows).unwrap();
        for ([opening, between_entries, between_rows, closing], by_columns) in DIALECTS {
            let at =
                |i: usize, j: usize| if by_columns { &rows[j][i] } else { &rows[i][j] }.to_string();
            let line = |i| Vec::from_iter((0..size).map(|j| at(i, j))).join(between_entries);
            let body = Vec::from_iter((0..size).map(line)).join(between_rows);
            let literal = format!("{opening}{body}{}", closing.replace("SIZE", &size.to_string()));
            for source in [Source::new(&literal), Source::text(&literal).expect_matrix(true)] {
                let again = source.read().unwrap_or_else(|error| panic!("{error}\n{literal}"));
                assert!(again.graph().arcs().eq(expected.arcs()), "{literal}");
            }
        }
    }
}
