//! The closed walks of a whole graph, each counted at its vertex of highest degree.
//!
//! With the vertices in order of degree, let f(k) count the walks of k moves that first return to v,
//! and visit only earlier vertices on the way. Then v adds t(n) = n·f(n) + Σ f(k)·t(n − k) to the
//! trace of Mⁿ, which is the logarithmic derivative of the Schur complement 1 − Σ f(k)·xᵏ.
//! No hub is ever expanded from a lesser vertex, as in Chiba and Nishizeki (1985).

use super::neighbourhoods::{ProgressMeter, meet, stepping_seconds, try_meeting};
use super::output::Output;
use super::trial::Trial;
use super::workers::Workers;
use super::{Prices, SparseAlgorithm, size};
use crate::Method;
use crate::machine::cost::Cost;
use crate::machine::sort;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::meeting::{BothWays, Meeting};
use crate::matrix::sparse::scalars::{Booleans, NO_OVERFLOW, Scalars, Stop};
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::SmallExponents;

/// Each vertex costs the square of the moves, so with more than this it cannot pay.
const MOST_MOVES: u64 = 1 << 12;

/// Putting the matrix in order of degree takes as long as so many sums, for each arc and vertex.
const RANKING_SUMS: f64 = 8.0;
const RANKING_BYTES: f64 = 24.0;

pub(crate) struct Traces;

impl SparseAlgorithm for Traces {
    const NAME: &'static str = "Chiba-Nishizeki degree ordering";
    const METHOD: Method = Method::Dp;
    const STUDY_OPERATIONS: f64 = 40.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        let last = problem.moves.lengths()?.last();
        let is_whole =
            || problem.is_closed() && problem.system.right_vectors.covers_each_column_once();
        if !(problem.is_total() && (2..=MOST_MOVES).contains(&last) && is_whole()) {
            return None;
        }
        let (trial, rows, last) =
            (trial(problem, last), problem.system.dimension() as f64, last as f64);
        let (mean, prices) =
            (Prices::on_the_way(problem, last / 4.0, last), Prices::of(problem, last));
        let products = trial.live * last / 2.0 + (trial.steps + rows) * last / 2.0;
        let seconds = stepping_seconds(trial, rows, &mean) + products * prices.product / 2.0;
        let held = prices.accumulators(problem, 3.0, rows, trial.live / rows)
            + RANKING_BYTES * size(problem);
        let setup = Cost::serial(RANKING_SUMS * size(problem) * Prices::of(problem, 0.0).sum, 0.0);
        Some(prices.estimate(problem, setup + Cost::shared(seconds, rows, held), problem.numbers()))
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let lengths = job.problem.moves.lengths().expect("the moves of a plan fit a word");
        let traces = traces(scalars, job, lengths.last())?;
        let asked = traces[lengths.first as usize..].iter().step_by(lengths.step as usize);
        if lengths.is_summed {
            output.matched(scalars, job.problem, asked.cloned().map(Ok))
        } else {
            asked.enumerate().try_for_each(|(at, trace)| output.number(scalars, at, trace))
        }
    }
}

fn ranked<'a>(problem: &'a Problem<'_>) -> &'a (SparseMatrix, SparseMatrix) {
    problem.survey.ranked.get_or_init(|| {
        let (matrix, transposed) = (&problem.system.matrix, problem.transposed());
        let degree = |vertex: usize| matrix.span(vertex).len() + transposed.span(vertex).len();
        let (vertices, bound) =
            (0..matrix.height() as u32, matrix.longest_row() + transposed.longest_row() + 1);
        let order =
            sort::by_small_key(vertices.collect(), bound, |&vertex| degree(vertex as usize));
        let forward = matrix.transposed_in_order(&order);
        (if matrix.is_symmetric() { forward.clone() } else { forward.transposed() }, forward)
    })
}

/// Starts on the walks that leave a vertex and come back to it, without those two moves.
fn start<S: Scalars>(
    meeting: &mut Meeting<'_, S>,
    matrix: &BothWays<'_, S::Value>,
    vertex: usize,
) -> Result<(), Stop> {
    meeting.start(matrix.forward.row(vertex), matrix.backward.row(vertex), Some(vertex as u32))
}

/// Hubs are few and have most of the work, so vertices are tried in proportion to their arcs.
fn trial(problem: &Problem<'_>, last: u64) -> Trial {
    *problem.survey.ranked_trial.get_or_init(|| {
        let (matrix, transposed) = ranked(problem);
        let both = BothWays::new(&Booleans, matrix, transposed).expect(NO_OVERFLOW);
        let mut meeting = Meeting::new(&Booleans, &both);
        Trial::of_all(matrix, matrix.len(), |entry| {
            let vertex = matrix.row_of(entry);
            start(&mut meeting, &both, vertex).expect(NO_OVERFLOW);
            (try_meeting(matrix, &mut meeting, last - 2), 1.0 / matrix.span(vertex).len() as f64)
        })
    })
}

/// The trace of each power up to the `last`.
fn traces<S: Scalars>(scalars: &S, job: &Job<'_>, last: u64) -> Result<Vec<S::Value>, Stop> {
    /// Tasks are cut small, because the last vertices have far more than their share of the work.
    const FINER: f64 = 16.0;

    let ((matrix, transposed), trial) = (ranked(job.problem), trial(job.problem, last));
    let both = BothWays::new(scalars, matrix, transposed)?;
    let zeros = || vec![S::Value::default(); last as usize + 1];
    let make = || (Meeting::new(scalars, &both), zeros());

    let work =
        FINER * (trial.work + (matrix.height() as u64 * last * last) as f64) * job.words as f64;
    let inner = SmallExponents { first: 0, step: 1, count: last - 1, is_summed: false };
    let progress = Progress::of(job.context, "stepping");
    let (workers, load) = (Workers::new(&make), (matrix.height(), work));
    let workspaces =
        workers.into_workspaces(load, progress, &|(meeting, traces), part, progress| {
            let (mut pace, mut added) =
                (ProgressMeter::new(job, progress, meeting.work()), zeros());
            let mut returns = Vec::new();
            for vertex in part {
                returns.clear();
                returns.extend(
                    both.backward.row(vertex).get(scalars, vertex).map(|weight| (1, weight)),
                );
                start(meeting, &both, vertex)?;
                meet(meeting, inner, &mut pace, |moves, count| {
                    returns.extend((!S::is_zero(&count)).then_some((moves + 2, count)));
                    Ok(())
                })?;
                for n in returns.first().map_or(usize::MAX, |first| first.0)..added.len() {
                    let mut sum = S::Value::default();
                    for (k, count) in returns.iter().take_while(|(k, _)| *k <= n) {
                        match n - k {
                            0 => scalars.add_product(&mut sum, count, &scalars.small(n as i64))?,
                            rest if rest < returns[0].0 => {}
                            rest => scalars.add_product(&mut sum, count, &added[rest])?,
                        }
                    }
                    scalars.add(&mut traces[n], &sum)?;
                    added[n] = sum;
                }
            }
            Ok(())
        })?;
    let mut traces = scalars.add_lists(workspaces.into_iter().map(|workspace| workspace.1))?;
    traces[0] = scalars.small(matrix.height() as i64);
    Ok(traces)
}
