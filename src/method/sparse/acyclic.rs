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
        (*last >= longest.into()).then_some(())?;
        let Some(first) = first_moves(problem) else {
            let estimate = Prices::of(problem, 0.0).estimate(problem, Cost::default(), 0.0);
            return Some(Estimate { growth: GrowthModel::default(), is_optimal: true, ..estimate });
        };
        (system.pairing == Pairing::Every || system.readings() == 1).then_some(())?;
        let (prices, rows) = (Prices::of(problem, longest as f64), system.dimension() as f64);
        let sums = (first + 1) as f64 * size(problem) + system.probes.len() as f64;
        let seconds = system.seeds.height() as f64 * sums * prices.sum;
        let cost = Cost::serial(seconds, prices.accumulators(problem, 2.0, 1.0, rows));
        let growth = GrowthModel::steady(problem.growth.bits(longest as f64), 0.0);
        Some(Estimate { growth, ..prices.estimate(problem, cost, problem.numbers()) })
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let (problem, system) = (job.problem, &job.problem.system);
        let Some(first) = first_moves(problem) else { return Ok(()) };
        let order = &problem.topological_order().expect("the plan found an order").vertices;
        let [matrix, seeds, probes] = [&system.matrix, &system.seeds, &system.probes];
        let (arcs, starts) = (scalars.weights(matrix)?, scalars.weights(seeds)?);
        let (ends, columns) = (scalars.weights(probes)?, Vec::from_iter(0..probes.height() as u32));
        let (share, progress) =
            (1.0 / seeds.height() as f64, Progress::of(job.context, "stepping"));
        for seed in 0..seeds.height() {
            let mut state = vec![S::Value::default(); system.dimension()];
            seeds.row(seed).for_each(|(vertex, entry)| state[vertex] = starts[entry].clone());
            let progress = progress.part(seed as f64 * share, share);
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
            let counts = (0..probes.height()).map(|row| dot(scalars, (probes, &ends), row, &state));
            output.row(scalars, seed, (&columns, &counts.collect::<Result<Vec<_>, _>>()?))?;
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
    const ROWS_A_REPORT: usize = 256;
    if done.is_multiple_of(ROWS_A_REPORT) {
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
        match matrix.is_all_ones() {
            true => scalars.add(&mut sum, &state[column])?,
            false => scalars.add_product(&mut sum, &weights[entry], &state[column])?,
        }
    }
    Ok(sum)
}
