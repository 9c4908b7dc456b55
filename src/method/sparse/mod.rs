//! Algorithms that touch only what is not zero, and so cost what a graph's structure needs.
//!
//! Each is written once over any [`Scalars`], and gives its answer as sparse rows.

mod acyclic;
mod maps;
mod neighbourhoods;
mod output;
mod squaring;
mod survey;
mod traces;
mod trial;
mod triangles;
mod workers;

pub(crate) use output::{RowSink, SparseRow, by_rows, with_zeros};
pub(crate) use survey::Survey;
pub(super) use {acyclic::Acyclic, traces::Traces, triangles::Triangles};
pub(super) use {maps::Maps, neighbourhoods::Neighbourhoods, squaring::SparseSquaring};

use super::{Algorithm, Estimate, Job, Problem, Sink};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::CACHED_ROWS;
use crate::matrix::sparse::accumulator::BYTES_A_PLACE;
use crate::matrix::sparse::scalars::{Bignums, CheckedWords, Scalars, Stop};
use crate::ring::Arithmetic;
use crate::{Method, Result};
use output::Output;

/// A matrix with fewer rows has too little structure to look for.
pub(crate) const LEAST_ROWS: usize = 24;

/// An [`Algorithm`] that runs on machine words first, and on wider numbers if one overflows.
trait SparseAlgorithm: Sync {
    const NAME: &'static str;
    const METHOD: Method;
    /// The operations for each arc and vertex that it takes to estimate the cost.
    const STUDY_OPERATIONS: f64;

    fn estimate(problem: &Problem<'_>) -> Option<Estimate>;

    fn answer<S: Scalars>(scalars: &S, job: &Job<'_>, output: &mut Output<'_>) -> Result<(), Stop>;
}

impl<A: SparseAlgorithm> Algorithm for A {
    fn name(&self) -> &'static str {
        A::NAME
    }

    fn method(&self) -> Method {
        A::METHOD
    }

    fn study_seconds(&self, problem: &Problem<'_>) -> f64 {
        /// With this share of its entries filled, a large matrix has no sparse structure to find.
        const DENSE_SHARE: f64 = 0.25;
        const LARGE_ROWS: f64 = 64.0;
        let (rows, arcs) = (problem.system.dimension() as f64, problem.system.matrix.len() as f64);
        match rows >= LARGE_ROWS && arcs >= DENSE_SHARE * rows * rows {
            true => f64::INFINITY,
            false => A::STUDY_OPERATIONS * size(problem) * rates().operation,
        }
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let is_series_of_tables = problem.moves.is_series() && !problem.is_total();
        (problem.system.dimension() >= LEAST_ROWS && !is_series_of_tables).then_some(())?;
        A::estimate(problem)
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        with_zeros(job.problem, sink, |rows| self.run_sparse(job, rows))
    }

    fn run_sparse(&self, job: &Job<'_>, sink: &mut RowSink<'_>) -> Result<()> {
        let output = &mut Output::new(sink);
        let outcome =
            match (A::answer(&CheckedWords(job.arithmetic()), job, output), job.arithmetic()) {
                (Err(Stop::Overflow), Arithmetic::Word(modulus)) => A::answer(modulus, job, output),
                (Err(Stop::Overflow), Arithmetic::Exact(_)) => {
                    A::answer(&Bignums(None), job, output)
                }
                (Err(Stop::Overflow), Arithmetic::Wide(modulus)) => {
                    A::answer(&Bignums(Some(modulus)), job, output)
                }
                (outcome, _) => outcome,
            };
        outcome.map_err(|stop| match stop {
            Stop::Failed(error) => *error,
            Stop::Overflow => unreachable!("only words overflow"),
        })
    }
}

/// The arcs and vertices together.
fn size(problem: &Problem<'_>) -> f64 {
    (problem.system.matrix.len() + problem.system.dimension()) as f64
}

/// The bits of a count that a signed word holds.
const WORD_BITS: f64 = 63.0;

/// What the scalars cost that counts of some length need.
struct Prices {
    /// The seconds for adding a value, times a weight, at a place in a vector.
    sum: f64,
    /// The same for the product of two values.
    product: f64,
    /// The seconds for starting one move of one vector.
    step: f64,
    /// The seconds for putting a value into decimal.
    spelling: f64,
    /// The bytes of a value in a vector, and what it takes beside that if it is not zero.
    slot: f64,
    heap: f64,
}

impl Prices {
    fn of(problem: &Problem<'_>, moves: f64) -> Self {
        Self::of_bits(problem, problem.growth.bits(moves))
    }

    /// For the counts of so many `moves` on the way to the `last`. If those overflow a word, then
    /// all of the work is done again on wider numbers.
    fn on_the_way(problem: &Problem<'_>, moves: f64, last: f64) -> Self {
        let least = if problem.growth.bits(last) < WORD_BITS { 0.0 } else { WORD_BITS };
        Self::of_bits(problem, problem.growth.bits(moves).max(least))
    }

    fn of_bits(problem: &Problem<'_>, exact_bits: f64) -> Self {
        const OPERATIONS_A_STEP: f64 = 40.0;
        const MISSES_A_STEP: f64 = 6.0;
        /// Long multiplication and printing take about this power of the length.
        const TOOM: f64 = 1.5;
        let rates = rates();
        let miss = if problem.system.dimension() > CACHED_ROWS { rates.cache_miss } else { 0.0 };
        let placing = 4.0 * rates.operation + miss;
        let step = OPERATIONS_A_STEP * rates.operation + MISSES_A_STEP * miss;
        let in_a_word = |seconds| Self {
            sum: seconds,
            product: seconds,
            step,
            spelling: 0.0,
            slot: 8.0,
            heap: 0.0,
        };
        if exact_bits < WORD_BITS {
            return in_a_word(placing);
        }
        let words = (problem.arithmetic.bits(exact_bits) / WORD_BITS).ceil();
        let product = 2.0 * rates.allocation + 2.0 * words.powf(TOOM) * rates.word_product;
        let weight_words = (problem.system.matrix.bits() as f64 / WORD_BITS).ceil().min(words);
        let (weighing, product, spelling) = match problem.arithmetic {
            Arithmetic::Word(_) => return in_a_word(placing + 0.5 * rates.word_reduction),
            Arithmetic::Wide(_) => (5.0 * product, 5.0 * product, 3.0 * product),
            Arithmetic::Exact(_) => {
                let weighing = rates.allocation + weight_words * words * rates.word_product;
                (weighing, product, 20.0 * product)
            }
        };
        let adding = placing + 0.7 * rates.allocation + words * rates.operation;
        let sum = adding + if problem.system.matrix.is_all_ones() { 0.0 } else { weighing };
        Self {
            sum,
            product: adding + product,
            step,
            spelling,
            slot: 32.0,
            heap: 24.0 + 8.0 * words,
        }
    }

    /// The bytes of so many accumulators on each of the threads that share `tasks`, when `live`
    /// places in each are not zero.
    fn accumulators(&self, problem: &Problem<'_>, count: f64, tasks: f64, live: f64) -> f64 {
        let each = problem.system.dimension() as f64 * (self.slot + BYTES_A_PLACE);
        count * tasks.min(threads::usable() as f64) * (each + live * self.heap)
    }

    /// The estimate for work of this cost, whose answer has so many entries that are not zero.
    fn estimate(&self, problem: &Problem<'_>, cost: Cost, entries: f64) -> Estimate {
        sparse_estimate(problem, cost + Cost::serial(entries * self.spelling, 0.0), entries)
    }
}

/// The estimate for work of this cost, whose answer has so many entries that are not zero.
pub(crate) fn sparse_estimate(problem: &Problem<'_>, cost: Cost, entries: f64) -> Estimate {
    const OPERATIONS_A_ZERO: f64 = 25.0;
    let numbers = entries.min(problem.numbers());
    let zeros = if problem.omits_zeros { 0.0 } else { problem.numbers() - numbers };
    let cost = cost + Cost::serial(zeros * OPERATIONS_A_ZERO * rates().operation, 0.0);
    Estimate { numbers, ..Estimate::new(problem, cost) }
}
