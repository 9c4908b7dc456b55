//! A question, and all that the engine has learnt about it so far.

use super::Exponents;
use super::sparse::Survey;
use crate::Method;
use crate::annihilator::{Annihilator, PolynomialSize, Search};
use crate::machine::cost::Cost;
use crate::matrix::model::{GrowthModel, Headroom, Model};
use crate::matrix::system::{Pairing, System};
use crate::ring::Arithmetic;
use std::borrow::Cow;

/// Plain data, from which costs and plans are worked out.
#[derive(Clone, Debug)]
pub(crate) struct Problem<'a> {
    /// As far as it has been reduced.
    pub(crate) system: Cow<'a, System>,
    pub(crate) moves: Exponents,
    pub(crate) arithmetic: Arithmetic,
    /// The method that was asked for.
    pub(crate) method: Method,
    /// How the powers of the matrix grow.
    pub(crate) growth: GrowthModel,
    /// How the answer grows, which is less if terms cancel.
    pub(crate) answer_growth: GrowthModel,
    pub(crate) headroom: Headroom,
    /// The degree that a few terms suggest, if that is well under the rows.
    pub(crate) short_degree: Option<usize>,
    pub(crate) annihilator: Option<Annihilator>,
    /// Whether the zeros of a table need not be handed over.
    pub(crate) omits_zeros: bool,
    pub(crate) survey: Survey,
}

impl Problem<'_> {
    pub(crate) fn model(&self) -> Model<'_> {
        let Self { system, arithmetic, growth, headroom, .. } = self;
        Model { system, arithmetic, growth: *growth, headroom: *headroom }
    }

    /// For an algorithm that holds no number longer than the answer.
    pub(crate) fn answer_model(&self) -> Model<'_> {
        Model { growth: self.answer_growth, ..self.model() }
    }

    /// How many numbers the answer has.
    pub(crate) fn numbers(&self) -> f64 {
        let a_length = if self.is_total() { 1.0 } else { self.system.readings() as f64 };
        match self.moves {
            Exponents::Series { count, .. } => count as f64 * a_length,
            Exponents::Sum { .. } => a_length,
        }
    }

    /// Whether each length has one number.
    pub(crate) fn is_total(&self) -> bool {
        self.system.pairing == Pairing::Total
    }

    /// Whether it is a series with several numbers for each length.
    pub(crate) fn has_columns(&self) -> bool {
        self.moves.is_series() && !self.is_total()
    }

    /// How many moves one term of the totals' recurrence stands for.
    pub(crate) fn stride(&self) -> usize {
        match self.annihilator {
            Some(Annihilator::Totals { stride, .. }) => stride,
            _ => self.moves.stride(self.system.period()),
        }
    }

    /// The degree that a search should find.
    pub(crate) fn likely_degree(&self) -> usize {
        self.short_degree.unwrap_or_else(|| self.system.order_bound(self.stride()))
    }

    /// The size of the annihilator, or what to expect of it.
    pub(crate) fn polynomial_size(&self) -> PolynomialSize {
        match &self.annihilator {
            Some(found) => PolynomialSize::of(found.polynomial(), &self.arithmetic),
            None => PolynomialSize::likely(self.model(), self.likely_degree(), self.stride()),
        }
    }

    /// The cheapest way to an annihilator.
    pub(crate) fn search(&self) -> (Search, Cost) {
        Search::cheapest(self.model(), self.likely_degree(), self.stride())
    }
}
