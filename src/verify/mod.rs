//! Checking an answer, as it is written, against one that shares no step with it.
//!
//! The check gets the question as it was asked, so it is independent of the rewrites. It has its own
//! schoolbook arithmetic, modulo a fresh random prime or the question's modulus, so it is independent
//! of the fast kernels. The engine may suggest an inverse or a recurrence, and nothing rests on either
//! until it is proved here. And the answer is read back from its digits, which checks the printing.

mod best;
mod coefficients;
mod cost;
mod digits;
mod fold;
mod inverse;
mod long_run;
mod numbers;
mod quotient;
mod recurrence;
mod residues;
mod routes;
mod self_avoiding;
mod vectors;

pub(crate) use inverse::inverse;
pub(crate) use recurrence::recurrence;

use crate::machine::cost::Cost;
use crate::method::Engine;
use crate::question::{Attempt, Question, Sink, Subject, Want};
use crate::rewrite::Producer;
use crate::rewrite::inversion::{self, Inversion};
use crate::{Context, Result};
use best::{Plain, PlainPowers};
use cost::PlainRoute;

/// What planning the answer has shown. It bears on the check's cost, and never on its outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hints {
    /// The likely order of the recurrence, and the moves between its terms.
    pub(crate) degree: usize,
    pub(crate) stride: usize,
    /// What it takes to find that recurrence.
    pub(crate) search: Cost,
    /// The digits of the longest number.
    pub(crate) digits: f64,
    /// What the answer itself takes.
    pub(crate) answer: Cost,
    /// How its digits are enclosed, unless they come from exact numbers.
    pub(crate) enclosure: Option<Attempt>,
}

/// A way to check an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Route {
    Numbers(PlainRoute),
    /// It holds how the digits are enclosed, unless they come from exact numbers.
    Digits(Option<Attempt>),
    Best(Plain),
    Coefficients,
    /// The residues of limits or infinite sums.
    LongRunResidues,
    SelfAvoidingWalks,
}

/// A question whose answer is to be checked.
#[derive(Clone, Copy)]
pub(crate) struct Check<'a> {
    pub(crate) question: &'a Question,
    pub(crate) engine: &'static dyn Engine,
    pub(crate) context: &'a Context,
}

impl Check<'_> {
    /// The ways to check the answer, each with its cost. There is at least one.
    pub(crate) fn routes(&self, hints: Hints) -> Result<Vec<(Route, Cost)>> {
        let question = self.question;
        let inverting = Inversion::of(question).map_or(Cost::default(), Inversion::cost);
        let plainly = || -> Result<Vec<_>> {
            Ok(match question.subject {
                Subject::Coefficients => vec![(Route::Coefficients, coefficients::cost(self)?)],
                Subject::SelfAvoidingWalks { .. } => {
                    vec![(Route::SelfAvoidingWalks, self_avoiding::cost(question))]
                }
                Subject::Best { semiring, .. } => {
                    let priced = |route| {
                        (Route::Best(Plain { semiring, route }), best::cost(question, route))
                    };
                    [PlainPowers::Stepping, PlainPowers::Squaring].map(priced).into()
                }
                Subject::LongRun(_) if question.modulus().is_some() => {
                    vec![(Route::LongRunResidues, long_run::cost(question))]
                }
                Subject::LongRun(asked) => {
                    vec![(Route::Numbers(PlainRoute::LongRun(asked)), long_run::cost(question))]
                }
                Subject::Powers | Subject::InversePowers => {
                    let routes = cost::routes(question, hints);
                    routes.map(|(route, cost)| (Route::Numbers(route), inverting + cost)).collect()
                }
            })
        };
        Ok(match (&question.want, hints.enclosure) {
            (_, Some(first)) => {
                let second = digits::second_question(question, Some(first));
                let cost = self.engine.plan(&second, &self.context.for_a_part())?.cost();
                vec![(Route::Digits(Some(first)), cost)]
            }
            (Want::Digits(_), None) => {
                let again = |(_, cost): (Route, Cost)| (Route::Digits(None), hints.answer + cost);
                plainly()?.into_iter().map(again).collect()
            }
            _ => plainly()?,
        })
    }

    /// Passes what `produce` gives on to `sink`, and checks it on the way. If the answer is wrong, its
    /// last number is not passed on.
    pub(crate) fn run(
        &self,
        route: Route,
        produce: &mut Producer<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        self.context.stoppable("verifying", || match route {
            Route::Numbers(route) => numbers::check(self, route, produce, sink),
            Route::SelfAvoidingWalks => self_avoiding::check(self, produce, sink),
            Route::Best(plain) => best::check(self, plain, produce, sink),
            Route::Coefficients => coefficients::check(self, produce, sink),
            Route::LongRunResidues => long_run::check_residues(self, produce, sink),
            Route::Digits(first) => {
                let second =
                    digits::second_question(&self.with_natural_exponents(self.question)?, first);
                digits::check(self, &second, produce, sink)
            }
        })
    }

    /// The same question with no negative exponent, by way of an inverse that has been checked.
    fn with_natural_exponents(&self, question: &Question) -> Result<Question> {
        let Some(inversion) = Inversion::of(question) else { return Ok(question.clone()) };
        let suggested = inversion.run(&self.context.for_a_part())?;
        inverse(inversion, &suggested, self.context)?;
        Ok(inversion::forward(question, suggested).question)
    }
}
