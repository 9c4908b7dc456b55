//! Linear equations (I − M)·x = b, which give the sum of all the powers of M.

mod dense;
mod elimination;
mod equations;
mod interval;
mod iteration;
mod lifting;
mod radius;
mod refinement;
mod residual;

pub(crate) use equations::Equations;
pub(crate) use interval::{Interval, Quotient};
pub(crate) use radius::radii;

use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::ring::word::Modulus;
use crate::{Context, Error, Result};
use elimination::Factorization;
use std::ops::Range;

/// What a caller can do about equations that are past the limits.
const WAY_OUT: &str = "ask for proved digits (`Walks::significant_digits`), or a smaller graph";

/// A way to solve equations, and the form that the solution takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solver {
    /// Exact fractions.
    Lifting,
    /// Integers with the right residues.
    Residues(Modulus),
    /// Intervals with so many correct bits.
    Refinement(u64),
}

impl Solver {
    /// Each number left·(I − M)⁻¹·right, by right vector and then by left vector.
    ///
    /// It solves once for each vector of the side that has fewer. A zero pivot is a dead end.
    pub(crate) fn sums(
        self,
        equations: &Equations,
        [lefts, rights]: [&SparseMatrix; 2],
        pairing: Pairing,
        context: &Context,
    ) -> Result<Vec<Quotient>> {
        if lefts.height() < rights.height() {
            let by_left = self.sums(&equations.transposed(), [rights, lefts], pairing, context)?;
            let places =
                (0..rights.height()).flat_map(|at| (at..by_left.len()).step_by(rights.height()));
            return Ok(places.map(|at| by_left[at].clone()).collect());
        }
        let system = &equations.between(lefts, rights, pairing);
        let rows = match self {
            Self::Lifting => {
                let factors = Factorization::modulo_a_prime(&system.matrix, context)?;
                each_right(system, |right| lifting::solve(system, right, &factors, context))
            }
            Self::Residues(modulus) => {
                let factors = Factorization::of(&system.matrix, modulus, context)?;
                let factors = factors.ok_or_else(zero_pivot)?;
                each_right(system, |right| residues(system, right, &factors))
            }
            Self::Refinement(bits) => {
                let refinement = refinement::Refinement::of(system, bits)?;
                each_right(system, |right| refinement.solve(right))
            }
        }?;
        Ok(match pairing {
            Pairing::Total => vec![Quotient::sum(rows.concat())],
            _ => rows.into_iter().flatten().collect(),
        })
    }
}

fn each_right(
    system: &System,
    solve: impl Fn(usize) -> Result<Vec<Quotient>> + Sync,
) -> Result<Vec<Vec<Quotient>>> {
    const THREADS_FROM_ENTRIES: usize = 100;
    let count = system.right_vectors.height();
    threads::map(count > 1 && system.matrix.len() >= THREADS_FROM_ENTRIES, count, solve)
        .into_iter()
        .collect()
}

fn zero_pivot() -> Error {
    Error::dead_end("the elimination has met a pivot with no inverse")
}

fn failed_substitution() -> Error {
    Error::failed_check("the solution satisfies its equations")
}

fn residues(system: &System, right: usize, factors: &Factorization) -> Result<Vec<Quotient>> {
    let (modulus, rights) = (factors.modulus(), &system.right_vectors);
    let mut given = vec![0; system.dimension()];
    rights.row(right).for_each(|(at, entry)| given[at] = rights.residue(entry, modulus));
    let mut solution = given.clone();
    factors.solve(&mut solution);
    let times_solution = |matrix: &SparseMatrix, rows: Range<usize>| {
        let product = |(at, entry)| modulus.mul(matrix.residue(entry, modulus), solution[at]);
        Vec::from_iter(
            rows.map(|row| matrix.row(row).map(product).fold(0, |a, b| modulus.add(a, b))),
        )
    };
    if times_solution(&system.matrix, 0..system.dimension()) != given {
        return Err(failed_substitution());
    }
    let readings = times_solution(&system.left_vectors, system.lefts_of(right));
    Ok(Quotient::all_over(
        readings.into_iter().map(|residue| Interval::exact(residue.into())),
        1.into(),
    ))
}
