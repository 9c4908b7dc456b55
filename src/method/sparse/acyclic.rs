//! Walks of every length from some number of moves on, in a graph that has no cycle.
//!
//! Past the longest walk every power is zero. So the sum x of all Mᵏ·v solves x = v + M·x, and one
//! pass in topological order finds it, however long the walks are.

use super::output::Output;
use super::{Prices, SparseAlgorithm, size};
use crate::Method;
use crate::machine::cost::Cost;
use crate::matrix::model::GrowthModel;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::scalars::{Scalars, Stop};
use crate::matrix::system::Pairing;
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::Exponents;
use num_traits::ToPrimitive;

pub(crate) struct Acyclic;

impl SparseAlgorithm for Acyclic {
    const NAME: &'static str = "dynamic programming in topological order";
    const METHOD: Method = Method::Dp;
    const STUDY_OPERATIONS: f64 = 10.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        let (system, Exponents::Sum { last, .. }) = (&problem.system, &problem.moves) else {
            return None;
        };
        let longest = problem.topological_order()?.longest_walk;
        if *last < longest.into() {
            return None;
        }
        let Some(first) = first_moves(problem) else {
            let estimate = Prices::of(problem, 0.0).estimate(problem, Cost::default(), 0.0);
            return Some(Estimate { growth: GrowthModel::default(), is_optimal: true, ..estimate });
        };
        if !(system.pairing == Pairing::Every || system.readings() == 1) {
            return None;
        }
        let (prices, rows) = (Prices::of(problem, longest as f64), system.dimension() as f64);
        let sums = (first + 1) as f64 * size(problem) + system.left_vectors.len() as f64;
        let seconds = system.right_vectors.height() as f64 * sums * prices.sum;
        let cost = Cost::serial(seconds, prices.accumulators(problem, 2.0, 1.0, rows));
        let growth = GrowthModel::steady(problem.growth.bits(longest as f64), 0.0);
        Some(Estimate { growth, ..prices.estimate(problem, cost, problem.numbers()) })
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let (problem, system) = (job.problem, &job.problem.system);
        let Some(first) = first_moves(problem) else { return Ok(()) };
        let order = &problem.topological_order().expect("the plan found an order").vertices;
        let [matrix, right_vectors, left_vectors] =
            [&system.matrix, &system.right_vectors, &system.left_vectors];
        let (arcs, starts) = (scalars.weights(matrix)?, scalars.weights(right_vectors)?);
        let (ends, columns) =
            (scalars.weights(left_vectors)?, Vec::from_iter(0..left_vectors.height() as u32));
        let (share, progress) =
            (1.0 / right_vectors.height() as f64, Progress::of(job.context, "stepping"));
        for right in 0..right_vectors.height() {
            let mut state = vec![S::Value::default(); system.dimension()];
            right_vectors
                .row(right)
                .for_each(|(vertex, entry)| state[vertex] = starts[entry].clone());
            let progress = progress.part(right as f64 * share, share);
            // Going against the order, a vertex reads only values from before the move.
            for (done, &vertex) in (0..first).flat_map(|_| order.iter().rev()).enumerate() {
                report(progress, done, (first + 1) * order.len())?;
                state[vertex as usize] = dot(scalars, (matrix, &arcs), vertex as usize, &state)?;
            }
            for (done, &vertex) in (first * order.len()..).zip(order) {
                report(progress, done, (first + 1) * order.len())?;
                let arriving = dot(scalars, (matrix, &arcs), vertex as usize, &state)?;
                scalars.add(&mut state[vertex as usize], &arriving)?;
            }
            let counts = (0..left_vectors.height())
                .map(|row| dot(scalars, (left_vectors, &ends), row, &state));
            output.row(scalars, right, (&columns, &counts.collect::<Result<Vec<_>, _>>()?))?;
        }
        Ok(())
    }
}

/// The fewest moves that are asked about, unless no walk is that long.
fn first_moves(problem: &Problem<'_>) -> Option<usize> {
    let longest = problem.topological_order()?.longest_walk;
    problem.moves.first().to_usize().filter(|first| *first <= longest)
}

fn report(progress: Progress<'_>, done: usize, rows: usize) -> Result<(), Stop> {
    const ROWS_PER_REPORT: usize = 256;
    if done.is_multiple_of(ROWS_PER_REPORT) {
        progress.report(done as f64 / rows as f64)?;
    }
    Ok(())
}

/// One row of a matrix with these `weights`, times a `state`.
fn dot<S: Scalars>(
    scalars: &S,
    (matrix, weights): (&SparseMatrix, &[S::Value]),
    row: usize,
    state: &[S::Value],
) -> Result<S::Value, Stop> {
    let mut sum = S::Value::default();
    for (column, entry) in matrix.row(row) {
        if matrix.is_all_ones() {
            scalars.add(&mut sum, &state[column])?
        } else {
            scalars.add_product(&mut sum, &weights[entry], &state[column])?
        }
    }
    Ok(sum)
}
