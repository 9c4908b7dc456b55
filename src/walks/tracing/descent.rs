//! Finding walks by their ranks, or by their cost, from what can follow each state.
//!
//! What can follow is worked out backward from the last symbol, and is needed forward from the first.
//! So only some of those vectors are kept, and the others are worked out again from these checkpoints.

use super::automaton::{Automaton, Front};
use super::{Span, Walk};
use crate::machine::cost::{BYTE_BITS, Cost, WORD_BITS};
use crate::machine::threads;
use crate::progress::Progress;
use crate::ring::bigint::power;
use crate::{Context, Plan, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::cmp::Ordering;

/// Past this, another pass backward is better than more memory.
const AMPLE_BYTES: f64 = 3e8;
const BYTES_PER_NUMBER: f64 = 48.0;
/// Adding long numbers, as benches/statistic.py measures it.
const SECONDS_PER_WORD: f64 = 1e-9;
const SECONDS_PER_SUM: f64 = 2e-8;
/// A vector that takes less is not worth another thread.
const PARALLEL_SECONDS: f64 = 5e-5;

/// Adding a symbol to a walk takes about as long as so many sums.
const SUMS_PER_SYMBOL: f64 = 8.0;

pub(super) struct Descent<'a> {
    automaton: &'a Automaton,
    span: Span,
    /// How many vectors each pass keeps.
    checkpoints: usize,
    is_parallel: bool,
    /// How many steps the passes take in all.
    steps: f64,
    cost: Cost,
    context: &'a Context,
}

/// Is given a number of symbols, and what can follow each state after so many.
type Visit<'a, T> = dyn FnMut(usize, &[T]) -> Result<()> + 'a;

/// Gives what can follow a state after a number of symbols, from what can follow each one symbol later.
type Earlier<'a, T> = dyn Fn(usize, usize, &[T]) -> T + Sync + 'a;

/// The same for all the states.
type StepBack<'a, T> = dyn FnMut(usize, &[T]) -> Result<Vec<T>> + 'a;

impl<'a> Descent<'a> {
    /// `bits` is the length of the longest number.
    pub(super) fn new(
        automaton: &'a Automaton,
        span: Span,
        bits: f64,
        context: &'a Context,
    ) -> Self {
        let (lengths, room) =
            (span.most as f64 + 1.0, AMPLE_BYTES.min(context.memory_limit() as f64));
        let vector_bytes = automaton.len() as f64 * (BYTES_PER_NUMBER + bits / BYTE_BITS);
        let checkpoints = |passes: f64| lengths.powf(1.0 / passes).ceil().max(2.0);
        let bytes = |passes: f64| passes * checkpoints(passes) * vector_bytes;
        let most_passes = lengths.ln().ceil().max(1.0);
        let passes = (1..most_passes as u32)
            .map(f64::from)
            .find(|&passes| bytes(passes) <= room)
            .unwrap_or(most_passes);
        let step_seconds = (automaton.step_count() + automaton.len()) as f64
            * (SECONDS_PER_SUM + SECONDS_PER_WORD * bits / WORD_BITS / 2.0);
        let cost = Cost::serial(passes * lengths * step_seconds, bytes(passes));
        Self {
            automaton,
            span,
            checkpoints: checkpoints(passes) as usize,
            is_parallel: step_seconds > PARALLEL_SECONDS,
            steps: passes * lengths,
            cost,
            context,
        }
    }

    /// Checks the work against the limits, for so many walks in so many rounds.
    pub(super) fn admit(&self, walks: f64, rounds: f64, bits: f64) -> Result<()> {
        let tracing =
            walks * self.span.most as f64 * (SECONDS_PER_SUM + SECONDS_PER_WORD * bits / WORD_BITS);
        let held =
            walks / rounds * (self.span.most as f64 * size_of::<u32>() as f64 + bits / BYTE_BITS);
        let mut plan =
            Plan::from(Cost::serial(self.cost.seconds * rounds + tracing, self.cost.bytes + held));
        plan.notes.push(format!(
            "tracing walks on {} states, with {} checkpoints for each pass",
            self.automaton.len(),
            self.checkpoints
        ));
        self.context.admit(&plan, "ask for fewer or shorter walks")
    }

    /// Visits each number of symbols from 0 to the most.
    fn sweep<T: Clone + Default + Send + Sync>(
        &self,
        earlier: &Earlier<'_, T>,
        visit: &mut Visit<'_, T>,
    ) -> Result<()> {
        let (count, mut done) = (self.automaton.len(), 0.0);
        let mut step = |depth: usize, later: &[T]| {
            done += 1.0;
            Progress::of(self.context, "tracing").report(done / self.steps)?;
            Ok(threads::map(self.is_parallel, count, |state| earlier(depth, state, later)))
        };
        self.sweep_part(0..self.span.most + 1, &vec![T::default(); count], &mut step, visit)
    }

    /// The same for some depths, from the vector that follows them.
    fn sweep_part<T>(
        &self,
        depths: std::ops::Range<usize>,
        after: &[T],
        step: &mut StepBack<'_, T>,
        visit: &mut Visit<'_, T>,
    ) -> Result<()> {
        let stride = depths.len().div_ceil(self.checkpoints);
        let (mut kept, mut latest): (Vec<Vec<T>>, Option<Vec<T>>) = (Vec::new(), None);
        for depth in depths.clone().rev() {
            let vector =
                step(depth, latest.as_deref().or(kept.last().map(Vec::as_slice)).unwrap_or(after))?;
            latest = None;
            if (depth - depths.start).is_multiple_of(stride) {
                kept.push(vector);
            } else {
                latest = Some(vector);
            }
        }
        for first in depths.clone().step_by(stride) {
            visit(first, &kept.pop().expect("each part has its checkpoint"))?;
            let rest = first + 1..depths.end.min(first + stride);
            if !rest.is_empty() {
                self.sweep_part(rest, kept.last().map_or(after, Vec::as_slice), step, visit)?;
            }
        }
        Ok(())
    }

    /// The weight of ending after so many symbols, over the same denominator as every longer walk.
    fn ending_factor(&self, depth: usize) -> Option<BigInt> {
        (depth >= self.span.least)
            .then(|| power(&self.automaton.denominator, (self.span.most - depth) as u64))
    }

    /// The walks at the ranks that `choose` picks, once it is told the total weight.
    ///
    /// Each walk takes up as many ranks as it weighs.
    pub(super) fn at_ranks(
        &self,
        choose: &mut dyn FnMut(&BigInt) -> Result<Vec<BigInt>>,
    ) -> Result<Vec<Walk>> {
        let automaton = self.automaton;
        let earlier = |depth: usize, state: usize, later: &[BigInt]| {
            let ending = automaton
                .ending(state)
                .and_then(|weight| Some(weight * self.ending_factor(depth)?));
            let mut total = ending.unwrap_or_default();
            for step in automaton.steps(state) {
                match (automaton.weight(step), &later[step.to as usize]) {
                    (weight, count) if weight.is_one() => total += count,
                    (weight, count) => total += weight * count,
                }
            }
            total
        };
        let (mut traces, is_deterministic) = (Vec::new(), automaton.is_deterministic());
        self.sweep(&earlier, &mut |depth, counts| {
            if depth == 0 {
                let trace = |rank| Trace {
                    rank,
                    front: Automaton::start(),
                    symbols: Vec::with_capacity(self.span.least.min(self.span.most)),
                    has_ended: false,
                };
                traces = choose(&counts[0])?.into_iter().map(trace).collect();
            }
            let factor = self.ending_factor(depth);
            let is_parallel =
                traces.len() as f64 * SUMS_PER_SYMBOL * SECONDS_PER_SUM > PARALLEL_SECONDS;
            let share = traces.len().div_ceil(threads::usable()).max(1);
            threads::for_each(is_parallel, traces.chunks_mut(share), |traces| {
                for trace in traces.iter_mut().filter(|trace| !trace.has_ended) {
                    match depth {
                        0 => {}
                        _ if is_deterministic => trace.step_from_one_state(automaton, counts),
                        _ => trace.step(automaton, counts),
                    }
                    if let Some(factor) = &factor {
                        let ending = automaton.ending_of(&trace.front) * factor;
                        trace.has_ended = trace.rank < ending;
                        trace.rank -= ending;
                    }
                }
            });
            Ok(())
        })?;
        Ok(traces.into_iter().map(|trace| Walk::new(trace.symbols, automaton)).collect())
    }

    /// The first walk of the best cost, and that cost. The better of two compares with the other as `preference`.
    pub(super) fn best(&self, preference: Ordering) -> Result<Option<(Walk, BigInt)>> {
        let automaton = self.automaton;
        let ending = |depth: usize, state: usize| {
            automaton.ending(state).filter(|_| depth >= self.span.least)
        };
        let earlier = |depth: usize, state: usize, later: &[Option<BigInt>]| {
            let onward = automaton.steps(state).iter().filter_map(|step| {
                Some(later[step.to as usize].as_ref()? + automaton.weight(step))
            });
            onward
                .chain(ending(depth, state).cloned())
                .reduce(|a, b| if b.cmp(&a) == preference { b } else { a })
        };
        let (mut best, mut left, mut state, mut symbols) = (None, None, 0, Vec::new());
        self.sweep(&earlier, &mut |depth, costs| {
            if depth == 0 {
                best.clone_from(&costs[0]);
            } else if let Some(left) = &left {
                let is_best = |step: &&super::automaton::Step| {
                    costs[step.to as usize]
                        .as_ref()
                        .is_some_and(|cost| cost + automaton.weight(step) == *left)
                };
                let step = automaton
                    .steps(state)
                    .iter()
                    .find(is_best)
                    .expect("some step has the best cost");
                symbols.push(step.symbol);
                state = step.to as usize;
            } else {
                return Ok(());
            }
            left = costs[state].clone().filter(|cost| ending(depth, state) != Some(cost));
            Ok(())
        })?;
        Ok(best.map(|cost| (Walk::new(symbols, automaton), cost)))
    }
}

/// A walk that is being found, with its rank among those that go on from its symbols so far.
struct Trace {
    rank: BigInt,
    front: Front,
    symbols: Vec<u32>,
    has_ended: bool,
}

impl Trace {
    /// Adds a symbol. `counts` has the weight of all that can follow each state after it.
    fn step(&mut self, automaton: &Automaton, counts: &[BigInt]) {
        let mut least = 0;
        loop {
            let next = automaton.next(&self.front, least, |state| !counts[state].is_zero());
            let (symbol, front) = next.expect("the rank is under the total");
            let weight: BigInt =
                front.iter().map(|(state, paths)| paths * &counts[*state as usize]).sum();
            if self.rank < weight {
                self.front = front;
                return self.symbols.push(symbol);
            }
            (self.rank, least) = (&self.rank - weight, symbol + 1);
        }
    }

    /// The same where a front is one state. The rank is divided by each weight, so the front needs none.
    fn step_from_one_state(&mut self, automaton: &Automaton, counts: &[BigInt]) {
        for step in automaton.steps(self.front[0].0 as usize) {
            let (weight, count) = (automaton.weight(step), &counts[step.to as usize]);
            let product = (!weight.is_one()).then(|| weight * count);
            let ranks = product.as_ref().unwrap_or(count);
            if self.rank < *ranks {
                if product.is_some() {
                    self.rank /= weight;
                }
                self.front[0].0 = step.to;
                return self.symbols.push(step.symbol);
            }
            self.rank -= ranks;
        }
        unreachable!("the rank is under the total");
    }
}
