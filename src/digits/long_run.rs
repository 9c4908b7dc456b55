//! Proved digits of limits and infinite sums, without their exact fractions.

use super::reader::{BallVerdict, Reader};
use crate::linear::Solver;
use crate::method::long_run::{cost_of_passes, solve, suits_equations};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::progress::Progress;
use crate::question::{Numbers, Question, Sink, Value, Want, WantedDigits};
use crate::{Error, Method, Result};

pub(crate) struct IterativeRefinement;

fn goal_of(question: &Question) -> Option<WantedDigits> {
    let Want::Digits(goal @ WantedDigits::Rounded(_)) = question.want else { return None };
    Some(goal)
}

impl Algorithm for IterativeRefinement {
    fn name(&self) -> &'static str {
        "iterative refinement"
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn takes(&self, question: &Question) -> bool {
        suits_equations(question) && goal_of(question).is_some()
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        const PASSES_PER_BIT: f64 = 2.0;
        let passes = PASSES_PER_BIT * goal_of(problem)?.accuracy() as f64;
        Some(Estimate::whole(problem, cost_of_passes(problem, passes)))
    }

    fn run(&self, Job { problem, context, .. }: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let goal = goal_of(problem).expect("it takes the question");
        let (bits, progress) = (goal.accuracy(), Progress::of(context, "rounding"));
        let (mut reader, mut numbers) = (Reader::new(goal, bits), Vec::new());
        for quotient in solve(problem, Solver::Refinement(bits), context)? {
            match quotient.to_ball(bits).map(|ball| reader.read(&ball, progress)).transpose()? {
                Some(BallVerdict::Settled(digits)) => numbers.push(digits),
                _ => return Err(Error::dead_end("terms cancel, and leave too few digits")),
            }
        }
        numbers.into_iter().try_for_each(|digits| sink(Numbers::One(Value::Rounded(digits))))
    }
}
