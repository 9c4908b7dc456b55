//! The command line's safe defaults: for chains, for indices, and for the files that it writes.

use crate::common::shell::{answer, shell};

#[track_caller]
fn prints(line: &str, expected: &str) {
    let (_, stdout, stderr) = shell(line);
    assert_eq!(stdout, expected, "{line}: {stderr}");
}

#[track_caller]
fn is_refused(line: &str, clue: &str) {
    let (status, stdout, stderr) = shell(line);
    assert!(status == 2 && stdout.is_empty() && stderr.contains(clue), "{line}: {stderr}");
}

#[test]
fn a_rounded_chain_needs_a_flag_at_a_great_exponent() {
    let chain = "'[[0.6666666666666666,0.3333333333333333],[0.5,0.5]]' --digits 6";
    for question in [
        "power X 1e18",
        "count X --moves 0..1e18",
        "table X --vertices 1e18",
        "series X --moves 1e18..1e18",
    ] {
        is_refused(&format!("matwalk {}", question.replace('X', chain)), "--as-typed");
    }
    // The stationary distribution of the chain with exact thirds is 3/5, 2/5.
    assert_eq!(
        answer(&format!("power {chain} 1e18 --left 1,0 --random-walk")),
        "0.600000 0.400000\n"
    );
    assert_eq!(answer(&format!("power {chain} 100 --left 1,0")), "0.600000 0.400000\n");
    assert!(answer(&format!("power {chain} 1e18 --as-typed")).starts_with("5.25391e-27"));
}

#[test]
fn loops_can_be_dropped() {
    assert_eq!(answer("count 'a-b, b-c, c-a, a-a' --no-loops --closed --moves 3"), "6\n");
    assert_eq!(answer("count torus:1x3 --piece wazir --no-loops --without 3 --moves 1"), "2\n");
}

#[test]
fn indices_are_those_of_the_series() {
    let function = "| grep generating";
    prints(
        &format!("matwalk formula '[[2]]' --vertices 1.. {function}"),
        "generating function: x/(1 - 2*x)\n",
    );
    prints(
        &format!("matwalk formula words:01 --length 1.. {function}"),
        "generating function: 2*x/(1 - 2*x)\n",
    );
    prints(
        &format!("matwalk series '[[2]]' --vertices 1..5 | matwalk guess - {function}"),
        "generating function: x/(1 - 2*x)\n",
    );
    is_refused("matwalk series '[[2]]' --moves 0..12 --step 2 | matwalk guess -", "--offset");
    is_refused("matwalk term 100,200 --signature 1 --initial 1", "list");
}

#[test]
fn oeis_lines_claim_no_more_than_is_known() {
    let lines = "1, 1, 2, 3, 5\nConjecture: a(n) = a(n-1) + a(n-2) for n >= 3.\nConjecture: G.f.: x/(1 - x - x^2).\nOffset: 1,3\n";
    assert_eq!(answer("guess 1,1,2,3,5 --offset 1 --format oeis"), lines);
    is_refused("matwalk solve --gf '1/(2-x)' --format oeis", "fractions");
}

#[test]
fn no_other_kind_of_file_is_overwritten() {
    for name in ["book.xlsx", "a.PNG", "a.zip", "a.db", "a.tar.gz", "a.html", "a.unknown"] {
        let line =
            format!("printf 'x\\0' > {name}; matwalk keypad 1e9 -o {name}; echo $?; cat {name}");
        prints(&line, "2\nx\0");
    }
    prints("echo old > a; ln a b; matwalk keypad 10 -o a; cat a b; ls -A", "1424\nold\na\nb\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_run_leaves_no_draft() {
    // The output is opened before the input, and opening the pipe waits for that.
    prints(
        "mkfifo p; matwalk count p --moves 1 -o n.txt & exec 3>p; kill -9 $!; wait; ls -A",
        "p\n",
    );
}

#[test]
fn a_saved_graph_keeps_its_edges() {
    for name in ["g.json", "g.txt", "g", "g.s6", "g.d6"] {
        prints(&format!("matwalk graph path:3 -o {name} && matwalk count {name} --moves 2"), "6\n");
    }
    prints(
        "matwalk graph path:3 -o g.s6; matwalk graph path:3 -o g.d6; cut -c1 g.s6 g.d6",
        ":\n&\n",
    );
}

#[test]
fn labels_stay_text() {
    let graph =
        "printf '\"coding=utf-7\" \"a;=1+1\"\\n\"\\033[2J\" \"a;=1+1\"\\n' > g.edges; matwalk";
    prints(
        &format!("{graph} formula g.edges --from coding=utf-7 -f sympy | grep -c 'coding[:=]'"),
        "0\n",
    );
    let (_, text, _) = shell(&format!("{graph} formula g.edges --from \"$(printf '\\033[2J')\""));
    assert!(text.contains("[2J") && !text.contains('\x1b'), "{text}");
    assert!(shell(&format!("{graph} graph g.edges -f csv")).1.contains("\"a;'=1+1\""));
}
