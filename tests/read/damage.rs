//! Limits, and seeded fuzzing. `MATWALK_FUZZ_ROUNDS=1000000 cargo test read::` fuzzes longer.

use super::*;
use matwalk::{Format, InputFormat, Options, Piece};

#[test]
fn past_a_limit() {
    let nested_graphs = format!("<graphml>{}", "<graph><node id='a'>".repeat(50_000));
    let side = |name: &str| (0..20_000).map(|at| format!("{name}{at} ")).collect::<String>();
    for (input, clue) in [
        ("%%MatrixMarket matrix coordinate real general\n9999999999 9999999999 0", "vertices"),
        ("p edge 99999999999999999999999 0", "vertices"),
        (":~~~~~~~~", "vertices"),
        ("[[1e999999999]]", "digits"),
        ("[[9^9^9]]", "digits"),
        (&"[".repeat(100_000), "nesting"),
        (&format!("array([[1]], {})", "dtype=".repeat(100_000)), "nesting"),
        (&format!("graph {}", "{".repeat(100_000)), "nesting"),
        (&nested_graphs, "nesting"),
        (&format!("digraph {{ {{{}}} -> {{{}}} }}", side("a"), side("b")), "arcs"),
    ] {
        fails(ErrorKind::Limit, text(input), clue);
    }
    fails(ErrorKind::Limit, text(&format!("[{}]", "2^3000000,".repeat(30))), "digits");
}

#[test]
fn a_short_text_cannot_name_a_graph_past_the_memory_limit() {
    let within_a_megabyte = |source: Source| source.options(Options::new().max_memory(1_000_000));
    // The six characters after `~~` are 2^20 in base 64, so this has a million vertices.
    let sparse6 = text(":~~??C???").input_format(InputFormat::Graph6);
    assert_eq!(sparse6.read().unwrap().graph().vertex_count(), 1 << 20);
    fails(ErrorKind::Limit, within_a_megabyte(sparse6), "max_memory");

    // On one row of 1,000 keys a rook has 999,000 moves, and a wazir 1,998.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("row.txt");
    std::fs::write(&path, (0..1000).map(|key| format!("{key} ")).collect::<String>()).unwrap();
    let row = within_a_megabyte(Source::new(format!("layout:{}", path.display())));
    fails(ErrorKind::Limit, row.clone().piece(Piece::ROOK), "max_memory");
    assert_eq!(row.piece(Piece::WAZIR).read().unwrap().graph().arc_count(), 1998);
}

#[test]
fn only_weights_are_charged_for() {
    let edges: String =
        (0..400 * 250).map(|at| format!("{} {} 2\n", at / 250, 400 + at % 250)).collect();
    // The text has 1 MB. Its 200,000 arcs take under 6 MB without weights, and over 10 MB with them.
    let source = text(&edges).options(Options::new().max_memory(8_000_000));
    assert_eq!(source.read().unwrap().graph().arc_count(), 200_000);
    fails(ErrorKind::Limit, source.weights(true), "max_memory");
}

/// Formats that cannot hold the usual specimen, or cannot be saved in all the usual ways.
const MORE_SPECIMENS: [&str; 6] = [
    "[(1, 2, 1),\n ('a', (2, 3), {}), (4, 4, 0), (1, 4)]\n",
    "% a path\n4 2 1\n2 1\n1 1 3 1\n2 1\n",
    "% bip weighted\n% 2 2 1\n1 1 5 900\n2 1 7 901\n",
    "2 5\n1 1\n1 0\n",
    "      [ 1  2 ]\n(%o1) [      ]\n      [ 3  4\\\n5 ]\n",
    "1 0 0 12345678901234567890123\n0 1 0 0\n0 0 1 0\n0 0 0 1.5E+15\n",
];

const SPLICES: [&str; 40] = [
    "\n",
    " ",
    "\t",
    ",",
    ";",
    "|",
    "\"",
    "'",
    "\\",
    "#",
    "%",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "=",
    ":",
    "&",
    "~",
    "?",
    "-",
    ".",
    "0",
    "1",
    "9",
    "e",
    "é",
    "\u{2212}",
    "\u{a0}",
    "->",
    "/*",
    "...",
    "18446744073709551616",
    "sep=",
    "source",
    "```",
];

fn mutated(rng: &mut fastrand::Rng) -> String {
    let specimens = SPECIMENS.map(|specimen| specimen.1);
    let specimen = |rng: &mut fastrand::Rng| {
        let chosen = rng.usize(..specimens.len() + MORE_SPECIMENS.len());
        specimens.iter().chain(&MORE_SPECIMENS).nth(chosen).unwrap().chars().collect()
    };
    let mut chars: Vec<char> = specimen(rng);
    for _ in 0..=rng.usize(..6) {
        let at = rng.usize(..=chars.len());
        let (span, insert) = match rng.u8(..8) {
            0 => (at..chars.len(), Vec::new()),
            1 => (0..at, Vec::new()),
            2 => (at..at, specimen(rng).into_iter().skip(rng.usize(..30)).take(30).collect()),
            3 => (at..chars.len().min(at + rng.usize(..9)), Vec::new()),
            _ => (
                at..chars.len().min(at + rng.usize(..2)),
                rng.choice(SPLICES).unwrap().chars().collect(),
            ),
        };
        chars.splice(span, insert);
    }
    chars.into_iter().collect()
}

/// Whatever the text, it is a printable error or a graph that can be written and read again.
#[test]
fn damaged_input_never_panics() {
    let rounds = std::env::var("MATWALK_FUZZ_ROUNDS").map_or(30_000, |n| n.parse().unwrap());
    let formats = "matrix csv edges contest mtx graph6 dimacs dot graphml gml pajek gexf json \
                   adjlist pairs metis konect"
        .split(' ');
    let formats: Vec<InputFormat> = formats.map(|name| name.parse().unwrap()).collect();
    let mut rng = fastrand::Rng::with_seed(rounds);
    for _ in 0..rounds {
        let mut source = text(&mutated(&mut rng)).weights(rng.bool()).expect_matrix(rng.bool());
        if rng.u8(..3) == 0 {
            source = source.input_format(*rng.choice(&formats).unwrap()).pattern(rng.bool());
        }
        match std::panic::catch_unwind(|| source.read()).unwrap_or_else(|_| panic!("{source:?}")) {
            Ok(reading) => survives_writing(&reading.into_graph(), &source),
            Err(error) => {
                assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit));
                assert!(!error.to_string().contains(char::is_control), "{error:?} for {source:?}");
            }
        }
    }
}

fn survives_writing(graph: &Graph, source: &Source) {
    // CSV cannot tell an empty label from a missing one.
    if graph.vertex_count() > 20 || graph.vertex("").is_some() {
        return;
    }
    for format in [Format::Csv, Format::Dot] {
        let mut written = Vec::new();
        graph.write(format, &mut written).unwrap();
        let written = String::from_utf8(written).unwrap();
        let again = text(&written).weights(true).read();
        let again =
            again.unwrap_or_else(|error| panic!("{error}\n{written}\n{source:?}")).into_graph();
        assert_eq!(rows(&again), rows(graph), "{written}\n{source:?}");
        assert!(again.labels().eq(graph.labels()), "{written}\n{source:?}");
    }
}
