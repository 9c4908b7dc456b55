//! The ways to answer a question. Each says what it would cost, and none chooses among them.
//!
//! To add one, write a file that implements [`Algorithm`], and list it in the engine's registry.

pub(crate) mod by_lengths;
pub(crate) mod coefficients;
pub(crate) mod components;
pub(crate) mod dp;
mod engine;
pub(crate) mod fraction_stepping;
pub(crate) mod growth;
pub(crate) mod keypad;
pub(crate) mod long_run;
pub(crate) mod min_plus;
pub(crate) mod multimodular;
mod problem;
pub(crate) mod rebase;
pub(crate) mod recurrence;
pub(crate) mod self_avoiding;
pub(crate) mod sparse;
pub(crate) mod squaring;
pub(crate) mod tiny;

pub(crate) use engine::Engine;
pub(crate) use problem::Problem;

use crate::machine::cost::Cost;
use crate::matrix::model::GrowthModel;
use crate::matrix::run::Run;
use crate::question::{Exponents, Question, Sink};
use crate::ring::Arithmetic;
use crate::{Context, Method, Plan, Result};

/// One way to answer.
pub(crate) trait Algorithm: Sync {
    /// What a plan calls it. No two have the same name.
    fn name(&self) -> &'static str;

    /// The public method that it is a form of, and that forces it.
    fn method(&self) -> Method;

    /// Whether a question is of its kind. Most take powers of integers, and no series of several
    /// numbers for each length.
    fn takes(&self, question: &Question) -> bool {
        question.is_of_integers() && !question.has_columns()
    }

    /// Whether it may answer when this method is asked for.
    fn serves(&self, method: Method) -> bool {
        method == Method::Auto || method == self.method()
    }

    /// What its first estimate takes, if that looks at the graph's structure. The planner skips it
    /// when an algorithm earlier in the registry is quick enough.
    fn study_seconds(&self, _problem: &Problem<'_>) -> f64 {
        0.0
    }

    /// What it would take, or `None` if it cannot answer this problem.
    ///
    /// The planner asks several times for each question, so this must be quick.
    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate>;

    /// Adds to a plan what is particular to this algorithm.
    fn describe(&self, _problem: &Problem<'_>, _plan: &mut Plan) {}

    /// Gives `sink` each number of the answer.
    ///
    /// If it finds that it cannot finish before it has given any, it fails with
    /// [`Error::dead_end`](crate::Error::dead_end), and the next best algorithm runs.
    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()>;
}

/// What an algorithm would take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// Its own work. The planner adds the search for a polynomial, and handing over the answer.
    pub(crate) cost: Cost,
    /// How the longest numbers that it holds grow.
    pub(crate) growth: GrowthModel,
    /// How many numbers it hands over.
    pub(crate) numbers: f64,
    /// How many products of half the answer's length its heaviest sum adds up. That limits the radix.
    pub(crate) longest_sum: f64,
    /// Whether it sweeps long numbers, which wants a radix with headroom.
    pub(crate) sweeps: bool,
    /// Whether it runs only once [`Problem::annihilator`] is known.
    pub(crate) needs_annihilator: bool,
    /// Whether no reduction, search or other algorithm could do better.
    pub(crate) is_optimal: bool,
}

impl Estimate {
    /// For an algorithm that carries the whole matrix along, and needs nothing else.
    pub(crate) fn new(problem: &Problem<'_>, cost: Cost) -> Self {
        Self {
            cost,
            growth: problem.growth,
            numbers: problem.numbers(),
            longest_sum: 0.0,
            sweeps: false,
            needs_annihilator: false,
            is_optimal: false,
        }
    }

    /// For an algorithm whose cost is the whole of its work, and whose numbers are short.
    pub(crate) fn whole(problem: &Problem<'_>, cost: Cost) -> Self {
        Self { growth: GrowthModel::default(), numbers: 0.0, ..Self::new(problem, cost) }
    }
}

/// A problem that is ready to run.
pub(crate) struct Job<'a> {
    /// Its arithmetic has the radix that suits the algorithm.
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) context: &'a Context,
    /// The algorithm's own estimate of the bits in the longest number, as an exact integer.
    pub(crate) bits: f64,
    /// The words that such a number fills in the problem's arithmetic.
    pub(crate) words: usize,
}

impl<'a> Job<'a> {
    pub(crate) fn arithmetic(&self) -> &'a Arithmetic {
        &self.problem.arithmetic
    }

    pub(crate) fn moves(&self) -> &'a Exponents {
        &self.problem.moves
    }

    /// The system in the ring that `on_ring!` has built from [`Self::arithmetic`].
    pub(crate) fn in_ring<R>(&self, ring: &'a R) -> Run<'a, R> {
        Run { ring, system: &self.problem.system, context: self.context, words: self.words }
    }
}
