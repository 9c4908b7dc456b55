//! The cheapest walks of exactly k moves, for a k of any size, from the cycles of least mean.
//!
//! Let a cycle of ℓ arcs have the least mean cost λ, and let c be one of its vertices. With λ taken off
//! every arc, no cycle is negative and this one is free. So the cheapest walk through c is the cheapest
//! one whose length is k modulo ℓ, padded with turns of the cycle, provided that it is no longer than k.
//! Any other walk avoids c, so c is removed and the next cycle is found. No walk that is left costs less
//! than k·λ plus the shortest distance under those reduced costs, and an end whose best walk is that
//! cheap is settled. One or two rounds mostly settle all. The idea is Nachtigall's.

use super::relaxation::{Cycle, Relaxation, close_from};
use super::steps::Arcs;
use super::{Dioid, LongCost, Tropical, periods};
use crate::progress::{Interrupted, Progress};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The most pairs of a vertex and a remainder that one search may have.
pub(crate) const MAX_NODES: usize = 1 << 24;

/// The cheapest walk of so many `moves` from `state` to each vertex that is wanted.
///
/// It is `None` if the moves are too few for the padding, or a cycle is too long.
pub(crate) fn advance<T: Tropical>(
    successors: &Arcs<T>,
    state: &[T],
    moves: &BigUint,
    is_wanted: &[bool],
    progress: Progress<'_>,
) -> Result<Option<Vec<T>>, Interrupted> {
    let (size, places) = (state.len(), &successors.places);
    let starts = Vec::from_iter((0..size).filter(|&at| state[at] != T::NO_WALK));
    let Some(exists) = periods::reachable(places, &starts, moves) else { return Ok(None) };
    let mut unsettled = Vec::from_iter((0..size).filter(|&at| exists[at] && is_wanted[at]));
    let (mut best, mut is_open) = (vec![LongCost::NO_WALK; size], vec![true; size]);
    let predecessors = places.transposed();
    while !unsettled.is_empty() {
        progress.report(0.0)?;
        for (arcs, ends) in [(places, &starts), (&predecessors, &unsettled)] {
            let mut is_missed = is_open.clone();
            close_from(arcs, ends.clone(), &mut is_missed);
            is_open
                .iter_mut()
                .zip(is_missed)
                .for_each(|(is_open, is_missed)| *is_open &= !is_missed);
        }
        let Some(critical) = CriticalCycle::among(successors, &is_open) else { break };
        let start = Vec::from_iter(state.iter().map(|cost| cost.times(critical.length)));
        let mut nearest = Relaxation::new(&critical.reduced, &is_open, 1).starting_with(&start);
        nearest.run();
        let bound = |at: usize| critical.true_cost(&nearest.costs[at], moves);
        unsettled.retain(|&at| bound(at).is_better(&best[at]));
        if unsettled.is_empty() {
            break;
        }
        if size * critical.length > MAX_NODES {
            return Ok(None);
        }
        let through = critical.walks_through(&start, &is_open);
        let layer = (moves % critical.length).to_usize().expect("it is under the length");
        for &at in &unsettled {
            let node = through.node(at, layer);
            let cost = critical.true_cost(&through.costs[node], moves);
            if cost.is_better(&best[at]) {
                if BigUint::from(through.lengths[node]) > *moves {
                    return Ok(None);
                }
                best[at] = cost;
            }
        }
        unsettled.retain(|&at| bound(at).is_better(&best[at]));
        is_open[critical.vertex] = false;
    }
    Ok(Some(best.iter().map(|cost| cost.0.as_ref().map_or(T::NO_WALK, T::of)).collect()))
}

/// A cycle of least mean.
struct CriticalCycle<T> {
    vertex: usize,
    length: usize,
    cost: BigInt,
    /// Each arc's cost less the mean, times the length so that it is whole.
    reduced: Arcs<T>,
}

impl<T: Tropical> CriticalCycle<T> {
    /// By Dinkelbach's iteration: a cycle that is negative under the reduced costs has a lower mean.
    fn among(arcs: &Arcs<T>, is_open: &[bool]) -> Option<Self> {
        let dearest = arcs.costs.iter().reduce(|a, b| if a.is_better(b) { b } else { a })?;
        let everywhere = vec![T::of_word(0); is_open.len()];
        let (mut critical, mut is_real) = (Self::new(arcs, 0, 1, dearest.cost()? + 1), false);
        loop {
            let cycles =
                Relaxation::new(&critical.reduced, is_open, 1).starting_with(&everywhere).run();
            let priced = |cycle: Cycle| {
                let cost: BigInt = cycle.iter().filter_map(|arc| arcs.costs[arc.1].cost()).sum();
                (cycle[0].0, cycle.len(), cost)
            };
            let lowest =
                cycles.into_iter().map(priced).min_by(|a, b| (&a.2 * b.1).cmp(&(&b.2 * a.1)));
            let Some((vertex, length, cost)) = lowest else { return is_real.then_some(critical) };
            (critical, is_real) = (Self::new(arcs, vertex, length, cost), true);
        }
    }

    fn new(arcs: &Arcs<T>, vertex: usize, length: usize, cost: BigInt) -> Self {
        let rebate = T::of(&-&cost);
        let costs = arcs.costs.iter().map(|own| own.times(length).then(&rebate)).collect();
        Self { vertex, length, cost, reduced: Arcs { places: arcs.places.clone(), costs } }
    }

    /// The least whole cost that a walk of so many moves can have, at this reduced cost or more.
    fn true_cost(&self, reduced: &T, moves: &BigUint) -> LongCost {
        let scaled = reduced.cost().map(|cost| cost + &self.cost * BigInt::from(moves.clone()));
        LongCost(scaled.map(|cost| num_integer::Integer::div_ceil(&cost, &self.length.into())))
    }

    /// The cheapest walks that pass the vertex, for each length modulo the cycle's.
    fn walks_through(&self, start: &[T], is_open: &[bool]) -> Relaxation<'_, T> {
        let search = || Relaxation::new(&self.reduced, is_open, self.length);
        let (mut there, mut onward) = (search().starting_with(start), search());
        there.run();
        for layer in 0..self.length {
            let node = there.node(self.vertex, layer);
            onward.offer(self.vertex, layer, there.costs[node].clone(), there.lengths[node]);
        }
        onward.run();
        onward
    }
}
