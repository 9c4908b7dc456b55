//! What a file states is obeyed, and what has two readings is refused.

use super::*;
use matwalk::InputFormat::{Contest, Edges, Matrix};

/// A folder of files, which are read by their extensions.
struct Files(tempfile::TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(&self, name: &str, content: impl AsRef<[u8]>) -> Source {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        Source::file(path)
    }
}

#[test]
fn a_table_has_the_union_of_its_labels() {
    for (table, expected) in [
        ("state,a,end\nstart,3,1\na,5,2", "a|end|start: 5 2 0; 0 0 0; 3 1 0"),
        (",a,b,end\na,5,2,3\nb,0,1,9", "a|b|end: 5 2 3; 0 1 9; 0 0 0"),
        ("from,a\nstart,3\na,5", "a|start: 5 0; 3 0"),
        ("row_0,1,2\n0,4,0\n1,0,6", "1|2|0: 0 6 0; 0 0 0; 4 0 0"),
        (",1,2\n0,4,0\n1,0,6", "1|2|0: 0 6 0; 0 0 0; 4 0 0"),
        ("\"a\" \"end\"\n\"s\" 3 1\n\"a\" 5 2", "a|end|s: 5 2 0; 0 0 0; 3 1 0"),
        (r#"{"rows": ["s", "a"], "columns": ["a"], "counts": [[3], [5]]}"#, "a|s: 5 0; 3 0"),
        (",x,y\na,1,2\nb,3,4", "a|b: 1 2; 3 4"),
    ] {
        reads_quietly(text(table), expected);
    }
    let tall: String = (0..300).map(|row| format!("v{row},1,2\n")).collect();
    let graph = text(&format!(",v0,v1\n{tall}")).read().unwrap().into_graph();
    assert_eq!((graph.vertex_count(), graph.arc_count()), (300, 600));
    refuses(text(",c,b,a\nA,1,2,3\nb,4,5,6\nc,7,8,9"), "\"A\"|\"a\"");
    refuses(text(",b,a\nA,1,2\nB,3,4"), "\"A\"|\"a\"");
    refuses(text(",New.York,Rome\nNew York,1,2\nRome,3,4"), "New York|New.York");
}

#[test]
fn totals_are_not_taken_for_a_vertex() {
    let margins = "row,a,b,All\na,1,2,3\nb,3,4,7\nAll,4,6,10";
    for table in [margins, ",a,b\na,1,2\nb,3,4\nTotal,4,6", ",a,b,Sum\na,1,2,3\nb,3,4,7"] {
        refuses(text(table), "totals|`InputFormat::Matrix`");
    }
    reads_quietly(text(margins).input_format(Matrix), "a|b|All: 1 2 3; 3 4 7; 4 6 10");
    reads_quietly(text(",a,b,all\na,1,2,3\nb,3,4,7\nall,4,6,1"), "a|b|all: 1 2 3; 3 4 7; 4 6 1");
}

#[test]
fn a_bad_cell_does_not_make_a_table_a_list_of_edges() {
    refuses(
        text("state,a,b,end\nstart,NaN,1,0\na,5,2,3\nb,0,1,9"),
        "line 2|\"NaN\" is not a number",
    );
}

#[test]
fn the_clock_of_a_source_starts_with_the_reading() {
    use std::time::{Duration, Instant};
    let limit = matwalk::Options::new().max_time(Duration::from_millis(100));
    let edges: String = (0..100_000).map(|vertex| format!("{vertex} 0\n")).collect();
    let late = text(&edges).options(limit.clone().since(Instant::now() - Duration::from_secs(1)));
    fails(ErrorKind::Limit, late, "max_time");
    let waiting = text("1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1").options(limit);
    std::thread::sleep(Duration::from_millis(400));
    assert_eq!(waiting.read().unwrap().into_graph().arc_count(), 4);
}

#[test]
fn a_comment_on_direction_is_read_to_its_end() {
    for comment in
        ["directed: false", "Directed = 0", "is_directed: No", "Directed by Ann", "undirected"]
    {
        reads_quietly(text(&format!("# {comment}\n5 6")), "0 1; 1 0");
    }
    for comment in
        ["directed: true", "undirected: false", "Directed graph, no loops", "type: directed"]
    {
        reads_quietly(text(&format!("# {comment}\n5 6")), "0 1; 0 0");
    }
}

#[test]
fn an_extension_or_a_flag_ends_the_guessing() {
    let files = Files::new();
    let symbols = "source,target\nthe,%\nthe,#\n%,of\n(,)\nof,the\n";
    for source in [
        files.with("s.csv", symbols),
        files.with("s.tsv", symbols.replace(',', "\t")),
        text(symbols),
    ] {
        let graph = source.read().unwrap().into_graph();
        assert_eq!(Vec::from_iter(graph.labels()), ["the", "%", "#", "of", "(", ")"]);
        assert_eq!(graph.arc_count(), 10);
    }
    reads_quietly(files.with("c.edges", "a: b\nc: b"), "0 1 0; 1 0 1; 0 1 0");
    reads_quietly(files.with("n.edges", "0: 1 2\n1: 2"), "0|1|2: 0 1 1; 0 0 1; 0 0 0");
    reads_quietly(files.with("c.tsv", "|a\tb|\n|c\tb|"), "0 1 0; 1 0 1; 0 1 0");
    reads_quietly(files.with("h.csv", "x,y\n#z,y"), "x|y|#z: 0 1 0; 1 0 1; 0 1 0");
    refuses(files.with("n.csv", "(0, 0),(0, 1),{}"), "`InputFormat::Edges`");
    let words = "from to\nto be";
    refuses(text(words), "`Source::skip_lines(1)`|`Source::skip_lines(0)`");
    reads_quietly(text(words).skip_lines(0), "from|to|be: 0 1 0; 1 0 1; 0 1 0");
    reads_quietly(text("2 3\n3 4").directed(true), "2|3|4: 0 1 0; 0 0 1; 0 0 0");
    refuses(text("[[0,1],[0,0]]").directed(false), "not symmetric");
}

#[test]
fn columns_mean_what_they_are_called() {
    let table = "source,target,directed\na,b,True\nb,c,False";
    warns(text(table).weights(true), "0 1 0; 0 0 1; 0 1 0", "no edge has a weight");
    reads_quietly(text("source,target,year\na,b,1999"), "0 1; 1 0");
    refuses(text("source,target,trips\na,b,7").weights(true), "\"trips\"|call it weight");
    refuses(text("source,target,directed\na,b,maybe"), "line 2|true or false");
    let links = r#"{"links": [{"source": 0, "target": 1, "directed": true}]}"#;
    reads_quietly(text(links), "0 1; 0 0");
}

#[test]
fn dot_edges_follow_their_arrowheads() {
    for (graph, expected) in [
        ("digraph { edge [dir=none]; a -> b -> c }", "0 1 0; 1 0 1; 0 1 0"),
        ("digraph { a -> b [dir=back]; b -> c [dir=both] }", "0 0 0; 1 0 1; 0 1 0"),
        ("graph { { edge [dir=forward] a -- b } b -- c }", "0 1 0; 0 0 1; 0 1 0"),
        ("strict graph { a; b -- a [dir=forward] }", "0 0; 1 0"),
    ] {
        reads_quietly(text(graph), expected);
    }
}

#[test]
fn each_pajek_relation_is_a_graph() {
    for file in
        ["*Vertices 2\n*Arcs :1 \"a: b\"\n1 2\n*Arcs :2\n2 2", "*Vertices 2\n*Arcs\n1: 1 2\n2: 2 2"]
    {
        refuses(text(file), "`Source::index`");
        reads_quietly(text(file).index(1), "0 1; 0 0");
        reads_quietly(text(file).index(2), "0 0; 0 1");
    }
    reads_quietly(
        text("*Network t\n*Description \"x\"\n*Vertices 2\n*Matrix\n0 2\n3 0"),
        "0 2; 3 0",
    );
}

#[test]
fn konect_headers() {
    reads_quietly(text("% sym unweighted\n% 1 3 3\n1 2"), "1|2|3: 0 1 0; 1 0 0; 0 0 0");
    reads_quietly(text("% bip unweighted\n% 1 1 2\n1 1"), "L1|R1|R2: 0 1 0; 1 0 0; 0 0 0");
    reads_quietly(text("% asym positive\n1 2\n1 2 3"), "0 4; 0 0");
    reads_quietly(text("% sym dynamic\n2 1 -1 9\n1 2 +1 5\n2 2 +1 6"), "0 0; 0 1");
}

#[test]
fn links_need_declared_nodes() {
    let json =
        |nodes: &str, link: &str| text(&format!(r#"{{"nodes": [{nodes}], "links": [{link}]}}"#));
    reads_quietly(json(r#"{"id": "a"}, {"id": "b"}"#, "[0, 1]"), "a|b: 0 1; 1 0");
    reads_quietly(json(r#"{"id": 1}, {"id": 0}"#, "[0, 0]"), "1|0: 0 0; 0 1");
    reads_quietly(json(r#"{"name": "a"}, {"name": "b"}"#, r#"["b", "b"]"#), "0 0; 0 1");
    reads_quietly(json(r#"{"ID": 7, "id": "a"}"#, r#"["a", "a"]"#), "a: 1");
    refuses(json(r#"{"id": "a"}, {"id": "b"}"#, "[0, 2]"), "never declared");
    refuses(json(r#"{"id": "a"}, {"id": "a"}"#, ""), "two nodes");
    refuses(text("graph [ node [id 1] edge [source 1 target 2] ]"), "\"2\"|never declared");
}

#[test]
fn a_first_line_of_sizes() {
    let (files, chain) = (Files::new(), "2 3\n0 0 0.5\n0 1 0.5\n1 1 1 tick\n");
    let graph = files.with("c.tra", chain).read().unwrap().into_graph();
    assert_eq!((rows(&graph), graph.denominator()), ("1 1; 0 2".into(), &2.into()));
    refuses(files.with("cut.tra", "2 3\n0 0 1"), "promises 3");
    refuses(text(&chain.replace(" tick", "")).weights(true), "`InputFormat::Contest`");
    refuses(text("5 5 3\n1 2 7\n2 3 7\n4 5 7"), "`Source::skip_lines(1)`");
    refuses(text("2 2\n0 1\n1 1").input_format(Contest), "`InputFormat::Matrix`");
    reads_quietly(text("2 2\n0 1\n1 1").input_format(Matrix), "0 1; 1 1");
    reads_quietly(text("2 1\n1 1").input_format(Edges), "1 1; 1 0");
}

#[test]
fn more_ways_to_paste_a_matrix() {
    for pasted in [
        "<-1,3|2,4>",
        "M := <<-1|2>,<3|4>>;",
        "Matrix(<<-1,3>|<2,4>>)",
        "⎡-1  2⎤\n⎢     ⎥\n⎣3   4⎦",
        "matrix(c(-1, 3, 2, 4), nrow=2)",
        "A <- matrix(c(-1,2,\n 3,4), 2, 2, byrow = TRUE)",
        "      a b\n[1,] -1 2\n[2,]  3 4",
        "  [,1] [,2]\na   -1    2\nb    3    4",
        ",a,b\na,-100%,200%\nb,300 %,400.0%",
        "[[-0x1, 200%], [3, 4]]",
    ] {
        reads_quietly(text(pasted), "-1 2; 3 4");
        reads_quietly(Source::new(pasted), "-1 2; 3 4");
    }
    refuses(text("matrix(c(1,2,3,4), nrow=1)"), "nrow");
    refuses(text("t(matrix(c(1,2,3,4), nrow=2))"), "line 1");
}

#[test]
fn declared_encodings_and_entities() {
    let xml = b"<?xml version='1.0' encoding='ISO-8859-7'?><graphml><graph><node id='\xe1'/></graph></graphml>";
    reads_quietly(Files::new().with("g.graphml", xml), "α: 0");
    let gml = text("graph [ node [id 0 label \"M&uuml;ller & S&#246;hne\"] ]").read().unwrap();
    assert_eq!(gml.graph().vertex("Müller & Söhne"), Some(0));
    reads_quietly(
        text("graph [ node [id 0 label \"1\"] node [id 1 label \"2\"] ]"),
        "1|2: 0 0; 0 0",
    );
}

#[cfg(feature = "archives")]
#[test]
fn padded_and_old_archives() {
    use std::io::Write;
    let files = Files::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"a b\n").unwrap();
    let padded = [gzip.finish().unwrap(), vec![0; 100_000]].concat();
    reads_quietly(files.with("g.gz", &padded), "0 1; 1 0");
    refuses(files.with("g.gz", [&padded[..], b"junk"].concat()), "damaged");
    let v7 = |names: &[&str]| {
        let mut tar = tar::Builder::new(Vec::new());
        for name in names {
            let mut header = tar::Header::new_old();
            header.set_size(4);
            tar.append_data(&mut header, name, &b"a b\n"[..]).unwrap();
        }
        files.with("g.tar", tar.into_inner().unwrap())
    };
    reads_quietly(v7(&["LICENSE.txt", "names.txt"]), "0 1; 1 0");
    for rival in ["license_graph.txt", "rel.txt"] {
        refuses(v7(&[rival, "names.txt"]), "`Source::member`");
    }
}
