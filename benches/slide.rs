//! Solution lengths and times for sliding puzzles. Every solution is replayed.
//!
//!     cargo bench --features internals --bench slide -- [fifteen] [greedy] [optimal]
//!
//! `optimal` reads the file that `SLIDE_POSITIONS` names: on each line a name, sixteen tiles with
//! the blank's home first, and the optimal length.

#[path = "../tests/common/puzzle.rs"]
mod puzzle;

use matwalk::Result;
use matwalk::slide::{Blank, Move, Moves, parse_tiles};
use puzzle::Puzzle;
use std::time::{Duration, Instant};
use std::{env, fmt, fs};

fn main() {
    let named: Vec<String> = env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let parts: [(&str, fn()); 3] = [("fifteen", fifteen), ("greedy", greedy), ("optimal", optimal)];
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

#[derive(Default)]
struct Tally {
    positions: u32,
    moves: usize,
    worst: usize,
    time: Duration,
}

impl Tally {
    /// Times one solution, replays it, and gives its length.
    fn add(
        &mut self,
        puzzle: Puzzle,
        tiles: &[u32],
        solve: impl FnOnce() -> Result<Moves>,
    ) -> usize {
        let began = Instant::now();
        let moves: Vec<Move> = solve().unwrap().collect();
        self.time += began.elapsed();
        let length = puzzle.replay(tiles, moves.iter().map(|step| step.offset()));
        self.positions += 1;
        self.moves += length;
        self.worst = self.worst.max(length);
        length
    }

    fn mean(&self) -> f64 {
        self.moves as f64 / f64::from(self.positions)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, worst, .. } = self;
        let (mean, each) = (self.mean(), self.time / self.positions);
        write!(f, "{positions} positions, mean {mean:.2} moves, worst {worst}, {each:.1?} each")
    }
}

fn fifteen() {
    let puzzle = Puzzle { rows: 4, columns: 4, blank: Blank::Last };
    let (solver, mut rng) = (puzzle.solver(), fastrand::Rng::with_seed(15));
    #[cfg_attr(not(feature = "internals"), expect(unused_mut))]
    let [mut first, mut default, mut stages] = <[Tally; 3]>::default();
    // The methods take turns, so that a change in the machine's pace falls on both.
    for turn in 0..50 {
        let positions: Vec<Vec<u32>> = (0..20_000).map(|_| puzzle.shuffled(&mut rng)).collect();
        if turn == 0 {
            first.add(puzzle, &positions[0], || solver.solve(&positions[0]));
        }
        for tiles in &positions {
            default.add(puzzle, tiles, || solver.solve(tiles));
        }
        #[cfg(feature = "internals")]
        for tiles in &positions {
            stages.add(puzzle, tiles, || solver.solve_in_stages(tiles));
        }
    }
    let worth = first.time.div_duration_f64(default.time / default.positions);
    println!("4x4, default: {default}");
    println!("4x4, first position with its tables: {:.1?}, as long as {worth:.0} more", first.time);
    if stages.positions > 0 {
        let ratio = default.time.div_duration_f64(stages.time);
        println!("4x4, three stages: {stages}; the default takes {ratio:.1} times as long");
    }
}

fn greedy() {
    let mut rng = fastrand::Rng::with_seed(200);
    for (side, count) in [(5, 10_000), (10, 2000), (20, 500), (50, 100), (100, 30), (200, 10)] {
        let puzzle = Puzzle { rows: side, columns: side, blank: Blank::Last };
        let mut tally = Tally::default();
        for _ in 0..count {
            let tiles = puzzle.shuffled(&mut rng);
            tally.add(puzzle, &tiles, || puzzle.solver().solve(&tiles));
        }
        let cube = side.pow(3) as f64;
        let (mean, worst) = (tally.mean() / cube, tally.worst as f64 / cube);
        let pace = tally.time.as_secs_f64() * 1e9 / tally.moves as f64;
        println!(
            "{side}x{side}: {tally}; mean {mean:.3} n³, worst {worst:.3} n³, {pace:.1} ns a move"
        );
    }
}

fn optimal() {
    let Some(path) = env::var_os("SLIDE_POSITIONS") else {
        return println!("optimal: skipped, since SLIDE_POSITIONS names no file");
    };
    let puzzle = Puzzle { rows: 4, columns: 4, blank: Blank::First };
    let (solver, mut tally) = (puzzle.solver().optimal(true), Tally::default());
    let text = fs::read_to_string(path).expect("SLIDE_POSITIONS names a readable file");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let Some((name, numbers)) = line.trim().split_once(char::is_whitespace) else { continue };
        let numbers = parse_tiles(numbers).unwrap();
        let (&listed, tiles) = numbers.split_last().unwrap();
        let length = tally.add(puzzle, tiles, || solver.solve(tiles));
        assert_eq!(length, listed as usize, "position {name}");
    }
    println!("4x4, optimal: {tally}; all as listed, in {:.2?}", tally.time);
}
