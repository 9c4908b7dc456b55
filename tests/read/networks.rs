//! GML, Pajek, GEXF, JSON, adjacency lists, pairs, METIS and KONECT.

use super::*;
use matwalk::InputFormat;

const TRIANGLE: &str = "0 1 1; 1 0 1; 1 1 0";

fn graph(content: &str) -> Graph {
    text(content).read().unwrap().into_graph()
}

#[test]
fn gml() {
    let nodes = "node [ id 5 label \"R&#233;\" graphics [ x 1.5 ] ] node [id 7]";
    let edge = "edge [ source 5 target 7 ]";
    reads_quietly(text(&format!("graph [ {nodes} {edge} ]")), "5|7: 0 1; 1 0");
    reads_quietly(text(&format!("graph [ {edge} {edge} {nodes} directed 1 ]")), "0 2; 0 0");
    let gephi = format!(
        "Creator \"x [\"\ngraph\n[\n{nodes} # edge [\nedge [source 7 target 5 value 3.0 directed 1]]"
    );
    reads_quietly(text(&gephi).weights(true), "0 0; 3 0");
    warns(text(&gephi), "0 0; 1 0", "`Source::weights`");
    let long = format!("graph [{nodes} edge [source 5 target 5 weight \"10000000000000000001\"]]");
    reads_quietly(text(&long).weights(true), "10000000000000000001 0; 0 0");
    assert_eq!(graph(&gephi).vertex("Ré"), Some(0));
    refuses(text(&format!("graph [ {nodes}\n{edge}")), "line 2|cut short");
    refuses(text(&format!("graph [ {nodes} edge [ source 5 ] ]")), "no target");
    refuses(text(&format!("graph [{nodes}] graph [{nodes}]")), "`Source::index`");
}

#[test]
fn a_label_selects_a_vertex_unless_it_is_shared_or_an_id() {
    let nodes = [("0", "x"), ("1", "twin"), ("2", "twin"), ("3", "0"), ("4", "A & B")];
    let each = |spell: fn(&str, &str) -> String| {
        nodes.map(|(id, label)| spell(id, &label.replace('&', "&amp;"))).concat()
    };
    for file in [
        format!("graph [{}]", each(|id, label| format!("node [id {id} label \"{label}\"]"))),
        format!(
            "<gexf><graph><nodes>{}</nodes></graph></gexf>",
            each(|id, label| format!("<node id='{id}' label='{label}'/>"))
        ),
        format!(
            "<graphml><key id='d' for='node' attr.name='label'/><graph>{}</graph></graphml>",
            each(|id, label| format!("<node id='{id}'><data key='d'>{label}</data></node>"))
        ),
    ] {
        let reading = text(&file).read().unwrap();
        assert!(reading.warnings()[0].contains("go by their ids"), "{file}");
        let graph = reading.into_graph();
        let found = ["x", "twin", "0", "3", "A & B"].map(|label| graph.vertex(label));
        assert_eq!(found, [Some(0), None, Some(0), Some(3), Some(4)], "{file}");
        let rest = graph.without(["x"]).unwrap();
        assert_eq!(["x", "A & B", "1"].map(|label| rest.vertex(label)), [None, Some(3), Some(0)]);
    }
}

#[test]
fn gexf() {
    let file = |default: &str, edges: &str| {
        text(&format!(
            "<?xml version='1.0'?>\n<gexf><meta/><graph {default}>\
             <attributes class='edge'><attribute id='9' title='Weight'/></attributes>\
             <nodes><node id='a'><nodes><node id='b'/></nodes></node></nodes>\n<edges>{edges}</edges></graph></gexf>"
        ))
    };
    let (edge, directed) = ("<edge source='a' target='b'/>", "defaultedgetype='directed'");
    reads_quietly(file("", edge), "a|b: 0 1; 1 0");
    reads_quietly(file(directed, &edge.repeat(2)), "0 2; 0 0");
    reads_quietly(file(directed, &edge.replace('/', " type='mutual'/")), "0 1; 1 0");
    let weighted = "<edge source='a' target='b' weight='2.0'/><edge source='b' target='a'>\
                    <attvalues><attvalue for='9' value='5'/></attvalues></edge>";
    reads_quietly(file(directed, weighted).weights(true), "0 2; 5 0");
    warns(file("mode='dynamic'", edge), "0 1; 1 0", "over time");
    refuses(file("", "<edge source='a'/>"), "line 3|target");
}

#[test]
fn pajek() {
    let named = "*Network x\n*vertices 3\n1 \"a b\" 0.0 0.0 ellipse\n2 c\n3 d\n";
    reads_quietly(
        text(&format!("{named}*edges\n1 2 1.0\n2 3\n3 1 c Blue")),
        &format!("a b|c|d: {TRIANGLE}"),
    );
    assert_eq!(graph(named).vertex("3"), Some(2));
    reads_quietly(text("*Vertices 2\n*Arcs\n1 2\n1 2\n*Edges\n1 2"), "1|2: 0 3; 1 0");
    reads_quietly(text("*Vertices 3\n*Edgeslist\n1 2 3\n2 3"), TRIANGLE);
    reads_quietly(text("*Vertices 2\n*Matrix\n0 4\n0.0 1").weights(true), "0 4; 0 1");
    reads_quietly(text("*Vertices 3 1\n*Matrix\n1 1"), "0 1 1; 1 0 0; 1 0 0");
    reads_quietly(text("*Vertices 2\n*Arcslist\n1 2\n*Partition p\n*Vertices 2\n1\n1"), "0 1; 0 0");
    refuses(text("*Vertices 2\n*Arcs\n1 3"), "line 3|\"3\"");
    refuses(text("*Vertices 2\n*Matrix\n0 1 1"), "needs 4 entries but holds 3");
    refuses(text("*Vertices 2\n*Events\n1 2"), "line 2|*Events");
}

#[test]
fn node_link_json() {
    let nodes = r#""nodes": [{"id": "\u00e9"}, {"id": [0, 1]}]"#;
    let link = r#"{"source": "é", "target": [0,1], "weight": 36893488147419103233}"#;
    let file =
        |head: &str, links: &str| text(&format!("{{{head}, {nodes}, {links}}}")).weights(true);
    let (directed, undirected) =
        (r#""directed": true"#, r#""directed": false, "multigraph": true"#);
    reads_quietly(
        file(directed, &format!("\"links\": [{link}]")),
        "é|(0, 1): 0 36893488147419103233; 0 0",
    );
    reads_quietly(
        file(undirected, &format!("\"edges\": [{link}, {link}]")),
        "0 73786976294838206466; 73786976294838206466 0",
    );
    let lists = r#""adjacency": [[{"id": [0, 1], "weight": 2}], [{"id": "é", "weight": 2}]]"#;
    reads_quietly(file(undirected, lists), "0 2; 2 0");
    reads_quietly(
        text(r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}"#),
        "0|1: 0 1; 1 0",
    );
    reads_quietly(text(r#"{"edges": [[0, 1], [1, 2], [2, 0]]}"#), TRIANGLE);
    refuses(text(&format!("{{{nodes},\n\"links\": [{link}")), "cut short");
    refuses(file(directed, r#""links": [{"source": "é"}]"#), "\"target\"");
    refuses(text(r#"{"matrix": [[0, 1], [1, 0]]}"#), "take the matrix");
    refuses(text(r#"{"vertices": 3, "arcs": 6}"#), "not a list of neighbours");
}

#[test]
fn arcs_as_given() {
    for list in [
        "0: 1 2\n1: 2\n2:",
        "0:1,2\n1:2",
        "0: [1, 2]\n1: [2]\n2: []",
        "  0 : 1 2;\n  1 : 2;\n  2 : ;",
        "{0: [1, 2], 1: [2], 2: []}",
        "graph = {\n  0: {1, 2},  # it's first\n  1: (2,),\n  2: set(),\n}",
        "{0: {1: {}, 2: {}}, 1: {2: {'weight': 1}}}",
        "{\"0\": [1, 2], \"1\": [\"2\"]}",
    ] {
        reads_quietly(text(list), "0|1|2: 0 1 1; 0 0 1; 0 0 0");
        reads_quietly(text(list).directed(false), TRIANGLE);
    }
    for weighted in [
        "{'a': {'b': 5}, 'b': {}}",
        "{'a': [('b', 5)], 'b': []}",
        "{'a': {'b': {0: {'weight': 4}, 1: {}}}, 'b': {}}",
    ] {
        reads_quietly(text(weighted).weights(true), "a|b: 0 5; 0 0");
    }
    reads_quietly(text("{(0, 0): [(0,1)], (0, 1): []}"), "(0, 0)|(0, 1): 0 1; 0 0");
    reads_quietly(text("New York: Rome, Rome\nRome:"), "New York|Rome: 0 2; 0 0");
    warns(text("Neighbours:\n0: 1\n1: 0"), "0|1: 0 1; 1 0", "title");
    refuses(text("{0: [1], 0: [2]}"), "twice");
    refuses(text("a: b(5)\nb: a(2)"), "line 1|only the labels");
}

#[test]
fn networkx_adjacency_lists() {
    let lines = "0 1 2\n1 2\n2";
    reads_quietly(text(lines).input_format(InputFormat::Adjlist), TRIANGLE);
    reads_quietly(
        text(&format!("#make.py\n# GMT Mon Jan  5 10:00:00 2026\n# \n{lines}")),
        TRIANGLE,
    );
    refuses(text(lines), "`InputFormat::Adjlist`");
    refuses(text("0 1 3\n1 2\n2\n3"), "`InputFormat::Adjlist`");
    refuses(text("0 1\n1 {}").input_format(InputFormat::Adjlist), "multiline");
}

#[test]
fn pairs() {
    for list in [
        "[(1, 2), (2, 3), (3, 1)]",
        "edges = {(1,2),(2,3),(3,1)}",
        "EdgeView([(1, 2), (1, 3), (2, 3)])",
        "[(1, 2, {}), (2, 3, {}), (3, 1, {})]",
        "(1, 2)\n(2, 3),\n(3, 1)",
        "(1,2), (2,3), (3,1)",
        "1-2\n2-3\n3-1",
        "1-2, 2-3, 3-1",
        "1 -- 2 -- 3;\n3 - 1",
        "{1 <-> 2, 2 <-> 3, 3 \\[UndirectedEdge] 1}",
    ] {
        reads_quietly(text(list), &format!("1|2|3: {TRIANGLE}"));
    }
    reads_quietly(
        Source::new("[('a', 'b'), ('b', 'c'), ('c', 'a')]"),
        &format!("a|b|c: {TRIANGLE}"),
    );
    reads_quietly(Source::new("a -> b -> c, a <- \"b\""), "a|b|c: 0 1 0; 1 0 1; 0 0 0");
    reads_quietly(text("x-1 -> New York\nNew York->x-1\nz"), "x-1|New York|z: 0 1 0; 1 0 0; 0 0 0");
    reads_quietly(text("[(0, 1, 5), (1, 0, 7)]").weights(true).directed(true), "0 5; 7 0");
    reads_quietly(text("a-b,c-d\nc-d,c-d"), "a-b|c-d: 0 1; 1 1");
    refuses(text("[(1, 2), (2, 3)]"), "`InputFormat::Pairs`");
    reads_quietly(text("[(1, 2), (2, 3)]").input_format(InputFormat::Pairs), "0 1 0; 1 0 1; 0 1 0");
    refuses(text("[[0,1],[1,2],[2,0]]"), "not square|`InputFormat::Pairs`");
    reads_quietly(text("[[0,1],[1,2],[2,0]]").input_format(InputFormat::Pairs), TRIANGLE);
    refuses(text("a -> b 5"), "\"b 5\"|weight");
    refuses(text("a -> b, c"), "\"c\" is not an edge");
}

#[test]
fn metis() {
    let metis = |content: &str| text(content).input_format(InputFormat::Metis);
    reads_quietly(text("% a path\n4 2\n2\n1 3\n2\n\n"), &format!("1|2|3|4: {SPECIMEN_ROWS}"));
    reads_quietly(metis("3 1\n\n3\n2"), "0 0 0; 0 0 1; 0 1 0");
    reads_quietly(metis("2 1 011 2\n8 9 2 5\n8 9 1 5").weights(true), "0 5; 5 0");
    refuses(metis("3 2\n2\n1 3"), "promises 2 edges");
    refuses(metis("3 1\n2\n3"), "both of its ends");
    refuses(metis("2 1\n2\n1\n1"), "line 4");
}

#[test]
fn konect() {
    reads_quietly(
        text("% bip unweighted\n% 3 2 2\n1 1\n2 1\n2 2"),
        "L1|L2|R1|R2: 0 0 1 0; 0 0 1 1; 1 1 0 0; 0 1 0 0",
    );
    reads_quietly(text("% asym positive\n1 2 1 900\n2 2 1 901"), "1|2: 0 1; 0 1");
    reads_quietly(text("% sym signed\n1\t2\t-1\t900").weights(true), "0 -1; -1 0");
    refuses(text("% sym unweighted\n% 9 2 2\n1 2"), "cut off");
}
