//! Every output format: its exact shape, and that it reads back as the same graph.

use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Format, Graph, Piece, Source};
use quick_xml::events::Event;

const AWKWARD_LABELS: [&str; 20] = [
    "a b",
    "=1+1",
    "-x",
    "-5",
    "@a",
    "'=b",
    "q\"r",
    "c,d;",
    "<b>&amp;",
    "東京",
    "\\N",
    "e\\",
    "#h",
    "%p",
    "x\ny",
    "\x1b[31m",
    "node",
    "(0, 1)",
    " t\t",
    "\u{202e}r",
];

fn written(graph: &Graph, format: Format) -> String {
    let mut out = Vec::new();
    graph.write(format, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn read(source: Source) -> Graph {
    source.read().unwrap_or_else(|error| panic!("{error}, for {source:?}")).into_graph()
}

fn literal(text: &str) -> Graph {
    read(Source::text(text))
}

/// A directed ring through the awkward labels.
fn awkward_ring() -> Graph {
    let size = AWKWARD_LABELS.len();
    let row = |from: usize| (0..size).map(|to| u8::from(to == (from + 1) % size)).collect();
    let counts: Vec<Vec<u8>> = (0..size).map(row).collect();
    let labels = AWKWARD_LABELS;
    literal(&serde_json::json!({"rows": labels, "columns": labels, "counts": counts}).to_string())
}

#[test]
fn each_format_has_its_shape() {
    let graph = literal("[[1,-2],[0,3]]");
    for (format, expected) in [
        (Format::Plain, "1 -2\n0 3\n"),
        (Format::Csv, ",0,1\n0,1,-2\n1,0,3\n"),
        (Format::Gp, "[1, -2; 0, 3]\n"),
        (Format::Mathematica, "{{1, -2},\n {0, 3}}\n"),
        (Format::Latex, "\\begin{pmatrix}\n1 & -2 \\\\\n0 & 3\n\\end{pmatrix}\n"),
        (
            Format::Edges,
            "# Directed graph\n# The weights are multiplicities.\n0 0 1\n0 1 -2\n1 1 3\n",
        ),
        (
            Format::Mtx,
            "%%MatrixMarket matrix coordinate integer general\n2 2 3\n1 1 1\n1 2 -2\n2 2 3\n",
        ),
    ] {
        assert_eq!(written(&graph, format), expected);
    }
    assert_eq!(written(&literal("[[5]]"), Format::Gp), "Mat([5])\n");
}

#[test]
fn an_undirected_edge_is_written_once_or_as_both_arcs() {
    let graph = literal("[[1,1],[1,0]]");
    let both = |format| {
        let mut out = Vec::new();
        graph.write_both_arcs(format, &mut out).map(|()| String::from_utf8(out).unwrap())
    };
    assert_eq!(written(&graph, Format::Edges), "# Undirected graph\n0 0\n0 1\n");
    assert_eq!(both(Format::Edges).unwrap(), "# Directed graph\n0 0\n0 1\n1 0\n");
    assert_eq!(written(&graph, Format::Dot).matches(" -- ").count(), 2);
    assert_eq!(both(Format::Dot).unwrap().matches(" -> ").count(), 3);
    assert_eq!(both(Format::Csv).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn random_graphs_read_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    let huge = BigInt::from(10).pow(30);
    for round in 0..600 {
        let size = if round % 50 == 0 { rng.usize(60..66) } else { rng.usize(1..18) };
        let (symmetric, kind) = (rng.bool(), rng.u8(..3));
        let mut arcs = std::collections::BTreeMap::new();
        for _ in 0..rng.usize(..2 * size) {
            let (from, to) = (rng.usize(..size), rng.usize(..size));
            let value: BigInt =
                [1.into(), rng.u8(1..4).into(), &huge * rng.i8(..)][kind as usize].clone();
            arcs.extend(symmetric.then(|| ((to, from), value.clone())));
            arcs.insert((from, to), value);
        }
        let graph = Graph::from_arcs(size, arcs.into_iter().map(|((i, j), v)| (i, j, v))).unwrap();
        assert_eq!(graph.is_symmetric(), graph.to_matrix() == graph.to_matrix().transpose());
        let mut formats = vec![Format::Plain, Format::Csv, Format::Mtx, Format::Gp, Format::Dot];
        formats.extend([Format::Mathematica, Format::Latex, Format::Edges]);
        formats.extend((kind == 0 || (kind == 1 && symmetric)).then_some(Format::Graph6));

        for format in formats {
            let source = Source::text(written(&graph, format)).expect_matrix(true);
            assert_eq!(read(source.clone()).to_matrix(), graph.to_matrix(), "{source:?}");
        }
    }
}

/// From nauty's description of its formats, by Brendan McKay, and from its `copyg -s`.
#[test]
fn graph6_is_spelt_as_nauty_spells_it() {
    for line in ["DQc\n", "&DI?AO?\n", ":AF\n", ":CEJ\n"] {
        assert_eq!(written(&literal(line), Format::Graph6), line);
    }
    let long = Graph::path(300_000).unwrap();
    let again = literal(&written(&long, Format::Graph6));
    assert!(written(&again, Format::Edges) == written(&long, Format::Edges));
}

#[test]
fn what_a_format_cannot_hold_is_refused_unwritten() {
    let mut out = Vec::new();
    let mut kind = |graph: Graph, format| graph.write(format, &mut out).unwrap_err().kind();
    assert_eq!(kind(literal("[[0,2],[1,0]]"), Format::Graph6), ErrorKind::Input);
    assert_eq!(kind(literal("[[-1]]"), Format::Graph6), ErrorKind::Input);
    assert_eq!(kind(literal("[[1]]"), Format::List), ErrorKind::Input);
    assert_eq!(kind(Graph::path(400_000).unwrap(), Format::Csv), ErrorKind::Limit);
    assert_eq!(kind(Graph::path(400_000).unwrap(), Format::Svg), ErrorKind::Limit);
    assert!(out.is_empty());
}

#[test]
fn awkward_labels_read_back() {
    let ring = awkward_ring();
    for format in [Format::Csv, Format::Dot, Format::Edges] {
        let again = literal(&written(&ring, format));
        assert_eq!(again.labels().collect::<Vec<_>>(), AWKWARD_LABELS, "{format}");
        assert_eq!(again.to_matrix(), ring.to_matrix(), "{format}");
    }
    let json: serde_json::Value = serde_json::from_str(&written(&ring, Format::Json)).unwrap();
    assert_eq!(json["labels"], serde_json::json!(AWKWARD_LABELS));
}

#[test]
fn a_spreadsheet_runs_no_label() {
    let table = written(&awkward_ring(), Format::Csv);
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header: Vec<String> = reader.headers().unwrap().iter().skip(1).map(Into::into).collect();
    assert_eq!(header[..6], ["a b", "'=1+1", "'-x", "-5", "'@a", "''=b"]);
    assert_eq!(header[6..], AWKWARD_LABELS[6..]);
    assert!(reader.records().map(|record| record.unwrap()[0].to_owned()).eq(header));
}

#[test]
fn a_terminal_obeys_no_label() {
    let text = written(&awkward_ring(), Format::Text);
    assert!(text.contains("[31m") && !text.contains(['\x1b', '\t', '\u{202e}']), "{text}");
}

/// The names of a picture's elements. It must be well-formed XML.
fn elements(picture: &str) -> Vec<String> {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(picture), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => names.push(tag.name().as_ref().to_owned()),
            Event::Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn a_picture_has_each_vertex_and_move() {
    let count = |graph: &Graph, name: &str| {
        let picture = written(graph, Format::Svg);
        assert!(!picture.contains("NaN") && !picture.contains('\x1b'));
        elements(&picture).iter().filter(|found| *found == name).count()
    };
    let keypad = Graph::keypad(Piece::KNIGHT);
    assert_eq!([count(&keypad, "text"), count(&keypad, "path")], [10, 10]);
    assert_eq!(count(&Graph::board(&[2, 3, 4], Piece::KNIGHT).unwrap(), "path"), 48);
    assert_eq!([count(&literal("[[1]]"), "path"), count(&literal("[[7]]"), "text")], [1, 2]);
    assert_eq!([count(&awkward_ring(), "text"), count(&awkward_ring(), "b")], [20, 0]);
}

#[test]
fn the_readmes_picture_is_current() {
    assert_eq!(
        written(&Graph::keypad(Piece::KNIGHT), Format::Svg),
        include_str!("../docs/keypad.svg")
    );
}

#[test]
fn tables_read_back() {
    let graph = literal(",p,q r\np,1,-2\nq r,0,3");
    let expected = literal("[[1, 1-3^100], [0, 3^100]]").to_matrix();
    let labelled = [Format::Csv, Format::Json];
    let bare = [Format::Plain, Format::Mtx, Format::Gp, Format::Mathematica, Format::Latex];
    let again = |graph: &Graph, format| {
        let mut table = Vec::new();
        graph.walks().moves(100).write_table(format, &mut table).unwrap();
        literal(str::from_utf8(&table).unwrap())
    };
    for format in labelled.into_iter().chain(bare) {
        let again = again(&graph, format);
        assert_eq!(again.to_matrix(), expected, "{format}");
        assert_eq!(again.label(1) == "q r", labelled.contains(&format), "{format}");
    }
    let keypad = Graph::keypad(Piece::KNIGHT);
    assert_eq!(
        again(&keypad, Format::Text).to_matrix(),
        keypad.walks().moves(100).table().unwrap()
    );
}

#[test]
fn a_heat_map_keeps_labels_as_text_and_its_size_in_bounds() {
    let map = |graph: Graph| {
        let mut picture = Vec::new();
        graph.walks().moves(2).write_table(Format::Svg, &mut picture).unwrap();
        elements(str::from_utf8(&picture).unwrap())
    };
    let ring = map(awkward_ring());
    assert!(ring.iter().filter(|name| *name == "text").count() > 40 && !ring.contains(&"b".into()));
    assert!(map(Graph::cycle(600).unwrap()).len() < 70_000);
}

#[test]
fn small_pictures_carry_their_numbers() {
    let texts = |picture: &[u8]| {
        let picture = str::from_utf8(picture).unwrap();
        let before_ends = picture.split("</text>").map(|part| part.rsplit('>').next().unwrap());
        before_ends.collect::<Vec<_>>().join(" ")
    };
    let board = Graph::board(&[2, 28], Piece::KNIGHT).unwrap();
    let names = texts(written(&board, Format::Svg).as_bytes());
    assert!(names.starts_with("2 1 a b c ") && names.contains(" y z aa ab 1 2 "), "{names}");

    let (matrix, mut map) = (Graph::from_rows([[7, 0], [-123_456_789, 1]]).unwrap(), Vec::new());
    matrix.walks().moves(1).write_matrix(Format::Svg, &mut map).unwrap();
    assert!(texts(&map).starts_with("A 2×2 matrix 7 0 -1.23e8 1 "), "{}", texts(&map));

    let mut tour = Vec::new();
    matwalk::tour::make(5, 6).build().unwrap().write(Format::Svg, &mut tour).unwrap();
    assert!(texts(&tour).split_whitespace().map(|text| text.parse::<u32>().unwrap()).eq(1..=30));
}
