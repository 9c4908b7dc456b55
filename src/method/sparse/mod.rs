//! Algorithms that touch only what is not zero, and so cost what a graph's structure needs.
//!
//! Each is written once over any [`Scalars`], and gives its answer as sparse rows.

mod acyclic;
mod maps;
mod neighbourhoods;
mod output;
mod prices;
mod squaring;
mod survey;
mod traces;
mod trial;
mod triangles;
mod workers;

pub(super) use output::Output;
pub(crate) use prices::sparse_estimate;
pub(crate) use survey::Survey;
pub(crate) use {acyclic::Acyclic, traces::Traces, triangles::Triangles};
pub(crate) use {maps::Maps, neighbourhoods::Neighbourhoods, squaring::SparseSquaring};

use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::rates::rates;
use crate::matrix::sparse::scalars::{Bignums, CheckedWords, Scalars, Stop};
use crate::question::Sink;
use crate::ring::Arithmetic;
use crate::{Method, Result};
use prices::Prices;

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
        if rows >= LARGE_ROWS && arcs >= DENSE_SHARE * rows * rows {
            f64::INFINITY
        } else {
            A::STUDY_OPERATIONS * size(problem) * rates().operation
        }
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        if problem.system.dimension() >= LEAST_ROWS { A::estimate(problem) } else { None }
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let output = &mut Output::new(job.problem, sink);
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
        })?;
        output.finish()
    }
}

/// The arcs and vertices together.
fn size(problem: &Problem<'_>) -> f64 {
    (problem.system.matrix.len() + problem.system.dimension()) as f64
}
