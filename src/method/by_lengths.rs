//! A series with several numbers for each length, as a question for each length.
//!
//! That beats one sweep where the lengths are far out or far apart, and where each number has a right vector
//! of its own.

use super::{Algorithm, Estimate, Job, Problem};
use crate::question::{Exponents, Question, Sink};
use crate::{Method, Result};
use num_bigint::BigUint;
use std::borrow::Cow;

pub(crate) struct ByLengths;

impl Algorithm for ByLengths {
    fn name(&self) -> &'static str {
        "one length at a time"
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn takes(&self, question: &Question) -> bool {
        question.is_of_integers() && question.has_columns()
    }

    /// Each length is answered by the method that is asked for.
    fn serves(&self, _: Method) -> bool {
        true
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let question = Cow::Owned(of_length(problem, problem.moves.last()));
        let last = Problem { question, survey: Default::default(), ..problem.clone() };
        let cost = problem.engine.estimate(&last)?.repeated(problem.moves.answers() as f64);

        let growth =
            if problem.carries_the_matrix() { problem.growth } else { problem.answer_growth };
        Some(Estimate { growth, ..Estimate::whole(problem, cost) })
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Exponents::Series { first, step, count } = job.moves() else {
            unreachable!("it takes only a series")
        };
        let context = job.context.for_a_part();
        (0..*count).try_for_each(|at| {
            job.problem.engine.answer(&of_length(job.problem, first + step * at), &context, sink)
        })
    }
}

fn of_length(series: &Question, moves: BigUint) -> Question {
    let moves = Exponents::exactly(moves);
    Question { moves, is_verified: false, ..series.wanting(series.want.clone()) }
}
