//! Stepping only the vertices that are live, so that each right vector costs what its neighbourhood does.
//!
//! A row of a table spreads out from its right vector. A right vector with a left vector of its own meets it in the middle.

use super::output::Output;
use super::trial::Trial;
use super::workers::{Load, TASK_WORK, Workers};
use super::{Prices, SparseAlgorithm, size};
use crate::Method;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::accumulator::Accumulator;
use crate::matrix::sparse::meeting::{BothWays, Meeting};
use crate::matrix::sparse::rows::{NewRows, Rows};
use crate::matrix::sparse::scalars::{Booleans, NO_OVERFLOW, Scalars, Stop};
use crate::matrix::system::Pairing;
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::SmallExponents;
use std::mem::swap;

/// The operations for each arc and vertex before the first step.
const SETUP_OPERATIONS: f64 = 10.0;

/// The most tasks whose answers wait to be written.
const WAITING_TASKS: f64 = 32.0;

pub(crate) struct Neighbourhoods;

impl SparseAlgorithm for Neighbourhoods {
    const NAME: &'static str = "frontier expansion";
    const METHOD: Method = Method::Dp;
    const STUDY_OPERATIONS: f64 = 20.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        let lengths = problem.moves.lengths()?;
        let trial = trial(problem, lengths);
        let (system, last) = (&problem.system, lengths.last() as f64);
        let right_vectors = system.right_vectors.height() as f64;
        let is_table = system.pairing == Pairing::Every;
        let mean =
            Prices::on_the_way(problem, if is_table { last / 2.0 } else { last / 4.0 }, last);
        let prices = Prices::of(problem, last);
        let readings =
            (trial.steps + right_vectors).min(right_vectors * lengths.count as f64) / right_vectors;
        let (entries, reading) = if is_table {
            (
                (trial.live * readings).min(right_vectors * system.dimension() as f64),
                2.0 * prices.sum,
            )
        } else {
            (problem.numbers(), prices.product)
        };
        let seconds =
            stepping_seconds(trial, right_vectors, &mean) + trial.live * readings * reading;
        let terms =
            if lengths.is_summed || right_vectors == 1.0 { 0.0 } else { lengths.count as f64 };
        let live = (entries.max(trial.live) / right_vectors).min(system.dimension() as f64);
        let held = prices.accumulators(problem, 3.0, right_vectors, live)
            + (2.0 * terms + entries.min(WAITING_TASKS * TASK_WORK)) * (prices.slot + prices.heap);
        let setup = Cost::serial(SETUP_OPERATIONS * size(problem) * rates().operation, 0.0);
        Some(prices.estimate(problem, setup + Cost::shared(seconds, right_vectors, held), entries))
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let problem = job.problem;
        let lengths = problem.moves.lengths().expect("the moves of a plan fit a word");
        let trial = trial(problem, lengths);
        let matrix = (&problem.system.matrix, problem.transposed());
        LiveStepping { scalars, job, lengths, work: trial.work + trial.steps }
            .answer(matrix, output)
    }
}

pub(super) fn stepping_seconds(trial: Trial, right_vectors: f64, prices: &Prices) -> f64 {
    trial.work * prices.sum + (trial.steps + 2.0 * right_vectors) * prices.step
}

/// A trial of one right vector in a meeting that has started.
pub(super) fn try_meeting(
    matrix: &SparseMatrix,
    meeting: &mut Meeting<'_, Booleans>,
    moves: u64,
) -> Trial {
    Trial::of_one(matrix, moves, || {
        let before = meeting.work();
        meeting.advance().expect(NO_OVERFLOW);
        (meeting.work() - before, meeting.live())
    })
}

fn trial(problem: &Problem<'_>, lengths: SmallExponents) -> Trial {
    let (system, moves) = (&problem.system, lengths.last());
    *problem.survey.trial.get_or_init(|| {
        let matrix = &system.matrix;
        let both = BothWays::new(&Booleans, matrix, problem.transposed()).expect(NO_OVERFLOW);
        let [right_vectors, left_vectors] = [&system.right_vectors, &system.left_vectors]
            .map(|rows| Rows::of(&Booleans, rows).expect(NO_OVERFLOW));
        if system.pairing != Pairing::Every {
            let mut meeting = Meeting::new(&Booleans, &both);
            return Trial::of_all(matrix, right_vectors.height(), |right| {
                meeting
                    .start(right_vectors.row(right), left_vectors.row(right), None)
                    .expect(NO_OVERFLOW);
                (try_meeting(matrix, &mut meeting, moves), 1.0)
            });
        }
        let [mut state, mut spare] = [(); 2].map(|()| Accumulator::new(&Booleans, matrix.height()));
        Trial::of_all(matrix, right_vectors.height(), |right| {
            state.load(right_vectors.row(right)).expect(NO_OVERFLOW);
            let trial = Trial::of_one(matrix, moves, || {
                let before = spare.work();
                spare.multiply(&state, &both.forward, None).expect(NO_OVERFLOW);
                swap(&mut state, &mut spare);
                (state.work() - before, state.live().len())
            });
            (trial, 1.0)
        })
    })
}

/// Reports progress whenever enough work has been done since the last time.
pub(super) struct ProgressMeter<'a> {
    progress: Progress<'a>,
    work_a_report: u64,
    next_report: u64,
}

impl<'a> ProgressMeter<'a> {
    pub(super) fn new(job: &Job<'_>, progress: Progress<'a>, work: u64) -> Self {
        let work_a_report = (4.0 * TASK_WORK) as u64 / job.words.max(1) as u64;
        Self { progress, work_a_report, next_report: work + work_a_report }
    }

    #[inline]
    fn note(&mut self, work: u64, moves: u64, last: u64) -> Result<(), Stop> {
        if work >= self.next_report {
            self.next_report = work + self.work_a_report;
            self.progress.report(moves as f64 / last as f64)?;
        }
        Ok(())
    }
}

/// Gives `take` the index and count of each length, until the walks die out.
pub(super) fn meet<S: Scalars>(
    meeting: &mut Meeting<'_, S>,
    lengths: SmallExponents,
    pace: &mut ProgressMeter<'_>,
    mut take: impl FnMut(usize, S::Value) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (mut moves, last) = (0, lengths.last());
    for index in 0..lengths.count {
        let length = lengths.first + lengths.step * index;
        while moves < length {
            if meeting.has_died_out() {
                return Ok(());
            }
            if moves + 1 == last {
                return take(index as usize, meeting.next_count()?);
            }
            pace.note(meeting.work(), moves, last)?;
            meeting.advance()?;
            moves += 1;
        }
        take(index as usize, meeting.count()?)?;
    }
    Ok(())
}

/// A job's right vectors and left vectors, to be taken through some matrix for these lengths.
pub(super) struct LiveStepping<'a, S> {
    pub(super) scalars: &'a S,
    pub(super) job: &'a Job<'a>,
    pub(super) lengths: SmallExponents,
    /// About how many entries that adds.
    pub(super) work: f64,
}

impl<S: Scalars> LiveStepping<'_, S> {
    /// It takes the matrix and its transpose.
    pub(super) fn answer(
        &self,
        (matrix, transposed): (&SparseMatrix, &SparseMatrix),
        output: &mut Output<'_>,
    ) -> Result<(), Stop> {
        match self.job.problem.system.pairing {
            Pairing::Every => self.table(transposed, output),
            _ => self.meetings(&BothWays::new(self.scalars, matrix, transposed)?, output),
        }
    }

    fn load(&self) -> Load {
        let right_vectors = self.job.problem.system.right_vectors.height();
        (right_vectors, (self.work + right_vectors as f64) * self.job.words as f64)
    }

    /// A row for each right vector. It takes the transpose of the matrix.
    pub(super) fn table(
        &self,
        transposed: &SparseMatrix,
        output: &mut Output<'_>,
    ) -> Result<(), Stop> {
        let right_vectors = Rows::of(self.scalars, &self.job.problem.system.right_vectors)?;
        self.spread(&right_vectors, &Rows::of(self.scalars, transposed)?, output)
    }

    /// A row for each of some states that have made all their moves.
    pub(super) fn reading(
        scalars: &S,
        job: &Job<'_>,
        states: &Rows<'_, S::Value>,
        output: &mut Output<'_>,
    ) -> Result<(), Stop> {
        let stepping = LiveStepping {
            scalars,
            job,
            lengths: SmallExponents::exactly(0),
            work: states.len() as f64,
        };
        stepping.spread(states, states, output)
    }

    fn spread(
        &self,
        right_vectors: &Rows<'_, S::Value>,
        forward: &Rows<'_, S::Value>,
        output: &mut Output<'_>,
    ) -> Result<(), Stop> {
        let (scalars, system) = (self.scalars, &self.job.problem.system);
        let (first, last) = (self.lengths.first, self.lengths.last());
        let readers =
            (!system.left_vectors.is_identity()).then(|| system.left_vectors.transposed());
        let readers = readers.as_ref().map(|readers| Rows::of(scalars, readers)).transpose()?;
        let make = || {
            let sums = if first < last { system.dimension() } else { 0 };
            let readings = if readers.is_some() { system.left_vectors.height() } else { 0 };
            [system.dimension(), system.dimension(), sums, readings]
                .map(|size| Accumulator::new(scalars, size))
        };
        Workers::new(&make).stream(
            self.load(),
            Progress::of(self.job.context, "stepping"),
            &|[state, spare, sum, readings], part, progress| {
                let mut rows = NewRows::with_capacity(part.len());
                let mut pace = ProgressMeter::new(self.job, progress, state.work() + spare.work());
                for right in part.clone() {
                    state.load(right_vectors.row(right))?;
                    for moves in 0..=last {
                        if first < last && moves >= first {
                            sum.add_vector(state)?;
                        }
                        if moves == last || state.live().is_empty() {
                            break;
                        }
                        pace.note(state.work() + spare.work(), moves, last)?;
                        spare.multiply(state, forward, None)?;
                        swap(state, spare);
                    }
                    let mut row = if first < last { &mut *sum } else { &mut *state };
                    if let Some(readers) = &readers {
                        readings.multiply(row, readers, None)?;
                        row.clear();
                        row = &mut *readings;
                    }
                    row.sort();
                    row.drain_into(&mut rows);
                }
                Ok((part, rows))
            },
            &mut |(part, rows)| {
                part.zip(rows.iter()).try_for_each(|(right, row)| output.row(scalars, right, row))
            },
        )
    }

    fn meetings(
        &self,
        matrix: &BothWays<'_, S::Value>,
        output: &mut Output<'_>,
    ) -> Result<(), Stop> {
        let Self { scalars, job, lengths, .. } = *self;
        let system = &job.problem.system;
        let (right_vectors, left_vectors) =
            (Rows::of(scalars, &system.right_vectors)?, Rows::of(scalars, &system.left_vectors)?);
        let progress = Progress::of(job.context, "stepping");
        if lengths.is_summed {
            let make = || Meeting::new(scalars, matrix);
            let parts = Workers::new(&make).collect(
                self.load(),
                progress,
                &|meeting, part, progress| {
                    let mut pace = ProgressMeter::new(job, progress, meeting.work());
                    let mut sums = vec![S::Value::default(); part.len()];
                    for (right, sum) in part.zip(&mut sums) {
                        meeting.start(right_vectors.row(right), left_vectors.row(right), None)?;
                        meet(meeting, lengths, &mut pace, |_, count| scalars.add(sum, &count))?;
                    }
                    Ok(sums)
                },
            )?;
            return output.matched(scalars, job.problem, parts.into_iter().flatten().map(Ok));
        }
        if right_vectors.height() == 1 {
            let (mut meeting, pace) =
                (Meeting::new(scalars, matrix), &mut ProgressMeter::new(job, progress, 0));
            meeting.start(right_vectors.row(0), left_vectors.row(0), None)?;
            return meet(&mut meeting, lengths, pace, |at, count| {
                output.number(scalars, at, &count)
            });
        }
        let make =
            || (Meeting::new(scalars, matrix), vec![S::Value::default(); lengths.count as usize]);
        let workspaces = Workers::new(&make).into_workspaces(
            self.load(),
            progress,
            &|(meeting, sums), part, progress| {
                let mut pace = ProgressMeter::new(job, progress, meeting.work());
                part.into_iter().try_for_each(|right| {
                    meeting.start(right_vectors.row(right), left_vectors.row(right), None)?;
                    meet(meeting, lengths, &mut pace, |at, count| {
                        scalars.add(&mut sums[at], &count)
                    })
                })
            },
        )?;
        let sums = scalars.add_lists(workspaces.into_iter().map(|workspace| workspace.1))?;
        sums.iter().enumerate().try_for_each(|(at, sum)| output.number(scalars, at, sum))
    }
}
