//! graph6 and its relatives, DOT and GraphML.

use super::*;

fn arcs(content: &str) -> (usize, Vec<(usize, usize)>) {
    let matrix = text(content).read().unwrap().into_graph().to_matrix();
    let places = (0..matrix.nrows()).flat_map(|i| (0..matrix.ncols()).map(move |j| (i, j)));
    let once = |&(i, j): &(usize, usize)| i <= j || matrix[(i, j)] != matrix[(j, i)];
    (matrix.nrows(), places.filter(once).filter(|&at| matrix[at] != 0.into()).collect())
}

/// From nauty's description of its formats, by Brendan McKay.
#[test]
fn nautys_own_examples() {
    assert_eq!(arcs("DQc"), (5, vec![(0, 2), (0, 4), (1, 3), (3, 4)]));
    assert_eq!(arcs(">>digraph6<<&DI?AO?"), (5, vec![(0, 2), (0, 4), (3, 1), (3, 4)]));
    assert_eq!(arcs(":Fa@x^"), (7, vec![(0, 1), (0, 2), (1, 2), (5, 6)]));
    assert_eq!(arcs(":An"), (2, vec![(0, 1)]));
    let vertices = |line| text(line).read().unwrap().into_graph().vertex_count();
    assert_eq!([":]", ":~B?x", ":~~???~??"].map(vertices), [30, 12345, 258_048]);
}

#[test]
fn graph6_that_starts_like_another_format() {
    for (first, size) in [('[', 28), ('c', 36), ('{', 60)] {
        let rest = "?".repeat(usize::div_ceil(size * (size - 1) / 2, 6) - 1);
        assert_eq!(arcs(&format!("{first}_{rest}")), (size, vec![(0, 1)]));
    }
    reads_quietly(text("Ann Cy\nBo"), "Ann|Cy|Bo: 0 1 0; 1 0 0; 0 0 0");
}

#[test]
fn faulty_graph6() {
    refuses(text("D?"), "line 1|cut short");
    refuses(text("DQc\nDQcc"), "line 2|too long");
    refuses(text("~~~~~~~~"), "cut short");
    refuses(text(">>graph6<<D!c"), "'!'");
    refuses(text("?"), "no vertices");
}

#[test]
fn several_graphs_need_an_index() {
    let graphml = "<graphml><graph><node id='a'/></graph>\
                   <graph><node id='a'/><node id='b'/><edge source='a' target='b'/></graph></graphml>";
    for input in ["@\nA_\n", "graph {a} graph {a -- b}", graphml] {
        refuses(text(input), "`Source::index`");
        reads_quietly(text(input).index(1), "0");
        reads_quietly(text(input).index(2), "0 1; 1 0");
        refuses(text(input).index(3), "holds 2 graphs");
        refuses(text(input).index(0), "from 1");
        assert_eq!(text(input).readings().unwrap().map(Result::unwrap).count(), 2);
    }
}

#[test]
fn dot() {
    for (graph, expected) in [
        ("digraph { a -> b -> c }", "a|b|c: 0 1 0; 0 0 1; 0 0 0"),
        ("digraph { a -> {b c} }", "0 1 1; 0 0 0; 0 0 0"),
        ("digraph { subgraph s {a -> b} -> c }", "0 1 1; 0 0 1; 0 0 0"),
        ("digraph { subgraph s {a} b -> subgraph s {c} }", "0 0 0; 1 0 1; 0 0 0"),
        ("digraph { a, b -> c }", "0 0 1; 0 0 1; 0 0 0"),
        ("DiGraph G { a:n -> \"a\":p:sw; }", "a: 1"),
        ("graph { a -- b; b -- a }", "0 2; 2 0"),
        ("strict graph { a -- b; b -- a }", "0 1; 1 0"),
        ("# 1\n/* graph {\nx } */ graph { // y\n a--b }", "a|b: 0 1; 1 0"),
        ("graph { node [shape=box]; graph [x=y] rankdir=LR; a [label=<<b>x</b>>] }", "a: 0"),
        (
            "graph { \"a\\\"\" + \"b\\\nc\" -- -1.5; \"node\" }",
            "a\"bc|-1.5|node: 0 1 0; 1 0 0; 0 0 0",
        ),
    ] {
        reads_quietly(text(graph), expected);
    }
    let weighted = "digraph { edge [weight=2] { edge [weight=9] } a -> b; b -> a [weight=\"3\"] }";
    warns(text(weighted), "0 1; 1 0", "`Source::weights`");
    reads_quietly(text(weighted).weights(true), "0 2; 3 0");
    reads_quietly(text("strict graph { a -- a [weight=2]; a -- a [weight=3] }").weights(true), "3");
    refuses(text("graph { a -- b }").directed(true), "`Source::directed`");
}

#[test]
fn faulty_dot() {
    refuses(text("graph {\na -> b }"), "line 2|->");
    refuses(text("graph {\na -- b"), "line 2|the end");
    refuses(text("graph {\na -- ; }"), "line 2|\";\"");
    refuses(text("graph { a }\n\ngraph { \"b }"), "line 3|never closed");
    refuses(text("graph { a }\n\ngraph {\na -- a [weight=x] }").weights(true), "line 4|\"x\"");
    refuses(text("graph { }"), "no vertices");
}

fn graphml(keys: &str, default: &str, edges: &str) -> Source {
    text(&format!(
        "<!DOCTYPE graphml SYSTEM \"graphml.dtd\">\n\
         <graphml xmlns='http://graphml.graphdrawing.org/xmlns'>{keys}\n\
         <graph edgedefault='{default}'><node id='a&amp;'/><node id='b'/>\n{edges}</graph></graphml>"
    ))
}

#[test]
fn graphml_directions_and_weights() {
    let edge = |rest: &str| format!("<edge source='a&#38;' target='b' {rest}</edge>");
    reads_quietly(graphml("", "directed", &edge(">")), "a&|b: 0 1; 0 0");
    reads_quietly(graphml("", "directed", &edge("directed='false'>")), "0 1; 1 0");
    reads_quietly(graphml("", "undirected", &(edge(">") + &edge("directed='true'>"))), "0 2; 1 0");
    let key = "<key id='d0' for='edge' attr.name='weight'><default>2</default></key>";
    let two = edge(">") + &edge("><data key='d1'>9</data><data key='d0'> 5.0 </data>");
    warns(graphml(key, "directed", &two), "0 2; 0 0", "`Source::weights`");
    reads_quietly(graphml(key, "directed", &two).weights(true), "0 7; 0 0");
    refuses(graphml("", "directed", "<edge source='b' target='c'/>"), "\"c\"");
    let nested = "<g:graphml xmlns:g='x'><g:graph><g:node id='a'><g:graph><g:node id='b'/></g:graph>\
                  <g:data key='k'><g:node id='no'/></g:data></g:node></g:graph></g:graphml>";
    reads_quietly(text(nested), "a|b: 0 0; 0 0");
}

#[test]
fn faulty_graphml() {
    refuses(graphml("", "directed", "<edge source='b'/>"), "line 4|target");
    refuses(graphml("", "directed", "<hyperedge/>"), "line 4|hyperedge");
    refuses(graphml("", "both", ""), "line 3|edgedefault");
    refuses(graphml("", "directed", "<node id='c'>"), "line 4");
    refuses(text("<graphml><graph><node id='a'/>"), "cut short");
    refuses(text("<?xml version='1.0'?><svg/>"), "<graphml>");
}

#[test]
fn graphml_expands_no_declared_entity() {
    let file = "<!DOCTYPE graphml [<!ENTITY name \"a\">]>\n\
                <graphml><graph><node id='&name;'/></graph></graphml>";
    refuses(text(file), "line 2|name");
}
