//! Self-avoiding walks, as one search for each number of the answer.

use super::{Algorithm, Estimate, Job, Problem};
use crate::fraction::{self, Division};
use crate::machine::cost::Cost;
use crate::machine::heartbeat::pulsing;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::Pairing;
use crate::question::{Exponents, Question, Sink, Subject};
use crate::ring::Count;
use crate::self_avoiding::{Neighbourhood, PreparedSearch};
use crate::{Context, Method, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// What it takes to ready one search, for each arc of its graph.
const SETUP_OPERATIONS: f64 = 200.0;

pub(crate) struct Backtracking;

impl Algorithm for Backtracking {
    fn name(&self) -> &'static str {
        "backtracking"
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn takes(&self, question: &Question) -> bool {
        matches!(question.subject, Subject::SelfAvoidingWalks { .. })
            && question.want.is_exact_or_modular()
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let searches = Searches::of(problem);
        let cost = searches.cost(searches.whole(problem));
        Some(Estimate { is_optimal: true, ..Estimate::whole(problem, cost) })
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        let Plan { dimension, notes, digits, .. } = Searches::of(problem).whole(problem).plan();
        (plan.dimension, plan.digits) = (dimension, digits);
        plan.notes.extend(notes);
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (problem, searches) = (job.problem, Searches::of(job.problem));
        let division = Division {
            moves: &searches.moves_of_denominators(),
            width: problem.system.numbers(),
            scale: &problem.scale,
            modulus: problem.modulus(),
            notation: problem.notation,
        };
        fraction::divide(division, job.context, sink, |sink| {
            searches.run(searches.whole(problem), job.context, &mut |count| {
                let count = match problem.modulus() {
                    Some(modulus) => count.mod_floor(modulus),
                    None => count.clone(),
                };
                sink((&Count::Integer(count)).into())
            })
        })
    }
}

/// The starts or the ends that one number of the answer adds up: each weight, with its vertices.
type WeightedVertices = Vec<(BigInt, Vec<usize>)>;

/// A group for each of some vectors if they are listed one by one, and else one for them all.
fn groups(vectors: &SparseMatrix, is_listed: bool) -> Vec<WeightedVertices> {
    let group = |entries: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut alike = BTreeMap::<BigInt, Vec<usize>>::new();
        for (vertex, entry) in entries {
            alike.entry(vectors.value(entry)).or_default().push(vertex);
        }
        alike.values_mut().for_each(|vertices| vertices.sort_unstable());
        alike.into_iter().collect()
    };
    if is_listed {
        return pulsing(0..vectors.height()).map(|row| group(&mut vectors.row(row))).collect();
    }
    vec![group(&mut vectors.entries().map(|(_, vertex, entry)| (vertex, entry)))]
}

/// Counts the walks of each length from some vertices to others.
pub(crate) type Counter<'a> = dyn Fn(&[usize], &[usize]) -> Result<Vec<BigInt>> + 'a;

/// Takes the numerators of an answer, in order.
type Numerators<'a> = dyn FnMut(&BigInt) -> Result<()> + 'a;

/// A search from each group of starts to each group of ends.
pub(crate) struct Searches<'a> {
    question: &'a Question,
    pub(crate) matrix: SparseMatrix,
    pub(crate) from: Vec<usize>,
    to: Vec<usize>,
    pub(crate) starts: Vec<WeightedVertices>,
    ends: Vec<WeightedVertices>,
    pub(crate) closed: bool,
}

impl<'a> Searches<'a> {
    pub(crate) fn of(question: &'a Question) -> Self {
        let system = &question.system;
        // Searches start on the side that is listed, so that its vertices share out the work.
        let is_table = system.pairing == Pairing::Every && system.right_vectors.height() > 1;
        let (matrix, from, to) = if is_table {
            (system.matrix.transposed(), &system.right_vectors, &system.left_vectors)
        } else {
            (system.matrix.clone(), &system.left_vectors, &system.right_vectors)
        };
        let vertices = |vectors: &SparseMatrix| vectors.entries().map(|entry| entry.1).collect();
        Self {
            question,
            matrix,
            from: vertices(from),
            to: vertices(to),
            starts: groups(from, !question.is_total()),
            ends: groups(to, is_table),
            closed: question.subject == Subject::SelfAvoidingWalks { closed: true },
        }
    }

    /// The moves as a word, unless they exceed the number of vertices, so that there is no such walk.
    fn possible(&self, moves: &BigUint) -> Option<usize> {
        moves.to_usize().filter(|moves| *moves <= self.matrix.height())
    }

    pub(crate) fn lengths(&self) -> RangeInclusive<usize> {
        let moves = &self.question.moves;
        let last = self.possible(&moves.last()).unwrap_or(self.matrix.height());
        self.possible(moves.first()).map_or(0..=0, |first| first..=last)
    }

    /// The moves whose denominators the numerators stand over.
    pub(crate) fn moves_of_denominators(&self) -> Exponents {
        match &self.question.moves {
            Exponents::Sum { .. } => Exponents::exactly((*self.lengths().end()).into()),
            series => series.clone(),
        }
    }

    /// How many searches each group of starts takes.
    pub(crate) fn searches_per_start(&self) -> usize {
        self.ends.iter().map(Vec::len).sum()
    }

    fn around(&self, start: usize) -> Neighbourhood {
        Neighbourhood::of(&self.matrix, start, *self.lengths().end())
    }

    fn prepare(&self, matrix: &SparseMatrix, from: &[usize], to: &[usize]) -> PreparedSearch {
        PreparedSearch::new(matrix, from, to, self.closed, self.lengths())
    }

    /// The search from every start to every end.
    fn whole<'p>(&self, problem: &'p Problem<'_>) -> &'p PreparedSearch {
        let prepare = || Arc::new(self.prepare(&self.matrix, &self.from, &self.to));
        problem.survey.search.get_or_init(prepare)
    }

    fn cost(&self, whole: &PreparedSearch) -> Cost {
        const SAMPLES: usize = 4;
        let mut cost = whole.plan().cost();
        if self.starts.len() > 1 {
            let stride = self.starts.len().div_ceil(SAMPLES);
            let arcs = self.from.iter().step_by(stride).map(|&at| self.around(at).matrix.len());
            let arcs = stride * arcs.sum::<usize>();
            cost.seconds += SETUP_OPERATIONS * rates().operation * arcs as f64;
        }
        cost.repeated(self.searches_per_start() as f64)
    }

    fn run(
        &self,
        whole: &PreparedSearch,
        context: &Context,
        take: &mut Numerators<'_>,
    ) -> Result<()> {
        let search = |matrix: &SparseMatrix, from: &[usize], to: &[usize]| {
            self.prepare(matrix, from, to).count_by_length(context)
        };
        let counter = |starts: &WeightedVertices| -> Box<Counter<'_>> {
            // One start of many has only its own neighbourhood searched.
            let near = (self.starts.len() > 1).then(|| self.around(starts[0].1[0]));
            Box::new(move |from, to| match &near {
                Some(near) => search(&near.matrix, &[0], &near.among(to)),
                None if (from.len(), to.len()) == (self.from.len(), self.to.len()) => {
                    whole.count_by_length(context)
                }
                None => search(&self.matrix, from, to),
            })
        };
        self.numerators(&counter, take)
    }

    /// Gives `take` the numerators of the answer. `counter` makes the search for a group of starts.
    pub(crate) fn numerators<'c>(
        &self,
        counter: &dyn Fn(&WeightedVertices) -> Box<Counter<'c>>,
        take: &mut Numerators<'_>,
    ) -> Result<()> {
        let mut columns = Vec::new();
        for starts in &self.starts {
            let count = counter(starts);
            for ends in &self.ends {
                let counts = self.weighted_counts(starts, ends, &count)?;
                match &self.question.moves {
                    Exponents::Sum { first, .. } => take(&self.sum(first, &counts))?,
                    Exponents::Series { .. } => columns.push(counts),
                }
            }
        }
        let Exponents::Series { first, step, count } = &self.question.moves else { return Ok(()) };
        let shortest = *self.lengths().start();
        (0..*count).try_for_each(|at| {
            let moves = self.possible(&(first + step * at));
            columns.iter().try_for_each(|counts| {
                take(moves.map_or(&BigInt::ZERO, |moves| &counts[moves - shortest]))
            })
        })
    }

    /// The walks of each of [`Self::lengths`] between two groups, times the weights of their ends.
    fn weighted_counts(
        &self,
        starts: &WeightedVertices,
        ends: &WeightedVertices,
        count: &Counter<'_>,
    ) -> Result<Vec<BigInt>> {
        let mut sums = vec![BigInt::ZERO; self.lengths().count()];
        for (left, from) in starts {
            for (right, to) in ends {
                let counts = count(from, to)?.into_iter();
                sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count * left * right);
            }
        }
        Ok(sums)
    }

    /// Horner's rule puts every length over the denominator of the longest.
    fn sum(&self, first: &BigUint, counts: &[BigInt]) -> BigInt {
        let possible = counts.iter().filter(|_| self.possible(first).is_some());
        possible.fold(BigInt::ZERO, |sum, count| sum * &self.question.scale.base + count)
    }
}
