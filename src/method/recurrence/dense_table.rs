//! A whole table under any modulus, in cubic time: xⁿ modulo the characteristic polynomial,
//! evaluated at the matrix in a Krylov basis. The exponent costs no matrix products.

use super::{cost::remainder_cost, table};
use crate::annihilator::PolynomialSize;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::bits::BitMatrix;
use crate::matrix::modular::{self, ModularScalars, Operator, on_scalars};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::method::{Algorithm, Estimate, Exponents, Job, Problem, Sink};
use crate::progress::Progress;
use crate::ring::{Arithmetic, Count, Ring, on_ring};
use crate::{Method, Result};
use num_bigint::BigInt;

pub(crate) struct DenseTable;

impl Algorithm for DenseTable {
    fn name(&self) -> &'static str {
        "dense table"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let (modulus, system) = (modulus(&problem.arithmetic)?, &*problem.system);
        let is_table = !problem.is_total() && matches!(problem.moves, Exponents::Sum { .. });
        if !is_table || system.dimension() == 0 {
            return None;
        }
        let evaluating = match is_in_bits(&modulus, system) {
            true => BitMatrix::cost(system.dimension()),
            false => on_scalars!(&modulus, |ring| modular::evaluation_cost(ring, &system.matrix)),
        };
        let size = PolynomialSize {
            degree: system.dimension() as f64,
            words: problem.arithmetic.words(0.0),
            measure: 0.0,
        };
        let terms = system.seeds.len() * system.dimension();
        let copying = 2.0 * (system.matrix.len() + terms) as f64 * rates().operation;
        let cost = remainder_cost(problem.model(), &problem.moves.last(), size, 1.0);
        Some(Estimate::new(problem, cost + evaluating + Cost::serial(copying, 0.0)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let modulus = modulus(job.arithmetic()).expect("it was estimated for a modulus");
        let (system, progress) = (&*job.problem.system, Progress::of(job.options, "tabulating"));
        let remainder = |m: &[BigInt]| {
            on_ring!(job.arithmetic(), |ring| {
                let r = table::remainder(ring, job.moves(), m, progress.part(0.5, 0.0))?;
                Ok(r.iter().map(|coefficient| ring.integer(coefficient)).collect())
            })
        };
        let (computing, writing) = (progress.part(0.0, 0.9), progress.part(0.9, 0.1));
        if is_in_bits(&modulus, system) {
            let power = BitMatrix::transpose_of(&system.matrix).evaluate(&remainder, computing)?;
            return pick(
                system,
                |row, column| Count::Small(power.at(row, column).into()),
                writing,
                sink,
            );
        }
        on_scalars!(&modulus, |ring| {
            let matrix = Operator::transpose_of(ring, &system.matrix);
            let power = modular::evaluate(ring, &matrix, &remainder, computing)?;
            if picks_vertices(system) {
                return pick(
                    system,
                    |row, column| ModularScalars::count(ring, power.at(row, column)),
                    writing,
                    sink,
                );
            }
            weigh(ring, system, &power, writing, sink)
        })
    }
}

/// The modulus, if there is one and it is over one.
fn modulus(arithmetic: &Arithmetic) -> Option<BigInt> {
    arithmetic.modulus().filter(|modulus| *modulus > 1.into())
}

fn is_in_bits(modulus: &BigInt, system: &System) -> bool {
    *modulus == 2.into() && picks_vertices(system)
}

/// Whether each seed and each probe is one vertex.
fn picks_vertices(system: &System) -> bool {
    let picks = |rows: &SparseMatrix| {
        rows.is_all_ones() && (0..rows.height()).all(|row| rows.span(row).len() == 1)
    };
    picks(&system.seeds) && picks(&system.probes)
}

/// Reads the answer off the transposed power, when [`picks_vertices`].
fn pick(
    system: &System,
    entry: impl Fn(usize, usize) -> Count,
    progress: Progress<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let vertices = |rows: &SparseMatrix| {
        Vec::from_iter((0..rows.height()).map(|row| rows.columns(row)[0] as usize))
    };
    let (starts, ends) = (vertices(&system.seeds), vertices(&system.probes));
    for (seed, &start) in starts.iter().enumerate() {
        progress.report(seed as f64 / starts.len() as f64)?;
        ends[system.probes_of(seed)].iter().try_for_each(|&end| sink(&entry(start, end)))?;
    }
    Ok(())
}

/// The same for any seeds and probes.
fn weigh<R: ModularScalars>(
    ring: &R,
    system: &System,
    power: &modular::Strips<R>,
    progress: Progress<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (seeds, probes) = (&system.seeds, &system.probes);
    let (starts, ends) = (ring.entries(seeds), ring.entries(probes));
    for seed in 0..seeds.height() {
        progress.report(seed as f64 / seeds.height() as f64)?;
        let entry = |column: usize| {
            ring.dot(seeds.row(seed).map(|(row, at)| (&starts[at], power.at(row, column))))
        };
        let state = Vec::from_iter((0..system.dimension()).map(entry));
        for probe in system.probes_of(seed) {
            let sum = ring.dot(probes.row(probe).map(|(column, at)| (&ends[at], &state[column])));
            sink(&ring.count(&sum))?;
        }
    }
    Ok(())
}
