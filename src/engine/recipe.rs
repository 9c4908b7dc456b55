//! A recipe: some rewrites and one algorithm. It is built first, and run afterwards.

use super::planner::{self, Choice, PlanStep, Planner, QUICK_SECONDS};
use super::{ENGINE, advice, exact_growth};
use crate::annihilator::{Annihilator, Search, Wanted, likely_degree};
use crate::machine::cost::Cost;
use crate::machine::fault;
use crate::matrix::rational::map_values;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::method::{Algorithm, Job, Problem, growth};
use crate::progress::Progress;
use crate::question::{Attempt, Question, Sink};
use crate::report::rough;
use crate::rewrite::{Rewrite, Rewritten, reduction};
use crate::ring::MAX_DIGITS;
use crate::verify::{Check, Hints, Route};
use crate::{Context, Error, Event, Plan, Result};
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::f64::consts::LOG10_2;
use std::sync::Arc;

/// The most digits in all the numbers that one sum of products multiplies.
const MAX_DIGITS_IN_A_SUM: f64 = 1e11;

/// A question, and the rewrites that have led to it.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub(super) question: Cow<'a, Question>,
    rewrites: Vec<Arc<dyn Rewrite>>,
}

impl<'a> Draft<'a> {
    pub(super) fn of(question: &'a Question) -> Self {
        Self { question: Cow::Borrowed(question), rewrites: Vec::new() }
    }

    pub(super) fn apply(&mut self, rewritten: Rewritten) {
        self.question = Cow::Owned(record(rewritten, &mut self.rewrites));
    }
}

/// Adds a rewrite to a list, and gives the question that it has made.
fn record(rewritten: Rewritten, rewrites: &mut Vec<Arc<dyn Rewrite>>) -> Question {
    let Rewritten { mut question, rewrite, layer } = rewritten;
    if fault::is_in(layer) {
        question.system.matrix = map_values(&question.system.matrix, |_, value| value + 2u8);
    }
    rewrites.push(rewrite);
    question
}

/// How a question is to be answered.
pub(super) struct Recipe<'a> {
    rewrites: Vec<Arc<dyn Rewrite>>,
    pub(super) problem: Problem<'a>,
    choice: Choice,
    planner: Planner,
    last_step: Option<PlanStep>,
    /// What a search that has already run was estimated to take.
    searched: Cost,
}

impl<'a> Recipe<'a> {
    /// The recipe for a question so small that planning would take longer than answering.
    pub(super) fn at_once(draft: &Draft<'a>, planner: Planner) -> Option<Self> {
        let problem = Problem::unexamined(draft.question.clone(), ENGINE);
        let choice = planner.choose_at_once(&problem)?;
        Some(Self::of(draft.rewrites.clone(), problem, choice, planner))
    }

    /// The recipe after every step that is quick, if any algorithm takes the question.
    pub(super) fn new(
        draft: Draft<'a>,
        planner: Planner,
        context: &Context,
    ) -> Result<Option<Self>> {
        let problem = Problem::new(draft.question, ENGINE);
        let Some(choice) = planner.choose(&problem) else { return Ok(None) };
        let mut recipe = Self::of(draft.rewrites, problem, choice, planner);
        while let Some(step) = recipe.next_step().filter(|step| recipe.is_quick(*step)) {
            recipe.take(step, context)?;
        }
        Ok(Some(recipe))
    }

    fn of(
        rewrites: Vec<Arc<dyn Rewrite>>,
        problem: Problem<'a>,
        choice: Choice,
        planner: Planner,
    ) -> Self {
        Self { rewrites, problem, choice, planner, last_step: None, searched: Cost::default() }
    }

    fn next_step(&self) -> Option<PlanStep> {
        self.planner.next_step(&self.problem, &self.choice, self.last_step)
    }

    fn is_quick(&self, step: PlanStep) -> bool {
        let PlanStep::Search(_, cost) = step else { return true };
        cost.seconds <= QUICK_SECONDS && self.planner.limits.allow(cost)
    }

    /// Takes a step, and chooses again.
    fn take(&mut self, step: PlanStep, context: &Context) -> Result<()> {
        let problem = &mut self.problem;
        Progress::of(context, "planning").report(0.0)?;
        match step {
            PlanStep::Trim => {
                let last = problem.moves.last().to_u64();
                let horizon =
                    last.filter(|_| !self.planner.wants_annihilator && !problem.is_endless());
                let trimmed = reduction::trim(problem, horizon.unwrap_or(u64::MAX));
                self.reduce(trimmed);
            }
            PlanStep::SplitPeriod => {
                let layered = reduction::split_period(problem);
                self.reduce(layered);
            }
            PlanStep::Merge => {
                let merged = reduction::merge(problem);
                self.reduce(merged);
            }
            PlanStep::MeasureGrowth(seconds) => {
                problem.growth =
                    growth::measured(&problem.system, &problem.moves, seconds, context)?;
                problem.answer_growth = problem.growth;
            }
            PlanStep::Sample(terms) => {
                problem.short_degree = likely_degree(&problem.system, terms, context)?;
            }
            PlanStep::Search(search, cost) => {
                problem.learn(find(problem, search, context)?);
                self.searched = cost;
            }
            PlanStep::RefineGrowth(seconds) => exact_growth::refine(problem, seconds, context)?,
        }
        self.last_step = Some(step);
        let choice = self.planner.choose(&self.problem);
        self.choice = choice.ok_or_else(planner::no_algorithm)?;
        Ok(())
    }

    fn reduce(&mut self, rewritten: Option<Rewritten>) {
        if let Some(rewritten) = rewritten {
            self.problem = Problem::new(Cow::Owned(record(rewritten, &mut self.rewrites)), ENGINE);
        }
    }

    /// All that is left to do, apart from a check.
    pub(super) fn cost(&self) -> Cost {
        self.rewrites.iter().map(|rewrite| rewrite.cost()).fold(self.choice.cost, Cost::beside)
    }

    fn exact_bits(&self) -> f64 {
        self.choice.estimate.growth.bits(self.problem.moves.reals().1)
    }

    fn digits(&self) -> f64 {
        self.problem.arithmetic.bits(self.exact_bits()) * LOG10_2
    }

    /// The cheapest check of the question as it was `asked`, if one is wanted.
    pub(super) fn check_of(
        &self,
        asked: &Question,
        context: &Context,
    ) -> Result<Option<(Route, Cost)>> {
        if !asked.is_verified || self.planner.wants_annihilator {
            return Ok(None);
        }
        let problem = &self.problem;
        let enclosure = Attempt {
            algorithm: self.choice.algorithm.name(),
            seconds: self.choice.cost.seconds,
            doublings: 0,
            dimension: problem.system.dimension(),
        };
        let hints = Hints {
            degree: problem.known_degree().unwrap_or_else(|| problem.likely_degree()),
            stride: if problem.is_total() { problem.stride() } else { 1 },
            search: self.planner.search_under_a_modulus(problem),
            digits: self.digits(),
            answer: self.cost(),
            enclosure: (!problem.want.is_exact_or_modular()).then_some(enclosure),
        };
        let routes = Check { question: asked, engine: ENGINE, context }.routes(hints)?;
        Ok(self.planner.limits.cheapest(routes, |route| route.1))
    }

    /// The plan for the whole question, with its `check` and with any search that is done already.
    pub(super) fn describe(&self, check: Option<(Route, Cost)>, context: &Context) -> Result<Plan> {
        Ok(self.plan(self.searched + self.cost_with(check), self.sharper_digits(context)?))
    }

    fn cost_with(&self, check: Option<(Route, Cost)>) -> Cost {
        self.cost() + check.map_or(Cost::default(), |check| check.1)
    }

    /// A short run never measures its growth. For a reader of the plan, that is worth a moment.
    fn sharper_digits(&self, context: &Context) -> Result<f64> {
        const MOMENT: f64 = 1e-4;
        let Problem { question, arithmetic, .. } = &self.problem;
        let is_exact = arithmetic.is_exact() && question.is_of_integers();
        let is_measured = self.last_step.is_some_and(PlanStep::is_past_measuring);
        if !is_exact || is_measured || growth::least_cost(&question.system).seconds > MOMENT {
            return Ok(self.digits());
        }
        let growth = growth::measured(&question.system, &question.moves, MOMENT, context)?;
        let digits = growth.bits(question.moves.reals().1) * LOG10_2;
        Ok(digits.min(self.digits()))
    }

    fn plan(&self, cost: Cost, digits: f64) -> Plan {
        let (system, algorithm) = (&self.problem.system, self.choice.algorithm);
        let mut plan = Plan {
            method: algorithm.method(),
            algorithm: algorithm.name(),
            dimension: system.order_bound(system.period()),
            digits,
            ..cost.into()
        };
        self.rewrites.iter().for_each(|rewrite| rewrite.describe(&mut plan));
        algorithm.describe(&self.problem, &mut plan);
        plan
    }

    /// Refuses what is left to do if it is past a limit.
    fn refuse_excess(
        &self,
        check: Option<(Route, Cost)>,
        asked: &Question,
        context: &Context,
    ) -> Result<()> {
        let (cost, digits, limits) = (self.cost_with(check), self.digits(), self.planner.limits);
        let way_out = || advice::way_out(asked, &self.problem, digits);
        if !limits.allow(cost) {
            let way_out =
                if limits.allow(self.cost()) { advice::SKIP_THE_CHECK.into() } else { way_out() };
            context.check(&self.plan(cost, digits), &way_out)?;
        }
        if digits > MAX_DIGITS || self.choice.estimate.longest_sum * digits > MAX_DIGITS_IN_A_SUM {
            let (length, way_out) = (rough(digits), way_out());
            let message =
                format!("counts of {length} digits are past what the transform holds; {way_out}");
            return Err(Error::limit(message).with_plan(&self.plan(cost, digits)));
        }
        context.expect(cost.bytes);
        Ok(())
    }
}

/// A recipe that is within the limits, and has no step of planning left.
pub(super) struct AdmittedRecipe<'a> {
    pub(super) recipe: Recipe<'a>,
    check: Check<'a>,
    route: Option<Route>,
}

impl<'a> AdmittedRecipe<'a> {
    /// Checks the recipe against the limits, tells the observer of it, and takes any long step.
    ///
    /// If that step changes the choice of algorithm, the observer hears of the new plan too.
    pub(super) fn new(
        mut recipe: Recipe<'a>,
        asked: &'a Question,
        context: &'a Context,
    ) -> Result<Self> {
        let mut announced = None;
        loop {
            let check = recipe.check_of(asked, context)?;
            recipe.refuse_excess(check, asked, context)?;
            let algorithm = recipe.choice.algorithm.name();
            if announced.replace(algorithm) != Some(algorithm) && context.is_observed() {
                context.tell(Event::Planned(&recipe.describe(check, context)?))?;
            }
            if recipe.next_step().is_none() {
                let Recipe { problem, choice, .. } = &mut recipe;
                problem.arithmetic = planner::arithmetic_for(problem, &choice.estimate);
                let route = check.map(|check| check.0);
                return Ok(Self {
                    recipe,
                    check: Check { question: asked, engine: ENGINE, context },
                    route,
                });
            }
            while let Some(step) = recipe.next_step() {
                recipe.take(step, context)?;
            }
        }
    }

    pub(super) fn algorithm(&self) -> &'static str {
        self.recipe.choice.algorithm.name()
    }

    /// Gives `sink` the answer to the question as it was asked.
    pub(super) fn run(&self, sink: &mut Sink<'_>) -> Result<()> {
        let (Recipe { rewrites, problem, choice, .. }, context) =
            (&self.recipe, self.check.context);
        let bits = self.recipe.exact_bits();
        let job = Job { problem, context, bits, words: problem.arithmetic.words(bits) as usize };
        fault::trace(|| {
            let Plan { algorithm, dimension, notes, .. } = self.recipe.plan(choice.cost, 0.0);
            format!("route: {algorithm}; {dimension} rows; {notes:?}")
        });
        let mut produce = |sink: &mut Sink<'_>| {
            context.timed("compute and write", || through(rewrites, choice.algorithm, &job, sink))
        };
        match self.route {
            Some(route) => self.check.run(route, &mut produce, sink),
            None => produce(sink),
        }
    }
}

/// Runs an algorithm, and brings its answer back through the rewrites, from the last to the first.
fn through(
    rewrites: &[Arc<dyn Rewrite>],
    algorithm: &dyn Algorithm,
    job: &Job<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    match rewrites {
        [] => algorithm.run(job, sink),
        [first, rest @ ..] => {
            first.answer(&mut |sink| through(rest, algorithm, job, sink), job.context, sink)
        }
    }
}

fn find(problem: &Problem<'_>, search: Search, context: &Context) -> Result<Annihilator> {
    let (system, modulus, stride) = (&problem.system, problem.modulus(), problem.stride());
    let of_rights = |system: &System| {
        let candidate = search.annihilator(system, modulus, None, context)?;
        Ok(Annihilator::Vectors { candidate, search })
    };
    if problem.carries_the_matrix() {
        let right_vectors = SparseMatrix::identity(system.dimension());
        return of_rights(&System { right_vectors, ..system.clone() });
    }
    if !problem.is_total() {
        return of_rights(system);
    }
    let phase = (problem.moves.first() % stride).to_usize().expect("it is under the stride");
    let wanted = Wanted { phase, stride, seems_short: problem.short_degree.is_some() };
    let mut sequence = search.sequence(system, modulus, wanted, context)?;
    if fault::is_in(fault::FaultLayer::Search) {
        sequence.polynomial[0] += 1;
    }
    Ok(Annihilator::Totals { sequence, stride })
}
