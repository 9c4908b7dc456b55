//! From a question to its numbers: plan one recipe, check it against the limits, and run it.
//!
//! A recipe is some rewrites and one algorithm. It depends on the question and the limits alone, and
//! never on who is watching or on whether the answer is to be checked.

mod advice;
mod compare;
mod exact_growth;
mod planner;
mod quotient;
mod recipe;
mod recurrence;
mod registry;
mod rewriting;
mod transient;

#[cfg(feature = "internals")]
pub(crate) use registry::ALGORITHMS;

use crate::annihilator::Sequence;
use crate::machine::cost::Cost;
use crate::machine::heartbeat::pulse;
use crate::method::{Engine, Problem};
use crate::question::{Numbers, Question, Scale, Sink};
use crate::rewrite::inversion::Inversion;
use crate::{Context, ErrorKind, Plan, Result};
use planner::Planner;
use recipe::AdmittedRecipe;
use std::borrow::Cow;

/// The engine, for every caller.
pub(crate) const ENGINE: &dyn Engine = &TheEngine;

struct TheEngine;

impl Engine for TheEngine {
    fn answer(&self, question: &Question, context: &Context, sink: &mut Sink<'_>) -> Result<()> {
        match &question.divisor {
            _ if question.numbers() == 0.0 => Ok(()),
            Some(divisor) => quotient::answer(question, divisor, context, sink),
            _ if context.options.compare => compare::answer(question, context, sink),
            _ => answer(question, context, sink),
        }
    }

    fn plan(&self, question: &Question, context: &Context) -> Result<Plan> {
        if question.numbers() == 0.0 {
            return Ok(Plan::default());
        }
        if let Some(divisor) = &question.divisor {
            return quotient::plan(question, divisor, context);
        }
        // What comes after a long inversion cannot be told before it.
        if let Some(plan) = Inversion::of(question).and_then(Inversion::own_plan) {
            return Ok(plan);
        }

        let plan = context.stoppable("planning", || {
            let recipe = rewriting::plan(question, context)?;
            recipe.describe(recipe.check_of(question, context)?, context)
        });
        plan.or_else(|refusal| refusal.plan().cloned().ok_or(refusal))
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Cost> {
        Planner::for_a_part().choose(problem).map(|choice| choice.cost)
    }

    fn annihilate<'a>(&self, question: &'a Question, context: &Context) -> Result<Problem<'a>> {
        recurrence::annihilate(question, context)
    }

    fn recurrence(&self, question: &Question, context: &Context) -> Result<(Sequence, usize)> {
        recurrence::of_totals(question, context)
    }

    fn shortest_recurrence(
        &self,
        question: &Question,
        context: &Context,
    ) -> Result<(Sequence, Scale)> {
        recurrence::shortest(question, context)
    }
}

/// Runs the best recipe, and the next best for as long as one comes to a dead end.
fn answer(asked: &Question, context: &Context, sink: &mut Sink<'_>) -> Result<()> {
    let (mut question, mut dead_end) = (Cow::Borrowed(asked), None);
    loop {
        let admit = || AdmittedRecipe::new(rewriting::plan(&question, context)?, asked, context);
        let recipe = match (context.timed("plan", admit), dead_end) {
            (Err(refusal), Some(dead_end)) if refusal.kind() == ErrorKind::Limit => {
                return Err(dead_end);
            }
            (recipe, _) => recipe?,
        };
        let mut given = 0;
        let outcome = recipe.run(&mut |numbers: Numbers<'_>| {
            let before = given;
            given += numbers.len() as usize;
            pulse(before..given);
            context.waiting(|| sink(numbers))
        });
        let algorithm = recipe.algorithm();
        match outcome {
            Err(error) if error.is_dead_end() && given == 0 => dead_end = Some(error),
            outcome => return outcome,
        }
        drop(recipe);
        question.to_mut().history.given_up.push(algorithm);
    }
}
