//! What follows from the roots of a formula, with its cost known before the long work starts.

use super::asymptotic::Asymptotic;
use super::closed_form::{ClosedForm, SolutionBasis};
use super::factors::Factorization;
use super::{Formula, Growth};
use crate::machine::cost::Cost;
use crate::polynomial::lift::most_bits;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_traits::{Pow, Zero};

/// A formula with its polynomial factored, from which the growth and both forms can be worked out.
pub(super) struct Analysis<'a> {
    formula: &'a Formula,
    pub(super) factors: Factorization,
    basis: SolutionBasis,
    pub(super) context: &'a Context,
}

impl Formula {
    /// Factors the polynomial as far as a closed form needs. Under a modulus there are no roots.
    pub(super) fn analysis<'a>(&'a self, context: &'a Context) -> Result<Option<Analysis<'a>>> {
        if self.modulus().is_some() {
            return Ok(None);
        }
        let factors = Factorization::of(self.lasting_part(), context)?;
        let basis = SolutionBasis::new(&factors, self.scale().1, context)?;
        Ok(Some(Analysis { formula: self, factors, basis, context }))
    }

    /// The terms from which every later one follows.
    pub(super) fn lasting_terms(&self) -> &[BigInt] {
        &self.initial()[self.delay()..]
    }
}

impl Analysis<'_> {
    pub(super) fn growth_cost(&self) -> Cost {
        Growth::cost(self.factors.deflated.len() - 1, self.formula.digits)
    }

    pub(super) fn growth(&self) -> Result<Growth> {
        let formula = self.formula;
        Growth::of(formula.lasting_part(), formula.scale().1, formula.digits, self.context)
    }

    /// The asymptotic form starts with the steps of a growth rate of few digits.
    pub(super) fn asymptotic_cost(&self) -> Cost {
        let (degree, terms) = (self.factors.deflated.len() - 1, self.formula.lasting_terms());
        let classes = terms.iter().filter(|term| !term.is_zero()).count().min(self.factors.stride);
        let bits = most_bits(terms) as f64;
        Growth::cost(degree, 1) + Asymptotic::cost(degree, classes, bits, self.formula.digits)
    }

    pub(super) fn asymptotic(&self) -> Result<Option<Asymptotic>> {
        Asymptotic::of(self.formula, &self.factors, self.basis.period(), self.context)
    }

    pub(super) fn closed_form_cost(&self) -> Cost {
        self.basis.cost(self.formula.lasting_terms())
    }

    pub(super) fn closed_form(&self) -> Result<ClosedForm> {
        let (formula, delay) = (self.formula, self.formula.delay());
        let divisor = formula.scale().0 * Pow::pow(formula.scale().1, delay);
        let (terms, from) = (formula.lasting_terms().to_vec(), formula.offset + delay as i64);
        Ok(self.basis.fit(vec![terms], from, &divisor, self.context)?.remove(0))
    }
}
