//! Takes the steps that the planner asks for, until the problem is ready to run or is refused.

use super::plan::{self, Choice, PlanStep, Planner, QUICK_SECONDS};
use super::{Question, advice, exact_growth, growth, verify};
use crate::annihilator::{Annihilator, Search, Wanted, likely_degree};
use crate::machine::cost::Cost;
use crate::machine::fault::{self, FaultLayer};
use crate::matrix::model::Headroom;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::System;
use crate::method::sparse::{RowSink, Survey};
use crate::method::{Exponents, Job, Problem, ResidueSink, Sink};
use crate::reduce::Reduced;
use crate::report::rough;
use crate::ring::{Arithmetic, MAX_DIGITS, Notation};
use crate::{Error, Event, Method, Options, Plan, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::f64::consts::LOG10_2;

/// The most digits in all the numbers that one sum of products multiplies.
const MAX_DIGITS_IN_A_SUM: f64 = 1e11;

/// A question on its way to being answered.
pub(super) struct Preparation<'a> {
    pub(super) question: &'a Question,
    pub(super) notation: Notation,
    pub(super) options: &'a Options,
    planner: Planner,
    pub(super) problem: Problem<'a>,
    pub(super) choice: Choice,
    /// What the steps so far have done, a line each.
    notes: Vec<String>,
    last: Option<PlanStep>,
    /// What a search that has already run was estimated to take.
    searched: Cost,
    is_announced: bool,
}

impl<'a> Preparation<'a> {
    pub(super) fn new(
        question: &'a Question,
        notation: Notation,
        options: &'a Options,
        wants_annihilator: bool,
    ) -> Result<Self> {
        let (problem, limits) = (problem_of(question, notation, options)?, options.limits());
        let (holds_answer, is_observed) = (options.holds_answer, options.is_observed());
        let planner = Planner { limits, holds_answer, is_observed, wants_annihilator };
        let choice = planner.choose(&problem);
        let (notes, last, is_announced) = (Vec::new(), None, false);
        Ok(Self {
            question,
            notation,
            options,
            planner,
            problem,
            choice,
            notes,
            last,
            searched: Cost::default(),
            is_announced,
        })
    }

    /// Takes every step that is quick. It stops before a long search, and says if it has.
    fn take_quick_steps(&mut self) -> Result<bool> {
        while let Some(step) = self.planner.next_step(&self.problem, &self.choice, self.last) {
            let is_long =
                |cost: Cost| cost.seconds > QUICK_SECONDS || !self.planner.limits.allow(cost);
            if matches!(step, PlanStep::Search(_, cost) if is_long(cost) && !self.is_announced) {
                return Ok(true);
            }
            self.take(step)?;
            self.choice = self.planner.choose(&self.problem);
            self.last = Some(step);
        }
        Ok(false)
    }

    /// Takes every step, checks the plan against the limits, and announces it.
    pub(super) fn finish(mut self) -> Result<Self> {
        if self.take_quick_steps()? {
            self.announce()?;
            self.take_quick_steps()?;
        }
        self.announce()?;
        self.problem.arithmetic = plan::arithmetic_for(&self.problem, &self.choice.estimate);
        Ok(self)
    }

    fn job(&self) -> Job<'_> {
        let words = self.problem.arithmetic.words(self.exact_bits()) as usize;
        Job { problem: &self.problem, options: self.options, words }
    }

    pub(super) fn run(&self, sink: &mut Sink<'_>) -> Result<()> {
        self.choice.algorithm.run(&self.job(), sink)
    }

    pub(super) fn run_in_words(&self, sink: &mut ResidueSink<'_>) -> Result<()> {
        self.choice.algorithm.run_in_words(&self.job(), sink)
    }

    pub(super) fn run_sparse(&self, sink: &mut RowSink<'_>) -> Result<()> {
        self.choice.algorithm.run_sparse(&self.job(), sink)
    }

    fn take(&mut self, step: PlanStep) -> Result<()> {
        let (problem, options) = (&mut self.problem, self.options);
        options.progress("planning", 0.0)?;
        match step {
            PlanStep::Trim => self.trim(),
            PlanStep::Merge => {
                let wants_layers = problem.system.readings() == 1 && !problem.moves.is_range();
                self.reduce(|reduced| reduced.merge(wants_layers));
            }
            PlanStep::MeasureGrowth(seconds) => {
                problem.growth =
                    growth::measured(&problem.system, &problem.moves, seconds, options)?;
                problem.answer_growth = problem.growth;
            }
            PlanStep::Sample(terms) => {
                problem.short_degree = likely_degree(&problem.system, terms, options)?;
            }
            PlanStep::Search(search, cost) => {
                problem.annihilator = Some(find(problem, search, options)?);
                self.searched = cost;
            }
            PlanStep::RefineGrowth(seconds) => exact_growth::refine(problem, seconds, options)?,
        }
        Ok(())
    }

    fn trim(&mut self) {
        let last = self.problem.moves.last().to_u64();
        let horizon = last.filter(|_| !self.planner.wants_annihilator).unwrap_or(u64::MAX);
        let longest_walk = self.reduce(|reduced| reduced.trim(horizon));
        if let (Some(longest), Exponents::Sum { first, last }) =
            (longest_walk, &mut self.problem.moves)
        {
            for end in [first, last] {
                *end = BigUint::from(longest + 1).min(end.clone());
            }
            self.problem.survey = Survey::default();
        }
    }

    /// Applies a reduction. With no cycle, it gives the moves of the longest walk.
    fn reduce(&mut self, reduction: impl FnOnce(&mut Reduced<'a>)) -> Option<usize> {
        let problem = &mut self.problem;
        let mut reduced = Reduced::as_given(&self.question.system);
        std::mem::swap(&mut reduced.system, &mut problem.system);
        reduction(&mut reduced);
        problem.system = reduced.system;
        if !reduced.notes.is_empty() {
            problem.survey = Survey::default();
            if fault::is_in(FaultLayer::Reduction) {
                let (matrix, size) = (&problem.system.matrix, problem.system.dimension());
                let first = matrix.entries().next().map(|(row, column, _)| (row, column));
                let lacking = matrix.mapped(size, size, |row, column| {
                    Some((row, column)).filter(|at| Some(*at) != first)
                });
                problem.system.to_mut().matrix = lacking;
            }
            problem.headroom = Headroom::of(&problem.system, &problem.arithmetic, self.notation);
            problem.growth = growth::bounded(&problem.system, &problem.moves);
            problem.answer_growth = problem.growth;
        }
        self.notes.append(&mut reduced.notes);
        reduced.longest_walk
    }

    fn exact_bits(&self) -> f64 {
        self.choice.estimate.growth.bits(self.problem.moves.reals().1)
    }

    pub(super) fn digits(&self) -> f64 {
        self.problem.arithmetic.bits(self.exact_bits()) * LOG10_2
    }

    /// The plan after every quick step, whatever the limits.
    pub(super) fn into_plan(mut self) -> Result<Plan> {
        self.planner.is_observed = true;
        self.take_quick_steps()?;
        Ok(self.whole_plan())
    }

    /// All that is left to do.
    fn cost(&self) -> Cost {
        let is_checked = self.options.verify && !self.planner.wants_annihilator;
        self.choice.cost + if is_checked { verify::cheapest(self).1 } else { Cost::default() }
    }

    /// The plan for the whole question, with any search that is done already.
    fn whole_plan(&self) -> Plan {
        let Cost { seconds, bytes } = self.searched + self.cost();
        Plan { seconds, bytes, ..self.plan() }
    }

    /// The plan for what is left.
    fn plan(&self) -> Plan {
        let (system, algorithm, cost) = (&self.problem.system, self.choice.algorithm, self.cost());
        let mut plan = Plan {
            method: algorithm.method(),
            algorithm: algorithm.name(),
            dimension: system.order_bound(system.period()),
            notes: self.notes.clone(),
            digits: self.digits(),
            bytes: cost.bytes,
            seconds: cost.seconds,
        };
        algorithm.describe(&self.problem, &mut plan);
        plan
    }

    /// Refuses the plan if it is past a limit. Otherwise the observer hears of it, once.
    fn announce(&mut self) -> Result<()> {
        let (cost, limits) = (self.cost(), self.planner.limits);
        let way_out = advice::way_out(self.question, &self.problem);
        if !limits.allow(cost) {
            let way_out = match limits.allow(self.choice.cost) {
                true => advice::SKIP_THE_CHECK,
                false => way_out,
            };
            self.options.check(&self.plan(), way_out)?;
        }
        self.options.expect(cost.bytes);
        let digits = self.digits();
        let is_past =
            digits > MAX_DIGITS || self.choice.estimate.longest_sum * digits > MAX_DIGITS_IN_A_SUM;
        if is_past {
            let digits = rough(digits);
            let message =
                format!("counts of {digits} digits are past what the transform holds; {way_out}");
            return Err(Error::limit(message).with_plan(&self.plan()));
        }
        if !std::mem::replace(&mut self.is_announced, true) && self.planner.is_observed {
            self.options.tell(Event::Planned(&self.whole_plan()))?;
        }
        Ok(())
    }
}

/// The question, before anything is learnt about it.
pub(super) fn problem_of<'a>(
    question: &'a Question,
    notation: Notation,
    options: &Options,
) -> Result<Problem<'a>> {
    let Question { system, moves, sequence, omits_zeros } = question;
    let arithmetic = Arithmetic::new(options.checked_modulus()?, notation);
    let growth = growth::bounded(system, moves);
    Ok(Problem {
        system: Cow::Borrowed(system),
        moves: moves.clone(),
        headroom: Headroom::of(system, &arithmetic, notation),
        arithmetic,
        method: options.method,
        growth,
        answer_growth: growth,
        short_degree: None,
        omits_zeros: *omits_zeros,
        survey: Survey::default(),
        annihilator: sequence.clone().map(|sequence| Annihilator::Totals { sequence, stride: 1 }),
    })
}

fn find(problem: &Problem<'_>, search: Search, options: &Options) -> Result<Annihilator> {
    let (system, stride) = (&*problem.system, problem.stride());
    let of_seeds = |system: &System| {
        Ok(Annihilator::Seeds { candidate: search.annihilator(system, None, options)?, search })
    };
    if matches!(problem.method, Method::Dp | Method::Squaring) {
        // These methods carry the whole matrix along, however little of it the answer shows.
        return of_seeds(&System {
            seeds: SparseMatrix::identity(system.dimension()),
            ..system.clone()
        });
    }
    if !problem.is_total() {
        return of_seeds(system);
    }
    let phase = (problem.moves.first() % stride).to_usize().expect("it is under the stride");
    let wanted = Wanted { phase, stride, seems_short: problem.short_degree.is_some() };
    let mut sequence = search.sequence(system, wanted, options)?;
    if fault::is_in(FaultLayer::Search) {
        sequence.polynomial[0] += 1;
    }
    Ok(Annihilator::Totals { sequence, stride })
}
