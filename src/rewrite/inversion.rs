//! Negative exponents, which raise the inverse of the matrix.

use super::{Rewritten, SameAnswer};
use crate::fraction::inverse_of_denominator;
use crate::machine::cost::Cost;
use crate::machine::fault::FaultLayer;
use crate::matrix::inverse::{self, Adjugate};
use crate::matrix::rational::RationalMatrix;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use crate::number::excerpt;
use crate::progress::Progress;
use crate::question::{Question, Scale, Subject};
use crate::{Context, Error, Plan, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use std::f64::consts::LOG10_2;

/// An inversion this short is a preparation for the power, and gets no plan of its own.
const QUICK_SECONDS: f64 = 2.0;

const STAGE: &str = "inverting";

/// The same question about the powers of `inverse`.
pub(crate) fn forward(question: &Question, inverse: RationalMatrix) -> Rewritten {
    let system = System { matrix: inverse.numerators, ..question.system.clone() };
    let scale = Scale::new(question.scale.factor.clone(), inverse.denominator);
    let question = Question { scale, subject: Subject::Powers, ..question.with_system(system) };
    let note = SameAnswer::noting("inversion: a negative exponent raises the inverse");
    Rewritten::new(FaultLayer::Inversion, question, note)
}

/// A matrix of fractions that is to be inverted, exactly or under a modulus.
#[derive(Clone, Copy)]
pub(crate) struct Inversion<'a> {
    pub(crate) numerators: &'a SparseMatrix,
    pub(crate) denominator: &'a BigInt,
    pub(crate) modulus: Option<&'a BigInt>,
}

impl<'a> Inversion<'a> {
    /// The one that a question needs, if any.
    pub(crate) fn of(question: &'a Question) -> Option<Self> {
        (question.subject == Subject::InversePowers).then(|| Self {
            numerators: &question.system.matrix,
            denominator: &question.scale.base,
            modulus: question.modulus(),
        })
    }

    /// Its plan, if it is too long to be a mere preparation.
    pub(crate) fn own_plan(self) -> Option<Plan> {
        Some(self.plan()).filter(|plan| plan.seconds > QUICK_SECONDS)
    }

    pub(crate) fn cost(self) -> Cost {
        match self.modulus {
            Some(modulus) => inverse::inverse_modulo_cost(self.numerators.height(), modulus),
            None => inverse::adjugate_cost(self.numerators, self.bits()),
        }
    }

    /// The most bits that an entry of the inverse has above or below the line.
    fn bits(self) -> f64 {
        self.modulus.map_or_else(|| inverse::minor_bits(self.numerators), |m| m.bits() as f64)
    }

    fn plan(self) -> Plan {
        let dimension = self.numerators.height();
        let notes = vec![format!("first the inverse, by elimination on {dimension} rows")];
        Plan { dimension, notes, digits: self.bits() * LOG10_2, ..self.cost().into() }
    }

    /// The inverse. A matrix that has none is an error.
    pub(crate) fn run(self, context: &Context) -> Result<RationalMatrix> {
        const WAY_OUT: &str = "an inverse is quickest under a prime below 2^32 (`Options::modulo`)";
        context.timed("invert", || {
            if let Some(modulus) = self.modulus {
                inverse_of_denominator(self.denominator, modulus)?;
            }
            match self.plan() {
                plan if plan.seconds > QUICK_SECONDS => context.admit(&plan, WAY_OUT)?,
                plan => context.check(&plan, WAY_OUT)?,
            }
            let progress = Progress::of(context, STAGE);
            match self.modulus {
                Some(modulus) => self.modulo(modulus, progress),
                None => self.exactly(progress),
            }
        })
    }

    fn exactly(self, progress: Progress<'_>) -> Result<RationalMatrix> {
        let adjugate = inverse::adjugate(self.numerators, self.bits(), progress)?;
        let Adjugate { entries, determinant } = adjugate.ok_or_else(|| {
            Error::no_solution("the matrix has no inverse, since its determinant is 0")
        })?;
        let factor = self.denominator * determinant.signum();
        let numerators = self.of_same_size(entries.into_iter().map(|entry| entry * &factor));
        Ok(RationalMatrix::new(numerators, determinant.abs()))
    }

    fn modulo(self, modulus: &BigInt, progress: Progress<'_>) -> Result<RationalMatrix> {
        let entries = inverse::inverse_modulo(self.numerators, modulus, progress)?;
        let entries = entries.ok_or_else(|| {
            Error::no_solution(format!(
                "the matrix has no inverse modulo {}, since its determinant shares a factor with that",
                excerpt(&modulus.to_string())
            ))
        })?;
        let scaled = entries.into_iter().map(|entry| (entry * self.denominator).mod_floor(modulus));
        Ok(self.of_same_size(scaled).into())
    }

    /// The matrix with these entries, row by row.
    fn of_same_size(self, entries: impl Iterator<Item = BigInt>) -> SparseMatrix {
        let (size, mut triplets) = (self.numerators.height(), Triplets::default());
        for (at, entry) in entries.enumerate().filter(|(_, entry)| !entry.is_zero()) {
            triplets.push_wide(at / size, at % size, entry);
        }
        triplets.build(size, size)
    }
}
