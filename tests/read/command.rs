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
    assert_eq!((status, &*out), (0, "a b\n"));
    assert!(err.contains("--weights") && err.contains("isolated"), "{err}");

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
        size,
        serde_json::json!({"vertices": 8, "arcs": 24, "symmetric": true, "labels": labels})
    );
    assert!(run("graph puzzle:2x2 --without solved -f json", "").1.contains("\"vertices\": 11"));
    assert_eq!(run("graph path:2 --format edges --both-arcs", "").1, "0 1\n1 0\n");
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
    assert!(run("count - --moves 2", "1 1\n1 0").2.contains("--input-format"));
}
