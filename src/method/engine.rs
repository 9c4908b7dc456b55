//! The engine, as an algorithm or a rewrite sees it when it has a smaller question of its own.

use super::Problem;
use crate::annihilator::Sequence;
use crate::machine::cost::Cost;
use crate::question::{Approximation, Question, Scale, Sink, Value};
use crate::ring::Count;
use crate::{Context, Plan, Result};
use num_bigint::BigInt;

/// There is one. Asking through this trait lets the planner lie above all that it chooses among.
pub(crate) trait Engine: Sync {
    /// Gives `sink` each number of the answer, in order.
    fn answer(&self, question: &Question, context: &Context, sink: &mut Sink<'_>) -> Result<()>;

    /// How the question would be answered, whatever the limits. It takes only the steps that are quick.
    fn plan(&self, question: &Question, context: &Context) -> Result<Plan>;

    /// What the cheapest algorithm would take on a problem as it stands, if any can answer it.
    fn estimate(&self, problem: &Problem<'_>) -> Option<Cost>;

    /// The problem after its reductions, with a polynomial that annihilates it at every length.
    fn annihilate<'a>(&self, question: &'a Question, context: &Context) -> Result<Problem<'a>>;

    /// The proved recurrence of a series of totals, for ever, and the moves between its terms.
    ///
    /// Those terms start at the first length's remainder modulo that stride.
    fn recurrence(&self, question: &Question, context: &Context) -> Result<(Sequence, usize)>;

    /// The series of totals that a question begins, for ever: its proved minimal polynomial, its first
    /// terms, and what divides them.
    ///
    /// Term k of the series is term k of the integer sequence over `factor`·`base`ᵏ. The scale is 1 under
    /// a modulus, which must be a prime that fits a word.
    fn shortest_recurrence(
        &self,
        question: &Question,
        context: &Context,
    ) -> Result<(Sequence, Scale)>;
}

impl dyn Engine {
    /// Every number of an answer, each as `convert` makes it.
    pub(crate) fn collect<T>(
        &self,
        question: &Question,
        context: &Context,
        mut convert: impl FnMut(&Value<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.answer(question, context, &mut |numbers| {
            numbers.try_for_each(|value| convert(value).map(|value| values.push(value)))
        })?;
        Ok(values)
    }

    pub(crate) fn counts(&self, question: &Question, context: &Context) -> Result<Vec<Count>> {
        self.collect(question, context, |value| Ok(value.count().clone()))
    }

    pub(crate) fn integers(&self, question: &Question, context: &Context) -> Result<Vec<BigInt>> {
        self.collect(question, context, |value| Ok(value.count().to_bigint()))
    }

    pub(crate) fn approximations(
        &self,
        question: &Question,
        context: &Context,
    ) -> Result<Vec<Approximation>> {
        self.collect(question, context, |value| Ok(value.to_approximation()))
    }
}
