//! The counting commands, as a shell sees them.
#![cfg(all(feature = "cli", unix))]

use crate::common::shell::{answer, shell, shell_in};
use std::path::Path;

#[test]
fn answers_have_their_promised_shapes() {
    let cases = [
        ("keypad 10", "1424\n"),
        ("keypad 5 --from all", "240\n"),
        ("keypad 1..4", "18\n"),
        ("keypad 10 --format json", "{\"count\": \"1424\"}\n"),
        (
            "keypad 1,000,000 --summary",
            "15723695026665044254...35479381031741554688 (359503 digits)\n",
        ),
        ("count keypad --from 1 --vertices 10 --threads 1", "1424\n"),
        ("count keypad --moves 2 --closed", "20\n"),
        ("count keypad --moves 1 --from 4,5 --from 0 --per start", "4 3\n5 0\n0 2\n"),
        ("count keypad --moves 1 --to 4 --per end --format csv", "label,count\n4,3\n"),
        (
            "count keypad --moves 1 --to 4 --per end --format json",
            "{\"counts\": [\"3\"], \"labels\": [\"4\"]}\n",
        ),
        ("table keypad --moves 1 --from 1,4 --to 6,9 --format plain", "1 0\n0 1\n"),
        ("power '[[1,-2],[3,4]]' 2", "-5 -10\n15 10\n"),
        ("power '[[1,-2],[3,4]]' 2 --mod 7", "2 4\n1 3\n"),
        ("series keypad --vertices 1..3", "1 10\n2 20\n3 46\n"),
        ("series keypad --moves 0..5 --step 2 --format csv", "n,count\n0,10\n2,46\n4,240\n"),
        ("series path:2 --from 0 --moves 0..1 --per end -f tsv", "n\t0\t1\n0\t1\t0\n1\t0\t1\n"),
        ("count 1-2,2-3,3-1 --closed --moves 3", "6\n"),
        ("count 'a - b, b - c' --moves 1", "4\n"),
        ("keypad 12-2", "1424\n"),
        ("slide '[[1,2,3],[4,0,6],[7,5,8]]'", "DR\n"),
        ("series keypad --moves 2..4 --step 2 --offset -1", "-1 46\n0 240\n"),
        ("series keypad --moves 0..4 --mod 100 --format list", "10, 20, 46, 4, 40\n"),
        (
            "series keypad --moves 1..2 --format json",
            "{\"counts\": [\"20\", \"46\"], \"indices\": [\"1\", \"2\"]}\n",
        ),
        (
            "series '[[1,1],[0,1]]' --moves 1e18..1e18+1",
            "1000000000000000000 1000000000000000002\n1000000000000000001 1000000000000000003\n",
        ),
        // SciPy gives the same, on a matrix built apart.
        ("count puzzle:3x3 --from solved --to solved --moves 20", "18928024\n"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(answer(arguments), expected, "{arguments}");
    }
}

#[test]
fn bad_input_gets_its_cause_and_status_2() {
    let cases = [
        ("power '[[1,2],[3]]' 2", "row"),
        ("power '[[1,2,3],[4,5,6]]' 2", "square"),
        ("count '[[1]]' --moves -1", "cannot have -1 moves"),
        ("keypad 10 --from x", "\"x\""),
        ("keypad 0", "0 keys"),
        ("keypad -3", "-3 keys"),
        ("keypad 2.5", "whole number"),
        ("keypad 10 --mod 0", "modulus"),
        ("keypad 10 --mod -5", "modulus"),
        ("keypad 10 --method fast", "recurrence"),
        ("keypad 10 --format svg", "json"),
        ("keypad 10 --threads 0", "--threads"),
        ("keypad 10 --max-memory lots", "500M"),
        ("keypad 10 --max-time soon", "90s"),
        ("count keypad", "--moves"),
        ("count keypad --length 5", "--vertices N"),
        ("count keypad --length=5", "--moves N"),
        ("count keypad --moves -1", "-1 moves"),
        ("count keypad --vertices 0", "0 vertices"),
        ("count keypad --moves 5..2", "empty"),
        ("series keypad --moves 5..", "needs an end"),
        ("count keypad --moves ..5", "needs a start"),
        ("series keypad --moves 1:10", "1..10"),
        ("power '[[1]]' 1-10", "1..10"),
        ("power '[[1]]' k", "the letter n"),
        ("count board:8x8 --moves 1 --from i9", "a1 to h8"),
        ("tour count 3x1..", "both its ends"),
        ("count keypad --moves 2 --vertices 3", "--vertices"),
        ("series keypad --moves 0..5 --step 0", "step"),
    ];
    for (arguments, cause) in cases {
        let (status, stdout, stderr) = shell(&format!("matwalk {arguments}"));
        assert_eq!((status, &*stdout), (2, ""), "{arguments}: {stderr}");
        assert!(stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn work_past_a_limit_is_refused_with_a_way_out() {
    let cases = [
        ("matwalk keypad 1e15", "--mod"),
        ("matwalk keypad 1e400 --from 4", "--mod"),
        ("matwalk keypad 9^9^9", "--mod"),
        ("matwalk keypad 1e9 --max-memory 100M", "--max-memory"),
        ("matwalk keypad 1e7 --method dp --max-time 1s", "--method auto"),
        ("matwalk table board:8x8 --moves 1e12", "--from"),
        ("matwalk series keypad --moves 0..1e18 --mod 7", "--max-time"),
        ("matwalk count board:300x300 --moves 1e18", "--mod"),
        ("matwalk count board:600x600 --moves 1e18 --mod 7 --max-time 1s", "--max-time"),
    ];
    let on_linux = [("ulimit -v 500000; matwalk keypad 1e9 --threads 2", "memory")];
    for (line, way_out) in
        cases.into_iter().chain(on_linux.into_iter().filter(|_| cfg!(target_os = "linux")))
    {
        let (status, stdout, stderr) = shell(line);
        assert_eq!((status, &*stdout), (3, ""), "{line}: {stderr}");
        assert!(stderr.contains(way_out), "{line}: {stderr}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_tight_address_space_gives_an_answer_or_a_refusal() {
    // The program's own code takes address space too.
    let program = std::fs::metadata(env!("CARGO_BIN_EXE_matwalk")).unwrap().len() / 1000;
    for kilobytes in [8_000, 16_000, 34_000].map(|more| program + more) {
        for question in ["keypad 1e7", "table board:8x8 --moves 4000"] {
            let line = format!("ulimit -v {kilobytes}; matwalk {question} --threads 2 > /dev/null");
            let (status, _, stderr) = shell(&line);
            assert!(status == 0 || (status == 3 && stderr.contains("memory")), "{line}: {stderr}");
        }
    }
}

#[test]
fn notes_go_to_stderr_and_a_dry_run_writes_nothing() {
    let (status, stdout, stderr) =
        shell("matwalk keypad 10 --from 3 --method recurrence --explain --time --verify");
    assert_eq!((status, &*stdout), (0, "1424\n"));
    for note in ["symmetry: ", "method: ", "estimate: ", "plan: ", "verified: "] {
        assert!(stderr.contains(note), "{stderr}");
    }
    let (status, stdout, stderr) =
        shell("matwalk table board:8x8 --moves 1e6 --dry-run --output t.csv && ls -A");
    assert_eq!((status, &*stdout), (0, ""));
    assert!(stderr.contains("method: recurrence"), "{stderr}");
}

#[test]
fn the_scalar_path_gives_the_same_digits() {
    for arguments in [
        "keypad 300001",
        "table keypad --moves 30000 --method squaring",
        "count board:9x9 --from 1 --moves 2000 --method dp",
        "table board:5x5 --moves 3000",
        "table board:5x5 --moves 1e18 --mod 998244353",
    ] {
        assert_eq!(
            shell(&format!("MATWALK_SIMD=off matwalk {arguments}")),
            (0, answer(arguments), String::new())
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let line = "{ matwalk series keypad --moves 0..100000; echo $? >&2; } | head -n 1";
    assert_eq!(shell(line), (0, "0 10\n".into(), "0\n".into()));
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| shell_in(folder.path(), line);
    assert_eq!(
        run("matwalk table keypad --from 1 --to 6 --moves 1 --output out.csv && cat out.csv").1,
        ",6\n1,1\n"
    );
    // A limit on file size stands in for a full disk.
    assert_eq!(run("trap '' XFSZ; ulimit -f 8; matwalk keypad 1e6 --output out.csv").0, 5);
    assert_eq!(run("matwalk keypad 10 --output missing/out.csv").0, 5);
    assert_eq!(run("matwalk keypad 1e15 --output out.csv").0, 3);
    // Opening the pipe waits for matwalk, which has begun its draft by then.
    let interrupted = "mkfifo in; matwalk table in --moves 1 --output out.csv &
        exec 3> in; rm in; kill $!; wait $!";
    assert_eq!(run(interrupted).0, 128 + 15);
    assert_eq!(run("ls -A; cat out.csv").1, "out.csv\n,6\n1,1\n");
    if Path::new("/dev/full").exists() {
        assert_eq!(run("matwalk keypad 10 > /dev/full").0, 5);
        assert_eq!(run("matwalk count --help > /dev/full").0, 5);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    // The input is held back until the temporary file is there and the signal has been sent.
    let line = "mkfifo in; trap '' HUP; matwalk count in --moves 2 -o n.txt &
        exec 3> in; kill -HUP $!; sleep 0.1; echo 'a b' >&3; exec 3>&-
        wait $! && cat n.txt";
    assert_eq!(shell(line).1, "2\n");
}

#[test]
fn what_the_output_names_is_kept() {
    for (line, expected) in [
        ("echo a > log; matwalk keypad 2 -o /dev/stdout >> log; cat log", "a\n2\n"),
        ("(echo a; matwalk keypad 2 -o /dev/fd/1; echo b) > log; cat log", "a\n2\nb\n"),
        ("echo a > log; matwalk keypad 2 -o /dev/fd/3 3>> log; cat log", "a\n2\n"),
        (
            "mkdir d; ln -s new d/link; matwalk keypad 2 -o d/link; test -L d/link && cat d/new",
            "2\n",
        ),
        ("echo older > a; ln a b; matwalk keypad 2 -o a; cat a b; ls -A", "2\nolder\na\nb\n"),
        ("touch a; chmod 640 a; matwalk keypad 2 -o a; ls -l a | cut -c 1-10", "-rw-r-----\n"),
        ("matwalk power '[[7]]' 2 -o t.tsv.gz; gzip -dc t.tsv.gz", "\t0\n0\t49\n"),
        ("matwalk graph path:3 -o g.graphml.bz2; matwalk count g.graphml.bz2 --moves 2", "6\n"),
        ("matwalk keypad 2 -o k.png 2>&1 | grep -c 'does not write .png'", "1\n"),
        ("matwalk table keypad --moves 1 --summary -o t.m || ls", ""),
        ("matwalk keypad 10 --summary -f gp", "1424\n"),
        ("matwalk series keypad --moves 0..2 --summary -f mathematica", "{10, 20, 46}\n"),
    ] {
        assert_eq!(shell(line).1, expected, "{line}");
    }
}

#[test]
fn every_command_has_examples_a_manual_and_completions() {
    let commands = [
        "keypad",
        "count",
        "table",
        "power",
        "series",
        "formula",
        "polynomial",
        "term",
        "guess",
        "graph",
        "slide",
    ];
    let (manual, completions) = (answer("manual"), answer("completions bash"));
    for command in commands.into_iter().chain(["tour make", "tour count", "tour check"]) {
        let help = answer(&format!("{command} --help"));
        let examples = help.split_once("Examples:").unwrap_or_else(|| panic!("{help}")).1;
        assert!(examples.contains(&format!("matwalk {command}")), "{help}");
        assert!(manual.contains(&format!("matwalk {command}")), "{command}");
    }
    assert!(completions.contains("--self-avoiding") && manual.contains("self\\-avoiding"));
}

#[test]
fn help_fits_the_screen_and_lists_each_command_s_own_formats() {
    let questions = [
        ("count", "keypad --moves 1"),
        ("series", "keypad --moves 1..2"),
        ("table", "keypad --moves 1"),
        ("formula", "keypad"),
        ("polynomial", "keypad"),
        ("graph", "keypad"),
        ("tour make", "6x6"),
        ("slide", "1,2,3,0"),
    ];
    for (command, arguments) in questions {
        let (short, long) =
            (answer(&format!("{command} -h")), answer(&format!("{command} --help")));
        assert!(long.lines().all(|line| line.chars().count() <= 100), "{long}");
        assert!(short.lines().count() <= 40, "{short}");
        let listed = long.split_once("--format <F>").unwrap().1.split_once("--output").unwrap().0;
        let listed: Vec<&str> = listed.split([' ', ',', '\n']).collect();
        for format in ["csv", "list", "svg", "mtx", "latex", "edges", "dot", "oeis"] {
            let status = shell(&format!("matwalk {command} {arguments} --format {format}")).0;
            assert_eq!(listed.contains(&format), status == 0, "{command} {format}");
        }
    }
    for (arguments, lists_all) in
        [("count -h", false), ("count --help", true), ("help count", true)]
    {
        let help = answer(arguments);
        for flag in ["--max-memory <SIZE>", "--input-format <F>", "--vertices <N>"] {
            assert_eq!(help.contains(flag), lists_all, "{arguments}: {flag}");
        }
    }
    for command in ["term", "solve", "power", "guess"] {
        let narrow = shell(&format!("COLUMNS=80 matwalk {command} --help")).1;
        assert!(narrow.contains("Usage:"), "{narrow}");
        assert!(narrow.lines().all(|line| line.chars().count() <= 80), "{narrow}");
    }
    assert!(answer("tour make --help").contains("--generator <"));
    assert!(answer("power -h").contains("<MATRIX>"));
    assert!(shell("matwalk").2.contains("matwalk keypad 10"));
}

/// Every `$` line in a `console` block must print the lines that follow it.
#[test]
fn an_unknown_format_is_answered_with_those_of_the_command() {
    for (line, own, other) in
        [("count keypad --moves 1", "latex", "dot"), ("tour make 6x6", "svg", "csv")]
    {
        let (status, _, message) = shell(&format!("matwalk {line} --format bogus"));
        assert!(status == 2 && message.contains(own) && !message.contains(other), "{message}");
    }
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .chain([root.join("README.md")])
        .filter(|page| page.extension().is_some_and(|kind| kind == "md"))
    {
        let (text, folder) =
            (std::fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        for block in text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0)
        {
            for example in block.split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let (_, stdout, stderr) = shell_in(folder.path(), line);
                assert_eq!(
                    stdout.trim_end(),
                    expected.trim_end(),
                    "{}: {line}\n{stderr}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 20);
}
