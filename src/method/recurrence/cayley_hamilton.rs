//! Tables from one remainder: Mⁿ·v = r(M)·v for r = xⁿ mod m, once m(M)·v = 0.
//!
//! Horner's rule for m(M)·v is the proof, and is run for every right vector. Its partial results H_k(M)·v
//! stay about as small as m's coefficients, and r = Σ g_k·H_k where g is the quotient of r·x^d by m.
//! So each entry is a combination of the same d long numbers g_k with short coefficients, and
//! entries with the same coefficients are computed and formatted once.
//!
//! When r is short, or the matrix very sparse, a second pass of Horner's rule on r is cheaper.

use super::cost::remainder_cost;
use crate::annihilator::{
    Annihilator, Horner, PolynomialSize, ProofError, Search, times_x_minus_one,
};
use crate::machine::cost::{Cost, MEAN_LENGTH, WORD_BYTES};
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::machine::tuning::{self, CACHED_VALUES, GROUP_VALUES, THREADS_FROM_TERMS};
use crate::matrix::run::Run;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::polynomial::{Divisor, power_of_x};
use crate::progress::Progress;
use crate::question::{Exponents, Question, Sink};
use crate::ring::{Count, Ring, on_ring};
use crate::{Method, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The memory for each word of an entry that is kept in case an equal one follows.
const BYTES_PER_KEPT_WORD: f64 = 12.0;

/// Once so many words are kept, they are dropped unless one in so many entries has come again.
const WARM_UP_VALUES: usize = CACHED_VALUES / 64;
const ENTRIES_PER_HIT: usize = 16;
/// What an element takes beside its limbs.
const HEADER_WORDS: usize = 5;
/// The proof of a table takes about this share of its time, by Horner's rule.
const PROVING_SHARE: f64 = 0.3;

pub(crate) struct CayleyHamilton;

impl Algorithm for CayleyHamilton {
    fn name(&self) -> &'static str {
        "Cayley-Hamilton by Horner's rule"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let applies = !problem.is_total() && matches!(problem.moves, Exponents::Sum { .. });
        applies.then(|| Estimate { sweeps: true, ..super::estimate(problem, cost(problem)) })
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        super::note_the_order(problem, plan);
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Some(Annihilator::Vectors { candidate, search }) = &job.problem.annihilator else {
            unreachable!("the search for a table has run")
        };
        on_ring!(job.arithmetic(), |ring| answer(
            &job.in_ring(ring),
            job.problem,
            *search,
            candidate.clone(),
            sink
        ))
    }
}

fn cost(problem: &Problem<'_>) -> Cost {
    let (model, system, arithmetic) =
        (problem.answer_model(), &problem.system, &problem.arithmetic);
    let size @ PolynomialSize { degree, words: short, .. } = problem.polynomial_size();
    let (long, entries) = (model.words(problem.moves.reals().1), problem.numbers());
    let (yields, right_vectors) = (system.lefts_of(0).len(), system.right_vectors.height() as f64);
    let adding = Cost::shared(
        2.0 * degree * system.right_vectors.len() as f64 * rates().allocation,
        right_vectors,
        0.0,
    );
    let mean = 1.0 + MEAN_LENGTH * (short - 1.0);
    let last = problem.moves.reals().1;
    if last < degree {
        return model.sweep(last + 1.0, long, long) + model.reading(1.0, long) + adding;
    }
    let proof = model.sweep(degree, mean, short) + adding;
    let before = remainder_cost(model, &problem.moves.last(), size, 1.0) + proof;
    if !(arithmetic.is_exact()
        && tuning::combinations_pay(system.matrix.len(), yields, short, long))
    {
        return before + model.sweep(degree, long, long) + model.reading(1.0, long) + adding;
    }
    let combining = arithmetic.dots_seconds(entries, degree, (MEAN_LENGTH * short, long));
    let keys = (threads::usable() * yields) as f64 * degree * arithmetic.bytes(short);
    let remembered = BYTES_PER_KEPT_WORD * (entries * long).min(CACHED_VALUES as f64 + 3.0 * long);
    before
        + model.reading(degree, short)
        + Cost::shared(combining, entries, keys + remembered + WORD_BYTES * degree * long)
}

/// `m` is a likely annihilator from `search`. The system has one layer.
fn answer<R: Ring>(
    run: &Run<'_, R>,
    question: &Question,
    search: Search,
    mut m: Vec<BigInt>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (horner, mut done) = (Horner::new(run), 0);
    loop {
        let mut r = remainder(run.ring, &question.moves, &m, run.progress("squaring"))?;
        run.ring.release_scratch();
        // A power below m's degree is its own remainder, so nothing rests on m.
        let near = question.moves.last().to_usize().filter(|&last| last < m.len() - 1);
        near.into_iter().for_each(|last| r.truncate(last + 1));
        let m_used = if near.is_some() { Vec::new() } else { run.ring.elements(&m) };
        let table = RecurrenceTable { run, horner: &horner, m: m_used };
        let words =
            |elements: &[R::Element]| elements.iter().map(R::size).max().unwrap_or(0).max(1);
        let (arcs, yields) = (run.system.matrix.len(), run.system.lefts_of(0).len());
        let outcome = if R::GROWS
            && near.is_none()
            && tuning::combinations_pay(arcs, yields, words(&table.m) as f64, words(&r) as f64)
        {
            let quotient = || Divisor::new(run.ring, &table.m).quotient(r);
            let g = run.progress("squaring").at(1.0).during(quotient)?;
            table.by_combinations(&g, words(&table.m), &mut done, sink)
        } else {
            table.by_horner(&r, words(&r), &mut done, sink)
        };
        match outcome {
            // The rows written so far have their own proofs.
            Err(ProofError::Refuted) => {
                m = search.annihilator(run.system, question.modulus(), Some(&m), run.context)?;
            }
            Err(ProofError::Failed(error)) => return Err(error),
            Ok(()) => return Ok(()),
        }
    }
}

/// The sum of xⁿ over `moves`, modulo m.
///
/// A range is (x^(b+1) − x^a)/(x − 1), and the division is exact modulo (x − 1)·m.
pub(super) fn remainder<R: Ring>(
    ring: &R,
    moves: &Exponents,
    m: &[BigInt],
    progress: Progress<'_>,
) -> Result<Vec<R::Element>> {
    if !moves.is_range() {
        return Ok(power_of_x(ring, moves.first(), &ring.elements(m), progress)?);
    }
    let power = |n: &BigUint| power_of_x(ring, n, &ring.elements(&times_x_minus_one(m)), progress);
    let (before, after) = (power(moves.first())?, power(&(moves.last() + 1u8))?);
    let mut sum = vec![R::Element::default(); m.len()];
    for at in (1..m.len()).rev() {
        sum[at - 1] = ring.combination(&[(1, &sum[at]), (1, &after[at]), (-1, &before[at])]);
    }
    sum.pop();
    Ok(sum)
}

struct RecurrenceTable<'a, R: Ring> {
    run: &'a Run<'a, R>,
    horner: &'a Horner<'a, R>,
    /// It is empty if there is nothing to prove.
    m: Vec<R::Element>,
}

impl<R: Ring> RecurrenceTable<'_, R> {
    /// Writes the rows from `done` on, and counts them there.
    fn by_horner(
        &self,
        r: &[R::Element],
        words: usize,
        done: &mut usize,
        sink: &mut Sink<'_>,
    ) -> Result<(), ProofError> {
        let Run { ring, system, .. } = *self.run;
        let work = |right_vectors: Range<usize>, progress: Progress<'_>| {
            self.horner.prove(
                &self.m,
                right_vectors.clone(),
                progress.part(0.0, PROVING_SHARE),
                &mut |_, _| (),
            )?;
            let sweep = self.horner.apply(
                r,
                right_vectors.clone(),
                progress.part(PROVING_SHARE, 1.0 - PROVING_SHARE),
                &mut |_, _| (),
            )?;
            Ok((
                right_vectors.end,
                Vec::from_iter(sweep.read(system, right_vectors).map(|entry| ring.count(&entry))),
            ))
        };
        let (right_vectors, sizes) =
            (*done..system.right_vectors.height(), (words, system.lefts_of(0).len()));
        self.run.in_batches(
            right_vectors,
            sizes,
            self.run.progress("tabulating"),
            &work,
            &mut |(end, counts)| {
                *done = end;
                Ok(counts.iter().try_for_each(|count| sink(count.into()))?)
            },
        )
    }

    fn by_combinations(
        &self,
        g: &[R::Element],
        words: usize,
        done: &mut usize,
        sink: &mut Sink<'_>,
    ) -> Result<(), ProofError> {
        let Run { ring, system, .. } = *self.run;
        let live: Vec<&R::Element> = g.iter().filter(|g| !R::is_zero(g)).collect();
        let yields = system.lefts_of(0).len();
        let work = |right_vectors: Range<usize>, progress: Progress<'_>| {
            let mut entries = Vec::from_iter(
                (0..right_vectors.len() * yields).map(|_| Vec::with_capacity(live.len())),
            );
            self.horner.prove(
                &self.m,
                right_vectors.clone(),
                progress.at(0.0),
                &mut |k, sweep| {
                    if g.get(k).is_some_and(|g| !R::is_zero(g)) {
                        entries
                            .iter_mut()
                            .zip(sweep.read(system, right_vectors.clone()))
                            .for_each(|(entry, c)| entry.push(c));
                    }
                },
            )?;
            Ok((right_vectors.end, entries))
        };
        let value = |coefficients: &[R::Element]| {
            ring.count(&ring.dot(coefficients.iter().zip(live.iter().copied())))
        };
        let size = live.iter().map(|g| R::size(g)).max().unwrap_or(0) + words;
        let (mut memo, rows, progress) = (
            Memo::new(size, live.len() * (words + HEADER_WORDS)),
            system.right_vectors.height(),
            self.run.progress("tabulating"),
        );
        let sizes = (words, yields * live.len().max(1) * HEADER_WORDS);
        self.run.in_batches(*done..rows, sizes, progress, &work, &mut |(end, entries): (
            usize,
            Vec<Vec<_>>,
        )| {
            let part =
                progress.part(*done as f64 / rows as f64, (end - *done) as f64 / rows as f64);
            *done = end;
            Ok(memo.emit(entries, &value, part, sink)?)
        })
    }
}

/// Remembers formatted entries by their coefficients, while that pays.
struct Memo<E> {
    known: FxHashMap<Vec<E>, usize>,
    counts: Vec<Count>,
    /// The words in an entry, and in its key.
    words: (usize, usize),
    hits: usize,
}

impl<E: Eq + std::hash::Hash + Sync> Memo<E> {
    fn new(entry_words: usize, key_words: usize) -> Self {
        Self {
            known: FxHashMap::default(),
            counts: Vec::new(),
            words: (entry_words, key_words),
            hits: 0,
        }
    }

    fn emit(
        &mut self,
        entries: Vec<Vec<E>>,
        value: &(impl Fn(&[E]) -> Count + Sync),
        progress: Progress<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let (total, mut entries) = (entries.len(), entries.into_iter());
        let group =
            (GROUP_VALUES / 4 / self.words.0).max(1).next_multiple_of(rayon::current_num_threads());
        while entries.len() > 0 {
            let standing = progress.at(1.0 - entries.len() as f64 / total as f64);
            // Holding entries that never come again costs fresh memory, which is slow to touch.
            let held = self.counts.len() * (self.words.0 + self.words.1);
            let is_idle = held > WARM_UP_VALUES && self.hits * ENTRIES_PER_HIT < self.counts.len();
            if held > CACHED_VALUES || is_idle {
                *self = Self::new(self.words.0, self.words.1);
            }
            let (mut fresh, mut order) = (FxHashMap::default(), Vec::new());
            while fresh.len() < group
                && let Some(entry) = entries.next()
            {
                let next = self.counts.len() + fresh.len();
                order.push(
                    self.known
                        .get(&entry)
                        .copied()
                        .unwrap_or_else(|| *fresh.entry(entry).or_insert(next)),
                );
            }
            self.hits += order.len() - fresh.len();
            let mut keys: Vec<_> = fresh.into_iter().collect();
            keys.sort_unstable_by_key(|key| key.1);
            let parallel = keys.len() * self.words.0 >= THREADS_FROM_TERMS / 4;
            let values = || threads::map(parallel, keys.len(), |at| value(&keys[at].0));
            self.counts.extend(standing.during(values)?);
            self.known.extend(keys);
            order.into_iter().try_for_each(|at| sink((&self.counts[at]).into()))?;
        }
        Ok(())
    }
}
