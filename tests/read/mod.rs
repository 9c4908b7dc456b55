//! Every reader: what it accepts, what it warns of and what it refuses.
//!
//! The expected matrices are written out from the inputs by each format's own definition.

#[cfg(feature = "archives")]
mod archives;
mod columns;
#[cfg(feature = "cli")]
mod command;
mod damage;
mod edges;
mod matrices;
mod mistakable;
mod networks;
#[cfg(all(feature = "cli", unix))]
mod output;
mod saving;
mod stated;
mod structured;

use matwalk::{ErrorKind, Graph, Source};

/// One input of each syntax. Each is a path on three vertices and one vertex more, in that order.
const SPECIMENS: [(&str, &str); 28] = [
    ("txt", "[[0, 1, 0, 0],\n [1, 0, 1, 0],\n [0, 1, 0, 0],\n [0, 0, 0, 0]]\n"),
    ("txt", "array([[0., 1., 0., 0.],\n[1., 0., 1., 0.],\n[0., 1., 0., 0.],\n[0., 0., 0., 0.]])\n"),
    ("txt", "<0,1,0,0|1,0,1,0|0,1,0,0|0,0,0,0>\n"),
    ("txt", "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n"),
    (
        "tex",
        "\\begin{bmatrix}\n0&1&0&0 \\\\\n1&0&1&0 \\\\\n0&1&0&0 \\\\\n0&0&0&0\n\\end{bmatrix}\n",
    ),
    (
        "json",
        "{\"rows\": [1, 2, 3, 4], \"columns\": [1, 2, 3, 4],\n\
         \"counts\": [[0,1,0,0], [1,0,1,0], [0,1,0,0], [0,0,0,0]]}\n",
    ),
    ("csv", ",a,é,c,d\na,0,1,0,0\né,1,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n"),
    ("csv", "source,target\n\"a, b\",é\né,c\nd,\n"),
    ("edges", "# a path\n0 5 {'weight': 1}\n5 7 {}\n9\n"),
    ("contest", "4 2\n1 2\n2 3\n"),
    (
        "mtx",
        "%%MatrixMarket matrix coordinate integer general\n4 4 4\n1 2 1\n2 1 1\n2 3 1\n3 2 1\n",
    ),
    ("mtx", "%%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n0\n0\n"),
    (
        "gml",
        "Creator \"x\"\ngraph [\nnode [ id 1 label \"é\" ] node [ id 2 ] node [ id 3 ] node [ id 4 ]\n\
             edge [ source 1 target 2 weight 1 ]\nedge [ source 2 target 3 ]\n]\n",
    ),
    (
        "net",
        "*Vertices 4\n1 \"a b\"\n2 é\n*Edges\n1 2 1.0\n*Arcslist\n2 3\n*Matrix\n0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0\n",
    ),
    (
        "gexf",
        "<gexf>\n<graph defaultedgetype=\"undirected\"><nodes>\n\
              <node id=\"a\" label=\"é\"/><node id=\"b\"/><node id=\"c\"/><node id=\"d\"/></nodes>\n\
              <edges><edge source=\"a\" target=\"b\"/><edge source=\"b\" target=\"c\"/></edges></graph></gexf>\n",
    ),
    (
        "json",
        "{\"directed\": false, \"nodes\": [{\"id\": 1}, {\"id\": \"é\"}, {\"id\": [3, 3]}, 4],\n\
              \"links\": [{\"source\": 1, \"target\": \"é\"}, [\"é\", [3, 3]]]}\n",
    ),
    ("txt", "{0: [1],\n 1: {0: {}, 2: 1},\n 2: [(1, 1)], 3: []}\n"),
    ("txt", "a: é\né: a, c\nc: é\nd:\n"),
    ("txt", "a <-> é\né-c\nd\n"),
    ("adjlist", "#x.py\n# GMT today\n1 0 2\n3\n"),
    ("md", "| |a|é|c|d|\n|-|-|-|-|-|\n|a|0|1|0|0|\n|é|1|0|1|0|\n|c|0|1|0|0|\n|d|0|0|0|0|\n"),
    ("txt", "(2,1)  1\n(1,2)  1\n(3,2)  1\n(2,3)  1\n(4,4)  0\n"),
    ("txt", "1.0e+01 *\n0 0.10 0 0\n0.10 0 0.10 0\n0 0.10 0 0\n0 0 0 0\n"),
    ("g6", "Cg\n"),
    ("s6", ">>sparse6<<:Cd\n"),
    ("col", "c a path\np edge 4 2\ne 1 2\ne 2 3\n"),
    ("dot", "strict graph \"G\" {\nedge [weight=1];\na -- {\"é\"} -- c:n // c\n<d>\n}\n"),
    (
        "graphml",
        "<?xml version=\"1.0\"?>\n<graphml>\n<key id=\"w\" for=\"edge\" attr.name=\"weight\"/>\n\
         <graph edgedefault=\"undirected\">\n\
         <node id=\"a\"/><node id=\"é\"/><node id=\"c\"/><node id=\"d\"/>\n\
         <edge source=\"a\" target=\"é\"><data key=\"w\">1</data></edge>\n\
         <edge source=\"é\" target=\"c\"/>\n</graph>\n</graphml>\n",
    ),
];
const SPECIMEN_ROWS: &str = "0 1 0 0; 1 0 1 0; 0 1 0 0; 0 0 0 0";

fn text(content: &str) -> Source {
    Source::text(content)
}

/// `1 2; 3 4`.
fn rows(graph: &Graph) -> String {
    let matrix = graph.to_matrix();
    let row =
        |i: usize| matrix.row(i).iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    (0..matrix.nrows()).map(row).collect::<Vec<_>>().join("; ")
}

/// Checks the matrix, given as `1 2; 3 4` or `a|b: 1 2; 3 4`, and gives the warnings.
#[track_caller]
fn reads(source: Source, expected: &str) -> String {
    let reading = source.read().unwrap_or_else(|error| panic!("{error}, for {source:?}"));
    let (warnings, graph) = (reading.warnings().join("\n"), reading.into_graph());
    let labels = graph.labels().collect::<Vec<_>>().join("|") + ": ";
    let found = if expected.contains(": ") { labels } else { String::new() } + &rows(&graph);
    assert_eq!(found, expected, "{source:?}");
    warnings
}

#[track_caller]
fn reads_quietly(source: Source, expected: &str) {
    assert_eq!(reads(source.clone(), expected), "", "{source:?}");
}

#[track_caller]
fn warns(source: Source, expected: &str, warning: &str) {
    let warnings = reads(source.clone(), expected);
    assert!(warnings.contains(warning), "{warnings:?} lacks {warning:?}, for {source:?}");
}

/// Checks that the message holds each of the `clues`, which are separated by `|`.
#[track_caller]
fn fails(kind: ErrorKind, source: Source, clues: &str) {
    let error = source.read().map(drop).expect_err(&format!("{source:.200?}"));
    assert_eq!(error.kind(), kind, "{error}");
    for clue in clues.split('|') {
        assert!(error.to_string().contains(clue), "\"{error}\" lacks {clue:?}");
    }
}

#[track_caller]
fn refuses(source: Source, clues: &str) {
    fails(ErrorKind::Input, source, clues);
}
