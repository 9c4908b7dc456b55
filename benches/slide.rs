//! Solution lengths and times for sliding puzzles. Every solution is replayed.
//!
//!     cargo bench --features internals --bench slide -- [fifteen] [greedy] [optimal]
//!
//! The positions are seeded and uniformly random, and are solved in five rounds. Lengths are taken
//! over all the rounds, and each time is that of the median round.
//!
//! `optimal` reads the file that `SLIDE_POSITIONS` names. Each of its lines has a name, sixteen tiles
//! with the blank's home first, and the optimal length.

#[path = "support/medians.rs"]
mod medians;
#[path = "../tests/common/puzzle.rs"]
mod puzzle;

use fastrand::Rng;
use matwalk::Result;
use matwalk::slide::{Blank, Move, Moves, parse_tiles};
use medians::{median, run_parts, timed};
use puzzle::Puzzle;
use std::time::Duration;
use std::{env, fmt, fs};

fn main() {
    run_parts(&[("fifteen", fifteen), ("greedy", greedy), ("optimal", optimal)]);
}

type Solve<'a> = dyn Fn(&[u32]) -> Result<Moves> + 'a;

/// The lengths of some solutions, and the time that one takes.
#[derive(Default)]
struct Tally {
    positions: usize,
    moves: usize,
    most_moves: usize,
    time_each: Duration,
}

impl Tally {
    /// Solves five rounds of `count` random positions.
    fn of(puzzle: Puzzle, count: u32, rng: &mut Rng, solve: &Solve<'_>) -> Self {
        let mut tally = Self::default();
        let time_of_a_round = median(|_| {
            let mut solve_one = || {
                let tiles = puzzle.shuffled(rng);
                let (length, time) = replayed(puzzle, &tiles, solve);
                tally.positions += 1;
                tally.moves += length;
                tally.most_moves = tally.most_moves.max(length);
                time
            };
            (0..count).map(|_| solve_one()).sum()
        });
        Self { time_each: time_of_a_round / count, ..tally }
    }

    fn mean(&self) -> f64 {
        self.moves as f64 / self.positions as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { positions, most_moves, time_each, .. }, mean) = (self, self.mean());
        write!(f, "{positions} positions, {time_each:.1?} each; ")?;
        write!(f, "{mean:.2} moves on average and {most_moves} at most")
    }
}

/// The length of a solution that has been seen to work, and the time it took to find.
fn replayed(puzzle: Puzzle, tiles: &[u32], solve: &Solve<'_>) -> (usize, Duration) {
    let (moves, time) = timed(|| Vec::<Move>::from_iter(solve(tiles).expect("it is solvable")));
    (puzzle.replay(tiles, moves.iter().map(|step| step.offset())), time)
}

fn fifteen() {
    const POSITIONS_A_ROUND: u32 = 100_000;
    let puzzle = Puzzle { rows: 4, columns: 4, blank: Blank::Last };
    let solver = puzzle.solver();
    let tally =
        |solve: &Solve<'_>| Tally::of(puzzle, POSITIONS_A_ROUND, &mut Rng::with_seed(15), solve);
    println!("4x4 by default: {}", tally(&|tiles| solver.solve(tiles)));
    #[cfg(feature = "internals")]
    println!("4x4 by three stages alone: {}", tally(&|tiles| solver.solve_in_stages(tiles)));
}

fn greedy() {
    let mut rng = Rng::with_seed(200);
    for (side, count) in [(5, 2000), (10, 400), (20, 100), (50, 20), (100, 6), (200, 2)] {
        let puzzle = Puzzle { rows: side, columns: side, blank: Blank::Last };
        let solver = puzzle.solver();
        let tally = Tally::of(puzzle, count, &mut rng, &|tiles| solver.solve(tiles));
        let cube = side.pow(3) as f64;
        let (mean, most) = (tally.mean() / cube, tally.most_moves as f64 / cube);
        println!("{side}x{side}: {tally}, or {mean:.3} n³ and {most:.3} n³");
    }
}

fn optimal() {
    let Some(path) = env::var_os("SLIDE_POSITIONS") else {
        return println!("optimal: skipped, since SLIDE_POSITIONS names no file");
    };
    let text = fs::read_to_string(path).expect("SLIDE_POSITIONS names a readable file");
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let positions = Vec::from_iter(lines.filter_map(|line| line.trim().split_once([' ', '\t'])));

    let puzzle = Puzzle { rows: 4, columns: 4, blank: Blank::First };
    let solver = puzzle.solver().optimal(true);
    let solve_one = |(name, numbers): &(&str, &str)| {
        let numbers = parse_tiles(numbers).expect("numbers follow the name");
        let (&listed, tiles) = numbers.split_last().expect("the length comes last");
        let (length, time) = replayed(puzzle, tiles, &|tiles| solver.solve(tiles));
        assert_eq!(length, listed as usize, "position {name}");
        time
    };
    let time = median(|_| positions.iter().map(solve_one).sum());
    println!("4x4 optimally: {} positions at their listed lengths in {time:.2?}", positions.len());
}
