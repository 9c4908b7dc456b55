//! The adjacency matrix of a piece on a board.
//!
//! Each step of the piece is tried from each cell, so the cost is cells times steps, plus the arcs.
//! Steps that land on the same cell make one arc.

use super::Board;
use super::piece::PieceStep;
use crate::Result;
use crate::machine::heartbeat::pulse;
use crate::machine::sort;
use crate::matrix::limits;
use crate::matrix::sparse::{SparseMatrix, Triplets};

const GAP: u32 = u32::MAX;

/// A king in many dimensions has far more steps than stay on the board.
const MAX_TRIES: usize = 5 * limits::MAX_ARCS;

/// The part of a step that lies along one axis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    axis: usize,
    by: isize,
}

/// The axes of a board, without those that cannot affect a move.
struct Space {
    sides: Vec<isize>,
    strides: Vec<isize>,
    wraps: bool,
}

impl Board {
    /// About how many arcs the moves make.
    pub(crate) fn expected_arcs(&self) -> Result<f64> {
        let space = Space::of(self);
        let steps = space.steps(self.piece.step)?;
        let count = self.vertex_count() as f64;
        let share = count / self.cell_count() as f64;
        let arcs: f64 = steps.iter().map(|step| space.arcs(step, self.piece.slides)).sum();
        Ok((arcs * share).min(count * count))
    }

    pub(crate) fn moves(&self) -> Result<SparseMatrix> {
        let space = Space::of(self);
        let steps = space.steps(self.piece.step)?;
        let count = self.vertex_count();
        limits::admit(count as f64, self.expected_arcs()?)?;

        let vertex_at = self.cells.as_ref().map(|cells| {
            let mut vertex_at = vec![GAP; self.cell_count()];
            (0..).zip(cells).for_each(|(vertex, &cell)| vertex_at[cell as usize] = vertex);
            vertex_at
        });
        let vertex_at = |cell: isize| match &vertex_at {
            Some(vertex_at) => Some(vertex_at[cell as usize]).filter(|&vertex| vertex != GAP),
            None => Some(cell as u32),
        };

        // Far from every side, a leap only adds a constant to the cell's number.
        let mut offsets: Vec<isize> = steps.iter().map(|step| space.offset(step)).collect();
        offsets.dedup();
        let reach = steps.iter().flatten().map(|shift| shift.by.abs()).max().unwrap_or(0).max(1);

        let mut triplets = Triplets::default();
        let (mut place, mut targets) = (vec![0; space.sides.len()], Vec::new());
        for vertex in 0..count {
            pulse(vertex * steps.len()..(vertex + 1) * steps.len());
            let start = self.cell(vertex) as isize;
            space.locate(start, &mut place);
            if !self.piece.slides && space.is_inside(&place, reach) {
                let targets = offsets.iter().filter_map(|offset| vertex_at(start + offset));
                targets.for_each(|target| triplets.push(vertex, target as usize, 1));
                continue;
            }
            targets.clear();
            for step in &steps {
                let after = |times| space.travel(start, &place, step, times);
                let Some(first) = after(1).and_then(vertex_at) else { continue };
                targets.push(first);
                if self.piece.slides {
                    let onward = (2..).map_while(|times| after(times).filter(|&at| at != start));
                    targets.extend(onward.map_while(vertex_at));
                }
            }
            targets.sort_unstable();
            targets.dedup();
            targets.iter().for_each(|&target| triplets.push(vertex, target as usize, 1));
        }
        Ok(triplets.build(count, count))
    }
}

impl Space {
    fn of(board: &Board) -> Self {
        // An axis one cell long matters only on a torus, where a step may be spent on two of them.
        let flat = board.sides.iter().filter(|&&side| side == 1 && board.wraps).take(2);
        let sides = flat.chain(board.sides.iter().filter(|&&side| side > 1));
        let sides: Vec<isize> = sides.map(|&side| side as isize).collect();
        let strides = (1..=sides.len()).map(|next| sides[next..].iter().product()).collect();
        Self { sides, strides, wraps: board.wraps }
    }

    /// The distinct steps that can stay on the board, in the order of the cells they reach.
    fn steps(&self, step: PieceStep) -> Result<Vec<Vec<Shift>>> {
        let axes = 0..self.sides.len();
        let shifts = |axis: usize, length: u32| {
            let (length, side) = (length as isize, self.sides[axis]);
            let both_ways = [-length, length].into_iter();
            let fitting = both_ways.filter(move |by| self.wraps || by.abs() < side);
            fitting.map(move |by| Shift { axis, by: if self.wraps { by % side } else { by } })
        };
        let mut steps = Vec::new();
        match step {
            PieceStep::Leap(0, 0) => steps.push(Vec::new()),
            PieceStep::Leap(0, b) => steps.extend(axes.flat_map(|i| shifts(i, b)).map(|b| vec![b])),
            PieceStep::Leap(a, b) => {
                for first in axes.clone().flat_map(|i| shifts(i, a)) {
                    let others = axes.clone().filter(|&j| j != first.axis);
                    let seconds = others.flat_map(|j| shifts(j, b));
                    steps.extend(seconds.map(|second| vec![first.min(second), first.max(second)]));
                }
            }
            PieceStep::Touch => {
                let tries: f64 = self.sides.iter().map(|&side| 3.0 * side as f64).product();
                if tries > MAX_TRIES as f64 {
                    return Err(limits::past(tries, MAX_TRIES, "steps to try"));
                }
                steps.push(Vec::new());
                for axis in axes {
                    for earlier in 0..steps.len() {
                        for shift in shifts(axis, 1) {
                            steps.push([&steps[earlier][..], &[shift]].concat());
                        }
                    }
                }
                steps.swap_remove(0);
            }
        }
        sort::stable_by(&mut steps, |a, b| self.offset(a).cmp(&self.offset(b)).then(a.cmp(b)));
        steps.dedup();
        Ok(steps)
    }

    fn offset(&self, step: &[Shift]) -> isize {
        step.iter().map(|shift| shift.by * self.strides[shift.axis]).sum()
    }

    fn is_inside(&self, place: &[isize], margin: isize) -> bool {
        place.iter().zip(&self.sides).all(|(at, side)| (margin..side - margin).contains(at))
    }

    /// About how many arcs a step makes on a board with no gaps.
    fn arcs(&self, step: &[Shift], slides: bool) -> f64 {
        let cells = self.sides.iter().product::<isize>() as f64;
        let sides = step.iter().map(|shift| self.sides[shift.axis]);
        if self.wraps {
            // Opposite slides go round the same ring.
            let ring = sides.fold(1, num_integer::lcm) as f64;
            return if slides { cells * ring / 2.0 } else { cells };
        }
        let share = |times: isize| -> f64 {
            let lost = |s: &Shift| (times * s.by.abs()) as f64 / self.sides[s.axis] as f64;
            step.iter().map(|shift| 1.0 - lost(shift)).product()
        };
        let farthest = if slides { sides.min().unwrap_or(1) - 1 } else { 1 };
        cells * (1..=farthest).map(share).sum::<f64>()
    }

    fn locate(&self, cell: isize, place: &mut [isize]) {
        let mut rest = cell as u32;
        for (coordinate, &side) in place.iter_mut().zip(&self.sides).rev() {
            (*coordinate, rest) = ((rest % side as u32) as isize, rest / side as u32);
        }
    }

    /// Where `times` steps lead from the cell `start`, whose coordinates are `place`.
    #[inline]
    fn travel(&self, start: isize, place: &[isize], step: &[Shift], times: isize) -> Option<isize> {
        step.iter().try_fold(start, |cell, &Shift { axis, by }| {
            let (from, side) = (place[axis], self.sides[axis]);
            let mut to = from + times * by;
            if !(0..side).contains(&to) {
                to = self.wraps.then(|| to.rem_euclid(side))?;
            }
            Some(cell + (to - from) * self.strides[axis])
        })
    }
}
