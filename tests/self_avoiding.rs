//! Self-avoiding walks against the OEIS (oeis.org, CC BY-SA 4.0) and closed formulas.

use assert_cmd::cargo::cargo_bin_cmd;

fn matwalk(arguments: &str) -> String {
    let run = cargo_bin_cmd!().args(arguments.split(' ')).arg("--self-avoiding").assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).trim_end().to_owned()
}

/// Programming Praxis, "Knights On A Keypad" (2012), in the discussion.
#[test]
fn keypad_totals() {
    let totals = (0..10).map(|key| matwalk(&format!("count keypad --from {key} --moves 0..9")));
    assert_eq!(Vec::from_iter(totals).join(" "), "31 29 29 29 25 1 25 29 29 29");
    let by_length = (1..=11).map(|keys| matwalk(&format!("keypad {keys}")).parse::<u32>().unwrap());
    assert_eq!(by_length.sum::<u32>(), 29);
}

#[test]
fn paths_from_a_corner_of_4x4_are_a025588() {
    let found = matwalk("series board:4x4 --from 1 --moves 0..15 --format list --verify");
    assert_eq!(found, "1, 2, 6, 10, 20, 48, 72, 144, 200, 328, 368, 448, 336, 192, 48, 0");
}

#[test]
fn paths_as_long_as_a_side_are_a272568() {
    let counts = (1..=11).map(|n| matwalk(&format!("count board:{n}x{n} --from 1 --moves {n}")));
    assert_eq!(
        Vec::from_iter(counts).join(" "),
        "0 0 2 20 256 2086 16376 121418 871258 6077730 41586532"
    );
}

#[test]
fn paths_along_three_rows_are_a347363() {
    let count = |n: usize| {
        matwalk(&format!("count board:3x{n} --from {} --to {} --moves 0..1e18", 2 * n + 1, 3 * n))
    };
    assert_eq!(
        Vec::from_iter((1..=11).map(count)).join(" "),
        "1 0 2 8 32 156 871 5292 28702 154162 845532"
    );
}

/// A165134, and A169764 from each of 36 roots in two directions.
#[test]
fn the_longest_walks_are_tours() {
    assert_eq!(matwalk("count board:5x5 --vertices 25"), "1728");
    assert_eq!(matwalk("count board:3x12 --moves 36 --closed"), (176 * 36 * 2).to_string());
}

#[test]
fn a_long_cycle_needs_no_deep_stack() {
    assert_eq!(matwalk("count cycle:300000 --from 0 --closed --moves 3..1e9"), "2");
    assert_eq!(matwalk("count cycle:300000 --moves 5"), "600000");
}

#[test]
fn a_hopeless_search_is_refused() {
    cargo_bin_cmd!()
        .args("count board:10x10 --moves 60 --self-avoiding".split(' '))
        .assert()
        .code(3);
}
