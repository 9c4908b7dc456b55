//! The `graph` command, and the GRAPH argument as the other commands take it.

use assert_cmd::Command;

/// The exit status, stdout and stderr.
fn run(arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_matwalk"));
    let output = command.args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn each_flag_reaches_the_reader() {
    for (flags, input, matrix) in [
        ("--directed", "a b", "0 1\n0 0\n"),
        ("--undirected", "# Directed graph\na b", "0 1\n1 0\n"),
        ("--multi", "a b\nb a", "0 2\n2 0\n"),
        ("--weights", "a b 5", "0 5\n5 0\n"),
        ("--loops-twice", "a a", "2\n"),
        ("--pattern", "[[0.5]]", "1\n"),
        ("--skip-lines 1", "My graph\n7 7", "1\n"),
        ("--index 2", "@\nA_", "0 1\n1 0\n"),
        ("--input-format contest", "2 1\n2 2", "0 0\n0 1\n"),
        ("--without -1 --without b,c", "a b\nb c\nc -1\na a", "1\n"),
    ] {
        let outcome = run(&format!("graph - --format plain {flags}"), input);
        assert_eq!(outcome, (0, matrix.into(), String::new()), "{flags}");
    }
}

#[test]
fn warnings_and_errors_go_to_stderr() {
    let (status, out, err) = run("graph - --format edges", "a b 5\nc");
    assert_eq!(
        (status, &*out),
        (0, "# Undirected graph\n# Vertices: [\"a\", \"b\", \"c\"]\na b\n")
    );
    assert!(err.contains("--weights"), "{err}");

    let (status, out, err) = run("graph -", "p edge 2 1\ne 1 3");
    assert_eq!((status, &*out), (2, ""));
    assert!(err.contains("standard input: line 2"), "{err}");
    assert_eq!(run("graph board:100000x100000", "").0, 3);
    assert_eq!(run("graph keypad --format list", "").0, 2);
}

#[test]
fn the_size_of_a_board() {
    let (_, out, _) = run("graph board:3x3 --piece king --without b2 --format json", "");
    let size: serde_json::Value = serde_json::from_str(&out).unwrap();
    let labels = ["1", "2", "3", "4", "6", "7", "8", "9"];
    assert_eq!(
        ["vertices", "arcs", "symmetric", "labels"].map(|key| size[key].clone()),
        [8.into(), 24.into(), true.into(), serde_json::json!(labels)]
    );
    assert!(run("graph puzzle:2x2 --without solved -f json", "").1.contains("\"vertices\": 11"));
    assert_eq!(
        run("graph path:2 --format edges --both-arcs", "").1,
        "# Directed graph\n0 1\n1 0\n"
    );
}

/// The four graphs on three vertices, as `geng 3` prints them. Their walks of two moves are the
/// sums of their squared degrees.
#[test]
fn count_answers_a_line_a_graph() {
    assert_eq!(
        run("count - --moves 2", "B?\nBO\nBW\nBw\n"),
        (0, "0\n2\n6\n12\n".into(), String::new())
    );
    assert!(run("table - --moves 2", "B?\nBO\n").2.contains("--index"));
}

#[test]
fn only_a_command_on_graphs_doubts_a_small_grid() {
    assert_eq!(run("power - 2", "1 1\n1 0"), (0, "2 1\n1 1\n".into(), String::new()));
    assert!(run("count - --moves 2", "1 2\n2 3").2.contains("--input-format"));
}

/// Enough small graphs for several rounds of batches, and the neighbours of each vertex as bits.
fn random_graph6_stream() -> (Vec<String>, Vec<Vec<u32>>) {
    let mut rng = fastrand::Rng::with_seed(6);
    let graph = |_| {
        let size = rng.usize(1..=20);
        let (mut neighbours, mut bits) = (vec![0u32; size], Vec::new());
        for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let is_edge = rng.bool();
            neighbours[a] |= u32::from(is_edge) << b;
            neighbours[b] |= u32::from(is_edge) << a;
            bits.push(u8::from(is_edge));
        }
        bits.resize(bits.len().next_multiple_of(6), 0);
        let sextets = bits.chunks(6).map(|bits| bits.iter().fold(0, |sum, bit| 2 * sum + bit));
        let line = [size as u8].into_iter().chain(sextets).map(|value| char::from(value + 63));
        (line.chain(['\n']).collect::<String>(), neighbours)
    };
    (0..12_000).map(graph).unzip()
}

/// A line for each graph, with the common neighbours of the two ends of each arc added up.
fn closed_walks_of_three_moves(graphs: &[Vec<u32>]) -> String {
    let count = |rows: &Vec<u32>| {
        let pairs = (0..rows.len()).flat_map(|a| (0..rows.len()).map(move |b| (a, b)));
        let arcs = pairs.filter(|&(a, b)| rows[a] >> b & 1 == 1);
        arcs.map(|(a, b)| (rows[a] & rows[b]).count_ones()).sum::<u32>().to_string() + "\n"
    };
    graphs.iter().map(count).collect()
}

#[test]
fn a_long_stream_is_answered_in_order_on_any_number_of_threads() {
    let (lines, graphs) = random_graph6_stream();
    let expected = (0, closed_walks_of_three_moves(&graphs), String::new());
    for threads in [1, 3] {
        let arguments = format!("count - --closed --moves 3 --threads {threads}");
        assert!(run(&arguments, &lines.concat()) == expected, "{threads} threads");
    }
}

#[test]
fn a_long_stream_is_answered_up_to_its_first_fault() {
    const GOOD_LINES: usize = 7000;
    let (mut lines, graphs) = random_graph6_stream();
    lines[GOOD_LINES] = "H!\n".into();
    let (status, out, err) = run("count - --closed --moves 3", &lines.concat());
    assert!(status == 2 && err.contains("line 7001"), "{err}");
    assert!(out == closed_walks_of_three_moves(&graphs[..GOOD_LINES]));

    // Each vertex of a triangle has two neighbours, and the graph of one edge has no vertex 2.
    let triangles = "Bw\n".repeat(GOOD_LINES);
    let (status, out, err) =
        run("count - --from 2 --moves 1", &format!("{triangles}A_\n{triangles}"));
    assert!(status == 2 && err.contains("no vertex is called"), "{err}");
    assert!(out == "2\n".repeat(GOOD_LINES));
}

#[test]
fn a_chosen_graph_keeps_the_warnings_about_its_file() {
    let (status, out, err) = run("count - --moves 1 --index 2", "My graphs here\nDQc\nD~{\nDQc\n");
    assert_eq!((status, &*out), (0, "20\n"));
    assert!(err.contains("skipped as a title"), "{err}");
}

#[test]
fn a_board_of_one_row_is_refused_if_nothing_can_move_on_it() {
    let (status, out, err) = run("count board:8 --moves 1", "");
    assert!(status == 2 && out.is_empty() && err.contains("8x8"), "{err}");
    assert_eq!(run("count board:8 --moves 1 --piece king", ""), (0, "14\n".into(), String::new()));
}

#[test]
fn rounded_weights_of_letters_can_be_taken_as_typed() {
    let count = "matwalk count words:HT --letter-weights H=0.333,T=0.666 --length 1000 --digits 3";
    let run = crate::common::shell::shell;

    // 0.999^1000 is nearly 1/e.
    assert_eq!(run(&format!("{count} --as-typed")).1, "0.368\n");
}

#[test]
fn positions_may_have_any_line_ends_and_empty_rows() {
    let line = r"printf '1,2,0,3\r,,,\r1,0,3,2\r' | matwalk slide -";
    assert_eq!(crate::common::shell::shell(line).1, "R\nD\n");
}
