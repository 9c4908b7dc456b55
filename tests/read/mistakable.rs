//! Files that look like something they are not. Each is read rightly or refused.

use super::*;
use matwalk::InputFormat::{Contest, Edges, Matrix};

#[test]
fn an_edge_list_needs_evidence() {
    for (content, clue) in [
        ("one\ntwo 2 [\n]", "\"]\""),
        ("a|b\nb|c", "no edges"),
        ("a b\nb: c", "\"b:\""),
        ("x | y\ny | z", "\"|\""),
        ("2*[[1,2],[3,4]]", "does not look like a label"),
    ] {
        refuses(text(content), clue);
    }
    reads_quietly(text("GO:1 sp|P1|x\nfe80:: GO:1"), "GO:1|sp|P1|x|fe80::: 0 1 1; 1 0 0; 1 0 0");
    reads_quietly(text("a: [b").input_format(Edges), "0 1; 1 0");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (content, name) in [
        ("a First\nb Second\n#\na b knows", "TGF"),
        ("a pp b\nb pp c d\ne", "SIF"),
        ("a\tbinds\tb\nb\tblocks\tc", "SIF"),
        ("DL n=3\nformat=edgelist1\ndata:\n1 2", "UCINET"),
        ("# a\nb 3\nc 1\n# b\nc 2", "LGL"),
        ("2 2 M\n1 2 7\n0 0 0", "SMS"),
    ] {
        refuses(text(content), name);
    }
    reads_quietly(text("1 2\n#\n2 3\n3 3\n1 1"), "1 1 0; 1 0 1; 0 1 1");
}

#[test]
fn labels_that_only_resemble_another_format() {
    for (a, b) in [("Ann Lee", "Bo Ray"), ("x-1", "y-2"), ("Rome - FCO", "Oslo - OSL")] {
        for separator in ["\t", ",", ", "] {
            let list = format!("{a}{separator}{b}\n{b}{separator}{b}");
            reads_quietly(text(&list), &format!("{a}|{b}: 0 1; 1 1"));
        }
    }
    for label in ["a->b", "\"a|\n|-|\nb\""] {
        reads_quietly(text(&format!(",{label}\n{label},5")), "5");
    }
    reads_quietly(text("(1,2) x"), "(1,2)|x: 0 1; 1 0");
    refuses(text("a->b b->c"), "commas");
}

#[test]
fn contest_files() {
    let (with_question, from_zero) = ("3 2 9\n1 2 4\n2 3 5", "3 2\n0 1\n1 2");
    warns(
        text(with_question).input_format(Contest).weights(true),
        "0 4 0; 4 0 5; 0 5 0",
        "\"9\" is not used",
    );
    reads_quietly(text(from_zero).input_format(Contest), "0|1|2: 0 1 0; 1 0 1; 0 1 0");
    reads_quietly(text("3\n1 2\n1 3").input_format(Contest), "1|2|3: 0 1 1; 1 0 0; 1 0 0");
    for file in [with_question, from_zero, "4 3 9\n1 2\n2 3\n3 4"] {
        refuses(text(file), "`InputFormat::Edges`");
    }
}

#[test]
fn a_size_line_above_a_matrix() {
    reads_quietly(text("2\n1 2\n3 4").expect_matrix(true), "0|1: 1 2; 3 4");
    reads_quietly(text("2\n1 2\n3 4").input_format(Contest), "1|2: 1 2; 3 4");
    reads_quietly(text("2 2\n1 2\n2 1").input_format(Matrix), "1 2; 2 1");
    warns(
        text("2 1000000000000\n1 2\n3 4").expect_matrix(true),
        "1 2; 3 4",
        "\"1000000000000\" is not used",
    );
    reads_quietly(text(&format!("4\n{}", SPECIMEN_ROWS.replace("; ", "\n"))), SPECIMEN_ROWS);
    refuses(text("2 7\n7 8\n8 2"), "`InputFormat::Matrix`");
}

#[test]
fn columns_of_a_table_of_edges() {
    reads_quietly(text("from,to\nx,#y\nx,%z"), "x|#y|%z: 0 1 1; 1 0 0; 1 0 0");
    reads_quietly(text("1,2, # first\n2,2,#second\n1,1"), "1 1; 1 1");
    refuses(text("from,to\nx,y\n#z,x"), "comment");
    refuses(text("x y\nx #z"), "comment");
    reads_quietly(text("source,target,colour,Type\n1,2,#00f,Directed"), "0 1; 0 0");
    reads_quietly(text("from, to, colour, type\nx, y, #00f, Directed"), "0 1; 0 0");
    reads_quietly(text("id,from,to\n1,x,#y"), "x|#y: 0 1; 1 0");
    refuses(text("from,to,type\nx,y,Directed\ny,y,Direct"), "\"Direct\"");
    reads_quietly(text("source,target,type\nx,y,road").directed(true), "0 1; 0 0");
    reads_quietly(text("# Directed graph\nsource,target,type\nx,y,road\ny,y,rail"), "0 1; 0 1");
    reads_quietly(text(",0,1\n0,7,8\n1,8,9\n2,9,7"), "7|8|9: 0 1 1; 1 0 1; 1 1 0");
    reads_quietly(
        text("\"\",\"V1\",\"V2\"\n\"1\",\"x\",\"y\"\n\"2\",\"y\",\"y\""),
        "x|y: 0 1; 1 1",
    );
    refuses(text("0,1\n7,8\n8,8\n7,7"), "`Source::skip_lines(1)`");
    let ratings: String = (0..99).map(|time| format!("1,2,{},{time}\n", time % 5)).collect();
    warns(text(&ratings), "0 1; 1 0", "after the third");
}

#[test]
fn spellings_that_may_mislead() {
    for (twins, difference) in [
        ("Bo,bo", "letter case"),
        ("Zo\u{eb},Zoe\u{308}", "Unicode"),
        ("Cy,\u{ff23}\u{ff59}", "Unicode"),
        ("Acme Inc,Acme Inc.", "full stop"),
    ] {
        let edges = text(&format!("from,to\n{twins}"));
        refuses(edges.clone(), &format!("{difference}|`InputFormat::Edges`"));
        warns(edges.input_format(Edges), "0 1; 1 0", difference);
    }
    refuses(text("Ann -> Bo, bo -> Cy"), "letter case|`InputFormat::Pairs`");
    refuses(text("{'Ann': ['bo'], 'Bo': []}"), "letter case|`InputFormat::Json`");
    reads_quietly(text("{'A': ['a'], 'a': []}"), "A|a: 0 1; 0 0");
    reads_quietly(text("from,to\nAA,Aa\nAa,aa"), "AA|Aa|aa: 0 1 0; 1 0 1; 0 1 0");

    reads_quietly(text("from,to\n2E2,200"), "2E2|200: 0 1; 1 0");
    refuses(text(";a;b\na;1\u{a0}200;15\nb;7;34\u{a0}500"), "line 2|not a number");
    refuses(text(";x\nx;3.000"), "thousands");
    for rounded in [",x\nx,4.56789E+12", "[[4.56789e+12]]", ";x\nx;4,56789E+12"] {
        refuses(text(rounded), "rounded|`InputFormat::Matrix`");
        warns(text(rounded).input_format(Matrix), "4567890000000", "rounded");
    }
    refuses(text("from,to\n4.56789E+12,4.56789E+12"), "label|rounded");
    refuses(text(",x\nx,1E+14"), "rounded");

    reads_quietly(text("from,to,time\nx,y,1.60946E+12"), "0 1; 1 0");
    reads_quietly(
        text("[[1e+15, 2.5e+08], [1.23457e6, 0]]"),
        "1000000000000000 250000000; 1234570 0",
    );
    refuses(text("0.5,0.25,0.25\n0.2,0.8,0\n1/3,1/3,1/3\n0,0.5,0.5"), "not square");
    reads_quietly(text("[[1.250000000000000000e+12]]"), "1250000000000");
}

#[test]
fn pasted_matrices() {
    for pasted in [
        "|1|2|\n|3|4|",
        "matrix([1,2],[3,4])",
        "(%o3) matrix([1,2],[3,4])",
        "A: matrix([1,2],[3,4])$",
        "      [ 1  2 ]\n(%o1) [      ]\n      [ 3  4 ]",
        "A =\n\n   1.0e+02 *\n\n  0.0100  0.0200\n  0.0300  0.0400",
        "  (1,1)  1\n  (2,1)  3\n  (1,2)  2\n  (2,2)  4",
        "  (0, 0)\t1\n  (0, 1)\t2\n  (1, 0)\t3\n  (1, 1)\t4",
        "Compressed Column Sparse (rows = 2, cols = 2, nnz = 4)\n\n(1, 1) -> 1\n(2, 1) -> 3\n(1, 2) -> 2\n(2, 2) -> 4",
        "\\[\nA = \\begin{bmatrix*}[r] 1 & 2 \\\\[2pt] 3 & \\phantom{-}4 \\\\ \\end{bmatrix*}.\n\\]",
        "Let $A=\\left(\\begin{array}{r@{}|r}\\hline 1&2\\\\3&4\\end{array}\\right)$ be given.",
    ] {
        reads_quietly(text(pasted).expect_matrix(true), "1 2; 3 4");
    }
    reads_quietly(Source::new("\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}"), "1 2; 3 4");
    reads_quietly(
        text("| | **a** | b, c |\n|---|:-:|--:|\n| a | 1 | 2 |\n| b, c | 3 | |"),
        "a|b, c: 1 2; 3 0",
    );
    reads_quietly(text("From | To\n--- | ---\nx | y z"), "x|y z: 0 1; 1 0");
    reads_quietly(text("{{12\\\n>    34, 0}, {0, 5\\\n6}}"), "1234 0; 0 56");
    reads_quietly(text("3×3 sparse double matrix\n(1,2) 7"), "1|2|3: 0 7 0; 0 0 0; 0 0 0");
    refuses(text("1.0e+05 *\n1.2346"), "rounded|mat2str");
    warns(text("1.0e+04 *\n1.2346"), "12346", "rounded");
}

#[test]
fn nothing_beside_a_matrix_is_dropped() {
    let matrix = "\\begin{bmatrix}1&2\\\\3&4\\end{bmatrix}";
    for (before, after) in [
        ("3", ""),
        ("A = -", ""),
        ("\\frac{1}{2}", ""),
        ("", "^{-1}"),
        ("", "^\\top"),
        ("\\left(", "\\right)^2"),
        ("", " + I"),
    ] {
        refuses(text(&format!("${before}{matrix}{after}$")), "not applied");
    }
    refuses(text(&format!("${matrix}$ and ${matrix}$")), "second matrix");
    refuses(text("3 *\n1 2\n3 4"), "not applied");
    refuses(text("[[1,2],[3,4]]\n[[1,2],[3,4]]"), "does not belong");
    refuses(text("|1|2|\n|3|4|\nTotal 10"), "line 3");
}

/// The expected graphs are what `dot -Tcanon` of Graphviz 2.43 prints.
#[test]
fn dot_as_graphviz_has_it() {
    for (graph, expected) in [
        ("graph { x -- y [key=1]; y -- x [key=1, weight=4]; x -- y [key=2] }", "0 5; 5 0"),
        ("digraph { { subgraph s { x } } subgraph s { y } -> y [weight=2] }", "0 0; 0 2"),
        ("digraph { subgraph s { edge [weight=3] } subgraph s { x -> y } y -> x }", "0 3; 1 0"),
        ("digraph { subgraph s { x } edge [weight=3] subgraph s { x -> y } }", "0 3; 0 0"),
        ("strict digraph { x -> y [weight=7]; edge [weight=3]; x -> y -> x }", "0 7; 3 0"),
        ("digraph { \"p\\q\" -> \"p\\\\q\" [weight=2] }", "p\\q|p\\\\q: 0 2; 0 0"),
    ] {
        reads_quietly(text(graph).weights(true), expected);
    }
}

#[test]
fn falling_indices_are_not_taken_for_terms() {
    let refusal = matwalk::List::text("9 1\n8 3\n7 9\n6 27").terms().unwrap_err();
    assert!(refusal.to_string().contains("fall"), "{refusal}");
}

/// A comment above a grid sends it to the general reader, which is the fast one's plain twin.
#[test]
fn large_plain_grids_read_as_the_others_do() {
    let mut rng = fastrand::Rng::with_seed(3);
    let kinds: [fn(&mut fastrand::Rng) -> String; 5] = [
        |rng| rng.u8(..2).to_string(),
        |rng| (rng.i64(..) >> rng.u32(..64)).to_string(),
        |rng| (rng.i128(..) >> rng.u32(..128)).to_string(),
        |rng| rng.choice(["0", "-0", "00", "7", "-7"]).unwrap().into(),
        |rng| rng.choice(["0", "007", "1", "2.0"]).unwrap().into(),
    ];
    for (kind, separator) in
        kinds.into_iter().flat_map(|kind| [" ", "\t", ", ", ";"].map(|mark| (kind, mark)))
    {
        let size = rng.usize(4..70);
        let row = |_| (0..size).map(|_| kind(&mut rng)).collect::<Vec<_>>().join(separator) + "\n";
        let grid: String = (0..size).map(row).collect();
        reads_quietly(
            text(&grid),
            &rows(&text(&format!("#\n{grid}")).read().unwrap().into_graph()),
        );
    }
    refuses(text("1 0 0 0\n0 1 0 0\n0 0 1-0\n0 0 0 1"), "ragged");
}
