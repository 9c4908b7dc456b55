//! Sliding puzzles, through the library and the command line. Every solution is replayed.

use crate::common::puzzle;

use matwalk::slide::{self, Blank, Move, Solver, parse_tiles};
use matwalk::{ErrorKind, Event, Options, nalgebra::DMatrix, num_bigint::BigInt};
use puzzle::{Puzzle, blank_cell};
use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

const STEPS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

fn puzzle(rows: usize, columns: usize) -> Puzzle {
    Puzzle { rows, columns, blank: Blank::Last }
}

fn length(puzzle: Puzzle, solver: &Solver, tiles: &[u32]) -> usize {
    puzzle.replay(tiles, solver.solve(tiles).unwrap().map(Move::offset))
}

fn neighbours(puzzle: Puzzle, tiles: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    let blank = blank_cell(tiles);
    STEPS.into_iter().filter_map(move |step| puzzle.beside(blank, step)).map(move |cell| {
        let mut next = tiles.to_vec();
        next.swap(blank, cell);
        next
    })
}

/// Every position within `depth` moves of the solved one, by a textbook breadth-first search.
fn distances(puzzle: Puzzle, depth: usize) -> HashMap<Vec<u32>, usize> {
    let mut found = HashMap::from([(puzzle.solved(), 0)]);
    let mut queue = VecDeque::from([(puzzle.solved(), 0)]);
    while let Some((tiles, distance)) = queue.pop_front().filter(|(_, far)| *far < depth) {
        for next in neighbours(puzzle, &tiles) {
            found.entry(next).or_insert_with_key(|next| {
                queue.push_back((next.clone(), distance + 1));
                distance + 1
            });
        }
    }
    found
}

#[test]
fn every_position_of_up_to_nine_cells_gets_a_shortest_solution() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        let (puzzle, solver) = (puzzle(rows, columns), puzzle(rows, columns).solver());
        for (tiles, distance) in distances(puzzle, usize::MAX) {
            assert_eq!(length(puzzle, &solver, &tiles), distance, "{tiles:?}");
        }
    }
}

#[test]
fn exactly_the_unreachable_positions_are_unsolvable() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)] {
        for blank in [Blank::Last, Blank::First] {
            let puzzle = Puzzle { rows, columns, blank };
            let (reachable, mut tiles) = (distances(puzzle, usize::MAX), puzzle.solved());
            for _ in 0..300 {
                rng.shuffle(&mut tiles);
                let fault = puzzle.solver().solve(&tiles).err().map(|error| error.kind());
                let expected = (!reachable.contains_key(&tiles)).then_some(ErrorKind::NoSolution);
                assert_eq!(fault, expected, "{puzzle:?} {tiles:?}");
            }
        }
    }
}

#[test]
fn boards_of_every_shape_are_solved() {
    let mut rng = fastrand::Rng::with_seed(2);
    let small = (2..=8).flat_map(|rows| (2..=8).map(move |columns| (rows, columns, 100)));
    for (rows, columns, count) in small.chain([(2, 70, 5), (70, 3, 5), (23, 41, 2)]) {
        for blank in [Blank::Last, Blank::First] {
            let puzzle = Puzzle { rows, columns, blank };
            let (solver, mut nearly) = (puzzle.solver(), puzzle.solved());
            assert_eq!(length(puzzle, &solver, &nearly), 0);
            for _ in 0..count {
                length(puzzle, &solver, &puzzle.shuffled(&mut rng));
                // Here most tiles are home already, and the blank is seldom beside the last one.
                for _ in 0..5 {
                    nearly = rng.choice(neighbours(puzzle, &nearly).collect::<Vec<_>>()).unwrap();
                }
                length(puzzle, &solver, &nearly);
            }
        }
    }
}

/// The bounds are Parberry's (1995, 2015).
#[test]
fn greedy_solutions_keep_to_the_published_lengths() {
    let mut rng = fastrand::Rng::with_seed(3);
    for side in [5, 12, 30] {
        let (puzzle, solver, cube) = (puzzle(side, side), Solver::new(), side.pow(3));
        let total: usize =
            (0..20).map(|_| length(puzzle, &solver, &puzzle.shuffled(&mut rng))).sum();
        assert!(3 * total < 20 * 8 * cube);
        // Half a turn puts each tile as far from home as the tiles can all be.
        let turned: Vec<u32> = puzzle.solved().into_iter().rev().collect();
        assert!(length(puzzle, &solver, &turned) <= 5 * cube);
    }
}

#[test]
fn moves_stream_from_a_board_too_large_to_finish() {
    let puzzle = puzzle(1000, 1000);
    let tiles = puzzle.shuffled(&mut fastrand::Rng::with_seed(4));
    let mut moves = Solver::new().solve(&tiles).unwrap().take(100_000);
    let end = moves.try_fold((blank_cell(&tiles), 0), |(cell, count), step| {
        Some((puzzle.beside(cell, step.offset())?, count + 1))
    });
    assert_eq!(end.map(|(_, count)| count), Some(100_000));
}

#[test]
fn the_fifteen_puzzle_gets_short_solutions() {
    let (puzzle, mut rng) = (puzzle(4, 4), fastrand::Rng::with_seed(5));
    let lengths: Vec<usize> =
        (0..5000).map(|_| length(puzzle, &Solver::new(), &puzzle.shuffled(&mut rng))).collect();
    assert!(lengths.iter().sum::<usize>() <= 60 * lengths.len());
    assert!(lengths.iter().all(|&length| length <= 94));
}

/// Instances 12, 42, 55 and 79 of Korf (Artificial Intelligence 27, 1985), with his lengths.
#[test]
fn optimal_solutions_have_the_published_lengths() {
    let puzzle = Puzzle { rows: 4, columns: 4, blank: Blank::First };
    let solver = puzzle.solver().optimal(true);
    for (tiles, shortest) in [
        ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", 45),
        ("4 5 7 2 9 14 12 13 0 3 6 11 8 1 15 10", 42),
        ("13 8 14 3 9 1 0 7 15 5 4 10 12 2 6 11", 41),
        ("0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15", 42),
    ] {
        assert_eq!(length(puzzle, &solver, &parse_tiles(tiles).unwrap()), shortest);
    }
}

#[test]
fn tiles_are_read_as_spreadsheets_save_them() {
    assert_eq!(parse_tiles("\"1\";2.0;0;\"3\"").unwrap(), [1, 2, 0, 3]);
    assert!(parse_tiles("1;2.5;0;3").is_err() && parse_tiles("#DIV/0!;2;0;3").is_err());
}

#[test]
fn optimal_solutions_agree_with_a_plain_search() {
    for (rows, columns, depth) in [(3, 4, 17), (4, 3, 17), (4, 4, 12)] {
        let puzzle = puzzle(rows, columns);
        let mut known: Vec<_> = distances(puzzle, depth).into_iter().collect();
        known.sort_unstable();
        for (tiles, distance) in known.iter().step_by(known.len() / 150) {
            assert_eq!(length(puzzle, &puzzle.solver().optimal(true), tiles), *distance);
        }
    }
}

#[test]
fn solutions_do_not_depend_on_the_threads() {
    let (puzzle, mut rng) = (puzzle(3, 4), fastrand::Rng::with_seed(6));
    let positions: Vec<Vec<u32>> = (0..10).map(|_| puzzle.shuffled(&mut rng)).collect();
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solve =
            |tiles: &Vec<u32>| puzzle.solver().optimal(true).solve(tiles).unwrap().collect();
        pool.install(|| positions.iter().map(solve).collect::<Vec<Vec<Move>>>())
    });
    assert_eq!(one, many);
    for (tiles, moves) in positions.iter().zip(one) {
        puzzle.replay(tiles, moves.into_iter().map(Move::offset));
    }
}

#[test]
fn an_observer_can_cancel_an_optimal_search() {
    let options = Options::new().observe(|event| match event {
        Event::Progress(..) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let turned: Vec<u32> = (0..16).rev().collect();
    let solver = Solver::new().blank(Blank::First).optimal(true).options(options);
    assert_eq!(solver.solve(&turned).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn the_graph_has_an_arc_for_each_slide_and_no_other() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 2)] {
        let (puzzle, graph) = (puzzle(rows, columns), slide::graph(rows, columns).unwrap());
        let vertex = |tiles: &[u32]| {
            let digits: String = tiles.iter().map(u32::to_string).collect();
            graph.vertex(if tiles == puzzle.solved() { "solved" } else { &digits }).unwrap()
        };
        let positions = distances(puzzle, usize::MAX);
        let mut slides = DMatrix::<BigInt>::zeros(positions.len(), positions.len());
        for tiles in positions.keys() {
            for next in neighbours(puzzle, tiles) {
                slides[(vertex(tiles), vertex(&next))] += 1;
            }
        }
        assert!(graph.to_matrix() == slides);
    }
}

#[test]
fn the_graph_of_the_eight_puzzle_is_built_and_larger_ones_are_refused() {
    // Each of the board's 12 edges is crossed both ways by 8!/2 arrangements of the tiles.
    let graph = slide::graph(3, 3).unwrap();
    assert_eq!((graph.vertex_count(), graph.arc_count()), (181_440, 24 * 20_160));
    assert!(graph.is_symmetric());
    for (rows, columns) in [(3, 4), (2, 6), (4, 4), (4096, 4096), (usize::MAX, usize::MAX)] {
        assert_eq!(slide::graph(rows, columns).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(slide::graph(1, 5).unwrap_err().kind(), ErrorKind::Input);
}

/// `MATWALK_FUZZ_ROUNDS` makes it run for longer.
#[test]
fn damaged_positions_are_solved_or_refused() {
    let rounds = std::env::var("MATWALK_FUZZ_ROUNDS").map_or(20_000, |text| text.parse().unwrap());
    let scraps = "0|1|7|16|00|+|-|,| |\t|\r\n|.|e9|x|[|\0|\u{a0}|\u{feff}|٣|4294967295|4294967296";
    let scraps: Vec<&str> = scraps.split('|').collect();
    let sides = [0, 1, 2, 3, 4, 5, 6, 4097, 1 << 31, usize::MAX];
    let (mut rng, mut solved) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..rounds {
        let blank = rng.choice([Blank::Last, Blank::First]).unwrap();
        let mut puzzle = Puzzle { rows: rng.usize(2..6), columns: rng.usize(2..6), blank };
        let tiles = puzzle.shuffled(&mut rng);
        let mut pieces: Vec<String> =
            tiles.iter().flat_map(|t| [t.to_string(), " ".into()]).collect();
        for _ in 0..rng.usize(..4) {
            let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
            match rng.u8(..4) {
                0 => pieces.swap(at, other),
                1 => pieces[at].clear(),
                2 => pieces[at] = pieces[other].clone(),
                _ => pieces.insert(at, rng.choice(&scraps).unwrap().to_string()),
            }
        }
        if rng.u8(..8) == 0 {
            (puzzle.rows, puzzle.columns) =
                (rng.choice(sides).unwrap(), rng.choice(sides).unwrap());
        }
        let is_sized = rng.bool();
        let solver = if is_sized { puzzle.solver() } else { Solver::new().blank(blank) };
        let text = pieces.concat();
        match parse_tiles(&text).and_then(|tiles| Ok((solver.solve(&tiles)?, tiles))) {
            Ok((moves, tiles)) => {
                if !is_sized {
                    (puzzle.rows, puzzle.columns) = (tiles.len().isqrt(), tiles.len().isqrt());
                }
                puzzle.replay(&tiles, moves.map(Move::offset));
                solved += 1;
            }
            Err(error) => {
                let refusals = [ErrorKind::Input, ErrorKind::NoSolution, ErrorKind::Limit];
                assert!(
                    refusals.contains(&error.kind()) && error.to_string().len() < 400,
                    "{text}"
                );
            }
        }
    }
    assert!(solved > rounds / 10 && solved < rounds / 2);
}

#[cfg(feature = "cli")]
mod command_line {
    use super::*;
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    fn command(args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_matwalk"));
        command.arg("slide").args(args);
        command
    }

    /// The exit status, stdout and stderr.
    fn slide(args: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
        let output = assert_cmd::Command::from(command(args)).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn line(tiles: &[u32]) -> String {
        tiles.iter().map(|tile| format!("{tile} ")).chain(["\n".into()]).collect()
    }

    #[test]
    fn prints_the_way_the_blank_moves() {
        let cases: [(&[&str], &str); 7] = [
            (&["1 2 3 4 0 6 7 5 8"], "DR\n"),
            (&["1,2, 3,0"], "\n"),
            (&["1", "2", "0", "3"], "R\n"),
            (&["1 2 5 3 4 0", "--size", "2x3", "--blank", "first"], "ULL\n"),
            (&["1 2 3 0 5 4", "--size", "3x2", "--optimal"], "D\n"),
            (&["5,1,2,4,9,6,3,8,0,10,7,11,13,14,15,12", "--optimal"], "UURRDDRD\n"),
            (&["0 1 3 2", "--format", "json"], "{\"moves\": \"RD\", \"length\": 2}\n"),
        ];
        for (args, moves) in cases {
            assert_eq!(slide(args, ""), (0, moves.into(), String::new()));
        }
    }

    #[test]
    fn refusals_give_the_cause_and_the_status() {
        let large = line(&puzzle(5, 5).solved());
        let cases: [(&[&str], i32, &str); 15] = [
            (&["1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0"], 1, "odd permutation"),
            (&["0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"], 1, "--blank first"),
            (&["1 2 3 4 5 5 7 8 0"], 2, "tile 5 is repeated and tile 6 is missing"),
            (&["1 2 3 4"], 2, "tile 4 is too high and tile 0 (the blank) is missing"),
            (&["1 2 3 4 5 6 8 0"], 2, "tile 7 is missing"),
            (&["1 2 3 4 5 0"], 2, "--size"),
            (&["1 2 3 0", "--size", "2x3"], 2, "tile 4 is missing"),
            (&["1 2 x 0"], 2, "entry 3 is \"x\""),
            (&["-1 2 3 0"], 2, "-1"),
            (&[""], 2, "empty"),
            (&["1 2 0", "--size", "1x3"], 2, "at least 2 rows"),
            (&["1 2 3 0", "--blank", "middle"], 2, "last or first"),
            (&["1 2 3 0", "--format", "svg"], 2, "json"),
            (&["1 2 3 0", "--size", "100000x100000"], 3, "16777216 cells"),
            (&[&large, "--optimal"], 3, "up to 4x4"),
        ];
        for (args, status, cause) in cases {
            let (code, out, message) = slide(args, "");
            assert_eq!((code, &*out), (status, ""), "{args:?}");
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_batch_of_mixed_sizes_is_answered_in_order() {
        let mut rng = fastrand::Rng::with_seed(8);
        let puzzles = (0..3000).map(|index| puzzle(2 + index % 5, 2 + index % 5));
        let positions: Vec<_> = puzzles.map(|puzzle| (puzzle, puzzle.shuffled(&mut rng))).collect();
        let input: String = positions.iter().map(|(_, tiles)| line(tiles)).collect();
        let (status, out, _) = slide(&["-", "--threads", "4"], input);
        assert_eq!((status, out.lines().count()), (0, positions.len()));
        for ((puzzle, tiles), letters) in positions.iter().zip(out.lines()) {
            puzzle.replay(tiles, letters.chars().map(|letter| STEPS["UDLR".find(letter).unwrap()]));
        }
    }

    #[test]
    fn a_batch_stops_at_its_first_fault_and_gives_the_line() {
        let start = "\u{feff}# easy ones\r\n1 2 0 3\r\n\r\n1,2,3,0\n".as_bytes();
        for (fault, status) in [(&b"2 1 3 0"[..], 1), (b"1 1 3 0", 2), (b"1 \xff 3 0", 2)] {
            let (code, out, message) = slide(&["-"], [start, fault, b"\n1 0 3 2\n"].concat());
            assert_eq!((code, &*out), (status, "R\n\n"));
            assert!(message.contains("line 5: "), "{message}");
        }
    }

    #[test]
    fn each_line_is_answered_before_the_next_comes_and_a_closed_pipe_is_no_fault() {
        let piped = Stdio::piped;
        let mut child = command(&["-"]).stdin(piped()).stdout(piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (position, moves) in [("1 2 0 3", "R"), ("1 0 3 2", "D")] {
            writeln!(input, "{position}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), moves);
        }
        drop(answers);
        let large = puzzle(60, 60).shuffled(&mut fastrand::Rng::with_seed(9));
        input.write_all(line(&large).as_bytes()).unwrap();
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}
