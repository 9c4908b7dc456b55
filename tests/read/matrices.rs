//! Literals, grids, CSV tables and Matrix Market.

use super::*;
use matwalk::InputFormat;

#[test]
fn literals_as_each_tool_prints_them() {
    for literal in [
        "[[1,2],[3,4]]",
        "[[1, 2,], [3, 4,],]",
        "((1, 2), (3, 4))",
        "[[\"1\", \"2\"], [\"3\", \"4\"]]",
        "Matrix([\n[1, 2],\n[3, 4]])",
        "matrix(ZZ, 2, 2, [[1,2],[3,4]])",
        "[[1. 2.]\n [3. 4.]]",
        "[[1\n  2]\n [3\n  4]]",
        "array([[1, 2],\n       [3, 4]], dtype=int8)",
        "Out[7]: np.array([[1.e+00, 2.e+00], [3.e+00, 4.e+00]])",
        "[[np.True_, np.int64(2)], [np.float64(3.0), 4]]",
        "{{1,2},{3,4}}",
        "Out[1]= {{1., 2}, {30*^-1, 4}}",
        "[1,2;3,4]",
        "%1 = \n[1 2]\n\n[3 4]\n",
        "A = [1 2; 3 4];",
        "[1 2 % first\n 3 4]",
        "1 2; 3 4",
        "<1,2;3,4>",
        "<1,3|2,4>",
        "M := <<1,3>|<2,4>>:",
        "<<1|2>,<3|4>>",
        "[[True, 2^1], [6/2, 2**(1+1)]]",
        "$\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}$",
    ] {
        reads_quietly(text(literal), "0|1: 1 2; 3 4");
    }
    reads_quietly(Source::new("[[1,2],[3,4]]"), "1 2; 3 4");
    reads_quietly(text("Mat(-5)"), "-5");
    let row = "[np.int64(1), np.int64(2), np.int64(3)]";
    reads_quietly(text(&format!("[{row}, {row}, {row}]")), "1 2 3; 1 2 3; 1 2 3");
}

#[test]
fn numbers_are_exact() {
    let spellings = "[[1.0, 1E1], [1.000000000000000000e+00, \u{2212}9007199254740993]]";
    reads_quietly(text(spellings), "1 10; 1 -9007199254740993");
    reads_quietly(text("9.007199254740993e15"), "9007199254740993");
    reads_quietly(text("[[10^400]]"), &format!("1{}", "0".repeat(400)));
    refuses(text("[[1,2],\n[3,4.5.6]]"), "line 2|row 2, column 2|4.5.6");
    reads_quietly(text("[[0.5,-7],[0.0,1/3]]").pattern(true), "1 1; 0 1");
}

#[test]
fn faulty_literals() {
    for (literal, clues) in [
        ("[[1,2],[3]]", "ragged|row 2"),
        ("[[1,2,3],[4,5,6]]", "not square"),
        ("[]", "empty"),
        ("[[1,2],[3,4]", "']' is missing"),
        ("[[1,,2],[3,4]]", "missing"),
        ("[[1,x],[3,4]]", "\"x\" is not a number"),
        ("[[1,2],[3,nan]]", "\"nan\""),
        ("[[1/0]]", "zero"),
        ("[[[1]]]", "does not belong"),
        ("array([[0, ..., 1],\n...,\n[1, ..., 0]], shape=(40, 40))", "...|savetxt"),
        ("Transpose[{{1,2},{3,4}}]", "Transpose"),
        ("[[1,2],[3,4]].T", "does not belong"),
        ("[1 2; 3 4]'", "does not belong"),
        ("Matrix([[1,2],[3,4]], scan=columns)", "scan"),
    ] {
        refuses(text(literal), clues);
    }
}

#[test]
fn a_small_bare_grid_could_be_edges() {
    for grid in ["1 2\n3 4", "1\t2\n3\t4", "1, 2\n3, 4", "1;2\n3;4", "1 2;\n3 4;", ",1,2\n,3,4"] {
        refuses(text(grid), "InputFormat::");
        reads_quietly(text(grid).expect_matrix(true), "1 2; 3 4");
        reads_quietly(text(grid).input_format(InputFormat::Matrix), "1 2; 3 4");
        let edges = text(grid).input_format(InputFormat::Edges);
        reads_quietly(edges, "1|2|3|4: 0 1 0 0; 1 0 0 0; 0 0 0 1; 0 0 1 0");
    }
}

#[test]
fn tables_as_each_tool_writes_them() {
    for table in [
        ",a,b\na,1.0,2.0\nb,3.0,4.0",
        ",a,b\nb,3,4\na,1,2",
        "node\ta\tb\na\t1\t2\nb\t3\t4",
        "\"a\" \"b\"\n\"a\" 1 2\n\"b\" 3 4",
        "\"\";\"a\";\"b\"\n\"a\";1,0;2\n\"b\";3;4,00",
        "\"\",\"V1\",\"V2\"\n\"a\",1,2\n\"b\",3,4",
        ",a,b\n0,1,2\n1,3,4",
        "sep=;\n;a;b;\na;1;2;\n;;;\nb;3;4;\n;;;",
        "{\"rows\": [\"b\", \"a\"], \"columns\": [\"a\", \"b\"], \"counts\": [[\"3\", 4], [1, 2]]}",
    ] {
        reads_quietly(text(table), "a|b: 1 2; 3 4");
    }
    reads_quietly(text("     [,1] [,2]\n[1,]    1    2\n[2,]    3    4"), "1|2: 1 2; 3 4");
    reads_quietly(text(",5.0,7.0\n7,3,4\n5,1,2"), "5|7: 1 2; 3 4");
    reads_quietly(text("a,1,2,3\nb,4,5,6\nc,7,8,9"), "a|b|c: 1 2 3; 4 5 6; 7 8 9");
    reads_quietly(text(",source,target\nsource,0,1\ntarget,0,0"), "source|target: 0 1; 0 0");
    reads_quietly(text(",a\na,\"1,200\""), "1200");
    warns(text("Roads,,\n,,\n,a,b\na,1,2\nb,3,4"), "a|b: 1 2; 3 4", "Roads");
}

#[test]
fn a_header_of_numbers_is_one_row_too_many() {
    let table = "0,1,2,3\n0.0,1.0,0.0,0.0\n1.0,0.0,1.0,0.0\n0.0,1.0,0.0,0.0\n0.0,0.0,0.0,0.0\n";
    reads_quietly(text(table), SPECIMEN_ROWS);
    reads_quietly(text(&table.replace('\n', ",\n")), SPECIMEN_ROWS);
    refuses(text("0,1\n1.0,2.0\n3.0,4.0"), "`InputFormat::Edges`");
}

#[test]
fn an_empty_cell_is_zero() {
    reads_quietly(text(",a,b\na,,1\nb,2,"), "a|b: 0 1; 2 0");
    reads_quietly(text(",1\n1,"), "0 1; 1 0");
    reads_quietly(text(",1,\n2,,\n,,"), "0 1 0; 2 0 0; 0 0 0");
    reads_quietly(text(",1,1\n,,1\n,,"), "0 1 1; 0 0 1; 0 0 0");
    refuses(text(",,1\n0,0,1\n1,1,0"), "line 1");
}

#[test]
fn a_table_that_has_lost_a_numeric_label_is_refused() {
    for table in [
        ",,2,3\n1,5,1,1\n2,1,5,1\n3,1,1,5",
        ",1,,3\n1,,1,1\n2,1,,1\n3,1,1,",
        ",1,2,\n1,5,1,1\n2,1,5,1\n3,1,1,5",
        ",1,2,3\n,5,1,1\n2,1,5,1\n3,1,1,5",
    ] {
        refuses(text(table), "lost a label");
    }
    // These are symmetric or repeat their entries, as graphs do and labels do not.
    reads_quietly(text(",,2,3\n,,1,1\n2,1,,1\n3,1,1,"), "0 0 2 3; 0 0 1 1; 2 1 0 1; 3 1 1 0");
    reads_quietly(text(",,1,1\n1,,1,1\n1,1,,1\n1,1,1,"), "0 0 1 1; 1 0 1 1; 1 1 0 1; 1 1 1 0");
}

#[test]
fn faulty_grids() {
    for (grid, clues) in [
        ("1 2 3\n4 5\n6 7 8", "line 2|ragged"),
        ("1 2 3 4\n5 6 7 8", "not square|`InputFormat::Edges`"),
        ("1 2 3\n4 x 6\n7 8 9", "line 2|\"x\""),
        (",a,a\na,1,2\na,3,4", "twice"),
        (",a,b\na,1,2\nb,3", "line 3|ragged"),
        (",a,b\nc,1,2", "not square"),
        (",a,b\na,1,#N/A\nb,3,4", "line 2|#N/A"),
        (",a,b\na,1,2024-01-02\nb,3,4", "line 2|2024-01-02"),
        (";a;b\na;1.200;2\nb;3;4", "line 2|thousands"),
        (";a;b\na;1,000;2\nb;3;4", "decimal comma or thousands"),
        (",\"a,b\na,1", "quote"),
        ("{\"rows\": [\"a\"], \"columns\": [\"a\"], \"counts\": [[1e30]]}", "strings"),
    ] {
        refuses(text(grid), clues);
    }
    refuses(text("1 2 3\n4 5 6").expect_matrix(true), "not square");
}

fn market(banner_and_body: &str) -> Source {
    text(&format!("%%MatrixMarket matrix {banner_and_body}"))
}

#[test]
fn matrix_market() {
    for (file, expected) in [
        ("array integer general\n2 2\n1\n2\n3\n4", "1|2: 1 3; 2 4"),
        ("array real symmetric\n% c\n\n2 2\n1.0\n2e0\n3", "1 2; 2 3"),
        ("array real skew-symmetric\n3 3\n1\n2\n3", "0 -1 -2; 1 0 -3; 2 3 0"),
        ("COORDINATE Pattern Symmetric\n2 2 2\n1 1\n2 1", "1 1; 1 0"),
        ("coordinate unsigned-integer general\n2 2 3\n1 2 5\n2 1 1\n1 2 2", "0 7; 1 0"),
        (
            "coordinate integer skew-symmetric\n2 2 1\n2 1 -9223372036854775808",
            "0 9223372036854775808; -9223372036854775808 0",
        ),
    ] {
        reads_quietly(market(file), expected);
    }
    let skew = market("coordinate real skew-symmetric\n2 2 1\n2 1 0.5");
    reads_quietly(skew.pattern(true), "0 1; 1 0");
    refuses(market("coordinate pattern symmetric\n2 2 2\n1 2\n2 1"), "both sides");
    reads_quietly(market("coordinate pattern symmetric\n3 3 2\n1 2\n3 2"), "0 1 0; 1 0 1; 0 1 0");
    warns(
        market("array integer general\n1 1\n4").directed(false),
        "4",
        "`Source::directed(false)`",
    );
}

#[test]
fn plain_matrix_market_lines_read_as_the_others_do() {
    let mut rng = fastrand::Rng::with_seed(1);
    let arcs: Vec<_> = (0..2000)
        .map(|_| (rng.usize(..120), rng.usize(..120), rng.i64(..) >> rng.u32(..64)))
        .collect();
    let expected = Graph::from_arcs(120, arcs.clone()).unwrap().to_matrix();
    for gap in [" ", "\t"] {
        let lines: String =
            arcs.iter().map(|(i, j, v)| format!("{}{gap}{} {v}\n", i + 1, j + 1)).collect();
        let file = market(&format!("coordinate integer general\n120 120 2000\n{lines}"));
        assert_eq!(file.read().unwrap().into_graph().to_matrix(), expected);
    }
}

#[test]
fn long_runs_of_usual_lines_are_read_as_the_general_reader_reads_them() {
    const LINES: usize = 40_000;
    let mut rng = fastrand::Rng::with_seed(1);
    for kind in ["integer general", "pattern symmetric", "integer symmetric"] {
        let line = |at: usize| {
            let value =
                if kind.starts_with('i') { format!(" {}", rng.i32(-1..3)) } else { String::new() };
            let comment = if at == LINES / 4 * 3 { "% an unusual line\n" } else { "" };
            let row = if at < LINES / 2 { rng.usize(1..=900) } else { at / 5 % 900 + 1 };
            format!("{comment}{row} {}{value}\n", rng.usize(1..=row))
        };
        let lines: String = (0..LINES).map(line).collect();
        let read = |lines: &str| {
            let file = market(&format!("coordinate {kind}\n900 900 {LINES}\n{lines}"));
            let reading = file.read().unwrap();
            (reading.warnings().to_vec(), Vec::from_iter(reading.into_graph().arcs()))
        };
        assert!(read(&lines) == read(&lines.replace(' ', "  ")), "{kind}");
    }
}

#[test]
fn faulty_matrix_market() {
    let padding = "% so that the line above is not near the end";
    for (file, clues) in [
        (&*format!("coordinate integer general\n2 2 1\n0 1 1\n{padding}"), "line 3|\"0\"|from 1"),
        (&format!("coordinate integer general\n2 2 1\n1 3 1\n{padding}"), "line 3|\"3\""),
        ("coordinate integer general\n2 2 2\n1 1 1", "promises 2 entries but holds 1"),
        ("coordinate integer general\n2 2 1\n1 1 1\n2 2 1", "promises 1 entry but holds 2"),
        ("coordinate integer general\n2 2 999999999999\n1 1 1", "holds 1"),
        ("array integer general\n9999999 9999999\n1", "holds 1"),
        ("array integer general\n1 1\n1\n2", "holds 2"),
        ("coordinate integer general\n2 3 0", "not square"),
        ("coordinate integer general\n2 2 1\n1 1", "line 3|VALUE"),
        ("coordinate real general\n2 2 1\n\n1 1 10.5x", "line 4|10.5x"),
        ("coordinate integer skew-symmetric\n2 2 1\n1 1 1", "diagonal"),
        ("coordinate complex general\n1 1 0", "complex"),
        ("coordinate real general", "size is missing"),
    ] {
        refuses(market(file), clues);
    }
}
