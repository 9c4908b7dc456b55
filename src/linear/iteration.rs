//! Rough solutions in doubles, by van der Vorst's BiCGSTAB (1992) on Gauss–Seidel sweeps.
//!
//! Nothing rests on their accuracy. Whoever uses one proves what it needs over the integers.

use crate::machine::heartbeat::beat;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::reduce::components::Components;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

const MOST_STEPS: usize = 2000;

/// The equations x = b + N·x, where each row has been divided by its diagonal entry.
pub(super) struct Iteration<'a> {
    matrix: &'a SparseMatrix,
    pub(super) diagonal: Vec<f64>,
    /// The entries of N, with zeros on its diagonal.
    values: Vec<f64>,
    /// Each row comes after those of the other components that it uses.
    order: Vec<u32>,
}

pub(super) fn to_double(value: &BigInt) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}

/// The integers nearest to 2^`bits` times each value, unless one is not finite.
pub(super) fn to_integers(values: &[f64], bits: u64) -> Option<Vec<BigInt>> {
    let unit = (bits as f64).exp2();
    values.iter().map(|value| BigInt::from_f64((value * unit).round())).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

impl<'a> Iteration<'a> {
    pub(super) fn of(matrix: &'a SparseMatrix) -> Self {
        let mut values = match matrix.narrow_values() {
            Some(words) => Vec::from_iter(words.iter().map(|&word| word as f64)),
            None => matrix.entries().map(|(.., entry)| to_double(&matrix.value(entry))).collect(),
        };
        let mut diagonal = vec![0.0; matrix.height()];
        for (row, diagonal) in diagonal.iter_mut().enumerate() {
            if let Some((_, entry)) = matrix.row(row).find(|at| at.0 == row) {
                *diagonal = std::mem::take(&mut values[entry]);
            }
            values[matrix.span(row)].iter_mut().for_each(|value| *value /= -*diagonal);
        }
        let components = Components::of(matrix);
        let order = (0..components.len()).flat_map(|at| components.members(at)).copied().collect();
        Self { matrix, diagonal, values, order }
    }

    /// Sets each unknown in turn to what its equation makes it.
    fn sweep(&self, unknowns: &mut [f64], right: impl Fn(usize) -> f64) {
        for row in self.order.iter().map(|&row| row as usize) {
            let terms = self.matrix.columns(row).iter().zip(&self.values[self.matrix.span(row)]);
            unknowns[row] =
                terms.fold(right(row), |sum, (&at, value)| sum + value * unknowns[at as usize]);
        }
    }

    /// The matrix of the equations that a sweep leaves, times a vector.
    fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let mut swept = vector.to_vec();
        self.sweep(&mut swept, |_| 0.0);
        swept.iter_mut().zip(vector).for_each(|(swept, before)| *swept = before - *swept);
        swept
    }

    /// It stops once the residual has lost so many bits, or when it gets no further.
    pub(super) fn solve(&self, right: &[f64], bits: u64) -> Vec<f64> {
        let (mut solution, mut residual) = (vec![0.0; right.len()], vec![0.0; right.len()]);
        self.sweep(&mut residual, |row| right[row]);
        let goal = dot(&residual, &residual) * (-2.0 * bits as f64).exp2();
        let mut rng = fastrand::Rng::with_seed(0);
        let shadow = Vec::from_iter(right.iter().map(|_| rng.f64()));
        let (mut direction, mut rho) = (residual.clone(), dot(&shadow, &residual));
        for _ in 0..MOST_STEPS {
            beat();
            let image = self.apply(&direction);
            let alpha = rho / dot(&shadow, &image);
            if !alpha.is_finite() {
                break;
            }
            add_multiple(&mut solution, alpha, &direction);
            add_multiple(&mut residual, -alpha, &image);
            let correction = self.apply(&residual);
            let omega = dot(&correction, &residual) / dot(&correction, &correction);
            if !omega.is_finite() {
                break;
            }
            add_multiple(&mut solution, omega, &residual);
            add_multiple(&mut residual, -omega, &correction);
            if dot(&residual, &residual) <= goal {
                break;
            }
            let earlier = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / earlier * alpha / omega;
            for ((direction, residual), image) in direction.iter_mut().zip(&residual).zip(image) {
                *direction = residual + beta * (*direction - omega * image);
            }
        }
        solution
    }

    /// Integers in rough proportion to the solution for which each row gives its own diagonal entry.
    pub(super) fn for_ones(&self) -> Option<Vec<BigInt>> {
        const BITS: u64 = 30;
        to_integers(&self.solve(&vec![1.0; self.order.len()], BITS), BITS)
    }
}

/// A matrix times a vector, exactly.
pub(super) fn times(matrix: &SparseMatrix, vector: &[BigInt]) -> Vec<BigInt> {
    const THREADS_FROM_ENTRIES: usize = 1 << 14;
    threads::map(matrix.len() >= THREADS_FROM_ENTRIES, matrix.height(), |row| {
        matrix.row(row).map(|(at, entry)| matrix.value(entry) * &vector[at]).sum()
    })
}
