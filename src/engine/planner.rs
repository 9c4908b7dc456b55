//! The planner. It is pure: from what is known of a problem and the limits, it says what to do next.
//!
//! The cheapest algorithm within the limits wins. Before it runs, the engine may reduce the system,
//! measure its growth or search for a recurrence, wherever that costs little beside the work that it
//! might save. The choice is made again after each of those steps.

use super::registry::ALGORITHMS;
use crate::annihilator::{Search, projection_cost};
use crate::budget::Limits;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::model::Model;
use crate::method::{Algorithm, Estimate, Problem, growth};
use crate::question::{Exponents, Layout, Subject};
use crate::ring::word;
use crate::ring::{Arithmetic, Radix};
use crate::{Context, Error, Method};

/// A step this short is taken before the plan is announced, or before work is refused.
pub(super) const QUICK_SECONDS: f64 = 2.0;

/// A reduction or a search that may not pay must cost under this share of the work.
const PREPARATION_SHARE: f64 = 0.12;

/// The same for a look at the graph's structure, which can save nearly all the work.
const STUDY_SHARE: f64 = 0.25;

/// The same for a step that only sharpens the estimates.
const MEASURING_SHARE: f64 = 0.03;

/// What the two stages of reduction cost for each arc, in operations.
const TRIMMING_OPERATIONS: f64 = 30.0;
const MERGING_OPERATIONS: f64 = 120.0;

/// Merging a large graph also misses the cache so often for each arc, over all its rounds.
const MERGING_MISSES: f64 = 20.0;

/// Reduction holds the matrix, its transpose, and a new matrix that is being built.
const REDUCTION_BYTES_PER_ARC: f64 = 60.0;

/// The steps that may come before the run, in their order.
#[derive(Clone, Copy, Debug)]
pub(super) enum PlanStep {
    /// Drop the vertices that no walk needs.
    Trim,
    /// Split off the period of a large graph, after which merging may no longer pay.
    SplitPeriod,
    /// Merge by symmetry, and split off the period.
    Merge,
    /// Measure how fast the counts grow, in about so many seconds.
    MeasureGrowth(f64),
    /// Look at so many terms for a short recurrence, as graphs with few eigenvalues have.
    Sample(usize),
    /// Find the annihilator.
    Search(Search, Cost),
    /// Work out from the annihilator how the answer itself grows, in about so many seconds.
    RefineGrowth(f64),
}

impl PlanStep {
    /// Whether the growth has had its turn to be measured once this step is taken.
    pub(super) fn is_past_measuring(self) -> bool {
        self.rank() >= Self::MeasureGrowth(0.0).rank()
    }

    fn rank(self) -> usize {
        match self {
            Self::Trim => 0,
            Self::SplitPeriod => 1,
            Self::Merge => 2,
            Self::MeasureGrowth(_) => 3,
            Self::Sample(_) => 4,
            Self::Search(..) => 5,
            Self::RefineGrowth(_) => 6,
        }
    }
}

/// An algorithm, and what it would take.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) algorithm: &'static dyn Algorithm,
    pub(super) estimate: Estimate,
    /// All that is left to do: any search, the algorithm's own work, and handing over the answer.
    pub(super) cost: Cost,
}

/// What bears on a plan, beside the problem.
#[derive(Clone, Copy, Debug)]
pub(super) struct Planner {
    pub(super) limits: Limits,
    /// Whether the annihilator is what is wanted, so that only algorithms that need one count.
    pub(super) wants_annihilator: bool,
}

impl Planner {
    pub(super) fn new(context: &Context) -> Self {
        Self { limits: context.limits(), wants_annihilator: false }
    }

    /// For a quick estimate of what a part of some work would take.
    pub(super) fn for_a_part() -> Self {
        Self { limits: Limits::default(), wants_annihilator: false }
    }

    /// The first algorithm of the registry, if it takes the problem. It needs no look at the matrix.
    pub(super) fn choose_at_once(&self, problem: &Problem<'_>) -> Option<Choice> {
        let algorithm = Some(ALGORITHMS[0]).filter(|first| self.allows(*first, problem))?;
        let estimate = algorithm.estimate(problem)?;
        Some(Choice { algorithm, estimate, cost: estimate.cost })
    }

    /// The fastest algorithm within the limits, or else the fastest, if any takes the problem.
    pub(super) fn choose(&self, problem: &Problem<'_>) -> Option<Choice> {
        let (mut choices, mut search) = (Vec::with_capacity(ALGORITHMS.len()), None);
        for &algorithm in ALGORITHMS.iter().filter(|algorithm| self.allows(**algorithm, problem)) {
            if !self.is_worth_studying(algorithm.study_seconds(problem), &choices) {
                continue;
            }
            let Some(estimate) = algorithm.estimate(problem) else { continue };
            if self.wants_annihilator && !estimate.needs_annihilator {
                continue;
            }
            let mut cost = self.with_answer(problem, &estimate);
            if estimate.needs_annihilator && problem.annihilator.is_none() {
                cost = *search.get_or_insert_with(|| self.search(problem).1) + cost;
            }
            let choice = Choice { algorithm, estimate, cost };
            if estimate.is_optimal {
                return Some(choice);
            }
            choices.push(choice);
        }
        self.limits.cheapest(choices, |choice| choice.cost)
    }

    fn allows(&self, algorithm: &dyn Algorithm, problem: &Problem<'_>) -> bool {
        algorithm.takes(problem)
            && algorithm.serves(problem.method)
            && !problem.history.given_up.contains(&algorithm.name())
    }

    /// The cheapest way to an annihilator.
    fn search(&self, problem: &Problem<'_>) -> (Search, Cost) {
        self.cheapest_search(problem, problem.model())
    }

    /// What that takes under the question's modulus or else under a prime, as a check would search.
    pub(super) fn search_under_a_modulus(&self, problem: &Problem<'_>) -> Cost {
        let prime = Arithmetic::Word(word::primes().next().expect("there are primes"));
        let arithmetic = if problem.arithmetic.is_exact() { &prime } else { &problem.arithmetic };
        self.cheapest_search(problem, Model { arithmetic, ..problem.model() }).1
    }

    fn cheapest_search(&self, problem: &Problem<'_>, model: Model<'_>) -> (Search, Cost) {
        let searches = Search::candidates(model, problem.likely_degree(), problem.stride());
        self.limits.cheapest(searches, |search| search.1).expect("one search always serves")
    }

    /// Whether to spend so many seconds on an estimate, when these choices are known already.
    fn is_worth_studying(&self, seconds: f64, choices: &[Choice]) -> bool {
        let is_quick = |choice: &Choice| {
            STUDY_SHARE * choice.cost.seconds < seconds && self.limits.allow(choice.cost)
        };
        seconds == 0.0 || !(self.wants_annihilator || choices.iter().any(is_quick))
    }

    /// The first step after `last` that is worth taking, when `choice` is the best so far.
    pub(super) fn next_step(
        &self,
        problem: &Problem<'_>,
        choice: &Choice,
        last: Option<PlanStep>,
    ) -> Option<PlanStep> {
        let is_plain = problem.subject == Subject::Powers && problem.scale.own.is_none();
        let is_of_costs = matches!(problem.subject, Subject::Best { .. });
        if choice.estimate.is_optimal || !(is_plain || is_of_costs) {
            return None;
        }
        let is_worth = |operations| self.is_worth_reducing(problem, choice, operations);
        let misses = rates().miss_among(problem.system.dimension() as f64) / rates().operation;
        // In the order of `PlanStep::rank`. Only a matrix that has been trimmed is merged.
        let proposals: [&dyn Fn() -> Option<PlanStep>; _] = [
            &|| is_worth(TRIMMING_OPERATIONS).then_some(PlanStep::Trim),
            &|| (last.is_some() && misses > 0.0).then_some(PlanStep::SplitPeriod),
            &|| {
                (last.is_some() && is_worth(MERGING_OPERATIONS + MERGING_MISSES * misses))
                    .then_some(PlanStep::Merge)
            },
            &|| self.measuring(problem, choice),
            &|| sampling(problem, choice),
            &|| self.searching(problem, choice),
            &|| self.refining(problem, choice),
        ];
        let past = last.map_or(0, |last| last.rank() + 1);
        let open = if is_of_costs {
            // Merging adds entries up, which only counts allow.
            PlanStep::Trim.rank() + 1
        } else if problem.is_of_integers() {
            proposals.len()
        } else {
            // Balls have as many bits whatever the growth, and search for their own recurrences.
            PlanStep::Merge.rank() + 1
        };
        proposals[..open].iter().skip(past).find_map(|propose| propose())
    }

    fn is_worth_reducing(&self, problem: &Problem<'_>, choice: &Choice, operations: f64) -> bool {
        /// Each stage also allocates a few matrices, however small.
        const ALLOCATIONS: f64 = 40.0;
        let (system, rates) = (&problem.system, rates());
        let size = (system.matrix.len() + 2 * system.dimension()) as f64;
        let seconds = operations * size * rates.operation + ALLOCATIONS * rates.allocation;
        let cost = Cost::serial(seconds, REDUCTION_BYTES_PER_ARC * size);
        match problem.method {
            _ if problem.annihilator.is_some()
                || problem.is_as_given()
                || !self.limits.allow(cost) =>
            {
                false
            }
            Method::Auto => {
                !self.limits.allow(choice.cost) || seconds < PREPARATION_SHARE * choice.cost.seconds
            }
            method => method == Method::Recurrence,
        }
    }

    /// The seconds that sharper estimates are worth.
    fn measuring_seconds(&self, choice: &Choice) -> f64 {
        let most = (QUICK_SECONDS / 4.0).min(self.limits.seconds / 4.0);
        if self.limits.allow(choice.cost) {
            (MEASURING_SHARE * choice.cost.seconds).min(most)
        } else {
            most
        }
    }

    fn measuring(&self, problem: &Problem<'_>, choice: &Choice) -> Option<PlanStep> {
        let (seconds, least) =
            (self.measuring_seconds(choice), growth::least_cost(&problem.system));
        // Under a modulus, only a search over the integers meets long numbers.
        let matters = || {
            problem.arithmetic.is_exact()
                || (choice.estimate.needs_annihilator
                    && problem.annihilator.is_none()
                    && matches!(self.search(problem).0, Search::Integers(..)))
        };
        let is_affordable = seconds >= least.seconds || !self.limits.allow(choice.cost);
        let is_unknown = problem.roots_of_unity.is_none();
        (is_unknown && is_affordable && self.limits.allow(least) && matters())
            .then_some(PlanStep::MeasureGrowth(seconds))
    }

    /// A search runs if the choice needs it, or if it is cheap and might turn up a short recurrence
    /// or terms that cancel.
    fn searching(&self, problem: &Problem<'_>, choice: &Choice) -> Option<PlanStep> {
        // A method that uses no polynomial learns from one only how long the exact counts get.
        let is_useless = problem.carries_the_matrix() && !problem.arithmetic.is_exact();
        if problem.annihilator.is_some() || is_useless {
            return None;
        }
        let (search, cost) = self.search(problem);
        let affordable = match problem.method {
            _ if !self.limits.allow(choice.cost) => QUICK_SECONDS,
            Method::Auto => PREPARATION_SHARE * choice.cost.seconds,
            _ => 0.0,
        };
        // Under a modulus nothing cancels, and the characteristic polynomial is never short.
        let may_tell = problem.arithmetic.is_exact() || !matches!(search, Search::Characteristic);
        let is_cheap = may_tell && cost.seconds < affordable && self.limits.allow(cost);
        (choice.estimate.needs_annihilator || is_cheap).then_some(PlanStep::Search(search, cost))
    }

    /// Doubles cannot tell slow growth from none, or see that terms cancel. The polynomial can.
    fn refining(&self, problem: &Problem<'_>, choice: &Choice) -> Option<PlanStep> {
        /// Before this many times the degree, the start outweighs the trend.
        const FAR_ORDERS: f64 = 64.0;
        const SLOW_RATE: f64 = 0.1;
        let (seconds, degree) = (self.measuring_seconds(choice), problem.polynomial_size().degree);
        let is_far = problem.moves.reals().1 > FAR_ORDERS * degree * problem.stride() as f64;
        let is_doubtful = !self.limits.allow(choice.cost)
            || (problem.growth.rate > 0.0 && problem.growth.rate < SLOW_RATE);
        let applies = problem.annihilator.is_some()
            && problem.arithmetic.is_exact()
            && problem.roots_of_unity.is_none();
        (applies && is_far && is_doubtful && !self.wants_annihilator)
            .then_some(PlanStep::RefineGrowth(seconds))
    }

    /// An algorithm's work, and then handing over its answer.
    fn with_answer(&self, problem: &Problem<'_>, estimate: &Estimate) -> Cost {
        const DIGITS_PER_WORD: f64 = 12.0;
        /// The graph, and the system that was made from it.
        const BYTES_PER_ARC: f64 = 30.0;
        /// A number on its way out, as limbs and as digits.
        const WRITING_BYTES_PER_WORD: f64 = 20.0;
        /// A number that the caller keeps.
        const HELD_BYTES_PER_NUMBER: f64 = 64.0;
        const HELD_BYTES_PER_WORD: f64 = 5.0;
        let words = |moves: f64| problem.arithmetic.words(estimate.growth.bits(moves));
        let ((first, last), rates) = (problem.moves.reals(), rates());
        let mean = match problem.moves {
            Exponents::Series { .. } => (words(first) + words(last)) / 2.0,
            Exponents::Sum { .. } => words(last),
        };
        let each = rates.allocation + DIGITS_PER_WORD * mean * rates.digit;
        let writing =
            Cost::shared(estimate.numbers * each, 2.0, WRITING_BYTES_PER_WORD * words(last));
        let a_number = HELD_BYTES_PER_NUMBER + HELD_BYTES_PER_WORD * mean;
        let held = if problem.layout == Layout::Held { problem.numbers() * a_number } else { 0.0 };
        (estimate.cost + writing).holding(held + BYTES_PER_ARC * problem.system.matrix.len() as f64)
    }
}

/// With one right vector there is no need, since merging finds the same structure.
fn sampling(problem: &Problem<'_>, choice: &Choice) -> Option<PlanStep> {
    const LEAST_TERMS: f64 = 12.0;
    let system = &problem.system;
    let seconds = (MEASURING_SHARE * choice.cost.seconds).min(QUICK_SECONDS / 2.0);
    let terms =
        (seconds / projection_cost(system, 1.0).seconds).min(system.dimension() as f64 / 2.0);
    let may_search = matches!(problem.method, Method::Auto | Method::Recurrence);
    (system.right_vectors.height() > 1 && may_search && terms >= LEAST_TERMS)
        .then_some(PlanStep::Sample(terms as usize))
}

/// The problem's arithmetic, in the widest radix that suits the algorithm.
pub(super) fn arithmetic_for(problem: &Problem<'_>, estimate: &Estimate) -> Arithmetic {
    let Arithmetic::Exact(widest) = problem.arithmetic else { return problem.arithmetic.clone() };
    let half = estimate.growth.bits(problem.moves.reals().1) / 2.0;
    let start = problem.headroom.radix.filter(|_| estimate.sweeps).unwrap_or(widest);
    let narrower =
        |radix: &Radix| radix.narrower().filter(|_| !radix.should_hold(estimate.longest_sum, half));
    Arithmetic::Exact(std::iter::successors(Some(start), narrower).last().unwrap_or(start))
}

/// For a question that every algorithm of its kind has given up.
pub(super) fn no_algorithm() -> Error {
    Error::limit("no algorithm is left that can answer this")
}
