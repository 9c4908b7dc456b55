//! A whole table modulo a word, in cubic time: by Krylov bases or, where a pivot has no inverse, by
//! Paterson and Stockmeyer's scheme.

use super::{cost::remainder_cost, table};
use crate::annihilator::PolynomialSize;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::residue_matrix;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::sweep::dense;
use crate::method::{Algorithm, Estimate, Job, Problem, Sink};
use crate::progress::Progress;
use crate::ring::{Ring, word};
use crate::{Method, Result};

pub(crate) struct DenseTable;

impl Algorithm for DenseTable {
    fn name(&self) -> &'static str {
        "dense table"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let (modulus, system, rates) = (problem.arithmetic.word()?, &*problem.system, rates());
        if problem.is_total() || !picks_vertices(&system.seeds) || !picks_vertices(&system.probes) {
            return None;
        }
        let rows = system.dimension() as f64;
        let product =
            if modulus.is_narrow() { 2.0 * rates.multiply_add } else { rates.word_product };
        let (products, held) = match word::is_prime(modulus.get()) {
            true => (4.0, 6.0),
            false => (10.0 + 2.0 * rows.sqrt(), 6.0 + rows.sqrt()),
        };
        let an_entry = 15.0 * rates.word_reduction + products * rows * product;
        let size = PolynomialSize { degree: rows, words: 1.0, measure: 0.0 };
        let cost = remainder_cost(problem.model(), &problem.moves.last(), size, 1.0)
            + Cost::shared(rows * rows * an_entry, rows, 8.0 * held * rows * rows);
        Some(Estimate::new(problem, cost))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let modulus = job.arithmetic().word().expect("it was estimated for a word");
        let system = &*job.problem.system;
        let remainder = |m: &[u64]| {
            table::remainder(&modulus, job.moves(), &word::integers(m.to_vec()), Progress::none())
                .expect("nobody can cancel")
        };
        let matrix = dense(&modulus, &system.matrix);
        let power = residue_matrix::power_sum(&matrix, remainder, modulus);
        for seed in 0..system.seeds.height() {
            let column = power.column(system.seeds.columns(seed)[0] as usize);
            for probe in system.probes_of(seed) {
                sink(&modulus.count(&column[system.probes.columns(probe)[0] as usize]))?;
            }
        }
        Ok(())
    }
}

/// Whether each row is one vertex.
fn picks_vertices(rows: &SparseMatrix) -> bool {
    rows.is_all_ones() && (0..rows.height()).all(|row| rows.span(row).len() == 1)
}
