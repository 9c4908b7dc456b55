//! The plain twin of the sweeps: one hash map a cell, with no pruning, symmetry or packing.

use crate::Options;
use crate::progress::Progress;
use crate::{Context, Result};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

const UNTOUCHED: u8 = 0;
const FINISHED: u8 = 1;
const FRESH: u8 = 31;
/// The place of the vertex next to every cell, through which an open tour closes.
const OUTSIDE: usize = 23;

/// The cells from the next to be swept. The two ends of a path share a number from 2.
type Window = [u8; OUTSIDE + 1];

/// The tours of a strip up to 10 wide, for each length from 1 to `longest`.
pub fn count_plainly(
    width: usize,
    longest: usize,
    open: bool,
    options: &Options,
) -> Result<Vec<BigInt>> {
    let context = &Context::new(options);
    let mut start = [UNTOUCHED; OUTSIDE + 1];
    start[OUTSIDE] = if open { UNTOUCHED } else { FINISHED };
    let mut counts = FxHashMap::from_iter([(start, BigInt::from(1))]);
    let mut tours = vec![BigInt::ZERO; longest];
    for cell in 0..width * longest {
        Progress::of(context, "verifying").report(cell as f64 / (width * longest) as f64)?;
        let (column, row) = (cell / width, cell % width);
        let ahead = [(1, -2), (1, 2), (2, -1), (2, 1)].into_iter().filter_map(|(right, down)| {
            let to = row.checked_add_signed(down).filter(|&to| to < width)?;
            (column + right < longest).then(|| right * width + to - row)
        });
        let targets: Vec<usize> = ahead.chain([OUTSIDE]).collect();
        let mut choices = [vec![vec![]], Vec::new(), vec![vec![OUTSIDE, OUTSIDE]]];
        for (index, &one) in targets.iter().enumerate() {
            choices[1].push(vec![one]);
            choices[2].extend(targets[..index].iter().map(|&other| vec![one, other]));
        }
        let mut next: FxHashMap<Window, BigInt> = FxHashMap::default();
        for (window, count) in &counts {
            for choice in &choices[lacking(window[0])] {
                let (mut window, mut closed) = (*window, false);
                let possible = choice.iter().all(|&target| {
                    let is_free = !closed && window[target] != FINISHED;
                    closed = is_free && draw(&mut window, target);
                    is_free
                });
                if possible && !closed {
                    *next.entry(moved_on(window)).or_default() += count;
                } else if possible && let Some(finished) = finished_run(&window) {
                    let cells = cell + finished;
                    if cells % width == 0 {
                        tours[cells / width - 1] += count;
                    }
                }
            }
        }
        counts = next;
    }
    Ok(tours)
}

fn lacking(value: u8) -> usize {
    match value {
        UNTOUCHED => 2,
        FINISHED => 0,
        _ => 1,
    }
}

/// Draws a move from place 0, and says whether that closed a cycle.
fn draw(window: &mut Window, target: usize) -> bool {
    let (here, there) = (window[0], window[target]);
    for value in window.iter_mut().filter(|value| **value > FINISHED) {
        if *value == here || *value == there {
            *value = FRESH;
        }
    }
    window[0] = if here == UNTOUCHED { FRESH } else { FINISHED };
    window[target] = if there == UNTOUCHED { FRESH } else { FINISHED };
    here == there && here != UNTOUCHED
}

/// Drops the first cell, and numbers the paths by first appearance.
fn moved_on(mut window: Window) -> Window {
    window.copy_within(1..OUTSIDE, 0);
    let (mut numbers, mut last) = ([0; FRESH as usize + 1], FINISHED);
    for value in window.iter_mut().filter(|value| **value > FINISHED) {
        let number = &mut numbers[usize::from(*value)];
        if *number == 0 {
            last += 1;
            *number = last;
        }
        *value = *number;
    }
    window
}

/// How many cells are finished, if they come first, the outside is finished and no other is touched.
fn finished_run(window: &Window) -> Option<usize> {
    let run = window[..OUTSIDE].iter().take_while(|&&value| value == FINISHED).count();
    let rest_untouched = window[run..OUTSIDE].iter().all(|&value| value == UNTOUCHED);
    (rest_untouched && window[OUTSIDE] == FINISHED).then_some(run)
}
