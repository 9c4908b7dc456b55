//! Terms, weights and polynomials in tables, as spreadsheets save them.

use matwalk::{Graph, List, Options, Rational, Source, VertexList};

fn numbers(list: &str) -> Vec<Rational> {
    list.split(' ').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn terms_are_found_in_their_column() {
    for table in [
        "n,count\n1,5\n2,1200\n3,1/2\n",
        "count,n\n5,1\n1200,2\n0.5,3\n",
        "n,a(n),checked,\n1,5,yes,\n,,,\n2,\"1,200\",no,\n3,1/2,,\n",
        "sep=;\nResults of 2020\nx;y\n1;5\n2;1200\n3;0,5\n",
        "```csv\n,n,value\n0,1,5\n1,2,1200\n2,3,.5\n```\n",
        "Table of n, a(n)\n1 5\n2 1200\n3 1/2\n",
    ] {
        let terms = List::text(table).terms().unwrap_or_else(|error| panic!("{error}: {table}"));
        assert_eq!((terms.values, terms.first_index), (numbers("5 1200 1/2"), Some(1.into())));
    }
    for (table, clue) in [
        ("n,count\n#DIV/0!,5\n2,6\n3,7\n", "#DIV/0!"),
        ("5\n#N/A\n7\n8\n", "#N/A"),
        ("n,count\n1,\n2,6\n3,7\n", "line 2"),
        ("n,count\n1,5\n7,6\n3,7\n", "even steps"),
        ("n,a,b\n1,5,6\n2,6,7\n", "several columns"),
        ("n;count\n1;987\n2;1.597\n", "thousands"),
        ("1\t987\n2\t1.597\n", "thousands"),
        ("987\n1.23457E+15\n", "rounded"),
    ] {
        let message = List::text(table).terms().expect_err(table).to_string();
        assert!(message.contains(clue), "{message}");
    }
}

#[test]
fn weights_are_found_in_their_column() {
    let graph = Graph::from_edges([("a", "b c"), ("b c", "d")]).unwrap();
    let weights = |table: &str| VertexList::new(table).weights(&graph, &Options::new());
    for table in [
        "LABEL , COUNT\na,1200\nb c,0.5\n",
        "\"count\",\"label\",\"note\"\n\"1,200\",\"a\",\"x\"\n,,\n\"1/2\",\"b c\",\"\"\n",
        "city;people;\na;1200;\nb c;0,5;\n",
    ] {
        assert_eq!(weights(table).unwrap(), numbers("1200 1/2 0"), "{table}");
    }
    for (table, clue) in [
        ("label;count\na;1.200\nd;0,5\n", "thousands"),
        ("a\t1.200\nd\t5\n", "thousands"),
        ("label,count\na,n/a\nd,5\n", "line 2"),
        ("a,n/a\nd,5\n", "n/a"),
        ("a=1\n#REF!\n", "#REF!"),
    ] {
        let message = weights(table).expect_err(table).to_string();
        assert!(message.contains(clue), "{message}");
    }
}

#[test]
fn a_letter_by_itself_is_a_polynomial_in_a_matrix() {
    let read = |text: &str| {
        Source::text(text).polynomials(true).expect_matrix(true).read().unwrap().into_graph()
    };
    // The square of [[1, x], [1, 0]] is [[1 + x, x], [1, x]].
    for table in [",a,b\na,1,x\nb,1,0\n", "1 x\n1 0\n", "\"1\",\"1*x\"\n\"1\",\"0\"\n"] {
        assert_eq!(read(table).walks().moves(2).distribution().unwrap(), [2.into(), 3.into()]);
    }
    let cut = Source::text("1,x,0\nx,0,x^2\n1,1,x\n0,0,1\n").polynomials(true).expect_matrix(true);
    assert!(cut.read().unwrap_err().to_string().contains("not square"));
    for labelled in ["n,1,2\n1,0,1\n2,1,0\n", ",x,y\nx,0,1\ny,1,0\n", "a b 1\nb a 1\n"] {
        let graph = read(labelled);
        assert!(graph.marks().is_none() && graph.vertex_count() == 2, "{labelled}");
    }
}
