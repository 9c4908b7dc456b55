//! Paths, cycles, permutations and other maps, in time that does not depend on the moves.

use super::neighbourhoods::LiveStepping;
use super::output::Output;
use super::{Prices, SparseAlgorithm, size};
use crate::Method;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::GrowthModel;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sparse::map::Map;
use crate::matrix::sparse::scalars::{Scalars, Stop};
use crate::matrix::system::Pairing;
use crate::method::{Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::SmallExponents;

pub(crate) struct Maps;

impl SparseAlgorithm for Maps {
    const NAME: &'static str = "cycle decomposition of a map";
    const METHOD: Method = Method::Squaring;
    const STUDY_OPERATIONS: f64 = 2.0;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate> {
        /// The passes over the vertices, in each of which a read may miss the cache.
        const PASSES: f64 = 8.0;
        const BYTES_PER_VERTEX: f64 = 40.0;
        let system = &problem.system;
        if !system.matrix.is_all_ones() {
            return None;
        }
        let is_one_length = !problem.moves.is_range() && !problem.moves.is_series();
        let map = if is_one_length { problem.as_map()? } else { survival(problem)?.0 };
        let (prices, rows) = (Prices::of(problem, 1.0), system.dimension() as f64);
        let seconds = PASSES * size(problem) * rates().cache_miss;
        let bytes = prices.accumulators(problem, 3.0, 1.0, 0.0) + BYTES_PER_VERTEX * rows;
        let cost = Cost::serial(seconds, bytes);
        // The rows of a table hold what their right vectors do, or else each vertex once.
        let entries =
            system.right_vectors.len() as f64 + if map == &system.matrix { rows } else { 0.0 };
        let entries = if problem.is_total() { problem.numbers() } else { entries };
        // However many moves there are, each vertex starts one walk at the most.
        let growth = GrowthModel::steady(problem.growth.start + rows.log2(), 0.0);
        Some(Estimate { growth, is_optimal: true, ..prices.estimate(problem, cost, entries) })
    }

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop> {
        let (problem, system) = (job.problem, &job.problem.system);
        if problem.moves.is_range() || problem.moves.is_series() {
            return survivors(scalars, problem, output);
        }
        let map = problem.as_map().expect("the plan found a map");
        let progress = Progress::of(job.context, "following the map");
        let power = Map::of(map).power(problem.moves.first(), progress)?;
        if problem.is_closed() {
            let returns = |right: Option<usize>| right.is_some_and(|vertex| power.fixes(vertex));
            let counts = system
                .right_vectors
                .first_columns()
                .map(|right| scalars.small(returns(right).into()));
            return output.matched(scalars, problem, counts.map(Ok));
        }
        let (power, is_transposed) = (power.into_matrix(), map != &system.matrix);
        let lengths = SmallExponents::exactly(1);
        let stepping = LiveStepping { scalars, job, lengths, work: 4.0 * size(problem) };
        match is_transposed {
            true if system.pairing == Pairing::Every => stepping.table(&power, output),
            true => stepping.answer((&power.transposed(), &power), output),
            false => stepping.answer((&power, &power.transposed()), output),
        }
    }
}

/// The map and the weights of its starts, if the question is only how many walks survive so long.
fn survival<'a>(problem: &'a Problem<'_>) -> Option<(&'a SparseMatrix, &'a SparseMatrix)> {
    let system = &problem.system;
    let may_be_a_map = system.matrix.len() <= system.dimension();
    if !(may_be_a_map && problem.is_total() && system.readings() == 1) {
        return None;
    }
    problem.moves.lengths().filter(|lengths| lengths.count <= i64::MAX as u64)?;
    let ways = [
        (&system.matrix, &system.left_vectors, &system.right_vectors),
        (problem.transposed(), &system.right_vectors, &system.left_vectors),
    ];
    let is_everywhere = |ends: &SparseMatrix| ends.is_all_ones() && ends.len() == ends.width();
    let (map, starts, _) = ways.into_iter().find(|way| is_everywhere(way.2) && Map::fits(way.0))?;
    Some((map, starts))
}

fn survivors<S: Scalars>(
    scalars: &S,
    problem: &Problem<'_>,
    output: &mut Output<'_>,
) -> Result<(), Stop> {
    let (map, starts) = survival(problem).expect("the plan found a map");
    let lengths = problem.moves.lengths().expect("the moves of a plan fit a word");
    // The starts by the moves that they can make. Those that never stop come last.
    let endless = map.height();
    let mut alive = vec![S::Value::default(); endless + 1];
    let (lifetimes, weights) = (Map::of(map).lifetimes(), scalars.weights(starts)?);
    for (vertex, entry) in starts.row(0) {
        scalars.add(&mut alive[endless.min(lifetimes[vertex] as usize)], &weights[entry])?;
    }
    for moves in (0..endless).rev() {
        let longer = alive[moves + 1].clone();
        scalars.add(&mut alive[moves], &longer)?;
    }
    let after =
        |index: u64| &alive[(lengths.first + lengths.step * index).min(endless as u64) as usize];
    if !lengths.is_summed {
        return (0..lengths.count)
            .try_for_each(|at| output.number(scalars, at as usize, after(at)));
    }
    let early = lengths.count.min(endless as u64);
    let late = scalars.product(&alive[endless], &scalars.small((lengths.count - early) as i64));
    output.matched(scalars, problem, (0..early).map(|at| Ok(after(at).clone())).chain([late]))
}
