//! Fractions in every spelling, and the cells that only look like them.

use super::{Matrix, matrix};
use matwalk::{ErrorKind, Format, Graph, InputFormat, List, Options, Source, VertexList};

/// The matrix, and the warnings.
#[track_caller]
fn read(source: Source) -> (Matrix, String) {
    let reading = source.read().unwrap_or_else(|error| panic!("{error}, for {source:?}"));
    let (warnings, graph) = (reading.warnings().join("\n"), reading.into_graph());
    let mut rows = vec![vec![Default::default(); graph.vertex_count()]; graph.vertex_count()];
    graph.arcs().for_each(|(from, to, weight)| rows[from][to] = weight);
    (rows, warnings)
}

fn as_matrix(text: &str) -> Source {
    Source::text(text).expect_matrix(true)
}

#[test]
fn every_spelling_is_read_exactly() {
    for text in [
        "[[7/10, -0.25], [0, 3]]",
        "[[7e-1, -1//4], [0/5, 6/2]]",
        "[[Fraction(7, 10), Fraction(-1,4)], [Fraction(0), Fraction('3')]]",
        "{{Rational[7, 10], -2^-2}, {0, 3}}",
        r"[[\frac{7}{10}, -\frac14], [0, 3]]",
        r"\begin{pmatrix} \frac{7}{10} & - \dfrac{1}{4} \\ 0 & 3 \end{pmatrix}",
        ";a;b\na;0,7;-0,25\nb;0;3",
        ",a,b\na,\"0,7\",-.25\nb,0,3",
        "0.700 -0.250\n0.000 3.000",
        "%%MatrixMarket matrix array real general\n2 2\n7.0e-01\n0\n-2.5e-01\n3\n",
    ] {
        assert_eq!(read(as_matrix(text)), (matrix("7/10 -1/4; 0 3"), String::new()), "{text}");
    }
    let close = read(as_matrix("[[1.0000000000000000001]]")).0;
    assert_eq!(close, matrix("10000000000000000001/10000000000000000000"));
    assert_eq!(read(as_matrix(";a;b\na;1.234,5;0\nb;0;1")).0, matrix("2469/2 0; 0 1"));
}

#[test]
fn what_could_be_misread_is_refused() {
    for (cell, clue) in [
        ("1.200", "decimal point or thousands"),
        ("1,200", "decimal comma or thousands"),
        ("1.2,5", "not a number"),
        ("03/04", "date"),
        ("01.02", "date"),
        ("1/2/2020", "date"),
        ("2020-01-02", "not a number"),
        ("1-1/2", "mixed number"),
        ("1/0", "divides by zero"),
        ("1.000", "decimal point or thousands"),
    ] {
        let error = as_matrix(&format!(";a;b\na;0;1\nb;{cell};2")).read().expect_err(cell);
        assert_eq!(error.kind(), ErrorKind::Input);
        let message = error.to_string();
        assert!(message.contains(clue) && message.contains("line 3"), "{cell}: {message}");
    }
}

#[test]
fn what_is_in_doubt_is_refused_unless_other_cells_or_a_setting_settle_it() {
    let weighted = |text: &str| Source::text(text).weights(true);
    for (source, clue, format, as_spelt) in [
        (as_matrix(",a,b\na,12/2020,0\nb,0,1"), "date", InputFormat::Matrix, "3/505 0; 0 1"),
        (weighted("a b 11/2020"), "date", InputFormat::Edges, "0 11/2020; 11/2020 0"),
        (weighted("a\tb\t2.500\nb\tb\t7"), "thousands", InputFormat::Edges, "0 5/2; 5/2 7"),
    ] {
        let message = source.read().unwrap_err().to_string();
        assert!(message.contains(clue) && message.contains(&format!("{format:?}")), "{message}");
        assert_eq!(read(source.input_format(format)).0, matrix(as_spelt));
    }
    for (source, rows) in [
        (as_matrix(",a,b\na,12/2020,2008/2020\nb,0,1"), "3/505 502/505; 0 1"),
        (as_matrix(",a,b\na,1/1999,0\nb,0,1"), "1/1999 0; 0 1"),
        (weighted("a\tb\t2.500\nb\tb\t0.125"), "0 5/2; 5/2 1/8"),
    ] {
        assert_eq!(read(source).0, matrix(rows));
    }
    assert!(read(weighted("a b 0.5\nb c 2")).1.contains("weighted sum"));
    let mended = as_matrix("[[0.333,0.666],[0,0]]").random_walk(true);
    assert_eq!(read(mended), (matrix("1/3 2/3; 0 0"), String::new()));
}

#[test]
fn a_graph_of_fractions_is_read_back_as_it_was_written() {
    let rows = matrix("1/2 1/2 0; -1/3 0 4; 0 1/2 0");
    let graph = Graph::from_rows(&rows).unwrap();
    for format in
        [Format::Plain, Format::Csv, Format::Latex, Format::Gp, Format::Edges, Format::Dot]
    {
        let mut text = Vec::new();
        graph.write(format, &mut text).unwrap();
        let source = Source::text(String::from_utf8(text).unwrap()).weights(true);
        assert_eq!(read(source).0, rows, "{format}");
    }
    let halves = Graph::from_rows(matrix("0 1/2; 1/2 0")).unwrap();
    for format in [Format::Mtx, Format::Graph6] {
        assert_eq!(halves.write(format, Vec::new()).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn vectors_are_lists_or_pairs() {
    let graph = Graph::from_edges([("a", "(0, 1)"), ("a", "@c")]).unwrap();
    let weights = |text: &str| VertexList::new(text).weights(&graph, &Options::new());
    for text in [
        "1/2,0,-7",
        "[0.5 0 -7]",
        "0,5; 0; -7",
        r"{\frac{1}{2}, 0, Fraction(-14, 2)}",
        "@c=-7,a=Fraction(1, 2)",
        "a = 0,5; (0, 1) = 0; @c = -7",
        "a 1/2\n@c -7\n",
        "label,count\na,1/2\n\"(0, 1)\",0\n@c,-7\n",
    ] {
        assert_eq!(weights(text).expect(text), matrix("1/2 0 -7")[0], "{text}");
    }
    for (text, clue) in [
        ("1,2", "length 2"),
        ("1,2/0,3", "entry 2"),
        ("a=1,x=2", "entry 2: no vertex is called \"x\""),
        ("a=1,a=2", "has a weight already"),
        ("a=1,@c", "has no weight"),
        ("1,200;0,5;1", "thousands"),
        ("0,5\n1,5\n2,5", "decimal comma"),
    ] {
        let message = weights(text).expect_err(text).to_string();
        assert!(message.contains(clue), "{text}: {message}");
    }
    assert_eq!(List::text("1, 2; 3").rationals().unwrap(), matrix("1 2 3")[0]);
}
