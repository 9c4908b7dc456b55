//! Edge lists, contest files and DIMACS, and the four conventions.

use super::*;
use matwalk::InputFormat::{Contest, Edges};

fn edges(content: &str) -> Source {
    text(content).input_format(Edges)
}

#[test]
fn ids_are_labels() {
    reads_quietly(text("1 11"), "1|11: 0 1; 1 0");
    reads_quietly(text("a b\nb a\n9").multi(true).skip_lines(0), "a|b|9: 0 2 0; 2 0 0; 0 0 0");
    reads_quietly(
        text("10 9\n-1\n9 18446744073709551616\n007\n7"),
        "-1|007|7|9|10|18446744073709551616: \
        0 0 0 0 0 0; 0 0 0 0 0 0; 0 0 0 0 0 0; 0 0 0 0 1 1; 0 0 0 1 0 0; 0 0 0 1 0 0",
    );
    reads_quietly(text("9 5\n5 x\nx 9"), "9|5|x: 0 1 1; 1 0 1; 1 1 0");
    reads_quietly(edges("2.0 1.000000000000000000e+00\n2 2"), "1|2: 0 1; 1 1");
}

#[test]
fn labels_of_every_kind() {
    for (list, labels) in [
        ("u#1 v%2 # a comment\n% another", "u#1|v%2"),
        ("(0, 0) (0, 1) {}", "(0, 0)|(0, 1)"),
        ("(0, 0),(0, 1),{'colour': 'red', 'x': 1}", "(0, 0)|(0, 1)"),
        ("0,0 0,1", "0,0|0,1"),
        ("New York\t\tSão Paulo", "New York|São Paulo"),
        ("Gate #2, 東京", "Gate #2|東京"),
        ("\"a \"\"b\"\"\" \"c\nd\"", "a \"b\"|c\nd"),
        ("a\u{a0}b", "a|b"),
        ("source target\na b", "a|b"),
        ("TO;FROM\nb;a\n;\n", "a|b"),
        (",source,target\n0,a,b", "a|b"),
        ("\"from\" \"to\"\n\"1\" \"a\" \"b\"", "a|b"),
    ] {
        reads_quietly(text(list), &format!("{labels}: 0 1; 1 0"));
    }
}

#[test]
fn direction() {
    reads_quietly(text("a b").directed(true), "0 1; 0 0");
    let snap = "# Directed graph (each unordered pair of nodes is saved once)\n0\t1\n1\t1";
    reads_quietly(text(snap), "0 1; 0 1");
    reads_quietly(text(snap).directed(false), "0 1; 1 1");
    reads_quietly(text("# Undirected graph\n0 1\n1 1"), "0 1; 1 1");
    reads_quietly(text("Source,Target,Type\na,b,Directed\nb,c,Undirected"), "0 1 0; 0 0 1; 0 1 0");
}

#[test]
fn repeats() {
    warns(text("a b\nb a"), "0 1; 1 0", "line 2");
    reads_quietly(text("a b\nb a").multi(true), "0 2; 2 0");
    reads_quietly(text("a b\nb a").directed(true), "0 1; 1 0");
    warns(text("a b 2\nb a 2.0").weights(true), "0 2; 2 0", "`Source::multi`");
    warns(text("a b 2\nb a 3"), "0 1; 1 0", "`Source::multi`");
    refuses(text("a b 2\nb a 3").weights(true), "line 2|line 1|`Source::multi`");
    reads_quietly(text("a b 2\nb a 3").weights(true).multi(true), "0 5; 5 0");
}

#[test]
fn weights() {
    for list in [
        "a b 5",
        "a b {'colour': 'x', 'weight': 5}",
        "a b {'weight': np.float64(5.0)}",
        "source,target,id,Weight\na,b,9,5",
        "from;to;n\na;b;5,0",
    ] {
        warns(text(list), "0 1; 1 0", "`Source::weights`");
        reads_quietly(text(list).weights(true), "0 5; 5 0");
    }
    reads_quietly(text("a b -2\nb b\na a 0").weights(true), "0 -2; -2 1");
    refuses(text("a b 1\nb c 0.5.5").weights(true), "line 2|0.5.5");
    reads_quietly(text("a b 0.5\nb b 7\na a 0").weights(true).pattern(true), "0 1; 1 1");
    warns(text("a b").weights(true), "0 1; 1 0", "no edge has a weight");
}

#[test]
fn loops() {
    reads_quietly(edges("0 1\n1 1"), "0 1; 1 1");
    reads_quietly(edges("0 1\n1 1").loops_twice(true), "0 1; 1 2");
    reads_quietly(edges("0 1\n1 1").loops_twice(true).directed(true), "0 1; 0 1");
}

#[test]
fn a_title_looks_like_an_edge() {
    let list = "My graph\n1 2\n2 3\n3 1";
    refuses(text(list), "line 1|`Source::skip_lines(1)`");
    refuses(text(&format!("Roads\n\n{list}")), "`Source::skip_lines(3)`");
    reads_quietly(text(list).skip_lines(1), "1|2|3: 0 1 1; 1 0 1; 1 1 0");
    reads_quietly(edges("s 1\n1 1").skip_lines(0), "s|1: 0 1; 1 1");
    refuses(text("who,whom\na,a\nb,b"), "`Source::skip_lines(1)`");
    warns(text("Roads\nsource,target\na,b"), "a|b: 0 1; 1 0", "Roads");
}

#[test]
fn a_contest_file_looks_like_an_edge_list() {
    let file = "4 2\n1 2\n2 3";
    refuses(text(file), "`InputFormat::Contest`|`InputFormat::Edges`");
    reads_quietly(text(file).input_format(Contest), &format!("1|2|3|4: {SPECIMEN_ROWS}"));
    reads_quietly(edges(file), "0 1 0 0; 1 0 1 1; 0 1 0 0; 0 1 0 0");
    reads_quietly(text("3 2\n1 2\n3 0"), "0 0 0 1; 0 0 1 0; 0 1 0 1; 1 0 1 0");
    refuses(text("4 3\n1 2").input_format(Contest), "promises 3 edges but holds 1");
    refuses(text("4 1\n0 4").input_format(Contest), "line 2|the last is 3");
}

#[test]
fn faulty_edge_lists() {
    for (list, clues) in [
        ("a -> b", "`InputFormat::Pairs`"),
        ("1 2\n2 3\n3,4\n4 5", "line 3|separator"),
        ("a b\nNew York Los Angeles", "line 2|quotes"),
        ("source,target\n,b", "line 2|no source"),
        ("source,target,weight\na,b,1\nTotal,,1", "line 3|no target"),
        ("1,2\n#REF!,3", "line 2|#REF!"),
        ("a \"b\nc d", "line 1|never closed"),
        ("# nothing", "no vertices"),
    ] {
        refuses(edges(list), clues);
    }
}

#[test]
fn dimacs() {
    reads_quietly(text("p edge 3 1\ne 1 2"), "1|2|3: 0 1 0; 1 0 0; 0 0 0");
    reads_quietly(text("c x\nP COL 2 1\nn 1 5\nE 1 2\n"), "0 1; 1 0");
    warns(text("p edge 2 1\ne 1 2\ne 2 1"), "0 1; 1 0", "`Source::multi`");
    warns(text("p sp 2 1\na 1 2 7"), "0 1; 0 0", "`Source::weights`");
    reads_quietly(text("p sp 2 1\na 1 2 7").weights(true), "0 7; 0 0");
    refuses(text("p edge 3 1\ne 1 4"), "line 2|\"4\"");
    refuses(text("p edge 3 999999999999\ne 1 2"), "holds 1");
    refuses(text("p edge 3 1\np edge 3 1"), "line 2");
}
