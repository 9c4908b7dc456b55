//! A question, and all that the engine has learnt about it so far.

use super::sparse::Survey;
use super::{Engine, growth};
use crate::annihilator::{Annihilator, PolynomialSize};
use crate::matrix::model::{GrowthModel, Headroom, Model};
use crate::polynomial::RootsOfUnity;
use crate::polynomial::integer_polynomial::delay;
use crate::polynomial::lift::most_bits;
use crate::question::Question;
use crate::ring::Arithmetic;
use std::borrow::Cow;
use std::ops::Deref;

/// Plain data, from which costs and plans are worked out.
#[derive(Clone)]
pub(crate) struct Problem<'a> {
    /// As far as it has been rewritten.
    pub(crate) question: Cow<'a, Question>,
    pub(crate) engine: &'static dyn Engine,
    pub(crate) arithmetic: Arithmetic,
    /// How the powers of the matrix grow.
    pub(crate) growth: GrowthModel,
    /// How the answer grows, which is less if terms cancel.
    pub(crate) answer_growth: GrowthModel,
    pub(crate) headroom: Headroom,
    /// The degree that a few terms suggest, if that is well under the rows.
    pub(crate) short_degree: Option<usize>,
    pub(crate) annihilator: Option<Annihilator>,

    /// The annihilator's roots, if it is over the integers and they are zero or roots of unity.
    pub(crate) roots_of_unity: Option<RootsOfUnity>,
    pub(crate) survey: Survey,
}

impl Deref for Problem<'_> {
    type Target = Question;

    fn deref(&self) -> &Question {
        &self.question
    }
}

impl<'a> Problem<'a> {
    /// The question, after one pass over its matrix.
    pub(crate) fn new(question: Cow<'a, Question>, engine: &'static dyn Engine) -> Self {
        let bare = Self::unexamined(question, engine);
        let growth = growth::bounded(&bare.system, &bare.moves);
        let headroom = Headroom::of(&bare.system, &bare.arithmetic, bare.notation);
        let known = bare.sequence.as_deref().cloned();
        let mut problem = Self { growth, answer_growth: growth, headroom, ..bare };
        if let Some(sequence) = known {
            problem.learn(Annihilator::Totals { sequence, stride: 1 });
        }
        problem
    }

    /// Takes in an annihilator. No estimate in doubles can tell polynomial growth of a high degree from
    /// exponential growth, but roots of unity show it exactly.
    pub(crate) fn learn(&mut self, annihilator: Annihilator) {
        let (m, last) = (annihilator.polynomial(), self.moves.reals().1);
        let is_far = self.arithmetic.is_exact() && last > m.len() as f64;
        self.roots_of_unity = is_far.then(|| RootsOfUnity::of(&m[delay(m)..])).flatten();
        if let Some(roots) = &self.roots_of_unity {
            let first_bits = match &annihilator {
                Annihilator::Totals { sequence, .. } => most_bits(&sequence.terms) as f64,
                Annihilator::Vectors { .. } => self.growth.bits(m.len() as f64),
            };
            let degree = roots.multiplicity.saturating_sub(1) as f64;
            let transient = first_bits + most_bits(m) as f64;
            let growth = GrowthModel { rate: 0.0, transient, degree, ..self.growth };
            if growth.bits(last) < self.answer_growth.bits(last) {
                self.answer_growth = growth;
                // These methods have no other growth, since their annihilator is the whole matrix's.
                if self.carries_the_matrix() {
                    self.growth = growth;
                }
            }
        }
        self.annihilator = Some(annihilator);
    }

    /// The question with no look at its matrix, for an algorithm that needs none.
    pub(crate) fn unexamined(question: Cow<'a, Question>, engine: &'static dyn Engine) -> Self {
        Self {
            arithmetic: Arithmetic::new(question.modulus(), question.notation),
            question,
            engine,
            growth: GrowthModel::default(),
            answer_growth: GrowthModel::default(),
            headroom: Headroom { radix: None, in_lanes: false },
            short_degree: None,
            annihilator: None,
            roots_of_unity: None,
            survey: Survey::default(),
        }
    }

    pub(crate) fn model(&self) -> Model<'_> {
        let Self { arithmetic, growth, headroom, .. } = self;
        Model { system: &self.system, arithmetic, growth: *growth, headroom: *headroom }
    }

    /// For an algorithm that holds no number longer than the answer.
    pub(crate) fn answer_model(&self) -> Model<'_> {
        Model { growth: self.answer_growth, ..self.model() }
    }

    /// How many moves one term of the totals' recurrence stands for.
    pub(crate) fn stride(&self) -> usize {
        match self.annihilator {
            Some(Annihilator::Totals { stride, .. }) => stride,
            _ => self.moves.stride(self.system.period()),
        }
    }

    /// The degree of the annihilator, once it is known.
    pub(crate) fn known_degree(&self) -> Option<usize> {
        self.annihilator.as_ref().map(|found| found.polynomial().len() - 1)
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
}
