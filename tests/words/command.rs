//! The forms `words:` and `tilings:` on the command line.

use assert_cmd::cargo::cargo_bin_cmd;

/// The status, stdout and stderr of arguments that are separated by spaces.
fn run(arguments: &str) -> (i32, String, String) {
    let output = cargo_bin_cmd!("matwalk").args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub fn answer(arguments: &str) -> String {
    let (status, stdout, stderr) = run(arguments);
    assert_eq!(status, 0, "{arguments}: {stderr}");
    stdout
}

#[test]
fn the_forms_are_counted() {
    for (arguments, expected) in [
        ("count words:01 --avoid 11 --length 10", "144\n"),
        ("count words:01 --contain 11 --moves 10", "880\n"),
        ("count words:ab --match (a|aa)*b? --length 5", "2\n"),
        ("count words:01 --width 4 --avoid 11 --avoid 1/1 --length 4 --verify", "1234\n"),
        ("count tilings:8 --tiles domino --length 8 --mod 1000", "816\n"),
        ("count tilings:2 --tiles domino --length 1..4", "11\n"),
        ("count tilings:2 --tiles domino --fixed --length 9", "1\n"),
        ("count words:+- --avoid -- --length 3", "5\n"),
        ("series tilings:12 --tiles domino --length 0..2 --step 2", "0 1\n2 233\n"),
    ] {
        assert_eq!(answer(arguments), expected, "{arguments}");
    }
}

#[test]
fn patterns_come_from_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let count = format!("count words:01 --avoid @{} --length 9", file.path().display());
    assert_eq!(answer(&count), "512\n");
    std::fs::write(&file, "\u{feff}0000\r\n\r\n0010\r\n").unwrap();
    assert_eq!(answer(&count), "270\n");
}

#[test]
fn a_written_graph_reads_back_to_the_same_counts() {
    let folder = tempfile::tempdir().unwrap();
    for (problem, name) in [
        ("words:01 --width 10 --avoid 11,1/1 --contain 1.1", "rows.mtx"),
        ("words:abc --contain ab", "letters.edges"),
        ("words:abc --contain ab", "letters.json"),
        ("tilings:3 --tiles domino", "strip.dimacs"),
        ("words:01 --width 8 --contain 1", "heavy.graphml"),
    ] {
        let file = folder.path().join(name).display().to_string();
        let (status, _, note) = run(&format!("graph {problem} --output {file}"));
        assert_eq!(status, 0);
        let (_, ends) = note.trim().split_once("count them with ").unwrap();
        assert_eq!(
            answer(&format!("series {file} {ends} --moves 0..5")),
            answer(&format!("series {problem} --length 0..5"))
        );
    }
}

#[test]
fn a_flag_that_does_not_apply_is_refused() {
    for (arguments, status, reason) in [
        ("count keypad --length 3", 2, "people mean two things by length"),
        ("table keypad --length 3", 2, "people mean two things by length"),
        ("count keypad --avoid 11 --moves 3", 2, "--avoid"),
        ("count words:01", 2, "--length"),
        ("count words:01 --tiles L3 --length 3", 2, "--tiles"),
        ("count tilings:3 --tiles L3 --width 2 --length 3", 2, "--width"),
        ("count tilings:3 --length 3", 2, "--tiles"),
        ("count tilings:x --tiles L3 --length 3", 2, "width"),
        ("count words:01 --from 0 --length 3", 2, "--from"),
        ("count words:01 --closed --length 3", 2, "--closed"),
        ("count words:01 --vertices 3", 2, "--vertices"),
        ("count words:01 --piece king --length 3", 2, "--piece"),
        ("count words:01 --width 2 --match 0* --length 3", 2, "--match"),
        ("count words:01 --avoid 12 --length 3", 2, "--avoid: column 2: '2'"),
        ("table words:01 --moves 3", 2, "count, series, walk, formula"),
        ("count words:01 --match .*1.{50} --length 99 --max-memory 2M", 3, "--max-memory"),
    ] {
        let (found, stdout, stderr) = run(arguments);
        assert_eq!((found, &*stdout), (status, ""), "{arguments}");
        assert!(stderr.contains(reason), "{arguments}: {stderr}");
    }
}
