//! The inverse of a graph's matrix, which is what a negative exponent raises.

use super::Graph;
use crate::machine::cost::Cost;
use crate::matrix::inverse::{self, Adjugate};
use crate::matrix::rational::RationalMatrix;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::number::excerpt;
use crate::progress::Progress;
use crate::rational::inverse_of_denominator;
use crate::ring::word::random_prime;
use crate::{Error, Options, Plan, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use std::f64::consts::LOG10_2;

/// An inversion this short is a preparation for the power, and gets no plan of its own.
const QUICK_SECONDS: f64 = 2.0;

const STAGE: &str = "inverting";

impl Graph {
    /// The graph of the inverse matrix, with the same labels.
    ///
    /// Under the modulus of `options`, its entries are residues. A matrix that has no inverse is an
    /// error of the kind [`NoSolution`](crate::ErrorKind::NoSolution).
    ///
    /// ```
    /// use matwalk::{Graph, Options};
    ///
    /// let inverse = Graph::from_rows([[1, 2], [3, 4]])?.inverse(&Options::new())?;
    /// let entries: Vec<_> = inverse.arcs().map(|arc| arc.2.to_string()).collect();
    /// assert_eq!(entries, ["-2", "1", "3/2", "-1/2"]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn inverse(&self, options: &Options) -> Result<Self> {
        let options = &*options.started();
        let inverse = options.timed("invert", || match options.checked_modulus()? {
            Some(modulus) => self.inverse_modulo(modulus, options),
            None => self.exact_inverse(options),
        })?;
        if options.verify {
            self.verify_inverse(&inverse, options)?;
        }
        Ok(Self::labelled(inverse, self.labels.clone()))
    }

    fn exact_inverse(&self, options: &Options) -> Result<RationalMatrix> {
        let bits = inverse::minor_bits(&self.matrix);
        self.admit(inverse::adjugate_cost(&self.matrix, bits), bits, options)?;
        let adjugate = inverse::adjugate(&self.matrix, bits, Progress::of(options, STAGE))?;
        let Adjugate { entries, determinant } = adjugate.ok_or_else(|| {
            Error::no_solution("the matrix has no inverse, since its determinant is 0")
        })?;
        let factor = &self.denominator * determinant.signum();
        let numerators = self.of_same_size(entries.into_iter().map(|entry| entry * &factor));
        Ok(RationalMatrix::new(numerators, determinant.abs()))
    }

    fn inverse_modulo(&self, modulus: &BigInt, options: &Options) -> Result<RationalMatrix> {
        inverse_of_denominator(&self.denominator, modulus)?;
        let cost = inverse::inverse_modulo_cost(self.vertex_count(), modulus);
        self.admit(cost, modulus.bits() as f64, options)?;
        let entries = inverse::inverse_modulo(&self.matrix, modulus, Progress::of(options, STAGE))?;
        let entries = entries.ok_or_else(|| {
            Error::no_solution(format!(
                "the matrix has no inverse modulo {}, since its determinant shares a factor with that",
                excerpt(&modulus.to_string())
            ))
        })?;
        let scaled =
            entries.into_iter().map(|entry| (entry * &self.denominator).mod_floor(modulus));
        Ok(self.of_same_size(scaled).into())
    }

    /// The matrix with these entries, row by row.
    fn of_same_size(&self, entries: impl Iterator<Item = BigInt>) -> SparseMatrix {
        let (size, mut triplets) = (self.vertex_count(), Triplets::default());
        for (at, entry) in entries.enumerate().filter(|(_, entry)| !entry.is_zero()) {
            triplets.push_wide(at / size, at % size, entry);
        }
        triplets.build(size, size)
    }

    fn admit(&self, Cost { seconds, bytes }: Cost, bits: f64, options: &Options) -> Result<()> {
        let dimension = self.vertex_count();
        let notes = vec![format!("first the inverse, by elimination on {dimension} rows")];
        let plan =
            Plan { dimension, notes, digits: bits * LOG10_2, bytes, seconds, ..Plan::default() };
        let way_out = "an inverse is quickest under a prime below 2^32 (`Options::modulo`)";
        if seconds > QUICK_SECONDS {
            options.admit(&plan, way_out)
        } else {
            options.check(&plan, way_out)
        }
    }

    /// Freivalds's check: a wrong inverse is very unlikely to undo the matrix on a random vector.
    fn verify_inverse(&self, inverse: &RationalMatrix, options: &Options) -> Result<()> {
        const CHECKED: &str = "the inverse undoes the matrix on a fresh random vector";
        let modulus = options.modulus.clone().unwrap_or_else(|| random_prime().get().into());
        let times = |matrix: &SparseMatrix, vector: &[BigInt]| -> Vec<BigInt> {
            let terms =
                |row| matrix.row(row).map(|(column, at)| matrix.value(at) * &vector[column]);
            (0..vector.len()).map(|row| terms(row).sum::<BigInt>() % &modulus).collect()
        };
        let vector: Vec<BigInt> =
            (0..self.vertex_count()).map(|_| fastrand::u64(..).into()).collect();
        let back = times(&self.matrix, &times(&inverse.numerators, &vector));
        let scale = &self.denominator * &inverse.denominator;
        let agrees = |(back, x): (&BigInt, &BigInt)| (back - x * &scale).is_multiple_of(&modulus);
        options.confirm(back.iter().zip(&vector).all(agrees), CHECKED)
    }
}
