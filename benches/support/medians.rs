//! Timing a piece of work as the median of five runs, and running the parts that were asked for.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub const RUNS: usize = 5;

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (black_box(work()), began.elapsed())
}

/// The median of the times that `run` gives. It is told the number of the run, from 0.
pub fn median(run: impl FnMut(usize) -> Duration) -> Duration {
    let mut times: [Duration; RUNS] = std::array::from_fn(run);
    times.sort_unstable();
    times[RUNS / 2]
}

/// Runs the parts that the command line names, or all of them if it names none.
pub fn run_parts(parts: &[(&str, fn())]) {
    let asked = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    for (name, part) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            part();
        }
    }
}
