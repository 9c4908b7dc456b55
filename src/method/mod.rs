//! The ways to answer a question. Each says what it would cost, and none chooses among them.
//!
//! To add one, write a file that implements [`Algorithm`], and list it in [`ALGORITHMS`].

mod dp;
pub(crate) mod keypad;
mod moves;
mod multimodular;
mod problem;
pub(crate) mod recurrence;
pub(crate) mod sparse;
mod squaring;

pub(crate) use moves::{Exponents, Multiples};
pub(crate) use problem::Problem;

use crate::machine::cost::Cost;
use crate::matrix::model::GrowthModel;
use crate::matrix::run::Run;
use crate::ring::{Arithmetic, Count};
use crate::{Method, Options, Plan, Result};

/// Every algorithm that the planner may choose.
pub(crate) static ALGORITHMS: &[&dyn Algorithm] = &[
    &keypad::Keypad,
    &dp::Stepping,
    &squaring::Squaring,
    &multimodular::SmallPrimes,
    &recurrence::sequence::FromRecurrence::Halving,
    &recurrence::sequence::FromRecurrence::QuadraticForm,
    &recurrence::table::FromRemainder,
    &recurrence::dense_table::DenseTable,
    &sparse::Maps,
    &sparse::Triangles,
    &sparse::Acyclic,
    &sparse::Neighbourhoods,
    &sparse::Traces,
    &sparse::SparseSquaring,
];

/// Takes an answer's numbers, in order.
pub(crate) type Sink<'a> = dyn FnMut(&Count) -> Result<()> + 'a;

/// Takes the residues of an answer modulo a word, in order and some at a time.
pub(crate) type ResidueSink<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// Gives `sink` each number that `produce` gives by itself. They must be residues modulo a word.
pub(crate) fn one_by_one(
    sink: &mut ResidueSink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    produce(&mut |count| sink(&[count.to_word().expect("the modulus fits a word")]))
}

/// One way to answer.
pub(crate) trait Algorithm: Sync {
    /// What tests and benchmarks call it.
    fn name(&self) -> &'static str;

    /// The public method that it is a form of, and that forces it.
    fn method(&self) -> Method;

    /// What its first estimate takes, if that looks at the graph's structure. The planner skips it
    /// when an algorithm earlier in the list is quick enough.
    fn study_seconds(&self, _problem: &Problem<'_>) -> f64 {
        0.0
    }

    /// What it would take, or `None` if it cannot answer this problem.
    ///
    /// The planner asks several times for each question, so this must be quick.
    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate>;

    /// Whether it takes a series that has several numbers for each length, from one seed.
    fn takes_columns(&self) -> bool {
        false
    }

    /// Adds to a plan what is particular to this algorithm.
    fn describe(&self, _problem: &Problem<'_>, _plan: &mut Plan) {}

    /// Gives `sink` each number of the answer.
    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()>;

    /// Gives `sink` an answer modulo a word. Whole rows spare a call for each number.
    fn run_in_words(&self, job: &Job<'_>, sink: &mut ResidueSink<'_>) -> Result<()> {
        one_by_one(sink, |sink| self.run(job, sink))
    }

    /// Gives `sink` the rows of the answer, from which it may leave out zeros.
    fn run_sparse(&self, job: &Job<'_>, sink: &mut sparse::RowSink<'_>) -> Result<()> {
        sparse::by_rows(job.problem.system.probes_of(0).len(), sink, |sink| self.run(job, sink))
    }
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
}

/// A problem that is ready to run.
pub(crate) struct Job<'a> {
    /// Its arithmetic has the radix that suits the algorithm.
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) options: &'a Options,
    /// The estimated words in the longest number.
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
        Run { ring, system: &self.problem.system, options: self.options, words: self.words }
    }
}
