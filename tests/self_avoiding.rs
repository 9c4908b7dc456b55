//! Self-avoiding walks against the OEIS (oeis.org, CC BY-SA 4.0) and closed formulas.

use assert_cmd::cargo::cargo_bin_cmd;
use matwalk::{ErrorKind, Event, Graph, Options, Per, Walks, nalgebra::DMatrix, tour};
use std::ops::ControlFlow;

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

/// The arcs are 0>1 (twice), 0>2, 1>2 (three times) and 2>0.
#[test]
fn counts_by_start_and_by_end_follow_the_arcs() {
    let count = |rest: &str| matwalk(&format!("count [[0,2,1],[0,0,3],[1,0,0]] --verify {rest}"));
    assert_eq!(count("--moves 2 --per start"), "0 6\n1 3\n2 2");
    assert_eq!(count("--moves 2 --per end"), "0 3\n1 2\n2 6");
    assert_eq!(count("--moves 1..2 --per end --from 0 --to 2,1"), "2 7\n1 2");
    assert_eq!(count("--moves 1..3 --per end --closed"), "0 7\n1 6\n2 7");
}

#[test]
fn each_start_of_a_large_graph_is_searched_by_itself() {
    let counts = matwalk("count cycle:100000 --moves 1..3 --per start --format list");
    assert_eq!(counts, vec!["6"; 100_000].join(", "));
}

#[test]
fn parts_of_random_graphs_agree_with_the_plain_twin() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let size = rng.usize(1..10);
        let entry = |_, _| if rng.usize(..size) < 2 { rng.i8(-2..4) } else { 0 };
        let graph = Graph::from_matrix(&DMatrix::from_fn(size, size, entry)).unwrap();
        let walks = graph.walks().self_avoiding().moves_in(rng.u8(..3)..=rng.u8(2..7));
        let walks = walks.options(Options::new().verify(true));
        let table = walks.table().unwrap();
        let counts = |walks: &Walks, per| {
            Vec::from_iter(walks.each(per).unwrap().into_iter().map(|(_, count)| count))
        };
        assert_eq!(counts(&walks, Per::Start), table.column_sum().as_slice());
        assert_eq!(counts(&walks, Per::End), table.row_sum().as_slice());
        let cycles = walks.closed();
        assert_eq!(counts(&cycles, Per::Start), counts(&cycles, Per::End));
    }
}

#[test]
fn a_hopeless_search_is_refused() {
    for arguments in ["count board:10x10 --moves 60", "count complete:30 --moves 29 --verify"] {
        cargo_bin_cmd!().args(arguments.split(' ')).arg("--self-avoiding").assert().code(3);
    }
}

#[test]
fn a_plain_twin_can_be_cancelled() {
    let options = Options::new().verify(true).observe(|event| match event {
        Event::Progress("verifying", _) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let graph = Graph::complete(9).unwrap();
    let paths = graph.walks().moves(8).self_avoiding().options(options.clone()).count();
    for outcome in [paths, tour::on(6, 6).options(options).count()] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn a_search_that_runs_far_past_its_time_limit_is_stopped() {
    let graph = Graph::complete(5).unwrap();
    let walks = graph.walks().moves(4).self_avoiding();
    let outcome = walks.options(crate::common::overrunning().verify(true)).count();
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
}
