//! Answering for each part of a graph by itself, as a question of its own.
//!
//! Equal parts are asked once. A bare cycle is asked as one loop, and a part whose period divides
//! none of the lengths is not asked at all.

use super::sparse::{LEAST_ROWS, Output, sparse_estimate};
use super::{Algorithm, Estimate, Job, Problem};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::model::GrowthModel;
use crate::matrix::sparse::map::Map;
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::question::{Exponents, Multiples, Question, Sink};
use crate::reduce::parts::PartClass;
use crate::ring::{Count, Notation, Ring, on_ring};
use crate::{Method, Plan, Result};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// From this many questions on, threads take one each.
const SIDE_BY_SIDE_FROM: usize = 16;

/// The cache misses in taking a large graph apart and surveying its parts, for each vertex.
const MISSES_PER_ROW: f64 = 30.0;

/// The memory of an entry of the assembled answer, apart from its digits.
const BYTES_PER_ENTRY: f64 = 40.0;

pub(crate) struct ByComponents;

impl Algorithm for ByComponents {
    fn name(&self) -> &'static str {
        "one component at a time"
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn study_seconds(&self, problem: &Problem<'_>) -> f64 {
        const TO_SPLIT: f64 = 100.0;
        /// Closed walks are worth a look sooner, since a period alone can show that there are none.
        const TO_FIND_A_PERIOD: f64 = 15.0;
        let operations = if problem.is_closed() { TO_FIND_A_PERIOD } else { TO_SPLIT };
        let size = problem.system.matrix.len() + problem.system.dimension();
        operations * size as f64 * rates().operation
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let system = &problem.system;
        // An entry of a table then comes from one part alone.
        let is_separable = || {
            !problem.moves.is_series()
                && (Map::fits(&system.right_vectors) || Map::fits(&system.left_vectors))
        };
        if system.dimension() < LEAST_ROWS || !(problem.is_total() || is_separable()) {
            return None;
        }
        let parts = problem.parts();
        let asked =
            Vec::from_iter(parts.classes.iter().filter_map(|c| Asked::of(c, &problem.moves)));
        if parts.is_whole && !asked.is_empty() {
            return None;
        }
        let (cost, growth) = forecast(problem, &asked);
        let entries = if problem.is_total() {
            problem.numbers()
        } else {
            asked.iter().map(|one| one.numbers() * one.class.times as f64).sum()
        };
        let is_optimal = asked.iter().all(|one| one.class.is_cycle) && growth.rate == 0.0;
        let rows = system.dimension() as f64;
        let splitting = Cost::serial(MISSES_PER_ROW * rows * rates().miss_among(rows), 0.0);
        let cost = (splitting + cost).holding(BYTES_PER_ENTRY * entries);
        Some(Estimate { growth, is_optimal, ..sparse_estimate(problem, cost, entries) })
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        let classes = problem.parts().classes.iter();
        let asked = classes.filter_map(|class| Asked::of(class, &problem.moves));
        let rows = Vec::from_iter(asked.map(|one| one.class.system.dimension()));
        plan.dimension = rows.iter().copied().max().unwrap_or(0);
        plan.notes.push(match rows.len() {
            0 => "components: none has such a walk".into(),
            count => format!("components: {count} distinct, of dimension up to {}", plan.dimension),
        });
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let classes = job.problem.parts().classes.iter();
        let asked = Vec::from_iter(classes.map(|class| Asked::of(class, job.moves())));
        let output = &mut Output::new(job.problem, sink);
        if job.problem.is_total() {
            totals(job, &asked, output)
        } else {
            table(job, &asked, output)
        }?;
        output.finish()
    }
}

/// A class that has something to count.
struct Asked<'a> {
    class: &'a PartClass,
    /// Its own lengths, and where they stand in a series.
    lengths: Multiples,
}

impl<'a> Asked<'a> {
    fn of(class: &'a PartClass, moves: &Exponents) -> Option<Self> {
        if !(class.system.matrix.len() > 0 || moves.first().bits() == 0) {
            return None;
        }
        let rounds = moves.multiples_of(class.period)?;
        let lengths = if class.is_cycle { rounds } else { moves.multiples_of(1)? };
        Some(Self { class, lengths })
    }

    fn question(&self, whole: &Question, notation: Notation) -> Question {
        let part = Question::new(self.class.system.clone(), self.lengths.quotients.clone());
        Question { want: whole.want.clone(), notation, ..part }
    }

    fn numbers(&self) -> f64 {
        match self.lengths.quotients {
            Exponents::Series { count, .. } => count as f64,
            Exponents::Sum { .. } => self.class.system.readings() as f64,
        }
    }
}

/// The cost of all the questions, and the fastest growth among them.
///
/// Of those that are about the same size, only one is planned.
fn forecast(problem: &Problem<'_>, asked: &[Asked<'_>]) -> (Cost, GrowthModel) {
    /// What it takes to plan and answer even the smallest question.
    const ALLOCATIONS_PER_QUESTION: f64 = 500.0;
    const BYTES_PER_NUMBER: f64 = 64.0;
    const BYTES_PER_WORD: f64 = 12.0;
    let mut kinds = FxHashMap::<_, (&Asked<'_>, f64)>::default();
    for one in asked {
        let (system, rough) = (&one.class.system, |size: usize| (size * size + 1).ilog2());
        let weight = system.matrix.bits() as usize;
        let sizes = [
            system.dimension(),
            system.matrix.len(),
            system.right_vectors.len(),
            weight,
            one.class.period,
        ];
        kinds.entry(sizes.map(rough)).or_insert((one, 0.0)).1 += 1.0;
    }
    let whole = problem.growth;
    let (mut seconds, mut peak, mut held, mut fastest) = (0.0, 0f64, 0.0, GrowthModel::default());
    for (one, times) in kinds.into_values() {
        let question = one.question(problem, Notation::Binary);
        let mut part = Problem::new(Cow::Owned(question), problem.engine);
        let (last, moves_a_step) =
            (part.moves.reals().1, if one.class.is_cycle { one.class.period } else { 1 });
        if !one.class.is_cycle && whole.bits(last) < part.growth.bits(last) {
            (part.growth, part.answer_growth) = (whole, whole);
        }
        let cost = problem.engine.estimate(&part).expect("some algorithm takes any power");
        seconds += times * (cost.seconds + ALLOCATIONS_PER_QUESTION * rates().allocation);
        peak = peak.max(cost.bytes);
        let words = part.arithmetic.words(part.growth.bits(last));
        held += times * part.numbers() * (BYTES_PER_NUMBER + BYTES_PER_WORD * words);
        let slowed = |rate: f64| rate / moves_a_step as f64;
        let growth = GrowthModel {
            rate: slowed(part.growth.rate),
            steepest: slowed(part.growth.steepest),
            ..part.growth
        };
        let all_moves = problem.moves.reals().1;
        fastest = if growth.bits(all_moves) >= fastest.bits(all_moves) { growth } else { fastest };
    }
    let tasks = if asked.len() >= SIDE_BY_SIDE_FROM { asked.len() as f64 } else { 1.0 };
    (Cost::shared(seconds, tasks, held + peak * tasks.min(threads::usable() as f64)), fastest)
}

/// The answer of each class. It is empty if the class has nothing to count.
fn answers(
    job: &Job<'_>,
    asked: &[Option<Asked<'_>>],
    notation: Notation,
) -> Result<Vec<Vec<Count>>> {
    let (context, progress) = (job.context.for_a_part(), Progress::of(job.context, "components"));
    let has_failed = std::sync::OnceLock::new();
    let counts = |one: &Asked<'_>, at: usize| {
        progress.report(at as f64 / asked.len() as f64)?;
        job.problem.engine.counts(&one.question(job.problem, notation), &context)
    };
    let answer_one = |at: usize| {
        let Some(one) = asked[at].as_ref().filter(|_| has_failed.get().is_none()) else {
            return Vec::new();
        };
        counts(one, at).unwrap_or_else(|error| {
            has_failed.get_or_init(|| error);
            Vec::new()
        })
    };
    let is_many = asked.iter().flatten().count() >= SIDE_BY_SIDE_FROM;
    let answers = threads::map(is_many, asked.len(), answer_one);
    has_failed.into_inner().map_or(Ok(answers), Err)
}

fn totals(job: &Job<'_>, asked: &[Option<Asked<'_>>], output: &mut Output<'_>) -> Result<()> {
    let place = |one: &Asked<'_>, at: usize| one.lengths.offset + at * one.lengths.spacing;
    if let [only] = &Vec::from_iter(asked.iter().flatten())[..]
        && only.class.times == 1
    {
        let (question, mut terms) = (only.question(job.problem, job.problem.notation), 0..);
        return job.problem.engine.answer(&question, &job.context.for_a_part(), &mut |numbers| {
            numbers.try_for_each_count(|count| {
                output.entry(place(only, terms.next().unwrap_or(0)), 0, count)
            })
        });
    }
    let mut sums = vec![BigInt::ZERO; job.problem.numbers() as usize];
    for (one, counts) in asked.iter().zip(answers(job, asked, Notation::Binary)?) {
        let Some(one) = one else { continue };
        for (at, count) in counts.iter().enumerate() {
            sums[place(one, at)] += count.to_bigint() * one.class.times;
        }
    }
    on_ring!(job.arithmetic(), |ring| sums
        .iter()
        .enumerate()
        .try_for_each(|(at, sum)| { output.entry(at, 0, &ring.count(&ring.element(sum))) }))
}

fn table(job: &Job<'_>, asked: &[Option<Asked<'_>>], output: &mut Output<'_>) -> Result<()> {
    let (parts, answers) = (job.problem.parts(), answers(job, asked, job.problem.notation)?);
    let mut entries = Vec::new();
    for part in &parts.parts {
        let columns = if job.problem.system.pairing == Pairing::Every {
            parts.left_vectors(part)
        } else {
            &[0]
        };
        let places = parts
            .right_vectors(part)
            .iter()
            .flat_map(|&row| columns.iter().map(move |&column| (row, column)));
        // The one count of a cycle serves all its right vectors.
        entries.extend(places.zip(answers[part.class].iter().cycle()));
    }
    entries.sort_unstable_by_key(|entry| entry.0);
    entries
        .iter()
        .try_for_each(|((row, column), count)| output.entry(*row as usize, *column, count))
}
