//! A whole table under any modulus, in cubic time: xⁿ modulo the characteristic polynomial,
//! evaluated at the matrix in a Krylov basis. The exponent costs no matrix products.

use super::{cayley_hamilton, cost::remainder_cost};
use crate::annihilator::PolynomialSize;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::bits::BitMatrix;
use crate::matrix::modular::{self, ModularScalars, Narrow, Operator, Strips, on_scalars};
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Exponents, Numbers, Sink};
use crate::ring::{Arithmetic, Ring, on_ring};
use crate::{Method, Result};
use num_bigint::BigInt;

pub(crate) struct Krylov;

impl Algorithm for Krylov {
    fn name(&self) -> &'static str {
        "Cayley-Hamilton in a Krylov basis"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let (modulus, system) = (modulus(&problem.arithmetic)?, &problem.system);
        let is_table = !problem.is_total() && matches!(problem.moves, Exponents::Sum { .. });
        if !is_table || system.dimension() == 0 {
            return None;
        }
        let evaluating = if is_in_bits(&modulus, system) {
            BitMatrix::cost(system.dimension())
        } else {
            on_scalars!(&modulus, |ring| modular::evaluation_cost(ring, &system.matrix))
        };
        let size = PolynomialSize {
            degree: system.dimension() as f64,
            words: problem.arithmetic.words(0.0),
            measure: 0.0,
        };
        let terms = system.right_vectors.len() * system.dimension();
        let copying = 2.0 * (system.matrix.len() + terms) as f64 * rates().operation;
        let cost = remainder_cost(problem.model(), &problem.moves.last(), size, 1.0);
        Some(Estimate::new(problem, cost + evaluating + Cost::serial(copying, 0.0)))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let system = &job.problem.system;
        let Some(word) = job.arithmetic().word().filter(|_| picks_vertices(system)) else {
            let modulus = modulus(job.arithmetic()).expect("it was estimated for a modulus");
            return on_scalars!(&modulus, |ring| weigh(ring, job, &power(ring, job)?, sink));
        };
        if word.get() == 2 {
            let matrix = BitMatrix::transpose_of(&system.matrix);
            let power = matrix.evaluate(&|m| remainder(job, m), computing(job))?;
            pick(job, &|row, residues| power.read_row(row, residues), sink)
        } else if word.is_narrow() {
            let power = power(&Narrow::new(word), job)?;
            pick(job, &|row, residues| power.read_row(row, residues), sink)
        } else {
            let power = power(&word, job)?;
            pick(job, &|row, residues| power.read_row(row, residues), sink)
        }
    }
}

/// Computing takes about this share of the time, and handing over the table the rest.
const COMPUTING_SHARE: f64 = 0.9;

fn computing<'a>(job: &Job<'a>) -> Progress<'a> {
    Progress::of(job.context, "tabulating").part(0.0, COMPUTING_SHARE)
}

fn writing<'a>(job: &Job<'a>) -> Progress<'a> {
    Progress::of(job.context, "tabulating").part(COMPUTING_SHARE, 1.0 - COMPUTING_SHARE)
}

/// The transposed power.
fn power<R: ModularScalars>(ring: &R, job: &Job<'_>) -> Result<Strips<R>> {
    let matrix = Operator::transpose_of(ring, &job.problem.system.matrix);
    modular::evaluate(ring, &matrix, &|m| remainder(job, m), computing(job))
}

/// The polynomial in the matrix that is its power, given the characteristic polynomial m.
fn remainder(job: &Job<'_>, m: &[BigInt]) -> Result<Vec<BigInt>> {
    on_ring!(job.arithmetic(), |ring| {
        let r = cayley_hamilton::remainder(ring, job.moves(), m, computing(job).at(0.5))?;
        Ok(r.iter().map(|coefficient| ring.integer(coefficient)).collect())
    })
}

/// The modulus, if there is one and it is over one.
fn modulus(arithmetic: &Arithmetic) -> Option<BigInt> {
    arithmetic.modulus().filter(|modulus| *modulus > 1.into())
}

fn is_in_bits(modulus: &BigInt, system: &System) -> bool {
    *modulus == 2.into() && picks_vertices(system)
}

/// Whether each right vector and each left vector is one vertex.
fn picks_vertices(system: &System) -> bool {
    let picks = |rows: &SparseMatrix| {
        rows.is_all_ones() && (0..rows.height()).all(|row| rows.span(row).len() == 1)
    };
    picks(&system.right_vectors) && picks(&system.left_vectors)
}

/// Reads the answer off the rows of the transposed power, when [`picks_vertices`].
fn pick(job: &Job<'_>, read_row: &dyn Fn(usize, &mut [u64]), sink: &mut Sink<'_>) -> Result<()> {
    let system = &job.problem.system;
    let vertices = |rows: &SparseMatrix| {
        Vec::from_iter((0..rows.height()).map(|row| rows.columns(row)[0] as usize))
    };
    let (starts, ends) = (vertices(&system.right_vectors), vertices(&system.left_vectors));
    let (mut row, mut picked) = (vec![0; system.dimension()], Vec::new());
    for (right, &start) in starts.iter().enumerate() {
        writing(job).report(right as f64 / starts.len() as f64)?;
        read_row(start, &mut row);
        picked.clear();
        picked.extend(ends[system.lefts_of(right)].iter().map(|&end| row[end]));
        sink(Numbers::Words(&picked))?;
    }
    Ok(())
}

/// The same for any right vectors and left vectors, and any modulus.
fn weigh<R: ModularScalars>(
    ring: &R,
    job: &Job<'_>,
    power: &Strips<R>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let system @ System { right_vectors, left_vectors, .. } = &job.problem.system;
    let (starts, ends) = (ring.entries(right_vectors), ring.entries(left_vectors));
    let is_picked = picks_vertices(system);
    for right in 0..right_vectors.height() {
        writing(job).report(right as f64 / right_vectors.height() as f64)?;
        if is_picked {
            let entry = |left| {
                power.at(
                    right_vectors.columns(right)[0] as usize,
                    left_vectors.columns(left)[0] as usize,
                )
            };
            system.lefts_of(right).try_for_each(|left| sink((&ring.count(entry(left))).into()))?;
            continue;
        }
        let entry = |column: usize| {
            ring.dot(right_vectors.row(right).map(|(row, at)| (&starts[at], power.at(row, column))))
        };
        let state = Vec::from_iter((0..system.dimension()).map(entry));
        for left in system.lefts_of(right) {
            let sum =
                ring.dot(left_vectors.row(left).map(|(column, at)| (&ends[at], &state[column])));
            sink((&ring.count(&sum)).into())?;
        }
    }
    Ok(())
}
