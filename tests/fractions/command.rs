//! The same, as the command line has it.

use assert_cmd::Command;

/// Runs matwalk beside a few files. Gives its status, and its output or else its message.
fn run(arguments: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("graph.edges", "a b\nb @c\n@c d\n"),
        ("some", "# two of them\r\nd\r\n\r\n@c\r\n"),
        ("c", "a\n"),
        ("wrong", "a\nx\n"),
        ("empty", ""),
        ("vector", "1\n0.5\n0\n0\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_matwalk"));
    let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

#[test]
fn answers_have_their_promised_shapes() {
    for (arguments, expected) in [
        ("power [[0.7,0.3],[0.4,0.6]] 2", "61/100 39/100\n13/25 12/25\n"),
        ("power [[2,1],[5,3]] -3", "67 -24\n-120 43\n"),
        ("power [[2]] -3..-1", "7/8\n"),
        ("power [[0,1],[-1,0]] -1e18 --verify", "1 0\n0 1\n"),
        ("power [[1,2],[3,4]] 1 --left -1,1", "2 2\n"),
        ("power [[1,2],[3,4]] 1 --right 1=1/2", "1\n2\n"),
        ("power [[1,2],[3,4]] -1 --left 0,1 --right 1,0", "3/2\n"),
        ("power [[1/2]] 3 --mod 11", "7\n"),
        ("power [[-1/2]] 3 --format latex", "\\begin{pmatrix}\n-\\frac{1}{8}\n\\end{pmatrix}\n"),
        ("count [[1/2]] --moves 2 --format json", "{\"count\": \"1/4\"}\n"),
        (
            "count [[0.1]] --moves 50 --summary",
            "1/10000000000000000000...00000000000000000000 (51 digits)\n",
        ),
        ("count path:3 --random-walk --without 2 --from 0 --to 1 --moves 1e18+1", "1\n"),
        ("keypad 3 --random-walk --to 1", "5/12\n"),
        ("keypad 2 --left 4=2", "6\n"),
        ("series cycle:4 --random-walk --from 0 --to 0 --moves 0..2", "0 1\n1 0\n2 1/2\n"),
        ("count graph.edges --from @some --moves 1 --per start", "d 1\n@c 2\n"),
        ("count graph.edges --from @c --moves 1", "2\n"),
        ("count graph.edges --without @some --moves 5", "2\n"),
        ("count graph.edges --to @empty --moves 1", "0\n"),
        ("count graph.edges --left @vector --moves 1 --per end", "a 1/2\nb 1\n@c 1/2\nd 0\n"),
        (
            "series path:3 --from 0 --vertices 2..4 --per end",
            "# n 0 1 2\n2 0 1 0\n3 1 0 1\n4 0 2 0\n",
        ),
        (
            "series path:2 --moves 1e18..1e18+1 --per start --offset 1 -f csv",
            "n,0,1\n1,1,1\n2,1,1\n",
        ),
        (
            "series [[2,0],[0,1/2]] --moves 0..2 --step 2 --per end -f json",
            "{\"counts\": [[\"1\", \"1\"], [\"4\", \"1/4\"]], \"indices\": [\"0\", \"2\"], \"labels\": [\"0\", \"1\"]}\n",
        ),
        (
            "series [[2,0],[0,1/3]] --moves 4..5 --per end --digits 2 -f plain",
            "4 16 0.012\n5 32 0.0041\n",
        ),
        (
            "power [[1/3,2/3],[1/3,2/3]] 1e18 --left 0=3 -f edges",
            "# Directed graph\n# The weights are multiplicities.\nleft 0 1\nleft 1 2\n",
        ),
        (
            "count cycle:5 --random-walk --self-avoiding --left 0=3,1=1/2 --moves 1..1e18",
            "105/16\n",
        ),
        ("polynomial [[0.7,0.3],[0.4,0.6]]", "x^2 - 13/10*x + 3/10\n"),
    ] {
        assert_eq!(run(arguments), (0, expected.into()), "{arguments}");
    }
}

#[test]
fn refusals_have_their_status_and_their_place() {
    for (arguments, status, clue) in [
        ("power [[1,2],[2,4]] -1", 1, "determinant is 0"),
        ("power [[1,2],[3,4]] -1 --mod 10", 1, "no inverse modulo 10"),
        ("power [[1/2]] 1 --mod 10", 2, "denominator 2 has no inverse"),
        ("power [[1,1/0],[0,1]] 1", 2, "row 1, column 2"),
        ("power [[1,2],[3,4]] 1 --right 1,2,3", 2, "--right: the vector has length 3"),
        ("power [[1,2],[3,4]] 1 --left 5=1", 2, "--left: entry 1: no vertex"),
        ("power [[2]] -1..1", 2, "both signs"),
        ("power [[1/2]] 2 --format mtx", 2, "mtx cannot hold"),
        ("count path:3 --moves -1", 2, "cannot have -1 moves"),
        ("count path:3 --moves 1 --from 0 --left 1,0,0", 2, "--left"),
        ("count graph.edges --to @wrong --moves 1", 2, "wrong: line 2: no vertex is called \"x\""),
        ("count graph.edges --to @missing --moves 1", 2, "missing"),
        ("power [[1/2]] 1e18", 3, "--summary"),
    ] {
        let (found, message) = run(arguments);
        assert!(found == status && message.contains(clue), "{arguments}: {found}, {message}");
    }
}
